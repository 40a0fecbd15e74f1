package registry

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/trust"
)

// Domains change hands, so every proof lapses.
const (
	tokenLife = 30 * 24 * time.Hour
	keyLife   = 365 * 24 * time.Hour
	mostKeys  = 20
)

// A Grant is what a token allows: one namespace, and none below it.
type Grant struct {
	Claim
	ProvedAt, Expires time.Time
}

// A BoundKey proves a namespace until it expires.
type BoundKey struct {
	Record  trust.KeyRecord
	Expires time.Time
}

// An Answer redeems a challenge.
type Answer struct {
	Secret string `json:"secret"`
	// Signature is over the challenge's token, by a key that is bound already or by Key.
	Signature *document.Signature `json:"signature,omitzero"`
	// Key is to be bound to the namespace, if its domain is proved.
	Key *trust.KeyRecord `json:"key,omitzero"`
}

// proofKind keeps an answer's signature from standing for any document.
const proofKind = "NamespaceProof"

// Sign answers c with a key: as the proof itself or, beside a domain's, to have the key bound.
func (c *Challenge) Sign(signer *trust.Signer, now time.Time) (Answer, error) {
	signature, err := signer.SignHash(proofKind, "sha256:"+c.Token, now)
	a := Answer{Secret: c.Secret, Signature: &signature}
	if c.Method != BySignature {
		a.Key = new(signer.Record())
	}
	return a, err
}

// A Token lets its holder publish. It is shown once, and only its hash is kept.
type Token struct {
	Claim
	Token     string             `json:"token"`
	ExpiresAt document.Timestamp `json:"expiresAt"`
}

// Redeem looks for a challenge's proof, and gives a token for it. If the proof is
// not there yet, the challenge can be tried again.
func (r *Registry) Redeem(ctx context.Context, a Answer) (*Token, error) {
	c, expires, err := r.open(ctx, a.Secret)
	if err != nil {
		return nil, err
	}
	if c.Method != BySignature { // outside the transaction, which would keep every writer waiting
		if err := r.findProof(ctx, c); err != nil {
			return nil, err
		}
	}
	token, now := "cwr_"+rand.Text(), r.Now()
	g := Grant{c.Claim, now, now.Add(tokenLife)}
	err = r.Store.Write(ctx, func(ctx context.Context) error {
		if fresh, err := r.Store.SpendChallenge(ctx, c.Token, expires, now); err != nil {
			return err
		} else if !fresh {
			return errSpent
		}
		if err := r.weighKey(ctx, c, a, &g); err != nil {
			return err
		}
		return r.Store.AddGrant(ctx, digest(token), g)
	})
	if err != nil {
		return nil, err
	}
	return &Token{c.Claim, token, document.TimestampOf(g.Expires)}, nil
}

func (r *Registry) findProof(ctx context.Context, c *Challenge) error {
	look, want, place := r.Proofs.TXT, TXTPrefix+c.Token, "the TXT records of "+c.Domain()
	if c.Method == ByWellKnown {
		look, want, place = r.Proofs.WellKnown, c.Token, "https://"+c.Domain()+WellKnownPath
	}
	switch found, err := look(ctx, c.Domain()); {
	case err != nil:
		return denial.Errorf(denial.Unacceptable, "cannot read %s: %v; mend that, and try again before %s", place, err, c.ExpiresAt)
	case !slices.Contains(found, want):
		return denial.Errorf(denial.Unacceptable, "%s is not in %s; put it there, and try again before %s", want, place, c.ExpiresAt)
	}
	return nil
}

// weighKey checks an answer's signature, and binds its key or ends g with it.
func (r *Registry) weighKey(ctx context.Context, c *Challenge, a Answer, g *Grant) error {
	signedBy := func(key trust.KeyRecord) trust.Reason {
		return trust.Keyring{key}.VerifyHash(a.Signature, proofKind, "sha256:"+c.Token, "")
	}
	switch {
	case c.Method == BySignature && a.Key != nil:
		return denial.Errorf(denial.Forbidden, "a key cannot bind another; prove the domain to do that")
	case c.Method == BySignature:
		keys, err := r.Store.BoundKeys(ctx, c.Namespace, r.Now())
		if err != nil {
			return err
		}
		i := slices.IndexFunc(keys, func(k BoundKey) bool { return signedBy(k.Record) == trust.OK })
		if i < 0 {
			return denial.Errorf(denial.Unacceptable, "no key that is bound to %s has signed this challenge; a key is bound for a year, along with a proof of the domain", c.Namespace)
		}
		if keys[i].Expires.Before(g.Expires) {
			g.Expires = keys[i].Expires
		}
	case a.Key != nil:
		if reason := signedBy(*a.Key); reason != trust.OK {
			return denial.Errorf(denial.Unacceptable, "the key to be bound has to sign the challenge: %s", reason.Explain())
		}
		return r.Bind(ctx, c.Namespace, *a.Key)
	}
	return nil
}

// Bind lets a key prove a namespace. It asks for no proof, so beside Redeem it is for the operator.
func (r *Registry) Bind(ctx context.Context, namespace string, record trust.KeyRecord) error {
	key := BoundKey{record, r.Now().Add(keyLife)}
	if end, err := record.ValidTo.Value(); err == nil && end.Before(key.Expires) {
		key.Expires = end
	}
	if err := checkNamespace(namespace); err != nil {
		return err
	}
	key.Record.Extensions = nil // where a private half could be
	switch err := record.Check(); {
	case err != nil:
		return denial.Errorf(denial.Unacceptable, "this key cannot be bound: %v", err)
	case record.IsTestKey(), record.RevokedAt != "", !key.Expires.After(r.Now()):
		return denial.Errorf(denial.Unacceptable, "this key is revoked, expired or a published test key; make one with cookwala key new")
	case len(record.Kid) > 300 || document.Printable(record.Kid) != record.Kid:
		return denial.Errorf(denial.Unacceptable, "a kid has up to 300 printable characters")
	}
	return r.Store.Write(ctx, func(ctx context.Context) error {
		keys, err := r.Store.BoundKeys(ctx, namespace, r.Now())
		if err != nil {
			return err
		}
		if len(keys) >= mostKeys && !slices.ContainsFunc(keys, func(k BoundKey) bool { return k.Record.Kid == record.Kid }) {
			return denial.Errorf(denial.Conflict, "%s has its limit of %d keys; revoke them all, and bind those still in use", namespace, mostKeys)
		}
		return r.Store.BindKey(ctx, namespace, key)
	})
}

// Grant returns what a caller's token allows, or a denial if it has no live one.
func (r *Registry) Grant(ctx context.Context, by Caller) (*Grant, error) {
	g, err := r.Store.Grant(ctx, digest(by.Token), r.Now())
	if err == nil && g == nil {
		err = denial.Errorf(denial.Unauthorized, "send a live token as Authorization: Bearer; cookwala registry prove earns one, which lasts 30 days")
	}
	return g, err
}

// A Revocation ends the caller's token or, with All, every token and key of a namespace.
type Revocation struct {
	Namespace string `json:"namespace"`
	All       bool   `json:"all,omitzero"`
}

// Revoke carries one out.
func (r *Registry) Revoke(ctx context.Context, by Caller, v Revocation) error {
	if err := checkNamespace(v.Namespace); err != nil {
		return err
	}
	return r.Store.Write(ctx, func(ctx context.Context) error {
		if err := r.mayActFor(ctx, by, v.Namespace); err != nil {
			return err
		}
		switch {
		case v.All:
			return r.Store.DropProofs(ctx, v.Namespace)
		case by.Operator:
			return denial.Errorf(denial.Invalid, "the operator revokes all of a namespace's tokens and keys at once; ask for all")
		}
		return r.Store.DropGrant(ctx, digest(by.Token))
	})
}

func (r *Registry) mayActFor(ctx context.Context, by Caller, namespace string) error {
	if by.Operator {
		return nil
	}
	g, err := r.Grant(ctx, by)
	if err == nil && g.Namespace != namespace {
		return denial.Errorf(denial.Forbidden, "the token is for %s, and not for %.200s", g.Namespace, namespace)
	}
	return err
}
