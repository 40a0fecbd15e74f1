package holder_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/courier"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

const evening = 6 * time.Hour

func TestAnOrderWhoseReplyIsLostIsSentAgainAndPlacedOnce(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", true))
		h.tamper("a", wire.Commit, loseReply)
		h.begin(holder.Request{})
		h.after(3*time.Minute, mission.Enriching)
		h.restart()
		h.up("a")
		h.spent(h.after(evening, mission.Closed), "10.00")
		h.same(h.orders("a"), "delivered")
	})
}

func TestNoSecondOrderIsPlacedUntilTheFirstIsKnownToBeCancelled(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", false))
		h.engage("b", selling("9", true))
		h.tamper("a", wire.Commit, loseReply)
		h.begin(holder.Request{})
		h.after(time.Minute, mission.Enriching)
		h.down("a")
		h.after(14*time.Minute, mission.Enriching)
		h.same(h.orders("a"), "placed")
		h.same(h.orders("b"))
		h.up("a")
		s := h.after(evening, mission.Closed)
		h.same(work(s), "a compensated", "b fulfilled")
		h.same(h.orders("a"), "canceled")
		h.spent(s, "11.00")
	})
}

func TestACancellationWaitsForTheLinkAndOutlivesARestart(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", false))
		h.engage("van", carrying(false))
		h.begin(holder.Request{})
		h.after(0, mission.Ready)
		h.down("a")
		_, err := h.Missions.Cancel(h.Context(), access.Local, h.id)
		h.must(err)
		h.same(work(h.after(2*time.Minute, mission.Cancelled)), "a committed", "van compensated")
		if err := h.Missions.Erase(h.Context(), h.id); !denial.Is(err, denial.Conflict) {
			h.Errorf("a Mission that owes a cancellation is erased: %v", err)
		}
		h.restart()
		h.up("a")
		s := h.after(5*time.Minute, mission.Cancelled)
		h.same(work(s), "a compensated", "van compensated")
		h.spent(s, "0.00")
	})
}

func TestAProviderThatNeverConfirmsIsReleasedAfterADay(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", false))
		h.begin(holder.Request{})
		h.after(0, mission.Ready)
		h.down("a")
		_, err := h.Missions.Cancel(h.Context(), access.Local, h.id)
		h.must(err)
		if s := h.after(23*time.Hour, mission.Cancelled); s.Closure != nil {
			h.Error("it has closed with an order outstanding")
		}
		if s := h.after(3*time.Hour, mission.Cancelled); s.Closure == nil || s.Closure.Participants[0].Final != "failed" {
			h.Errorf("the closure is %+v", s.Closure)
		}
	})
}

func TestWithNothingInStockAMissionWaitsForAGrocerToComeBack(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", true))
		h.down("a")
		h.begin(holder.Request{})
		if s := h.after(12*time.Minute, mission.Enriching); s.Waiting.For != "provider" {
			h.Errorf("it waits for %+v", s.Waiting)
		}
		h.up("a")
		h.after(evening, mission.Closed)

		h.down("a")
		more := h.wish()
		more.Servings = 6
		h.begin(holder.Request{Wish: more})
		if s := h.after(evening, mission.Failed); s.Closure == nil || !strings.Contains(s.Outcome.Why["en"], "No grocer") {
			h.Errorf("the outcome is %+v", s.Outcome)
		}
	})
}

func TestACourierThatNeverComesIsReplaced(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", false))
		h.engage("slow", carrying(false))
		h.engage("van", carrying(true))
		h.begin(holder.Request{})
		s := h.after(evening, mission.Closed)
		h.same(work(s), "a fulfilled", "slow compensated", "van fulfilled")
		h.spent(s, "11.00")
	})
}

func TestALateDeliveryIsDisputedAndItsFeeRefunded(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", false))
		van := h.engage("van", carrying(false))
		h.begin(holder.Request{})
		h.after(0, mission.Ready)
		booked, err := courier.Bookings(h.Context(), van.Store)
		h.must(err)
		h.after(time.Until(booked[0].Due)+20*time.Minute, mission.Ready)
		h.must(courier.Mark(h.Context(), van.Store, booked[0].Promise.Reference, provider.Delivered, time.Now()))
		s := h.after(evening, mission.Closed)
		if h.spent(s, "8.00"); len(s.Disputes) != 1 || s.Disputes[0].Reason != "late" {
			h.Errorf("the disputes are %+v", s.Disputes)
		}
	})
}

func TestWithNoCourierTheGrocerDeliversAndOnlyThenHasTheAddress(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", true))
		h.engage("van", carrying(true))
		addressed := func(s *holder.Status) (to []string) {
			for _, v := range s.Views {
				if strings.Contains(strings.Join(v.Shown, " "), "deliverTo") {
					to = append(to, s.NameOf(v.To))
				}
			}
			return to
		}
		h.begin(holder.Request{})
		h.same(addressed(h.after(0, mission.Ready)), "van")
		h.down("van")
		h.begin(holder.Request{})
		h.same(addressed(h.after(0, mission.Ready)), "a")
		h.up("van")
		h.begin(holder.Request{})
		h.same(addressed(h.after(0, mission.Ready)), "van")
	})
}

func TestTheDoorCodeConfirmsADelivery(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", false))
		h.engage("van", carrying(false))
		h.begin(holder.Request{})
		s := h.after(0, mission.Ready)
		if _, err := h.Missions.Receive(h.Context(), access.Local, h.id, "guess"); !denial.Is(err, denial.Forbidden) {
			h.Errorf("a wrong code gives %v", err)
		}
		before := len(h.Pantry.Stock().Items())
		var promise wire.Promise
		h.must(wire.Unmarshal("", s.Contributions[len(s.Contributions)-1].Reached(mission.Promised).Body, &promise))
		_, err := h.Missions.Receive(h.Context(), access.Local, h.id, promise.Code)
		h.must(err)
		if h.same(work(h.after(0, mission.Ready)), "a fulfilled", "van fulfilled"); len(h.Pantry.Stock().Items()) != before+1 {
			h.Error("the fish is not in the pantry")
		}
		h.spent(h.after(evening, mission.Closed), "11.00")
	})
}

func TestMoneyIsNeverCommittedBeyondWhatIsAllowed(t *testing.T) {
	for name, c := range map[string]struct {
		first, answer string
		decisions     []string
		cost          string
	}{
		"over the limit":        {"19", "", []string{"change_provider/fallback_rule/b"}, "11.00"},
		"near it, and allowed":  {"16", "yes", []string{"spend_more/human/yes"}, "18.00"},
		"near it, and no reply": {"16", "", []string{"spend_more/default_on_timeout/cheaper_mode", "change_provider/fallback_rule/b"}, "11.00"},
	} {
		t.Run(name, func(t *testing.T) {
			atHome(t, func(h *home) {
				h.engage("a", selling(c.first, true))
				h.engage("b", selling("9", true))
				h.begin(holder.Request{})
				if c.answer != "" {
					_, err := h.Missions.Answer(h.Context(), access.Local, h.id, h.after(time.Minute, mission.Enriching).OpenQuestion().ID, c.answer)
					h.must(err)
				}
				s := h.after(evening, mission.Closed)
				h.same(decisions(s), c.decisions...)
				h.spent(s, c.cost)
			})
		})
	}
}

func TestAnAmendmentKeepsTheOrderOnlyIfTheDishStillFits(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("6", true))
		w := h.wish()
		w.Allergens = []string{"peanuts"}
		h.begin(holder.Request{Wish: w})
		h.after(0, mission.Ready)
		amend := func() error {
			_, err := h.Missions.Amend(h.Context(), access.Local, h.id, w)
			return err
		}
		w.Budget, w.ServeAt = usd("30"), w.ServeAt.Add(time.Hour)
		h.must(amend())
		h.same(work(h.after(0, mission.Ready)), "a committed")
		w.Servings = 6
		h.must(amend())
		h.same(work(h.after(0, mission.Ready)), "a compensated", "a committed")
		if w.Allergens = nil; !denial.Is(amend(), denial.Conflict) {
			h.Error("an allergy has been taken back")
		}
		if s := h.after(evening, mission.Closed); s.Plan.Recipes[0].Servings != 6 {
			h.Errorf("the plan is %+v", s.Plan)
		}
	})
}

func TestBarringAProviderRevokesItsTokensAndCancelsItsWork(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", true))
		h.engage("b", selling("9", true))
		h.begin(holder.Request{})
		first := h.after(0, mission.Ready).Views[0].Token
		_, err := h.Missions.Revoke(h.Context(), access.Local, h.id, "a")
		h.must(err)
		s := h.after(evening, mission.Closed)
		if h.same(work(s), "a compensated", "b fulfilled"); s.Revoked[0] != first {
			h.Errorf("revoked: %q", s.Revoked)
		}
	})
}

func TestAnOrderThatACourierHasLostIsNotBoughtAgain(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", true))
		h.engage("van", carrying(false))
		h.begin(holder.Request{})
		h.after(0, mission.Ready)
		h.down("van")
		h.after(evening, mission.Failed)
		h.same(h.orders("a"), "delivered")
	})
}

func TestFoodThatHasLeftThePantryIsBoughtAfterAll(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", true))
		h.stock(dish, "")
		h.begin(holder.Request{})
		h.after(0, mission.Ready)
		for _, item := range h.Pantry.Stock().Items() {
			if strings.Contains(item.IngredientID, "cod") || strings.Contains(item.IngredientID, "fish") {
				h.must(h.Pantry.Remove(h.Context(), item.ID))
			}
		}
		h.same(work(h.after(2*evening, mission.Closed)), "a fulfilled")
	})
}

func TestADishThatNoGrocerHasGivesWayToOneThatCanBeBought(t *testing.T) {
	atHome(t, func(h *home) {
		h.engage("a", selling("8", true))
		w := h.wish()
		w.Dish = "roast chicken"
		h.begin(holder.Request{Wish: w})
		s := h.after(evening, mission.Closed)
		h.same(work(s), "a fulfilled")
		h.same(decisions(s), "change_dish/default_on_timeout/yes")
	})
}
