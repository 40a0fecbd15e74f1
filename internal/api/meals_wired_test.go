package api_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
	"github.com/cookwala/cookwala/internal/hub"
)

func TestAMealOnTwoAppliancesOutlastsThem(t *testing.T) {
	var benches [2]*benchtest.Bench
	inKitchen(t, func(k *kitchen) {
		oats := object{"dishes": dishes("steel-cut-oats", "steel-cut-oats")}
		if m := into[hub.Meal](k.startMeal(dinner("claimed", oats)).is(202)); m.Schedule.Refusal == nil || !strings.Contains(m.Schedule.Remedy, "/v1/presence") {
			t.Fatalf("with nobody checked in, the schedule is %+v", m.Schedule)
		}

		k.do("POST /v1/presence", nil).is(200)
		k.startMeal(dinner("oats", oats)).is(202)
		k.attend("oats", "both heating", func(*hub.Meal) bool { return benches[0].Truth().Heating && benches[1].Truth().Heating })
		benches[1].Serve(benches[1].Gateway, nil)
		if time.Sleep(time.Second); benches[1].Truth().Heating {
			t.Error("the lost one is still heating")
		}

		if time.Sleep(10 * time.Second); k.hub.Health().Heat != "unknown" || !benches[0].Truth().Heating {
			t.Errorf("the health is %+v, and the other appliance %+v", k.hub.Health(), benches[0].Truth())
		}

		// With both gone, the person is asked to finish the step on a hob of their own.
		benches[0].Serve(benches[0].Gateway, nil)
		k.attend("oats", "a handover", func(m *hub.Meal) bool {
			return slices.ContainsFunc(m.Dishes, func(s hub.Status) bool { return s.Question != nil && s.Question.Kind == hub.FinishStep })
		})
		k.do("POST /v1/stop", nil)
		k.reaches("oats.1", execution.Stopped)
		k.reaches("oats.2", execution.Stopped)
	}, func(k *kitchen) { benches = [2]*benchtest.Bench{k.addBench(1), k.addBench(1)} })
}

func TestAMealIsServedFromAnAppliance(t *testing.T) {
	if testing.Short() {
		t.Skip("a meal does not skip time, so this is thousands of calls to the bench")
	}
	onBench(t, 1, func(w *wired) {
		w.do("POST /v1/presence", nil).is(200)
		w.startMeal(dinner("eggs", object{"dishes": dishes("poached-eggs")})).is(202)
		w.until("the end", func() bool {
			s := into[hub.Status](w.status("eggs.1"))
			if s.State == execution.NeedsHuman {
				var readings []object
				for range s.Question.Measures {
					readings = append(readings, object{"value": map[string]float64{hub.FinishStep: 50, hub.CheckFood: 74}[s.Question.Kind], "unit": "degC"})
				}
				w.answer(s, object{"readings": readings}).is(202)
			}
			return s.State.Final()
		})
		log := into[execution.Log](w.do("GET /v1/executions/eggs.1/log", nil).is(200))
		if log.Outcome != execution.OutcomeServed || len(log.Steps) != 11 || w.bench.Truth().HeatOn == nil {
			t.Errorf("the log is %+v %s", log, log.Extensions["x-reason"])
		}
	})
}
