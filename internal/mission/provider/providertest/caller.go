package providertest

import (
	"cmp"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// A Caller writes to providers as a holder does, but keeps no log and follows no rules.
type Caller struct {
	T       testing.TB
	Signer  *trust.Signer
	Client  wire.Client
	Now     func() time.Time
	Mission string
	// Budget is that of its tokens.
	Budget document.Money
	// Present may give credentials for a letter.
	Present func(*wire.Letter) []string
	// Heard has every proposal that has come back.
	Heard []*ledger.Proposal
}

// NewCaller makes one with a key of its own.
func NewCaller(t testing.TB, client wire.Client, now func() time.Time) *Caller {
	t.Helper()
	signer, err := trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
	must(t, err)
	return &Caller{T: t, Signer: signer, Client: client, Now: now, Mission: "m-1", Budget: document.Money{Amount: "1.00", Currency: "USD"}}
}

// A Letter is one that has been sealed and signed.
type Letter struct {
	wire.Letter
	Signed    document.Raw
	to        *remote.Contact
	enclosure *wire.Enclosure
}

// Write fills in whatever l leaves out, from the provider's advert.
func (c *Caller) Write(to *remote.Contact, l wire.Letter, view any) *Letter {
	c.T.Helper()
	advert, failure := c.Client.Advert(c.T.Context(), to, time.Minute, c.Now)
	if failure != nil {
		c.T.Fatal(failure)
	}
	l.Kind, l.Mission, l.Holder, l.To, l.TimeoutS = "MissionLetter", c.Mission, c.Signer.Record().Owner(), to.ID(), 30
	l.Version, l.Role, l.Terms = cmp.Or(l.Version, wire.Versions[0]), cmp.Or(l.Role, advert.Role), cmp.Or(l.Terms, advert.TermsHash)
	l.Key = cmp.Or(l.Key, provider.Digest(l.To, string(l.Task), l.About))
	var shown []string
	if c.Present != nil {
		shown = c.Present(&l)
	}
	enclosure, err := l.Seal(mission.RawOf(view), shown, advert.EncryptionKey)
	must(c.T, err)
	doc, err := market.Sign(c.Signer, l, c.Now())
	must(c.T, err)
	return &Letter{l, doc.Canonical(), to, enclosure}
}

// Call returns one whose token is for the first on a route, and can be passed along it to any of the letters' providers.
func (c *Caller) Call(route []string, letters ...*Letter) (call wire.Call) {
	c.T.Helper()
	scope, first := grant.Scope{Views: []string{letters[0].Role}, Hops: len(route), Budget: c.Budget, Expires: c.Now().Add(30 * time.Minute)}, letters[0].To
	if len(route) > 0 {
		first, call.Via = route[0], route[1:]
	}
	scope.Providers = append(scope.Providers, call.Via...)
	for _, l := range letters {
		call.Letters, scope.Providers = append(call.Letters, l.Signed), append(scope.Providers, l.To)
	}
	token, err := grant.Issue(c.Signer, c.Mission, first, scope, c.Now())
	must(c.T, err)
	call.Token = token
	return call
}

// Read opens an answer, and checks that each proposal is signed and has a token that covers it.
func (c *Caller) Read(l *Letter, a wire.Attempt) (said []mission.Payload) {
	c.T.Helper()
	if a.Failure != nil {
		c.T.Fatal(a.Failure)
	}
	answer, err := l.enclosure.OpenAnswer(&l.Letter, a.Answer)
	must(c.T, err)
	for _, p := range answer.Proposals {
		var says mission.Payload
		e, err := p.Event()
		must(c.T, cmp.Or(err, json.Unmarshal(p.Payload, &says), wire.Unmarshal("the payload", p.Payload, new(mission.Payload))))
		chain, err := says.Token.Verify(grant.Believing(nil))
		must(c.T, err)
		must(c.T, chain.Permits(grant.Use{Mission: p.Log, Holder: l.Holder, Actor: p.Actor, Role: l.Role, At: c.Now()}))
		if reason := e.VerifyProposer(l.to.Keys); reason != trust.OK || a.Declined != (says.Miss != nil) {
			c.T.Fatalf("the proposal is %s, and declined is %v: %s", reason, a.Declined, p.Payload)
		}
		said, c.Heard = append(said, says), append(c.Heard, p)
	}
	return said
}

// Send takes a letter straight to its provider, and returns what that proposes.
func (c *Caller) Send(l *Letter) []mission.Payload {
	c.T.Helper()
	return c.Read(l, c.Client.Deliver(c.T.Context(), l.to, c.Call(nil, l), l.Timeout())[0])
}

// Ask writes a letter and sends it.
func (c *Caller) Ask(to *remote.Contact, task wire.Task, about string, view any) []mission.Payload {
	c.T.Helper()
	return c.Send(c.Write(to, wire.Letter{Task: task, About: about}, view))
}

// Gist names what has been said: a status, the code of a miss, or the kind of thing.
func Gist(said []mission.Payload) (words string) {
	for _, p := range said {
		switch {
		case p.Miss != nil:
			words += " " + p.Miss.Failure.Code
		case p.Step != nil:
			words += " " + string(p.Step.Status)
		case p.Contribution != nil:
			words += " " + p.Contribution.Kind
		case p.Assessment != nil:
			words += " assessment"
		case p.Charge != nil:
			words += " charge:" + p.Charge.Amount.Amount
		case p.Receipt != nil:
			words += " receipt"
		case p.Ruling != nil && p.Ruling.Refund != nil:
			words += " refund:" + p.Ruling.Refund.Amount
		case p.Ruling != nil:
			words += " refusal"
		}
	}
	return words[min(1, len(words)):]
}

// Want fails the test unless what has been said has a gist.
func (c *Caller) Want(gist string, said []mission.Payload) []mission.Payload {
	c.T.Helper()
	if got := Gist(said); got != gist {
		for i := range said {
			said[i].Token = nil
		}
		c.T.Fatalf("got %q, want %q: %s", got, gist, mission.RawOf(said))
	}
	return said
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
