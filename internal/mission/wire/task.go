package wire

import (
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/recipe"
)

// A Task is what a letter asks for.
type Task string

// The tasks, each with its view and what answers it. Any can be answered with a miss.
const (
	// Plan has a [PlanView], and gets advice whose body is an [Advice].
	Plan Task = "plan"
	// Estimate has an [EstimateView], and gets an assessment.
	Estimate Task = "estimate"
	// Quote has a [QuoteView], and gets a binding offer whose body is a signed quote of the market.
	Quote Task = "quote"
	// Carry has a [CarryView], and gets a binding offer whose body is a [Slots].
	Carry Task = "carry"
	// Commit has a [CommitView], and gets the step to committed, whose body is a [Promise].
	Commit Task = "commit"
	// Check and Cancel have a [WorkView], and get every step that the work has
	// taken since it was accepted. Cancelling work that never began withdraws it, and bars its key.
	Check  Task = "check"
	Cancel Task = "cancel"
	// Settle has a [mission.Dispute] as its view, and gets a ruling.
	Settle Task = "settle"
	// Close has a [CloseView], and gets a receipt.
	Close Task = "close"
)

// Values lists the tasks.
func (Task) Values() []Task {
	return []Task{Plan, Estimate, Quote, Carry, Commit, Check, Cancel, Settle, Close}
}

// Billable reports whether a fee may be charged for t.
func (t Task) Billable() bool { return mission.Billable(string(t)) }

// A Constraint is one of a household's, without the types of fact behind it.
// If a type comes twice, both apply.
type Constraint struct {
	Type  string       `json:"type" maxLength:"60"`
	Value document.Raw `json:"value"`
}

// A Food is an amount of one. With no amount it is unknown.
type Food struct {
	IngredientID string           `json:"ingredientId" maxLength:"200"`
	Qty          *recipe.Quantity `json:"qty,omitzero"`
}

// A PlanView asks for dishes.
type PlanView struct {
	Meal string `json:"meal,omitzero" maxLength:"40"`
	// Dish is words that the person has used for it.
	Dish     string `json:"dish,omitzero" maxLength:"200"`
	Servings int    `json:"servings" minimum:"1" maximum:"10000"`
	// Minutes is the time that there is, for shopping and cooking.
	Minutes     int            `json:"minutes" minimum:"0"`
	Budget      document.Money `json:"budget"`
	Constraints []Constraint   `json:"constraints,omitzero" maxItems:"60"`
	Stock       []Food         `json:"stock,omitzero" maxItems:"500"`
}

// Advice is a planner's dishes, the best first.
type Advice struct {
	Options    []Option            `json:"options" minItems:"1" maxItems:"10"`
	Note       string              `json:"note,omitzero" maxLength:"1000"`
	Extensions document.Extensions `json:",embed"`
}

// An Option is a recipe that the hub has to have already: a planner's own copy could lie about its allergens.
type Option struct {
	Recipe string `json:"recipe" is:"globalRef"`
	Hash   string `json:"hash" is:"hash"`
	Why    string `json:"why,omitzero" maxLength:"500"`
	// Cost is an estimate for what has to be bought.
	Cost *document.Money `json:"cost,omitzero"`
	// Garnishes are foods by their English names, and Chores are tasks as a mandate names them.
	Garnishes  []string            `json:"garnishes,omitzero" maxItems:"5" maxLength:"60"`
	Chores     []string            `json:"chores,omitzero" maxItems:"10" maxLength:"60"`
	Extensions document.Extensions `json:",embed"`
}

// The topics that a hub asks about.
const (
	Duration    = "estimate.duration_min"
	RobotEnergy = "estimate.robot_energy_pct"
)

// An EstimateView asks what a dish will take. It does not name the dish.
type EstimateView struct {
	Topic string `json:"topic" maxLength:"100"`
	Steps []Step `json:"steps" minItems:"1" maxItems:"500"`
	// RespondsTo is set in a rebuttal round, to the assessment that disagrees.
	// Only then are there Constraints.
	RespondsTo  string       `json:"respondsTo,omitzero" maxLength:"128"`
	Constraints []Constraint `json:"constraints,omitzero" maxItems:"60"`
}

// A Step is one of a recipe's, in the order of cooking.
type Step struct {
	Op string `json:"op" maxLength:"100"`
	// Minutes is what the recipe expects, or 0 if it does not say.
	Minutes float64 `json:"minutes,omitzero" minimum:"0" maximum:"100000"`
	// MassG is the food in the step, and TargetC what it is heated to.
	MassG   float64  `json:"massG,omitzero" minimum:"0" maximum:"100000000"`
	TargetC *float64 `json:"targetC,omitzero" minimum:"-100" maximum:"1000"`
	// Effort says what the machine does meanwhile.
	Effort string `json:"effort" enum:"handling,watching,idle"`
}

// A QuoteView asks for prices.
type QuoteView struct {
	// Request is the market's QuoteRequest.
	Request document.Raw `json:"request" type:"object"`
	// Collect says that a courier will come for it. The quote then has no fee
	// for delivery, and its window begins when the order is ready.
	Collect bool `json:"collect,omitzero"`
}

// A CarryView asks when an order could be brought.
type CarryView struct {
	// From is the grocer, who has it ready at the start of the window.
	From        string        `json:"from" maxLength:"300"`
	Window      market.Window `json:"window"`
	Area        *market.Area  `json:"area,omitzero"`
	Packs       int           `json:"packs" minimum:"1"`
	Constraints []Constraint  `json:"constraints,omitzero" maxItems:"60"`
}

// Slots are a courier's offers. Some may arrive after the window.
type Slots struct {
	Slots      []Slot              `json:"slots" minItems:"1" maxItems:"20"`
	ValidUntil time.Time           `json:"validUntil"`
	Extensions document.Extensions `json:",embed"`
}

// A Slot is one time and its price.
type Slot struct {
	ID      string         `json:"id" maxLength:"100"`
	Arrives time.Time      `json:"arrives"`
	Price   document.Money `json:"price"`
}

// A WorkView names a contribution that has been accepted.
type WorkView struct {
	Ref string `json:"ref" maxLength:"128"`
	// IdempotencyKey has 128 random bits, and is the right to check and cancel the work.
	IdempotencyKey string `json:"idempotencyKey" minLength:"16" maxLength:"128"`
}

// A CommitView orders what was offered. The same key again is the same order.
type CommitView struct {
	WorkView
	// Offer is the proposal's body, as it came.
	Offer document.Raw `json:"offer" type:"object"`
	// Take is what a grocer is to sell, and Slot what a courier is to keep.
	Take  []market.Choice `json:"take,omitzero" maxItems:"200"`
	Slot  string          `json:"slot,omitzero" maxLength:"100"`
	Total document.Money  `json:"total"`
	// Pickup is the grocer's reference, for a courier.
	Pickup string `json:"pickup,omitzero" maxLength:"40"`
	// DeliverTo goes only to whoever comes to the door.
	DeliverTo   *market.Address `json:"deliverTo,omitzero"`
	Constraints []Constraint    `json:"constraints,omitzero" maxItems:"60"`
}

// A Promise comes with a commitment.
type Promise struct {
	Reference string `json:"reference,omitzero" maxLength:"40"`
	// Code is said at the door, to show that the caller is this provider's.
	Code string `json:"code,omitzero" maxLength:"12"`
	// Simulated says that nothing will really come.
	Simulated  bool                `json:"simulated,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A CloseView asks a provider to sign its entry in the closure.
type CloseView struct {
	Entry mission.Participant `json:"entry"`
	// Events are its own proposals as they were sequenced, without their payloads.
	Events []document.Raw `json:"events" type:"object" maxItems:"200"`
	// Scores are those of its own assessments.
	Scores []mission.Score `json:"scores,omitzero" maxItems:"50"`
}
