package meal_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
)

func wantOutcomes(t *testing.T, results []*cook.Result, want, why string) {
	t.Helper()
	if got := outcomes(results); got != want || !strings.Contains(results[0].Why, why) {
		t.Fatalf("the dishes are %s (%s), want %s (%s)", got, results[0].Why, want, why)
	}
}

// into is the time at which a step of the first dish has been going for a while.
func into(s *meal.Schedule, node string, d time.Duration) time.Duration {
	return stepOf(s, 0, node).Start.Sub(s.Start) + d
}

func TestAMealIsServedWithAValidLogForEachDish(t *testing.T) {
	s := accepted(t, request([]string{stove(2, 2)}, "poached-eggs", "steamed-fish"))
	room := newRoom(t, s, 1)
	results := room.cook(t.Context())
	if wantOutcomes(t, results, "served served", ""); room.mostHeaters != 2 {
		t.Errorf("%d heaters were on at once", room.mostHeaters)
	}
	for i, result := range results {
		text := must(document.Marshal(result.Log))
		if err := conformance.ValidateAs(conformance.KindLog, must(document.Parse("log", text))).Err(); err != nil {
			t.Error(err)
		}
		if len(result.Log.Steps) != len(s.Job(i).Plan.Steps)+len(result.Washes) || slices.ContainsFunc(result.Log.Steps, func(s execution.LogStep) bool { return !s.EnvelopeOK }) {
			t.Errorf("%s", text)
		}
	}
}

func TestStepsThatShareALotEachGetTheirShareInAnyOrder(t *testing.T) {
	// The third is written last and has to begin first.
	dish := recipeOf("", node("mix", 0, "a"), node("cut", 0, "a"), node("rest", 10, "a"), node("mix", 0, "o1", "o2", "o3"))
	room := newRoom(t, accepted(t, request(robot, dish)), 1)
	wantOutcomes(t, room.cook(t.Context()), "served", "")
	for node, want := range map[string]float64{"n1": 200, "n2": 200, "n3": 200, "n4": 600} {
		if got := room.grams(node); math.Abs(got[0]-want) > 1 {
			t.Errorf("%s had %v g", node, got)
		}
	}
}

func TestAnAlarmOrAStopAnywhereEndsEveryDish(t *testing.T) {
	s := accepted(t, request([]string{"kitchen-robot", "kitchen-robot"}, "steel-cut-oats", "steel-cut-oats"))
	for fault, why := range map[string]string{"stop-button@n2+1m": "stop button", "smoke@n2+1m": "alarm"} {
		results := newRoom(t, s, 1, fault).cook(t.Context())
		if wantOutcomes(t, results, "aborted_safe aborted_safe", why); !strings.Contains(results[1].Why, why) {
			t.Errorf("the other dish says: %s", results[1].Why)
		}
	}

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	room := newRoom(t, s, 1)
	room.each = func() {
		if room.rig.Elapsed() == 10*time.Minute {
			stop()
		}
	}
	if wantOutcomes(t, room.cook(ctx), "aborted_safe aborted_safe", "told to stop"); room.endedAt > 10*time.Minute+3*time.Second {
		t.Errorf("it went on until %v", room.endedAt)
	}
}

func TestOtherTroubleEndsOnlyItsOwnDish(t *testing.T) {
	s := accepted(t, request([]string{stove(2, 2)}, "steel-cut-oats", "steel-cut-oats"))
	wantOutcomes(t, newRoom(t, s, 1, "element-dead@n1").cook(t.Context()), "aborted_safe served", "")
}

func TestALostDevicesStepIsHandedOver(t *testing.T) {
	for name, devices := range map[string][]string{"appliance:multicooker": {"kitchen-robot", "multicooker"}, meal.ByHand: robot} {
		s := accepted(t, request(devices, "steel-cut-oats"))
		room := newRoom(t, s, 1)
		room.lose(stepOf(s, 0, "n2").Device, into(s, "n2", 20*time.Minute))
		results := room.cook(t.Context())
		wantOutcomes(t, results, "served", "")

		grams, places := room.grams("n2"), string(results[0].Log.Extensions["x-devices"])
		if len(grams) != 2 || grams[1] > grams[0] || grams[1] < grams[0]/2 || !strings.Contains(places, `"lost":true},{"device":"`+name) || !results[0].HeatUnknown {
			t.Errorf("%s: it had %v g, at %s", name, grams, places)
		}
		// The 20 minutes that it has had are not repeated.
		if late := room.endedAt - s.End.Sub(s.Start); late > 10*time.Minute {
			t.Errorf("%s: it is %v late", name, late)
		}
	}
}

func TestHotOilIsNotHandedOver(t *testing.T) {
	s := accepted(t, request([]string{"kitchen-robot", "kitchen-robot"}, "vegetable-pakora"))
	for _, node := range []string{"n4", "n5"} {
		room := newRoom(t, s, 1)
		room.lose(stepOf(s, 0, node).Device, into(s, node, 2*time.Minute))
		wantOutcomes(t, room.cook(t.Context()), "failed", "cannot be moved")
	}
}

func TestALostStepThatNobodyCanTakeEndsItsDish(t *testing.T) {
	r := request(robot, "steel-cut-oats")
	r.People = 0
	room := newRoom(t, accepted(t, r), 1)
	room.lose(r.Devices[0].ID, 10*time.Minute)
	wantOutcomes(t, room.cook(t.Context()), "aborted_safe", "nobody can take step n2 over")
}

func TestAFailedSensorStaysFailed(t *testing.T) {
	s := accepted(t, request(robot, recipeOf("", node("simmer", 5, "a", "w"), node("chill", 1, "o1"), node("simmer", 5, "o2"))))
	results := newRoom(t, s, 1, "sensor-nan:liquid_temp@n1").cook(t.Context())
	wantOutcomes(t, results, "served", "")
	for _, summary := range results[0].Log.Steps[2].Summary {
		if summary.Sensor == execution.SenseLiquid && !summary.Estimated {
			t.Errorf("it was read again: %+v", summary)
		}
	}
}

func TestFoodThatStandsTooLongIsNotServed(t *testing.T) {
	room := newRoom(t, accepted(t, request(robot, twoPots())), 1)
	room.watches[0].Paused = func(string) bool { return room.benches != nil && room.benches[0].finished }
	wantOutcomes(t, room.cook(t.Context()), "failed", "thrown away")
}

func TestAMealIsBroughtForwardRatherThanLetFoodSpoil(t *testing.T) {
	// It is planned to take over three hours, and is done in ten minutes.
	slow := `"op":"cw.op.simmer","inputs":["a"],"until":{"sensor":"cw.sense.liquid_temp","gte":86,"minTime":"PT10M","maxTime":"PT6H"}`
	room := newRoom(t, accepted(t, request(robot, recipeOf("", slow, node("serve", 0, "o1")))), 1)
	if wantOutcomes(t, room.cook(t.Context()), "served", ""); room.endedAt.Round(5*time.Minute) != 100*time.Minute {
		t.Errorf("it was served after %v", room.endedAt)
	}
}

// A secretary fails its test if it is asked a second question before the first is answered.
type secretary struct {
	cook.Person
	*testing.T
	open  bool
	asked []string
}

func (s *secretary) Ask(q cook.Question) {
	if s.open {
		s.Errorf("%s is asked while another is open", q.Node)
	}
	s.open, s.asked = true, append(s.asked, q.Node)
	s.Person.Ask(q)
}

func (s *secretary) Answer() (cook.Answer, bool) {
	answer, given := s.Person.Answer()
	s.open = !given
	return answer, given
}

func TestAWatchSeesOneRunWithOneQuestionAtATime(t *testing.T) {
	r := request([]string{"probe-oven"}, recipeOf("", node("cut", 0, "a"), node("cut", 0, "b"), node("bake", 5, "o1", "o2")))
	r.People = 2
	room := newRoom(t, accepted(t, r), 1)
	desk := &secretary{T: t}
	room.watches[0].Person = func(hands cook.Person) cook.Person { desk.Person = hands; return desk }
	states := []execution.State{execution.Accepted}
	room.watches[0].Observe = func(p *cook.Progress) { states = slices.Compact(append(states, p.State)) }
	wantOutcomes(t, room.cook(t.Context()), "served", "")

	if slices.Sort(desk.asked); !slices.Equal(desk.asked, []string{"n1", "n2"}) {
		t.Errorf("it was asked about %v", desk.asked)
	}
	for i, state := range states[1:] {
		if !states[i].CanMoveTo(state) {
			t.Errorf("the states are %v", states)
		}
	}
}

// A neighbour is a real person, who has done n2 and nothing else.
type neighbour struct {
	cook.Person
	asked []string
}

func (n *neighbour) Ask(q cook.Question) { n.asked = append(n.asked, q.Node) }

func (n *neighbour) Answer() (cook.Answer, bool) {
	return cook.Answer{Yes: true}, n.asked[len(n.asked)-1] == "n2"
}

func TestALongWaitDoesNotHideTheDishsOtherQuestions(t *testing.T) {
	r := request([]string{"multicooker"}, recipeOf("", node("chill", 70, "a"), node("cut", 0, "b"), node("simmer", 45, "o2", "w"), node("mix", 0, "o1", "o3")))
	r.Devices[0].Prepare = func(o *cook.Order) { o.Handless = true }
	room, person := newRoom(t, accepted(t, r), 1), &neighbour{}
	room.watches[0].Person = func(hands cook.Person) cook.Person { person.Person = hands; return person }
	room.cook(t.Context())
	if !slices.Equal(person.asked, []string{"n1", "n2", "n1", "n3"}) {
		t.Errorf("it was asked about %v", person.asked)
	}
}
