package sim_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim"
)

func watchedWater(t *testing.T, seed uint64, sensors ...string) *rig {
	b := newRig(t, seed, stock("water", water, 1000, 20))
	b.sensors = sensors
	b.put(hob, device.LidOn, "water")
	return b
}

// scatter reads the first sensor many times at one moment.
func (b *rig) scatter() (mean, deviation float64) {
	const n = 2000
	var squares float64
	for range n {
		value := b.read().Samples[0].Value
		mean, squares = mean+value/n, squares+value*value/n
	}
	return mean, math.Sqrt(squares - mean*mean)
}

func TestThermometerHasNoiseAndBias(t *testing.T) {
	var biases []float64
	for seed := range uint64(20) {
		mean, deviation := watchedWater(t, seed, "cw.sense.liquid_temp").scatter()
		near(t, "noise", deviation, 0.1, 0.01)
		near(t, "mean", mean, 20, 0.26)
		biases = append(biases, mean-20)
	}
	if slices.Min(biases) > -0.1 || slices.Max(biases) < 0.1 {
		t.Errorf("thermometers should err both ways: %.2f", biases)
	}
}

// On a steady ramp a first-order sensor trails by its time constant.
func TestThermometerLags(t *testing.T) {
	b := watchedWater(t, 1, "cw.sense.liquid_temp")
	atRest, _ := b.scatter()
	b.heat.Power = 1
	earlierC := b.run(90 * time.Second).ContentsC
	trueC := b.run(time.Second).ContentsC
	mean, _ := b.scatter()
	near(t, "seconds behind", (trueC-(mean-(atRest-20)))/(trueC-earlierC), 2, 0.2)
}

func TestSensorsMeasureWhatTheyAreNamedFor(t *testing.T) {
	b := newRig(t, 1, stock("water", water, 1000, 20), stock("joint", meat, 900, 5))
	b.sensors = []string{"cw.sense.pan_surface_temp", "x-acme.oil_temp_2", "cw.sense.core_temp", "cw.sense.pressure", "cw.sense.mass", "cw.sense.mass_loss_ratio"}
	b.put(hob, device.LidSealed, "water", "joint")
	b.heat.Power = 1
	now := b.run(15 * time.Minute)
	frame := b.read()
	for i, want := range [][2]float64{{now.PanC, 1.2}, {now.ContentsC, 0.6}, {now.CoreC, 0.6}, {now.GaugeKPa, 0.6}, {now.Grams, 1.5}, {1 - now.Grams/1900, 0.003}} {
		sample := frame.Samples[i]
		near(t, b.sensors[i], sample.Value, want[0], want[1])
		if sample.Sensor != b.sensors[i] || !sample.At.Equal(start.Add(15*time.Minute)) {
			t.Errorf("sample %d is %+v", i, sample)
		}
	}
}

func TestSeedFixesTheSamples(t *testing.T) {
	record := func(seed uint64, peek bool) (samples []device.Sample) {
		b := watchedWater(t, seed, "cw.sense.liquid_temp", "cw.sense.pan_surface_temp", "cw.sense.vision.boil")
		b.heat.Power = 1
		for range 300 {
			b.run(time.Second)
			samples = append(samples, b.read().Samples...)
			if peek {
				truth, _ := b.Look(samples[0].Probe)
				truth()
				b.Risks()
			}
		}
		return samples
	}
	first := record(7, false)
	if !slices.Equal(first, record(7, false)) {
		t.Error("the same seed gave other samples")
	}
	if !slices.Equal(first, record(7, true)) {
		t.Error("looking at the truth changed the samples")
	}
	if slices.Equal(first, record(8, false)) {
		t.Error("another seed gave the same samples")
	}
}

func TestThereIsNothingToLookAtBeforeTheFirstTask(t *testing.T) {
	for _, sensor := range []string{"cw.sense.core_temp", "cw.sense.vision.golden"} {
		if truth, _ := newRig(t, 1).Look(device.Probe{Station: hob.ID, Sensor: sensor}); !math.IsNaN(truth()) {
			t.Errorf("%s is %v", sensor, truth())
		}
	}
}

// shows returns the seconds until a cue's confidence passes a half, or +Inf if
// it has not in an hour. The medium is held at tempC, and the cue may never fall.
func shows(t *testing.T, cue string, medium sim.Stock, tempC float64) float64 {
	t.Helper()
	b := newRig(t, 1, medium, cut(stock("chips", potato, 100, 20), "strip", 10))
	hold := func() {
		b.heat.Power = min(max((tempC-b.Truth().ContentsC)/5, 0), 1)
		b.run(time.Second)
	}
	b.put(hob, device.LidOn, medium.Lot)
	for range 600 {
		hold()
	}
	b.put(hob, device.LidOn, medium.Lot, "chips")
	confidence, kind := b.Look(device.Probe{Station: hob.ID, Sensor: "cw.sense.vision." + cue})
	last := confidence()
	if kind != sim.Cue || last != 0 {
		t.Fatalf("%s is of kind %v and starts at %v", cue, kind, last)
	}
	for seconds := range 3600 {
		hold()
		if confidence() < last {
			t.Fatalf("%s fell from %v to %v", cue, last, confidence())
		}
		if last = confidence(); last > 0.5 {
			return float64(seconds)
		}
	}
	return math.Inf(1)
}

func TestCuesRiseWithAccumulatedHeat(t *testing.T) {
	inOil, inWater := stock("oil", oil, 1500, 20), stock("water", water, 2000, 20)
	for name, seconds := range map[string][]float64{
		"fragrant, golden, brown, burnt": {shows(t, "fragrant", inOil, 175), shows(t, "golden", inOil, 175), shows(t, "browned", inOil, 175), shows(t, "burnt", inOil, 175)},
		"golden in ever cooler oil":      {shows(t, "golden", inOil, 190), shows(t, "golden", inOil, 170), shows(t, "golden", inOil, 150)},
		"tender in ever cooler water":    {shows(t, "tender", inWater, 100), shows(t, "tender", inWater, 90), shows(t, "tender", inWater, 80)},
	} {
		t.Logf("%s: %v s", name, seconds)
		for i := 1; i < len(seconds); i++ {
			if seconds[i] <= seconds[i-1] || math.IsInf(seconds[i], 1) {
				t.Errorf("%s: should come one after another", name)
			}
		}
	}
	if seconds := shows(t, "golden", inWater, 100); !math.IsInf(seconds, 1) {
		t.Errorf("boiled food was golden after %v s", seconds)
	}
	if seconds := shows(t, "tender", inWater, 30); !math.IsInf(seconds, 1) {
		t.Errorf("time alone made food tender after %v s", seconds)
	}
}
