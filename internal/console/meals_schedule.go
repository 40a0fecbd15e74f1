package console

import (
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/console/timetable"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/recipe"
)

// A scheduleView is what the template "schedule" draws.
type scheduleView struct {
	*meal.Schedule
	// Drawing is nil for a refusal, whose dish is Refused, if it has one.
	Drawing *timetable.Drawing
	Refused phrase
	// Menu has the dishes in their order.
	Menu []*runSummary
	v    *visit
}

func (c *Console) scheduleView(v *visit, s *meal.Schedule, dishes []hub.Dish) *scheduleView {
	view := &scheduleView{Schedule: s, v: v}
	for _, dish := range dishes {
		summary := c.summarise(v, &hub.Status{Recipe: dish.Recipe, RecipeHash: dish.RecipeHash})
		if view.Menu = append(view.Menu, summary); execution.ReferredID(dish.Recipe) == execution.ReferredID(s.RefusedRecipe) {
			view.Refused = summary.Name
		}
	}
	if s.Refusal == nil {
		view.Drawing = timetable.Draw(s, v.IsArabic())
	}
	return view
}

// Clock is a time of day in the kitchen's zone.
func (*scheduleView) Clock(t time.Time) string { return t.Local().Format("15:04") }

// Span is a number of seconds in words.
func (s *scheduleView) Span(seconds float64) string {
	return s.v.Duration(time.Duration(seconds * float64(time.Second)))
}

// Colour is the class of a dish. Its number tells it from another of the same.
func (*scheduleView) Colour(dish int) int { return dish%6 + 1 }

var thingNames = map[string]string{
	"hob": msg("Burner"), "oven": msg("Oven"), "grill": msg("Grill element"), "fryer": msg("Fryer"), "microwave": msg("Microwave"),
	string(meal.Arm): msg("Arm"), string(meal.Person): msg("Person"), string(meal.Appliance): msg("Whole appliance"),
}

// Thing names a row. A heater with an id of its maker's own keeps it.
func (s *scheduleView) Thing(row timetable.Row) string {
	name, number, _ := strings.Cut(strings.TrimPrefix(row.Resource, row.Device+"/"), " #")
	if row.Kind != meal.Heater {
		name = string(row.Kind)
	}
	if known := thingNames[name]; known != "" {
		name = s.v.T(known)
	}
	return strings.TrimSpace(name + " " + number)
}

// Place names where a step is done.
func (s *scheduleView) Place(device string) string {
	if device == meal.ByHand {
		return s.v.T("By hand")
	}
	return s.v.console.deviceName(device)
}

// Warning is in English, and calls its dish by name.
func (s *scheduleView) Warning(w meal.Warning) string {
	name := w.Recipe
	if i := slices.IndexFunc(s.Dishes, func(d meal.Dish) bool { return d.Recipe == w.Recipe }); i >= 0 {
		name = s.Dishes[i].Name
	}
	return name + ": " + w.Message
}

// StepText is in the recipe's words, if that revision is still here.
func (s *scheduleView) StepText(step meal.Step) phrase {
	if entry := s.Menu[step.Dish].Entry; entry != nil {
		r := entry.Recipe()
		if i := slices.IndexFunc(r.Process.Nodes, func(n recipe.Node) bool { return n.ID == step.Node }); i >= 0 {
			return s.v.StepText(r, &r.Process.Nodes[i])
		}
	}
	return phrase{Text: s.v.Operation(step.Op)}
}
