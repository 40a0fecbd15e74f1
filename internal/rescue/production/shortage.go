package production

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue/fleet"
)

// A Lack is a kind of thing that a kitchen can be short of.
type Lack string

// What can be short. More counts stations, people, meals an hour, portions,
// kilograms or minutes.
const (
	ShortOfStations Lack = "stations"
	ShortOfStaff    Lack = "staff"
	ShortOfCapacity Lack = "capacity"
	ShortOfHolding  Lack = "hot_holding"
	ShortOfCold     Lack = "cold_storage"
	ShortOfTime     Lack = "time"
	ShortOfLeases   Lack = "leases"
	// ShortOfBatches is for meals that no kitchen could make in one run.
	ShortOfBatches Lack = "batches"
)

// A Shortage is one thing that stands in the way. With all of a plan's shortages
// made good the meals fit, and with any one left they do not.
type Shortage struct {
	Of Lack `json:"of"`
	// Name is a kind of station or a role.
	Name   string `json:"name,omitzero"`
	More   int    `json:"more,omitzero"`
	Detail string `json:"detail"`
}

type need struct {
	of   Lack
	name string
}

// extras are what a floor has beyond its kitchen. For time and leases any
// amount lifts the bound altogether.
type extras map[need]int

// mostMeals returns a number that fits, and beyond which the next does not.
func (p *planner) mostMeals() int {
	return sort.Search(p.Meals-1, func(n int) bool { return p.try(n+1, nil) == nil })
}

// shortages gives the kitchen plenty of everything, and then takes back all that
// the meals can do without. Equipment goes first, so that the answer is an
// earlier start or a freed station where that would be enough.
func (p *planner) shortages() (short []Shortage) {
	needs, more := p.plenty()
	f := p.try(p.Meals, more)
	if f == nil {
		return []Shortage{{Of: ShortOfBatches, Detail: fmt.Sprintf("One run has at most %d batches and starts at most a day ahead, and these meals need more. %s", MostBatches, p.batchLimits())}}
	}
	fits := func(n need, amount int) bool {
		before := more[n]
		more[n] = amount
		tried := p.try(p.Meals, more)
		if tried == nil {
			more[n] = before
			return false
		}
		f = tried
		return true
	}
	needs = slices.DeleteFunc(needs, func(n need) bool { return fits(n, 0) })
	for _, n := range needs {
		for low := 0; more[n]-low > 1; {
			if middle := (low + more[n]) / 2; !fits(n, middle) {
				low = middle
			}
		}
	}
	// Having less of one thing can make batches fall so that another is not missed.
	for before := 0; before != len(needs); {
		before = len(needs)
		needs = slices.DeleteFunc(needs, func(n need) bool { return fits(n, 0) })
	}
	for _, n := range needs {
		short = append(short, f.shortage(n, more[n]))
	}
	return short
}

func (p *planner) plenty() (needs []need, more extras) {
	more = extras{}
	add := func(of Lack, name string, amount int) {
		if n := (need{of, name}); more[n] == 0 {
			needs, more[n] = append(needs, n), amount
		}
	}
	for i, d := range p.Dishes {
		for _, r := range p.lotOf(d, p.ladders[i][0]).routes {
			for _, s := range r {
				if s.device == "" {
					add(ShortOfStations, string(s.kinds[0]), MostBatches)
				}
			}
		}
	}
	add(ShortOfStaff, string(fleet.Volunteer), MostBatches)
	if p.hands(true)[0] == fleet.Cook {
		add(ShortOfStaff, string(fleet.Cook), MostBatches)
	}
	add(ShortOfCapacity, "", 60*MostMeals)
	add(ShortOfHolding, "", 2*MostDishes*MostMeals)
	add(ShortOfCold, "", 10*MostMeals)
	add(ShortOfTime, "", 1)
	add(ShortOfLeases, "", 1)
	return needs, more
}

func (f *floor) shortage(n need, more int) Shortage {
	s := Shortage{Of: n.of, Name: n.name, More: more}
	switch n.of {
	case ShortOfStations:
		have := 0
		for _, station := range f.Kitchen.Stations {
			if string(station.Kind) == n.name && working(&station) {
				have++
			}
		}
		s.Detail = fmt.Sprintf("%d more %s station(s): the kitchen has %d, for %d batches.", more, n.name, have, len(f.batches))
		f.note("%s", f.batchLimits())
	case ShortOfStaff:
		s.Detail = fmt.Sprintf("%d more %s(s): the kitchen has %d.", more, n.name, f.staff[fleet.Role(n.name)])
	case ShortOfCapacity:
		s.Detail = fmt.Sprintf("%d more meals an hour: the kitchen makes %d.", more, f.Kitchen.MealsPerHour)
	case ShortOfHolding:
		s.Detail = fmt.Sprintf("Hot holding for %d more portions.", more)
	case ShortOfCold:
		s.Detail = fmt.Sprintf("Cold storage for %d kg more.", more)
	case ShortOfTime:
		work := span{horizon, 0}
		for _, b := range f.batches {
			work = span{min(work.from, b.span().from), max(work.to, b.span().to)}
		}
		s.More = f.closedBefore[work.to] - f.closedBefore[work.from]
		s.Detail = fmt.Sprintf("%d more minutes: work would run from %s to %s, and for that many the kitchen is closed or it is too soon to start.",
			s.More, f.time(work.from).Format("Mon 15:04"), f.time(work.to).Format("15:04"))
	case ShortOfLeases:
		s.More, s.Detail = 0, "Stations or people that are leased to others: "+f.inTheWay()+"."
	}
	return s
}

// inTheWay lists the leases that fall in the time of a floor's work.
func (f *floor) inTheWay() string {
	const most = 10
	work := span{horizon, horizon + f.serving}
	for _, b := range f.batches {
		work.from = min(work.from, b.span().from)
	}
	var names []string
	for _, l := range f.leases {
		if l.meets(work) {
			names = append(names, fmt.Sprintf("%s until %s (%s)", l.station, f.time(l.to).Format("15:04"), l.id))
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(names, ", ")
}

// batchLimits says what keeps batches small, which is often the real trouble.
func (p *planner) batchLimits() string {
	var limits []string
	for i, d := range p.Dishes {
		largest := slices.Max(p.ladders[i])
		text := fmt.Sprintf("A batch of %s is at most %d servings", d.ID, largest)
		if _, most := d.servings(); most == largest && d.Yield.Scaling.MaxScale > 0 {
			text += ", by its yield.scaling"
		}
		limits = append(limits, text+".")
	}
	return strings.Join(limits, " ")
}
