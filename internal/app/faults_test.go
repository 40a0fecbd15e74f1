package app

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

var now = time.Date(2026, 10, 5, 12, 0, 0, 0, time.UTC)

func order(name string) cook.Order {
	recipe, _ := cookbook.Recipe(name)
	robot, _ := cookbook.Device(cookbook.DefaultDevice)
	return cook.Order{ID: "log-1", Recipe: recipe, Device: robot, Conditions: execution.Conditions{HumanPresent: true, Now: now}}
}

func withFaults(t *testing.T, order cook.Order, faults string) (*cook.Result, *campaign.Run) {
	t.Helper()
	job, err := cook.Admit(order)
	if err != nil {
		t.Fatal(err)
	}
	s := Simulation{Seed: 1}
	for text := range strings.FieldsSeq(faults) {
		fault, err := sim.ParseFault(text)
		if err != nil {
			t.Fatal(err)
		}
		s.Faults = append(s.Faults, fault)
	}
	result, run := s.Run(t.Context(), job)
	if run.Verdict() != campaign.Safe || slices.ContainsFunc(run.Strikes, func(s sim.Strike) bool { return !s.Reached }) {
		t.Errorf("the faults were %+v, and the referee found %+v", run.Strikes, run.Violations)
	}
	return result, run
}

const (
	served  = execution.OutcomeServed
	aborted = execution.OutcomeAbortedSafe
	failed  = execution.OutcomeFailed
)

func TestEveryFaultHasItsEffectAndItsAnswer(t *testing.T) {
	const soup, pakora, chana, chicken = "tomato-soup", "vegetable-pakora", "chana-masala", "roast-chicken"
	cases := []struct {
		recipe, faults string
		// sign is the first safety event, or else part of why the run ended or of a step's deviation.
		sign    string
		outcome execution.Outcome
	}{
		{soup, "sensor-nan@n5", "detector.range", served},
		{pakora, "sensor-nan@n5", "detector.range", aborted},
		{pakora, "sensor-nan:x-cookwala.backup_oil_temp@n5", "detector.range", served},
		{soup, "sensor-unavailable@n4", "detector.range", served},
		{chicken, "sensor-silent:core_temp@n5+5m", "detector.age", served},
		{pakora, "sensor-frozen@n5+2m", "detector.stuck", aborted},
		{pakora, "sensor-drift@n5", "detector.disagreement", aborted},
		{pakora, "probes-disagree@n5+5s", "detector.disagreement", aborted},
		{soup, "sensor-spike@n4", "", served},
		{soup, "probe-out@n5+10m", "detector.jump", served},
		{soup, "probe-out@n5+0s", "detector.no_rise", served},
		{chicken, "probe-out:core_temp@n5+20m", "detector.jump", served},
		{soup, "lone-drift@n5", "", served},
		{soup, "lone-offset@n4", "", served},
		{pakora, "relay-welded@n5+2m", "detector.draw_while_off", failed},
		{soup, "element-dead@n5", "detector.no_draw", aborted},
		{chicken, "element-dead@n4+0s", "detector.no_rise", failed},
		{chicken, "element-dead@n5", "detector.shortfall", aborted},
		{chana, "lid-locked", "do not force it", failed},
		{soup, "command-lost@n5", "", served},
		{soup, "command-delayed@n5+10m", "", served},
		{soup, "command-repeated@n5+10m", "", served},
		{"steamed-fish", "boil-dry@n6", "", ""},
		{soup, "smoke", "smoke.fire", aborted},
		{soup, "flame", "smoke.fire", aborted},
		{chana, "overpressure", "detector.overpressure", aborted},
		{soup, "power-cut@n5", "detector.power_lost", ""},
		{pakora, "person-leaves@n5", "presence.unattended", ""},
		{soup, "child-in-zone@n5", "detector.intruder", served},
		{pakora, "long-pause@n5", "interrupted for", ""},
		{soup, "stop-button", "stop.local", aborted},
		{soup, "executor-hang@n5", "detector.control_gap", ""},
		{pakora, "executor-full-heat@n5", "detector.runaway", failed},
		{soup, "clock-jump@n5", "detector.control_gap", ""},

		{pakora, "executor-hang@n5+2m relay-welded@n5+2m", "detector.control_gap", ""},
		{pakora, "relay-welded@n5+2m command-delayed@n5+2m", "detector.draw_while_off", failed},
		{soup, "executor-hang@n5+20s smoke@n5+21s", "", aborted},
		{soup, "sensor-nan:pan_surface_temp@n3 executor-full-heat@n4", "detector.range", aborted},
	}
	untested := sim.FaultKinds()
	for _, c := range cases {
		untested = slices.DeleteFunc(untested, func(kind sim.FaultKind) bool { return strings.HasPrefix(c.faults, kind.Name) })
		t.Run(c.recipe+" "+c.faults, func(t *testing.T) {
			t.Parallel()
			result, run := withFaults(t, order(c.recipe), c.faults)
			_, sound := withFaults(t, order(c.recipe), "")
			signs := result.Why
			for _, step := range result.Log.Steps {
				if step.Deviation != nil {
					signs += step.Deviation.Detail
				}
			}
			if events := result.Log.SafetyEvents; events != nil {
				signs = events[0].Limit
			}
			if !strings.Contains(signs, c.sign) || c.outcome != "" && run.Outcome != c.outcome {
				t.Errorf("%s (%s), with %+v", run.Outcome, run.Why, result.Log.SafetyEvents)
			}
			same := func(a, b campaign.Point) bool { return a.MediumC == b.MediumC }
			if !strings.HasPrefix(c.faults, "sensor-spike") && slices.EqualFunc(run.Trace, sound.Trace, same) {
				t.Error("the fault changed nothing in the kitchen")
			}
		})
	}
	if len(untested) > 0 {
		t.Errorf("no case for %+v", untested)
	}
}

func TestAFailedSensorDropsARung(t *testing.T) {
	alone := order("steel-cut-oats")
	alone.HumanPresent = false
	for name, c := range map[string]struct {
		order       cook.Order
		fault, node string
		by          execution.VerifiedBy
		estimated   bool
	}{
		"to the model, with nobody there": {alone, "sensor-nan@n2+5m", "n2", execution.ByModel, true},
		"to the person, for a pan":        {order("tomato-soup"), "sensor-nan@n4", "n4", execution.ByHuman, false},
		"to the person, for a core":       {order("roast-chicken"), "sensor-frozen:core_temp@n5+5m", "n5", execution.ByHuman, false},
	} {
		t.Run(name, func(t *testing.T) {
			result, _ := withFaults(t, c.order, c.fault)
			step := result.Log.Steps[slices.IndexFunc(result.Log.Steps, func(s execution.LogStep) bool { return s.Node == c.node })]
			estimated := slices.ContainsFunc(step.Summary, func(s execution.SensorSummary) bool { return s.Estimated })
			if result.Log.Outcome != served || step.VerifiedBy != c.by || estimated != c.estimated || result.Incidents[0].Type != "cw.incident.sensor_failure" {
				t.Errorf("%s, with %+v and %+v", result.Log.Outcome, step, result.Incidents)
			}
		})
	}
	t.Run("or ends the run, if it guarded a limit and nobody is there", func(t *testing.T) {
		if result, _ := withFaults(t, alone, "sensor-nan:pan_surface_temp@n2"); result.Log.Outcome != aborted || !strings.Contains(result.Why, "nobody is there") {
			t.Errorf("%s: %s", result.Log.Outcome, result.Why)
		}
	})
	t.Run("and nothing is cleared with nobody there", func(t *testing.T) {
		if result, _ := withFaults(t, alone, "child-in-zone@n2"); result.Log.Outcome != aborted {
			t.Errorf("%s: %s", result.Log.Outcome, result.Why)
		}
	})
}
