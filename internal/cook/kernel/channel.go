package kernel

import (
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A Gauge is a probe and what it means.
type Gauge struct {
	device.Probe
	// Medium is set for a thermometer, and Pressure for a gauge in kPa.
	Medium   recipe.Medium
	Pressure bool
	Accuracy float64
	// ByHand is set if a person reads it, with an instrument of their own.
	ByHand bool
}

// guards reports whether heat depends on the gauge.
func (g Gauge) guards() bool { return g.Medium != "" || g.Pressure }

// A Reading is a gauge's value with the noise smoothed out. Without OK there is
// no value: unknown is not cold.
type Reading struct {
	Value float64
	OK    bool
}

const (
	// A sample counts for freshFor. Heat stays off while a guard has none.
	freshFor = 2 * time.Second
	// Time constants of the smoothed value and of its rate of change.
	valueLag = 750 * time.Millisecond
	rateLag  = 3 * time.Second
)

// A channel follows one gauge through a step.
type channel struct {
	Gauge
	Reading
	sensor   *sensor
	ceilings []ceiling
	// rate is per second and smoothed; slope is that of the latest sample alone.
	rate, slope float64

	// recent holds the last three values, whose median no lone spike can move.
	recent  [3]float64
	samples int
	at      time.Time
	// quiet is the time since the last new sample.
	quiet time.Duration

	movement
	warming
	// apart is how long it has disagreed with another channel.
	apart time.Duration
}

// A sensor is what is known of one instrument over the whole run.
type sensor struct {
	// failed is never taken back: a probe cannot be mended in the middle of a dish.
	failed bool
	// lively is set once its noise has shown in every sample for a while.
	lively bool
}

func (k *Kernel) openChannels() {
	k.channels = make([]channel, len(k.step.Gauges))
	k.verdict.Readings = make([]Reading, len(k.step.Gauges))
	for i, gauge := range k.step.Gauges {
		s := k.sensors[gauge.Sensor]
		if gauge.ByHand {
			s = new(sensor)
		} else if s == nil {
			s = new(sensor)
			k.sensors[gauge.Sensor] = s
		}
		k.channels[i] = channel{Gauge: gauge, sensor: s, ceilings: k.ceilingsFor(gauge)}
	}
}

// read updates every channel, and reports whether all the guards can be read.
func (k *Kernel) read(samples []device.Sample, dt time.Duration) bool {
	for i := range k.channels {
		c := &k.channels[i]
		if s := find(samples, c.Probe, i); !c.sensor.failed {
			k.vet(c, s, c.take(s, k.now, dt), dt)
		}
	}
	k.compare(dt)
	k.checkSteam(dt)

	sighted := !slices.ContainsFunc(k.lost, k.goesWithout)
	for i := range k.channels {
		c := &k.channels[i]
		c.OK = c.OK && !c.sensor.failed
		k.verdict.Readings[i] = c.Reading
		sighted = sighted && (c.OK || !c.guards())
	}
	return sighted
}

// goesWithout reports whether the step has no replacement for a gauge that has
// failed, and needs one. A ladder may fall back on an estimate; a limit may not.
func (k *Kernel) goesWithout(lost Gauge) bool {
	needed := lost.Medium == recipe.MediumPanSurface && k.onHob() || lost.Medium == recipe.MediumOil && k.step.Medium == recipe.MediumOil
	if lost.Pressure || lost.Medium == recipe.MediumPressure {
		lost, needed = Gauge{Pressure: true}, k.step.Medium == recipe.MediumPressure
	}
	return needed && !slices.ContainsFunc(k.step.Gauges, func(g Gauge) bool { return g.Medium == lost.Medium && g.Pressure == lost.Pressure })
}

func (k *Kernel) onHob() bool { return k.step.Task.Station.Place == device.PlaceHob }

// channelOf returns the first channel that can be read for a medium, or nil.
func (k *Kernel) channelOf(medium recipe.Medium) *channel {
	for i := range k.channels {
		if c := &k.channels[i]; c.Medium == medium && medium != "" && c.OK {
			return c
		}
	}
	return nil
}

// find looks first where the sample usually is.
func find(samples []device.Sample, probe device.Probe, usual int) *device.Sample {
	if usual < len(samples) && samples[usual].Probe == probe {
		return &samples[usual]
	}
	for i := range samples {
		if samples[i].Probe == probe {
			return &samples[i]
		}
	}
	return nil
}

// take reports whether s was a new sample.
func (c *channel) take(s *device.Sample, now time.Time, dt time.Duration) (fresh bool) {
	c.quiet += min(dt, device.HeatLease)
	if s != nil && !usable(s) {
		c.OK = false
		return false
	}
	if fresh = s != nil && (c.samples == 0 || s.At.After(c.at)) && now.Sub(s.At).Abs() <= freshFor; fresh {
		c.smooth(s.Value, s.At.Sub(c.at))
		c.at, c.quiet = s.At, 0
	}
	c.OK = c.samples >= len(c.recent) && now.Sub(c.at) <= freshFor
	return fresh
}

func usable(s *device.Sample) bool { return s.Text == "" && finite(s.Value) }

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func (c *channel) smooth(value float64, dt time.Duration) {
	c.recent[c.samples%len(c.recent)] = value
	c.samples++
	a, b, z := c.recent[0], c.recent[1], c.recent[2]
	median := max(min(a, b), min(max(a, b), z))
	if c.samples <= len(c.recent) {
		c.Value = median
		return
	}
	change := (median - c.Value) * float64(dt) / float64(valueLag+dt)
	c.Value, c.slope = c.Value+change, change/dt.Seconds()
	c.rate += (c.slope - c.rate) * float64(dt) / float64(rateLag+dt)
}
