package production

import (
	"cmp"
	"math"
	"slices"

	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// horizon is how many minutes before serving a plan may begin. Times on a floor
// are minutes, and serving starts at this one.
const horizon = 24 * 60

// A span is the minutes from its first up to, and not including, its second.
type span struct{ from, to int }

func (s span) meets(other span) bool { return s.from < other.to && other.from < s.to }

// A floor is a kitchen being booked, backward from the time of serving.
type floor struct {
	*planner
	more     extras
	stations []post
	// free counts the people of each role who have nothing to do, by minute.
	free map[fleet.Role][]int
	// ready counts the meals that become ready, by minute.
	ready    []float64
	cabinets []cabinet
	coldKg   float64
	meals    float64
	batches  []batch
}

// A post is a station and the times at which it is taken.
type post struct {
	*fleet.Station
	taken []span
	// spares are more like it, each set up only when the last has been used.
	spares int
}

// A cabinet holds hot food. Its room is in portions or, for one of the kitchen's
// units that is no station, in batches.
type cabinet struct {
	station  string
	room     int
	perBatch bool
	// freeFrom is when the last other holder leaves, and usedFrom when we come.
	freeFrom, usedFrom int
	used               bool
}

// A batch is one that has its place on the floor.
type batch struct {
	lot   *lot
	stays []stay
}

func (b batch) span() span { return span{b.stays[0].from, b.stays[len(b.stays)-1].to} }

// A stay is a stage at its station.
type stay struct {
	span
	post   int
	steps  []step
	role   fleet.Role
	device string
}

func (p *planner) newFloor(more extras) *floor {
	k := p.Kitchen
	f := &floor{planner: p, more: more, free: map[fleet.Role][]int{}, ready: slices.Clone(p.readyElsewhere), coldKg: coldKg(k) + float64(more[need{ShortOfCold, ""}])}
	leases := p.leases
	if more[need{ShortOfLeases, ""}] > 0 {
		leases = nil
	}
	for i := range k.Stations {
		station := post{Station: &k.Stations[i]}
		for _, l := range leases {
			if l.station == station.ID {
				station.taken = append(station.taken, l.span)
			}
		}
		f.stations = append(f.stations, station)
	}
	for _, kind := range fleet.Prep.Values() {
		like := fleet.Station{ID: "another", Kind: kind} // another station is as good as the best there is
		for _, s := range k.Stations {
			if s.Kind == kind && s.PerHour != nil && *s.PerHour > 0 && (like.PerHour == nil || *s.PerHour > *like.PerHour) {
				like.PerHour = s.PerHour
			}
		}
		if n := more[need{ShortOfStations, string(kind)}]; n > 0 {
			f.stations = append(f.stations, post{Station: &like, spares: n - 1})
		}
	}
	for _, role := range everyHand {
		f.free[role] = slices.Repeat([]int{p.staff[role] + more[need{ShortOfStaff, string(role)}]}, horizon)
	}
	for _, l := range leases {
		// Whoever holds a station is busy there, unless it only keeps food hot.
		if free, station := f.free[fleet.Role(l.holder)], k.Station(l.station); free != nil && station != nil && station.Kind != fleet.HotCabinet {
			for m := max(l.from, 0); m < min(l.to, horizon); m++ {
				free[m]--
			}
		}
	}
	f.findCabinets()
	return f
}

func (f *floor) findCabinets() {
	var units *int
	if f.Kitchen.HotHold != nil {
		units = f.Kitchen.HotHold.Units
	}
	for _, s := range f.stations {
		if s.Kind != fleet.HotCabinet || !working(s.Station) || units != nil && *units == 0 {
			continue
		}
		c := cabinet{station: s.ID, room: math.MaxInt32}
		if s.PerHour != nil {
			c.room = *s.PerHour
		} else if units != nil && f.cabinets == nil {
			c.room, c.perBatch = *units, true
		}
		for _, taken := range s.taken {
			if taken.from < horizon+f.serving {
				c.freeFrom = max(c.freeFrom, taken.to)
			}
		}
		f.cabinets = append(f.cabinets, c)
	}
	if f.cabinets == nil && units != nil && *units > 0 {
		f.cabinets = []cabinet{{room: *units, perBatch: true}}
	}
	if room := f.more[need{ShortOfHolding, ""}]; room > 0 {
		f.cabinets = append(f.cabinets, cabinet{room: room})
	}
}

// place books one more batch of a lot as late as it can go, and reports whether
// there was a place. The floor only fills, so no batch can end after the last.
func (f *floor) place(l *lot) bool {
	perHour := float64(f.Kitchen.MealsPerHour) + float64(f.more[need{ShortOfCapacity, ""}])
	if l.meals > perHour {
		return false
	}
	// The run as a whole goes no faster than the kitchen can.
	latestStart := horizon - wholeMinutes(60*(f.meals+l.meals)/perHour)
	for ; l.latest > 0; l.latest-- {
		keep := f.keeper(l, l.latest)
		if keep == nil {
			return false
		}
		if f.busiestHour(l.latest)+l.meals > perHour+1e-9 {
			continue
		}
		for _, r := range l.routes {
			if stays := f.fit(r, l.servings, l.latest); stays != nil && stays[0].from <= latestStart {
				keep()
				f.book(batch{l, stays})
				return true
			}
		}
	}
	return false
}

// keeper returns what reserves room for a batch that is ready at some minute, or
// nil if it could not wait so long.
func (f *floor) keeper(l *lot, ready int) func() {
	wait := horizon - ready
	switch kept := l.dish.Kept; {
	case wait > l.longestWait:
		return nil
	case kept == humanitarian.HotHeld && f.cabinets != nil:
		for i := range f.cabinets {
			c, takes := &f.cabinets[i], l.servings
			if c.perBatch {
				takes = 1
			}
			if c.room >= takes && c.freeFrom <= ready {
				return func() {
					if !c.used || ready < c.usedFrom {
						c.usedFrom = ready
					}
					c.room, c.used = c.room-takes, true
				}
			}
		}
		return nil
	case kept == humanitarian.Chilled && f.coldKg >= l.kg:
		return func() { f.coldKg -= l.kg }
	case kept == humanitarian.Ambient || wait <= l.fresh:
		return func() {}
	}
	return nil
}

// busiestHour is the most meals ready in any sixty minutes that include this one.
func (f *floor) busiestHour(minute int) (most float64) {
	sum := 0.0
	for m := max(minute-59, 0); m < minute+60; m++ {
		if sum += f.ready[m]; m-60 >= max(minute-59, 0) {
			sum -= f.ready[m-60]
		}
		most = max(most, sum)
	}
	return most
}

// fit returns the stays of a batch that ends at a minute, or nil.
func (f *floor) fit(r route, servings, end int) []stay {
	stays := make([]stay, len(r))
	for i := range slices.Backward(r) {
		var ok bool
		if stays[i], ok = f.stayFor(&r[i], servings, end); !ok {
			return nil
		}
		end = stays[i].from
	}
	return stays
}

// stayFor picks the quickest station that is free until a minute, with someone to work it.
func (f *floor) stayFor(s *stage, servings, end int) (best stay, found bool) {
	for i := range f.stations {
		station := &f.stations[i]
		if !s.takes(station.Station, servings) {
			continue
		}
		here := stay{span: span{end - s.minutesAt(station.Station, servings), end}, post: i, device: s.device}
		if found && here.from <= best.from || !f.isOpen(here.span) || slices.ContainsFunc(station.taken, here.meets) {
			continue
		}
		if here.steps = s.stretched(here.to - here.from); s.device == "" {
			if here.role = f.hand(s.heated, here); here.role == "" {
				continue
			}
		}
		best, found = here, true
	}
	return best, found
}

func (f *floor) isOpen(s span) bool {
	return s.from >= 0 && (f.more[need{ShortOfTime, ""}] > 0 || f.closedBefore[s.to] == f.closedBefore[s.from])
}

// everyHand has the roles that cook, those most easily spared first.
var everyHand = []fleet.Role{fleet.Volunteer, fleet.Assistant, fleet.Cook, fleet.HeadCook}

// hands returns the roles that may do a stage. Heat is for cooks, if there are any.
func (p *planner) hands(heated bool) []fleet.Role {
	if heated && p.staff[fleet.Cook]+p.staff[fleet.HeadCook] > 0 {
		return everyHand[2:]
	}
	return everyHand
}

func (f *floor) hand(heated bool, s stay) fleet.Role {
	for _, role := range f.hands(heated) {
		free := f.staff[role]+f.more[need{ShortOfStaff, string(role)}] > 0
		s.eachBusy(func(busy span) { free = free && slices.Min(f.free[role][busy.from:busy.to]) > 0 })
		if free {
			return role
		}
	}
	return ""
}

// eachBusy calls do with the times at which the stay needs a person's hands.
func (s stay) eachBusy(do func(span)) {
	at := s.from
	for _, st := range s.steps {
		if st.handsOn {
			do(span{at, at + st.minutes})
		}
		at += st.minutes
	}
}

func (f *floor) book(b batch) {
	for _, s := range b.stays {
		f.stations[s.post].taken = append(f.stations[s.post].taken, s.span)
		if used := &f.stations[s.post]; used.spares > 0 {
			next := post{Station: used.Station, spares: used.spares - 1}
			used.spares = 0
			f.stations = append(f.stations, next)
		}
		if s.device == "" {
			s.eachBusy(func(busy span) {
				for m := busy.from; m < busy.to; m++ {
					f.free[s.role][m]--
				}
			})
		}
	}
	f.ready[b.span().to] += b.lot.meals
	f.meals += b.lot.meals
	f.batches = append(f.batches, b)
}

// fill places every batch of the lots, and reports whether all found a place.
// Food that can wait least goes nearest to serving, and dishes take turns.
func (f *floor) fill(lots []*lot) bool {
	type turn struct {
		lot   *lot
		share float64
	}
	var turns []turn
	for _, l := range lots {
		for i := range l.count {
			turns = append(turns, turn{l, float64(i) / float64(l.count)})
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int {
		return cmp.Or(cmp.Compare(f.patience(a.lot), f.patience(b.lot)), cmp.Compare(a.share, b.share))
	})
	for _, t := range turns {
		if !f.place(t.lot) {
			return false
		}
	}
	return true
}

func (f *floor) patience(l *lot) int {
	if l.dish.Kept == humanitarian.HotHeld && f.cabinets == nil || l.dish.Kept == humanitarian.Chilled && f.coldKg == 0 {
		return min(l.fresh, l.longestWait)
	}
	return l.longestWait
}
