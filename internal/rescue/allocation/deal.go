package allocation

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A deal shares out the lines of one kind of storage.
//
// Tier by tier, the site with the smallest part of its need met takes a small step
// of food, until no site can. That alone would give everyone a little of every
// line. So a site stays with a line until it is gone, and reserves as much of it as
// it can expect; others turn to a reserved line only when they have no other.
type deal struct {
	*board
	storage humanitarian.Storage
	lines   []*line
	takers  []*taker
}

// A taker is a site in one deal.
type taker struct {
	*site
	need, had, got grams
	// cold is the room that there was before the deal.
	cold grams
	// options are the lines that can reach the site, nearest first.
	options []option
	reaches map[*line]bool
	// expects is what the site would get if every line could go anywhere.
	expects grams

	current  *line
	reserves grams
}

type option struct {
	*line
	distance metres
}

// A cut is the part of a line that goes to one site.
type cut struct {
	line  *line
	taker *taker
	grams grams
}

// A trip is an offer going to a site, and a share is all that goes.
type (
	trip struct {
		offer *humanitarian.Offer
		site  *site
	}
	share struct{ cuts []*cut }
)

const boundless grams = 1 << 60

func (t *taker) room() grams { return max(0, min(t.need-t.had, t.cold)-t.got) }

func (t *taker) met() float64 { return float64(t.had+t.got) / float64(t.need) }

func (b *board) deal(storage humanitarian.Storage) {
	d := &deal{board: b, storage: storage}
	for _, l := range b.lines {
		if l.Storage == storage {
			d.lines = append(d.lines, l)
		}
	}
	for _, s := range b.sites {
		if need := gramsOf(s.Need.Kg.Of(storage)); need > 0 {
			d.takers = append(d.takers, d.newTaker(s, need))
		}
	}
	for rest := d.takers; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Tier == rest[0].Tier {
			n++
		}
		d.fill(rest[:n])
		rest = rest[n:]
	}
	d.sweep()
	d.account()
}

func (d *deal) newTaker(s *site, need grams) *taker {
	t := &taker{site: s, need: need, had: gramsOf(s.Has.Of(d.storage)), cold: boundless, reaches: map[*line]bool{}}
	if room, cold := s.Need.ColdCapacity.Of(d.storage); cold {
		t.cold = 0
		if room != nil {
			t.cold = max(0, gramsOf(*room)-gramsOf(s.Holds.Of(d.storage)))
		}
	}
	if t.room() == 0 {
		return t
	}
	for _, l := range d.lines {
		if _, cause := d.reach(l, s); cause == "" && !l.recalled() {
			t.options, t.reaches[l] = append(t.options, option{l, l.place.to(s.place)}), true
		}
	}
	slices.SortFunc(t.options, func(a, b option) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), a.rank-b.rank, a.index-b.index)
	})
	return t
}

func (d *deal) fill(tier []*taker) {
	waiting := queue(slices.DeleteFunc(slices.Clone(tier), func(t *taker) bool { return len(t.options) == 0 }))
	estimate(waiting)
	heap.Init(&waiting)
	for len(waiting) > 0 {
		if t := waiting[0]; t.room() > 0 && (d.step(t) || d.trade(t)) {
			heap.Fix(&waiting, 0)
		} else {
			t.turnTo(nil)
			heap.Pop(&waiting)
		}
	}
}

// estimate finds the part of their needs to which the food would bring all the takers.
func estimate(takers []*taker) {
	var supply grams
	counted := map[*line]bool{}
	for _, t := range takers {
		for _, o := range t.options {
			if !counted[o.line] {
				counted[o.line], supply = true, supply+o.left
			}
		}
	}
	expect := func(level float64) (total grams) {
		for _, t := range takers {
			t.expects = min(t.room(), max(0, grams(level*float64(t.need))-t.had))
			total += t.expects
		}
		return total
	}
	low, high := 0.0, 1.0
	for range 40 {
		if level := (low + high) / 2; expect(level) > supply {
			high = level
		} else {
			low = level
		}
	}
	expect(high)
}

// least is the smallest cut of a line that a site may get. A small line goes
// whole, unless it is the crumb that a claim left, and a small need is no reason
// to get nothing.
func (d *deal) least(t *taker, l *line) grams {
	if l.offer.RemainderOf != "" {
		return min(d.minShare, t.need)
	}
	return min(d.minShare, l.all, t.need)
}

// first is the least that a site can add to what it has of a line.
func (d *deal) first(t *taker, l *line) grams {
	if l.cutOf(t) != nil {
		return 1
	}
	return d.least(t, l)
}

// stride is how much a site takes in one turn: whole kilograms, few enough to be
// fair and many enough that the turns do not grow with the weight.
func (t *taker) stride() grams {
	if t.got < t.expects {
		return max(1, t.expects/kilo/50) * kilo
	}
	return max(1, t.got/kilo/50) * kilo
}

func (d *deal) step(t *taker) bool {
	if t.current == nil || t.current.left == 0 {
		t.turnTo(nil)
		t.turnTo(d.choose(t))
	}
	l := t.current
	if l == nil {
		return false
	}
	g := min(max(t.stride(), d.first(t, l)), t.room(), l.left)
	d.give(t, l, g)
	used := min(g, t.reserves)
	t.reserves, l.reserved = t.reserves-used, l.reserved-used
	return true
}

// turnTo moves the site's reservation to another line, or to none.
func (t *taker) turnTo(l *line) {
	if t.current != nil {
		t.current.reserved -= t.reserves
	}
	t.current, t.reserves = l, 0
	if l != nil {
		t.reserves = min(l.left, max(0, t.expects-t.got))
		l.reserved += t.reserves
	}
}

// choose returns the line that a site should turn to: one that is not reserved,
// then the most urgent, then one at a stop that is made anyway, then the nearest.
func (d *deal) choose(t *taker) *line {
	var best *line
	var bestScore int
	for _, o := range t.options {
		if o.left == 0 || d.first(t, o.line) > min(o.left, t.room()) {
			continue
		}
		score := o.urgency * 2
		if o.left-o.reserved < d.first(t, o.line) {
			score += 1 << 10
		}
		if best != nil && score >= bestScore {
			continue
		}
		if d.shares[trip{o.offer, t.site}] == nil {
			score++
		}
		if best == nil || score < bestScore {
			best, bestScore = o.line, score
		}
	}
	return best
}

// trade feeds a site for which nothing is left, by way of another that has food
// which would suit it and could as well have food that is lying unplaced.
func (d *deal) trade(t *taker) bool {
	spares := map[*taker]*line{}
	for _, o := range t.options {
		for _, c := range o.cuts {
			other := c.taker
			if other == t {
				continue
			}
			spare, asked := spares[other]
			if !asked {
				spare = d.spare(other, t)
				spares[other] = spare
			}
			if spare == nil {
				continue
			}
			g := min(c.grams, spare.left, t.room(), max(d.minShare, t.expects-t.got, t.got/4))
			if keeps := d.least(other, o.line); g < c.grams && c.grams-g < keeps {
				g = c.grams - keeps
			}
			if g >= d.first(t, o.line) && g >= d.first(other, spare) {
				d.give(other, o.line, -g)
				d.give(other, spare, g)
				d.give(t, o.line, g)
				return true
			}
		}
	}
	return false
}

// spare returns the most urgent line left that can reach one site but not another.
func (d *deal) spare(can, cannot *taker) *line {
	var best *line
	for _, o := range can.options {
		if o.left > 0 && (best == nil || o.urgency < best.urgency) && !cannot.reaches[o.line] && o.left >= d.first(can, o.line) {
			best = o.line
		}
	}
	return best
}

// sweep adds the crumb that is left of a line to a share of it, as nobody would
// come for so little. That may pass a need, but never the cold room.
func (d *deal) sweep() {
	for _, l := range d.lines {
		for _, c := range l.cuts {
			if t := c.taker; l.left > 0 && l.left < d.minShare && t.got+l.left <= t.cold && t.had+t.got+l.left < t.need+d.minShare {
				d.give(t, l, l.left)
			}
		}
	}
}

func (l *line) cutOf(t *taker) *cut {
	for _, c := range l.cuts {
		if c.taker == t {
			return c
		}
	}
	return nil
}

// give moves grams from a line to a site, or back if they are negative.
func (d *deal) give(t *taker, l *line, g grams) {
	c, key := l.cutOf(t), trip{l.offer, t.site}
	if c == nil {
		c = &cut{line: l, taker: t}
		if d.shares[key] == nil {
			d.shares[key] = &share{}
		}
		l.cuts, d.shares[key].cuts = append(l.cuts, c), append(d.shares[key].cuts, c)
	}
	c.grams, t.got, l.left = c.grams+g, t.got+g, l.left-g
	if c.grams > 0 {
		return
	}
	gone := func(other *cut) bool { return other == c }
	l.cuts, d.shares[key].cuts = slices.DeleteFunc(l.cuts, gone), slices.DeleteFunc(d.shares[key].cuts, gone)
	if len(d.shares[key].cuts) == 0 {
		delete(d.shares, key)
	}
	if t.current == l {
		t.turnTo(nil)
	}
}

// A queue has the least served site first. Of equals, the one nearest to food goes first.
type queue []*taker

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }

func (q queue) Less(i, j int) bool {
	a, b := q[i], q[j]
	if x, y := a.met(), b.met(); x != y {
		return x < y
	}
	return cmp.Or(cmp.Compare(a.options[0].distance, b.options[0].distance), cmp.Compare(b.need, a.need), cmp.Compare(a.Need.Org, b.Need.Org)) < 0
}

func (q *queue) Push(t any) { *q = append(*q, t.(*taker)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
