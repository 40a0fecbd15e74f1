package allocation_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/rescue/allocation"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func propose(t testing.TB, s allocation.Situation) *allocation.Proposal {
	t.Helper()
	p := allocation.Propose(s)
	check(t, s, p)
	return p
}

func with[T any](v T, change func(*T)) T {
	change(&v)
	return v
}

func TestShares(t *testing.T) {
	type (
		site   = allocation.Receiver
		shares = map[string]float64
	)
	bread := func(id string, closes, kg float64) *h.Offer { return offer(id, closes, item(kg, h.Ambient)) }
	honey := offer("honey", 8, h.Item{Name: "honey", Kg: 50, Storage: h.Ambient, FoodClasses: []h.FoodClass{"honey"}})
	nursery := with(dry("nursery", 50), func(r *site) { r.Audiences = []h.Audience{"children_under_5"} })
	milk := offer("milk", 8, item(100, h.Chilled))
	cold := receiver("a", allocation.Amounts{Chilled: 100})
	far := func(o *h.Offer, km float64) *h.Offer { return new(with(*o, func(o *h.Offer) { o.Site = *north(km) })) }
	for _, c := range []struct {
		name   string
		offers []*h.Offer
		sites  []site
		want   shares
		// left is the reason for the first food that is unplaced.
		left string
	}{
		{"in proportion to need", []*h.Offer{bread("x", 8, 90)}, []site{dry("a", 100), dry("b", 200)}, shares{"x a": 30, "x b": 60}, ""},
		{"the fastest texter has had its part", []*h.Offer{bread("x", 8, 60)},
			[]site{with(dry("a", 100), func(r *site) { r.Has.Ambient = 40 }), dry("b", 100)}, shares{"x a": 10, "x b": 50}, ""},
		{"the first tier first", []*h.Offer{bread("x", 8, 120)},
			[]site{with(dry("a", 100), func(r *site) { r.Tier = 2 }), dry("b", 100)}, shares{"x a": 20, "x b": 100}, ""},
		{"what closes soonest first", []*h.Offer{bread("late", 30, 100), far(bread("soon", 2, 100), -10)},
			[]site{dry("a", 50), dry("b", 50)}, shares{"soon a": 50, "soon b": 50}, "need met (2 sites)"},
		{"each its nearest, whole", []*h.Offer{far(bread("x", 8, 50), 20), bread("y", 8, 50)},
			[]site{dry("a", 100), with(dry("b", 100), func(r *site) { r.Need.Place = north(21) })}, shares{"x b": 50, "y a": 50}, ""},
		{"an unknown distance is not the shortest", []*h.Offer{bread("x", 8, 5)},
			[]site{with(dry("a", 100), func(r *site) { r.Need.Place = nil }), with(dry("b", 100), func(r *site) { r.Need.Place = north(60) })}, shares{"x b": 5}, ""},
		{"no slivers", []*h.Offer{bread("x", 8, 12)}, []site{dry("a", 50), dry("b", 50), dry("c", 50)}, shares{"x a": 6, "x b": 6}, ""},
		{"no crumb is left", []*h.Offer{bread("x", 8, 32.35)}, []site{dry("a", 30)}, shares{"x a": 32.35}, ""},
		{"a small line goes whole, but not the crumb of a claim", []*h.Offer{bread("x", 8, 2), new(with(*bread("y", 8, 2), func(o *h.Offer) { o.RemainderOf = "z" }))},
			[]site{dry("a", 30)}, shares{"x a": 2}, "too little to fetch"},
		{"a small need", []*h.Offer{bread("x", 8, 30)}, []site{dry("a", 2)}, shares{"x a": 2}, "need met (1 site)"},
		{"cold room, less what it holds", []*h.Offer{milk},
			[]site{with(cold, func(r *site) { r.Need.ColdCapacity.Chilled, r.Holds.Chilled = new(108.0), 10 })}, shares{"milk a": 98}, "no cold room left (1 site)"},
		{"unstated cold room is none", []*h.Offer{milk}, []site{with(cold, func(r *site) { r.Need.ColdCapacity.Chilled = nil })}, shares{}, "no cold room"},
		{"blocked for the audience", []*h.Offer{honey}, []site{nursery}, shares{}, "blocked by care.honey (1 site)"},
		{"others take what only they can", []*h.Offer{far(honey, -9), bread("x", 8, 50)}, []site{dry("a", 50), nursery}, shares{"honey a": 50, "x nursery": 50}, ""},
		{"recalled", []*h.Offer{new(with(*honey, func(o *h.Offer) { o.Recalled = []string{"1"} }))}, []site{dry("a", 50)}, shares{}, "recalled"},
		{"unsafe by the time the site opens", []*h.Offer{offer("x", 8, h.Item{Kg: 9, Storage: h.Ambient, CookedAt: after(-1)})},
			[]site{with(dry("a", 50), func(r *site) { r.Need.Hours = []string{"12:00-15:00"} })}, shares{}, "blocked by safety.room_time"},
		{"shut today", []*h.Offer{bread("x", 8, 50)}, []site{with(dry("a", 50), func(r *site) { r.Need.Days = []allocation.Day{"fri"} })}, shares{}, "not open in time"},
		{"too far", []*h.Offer{far(bread("x", 8, 50), 300)}, []site{dry("a", 50)}, shares{}, "too far"},
		{"nobody asked", []*h.Offer{milk}, []site{dry("a", 50)}, shares{}, "no site has posted a need"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := propose(t, situation(c.offers, c.sites...))
			got, left := shares{}, ""
			for _, s := range p.Shares {
				got[s.Offer+" "+s.To] = s.Kg
			}
			if len(p.Unplaced) > 0 {
				left = p.Unplaced[0].Reason
			}
			if !maps.Equal(got, c.want) || !strings.Contains(left, c.left) || (left == "") != (c.left == "") {
				t.Errorf("got %v and %q, want %v and %q", got, left, c.want, c.left)
			}
		})
	}
}

func TestAnyTown(t *testing.T) {
	var shares, pooled, unfitted int
	for seed := range uint64(300) {
		s := town(seed, 1+int(seed%30), 1+int(seed%11), int(seed%5))
		p := propose(t, s)
		r := rand.New(rand.NewPCG(seed, 0))
		for _, list := range []any{s.Offers, s.Receivers, s.Vehicles} {
			r.Shuffle(reflect.ValueOf(list).Len(), reflect.Swapper(list))
		}
		if !reflect.DeepEqual(p, allocation.Propose(s)) {
			t.Error("the order of the input changed the proposal")
		}
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
		shares, unfitted = shares+len(p.Shares), unfitted+len(p.Unfitted)
		for _, sheet := range p.Sheets {
			if len(sheet.Stops) > 2 {
				pooled++
			}
		}
	}
	if shares < 1000 || pooled < 100 || unfitted < 100 {
		t.Errorf("the towns are too dull to show much: %d shares, %d pooled sheets, %d loads unfitted", shares, pooled, unfitted)
	}
}

// Where any food can go anywhere, no site is left behind another that got some
// by more than the smallest share and the crumb that may be added to it.
func TestEqualsAreServedEqually(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		s := situation(nil)
		for i := range 1 + r.IntN(20) {
			s.Offers = append(s.Offers, offer(fmt.Sprint("offer-", i), float64(2+r.IntN(30)), item(float64(10+r.IntN(150)), h.Ambient)))
		}
		for i := range 2 + r.IntN(10) {
			site := dry(fmt.Sprint("site-", i), float64(50+r.IntN(450)))
			site.Has.Ambient, site.Need.Place = float64(r.IntN(3)*r.IntN(60)), north(r.Float64()*20)
			s.Receivers = append(s.Receivers, site)
		}
		p := propose(t, s)
		for _, ahead := range p.Coverage {
			for _, behind := range p.Coverage {
				slack := 2*s.Terms.MinShareKg + ahead.ProposedKg/50
				if ahead.ProposedKg > slack && behind.ShortKg >= s.Terms.MinShareKg && (ahead.HadKg+ahead.ProposedKg-slack)/ahead.NeedKg > (behind.HadKg+behind.ProposedKg)/behind.NeedKg {
					t.Fatalf("seed %d: %+v is too far ahead of %+v", seed, ahead, behind)
				}
			}
		}
		if most := 2 * (len(s.Offers) + len(s.Receivers)); len(p.Shares) > most {
			t.Fatalf("seed %d: %d offers for %d sites are cut into %d shares", seed, len(s.Offers), len(s.Receivers), len(p.Shares))
		}
	}
}

func TestPickupsArePooled(t *testing.T) {
	second := offer("y", 8, item(40, h.Chilled))
	second.Site, second.Window = *north(2), hours(2, 8)
	site := receiver("a", allocation.Amounts{Ambient: 30, Chilled: 40})
	s := situation([]*h.Offer{offer("x", 8, item(30, h.Ambient)), second}, site)
	s.Vehicles = []allocation.Vehicle{vehicle("van", allocation.Refrigerated, 100, hours(1, 5))}
	p := propose(t, s)
	var got []string
	for _, stop := range p.Sheets[0].Stops {
		got = append(got, fmt.Sprint(stop.At[11:16], " ", stop.Org, " ", stop.AboardKg))
	}
	if want := []string{"09:05 org:t.x 30", "10:00 org:t.y 70", "10:18 a 0"}; !slices.Equal(got, want) || p.Shares[0].Transporter != "org:t.drivers" {
		t.Errorf("got %q, want %q, with the transporter in %+v", got, want, p.Shares[0])
	}
}

func TestLoadsThatDoNotFit(t *testing.T) {
	van := func(body allocation.Body, kg float64, w h.Window) []allocation.Vehicle {
		return []allocation.Vehicle{vehicle("van", body, kg, w)}
	}
	for _, c := range []struct {
		fleet []allocation.Vehicle
		cause allocation.Cause
		kg    float64
	}{
		{nil, allocation.NoVehicle, 100},
		{van(allocation.Plain, 500, hours(0, 8)), allocation.NoColdChain, 100},
		{van(allocation.Insulated, 500, hours(21, 23)), allocation.NoTime, 100},
		{van(allocation.Insulated, 60, hours(0, 1.25)), allocation.AllBusy, 40},
		{van(allocation.Insulated, 1, hours(0, 20)), allocation.TooHeavy, 81},
		{van(allocation.Insulated, 40, hours(0, 8)), "", 0},
	} {
		s := situation([]*h.Offer{offer("x", 20, item(100, h.Chilled))}, receiver("a", allocation.Amounts{Chilled: 100}))
		s.Vehicles = c.fleet
		var got allocation.Unfitted
		if p := propose(t, s); len(p.Unfitted) > 0 {
			got = p.Unfitted[0]
		}
		if got.Cause != c.cause || got.Kg != c.kg {
			t.Errorf("got %+v, want %v kg left for %q", got, c.kg, c.cause)
		}
	}
}

func TestAPledgeIsExpectedUntilItIsOffered(t *testing.T) {
	pledge := func(id string, w h.Window, kg float64) allocation.Pledge {
		return allocation.Pledge{ID: id, From: "org:t.x", Available: w, Items: []allocation.PledgedItem{{Kg: kg, Storage: h.Ambient}}}
	}
	kept := offer("x", 8, item(30.1, h.Ambient), item(7, h.Frozen))
	withdrawn := with(*kept, func(o *h.Offer) { o.State = h.Withdrawn })
	s := situation(nil, dry("a", 500))
	s.Expected = allocation.Expect([]allocation.Pledge{pledge("later", hours(-1, 48), 50), pledge("now", hours(-1, 24), 100), pledge("past", hours(-9, -1), 9)},
		[]*h.Offer{kept, &withdrawn, offer("y", 8, item(5, h.Ambient))}, morning)
	p := propose(t, s)
	if want := []allocation.Outlook{{Storage: h.Ambient, NeedKg: 500, ShortKg: 500, PledgedKg: 119.9}}; !slices.Equal(p.Outlook, want) || len(p.Shares) > 0 || p.Expected[0].Pledge != "now" {
		t.Errorf("got %+v from %+v, want %+v and no shares", p.Outlook, p.Expected, want)
	}
}

func TestTermsOutOfRange(t *testing.T) {
	if err := allocation.DefaultTerms().Check(); err != nil {
		t.Error(err)
	}
	for _, speed := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		if with(allocation.DefaultTerms(), func(t *allocation.Terms) { t.SpeedKmh = speed }).Check() == nil {
			t.Errorf("a speed of %v passed", speed)
		}
	}
}

func BenchmarkPropose(b *testing.B) {
	for _, size := range []struct {
		offers, sites, vehicles int
		allDay                  bool
	}{{100, 20, 4, false}, {1000, 200, 40, false}, {1000, 200, 40, true}} {
		b.Run(fmt.Sprintf("%+v", size), func(b *testing.B) {
			s := town(1, size.offers, size.sites, size.vehicles)
			for i := range s.Vehicles {
				if v := &s.Vehicles[i]; size.allDay { // which makes for long rounds
					v.Body, v.CapacityKg, v.Windows = allocation.Body("").Values()[i%2], 800, []h.Window{hours(0, 12)}
				}
			}
			p := propose(b, s)
			b.ReportAllocs()
			for b.Loop() {
				allocation.Propose(s)
			}
			b.ReportMetric(float64(len(p.Shares)), "shares")
			b.ReportMetric(float64(len(p.Unfitted)), "unfitted")
		})
	}
}
