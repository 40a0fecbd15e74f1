package provider_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/providertest"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

type rig struct {
	*testing.T
	*providertest.Caller
	town *providertest.Town
	now  time.Time
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, now: time.Date(2026, 10, 4, 15, 0, 0, 0, time.UTC)}
	r.town = &providertest.Town{T: t, Now: func() time.Time { return r.now }}
	r.Caller = r.stranger()
	return r
}

func (r *rig) stranger() *providertest.Caller {
	return providertest.NewCaller(r.T, wire.Client{Transport: r.town}, r.town.Now)
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func usd(amount string) document.Money { return document.Money{Amount: amount, Currency: "USD"} }

func charging(amount string) wire.Terms { return wire.Terms{Fee: new(usd(amount))} }

var dinner = wire.PlanView{Servings: 2, Budget: usd("20.00")}

func planner(err error) provider.Planner {
	return func(context.Context, *wire.PlanView, time.Time) (*wire.Advice, error) {
		return &wire.Advice{Note: "soup"}, err
	}
}

func (r *rig) planner(name string, err error) *providertest.Site {
	return r.town.Site(name).Open(provider.Config{Role: planner(err), Terms: charging("0.30")})
}

func TestALetterIsAnsweredAlikeAfterARestart(t *testing.T) {
	r := newRig(t)
	s := r.planner("planner", nil)
	l := r.Write(&s.Contact, wire.Letter{Task: wire.Plan, About: "rev-1"}, dinner)
	first := r.Want("advice charge:0.30", r.Send(l))
	s.Open(provider.Config{Role: planner(nil), Terms: charging("0.30")})
	again := r.Want("advice charge:0.30", r.Send(l))
	if c := first[0].Contribution; c.ID != again[0].Contribution.ID || c.About != "rev-1" || c.By != s.ID() || again[1].Charge.Key != l.Key {
		t.Errorf("got %+v, and then %+v", c, again[0].Contribution)
	}
	r.now = r.now.Add(2 * provider.AdvertLife)
	for _, budget := range []document.Money{usd("0.29"), {Amount: "9.00", Currency: "EGP"}} {
		r.Budget = budget
		r.Want("advice", r.Ask(&s.Contact, wire.Plan, "rev-2", dinner))
	}
}

func TestACallWithNoAuthorityIsDenied(t *testing.T) {
	r := newRig(t)
	s, other := r.planner("planner", nil), r.planner("other", nil)
	plan := wire.Letter{Task: wire.Plan}
	l := r.Write(&s.Contact, plan, dinner)
	denied := func(why string, call wire.Call) {
		t.Helper()
		doc, err := document.Of("", call)
		r.check(err)
		if _, err := s.Party.Call(t.Context(), doc); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want %q", err, why)
		}
	}
	under := func(token wire.Call) wire.Call {
		return wire.Call{Token: token.Token, Letters: []document.Raw{l.Signed}}
	}
	denied("someone else's", under(r.Call(nil, r.Write(&other.Contact, plan, dinner))))
	denied("does not cover the role", under(r.Call(nil, r.Write(&s.Contact, wire.Letter{Task: wire.Plan, Role: wire.Grocer}, dinner))))
	denied("not from this Mission's holder", r.stranger().Call(nil, l))
	changed := r.Call(nil, l)
	changed.Letters[0] = document.Raw(strings.Replace(string(l.Signed), `"plan"`, `"close"`, 1))
	denied("not signed", changed)
	changed = r.Call(nil, l)
	changed.Token[0] = document.Raw(strings.Replace(string(changed.Token[0]), "1.00", "9.00", 1))
	denied("link 0", changed)
	old := r.Call(nil, l)
	r.now = r.now.Add(time.Hour)
	denied("expired", old)
	s.Store = new(providertest.Memory)
	s.Open(provider.Config{Role: planner(nil)})
	denied("does not open", r.Call(nil, l))
}

func TestAFailureIsASignedMissWithNoCharge(t *testing.T) {
	r := newRig(t)
	s := r.planner("planner", nil)
	for want, l := range map[string]wire.Letter{
		"capability_mismatch": {Task: wire.Plan, Version: "2"},
		"policy_denied":       {Task: wire.Plan, Terms: "sha256:" + strings.Repeat("0", 64)},
	} {
		r.Want(want, r.Send(r.Write(&s.Contact, l, dinner)))
	}
	r.Want("capability_mismatch", r.Ask(&s.Contact, wire.Commit, "", dinner))
	r.Want("invalid_input", r.Ask(&s.Contact, wire.Plan, "", wire.PlanView{}))
	broken := r.planner("broken", errors.New("/var/private is full"))
	if miss := r.Want("internal_error", r.Ask(&broken.Contact, wire.Plan, "", dinner))[0].Miss; strings.Contains(miss.Failure.Message, "private") {
		t.Error(miss.Failure.Message)
	}
}

func TestARequiredCredentialHasToBeTrustedAndTheHoldersOwn(t *testing.T) {
	r := newRig(t)
	issuer, unknown := r.stranger().Signer, r.stranger().Signer
	trusted := issuer.Record().TrustedFor(trust.ForCredentials)
	s := r.town.Site("planner").Open(provider.Config{Role: planner(nil), Require: []string{"tier"}, Keys: func() (trust.Keyring, error) { return trust.Keyring{trusted}, nil }})
	r.Want("subscription_inactive", r.Ask(&s.Contact, wire.Plan, "", dinner))
	for _, c := range []struct {
		issuer, subject *trust.Signer
		want            string
	}{{issuer, r.Signer, "advice"}, {unknown, r.Signer, "subscription_inactive"}, {issuer, unknown, "subscription_inactive"}} {
		key := c.subject.Record()
		sdjwt, err := credential.Issue(c.issuer, credential.Claims{Type: "tier", Subject: key.Owner(), SubjectKey: key, IssuedAt: r.now, Expires: r.now.Add(time.Hour),
			Claims: map[string]document.Raw{"tier": mission.RawOf("plus")}})
		r.check(err)
		r.Present = func(l *wire.Letter) []string {
			shown, err := credential.Present(sdjwt, c.subject, nil, l.To, l.Key, r.now)
			r.check(err)
			return []string{shown}
		}
		r.Want(c.want, r.Ask(&s.Contact, wire.Plan, "", dinner))
	}
}

func TestCarryingNarrowsTheTokenAndTriesLettersInOrder(t *testing.T) {
	r := newRig(t)
	sites := []*providertest.Site{r.planner("unnamed", nil), r.planner("down", nil), r.planner("unable", mission.Failuref("out_of_stock", "none")), r.planner("able", nil), r.planner("spare", nil)}
	var (
		letters []*providertest.Letter
		peers   []remote.Contact
	)
	for _, s := range sites {
		letters, peers = append(letters, r.Write(&s.Contact, wire.Letter{Task: wire.Plan}, dinner)), append(peers, s.Contact)
	}
	r.town.Open(sites[1].Host, nil)
	second := r.town.Site("second").Open(provider.Config{Terms: charging("0.20"), Peers: peers[1:]})
	first := r.town.Site("first").Open(provider.Config{Role: planner(nil), Terms: charging("0.10"), Peers: []remote.Contact{second.Contact}})
	call := r.Call([]string{first.ID(), second.ID()}, letters...)
	call.Retries = 1
	reply := r.Client.HandOn(t.Context(), &first.Contact, call, time.Minute)

	var tried []int
	for _, a := range reply.Attempts {
		tried = append(tried, slices.IndexFunc(peers, func(p remote.Contact) bool { return p.ID() == a.To }))
	}
	if !slices.Equal(tried, []int{0, 1, 1, 2, 3}) || reply.Attempts[0].Failure == nil || len(reply.Charges) != 2 || strings.Contains(r.town.Heard(sites[0].Host), "POST") {
		t.Fatalf("tried %v: %s", tried, mission.RawOf(reply))
	}
	chain, err := r.Want("advice charge:0.30", r.Read(letters[3], reply.Attempts[4]))[0].Token.Links()
	r.check(err)
	if last := chain.Last(); len(chain) != 3 || last.Budget.Amount != "0.70" || last.Hops != 0 || len(last.Providers) != 0 || !last.Expires.Before(chain[0].Expires) {
		t.Errorf("the last link is %+v", last)
	}
	reply = r.Client.HandOn(t.Context(), &first.Contact, r.Call([]string{first.ID(), sites[3].ID()}, letters[4]), time.Minute)
	if a := reply.Attempts; len(a) != 1 || a[0].To != sites[3].ID() || a[0].Failure == nil || reply.Charges != nil {
		t.Errorf("by way of a stranger: %s", mission.RawOf(reply))
	}
}

func dispute(c *providertest.Caller, s *providertest.Site, id, about, reason, claim string) []mission.Payload {
	c.T.Helper()
	return c.Ask(&s.Contact, wire.Settle, id, mission.Dispute{ID: id, Provider: s.ID(), About: about, Reason: reason, Claim: usd(claim)})
}

func TestNoMoreIsRefundedThanWasPaid(t *testing.T) {
	r := newRig(t)
	s := r.planner("planner", nil)
	key := r.Ask(&s.Contact, wire.Plan, "", dinner)[1].Charge.Key
	r.Want("refusal", dispute(r.stranger(), s, "d-1", key, "unsafe", "0.30"))
	r.Want("refusal", dispute(r.Caller, s, "d-1", key, "late", "0.30"))
	for range 2 {
		r.Want("refund:0.20", dispute(r.Caller, s, "d-2", key, "unsafe", "0.20"))
	}
	r.Want("refund:0.10", dispute(r.Caller, s, "d-3", key, "unsafe", "5.00"))
	r.Want("refusal", dispute(r.Caller, s, "d-4", key, "unsafe", "5.00"))
}

func TestABookIsBounded(t *testing.T) {
	book, store := provider.Book[int]{Kind: "n", Most: 3, MostInGroup: 2}, new(providertest.Memory)
	for i, c := range []struct {
		id, group string
		full      bool
	}{{"1", "a", false}, {"2", "a", false}, {"3", "a", true}, {"3", "b", false}, {"4", "c", true}, {"1", "a", false}} {
		if err := book.Put(t.Context(), store, provider.Record{ID: c.id, Group: c.group}, &i); errors.Is(err, provider.ErrFull) != c.full {
			t.Errorf("%v: %v", c, err)
		}
	}
}

func TestAClosureIsCheckedAndLearnedFrom(t *testing.T) {
	r := newRig(t)
	s := r.town.Site("estimator")
	s.Open(provider.Config{Role: &provider.Estimator{Memory: s.Store, Assess: func(learned []provider.Lesson, v *wire.EstimateView) (mission.Assessment, error) {
		return mission.Assessment{Topic: v.Topic, Value: mission.RawOf(40), Method: "historical_stats", Reason: fmt.Sprint(learned)}, nil
	}}})
	estimate := func() *mission.Assessment {
		return r.Want("assessment", r.Ask(&s.Contact, wire.Estimate, "dish", wire.EstimateView{Topic: wire.Duration, Steps: []wire.Step{{Op: "boil", Effort: "idle"}}}))[0].Assessment
	}
	id := estimate().ID
	closing := func(sequencer *trust.Signer, actual float64) []mission.Payload {
		record, _, err := ledger.Sequencer{Signer: sequencer, HashOnly: true}.Append(ledger.Head{Log: r.Mission}, r.Heard[0].Entry(r.now))
		r.check(err)
		return r.Ask(&s.Contact, wire.Close, s.ID(), wire.CloseView{
			Entry: mission.Participant{Who: s.ID(), Final: "fulfilled", Contributions: []string{id}}, Events: []document.Raw{record.Event},
			Scores: []mission.Score{{Assessment: id, Actual: mission.RawOf(actual)}},
		})
	}
	r.Want("invalid_input", closing(r.stranger().Signer, 47))
	r.Want("invalid_input", r.Ask(&s.Contact, wire.Close, s.ID(), wire.CloseView{Entry: mission.Participant{Who: s.ID(), Contributions: []string{id}}}))
	r.Want("receipt", closing(r.Signer, 4000))
	if learned := estimate().Reason; learned != "[]" {
		t.Errorf("it has believed %s", learned)
	}
	r.Want("receipt", closing(r.Signer, 47))
	r.Want("receipt", closing(r.Signer, 47))
	if learned := estimate().Reason; strings.Count(learned, "47}") != 1 {
		t.Errorf("it has learned %s", learned)
	}
}

func decode[T any](r *rig, raw document.Raw) (v T) {
	r.Helper()
	r.check(json.Unmarshal(raw, &v))
	return v
}
