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
		k.startMeal(dinner("dinner", oats)).is(202)
		k.attend("both heating", func(*hub.Meal) bool { return benches[0].Truth().Heating && benches[1].Truth().Heating })
		benches[1].Serve(benches[1].Gateway, nil)
		if time.Sleep(time.Second); benches[1].Truth().Heating {
			t.Error("the lost one is still heating")
		}

		if time.Sleep(10 * time.Second); k.hub.Health().Heat != "unknown" || !benches[0].Truth().Heating {
			t.Errorf("the health is %+v, and the other appliance %+v", k.hub.Health(), benches[0].Truth())
		}

		// With both gone, the person is asked to finish the step on a hob of their own.
		benches[0].Serve(benches[0].Gateway, nil)
		k.attend("a handover", func(m *hub.Meal) bool {
			return slices.ContainsFunc(m.Dishes, func(s hub.Status) bool { return s.Question != nil && s.Question.Kind == hub.FinishStep })
		})
		k.do("POST /v1/stop", nil)
		k.reaches("dinner.1", execution.Stopped)
		k.reaches("dinner.2", execution.Stopped)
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

func TestARestartLeavesHeatUnknownOnTheApplianceThatAMealLost(t *testing.T) {
	var benches [2]*benchtest.Bench
	inKitchen(t, func(k *kitchen) {
		k.do("POST /v1/presence", nil).is(200)
		k.startMeal(dinner("dinner", object{"dishes": dishes("steel-cut-oats")})).is(202)
		for _, b := range benches { // the second takes over from the first, which the dish is filed under
			k.attend("heat", func(*hub.Meal) bool { return b.Truth().Heating })
			b.Serve(b.Gateway, nil)
		}
		time.Sleep(5 * time.Second)
		k.restart()
		for _, d := range k.hub.Health().Devices {
			if d.Heat != "unknown" {
				t.Errorf("the heat of %s is %s", d.ID, d.Heat)
			}
		}
	}, func(k *kitchen) { benches = [2]*benchtest.Bench{k.addBench(1), k.addBench(1)} })
}
