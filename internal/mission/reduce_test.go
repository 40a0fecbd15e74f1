package mission

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/standardtest"
)

// The table itself is held to the published one in state_test.go.
func TestEveryTransitionThroughALog(t *testing.T) {
	roles := map[string]Role{hub: Holder, kernel: Holder, mother: Initiator, robot: Executor, arbiter: Arbiter, grocer: "provider", father: ""}
	reached, pairs := map[State]*story{Draft: create(t)}, 0
	for queue := []State{Draft}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, to := range from.Values() {
			listed := from.CanMoveTo(to, Holder)
			for actor, role := range roles {
				if !listed && actor != hub && actor != mother {
					continue
				}
				s := reached[from].fork()
				if err := s.try(Move(actor, from, to, Payload{})); (err == nil) != from.CanMoveTo(to, role) {
					t.Errorf("%s to %s by the %q: %v", from, to, role, err)
				} else if err == nil && reached[s.State] == nil {
					reached[s.State], queue = s, append(queue, s.State)
				}
			}
			if listed {
				pairs++
			}
		}
	}
	equal(t, "pairs", pairs, 30)
	equal(t, "states", len(reached), 12)
}

func TestAnyOfAnActorsRolesWillDo(t *testing.T) {
	s := begin(t, func(m *Mission) {
		m.Roles = append(m.Roles, Part{Role: Executor, Who: arbiter}, Part{Role: Holder, Who: robot}, Part{Role: Owner, Who: father})
	}).walk(Ready)
	s.add(Move(robot, Ready, Committed, Payload{})) // the holder under another name
	s.walk(Executing).add(Move(arbiter, Executing, Paused, Payload{})).add(Move(father, Paused, Cancelled, Payload{}))
}

func TestTransitionGoesWithItsEvent(t *testing.T) {
	s := begin(t)
	s.refuses("has a transition", Entry(hub, EventState, Payload{}))
	s.refuses("is enriching, not open", Move(hub, Open, Ready, Payload{}))
	e := remark(hub)
	e.Transition = &ledger.Transition{From: "enriching", To: "ready"}
	s.refuses("has a transition", e)
}

func TestOrderOfALog(t *testing.T) {
	blank(t).refuses("begins with", remark(hub))
	blank(t).refuses("no mission", Entry(hub, EventCreated, Payload{}))
	s := begin(t)
	s.refuses("begins with", Entry(hub, EventCreated, Payload{Mission: draft()}))
	s.refuses("does not say what it is about", Entry(hub, EventOffered, Payload{}))
	s.refuses("a progress event has no terms", changed(remark(hub), func(p *Payload) { *p = terms(grocer, "1").Payload.(Payload) }))

	erased := s.sequence(s.signed(Move(hub, Enriching, Ready, Payload{})))
	erased.Payload = nil
	wantError(t, s.Clone().Apply(erased), "payload is missing")

	elsewhere := s.fork()
	elsewhere.ID = "m-2"
	wantError(t, s.Clone().Apply(elsewhere.sequence(s.signed(remark(hub)))), `belongs to the Mission "m-2"`)

	s.now = five.Add(-time.Second)
	s.refuses("dated before", remark(hub))
}

func TestWhatCannotBeCreated(t *testing.T) {
	for want, change := range map[string]func(*Mission){
		"belongs to the safety kernel": func(m *Mission) { m.DecisionRights = []Right{{Class: DiscardFood, Decider: ByProvider}} },
		"cannot rest with a remote":    func(m *Mission) { m.DecisionRights = []Right{{Class: ShareMoreData, Decider: ByOrchestrator}} },
		"between 1 and all":            func(m *Mission) { m.DecisionRights[0].Quorum.Need = 4 },
		"nothing may weaken it":        func(m *Mission) { m.Requirements[0].Status = Dropped },
		"first three priorities":       func(m *Mission) { m.Intent.Priorities = []string{"human_safety", "cost"} },
		"by its holder":                func(m *Mission) { m.Header.Holder = robot },
		"as a draft":                   func(m *Mission) { m.State = Ready },
		"has its id":                   func(m *Mission) { m.ID = "m-2" },
		"is taken":                     func(m *Mission) { m.Budgets = append(m.Budgets, m.Budgets[0]) },
		"the limit of budget":          func(m *Mission) { m.Budgets[0].Limit = RawOf(1e308) },
	} {
		m := draft()
		change(m)
		blank(t).refuses(want, Entry(hub, EventCreated, Payload{Mission: m}))
	}
}

// It has no created event, and a holder that nobody could sign as.
func TestExampleIsAShapeAndNoHistory(t *testing.T) {
	m := example(t)
	original := must(document.Parse("", standardtest.Read(t, "examples", "mission", "home-dinner.json")))
	original = must(original.Edit(map[string]document.Raw{"/routing/providers/0/hedge": nil})) // false, as when it is left out
	equal(t, "hash after a round trip", must(document.Of("", m)).Hash(), original.Hash())
	blank(t).refuses("as a draft", Entry(hub, EventCreated, Payload{Mission: m}))

	s := begin(t, func(ours *Mission) { ours.DecisionRights, ours.Mandate = m.DecisionRights, m.Mandate })
	d7 := m.Decisions[6]
	d7.Basis = OwnRight
	s.refuses("for the household_human to decide", decision(hub, d7))
	s.refuses("not among the parties", call(m.Assessments[0].By, "estimate", "k"))
}

func TestReadiness(t *testing.T) {
	s := begin(t, func(m *Mission) {
		m.Requirements = append(m.Requirements,
			Requirement{ID: "r-dish", Criticality: Required, DecidedBy: string(ChangeDish)},
			Requirement{ID: "r-saffron", Criticality: Preferred}, Requirement{ID: "r-garnish", Criticality: Optional})
		m.Readiness = &Readiness{Requires: []string{"r-dish"}}
	})
	ready := Move(hub, Enriching, Ready, Payload{})
	s.refuses("r-dish is not met", ready)
	s.refuses("but not dropped", verdict("r-dish", Dropped, ""))
	s.refuses("only by a decision", verdict("r-dish", ByFallback, ""))
	s.refuses("only by a decision", verdict("r-saffron", Dropped, ""))
	s.add(decision(mother, Decision{Class: Delay, Basis: Human})).refuses("of its class change_dish", verdict("r-dish", ByFallback, "d-1"))
	s.add(decision(mother, Decision{ID: "d-2", Class: ChangeDish, Basis: Human})).add(verdict("r-dish", ByFallback, "d-2")).add(verdict("r-garnish", Dropped, ""))

	s.refuses("nothing may weaken it", verdict("r-halal", ByFallback, "d-2"))
	s.refuses("nothing may weaken it", verdict("r-halal", Dropped, "d-2"))
	s.fork().add(verdict("r-halal", Violated, "")).refuses("r-halal is not satisfied", ready)
	s.fork().do(hub, EventCustom, Payload{Unplan: true}).refuses("has not passed a plan", ready)
	s.fork().do(hub, EventCustom, Payload{Plan: &Plan{VerifiedBy: planner}}).refuses("has not passed a plan", ready)
	s.fork().add(asking(s.Ask(question("q-1", Delay), "no", five))).refuses("no answer yet", ready)
	s.refuses("not in the mandate", Entry(hub, EventCustom, Payload{Plan: &Plan{Chores: []string{"fetch_supplies"}}}))

	s.add(ready).refuses("goes back to enriching", Entry(hub, EventCustom, Payload{Plan: &Plan{VerifiedBy: kernel}}))
	s.fork().add(verdict("r-halal", Violated, "")).refuses("r-halal is not satisfied", Move(hub, Ready, Committed, Payload{}))
	s.walk(Committed).refuses("that the kernel has passed", Entry(hub, EventCustom, Payload{Plan: &Plan{}}))
}

func TestUnknownSectionsArePassedOn(t *testing.T) {
	const odd = `{"a":[1,null,"é"]}`
	s := begin(t, func(m *Mission) {
		m.Extensions = document.Extensions{"x-maker": document.Raw(odd)}
		m.Header.Extensions = m.Extensions
	})
	section := func(name string) ledger.Entry {
		return Entry(grocer, EventCustom, Payload{Sections: map[string]document.Raw{name: document.Raw(odd)}})
	}
	s.add(section("x-loyalty")).add(changed(offer(grocer, "c-1", Advisory), func(p *Payload) { p.Contribution.Extensions = s.Header.Extensions }))
	doc := must(document.Of("", s.Document()))
	for _, pointer := range []string{"/x-maker", "/header/x-maker", "/x-loyalty", "/contributions/0/x-maker"} {
		equal(t, pointer, string(must(document.Parse("", doc.At(pointer))).Canonical()), odd)
	}
	for _, name := range []string{"x-maker", "x-loyalty", "x-charges", "x-summaries", "state"} {
		s.refuses("or is taken", section(name))
	}
}

func TestDeepPayloadCannotMakeALogUnreadable(t *testing.T) {
	nested := func(levels int) ledger.Entry {
		return changed(offer(grocer, "c-1", Advisory), func(p *Payload) {
			p.Contribution.Body = document.Raw(strings.Repeat("[", levels) + strings.Repeat("]", levels))
		})
	}
	s := begin(t)
	s.refuses("levels deep", nested(mostDepth-1))
	if _, err := document.Of("", s.add(nested(mostDepth-2)).bundle()); err != nil {
		t.Error(err)
	}
}

func TestAmendments(t *testing.T) {
	s := begin(t, func(m *Mission) {
		m.Requirements = append(m.Requirements, Requirement{ID: "r-time", What: "19:30", Criticality: Required, Status: Satisfied})
		m.Budgets[0].Thresholds = []Threshold{{At: 0.5, Action: "notify"}}
	}).add(meters(reading("cost", Commit, usd("12.00"))))
	amend := func(by string, a Amendment) ledger.Entry {
		a.Intent.Summary = document.LangMap{"en": "Supper"}
		return Entry(by, EventCustom, Payload{Amendment: &a})
	}
	limit := func(amount string) []Rebudget { return []Rebudget{{ID: "cost", Limit: RawOf(usd(amount))}} }
	s.refuses("may not write amendment", amend(hub, Amendment{}))
	s.refuses("may not write amendment", amend(grocer, Amendment{}))
	s.refuses("takes authority", amend(child, Amendment{Budgets: limit("99.00")}))
	s.refuses("over the limit", amend(mother, Amendment{Budgets: limit("11.99")}))
	s.refuses("is critical", amend(mother, Amendment{Requirements: []Requirement{{ID: "r-halal", Criticality: Optional}}}))
	s.refuses("first three priorities", amend(mother, Amendment{Intent: Intent{Priorities: []string{"cost"}}}))
	s.fork().walk(Ready).refuses("cannot be amended", amend(mother, Amendment{}))

	s.add(amend(mother, Amendment{Budgets: limit("30"), Requirements: []Requirement{{ID: "r-time", What: "20:00", Criticality: Required, Status: Satisfied}}}))
	equal(t, "summary", s.Intent.Summary["en"], "Supper")
	equal(t, "spending limit", s.Mandate.SpendingLimit.Amount, "30")
	equal(t, "thresholds fired at 12 of 30", len(s.Budgets[0].Status.Fired), 0)
	equal(t, "the new time", s.Requirement("r-time").Status, Unmet)
	equal(t, "the plan carries over", s.Plan != nil, true)
	equal(t, "by", s.Amendments[0].By, mother)
	equal(t, "the plan is dropped", s.add(amend(father, Amendment{Replan: true})).Plan == nil, true)
}

func TestAdaptations(t *testing.T) {
	s := begin(t).walk(Ready, Committed, Executing)
	adapt := func(by, status, approval string, same bool) ledger.Entry {
		return Entry(by, EventCustom, Payload{Adaptation: &Adaptation{
			ID: "a-" + status, For: []string{"g-1"}, Strategy: "simplify_method", By: by, Status: status, ApprovedBy: approval, Deviation: &Deviation{IdentityPreserved: &same},
		}})
	}
	success := Entry(hub, EventCustom, Payload{Outcome: &Outcome{Result: "success"}})
	s.refuses("no degradation", adapt(planner, "proposed", "", true))
	s.add(Move(robot, Executing, Degraded, Payload{})).do(robot, EventCustom, Payload{Degradation: &Degradation{ID: "g-1", Area: "low_light", Severity: "minor"}})
	s.refuses("recipe patch", changed(adapt(planner, "proposed", "", true), func(p *Payload) { p.Adaptation.Patch = document.Raw("{}") }))
	s.add(adapt(planner, "proposed", "", true)).fork().add(success) // a mere proposal costs nothing

	s.add(decision(hub, Decision{Class: AcceptDeviation, Basis: OwnRight}))
	s.refuses("put to use by the holder", adapt(planner, "active", "d-1", true))
	s.refuses("put to use by the holder", adapt(hub, "active", "d-1", false))
	s.add(adapt(hub, "active", "d-1", true)).refuses("success_degraded", success)
}

func TestSummariesHaveNoProvidersText(t *testing.T) {
	m := evening(t).Document()
	for section := range must(document.Of("", m)).Value().(map[string]any) {
		if !strings.HasPrefix(section, "x-") && !slices.Contains([]string{"cookwala", "id", "state", "ledger"}, section) && m.Summaries[section]["en"] == "" {
			t.Errorf("%s has no summary", section)
		}
	}
	if text := string(RawOf(m.Summaries)); strings.Contains(text, "on the way") || strings.Contains(text, "%!") {
		t.Error(text)
	}
}
