package access

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"
)

// A rig is a store and a clock for a gate.
type rig struct {
	Store // a gate only reads
	*testing.T
	tokens []Token
	fault  error
	now    time.Time
}

func (r *rig) Tokens(context.Context) ([]Token, error) { return slices.Clone(r.tokens), r.fault }

func newRig(t *testing.T) *rig { return &rig{T: t, now: time.Unix(1e9, 0)} }

func (r *rig) gate(operatorSecret string, mayOpen bool) *Gate {
	g, err := NewGate(r.Context(), r, operatorSecret, mayOpen, func() time.Time { return r.now })
	if err != nil {
		r.Fatal(err)
	}
	return g
}

func (r *rig) mint(t Token) string {
	secret, err := Mint(&t)
	if err != nil {
		r.Fatal(err)
	}
	r.tokens = append(r.tokens, t)
	return secret
}

func (r *rig) want(g *Gate, secret string, want Caller) {
	r.Helper()
	if got := g.Identify(r.Context(), secret); got != want {
		r.Errorf("%q is %+v, want %+v", secret, got, want)
	}
}

func TestOnlyAgentsAndDevicesHaveActors(t *testing.T) {
	for _, role := range append(Roles(), "", "admin") {
		for _, actor := range []string{"", "a"} {
			want := slices.Contains(Roles(), role) && (actor != "") == (role == Agent || role == Device)
			if _, err := Mint(&Token{Role: role, Actor: actor}); (err == nil) != want {
				t.Errorf("role %q with actor %q: %v", role, actor, err)
			}
		}
	}
}

func TestOnlyTheWholeSecretOpens(t *testing.T) {
	r := newRig(t)
	agent, viewer := r.mint(Token{Role: Agent, Actor: "agent:a"}), r.mint(Token{Role: Viewer})
	g := r.gate("given", true)
	r.want(g, agent, Caller{ID: r.tokens[0].ID, Role: Agent, Actor: "agent:a"})
	r.want(g, viewer, Caller{ID: r.tokens[1].ID, Role: Viewer})
	r.want(g, "given", Caller{ID: "operator", Role: Operator, Member: Owner})
	for _, guess := range []string{"", agent[:len(agent)-1], agent + " ", r.tokens[0].ID, string(r.tokens[0].Hash[:])} {
		r.want(g, guess, Caller{})
	}
}

func TestATokenEndsAtItsExpiry(t *testing.T) {
	r := newRig(t)
	secret := r.mint(Token{Role: Cook, ExpiresAt: r.now.Add(time.Hour)})
	g := r.gate("", true)
	r.now = r.now.Add(time.Hour - 1)
	r.want(g, secret, Caller{ID: r.tokens[0].ID, Role: Cook})
	r.now = r.now.Add(1)
	r.want(g, secret, Caller{})
}

func TestTheFirstTokenShutsAGateForGood(t *testing.T) {
	r := newRig(t)
	g := r.gate("", true)
	r.want(g, "", Local)
	r.want(r.gate("given", true), "", Caller{})
	if !g.Usable(t.Context()) || r.gate("", false).Usable(t.Context()) {
		t.Error("without tokens, only a gate that may open is usable")
	}

	secret := r.mint(Token{Role: Cook})
	r.now = r.now.Add(Lag)
	r.want(g, "", Caller{})
	r.want(g, secret, Caller{ID: r.tokens[0].ID, Role: Cook})

	r.tokens[0].RevokedAt = r.now
	r.now = r.now.Add(Lag)
	r.want(g, secret, Caller{})
	if g.Open(t.Context()) || g.Usable(t.Context()) {
		t.Error("the gate is open or usable after its last token was revoked")
	}
}

func TestAFailingStoreNeitherOpensNorShutsAGate(t *testing.T) {
	r := newRig(t)
	secret := r.mint(Token{Role: Cook})
	g, cook := r.gate("", true), Caller{ID: r.tokens[0].ID, Role: Cook}
	r.tokens, r.fault, r.now = nil, errors.New("disk"), r.now.Add(Lag)
	r.want(g, secret, cook)
	r.want(g, "", Caller{})
	if _, err := NewGate(t.Context(), r, "", true, time.Now); !errors.Is(err, r.fault) {
		t.Errorf("a new gate gives %v", err)
	}
}
