package registry

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
)

// A Method is a way to prove a namespace.
type Method string

// The methods. The standard's two for OIDC are not offered.
const (
	ByDNS       Method = "dns_txt"
	ByWellKnown Method = "http_well_known"
	BySignature Method = "signature"
)

// Values lists the methods.
func (Method) Values() []Method { return []Method{ByDNS, ByWellKnown, BySignature} }

// Where a proof is published.
const (
	TXTPrefix     = "cookwala-verify="
	WellKnownPath = "/.well-known/cookwala-verify"
)

// challengeLife leaves time for a DNS change to spread.
const challengeLife = 24 * time.Hour

// A Claim is a wish to prove a namespace.
type Claim struct {
	Namespace string `json:"namespace"`
	Method    Method `json:"method"`
}

// A Challenge is what the claimant has to publish or sign.
type Challenge struct {
	Claim
	Registry  string             `json:"registry"`
	ExpiresAt document.Timestamp `json:"expiresAt"`
	// Token is public. Only the holder of Secret can redeem it.
	Token  string `json:"token"`
	Secret string `json:"secret"`
}

// Domain is where the token goes.
func (c *Challenge) Domain() string { return reversed(c.Namespace) }

// TokenFor derives a challenge's token. A claimant who does so with the address
// that it called cannot be made to answer a challenge passed on from another registry.
func TokenFor(registry, secret string) string { return digest(registry + " " + secret) }

// Challenge issues one. Its terms travel in the secret, under a seal, so that
// strangers who ask for many cost no storage.
func (r *Registry) Challenge(ctx context.Context, claim Claim) (*Challenge, error) {
	if err := checkProvable(claim.Namespace, claim.Method); err != nil {
		return nil, err
	}
	c := &Challenge{Claim: claim, Registry: r.Address, ExpiresAt: document.TimestampOf(r.Now().Add(challengeLife)), Secret: rand.Text()}
	terms, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	if c.Secret, err = r.seal(ctx, terms); err != nil {
		return nil, err
	}
	c.Token = TokenFor(c.Registry, c.Secret)
	return c, nil
}

func (r *Registry) seal(ctx context.Context, terms []byte) (string, error) {
	key, err := r.Store.ChallengeKey(ctx, []byte(rand.Text()))
	if err != nil {
		return "", err
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(terms)
	return base64.RawURLEncoding.EncodeToString(terms) + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)), nil
}

var errSpent = denial.Errorf(denial.Gone, "this challenge has been redeemed already; ask for a new one")

// open returns the challenge that a secret belongs to, if that can still be redeemed.
func (r *Registry) open(ctx context.Context, secret string) (c *Challenge, expires time.Time, err error) {
	encoded, _, _ := strings.Cut(secret, ".")
	terms, _ := base64.RawURLEncoding.DecodeString(encoded) // the seal will not match
	sealed, err := r.seal(ctx, terms)
	if err != nil {
		return nil, expires, err
	}
	if c = new(Challenge); !hmac.Equal([]byte(sealed), []byte(secret)) || json.Unmarshal(terms, c) != nil {
		return nil, expires, denial.Errorf(denial.Forbidden, "this is not the secret of a challenge from this registry; the token that you publish will not do")
	}
	if expires, err = c.ExpiresAt.Value(); err != nil || !r.Now().Before(expires) {
		return nil, expires, denial.Errorf(denial.Gone, "this challenge expired at %s; ask for a new one", c.ExpiresAt)
	}
	c.Token = TokenFor(c.Registry, secret)
	spent, err := r.Store.ChallengeSpent(ctx, c.Token)
	if spent {
		err = errSpent
	}
	return c, expires, err
}
