package execution

import "github.com/cookwala/cookwala/document"

// A Recall withdraws recipes, extensions or rule packs from use.
type Recall struct {
	Core        string              `json:"core" is:"coreVersion"`
	Kind        string              `json:"kind" const:"Recall"`
	ID          string              `json:"id" is:"id"`
	IssuedAt    document.Timestamp  `json:"issuedAt"`
	Issuer      string              `json:"issuer"`
	Targets     []RecallTarget      `json:"targets" minItems:"1"`
	Severity    document.HarmLevel  `json:"severity"`
	Reason      string              `json:"reason" enum:"food_safety,allergen,device_safety,security,legal,quality"`
	Action      RecallAction        `json:"action"`
	Replacement string              `json:"replacement,omitzero" is:"globalRef"`
	Detail      string              `json:"detail,omitzero" maxLength:"1000"`
	Signature   document.Signature  `json:"signature"`
	Extensions  document.Extensions `json:",embed"`
}

// A RecallTarget is a withdrawn document, in one revision or all.
type RecallTarget struct {
	Ref          string `json:"ref" is:"globalRef"`
	Hash         string `json:"hash,omitzero" is:"hash"`
	AllRevisions bool   `json:"allRevisions,omitzero"`
}

// A RecallAction is what an executor must do about a recall.
type RecallAction string

// The responses to a recall.
const (
	RecallBlock               RecallAction = "block"
	RecallBlockAndStopRunning RecallAction = "block_and_stop_running"
	RecallWarn                RecallAction = "warn"
)

// Values lists the responses to a recall.
func (RecallAction) Values() []RecallAction {
	return []RecallAction{RecallBlock, RecallBlockAndStopRunning, RecallWarn}
}
