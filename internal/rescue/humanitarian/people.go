package humanitarian

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// A Count is a number of people, or Few. Zero means that nobody counted.
type Count int

// Few stands for every number under ten, none included.
const Few Count = -1

// smallest is the least number that may be shown.
const smallest = 10

// CountOf returns n, or Few in place of a number that may not be shown.
func CountOf(n int) Count {
	if n < smallest {
		return Few
	}
	return Count(n)
}

// Shown reports whether c is a number.
func (c Count) Shown() bool { return c >= smallest }

func (c Count) String() string {
	switch {
	case c == 0:
		return ""
	case c.Shown():
		return strconv.Itoa(int(c))
	}
	return "<10"
}

// MarshalJSON cannot write a small number, however c came by it.
func (c Count) MarshalJSON() ([]byte, error) {
	if !c.Shown() {
		return []byte(`"<10"`), nil
	}
	return strconv.AppendInt(nil, int64(c), 10), nil
}

// UnmarshalJSON takes any string for Few, and leaves its spelling to the schema.
func (c *Count) UnmarshalJSON(data []byte) error {
	switch n, err := strconv.ParseFloat(string(data), 64); {
	case string(data) == "null":
		*c = 0
	case data[0] == '"':
		*c = Few
	case err != nil || n > 1<<31-1:
		return fmt.Errorf("%.20s is not a number of people", data)
	default:
		*c = CountOf(int(n))
	}
	return nil
}

// People counts those who were served.
type People struct {
	Total       Count `json:"total,omitzero" minimum:"10" or:"<10"`
	Children    Count `json:"children,omitzero" minimum:"10" or:"<10"`
	Adults      Count `json:"adults,omitzero" minimum:"10" or:"<10"`
	OlderAdults Count `json:"older_adults,omitzero" minimum:"10" or:"<10"`
	// Elderly is version 0.1's name for OlderAdults.
	Elderly Count `json:"elderly,omitzero" minimum:"10" or:"<10"`
	Female  Count `json:"female,omitzero" minimum:"10" or:"<10"`
	Male    Count `json:"male,omitzero" minimum:"10" or:"<10"`
}

// Suppressed returns the counts that can stand together without a small one
// following from the rest, and whether any had to be left out. Meals often
// equal people, so they count as a total too.
func (p People) Suppressed(meals int) (_ People, changed bool) {
	p.OlderAdults, p.Elderly = cmp.Or(p.OlderAdults, p.Elderly), 0
	before := p
	ages, sexes := []*Count{&p.Children, &p.Adults, &p.OlderAdults}, []*Count{&p.Female, &p.Male}
	// Without a total, each complete breakdown is one for the other.
	totals := []Count{p.Total}
	if p.Total == 0 {
		totals = []Count{Count(meals), sum(ages), sum(sexes)}
	}
	for _, total := range totals {
		if total.Shown() {
			suppress(total, ages)
			suppress(total, sexes)
		}
	}
	return p, p != before
}

// sum is 0 unless two cells or more are given, and all of those are numbers.
func sum(cells []*Count) (total Count) {
	for _, c := range cells {
		if *c != 0 && !c.Shown() {
			return 0
		}
		total += *c
	}
	if slices.ContainsFunc(cells, func(c *Count) bool { return *c == total }) {
		return 0
	}
	return total
}

// suppress drops the smallest numbers of a breakdown, until what the others
// leave of the total fits every small count alike.
func suppress(total Count, cells []*Count) {
	var shown, few []*Count
	rest := total
	for _, c := range cells {
		switch {
		case c.Shown():
			shown, rest = append(shown, c), rest-*c
		case *c != 0:
			few = append(few, c)
		}
	}
	switch {
	// 27 people in three small groups are nine in each, and so are 18 in two. Ten
	// people with a number dropped leave nobody for a small group.
	case len(few) == len(cells) || total < 2*smallest-1 && len(few) > 0 && len(few)+len(shown) > 1:
		for _, c := range slices.Concat(few, shown) {
			*c = 0
		}
		return
	case few == nil && (rest <= 0 || rest >= smallest):
		return
	}
	slices.SortFunc(shown, func(a, b *Count) int { return cmp.Compare(*a, *b) })
	for i, c := range shown {
		// A reader knows that a dropped number was at least ten, and at most the next.
		if i > 0 && rest >= 2*smallest-1 && rest <= *c {
			return
		}
		rest, *c = rest+*c, 0
	}
}
