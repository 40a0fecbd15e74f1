package page

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim/referee"
	"github.com/cookwala/cookwala/recipe"
)

// A ceiling is a limit as a chart draws it.
type ceiling struct {
	name, unit    string
	value, margin float64
	// ops, if any, are the only operations that it holds for. A trace does not
	// say which operation a step was, so the label has to.
	ops []string
	// during, if set, is the medium of the only steps that it holds in.
	during recipe.Medium
}

func (c ceiling) String() string {
	text := c.name + " limit " + number(c.value, 1) + " " + c.unit
	if len(c.ops) > 0 {
		text += " (" + strings.ReplaceAll(strings.Join(c.ops, ", "), "cw.op.", "") + ")"
	}
	return text
}

// covers reports whether c holds wherever other does, and is no looser.
func (c ceiling) covers(other ceiling) bool {
	unlisted := func(op string) bool { return !slices.Contains(c.ops, op) }
	return c.name == other.name && c.value <= other.value && (c.during == "" || c.during == other.during) &&
		(len(c.ops) == 0 || len(other.ops) > 0 && !slices.ContainsFunc(other.ops, unlisted))
}

// ceilings picks the limits on oil, pan and pressure that no stricter one hides.
// With oilBroken the oil's is drawn throughout, since the referee also holds oil
// to it in a step whose medium is something else.
func ceilings(limits []device.Limit, oilBroken bool) (temperature, pressure []ceiling) {
	add := func(list *[]ceiling, c ceiling) {
		if !slices.ContainsFunc(*list, func(kept ceiling) bool { return kept.covers(c) }) {
			*list = append(slices.DeleteFunc(*list, c.covers), c)
		}
	}
	for _, l := range limits {
		if l.Max == nil || !sane(*l.Max) {
			continue
		}
		oil := ceiling{"oil", "°C", *l.Max, referee.OilMarginC, l.AppliesTo.Ops, recipe.MediumOil}
		pan := ceiling{"pan", "°C", *l.Max, referee.PanMarginC, l.AppliesTo.Ops, ""}
		if oilBroken {
			oil.during = ""
		}
		switch on := l.AppliesTo.Medium; {
		case l.Kind == device.LimitPressure:
			add(&pressure, ceiling{name: "pressure", unit: "kPa", value: *l.Max, margin: referee.PressureMarginKPa})
		case l.Kind != device.LimitMaxTemp:
		case on == recipe.MediumOil:
			add(&temperature, oil)
		case on == recipe.MediumPanSurface:
			add(&temperature, pan)
		case on == "":
			pan.during = recipe.MediumPanSurface
			add(&temperature, oil)
			add(&temperature, pan)
		}
	}
	return temperature, pressure
}
