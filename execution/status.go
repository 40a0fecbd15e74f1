package execution

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// Status is where a run stands.
type Status struct {
	Core    string `json:"core" is:"coreVersion"`
	Kind    string `json:"kind" const:"ExecutionStatus"`
	ID      string `json:"id" is:"id"`
	Request string `json:"request" is:"id"`
	State   State  `json:"state"`
	// Seq rises with every change, which orders statuses and events.
	Seq         int                 `json:"seq" minimum:"0"`
	UpdatedAt   document.Timestamp  `json:"updatedAt"`
	Step        *CurrentStep        `json:"step,omitzero"`
	ETA         document.Timestamp  `json:"eta,omitzero"`
	Refusal     *Refusal            `json:"refusal,omitzero"`
	HumanNeeded *HumanNeeded        `json:"humanNeeded,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// CurrentStep is the step in progress.
type CurrentStep struct {
	Node       string             `json:"node,omitzero"`
	Op         string             `json:"op,omitzero" is:"vocabId"`
	StartedAt  document.Timestamp `json:"startedAt,omitzero"`
	Progress   *float64           `json:"progress,omitzero" minimum:"0" maximum:"1"`
	VerifiedBy VerifiedBy         `json:"verifiedBy,omitzero"`
	Readings   []Reading          `json:"readings,omitzero"`
}

// A Reading is one value from a sensor or, if Estimated, from a model.
type Reading struct {
	Sensor    string             `json:"sensor" is:"vocabId"`
	Value     float64            `json:"value"`
	Unit      recipe.Unit        `json:"unit"`
	At        document.Timestamp `json:"at,omitzero"`
	Estimated bool               `json:"estimated,omitzero"`
}

// HumanNeeded says what a run is waiting for a person to do.
type HumanNeeded struct {
	Why    string             `json:"why,omitzero" maxLength:"300"`
	ByWhen document.Timestamp `json:"byWhen,omitzero"`
}

// VerifiedBy is the kind of rung that confirms a step.
type VerifiedBy string

// The kinds of rung.
const (
	BySensor VerifiedBy = "sensor"
	ByModel  VerifiedBy = "model"
	ByTime   VerifiedBy = "time"
	ByHuman  VerifiedBy = "human"
)

// Values lists the kinds of rung.
func (VerifiedBy) Values() []VerifiedBy { return []VerifiedBy{BySensor, ByModel, ByTime, ByHuman} }

// A Refusal says why a run will not start.
type Refusal struct {
	Reason RefusalReason `json:"reason"`
	Node   string        `json:"node,omitzero"`
	Detail string        `json:"detail,omitzero" maxLength:"500"`
}

// A RefusalReason is the part of a refusal that a program can act on.
type RefusalReason string

// The reasons to refuse.
const (
	UnsupportedVersion      RefusalReason = "unsupported_version"
	RecipeHashMismatch      RefusalReason = "recipe_hash_mismatch"
	RecipeRecalled          RefusalReason = "recipe_recalled"
	MissingEquipment        RefusalReason = "missing_equipment"
	MissingCapability       RefusalReason = "missing_capability"
	MissingSensorNoFallback RefusalReason = "missing_sensor_no_fallback"
	EnvelopeOutOfRange      RefusalReason = "envelope_out_of_range"
	SafetyLimit             RefusalReason = "safety_limit"
	AllergenBlock           RefusalReason = "allergen_block"
	NotAuthorized           RefusalReason = "not_authorized"
	MandateScope            RefusalReason = "mandate_scope"
	NeedsHumanPresent       RefusalReason = "needs_human_present"
	Busy                    RefusalReason = "busy"
)

// Values lists the reasons to refuse.
func (RefusalReason) Values() []RefusalReason {
	return []RefusalReason{
		UnsupportedVersion, RecipeHashMismatch, RecipeRecalled, MissingEquipment, MissingCapability,
		MissingSensorNoFallback, EnvelopeOutOfRange, SafetyLimit, AllergenBlock, NotAuthorized,
		MandateScope, NeedsHumanPresent, Busy,
	}
}
