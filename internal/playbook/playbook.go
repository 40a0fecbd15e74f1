// Package playbook says what can be done when cooking goes wrong.
package playbook

import "github.com/cookwala/cookwala/document"

// A Kind is what an option does to the food.
type Kind string

// The kinds. The first three keep it, and the rest do not.
const (
	Fix     Kind = "fix"
	Reheat  Kind = "reheat"
	Salvage Kind = "salvage"
	Restart Kind = "restart"
	Switch  Kind = "switch_dish"
	Discard Kind = "discard"
)

// Values lists the kinds.
func (Kind) Values() []Kind { return []Kind{Fix, Reheat, Salvage, Restart, Switch, Discard} }

// Keeps reports whether the food is still to be eaten.
func (k Kind) Keeps() bool { return k == Fix || k == Reheat || k == Salvage }

// An Option is one way out of an incident.
type Option struct {
	// Playbook is the id of the one that it is from.
	Playbook string           `json:"-"`
	ID       string           `json:"id"`
	Kind     Kind             `json:"kind"`
	Title    document.LangMap `json:"title"`
	// ExtraMinutes is about how long it takes.
	ExtraMinutes float64 `json:"extraMinutes,omitzero"`
}

// Facts are what is known of an incident. An option whose condition rests on something unknown is not offered.
type Facts struct {
	// Op is the operation of the step that it happened in.
	Op string
	// WarmMinutes is how long the food has been between 5 and 60 °C.
	WarmMinutes *float64
}
