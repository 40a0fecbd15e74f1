package allocation

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// mostTrips is how many loads one share may be cut into.
const mostTrips = 20

// A load is cuts of one share that travel together.
type load struct {
	share  int
	to     *site
	cuts   []cut
	grams  grams
	window span
	// until is the last minute at which the packs allow all of it.
	until minute
	// The longest ride in each kind of body.
	refrigerated, insulated, plain minute
	// collected is scratch space for round.time.
	collected minute
}

func (l *load) ride(b Body) minute {
	switch b {
	case Refrigerated:
		return l.refrigerated
	case Insulated:
		return l.insulated
	}
	return l.plain
}

func newLoad(share int, cuts []cut) *load {
	first := cuts[0]
	l := &load{share: share, to: first.taker.site, cuts: cuts, window: first.line.window, refrigerated: longRide, insulated: longRide, plain: longRide}
	l.until = l.window.to + longRide
	for _, c := range cuts {
		s := c.line.Storage
		l.grams += c.grams
		l.until = min(l.until, c.line.verdicts[l.to.audience].until)
		l.refrigerated, l.insulated, l.plain = min(l.refrigerated, Refrigerated.ride(s)), min(l.insulated, Insulated.ride(s)), min(l.plain, Plain.ride(s))
		if (s == humanitarian.Chilled || s == humanitarian.Frozen) && slices.Contains(c.line.offer.Needs, "refrigerated_vehicle") {
			l.insulated = 0
		}
	}
	return l
}

// split cuts a load into its first g grams and the rest.
func (l *load) split(g grams) (first, rest *load) {
	var head, tail []cut
	for _, c := range l.cuts {
		part := min(g, c.grams)
		g -= part
		if part > 0 {
			head = append(head, cut{c.line, c.taker, part})
		}
		if part < c.grams {
			tail = append(tail, cut{c.line, c.taker, c.grams - part})
		}
	}
	return newLoad(l.share, head), newLoad(l.share, tail)
}

// byStorage parts a load, as no one vehicle may suit all of it.
func (l *load) byStorage() []*load {
	var parts []*load
	for _, storage := range humanitarian.Storage("").Values() {
		if cuts := slices.DeleteFunc(slices.Clone(l.cuts), func(c cut) bool { return c.line.Storage != storage }); len(cuts) > 0 {
			parts = append(parts, newLoad(l.share, cuts))
		}
	}
	return parts
}

// A fleet is the rounds that loads can be put on.
type fleet struct {
	rounds []*round
	// sizes are the different capacities, largest first.
	sizes []grams
}

// route puts each share, by tier and then by closing time, where it adds the least driving.
func (b *board) route(p *Proposal) {
	f := b.fleet()
	var loads []*load
	for i, s := range p.Shares {
		var cuts []cut
		for _, c := range s.from.cuts {
			cuts = append(cuts, *c)
		}
		loads = append(loads, newLoad(i, cuts))
		p.Shares[i].from = nil
	}
	slices.SortStableFunc(loads, func(a, b *load) int { return a.to.Tier - b.to.Tier })
	for _, whole := range loads {
		if f.put(whole) {
			continue
		}
		for _, l := range whole.byStorage() {
			if rest, cause := f.putInParts(l, len(l.cuts) < len(whole.cuts)); rest != nil {
				p.Unfitted = append(p.Unfitted, Unfitted{rest.describe(), cause, causeWords[cause]})
			}
		}
	}
	for _, r := range f.rounds {
		if len(r.visits) > 0 {
			p.Sheets = append(p.Sheets, b.sheet(r))
		}
	}
	p.assign()
}

func (b *board) fleet() *fleet {
	f := &fleet{}
	for i := range b.Vehicles {
		v := &b.Vehicles[i]
		for _, w := range v.Windows {
			if s := spanOf(w, b.now); s.from < s.to {
				f.rounds = append(f.rounds, &round{Vehicle: v, terms: b.Terms, base: b.places.of(v.Org, v.Base), window: s, capacity: gramsOf(v.CapacityKg)})
				f.sizes = append(f.sizes, gramsOf(v.CapacityKg))
			}
		}
	}
	slices.SortFunc(f.rounds, func(a, b *round) int {
		return cmp.Or(cmp.Compare(a.window.from, b.window.from), cmp.Compare(a.ID, b.ID))
	})
	slices.Sort(f.sizes)
	f.sizes = slices.Compact(f.sizes)
	slices.Reverse(f.sizes)
	return f
}

func (f *fleet) put(l *load) bool {
	var best slot
	for _, r := range f.rounds {
		best = r.improve(l, best)
	}
	if best.round != nil {
		best.take(l)
	}
	return best.round != nil
}

// putInParts fills vehicles, largest first, with a load that is too much for one
// trip. It returns what is left, and why.
func (f *fleet) putInParts(l *load, untried bool) (*load, Cause) {
	if untried && f.put(l) {
		return nil, ""
	}
	trips := 1
	for _, size := range f.sizes {
		for size < l.grams {
			if trips == mostTrips {
				return l, TooHeavy
			}
			first, rest := l.split(size)
			if !f.put(first) {
				break
			}
			if l, trips = rest, trips+1; f.put(l) {
				return nil, ""
			}
		}
	}
	return l, f.hindrance(l)
}

func (f *fleet) hindrance(l *load) Cause {
	cause := NoVehicle
	for _, r := range f.rounds {
		if l.ride(r.Body) == 0 {
			if cause == NoVehicle {
				cause = NoColdChain
			}
			continue
		}
		idle := round{Vehicle: r.Vehicle, terms: r.terms, base: r.base, window: r.window, capacity: boundless}
		if _, ok := idle.time([]visit{{l, false}, {l, true}}, nil); ok {
			return AllBusy
		}
		cause = NoTime
	}
	return cause
}

func (l *load) describe() Load {
	first := l.cuts[0].line
	out := Load{Ref: first.ref(), Share: l.share, From: first.offer.Donor, To: l.to.Need.Org, Kg: l.grams.kg()}
	for _, c := range l.cuts {
		out.Lines = append(out.Lines, c.line.portion(c.grams))
	}
	return out
}

func (b *board) sheet(r *round) Sheet {
	s := Sheet{Vehicle: r.ID, Org: r.Org, Label: r.Label, Body: r.Body, CapacityKg: r.CapacityKg}
	here := r.base
	var last minute
	var carried grams
	var length metres
	travel := func(to *place) metres {
		m := here.to(to)
		if here = to; m == unknown || length == unknown {
			length = unknown
		} else {
			length += m
		}
		return m
	}
	back, _ := r.time(r.visits, func(v visit, at minute, aboard grams) {
		if len(s.Stops) == 0 {
			s.Leave = (at - r.terms.drive(here.to(v.place()), r.Body)).stamp(b.Zone)
		}
		if len(s.Stops) == 0 || v.place() != here || at != last {
			site := &v.cuts[0].line.offer.Site
			if v.drop {
				site = v.to.Need.Place
			}
			s.Stops = append(s.Stops, Stop{At: at.stamp(b.Zone), Org: v.place().org, Site: site, Km: travel(v.place()).km()})
		}
		stop := &s.Stops[len(s.Stops)-1]
		if last, stop.AboardKg = at, aboard.kg(); v.drop {
			stop.Drop = append(stop.Drop, v.describe())
		} else {
			stop.Collect, carried = append(stop.Collect, v.describe()), carried+v.grams
		}
	})
	travel(r.base)
	s.Back, s.Kg, s.Km = back.stamp(b.Zone), carried.kg(), length.km()
	return s
}

// assign tells each share who fetches it, and lets its claim last until they do.
func (p *Proposal) assign() {
	mixed := map[int]bool{}
	for _, u := range p.Unfitted {
		mixed[u.Share] = true
	}
	for _, sheet := range p.Sheets {
		for _, stop := range sheet.Stops {
			for _, l := range stop.Collect {
				s := &p.Shares[l.Share]
				if instant(stop.At).After(instant(s.PickupBy)) {
					s.PickupBy = stop.At
				}
				if s.Transporter != "" && (s.Transporter != sheet.Org || s.Vehicle != sheet.Body) {
					mixed[l.Share] = true
				}
				s.Transporter, s.Vehicle = sheet.Org, sheet.Body
			}
		}
	}
	for i := range mixed {
		p.Shares[i].Transporter, p.Shares[i].Vehicle = "", ""
	}
}
