package kernel

import (
	"math"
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
	// rate is per second.
	rate     float64
	ceilings []ceiling

	// recent holds the last three values, whose median no lone spike can move.
	recent  [3]float64
	samples int
	at      time.Time
}

func (k *Kernel) openChannels() {
	k.channels = make([]channel, len(k.step.Gauges))
	k.verdict.Readings = make([]Reading, len(k.step.Gauges))
	for i, gauge := range k.step.Gauges {
		k.channels[i] = channel{Gauge: gauge, ceilings: k.ceilingsFor(gauge)}
	}
}

// read updates every channel, and reports whether all the guards can be read.
func (k *Kernel) read(samples []device.Sample) bool {
	sighted := true
	for i := range k.channels {
		c := &k.channels[i]
		c.take(find(samples, c.Probe, i), k.now)
		k.verdict.Readings[i] = c.Reading
		sighted = sighted && (c.OK || !c.guards())
	}
	return sighted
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

func (c *channel) take(s *device.Sample, now time.Time) {
	if s != nil && !usable(s) {
		c.OK = false
		return
	}
	if s != nil && (c.samples == 0 || s.At.After(c.at)) {
		c.smooth(s.Value, s.At.Sub(c.at))
		c.at = s.At
	}
	c.OK = c.samples >= len(c.recent) && now.Sub(c.at).Abs() <= freshFor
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
	c.Value += change
	c.rate += (change/dt.Seconds() - c.rate) * float64(dt) / float64(rateLag+dt)
}
