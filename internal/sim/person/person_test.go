package person_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/person"
	"github.com/cookwala/cookwala/recipe"
)

var (
	thermometer = device.Probe{Station: "counter", Sensor: "cw.sense.liquid_temp"}
	scales      = device.Probe{Station: "counter", Sensor: "cw.sense.mass"}
	golden      = device.Probe{Station: "counter", Sensor: "cw.sense.vision.golden"}
)

func newKitchen() *sim.Kitchen {
	return sim.New(sim.Config{Staffed: true, Start: time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC), Pantry: []sim.Stock{
		{Lot: "soup", Food: recipe.Food{Kind: recipe.KindLiquid, Water: 1}, Grams: 1000, TempC: new(60.0)},
	}})
}

func setOutSoup(t *testing.T, k *sim.Kitchen) *sim.Kitchen {
	t.Helper()
	task := device.Task{
		ID: 1, Station: device.Station{ID: "counter", Place: device.PlaceCounter},
		Cookware: device.Cookware{ID: "bowl", CapacityMl: 2000, DiameterMm: 200},
		Inputs:   []device.Portion{{Lot: "soup", Share: 1}}, Output: "soup",
	}
	if err := k.Work(t.Context(), device.Work{Task: &task, Until: k.Now().Add(time.Second)}); err != nil {
		t.Fatal(err)
	}
	return k
}

func ask(t *testing.T, k *sim.Kitchen, p *person.Person, q cook.Question) cook.Answer {
	t.Helper()
	p.Ask(q)
	k.Advance(5 * time.Second)
	answer, ok := p.Answer()
	if !ok || len(answer.Samples) != len(q.Probes) {
		t.Fatalf("answered: %v, with %+v", ok, answer)
	}
	return answer
}

func TestAnswersOnceAndAfterAMoment(t *testing.T) {
	k := newKitchen()
	p := person.New(k, 1)
	k.Advance(time.Minute)
	if _, ok := p.Answer(); ok {
		t.Error("answered unasked")
	}
	p.Ask(cook.Question{Kind: cook.DoStep})
	k.Advance(4 * time.Second)
	if _, ok := p.Answer(); ok {
		t.Error("answered at once")
	}
	k.Advance(time.Second)
	if answer, ok := p.Answer(); !ok || !answer.Yes {
		t.Errorf("answered: %v, with %+v", ok, answer)
	}
	if _, ok := p.Answer(); ok {
		t.Error("answered twice")
	}
}

func TestSaysNoWhenTheFoodIsNotThere(t *testing.T) {
	for _, c := range []struct {
		probe device.Probe
		least float64
		want  bool
	}{{thermometer, 50, true}, {thermometer, 74, false}, {golden, 0.5, false}} {
		k := setOutSoup(t, newKitchen())
		answer := ask(t, k, person.New(k, 1), cook.Question{
			Kind: cook.CheckFood, Probes: []device.Probe{c.probe},
			Satisfied: func(samples []device.Sample) bool { return samples[0].Value >= c.least },
		})
		if answer.Yes != c.want {
			t.Errorf("%s at least %v: got %+v", c.probe.Sensor, c.least, answer)
		}
	}
}

func TestMeasuresWithNoise(t *testing.T) {
	k := setOutSoup(t, newKitchen())
	p := person.New(k, 1)
	var errorsC, shares, confidences []float64
	for range 1000 {
		samples := ask(t, k, p, cook.Question{Probes: []device.Probe{thermometer, scales, golden}}).Samples
		errorsC = append(errorsC, samples[0].Value-k.Truth().ContentsC)
		shares = append(shares, samples[1].Value/k.Truth().Grams)
		confidences = append(confidences, samples[2].Value)
	}
	if mean, deviation := scatter(errorsC); math.Abs(mean) > 0.52 || math.Abs(deviation-0.2) > 0.02 {
		t.Errorf("the thermometer is off by %.3f ± %.3f °C", mean, deviation)
	}
	if mean, deviation := scatter(shares); math.Abs(mean-1) > 0.002 || math.Abs(deviation-0.02) > 0.002 {
		t.Errorf("the scales show %.4f ± %.4f of the mass", mean, deviation)
	}
	if low, high := slices.Min(confidences), slices.Max(confidences); low != 0 || high < 0.1 || high > 0.5 {
		t.Errorf("soup looks golden with a confidence from %.2f to %.2f", low, high)
	}
}

func scatter(values []float64) (mean, deviation float64) {
	var squares float64
	for _, v := range values {
		mean, squares = mean+v/float64(len(values)), squares+v*v/float64(len(values))
	}
	return mean, math.Sqrt(squares - mean*mean)
}

func TestWatchesFromTheNextTaskUntilToldOtherwise(t *testing.T) {
	k := newKitchen()
	p := person.New(k, 1)
	p.Watch(1, []device.Probe{thermometer})
	if samples := p.Readings(nil); len(samples) != 0 {
		t.Errorf("before the task: %+v", samples)
	}
	setOutSoup(t, k)
	for range 3 {
		k.Advance(10 * time.Minute)
		samples := p.Readings([]device.Sample{{Probe: scales}})
		if len(samples) != 2 || samples[1].Probe != thermometer || !samples[1].At.Equal(k.Now()) || math.Abs(samples[1].Value-k.Truth().ContentsC) > 1.2 {
			t.Errorf("with soup at %.1f °C: %+v", k.Truth().ContentsC, samples)
		}
	}
	p.Watch(1, nil)
	if samples := p.Readings(nil); len(samples) != 0 {
		t.Errorf("after the watch: %+v", samples)
	}
}

func TestSeedFixesThePerson(t *testing.T) {
	measure := func(seed uint64) float64 {
		k := setOutSoup(t, newKitchen())
		return ask(t, k, person.New(k, seed), cook.Question{Probes: []device.Probe{thermometer}}).Samples[0].Value
	}
	if first, again, other := measure(1), measure(1), measure(2); first != again || first == other {
		t.Errorf("seed 1 gives %v and %v, seed 2 gives %v", first, again, other)
	}
}
