package recipe

import (
	"slices"
	"strings"
)

var operations = slices.Concat(
	family(FamilyHandle,
		verb("dispense", "Measure out", numberParam("precision")),
		verb("transfer", "Move across", enumParam("method", "pour scoop slide lift ladle"), boolParam("keepHot")),
		verb("wash", "Rinse", intParam("repeats")),
		verb("soak", "Soak", stringParam("liquid"), tempParam).
			in(MediumWater, 0, 60, "none", "any").unattended(AttentionNone).
			ladder("liquid_temp time"),
		verb("drain", "Strain off", boolParam("keepLiquid")),
		verb("peel", "Peel", enumParam("method", "knife peeler blanch_and_slip hand")).withBlade(),
		verb("trim", "Trim", Param{Name: "remove", Type: ParamArray, Items: ParamString}).withBlade(),
		verb("crack", "Break eggs", stringParam("placement"), enumParam("separate", "none whites yolks"), boolParam("checkShell")),
	),
	family(FamilyCut,
		verb("cut", "Cut up", stringParam("shape"), objectParam("size"), arrayParam("remove")).withBlade(),
		verb("grate", "Grate", enumParam("fineness", "fine medium coarse")).withBlade(),
		verb("crush", "Crush", enumParam("texture", "coarse fine paste smooth")),
	),
	family(FamilyCombine,
		verb("mix", "Mix", enumParam("speed", "gentle normal fast"), boolParam("untilEven")),
		verb("whisk", "Whisk", enumParam("stage", "combined frothy soft_peaks stiff_peaks ribbon")),
		verb("fold", "Fold in"),
		verb("knead", "Knead", stringParam("speed")),
		verb("blend", "Blend", stringParam("speed"), stringParam("texture"), boolParam("hotLiquid")).withBlade(),
		verb("emulsify", "Emulsify"),
		verb("marinate", "Marinate", boolParam("refrigerate"), tempParam).
			in(MediumProduct, 0, 5, "none", "any").unattended(AttentionNone).
			ladder("fridge_temp time").hazards("time_temperature"),
		verb("season", "Season", enumParam("method", "fixed taste_adjust"), arrayParam("ingredients")),
	),
	family(FamilyShape,
		verb("form", "Shape", stringParam("shape"), intParam("count"), numberParam("massG")),
		verb("roll_out", "Roll flat", numberParam("thicknessMm")),
		verb("stuff", "Fill", numberParam("fillRatio")),
		verb("layer", "Build in layers", arrayParam("order")),
		verb("form_wells", "Press hollows", intParam("count")),
	),
	family(FamilyHeat,
		heated("heat", "Heat up").
			in(MediumPanSurface, 20, 250, "occasional", "any").attended(AttentionMonitor).
			ladder("pan_surface_temp model human").hazards("burn.hot_surface"),
		heated("melt", "Melt").
			in(MediumProduct, 30, 60, "frequent", "any").attended(AttentionMonitor).
			ladder("product_temp model human").hazards("scorch"),
		heated("saute", "Sauté").
			in(MediumPanSurface, 150, 210, "frequent", "off").attended(AttentionContinuous).
			ladder("pan_surface_temp model human").hazards("burn.hot_oil fire.pan"),
		heated("sear", "Sear").
			in(MediumPanSurface, 200, 260, "none", "off").attended(AttentionContinuous).
			ladder("pan_surface_temp model human").hazards("burn.hot_oil fire.pan smoke"),
		heated("stir_fry", "Stir-fry").
			in(MediumPanSurface, 200, 260, "continuous", "off").attended(AttentionContinuous).
			ladder("pan_surface_temp model human").hazards("burn.hot_oil fire.pan"),
		heated("fry", "Pan-fry").
			in(MediumOil, 160, 190, "occasional", "off").attended(AttentionContinuous).
			ladder("oil_temp model human").hazards("burn.hot_oil fire.oil"),
		// One rung only: nothing but a thermometer may vouch for a pot of oil.
		heated("deep_fry", "Deep-fry", Param{Name: "oilTempC", Type: ParamNumber, Max: new(200.0)}, numberParam("batchMaxG")).
			in(MediumOil, 160, 190, "none", "off").attended(AttentionContinuous).
			ladder("oil_temp").hazards("burn.hot_oil fire.oil"),
		heated("boil", "Boil").
			in(MediumWater, 98, 102, "occasional", "any").unattended(AttentionPeriodic).
			ladder("liquid_temp boil_detect model time").hazards("burn.steam boil_over"),
		heated("simmer", "Simmer").
			in(MediumWater, 85, 96, "occasional", "any").unattended(AttentionPeriodic).
			ladder("liquid_temp bubble_vision model time").hazards("burn.steam scorch"),
		heated("poach", "Poach").
			in(MediumWater, 70, 85, "none", "off").unattended(AttentionPeriodic).
			ladder("liquid_temp model time").hazards("burn.steam"),
		heated("steam", "Steam").
			in(MediumSteam, 95, 102, "none", "on").unattended(AttentionPeriodic).
			ladder("chamber_temp model time").hazards("burn.steam dry_pan"),
		heated("braise", "Braise").
			in(MediumWater, 85, 96, "occasional", "on").unattended(AttentionPeriodic).
			ladder("liquid_temp oven_temp model time").hazards("scorch"),
		heated("pressure_cook", "Cook under pressure", numberParam("pressureKPa"), enumParam("release", "natural quick timed")).
			in(MediumPressure, 110, 121, "none", "on").gauge(50, 100).unattended(AttentionMonitor).
			ladder("pressure liquid_temp time").hazards("pressure_release burn.steam"),
		heated("reduce", "Boil down").
			in(MediumWater, 90, 102, "frequent", "off").attended(AttentionMonitor).
			ladder("liquid_temp mass model human").hazards("scorch"),
		heated("caramelize", "Caramelise").
			in(MediumPanSurface, 120, 180, "frequent", "off").attended(AttentionMonitor).
			ladder("pan_surface_temp color_vision model human").hazards("burn.sugar scorch"),
		heated("toast", "Toast").
			in(MediumPanSurface, 140, 200, "frequent", "off").attended(AttentionMonitor).
			ladder("pan_surface_temp color_vision human").hazards("scorch smoke"),
		heated("bake", "Bake", enumParam("ovenMode", "conventional fan top bottom grill_fan steam_assist"), enumParam("rack", "low middle high")).
			in(MediumAir, 120, 250, "none", "any").unattended(AttentionPeriodic).
			ladder("oven_temp core_temp model time").hazards("burn.hot_surface"),
		heated("roast", "Roast", stringParam("ovenMode")).
			in(MediumAir, 160, 250, "none", "off").unattended(AttentionPeriodic).
			ladder("oven_temp core_temp model time").hazards("burn.hot_surface smoke"),
		heated("grill", "Grill", enumParam("source", "broiler grill_pan charcoal gas_grill"), intParam("turn")).
			in(MediumRadiant, 200, 320, "occasional", "any").attended(AttentionMonitor).
			ladder("grill_temp core_temp human").hazards("fire.flare_up smoke"),
		verb("smoke", "Hot-smoke", stringParam("method"), tempParam).
			in(MediumAir, 90, 135, "none", "on").unattended(AttentionPeriodic).
			ladder("chamber_temp core_temp time").hazards("smoke co"),
	),
	family(FamilyCool,
		verb("rest", "Let stand", boolParam("cover")),
		verb("proof", "Let rise", tempParam).
			in(MediumAmbient, 24, 38, "none", "any").unattended(AttentionNone).
			ladder("ambient_temp time"),
		verb("cool", "Cool down", enumParam("method", "room ice_bath shallow_tray blast"), tempParam).
			in(MediumProduct, -1, 60, "none", "any").unattended(AttentionPeriodic).
			ladder("core_temp model time").hazards("time_temperature"),
		verb("chill", "Chill", tempParam).
			in(MediumAmbient, 0, 5, "none", "any").unattended(AttentionNone).
			ladder("fridge_temp core_temp time"),
		verb("freeze", "Freeze", numberParam("scrapeEveryMin"), tempParam).
			in(MediumAmbient, -40, -18, "none", "any").unattended(AttentionNone).
			ladder("freezer_temp time"),
		heated("hold", "Keep hot").
			in(MediumProduct, 60, 85, "occasional", "any").unattended(AttentionPeriodic).
			ladder("core_temp model time").hazards("time_temperature"),
	),
	family(FamilyFinish,
		verb("garnish", "Garnish", enumParam("method", "scatter drizzle place dust")),
		verb("plate", "Dish up", intParam("portions")),
		verb("serve", "Serve", stringParam("serveWithin"), objectParam("keepHot")),
	),
	family(FamilyAux,
		verb("wait", "Wait"),
		verb("vent", "Extract fumes", enumParam("level", "low medium high boost")),
		verb("clean", "Clean up", arrayParam("target")),
		&Operation{ID: OpLegacyStep, Label: "Follow the written step", ClosedParams: true, Params: []Param{
			{Name: "sourceStep", Type: ParamInteger, Min: new(1.0)},
			enumParam("phase", "prep cook finish alternative"),
			{Name: "opHint", Type: ParamString, Pattern: `^cw\.op\.[a-z_]+$`},
		}},
	),
)

var tempParam = numberParam("tempC")

// heatParams are shared by the operations that drive a hob or an oven.
var heatParams = []Param{
	enumParam("heat", "very_low low medium_low medium medium_high high max"),
	tempParam,
	{Name: "target", Type: ParamTarget},
	enumParam("lid", "on off ajar"),
	objectParam("stir", numberParam("intervalS"), enumParam("style", "gentle normal vigorous scrape")),
}

// What follows is the table's shorthand. Lists are words separated by spaces,
// and ids leave out their prefix.

func family(f Family, ops ...*Operation) []*Operation {
	for _, o := range ops {
		o.Family = f
	}
	return ops
}

func verb(name, label string, params ...Param) *Operation {
	return &Operation{ID: "cw.op." + name, Label: label, Executable: true, Params: params}
}

func heated(name, label string, params ...Param) *Operation {
	return verb(name, label, slices.Concat(heatParams, params)...)
}

func (o *Operation) in(medium Medium, minC, maxC float64, agitation, lid string) *Operation {
	o.Envelope = &Envelope{Medium: medium, TempC: &Band{minC, maxC}, Agitation: agitation, Lid: lid}
	return o
}

func (o *Operation) withBlade() *Operation {
	o.Envelope = &Envelope{Medium: MediumNone}
	return o.attended(AttentionContinuous).ladder("vision human").hazards("cut")
}

func (o *Operation) gauge(minKPa, maxKPa float64) *Operation {
	o.Envelope.PressureKPa = &Band{minKPa, maxKPa}
	return o
}

func (o *Operation) attended(a Attention) *Operation {
	o.Envelope.Attention = a
	return o
}

func (o *Operation) unattended(a Attention) *Operation {
	o.Envelope.Attention, o.Envelope.Unattended = a, true
	return o
}

func (o *Operation) ladder(rungs string) *Operation {
	for rung := range strings.FieldsSeq(rungs) {
		if rung != RungModel && rung != RungTime && rung != RungHuman {
			rung = "cw.sense." + rung
		}
		o.Envelope.SensorLadder = append(o.Envelope.SensorLadder, rung)
	}
	return o
}

func (o *Operation) hazards(names string) *Operation {
	for name := range strings.FieldsSeq(names) {
		o.Envelope.Hazards = append(o.Envelope.Hazards, "cw.hz."+name)
	}
	return o
}

func numberParam(name string) Param { return Param{Name: name, Type: ParamNumber} }
func intParam(name string) Param    { return Param{Name: name, Type: ParamInteger} }
func stringParam(name string) Param { return Param{Name: name, Type: ParamString} }
func boolParam(name string) Param   { return Param{Name: name, Type: ParamBoolean} }
func arrayParam(name string) Param  { return Param{Name: name, Type: ParamArray} }

func objectParam(name string, members ...Param) Param {
	return Param{Name: name, Type: ParamObject, Members: members}
}

func enumParam(name, values string) Param {
	return Param{Name: name, Type: ParamString, Enum: strings.Fields(values)}
}
