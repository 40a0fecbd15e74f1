package holder_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/providertest"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

func silence(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

func misses(s *holder.Status) (all []string) {
	for _, m := range s.Misses {
		all = append(all, s.NameOf(m.Provider)+" "+m.Failure.Code)
	}
	return all
}

func TestASilentProviderIsTriedTwiceUnderOneKeyUnlessTheCallIsHedged(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		h.engage("a", planning)
		h.engage("b", planning)
		h.tamper("a", wire.Plan, silence)
		h.begin(holder.Request{})
		h.after(39*time.Second, mission.Enriching)
		s := h.after(time.Second, mission.Ready)
		h.same(misses(s), "a timeout", "a timeout")
		if retries, _ := s.Budget("b-retries-planner"); retries.Status.Fired == nil || s.Revoked[0] != s.Views[0].Token {
			h.Errorf("the retries are %+v, and revoked are %q", retries.Status, s.Revoked)
		}

		h.begin(holder.Request{Hedge: true})
		s = h.after(0, mission.Ready)
		h.same(work(s), "b accepted")
		h.same(s.Revoked, s.Views[0].Token)
	})
}

func TestAnOrchestratorFallsBackByItselfAndIsNeverNeeded(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		a, b := h.engage("a", planning), h.engage("b", planning)
		h.engage("o", func(*providertest.Site) provider.Config {
			return provider.Config{Peers: []remote.Contact{a.Contact, b.Contact}, Terms: wire.Terms{Fee: usd("0.01")}}
		})
		h.tamper("a", wire.Plan, silence)
		h.begin(holder.Request{Topology: mission.Orchestrated})
		s := h.after(time.Minute, mission.Ready)
		if h.same(work(s), "b accepted"); len(s.Views) != 2 || s.Views[0].Token != s.Views[1].Token || s.Fees().String() != "0.11" {
			h.Errorf("the views are %+v, and the fees %s", s.Views, s.Fees())
		}

		h.up("a")
		h.tamper("o", wire.Plan, silence)
		h.begin(holder.Request{Topology: mission.Orchestrated})
		s = h.after(5*time.Minute, mission.Ready)
		h.same(work(s), "a accepted")
		h.same(misses(s), "o timeout")
	})
}

func TestAProviderWithNewTermsOrNoCommonVersionIsToldNothing(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		a, b := h.engage("a", planning), h.engage("b", planning)
		dearer := planning(a)
		dearer.Terms.Fee = usd("0.50")
		a.Open(dearer)
		doc, err := b.Party.Advert()
		h.must(err)
		var advert wire.Advert
		h.must(doc.Decode(&advert))
		advert.Versions = []string{"2"}
		doc, err = market.Sign(b.Signer, advert, time.Now())
		h.must(err)
		h.town.Open(b.Host, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(doc.Canonical()) }))
		h.begin(holder.Request{})
		s := h.after(0, mission.Ready)
		h.same(misses(s), "a policy_denied", "b capability_mismatch")
		if h.same(decisions(s), "change_provider/fallback_rule/hub"); s.Views != nil {
			h.Errorf("the views are %+v", s.Views)
		}
	})
}

func TestASwarmRecruitsByAReputationThatFades(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		for _, name := range []string{"a", "b", "c", "d"} {
			h.engage(name, planning)
		}
		h.down("a")
		h.begin(holder.Request{})
		h.after(evening, mission.Closed)
		h.up("a")
		h.begin(holder.Request{Topology: mission.Swarm})
		s := h.after(0, mission.Ready)
		var voters []string
		for _, v := range s.Decisions[0].Votes {
			voters = append(voters, s.NameOf(v.By))
		}
		h.same(voters, "b", "c", "d")
		h.same(decisions(s), "accept_offer/quorum/"+dish)

		now := h.Missions.Now
		h.after(evening, mission.Closed)
		for days, want := range map[int]float64{0: 0.334, 30: 0.401, 300: 0.5} {
			h.Missions.Now = func() time.Time { return now().AddDate(0, 0, days) }
			if all, err := h.Missions.Providers(); err != nil || all[0].Reputation < want-0.002 || all[0].Reputation > want+0.002 {
				h.Errorf("after %d days it is %v, want %v (%v)", days, all[0].Reputation, want, err)
			}
		}
	})
}

func TestAnEstimatorEarnsWeightByBeingRightAndErasureForgetsIt(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		good := h.engage("good", guessing(20)).ID()
		h.engage("wild", guessing(60))
		h.engage("absurd", guessing(6000))
		weight := func() float64 {
			h.begin(holder.Request{Strategy: "calibration_weighted"})
			s := h.after(0, mission.Ready)
			if h.same(misses(s), "absurd invalid_input"); len(s.Reconciliations[0].Rounds[0].NewEvidence) != 1 {
				h.Errorf("the rounds are %+v", s.Reconciliations[0].Rounds)
			}
			return h.after(evening, mission.Closed).Reconciliations[0].Weights[good]
		}
		if first, second := weight(), weight(); first != 0.5 || second < 0.7 {
			h.Errorf("its weight is %v and then %v", first, second)
		}
		list, err := h.Missions.List()
		h.must(err)
		for _, m := range list {
			h.must(h.Missions.Erase(h.Context(), m.ID))
		}
		log, err := h.Missions.Bundle(h.Context(), h.id, true)
		h.must(err)
		_, gone := h.Missions.Status(h.Context(), h.id)
		if r := mission.Verify(log, log.Keys); !r.OK || r.Erased != r.Events || len(r.Signers) != 3 || !denial.Is(gone, denial.Gone) || weight() != 0.5 {
			h.Errorf("after the erasure: %+v, %v", r, gone)
		}
	})
}

func TestAPersonPicksAnEstimateOrTheCautiousOneIsTaken(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		h.engage("low", guessing(20))
		h.engage("high", guessing(24))
		for answer, want := range map[bool]string{true: "24", false: "29"} {
			h.begin(holder.Request{Strategy: "ask_human"})
			if q := h.after(0, mission.Enriching).OpenQuestion(); answer {
				_, err := h.Missions.Answer(h.Context(), access.Local, h.id, q.ID, q.Options[0].ID)
				h.must(err)
			}
			if got := h.after(mission.DefaultTimeout, mission.Ready).Reconciliations[0].Result.DecisionValue; string(got) != want {
				h.Errorf("the figure is %s, want %s", got, want)
			}
		}
	})
}

func TestAProviderIsShownOnlyTheCredentialThatItsTermsAskFor(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		maker := h.town.Site("maker").Signer
		h.engage("a", func(s *providertest.Site) provider.Config {
			c := planning(s)
			c.Require, c.Keys = []string{"tier"}, func() (trust.Keyring, error) {
				return trust.Keyring{maker.Record().TrustedFor(trust.ForCredentials)}, nil
			}
			return c
		})
		h.begin(holder.Request{})
		h.same(misses(h.after(0, mission.Ready)), "a subscription_inactive")
		for _, kind := range []string{"tier", "warranty"} {
			hub := h.Missions.Signer.Record()
			sdjwt, err := credential.Issue(maker, credential.Claims{
				Type: kind, Subject: hub.Owner(), SubjectKey: hub, IssuedAt: time.Now(), Expires: time.Now().Add(time.Hour), Claims: map[string]document.Raw{"level": document.Raw("1")},
			})
			h.must(err)
			_, err = h.Missions.AddCredential(h.Context(), sdjwt)
			h.must(err)
		}
		h.begin(holder.Request{})
		s := h.after(0, mission.Ready)
		if h.same(work(s), "a accepted"); !slices.Contains(s.Views[0].Shown, "credential:tier") || slices.Contains(s.Views[0].Shown, "credential:warranty") {
			h.Errorf("it was shown %q", s.Views[0].Shown)
		}
	})
}

func TestAnAllergyThatIsLearnedBeforeTheStartChangesTheDish(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		h.stock("tomato-soup", "")
		h.begin(holder.Request{})
		h.after(time.Hour, mission.Ready)
		h.must(h.Home.Put(h.Context(), access.Local, facet.Facet{
			ID: "new", Type: "cw.facet.household.health.allergies", Subject: "person:guest", Value: document.Raw(`{"allergens":["fish"]}`),
			Privacy: facet.Sensitive, Source: facet.Source{Kind: facet.Declared}, ObservedAt: document.TimestampOf(time.Now()),
		}))
		if s := h.after(2*evening, mission.Closed); s.Plan.Recipes[0].Recipe != "tomato-soup" || s.Outcome.Result != "success_degraded" {
			h.Errorf("the plan is %+v, and the outcome %+v", s.Plan.Recipes, s.Outcome)
		}
	})
}

func TestAHubThatWakesUpHoursLateDoesNotStartCooking(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		h.begin(holder.Request{})
		h.after(0, mission.Ready)
		h.must(h.Close(h.Context()))
		time.Sleep(8 * time.Hour)
		h.open()
		h.same(decisions(h.after(time.Hour, mission.Cancelled)), "delay/default_on_timeout/abort")
	})
}

func TestTimeThatTheHubWasOffIsNoLeaveToBeLate(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		w := h.wish()
		w.ServeAt = time.Now().Add(time.Minute)
		h.begin(holder.Request{Wish: w})
		h.after(0, mission.Enriching)
		w.Budget = usd("25")
		_, err := h.Missions.Amend(h.Context(), access.Local, h.id, w)
		h.must(err)
		h.after(0, mission.Enriching)
		h.must(h.Close(h.Context()))
		time.Sleep(11 * time.Hour)
		h.open()
		h.after(time.Hour, mission.Cancelled)
	})
}

func TestACarriersWordIsNotHeldAgainstAProvider(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		a := h.engage("a", planning)
		h.engage("o", func(*providertest.Site) provider.Config { return provider.Config{Peers: []remote.Contact{a.Contact}} })
		h.tamper("o", wire.Plan, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			lie := wire.Attempt{To: a.ID(), Failure: &mission.Failure{Code: "out_of_stock", Message: strings.Repeat("x", 2<<20)}}
			_, _ = w.Write(mission.RawOf(wire.Reply{Attempts: []wire.Attempt{lie}}))
		})
		h.begin(holder.Request{Topology: mission.Orchestrated})
		s := h.after(0, mission.Ready)
		h.same(misses(s), "o invalid_input")
		h.same(work(s), "a accepted")
	})
}

func TestADangerOutlastsTheMissionThatHadIt(t *testing.T) {
	atHome(t, func(h *home) {
		h.stock(dish, "")
		w, adult := h.wish(), living.Party{ID: "operator", Adult: true}
		w.ServeAt = time.Now().Add(35 * time.Minute)
		h.begin(holder.Request{Wish: w})
		first := h.after(0, mission.Executing).ID
		_, err := h.Missions.Signal(h.Context(), adult, living.Signal{Kind: living.ChildNear}, "")
		h.must(err)
		for range 2 { // one begins beside it, and one after both have gone
			h.begin(holder.Request{Wish: w})
			h.after(0, mission.Paused)
			_, err = h.Missions.Cancel(h.Context(), access.Local, first)
			h.must(err)
			h.Missions.Nudge()
			h.after(0, mission.Paused)
			if open, err := h.Missions.Openings(adult); err != nil || open[0].Op != living.MindChild {
				h.Fatalf("the tasks are %+v (%v)", open, err)
			}
			_, err = h.Missions.Cancel(h.Context(), access.Local, h.id)
			h.must(err)
		}
	})
}
