package allocation

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"sort"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A board is a situation laid out for sharing.
type board struct {
	Situation
	now      minute
	minShare grams
	places   places
	sites    []*site
	lines    []*line
	// audiences has each different set once, since the packs are asked once a set.
	audiences [][]humanitarian.Audience
	// chiller says whether any vehicle could keep cold food cold for long.
	chiller bool

	shares   map[trip]*share
	unplaced []Unplaced
	coverage []Coverage
}

type site struct {
	*Receiver
	place    *place
	openings []span
	audience int
}

// A line is an item of an offer.
type line struct {
	*humanitarian.Item
	offer       *humanitarian.Offer
	rank, index int // of the offer in order of closing, and of the item in the offer
	place       *place
	window      span
	all, left   grams
	// verdicts are by set of audiences.
	verdicts []verdict
	// urgency is 0 for food that is lost within 3 hours, then 1 within 6, 2 within
	// 12 and so on. Steps leave room for distance to decide.
	urgency int

	cuts     []*cut
	reserved grams
}

// A verdict is until when the packs let some audiences have a line, and which rules then block it.
type verdict struct {
	until minute
	rules []string
}

func (l *line) id() string { return l.offer.LineID(l.index) }

func (l *line) recalled() bool { return slices.Contains(l.offer.Recalled, l.id()) }

func newBoard(s Situation) *board {
	b := &board{Situation: s, now: minuteAfter(s.Now), minShare: gramsOf(s.Terms.MinShareKg), places: places{}, shares: map[trip]*share{}}
	b.chiller = slices.ContainsFunc(s.Vehicles, func(v Vehicle) bool { return v.Body == Refrigerated })
	b.Receivers = slices.SortedFunc(slices.Values(s.Receivers), func(a, b Receiver) int {
		return cmp.Or(a.Tier-b.Tier, cmp.Compare(a.Need.Org, b.Need.Org))
	})
	sets := map[string]int{}
	for i := range b.Receivers {
		r := &b.Receivers[i]
		key := fmt.Sprint(slices.Sorted(slices.Values(r.Audiences)))
		if _, seen := sets[key]; !seen {
			sets[key] = len(b.audiences)
			b.audiences = append(b.audiences, r.Audiences)
		}
		b.sites = append(b.sites, &site{r, b.places.of(r.Need.Org, r.Need.Place), r.Need.openings(b.now, s.Zone), sets[key]})
	}
	windows := map[*humanitarian.Offer]span{}
	var open []*humanitarian.Offer
	for _, o := range s.Offers {
		if w := spanOf(o.Window, b.now); o.State == humanitarian.Offered && w.to >= b.now {
			windows[o], open = w, append(open, o)
		}
	}
	slices.SortFunc(open, func(x, y *humanitarian.Offer) int {
		return cmp.Or(cmp.Compare(windows[x].to, windows[y].to), cmp.Compare(x.ID, y.ID))
	})
	for rank, o := range open {
		for i := range o.Items {
			if g := gramsOf(o.Items[i].Kg); g > 0 {
				b.add(&line{Item: &o.Items[i], offer: o, rank: rank, index: i, place: b.places.of(o.Donor, &o.Site), window: windows[o], all: g, left: g})
			}
		}
	}
	return b
}

func (b *board) add(l *line) {
	lost := b.now
	for _, audiences := range b.audiences {
		v := b.judge(l, audiences)
		l.verdicts = append(l.verdicts, v)
		lost = max(lost, min(l.window.to, v.until))
	}
	l.urgency = bits.Len(uint((lost - b.now) / 180))
	b.lines = append(b.lines, l)
}

// judge finds the last minute at which a line may be handed over. A use-by date or
// time at room temperature can end that before the offer closes.
func (b *board) judge(l *line, audiences []humanitarian.Audience) verdict {
	rules := func(at minute) []string { return b.Judge(l.offer, l.index, audiences, at.in(b.Zone)) }
	first, last := l.window.from, l.window.to+longRide
	if len(rules(last)) == 0 {
		return verdict{until: last}
	}
	if blocking := rules(first); len(blocking) > 0 {
		return verdict{first - 1, blocking}
	}
	blocked := first + minute(sort.Search(int(last-first), func(i int) bool { return len(rules(first+minute(i))) > 0 }))
	return verdict{blocked - 1, rules(blocked)}
}

// reach gives the times at which a line can be fetched for a site, or why there are none.
func (b *board) reach(l *line, s *site) (pickup span, cause Cause) {
	until, distance := l.verdicts[s.audience].until, l.place.to(s.place)
	switch {
	case l.offer.Donor == s.Need.Org:
		return span{}, OwnOffer
	case until < l.window.from:
		return span{}, Blocked
	case distance == unknown && s.place.country != "" && l.place.country != s.place.country,
		distance != unknown && float64(distance) > b.Terms.MaxKm*1000:
		return span{}, TooFar
	}
	ride := Insulated.ride(l.Storage)
	if b.chiller {
		ride = max(ride, Refrigerated.ride(l.Storage))
	}
	way := minute(b.Terms.StopMinutes) + b.Terms.drive(distance, Plain)
	if way > ride {
		return span{}, TooFar
	}
	open, ok := nextOpening(s.openings, l.window.from+way)
	pickup = span{max(l.window.from, open.from-ride), min(l.window.to, open.to-way)}
	switch {
	case !ok || pickup.from > pickup.to:
		return span{}, Closed
	case max(open.from, l.window.from+way) > until:
		return span{}, Blocked
	}
	pickup.to = min(pickup.to, until-way)
	return pickup, ""
}
