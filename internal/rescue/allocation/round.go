package allocation

import "slices"

// A round is what one vehicle does in one of its windows.
type round struct {
	*Vehicle
	terms    Terms
	base     *place
	window   span
	capacity grams
	visits   []visit
	// work is the time spent driving and at stops.
	work minute
}

// A visit collects or drops one load.
type visit struct {
	*load
	drop bool
}

func (v visit) place() *place {
	if v.drop {
		return v.to.place
	}
	return v.cuts[0].line.place
}

// leg is the time from being done at one place to being done at the next.
func (r *round) leg(from, to *place) minute {
	if from == to {
		return 0
	}
	return r.terms.drive(from.to(to), r.Body) + minute(r.terms.StopMinutes)
}

// time works out when each visit happens, and reports whether all limits hold.
// It tells each time to seen, if that is not nil.
func (r *round) time(visits []visit, seen func(v visit, at minute, aboard grams)) (back minute, ok bool) {
	stop := minute(r.terms.StopMinutes)
	here, at := r.base, r.window.from
	var aboard grams
	for i, v := range visits {
		there := v.place()
		if i == 0 {
			at += r.terms.drive(here.to(there), r.Body)
		} else {
			at += r.leg(here, there)
		}
		here = there
		if v.drop {
			open, ok := nextOpening(v.to.openings, at)
			if at = max(at, open.from); !ok || at > v.until || at-v.collected > v.ride(r.Body) {
				return 0, false
			}
			aboard -= v.grams
		} else {
			// Loading has to be over when the offer closes. Until then, food waits
			// better at the donor's than outside a closed door.
			at = max(at, v.window.from)
			last := v.window.to - stop
			way := r.leg(there, v.to.place)
			if open, ok := nextOpening(v.to.openings, at+way); ok {
				at = max(at, min(last, open.from-way))
			}
			if aboard += v.grams; at > last || aboard > r.capacity {
				return 0, false
			}
			v.collected = at
		}
		if seen != nil {
			seen(v, at, aboard)
		}
	}
	back = at + stop + r.terms.drive(here.to(r.base), r.Body)
	return back, back <= r.window.to
}

// A slot is where in a round a load could go: collected before visit i, dropped before visit j.
type slot struct {
	round *round
	i, j  int
	cost  minute
}

func (s slot) visits(l *load, into []visit) []visit {
	old := s.round.visits
	into = append(append(into[:0], old[:s.i]...), visit{l, false})
	into = append(append(into, old[s.i:s.j]...), visit{l, true})
	return append(into, old[s.j:]...)
}

// improve returns the round's cheapest slot for a load if that beats best, and else best.
func (r *round) improve(l *load, best slot) slot {
	if l.ride(r.Body) == 0 || l.grams > r.capacity || r.window.from > l.window.to || r.window.to < l.window.from {
		return best
	}
	from, to, n := visit{l, false}.place(), l.to.place, len(r.visits)
	at := func(i int) *place {
		if i < 0 || i == n {
			return r.base
		}
		return r.visits[i].place()
	}
	detour := func(i int, p *place) minute { return r.leg(at(i-1), p) + r.leg(p, at(i)) - r.leg(at(i-1), at(i)) }
	drops := make([]minute, n+1)
	for j := range drops {
		drops[j] = detour(j, to)
	}
	// The legs count a stop at the base that is not made.
	spare := r.window.to - r.window.from - r.work + minute(r.terms.StopMinutes)
	var trial []visit
	for i := range n + 1 {
		collect := detour(i, from)
		for j := i; j <= n; j++ {
			s := slot{r, i, j, collect + drops[j]}
			if j == i {
				s.cost = r.leg(at(i-1), from) + r.leg(from, to) + r.leg(to, at(i)) - r.leg(at(i-1), at(i))
			}
			if s.cost > spare || best.round != nil && s.cost >= best.cost {
				continue
			}
			trial = s.visits(l, trial)
			if _, ok := r.time(trial, nil); ok {
				best = s
			}
		}
	}
	return best
}

func (s slot) take(l *load) {
	s.round.visits = slices.Clip(s.visits(l, nil))
	s.round.work += s.cost
}
