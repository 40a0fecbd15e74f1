package console

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/guided"
	"github.com/cookwala/cookwala/recipe"
)

// checkWords are all that is said of a check.
type checkWords struct {
	*guided.Check
	// Wanted is what passes. It is empty if the recipe has only Criterion to say.
	Wanted    string
	FoodNames []phrase
	// Where is where to put the probe, and Looks what to go by without one.
	Where, Looks []string
	// Criterion and Corrective are the recipe's own words.
	Criterion, Corrective []string
	// Scale is the unit to type in, and Latest the last reading in it.
	Scale, Latest string
	// Verdict is "low" or "high" for a reading that has failed.
	Verdict string
	// Deadline is the check's Within.
	Deadline string
}

func isTemperature(c *guided.Check) bool { return c.Unit == recipe.DegC }

// BelowZero reports whether a reading may need a minus sign, which a phone's number pad lacks.
func (w checkWords) BelowZero() bool {
	return slices.ContainsFunc(w.Passing, func(r guided.Range) bool { return r.Max != nil && *r.Max <= 0 })
}

var probePlaces = map[recipe.FoodClass]string{
	recipe.ClassPoultry:    msg("Put the tip in the thickest part, clear of bone. For a whole bird, try the breast and the inner thigh."),
	recipe.ClassGroundMeat: msg("Go in from the side to the middle of the largest piece."),
	recipe.ClassEggDish:    msg("Put the tip in the middle of the egg, or of the dish that it is in."),
	recipe.ClassLeftovers:  msg("Stir, then measure in the middle."),
}

var doneLooks = map[recipe.FoodClass]string{
	recipe.ClassPoultry:    msg("Cut into the thickest part. It should be steaming hot, with no pink flesh and clear juices."),
	recipe.ClassGroundMeat: msg("Cut the largest piece in half. It should be steaming hot, with no pink inside."),
	recipe.ClassEggDish:    msg("No part of the egg should be runny, unless the recipe means it to be. In a cake, a skewer comes out clean."),
	recipe.ClassLeftovers:  msg("It should be steaming hot all the way through, after stirring."),
}

func (l *locale) checkWords(r *recipe.Recipe, c *guided.Check) checkWords {
	w := checkWords{Check: c, Wanted: l.wanted(c), Scale: string(c.Unit)}
	for _, i := range c.Foods {
		w.FoodNames = append(w.FoodNames, l.IngredientName(&r.Ingredients[i]))
	}
	for _, ccp := range r.Safety.CCPs {
		if slices.Contains(c.Points, ccp.ID) {
			w.Criterion, w.Corrective = append(w.Criterion, l.Prose(criterionOf(&ccp))), append(w.Corrective, l.Prose(ccp.Corrective))
		}
	}
	if within, err := c.Within.Value(); err == nil {
		w.Deadline = l.Duration(within)
	}
	figure := func(v float64) string { return l.Isolate(strings.TrimSpace(l.Number(v) + " " + string(c.Unit))) }
	if isTemperature(c) {
		figure, w.Scale = l.Temp, l.Unit()
	}
	if last := c.Last(); last != nil {
		low := c.TooLow(last.Value)
		w.Latest, w.Verdict = figure(last.Value), map[bool]string{true: "low", false: "high"}[low]
		if low && isTemperature(c) { // or it could be rounded up to the very limit that it missed
			w.Latest = figure(l.Celsius(math.Floor(10*l.Degrees(last.Value)+1e-6) / 10))
		}
	}
	w.Where, w.Looks = l.guidance(c)
	return w
}

func (l *locale) wanted(c *guided.Check) string {
	if after, err := c.After.Value(); err == nil {
		return l.T("This step has lasted at least %s", l.Duration(after))
	}
	either := cmp.Or(c.Cue, new(recipe.Condition))
	for _, r := range c.Passing { // a check with a cue has none
		either.Any = append(either.Any, recipe.Condition{Sensor: c.Sensor, Unit: c.Unit, Gte: r.Min, Lte: r.Max, HoldFor: r.Hold})
	}
	return l.List(l.Done(either))
}

// guidance says how to measure, and what to go by in place of that.
func (l *locale) guidance(c *guided.Check) (where, looks []string) {
	for _, class := range c.Classes {
		if probePlaces[class] != "" {
			where, looks = append(where, l.T(probePlaces[class])), append(looks, l.T(doneLooks[class]))
		}
	}
	one := func(where, looks string) ([]string, []string) { return []string{where}, []string{looks} }
	switch medium := execution.MediumOf(c.Sensor); {
	case where != nil || !c.Measured():
		return where, looks
	case medium == recipe.MediumProduct && c.Passing[0].Min == nil:
		return one(l.T("Stir, then measure in the middle."), l.T("Cool it fast, in shallow dishes or over ice. A clean spoon from the middle should feel cold."))
	case medium == recipe.MediumProduct:
		return one(l.T("Put the tip in the middle of the thickest part, clear of bone and of the pan."),
			l.T("It should be steaming hot in the middle. Meat is no longer raw inside, and fish is opaque and flakes."))
	case medium == recipe.MediumOil:
		return one(l.T("Keep the tip in the oil, clear of the pan."), l.T("A cube of bread should brown in about a minute. If the oil smokes, turn off the heat."))
	case medium == recipe.MediumAmbient:
		return one(l.T("Leave the thermometer beside the food for a few minutes."), l.T("Use the coldest shelf, and keep the door shut."))
	}
	return nil, []string{l.T("Go by the recipe's times and words.")}
}

// criterionOf reads a critical limit, which is one sentence or several by name.
func criterionOf(ccp *recipe.CCP) (text string) {
	var named map[string]string
	if json.Unmarshal(ccp.CriticalLimit, &text) != nil && json.Unmarshal(ccp.CriticalLimit, &named) == nil {
		return cmp.Or(named["default"], locales[0][0].Pick(named).Text)
	}
	return text
}

// heatOf gives the recipe's own figure for a step or else its operation's band, and any limit.
func (l *locale) heatOf(node *recipe.Node, step guided.Step) (heat []string) {
	op, _ := recipe.LookupOperation(node.Op)
	for _, point := range recipe.Setpoints(op, node.Params) {
		if sensor := cmp.Or(point.Sensor, step.Thermometer); sensor != "" {
			heat = append(heat, l.Sense(sensor)+": "+l.Temp(point.TempC))
		}
	}
	if heat == nil && step.Band != nil && node.Op != recipe.OpHeat { // whose band is any heat at all
		heat = append(heat, l.T("%s: %s to %s", l.Sense(step.Thermometer), l.Temp(step.Band.Min), l.Temp(step.Band.Max)))
	}
	if step.CeilingC != nil {
		heat = append(heat, l.T("Safety limit")+": "+l.Temp(*step.CeilingC))
	}
	return slices.Compact(heat)
}

// signsOf says what a step looks like when it is done.
func (l *locale) signsOf(r *recipe.Recipe, node *recipe.Node, last bool) (signs []phrase) {
	for _, text := range l.Done(node.Until) {
		signs = append(signs, phrase{Text: text})
	}
	for _, target := range r.Sensory {
		if target.Stage == node.ID || last && target.Stage == "final" {
			senses := slices.DeleteFunc([]string{target.Color, target.Texture, target.Aroma, target.Sound}, func(s string) bool { return s == "" })
			signs = append(signs, cmp.Or(l.Pick(target.Description), phrase{Text: strings.Join(senses, "; ")}))
		}
	}
	for _, state := range node.Post {
		signs = append(signs, l.Pick(state.Description))
	}
	return slices.DeleteFunc(signs, func(p phrase) bool { return p.Text == "" })
}

// hazardAdvice is by the type of hazard, or by the family that it is in.
var hazardAdvice = map[string]string{
	"allergen":             msg("Use clean tools, so that no allergen is carried over."),
	"boilover":             msg("This can boil over. Stay near it."),
	"burn":                 msg("This is very hot. Use dry oven gloves."),
	"burn.hot_liquid":      msg("Hot liquid scalds. Pour away from you."),
	"burn.hot_oil":         msg("Hot oil spits. Dry the food and lower it in gently."),
	"burn.hot_sugar":       msg("Hot syrup sticks to skin. Do not touch or taste it."),
	"burn.steam":           msg("Steam scalds. Lift the lid away from you."),
	"cut":                  msg("Keep your fingers clear of the blade."),
	"dry_pan":              msg("Do not let the pan boil dry."),
	"fire":                 msg("Do not leave it. If it catches fire, turn off the heat and cover it. Never use water."),
	"pathogen":             msg("Wash your hands, and all that the raw food has touched."),
	"pathogen.raw_poultry": msg("Do not rinse raw poultry. Wash your hands, and all that it has touched."),
	"pressure_release":     msg("Let the pressure fall fully before you open the lid."),
	"scorch":               msg("This burns easily. Keep an eye on it."),
	"smoke":                msg("This can smoke. Turn on the fan or open a window."),
	"splatter":             msg("This can spit. Stand back a little."),
	"time_temperature":     msg("Do not leave it lukewarm for long."),
}

func (l *locale) hazardsOf(r *recipe.Recipe, node *recipe.Node) (advice []string) {
	for _, hazard := range r.Safety.Hazards {
		kind := strings.Replace(strings.TrimPrefix(hazard.Type, "cw.hz."), "boil_over", "boilover", 1)
		family, _, _ := strings.Cut(kind, ".")
		text := l.T("Take care: %s", l.Named(nil, kind))
		if known := cmp.Or(hazardAdvice[kind], hazardAdvice[family]); known != "" {
			text = l.T(known)
		}
		if slices.Contains(node.Hazards, hazard.ID) && !slices.Contains(advice, text) {
			advice = append(advice, text)
		}
	}
	return advice
}
