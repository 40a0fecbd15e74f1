package provider

import (
	"context"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// An account is of one fee, or one piece of work. It is named by what a dispute would be about.
type account struct {
	// Task is what a fee was for, and empty if that was carrying.
	Task wire.Task `json:"task,omitzero"`
	// Work is the supplier's id. Late says that it was seen undelivered after its time.
	Work string `json:"work,omitzero"`
	Late bool   `json:"late,omitzero"`
	// Paid is the most that can be refunded, and Refunds what has been, by dispute.
	Paid    *document.Money           `json:"paid,omitzero"`
	Refunds map[string]document.Money `json:"refunds,omitzero"`
	Expires time.Time                 `json:"expires"`
}

// The limits on accounts.
const (
	MostAccounts       = 100_000
	MostAccountsOfHome = 1_000
	// AccountLife is how long a fee or a delivery can be disputed.
	AccountLife = 30 * 24 * time.Hour
	// BarLife is how long a key that was cancelled unused is barred. It outlasts any offer.
	BarLife     = 24 * time.Hour
	mostRefunds = 10
)

var accounts = Book[account]{Kind: "account", Most: MostAccounts, MostInGroup: MostAccountsOfHome}

// amend changes the account of something in a letter's Mission, and opens one if there is none.
func (p *Party) amend(ctx context.Context, l *wire.Letter, about string, change func(*account) error) error {
	store, id := p.config.Store, nameIn(l, about)
	return store.Write(ctx, func(ctx context.Context) error {
		a, err := accounts.Get(ctx, store, id)
		if err != nil {
			return err
		} else if a == nil {
			a = &account{Expires: p.config.Now().Add(BarLife)}
		}
		if err := change(a); err != nil {
			return err
		}
		return accounts.Put(ctx, store, Record{ID: id, Group: Digest(l.Holder), Expires: a.Expires}, a)
	})
}

// fee returns the party's, and whether it has one that a call's token covers.
func (p *Party) fee(c *call) (_ decimal.Decimal, due bool) {
	last := c.chain.Last()
	fee, err := market.Amount(p.config.Terms.Fee, last.Budget.Currency)
	allowed, _ := last.Allowance() // the token has been verified
	return fee, err == nil && fee.IsPositive() && !fee.GreaterThan(allowed)
}

// charge books any fee that is due for a letter, once however often it comes.
func (p *Party) charge(ctx context.Context, c *call, l *wire.Letter, task wire.Task) ([]ledger.Entry, error) {
	if _, due := p.fee(c); !due {
		return nil, nil
	}
	fee := p.config.Terms.Fee
	err := p.amend(ctx, l, l.Key, func(a *account) error {
		if a.Paid == nil {
			a.Task, a.Paid, a.Expires = task, fee, p.config.Now().Add(AccountLife)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return []ledger.Entry{entry(mission.EventCustom, mission.Payload{Charge: &mission.Charge{Key: l.Key, Amount: *fee}})}, nil
}

// settle rules on a dispute by the party's own records. The same dispute again gets the same refund.
func (p *Party) settle(ctx context.Context, r *Request) ([]ledger.Entry, error) {
	var d mission.Dispute
	if err := r.View(&d); err != nil {
		return nil, err
	}
	claim, err := market.Amount(&d.Claim, d.Claim.Currency)
	if err != nil || d.Provider != p.ID() || d.ID != r.About {
		return nil, mission.Failuref("invalid_input", "the dispute is not the letter's, is with another provider, or claims no amount")
	}
	ruling := &mission.Ruling{Dispute: d.ID, Text: "We have no record of a fee or a delivery by that name."}
	known, err := accounts.Get(ctx, p.config.Store, r.Name(d.About))
	var work *Work
	if supplier, supplies := p.config.Role.(Supplier); err == nil && known != nil && known.Work != "" && supplies {
		work, err = supplier.Look(ctx, known.Work)
	}
	if err == nil && known != nil {
		err = p.amend(ctx, r.Letter, d.About, func(a *account) error {
			owed, why := a.judge(&d, work, r.Now)
			if refund, before := a.Refunds[d.ID]; before {
				ruling.Refund, ruling.Text = &refund, "This has been refunded."
			} else if ruling.Text = why; owed {
				a.refund(ruling, claim, d.Claim.Currency)
			}
			return nil
		})
	}
	return []ledger.Entry{entry(mission.EventCustom, mission.Payload{Ruling: ruling})}, err
}

func (a *account) judge(d *mission.Dispute, w *Work, now time.Time) (owed bool, why string) {
	switch {
	case d.Reason == "unsafe" && a.Task == wire.Plan:
		return true, "The fee for advice that the home's kernel has vetoed is refunded."
	case d.Reason == "unsafe" || w == nil:
		return false, "Only a late delivery and vetoed advice are refunded by rule, and this is neither. Take it up with the operator."
	case w.State != Booked && w.State != Delivered:
		return false, "Nothing was delivered, so nothing is owed and there is nothing to refund."
	case a.Late || w.isLate(now):
		return true, fmt.Sprintf("It was due by %s and was late, so the fee for delivery is refunded.", document.TimestampOf(w.Due))
	}
	return false, fmt.Sprintf("It was due by %s, and by our records is not late. Take anything else up with the operator.", document.TimestampOf(w.Due))
}

// refund gives as much of a claim as is left of what was paid.
func (a *account) refund(r *mission.Ruling, claim decimal.Decimal, currency string) {
	left, _ := market.Amount(a.Paid, currency) // in another currency, nothing was paid
	for _, given := range a.Refunds {
		left = left.Sub(decimal.RequireFromString(given.Amount))
	}
	amount := decimal.Min(left, claim)
	if !amount.IsPositive() || len(a.Refunds) >= mostRefunds {
		r.Text = "Nothing that was paid for it in that currency is left to refund."
		return
	}
	if r.Refund = new(market.Money(amount, currency)); a.Refunds == nil {
		a.Refunds = map[string]document.Money{}
	}
	a.Refunds[r.Dispute] = *r.Refund
}
