package estimate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/estimate"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

func physics(t *testing.T, v wire.EstimateView) mission.Assessment {
	t.Helper()
	a, err := estimate.Physics(&v)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestWaterTakesItsTimeToBoilOnlyOnce(t *testing.T) {
	boil := wire.Step{Op: "cw.op.boil", Minutes: 5, MassG: 5000, TargetC: new(100.0), Effort: "idle"}
	// (5000 g × 3.8 + 750) J/K × 80 K at 1400 W is 18.8 minutes.
	if a := physics(t, wire.EstimateView{Topic: wire.Duration, Steps: []wire.Step{boil, boil}}); string(a.Value) != "23.8" || *a.Distribution.P90 != 28.8 {
		t.Errorf("it says %s", mission.RawOf(a))
	}
}

func TestAWornBatteryRefinesAnEstimate(t *testing.T) {
	v := wire.EstimateView{Topic: wire.RobotEnergy, Steps: []wire.Step{{Op: "cw.op.cut", Minutes: 100, Effort: "handling"}}}
	first := physics(t, v)
	v.RespondsTo = "as-2"
	same := physics(t, v)
	v.Constraints = []wire.Constraint{{Type: "robot_runtime_minutes", Value: document.Raw(`{"minutes":40,"capacityPct":50}`)}}
	worn := physics(t, v)
	if string(first.Value) != "26.2" || first.Stance != "independent" || same.Stance != "disagree" || same.InputsHash != first.InputsHash ||
		string(worn.Value) != "52.4" || worn.Stance != "refine" || worn.RespondsTo != "as-2" || worn.InputsHash == first.InputsHash {
		t.Errorf("they are %s", mission.RawOf([]any{first, same, worn}))
	}
	v.Constraints[0].Value = document.Raw(`{"capacityPct":0}`)
	for _, bad := range []wire.EstimateView{v, {Topic: "estimate.taste", Steps: v.Steps}, {Topic: wire.Duration}} {
		if _, err := estimate.Physics(&bad); !errors.As(err, new(*mission.Failure)) {
			t.Errorf("%+v gives %v", bad, err)
		}
	}
}

func line(actual string) string {
	return `{"topic":"estimate.duration_min","steps":[{"op":"cw.op.cut","minutes":10,"effort":"handling"}],"actual":` + actual + "}\r\n"
}

func TestHistoryScalesByPastRatios(t *testing.T) {
	past, err := estimate.ReadPast("past", strings.NewReader("\ufeff"+line("14")+line("10")+"\n"+line("12")+line("20")+line("11")))
	if err != nil {
		t.Fatal(err)
	}
	v := &wire.EstimateView{Topic: wire.Duration, Steps: []wire.Step{{Op: "cw.op.mix", Minutes: 100, Effort: "idle"}}}
	if a, err := estimate.History(past, v); err != nil || string(mission.RawOf(a.Distribution)) != `{"p10":100,"p50":120,"p90":200}` {
		t.Errorf("it says %s, %v", mission.RawOf(a), err)
	}
	if _, err := estimate.History(past[1:], v); !errors.As(err, new(*mission.Failure)) {
		t.Errorf("four runs give %v", err)
	}
	for _, bad := range []string{line("-1"), line(`"12"`), "{}", "[", strings.Repeat(" ", 1<<20)} {
		if _, err := estimate.ReadPast("past", strings.NewReader(line("1")+bad)); err == nil || !strings.HasPrefix(err.Error(), "past:2: ") {
			t.Errorf("%.40q gives %v", bad, err)
		}
	}
}
