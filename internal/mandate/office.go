// Package mandate decides what an agent may do, and keeps count of what it spends.
//
// A mandate is known by its document hash, which leaves out the signature. So
// signing it again neither refills its caps nor undoes its revocation.
package mandate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/trust"
)

// An Office judges mandates. It keeps nothing itself, so several can share a store.
type Office struct {
	// Keys returns the keys that are trusted to sign mandates.
	Keys func() (trust.Keyring, error)
	// Store may be nil for Check, which then takes every mandate as unused.
	Store Store
	// AcceptUnsigned excuses a signature that is absent, never one that is bad.
	AcceptUnsigned bool
	Now            func() time.Time
}

// An Ask is what an agent wants to do. The members after Agent are those of a [trust.Act].
type Ask struct {
	Agent, Action, Amount, Currency, Provider string
	// After is how long from now the act will begin, when the mandate has to hold still.
	After time.Duration
	// AmongListed is the caller's word that the provider, who is yet to be chosen,
	// will be one that the mandate lists. No agent may say this.
	AmongListed bool
}

// A Store remembers what has happened under each mandate.
type Store interface {
	// MandateAccount returns the zero Account for a hash that it has not seen.
	MandateAccount(ctx context.Context, hash string) (Account, error)
	// ChargeMandate calls decide with the mandate's account and with the charge
	// that the agent has made under key, if any. It records the charge that decide
	// returns, if any. No other writer, in any process, comes between the two.
	ChargeMandate(ctx context.Context, hash, agent, key string, decide func(account Account, earlier *Charge) (*Charge, error)) error
	// RefundMandate removes the charge that the agent has made under key, if any, and
	// sets its mandate's total to what rest returns, as one change.
	RefundMandate(ctx context.Context, agent, key string, rest func(Account, *Charge) (string, error)) error
	// RevokeMandate keeps the first time if it is called again.
	RevokeMandate(ctx context.Context, hash string, at time.Time) error
}

// An Account is the state of one mandate.
type Account struct {
	trust.Usage
	Revoked bool
}

// Hash returns what a mandate is known by. A signature holds whether or not its
// concealed values are shown, so the hash is that of the copy that shows none.
func Hash(mandate *document.Document) string {
	if sealed, err := trust.Disclose(mandate); err == nil {
		return sealed.Hash()
	}
	return mandate.Hash()
}

// Check says whether the mandate covers ask, and records nothing. An error means
// that the keys or the store could not be read, never that the mandate is bad.
func (o *Office) Check(ctx context.Context, mandate *document.Document, ask Ask) (trust.Decision, error) {
	judge, err := o.examine(mandate, ask)
	if err != nil {
		return trust.Decision{}, err
	}
	var account Account
	if o.Store != nil {
		if account, err = o.Store.MandateAccount(ctx, Hash(mandate)); err != nil {
			return trust.Decision{}, err
		}
	}
	return judge(account), nil
}

// ErrAltered is the error of revoking an edited copy, which has another hash.
var ErrAltered = errors.New("this copy was changed after it was signed, so revoking it would leave the mandate in force; give the one that was issued")

// Revoke ends a mandate for good. It need not have been used or be trusted, and
// keys that cannot be read do not stand in the way.
func (o *Office) Revoke(ctx context.Context, mandate *document.Document) error {
	if keys, err := o.Keys(); err == nil && keys.Verify(mandate, "") == trust.BadSignature {
		return ErrAltered
	}
	return o.Store.RevokeMandate(ctx, Hash(mandate), o.Now())
}

// examine does the slow part of a check, which needs no account and so no
// transaction, and returns the rest.
func (o *Office) examine(mandate *document.Document, ask Ask) (func(Account) trust.Decision, error) {
	terms, objection, err := o.authenticate(mandate, ask.Agent)
	if err != nil {
		return nil, err
	} else if terms != nil && ask.AmongListed {
		terms.AllowedProviders = nil
	}
	return func(account Account) trust.Decision {
		switch {
		case objection != "":
			return trust.Deny(objection)
		case account.Revoked:
			return trust.Deny(trust.MandateRevoked)
		}
		act := trust.Act{Action: ask.Action, Amount: ask.Amount, Currency: ask.Currency, Provider: ask.Provider}
		return terms.Check(act, account.Usage, o.Now().Add(max(ask.After, 0)))
	}, nil
}

// authenticate returns the terms of a mandate that its principal gave to agent,
// or else an objection.
func (o *Office) authenticate(mandate *document.Document, agent string) (*trust.AgentMandate, trust.Objection, error) {
	terms, ok := Terms(mandate)
	if !ok {
		return nil, trust.InvalidMandate, nil
	}
	if terms.Signature != nil || !o.AcceptUnsigned {
		keys, err := o.Keys()
		if err != nil {
			return nil, "", fmt.Errorf("reading the keys trusted for mandates: %w", err)
		}
		if reason := keys.Verify(mandate, terms.Principal); reason != trust.OK {
			return nil, trust.Objection(reason), nil
		}
	}
	if agent != terms.Agent {
		return nil, trust.WrongAgent, nil
	}
	return terms, "", nil
}

// Terms reads a mandate, and leaves its signature unchecked. It insists on a valid
// one, since a misspelt cap would be no cap, and with no principal anyone's key would do.
func Terms(mandate *document.Document) (*trust.AgentMandate, bool) {
	var terms trust.AgentMandate
	ok := conformance.ValidateAs(conformance.KindMandate, mandate).OK() && mandate.Decode(&terms) == nil
	return &terms, ok && terms.Principal != "" && terms.Agent != ""
}
