package trust

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
)

// An Act is something that an agent wants to do. It is a payment if it orders
// groceries or has an amount.
type Act struct {
	// Action is a [Scope], or "irreversible" or "safety_override".
	Action string
	// Amount is a plain decimal such as "12.50". With no Currency it is taken to
	// be in that of the caps.
	Amount, Currency string
	Provider         string
}

// Usage is what has been done under a mandate so far. The zero value is nothing.
type Usage struct {
	// Spent holds the total of all payments for each currency.
	Spent map[string]string
	// Providers have been paid before.
	Providers []string
}

// Check says whether the mandate's terms cover act, given what has been used.
// It looks at neither the signature nor who is asking.
func (m *AgentMandate) Check(act Act, used Usage, now time.Time) Decision {
	if act.Action == "irreversible" || act.Action == "safety_override" {
		return Deny(AlwaysConfirm)
	}
	var reasons []Objection
	if !slices.Contains(m.Scopes, Scope(act.Action)) {
		reasons = append(reasons, ScopeMissing)
	}
	if expires, err := m.Expires.Value(); err != nil {
		reasons = append(reasons, UnreadableExpiry)
	} else if now.After(expires) {
		reasons = append(reasons, MandateExpired)
	}
	if act.involvesProvider() && len(m.AllowedProviders) > 0 && !listed(m.AllowedProviders, act.Provider) {
		reasons = append(reasons, ProviderNotAllowed)
	}
	if objection := m.checkCaps(act, used); objection != "" {
		reasons = append(reasons, objection)
	}
	if len(reasons) > 0 {
		return Deny(reasons...)
	}
	confirm := slices.ContainsFunc(m.ConfirmBefore, func(occasion string) bool { return act.is(occasion, used) })
	return Decision{Allowed: true, NeedsConfirmation: confirm}
}

func (a Act) isPayment() bool { return Scope(a.Action) == ScopeOrderGroceries || a.Amount != "" }

// involvesProvider holds for every payment: money goes to someone, named or not.
func (a Act) involvesProvider() bool { return a.Provider != "" || a.isPayment() }

func listed(providers []string, provider string) bool {
	return provider != "" && slices.Contains(providers, provider)
}

// is reports whether the act is one of the occasions that confirmBefore can name.
func (a Act) is(occasion string, used Usage) bool {
	switch occasion {
	case "any_payment":
		return a.isPayment()
	case "new_provider":
		return a.involvesProvider() && !listed(used.Providers, a.Provider)
	case "sharing_data":
		return Scope(a.Action) == ScopeShareData
	case "diet_or_allergen_change":
		return Scope(a.Action) == ScopeChangeSettings // an act does not say which setting
	}
	return occasion == a.Action
}

// checkCaps returns "" if the act stays within both caps.
func (m *AgentMandate) checkCaps(act Act, used Usage) Objection {
	firstCap := cmp.Or(m.PerOrderCap, m.SpendCap)
	if !act.isPayment() || act.Amount == "" && firstCap == nil {
		return ""
	}
	amount, ok := parseAmount(act.Amount)
	if !ok {
		return BadAmount
	}
	if firstCap == nil {
		return ""
	}
	currency := cmp.Or(act.Currency, firstCap.Currency)
	return cmp.Or(
		checkCap(m.PerOrderCap, amount, currency, "0"),
		checkCap(m.SpendCap, amount, currency, cmp.Or(used.Spent[currency], "0")),
	)
}

func checkCap(limit *document.Money, amount decimal.Decimal, currency, before string) Objection {
	if limit == nil {
		return ""
	}
	most, capOK := parseAmount(limit.Amount)
	spent, spentOK := parseAmount(before)
	switch {
	case !capOK:
		return InvalidMandate
	case !spentOK:
		return BadAmount
	case currency != limit.Currency:
		return CurrencyMismatch
	case spent.Add(amount).GreaterThan(most):
		return OverCap
	}
	return ""
}

// amountSyntax is the standard's Decimal without the sign. It has no exponent,
// with which a dozen bytes could ask for gigabytes of digits.
var amountSyntax = regexp.MustCompile(`^[0-9]{1,15}(\.[0-9]{1,6})?$`)

func parseAmount(s string) (decimal.Decimal, bool) {
	if !amountSyntax.MatchString(s) {
		return decimal.Zero, false
	}
	amount, err := decimal.NewFromString(s)
	return amount, err == nil
}
