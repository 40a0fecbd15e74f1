package allocation

import (
	"math"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// The values of the member kind. The program gives each of these documents its id.
const (
	KindNeed    = "Need"
	KindPledge  = "Pledge"
	KindVehicle = "Vehicle"
)

// A Need is the food that a site wants in a period, and when it can take it in.
type Need struct {
	Kind   string              `json:"kind" const:"Need"`
	ID     string              `json:"id,omitzero" is:"reportId"`
	Org    string              `json:"org" is:"organization"`
	Window humanitarian.Window `json:"window"`
	Kg     Amounts             `json:"kg"`
	// ColdCapacity is the room that is free when the need is posted.
	ColdCapacity ColdCapacity `json:"coldCapacityKg,omitzero"`
	// Hours are like "09:00-17:00", and hold on Days, or else on every day.
	Hours []string `json:"hours" minItems:"1" maxItems:"6" maxLength:"20"`
	Days  []Day    `json:"days,omitzero" unique:"true"`
	// Place is the organization's site unless the need names another.
	Place *humanitarian.Site `json:"place,omitzero"`
	Note  string             `json:"note,omitzero" maxLength:"280"`
}

// A ColdCapacity is room in kilograms. Room that nobody has stated is not counted on.
type ColdCapacity struct {
	Chilled *float64 `json:"chilled,omitzero" minimum:"0" maximum:"1000000"`
	Frozen  *float64 `json:"frozen,omitzero" minimum:"0" maximum:"1000000"`
}

// Of returns the room for a kind of storage, and whether it is a kind that needs any.
func (c ColdCapacity) Of(s humanitarian.Storage) (kg *float64, cold bool) {
	switch s {
	case humanitarian.Chilled:
		return c.Chilled, true
	case humanitarian.Frozen:
		return c.Frozen, true
	}
	return nil, false
}

// A Day is a day of the week.
type Day string

// Values lists the days in the order of time.Weekday.
func (Day) Values() []Day { return []Day{"sun", "mon", "tue", "wed", "thu", "fri", "sat"} }

// A Pledge is food that a donor expects to offer. Nobody can claim it.
type Pledge struct {
	Kind      string              `json:"kind" const:"Pledge"`
	ID        string              `json:"id,omitzero" is:"reportId"`
	From      string              `json:"from" is:"organization"`
	Available humanitarian.Window `json:"available"`
	Items     []PledgedItem       `json:"items" minItems:"1" maxItems:"200"`
	Note      string              `json:"note,omitzero" maxLength:"280"`
}

// A PledgedItem is one line of a pledge.
type PledgedItem struct {
	Name    string               `json:"name" minLength:"1" maxLength:"80"`
	Kg      float64              `json:"kg" minimum:"0.001" maximum:"1000000"`
	Storage humanitarian.Storage `json:"storage"`
}

// A Vehicle is transport that can be planned with. It is known by a label, never by its driver.
type Vehicle struct {
	Kind       string  `json:"kind" const:"Vehicle"`
	ID         string  `json:"id,omitzero" is:"reportId"`
	Org        string  `json:"org" is:"organization"`
	Label      string  `json:"label" minLength:"1" maxLength:"40"`
	Body       Body    `json:"vehicle"`
	CapacityKg float64 `json:"capacityKg" minimum:"1" maximum:"100000"`
	// Base is where each round starts and ends: the organization's site unless another is named.
	Base    *humanitarian.Site    `json:"base,omitzero"`
	Windows []humanitarian.Window `json:"windows" minItems:"1" maxItems:"31"`
	Note    string                `json:"note,omitzero" maxLength:"280"`
}

// A Body is how a vehicle keeps food, in the words of a Claim.
type Body string

// The bodies. A car with cool boxes is Insulated.
const (
	Refrigerated Body = "refrigerated"
	Insulated    Body = "insulated"
	Plain        Body = "ambient"
	OnFootOrBike Body = "on_foot_or_bike"
)

// Values lists the bodies.
func (Body) Values() []Body { return []Body{Refrigerated, Insulated, Plain, OnFootOrBike} }

// How long food may be on its way: when nothing holds its temperature but
// insulation, and otherwise.
const (
	shortRide minute = 2 * 60
	longRide  minute = 6 * 60
)

// ride is how long the body may carry a kind of food. Zero is not at all.
func (b Body) ride(s humanitarian.Storage) minute {
	switch {
	case s == humanitarian.Ambient, b == Refrigerated && s != humanitarian.HotHeld:
		return longRide
	case b == Insulated:
		return shortRide
	}
	return 0
}

// Amounts are kilograms by storage.
type Amounts struct {
	Ambient float64 `json:"ambient,omitzero" minimum:"0" maximum:"1000000"`
	Chilled float64 `json:"chilled,omitzero" minimum:"0" maximum:"1000000"`
	Frozen  float64 `json:"frozen,omitzero" minimum:"0" maximum:"1000000"`
	HotHeld float64 `json:"hot_held,omitzero" minimum:"0" maximum:"1000000"`
}

func (a *Amounts) at(s humanitarian.Storage) *float64 {
	switch s {
	case humanitarian.Chilled:
		return &a.Chilled
	case humanitarian.Frozen:
		return &a.Frozen
	case humanitarian.HotHeld:
		return &a.HotHeld
	}
	return &a.Ambient
}

// Of returns the kilograms of one kind.
func (a Amounts) Of(s humanitarian.Storage) float64 { return *a.at(s) }

// Set sets the kilograms of one kind.
func (a *Amounts) Set(s humanitarian.Storage, kg float64) { *a.at(s) = kg }

// Add adds kilograms of one kind, exactly to the gram.
func (a *Amounts) Add(s humanitarian.Storage, kg float64) {
	*a.at(s) = (gramsOf(a.Of(s)) + gramsOf(kg)).kg()
}

// grams keep sums exact.
type grams int64

const kilo grams = 1000

// gramsOf rounds down, so that no share is more than its line. The small term
// makes up for 4.35 being stored as 4.3499….
func gramsOf(kg float64) grams { return grams(math.Floor(kg*1000 + 1e-4)) }

func (g grams) kg() float64 { return float64(g) / 1000 }
