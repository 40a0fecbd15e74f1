package meal_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/cook/meal"
)

var twoRobots = []string{"kitchen-robot", "kitchen-robot"}

// fries makes a recipe whose n1 heats a pot of oil.
func fries(edges string, nodes ...string) string {
	const at175 = `,"params":{"oilTempC":175,"target":{"sensor":"cw.sense.oil_temp","value":175,"unit":"degC","tolerance":10}}`
	nodes = slices.Concat([]string{node("heat", 3, "w")}, nodes)
	for i := range nodes {
		if i == 0 || strings.Contains(nodes[i], "deep_fry") {
			nodes[i] += at175
		}
	}
	text := strings.Replace(recipeOf(edges, nodes...), `water","qty":{"value":600`, `sunflower_oil","qty":{"value":1500`, 1)
	return strings.ReplaceAll(text, `"value":600`, `"value":150`)
}

const lagBeforeFrying = `{"from":"n1","to":"n2","type":"finish_to_start","lag":"PT3M"}`

func TestAPotOfOilKeepsItsLeasesFromOneFryingToTheNext(t *testing.T) {
	for name, dish := range map[string]string{
		"another food": fries("", node("deep_fry", 4, "o1", "a"), node("drain", 0, "o2"), node("deep_fry", 4, "b")),
		"the same":     fries("", node("deep_fry", 4, "o1", "a"), node("drain", 0, "o2"), node("rest", 5, "o3"), node("deep_fry", 4, "o4")),
	} {
		s := accepted(t, request(twoRobots, dish))
		for _, kind := range []meal.Kind{meal.Heater, meal.Vessel} {
			if !slices.ContainsFunc(s.Leases, func(l meal.Lease) bool { return l.Kind == kind && l.Start.Equal(s.Start) && l.End.Equal(s.End) }) {
				t.Errorf("%s: no %s is held throughout: %+v", name, kind, s.Leases)
			}
		}
		wantOutcomes(t, newRoom(t, s, 1).cook(t.Context()), "served", "")
	}
}

func TestHotOilIsNotPlannedOntoAnotherDevice(t *testing.T) {
	dish := fries(lagBeforeFrying, node("deep_fry", 8, "o1", "a"))
	for _, other := range []string{"poached-eggs", "vegetable-pakora", "steel-cut-oats", dish} {
		s := accepted(t, request(twoRobots, dish, other, "steamed-fish"))
		if heat, fry := stepOf(s, 0, "n1"), stepOf(s, 0, "n2"); heat.Device != fry.Device {
			t.Errorf("the oil is heated on %s and used on %s", heat.Device, fry.Device)
		}
	}
}

func TestAFryingGoesWhereItsOilIs(t *testing.T) {
	s := accepted(t, request(twoRobots, fries(lagBeforeFrying, node("deep_fry", 4, "o1", "a"))))
	for after, want := range map[time.Duration][2]string{
		0:                           {"served", ""},
		time.Minute:                 {"failed", "cannot be moved"},
		into(s, "n2", -time.Second): {"failed", "cannot be moved"},
	} {
		room := newRoom(t, s, 1)
		room.lose(stepOf(s, 0, "n1").Device, after)
		wantOutcomes(t, room.cook(t.Context()), want[0], want[1])
	}
}
