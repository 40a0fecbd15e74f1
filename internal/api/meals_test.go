package api_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/trust"
)

var twoDevices = withDevices("kitchen-robot", "multicooker")

func dishes(names ...string) (list []object) {
	for _, name := range names {
		doc, _ := cookbook.Recipe(name)
		list = append(list, object{"recipe": name, "recipeHash": doc.Hash()})
	}
	return list
}

// dinner asks for soup and bread, with one person there.
func dinner(id string, changes ...object) object {
	req := object{"id": id, "requestedBy": "human:primary", "dishes": dishes("tomato-soup", "flatbread"), "people": 1}
	for _, change := range changes {
		maps.Copy(req, change)
	}
	maps.DeleteFunc(req, func(_ string, v any) bool { return v == nil })
	return req
}

func (k *kitchen) startMeal(req object, headers ...string) reply {
	k.Helper()
	return k.do("POST /v1/meals", req, append([]string{k.key()}, headers...)...)
}

// attend says yes to every question of the meal "dinner" until the condition holds.
func (k *kitchen) attend(what string, holds func(*hub.Meal) bool) (m *hub.Meal) {
	k.Helper()
	k.until(what, func() bool {
		var err error
		m, err = k.hub.Meal(k.Context(), "dinner")
		k.must(err)
		if holds(m) {
			return true
		}
		for _, dish := range m.Dishes {
			if dish.State == execution.NeedsHuman {
				k.do("POST /v1/executions/"+dish.ID+"/resume", nil, k.key(), ifMatch(dish)).is(202)
			}
		}
		return false
	})
	return m
}

func over(m *hub.Meal) bool { return m.Dishes[0].State.Final() && m.Dishes[1].State.Final() }

func TestPlanningAMealStartsNothing(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		serveBy := time.Now().Add(3 * time.Hour)
		menu := object{"dishes": []object{{"recipe": "tomato-soup"}, {"recipe": "steel-cut-oats", "servings": 2}}, "people": 1, "serveBy": serveBy}
		free := into[meal.Schedule](k.do("POST /v1/tools/plan", menu).is(200))
		menu["powerCapW"] = 2200
		capped := into[meal.Schedule](k.do("POST /v1/tools/plan", menu).is(200))
		if !capped.End.Equal(serveBy) || capped.PeakW > 2200 || free.PeakW <= 2200 || capped.LengthSeconds <= free.LengthSeconds {
			k.Errorf("under the cap it ends at %v, after %v s at %v W; without, after %v s at %v W", capped.End, capped.LengthSeconds, capped.PeakW, free.LengthSeconds, free.PeakW)
		}
		menu["allergenBlocks"] = []string{"gluten"}
		if s := into[meal.Schedule](k.do("POST /v1/tools/plan", menu).is(200)); s.Refusal == nil || s.Refusal.Reason != execution.AllergenBlock {
			k.Errorf("the refusal is %+v", s.Refusal)
		}
		if k.hub.LastEventID() != 0 {
			k.Error("something was recorded")
		}
	}, twoDevices)
}

func TestAMealIsCookedAsOneExecutionADish(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		key, req := k.key(), dinner("dinner", object{"serveBy": time.Now().Add(2 * time.Hour), "powerCapW": 3500})
		first := into[hub.Meal](k.do("POST /v1/meals", req, key).is(202))
		if again := into[hub.Meal](k.do("POST /v1/meals", req, key).is(202)); len(again.Dishes) != 2 || !again.Schedule.Start.Equal(first.Schedule.Start) {
			k.Errorf("the repeat gave %+v", again)
		}
		k.do("POST /v1/meals", dinner("dinner"), key).problem(422, "idempotency-key-reused")
		k.startMeal(dinner("dinner")).problem(409, "conflict")
		k.start(order("beside", "steel-cut-oats", on(multicooker))).refused(execution.Busy)
		if second := into[hub.Meal](k.startMeal(dinner("second")).is(202)); second.Dishes[1].Refusal.Reason != execution.Busy {
			k.Errorf("a second meal is %+v", second.Dishes)
		}

		for _, dish := range k.attend("the end", over).Dishes {
			k.verified(dish.ID)
			log := k.log(dish.ID)
			began, _ := log.Steps[0].StartedAt.Value()
			own := slices.DeleteFunc(slices.Clone(log.Steps), func(s execution.LogStep) bool { return s.Op == "cw.op.clean" })
			if dish.State != execution.Completed || dish.Meal != "dinner" || len(own) != len(dish.Plan) || began.Before(first.Schedule.Start.Add(-time.Second)) {
				k.Errorf("%s is %s (%s), with %d steps from %v; the meal starts at %v", dish.ID, dish.State, dish.Reason, len(log.Steps), began, first.Schedule.Start)
			}
		}
		if due := k.hub.Alerts.Due(); len(due) != 2 {
			k.Errorf("the alerts are %+v, want one for each dish", due)
		}
		k.restart()
		if kept := into[hub.Meal](k.do("GET /v1/meals/dinner", nil).is(200)); len(kept.Schedule.Leases) != len(first.Schedule.Leases) || !over(&kept) {
			k.Errorf("after a restart the meal is %+v", kept)
		}
		k.do("GET /v1/meals/lunch", nil).problem(404, "not-found")
	}, twoDevices)
}

func TestWhatStopsOneDishStopsTheMeal(t *testing.T) {
	for name, end := range map[string]func(*kitchen){
		"one dish": func(k *kitchen) { k.do("POST /v1/executions/dinner.2/stop", nil).is(202) },
		"the hub":  func(k *kitchen) { k.do("POST /v1/stop", nil).is(202) },
		"shutdown": (*kitchen).restart,
		"crash":    func(k *kitchen) { k.disk.full.Store(true); k.restart() },
		"recall": func(k *kitchen) {
			terms := recall("rc-1", "block_and_stop_running", object{"ref": "flatbread", "allRevisions": true})
			k.do("POST /v1/recalls", k.signed(k.signer("catalog.example", trust.ForRecalls), terms)).is(202)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inKitchen(t, func(k *kitchen) {
				k.startMeal(dinner("dinner")).is(202)
				k.attend("heat", func(*hub.Meal) bool { return k.heating() })
				end(k)
				time.Sleep(time.Second)
				for _, id := range []string{"dinner.1", "dinner.2"} {
					k.status(id).in(execution.Stopped)
					k.verified(id)
				}
				if health := k.hub.Health(); health.Heat != "off" || health.Busy {
					k.Errorf("the health is %+v", health)
				}
			}, twoDevices)
		})
	}
}

func TestAStopReachesAMealThatIsStillBeingWritten(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		turn, answered := k.disk.hold(), make(chan reply)
		key := k.key()
		go func() { answered <- k.do("POST /v1/meals", dinner("dinner"), key) }()
		time.Sleep(time.Second)
		k.do("POST /v1/stop", nil).is(202)
		close(turn)
		(<-answered).is(202)
		for _, id := range []string{"dinner.1", "dinner.2"} {
			if k.reaches(id, execution.Stopped); len(k.log(id).Steps) != 0 {
				k.Errorf("%s has begun", id)
			}
		}
	}, twoDevices)
}

func TestADishOfAMealCanBePausedAndCanFail(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.startMeal(dinner("dinner")).is(202)
		k.attend("hot soup", func(m *hub.Meal) bool {
			return m.Dishes[0].State == execution.Running && m.Dishes[0].MediumTempC != nil
		})
		k.do("POST /v1/executions/dinner.1/pause", nil, k.key()).is(202)
		paused := k.reaches("dinner.1", execution.Paused)
		k.do("POST /v1/executions/dinner.1/resume", nil, k.key(), ifMatch(paused)).in(execution.Running)
		k.do("POST /v1/executions/dinner.1/faults", object{"fault": "smoke"}).is(202)
		for _, dish := range k.attend("the end", over).Dishes {
			if k.verified(dish.ID); dish.State == execution.Completed || !strings.Contains(dish.Reason, "smoke") {
				k.Errorf("%s is %s: %s", dish.ID, dish.State, dish.Reason)
			}
		}
	}, twoDevices)
}

func TestAMealIsAdmittedLikeAnyStart(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		refused := func(reason execution.RefusalReason, req object, headers ...string) {
			k.Helper()
			m := into[hub.Meal](k.startMeal(req, headers...).is(202))
			for _, dish := range m.Dishes {
				if dish.State != execution.Refused || dish.Refusal.Reason != reason || dish.Remedy == "" || m.Schedule.State != execution.Refused {
					k.Errorf("%s is %s with %+v, want %s", dish.ID, dish.State, dish.Refusal, reason)
				}
			}
		}
		edited := dishes("tomato-soup", "flatbread")
		edited[1]["recipeHash"] = edited[0]["recipeHash"]
		refused(execution.RecipeHashMismatch, dinner("hash", object{"dishes": edited}))
		refused(execution.AllergenBlock, dinner("gluten", object{"allergenBlocks": []string{"gluten"}}))
		refused(execution.NeedsHumanPresent, dinner("alone", object{"people": nil}))
		refused(execution.MandateScope, dinner("agent", object{"requestedBy": "agent:planner"}))
		refused(execution.MissingCapability, dinner("device", object{"devices": []string{"toaster"}}))

		for want, change := range map[string]object{
			"/powerCap is not":      {"powerCap": 100},
			"/x-hub-vulnerable":     {"x-hub-vulnerable": true},
			"/powerCapW has to":     {"powerCapW": 0},
			"/people has to":        {"people": -1},
			"/dishes has to":        {"dishes": []object{}},
			"/dishes/0/serving is":  {"dishes": []object{{"recipe": "flatbread", "serving": 2}}},
			"/dishes/0/servings":    {"dishes": []object{{"recipe": "flatbread", "servings": 0}}},
			"recipeHash":            {"dishes": []object{{"recipe": "flatbread"}}},
			"/serveBy has to":       {"serveBy": "19:00"},
			"/serveBy has passed":   {"serveBy": time.Now().Add(-time.Minute)},
			"ask nearer the time":   {"serveBy": time.Now().Add(24 * time.Hour)},
			`needs an "id"`:         {"id": nil},
			"an id of 3 to 128 let": {"id": "my dinner"},
		} {
			if p := k.startMeal(dinner("bad", change)).problem(400, "invalid-request"); !strings.Contains(p.Detail, want) {
				k.Errorf("%v gave %q, want %q", change, p.Detail, want)
			}
		}
		k.do("POST /v1/meals", dinner("keyless")).is(400)

		agent := k.token(access.Agent, "agent:planner")
		refused(execution.NotAuthorized, dinner("posing"), agent)
		k.startMeal(dinner("viewer"), k.token(access.Viewer, "")).is(403)
	}, twoDevices)
}

func TestAMandateHasToHoldUntilItsMealBegins(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		in := func(d time.Duration) string { return time.Now().Add(d).Format(time.RFC3339) }
		terms := object{"principal": "human:primary", "agent": "agent:planner", "scopes": []string{"start_cooking"}, "expires": in(time.Hour)}
		agent := object{"requestedBy": "agent:planner", "mandate": k.signed(k.signer("human:primary", trust.ForMandates), terms)}
		late := into[hub.Meal](k.startMeal(dinner("late", agent, object{"serveBy": in(8 * time.Hour)})).is(202)).Schedule
		if late.Refusal == nil || late.Refusal.Reason != execution.MandateScope {
			t.Errorf("for a start after the mandate's end, the refusal is %+v", late.Refusal)
		}
		if soon := into[hub.Meal](k.startMeal(dinner("soon", agent, object{"serveBy": in(2 * time.Hour)})).is(202)).Schedule; soon.Refusal != nil {
			t.Errorf("for a start before it, the refusal is %+v", soon.Refusal)
		}
	}, twoDevices)
}
