package cook_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/internal/testsuite"
)

var seeds = testsuite.SizeFlag("seeds", 1, 2, "how many seeds to cook each recipe on")

// cookWell asks of every seed a served dish, every envelope kept and a valid log.
func cookWell(t *testing.T, newTrial func() *trial, valid func(log []byte) error) {
	for seed := range uint64(seeds()) {
		tr := newTrial()
		tr.seed = seed + 1
		for _, step := range tr.served(t).Log.Steps {
			if !step.EnvelopeOK {
				t.Errorf("seed %d: %s left its envelope: %+v", tr.seed, step.Node, step.Deviation)
			}
		}
		tr.wantEvents(t)
		if err := valid(marshal(t, tr.Log)); err != nil {
			t.Errorf("seed %d: %v", tr.seed, err)
		}
	}
}

func marshal(t *testing.T, log *execution.Log) []byte {
	t.Helper()
	data, err := document.Marshal(log)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func validByOurSchema(log []byte) error {
	doc, err := document.Parse("log", log)
	if err != nil {
		return err
	}
	if problems := conformance.ValidateAs(conformance.KindLog, doc).Problems; len(problems) > 0 {
		return problems[0]
	}
	return nil
}

func TestBundledRecipesAreServed(t *testing.T) {
	for _, name := range cookbook.RecipeNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cookWell(t, func() *trial { return bundled(name) }, validByOurSchema)
		})
	}
}

func TestRecipesAreServedByThePublishedSchema(t *testing.T) {
	valid := standardtest.Schema(t, "core.schema.json#/$defs/ExecutionLog")
	paths, _ := filepath.Glob(standardtest.Path(t, "examples", "*.cookwala.json"))
	if len(paths) < 9 {
		t.Fatalf("found %d published recipes", len(paths))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			cookWell(t, func() *trial { return published(t, filepath.Base(path)) }, valid)
		})
	}
	for _, name := range cookbook.RecipeNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cookWell(t, func() *trial { return bundled(name) }, valid)
		})
	}
	t.Run("logs of other endings", func(t *testing.T) {
		stopped := bundled("tomato-soup")
		stopped.each = func(tr *trial) { tr.stop() }
		for _, tr := range []*trial{stopped, bundled("tomato-soup").alone()} {
			if err := valid(marshal(t, tr.run(t).Log)); err != nil {
				t.Error(err)
			}
		}
	})
}

func published(t testing.TB, file string) *trial {
	tr := trialOf(parse(t, string(standardtest.Read(t, "examples", file))))
	tr.order.Device = parse(t, string(standardtest.Read(t, "examples", "capabilities", "demo-fryer-robot.json")))
	return tr
}

func TestOneBundledRecipeRunsUnattended(t *testing.T) {
	if tr := bundled("steel-cut-oats").alone().served(t); tr.Log.HumanInterventions != nil {
		t.Errorf("a person stepped in: %+v", tr.Log.HumanInterventions)
	}
}

func TestASeedReplaysARun(t *testing.T) {
	log := func(seed uint64) []byte {
		tr := bundled("poached-eggs").sensorless()
		tr.seed = seed
		return marshal(t, tr.served(t).Log)
	}
	if first := log(7); !bytes.Equal(first, log(7)) || bytes.Equal(first, log(8)) {
		t.Error("the log does not depend on the seed, and on nothing else")
	}
}

const boilWater = `{"id":"n1","op":"boil","inputs":["water"],"output":"hot","params":{"lid":"on"},"until":{"all":[{"sensor":"liquid_temp","gte":98}]}}`

func TestTheLogComesFromWhatHappened(t *testing.T) {
	single := written(t, "water=water:1000", boilWater).served(t)
	// A litre through 78 degrees is 0.091 kWh, before the pot and the losses.
	if kWh := *single.Log.EnergyKwh; kWh < 0.095 || kWh > 0.14 {
		t.Errorf("boiling a litre took %v kWh", kWh)
	}
	if s := single.step("n1").Summary[0]; s.Sensor != execution.SenseLiquid || s.Estimated || math.Abs(*s.Min-20) > 1 || *s.End < 98 || *s.Max > 100.5 {
		t.Errorf("the summary is %s from %v to %v, ending at %v", s.Sensor, *s.Min, *s.Max, *s.End)
	}

	double := written(t, "water=water:1000", boilWater)
	double.order.Servings = 4
	if ratio := float64(double.served(t).took()) / float64(single.took()); ratio < 1.6 || ratio > 2.2 {
		t.Errorf("twice the servings took %.2f times as long", ratio)
	}
}

func TestAltitudeMovesTheBand(t *testing.T) {
	tr := written(t, "water=water:1000", `{"id":"n1","op":"boil","inputs":["water"],"until":{"minTime":"PT10M"}}`)
	tr.order.AltitudeM = 2400
	if step := tr.served(t).step("n1"); !step.EnvelopeOK || *step.Summary[0].Max > 92.5 {
		t.Errorf("envelopeOk is %v at up to %v °C", step.EnvelopeOK, *step.Summary[0].Max)
	}
}

func TestControlHoldsTheTrueTemperature(t *testing.T) {
	for _, c := range []struct {
		name, ingredients, node string
		truth                   func(*trial) float64
		least, most             float64
	}{
		{"a cup of water", "a=water:250", `"op":"simmer","params":{"tempC":90,"lid":"on"}`, contents, 89, 91},
		{"a stockpot", "a=water:8000", `"op":"simmer","params":{"tempC":90}`, contents, 89, 91},
		{"a tolerance that crosses the band", "a=water:800", `"op":"simmer","params":{"target":{"sensor":"liquid_temp","value":95,"unit":"degC","tolerance":3}}`, contents, 92, 96},
		{"shallow oil", "a=oil:120", `"op":"fry","params":{"tempC":180}`, contents, 177, 183},
		{"a heat level", "a=oil:20", `"op":"saute","params":{"heat":"medium_high"}`, func(tr *trial) float64 { return tr.kitchen.Truth().PanC }, 195, 205},
		{"pressure", "a=water:1000", `"op":"pressure_cook","params":{"pressureKPa":70,"release":"quick"}`, func(tr *trial) float64 { return tr.kitchen.Truth().GaugeKPa }, 64, 76},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := written(t, c.ingredients, `{"id":"n1","inputs":["a"],"until":{"minTime":"PT45M"},`+c.node+`}`)
			tr.each = func(tr *trial) {
				if at, v := tr.kitchen.Elapsed(), c.truth(tr); v > c.most || at > 40*time.Minute && at < 45*time.Minute && v < c.least {
					t.Fatalf("at %v it is %.1f, want %v to %v", at, v, c.least, c.most)
				}
			}
			tr.served(t)
		})
	}
}

func contents(tr *trial) float64 { return tr.kitchen.Truth().ContentsC }

func TestWithoutAThermometerTheBandIsEstimated(t *testing.T) {
	tr := written(t, "water=water:1000", `{"id":"n1","op":"simmer","inputs":["water"],"until":{"minTime":"PT15M"}}`).sensorless().served(t)
	if step := tr.step("n1"); step.VerifiedBy != execution.ByModel || !step.Summary[0].Estimated {
		t.Errorf("the step is %+v", step)
	}
	if trueC := contents(tr); trueC < 78 || trueC > 97 {
		t.Errorf("the estimate held the water at %.1f °C", trueC)
	}
}

func TestStops(t *testing.T) {
	for name, stop := range map[string]func(*trial){
		"by the caller": func(tr *trial) { tr.stop() },
		"by the button": func(tr *trial) { tr.kitchen.PressStop() },
	} {
		t.Run(name, func(t *testing.T) {
			var stoppedAt time.Duration
			tr := bundled("vegetable-pakora")
			tr.each = func(tr *trial) {
				switch truth := tr.kitchen.Truth(); {
				case stoppedAt == 0 && truth.OilC > 150:
					stoppedAt = truth.Elapsed
					stop(tr)
				case stoppedAt > 0 && truth.Elapsed > stoppedAt+cook.Period && (truth.Heating || truth.Moving):
					t.Fatalf("%v after the stop the kitchen is %+v", truth.Elapsed-stoppedAt, truth)
				}
			}
			tr.run(t).want(t, execution.OutcomeAbortedSafe, "stop").wantEvents(t, "stop.local stop_all")
			if last := tr.Log.Steps[len(tr.Log.Steps)-1]; last.Node != "n4" || tr.Log.HumanInterventions[0].Kind != execution.InterventionStop {
				t.Errorf("the log ends at %s, with %+v", last.Node, tr.Log.HumanInterventions)
			}
		})
	}
}

// brokenRelay fails to switch once it is told to.
type brokenRelay struct {
	device.Driver
	broken, cutOff bool
}

func (b *brokenRelay) Heat(ctx context.Context, heat device.Heat) error {
	if b.broken {
		return errors.New("relay board does not answer")
	}
	return b.Driver.Heat(ctx, heat)
}

func (b *brokenRelay) CutOff(ctx context.Context) error {
	b.cutOff = ctx.Err() == nil
	return b.Driver.CutOff(ctx)
}

func TestAStopTriesEveryActuator(t *testing.T) {
	relay, tr := &brokenRelay{}, written(t, "water=water:1000", boilWater)
	tr.rewire = func(k *cook.Kitchen) { relay.Driver, k.Driver = k.Driver, relay }
	tr.each = func(tr *trial) {
		if contents(tr) > 50 {
			relay.broken = true
			tr.stop()
		}
	}
	if tr.run(t).want(t, execution.OutcomeFailed, "relay board"); !relay.cutOff {
		t.Error("the master cut-off was not opened")
	}
}

func TestStepsRunByDependency(t *testing.T) {
	tr := written(t, "oil=oil:20 onion=onion:100", `
		{"id":"warm","op":"heat","inputs":["oil"],"output":"hot","params":{"tempC":170}},
		{"id":"soften","op":"saute","inputs":["hot","diced"],"output":"soft","until":{"minTime":"PT2M"}},
		{"id":"dice","op":"cut","inputs":["onion"],"output":"diced"},
		{"id":"dish","op":"serve","inputs":["soft"],"timing":{"startAfter":"PT3M"}}`).served(t)

	var order []string
	for _, step := range tr.Log.Steps {
		order = append(order, step.Node)
	}
	softened, _ := tr.step("soften").EndedAt.Value()
	dished, _ := tr.step("dish").StartedAt.Value()
	if got := strings.Join(order, " "); got != "dice warm soften dish" || dished.Sub(softened) != 3*time.Minute {
		t.Errorf("the order is %s, with %v before the last", got, dished.Sub(softened))
	}
	if endC := *tr.step("warm").Summary[0].End; endC < 165 {
		t.Errorf("heating ended at %v °C", endC)
	}
}

func TestFryingInBatches(t *testing.T) {
	tr, batches, heaviest := bundled("vegetable-pakora"), map[int]bool{}, 0.0
	tr.each = func(tr *trial) {
		if truth := tr.kitchen.Truth(); tr.node() == "n5" && len(truth.Task.Inputs) > 1 {
			batches[truth.Task.ID], heaviest = true, max(heaviest, truth.Grams)
		}
	}
	if tr.served(t); len(batches) != 4 || heaviest > 1500*0.92+161 {
		t.Errorf("fried in %d batches, with up to %.0f g in the pot", len(batches), heaviest)
	}
}

func TestACookerIsNotLeftUnderPressure(t *testing.T) {
	took := map[string]time.Duration{}
	for _, release := range []string{"natural", "quick"} {
		tr := written(t, "a=water:1000", `{"id":"n1","op":"pressure_cook","inputs":["a"],"params":{"release":"`+release+`"},"until":{"minTime":"PT10M"}}`).served(t)
		if kPa := tr.kitchen.Truth().GaugeKPa; kPa > 2.5 || !tr.step("n1").EnvelopeOK {
			t.Errorf("%s: ended at %.1f kPa, with %+v", release, kPa, tr.step("n1").Deviation)
		}
		took[release] = tr.took()
	}
	if took["natural"] < took["quick"]+5*time.Minute {
		t.Errorf("the releases took %v", took)
	}
}

// BenchmarkCook reports how many times faster than real time one core cooks.
func BenchmarkCook(b *testing.B) {
	for _, name := range []string{"tomato-soup", "vegetable-pakora", "roast-chicken", "koshari.cookwala.json"} {
		b.Run(name, func(b *testing.B) {
			tr := bundled(name)
			if strings.HasSuffix(name, ".json") {
				tr = published(b, name)
			}
			var simulated time.Duration
			for b.Loop() {
				simulated += tr.served(b).kitchen.Elapsed()
			}
			b.ReportMetric(float64(simulated)/float64(b.Elapsed()), "×real-time")
		})
	}
}
