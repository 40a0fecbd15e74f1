package exchange_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market/exchange"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/internal/market/signal/noise"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/internal/store/storetest"
	"github.com/cookwala/cookwala/trust"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const week signal.Day = "2026-11-02"

const publisher = "did:web:exchange.example"

type rig struct {
	*testing.T
	*exchange.Exchange
	now time.Time
}

func newKey(actor string) *trust.Signer {
	return must(trust.GenerateKey(document.EdDSA, "", actor, time.Unix(0, 0)))
}

func newRig(t *testing.T, location string) *rig {
	r := &rig{T: t}
	r.Exchange = &exchange.Exchange{
		Settings: exchange.Usual(publisher), Store: store.Exchange{Node: storetest.Node(t, location)},
		Signer: newKey(publisher), Now: func() time.Time { return r.now }, Chance: rand.NewPCG(1, 1),
	}
	r.on(week)
	return r
}

func (r *rig) on(day signal.Day) { r.now, _ = day.Start() }

// together spares the disk a commit for each step.
func (r *rig) together(do func(context.Context)) {
	if err := r.Store.Write(r.Context(), func(ctx context.Context) error { do(ctx); return nil }); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) enrol(prefix, region string, n int) (credentials []string) {
	r.together(func(ctx context.Context) {
		for i := range n {
			credentials = append(credentials, must(r.Enrol(ctx, exchange.Source{Name: fmt.Sprint(prefix, i), Region: must(signal.ParseRegion(region))})).Credential)
		}
	})
	return credentials
}

func contribution(province string, tomatoG int64) *document.Document {
	return must(document.Of("", signal.Contribution{Region: signal.Region{Country: "EG", Admin1: province}, Period: signal.Period{WeekStart: week}, Grams: signal.Grams{signal.Tomato: tomatoG}}))
}

func (r *rig) give(credentials []string, doc *document.Document) {
	r.together(func(ctx context.Context) {
		for _, credential := range credentials {
			r.gets(r.Contribute(ctx, credential, doc), "")
		}
	})
}

func (r *rig) gets(err error, want denial.Code) {
	r.Helper()
	if (want == "") != (err == nil) || err != nil && !denial.Is(err, want) {
		r.Errorf("got %v, want %q", err, want)
	}
}

func (r *rig) list(kind, region string) [][]byte {
	return must(r.Store.Signals(r.Context(), exchange.Query{Kind: kind, RegionKey: region, Limit: 500}))
}

type demand struct {
	Class   signal.Class     `json:"ingredientClass"`
	Kg      signal.Range     `json:"quantityKg"`
	Sources int              `json:"contributingSources"`
	Delay   int              `json:"delayDays"`
	Privacy exchange.Privacy `json:"x-privacy"`
}

func demandOf(body []byte) demand {
	d := new(demand)
	return *must(d, json.Unmarshal(body, d))
}

func TestReleaseIsTheClippedSumWithItsNoise(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		r := newRig(t, location)
		cairo := slices.Concat(r.enrol("a", "EG/Cairo", 1), r.enrol("b", "eg/CAIRO", 24))
		r.give(cairo, contribution("cairo", 9000))
		r.give(cairo, contribution("Cairo", 2000))
		r.give(cairo[:1], contribution("Cairo", signal.MostGrams))
		r.gets(r.Revoke(t.Context(), "b0"), "")
		r.gets(r.Contribute(t.Context(), cairo[1], contribution("Cairo", 1)), denial.Unauthorized)
		r.on("2026-11-11")
		r.gets(r.Contribute(t.Context(), cairo[2], contribution("Cairo", 1)), denial.Gone)
		r.gets(r.Withdraw(t.Context(), cairo[2], ""), "")
		r.gets(r.Withdraw(t.Context(), cairo[3], week.Plus(7)), "")
		r.now = time.Date(2026, 11, 16, 1, 59, 0, 0, time.FixedZone("", 7200))
		if closed := must(r.Release(t.Context())); closed != nil {
			t.Fatalf("released %v early", closed)
		}
		r.on("2026-11-18")
		r.BoundG, r.Epsilon = 5000, 0.5
		must(r.Release(t.Context()))

		want, replay := map[signal.Class]float64{}, rand.NewPCG(1, 1)
		for _, class := range signal.Classes() {
			want[class] = float64(signal.Grams{signal.Tomato: 5000 + 22*2000}[class]+noise.Laplace{Num: 5_000_000, Den: 500}.Draw(replay)) / 1000
		}
		for _, body := range r.list(signal.KindDemand, "") {
			doc, d := must(document.Parse("", body)), demandOf(body)
			p, keys := d.Privacy, trust.Keyring{r.Signer.Record()}
			if p.NoisyKg != want[d.Class] || p.MarginKg != 29.957 || math.Abs(d.Kg.Low-max(p.NoisyKg-p.MarginKg, 0))+math.Abs(d.Kg.High-max(p.NoisyKg+p.MarginKg, 0)) > 1e-9 ||
				d.Sources != 20 || d.Delay != 9 || string(doc.At("/region/admin1")) != `"Cairo"` || conformance.Validate(doc).Problems != nil || keys.Verify(doc, publisher) != trust.OK {
				t.Errorf("want %v kg: %s", want[d.Class], body)
			}
			delete(want, d.Class)
		}
		if left := must(r.Store.Contributions(t.Context(), week)); len(want) > 0 || left != nil {
			t.Errorf("not released: %v; not deleted: %v", want, left)
		}
		r.on(week) // a replica whose clock is behind
		r.gets(r.Contribute(t.Context(), cairo[3], contribution("Cairo", 1)), denial.Gone)
	})
}

func TestTooFewSourcesMeansNoRelease(t *testing.T) {
	r := newRig(t, filepath.Join(t.TempDir(), "node.db"))
	r.give(slices.Repeat(r.enrol("a", "EG/Aswan", 20)[:1], 20), contribution("Aswan", 500))
	r.give(r.enrol("b", "EG/Giza", 19), contribution("Giza", 500))
	r.give(r.enrol("c", "EG/Giza/Dokki", 99), contribution("Giza", 500))
	r.give(r.enrol("d", "EG/Giza/Imbaba", 100), contribution("Giza", 500))
	r.on("2026-11-16")
	must(r.Release(t.Context()))
	all := r.list(signal.KindDemand, "")
	if !reflect.DeepEqual(all, r.list(signal.KindDemand, "eg/giza/imbaba")) || demandOf(all[0]).Sources != 100 || must(r.Store.FirstOpenWeek(t.Context())) != nil {
		t.Errorf("released %s", all)
	}
}

// cutOff fails when all else of a release has been done.
type cutOff struct{ exchange.Store }

func (cutOff) CloseWeek(context.Context, signal.Day) error { return errors.New("cut off") }

func TestOneReleaseAcrossReplicasAndRestarts(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		r := newRig(t, location)
		r.give(r.enrol("a", "EG/Cairo", 20), contribution("Cairo", 500))
		r.on("2026-11-16")
		replica := func() *exchange.Exchange {
			x := *r.Exchange
			x.Store, x.Chance = store.Exchange{Node: storetest.Node(t, location)}, noise.Secret{}
			return &x
		}
		failing := *r.Exchange
		failing.Store = cutOff{r.Store}
		if _, err := failing.Release(t.Context()); err == nil || r.list(signal.KindDemand, "") != nil {
			t.Fatalf("a release that was cut off shows: %v", err)
		}
		var (
			racers   sync.WaitGroup
			releases atomic.Int64
		)
		for _, x := range []*exchange.Exchange{r.Exchange, replica(), replica()} {
			racers.Go(func() { releases.Add(int64(len(must(x.Release(t.Context()))))) })
		}
		racers.Wait()
		first := r.list(signal.KindDemand, "")
		r.on("2026-11-17")
		if must(replica().Release(t.Context())) != nil || releases.Load() != 1 || len(first) != len(signal.Classes()) || !reflect.DeepEqual(first, r.list(signal.KindDemand, "")) {
			t.Errorf("%d releases, with %d signals", releases.Load(), len(first))
		}
	})
}

func TestWhatIsNoContributionIsRefused(t *testing.T) {
	r := newRig(t, filepath.Join(t.TempDir(), "node.db"))
	credential, sound := r.enrol("a", "EG/Cairo", 1)[0], string(contribution("Cairo", 500).Canonical())
	for _, c := range []struct {
		old, changed string
		want         denial.Code
	}{
		{"500", "-1", denial.Invalid}, {"500", "0", denial.Invalid}, {"500", "1.5", denial.Invalid}, {"500", "1e18", denial.Invalid},
		{"tomato", "brand_x", denial.Invalid}, {"11-02", "11-04", denial.Invalid}, {"11-02", "12-07", denial.Invalid}, {"11-02", "10-19", denial.Gone},
		{`"region"`, `"x-price":1,"region"`, denial.Invalid}, {"Cairo", "Giza", denial.Forbidden}, {`"Cairo"`, `"Cairo","admin2":"Maadi"`, denial.Forbidden},
	} {
		r.gets(r.Contribute(t.Context(), credential, must(document.Parse("", []byte(strings.Replace(sound, c.old, c.changed, 1))))), c.want)
	}
	r.gets(r.Contribute(t.Context(), "", contribution("Cairo", 500)), denial.Unauthorized)
	_, err := r.Enrol(t.Context(), exchange.Source{Name: "a0", Region: signal.Region{Country: "EG", Admin1: "Giza"}})
	r.gets(err, denial.Conflict)
}

func TestSupplyComesOnlyFromItsEnrolledPublisher(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		const glut = `{"profile": "0.1.0", "kind": "SupplySignal", "id": "glut", "publisher": "did:web:coop.example", "region": {"country": "EG", "admin1": "Cairo"}, "x-note": "ripe",
			"period": {"weekStart": "2026-11-02"}, "ingredientClass": "cw.ing.class.tomato", "availability": "glut", "openToAll": true, "publishedAt": "2026-11-01T09:00:00Z"}`
		r, coop, rival := newRig(t, location), newKey(""), newKey("")
		signed := func(key *trust.Signer, changes ...string) *document.Document {
			return must(key.Sign(must(document.Parse("", []byte(strings.NewReplacer(changes...).Replace(glut)))), r.now))
		}
		r.gets(r.Supply(t.Context(), signed(coop)), denial.Forbidden)
		r.gets(r.EnrolSupplier(t.Context(), exchange.Supplier{ID: "did:web:coop.example", Keys: trust.Keyring{coop.Record()}}), "")
		r.gets(r.EnrolSupplier(t.Context(), exchange.Supplier{ID: "did:web:rival.example", Keys: trust.Keyring{rival.Record()}}), "")
		later := signed(coop, "T09", "T10", `"glut", "open`, `"normal", "open`)
		for _, step := range []struct {
			doc  *document.Document
			want denial.Code
		}{
			{signed(rival), denial.Forbidden}, {must(document.Parse("", []byte(glut))), denial.Forbidden},
			{must(signed(coop).Edit(map[string]document.Raw{"/availability": document.Raw(`"short"`)})), denial.Forbidden},
			{signed(coop, `"ripe"`, `[{"unitPrice": 3}]`), denial.Invalid}, {signed(coop, "11-01T", "11-03T"), denial.Invalid},
			{signed(coop, "Cairo", `a\u0000`), denial.Invalid}, {signed(coop, "11-02", "06-01"), denial.Invalid},
			{signed(coop), ""}, {later, ""}, {later, ""}, {signed(coop), denial.Conflict},
		} {
			r.gets(r.Supply(t.Context(), step.doc), step.want)
		}
		if got := r.list(signal.KindSupply, "eg/cairo"); !reflect.DeepEqual(got, [][]byte{later.Canonical()}) {
			t.Errorf("serves %s", got)
		}
		if r.gets(r.Revoke(t.Context(), "did:web:coop.example"), ""); r.list(signal.KindSupply, "") != nil {
			t.Error("a revoked supplier's signal is served")
		}
	})
}

func TestReserveNeedsEightWeeks(t *testing.T) {
	r := newRig(t, filepath.Join(t.TempDir(), "node.db"))
	need := exchange.Need{Region: signal.Region{Country: "EG", Admin1: "Cairo"}, Class: signal.Tomato, ServiceLevel: 0.95, LeadDays: 28}
	for i, kg := range []int{200, 400, 400, 400, 500, 500, 700, 900} {
		_, err := r.Reserve(t.Context(), need)
		r.gets(err, denial.Unacceptable)
		day := week.Plus(7 * (i - 10))
		must(r.Store.PutSignal(t.Context(), exchange.Filed{
			Kind: signal.KindDemand, RegionKey: "eg/cairo", Class: signal.Tomato, Week: day, Last: day.Plus(6), Published: r.now,
			Body: fmt.Appendf(nil, `{"period": {"weekStart": %q}, "x-privacy": {"noisyKg": %d, "boundKg": 10, "epsilon": 1}}`, day, kg),
		}))
	}
	// The deviation is sqrt(320000/7), and z is 1.6449.
	if got := must(r.Reserve(t.Context(), need)); got.ReserveKg != 703.4 || got.LeadDemandKg != 2000 || got.NoiseKg != 14.1 || got.LastWeek != "2026-10-12" || got.Method != "modelled" {
		t.Errorf("%+v", got)
	}
}

func TestSettingsAreNoLooserThanTheStandards(t *testing.T) {
	for _, change := range []func(*exchange.Settings){
		func(s *exchange.Settings) { s.Publisher = "me" }, func(s *exchange.Settings) { s.Policy.LeastSources = 19 },
		func(s *exchange.Settings) { s.Policy.LeastFineSources = 99 }, func(s *exchange.Settings) { s.Policy.LeastDelayDays = 6 },
		func(s *exchange.Settings) { s.Epsilon = 0.0004 }, func(s *exchange.Settings) { s.Epsilon = math.NaN() }, func(s *exchange.Settings) { s.BoundG = 0 },
	} {
		s := exchange.Usual(publisher)
		if change(&s); s.Check() == nil {
			t.Errorf("%+v passes", s)
		}
	}
}
