package execution

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// assumedPowerW stands in for a heater that no manifest describes.
var assumedPowerW = map[device.Place]float64{device.PlaceHob: 2000, device.PlaceOven: 2500, device.PlaceGrill: 2500}

// chooseStation finds where a step happens, and the heater for it.
func (d *dryRun) chooseStation(s *draft) *veto {
	place := d.place(s)
	s.Method.Station = device.Station{ID: string(place), Place: place, PowerW: assumedPowerW[place]}
	if place == device.PlaceFridge {
		s.Method.Station.ColdC = 3
	}
	if !place.Heated() {
		return nil
	}
	source := d.heatSource(s)
	switch {
	case source != nil:
		s.Method.Station.ID = cmp.Or(source.ID, string(place))
		if source.PowerW != nil && *source.PowerW > 0 {
			s.Method.Station.PowerW = *source.PowerW
		}
	case s.By == Human:
	case d.device.Capabilities.Heat == nil:
		d.warn(s.Node, "the manifest declares no heat sources; a %g W %s is assumed", assumedPowerW[place], place)
	case s.Op == recipe.OpHeat && len(d.device.Capabilities.Heat) > 0 && !d.hasHeater(place) && d.handOver(s, "") == nil:
		// An oven that can heat itself has not claimed to heat a pan.
		return d.reachSensors(s)
	default:
		want := "a " + string(place)
		if place == device.PlaceOven {
			want = "an oven"
		}
		if e := d.namedHeater(s.node); e != nil && e.Constraints.PowerW.Min != nil {
			want += fmt.Sprintf(" of %g W", *e.Constraints.PowerW.Min)
		}
		if e := d.namedHeater(s.node); e != nil && e.Constraints.MaxTempC != nil {
			want += fmt.Sprintf(" that reaches %g °C", *e.Constraints.MaxTempC)
		}
		return refuse(MissingEquipment, "the step needs %s, and the device declares none", want).unless("use a device with %s", want)
	}
	return nil
}

func (d *dryRun) place(s *draft) device.Place {
	switch method := s.node.Params.Text("method"); {
	case s.Method.Band == nil || s.Op == "cw.op.soak":
		return device.PlaceCounter
	case s.Op == "cw.op.freeze":
		return device.PlaceFreezer
	case s.Op == "cw.op.chill" || s.Op == "cw.op.marinate":
		return device.PlaceFridge
	case s.Op == recipe.OpCool && method == "ice_bath":
		return device.PlaceIceBath
	case s.Op == recipe.OpCool && method == "blast":
		return device.PlaceBlast
	case s.Op == recipe.OpCool && d.named(s.node, "cw.eq.cold.") != nil:
		return device.PlaceFridge
	case s.Op == recipe.OpCool:
		return device.PlaceCounter
	}
	switch s.Method.Medium {
	case recipe.MediumAir, recipe.MediumAmbient: // dough is proved in a barely warm oven
		return device.PlaceOven
	case recipe.MediumRadiant:
		return device.PlaceGrill
	case recipe.MediumWater, recipe.MediumProduct:
		place, named := d.namedPlace(s.node)
		onlyOven := s.By == Device && d.hasHeater(device.PlaceOven) && !d.hasHeater(device.PlaceHob)
		if named && place == device.PlaceOven || !named && onlyOven {
			return device.PlaceOven
		}
	}
	return device.PlaceHob
}

// named returns the first of a node's equipment whose class starts with a prefix.
func (d *dryRun) named(n *recipe.Node, prefixes ...string) *recipe.Equipment {
	for _, prefix := range prefixes {
		for _, ref := range slices.Concat(n.Equipment, n.Inputs, []string{n.Into}) {
			if e := d.equipment[ref]; e != nil && strings.HasPrefix(e.Class, prefix) {
				return e
			}
		}
	}
	return nil
}

func (d *dryRun) namedHeater(n *recipe.Node) *recipe.Equipment { return d.named(n, "cw.eq.heat.") }

func (d *dryRun) namedPlace(n *recipe.Node) (device.Place, bool) {
	if e := d.namedHeater(n); e != nil {
		return placeOf(e.Class), true
	}
	return "", false
}

func placeOf(heaterClass string) device.Place {
	switch {
	case strings.Contains(heaterClass, "oven"), strings.Contains(heaterClass, "smoker"):
		return device.PlaceOven
	case strings.Contains(heaterClass, "grill"), strings.Contains(heaterClass, "broil"):
		return device.PlaceGrill
	default:
		return device.PlaceHob
	}
}

func (d *dryRun) hasHeater(place device.Place) bool {
	return slices.ContainsFunc(d.device.Capabilities.Heat, func(h device.HeatSource) bool { return placeOf(h.Class) == place })
}

// heatSource is the first declared heater that meets the recipe's constraints
// and gets hot enough, or failing that the first that meets the constraints.
func (d *dryRun) heatSource(s *draft) *device.HeatSource {
	var needs recipe.Constraints
	if e := d.namedHeater(s.node); e != nil {
		needs = e.Constraints
	}
	var tooCool *device.HeatSource
	hottestC := s.needs().Max
	for i := range d.device.Capabilities.Heat {
		source := &d.device.Capabilities.Heat[i]
		if placeOf(source.Class) != s.Method.Station.Place || !atLeast(source.PowerW, needs.PowerW.Min) || !atLeast(source.MaxTempC, needs.MaxTempC) {
			continue
		}
		if atLeast(source.MaxTempC, &hottestC) {
			return source
		}
		tooCool = cmp.Or(tooCool, source)
	}
	return tooCool
}

// atLeast gives an undeclared figure the benefit of the doubt.
func atLeast(declared, needed *float64) bool {
	return declared == nil || needed == nil || *declared >= *needed
}
