package execution

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// assign gives a step to the device if it can and may do it, or else to a person.
func (d *dryRun) assign(s *draft) *veto {
	if s.op == nil && !strings.HasPrefix(s.Op, "x-") {
		return refuse(MissingCapability, "%q is not an operation of the standard", s.Op).
			unless("correct the step; cookwala validate suggests a name")
	}
	why := d.findAbility(s)
	if why == "" {
		s.By = Device
		return d.checkRanges(s)
	}
	return d.handOver(s, why)
}

func (d *dryRun) handOver(s *draft, why string) *veto {
	switch {
	case !allows(s.node, "human"):
		return refuse(MissingCapability, "%s, and the recipe does not allow a person to do it", why).
			unless("use a device that can do %s", s.Op)
	case !d.HumanPresent:
		return refuse(MissingCapability, "%s, and nobody is there to do it", why).unless(bringAPerson)
	}
	s.By, s.VerifiedBy, s.Rung, s.ability = Human, ByHuman, "", nil
	return nil
}

func allows(n *recipe.Node, doer string) bool {
	allowed := n.Assignment.Allowed
	return allowed == nil || slices.Contains(allowed, "any") || slices.Contains(allowed, doer)
}

// findAbility returns why the device cannot take the step, or "".
func (d *dryRun) findAbility(s *draft) string {
	kind := d.device.Actor.Kind
	if kind != "robot" && kind != "appliance" && allows(s.node, "appliance") {
		kind = "appliance"
	} else if kind != "appliance" {
		kind = "robot"
	}
	why := "the device cannot do " + s.Op
	switch limitation := d.device.Limitation(s.Op); {
	case s.op != nil && !s.op.Executable:
		return s.Op + " is only for a person"
	case !allows(s.node, kind):
		return fmt.Sprintf("the recipe gives %s to no %s", s.Op, kind)
	case limitation != nil:
		return fmt.Sprintf("%s while it has the limitation %q", why, limitation.ID)
	}
	for i := range d.device.Capabilities.Ops {
		if ability := &d.device.Capabilities.Ops[i]; ability.Op == s.Op {
			if why = d.shortfall(s, ability); why == "" {
				s.ability = ability
				return ""
			}
		}
	}
	return why
}

func (d *dryRun) shortfall(s *draft, ability *device.Op) string {
	if grams := d.workingLoad(s.index).Grams(); ability.MaxMassG != nil && grams > *ability.MaxMassG {
		return fmt.Sprintf("the device does %s on at most %g g, not %.0f g", s.Op, *ability.MaxMassG, grams)
	}
	for _, draw := range d.moves[s.index].Draws {
		kind, known := d.kinds[draw.Lot]
		// The standard publishes no list of classes, so only the first word counts.
		family, _, _ := strings.Cut(string(kind), "_")
		names := func(class string) bool { return strings.HasPrefix(class, "cw.ing.class."+family) }
		unlisted := ability.IngredientClasses != nil && !slices.ContainsFunc(ability.IngredientClasses, names)
		if known && (unlisted || slices.ContainsFunc(ability.NeedsHumanFor, names)) || slices.Contains(ability.NeedsHumanFor, draw.Lot) {
			return fmt.Sprintf("the device cannot do %s on %s", s.Op, draw.Lot)
		}
	}
	return ""
}

// checkRanges holds a step's parameters against what the device declares. Work
// by hand that is beyond it can go to a person; a heater's range is final.
func (d *dryRun) checkRanges(s *draft) *veto {
	for _, name := range slices.Sorted(maps.Keys(s.ability.Params)) {
		if declared := s.ability.Params[name]; s.ability.Params.Object(name) != nil && json.Unmarshal(declared, new(span)) != nil {
			return refuse(MissingCapability, "the device's range for %s in %s cannot be read: %s", name, s.Op, compact(declared)).
				unless("make its min and max numbers in the manifest")
		}
		asked, stated := s.node.Params[name]
		if !stated || within(asked, s.ability.Params[name]) {
			continue
		}
		why := fmt.Sprintf("the device does %s with %s %s, not %s", s.Op, name, compact(s.ability.Params[name]), compact(asked))
		if _, thermal := s.envelope().Band(0); !thermal {
			return d.handOver(s, why)
		}
		if recipe.CheckNumbers(s.op, s.node.Params, d.AltitudeM) == nil { // else the recipe is at fault
			return refuse(MissingCapability, "%s", why).unless("use a device with a wider range, or change %s", name)
		}
	}
	return nil
}

// A declared parameter is a list of values, or a span.
type span struct {
	Min *float64 `json:"min"`
	Max *float64 `json:"max"`
}

func (s span) has(v float64) bool {
	return (s.Min == nil || v >= *s.Min) && (s.Max == nil || v <= *s.Max)
}

func within(asked, declared []byte) bool {
	var value any
	if json.Unmarshal(asked, &value) != nil {
		return false
	}
	if object, ok := value.(map[string]any); ok { // a quantity or a target
		value = object["value"]
	}
	var list []any
	if json.Unmarshal(declared, &list) == nil {
		switch value.(type) {
		case string, float64, bool:
			return slices.Contains(list, value)
		}
		return true
	}
	var limits span
	number, isNumber := value.(float64)
	return !isNumber || json.Unmarshal(declared, &limits) != nil || limits.has(number)
}

func compact(raw []byte) string { return strings.Join(strings.Fields(string(raw)), " ") }

func (s *draft) envelope() *recipe.Envelope {
	if s.op == nil {
		return nil
	}
	return s.op.Envelope
}
