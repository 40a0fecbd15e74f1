// Package grant has the capability tokens of a Mission.
//
// A token is a chain of links. The holder signs the first, and whoever a link
// is for may sign the next, which can only allow less. So a token says who
// narrowed it and for whom, and is of no use to anyone who merely copies it.
package grant

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

// MostLinks bounds the work of checking a token.
const MostLinks = 8

const kind = "CapabilityToken"

// A Scope is what a link allows. An empty list allows nothing.
type Scope struct {
	// Views are the roles whose views may be had, and in which one may contribute.
	Views []string `json:"views"`
	// Providers are those to whom the token may be passed on.
	Providers []string `json:"providers"`
	// Hops is how many more links may follow.
	Hops int `json:"hops"`
	// Budget is the most that may be charged under the link, by all who act under it.
	Budget  document.Money `json:"budget"`
	Expires time.Time      `json:"expires"`
}

// A Link passes authority from one party to the next.
type Link struct {
	Kind     string `json:"kind"`
	ID       string `json:"id"`
	Mission  string `json:"mission"`
	Issuer   string `json:"issuer"`
	Audience string `json:"audience"`
	// Parent is the hash of the link before.
	Parent string `json:"parent,omitzero"`
	Scope
	Signature *document.Signature `json:"signature,omitzero"`
}

// A Token is its links as they were signed, the holder's first.
type Token []document.Raw

// Keys returns the keys that count for an actor.
type Keys func(actor string) trust.Keyring

// Believing returns the keys on a list, or else the one that an actor's did:key spells.
// That proves who signed. Whether they matter is for the caller to say.
func Believing(listed trust.Keyring) Keys {
	return func(actor string) trust.Keyring {
		if slices.ContainsFunc(listed, func(r trust.KeyRecord) bool { return r.Owner() == actor }) {
			return listed
		}
		if spelled, err := trust.ParseDIDKey(actor); err == nil {
			return append(slices.Clip(listed), spelled)
		}
		return nil
	}
}

// Issue makes the first link of a token.
func Issue(holder *trust.Signer, mission, to string, s Scope, now time.Time) (Token, error) {
	return Token(nil).extend(holder, Link{Mission: mission, Audience: to, Scope: s}, now)
}

// Delegate passes a token on. It fails if s allows more than the token does.
func (t Token) Delegate(by *trust.Signer, to string, s Scope, now time.Time) (Token, error) {
	chain, docs, err := t.read()
	if err != nil {
		return nil, err
	}
	if len(t) == MostLinks {
		return nil, fmt.Errorf("a token has at most %d links", MostLinks)
	}
	last := chain.Last()
	next := Link{Mission: last.Mission, Issuer: by.Record().Owner(), Audience: to, Parent: docs[len(docs)-1].Hash(), Scope: s}
	if err := next.follows(last); err != nil {
		return nil, err
	}
	return t.extend(by, next, now)
}

func (t Token) extend(by *trust.Signer, l Link, now time.Time) (Token, error) {
	l.Kind, l.ID, l.Issuer = kind, "t-"+strings.ToLower(rand.Text()), by.Record().Owner()
	doc, err := document.Of("", l)
	if err == nil {
		doc, err = by.Sign(doc, now)
	}
	if err != nil {
		return nil, err
	}
	return append(slices.Clip(t), doc.Canonical()), nil
}

// Links reads a token without verifying it.
func (t Token) Links() (Chain, error) {
	chain, _, err := t.read()
	return chain, err
}

func (t Token) read() (chain Chain, docs []*document.Document, _ error) {
	if len(t) == 0 || len(t) > MostLinks {
		return nil, nil, fmt.Errorf("a token has 1 to %d links, and this has %d", MostLinks, len(t))
	}
	for i, raw := range t {
		var l Link
		doc, err := document.Parse(fmt.Sprintf("link %d of the token", i), raw)
		if err == nil {
			err = doc.Decode(&l)
		}
		if err != nil {
			return nil, nil, err
		} else if l.Kind != kind || l.ID == "" || l.Issuer == "" {
			return nil, nil, fmt.Errorf("%s is no %s with an id and an issuer", doc.Name(), kind)
		}
		chain, docs = append(chain, l), append(docs, doc)
	}
	return chain, docs, nil
}

// Verify checks that each link is signed by its issuer and allows no more than
// the one before. Whether it allows a certain thing is for [Chain.Permits].
func (t Token) Verify(keys Keys) (Chain, error) {
	chain, docs, err := t.read()
	if err != nil {
		return nil, err
	}
	for i := range chain {
		l := &chain[i]
		switch reason := keys(l.Issuer).Verify(docs[i], l.Issuer); {
		case reason != trust.OK:
			err = errors.New(reason.Explain())
		case i == 0 && l.Parent != "":
			err = errors.New("the links before it are missing")
		case i == 0:
			_, err = l.Allowance()
		case l.Parent != docs[i-1].Hash():
			err = errors.New("it was made for another token")
		default:
			err = l.follows(&chain[i-1])
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", docs[i].Name(), err)
		}
	}
	return chain, nil
}

// ErrWidened is wrapped by the error for a link that allows more than its parent.
var ErrWidened = errors.New("it allows more than the link before")

func (l *Link) follows(parent *Link) error {
	mine, err := l.Allowance()
	if err != nil {
		return err
	}
	theirs, err := parent.Allowance()
	var more string
	switch {
	case err != nil:
		return err
	case l.Issuer != parent.Audience:
		return errors.New("its issuer is not who the link before is for")
	case l.Mission != parent.Mission:
		more = "another Mission"
	case l.Hops < 0 || l.Hops >= parent.Hops:
		more = "more hops"
	case !slices.Contains(parent.Providers, l.Audience), !within(l.Providers, parent.Providers):
		more = "another provider"
	case !within(l.Views, parent.Views):
		more = "another view"
	case l.Budget.Currency != parent.Budget.Currency, mine.GreaterThan(theirs):
		more = "a larger budget"
	case l.Expires.After(parent.Expires):
		more = "more time"
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrWidened, more)
}

func within(some, all []string) bool {
	allowed := make(map[string]bool, len(all))
	for _, s := range all {
		allowed[s] = true
	}
	return !slices.ContainsFunc(some, func(s string) bool { return !allowed[s] })
}

// Allowance is the budget's amount.
func (s Scope) Allowance() (decimal.Decimal, error) {
	amount, err := decimal.NewFromString(s.Budget.Amount)
	if err != nil || amount.IsNegative() || len(s.Budget.Amount) > 22 || strings.ContainsAny(s.Budget.Amount, "eE") {
		return decimal.Zero, fmt.Errorf("its budget %.30q is not an amount such as 0.30", s.Budget.Amount)
	}
	return amount, nil
}

// A Chain is a token's links, of which there is at least one.
type Chain []Link

// Last is the link that says what the token allows, and whom.
func (c Chain) Last() *Link { return &c[len(c)-1] }

// A Use is something that a party wants to do under a token.
type Use struct {
	Mission, Holder, Actor, Role string
	At                           time.Time
	// Revoked has the ids of links. Revoking one ends all that were made from it.
	Revoked []string
}

// Permits says why a verified token does not cover a use, if it does not.
func (c Chain) Permits(u Use) error {
	switch last := c.Last(); {
	case c[0].Issuer != u.Holder || last.Mission != u.Mission:
		return errors.New("the token is not from this Mission's holder, or is for another Mission")
	case last.Audience != u.Actor:
		return errors.New("the token is someone else's")
	case !slices.Contains(last.Views, u.Role):
		return fmt.Errorf("the token does not cover the role %.40q", u.Role)
	case !u.At.Before(last.Expires):
		return errors.New("the token has expired")
	case slices.ContainsFunc(c, func(l Link) bool { return slices.Contains(u.Revoked, l.ID) }):
		return errors.New("the token has been revoked")
	}
	return nil
}
