package access

import (
	"context"
	"crypto/sha256"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"
)

// Lag is how long a gate may take to see that another process has made or
// revoked a token.
const Lag = 200 * time.Millisecond

// A Gate turns secrets into callers. It is safe for concurrent use.
type Gate struct {
	store Store
	now   func() time.Time
	// fixed is the token given at start, if any. It is not stored.
	fixed *Token
	// mayOpen lets everyone in for as long as no token has ever been made.
	mayOpen bool
	codes   codes

	mu     sync.Mutex
	tokens map[[sha256.Size]byte]*Token
	readAt time.Time
}

// NewGate returns a gate for the stored tokens and, unless it is empty, an
// operator's secret.
func NewGate(ctx context.Context, store Store, operatorSecret string, mayOpen bool, now func() time.Time) (*Gate, error) {
	g := &Gate{store: store, now: now, mayOpen: mayOpen}
	if operatorSecret != "" {
		g.fixed = &Token{ID: "operator", Role: Operator, Member: Owner, Hash: hash(operatorSecret)}
	}
	return g, g.read(ctx)
}

// Open reports whether callers need no token. Revoking the last token does not
// open a gate again.
func (g *Gate) Open(ctx context.Context) bool { return g.mayOpen && len(g.current(ctx)) == 0 }

// Usable reports whether anyone at all can get in.
func (g *Gate) Usable(ctx context.Context) bool {
	for _, t := range g.current(ctx) {
		if t.Live(g.now()) {
			return true
		}
	}
	return g.Open(ctx)
}

// Local is the caller at an open gate. It has no household role: any program on
// this machine can be it.
var Local = Caller{ID: "local", Role: Operator}

// Identify returns the holder of a secret, or the zero Caller.
func (g *Gate) Identify(ctx context.Context, secret string) Caller {
	if g.Open(ctx) {
		return Local
	}
	// A map's timing can give away something of a hash, which is no help in finding the secret.
	if t := g.current(ctx)[hash(secret)]; t != nil && t.Live(g.now()) {
		return Caller{ID: t.ID, Role: t.Role, Member: t.Member, Actor: t.Actor}
	}
	return Caller{}
}

func (g *Gate) current(ctx context.Context) map[[sha256.Size]byte]*Token {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.now().Sub(g.readAt) >= Lag {
		// A disk that cannot be read has taken no revocation either, and people
		// still need to see the run that they are stopping.
		_ = g.read(context.WithoutCancel(ctx))
	}
	return g.tokens
}

func (g *Gate) read(ctx context.Context) error {
	g.readAt = g.now()
	stored, err := g.store.Tokens(ctx)
	if err != nil {
		return err
	}
	g.tokens = make(map[[sha256.Size]byte]*Token, len(stored)+1)
	for i := range stored {
		g.tokens[stored[i].Hash] = &stored[i]
	}
	if g.fixed != nil {
		g.tokens[g.fixed.Hash] = g.fixed
	}
	return nil
}

// IsLoopback reports whether a host, with or without a port, can only be this machine.
func IsLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	addr, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}
