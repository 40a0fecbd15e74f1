package access

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/cookwala/cookwala/document"
)

// The limits of pairing. A code has 40 bits, and a stranger gets MostGuesses tries at it.
const (
	CodeLife    = 10 * time.Minute
	MostGuesses = 5
	// LongestName is that of a device, in characters.
	LongestName = 50

	codeLength = 8
	mostCodes  = 10
	// alphabet is Crockford's, which has no letter that looks like a digit.
	alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
)

// Why there is no pairing.
var (
	// ErrOpen keeps a first token from shutting out everyone who had needed none.
	ErrOpen      = errors.New("this hub needs no token, so there is nothing to pair")
	ErrNotACode  = errors.New("a pairing code has eight letters and digits")
	ErrWrongCode = errors.New("the code is wrong, used or too old")
)

// A Code can be traded once for a token. Codes are kept only in memory.
type Code struct {
	Role      Role
	Member    Member
	ExpiresAt time.Time

	text string
	// issuer is the id of the token that made it, if one did.
	issuer  string
	guesses int
}

// Text is the code as it is shown, in two groups.
func (c Code) Text() string { return c.text[:codeLength/2] + "-" + c.text[codeLength/2:] }

type codes struct {
	sync.Mutex
	live []Code
}

// Invite makes a code for a person's device. It dies with the token of whoever
// asks for it; the hub itself asks as the zero Caller.
func (g *Gate) Invite(ctx context.Context, by Caller, role Role, member Member) (Code, error) {
	switch {
	case g.Open(ctx):
		return Code{}, ErrOpen
	case role != Viewer && role != Cook && role != Operator:
		return Code{}, fmt.Errorf("only a viewer, a cook or an operator can be paired, not %.20q", role)
	}
	member, err := memberFor(role, member)
	if err != nil {
		return Code{}, err
	}
	text := make([]byte, codeLength)
	_, _ = rand.Read(text) // it never fails
	for i, b := range text {
		text[i] = alphabet[int(b)%len(alphabet)]
	}
	code := Code{Role: role, Member: member, ExpiresAt: g.now().Add(CodeLife), text: string(text), issuer: by.ID}

	g.codes.Lock()
	defer g.codes.Unlock()
	g.codes.live = append(g.codes.live[max(len(g.codes.live)-mostCodes+1, 0):], code)
	return code, nil
}

// CodeBy returns the latest code that a caller has made, if it is still good.
func (g *Gate) CodeBy(ctx context.Context, by Caller) (Code, bool) {
	g.codes.Lock()
	defer g.codes.Unlock()
	g.dropDeadCodes(ctx)
	for _, c := range slices.Backward(g.codes.live) {
		if c.issuer == by.ID {
			return c, true
		}
	}
	return Code{}, false
}

// Pair trades a code for the secret of a new token with this name.
func (g *Gate) Pair(ctx context.Context, typed, name string) (secret string, err error) {
	text, ok := plainCode(typed)
	if !ok {
		return "", ErrNotACode
	}
	g.codes.Lock()
	defer g.codes.Unlock()
	g.dropDeadCodes(ctx)
	i := slices.IndexFunc(g.codes.live, func(c Code) bool { return subtle.ConstantTimeCompare([]byte(c.text), []byte(text)) == 1 })
	if i < 0 {
		for i := range g.codes.live { // a guess is aimed at all of them
			g.codes.live[i].guesses++
		}
		return "", ErrWrongCode
	}

	if secret, err = g.issue(ctx, name, g.codes.live[i].Role, g.codes.live[i].Member); err != nil {
		return "", err
	}
	g.codes.live = slices.Delete(g.codes.live, i, i+1)
	return secret, g.reread(ctx)
}

func (g *Gate) issue(ctx context.Context, name string, role Role, member Member) (secret string, err error) {
	name = strings.Join(strings.Fields(strings.ToValidUTF8(name, "")), " ")
	token := Token{Name: document.Clip(name, LongestName), Role: role, Member: member, CreatedAt: g.now()}
	if secret, err = Mint(&token); err != nil {
		return "", err
	}
	return secret, g.store.AddToken(ctx, token)
}

// Tokens lists the stored ones that are live, oldest first.
func (g *Gate) Tokens(ctx context.Context) ([]Token, error) {
	tokens, err := g.store.Tokens(ctx)
	return slices.DeleteFunc(tokens, func(t Token) bool { return !t.Live(g.now()) }), err
}

// Revoke ends a token at once. One that does not exist is no error.
func (g *Gate) Revoke(ctx context.Context, id string) error {
	if _, err := g.store.RevokeToken(ctx, id, g.now()); err != nil {
		return err
	}
	return g.reread(ctx)
}

// reread spares the gate's own changes the Lag.
func (g *Gate) reread(ctx context.Context) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.read(context.WithoutCancel(ctx))
}

func (g *Gate) dropDeadCodes(ctx context.Context) {
	now, mayIssue := g.now(), map[string]bool{"": true}
	for _, t := range g.current(ctx) {
		mayIssue[t.ID] = t.Live(now)
	}
	g.codes.live = slices.DeleteFunc(g.codes.live, func(c Code) bool {
		return !now.Before(c.ExpiresAt) || c.guesses >= MostGuesses || !mayIssue[c.issuer]
	})
}

// plainCode undoes what typing does to a code, on a Latin or an Arabic keyboard.
func plainCode(typed string) (string, bool) {
	text := strings.Map(func(r rune) rune {
		switch r = unicode.ToUpper(r); {
		case unicode.IsSpace(r), unicode.In(r, unicode.Pd, unicode.Cf):
			return -1
		case '٠' <= r && r <= '٩':
			return '0' + r - '٠'
		case '۰' <= r && r <= '۹':
			return '0' + r - '۰'
		case r == 'O':
			return '0'
		case r == 'I', r == 'L':
			return '1'
		}
		return r
	}, typed)
	return text, len(text) == codeLength && strings.Trim(text, alphabet) == ""
}
