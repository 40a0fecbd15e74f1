package mandate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// The errors of an order that cannot be judged.
var (
	ErrIncomplete = errors.New("a charge needs a key, an amount and a currency of three capitals, such as EUR")
	ErrKeyReused  = errors.New("the key has been used for a different order")
)

// An Order is a payment to be counted against a mandate.
type Order struct {
	Ask
	// Key is the agent's own name for the order, which makes it safe to repeat.
	Key string
	// ConfirmedBy names the person who has confirmed the order, if one has. The
	// caller answers for that.
	ConfirmedBy string
}

// A Charge is an order that has been recorded.
type Charge struct {
	Order
	// Mandate is the mandate's hash.
	Mandate string
	// Total is what the mandate has paid in this currency, this order included.
	Total string
	At    time.Time
}

// A Receipt is the answer to an order. Pay only if it says Charged.
type Receipt struct {
	trust.Decision
	Charged bool `json:"charged"`
	// Spent is the mandate's total just after the charge.
	Spent *document.Money `json:"spent,omitzero"`
}

var currencySyntax = regexp.MustCompile(`^[A-Z]{3}$`)

// Charge checks an order and records it in one step, so that no two orders can
// spend the same money. A confirmation answers the mandate's confirmBefore and
// nothing else. Repeating a recorded order gives its first receipt; an order that
// was not recorded leaves its key free, to be sent again once it is confirmed.
func (o *Office) Charge(ctx context.Context, mandate *document.Document, order Order) (Receipt, error) {
	if order.Key == "" || order.Amount == "" || !currencySyntax.MatchString(order.Currency) {
		return Receipt{}, ErrIncomplete
	}
	judge, err := o.examine(mandate, order.Ask)
	if err != nil {
		return Receipt{}, err
	}
	var receipt Receipt
	hash := Hash(mandate)
	err = o.Store.ChargeMandate(ctx, hash, order.Agent, order.Key, func(account Account, earlier *Charge) (*Charge, error) {
		if earlier != nil {
			earlier.AmongListed = order.AmongListed // which is not stored
			if earlier.Mandate != hash || earlier.Ask != order.Ask {
				return nil, ErrKeyReused
			}
			receipt = earlier.receipt()
			return nil, nil
		}
		receipt = Receipt{Decision: judge(account)}
		if !receipt.Allowed || receipt.NeedsConfirmation && order.ConfirmedBy == "" {
			return nil, nil
		}
		total, err := add(cmp.Or(account.Spent[order.Currency], "0"), order.Amount)
		if err != nil {
			return nil, fmt.Errorf("the total of mandate %s: %w", hash, err)
		}
		charge := &Charge{Order: order, Mandate: hash, Total: total, At: o.Now()}
		receipt = charge.receipt()
		return charge, nil
	})
	if err != nil {
		return Receipt{}, err
	}
	return receipt, nil
}

func (c *Charge) receipt() Receipt {
	return Receipt{Decision: trust.Decision{Allowed: true}, Charged: true, Spent: &document.Money{Amount: c.Total, Currency: c.Currency}}
}

// add keeps the decimal places, so that 7.50 and 2.50 make 10.00.
func add(a, b string) (string, error) {
	x, errA := decimal.NewFromString(a)
	y, errB := decimal.NewFromString(b)
	sum := x.Add(y)
	return sum.StringFixed(-sum.Exponent()), errors.Join(errA, errB)
}
