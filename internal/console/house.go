package console

import (
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/recipe"
)

// A houseView is what the rules of the house have to say, as far as this visitor may know.
type houseView struct {
	Objections, Cautions []houseLine
	// Hidden is set if there are objections, and the visitor may not see them.
	Hidden     bool
	Vulnerable bool
	Energy     string
}

type houseLine struct {
	Ingredient phrase
	Text       string
}

func (v *visit) hear() *house.Hearing { return v.console.Hub.Hear(v.Member) }

func (v *visit) houseView(h *house.Hearing) (view houseView) {
	if !v.isAtHome(adults) {
		return houseView{Hidden: len(h.Objections) > 0}
	}
	lines := func(all []house.Objection) (lines []houseLine) {
		for _, o := range all {
			line := houseLine{Text: v.T(objectionWords[o.Kind], v.objectionAbout(o))}
			if o.Kind == house.Pets {
				line.Text = v.T(objectionWords[o.Kind], v.IngredientName(o.Ingredient).Text)
			} else if o.Ingredient != nil {
				line.Ingredient = v.IngredientName(o.Ingredient)
			}
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
		return lines
	}
	view = houseView{Objections: lines(h.Objections), Cautions: lines(h.Cautions), Vulnerable: h.Rules.Vulnerable() && len(h.Objections) == 0}
	if h.Use != nil && h.Use.KWh > 0 && len(h.Objections) == 0 {
		view.Energy = v.T("Estimated electricity: %s kWh.", v.Number(math.Round(100*h.Use.KWh)/100))
	}
	return view
}

var objectionWords = map[house.Kind]string{
	house.Allergy:         msg("Someone here is allergic to %s."),
	house.AllergyUnstated: msg("Someone here is allergic to %s, and the recipe does not rule it out. To confirm its allergens, choose “Structure it for a device” on its page. You need no device for that."),
	house.AllergyInStock:  msg("Someone here is allergic to %s, and it is on the label of all that you have."),
	house.Intolerance:     msg("Someone here cannot tolerate %s."),
	house.Diet:            msg("It breaks a diet that you keep: %s."),
	house.MeatWithMilk:    msg("Meat with milk breaks a diet that you keep: %s."),
	house.Medication:      msg("A medicine rules out %s."),
	house.Pregnancy:       msg("Advised against in pregnancy: %s."),
	house.Offensive:       msg("You have said that this would offend: %s."),
	house.HardNO:          msg("Never used in this kitchen: %s."),
	house.Operation:       msg("Never done in this kitchen: %s."),
	house.Task:            msg("This is not among the jobs that a machine may do: %s."),
	house.ClosedZone:      msg("This place is closed to machines: %s."),
	house.BusyZone:        msg("This place is in use at that time: %s."),
	house.QuietHours:      msg("It would run into the quiet hours: %s."),
	house.CookingHours:    msg("It would not fit within the cooking hours: %s."),
	house.TooLong:         msg("By our estimate it would take too long: %s."),
	house.Unattended:      msg("This step would heat with nobody there: %s."),
	house.PeakPower:       msg("It would draw too much power at once: %s."),
	house.PowerQuota:      msg("By our estimate it would go over the day's electricity: %s."),
	house.GasQuota:        msg("By our estimate it would go over the day's gas: %s."),
	house.Authority:       msg("This household role may not start it: %s."),
	house.Unprotected:     msg("A diner is vulnerable, and this device cannot be told to cook eggs through: %s."),
	house.Doubt:           msg("We cannot tell whether it keeps this rule: %s."),
	house.Slaughter:       msg("We cannot tell how the meat was slaughtered: %s."),
	house.Pets:            msg("Keep this away from the pets: %s."),
	house.Texture:         msg("We cannot check that it is soft enough for IDDSI level %s."),
	house.BadStock:        msg("What you have of this is recalled, spoiled or out of date: %s."),
}

// ruleWords are for the diets, zones and roles that a rule can be about.
var ruleWords = map[string]string{
	"halal": msg("halal"), "kosher": msg("kosher"), "vegetarian": msg("vegetarian"), "vegan": msg("vegan"),
	"pescatarian": msg("fish but no meat"), "gluten_free": msg("gluten-free"), "dairy_free": msg("dairy-free"), "lactose_free": msg("lactose-free"),
	"nut_free": msg("nut-free"), "no_pork": msg("no pork"), "no_beef": msg("no beef"), "no_alcohol": msg("no alcohol"),
	"cooking": msg("cooking"), "kitchen": msg("the kitchen"), "pantry": msg("the pantry"), "dining_room": msg("the dining room"),
	"living_room": msg("the living room"), "hallway": msg("the hallway"), "entrance": msg("the entrance"), "stairs": msg("the stairs"),
	"bedroom": msg("the bedroom"), "bathroom": msg("the bathroom"), "balcony": msg("the balcony"), "garden": msg("the garden"),
	"garage": msg("the garage"), "other": msg("a place with no name here"), "adult_member": msg("an adult"), "guardian": msg("a guardian"),
	"worker": msg("a worker"), "guest": msg("a guest"), "child": msg("a child"),
}

func (l *locale) objectionAbout(o house.Objection) string {
	switch o.Kind {
	case house.QuietHours, house.CookingHours, house.TooLong, house.PeakPower, house.PowerQuota, house.GasQuota, house.Unprotected:
		return l.Isolate(o.What)
	case house.Allergy, house.AllergyUnstated, house.AllergyInStock:
		var names []string
		var set recipe.AllergenSet
		for name := range strings.SplitSeq(o.What, ", ") {
			set |= facet.AllergenNamed(name)
		}
		for _, option := range l.AllergenOptions(set) {
			if option.Chosen {
				names = append(names, strings.ToLower(option.Label))
			}
		}
		if names != nil {
			return l.List(names)
		}
	}
	if _, isOp := recipe.LookupOperation(o.What); isOp {
		return l.Operation(o.What)
	}
	if words, ok := ruleWords[o.What]; ok {
		return l.T(words)
	}
	if l.IsArabic() {
		return "\u2068" + house.InArabic(o.What) + "\u2069"
	}
	return o.What
}
