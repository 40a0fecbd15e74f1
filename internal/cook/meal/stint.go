package meal

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
)

// A stint is some steps of a dish that are done in one go and in one place. It
// begins only when all that its steps wait for is done, so that a hot pan never
// waits for the onions to be chopped. If it has heat, its first step is heated.
type stint struct {
	dish    *dish
	steps   []int
	options []*option
	before  []link
	// oil is set if several stints use one pot of frying oil, and is the first of them.
	oil *stint
}

// A link holds a stint back until lag after another has ended.
type link struct {
	stint *stint
	lag   time.Duration
}

const opServe = "cw.op.serve"

// place adds a step to a stint whose work it carries on, or begins a new one.
func (d *dish) place(step int) {
	for _, w := range d.waits[step] {
		s := d.stintOf(w.step)
		if s.last() != w.step && !s.hasOilFor(step) || !s.leadsTo(step) || !s.canAwait(step) {
			continue
		}
		longer := append(slices.Clone(s.steps), step)
		if o, _ := d.anyOption(longer); o != nil {
			s.steps = longer
			return
		}
	}
	d.stints = append(d.stints, &stint{dish: d, steps: []int{step}})
}

func (d *dish) stintOf(step int) *stint {
	return d.stints[slices.IndexFunc(d.stints, func(s *stint) bool { return slices.Contains(s.steps, step) })]
}

func (d *dish) method(step int) *execution.Method { return &d.alone[step].job.Plan.Steps[step].Method }

func (s *stint) last() int { return s.steps[len(s.steps)-1] }

func (s *stint) heated() bool { return s.dish.method(s.steps[0]).Station.Place.Heated() }

// leadsTo reports whether a step would be done where the stint is.
func (s *stint) leadsTo(step int) bool {
	d := s.dish
	first, last, next := d.method(s.steps[0]), d.method(s.last()), d.method(step)
	switch place := next.Station.Place; {
	case d.nodes()[step].Op == opServe: // it waits for the other dishes
		return false
	case s.hasOilFor(step):
		return true
	case place == device.PlaceHob:
		return place == first.Station.Place && next.Cookware.ID == first.Cookware.ID
	case place.Heated():
		return place == first.Station.Place && last.Station.Place == place
	case place == device.PlaceCounter && s.heated():
		// Whatever first takes the food out of the pot belongs with it too.
		return next.Cookware.ID == last.Cookware.ID || last.Station.Place.Heated() || s.friesAgain()
	default:
		return place == last.Station.Place && next.Cookware.ID == last.Cookware.ID
	}
}

// lightWork is the most that a stint is put off for the sake of an unheated step.
const lightWork = 10 * time.Minute

// canAwait reports whether all else that a step waits for can be done before the
// stint begins.
func (s *stint) canAwait(step int) bool {
	d := s.dish
	for _, w := range d.waits[step] {
		switch other := d.stintOf(w.step); {
		case w.lag > 0:
			return false
		case other == s || s.follows(other, map[*stint]bool{}):
		case other.follows(s, map[*stint]bool{}):
			return false
		case !d.method(step).Station.Place.Heated() && (other.heated() || d.earliestEnds()[w.step] > lightWork):
			return false
		}
	}
	return true
}

// follows reports whether the stint waits for another, however indirectly.
func (s *stint) follows(other *stint, seen map[*stint]bool) bool {
	seen[s] = true
	return slices.ContainsFunc(s.links(), func(l link) bool {
		return l.stint == other || !seen[l.stint] && l.stint.follows(other, seen)
	})
}

func (s *stint) links() (links []link) {
	for _, step := range s.steps {
		for _, w := range s.dish.waits[step] {
			if other := s.dish.stintOf(w.step); other != s {
				links = append(links, link{other, w.lag})
			}
		}
	}
	return links
}

// completeStints gives each its links and options, and puts them in an order in
// which they could be done.
func (d *dish) completeStints() {
	var ordered []*stint
	var visit func(s *stint)
	visit = func(s *stint) {
		if slices.Contains(ordered, s) {
			return
		}
		s.before = s.links()
		s.options, _ = d.options(s.steps, nil)
		for _, l := range s.before {
			visit(l.stint)
		}
		ordered = append(ordered, s)
	}
	for _, s := range d.stints {
		visit(s)
	}
	d.stints = ordered
}

// keepsCold reports whether the stint leaves its food where waiting does no harm.
func (s *stint) keepsCold() bool {
	place := s.dish.method(s.last()).Station.Place
	return place == device.PlaceFridge || place == device.PlaceFreezer || place == device.PlaceBlast
}
