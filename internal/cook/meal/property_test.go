package meal_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/testsuite"
	"github.com/cookwala/cookwala/recipe"
)

var meals = testsuite.SizeFlag("meals", 20, 100, "how many random meals to plan; a tenth as many are cooked")

func TestNoScheduleDoubleBooksOrPassesTheCap(t *testing.T) {
	var ratios []float64
	refusals := map[execution.RefusalReason]int{}
	for seed := range uint64(meals()) {
		r := anyRequest(seed, 5)
		s := must(meal.Plan(r))
		if s.Refusal != nil {
			refusals[s.Refusal.Reason]++
			continue
		}
		for _, breach := range slices.Concat(orderBreaches(r, s), overdrafts(r, s), leaseBreaches(r, s)) {
			t.Errorf("seed %d: %s", seed, breach)
		}
		if !s.End.Equal(r.ServeBy) || s.LengthSeconds < s.CriticalPathSeconds {
			t.Errorf("seed %d: ends at %v after %g s, with a critical path of %g s", seed, s.End, s.LengthSeconds, s.CriticalPathSeconds)
		}
		ratios = append(ratios, s.LengthSeconds/s.CriticalPathSeconds)
	}
	if len(ratios) < meals()/3 {
		t.Fatalf("too few were accepted to show anything: %v", refusals)
	}
	slices.Sort(ratios)
	t.Logf("%d schedules (refused: %v); length over critical path: median %.2f, 90th percentile %.2f, most %.2f",
		len(ratios), refusals, ratios[len(ratios)/2], ratios[len(ratios)*9/10], slices.Max(ratios))
}

// orderBreaches holds the schedule to each recipe's own graph.
func orderBreaches(r meal.Request, s *meal.Schedule) (found []string) {
	for dish, order := range r.Dishes {
		rec := must(recipe.Decode(order.Recipe))
		steps := slices.DeleteFunc(slices.Clone(s.Steps), func(step meal.Step) bool { return step.Dish != dish })
		if len(steps) != len(rec.Process.Nodes) {
			return []string{fmt.Sprintf("dish %d has %d steps", dish, len(steps))}
		}
		at := func(i int) meal.Step {
			return steps[slices.IndexFunc(steps, func(step meal.Step) bool { return step.Node == rec.Process.Nodes[i].ID })]
		}
		graph := recipe.NewGraph(rec)
		for i := range steps {
			if step := at(i); step.Start.Before(s.Start) || step.End.After(s.End) || !step.End.After(step.Start) {
				found = append(found, fmt.Sprintf("%+v lies outside the meal", step))
			}
			for _, link := range graph.Before(i) {
				from := at(link.From).End
				if link.Type == recipe.StartToStart {
					from = at(link.From).Start
				}
				if at(i).Start.Before(from.Add(link.Lag)) {
					found = append(found, fmt.Sprintf("%+v comes too soon after %+v", at(i), at(link.From)))
				}
			}
		}
	}
	return found
}

// overdrafts goes by the steps alone, and so does not take the leases' word.
func overdrafts(r meal.Request, s *meal.Schedule) (found []string) {
	for _, step := range s.Steps {
		var watts float64
		var sharers, peopleStarting int
		for _, other := range s.Steps {
			if other.Start.After(step.Start) || !other.End.After(step.Start) {
				continue
			}
			if watts += other.PowerW; other.PowerW > 0 && other.Device == step.Device && other.Station == step.Station {
				sharers++
			}
			if other.By == execution.Human && (other.Start.Equal(step.Start) || other.Op == "cw.op.cut") {
				peopleStarting++
			}
		}
		if sharers > 1 || watts > cmp.Or(r.PowerCapW, watts) || watts > s.PeakW || peopleStarting > r.People {
			found = append(found, fmt.Sprintf("at %+v: %d on its heater, %g W, %d people at work", step, sharers, watts, peopleStarting))
		}
	}
	return found
}

func leaseBreaches(r meal.Request, s *meal.Schedule) (found []string) {
	exists := resources(r)
	for i, a := range s.Leases {
		if !exists[a.Resource] {
			found = append(found, "there is no "+a.Resource)
		}
		for _, b := range s.Leases[:i] {
			if a.Resource == b.Resource && a.Start.Before(b.End) && b.Start.Before(a.End) {
				found = append(found, fmt.Sprintf("%+v overlaps %+v", a, b))
			}
		}
	}
	for _, step := range s.Steps {
		has := func(kinds ...meal.Kind) bool {
			return slices.ContainsFunc(s.Leases, func(l meal.Lease) bool {
				return slices.Contains(kinds, l.Kind) && l.Dish == step.Dish && slices.Contains(l.Nodes, step.Node) && !l.Start.After(step.Start) && l.End.After(step.Start)
			})
		}
		onItsHob := step.By == execution.Device && (step.Station == "hob" || strings.HasPrefix(step.Station, "burner"))
		if step.PowerW > 0 && !has(meal.Heater) || onItsHob && !has(meal.Vessel) || !has(meal.Arm, meal.Person, meal.Appliance) {
			found = append(found, fmt.Sprintf("%+v lacks a lease", step))
		}
	}
	return found
}

// resources names everything that the manifests say there is.
func resources(r meal.Request) map[string]bool {
	all := map[string]bool{"by-hand/hob": r.People > 0, "by-hand/oven": r.People > 0, "by-hand/grill": r.People > 0}
	count := func(name string, n int) {
		all[name] = n == 1
		for i := range n {
			all[fmt.Sprintf("%s #%d", name, i+1)] = true
		}
	}
	count("person", r.People)
	for _, d := range r.Devices {
		c := must(device.DecodeCapabilities(d.Manifest)).Capabilities
		if count(d.ID+"/appliance", 1); c.Manipulation != nil {
			count(d.ID+"/arm", *c.Manipulation.Arms)
		}
		for _, h := range c.Heat {
			count(d.ID+"/"+h.ID, 1)
		}
		for _, v := range c.Vessels {
			count(fmt.Sprintf("%s/%s %g l", d.ID, strings.TrimPrefix(v.Class, "cw.eq.vessel."), *v.CapacityMl/1000), *v.Count)
		}
	}
	return all
}

// Steps never take the time that was planned, so the leases have to hold anyway.
func TestNoMealDoubleBooksOrPassesTheCapAsItIsCooked(t *testing.T) {
	var cooked, atOnce int
	var late []time.Duration
	for seed := uint64(0); cooked < meals()/10; seed++ {
		r := anyRequest(seed, 3)
		s := must(meal.Plan(r))
		if s.Refusal != nil || s.LengthSeconds > 2*3600 {
			continue
		}
		cooked++
		room := newRoom(t, s, seed)
		if room.capW = r.PowerCapW; seed%3 == 0 {
			room.lose(r.Devices[0].ID, s.End.Sub(s.Start)/2)
		}
		results := room.cook(t.Context())
		if atOnce = max(atOnce, room.mostHeaters); t.Failed() {
			t.Fatalf("that was seed %d", seed)
		}
		if seed%3 != 0 && outcomes(results) == strings.Repeat(" served", len(results))[1:] {
			late = append(late, room.endedAt-s.End.Sub(s.Start))
		}
	}
	if atOnce < 2 || len(late) == 0 {
		t.Fatalf("at most %d heaters were on at once, and %d meals were served", atOnce, len(late))
	}
	slices.Sort(late)
	t.Logf("%d cooked; the %d served with no device lost were late by: median %v, 90th percentile %v, most %v",
		cooked, len(late), late[len(late)/2], late[len(late)*9/10], slices.Max(late))
}
