package sim

import "slices"

// Beside stocks another kitchen in the same room, from this moment on. The two
// have the same mains, air and person, and have to be advanced together.
func (k *Kitchen) Beside(pantry []Stock, seed uint64) *Kitchen {
	other := New(Config{Seed: seed, Start: k.start})
	other.room, other.climate, other.elapsed, other.asideAt = k.room, k.climate, k.elapsed, k.elapsed
	for _, stock := range pantry {
		other.Restock(stock)
	}
	return other
}

// Bench is [Kitchen.Beside] for one that works on the same food, so that
// several steps of a dish can go on at once.
func (k *Kitchen) Bench(seed uint64) *Kitchen {
	bench := k.Beside(nil, seed)
	bench.pantry, bench.lots, bench.utensils = k.pantry, k.lots, k.utensils
	return bench
}

// Collect takes all the food off one of its benches, which is then not advanced
// again. What is in the cold stays there.
func (k *Kitchen) Collect(bench *Kitchen) {
	for _, p := range slices.Clone(bench.pots) {
		was := p.station
		if k.fetch(p); was != nil && was.cold() {
			p.station = was
		}
	}
}

// fetch brings a pot from wherever it is.
func (k *Kitchen) fetch(p *pot) *pot {
	if p.keeper == k {
		return p
	}
	if from := p.keeper; from != nil {
		if p.remove(); from.active == p {
			from.active = nil
		}
		if from.touched == p {
			from.putDown()
		}
	}
	p.keeper, p.station, k.pots = k, nil, append(k.pots, p)
	return p
}

func (p *pot) remove() {
	if st := p.station; st != nil && st.pot == p {
		st.pot = nil
	}
	p.keeper.pots = slices.DeleteFunc(p.keeper.pots, func(other *pot) bool { return other == p })
}
