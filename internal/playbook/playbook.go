// Package playbook says what can be done when cooking goes wrong.
package playbook

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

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
	// Ops are the operations that it suits. With none it suits all.
	Ops []string `json:"ops,omitzero"`
	// MostWarmMinutes, if set, is the longest that the food may have been warm.
	MostWarmMinutes float64 `json:"mostWarmMinutes,omitzero"`
	// Adds are the foods that it brings in, beyond the recipe's own.
	Adds  []string           `json:"adds,omitzero"`
	Steps []document.LangMap `json:"steps"`
}

// Ref names the option among those of all playbooks.
func (o Option) Ref() string { return o.Playbook + "#" + o.ID }

// Facts are what is known of an incident. An option whose condition rests on something unknown is not offered.
type Facts struct {
	// Op is the operation of the step that it happened in.
	Op string
	// RecipeHash and Node say which step that is.
	RecipeHash, Node string
	// WarmMinutes is how long the food has been between 5 and 60 °C.
	WarmMinutes *float64
	// Unsafe says that the food is known not to be fit to eat.
	Unsafe bool
	// MayAdd says whether everyone may eat a food. Without it, only water is added.
	MayAdd func(food string) bool
}

// Prefix begins the id of every incident.
const Prefix = "cw.incident."

// The incidents after which food is never kept, and those after which that depends on the
// time. They are here and not in the data, so that no playbook can say otherwise.
var (
	ruinous = strings.Fields("allergen_cross_contact contaminated foreign_object overheat pest spoiled_ingredient time_temp_abuse wrong_ingredient")
	timed   = strings.Fields(`actuator_failure ccp_failed equipment_failure gas_outage left_out power_outage robot_battery_low robot_stuck
		sensor_failure sensor_implausible sensor_uncalibrated underbaked undercooked`)
)

// LongestWarm is the most minutes between 5 and 60 °C after which any option keeps food.
const LongestWarm = 120

// mayKeep reports whether food can still be eaten after an incident.
func (f Facts) mayKeep(incident string) bool {
	name := strings.TrimPrefix(incident, Prefix)
	if f.Unsafe || slices.Contains(ruinous, name) {
		return false
	}
	return f.warmAtMost(LongestWarm) || f.WarmMinutes == nil && !slices.Contains(timed, name)
}

func (f Facts) warmAtMost(minutes float64) bool {
	return f.WarmMinutes != nil && *f.WarmMinutes >= 0 && *f.WarmMinutes <= minutes
}

// allows judges all of an option's conditions but the operation.
func (f Facts) allows(incident string, o Option) bool {
	forbidden := func(food string) bool { return food != "water" && (f.MayAdd == nil || !f.MayAdd(food)) }
	return (!o.Kind.Keeps() || f.mayKeep(incident)) && (o.MostWarmMinutes == 0 || f.warmAtMost(o.MostWarmMinutes)) && !slices.ContainsFunc(o.Adds, forbidden)
}

// suits takes a written step for any operation: a person is reading it, and can tell.
func suits(ops []string, op string) bool {
	return len(ops) == 0 || op == recipe.OpLegacyStep || slices.Contains(ops, op)
}
