package execution

import (
	"iter"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// Conditions are the circumstances that a dry run is asked about.
type Conditions struct {
	HumanPresent bool
	// NoModel rules out estimates as a way to verify a step.
	NoModel bool
	// Vulnerable says that a diner is very young, old, pregnant or ill.
	Vulnerable bool
	// Handless says that the device is a real appliance, which only heats what a
	// person puts in its pot. It heats only by its own probe, and only with
	// somebody there unless it can sense smoke.
	Handless bool
	// Limits are enforced as well as the default pack.
	Limits    []*device.Limits
	AltitudeM float64
	Now       time.Time
	// To plan again in the middle of a run, Failed lists the sensors that can no
	// longer be trusted, and Done the steps that need no plan.
	Failed, Done []string
}

// A Plan is the answer of a dry run.
type Plan struct {
	// State is Accepted or Refused.
	State   State    `json:"state"`
	Refusal *Refusal `json:"refusal,omitzero"`
	// Remedy says what would get past the refusal.
	Remedy string `json:"remedy,omitzero"`
	// Steps are in the order of the recipe's nodes, up to any that was refused.
	Steps    []Step    `json:"plan"`
	Warnings []Warning `json:"warnings,omitzero"`
	// Washes are put in by admission, which knows what the device has touched.
	Washes []Wash `json:"washes,omitzero"`
	// NoInput is set for a handless device.
	NoInput []Gap `json:"noInput,omitzero"`
}

// A Warning is something to know before starting.
type Warning struct {
	Node    string `json:"node,omitzero"`
	Message string `json:"message"`
	// Incident is the type of incident to log, if any.
	Incident string `json:"incident,omitzero"`
}

// A Step says who does one node of a recipe, and how it is verified.
type Step struct {
	Node       string     `json:"node"`
	Op         string     `json:"op"`
	By         Doer       `json:"by"`
	VerifiedBy VerifiedBy `json:"verifiedBy"`
	// Rung is empty for a person's step.
	Rung   string `json:"rung,omitzero"`
	Method Method `json:"-"`
}

// A Doer is who does a step.
type Doer string

// The doers.
const (
	Device Doer = "device"
	Human  Doer = "human"
)

// A Method is everything that an executor has been cleared to do in a step.
type Method struct {
	Station  device.Station
	Cookware device.Cookware
	// Vessel is the manifest's entry for that cookware, if it has one.
	Vessel *device.Vessel
	// TapWaterG is water that the operation needs and the recipe does not list.
	TapWaterG float64
	// Attended is set if a person has to stay within reach.
	Attended bool

	// Band is nil for a step with no temperature to keep. Thermometer reads
	// its Medium, and AimC is where in the band to hold it.
	Band        *recipe.Band
	Medium      recipe.Medium
	Thermometer string
	AimC        float64
	// Limits are the recipe's own ceilings for this step.
	Limits []device.Limit

	// Until is the node's condition without the checks that were dropped.
	Until  *recipe.Condition
	Points []ControlPoint
	// Readers says who reads the thermometer and each sensor or cue in Until
	// and Points. Where it is the model or time, nothing can.
	Readers map[string]VerifiedBy
}

// Checks yields everything that the condition and the control points read.
func (m *Method) Checks() iter.Seq[*recipe.Condition] {
	all := recipe.Condition{All: []recipe.Condition{*m.Until}}
	for _, point := range m.Points {
		if point.Check != nil {
			all.All = append(all.All, *point.Check)
		}
	}
	return all.Checks()
}

// A ControlPoint has to be verified, by a trusted sensor or a person, before
// its step can end.
type ControlPoint struct {
	// ID is that of the recipe's critical control point, or of a pack's limit.
	ID string
	// Check is nil for a point with no number, which a person confirms.
	Check *recipe.Condition
	// Limit is set for a pack's minimum core temperature, as it applies to Lot.
	Limit *device.Limit
	Lot   string
}

// Sensors that the plan may add to those that a recipe names.
const (
	SensePan      = "cw.sense.pan_surface_temp"
	SenseLiquid   = "cw.sense.liquid_temp"
	SenseOil      = "cw.sense.oil_temp"
	SenseOven     = "cw.sense.oven_temp"
	SenseGrill    = "cw.sense.grill_temp"
	SenseCore     = "cw.sense.core_temp"
	SensePressure = "cw.sense.pressure"
)
