package execution

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A vessel is what the recipe needs of one pot, pan or bowl, over all the
// steps that use it.
type vessel struct {
	*recipe.Equipment
	// neededMl is shared between those steps.
	neededMl *float64
}

// followVessels finds each step's vessel: the one it names, or else the one
// that its food is already in.
func (d *dryRun) followVessels(flow []recipe.Move) []vessel {
	vessels := make([]vessel, len(flow))
	holding, byRef := map[string]vessel{}, map[string]vessel{}
	for _, move := range flow {
		node := &d.recipe.Process.Nodes[move.Node]
		op, _ := recipe.LookupOperation(node.Op)
		heated := op != nil && op.Family == recipe.FamilyHeat

		var v vessel
		named := d.named(node, "cw.eq.vessel.")
		if named == nil && !heated {
			named = d.named(node, "cw.eq.tool.bowl", "cw.eq.tool.dish", "cw.eq.tool.container")
		}
		if named == nil && node.Op != recipe.OpDrain {
			for _, draw := range move.Draws {
				if held, ok := holding[draw.Lot]; ok && v.Equipment == nil && (!heated || held.isCookware()) {
					v = held
				}
			}
		}
		if v.Equipment == nil {
			named = cmp.Or(named, &recipe.Equipment{Ref: "#" + node.ID, Class: assumedClass(op)})
			if _, seen := byRef[named.Ref]; !seen {
				byRef[named.Ref] = vessel{named, new(float64)}
			}
			v = byRef[named.Ref]
		}
		if heated || node.Op == opHold && v.isCookware() {
			// Food is about as dense as water.
			*v.neededMl = max(*v.neededMl, d.workingLoad(move.Node).Grams()/d.fill(node))
		}
		vessels[move.Node], holding[move.Output] = v, v
		if node.Op == recipe.OpDeepFry { // the food is lifted out
			delete(holding, move.Output)
		}
	}
	return vessels
}

func (v vessel) isCookware() bool { return strings.HasPrefix(v.Class, "cw.eq.vessel.") }

func assumedClass(op *recipe.Operation) string {
	if op == nil || op.Family != recipe.FamilyHeat {
		return "cw.eq.tool.bowl"
	}
	switch op.Envelope.Medium {
	case recipe.MediumAir, recipe.MediumRadiant:
		return "cw.eq.vessel.tray"
	default:
		return "cw.eq.vessel.pot"
	}
}

// workingLoad is the most that a step has in its vessel at once.
func (d *dryRun) workingLoad(index int) recipe.Load {
	load := d.moves[index].Load
	if batchG, stated, err := d.recipe.Process.Nodes[index].Params.Number("batchMaxG"); stated && err == nil && batchG > 0 {
		load.SolidG = min(load.SolidG, batchG)
	}
	return load
}

// fill is the share of a vessel that a heated step may take up.
func (d *dryRun) fill(n *recipe.Node) float64 {
	fill := 0.9
	if n.Op == recipe.OpDeepFry {
		fill = 0.5
	}
	for _, id := range n.Hazards {
		if most, stated := d.hazards.fill[id]; stated {
			fill = min(fill, most)
		}
	}
	return fill
}

// chooseCookware picks the smallest declared vessel that will do.
func (d *dryRun) chooseCookware(s *draft) *veto {
	v := d.vessels[s.index]
	neededMl := *v.neededMl
	if least := v.Constraints.CapacityMl.Min; least != nil {
		neededMl = max(neededMl, *least)
	}
	s.Method.Cookware = v.assume(neededMl)

	var best *device.Vessel
	for i := range d.device.Capabilities.Vessels {
		if candidate := &d.device.Capabilities.Vessels[i]; v.suits(candidate, neededMl) && (best == nil || !atLeast(candidate.CapacityMl, best.CapacityMl)) {
			best = candidate
		}
	}
	switch unused := s.Op == recipe.OpHeat && s.Method.Station.Place != device.PlaceHob && len(d.moves[s.index].Draws) == 0; {
	case best != nil:
		s.Method.Vessel = best
		if best.CapacityMl != nil {
			s.Method.Cookware = v.assume(*best.CapacityMl)
		}
		if best.DiameterMm != nil && *best.DiameterMm >= 50 {
			s.Method.Cookware.DiameterMm = *best.DiameterMm
		}
	case s.By == Human || !v.isCookware() || v.Optional || unused:
	case d.device.Capabilities.Vessels == nil:
		d.warn(s.Node, "the manifest declares no vessels; they are assumed to be as the recipe asks")
	default:
		want := v.describe(neededMl)
		return refuse(MissingEquipment, "the step needs a %s, and the device declares none", want).
			unless("add a %s to the device, or cook fewer servings", want)
	}
	return nil
}

func (v vessel) suits(candidate *device.Vessel, neededMl float64) bool {
	// A vessel that the recipe does not name can be of any kind, and a plain
	// cw.eq.vessel.pot stands for every kind of pot.
	akin := strings.HasPrefix(v.Ref, "#") && v.isCookware() && strings.Contains(v.Class, ".tray") == strings.Contains(candidate.Class, ".tray") ||
		strings.HasPrefix(v.Class+".", candidate.Class+".") || strings.HasPrefix(candidate.Class+".", v.Class+".")
	across, materials := v.Constraints.DiameterMm, v.Constraints.Material
	return akin && (candidate.Count == nil || *candidate.Count > 0) &&
		atLeast(candidate.CapacityMl, &neededMl) && atLeast(v.Constraints.CapacityMl.Max, candidate.CapacityMl) &&
		atLeast(candidate.DiameterMm, across.Min) && atLeast(across.Max, candidate.DiameterMm) &&
		(candidate.Material == "" || materials == nil || slices.Contains(materials, candidate.Material))
}

func (v vessel) describe(neededMl float64) string {
	text := fmt.Sprintf("%s of %.0f ml or more", v.Class, math.Ceil(neededMl))
	if least := v.Constraints.DiameterMm.Min; least != nil {
		text += fmt.Sprintf(", at least %g mm across", *least)
	}
	if most := v.Constraints.DiameterMm.Max; most != nil {
		text += fmt.Sprintf(", at most %g mm across", *most)
	}
	return text
}

// assume gives a vessel the usual proportions for its kind.
func (v vessel) assume(capacityMl float64) device.Cookware {
	capacityMl = max(capacityMl, 1000)
	depthPerWidth := 0.6
	if strings.Contains(v.Class, ".pan") || strings.Contains(v.Class, ".tray") || strings.Contains(v.Class, ".dish") {
		depthPerWidth = 0.15
	}
	diameterMm := math.Cbrt(4000 * capacityMl / (math.Pi * depthPerWidth))
	if most := v.Constraints.DiameterMm.Max; most != nil {
		diameterMm = min(diameterMm, max(*most, 100))
	}
	if least := v.Constraints.DiameterMm.Min; least != nil {
		diameterMm = max(diameterMm, min(*least, 2000))
	}
	return device.Cookware{ID: v.Ref, Class: v.Class, CapacityMl: capacityMl, DiameterMm: math.Round(diameterMm)}
}

// addWater covers for a recipe that says to boil something and lists no water.
func (d *dryRun) addWater(s *draft) *veto {
	load, medium := d.moves[s.index].Load, s.Method.Medium
	watery := medium == recipe.MediumWater || medium == recipe.MediumSteam || medium == recipe.MediumPressure
	if !watery || load.LiquidG >= 20 || load.Grams() == 0 && s.Op != recipe.OpHeat && len(s.node.Inputs) == 0 {
		return nil
	}
	grams := 400.0
	if s.Op == "cw.op.boil" || s.Op == "cw.op.poach" || s.Op == "cw.op.soak" {
		grams = max(3*load.SolidG, 1000)
	}
	s.Method.TapWaterG = math.Round(max(min(grams, 0.9*s.Method.Cookware.CapacityMl-load.Grams()), 250))
	d.warn(s.Node, "step %s lists no liquid, so %g ml of water is added", s.Node, s.Method.TapWaterG)
	return nil
}

// checkOil refuses to heat an empty fryer. No oil is taken for granted.
func (d *dryRun) checkOil(s *draft) *veto {
	if load := d.moves[s.index].Load; s.Op == recipe.OpDeepFry && load.Grams() > 0 && load.FatG == 0 {
		return refuse(MissingCapability, "the step deep-fries, and none of its inputs is an oil or fat that we know").
			unless("list the oil among its inputs")
	}
	return nil
}
