package meal

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// A timetable places every stint. Its times count up to 0, when the meal is served.
type timetable struct {
	// slots are in an order in which they could be done.
	slots    []*slot
	byStint  map[*stint]*slot
	bookings map[pool][]booking
	// oilOn has the device of each pot of oil, by the first stint that uses it.
	oilOn map[*stint]string
}

type slot struct {
	stint  *stint
	option *option
	start  time.Duration
}

func (s *slot) end() time.Duration { return s.start + s.option.length }

type booking struct {
	from, to time.Duration
	amount   float64
}

// Food may stand out between stints for two hours in all. A plan leaves half an
// hour of that for its own errors.
const (
	longestStanding = 2 * time.Hour
	plannedStanding = 90 * time.Minute
)

// bestTimetable tries the stints in several orders. The first puts nearest to the
// end those with the most to be done before them. The rest, from a fixed seed, lean
// that way, the other way or neither.
func bestTimetable(dishes []*dish) *timetable {
	var stints []*stint
	heads := map[*stint]float64{}
	for _, d := range dishes {
		for _, s := range d.stints {
			for _, l := range s.before {
				heads[s] = max(heads[s], heads[l.stint]+l.lag.Seconds())
			}
			heads[s] += s.options[0].length.Seconds()
			stints = append(stints, s)
		}
	}
	best, chance := drawUp(stints, heads), rand.New(rand.NewPCG(1, 1))
	for try := range min(1000/len(stints), 40) {
		varied := make(map[*stint]float64, len(stints))
		for _, s := range stints {
			varied[s] = math.Pow(heads[s], float64(1-try%3)) * (0.1 + chance.Float64())
			if !s.heated() { // it holds little up, and may be all that lets a heater go first
				varied[s] += 1e9
			}
		}
		if t := drawUp(stints, varied); t.cost() < best.cost() {
			best = t
		}
	}
	return best
}

// drawUp works back from the end. Of the stints that nothing unplaced waits for,
// it takes the most urgent and makes it as late as it can be.
func drawUp(stints []*stint, urgency map[*stint]float64) *timetable {
	t := &timetable{byStint: map[*stint]*slot{}, bookings: map[pool][]booking{}, oilOn: map[*stint]string{}}
	awaited, deadlines := map[*stint]int{}, map[*stint]time.Duration{}
	for _, s := range stints {
		for _, l := range s.before {
			awaited[l.stint]++
		}
	}
	free := slices.DeleteFunc(slices.Clone(stints), func(s *stint) bool { return awaited[s] > 0 })
	for len(free) > 0 {
		s := slices.MaxFunc(free, func(a, b *stint) int { return cmp.Compare(urgency[a], urgency[b]) })
		free = slices.DeleteFunc(free, func(other *stint) bool { return other == s })
		placed := t.book(s, deadlines[s])
		for _, l := range s.before {
			deadlines[l.stint] = min(deadlines[l.stint], placed.start-l.lag)
			if awaited[l.stint]--; awaited[l.stint] == 0 {
				free = append(free, l.stint)
			}
		}
	}
	slices.Reverse(t.slots)
	slices.SortStableFunc(t.slots, func(a, b *slot) int { return cmp.Compare(a.start, b.start) })
	return t
}

func (t *timetable) book(s *stint, deadline time.Duration) *slot {
	var best *slot
	for _, o := range s.options {
		if on, placed := t.oilOn[s.oil]; placed && on != o.device {
			continue
		}
		if start := t.latestStart(o, deadline); best == nil || start-o.drawback > best.start-best.option.drawback {
			best = &slot{s, o, start}
		}
	}
	if s.oil != nil {
		t.oilOn[s.oil] = best.option.device
	}
	for _, c := range best.option.claims {
		from, to := best.option.span(c)
		t.bookings[c.pool] = append(t.bookings[c.pool], booking{best.start + from, best.start + to, c.amount})
	}
	t.slots, t.byStint[s] = append(t.slots, best), best
	return best
}

// latestStart moves an option back until each of its claims ends before the
// moment at which its pool would be overdrawn.
func (t *timetable) latestStart(o *option, deadline time.Duration) time.Duration {
	start := deadline - o.length
	for moved := true; moved; {
		moved = false
		for _, c := range o.claims {
			from, to := o.span(c)
			if until, short := t.roomUntil(c, start+from, start+to); short {
				start, moved = until-to, true
			}
		}
	}
	return start
}

// roomUntil reports whether a pool is ever too short for a claim within a span,
// and if so the start of a booking that the claim has to keep clear of.
func (t *timetable) roomUntil(c claim, from, to time.Duration) (until time.Duration, short bool) {
	bookings := t.bookings[c.pool]
	for _, b := range bookings {
		if b.to <= from || b.from >= to || short && b.from >= until {
			continue
		}
		at, used, latest := max(b.from, from), c.amount, b.from
		for _, other := range bookings {
			if other.from <= at && at < other.to {
				used, latest = used+other.amount, max(latest, other.from)
			}
		}
		if used > c.size && (!short || latest < until) {
			until, short = latest, true
		}
	}
	return until, short
}

func (t *timetable) length() time.Duration { return -t.slots[0].start }

// cost counts a minute of food going cold as half a minute of the meal's length.
func (t *timetable) cost() time.Duration {
	stood := t.longestStanding().length
	cost := t.length() + stood/2
	if stood > plannedStanding {
		cost += longestStep
	}
	for _, s := range t.slots {
		cost += s.option.drawback
	}
	return cost
}

type standing struct {
	dish   *dish
	length time.Duration
}

func (t *timetable) longestStanding() standing {
	return slices.MaxFunc(t.standings(), func(a, b standing) int { return cmp.Compare(a.length, b.length) })
}

// standings says, for each slot, how long some of its food has waited in all,
// beyond what the recipe asks for and out of the cold.
func (t *timetable) standings() []standing {
	all, stood := make([]standing, len(t.slots)), make(map[*stint]time.Duration, len(t.slots))
	for i, s := range t.slots {
		for _, l := range s.stint.before {
			stood[s.stint] = max(stood[s.stint], stood[l.stint]+l.standing(s.start-t.byStint[l.stint].end()))
		}
		all[i] = standing{s.stint.dish, stood[s.stint]}
	}
	return all
}

// standing is how much of a gap after the linked stint counts against its food.
func (l link) standing(gap time.Duration) time.Duration {
	if l.stint.keepsCold() {
		return 0
	}
	return max(gap-l.lag, 0)
}
