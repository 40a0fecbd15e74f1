package execution

import (
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// A Log records what happened in a run. It holds nothing personal, and stays
// at home unless Consent says otherwise.
type Log struct {
	Core               string              `json:"core" is:"coreVersion"`
	Kind               string              `json:"kind" const:"ExecutionLog"`
	ID                 string              `json:"id" is:"id"`
	Recipe             string              `json:"recipe" is:"globalRef"`
	RecipeHash         string              `json:"recipeHash" is:"hash"`
	Device             LogDevice           `json:"device"`
	StartedAt          document.Timestamp  `json:"startedAt"`
	EndedAt            document.Timestamp  `json:"endedAt,omitzero"`
	Outcome            Outcome             `json:"outcome"`
	Servings           *float64            `json:"servings,omitzero" minimum:"0"`
	Steps              []LogStep           `json:"steps"`
	SafetyEvents       []SafetyEvent       `json:"safetyEvents,omitzero"`
	HumanInterventions []Intervention      `json:"humanInterventions,omitzero"`
	EnergyKwh          *float64            `json:"energyKwh,omitzero" minimum:"0"`
	WasteG             *float64            `json:"wasteG,omitzero" minimum:"0"`
	Rating             *Rating             `json:"rating,omitzero"`
	Consent            Consent             `json:"consent"`
	Privacy            Privacy             `json:"privacy"`
	Signature          *document.Signature `json:"signature,omitzero"`
	Extensions         document.Extensions `json:",embed"`
}

// LogDevice identifies the model that cooked, never the individual machine.
type LogDevice struct {
	Vendor           string `json:"vendor"`
	Model            string `json:"model"`
	Firmware         string `json:"firmware,omitzero"`
	CapabilitiesHash string `json:"capabilitiesHash,omitzero" is:"hash"`
	// SafetyLimits names the pack that applied, as id@version.
	SafetyLimits string `json:"safetyLimits,omitzero"`
}

// An Outcome is how a run ended.
type Outcome string

// The outcomes of a run.
const (
	OutcomeServed      Outcome = "served"
	OutcomePartial     Outcome = "partial"
	OutcomeAbortedSafe Outcome = "aborted_safe"
	OutcomeRefused     Outcome = "refused"
	OutcomeFailed      Outcome = "failed"
)

// Values lists the outcomes.
func (Outcome) Values() []Outcome {
	return []Outcome{OutcomeServed, OutcomePartial, OutcomeAbortedSafe, OutcomeRefused, OutcomeFailed}
}

// A LogStep records one step.
type LogStep struct {
	Node       string             `json:"node"`
	Op         string             `json:"op" is:"vocabId"`
	StartedAt  document.Timestamp `json:"startedAt,omitzero"`
	EndedAt    document.Timestamp `json:"endedAt,omitzero"`
	VerifiedBy VerifiedBy         `json:"verifiedBy"`
	EnvelopeOK bool               `json:"envelopeOk"`
	Summary    []SensorSummary    `json:"summary,omitzero"`
	Deviation  *Deviation         `json:"deviation,omitzero"`
}

// A SensorSummary condenses one sensor's readings over a step.
type SensorSummary struct {
	Sensor    string      `json:"sensor" is:"vocabId"`
	Unit      recipe.Unit `json:"unit"`
	Min       *float64    `json:"min,omitzero"`
	Max       *float64    `json:"max,omitzero"`
	End       *float64    `json:"end,omitzero"`
	Estimated bool        `json:"estimated,omitzero"`
}

// A Deviation is a way in which a step departed from the recipe.
type Deviation struct {
	Kind   DeviationKind `json:"kind"`
	Detail string        `json:"detail,omitzero" maxLength:"300"`
}

// A DeviationKind classifies a Deviation.
type DeviationKind string

// The kinds of deviation.
const (
	Substitution         DeviationKind = "substitution"
	ExtendedTime         DeviationKind = "extended_time"
	ShortenedTime        DeviationKind = "shortened_time"
	TemperatureExcursion DeviationKind = "temperature_excursion"
	SkippedOptional      DeviationKind = "skipped_optional"
	HumanTookOver        DeviationKind = "human_took_over"
	OtherDeviation       DeviationKind = "other"
)

// Values lists the kinds of deviation.
func (DeviationKind) Values() []DeviationKind {
	return []DeviationKind{Substitution, ExtendedTime, ShortenedTime, TemperatureExcursion, SkippedOptional, HumanTookOver, OtherDeviation}
}

// A SafetyEvent records that a limit fired.
type SafetyEvent struct {
	At     document.Timestamp `json:"at"`
	Limit  string             `json:"limit"`
	Action device.LimitAction `json:"action"`
	Node   string             `json:"node,omitzero"`
}

// An Intervention records something that a person did.
type Intervention struct {
	At      document.Timestamp `json:"at,omitzero"`
	Kind    InterventionKind   `json:"kind"`
	Minutes *float64           `json:"minutes,omitzero" minimum:"0"`
}

// An InterventionKind classifies an Intervention.
type InterventionKind string

// The kinds of intervention.
const (
	InterventionConfirm  InterventionKind = "confirm"
	InterventionAssist   InterventionKind = "assist"
	InterventionTakeOver InterventionKind = "take_over"
	InterventionStop     InterventionKind = "stop"
	InterventionRefill   InterventionKind = "refill"
	InterventionOther    InterventionKind = "other"
)

// Values lists the kinds of intervention.
func (InterventionKind) Values() []InterventionKind {
	return []InterventionKind{InterventionConfirm, InterventionAssist, InterventionTakeOver, InterventionStop, InterventionRefill, InterventionOther}
}

// A Rating is the diners' verdict.
type Rating struct {
	Score   int    `json:"score,omitzero" minimum:"1" maximum:"5"`
	Comment string `json:"comment,omitzero" maxLength:"4000"`
}

// Consent says which data sets a log may join.
type Consent struct {
	Dataset      string             `json:"dataset" enum:"none,research_only,open"`
	GrantedBy    string             `json:"grantedBy,omitzero"`
	GrantedAt    document.Timestamp `json:"grantedAt,omitzero"`
	Withdrawable bool               `json:"withdrawable,omitzero" const:"true"`
}

// Privacy affirms that a log is impersonal, and says how exact its times are.
type Privacy struct {
	PersonalData  string `json:"personalData" const:"none"`
	TimePrecision string `json:"timePrecision,omitzero" enum:"minute,hour,day"`
}
