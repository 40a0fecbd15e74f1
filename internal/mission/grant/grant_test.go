package grant

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/trust"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	noon                    = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)
	holder, grocer, courier = newKey(""), newKey(""), newKey("")
	keys                    = Believing(nil)
)

func newKey(actor string) *trust.Signer {
	return must(trust.GenerateKey(document.EdDSA, "", actor, noon))
}

func id(s *trust.Signer) string { return s.Record().Owner() }

func scope(hops int) Scope {
	return Scope{
		Views: []string{"grocer", "courier"}, Providers: []string{id(courier)}, Hops: hops,
		Budget: document.Money{Amount: "0.30", Currency: "USD"}, Expires: noon.Add(30 * time.Minute),
	}
}

func issue() Token { return must(Issue(holder, "m-1", id(grocer), scope(1), noon)) }

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestTokenCanOnlyBeNarrowed(t *testing.T) {
	first := issue()
	for name, widen := range map[string]func(*Link){
		"views":         func(l *Link) { l.Views = append(l.Views, "planner") },
		"providers":     func(l *Link) { l.Providers = append(l.Providers, id(holder)) },
		"audience":      func(l *Link) { l.Audience = id(holder) },
		"hops":          func(l *Link) { l.Hops = 1 },
		"negative hops": func(l *Link) { l.Hops = -1 },
		"budget":        func(l *Link) { l.Budget.Amount = "0.300001" },
		"currency":      func(l *Link) { l.Budget.Currency = "KWD" },
		"time":          func(l *Link) { l.Expires = l.Expires.Add(time.Second) },
	} {
		l := Link{Mission: "m-1", Audience: id(courier), Parent: must(document.Parse("", first[0])).Hash(), Scope: scope(0)}
		widen(&l)
		if _, err := first.Delegate(grocer, l.Audience, l.Scope, noon); !errors.Is(err, ErrWidened) {
			t.Errorf("delegating with more %s: %v", name, err)
		}
		if _, err := must(first.extend(grocer, l, noon)).Verify(keys); !errors.Is(err, ErrWidened) {
			t.Errorf("verifying with more %s: %v", name, err)
		}
	}
}

func TestTokensThatDoNotVerify(t *testing.T) {
	first := issue()
	passed := must(first.Delegate(grocer, id(courier), scope(0), noon))
	huge := scope(1)
	huge.Budget.Amount = "1e999999999"
	for want, token := range map[string]Token{
		"this has 0":            nil,
		"this has 9":            make(Token, MostLinks+1),
		"is no CapabilityToken": {document.Raw(`{}`)},
		"link 0 of the token":   {document.Raw(strings.Replace(string(first[0]), "0.30", "9.30", 1))},
		"for another token":     {issue()[0], passed[1]},
		"before it are missing": passed[1:],
		"is not an amount":      must(Issue(holder, "m-1", id(grocer), huge, noon)),
		"its issuer is not":     must(first.extend(courier, must(passed.Links())[1].unsigned(), noon)),
	} {
		_, err := token.Verify(keys)
		wantError(t, err, want)
	}
}

func (l Link) unsigned() Link {
	l.Signature = nil
	return l
}

func TestTokenEndsAtItsMostLinks(t *testing.T) {
	token := must(Issue(holder, "m-1", id(courier), scope(99), noon))
	for len(token) < MostLinks {
		token = must(token.Delegate(courier, id(courier), scope(99-len(token)), noon))
	}
	must(token.Verify(keys))
	_, err := token.Delegate(courier, id(courier), scope(0), noon)
	wantError(t, err, "at most 8")
}

func TestPermits(t *testing.T) {
	narrow := scope(0)
	narrow.Views = []string{"courier"}
	chain := must(must(issue().Delegate(grocer, id(courier), narrow, noon)).Verify(keys))
	use := Use{Mission: "m-1", Holder: id(holder), Actor: id(courier), Role: "courier", At: noon, Revoked: []string{"t-other"}}
	if err := chain.Permits(use); err != nil {
		t.Fatal(err)
	}
	for want, change := range map[string]func(*Use){
		"another Mission":  func(u *Use) { u.Mission = "m-2" },
		"Mission's holder": func(u *Use) { u.Holder = id(grocer) },
		"someone else's":   func(u *Use) { u.Actor = id(grocer) },
		"does not cover":   func(u *Use) { u.Role = "grocer" },
		"expired":          func(u *Use) { u.At = narrow.Expires },
		"revoked":          func(u *Use) { u.Revoked = []string{chain[0].ID} },
	} {
		other := use
		change(&other)
		wantError(t, chain.Permits(other), want)
	}
}

func TestListedKeyOutranksTheSpelledOne(t *testing.T) {
	expired := holder.Until(noon.Add(time.Minute)).Record()
	late := must(Issue(holder, "m-1", id(grocer), scope(0), noon.Add(time.Hour)))
	must(late.Verify(keys))
	if _, err := late.Verify(Believing(trust.Keyring{expired})); err == nil {
		t.Error("a key that the list has ended is believed")
	}
	if got := keys("did:web:grocer.example"); got != nil {
		t.Errorf("a name that spells no key has %v", got)
	}
}
