package meal

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// A Lease is sole use of one thing, from Start up to but not including End.
type Lease struct {
	// Resource names the thing, and Device is empty for a person.
	Resource string `json:"resource"`
	Kind     Kind   `json:"kind"`
	Device   string `json:"device,omitzero"`
	Dish     int    `json:"dish"`
	// Nodes are the steps that it covers.
	Nodes []string  `json:"nodes"`
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

// A Draw is the sum of the ratings of the heaters that are leased, until the next.
type Draw struct {
	From   time.Time `json:"from"`
	PowerW float64   `json:"powerW"`
}

// fillLeases gives each claim particular things from its pool. Taken in the order
// in which they start, the first that is free will always do.
func (s *Schedule) fillLeases() {
	type unnamed struct {
		Lease
		pool
	}
	var wanted []unnamed
	for _, slot := range s.table.slots {
		o, start := slot.option, s.End.Add(slot.start)
		for _, c := range o.claims {
			from, to := o.span(c)
			lease := Lease{Kind: c.kind, Device: c.device, Dish: slot.stint.dish.number, Start: start.Add(from), End: start.Add(to)}
			for at := c.first; at <= c.last; at++ {
				lease.Nodes = append(lease.Nodes, o.step(at).Node)
			}
			if c.kind != power {
				wanted = append(wanted, slices.Repeat([]unnamed{{lease, c.pool}}, int(c.amount))...)
			}
		}
	}
	slices.SortStableFunc(wanted, func(a, b unnamed) int { return a.Start.Compare(b.Start) })

	busyUntil := map[pool][]time.Time{}
	for _, w := range wanted {
		unit := slices.IndexFunc(busyUntil[w.pool], func(until time.Time) bool { return !until.After(w.Start) })
		if unit < 0 {
			unit, busyUntil[w.pool] = len(busyUntil[w.pool]), append(busyUntil[w.pool], w.End)
		}
		busyUntil[w.pool][unit], w.Resource = w.End, w.unitName(unit)
		s.Leases = append(s.Leases, w.Lease)
	}
	slices.SortStableFunc(s.Leases, func(a, b Lease) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), cmp.Compare(a.Resource, b.Resource))
	})
}

func (p pool) unitName(unit int) string {
	name := p.name
	if p.size > 1 {
		name = fmt.Sprintf("%s #%d", name, unit+1)
	}
	if p.device == "" {
		return name
	}
	return p.device + "/" + name
}

func (s *Schedule) fillPower() {
	bookings := s.table.bookings[s.kitchen.watts]
	var moments []time.Duration
	for _, b := range bookings {
		moments = append(moments, b.from, b.to)
	}
	slices.Sort(moments)
	for _, at := range slices.Compact(moments) {
		draw := Draw{From: s.End.Add(at)}
		for _, b := range bookings {
			if b.from <= at && at < b.to {
				draw.PowerW += b.amount
			}
		}
		s.Power, s.PeakW = append(s.Power, draw), max(s.PeakW, draw.PowerW)
	}
}
