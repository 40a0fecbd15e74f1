package device

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// Limits is a SafetyLimits pack: rules that a device enforces by itself, and
// that no recipe or request can relax.
type Limits struct {
	Core       string              `json:"core" is:"coreVersion"`
	Kind       string              `json:"kind" const:"SafetyLimits"`
	ID         string              `json:"id"`
	Version    string              `json:"version" is:"version"`
	Status     string              `json:"status,omitzero" enum:"draft,reviewed,adopted"`
	ReviewedBy []string            `json:"reviewedBy,omitzero"`
	Limits     []Limit             `json:"limits" minItems:"1"`
	Disclaimer string              `json:"disclaimer"`
	Extensions document.Extensions `json:",embed"`
}

// DecodeLimits reads a pack, or a fragment of one: members may be missing, and
// only their JSON types are checked.
func DecodeLimits(doc *document.Document) (*Limits, error) {
	l := new(Limits)
	if err := doc.Decode(l); err != nil {
		return nil, err
	}
	return l, nil
}

// A Limit is one rule of a pack.
type Limit struct {
	ID        string            `json:"id" is:"limitId"`
	Kind      LimitKind         `json:"kind"`
	AppliesTo AppliesTo         `json:"appliesTo,omitzero"`
	Min       *float64          `json:"min,omitzero"`
	Max       *float64          `json:"max,omitzero"`
	Unit      string            `json:"unit,omitzero" enum:"degC,kPa,s,min,h"`
	HoldFor   document.Duration `json:"holdFor,omitzero"`
	Action    LimitAction       `json:"action"`
	Message   string            `json:"message,omitzero" maxLength:"200"`
	Source    string            `json:"source" maxLength:"200"`
}

// AppliesTo narrows a limit. Every member that is set must match, so a limit
// with none applies everywhere.
type AppliesTo struct {
	Medium    recipe.Medium `json:"medium,omitzero"`
	Ops       []string      `json:"ops,omitzero" is:"vocabId"`
	FoodClass string        `json:"foodClass,omitzero"`
}

// A LimitKind is the sort of danger that a limit guards against.
type LimitKind string

// The kinds of limit.
const (
	LimitMaxTemp        LimitKind = "max_temp"
	LimitMinCoreTemp    LimitKind = "min_core_temp"
	LimitTimeTemp       LimitKind = "time_temp"
	LimitAllergenBlock  LimitKind = "allergen_block"
	LimitUnattended     LimitKind = "unattended"
	LimitPressure       LimitKind = "pressure"
	LimitSmokeOrFire    LimitKind = "smoke_or_fire"
	LimitStop           LimitKind = "stop"
	LimitUntrustedInput LimitKind = "untrusted_input"
)

// Values lists the kinds of limit.
func (LimitKind) Values() []LimitKind {
	return []LimitKind{
		LimitMaxTemp, LimitMinCoreTemp, LimitTimeTemp, LimitAllergenBlock, LimitUnattended,
		LimitPressure, LimitSmokeOrFire, LimitStop, LimitUntrustedInput,
	}
}

// A LimitAction is what a device does when a limit is broken.
type LimitAction string

// The responses to a broken limit.
const (
	RefuseStart LimitAction = "refuse_start"
	CutHeat     LimitAction = "cut_heat"
	StopMotion  LimitAction = "stop_motion"
	StopAll     LimitAction = "stop_all"
	AskHuman    LimitAction = "ask_human"
	Alert       LimitAction = "alert"
)

// Values lists the responses to a broken limit.
func (LimitAction) Values() []LimitAction {
	return []LimitAction{RefuseStart, CutHeat, StopMotion, StopAll, AskHuman, Alert}
}
