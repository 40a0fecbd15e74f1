package access

import (
	"context"
	"errors"
)

// ErrNotOpen is for whoever comes second to make a hub's first token.
var ErrNotOpen = errors.New("this hub already asks for a token")

// FirstToken makes the owner's at an open gate, which is never open again, and
// returns its secret. Of callers at the same time, one gets it.
func (g *Gate) FirstToken(ctx context.Context, name string) (secret string, err error) {
	g.codes.Lock()
	defer g.codes.Unlock()
	// Another process may have made a token within the Lag.
	if err := g.reread(ctx); err != nil {
		return "", err
	}
	if !g.Open(ctx) {
		return "", ErrNotOpen
	}
	if secret, err = g.issue(ctx, name, Operator, Owner); err != nil {
		return "", err
	}
	return secret, g.reread(ctx)
}
