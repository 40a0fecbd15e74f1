package optin_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/market/exchange"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/internal/market/signal/optin"
	"github.com/cookwala/cookwala/trust"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

const monday signal.Day = "2026-11-02"

// A rig is a hub with a plan from monday, and an exchange that has enrolled it.
type rig struct {
	*testing.T
	hub         *app.Hub
	x           *exchange.Exchange
	dir         string
	choice      optin.Choice
	down        atomic.Bool
	days, calls atomic.Int64
}

func newRig(t *testing.T) *rig {
	if testing.Short() {
		t.Skip("starts a hub")
	}
	r := &rig{T: t, dir: t.TempDir()}
	now := func() time.Time { return time.Date(2026, 11, 2+int(r.days.Load()), 9, 0, 0, 0, time.UTC) }
	n := must(app.OpenNode(t.Context(), app.NodeConfig{Role: "exchange", Data: t.TempDir(), Now: now}))
	n.OpenExchange(exchange.Usual("did:web:exchange.example"))
	routes := api.New(api.Config{Node: n, Log: n.Log})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if r.calls.Add(1); r.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		routes.ServeHTTP(w, req)
	}))
	r.x, r.hub = n.Exchange, must(app.OpenHub(t.Context(), app.HubConfig{Data: r.dir, Now: now}))
	t.Cleanup(func() { _ = r.hub.Close(context.WithoutCancel(t.Context())); server.Close(); _ = n.Close() })
	e := must(r.x.Enrol(t.Context(), exchange.Source{Name: "home", Region: signal.Region{Country: "EG", Admin1: "Cairo"}}))
	r.choice = optin.Choice{Exchange: server.URL, Region: "EG/Cairo", Contribute: true, Credential: e.Credential}
	r.plan()
	return r
}

func (r *rig) plan() (names []string, reasons []week.ReasonKind) {
	check(r.hub.Week.Plan(r.Context(), week.Request{}))
	for _, day := range must(r.hub.Week.Current(r.Context())).Days {
		names = append(names, day.Meals[0].Dish.Recipe)
		for _, reason := range day.Meals[0].Reasons {
			reasons = append(reasons, reason.Kind)
		}
	}
	return names, reasons
}

func (r *rig) choose(c *optin.Choice) *optin.Status {
	check(r.hub.Signals.Choose(r.Context(), c))
	return must(r.hub.Signals.Status(r.Context()))
}

func (r *rig) sync() *optin.Status {
	check(r.hub.Signals.Sync(r.Context()))
	return must(r.hub.Signals.Status(r.Context()))
}

// held is what the exchange has for a week.
func (r *rig) held(week signal.Day) signal.Grams {
	if shares := must(r.x.Store.Contributions(r.Context(), week)); shares != nil {
		return shares[0].Grams
	}
	return nil
}

func (r *rig) knows(facetType, value string) {
	check(r.hub.Home.Put(r.Context(), access.Caller{ID: "owner", Role: access.Operator, Member: access.Owner}, facet.Facet{
		ID: "a-fact", Type: facetType, Subject: "household", Value: document.Raw(value), Source: facet.Source{Kind: facet.Declared}, ObservedAt: document.TimestampOf(r.hub.Now()), Privacy: facet.Secret,
	}))
}

func hasTelling(grams signal.Grams) bool {
	return slices.ContainsFunc(signal.Classes(), func(c signal.Class) bool { return c.Telling() && grams[c] > 0 })
}

func TestWhatIsShownIsSentAndRecorded(t *testing.T) {
	r := newRig(t)
	r.knows("cw.facet.household.people.composition", `{"adults": 8}`)
	r.plan()
	shown := r.sync()
	if r.calls.Load() != 0 || shown.Choice != nil {
		t.Fatal("a hub that has not opted in has called")
	}
	status, grams := r.choose(&r.choice), r.held(monday)
	if !status.Sent || !reflect.DeepEqual(grams, shown.Contributions[0].Grams) || hasTelling(grams) {
		t.Fatalf("sent %v, with the status %+v", grams, status)
	}
	r.sync()
	if left := must(r.hub.Home.Departures()); len(left) != 2 || left[0].Times != 1 || fmt.Sprint(left[0].Signal.Grams) != fmt.Sprint(grams) {
		t.Errorf("the record has %+v", left)
	}
	if export := must(document.Marshal(must(r.hub.ExportHousehold(t.Context())))); bytes.Contains(export, []byte(r.choice.Credential)) || !bytes.Contains(export, []byte(`"contribute"`)) {
		t.Errorf("the export is %s", export)
	}

	r.choice.Telling, r.choice.Credential = true, ""
	r.choose(&r.choice)
	if all := r.held(monday); !hasTelling(all) || !reflect.DeepEqual(all, shown.WithTelling[0].Grams) || all.Total() > signal.UsualBoundG || all.Total() < 9000 {
		t.Errorf("with the telling classes: %v", all)
	}
	r.days.Store(10) // too late to replace it
	r.choice.Telling = false
	if r.choose(&r.choice); r.held(monday) != nil {
		t.Errorf("without them again: %v", r.held(monday))
	}
}

func TestPlanningAgainKeepsThePastAndTakesBackWhatIsNoLongerPlanned(t *testing.T) {
	r := newRig(t)
	r.choose(&r.choice)
	whole := r.held(monday)
	r.days.Store(7)
	r.plan()
	if r.sync(); !reflect.DeepEqual(r.held(monday), whole) || r.held(monday.Plus(7)) == nil {
		t.Fatalf("the weeks have %v and %v", r.held(monday), r.held(monday.Plus(7)))
	}
	check(r.hub.Week.Plan(t.Context(), week.Request{Start: "2026-11-16"}))
	if r.sync(); r.held(monday.Plus(7)) != nil || r.held(monday.Plus(14)) == nil || r.held(monday) == nil {
		t.Errorf("a week with no plan has %v", r.held(monday.Plus(7)))
	}
}

func TestOptingOutWithdraws(t *testing.T) {
	r := newRig(t)
	r.choose(&r.choice)
	r.down.Store(true)
	if status := r.choose(nil); status.Choice != nil || status.Withdrawing != 1 {
		t.Errorf("offline: %+v", status)
	}
	r.down.Store(false)
	if status := r.sync(); status.Withdrawing != 0 || r.held(monday) != nil || len(r.hub.Vault.Records("signals")) > 0 {
		t.Errorf("online again: %+v", status)
	}
	for _, down := range []bool{false, true} {
		r.plan()
		r.choose(&r.choice)
		r.down.Store(down)
		check(r.hub.Home.Erase(t.Context(), facet.ScopeAll, ""))
		if calls := r.calls.Load(); r.sync().Choice != nil || r.calls.Load() != calls || (r.held(monday) != nil) != down || len(r.hub.Vault.Records("signals")) > 0 {
			t.Errorf("erased with the exchange down %v, which has %v", down, r.held(monday))
		}
	}
	for _, wrong := range []optin.Choice{
		{Exchange: r.choice.Exchange, Region: "EG/Cairo/Maadi"}, {Exchange: r.choice.Exchange, Region: "EG/Cairo", Contribute: true}, {Exchange: "%", Region: "EG/Cairo"},
	} {
		if err := r.hub.Signals.Choose(t.Context(), &wrong); !denial.Is(err, denial.Invalid) {
			t.Errorf("%+v: %v", wrong, err)
		}
	}
}

func TestSupplySteersThePlanButNeverAgainstAnAllergy(t *testing.T) {
	const coop = "did:web:coop.example"
	r, key := newRig(t), must(trust.GenerateKey(document.EdDSA, "", coop, time.Unix(0, 0)))
	check(r.x.EnrolSupplier(t.Context(), exchange.Supplier{ID: coop, Keys: trust.Keyring{key.Record()}}))
	must(keylist.Trust(r.dir, trust.Keyring{key.Record()}, []trust.Purpose{trust.ForSignals}, ""))
	r.choose(&optin.Choice{Exchange: r.choice.Exchange, Region: "eg/cairo"})
	published := r.hub.Now()
	announce := func(class string, availability signal.Availability, week signal.Day) {
		published = published.Add(time.Second)
		check(r.x.Supply(t.Context(), must(key.Sign(must(document.Of("", signal.SupplySignal{
			Profile: signal.Profile, Kind: signal.KindSupply, ID: "a-signal", Publisher: coop, Region: signal.Region{Country: "EG", Admin1: "Cairo"},
			Period: signal.Period{WeekStart: week}, Class: signal.ClassNamed(class), Availability: availability, OpenToAll: true, PublishedAt: document.TimestampOf(published),
		})), published))))
		r.sync()
	}
	// day gives that of a dish's first serving in a new plan, if the plan gives a reason or else none from supply.
	day := func(dish string, want ...week.ReasonKind) int {
		t.Helper()
		names, reasons := r.plan()
		reasons = slices.DeleteFunc(reasons, func(k week.ReasonKind) bool { return k != week.Lifted && k != week.Scarce })
		if !slices.Equal(slices.Compact(reasons), want) {
			t.Errorf("%v, for %v; want %v", names, reasons, want)
		}
		return slices.Index(names, dish)
	}
	announce("fish", signal.Glut, monday.Plus(14))
	usual := day("chana-masala")
	if announce("legume", signal.Short, monday); day("chana-masala", week.Scarce) <= usual {
		t.Error("a shortage of pulses has not lowered their dish")
	}
	announce("legume", signal.Normal, monday)
	if announce("fish", signal.Glut, monday); day("steamed-fish", week.Lifted) != 0 {
		t.Error("a glut of fish has not lifted its dish")
	}
	if r.knows("cw.facet.household.health.allergies", `{"allergens": ["fish"]}`); day("steamed-fish") >= 0 {
		t.Error("a glut outweighs an allergy")
	}
	announce("vegetable_fruit", signal.Glut, monday)
	r.down.Store(true)
	if r.sync(); day("chana-masala", week.Lifted) < 0 {
		t.Error("offline, a glut of the wider class does not lift tomatoes")
	}
	must(keylist.Untrust(r.dir, coop, nil))
	if status := r.sync(); status.Supply != nil || r.held(monday) != nil {
		t.Errorf("a reader that no longer trusts the publisher: %+v", status)
	}
}
