package allocation_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue/allocation"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A checker holds a proposal against its situation. It shares no code with the
// allocator: it sums decimals, reads the wall clock and measures by the haversine.
type checker struct {
	testing.TB
	allocation.Situation
	*allocation.Proposal
	offers map[string]*h.Offer
	sites  map[string]allocation.Receiver
	// got is by site and storage.
	got sums
}

type sums map[[2]string]decimal.Decimal

func (s sums) add(a, b string, kg float64) {
	s[[2]string{a, b}] = s[[2]string{a, b}].Add(decimal.NewFromFloat(kg))
}

func (s sums) of(a, b string) float64 { return s[[2]string{a, b}].InexactFloat64() }

func check(t testing.TB, s allocation.Situation, p *allocation.Proposal) {
	t.Helper()
	c := checker{t, s, p, map[string]*h.Offer{}, map[string]allocation.Receiver{}, sums{}}
	for _, o := range s.Offers {
		c.offers[o.ID] = o
	}
	for _, r := range s.Receivers {
		c.sites[r.Need.Org] = r
	}
	c.shares()
	c.limits()
	c.waste()
	c.sheets()
}

func km(a, b *h.Site) (float64, bool) {
	if a == nil || b == nil || a.Lat == nil || b.Lat == nil {
		return 0, false
	}
	const rad = math.Pi / 180
	x := math.Pow(math.Sin((*a.Lat-*b.Lat)*rad/2), 2) + math.Cos(*a.Lat*rad)*math.Cos(*b.Lat*rad)*math.Pow(math.Sin((*a.Lon-*b.Lon)*rad/2), 2)
	return 2 * 6371 * math.Asin(math.Sqrt(x)), true
}

// drive is a little less than the time that a drive takes, to forgive rounding.
func (c checker) drive(a, b *h.Site) time.Duration {
	d, known := km(a, b)
	if !known {
		return time.Duration(c.Situation.Terms.UnknownMinutes) * time.Minute
	}
	return time.Duration(d/c.Situation.Terms.SpeedKmh*float64(time.Hour)) - time.Second
}

func (c checker) stop() time.Duration {
	return time.Duration(c.Situation.Terms.StopMinutes) * time.Minute
}

func within(t time.Time, w h.Window) bool { return !t.Before(when(w.From)) && !t.After(when(w.To)) }

func isOpen(n allocation.Need, t time.Time) bool {
	clock := t.In(zone).Format("15:04")
	on := func(t time.Time) bool {
		return len(n.Days) == 0 || slices.Contains(n.Days, allocation.Day(strings.ToLower(t.In(zone).Format("Mon"))))
	}
	yesterday := t.AddDate(0, 0, -1)
	return within(t, n.Window) && slices.ContainsFunc(n.Hours, func(text string) bool {
		from, to, _ := strings.Cut(text, "-")
		if to < from {
			return clock >= from && on(t) || clock <= to && on(yesterday)
		}
		return clock >= from && clock <= to && on(t) || to == "24:00" && clock == "00:00" && on(yesterday)
	})
}

func index(o *h.Offer, lineID string) int {
	for i := range o.Items {
		if o.LineID(i) == lineID {
			return i
		}
	}
	return -1
}

// deliverable reports whether a line fetched at some time can be taken in within a ride's length.
func (c checker) deliverable(o *h.Offer, i int, r allocation.Receiver, fetched time.Time, slack, ride time.Duration) bool {
	for at := fetched.Add(c.stop() + c.drive(&o.Site, r.Need.Place) + slack).Truncate(time.Minute); at.Sub(fetched) <= ride; at = at.Add(time.Minute) {
		if isOpen(r.Need, at) {
			return len(c.Judge(o, i, r.Audiences, at)) == 0
		}
	}
	return false
}

func (c checker) shares() {
	placed := sums{}
	for _, s := range c.Shares {
		o, r := c.offers[s.Offer], c.sites[s.To]
		d, known := km(&o.Site, r.Need.Place)
		if o.State != h.Offered || s.Reason == "" || s.To == o.Donor || d > c.Situation.Terms.MaxKm+0.01 {
			c.Errorf("share %+v of an offer that is %s, %v km away", s, o.State, d)
		}
		if known != (s.DistanceKm != nil) || known && math.Abs(*s.DistanceKm-d) > 0.11 {
			c.Errorf("share %+v: the distance is %v (known: %v)", s, d, known)
		}
		if from, by := when(s.PickupFrom), when(s.PickupBy); from.Before(c.Now) || by.Before(from) || !within(from, o.Window) || !within(by, o.Window) {
			c.Errorf("share %+v is fetched outside %v", s, o.Window)
		}
		for _, l := range s.Lines {
			i := index(o, l.LineID)
			if slices.Contains(o.Recalled, l.LineID) || !c.deliverable(o, i, r, when(s.PickupFrom), 0, 6*time.Hour) {
				c.Errorf("share %+v: line %s is recalled, blocked or finds the site shut", s, l.LineID)
			}
			if l.Kg < min(c.Situation.Terms.MinShareKg, o.Items[i].Kg, r.Need.Kg.Of(l.Storage)) {
				c.Errorf("share %+v is a sliver", s)
			}
			placed.add(s.Offer, l.LineID, l.Kg)
			c.got.add(s.To, string(o.Items[i].Storage), l.Kg)
		}
	}
	for _, u := range c.Unplaced {
		placed.add(u.Offer, u.LineID, u.Kg)
		if u.Reason == "" || len(u.Causes) == 0 {
			c.Errorf("%+v has no reason", u)
		}
	}
	for _, o := range c.Offers {
		for i, it := range o.Items {
			if got := placed.of(o.ID, o.LineID(i)); o.State == h.Offered && !when(o.Window.To).Before(c.Now) && got != it.Kg {
				c.Errorf("%s line %d has %v kg, but %v are accounted for", o.ID, i+1, it.Kg, got)
			}
		}
	}
}

// rooms gives what a site still needs and can still keep after the proposal.
func (c checker) rooms(r allocation.Receiver, s h.Storage) (need, cold float64) {
	got := c.got.of(r.Need.Org, string(s))
	cold = math.Inf(1)
	if room := map[h.Storage]*float64{h.Chilled: r.Need.ColdCapacity.Chilled, h.Frozen: r.Need.ColdCapacity.Frozen}[s]; room != nil {
		cold = *room - r.Holds.Of(s) - got
	} else if s == h.Chilled || s == h.Frozen {
		cold = -got
	}
	return r.Need.Kg.Of(s) - r.Has.Of(s) - got, cold
}

func (c checker) limits() {
	for key := range c.got {
		if need, cold := c.rooms(c.sites[key[0]], h.Storage(key[1])); need <= -c.Situation.Terms.MinShareKg || cold < -1e-6 {
			c.Errorf("%v is left with a need of %v kg and cold room for %v kg", key, need, cold)
		}
	}
}

// waste looks for a hungry site that could plainly have had food which is
// unplaced, or which went to a later tier.
func (c checker) waste() {
	least := c.Situation.Terms.MinShareKg
	wanted := func(offerID string, l allocation.Portion, tier int) {
		o := c.offers[offerID]
		fetched := when(o.Window.From)
		if fetched.Before(c.Now) {
			fetched = c.Now
		}
		for _, r := range c.Receivers {
			need, cold := c.rooms(r, l.Storage)
			d, _ := km(&o.Site, r.Need.Place)
			if r.Tier < tier && min(need, cold, l.Kg) > least && d < c.Situation.Terms.MaxKm-0.01 && r.Need.Org != o.Donor && !slices.Contains(o.Recalled, l.LineID) &&
				c.deliverable(o, index(o, l.LineID), r, fetched, 2*time.Minute, 2*time.Hour) {
				c.Errorf("%s of tier %d is short and could have had %+v of %s", r.Need.Org, r.Tier, l, offerID)
			}
		}
	}
	for _, u := range c.Unplaced {
		wanted(u.Offer, u.Portion, math.MaxInt)
	}
	for _, s := range c.Shares {
		for _, l := range s.Lines {
			wanted(s.Offer, l.Portion, s.Tier)
		}
	}
}

func (c checker) sheets() {
	carried := sums{}
	count := func(l allocation.Load) {
		for _, p := range l.Lines {
			carried.add(l.Offer+" "+l.To, p.LineID, p.Kg)
		}
	}
	for _, sheet := range c.Sheets {
		c.sheet(sheet, count)
	}
	for _, u := range c.Unfitted {
		count(u.Load)
	}
	for _, s := range c.Shares {
		for _, l := range s.Lines {
			if got := carried.of(s.Offer+" "+s.To, l.LineID); got != l.Kg {
				c.Errorf("of %+v, %v kg are on sheets or said to be on none", s, got)
			}
		}
	}
}

func (c checker) sheet(sheet allocation.Sheet, count func(allocation.Load)) {
	v := c.Vehicles[slices.IndexFunc(c.Vehicles, func(v allocation.Vehicle) bool { return v.ID == sheet.Vehicle })]
	if when(sheet.Leave).Before(c.Now) || !slices.ContainsFunc(v.Windows, func(w h.Window) bool { return within(when(sheet.Leave), w) && within(when(sheet.Back), w) }) {
		c.Errorf("%s is out from %s to %s, outside %v", v.ID, sheet.Leave, sheet.Back, v.Windows)
	}
	type onBoard struct {
		allocation.Load
		since time.Time
	}
	var aboard []onBoard
	here, org, free := v.Base, v.Org, when(sheet.Leave)
	for _, stop := range sheet.Stops {
		at := when(stop.At)
		if (stop.Org != org || !sameSite(here, stop.Site)) && at.Before(free.Add(c.drive(here, stop.Site))) || at.Before(free.Add(-c.stop())) {
			c.Errorf("%s cannot be at %s by %s", v.ID, stop.Org, stop.At)
		}
		here, org, free = stop.Site, stop.Org, at.Add(c.stop())
		for _, l := range stop.Drop {
			i := slices.IndexFunc(aboard, func(b onBoard) bool { return b.Share == l.Share && slices.Equal(b.Lines, l.Lines) })
			if i < 0 || l.To != stop.Org || !isOpen(c.sites[l.To].Need, at) {
				c.Fatalf("%s drops %+v at %s at %s: not aboard, the wrong site or shut", v.ID, l, stop.Org, stop.At)
			}
			c.chain(v, l, aboard[i].since, at)
			aboard = slices.Delete(aboard, i, i+1)
		}
		for _, l := range stop.Collect {
			if o := c.offers[l.Offer]; o.Donor != stop.Org || !within(at, o.Window) || !within(free, o.Window) || at.After(when(c.Shares[l.Share].PickupBy)) {
				c.Errorf("%s collects %+v from %s at %s, outside %v or after the claim", v.ID, l, stop.Org, stop.At, o.Window)
			}
			aboard = append(aboard, onBoard{l, at})
			count(l)
		}
		weight := sums{}
		for _, l := range aboard {
			weight.add("", "", l.Kg)
		}
		if kg := weight.of("", ""); kg > v.CapacityKg || kg != stop.AboardKg {
			c.Errorf("%s carries %v kg of %v, and its sheet says %v", v.ID, kg, v.CapacityKg, stop.AboardKg)
		}
	}
	if len(aboard) > 0 || when(sheet.Back).Before(free.Add(c.drive(here, v.Base))) {
		c.Errorf("%s is back too soon, or with %v", v.ID, aboard)
	}
}

func sameSite(a, b *h.Site) bool { return a.Lat == b.Lat && a.Admin1 == b.Admin1 }

func (c checker) chain(v allocation.Vehicle, l allocation.Load, from, to time.Time) {
	o := c.offers[l.Offer]
	for _, p := range l.Lines {
		allowed := map[string]float64{
			"refrigerated chilled": 6, "refrigerated frozen": 6, "insulated chilled": 2, "insulated frozen": 2, "insulated hot_held": 2,
		}[string(v.Body)+" "+string(p.Storage)]
		if len(o.Needs) > 0 && v.Body != "refrigerated" && p.Storage != h.HotHeld {
			allowed = 0
		}
		if p.Storage == h.Ambient {
			allowed = 6
		}
		if to.Sub(from).Hours() > allowed || len(c.Judge(o, index(o, p.LineID), c.sites[l.To].Audiences, to)) > 0 {
			c.Errorf("%+v rides in %s from %v to %v", p, v.Body, from, to)
		}
	}
}
