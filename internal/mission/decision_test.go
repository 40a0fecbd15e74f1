package mission

import (
	"errors"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
)

func withRightsOfTheExample(t *testing.T) *story {
	t.Helper()
	published := example(t)
	published.DecisionRights[3].Who = []string{arbiter} // someone whose key we have
	return begin(t, func(m *Mission) { m.DecisionRights, m.Escalation = published.DecisionRights, published.Escalation })
}

func TestLimitsOfTheExample(t *testing.T) {
	s := withRightsOfTheExample(t)
	for name, tc := range map[string]struct {
		by     string
		class  Class
		impact *Impact
		alone  bool
	}{
		"saffron":            {arbiter, SubstituteIngredient, &Impact{ExtraCost: usd("3.50")}, false},
		"saffron on sale":    {arbiter, SubstituteIngredient, &Impact{ExtraCost: usd("1.00")}, true},
		"turmeric":           {arbiter, SubstituteIngredient, &Impact{Quality: "minor"}, true},
		"a noticeable loss":  {arbiter, SubstituteIngredient, &Impact{Quality: "noticeable"}, false},
		"a loss of no grade": {arbiter, SubstituteIngredient, &Impact{Quality: "ruinous"}, false},
		"a cost of no size":  {arbiter, SubstituteIngredient, &Impact{ExtraCost: usd("1e-999999999")}, false},
		"another currency":   {arbiter, SubstituteIngredient, &Impact{ExtraCost: &document.Money{Amount: "0.50", Currency: "KWD"}}, false},
		"no impact given":    {arbiter, SubstituteIngredient, nil, false},
		"not the arbiter":    {grocer, SubstituteIngredient, &Impact{}, false},
		"4 minutes":          {hub, Delay, &Impact{Delay: "PT4M"}, true},
		"16 minutes":         {hub, Delay, &Impact{Delay: "PT16M"}, false},
		"the same dish":      {hub, AcceptDeviation, &Impact{IdentityPreserved: new(true)}, true},
		"maybe another dish": {hub, AcceptDeviation, &Impact{}, false},
		"no right at all":    {hub, HandoffTask, &Impact{}, false},
	} {
		if err := s.fork().try(decision(tc.by, Decision{Class: tc.class, Basis: OwnRight, Impact: tc.impact})); (err == nil) != tc.alone {
			t.Errorf("%s: %v", name, err)
		}
		s.fork().add(decision(mother, Decision{Class: tc.class, Basis: Human, Impact: tc.impact}))
	}
	s.refuses("has verified", decision(arbiter, Decision{Class: SubstituteIngredient, Basis: OwnRight, Impact: &Impact{}, VerifiedBy: kernel}))
}

func TestWhoMayDecide(t *testing.T) {
	s := begin(t, func(m *Mission) {
		m.DecisionRights = []Right{{Class: ChangeDish, Decider: ByNamedHuman, Who: []string{mother}}}
	})
	s.refuses("only the safety kernel", decision(mother, Decision{Class: DiscardFood, Basis: Human}))
	s.refuses("only the safety kernel", decision(grocer, Decision{Class: DiscardFood, Basis: KernelVeto}))
	s.fork().add(decision(kernel, Decision{Class: DiscardFood, Basis: KernelVeto}))
	s.refuses("names someone else", decision(father, Decision{Class: ChangeDish, Basis: Human}))
	s.refuses("outside this person's authority", decision(child, Decision{Class: SpendMore, Basis: Human}))
	s.fork().add(decision(child, Decision{Class: DropOptional, Basis: Human}))
	s.refuses("on the basis \"human\"", decision(grocer, Decision{Class: SpendMore, Basis: Human}))
	s.refuses("whoever made it", changed(decision(grocer, Decision{Class: SpendMore, Basis: Human}), func(p *Payload) { p.Decision.By = mother }))
}

func TestQuorum(t *testing.T) {
	s := begin(t).add(remark(grocer)).add(remark(planner)).add(remark(courier)).add(remark(robot))
	voted := func(votes ...Vote) ledger.Entry {
		return decision(hub, Decision{Class: AcceptOffer, Basis: QuorumMet, Votes: votes})
	}
	yes := func(by string) Vote { return Vote{By: by, Choice: "yes"} }
	s.refuses("has 1 of 2 votes", voted(yes(grocer), Vote{By: planner, Choice: "no"}))
	s.refuses("is repeated", voted(yes(grocer), yes(grocer)))
	s.refuses("nothing signed", voted(yes(grocer), yes(stranger)))
	s.refuses("of at most 3", voted(yes(grocer), yes(planner), yes(courier), yes(robot)))
	s.refuses("for the quorum to decide", decision(hub, Decision{Class: AcceptOffer, Basis: OwnRight}))
	s.add(asking(s.Ask(question("q-1", AcceptOffer), "no", five)))
	s.refuses("for a person to answer", changed(voted(yes(grocer), yes(planner)), func(p *Payload) { p.Decision.Question = "q-1" }))
	s.add(voted(yes(grocer), yes(planner), Vote{By: courier, Choice: "no"}))
}

func TestUnansweredQuestionOfTheExample(t *testing.T) {
	s := withRightsOfTheExample(t)
	q := s.Ask(question("q-1", SpendMore), "no", five)
	equal(t, "to", q.To, "household:parent")
	lapse := func(choice string) ledger.Entry {
		return decision(hub, Decision{Class: SpendMore, Basis: TimedOut, Question: "q-1", Choice: choice})
	}
	answer := decision(father, Decision{ID: "d-2", Class: SpendMore, Basis: Human, Question: "q-1"})
	s.add(asking(q)).now = five.Add(10*time.Minute - time.Second)
	s.refuses("when its time is up", lapse("cheaper_mode"))
	s.refuses("not an option", decision(father, Decision{Class: SpendMore, Basis: Human, Question: "q-1", Choice: "maybe"}))
	equal(t, "open after an answer", s.fork().add(answer).OpenQuestion(), nil)

	s.now = five.Add(10 * time.Minute)
	s.refuses("own default", lapse("yes"))
	equal(t, "a late answer", errors.Is(s.add(lapse("cheaper_mode")).try(answer), ErrAnswered), true)

	// The example gives this right no timeout.
	q = s.Ask(question("q-2", AbortMission), "no", five)
	equal(t, "wait", q.Until.Sub(five), DefaultTimeout)
	equal(t, "default", q.Default, "no")
}

func TestLadder(t *testing.T) {
	aunt, neighbour := Person("aunt"), Person("neighbour")
	s := begin(t, func(m *Mission) {
		m.DecisionRights = []Right{
			{Class: Delay, Decider: ByHousehold, Timeout: "PT2M", OnTimeout: "escalate"},
			{Class: ChangeDish, Decider: ByHousehold, Timeout: "PT0S", OnTimeout: "abort"},
		}
		m.Escalation = []Rung{
			{Level: 0, To: "holder"}, {Level: 3, To: father, WaitFor: "PT5M", Then: aunt}, {Level: 1, To: mother},
			{Level: 2, To: child, When: []string{"drinks"}}, {Level: 5, To: neighbour, Then: "take_default"}, {Level: 6, To: Person("late")},
		}
	})
	q, climbs := s.Ask(question("q-1", Delay), "no", five), true
	for _, want := range []struct {
		to      string
		minutes float64
	}{{mother, 2}, {father, 5}, {aunt, 2}, {neighbour, 2}} {
		equal(t, "climbs", climbs, true)
		equal(t, "to", s.add(asking(q)).Question("q-1").To, want.to)
		equal(t, "wait for "+want.to, q.Until.Sub(s.now).Minutes(), want.minutes)
		s.refuses("not going up the ladder", asking(q))
		s.now = q.Until
		q, climbs = s.Escalate(q, s.now)
	}
	equal(t, "climbs past take_default", climbs, false)
	s.add(decision(hub, Decision{Class: Delay, Basis: TimedOut, Question: "q-1", Choice: "no"}))

	q = s.Ask(question("q-2", ChangeDish), "no", s.now)
	_, climbs = s.add(asking(q)).Escalate(q, q.Until)
	equal(t, "climbs with onTimeout abort", climbs, false)
	equal(t, "default", q.Default, "abort")
}
