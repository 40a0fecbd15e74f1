package execution

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
)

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

// Covers reports whether the recall withdraws the document with this id and
// hash. A reference counts by its id alone, whichever catalog it names, since a
// request may reach the same document by any of them.
func (r *Recall) Covers(id, hash string) bool {
	return slices.ContainsFunc(r.Targets, func(t RecallTarget) bool {
		everyRevision := t.AllRevisions || t.Hash == ""
		return t.Hash != "" && t.Hash == hash || everyRevision && ReferredID(t.Ref) == id
	})
}

// ReferredID returns the id in a reference such as "cw:a.example:soup",
// "https://a.example#soup" or "soup".
func ReferredID(ref string) string { return ref[strings.LastIndexAny(ref, ":#")+1:] }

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
