package holder

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// An errand is something to ask of a provider.
type errand struct {
	role  string
	task  wire.Task
	about string
	// round tells apart the askings that are not retries of one another.
	round string
	view  func(to *Provider) (any, error)
	// take judges what a provider has just put on record, and says why it will not do.
	take func(from *Provider) *mission.Failure
}

// A letter is one that is ready to go.
type letter struct {
	wire.Letter
	to        *Provider
	signed    document.Raw
	enclosure *wire.Enclosure
	shown     []string
}

// A dispatch is one call: letters to be tried in order, and those who carry them.
type dispatch struct {
	errand
	letters []*letter
	via     []*Provider
	call    wire.Call
	link    string
	timeout time.Duration
}

// tokenLife is long enough for any call, and for a late word about it.
const tokenLife = 30 * time.Minute

// secret is the same for one Mission and purpose whenever it is asked for, and tells nobody else anything.
func (t *turn) secret(purpose ...any) string {
	mac := hmac.New(sha256.New, t.r.file.Key)
	_, _ = fmt.Fprintln(mac, purpose...) // a hash takes any write
	return fmt.Sprintf("%.16x", mac.Sum(nil))
}

// prepare puts on record what some providers are about to be told, and returns
// the call. It is nil if none of them can be asked, each having had its miss.
func (t *turn) prepare(e errand, via []*Provider, to ...*Provider) *dispatch {
	d := &dispatch{errand: e, via: via, timeout: t.timeout(e.role)}
	var route, addressees []string
	allowance := decimal.Zero
	for _, p := range via {
		route, allowance = append(route, p.ID()), allowance.Add(t.fee(p, e.task))
	}
	for _, p := range to {
		l, failure := t.write(e, p, allowance)
		if failure != nil {
			t.miss(e, p.ID(), failure)
			continue
		}
		d.letters, d.call.Letters = append(d.letters, l), append(d.call.Letters, l.signed)
		addressees, allowance = append(addressees, p.ID()), allowance.Add(t.fee(p, e.task))
	}
	if d.letters == nil || t.err != nil {
		return nil
	}
	first := slices.Concat(route, addressees)[0]
	scope := grant.Scope{Views: []string{e.role}, Providers: []string{}, Hops: len(via), Budget: t.money(allowance), Expires: t.now().Add(tokenLife)}
	if via != nil {
		d.call.Via, scope.Providers = route[1:], slices.Concat(route[1:], addressees)
	}
	var err error
	if d.call.Token, err = grant.Issue(t.s.Signer, t.ID, first, scope, t.now()); !t.must(err) {
		return nil
	}
	links, err := d.call.Token.Links()
	if !t.must(err) {
		return nil
	}
	if d.link = links[0].ID; t.mayRetry(e.role) {
		d.call.Retries = 1
	}
	for _, l := range d.letters {
		t.log(mission.EventView, mission.Payload{View: &mission.View{
			To: l.To, Role: e.role, Task: string(e.task), About: e.about, Shown: l.shown, Via: route, Key: l.Key, Token: d.link,
		}})
	}
	return d
}

// send has no effect on the turn, so that several can be under way.
func (d *dispatch) send(ctx context.Context, c wire.Client) wire.Reply {
	if d.via != nil {
		return c.HandOn(ctx, &d.via[0].Contact, d.call, d.timeout)
	}
	return wire.Reply{Attempts: c.Deliver(ctx, &d.letters[0].to.Contact, d.call, d.timeout)}
}

// write seals a view for one provider. promised is what others may charge for the same call.
func (t *turn) write(e errand, to *Provider, promised decimal.Decimal) (*letter, *mission.Failure) {
	advert, failure := t.agree(to, e.role, e.task.Billable())
	if failure != nil {
		return nil, failure
	} else if failure := t.affords(to, e.task, promised); failure != nil {
		return nil, failure
	}
	l := &letter{to: to, Letter: wire.Letter{
		Kind: "MissionLetter", Version: t.TermsOf(to.ID()).Version, Mission: t.ID, Holder: t.Header.Holder, To: to.ID(), Role: e.role, Task: e.task, About: e.about,
		Key: t.secret("call", to.ID(), e.task, e.about, e.round), Terms: t.TermsOf(to.ID()).Hash, TimeoutS: t.timeout(e.role).Seconds(),
	}}
	view, err := e.view(to)
	if err != nil { // its text may name a fact
		t.s.Log.Warn("a view was withheld", "role", e.role)
		return nil, mission.Failuref("policy_denied", "the home could not release this view")
	}
	raw := mission.RawOf(view)
	var presentations []string
	if e.task.Billable() {
		presentations, l.shown = t.s.present(to, l.Key)
	}
	l.shown = append(membersOf(raw), l.shown...)
	if l.enclosure, err = l.Seal(raw, presentations, advert.EncryptionKey); err != nil {
		return nil, mission.Failuref("invalid_input", "%v", err)
	}
	doc, err := market.Sign(t.s.Signer, l.Letter, t.now())
	if !t.must(err) {
		return nil, mission.Failuref("internal_error", "the letter could not be signed")
	}
	l.signed = doc.Canonical()
	return l, nil
}

// membersOf names what is in a view, with its constraints by type.
func membersOf(view document.Raw) []string {
	var members map[string]document.Raw
	var constraints []wire.Constraint
	if json.Unmarshal(view, &members) == nil && json.Unmarshal(members["constraints"], &constraints) == nil {
		delete(members, "constraints")
		for _, c := range constraints {
			members[c.Type] = nil
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(members))...)
}

// agree reads a provider's advert and signs its terms, if they are those that a
// person has accepted. Work that is under way is seen through on the old terms.
func (t *turn) agree(p *Provider, role string, newWork bool) (*wire.Advert, *mission.Failure) {
	a := t.r.adverts[p.ID()]
	if a == nil || !t.now().Before(a.ValidUntil) {
		var failure *mission.Failure
		if a, failure = t.s.Client.Advert(t.ctx, &p.Contact, t.timeout(role), t.s.Now); failure != nil && failure.Retryable && t.mayRetry(role) {
			t.meterMiss(role)
			a, failure = t.s.Client.Advert(t.ctx, &p.Contact, t.timeout(role), t.s.Now)
		}
		if failure != nil {
			return nil, failure
		}
		t.r.adverts[p.ID()] = a
	}
	version, agreed := wire.Negotiate(a.Versions)
	signed := t.TermsOf(p.ID())
	switch {
	case !agreed:
		return nil, mission.Failuref("capability_mismatch", "it speaks none of the versions %q", wire.Versions)
	case signed != nil && (signed.Hash == a.TermsHash || !newWork):
	case a.TermsHash != p.TermsHash:
		return nil, mission.Failuref("policy_denied", "its terms have changed since the home accepted them; add it again")
	default:
		t.log(mission.EventCustom, mission.Payload{Terms: &mission.Terms{
			Provider: p.ID(), Hash: a.TermsHash, Fee: a.Terms.Fee, RespondWithinS: a.Terms.RespondWithinS, Version: version, Insurer: t.insurer(a),
		}})
	}
	if t.err != nil {
		return nil, mission.Failuref("internal_error", "its terms could not be recorded")
	}
	return a, nil
}

func (t *turn) insurer(a *wire.Advert) string {
	keys, err := t.s.Keys()
	for _, sdjwt := range a.Credentials {
		if c, wrong := credential.VerifyIssued(sdjwt, keys.For(trust.ForCredentials), t.now()); err == nil && wrong == nil && c.Type == "insurance" && c.Subject == a.Provider {
			return c.Issuer
		}
	}
	return ""
}

func (t *turn) timeout(role string) time.Duration {
	if s := t.Slot(role).TimeoutS; s > 0 {
		return time.Duration(s * float64(time.Second))
	}
	return DefaultTimeout
}

// fee is the most that a provider may charge for a task. One in another currency is caught by affords.
func (t *turn) fee(p *Provider, task wire.Task) decimal.Decimal {
	amount, err := market.Amount(p.Terms.Fee, t.brief.Budget.Currency)
	if err != nil || !task.Billable() {
		return decimal.Zero
	}
	return amount
}

func (t *turn) affords(p *Provider, task wire.Task, promised decimal.Decimal) *mission.Failure {
	if p.Terms.Fee == nil || !task.Billable() {
		return nil
	}
	fee, errFee := market.Amount(p.Terms.Fee, t.brief.Budget.Currency)
	most, errMost := market.Amount(t.Routing.Budget, t.brief.Budget.Currency)
	_, cost := t.Budget(CostBudget)
	if due := promised.Add(fee).Add(t.inFlight); errors.Join(errFee, errMost) != nil || t.Fees().Add(due).GreaterThan(most) || cost.Spent.Add(cost.Committed).Add(due).GreaterThan(cost.Limit) {
		return mission.Failuref("budget_exceeded", "its fee is in another currency, or more than is left for fees")
	}
	return nil
}

func (t *turn) money(amount decimal.Decimal) document.Money {
	return market.Money(amount, t.brief.Budget.Currency)
}

// mayRetry reports whether a role's budget of retries has anything left.
func (t *turn) mayRetry(role string) bool {
	b, _ := t.Budget(retryBudgets + role)
	return b != nil && (b.Status == nil || b.Status.Fired == nil)
}

func (t *turn) meterMiss(role string) {
	if b, _ := t.Budget(retryBudgets + role); b != nil {
		t.log(mission.EventCustom, mission.Payload{Meters: []mission.Meter{t.reading(b.ID, mission.Spend, 1, "")}})
	}
}

func (t *turn) reading(budget string, kind mission.MeterKind, amount any, ref string) mission.Meter {
	return mission.Meter{Budget: budget, Kind: kind, Amount: mission.RawOf(amount), Ref: ref, At: document.TimestampOf(t.now()), By: t.Header.Holder}
}

// miss records, in the holder's own name, that a provider brought nothing.
func (t *turn) miss(e errand, provider string, f *mission.Failure) {
	p := mission.Payload{Miss: &mission.Miss{Provider: provider, Role: e.role, Task: string(e.task), About: e.about, Failure: *f}}
	if b, _ := t.Budget(retryBudgets + e.role); b != nil && f.Retryable {
		p.Meters = []mission.Meter{t.reading(b.ID, mission.Spend, 1, provider)}
	}
	t.log(mission.EventFailed, p)
}
