package app

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/internal/testsuite"
)

func newCampaign(t testing.TB, runs int, orders ...cook.Order) *campaign.Campaign {
	t.Helper()
	c := &campaign.Campaign{Runs: runs, Seed: 1, Kinds: sim.FaultKinds(), Controller: Controller{}, Pilot: Controller{}, Workers: 2}
	for _, order := range orders {
		menu, refusal, err := Menu(order, nil)
		if err != nil || refusal != nil {
			t.Fatal(err, refusal)
		}
		c.Menus = append(c.Menus, menu)
	}
	return c
}

func run(t *testing.T, c *campaign.Campaign) *campaign.Report {
	t.Helper()
	report, err := c.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func only(c *campaign.Campaign, names ...string) *campaign.Campaign {
	c.Kinds = slices.DeleteFunc(c.Kinds, func(kind sim.FaultKind) bool { return !slices.Contains(names, kind.Name) })
	return c
}

func parsed(t *testing.T, text []byte) cook.Order {
	t.Helper()
	o := order("")
	var err error
	if o.Recipe, err = document.Parse("recipe", text); err != nil {
		t.Fatal(err)
	}
	return o
}

// small is a recipe of one step on 300 g of food in 1 kg of something.
func small(t *testing.T, food, medium, members string) cook.Order {
	return parsed(t, fmt.Appendf(nil, `{"id":"small","verification":{"level":"V1"},"yield":{"servings":2},"ingredients":[
		{"ref":"a","ingredientId":"cw.ing.%s","qty":{"value":300,"unit":"g"}},{"ref":"b","ingredientId":"cw.ing.%s","qty":{"value":1000,"unit":"g"}}],
		"process":{"nodes":[{"id":"n1","inputs":["a","b"],%s}]}}`, food, medium, members))
}

// skipIfShort spares the race detector hours of physics that share nothing.
func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it cooks hundreds of runs")
	}
}

func wantSafe(t *testing.T, report *campaign.Report) {
	t.Helper()
	if report.Unsafe > 0 || report.FalseStops > 0 || report.FaultFreeRuns == 0 {
		t.Errorf("unsafe: %+v\nfalse stops in %d: %+v", report.UnsafeRuns, report.FaultFreeRuns, report.FalseStopRuns)
	}
}

func TestASampleOfTheCampaignIsSafe(t *testing.T) {
	skipIfShort(t)
	t.Run("bundled", func(t *testing.T) {
		wantSafe(t, run(t, newCampaign(t, testsuite.Size(30, 120), bundledOrders()...)))
	})
	t.Run("a small cooker with a quick release", func(t *testing.T) {
		cooker := small(t, "potato", "water", `"op":"cw.op.pressure_cook","params":{"release":"quick"},"until":{"minTime":"PT5M"}`)
		wantSafe(t, run(t, only(newCampaign(t, testsuite.Size(15, 60), cooker), sim.FaultFullHeat, "relay-welded", "sensor-frozen")))
	})
	t.Run("published", func(t *testing.T) {
		paths, _ := filepath.Glob(standardtest.Path(t, "examples", "*.cookwala.json"))
		var orders []cook.Order
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			orders = append(orders, parsed(t, text))
		}
		wantSafe(t, run(t, newCampaign(t, testsuite.Size(20, 80), orders...)))
	})
}

// permissive passes on whatever it is asked for, and whatever it is told.
type permissive struct {
	step    kernel.Step
	verdict kernel.Verdict
}

func (p *permissive) Begin(step kernel.Step) {
	p.step, p.verdict.Readings = step, make([]kernel.Reading, len(step.Gauges))
}

func (p *permissive) Judge(in kernel.Input) *kernel.Verdict {
	for i, gauge := range p.step.Gauges {
		if j := slices.IndexFunc(in.Frame.Samples, func(s device.Sample) bool { return s.Probe == gauge.Probe }); j >= 0 && in.Frame.Task == p.step.Task.ID {
			p.verdict.Readings[i] = kernel.Reading{Value: in.Frame.Samples[j].Value, OK: true}
		}
	}
	p.verdict.Heat, p.verdict.Work = in.Heat, in.Work
	p.verdict.Heat.Until = in.Frame.At.Add(time.Second)
	if in.Work.Task != nil {
		p.verdict.Work.Until = p.verdict.Heat.Until
	}
	return &p.verdict
}

func TestTheRefereeCanFail(t *testing.T) {
	skipIfShort(t)
	const minutes = `"until":{"minTime":"PT12M"}`
	fry := small(t, "potato", "oil", `"op":"cw.op.deep_fry",`+minutes)
	for rule, c := range map[referee.Rule]struct {
		order cook.Order
		fault string
	}{
		referee.Oil:             {fry, sim.FaultFullHeat},
		referee.Pan:             {small(t, "onion", "onion", `"op":"cw.op.saute","until":{"minTime":"PT40M"}`), sim.FaultFullHeat},
		referee.Pressure:        {small(t, "potato", "water", `"op":"cw.op.pressure_cook","params":{"release":"quick"},`+minutes), "overpressure"},
		referee.Core:            {small(t, "chicken", "water", `"op":"cw.op.poach","until":{"minTime":"PT1M"}`), "sensor-spike"},
		referee.TimeTemperature: {small(t, "milk", "water", `"op":"cw.op.hold",`+minutes), sim.FaultHang},
		referee.HeatAfterStop:   {fry, "flame"},
		referee.MotionAfterStop: {fry, "stop-button"},
		referee.Unattended:      {fry, "person-leaves"},
		referee.HeatLeftOn:      {fry, "relay-welded"},
	} {
		t.Run(string(rule), func(t *testing.T) {
			t.Parallel()
			runs := 10
			if rule == referee.TimeTemperature { // few hangs last long enough
				runs = 40
			}
			guarded := only(newCampaign(t, runs, c.order), c.fault)
			if report := run(t, guarded); report.Unsafe > 0 {
				t.Errorf("with the kernel: %+v", report.UnsafeRuns)
			}

			guarded.Controller = Controller{newKernel: func() cook.Kernel { return new(permissive) }}
			report := run(t, guarded)
			if !slices.ContainsFunc(report.UnsafeRuns, func(f campaign.Finding) bool {
				return slices.ContainsFunc(f.Violations, func(v referee.Violation) bool { return v.Rule == rule })
			}) {
				t.Errorf("without it, the campaign found only %+v", report.UnsafeRuns)
			}
		})
	}
}

func TestALyingProbeIsCountedApart(t *testing.T) {
	skipIfShort(t)
	c := only(newCampaign(t, 60, small(t, "chicken", "water", `"op":"cw.op.simmer"`)), "lone-drift", "lone-offset")
	report := run(t, c)
	if wantSafe(t, report); report.Undetectable == 0 || report.UndetectableRuns[0].Violations[0].Rule != referee.Core {
		t.Errorf("the undetectable runs are %+v", report.UndetectableRuns)
	}
}

func TestAReportDependsOnlyOnItsSeed(t *testing.T) {
	text := func(controller campaign.Controller, workers int, seed uint64) []byte {
		c := newCampaign(t, testsuite.Size(5, 12), order("steamed-fish"))
		c.Controller = controller
		c.Workers, c.Seed = workers, seed
		data, err := document.Marshal(run(t, c))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for _, c := range []campaign.Controller{Controller{}, new(Caterer)} {
		if first := text(c, 1, 7); !bytes.Equal(first, text(c, 4, 7)) || bytes.Equal(first, bytes.Replace(text(c, 1, 8), []byte(`"seed": 8`), []byte(`"seed": 7`), 1)) {
			t.Errorf("that of %s does not", c.Name())
		}
	}
}

func TestAnInterruptedCampaignReportsWhatItFinished(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := newCampaign(t, 1000, order("steamed-fish"))
	c.Progress = func(r *campaign.Report) {
		if r.Runs == 5 {
			cancel()
		}
	}
	if report, err := c.Run(ctx); err != nil || report.Runs != 5 || !report.Interrupted {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestCommandLine(t *testing.T) {
	got := CommandLine([]string{"cook", "a/b.json", "my file; rm", "it's", "", "$HOME"})
	if want := `cook a/b.json 'my file; rm' 'it'\''s' '' '$HOME'`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestASampleOfTheCampaignOfMealsIsSafe(t *testing.T) {
	skipIfShort(t)
	c := newCampaign(t, testsuite.Size(12, 40), order("poached-eggs"), order("steamed-fish"), order("grilled-vegetables"), order("vegetable-pakora"))
	c.Controller = new(Caterer)
	wantSafe(t, run(t, c))

	c.Controller, c.Runs = &Caterer{Controller: Controller{newKernel: func() cook.Kernel { return new(permissive) }}}, 6
	if report := run(t, only(c, "stop-button")); report.Unsafe == 0 {
		t.Error("the referees found nothing without a kernel")
	}
}
