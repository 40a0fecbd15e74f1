package execution

import (
	"cmp"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// checkNumbers holds a step to its envelope, and notes its medium and band.
func (d *dryRun) checkNumbers(s *draft) *veto {
	if err := recipe.CheckNumbers(s.op, s.node.Params, d.AltitudeM); err != nil {
		return refuse(EnvelopeOutOfRange, "%v", err).unless("change params/%s in the recipe", err.Member)
	}
	if band, ok := s.envelope().Band(d.AltitudeM); ok {
		s.Method.Band, s.Method.Medium = &band, s.op.Envelope.Medium
	}
	if s.envelope() != nil {
		s.ladder = s.op.Envelope.SensorLadder
	}
	if s.Op == recipe.OpHeat {
		d.pointHeat(s)
	}
	return nil
}

// pointHeat settles what a heat step heats: a pan, unless its target or its
// equipment says otherwise.
func (d *dryRun) pointHeat(s *draft) {
	sensor := SensePan
	if place, named := d.namedPlace(s.node); named && place != device.PlaceHob {
		sensor = map[device.Place]string{device.PlaceOven: SenseOven, device.PlaceGrill: SenseGrill}[place]
	}
	for _, point := range s.setpoints {
		sensor = cmp.Or(point.Sensor, sensor)
	}
	if Twins(sensor, SenseOil) && MediumOf(sensor) == "" {
		sensor = SenseOil // oil is oil, whatever reads it
	}
	medium := MediumOf(sensor)
	if medium == "" {
		return
	}
	s.Method.Medium, s.ladder = medium, []string{sensor, recipe.RungModel, recipe.RungHuman}
	if medium == recipe.MediumOil { // no safer to guess at than deep-frying is
		s.ladder = []string{sensor, recipe.RungHuman}
	}
}

// MediumOf returns what a thermometer measures, or "" for any other sensor.
func MediumOf(sensor string) recipe.Medium {
	for _, medium := range []recipe.Medium{
		recipe.MediumPanSurface, recipe.MediumOil, recipe.MediumWater, recipe.MediumSteam,
		recipe.MediumAir, recipe.MediumRadiant, recipe.MediumProduct, recipe.MediumAmbient,
	} {
		if medium.Measures(sensor) {
			return medium
		}
	}
	return ""
}
