package trust

import "strings"

// A Decision is the answer to an agent that asks to act under a mandate. The
// agent may go ahead alone only if it is Allowed and needs no confirmation.
type Decision struct {
	Allowed bool `json:"allowed"`
	// NeedsConfirmation sends the agent back to its principal. For an act that
	// is not allowed, only a new mandate will do.
	NeedsConfirmation bool        `json:"needsConfirmation"`
	Reasons           []Objection `json:"reasons"`
}

// Deny returns the decision that an act is not allowed.
func Deny(reasons ...Objection) Decision {
	return Decision{NeedsConfirmation: true, Reasons: reasons}
}

// Explain gives the decision in plain words.
func (d Decision) Explain() string {
	switch {
	case d.Allowed && d.NeedsConfirmation:
		return "the mandate allows this once its principal confirms it"
	case d.Allowed:
		return "the mandate allows this"
	}
	words := make([]string, len(d.Reasons))
	for i, objection := range d.Reasons {
		words[i] = objection.Explain()
	}
	return strings.Join(words, "; ")
}

// An Objection is why a mandate does not cover an act: one of the constants
// below, or the [Reason] that its signature fails for.
type Objection string

// The objections to an act.
const (
	AlwaysConfirm      Objection = "always_confirm"
	ScopeMissing       Objection = "scope_missing"
	MandateExpired     Objection = "expired"
	UnreadableExpiry   Objection = "invalid_timestamp"
	ProviderNotAllowed Objection = "provider_not_allowed"
	OverCap            Objection = "over_cap"
	BadAmount          Objection = "bad_amount"
	CurrencyMismatch   Objection = "currency_mismatch"
	InvalidMandate     Objection = "invalid_mandate"
	WrongAgent         Objection = "wrong_agent"
	MandateRevoked     Objection = "revoked"
)

var objections = map[Objection]string{
	AlwaysConfirm:      "no mandate covers what is irreversible or overrides safety",
	ScopeMissing:       "the action is not among the mandate's scopes",
	MandateExpired:     "the mandate has expired",
	UnreadableExpiry:   "a date on the mandate or its key cannot be read",
	ProviderNotAllowed: "the provider is unnamed or not one that the mandate lists",
	OverCap:            "the amount is above the cap for one order, or above what is left of the total",
	BadAmount:          "the amount is missing, negative or not a plain decimal such as 12.50",
	CurrencyMismatch:   "the currency is not that of the mandate's caps",
	InvalidMandate:     "the mandate is not a valid AgentMandate",
	WrongAgent:         "the mandate was given to another agent",
	MandateRevoked:     "the mandate has been revoked",
}

// Explain gives the objection in plain words.
func (o Objection) Explain() string {
	if words, ok := objections[o]; ok {
		return words
	}
	return "the mandate is not signed by a trusted key of its principal: " + Reason(o).Explain()
}
