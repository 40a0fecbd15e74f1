package console_test

import (
	"errors"
	"path"
	"strconv"
	"testing"

	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

func TestAWishIsOnTheRecordOfWhatLeft(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newWeekSite(t)
	_, err := s.hub.Missions.Home.Tell(s.Context(), wish.Wish{Avoid: []string{"okra"}}, household.Outsider{Role: facet.Planner, Recipient: "menu", Purpose: "a plan"},
		household.Errand{Foods: []string{"rice"}, Meal: true, Dish: true}, facet.AvoidIngredient)
	s.must(err)
	s.get("/household/left").says("Foods in your pantry", "its time and its budget", "Your words for the dish").lacks("Foods to buy", "okra")
}

func TestAnOrderIsCancelledWhenNothingMoreMayLeave(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s, page := shoppingSite(t)
	status := func() *mission.Projection {
		s.rested(page)
		status, err := s.hub.Missions.Status(s.Context(), path.Base(page))
		s.must(err)
		return status.Projection
	}
	yes := status().OpenQuestion().Options[0].Text["en"]
	s.get(page).press(yes).is(200)
	s.rested(page).says("Waiting for the delivery")
	for _, name := range []string{"corner", "van"} {
		var err error
		for i := 0; err == nil && i <= household.MostReleasesADay; i++ {
			_, err = s.hub.Home.ReleaseFor(s.Context(), household.Outsider{Role: facet.Grocer, Recipient: name, Purpose: strconv.Itoa(i)}, household.Errand{})
		}
		if !errors.Is(err, household.ErrBudget) {
			t.Fatalf("the budget of %s is not spent: %v", name, err)
		}
	}
	s.get(page).press("Cancel the Mission").is(200)
	if m := status(); m.Closure == nil || len(m.Misses) > 0 || m.Unsettled() != nil {
		t.Errorf("the orders are not cancelled: %s", mission.RawOf(m.Contributions))
	}
}
