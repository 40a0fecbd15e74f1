package meal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
)

func stepOf(s *meal.Schedule, dish int, node string) meal.Step {
	return s.Steps[slices.IndexFunc(s.Steps, func(step meal.Step) bool { return step.Dish == dish && step.Node == node })]
}

func twoPots() string {
	return recipeOf("", node("simmer", 20, "a"), node("simmer", 20, "b"), node("mix", 0, "o1", "o2"), node("serve", 0, "o3"))
}

func TestIndependentStepsGoOnAtOnceIfThereIsRoom(t *testing.T) {
	for name, c := range map[string]struct {
		devices []string
		capW    float64
		minutes float64
	}{
		"one burner":              {robot, 0, 41},
		"two burners":             {[]string{stove(2, 2)}, 0, 21},
		"two devices":             {[]string{"kitchen-robot", "kitchen-robot"}, 0, 21},
		"one arm loads in turn":   {[]string{stove(2, 1)}, 0, 21.5},
		"the cap allows only one": {[]string{stove(2, 2)}, 4000, 41},
	} {
		r := request(c.devices, twoPots())
		r.PowerCapW = c.capW
		if s := accepted(t, r); s.LengthSeconds != 60*c.minutes || s.CriticalPathSeconds != 21*60 {
			t.Errorf("%s: %g s, with a critical path of %g s", name, s.LengthSeconds, s.CriticalPathSeconds)
		}
	}
}

func TestDishesAreServedTogether(t *testing.T) {
	r := request([]string{stove(3, 2)}, "roast-chicken", "tomato-soup", "steel-cut-oats")
	r.ServeBy = noon.Add(7 * time.Hour)
	for _, dish := range accepted(t, r).Dishes {
		if early := r.ServeBy.Sub(dish.End); early < 0 || early > time.Minute || dish.StandsSeconds > 300 {
			t.Errorf("%+v", dish)
		}
	}
}

func TestAHotPanNeverWaitsForItsOnions(t *testing.T) {
	s := accepted(t, request(robot, "tomato-soup"))
	if cut, heat := stepOf(s, 0, "n1"), stepOf(s, 0, "n3"); cut.End.After(heat.Start) || !heat.End.Equal(stepOf(s, 0, "n4").Start) {
		t.Errorf("%+v", s.Steps)
	}
}

func TestEachStepGoesToWhoeverCanDoIt(t *testing.T) {
	s := accepted(t, request([]string{"probe-oven", "multicooker"}, "roast-chicken", "tomato-soup"))
	got := []string{stepOf(s, 0, "n5").Device, stepOf(s, 1, "n5").Device, stepOf(s, 1, "n1").Device}
	if !slices.Equal(got, []string{"appliance:probe-oven", "appliance:multicooker", meal.ByHand}) {
		t.Errorf("roasting, simmering and cutting go to %v", got)
	}
}

func TestWithNobodyToCarryItADishStaysOnOneDevice(t *testing.T) {
	cooker := strings.Replace(string(doc("multicooker").Canonical()), `"minVerificationLevel"`, `"x-was"`, 1)
	dish := recipeOf("", node("boil", 5, "w"), node("boil", 5, "a"))
	r := request([]string{cooker, cooker}, dish, dish)
	r.People = 0
	s := accepted(t, r)
	for dish := range 2 {
		if on := stepOf(s, dish, "n1").Device; on != stepOf(s, dish, "n2").Device || on != r.Devices[dish].ID {
			t.Errorf("%+v", s.Steps)
		}
	}
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*meal.Request)
		reason execution.RefusalReason
		detail string
	}{
		"nobody to cut": {func(r *meal.Request) { r.People = 0 }, execution.NeedsHumanPresent, ""},
		"a low cap":     {func(r *meal.Request) { r.PowerCapW = 1500 }, execution.MissingEquipment, "the power cap is 1500 W"},
		"an allergen":   {func(r *meal.Request) { r.Dishes[1].AllergenBlocks = []string{"milk"} }, execution.AllergenBlock, "milk"},
		"no device will": {func(r *meal.Request) {
			r.Devices[0].Prepare = func(o *cook.Order) {
				o.Rules = append(o.Rules, func(*cook.Job) *execution.Plan { return cook.Refuse(execution.Busy, "offline", "") })
			}
		}, execution.Busy, "offline"},
		"food left out": {func(r *meal.Request) { r.Dishes = slices.Repeat(r.Dishes[1:], 8) }, execution.SafetyLimit, "would stand out"},
	} {
		r := request(robot, "steel-cut-oats", "tomato-soup")
		c.change(&r)
		if s := must(meal.Plan(r)); s.Refusal == nil || s.Refusal.Reason != c.reason || !strings.Contains(s.Refusal.Detail, c.detail) || s.RefusedRecipe == "" {
			t.Errorf("%s: %+v", name, s.Refusal)
		}
	}
}

func TestAMealThatCannotBeOnTimeStartsAtOnce(t *testing.T) {
	r := request(robot, twoPots())
	r.ServeBy = noon.Add(30 * time.Minute)
	if s := accepted(t, r); !s.Start.Equal(noon) || s.LateSeconds != 11*60 || !strings.Contains(s.Warnings[0].Message, "11 min late") {
		t.Errorf("starts at %v, %g s late: %+v", s.Start, s.LateSeconds, s.Warnings)
	}
}

func TestPeopleUseTheirOwnHobBeforeAMealIsRefused(t *testing.T) {
	for soups, wanted := range map[int]bool{2: false, 4: true} {
		r := request(robot, slices.Repeat([]string{"tomato-soup"}, soups)...)
		r.ServeBy = noon.AddDate(70, 0, 0)
		s := accepted(t, r)
		used := slices.ContainsFunc(s.Leases, func(l meal.Lease) bool { return l.Resource == "by-hand/hob" })
		said := slices.ContainsFunc(s.Warnings, func(w meal.Warning) bool { return strings.Contains(w.Message, "own hob") })
		if used != wanted || said != wanted || !s.End.Equal(r.ServeBy) {
			t.Errorf("%d soups: it is used: %v, with the warnings %+v", soups, used, s.Warnings)
		}
	}
}

func TestAPotStaysOnTheBurnerThatItsFirstStepNeeds(t *testing.T) {
	dish := recipeOf("", node("boil", 5, "w")+`,"equipment":["hob"]`, node("simmer", 5, "o1", "a"))
	dish = strings.Replace(dish, `"process"`, `"equipment":[{"ref":"hob","class":"cw.eq.heat.hob","constraints":{"powerW":{"min":2100}}}],"process"`, 1)
	s := accepted(t, request([]string{stove(2, 2)}, dish))
	if stepOf(s, 0, "n1").Station != "hob" || stepOf(s, 0, "n2").Station != "hob" {
		t.Errorf("%+v", s.Steps)
	}
}

func BenchmarkPlan(b *testing.B) {
	long := []string{node("cut", 0, "a")}
	for len(long) < meal.MostSteps {
		long = append(long, node([]string{"mix", "chill"}[len(long)/3%2], 0, fmt.Sprint("o", len(long))))
	}
	for name, r := range map[string]meal.Request{
		"dinner":      request([]string{stove(4, 2), "multicooker"}, "roast-chicken", "tomato-soup", "flatbread", "chana-masala"),
		"the largest": request(slices.Repeat([]string{stove(4, 2)}, meal.MostDevices), slices.Repeat([]string{recipeOf("", long...)}, meal.MostDishes)...),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if s := must(meal.Plan(r)); s.Refusal != nil {
					b.Fatal(s.Refusal)
				}
			}
		})
	}
}
