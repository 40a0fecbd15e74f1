package recipe

import "github.com/cookwala/cookwala/document"

// A Condition says when a step is done. It has one of two shapes, which a valid
// document never mixes: a tree joins other conditions and may add a time
// window, and a check looks at one sensor or vision cue.
type Condition struct {
	All []Condition `json:"all,omitzero" shape:"Tree"`
	Any []Condition `json:"any,omitzero" shape:"Tree"`
	Not *Condition  `json:"not,omitzero" shape:"Tree"`
	// A step cannot end before MinTime, and times out at MaxTime. NominalTime
	// is for planning.
	MinTime         document.Duration `json:"minTime,omitzero" shape:"Tree"`
	MaxTime         document.Duration `json:"maxTime,omitzero" shape:"Tree"`
	NominalTime     document.Duration `json:"nominalTime,omitzero" shape:"Tree"`
	OnSensorMissing Fallback          `json:"onSensorMissing,omitzero" shape:"Tree"`

	Sensor string `json:"sensor,omitzero" shape:"Check" is:"vocabId" xor:"vision"`
	Vision string `json:"vision,omitzero" shape:"Check" is:"vocabId"`
	// Target is the food, or the part of it, to look at.
	Target string `json:"target,omitzero" shape:"Check"`
	// The schema lets a template put a {placeholder} where these bounds go. A
	// recipe may not, so they are plain numbers here.
	Gte     *float64  `json:"gte,omitzero" shape:"Check" is:"threshold"`
	Lte     *float64  `json:"lte,omitzero" shape:"Check" is:"threshold"`
	Between []float64 `json:"between,omitzero" shape:"Check" is:"threshold" minItems:"2" maxItems:"2"`
	// Eq is any JSON value: a float64, a string, a bool and so on.
	Eq   any  `json:"eq,omitzero" shape:"Check"`
	Unit Unit `json:"unit,omitzero" shape:"Check"`
	// HoldFor is how long the check must stay true without a break.
	HoldFor    document.Duration `json:"holdFor,omitzero" shape:"Check"`
	Confidence float64           `json:"confidence,omitzero" shape:"Check" minimum:"0" maximum:"1"`
	// Optional drops the check on a device that lacks the sensor.
	Optional bool `json:"optional,omitzero" shape:"Check"`
	// HumanConfirm lets a person vouch for the check.
	HumanConfirm bool `json:"humanConfirm,omitzero" shape:"Check"`

	Extensions document.Extensions `json:",embed"`
}

// IsCheck reports whether c is a leaf, which reads a sensor or a vision cue.
func (c *Condition) IsCheck() bool { return c.Sensor != "" || c.Vision != "" }

// A Fallback is what to do without a sensor that a condition reads.
type Fallback string

// The fallbacks for a missing sensor.
const (
	FallbackEstimate Fallback = "estimate"
	FallbackTime     Fallback = "time"
	FallbackHuman    Fallback = "human"
	FallbackRefuse   Fallback = "refuse"
)

// Values lists the fallbacks.
func (Fallback) Values() []Fallback {
	return []Fallback{FallbackEstimate, FallbackTime, FallbackHuman, FallbackRefuse}
}

// A FoodState names a state of the food, such as "translucent", and the checks
// that show it.
type FoodState struct {
	Of          string              `json:"of,omitzero"`
	State       string              `json:"state,omitzero"`
	Checks      []Condition         `json:"checks,omitzero"`
	Reference   []string            `json:"reference,omitzero"`
	Description document.LangMap    `json:"description,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}
