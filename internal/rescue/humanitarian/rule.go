package humanitarian

import "fmt"

// The kinds of rule.
const (
	NutrientRule    = "nutrient"
	EnergyShareRule = "energy_share"
	TemperatureRule = "temperature"
	TimeRule        = "time"
	DateMarkRule    = "date_mark"
	AllergenRule    = "allergen"
	FoodClassRule   = "food_class"
)

// What a rule can apply to.
const (
	PerDay      = "menu_per_person_day"
	PerMeal     = "menu_per_meal"
	AnyItem     = "item_any"
	ChilledItem = "item_chilled"
	FrozenItem  = "item_frozen"
	HotItem     = "item_hot_held"
	CookedItem  = "item_cooked"
)

// ShareOfEnergy is the unit of a limit in per cent of a menu's energy.
const ShareOfEnergy = "pct_energy"

// Unusable says why a rule that fits the schema could never be checked as it is
// written, and at which member. Passing such a rule in silence would let its
// author believe that the food had been checked.
func (r *Rule) Unusable() (member, why string) {
	c := &r.Check
	onMenu := r.Applies == PerDay || r.Applies == PerMeal
	onNutrient := r.Kind == NutrientRule || r.Kind == EnergyShareRule
	n, known := nutrients[c.Nutrient]
	switch {
	case onNutrient && !onMenu:
		return "applies", "items have no nutrients; use menu_per_meal or menu_per_person_day"
	case onMenu && !onNutrient && r.Kind != FoodClassRule:
		return "applies", fmt.Sprintf("a rule of kind %s is about items, not menus; use item_any or another item_ value", r.Kind)
	case onNutrient && !known:
		return "check", "name the nutrient to check"
	case (onNutrient || r.Kind == TemperatureRule) && c.Min == nil && c.Max == nil:
		return "check", "give a min, a max or both"
	case c.Min != nil && c.Max != nil && *c.Min > *c.Max:
		return "check/min", fmt.Sprintf("nothing can pass, since min is above max, %v", *c.Max)
	case r.Kind == EnergyShareRule && c.Unit != ShareOfEnergy:
		return "check/unit", "a share of energy needs the unit pct_energy"
	case onNutrient && c.Unit == ShareOfEnergy && n.KcalPerGram == 0:
		return "check/unit", fmt.Sprintf("%s has no share of energy; give its limit in %s", c.Nutrient, n.Unit)
	case onNutrient && c.Unit != ShareOfEnergy:
		return wrongUnit(c, n.Unit)
	case r.Kind == TemperatureRule:
		return wrongUnit(c, "degC")
	case r.Kind == TimeRule && c.Max == nil:
		return "check", "give max, the hours that cooked food may stand"
	case r.Kind == TimeRule:
		return wrongUnit(c, "hours")
	case r.Kind == DateMarkRule && c.DateKind == "":
		return "check", "give dateKind: use_by or best_before"
	case r.Kind == FoodClassRule && c.FoodClass == "":
		return "check", "give the foodClass to look for"
	}
	return "", ""
}

func wrongUnit(c *Check, want string) (member, why string) {
	if c.Unit == "" || c.Unit == want {
		return "", ""
	}
	return "check/unit", fmt.Sprintf("units are not converted; give this limit in %s, not %s", want, c.Unit)
}

// A Nutrient is a column of a menu's tables.
type Nutrient struct {
	Name, Unit string
	// KcalPerGram is 0 for what has no share of energy.
	KcalPerGram float64
	In          func(*Nutrients) *float64
}

var nutrients = map[string]Nutrient{
	"energyKcal":    {"energy", "kcal", 0, func(n *Nutrients) *float64 { return n.EnergyKcal }},
	"proteinG":      {"protein", "g", 4, func(n *Nutrients) *float64 { return n.ProteinG }},
	"fatG":          {"fat", "g", 9, func(n *Nutrients) *float64 { return n.FatG }},
	"saturatedFatG": {"saturated fat", "g", 9, func(n *Nutrients) *float64 { return n.SaturatedFatG }},
	"transFatG":     {"trans fat", "g", 9, func(n *Nutrients) *float64 { return n.TransFatG }},
	"freeSugarsG":   {"free sugar", "g", 4, func(n *Nutrients) *float64 { return n.FreeSugarsG }},
	"sodiumMg":      {"sodium", "mg", 0, func(n *Nutrients) *float64 { return n.SodiumMg }},
	"fruitVegG":     {"fruit and vegetable weight", "g", 0, func(n *Nutrients) *float64 { return n.FruitVegG }},
	"fibreG":        {"fibre", "g", 0, func(n *Nutrients) *float64 { return n.FibreG }},
}

// Column returns the nutrient that a usable rule on a menu checks.
func (c *Check) Column() Nutrient { return nutrients[c.Nutrient] }
