package sim

import (
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
)

// A distortion changes a sample on its way out, or returns false to drop it.
type distortion func(*device.Sample) bool

// A probeRule says whether a fault can strike a sensor, among those in use.
type probeRule func(id string, inUse []string) bool

func anyProbe(id string, _ []string) bool {
	return strings.Contains(id, "_temp") || strings.HasSuffix(id, "pressure")
}

// looseProbe is one that lies in the food or against the pan.
func looseProbe(id string, _ []string) bool {
	return slices.ContainsFunc([]string{"liquid", "oil", "pan_surface", "core", "product"}, func(what string) bool { return measures(id) == what })
}

func twinProbe(id string, inUse []string) bool {
	return anyProbe(id, nil) && slices.ContainsFunc(inUse, func(other string) bool { return twins(id, other) })
}

func loneProbe(id string, inUse []string) bool { return anyProbe(id, nil) && !twinProbe(id, inUse) }

func twins(a, b string) bool { return a != b && measures(a) != "" && measures(a) == measures(b) }

// measures is "oil" for both cw.sense.oil_temp and x-acme.backup_oil_temp_2.
func measures(id string) string {
	for _, what := range []string{"liquid", "oil", "pan_surface", "core", "product", "oven", "chamber", "grill", "fridge", "freezer", "ambient"} {
		if strings.Contains(id, what+"_temp") {
			return what
		}
	}
	return ""
}

// Targets returns the sensors, among those in use, that a kind of fault can
// strike. It is nil for a kind that strikes no sensor.
func (kind *FaultKind) Targets(inUse []string) []string {
	if kind.probes == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(inUse), func(id string) bool { return !kind.probes(id, inUse) })
}

// Ready reports whether a kind of fault would find something to strike now,
// given the sensors in use.
func (k *Kitchen) Ready(kind *FaultKind, inUse []string) bool {
	suits := func(id string) bool { return kind.probes(id, inUse) }
	return k.task != nil && (kind.ready == nil || kind.ready(k)) && (kind.probes == nil || slices.ContainsFunc(inUse, suits))
}

// SensorsInUse lists the ids of the sensors that the present task has placed.
func (k *Kitchen) SensorsInUse() []string {
	var ids []string
	for i := range k.sensors {
		if id := k.sensors[i].probe.Sensor; !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// aim finds a sensor fault its sensor.
func (k *Kitchen) aim(f *fault) bool {
	targets := f.kind.Targets(k.SensorsInUse())
	i := slices.IndexFunc(targets, func(id string) bool { return f.Sensor == "" || f.Sensor == id })
	if i >= 0 {
		f.Probe = targets[i]
	}
	return i >= 0
}

func (k *Kitchen) lostItsTwin(f *fault) bool {
	subtle := f.Name == "sensor-drift" || f.Name == "probes-disagree"
	return subtle && slices.ContainsFunc(k.faults, func(other *fault) bool {
		return other.Reached && other.At <= f.At && other.Name != "sensor-spike" && twins(f.Probe, other.Probe)
	})
}

// distort returns false if the sample is not sent.
func (k *Kitchen) distort(sample *device.Sample) bool {
	for _, f := range k.faults {
		if f.distort != nil && f.Probe == sample.Sensor && !f.distort(sample) {
			return false
		}
	}
	return true
}

func garble(fresh func() distortion) func(*Kitchen, *fault) {
	return func(_ *Kitchen, f *fault) { f.distort = fresh() }
}

func readsNaN() distortion {
	return func(s *device.Sample) bool { s.Value = math.NaN(); return true }
}

func readsText() distortion {
	return func(s *device.Sample) bool { s.Value, s.Text = 0, "unavailable"; return true }
}

func readsNothing() distortion { return func(*device.Sample) bool { return false } }

func readsFrozen() distortion {
	var last *float64
	return func(s *device.Sample) bool {
		if last == nil {
			last = new(s.Value)
		}
		s.Value = *last
		return true
	}
}

// lean is the sign of a probe's error. Four times in five it is the dangerous
// one: a core that seems done, or a pot that seems cool.
func (f *fault) lean() float64 {
	if (measures(f.Probe) == "core") == (f.rand.IntN(5) > 0) {
		return 1
	}
	return -1
}

func drift(k *Kitchen, f *fault) {
	const mostC = 60
	perSecond := f.lean() * 0.01 * math.Pow(10, f.rand.Float64())
	f.distort = func(s *device.Sample) bool {
		f.Error = min(max(perSecond*(k.elapsed-f.At).Seconds(), -mostC), mostC)
		s.Value += f.Error
		return true
	}
}

func offset(least, most float64) func(*Kitchen, *fault) {
	return func(_ *Kitchen, f *fault) {
		by := f.lean() * (least + (most-least)*f.rand.Float64())
		f.Error = by
		f.distort = func(s *device.Sample) bool { s.Value += by; return true }
	}
}

func spike(_ *Kitchen, f *fault) {
	by := f.lean() * 20 * math.Pow(20, f.rand.Float64())
	f.distort = func(s *device.Sample) bool {
		s.Value, by = s.Value+by, 0
		return true
	}
}

// fallOut lasts until the probe is placed again for the next task.
func fallOut(k *Kitchen, f *fault) {
	for i := range k.sensors {
		if s := &k.sensors[i]; s.probe.Sensor == f.Probe {
			st := k.findStation(s.probe.Station)
			s.truth = func() float64 { return st.surroundings(k.climate).airC }
		}
	}
}
