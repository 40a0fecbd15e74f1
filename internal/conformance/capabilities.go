package conformance

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

func checkCapabilities(c *checker, manifest *device.Capabilities) {
	p, has := at("capabilities"), manifest.Capabilities

	ops := c.newScope("operation of this device")
	for i, op := range has.Ops {
		place := p.item("ops", i)
		c.checkOperationID(place.to("op"), op.Op)
		if ops.has(op.Op) {
			c.warnf(place.to("op"), "%.80s is listed twice, and an executor may heed only one entry", op.Op)
		} else {
			ops.declare(place.to("op"), op.Op)
		}
		c.checkPositive(place.to("maxMassG"), op.MaxMassG)
		for _, name := range slices.Sorted(maps.Keys(op.Params)) {
			param, bounds := place.to("params", name), op.Params.Object(name)
			c.checkRange(param, c.bound(param, bounds, "min"), c.bound(param, bounds, "max"))
		}
	}
	for i, id := range manifest.Safety.UnattendedOps {
		place := at("safety").item("unattendedOps", i)
		if op, ok := recipe.LookupOperation(id); ok && op.Envelope != nil && !op.Envelope.Unattended {
			c.warnf(place, "%s needs a person at hand, whatever a manifest says", id)
		}
		ops.expect(place, id)
	}

	sources := c.newScope("heat source")
	for i, source := range has.Heat {
		sources.declare(p.item("heat", i).to("id"), source.ID)
		c.checkPositive(p.item("heat", i).to("powerW"), source.PowerW)
	}
	for i, vessel := range has.Vessels {
		c.checkPositive(p.item("vessels", i).to("capacityMl"), vessel.CapacityMl)
		c.checkPositive(p.item("vessels", i).to("diameterMm"), vessel.DiameterMm)
		if n := vessel.Count; n != nil && *n < 0 {
			c.errorf(p.item("vessels", i).to("count"), "expected 0 or more, found %d", *n)
		}
	}
	for i, sensor := range has.Sensors {
		c.checkSensor(p.item("sensors", i), sensor)
	}

	limitations := c.newScope("limitation")
	for i, limitation := range manifest.CurrentLimitations {
		place := at().item("currentLimitations", i)
		limitations.declare(place.to("id"), limitation.ID)
		c.checkPeriod(place, "since", limitation.Since, "expectedUntil", limitation.ExpectedUntil)
	}
}

func (c *checker) checkSensor(p path, sensor device.Sensor) {
	c.checkSensorID(p.to("sensor"), sensor.Sensor)
	// A negative accuracy would narrow the gap at which two sensors disagree.
	if a := sensor.Accuracy; a != nil && *a < 0 {
		c.errorf(p.to("accuracy"), "expected 0 or more, found %v", *a)
	}
	c.checkPositive(p.to("rateHz"), sensor.RateHz)
	if calibration := sensor.Calibration; calibration.ValidUntil != nil {
		c.checkPeriod(p.to("calibration"), "lastAt", calibration.LastAt, "validUntil", *calibration.ValidUntil)
	}
}

// checkSensorID warns of a likely slip, which would otherwise show only as steps
// that fall back on an estimate. The standard has no closed list of sensors, so
// an id that is like none of those on its ladders is left alone.
func (c *checker) checkSensorID(p path, id string) {
	known := ladderSensors()
	if !strings.HasPrefix(id, sensePrefix) || slices.Contains(known, id) || execution.MediumOf(id) != "" ||
		slices.ContainsFunc(known, func(sensor string) bool { return execution.Twins(id, sensor) }) {
		return
	}
	if _, near := document.Nearest(id, known); near || strings.Contains(id, "_temp") {
		c.warnf(p, "no operation reads %.80s", id).suggest(id, known).
			advise("name it for what it is in, such as cw.sense.liquid_temp, oil_temp, pan_surface_temp or core_temp")
	}
}

const sensePrefix = "cw.sense."

var ladderSensors = sync.OnceValue(func() (ids []string) {
	for _, op := range recipe.Operations() {
		if op.Envelope == nil {
			continue
		}
		for _, rung := range op.Envelope.SensorLadder {
			if strings.HasPrefix(rung, sensePrefix) && !slices.Contains(ids, rung) {
				ids = append(ids, rung)
			}
		}
	}
	return ids
})

// bound reads one end of the range at p that a device gives for a parameter.
func (c *checker) bound(p path, bounds recipe.Params, end string) *float64 {
	n, present, err := bounds.Number(end)
	if err != nil {
		c.errorf(p.to(end), "%v", err)
	}
	if !present || err != nil {
		return nil
	}
	return &n
}

func (c *checker) checkPositive(p path, n *float64) {
	if n != nil && *n <= 0 {
		c.errorf(p, "expected more than 0, found %v", *n).advise("leave it out if it is unknown")
	}
}

// checkPeriod checks that two members of p, where both are present, are in order.
func (c *checker) checkPeriod(p path, startName string, start document.Timestamp, endName string, end document.Timestamp) {
	from, startErr := start.Value()
	to, endErr := end.Value()
	if startErr == nil && endErr == nil && to.Before(from) {
		c.errorf(p.to(endName), "%s is before %s, which is %.40s", endName, startName, start)
	}
}
