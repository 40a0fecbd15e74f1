package market

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A seller is not told a home's diets, nor every allergy, so any product may be the
// only one that will do. A quote therefore has them all, as far as there is room.

// quoteRoom is the most choices in one quote.
const quoteRoom = MostLines * MostChoices

// shareOf is the most choices that any one line can have for them all to fit. What
// a line does not use goes to the others, so it is never under MostChoices.
func shareOf(lines [][]option) int {
	return sort.Search(quoteRoom, func(share int) bool {
		total := 0
		for _, options := range lines {
			total += min(len(options), share+1)
		}
		return total > quoteRoom
	})
}

// A label is what a home can judge an offer by, besides its name.
type label struct {
	option
	attested []string
}

// covers reports whether a home that takes the other label takes this one too.
func (l label) covers(other label) bool {
	return (other.Allergens == nil || l.Allergens != nil && within(l.Allergens, other.Allergens)) &&
		within(other.Dietary, l.Dietary) && within(other.attested, l.attested)
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
}

// shortlist takes options with the cheapest first, and puts last those that a home
// would miss least. The cheapest stays first. Then come those whose label no cheaper
// one covers, the safest first, and then the rest by price.
func (s *Seller) shortlist(options []option) []option {
	var (
		distinct []label
		rest     []option
	)
	for _, o := range options {
		if l := (label{o, s.attested(o.Offer)}); !slices.ContainsFunc(distinct, func(cheap label) bool { return cheap.covers(l) }) {
			distinct = append(distinct, l)
		} else if len(rest) < quoteRoom {
			rest = append(rest, o)
		}
	}
	slices.SortStableFunc(distinct[1:], func(a, b label) int {
		return cmp.Or(len(b.attested)-len(a.attested), cmp.Compare(a.risk(), b.risk()), len(b.Dietary)-len(a.Dietary))
	})
	var listed []option
	for _, l := range distinct {
		listed = append(listed, l.option)
	}
	return append(listed, rest...)
}

// risk counts allergens. Those that are unknown may be any.
func (l label) risk() int {
	if l.Allergens == nil {
		return math.MaxInt
	}
	return len(l.Allergens)
}
