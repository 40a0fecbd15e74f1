package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/trust"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	noon    = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)
	holder  = must(trust.GenerateKey(document.EdDSA, "", "", noon))
	grocer  = must(trust.GenerateKey(document.EdDSA, "", "", noon))
	contact = &remote.Contact{Name: "Grocer", URL: "https://grocer.example", Keys: trust.Keyring{grocer.Record()}}
	viewKey = NewViewKey()
)

const view = `{"lines":["saffron"]}`

func sealed() (*Letter, *Enclosure) {
	l := &Letter{
		Kind: "MissionLetter", Version: "1", Mission: "m-1", Holder: holder.Record().Owner(), To: contact.ID(), Role: Grocer, Task: Quote,
		Key: "0123456789abcdef", Terms: "sha256:" + strings.Repeat("0", 64), TimeoutS: 5,
	}
	return l, must(l.Seal(document.Raw(view), nil, viewKey.Public()))
}

func signed(by *trust.Signer, v any) *document.Document {
	return must(by.Sign(must(document.Of("", v)), noon))
}

func TestViewOpensOnlyWithItsKeyAndInItsLetter(t *testing.T) {
	l, _ := sealed()
	raw := signed(holder, l).Bytes()
	l = must(ReadLetter(raw, grant.Believing(nil)))
	if got := must(l.Open(&viewKey)).View; string(got) != view || bytes.Contains(raw, []byte("saffron")) || bytes.Contains(must(text.DecodeString(l.View)), []byte("saffron")) {
		t.Errorf("got %s from %s", got, raw)
	}
	if _, err := l.Open(new(NewViewKey())); !errors.Is(err, ErrSealed) {
		t.Errorf("with another key: %v", err)
	}
	for name, change := range map[string]func(*Letter){
		"Mission":  func(l *Letter) { l.Mission = "m-2" },
		"holder":   func(l *Letter) { l.Holder = contact.ID() },
		"provider": func(l *Letter) { l.To = l.Holder },
		"key":      func(l *Letter) { l.Key += "0" },
		"ending":   func(l *Letter) { l.View = l.View[:len(l.View)-4] },
		"view":     func(l *Letter) { l.View = "" },
	} {
		other := *l
		change(&other)
		if _, err := other.Open(&viewKey); !errors.Is(err, ErrSealed) {
			t.Errorf("with another %s: %v", name, err)
		}
	}
	for _, key := range []string{"", "short", strings.Repeat("A", 43)} { // the last is the point 0
		if _, err := l.Seal(document.Raw(view), nil, key); err == nil {
			t.Errorf("a view is sealed to %q", key)
		}
	}
}

func TestLetterIsItsHolders(t *testing.T) {
	l, _ := sealed()
	for name, raw := range map[string][]byte{
		"unsigned":          must(document.Marshal(l)),
		"signed by another": signed(grocer, l).Bytes(),
		"with another task": bytes.Replace(signed(holder, l).Bytes(), []byte(`"quote"`), []byte(`"commit"`), 1),
		"null":              []byte("null"),
	} {
		if _, err := ReadLetter(raw, grant.Believing(nil)); err == nil {
			t.Errorf("a letter that is %s is read", name)
		}
	}
}

func TestAnswerOpensOnlyForItsLetter(t *testing.T) {
	l, kept := sealed()
	proposal := must(ledger.Propose(grocer, "m-1", ledger.Entry{At: noon, Type: "progress"}))
	answer := must(must(l.Open(&viewKey)).SealAnswer(l, Answer{[]*ledger.Proposal{proposal}}))
	if got := must(must(kept.OpenAnswer(l, answer)).Proposals[0].Event()).VerifyProposer(contact.Keys); got != trust.OK {
		t.Error(got)
	}
	other, otherKept := sealed()
	other.Key += "0"
	_, byOtherKey := otherKept.OpenAnswer(l, answer)
	_, forOtherLetter := kept.OpenAnswer(other, answer)
	_, cut := kept.OpenAnswer(l, answer[:4])
	for i, err := range []error{byOtherKey, forOtherLetter, cut} {
		if !errors.Is(err, ErrSealed) {
			t.Errorf("case %d: %v", i, err)
		}
	}
	if _, err := kept.OpenAnswer(l, must(kept.SealAnswer(l, Answer{[]*ledger.Proposal{nil}}))); err == nil {
		t.Error("null is taken for a proposal")
	}
}

func TestAdvert(t *testing.T) {
	a := Advert{
		Kind: "ProviderAdvert", Provider: contact.ID(), Versions: []string{"2", "1"}, Role: Grocer, EncryptionKey: viewKey.Public(), ValidUntil: noon.Add(time.Hour),
	}
	read := func(by *trust.Signer, now time.Time) (*Advert, error) {
		return ReadAdvert(signed(by, a), contact.ID(), trust.Keyring{grocer.Record(), holder.Record()}, now)
	}
	free := must(read(grocer, noon))
	if a.Terms.Fee = (&document.Money{Amount: "0.10", Currency: "USD"}); must(read(grocer, noon)).TermsHash == free.TermsHash {
		t.Error("a fee leaves the hash of the terms as it was")
	}
	_, late := read(grocer, a.ValidUntil)
	_, forged := read(holder, noon)
	a.Provider = holder.Record().Owner()
	if _, aboutAnother := read(grocer, noon); late == nil || forged == nil || aboutAnother == nil {
		t.Error(late, forged, aboutAnother)
	}
	version, _ := Negotiate(a.Versions)
	if _, agreed := Negotiate([]string{"2"}); agreed || version != "1" {
		t.Error(version, agreed)
	}
}

// A script answers each request in turn with a status and a body. Status 0 is silence.
type script []line

type line struct {
	status int
	body   string
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	next := (*s)[0]
	if *s = (*s)[1:]; next.status == 0 {
		<-r.Context().Done()
		return nil, context.Cause(r.Context())
	}
	return &http.Response{StatusCode: next.status, Body: io.NopCloser(strings.NewReader(next.body)), Header: http.Header{}, Request: r}, nil
}

func TestDeliver(t *testing.T) {
	answered := line{200, `{"attempts": [{"to": "someone else", "answer": "abcd"}]}`}
	for _, tc := range []struct {
		lines script
		want  string
	}{
		{script{answered}, "abcd"},
		{script{{0, ""}, answered}, "timeout abcd"},
		{script{{503, ""}, {0, ""}}, "unavailable timeout"},
		{script{{403, "no"}}, "policy_denied"},
		{script{{200, "<html>"}}, "invalid_input"},
		{script{{200, `{"attempts": []}`}}, "invalid_input"},
		{script{{200, `{"attempts": [null]}`}}, "invalid_input"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var got []string
			for _, a := range (Client{&tc.lines}).Deliver(t.Context(), contact, Call{Retries: 1}, time.Second) {
				outcome := a.Answer
				if a.Failure != nil {
					outcome = a.Failure.Code
				}
				if got = append(got, outcome); a.To != contact.ID() || a.Failure != nil && strings.Contains(a.Failure.Message, "grocer.example") {
					t.Errorf("%s names another party, or an address: %v", a.To, a.Failure)
				}
			}
			if strings.Join(got, " ") != tc.want {
				t.Errorf("got %v, want %s", got, tc.want)
			}
		})
	}
}

func TestCarrierIsGivenTimeForEveryTry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, letter := time.Now(), document.Raw("{}")
		reply := Client{&script{{0, ""}}}.HandOn(t.Context(), contact, Call{Letters: []document.Raw{letter, letter}, Retries: 1, Via: []string{"next"}}, time.Second)
		if waited := time.Since(start); waited != 6*time.Second || reply.Attempts[0].Failure.Code != "timeout" {
			t.Errorf("after %v: %+v", waited, reply)
		}
	})
}
