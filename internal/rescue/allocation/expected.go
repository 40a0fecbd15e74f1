package allocation

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Expected is the part of a pledge that has not been offered yet.
type Expected struct {
	Pledge    string              `json:"pledge"`
	From      string              `json:"from"`
	Available humanitarian.Window `json:"available"`
	Kg        Amounts             `json:"kg"`
}

// Expect returns what is still to come of some pledges, soonest first. So that no
// food is counted twice, a donor's offer that opens in a pledge's period keeps
// that pledge by its weight of the same kind of storage.
func Expect(pledges []Pledge, offers []*humanitarian.Offer, now time.Time) []Expected {
	type delivery struct {
		opens   time.Time
		storage humanitarian.Storage
		left    grams
	}
	offered := map[string][]*delivery{}
	for _, o := range offers {
		if o.State == humanitarian.Withdrawn {
			continue
		}
		for _, item := range o.Items {
			offered[o.Donor] = append(offered[o.Donor], &delivery{instant(o.Window.From), item.Storage, gramsOf(item.Kg)})
		}
	}
	var expected []Expected
	for _, p := range slices.SortedFunc(slices.Values(pledges), func(a, b Pledge) int {
		return cmp.Or(instant(a.Available.To).Compare(instant(b.Available.To)), cmp.Compare(a.ID, b.ID))
	}) {
		e := Expected{Pledge: p.ID, From: p.From, Available: p.Available}
		from, to := instant(p.Available.From), instant(p.Available.To)
		for _, item := range p.Items {
			owed := gramsOf(item.Kg)
			for _, d := range offered[p.From] {
				if d.storage == item.Storage && !d.opens.Before(from) && d.opens.Before(to) {
					kept := min(owed, d.left)
					owed, d.left = owed-kept, d.left-kept
				}
			}
			e.Kg.Add(item.Storage, owed.kg())
		}
		if to.After(now) && e.Kg != (Amounts{}) {
			expected = append(expected, e)
		}
	}
	return expected
}
