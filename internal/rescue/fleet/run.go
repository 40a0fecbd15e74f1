package fleet

import "github.com/cookwala/cookwala/document"

// A ProductionRun is the cooking for one serve window.
type ProductionRun struct {
	Profile        string              `json:"profile" is:"profile"`
	Kind           string              `json:"kind" const:"ProductionRun"`
	ID             string              `json:"id" is:"reportId"`
	Kitchen        string              `json:"kitchen" is:"reportId"`
	Program        string              `json:"program,omitzero" maxLength:"96"`
	Purpose        Purpose             `json:"purpose,omitzero"`
	ServeWindow    Window              `json:"serveWindow"`
	Recipes        []Batches           `json:"recipes" minItems:"1"`
	DietRules      []string            `json:"dietRules,omitzero" maxLength:"40"`
	AllergenBlocks []string            `json:"allergenBlocks,omitzero" maxLength:"40"`
	Assignments    []Assignment        `json:"assignments,omitzero"`
	CCPs           []CCP               `json:"ccps,omitzero"`
	Executions     []Execution         `json:"executions,omitzero"`
	State          State               `json:"state"`
	Outcome        *Outcome            `json:"outcome,omitzero"`
	Note           string              `json:"note,omitzero" maxLength:"4000"`
	Meta           *document.Meta      `json:"meta,omitzero"`
	Extensions     document.Extensions `json:",embed"`
}

// A Purpose is what a run cooks for.
type Purpose string

// Values lists the purposes.
func (Purpose) Values() []Purpose {
	return []Purpose{"service", "school_meals", "community_meals", "disaster_response", "care_home_meals", "event", "donation", "retail"}
}

// A Window is a stretch of time.
type Window struct {
	From document.Timestamp `json:"from"`
	To   document.Timestamp `json:"to"`
}

// Batches are what a run makes of one recipe.
type Batches struct {
	Recipe     string  `json:"recipe" is:"globalRef"`
	RecipeHash string  `json:"recipeHash" is:"hash"`
	Count      int     `json:"batches" minimum:"1"`
	Servings   float64 `json:"servingsPerBatch" exclusiveMinimum:"0"`
	// Scale is that of one batch, against the recipe's yield.
	Scale float64 `json:"scale,omitzero" exclusiveMinimum:"0"`
}

// An Assignment says who does a step, where and when. It cannot name its batch,
// so a plan lists a step's assignments in the order of their batches.
type Assignment struct {
	Recipe  string             `json:"recipe" is:"globalRef"`
	Node    string             `json:"node" maxLength:"40"`
	Station string             `json:"station" is:"reportId"`
	Actor   string             `json:"actor" enum:"device,person,either"`
	Device  string             `json:"device,omitzero" maxLength:"200"`
	Role    Role               `json:"role,omitzero" enum:"head_cook,cook,assistant,volunteer,robot_technician,food_safety_lead,server"`
	Start   document.Timestamp `json:"plannedStart,omitzero"`
	End     document.Timestamp `json:"plannedEnd,omitzero"`
}

// The actors that a plan names.
const (
	ByDevice = "device"
	ByPerson = "person"
)

// An Execution is a batch that a device was asked to cook.
type Execution struct {
	Device  string `json:"device" maxLength:"200"`
	ID      string `json:"executionId" maxLength:"96"`
	LogHash string `json:"logHash,omitzero" is:"hash"`
	Outcome string `json:"outcome,omitzero" enum:"served,partial,aborted_safe,refused,failed"`
}

// A State is where a run stands.
type State string

// The states.
const (
	Planned    State = "planned"
	InProgress State = "in_progress"
	Completed  State = "completed"
	Aborted    State = "aborted"
)

// Values lists the states.
func (State) Values() []State { return []State{Planned, InProgress, Completed, Aborted} }

// Final reports whether a run in this state is over.
func (s State) Final() bool { return s == Completed || s == Aborted }

// An Outcome is what came of a run. Nil is not known.
type Outcome struct {
	MealsProduced   *int     `json:"mealsProduced,omitzero" minimum:"0"`
	MealsServed     *int     `json:"mealsServed,omitzero" minimum:"0"`
	KgWaste         *float64 `json:"kgWaste,omitzero" minimum:"0"`
	KgRescuedUsed   *float64 `json:"kgRescuedUsed,omitzero" minimum:"0"`
	CCPFailures     *int     `json:"ccpFailures,omitzero" minimum:"0"`
	SafetyIncidents *int     `json:"safetyIncidents,omitzero" minimum:"0"`
	Findings        []string `json:"findings,omitzero" is:"limitId"`
	Distribution    string   `json:"distribution,omitzero" maxLength:"96"`
	EnergyKWh       *float64 `json:"energyKwh,omitzero" minimum:"0"`
	GasM3           *float64 `json:"gasM3,omitzero" minimum:"0"`
	Cost            *Cost    `json:"cost,omitzero"`
}

// Cost is what a run cost, by part.
type Cost struct {
	Food   *document.Money `json:"food,omitzero"`
	Energy *document.Money `json:"energy,omitzero"`
	Staff  *document.Money `json:"staff,omitzero"`
}
