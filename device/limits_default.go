package device

import (
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

// DefaultLimits returns a fresh copy of the standard's default pack.
func DefaultLimits() *Limits {
	const source = "Cookwala Core 0.2, default pack"
	core := func(id, foodClass string, minC float64, message string) Limit {
		return Limit{
			ID: id, Kind: LimitMinCoreTemp, AppliesTo: AppliesTo{FoodClass: foodClass},
			Min: &minC, Unit: "degC", Action: AskHuman, Message: message,
		}
	}
	limits := []Limit{
		{
			ID: "oil.max_temp", Kind: LimitMaxTemp, Max: new(200.0), Unit: "degC", Action: CutHeat,
			AppliesTo: AppliesTo{Medium: recipe.MediumOil, Ops: []string{"cw.op.fry", "cw.op.deep_fry"}},
			Message:   "Oil hotter than 200 °C may catch fire, so the heat goes off.",
		},
		{
			ID: "pan.max_surface", Kind: LimitMaxTemp, Max: new(280.0), Unit: "degC", Action: CutHeat,
			AppliesTo: AppliesTo{Medium: recipe.MediumPanSurface},
			Message:   "A pan hotter than 280 °C can give off fumes or set fat alight, so the heat goes off.",
		},
		{
			ID: "pressure.max", Kind: LimitPressure, Max: new(110.0), Unit: "kPa", Action: CutHeat,
			AppliesTo: AppliesTo{Ops: []string{"cw.op.pressure_cook"}},
			Message:   "The heat goes off when the gauge passes 110 kPa. Leave the lid shut until it reads zero.",
		},
		core("core.poultry", "poultry", 74, "Poultry is ready to eat only once its centre has reached 74 °C."),
		core("core.ground_meat", "ground_meat", 71, "Minced meat is ready to eat only once its centre has reached 71 °C."),
		core("core.egg_dishes", "egg_dish", 71, "Eggs need 71 °C in the centre. If no diner is vulnerable, a recipe may settle for 63 °C and firm whites."),
		core("core.reheat", "leftovers", 74, "Food that is warmed up again needs 74 °C in the centre."),
		{
			ID: "hold.hot", Kind: LimitTimeTemp, Min: new(60.0), Unit: "degC", HoldFor: "PT2H", Action: Alert,
			AppliesTo: AppliesTo{Ops: []string{"cw.op.hold"}},
			Message:   "After two hours under 60 °C, food that was being kept hot has to be heated through or thrown out.",
		},
		{
			ID: "cool.two_stage", Kind: LimitTimeTemp, Unit: "h", Action: Alert,
			AppliesTo: AppliesTo{Ops: []string{recipe.OpCool}},
			Message:   "Cooling food has two hours to fall from 60 to 21 °C, and four more to reach 5 °C.",
		},
		{
			ID: "presence.unattended", Kind: LimitUnattended, Action: RefuseStart,
			Message: "A step that must be watched does not start unless someone is at most a minute away.",
		},
		{
			ID: "smoke.fire", Kind: LimitSmokeOrFire, Action: StopAll,
			Message: "An alarm for smoke, fire, gas or carbon monoxide turns everything off.",
		},
		{
			ID: "allergen.block", Kind: LimitAllergenBlock, Action: RefuseStart,
			Message: "Nothing is cooked that could hold an allergen that the diners have ruled out.",
		},
		{
			ID: "stop.local", Kind: LimitStop, Max: new(0.5), Unit: "s", Action: StopAll,
			Message: "The stop button needs no network: movement ends in half a second, and heat in one.",
		},
		{
			ID: "input.untrusted", Kind: LimitUntrustedInput, Action: Alert,
			Message: "Wording that tries to give the machine orders is recorded and otherwise ignored.",
		},
	}
	for i := range limits {
		limits[i].Source = source
	}
	return &Limits{
		Core: document.CoreVersion, Kind: "SafetyLimits",
		ID: "cookwala-default", Version: "0.2.0", Status: "draft",
		Limits: limits,
		Disclaimer: "A starting point that no authority has checked or certified. " +
			"Before a real device relies on it, its maker has to confirm or tighten each figure.",
	}
}
