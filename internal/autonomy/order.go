package autonomy

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/recipe"
)

var confirms = map[Level]cook.Confirming{CA1: cook.ConfirmEach, CA2: cook.ConfirmCritical}

// Oversee holds an order to a device's level, as far as its recipe allows that.
// It adds a rule and questions, and so can loosen nothing.
func (v Verdict) Oversee(order *cook.Order) {
	var verified recipe.Level
	_ = json.Unmarshal(order.Recipe.At("/verification/level"), &verified) // one that cannot be read allows nothing
	level := v.For(verified).Level
	order.Oversight.Level, order.Oversight.Confirms = string(level), confirms[level]
	order.Rules = append(slices.Clip(order.Rules), level.rule)
}

// rule does not say what decided the level, since agents read refusals.
func (l Level) rule(job *cook.Job) *execution.Plan {
	switch {
	case l == CA0:
		return cook.Refuse(execution.NotAuthorized, "at autonomy level CA0 a device cooks this for no Mission and no agent",
			"have a person ask for it; cookwala autonomy shows an adult why, and a V0 recipe is always at CA0")
	case l <= CA2 && !job.Order.HumanPresent:
		return cook.Refuse(execution.NeedsHumanPresent, "at autonomy level "+string(l)+" a person has to be present", "have a person present (--human-present)")
	case l == CA3 && !job.Order.HumanPresent:
		return cook.Refuse(execution.NeedsHumanPresent, "at autonomy level CA3 someone has to be known to be at home", "have a person at home (--human-present)")
	}
	return nil
}
