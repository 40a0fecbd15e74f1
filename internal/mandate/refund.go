package mandate

import (
	"context"

	"github.com/shopspring/decimal"
)

// Refund takes back the charge that an agent has made under a key, if there is one,
// as though it had never been made. The key is then free, so the caller must have
// recorded that its order is over. No agent may ask for this.
func (o *Office) Refund(ctx context.Context, agent, key string) error {
	return o.Store.RefundMandate(ctx, agent, key, func(account Account, c *Charge) (string, error) {
		amount, err := decimal.NewFromString(c.Amount)
		if err != nil {
			return "", err
		}
		return add(account.Spent[c.Currency], amount.Neg().StringFixed(-amount.Exponent()))
	})
}
