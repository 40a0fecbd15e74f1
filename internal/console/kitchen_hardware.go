package console

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/recipe"
)

// A realDevice is how one stands that is not simulated by the hub.
type realDevice struct {
	hub.DeviceHealth
	Attended bool
	// Minutes is what is left of a check-in, rounded up.
	Minutes int
}

// realDevice is nil for a simulation, and for a device that the hub no longer has.
func (c *Console) realDevice(id string) *realDevice {
	for i, health := range c.Hub.DeviceHealth() {
		if health.ID == id && !health.Simulated {
			d := &realDevice{DeviceHealth: health, Attended: c.Hub.Attended(c.Hub.Devices[i])}
			if until, err := c.Hub.Presence().Until.Value(); err == nil {
				d.Minutes = int(until.Sub(c.Hub.Now()).Minutes()) + 1
			}
			return d
		}
	}
	return nil
}

func (c *Console) checkIn(v *visit) error {
	if v.FormValue("here") == "yes" {
		c.Hub.CheckIn(v.Caller)
	} else {
		c.Hub.CheckOut()
	}
	return v.goTo(v.FormValue("back"))
}

var inputNames = map[string]string{
	"smoke": msg("No smoke sensor"), "co": msg("No carbon monoxide sensor"), "gas": msg("No gas sensor"),
	"pan": msg("No pan probe"), "oil": msg("No oil probe"), "core": msg("No core probe"), "pressure": msg("No pressure gauge"),
	"presence": msg("No presence sensor"), "button": msg("No stop button"), "intruder": msg("No child or pet sensing"),
}

// NoInput says that a device lacks an input.
func (l *locale) NoInput(input execution.Input) string { return l.Named(inputNames, string(input)) }

// lotName is an ingredient's name, or else the recipe's own word for what a step made.
func (l *locale) lotName(r *recipe.Recipe, lot string) phrase {
	if lot == cook.TapWater {
		return phrase{Text: l.T("Tap water")}
	}
	if r != nil {
		if i := slices.IndexFunc(r.Ingredients, func(i recipe.Ingredient) bool { return i.Ref == lot }); i >= 0 {
			return l.IngredientName(&r.Ingredients[i])
		}
		for i, move := range r.Flow() {
			if move.Output == lot && l.IsArabic() { // the recipe's word is an English id
				return phrase{Text: l.T("The food from step %d", i+1)}
			}
		}
	}
	return phrase{Text: strings.ReplaceAll(lot, "_", " ")}
}

// A potLine is one thing that a person is asked to put in an appliance.
type potLine struct {
	Name  phrase
	Grams float64
}

// A readingField is where a person types what they measured.
type readingField struct {
	Wanted, Scale      string
	Food               phrase
	BelowZero, Coldest bool
}

// spellOut words a question that is about a real pot.
func (r *runView) spellOut(v *visit, cooked *recipe.Recipe) {
	q := cmp.Or(r.Status.Question, new(hub.Question))
	for _, food := range q.Foods {
		r.Pot = append(r.Pot, potLine{v.lotName(cooked, food.Lot), food.Grams})
	}
	for _, m := range q.Measures {
		field := readingField{
			Wanted: v.Check(&recipe.Condition{Sensor: m.Sensor, Unit: m.Unit, Gte: m.Min, Lte: m.Max}),
			Scale:  string(m.Unit), BelowZero: m.Max != nil && *m.Max < 10, Coldest: m.Coldest(),
		}
		if m.Unit == recipe.DegC {
			field.Scale = v.Unit()
		}
		if m.Target != "" {
			field.Food = v.lotName(cooked, m.Target)
		}
		r.Fields = append(r.Fields, field)
	}
	r.BadReading = v.FormValue("bad-reading") == strconv.Itoa(r.Status.Seq)
}

// readings are each in the scale that stood beside the field, even if that has been changed since.
func (v *visit) readings() (readings []hub.Reading, numbers bool) {
	for i, scale := range v.PostForm["scale"] {
		value, ok := v.number("reading-" + strconv.Itoa(i))
		if !ok {
			return nil, false
		}
		readings = append(readings, hub.Reading{Value: value, Unit: recipe.Unit(strings.Replace(scale, "°", "deg", 1))})
	}
	return readings, true
}
