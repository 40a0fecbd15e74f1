package views

import (
	"fmt"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// Operation is a step's verb. Its English is the vocabulary's own label.
func (l *Locale) Operation(id string) string {
	if op, ok := recipe.LookupOperation(id); ok {
		return l.T(op.Label)
	}
	return l.Named(nil, id)
}

var senseNames = map[string]string{
	"core_temp": msg("Core temperature"), "liquid_temp": msg("Liquid temperature"), "oil_temp": msg("Oil temperature"),
	"oven_temp": msg("Oven temperature"), "pan_surface_temp": msg("Pan temperature"), "grill_temp": msg("Grill temperature"),
	"product_temp": msg("Food temperature"),
	"fridge_temp":  msg("Fridge temperature"), "chamber_temp": msg("Steam temperature"), "pressure": msg("Pressure"),
	"volume_ratio": msg("Volume, against the start"), "mass_loss_ratio": msg("Share cooked away"), "vision": msg("Camera"), "mass": msg("Weight"),

	"color_golden": msg("Golden"), "color_golden_brown": msg("Golden brown"), "tender": msg("Tender"), "translucent": msg("Soft and translucent"),
	"fully_melted": msg("Fully melted"), "egg_whites_set": msg("Whites set"), "sauce_coats_spoon": msg("Coats a spoon"), "boil_detect": msg("Boiling"),
	"oil_shimmer": msg("The oil shimmers"), "liquid_absorbed": msg("The liquid is absorbed"), "pasta_al_dente": msg("Firm to the bite"),
	"fragrant_no_browning": msg("Fragrant, not browned"), "dark_edges": msg("Dark at the edges"), "lentils_soft": msg("Lentils soft"),

	"x-cookwala.judged_by_cook": msg("The cook says so"), "x-cookwala.skewer_clean": msg("A skewer comes out clean"), "x-cookwala.doubled": msg("Doubled in size"),
}

// Sense names a sensor or a thing to look for.
func (l *Locale) Sense(id string) string {
	return l.Named(senseNames, strings.TrimPrefix(id, "cw.sense."))
}

// Check says in words what one check of a condition asks for.
func (l *Locale) Check(check *recipe.Condition) string {
	figure := func(v float64) string {
		switch {
		case execution.MediumOf(check.Sensor) != "" || check.Unit == recipe.DegC:
			return l.Temp(v)
		case check.Unit != "":
			return l.Isolate(l.Number(v) + "\u00a0" + string(check.Unit))
		}
		return l.Number(v)
	}
	text := l.Sense(check.Reads())
	floor, hasFloor := check.Floor()
	switch ceiling, hasCeiling := check.Ceiling(); {
	case check.Vision != "":
	case hasFloor && hasCeiling:
		text = l.T("%s: %s to %s", text, figure(floor), figure(ceiling))
	case hasFloor:
		text = l.T("%s: at least %s", text, figure(floor))
	case hasCeiling:
		text = l.T("%s: at most %s", text, figure(ceiling))
	case check.Eq == false:
		text = l.T("Not: %s", text)
	case check.Eq != nil && check.Eq != true:
		text += ": " + fmt.Sprint(check.Eq)
	}
	if hold, _ := check.HoldFor.Value(); hold > 0 {
		text = l.T("%s, held for %s", text, l.Duration(hold))
	}
	return text
}

// RefusalWords has each reason in plain English.
var RefusalWords = map[string]string{
	"unsupported_version":        msg("The request is in a version that this hub does not speak."),
	"recipe_hash_mismatch":       msg("The recipe has changed since it was asked for."),
	"recipe_recalled":            msg("This recipe has been recalled."),
	"missing_equipment":          msg("The kitchen lacks equipment that the recipe needs."),
	"missing_capability":         msg("The kitchen cannot do one of the steps."),
	"missing_sensor_no_fallback": msg("The kitchen has no way to check one of the steps."),
	"envelope_out_of_range":      msg("A temperature or an amount is out of range."),
	"safety_limit":               msg("The recipe would break a safety limit."),
	"allergen_block":             msg("The recipe may hold an allergen that you ruled out."),
	"not_authorized":             msg("This is not allowed here, or not to whoever asked."),
	"mandate_scope":              msg("The agent that asked has no mandate for this."),
	"needs_human_present":        msg("Someone has to be in the kitchen for this recipe."),
	"busy":                       msg("The kitchen is already cooking something."),
}

// Refusal gives a reason in plain words.
func (l *Locale) Refusal(reason execution.RefusalReason) string {
	return l.Named(RefusalWords, string(reason))
}

var verifierNames = map[string]string{"sensor": msg("By sensor"), "model": msg("By estimate"), "time": msg("By time"), "human": msg("By a person")}

// Verifier says how a step is known to be done.
func (l *Locale) Verifier(by execution.VerifiedBy) string { return l.Named(verifierNames, string(by)) }
