package allocation_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

var (
	zone = time.FixedZone("", 2*3600)
	// morning is a Wednesday.
	morning = time.Date(2026, 11, 25, 8, 0, 0, 0, zone)
)

func after(hours float64) document.Timestamp {
	return document.Timestamp(morning.Add(time.Duration(hours * float64(time.Hour))).Format(time.RFC3339))
}

func hours(from, to float64) h.Window { return h.Window{From: after(from), To: after(to)} }

// north is a site that many kilometres north of the town's centre.
func north(km float64) *h.Site {
	return &h.Site{Country: "EG", Admin1: "Cairo", Lat: new(30 + km/111.195), Lon: new(31.0)}
}

func item(kg float64, s h.Storage) h.Item { return h.Item{Name: "food", Kg: kg, Storage: s} }

func offer(id string, closes float64, items ...h.Item) *h.Offer {
	return &h.Offer{ID: id, Donor: "org:t." + id, State: h.Offered, Window: hours(0, closes), Site: *north(0), Items: items}
}

func receiver(name string, kg allocation.Amounts) allocation.Receiver {
	return allocation.Receiver{Tier: 1, Need: allocation.Need{
		ID: "need-" + name, Org: name, Window: hours(-8, 160), Kg: kg, Hours: []string{"00:00-24:00"}, Place: north(5),
		ColdCapacity: allocation.ColdCapacity{Chilled: new(1e6), Frozen: new(1e6)},
	}}
}

func dry(name string, kg float64) allocation.Receiver {
	return receiver(name, allocation.Amounts{Ambient: kg})
}

func vehicle(id string, body allocation.Body, kg float64, windows ...h.Window) allocation.Vehicle {
	return allocation.Vehicle{ID: id, Org: "org:t.drivers", Label: id, Body: body, CapacityKg: kg, Base: north(-2), Windows: windows}
}

// judge stands in for the packs: no honey for small children, and no ambient
// food more than four hours after it was cooked.
func judge(o *h.Offer, i int, audiences []h.Audience, at time.Time) (rules []string) {
	it := o.Items[i]
	if slices.Contains(it.FoodClasses, "honey") && slices.Contains(audiences, "children_under_5") {
		rules = append(rules, "care.honey")
	}
	if it.CookedAt != "" && at.Sub(when(it.CookedAt)) > 4*time.Hour {
		rules = append(rules, "safety.room_time")
	}
	return rules
}

func when(t document.Timestamp) time.Time {
	v, err := t.Value()
	if err != nil {
		panic(err)
	}
	return v
}

func situation(offers []*h.Offer, receivers ...allocation.Receiver) allocation.Situation {
	return allocation.Situation{Now: morning, Zone: zone, Offers: offers, Receivers: receivers, Judge: judge, Terms: allocation.DefaultTerms()}
}

// town makes up a situation with something of everything.
func town(seed uint64, offers, sites, vehicles int) allocation.Situation {
	r := rand.New(rand.NewPCG(seed, 6))
	sometimes := func(n int) bool { return r.IntN(n) == 0 }
	storages := h.Storage("").Values()
	weight := func(most int) float64 {
		if sometimes(3) {
			return float64(1+r.IntN(most*100)) / 1000
		}
		return float64(1 + r.IntN(most))
	}
	somewhere := func() *h.Site {
		if sometimes(10) {
			return &h.Site{Country: "EG", Admin1: "Giza"}
		}
		return &h.Site{Country: "EG", Admin1: "Cairo", Lat: new(30 + r.Float64()*0.2), Lon: new(31 + r.Float64()*0.2)}
	}
	s := situation(nil)
	s.Terms.MaxKm = float64(10 + r.IntN(30))
	for i := range offers {
		opens := float64(r.IntN(40)-8) / 4
		o := offer(fmt.Sprint("offer-", i), 0)
		o.Window, o.Site = hours(opens, opens+float64(1+r.IntN(80))/4), *somewhere()
		if i > 0 && sometimes(4) {
			o.Donor, o.Site = s.Offers[i-1].Donor, s.Offers[i-1].Site
		}
		for range 1 + r.IntN(3) {
			it := item(weight(120), storages[r.IntN(4)])
			if sometimes(4) {
				it.FoodClasses = []h.FoodClass{"honey"}
			}
			if sometimes(8) {
				it.CookedAt = after(-float64(r.IntN(300)) / 60)
			}
			o.Items = append(o.Items, it)
		}
		if sometimes(12) {
			o.Recalled = []string{"1"}
		}
		if sometimes(12) {
			o.State = h.Claimed
		}
		if sometimes(8) {
			o.Needs = []h.PickupNeed{"refrigerated_vehicle"}
		}
		s.Offers = append(s.Offers, o)
	}
	for i := range sites {
		site := receiver(fmt.Sprint("org:t.site-", i), allocation.Amounts{})
		site.Tier, site.Need.Place = 1+r.IntN(3), somewhere()
		site.Need.Hours = [][]string{{"00:00-24:00"}, {"09:00-17:00"}, {"07:00-10:00", "16:00-20:00"}, {"22:00-02:00"}}[r.IntN(4)]
		site.Need.ColdCapacity = allocation.ColdCapacity{Chilled: new(weight(200)), Frozen: new(weight(100))}
		for _, storage := range storages {
			if !sometimes(4) {
				site.Need.Kg.Add(storage, weight(400))
			}
			if sometimes(3) {
				site.Has.Add(storage, weight(100))
				site.Holds.Add(storage, weight(50))
			}
		}
		if sometimes(3) {
			site.Audiences = []h.Audience{"children_under_5"}
		}
		if sometimes(10) {
			site.Need.Days = []allocation.Day{"thu"}
		}
		s.Receivers = append(s.Receivers, site)
	}
	for i := range vehicles {
		start := float64(r.IntN(6))
		v := vehicle(fmt.Sprint("van-", i), allocation.Body("").Values()[r.IntN(4)], float64(20+r.IntN(600)), hours(start, start+float64(1+r.IntN(8))), hours(24, 30))
		v.Base = somewhere()
		s.Vehicles = append(s.Vehicles, v)
	}
	return s
}
