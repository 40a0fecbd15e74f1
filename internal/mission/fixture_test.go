package mission

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/trust"
)

var five = time.Date(2026, 10, 4, 14, 0, 0, 0, time.UTC) // in the example's kitchen

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var signers = map[string]*trust.Signer{}

func newParty() string {
	key := must(trust.GenerateKey(document.EdDSA, "", "", five.AddDate(0, -1, 0)))
	signers[key.Record().Owner()] = key
	return key.Record().Owner()
}

var (
	hub, kernel, robot, arbiter        = newParty(), newParty(), newParty(), newParty()
	grocer, planner, courier, stranger = newParty(), newParty(), newParty(), newParty()
	mother, father, child              = Person("mother"), Person("father"), Person("child")

	trusted = trust.Keyring{signers[hub].Record()}
	words   = document.LangMap{"en": "Dinner"}
)

func usd(amount string) *document.Money { return &document.Money{Amount: amount, Currency: "USD"} }

func draft() *Mission {
	return &Mission{
		Cookwala: Version, ID: "m-1", State: Draft, Intent: Intent{Summary: words},
		Header: Header{Type: "home_meal", CreatedAt: document.TimestampOf(five), Holder: hub, Owner: mother},
		Mandate: Mandate{
			Tasks: []string{"cook"}, SpendingLimit: usd("20.00"), MayAddParties: []string{grocer, planner, courier},
			Authority: []Authority{{Who: mother, Level: 10}, {Who: child, Level: 2, Scopes: []string{string(DropOptional)}}},
		},
		Roles:        []Part{{Role: SafetyKernel, Who: kernel}, {Role: Executor, Who: robot}, {Role: Arbiter, Who: arbiter}},
		Routing:      &Routing{MaxHops: 2, Budget: usd("0.50")},
		Requirements: []Requirement{{ID: "r-halal", What: "dietary:halal", Criticality: Critical, Status: Satisfied}},
		Budgets:      []Budget{{ID: "cost", Kind: "cost", Limit: RawOf(usd("20.00")), Controller: "holder"}},
		DecisionRights: []Right{
			{Class: AcceptOffer, Decider: ByQuorum, Quorum: &Quorum{Of: 3, Need: 2}},
			{Class: AcceptDeviation, Decider: ByHolder},
		},
	}
}

func example(tb testing.TB) *Mission {
	tb.Helper()
	m := new(Mission)
	if err := json.Unmarshal(standardtest.Read(tb, "examples", "mission", "home-dinner.json"), m); err != nil {
		tb.Fatal(err)
	}
	return m
}

// A story is a signed log, and the Mission that it makes.
type story struct {
	*Projection
	tb      testing.TB
	now     time.Time
	records []ledger.Record
	// tokens go with whatever their providers propose.
	tokens map[string]grant.Token
}

func blank(tb testing.TB) *story {
	s := &story{Projection: NewProjection(grant.Believing(trusted)), tb: tb, now: five, tokens: map[string]grant.Token{}}
	s.ID = "m-1"
	for _, provider := range []string{grocer, planner, courier} {
		s.tokens[provider] = s.issue(provider, scope())
	}
	return s
}

// begin returns a Mission that is enriching.
func begin(tb testing.TB, changes ...func(*Mission)) *story {
	tb.Helper()
	return create(tb, changes...).walk(Open, Enriching)
}

func create(tb testing.TB, changes ...func(*Mission)) *story {
	tb.Helper()
	m := draft()
	for _, change := range changes {
		change(m)
	}
	return blank(tb).do(hub, EventCreated, Payload{Mission: m, Plan: &Plan{VerifiedBy: kernel}})
}

func scope() grant.Scope {
	return grant.Scope{Views: []string{"grocer", "estimator"}, Providers: []string{courier}, Hops: 1, Budget: *usd("0.30"), Expires: five.Add(time.Hour)}
}

func (s *story) issue(to string, scope grant.Scope) grant.Token {
	return must(grant.Issue(signers[hub], s.ID, to, scope, five))
}

func (s *story) fork() *story {
	other := *s
	other.Projection, other.records = s.Clone(), slices.Clip(s.records)
	return &other
}

// signed has anyone but the holder and its people propose an entry.
func (s *story) signed(e ledger.Entry) ledger.Entry {
	if e.At = s.now; e.Actor == hub || IsPerson(e.Actor) {
		return e
	}
	if p, ok := e.Payload.(Payload); ok && p.Token == nil {
		p.Token = s.tokens[e.Actor]
		e.Payload = p
	}
	return must(ledger.Propose(signers[e.Actor], s.ID, e)).Entry(s.now)
}

func (s *story) sequence(e ledger.Entry) ledger.Record {
	record, _, err := ledger.Sequencer{Signer: signers[hub], HashOnly: true}.Append(s.Head(), e)
	return must(record, err)
}

// try changes nothing if the rules refuse the entry.
func (s *story) try(e ledger.Entry) error {
	record, next := s.sequence(s.signed(e)), s.Clone()
	err := next.Apply(record)
	if err == nil {
		s.Projection, s.records = next, append(s.records, record)
	}
	return err
}

func (s *story) add(e ledger.Entry) *story {
	s.tb.Helper()
	if err := s.try(e); err != nil {
		s.tb.Fatal(err)
	}
	return s
}

func (s *story) do(actor string, t EventType, p Payload) *story {
	s.tb.Helper()
	return s.add(Entry(actor, t, p))
}

func (s *story) walk(states ...State) *story {
	s.tb.Helper()
	for _, to := range states {
		s.add(Move(hub, s.State, to, Payload{}))
	}
	return s
}

func (s *story) refuses(want string, e ledger.Entry) {
	s.tb.Helper()
	wantError(s.tb, s.fork().try(e), want)
}

func wantError(tb testing.TB, err error, want string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		tb.Errorf("got %v, want an error with %q", err, want)
	}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// bundle has the log, and after it any records that the rules have not seen.
func (s *story) bundle(more ...ledger.Record) *ledger.Bundle {
	b := &ledger.Bundle{Payloads: map[string]document.Raw{}}
	for _, r := range slices.Concat(s.records, more) {
		if b.Events = append(b.Events, r.Event); r.Payload != nil {
			b.Payloads[strconv.Itoa(r.Seq)] = r.Payload
		}
	}
	return b
}

func offer(by, id, binding string) ledger.Entry {
	return Entry(by, EventOffered, Payload{Contribution: &Contribution{
		ID: id, By: by, Role: "grocer", Kind: "quote", Binding: binding, Status: Offered, CreatedAt: document.TimestampOf(five), Body: RawOf(usd("11.70")),
	}})
}

func step(by, id string, to Status) ledger.Entry {
	return Entry(by, to.Event(), Payload{Step: &Step{Ref: id, Status: to, IdempotencyKey: "key-" + id, SLA: &SLA{}}})
}

// order leaves the grocer committed to something.
func (s *story) order(id string) *story {
	s.tb.Helper()
	return s.add(offer(grocer, id, BindingOffer)).add(step(hub, id, Accepted)).add(step(grocer, id, Promised))
}

func decision(by string, d Decision) ledger.Entry {
	d.ID, d.By, d.At, d.Choice = cmp.Or(d.ID, "d-1"), by, document.TimestampOf(five), cmp.Or(d.Choice, "yes")
	return Entry(by, d.Event(), Payload{Decision: &d})
}

func reading(budget string, kind MeterKind, amount any) Meter {
	return Meter{Budget: budget, Kind: kind, Amount: RawOf(amount), At: document.TimestampOf(five)}
}

func meters(readings ...Meter) ledger.Entry {
	return Entry(hub, EventCustom, Payload{Meters: readings})
}

func verdict(id string, status Standing, by string) ledger.Entry {
	return Entry(hub, EventCustom, Payload{Verdicts: []Verdict{{id, status, by}}})
}

func terms(provider, fee string) ledger.Entry {
	return Entry(hub, EventCustom, Payload{Terms: &Terms{Provider: provider, Hash: "sha256:" + strings.Repeat("0", 64), Fee: usd(fee), Version: "1"}})
}

func call(to, task, key string, via ...string) ledger.Entry {
	return Entry(hub, EventView, Payload{View: &View{To: to, Role: "grocer", Task: task, Key: key, Via: via, Shown: []string{"lines"}}})
}

func charge(by, key, amount string) ledger.Entry {
	return Entry(by, EventCustom, Payload{Charge: &Charge{Key: key, Amount: *usd(amount)}})
}

func remark(by string) ledger.Entry {
	return Entry(by, EventProgress, Payload{Note: &Note{Kind: "comment", Text: "on the way"}})
}

func estimate(by, id string) ledger.Entry {
	return Entry(by, EventAssessment, Payload{Assessment: &Assessment{
		ID: id, By: by, Topic: "estimate.cost", Value: RawOf(12), Method: "expert_rule", Confidence: 0.8, At: document.TimestampOf(five),
		Distribution: &Distribution{P10: new(10.0), P50: new(12.0), P90: new(15.0)},
	}})
}

func facet(by string) ledger.Entry {
	return Entry(by, EventFacet, Payload{Facet: &Facet{
		Facet: "cw.facet.space.status", Subject: "sink", Value: RawOf(true), Source: FacetSource{Kind: "observed"}, ObservedAt: document.TimestampOf(five), Privacy: "public",
	}})
}

func question(id string, class Class) Question {
	return Question{ID: id, Class: class, Text: words, Options: []Option{{"yes", words}, {"no", words}, {"cheaper_mode", words}, {"abort", words}}}
}

func asking(q Question) ledger.Entry { return Entry(hub, EventEscalated, Payload{Question: &q}) }

// changed returns an entry with something else in its payload.
func changed(e ledger.Entry, change func(*Payload)) ledger.Entry {
	p := e.Payload.(Payload)
	change(&p)
	e.Payload = p
	return e
}
