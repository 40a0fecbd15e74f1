package mission

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
)

// Terms are a provider's, as the holder has accepted them. The event's signature is the acceptance.
type Terms struct {
	Provider string `json:"provider"`
	// Hash is that of the terms in the provider's advert.
	Hash string `json:"hash" is:"hash"`
	// Fee is the most that one call may cost. With none, calls are free.
	Fee *document.Money `json:"fee,omitzero"`
	// RespondWithinS is the service level.
	RespondWithinS float64 `json:"respondWithinS,omitzero"`
	// Version is the one of the wire format that the two have agreed on.
	Version string `json:"version"`
	// Insurer has issued an insurance credential that the holder has verified.
	Insurer string    `json:"insurer,omitzero"`
	At      time.Time `json:"at,omitzero"`
}

// A Charge is a provider's fee for one call.
type Charge struct {
	// Key is the call's, so that a retry is not charged again.
	Key      string         `json:"key" maxLength:"128"`
	Amount   document.Money `json:"amount"`
	Provider string         `json:"provider,omitzero"`
	At       time.Time      `json:"at,omitzero"`
}

// Billable reports whether a fee may be charged for a call with a task. Following up on work is free.
func Billable(task string) bool {
	return slices.Contains([]string{"plan", "estimate", "quote", "carry"}, task)
}

// A Dispute is the home's claim against a provider.
type Dispute struct {
	ID       string `json:"id"`
	Provider string `json:"provider"`
	// About is a contribution, or the key of a call.
	About  string         `json:"about"`
	Reason string         `json:"reason" enum:"late,unsafe,other"`
	Text   string         `json:"text,omitzero" maxLength:"500"`
	Claim  document.Money `json:"claim"`
	Ruling *Ruling        `json:"ruling,omitzero"`
}

// A Ruling is a provider's answer to a dispute. With no refund it is a refusal.
type Ruling struct {
	Dispute string          `json:"dispute"`
	Refund  *document.Money `json:"refund,omitzero"`
	Text    string          `json:"text,omitzero" maxLength:"500"`
}

// TermsOf returns those that were last accepted from a provider, or nil.
func (m *Mission) TermsOf(provider string) *Terms {
	for i, t := range slices.Backward(m.Terms) {
		if t.Provider == provider {
			return &m.Terms[i]
		}
	}
	return nil
}

// Charged returns a provider's charge for a call, or nil.
func (p *Projection) Charged(provider, key string) *Charge {
	return lookUp(p, "charge of "+provider, key, p.Charges)
}

// Fees is what providers have charged so far.
func (p *Projection) Fees() decimal.Decimal { return p.charged[""] }

func (p *Projection) acceptTerms(e *Event, t Terms) error {
	t.At = e.Time
	p.index[name{"terms", t.Provider}], p.Terms = len(p.Terms), append(p.Terms, t)
	return nil
}

func (p *Projection) charge(e *Event, c Charge) error {
	terms := lookUp(p, "terms", e.Actor, p.Terms)
	if terms == nil || terms.Fee == nil || e.Chain == nil || p.Routing == nil {
		return errors.New("a provider charges under a token, and only a fee that the holder has accepted")
	} else if call := lookUp(p, "call to "+e.Actor, c.Key, p.Views); call == nil {
		return fmt.Errorf("no call with the key %.40q was made to this provider", c.Key)
	} else if !Billable(call.Task) {
		return fmt.Errorf("there is no fee for the task %.40q", call.Task)
	}
	amount, err := market.Amount(&c.Amount, terms.Fee.Currency)
	if err != nil {
		return err
	}
	// Each cap is an account: all fees together, and those under each link of the token.
	caps := map[string]*document.Money{"": p.Routing.Budget}
	for _, link := range e.Chain {
		caps[link.Issuer+" "+link.ID] = &link.Budget // an issuer picks its own ids, and could pick another's
	}
	if fee, err := market.Amount(terms.Fee, c.Amount.Currency); err != nil || amount.GreaterThan(fee) {
		return fmt.Errorf("the charge of %s is more than the fee that was accepted", c.Amount.Amount)
	}
	for account, most := range caps {
		p.charged[account] = p.charged[account].Add(amount)
		if limit, err := market.Amount(most, c.Amount.Currency); err != nil || p.charged[account].GreaterThan(limit) {
			return fmt.Errorf("the charge of %s is over the budget of the token, or that for all fees", c.Amount.Amount)
		}
	}
	c.Provider, c.At = e.Actor, e.Time
	if err := add(p, "charge of "+e.Actor, c.Key, &p.Charges, c); err != nil {
		return err
	}
	return p.spend(e, amount, c.Amount.Currency, c.Key)
}

// spend books money against the first cost budget, if there is one.
func (p *Projection) spend(e *Event, amount decimal.Decimal, currency, ref string) error {
	i := slices.IndexFunc(p.Budgets, func(b Budget) bool { return b.Kind == "cost" })
	if i < 0 {
		return nil
	}
	return p.meter(e, []Meter{{Budget: p.Budgets[i].ID, Kind: Spend, Amount: RawOf(market.Money(amount, currency)), Ref: ref}})
}

func (p *Projection) dispute(_ *Event, d Dispute) error {
	if _, err := market.Amount(&d.Claim, d.Claim.Currency); err != nil {
		return err
	} else if d.Ruling != nil || lookUp(p, "terms", d.Provider, p.Terms) == nil {
		return errors.New("a dispute has no ruling yet, and is with a provider of this Mission")
	}
	return add(p, "dispute", d.ID, &p.Disputes, d)
}

func (p *Projection) rule(e *Event, r Ruling) error {
	d := lookUp(p, "dispute", r.Dispute, p.Disputes)
	if d == nil || d.Provider != e.Actor || d.Ruling != nil {
		return fmt.Errorf("this provider has no open dispute %.40q", r.Dispute)
	}
	if d.Ruling = &r; r.Refund == nil {
		return nil
	}
	claim, _ := market.Amount(&d.Claim, d.Claim.Currency)
	refund, err := market.Amount(r.Refund, d.Claim.Currency)
	if err != nil || refund.GreaterThan(claim) {
		return errors.New("a refund is in the claim's currency, and no more than the claim")
	}
	return p.spend(e, refund.Neg(), d.Claim.Currency, d.ID)
}
