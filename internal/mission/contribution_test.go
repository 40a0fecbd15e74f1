package mission

import (
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission/grant"
)

func TestLifeCycleOfAContribution(t *testing.T) {
	holder, author, either := []string{hub}, []string{grocer}, []string{hub, grocer}
	allowed := map[Status]map[Status][]string{
		Offered:     {Accepted: holder, Rejected: holder},
		Accepted:    {Promised: author, Withdrawn: either},
		Promised:    {InProgress: author, Fulfilled: either, PartlyFulfilled: either, Unfulfilled: either, Compensated: author, Superseded: holder},
		InProgress:  {Fulfilled: either, PartlyFulfilled: either, Unfulfilled: either, Compensated: author, Superseded: holder},
		Unfulfilled: {Compensated: author, Superseded: holder},
	}
	reached := map[Status]*story{Offered: begin(t).add(offer(grocer, "c-1", BindingOffer))}
	for queue := []Status{Offered}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, to := range from.Values() {
			for _, actor := range []string{hub, grocer, planner} {
				if actor == planner && allowed[from][to] == nil {
					continue
				}
				s := reached[from].fork()
				if err := s.try(step(actor, "c-1", to)); (err == nil) != slices.Contains(allowed[from][to], actor) {
					t.Errorf("%s to %s (by the holder: %v): %v", from, to, actor == hub, err)
				} else if err == nil && reached[to] == nil {
					reached[to], queue = s, append(queue, to)
				}
			}
		}
	}
	equal(t, "statuses", len(reached), len(Offered.Values()))
	for status, s := range reached {
		c := s.Contribution("c-1")
		equal(t, "the body", string(c.Body), string(RawOf(usd("11.70"))))
		equal(t, string(status)+" is outstanding", s.Unsettled() != nil, slices.Contains([]Status{Accepted, Promised, InProgress, Unfulfilled}, status))
	}
}

func TestOffersAndCommitments(t *testing.T) {
	s := begin(t)
	edited := func(change func(*Contribution)) ledger.Entry {
		return changed(offer(grocer, "c-2", Advisory), func(p *Payload) { change(p.Contribution) })
	}
	s.add(offer(grocer, "c-1", BindingOffer)).refuses("is taken", offer(planner, "c-1", Advisory))
	s.refuses("whoever made it", edited(func(c *Contribution) { c.By = planner }))
	s.refuses("status offered", edited(func(c *Contribution) { c.Status = Accepted }))
	s.refuses("does not cover the role", edited(func(c *Contribution) { c.Role = "planner" }))
	s.refuses("idempotency key", changed(step(hub, "c-1", Accepted), func(p *Payload) { p.Step.IdempotencyKey = "" }))
	s.fork().walk(Ready, Committed).refuses("no such offer is accepted", step(hub, "c-1", Accepted))

	s.add(step(hub, "c-1", Accepted))
	s.refuses("a commitment has", changed(step(grocer, "c-1", Promised), func(p *Payload) { p.Step.IdempotencyKey = "another" }))
	s.refuses("a commitment has", changed(step(grocer, "c-1", Promised), func(p *Payload) { p.Step.SLA = nil }))
	s.add(step(grocer, "c-1", Promised)).refuses("cannot become committed", step(grocer, "c-1", Promised))
}

func TestSilenceIsRecordedByTheHolder(t *testing.T) {
	silence := func(by string) ledger.Entry {
		return Entry(by, EventFailed, Payload{Miss: &Miss{Provider: grocer, By: grocer, Failure: Failure{Code: "timeout"}}})
	}
	s := begin(t)
	s.refuses("only the holder", silence(planner))
	equal(t, "author", s.add(silence(hub)).Misses[0].By, hub)
}

func TestWhatATokenLetsAProviderDo(t *testing.T) {
	s := begin(t).add(remark(grocer))
	under := func(by string, token grant.Token) ledger.Entry {
		return changed(remark(by), func(p *Payload) { p.Token = token })
	}
	s.refuses("1 to 8 links", remark(stranger))
	s.refuses("other parties", under(stranger, s.issue(stranger, scope())))
	s.refuses("someone else's", under(planner, s.tokens[grocer]))
	s.refuses("not from this Mission's holder", under(grocer, must(grant.Issue(signers[grocer], s.ID, grocer, scope(), five))))
	s.refuses("another Mission", under(grocer, must(grant.Issue(signers[hub], "m-2", grocer, scope(), five))))
	s.refuses("may not write meters", changed(remark(grocer), func(p *Payload) { p.Meters = []Meter{reading("cost", Spend, usd("-5"))} }))
	s.refuses("may not write facet", facet(grocer))
	s.refuses("may travel 2 hops", call(courier, "carry", "k", grocer, planner))

	narrower := scope()
	narrower.Hops = 0
	passed := under(courier, must(s.tokens[grocer].Delegate(signers[grocer], courier, narrower, five)))
	begin(t, func(m *Mission) { m.Routing.MaxHops = 1 }).refuses("more hops", passed)

	// Both tokens have been verified once by now, which must not excuse them.
	revoked := s.add(passed).fork().do(hub, EventCustom, Payload{Revoke: []string{must(s.tokens[grocer].Links())[0].ID}})
	revoked.refuses("revoked", remark(grocer))
	revoked.refuses("revoked", passed)
	s.now = five.Add(time.Hour)
	s.refuses("expired", remark(grocer))
}

func TestChargesRefundsAndDisputes(t *testing.T) {
	s := begin(t).add(call(grocer, "check", "free"))
	for _, key := range []string{"k1", "k2", "k3"} {
		s.add(call(grocer, "quote", key)).add(call(planner, "plan", key))
	}
	s.refuses("a fee that the holder has accepted", charge(grocer, "k1", "0.10"))
	s.add(terms(grocer, "0.15")).add(terms(planner, "0.15"))
	s.refuses("no call with the key", charge(grocer, "k9", "0.10"))
	s.refuses("no fee for the task", charge(grocer, "free", "0.10"))
	s.refuses("more than the fee", charge(grocer, "k1", "0.16"))
	s.refuses("is not an amount", charge(grocer, "k1", "-0.10"))
	s.refuses("in EUR", changed(charge(grocer, "k1", "0.10"), func(p *Payload) { p.Charge.Amount.Currency = "EUR" }))
	s.add(charge(grocer, "k1", "0.15")).refuses("is taken", charge(grocer, "k1", "0.15"))
	s.add(charge(grocer, "k2", "0.15")).refuses("over the budget", charge(grocer, "k3", "0.01"))   // of its token
	s.add(charge(planner, "k1", "0.15")).refuses("over the budget", charge(planner, "k2", "0.06")) // for all fees
	equal(t, "fees", s.Fees().String(), "0.45")

	dispute := func(by, with string) ledger.Entry {
		return Entry(by, EventCustom, Payload{Dispute: &Dispute{ID: "u-1", Provider: with, About: "k1", Reason: "late", Claim: *usd("0.15")}})
	}
	ruling := func(by string, refund *document.Money) ledger.Entry {
		return Entry(by, EventCustom, Payload{Ruling: &Ruling{Dispute: "u-1", Refund: refund}})
	}
	spent := func(s *story) string { _, tally := s.Budget("cost"); return tally.Spent.String() }
	s.refuses("may not write dispute", dispute(planner, grocer))
	s.refuses("a provider of this Mission", dispute(mother, stranger))
	s.add(dispute(mother, grocer)).refuses("no open dispute", ruling(planner, nil))
	s.refuses("no more than the claim", ruling(grocer, usd("0.16")))
	equal(t, "spent after a refusal", spent(s.fork().add(ruling(grocer, nil))), "0.45")
	equal(t, "spent after a refund", spent(s.add(ruling(grocer, usd("0.10")))), "0.35")
	s.refuses("no open dispute", ruling(grocer, usd("0.05")))
}

// evening is a Mission from its draft to its closing event.
func evening(tb testing.TB) *story {
	tb.Helper()
	s := begin(tb).add(terms(grocer, "0.10")).add(call(grocer, "quote", "k1")).order("c-1").add(charge(grocer, "k1", "0.10"))
	s.add(estimate(planner, "as-1")).add(facet(robot)).add(decision(mother, Decision{Class: SpendMore, Basis: Human}))
	s.add(remark(grocer)).add(step(grocer, "c-1", Fulfilled)).walk(Ready, Committed, Executing, Closing)
	s.do(grocer, EventCustom, Payload{Receipt: &s.Participants()[0]})
	return s.add(Move(hub, Closing, Closed, Payload{Outcome: &Outcome{Result: "success"}})).do(hub, EventClosed, Payload{Closure: &Closure{}})
}

func TestClosure(t *testing.T) {
	closing := Entry(hub, EventClosed, Payload{Closure: &Closure{}, Outcome: &Outcome{Result: "cancelled"}})
	s := begin(t).order("c-1")
	s.refuses("follows a final state", closing)
	s.refuses("only its own entry", Entry(planner, EventCustom, Payload{Receipt: &Participant{Who: grocer}}))
	s.fork().walk(Ready, Committed, Executing, Closing).refuses("c-1 is still committed", Move(hub, Closing, Closed, Payload{}))
	s.walk(Cancelled).refuses("c-1 is still committed", closing)
	s.refuses("only settles", offer(grocer, "c-2", Advisory))
	s.do(grocer, EventCustom, Payload{Receipt: &Participant{Who: grocer, Final: "fulfilled", Contributions: []string{"c-1"}}})
	entry := s.add(step(grocer, "c-1", Compensated)).add(closing).Closure.Participants[0]
	equal(t, "final", entry.Final, "compensated")
	equal(t, "a signature for another ending", entry.Signature, nil)

	s = evening(t)
	equal(t, "head", s.Closure.LedgerHead, s.Head().Hash)
	equal(t, "the grocer has signed", s.Closure.Participants[0].Signature != nil, true)
	s.refuses("the log is closed", remark(hub))
}
