package meal_test

import (
	"slices"
	"testing"

	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/cook/wash"
)

func TestDishesOfAMealWashUpAfterEachOther(t *testing.T) {
	s := accepted(t, request(robot, "steamed-fish", "vegetable-pakora"))
	results := newRoom(t, s, 1).cook(t.Context())
	washed := slices.ContainsFunc(results, func(r *cook.Result) bool { return r.Washes != nil })
	if outcomes(results) != "served served" || s.Washes == nil || !washed {
		t.Errorf("%s, with the washes %v planned; any done: %v", outcomes(results), s.Washes, washed)
	}
}

func TestAMealWithNobodyToWashIsRefused(t *testing.T) {
	r := request([]string{"multicooker"}, "steel-cut-oats")
	r.People = 0
	accepted(t, r)
	r.Dishes[0].Soil = wash.Unknown()
	if s := must(meal.Plan(r)); s.Refusal == nil {
		t.Errorf("it is accepted, with the washes %v", s.Washes)
	}
}
