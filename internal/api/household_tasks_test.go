package api_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/cookbook"
	larder "github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/hub/hubtest"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

// A contact keeps the causes that it is told.
type contact struct {
	mu   sync.Mutex
	told []string
}

func (*contact) Name() string { return "neighbour" }

func (c *contact) Notify(_ context.Context, r alert.Record, nth int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if nth == 1 {
		c.told = append(c.told, string(r.Kind)+":"+r.Cause)
	}
	return nil
}

func (c *contact) after(d time.Duration) string {
	time.Sleep(d)
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Join(c.told, " ")
}

// withContact is withFamily in a home that has an emergency contact, unless that is nil.
func withContact(t *testing.T, c *contact, test func(family)) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	inKitchen(t, func(k *kitchen) { test(family{k}) }, operatorsHub, func(k *kitchen) {
		if c != nil {
			k.hubConfig.Emergency = []alert.Notifier{c}
		}
	})
}

func (f family) owner() string { return "Authorization: Bearer " + f.secret }

func (f family) signal(token string, s object) reply {
	f.Helper()
	return f.do("POST /cookwala/household/kitchen/signals", s, token)
}

func (f family) tasks(token string) []holder.Opening {
	f.Helper()
	return into[[]holder.Opening](f.do("GET /cookwala/household/tasks", nil, token).is(200))
}

// finish waits for a task, claims it and does it.
func (f family) finish(token string, op living.Op) {
	f.Helper()
	var open []holder.Opening
	f.until("the task "+string(op), func() bool {
		open = slices.DeleteFunc(f.tasks(token), func(o holder.Opening) bool { return o.Op != op })
		return len(open) > 0
	})
	line := "POST /cookwala/household/missions/" + open[0].Mission + "/tasks"
	claimed := into[living.Task](f.do(line, living.Report{Task: open[0].ID, Action: "claim"}, token).is(200))
	f.do(line, living.Report{Task: claimed.ID, Action: living.Done, Fence: claimed.Lease.Fence}, token).is(200)
}

func (f family) mission(id string) api.MissionStatus {
	f.Helper()
	synctest.Wait()
	return into[api.MissionStatus](f.call("GET /missions/"+id, nil).is(200))
}

// cooking returns a Mission whose soup is on the heat.
func (f family) cooking() (id, run string) {
	for _, name := range []string{"tomato-soup", "steamed-fish"} {
		e, _ := cookbook.Recipes().Find(name)
		_, bare := larder.Stock{}.Take(e.Recipe(), time.Now())
		for _, s := range bare.Short {
			_, err := f.hub.Pantry.Add(f.Context(), larder.Change{Name: new(s.Names["en"]), Qty: &recipe.Quantity{Value: 3, Unit: recipe.Kilogram}})
			f.must(err)
		}
	}
	w := wish.Wish{Dish: "tomato soup", Servings: 4, ServeAt: time.Now().Add(100 * time.Minute), Budget: &document.Money{Amount: "20", Currency: "USD"}}
	begun := into[api.MissionStatus](f.call("POST /missions", holder.Request{Wish: w}).is(201))
	go hubtest.Confirm(f.Context(), f.hub.Hub)
	f.until("heat", f.heating)
	return begun.Mission.ID, begun.Run
}

func TestASpillPausesAMissionUntilARobotHasCleanedUp(t *testing.T) {
	neighbour := new(contact)
	withContact(t, neighbour, func(f family) {
		child, robot, agent := f.relative(access.Child), f.token(access.Device, "robot:mop"), f.token(access.Agent, "agent:a")
		id, run := f.cooking()
		spill := object{"kind": "spill"}
		f.signal(agent, spill).problem(403, "forbidden")
		f.do("GET /cookwala/household/tasks", nil, agent).problem(403, "forbidden")
		f.signal(child, object{"kind": "zorblax"}).problem(400, "invalid-request")
		if r := f.signal(child, spill).is(200); strings.Contains(string(r.body), id) {
			f.Errorf("a child is told %s", r.body)
		}
		if f.reaches(run, execution.Paused); f.heating() || f.mission(id).Mission.State != mission.Paused {
			f.Fatal("the Mission cooks on")
		}
		for _, token := range []string{child, robot} {
			f.signal(token, object{"kind": "spill", "over": true}).problem(403, "forbidden")
			f.signal(token, object{"kind": "instruction", "order": "cancel"}).problem(403, "forbidden")
			f.do("GET /cookwala/household/missions/"+id, nil, token).problem(403, "forbidden")
		}
		f.signal(f.owner(), object{"kind": "instruction", "order": "raise_limit"}).problem(403, "forbidden")
		report, done := "POST /cookwala/household/missions/"+id+"/tasks", living.Report{Task: "i1/keep_pet_out", Action: living.Done}
		f.do(report, done, child).problem(403, "forbidden")
		f.do(report, done, robot).problem(409, "conflict")

		f.finish(robot, living.KeepPetOut)
		f.finish(robot, living.CleanFloor)
		f.reaches(run, execution.Completed)
		if going := f.hub.Dangers(); len(going) > 0 {
			f.Errorf("the hub still has %+v", going)
		}
		f.finish(robot, living.Serve)

		f.call("POST /inventory/items", object{"name": "milk", "qty": object{"value": 1, "unit": "l"}, "storage": "counter"}).is(201)
		if synctest.Wait(); !slices.ContainsFunc(f.tasks(robot), func(o holder.Opening) bool { return o.Op == living.PutBack }) {
			f.Errorf("with the milk left out the tasks are %+v", f.tasks(robot))
		}
		f.finish(robot, living.PutBack)
		if told, m := neighbour.after(90*time.Minute), f.mission(id).Mission; told != "" || m.State != mission.Closed || !strings.HasPrefix(m.Outcome.Result, "success") {
			f.Errorf("it is %s as %+v, and the contact was told %q", m.State, m.Outcome, told)
		}
	})
}

func TestADangerNeedsNoMission(t *testing.T) {
	neighbour := new(contact)
	withContact(t, neighbour, func(f family) {
		child, camera, other := f.relative(access.Child), f.token(access.Device, "robot:camera"), f.token(access.Device, "robot:other")
		near, gone := object{"kind": "child_near_hob"}, object{"kind": "child_near_hob", "over": true}
		f.heat("own", f.owner())
		f.signal(f.owner(), object{"kind": "instruction", "order": "pause"}).problem(409, "conflict")
		f.signal(camera, near).is(200)
		resume := func() {
			f.reaches("own", execution.Paused)
			f.do("POST /v1/executions/own/resume", nil, f.owner(), f.key(), "If-Match: "+f.status("own").Get("ETag")).is(202)
			time.Sleep(3 * time.Second)
		}
		if resume(); f.heating() || f.hub.Alerts.Due()[0].Cause != "child_near_hob" {
			f.Errorf("with the child still there it heats, or the alerts are %+v", f.hub.Alerts.Due())
		}
		f.signal(child, gone).problem(403, "forbidden")
		f.signal(other, gone).problem(403, "forbidden")
		f.signal(camera, gone).is(200)
		resume()
		f.status("own").in(execution.Running)

		f.signal(child, object{"kind": "gas_leak", "mission": "mission-none"}).is(200)
		if s := f.reaches("own", execution.Stopped); f.heating() || !strings.Contains(s.Reason, "the home reported") {
			f.Errorf("it ends as %+v", s)
		}
		f.signal(f.owner(), object{"kind": "gas_leak", "over": true}).is(200)
		if told := neighbour.after(20 * time.Minute); told != "emergency:gas_leak" {
			f.Errorf("the contact was told %q", told)
		}

		f.signal(child, near).is(200)
		synctest.Wait()
		f.restart()
		if early, late := neighbour.after(14*time.Minute), neighbour.after(2*time.Minute); early != "emergency:gas_leak" || late != early+" emergency:child_near_hob" {
			f.Errorf("across a restart the contact was told %q, and then %q", early, late)
		}
	})
}

func TestAMissionSaysWhetherAContactWasCalled(t *testing.T) {
	for _, c := range []*contact{nil, new(contact)} {
		withContact(t, c, func(f family) {
			id, run := f.cooking()
			f.signal(f.owner(), object{"kind": "choking"}).is(200)
			f.reaches(run, execution.Stopped)
			log := string(mission.RawOf(f.mission(id).Mission))
			if strings.Contains(log, "contact is called") != (c != nil) || strings.Contains(log, "No emergency contact is set") != (c == nil) {
				f.Errorf("with the contact %v the Mission is %s", c, log)
			}
			if f.hub.Alerts.Due()[0].Kind != alert.Emergency || c != nil && c.after(time.Minute) != "emergency:choking" {
				f.Errorf("the alerts are %+v, and the contact %v", f.hub.Alerts.Due(), c)
			}
		})
	}
}

func TestARecalledDishIsReplaced(t *testing.T) {
	withContact(t, nil, func(f family) {
		id, run := f.cooking()
		soup := recall("rc-1", "block_and_stop_running", object{"ref": "tomato-soup", "allRevisions": true})
		f.do("POST /v1/recalls", f.signed(f.signer("catalog.example", trust.ForRecalls), soup), f.owner(), f.key())
		f.reaches(run, execution.Stopped)
		f.finish(f.owner(), living.DiscardDish)
		if q := f.mission(id).Mission.OpenQuestion(); q == nil || q.Class != mission.ChangeDish {
			f.Errorf("it asks %+v", q)
		}
	})
}

func TestAHeaterThatIsOnWithNoRunIsSwitchedOff(t *testing.T) {
	onBench(t, 1, func(w *wired) {
		time.Sleep(2500 * time.Millisecond)
		w.bench.Expect("POST "+w.bench.Gateway+"/invoke", `{"operations":[`+
			`{"resourceId":"controller.relay","capabilityId":"do1.write","value":true},{"resourceId":"controller.board","capabilityId":"ao1.write","value":1}]}`, 200)
		if time.Sleep(time.Second); !w.alerted(alert.Safety) || w.bench.Truth().Heating {
			t.Errorf("the alerts are %+v, and the plant %+v", w.hub.Alerts.Due(), w.bench.Truth())
		}
		if time.Sleep(2 * time.Second); w.alerted(alert.Safety) || len(w.hub.Dangers()) > 0 {
			t.Error("it is off, and that is not said")
		}
	})
}

func TestADangerPausesAMealAndDoesNotEndIt(t *testing.T) {
	withContact(t, nil, func(f family) {
		f.startMeal(dinner("dinner"), f.owner())
		f.until("heat", f.heating)
		f.signal(f.owner(), object{"kind": "pet_in_zone"}).is(200)
		time.Sleep(2 * time.Second)
		for range 30 {
			m, err := f.hub.Meal(f.Context(), "dinner")
			if f.must(err); f.heating() || len(f.hub.UnderWay()) != len(m.Dishes) {
				f.Fatalf("the heat is %s, and the meal %s", f.hub.Health().Heat, mission.RawOf(m))
			}
			time.Sleep(time.Second)
		}
	})
}
