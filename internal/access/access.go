// Package access says who a caller is. A token is a random secret with one
// role; only its hash is kept, so a copy of the data folder opens nothing.
package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Role is what a token may be used for.
type Role string

// The roles.
const (
	// Viewer reads.
	Viewer Role = "viewer"
	// Cook is a person, who starts runs and answers their questions.
	Cook Role = "cook"
	// Agent is a program that acts under a mandate, and never in a person's place.
	Agent Role = "agent"
	// Device registers its own manifest.
	Device Role = "device"
	// Operator looks after the hub, and may do all that a cook may.
	Operator Role = "operator"
)

// Roles lists the roles.
func Roles() []Role { return []Role{Viewer, Cook, Agent, Device, Operator} }

// A Caller is whoever made a request. The zero value is a stranger.
type Caller struct {
	// ID keeps one caller's idempotency keys apart from another's.
	ID     string
	Role   Role
	Member Member
	// Actor is the only id that an agent or a device may act under.
	Actor string
}

// A Token is what is kept of a secret.
type Token struct {
	ID        string            `json:"id"`
	Name      string            `json:"name,omitzero"`
	Role      Role              `json:"role"`
	Member    Member            `json:"member,omitzero"`
	Actor     string            `json:"actor,omitzero"`
	Hash      [sha256.Size]byte `json:"-"`
	CreatedAt time.Time         `json:"createdAt"`
	ExpiresAt time.Time         `json:"expiresAt,omitzero"`
	RevokedAt time.Time         `json:"revokedAt,omitzero"`
}

// Live reports whether the token opens anything at that time.
func (t *Token) Live(now time.Time) bool {
	return t.RevokedAt.IsZero() && (t.ExpiresAt.IsZero() || now.Before(t.ExpiresAt))
}

// A Store keeps tokens, revoked ones too.
type Store interface {
	Tokens(ctx context.Context) ([]Token, error)
	AddToken(ctx context.Context, t Token) error
	// RevokeToken reports whether there is such a token.
	RevokeToken(ctx context.Context, id string, at time.Time) (bool, error)
}

// Mint gives t an id and a secret, makes an operator the owner, and returns the
// secret. Its 130 random bits are why a fast hash is enough.
func Mint(t *Token) (secret string, err error) {
	bound := t.Role == Agent || t.Role == Device
	switch {
	case !slices.Contains(Roles(), t.Role):
		return "", fmt.Errorf("%q is not a role; the roles are %v", t.Role, Roles())
	case bound && t.Actor == "":
		return "", fmt.Errorf("a token with the role %s needs the actor id that it will act under", t.Role)
	case !bound && t.Actor != "":
		return "", errors.New("only an agent's or a device's token is bound to an actor")
	}
	if t.Member, err = memberFor(t.Role, t.Member); err != nil {
		return "", err
	}
	t.ID = strings.ToLower(rand.Text()[:8])
	secret = "cw_" + t.ID + "_" + rand.Text()
	t.Hash = hash(secret)
	return secret, nil
}

func hash(secret string) [sha256.Size]byte { return sha256.Sum256([]byte(secret)) }
