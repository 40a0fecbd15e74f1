package pack

import h "github.com/cookwala/cookwala/internal/rescue/humanitarian"

const (
	basicID        = "basic-nutrition-food-safety"
	bundledVersion = "0.1.0"
)

// Bundled returns new copies of the packs that need no file, Default first.
func Bundled() []*h.RulePack {
	return []*h.RulePack{
		draft(basicID, "", "Safe temperatures and dates, and a healthy day's food", basicRules()),
		draft("care-vulnerable-groups", Default, "More care for the very young, the pregnant, the old and the ill", careRules()),
		draft("school-meals-basic", Default, "What one school lunch should hold", schoolRules()),
		draft("sodium-reduction", Default, "Less salt in every meal", sodiumRules()),
	}
}

// Every returns the set of all the bundled packs.
func Every() *Set {
	s := newSet()
	for _, p := range Bundled() {
		_ = s.add(p) // a test shows them to be usable
	}
	return s
}

func draft(id, base, title string, rules []h.Rule) *h.RulePack {
	return &h.RulePack{
		Profile: h.Profile, Kind: h.KindRulePack, ID: id, Version: bundledVersion, Title: title, Status: "draft", Extends: base,
		Jurisdiction: "None in particular: local law comes first",
		Rules:        rules,
		Disclaimer: "A draft that no professional has reviewed and no cited body has endorsed. Its figures are those of the Cookwala standard's pack of the same id. " +
			"It gives no medical advice and is not for infant or therapeutic feeding. Have a dietitian and a food-safety officer go through it before you rely on it.",
	}
}

// Where the standard says that its figures come from.
const (
	via        = ", by way of the Cookwala standard"
	whoDiet    = "WHO advice on a healthy diet" + via
	whoSodium  = "WHO advice on sodium" + via
	whoKitchen = "WHO advice on safer food" + via
	sphere     = "Sphere's planning figures for rations" + via
	codexLabel = "Codex rules on labels" + via
	codexCold  = "Codex practice for frozen food" + via
	national   = "National food-safety advice" + via
	estimate   = "The Cookwala standard's own estimate from daily figures"
)

const (
	underFives  h.Audience = "children_under_5"
	children    h.Audience = "children"
	pregnant    h.Audience = "pregnant"
	olderAdults h.Audience = "older_adults"
)

func basicRules() []h.Rule {
	return []h.Rule{
		warn("nutrition.sodium_per_day", most(h.PerDay, "sodiumMg", 2000), "", whoSodium, "The day's food is too salty."),
		warn("nutrition.free_sugars", share(most(h.PerDay, "freeSugarsG", 10)), "", whoDiet, "Too much of the day's energy is sugar."),
		warn("nutrition.total_fat", share(most(h.PerDay, "fatG", 30)), "", whoDiet, "Too much of the day's energy is fat."),
		warn("nutrition.saturated_fat", share(most(h.PerDay, "saturatedFatG", 10)), "", whoDiet, "Too much of the day's energy is saturated fat."),
		warn("nutrition.trans_fat", share(most(h.PerDay, "transFatG", 1)), "", whoDiet, "Too much of the day's energy is trans fat."),
		warn("nutrition.fruit_veg", least(h.PerDay, "fruitVegG", 400), "", whoDiet, "Add fruit or vegetables to the day."),
		warn("nutrition.sodium_per_meal", most(h.PerMeal, "sodiumMg", 800), "", estimate, "The meal is too salty."),
		warn("ration.energy", least(h.PerDay, "energyKcal", 2100), "", sphere, "This is not enough to live on, if it is all that people get."),
		warn("ration.protein", share(least(h.PerDay, "proteinG", 10)), "", sphere, "The ration is short of protein."),
		block("safety.chilled_max", noWarmer(h.ChilledItem, 5), "", whoKitchen, "Chilled food has got warm."),
		block("safety.hot_hold_min", noCooler(60), "", whoKitchen, "Hot food has cooled too far."),
		warn("safety.frozen_max", noWarmer(h.FrozenItem, -18), "", codexCold, "Frozen food is not cold enough. Turn it away if it has thawed."),
		block("safety.cooked_room_time", standing(2), "", whoKitchen, "Cooked food has stood out too long."),
		block("safety.use_by", past("use_by"), "", codexLabel, "The use-by date has gone."),
		warn("safety.best_before", past("best_before"), "", codexLabel, "The best-before date has gone. Check the quality, and that you may pass it on."),
		block("safety.allergen_unlabelled", unlabelled(), "", codexLabel, "Nobody can tell which allergens are in it. Have it labelled first."),
	}
}

func careRules() []h.Rule {
	return []h.Rule{
		block("care.raw_egg", class("raw_egg"), h.Everyone, whoKitchen, "Leave out dishes with raw egg."),
		block("care.undercooked_egg", class("undercooked_egg"), h.Everyone, whoKitchen, "Leave out runny egg."),
		block("care.raw_meat_fish", class("raw_meat"), h.Everyone, whoKitchen, "Leave out raw meat."),
		block("care.raw_fish", class("raw_fish"), h.Everyone, whoKitchen, "Leave out raw fish."),
		block("care.unpasteurized_dairy", class("unpasteurized_dairy"), h.Everyone, whoKitchen, "Use only pasteurized milk and cheese."),
		warn("care.raw_sprouts", class("raw_sprouts"), h.Everyone, national, "Sprouts are safer cooked."),
		warn("care.high_mercury_fish", class("high_mercury_fish"), pregnant, "WHO and FAO advice on mercury"+via, "Choose a fish with less mercury."),
		block("care.honey_under_1", class("honey"), underFives, national, "Honey can give a baby botulism."),
		block("care.whole_nuts_under_5", class("whole_nuts"), underFives, national, "A small child can choke on a whole nut."),
		block("care.hard_candy_under_5", class("hard_candy"), underFives, national, "A small child can choke on a hard sweet."),
		block("care.cooked_rice_time", standing(1), h.Everyone, national, "Cooked food, rice or not, may stand out for one hour only."),
		block("care.hot_hold_min", noCooler(63), h.Everyone, national, "Hot food has to be kept hotter for these diners."),
		block("care.chilled_max", noWarmer(h.ChilledItem, 5), h.Everyone, whoKitchen, "Chilled food has got warm."),
		warn("care.sodium_per_meal_older_adults", most(h.PerMeal, "sodiumMg", 600), olderAdults, estimate, "The meal is too salty for older people."),
		warn("care.energy_per_meal_older_adults", least(h.PerMeal, "energyKcal", 500), olderAdults, estimate, "The meal is too small for older people."),
	}
}

func schoolRules() []h.Rule {
	return []h.Rule{
		warn("school.fruit_veg_per_meal", least(h.PerMeal, "fruitVegG", 80), children, estimate, "Add a helping of fruit or vegetables."),
		warn("school.sodium_per_meal", most(h.PerMeal, "sodiumMg", 600), children, estimate, "The lunch is too salty for children."),
		warn("school.free_sugars_per_meal", share(most(h.PerMeal, "freeSugarsG", 10)), children, whoDiet, "The lunch is too sweet."),
		warn("school.saturated_fat_per_meal", share(most(h.PerMeal, "saturatedFatG", 10)), children, whoDiet, "The lunch is heavy in saturated fat."),
		warn("school.energy_per_meal_min", least(h.PerMeal, "energyKcal", 450), children, estimate, "The lunch will leave children hungry."),
		warn("school.energy_per_meal_max", most(h.PerMeal, "energyKcal", 800), children, estimate, "The lunch is more than a child needs."),
		warn("school.protein_per_meal", least(h.PerMeal, "proteinG", 12), children, estimate, "The lunch is short of protein."),
		block("school.whole_nuts_young", class("whole_nuts"), underFives, national, "A small child can choke on a whole nut."),
		block("school.allergen_unlabelled", unlabelled(), children, codexLabel, "A school has to know the allergens in what it serves."),
	}
}

func sodiumRules() []h.Rule {
	return []h.Rule{
		warn("sodium.per_meal_warn", most(h.PerMeal, "sodiumMg", 700), h.Everyone, estimate, "Use less salt in this meal."),
		block("sodium.per_meal_block", most(h.PerMeal, "sodiumMg", 1000), h.Everyone, estimate, "The meal is too salty to serve."),
		warn("sodium.per_day", most(h.PerDay, "sodiumMg", 2000), h.Everyone, whoSodium, "The day's food is too salty."),
	}
}

func warn(id string, r h.Rule, group h.Audience, source, message string) h.Rule {
	r.ID, r.Severity, r.AudienceGroup, r.Source, r.Message = id, h.Warn, group, source, message
	return r
}

func block(id string, r h.Rule, group h.Audience, source, message string) h.Rule {
	r = warn(id, r, group, source, message)
	r.Severity = h.Block
	return r
}

func most(applies, nutrient string, limit float64) h.Rule {
	c := h.Check{Nutrient: nutrient, Max: &limit}
	c.Unit = c.Column().Unit
	return h.Rule{Kind: h.NutrientRule, Applies: applies, Check: c}
}

func least(applies, nutrient string, limit float64) h.Rule {
	r := most(applies, nutrient, limit)
	r.Check.Min, r.Check.Max = r.Check.Max, nil
	return r
}

func share(r h.Rule) h.Rule {
	r.Kind, r.Check.Unit = h.EnergyShareRule, h.ShareOfEnergy
	return r
}

func noWarmer(applies string, degrees float64) h.Rule {
	return h.Rule{Kind: h.TemperatureRule, Applies: applies, Check: h.Check{Max: &degrees, Unit: "degC"}}
}

func noCooler(degrees float64) h.Rule {
	return h.Rule{Kind: h.TemperatureRule, Applies: h.HotItem, Check: h.Check{Min: &degrees, Unit: "degC"}}
}

func standing(hours float64) h.Rule {
	return h.Rule{Kind: h.TimeRule, Applies: h.CookedItem, Check: h.Check{Max: &hours, Unit: "hours"}}
}

func past(dateKind string) h.Rule {
	return h.Rule{Kind: h.DateMarkRule, Applies: h.AnyItem, Check: h.Check{DateKind: dateKind, Max: new(float64), Unit: "days"}}
}

func unlabelled() h.Rule {
	return h.Rule{Kind: h.AllergenRule, Applies: h.AnyItem, Check: h.Check{Allergen: string(h.Unlabelled)}}
}

func class(c h.FoodClass) h.Rule {
	return h.Rule{Kind: h.FoodClassRule, Applies: h.AnyItem, Check: h.Check{FoodClass: c}}
}
