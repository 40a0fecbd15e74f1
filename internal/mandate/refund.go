package mandate

import (
	"context"
	"errors"

	"github.com/shopspring/decimal"
)

// Refund takes back the charge that an agent has made under a key, if there is one,
// as though it had never been made. The key is then free, so the caller must have
// recorded that its order is over. No agent may ask for this.
func (o *Office) Refund(ctx context.Context, agent, key string) error {
	return o.RefundRest(ctx, agent, key, "0")
}

// RefundRest is Refund for a charge of which some has been used. That much stays in
// the total for good, up to the whole charge. Calling it again changes nothing.
func (o *Office) RefundRest(ctx context.Context, agent, key, used string) error {
	return o.Store.RefundMandate(ctx, agent, key, func(account Account, c *Charge) (string, error) {
		amount, errAmount := decimal.NewFromString(c.Amount)
		kept, errKept := decimal.NewFromString(used)
		if err := errors.Join(errAmount, errKept); err != nil {
			return "", err
		}
		rest := amount
		if kept.IsPositive() {
			rest = amount.Sub(decimal.Min(kept, amount))
		}
		return add(account.Spent[c.Currency], rest.Neg().StringFixed(-rest.Exponent()))
	})
}
