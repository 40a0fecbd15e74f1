package market

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
)

// A Buyer judges quotes by what it has not told their providers.
type Buyer struct {
	Verifier
	// Blocked has allergens and other foods, and Certified the schemes that every line needs.
	Blocked, Certified []string
	// Rules, if set, has a say in each offer. It returns "" for one that will do.
	Rules func(Listing) Why
	// Strict leaves out a line that is in doubt, as when no person will look.
	Strict bool
}

// IsDoubt tells what a person may accept from what rules an offer out.
func (w Why) IsDoubt() bool { return w == UnknownAllergens || w == Uncertified || w == Unsure }

// Judge returns what speaks against an offer, if anything does.
func (b *Buyer) Judge(l Listing) (why Why) {
	if b.Rules != nil {
		why = b.Rules(l)
	}
	switch holds, known := l.Offer.Holds(b.Blocked); {
	case holds:
		return HasAllergen
	case why != "" && !why.IsDoubt():
		return why
	case !(&Need{CredentialsRequired: b.Certified}).isVouchedFor(l.Verified):
		return AgainstRule
	case !known:
		return UnknownAllergens
	}
	return why
}

// A Basket is the best that a buyer can take from a quote.
type Basket struct {
	Items []Item `json:"items"`
	Gaps  []Gap  `json:"gaps,omitzero"`
	// Total has the Fee in it.
	Total   document.Money  `json:"total"`
	Fee     *document.Money `json:"fee,omitzero"`
	Minimum *document.Money `json:"minimum,omitzero"`
	// Orderable says that it has something in it, and reaches the minimum.
	Orderable  bool      `json:"orderable"`
	Delivery   Window    `json:"delivery"`
	ValidUntil time.Time `json:"validUntil"`
}

// An Item is a choice that is taken.
type Item struct {
	Choice
	Listing
	Doubt Why `json:"doubt,omitzero"`
}

// Fill takes, for each of a request's lines, the cheapest choice that will do, or
// else the cheapest that is only in doubt.
func (b *Buyer) Fill(q *Checked, lines int) *Basket {
	basket := &Basket{Fee: q.Terms.Fee, Minimum: q.Terms.Minimum, Delivery: q.Terms.Delivery, ValidUntil: q.Until}
	credentials, choices := b.Mark(q.Terms.Credentials, q.Provider, nil), slices.Clone(q.Terms.Choices)
	slices.SortStableFunc(choices, func(x, y Choice) int { return amountOf(x.Price).Cmp(amountOf(y.Price)) })
	for need := range lines {
		var best *Item
		gap := Gap{need, NotSold}
		if i := slices.IndexFunc(q.Terms.Gaps, func(g Gap) bool { return g.Need == need && slices.Contains(providersWhys, g.Why) }); i >= 0 {
			gap = q.Terms.Gaps[i]
		}
		for _, c := range choices {
			if c.Need != need || best != nil && best.Doubt == "" {
				continue
			}
			l := b.List(*q.Terms.Offer(c.OfferID), credentials)
			if gap.Why = b.Judge(l); gap.Why == "" || gap.Why.IsDoubt() && !b.Strict && best == nil {
				best = &Item{c, l, gap.Why}
			}
		}
		if best == nil {
			basket.Gaps = append(basket.Gaps, gap)
		} else {
			basket.Items = append(basket.Items, *best)
		}
	}
	total, enough := q.Price(basket.Choices())
	basket.Total, basket.Orderable = Money(total, q.Total.Currency), enough
	return basket
}

// amountOf is for money that has been checked.
func amountOf(m document.Money) decimal.Decimal { return decimal.RequireFromString(m.Amount) }

// Choices lists what is taken.
func (b *Basket) Choices() (taken []Choice) {
	for _, item := range b.Items {
		taken = append(taken, item.Choice)
	}
	return taken
}

// Doubts counts the items that a person has to accept.
func (b *Basket) Doubts() (n int) {
	for _, item := range b.Items {
		if item.Doubt != "" {
			n++
		}
	}
	return n
}

// Compare orders baskets for one request, the best first: those that can be ordered
// in the currency, then those with fewest lines missing or in doubt, and only then
// the cheapest. Totals in two currencies are never compared.
func Compare(a, b *Basket, currency string) int {
	last := func(so bool) int {
		if so {
			return 1
		}
		return 0
	}
	return cmp.Or(
		last(!a.Orderable)-last(!b.Orderable),
		last(a.Total.Currency != currency)-last(b.Total.Currency != currency),
		cmp.Compare(a.Total.Currency, b.Total.Currency),
		len(a.Gaps)+a.Doubts()-len(b.Gaps)-b.Doubts(),
		len(a.Gaps)-len(b.Gaps),
		amountOf(a.Total).Cmp(amountOf(b.Total)),
	)
}
