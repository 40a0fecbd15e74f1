package production

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/recipe"
)

// A route is one batch's way through the kitchen. Its stages follow each other
// without a gap, so that half-cooked food never stands waiting for a station.
type route []stage

// A stage is the steps that one holder does at one station.
type stage struct {
	// kinds are the stations that will do.
	kinds  []fleet.StationKind
	steps  []step
	heated bool
	// device and station are set for a batch that one device cooks.
	device, station string
}

type step struct {
	node    string
	minutes int
	handsOn bool
}

// Estimates for what a recipe leaves unsaid.
const (
	// handMinutes is for a step with no time, at the recipe's own yield.
	handMinutes = 2
	// Work by hand grows as the square root of the scale, and heating much more
	// slowly, since most of it is the food's own cooking time.
	handExponent = 0.5
	heatExponent = 0.15
)

// stepsOf returns a batch's steps in the dish's order.
func stepsOf(d *Dish, scaled *recipe.Recipe) []step {
	steps, ends := make([]step, len(d.order)), make([]int, len(d.order))
	now := 0
	for at, i := range d.order {
		for _, link := range d.graph.Before(i) {
			if late := ends[link.From] + wholeMinutes(link.Lag.Minutes()) - now; link.Lag > 0 && late > 0 && at > 0 {
				steps[at-1].minutes, now = steps[at-1].minutes+late, now+late
			}
		}
		node := &d.Process.Nodes[i]
		steps[at] = step{node.ID, wholeMinutes(d.minutesFor(node, scaled.Yield.Servings/d.Yield.Servings)), handsOn(node)}
		now += steps[at].minutes
		ends[i] = now
	}
	return steps
}

func wholeMinutes(m float64) int { return int(min(max(math.Ceil(m-1e-9), 1), 2*horizon)) }

func (d *Dish) minutesFor(n *recipe.Node, scale float64) float64 {
	minutes, stated := statedMinutes(n.Until)
	exponent := d.Yield.Scaling.TimeExponent
	switch {
	case !stated && !handsOn(n):
		return handMinutes
	case !stated:
		return handMinutes * math.Pow(scale, handExponent)
	case !heats(n):
		return minutes
	case n.Params["batchMaxG"] != nil: // it is fried a load at a time
		return minutes * max(scale, 1)
	case exponent != nil:
		return minutes * math.Pow(scale, min(max(*exponent, 0), 1))
	}
	return minutes * math.Pow(max(scale, 1), heatExponent)
}

// statedMinutes is the nominal time or else halfway from the least to the most.
// A most alone is a limit and says nothing of how long the step takes.
func statedMinutes(until *recipe.Condition) (float64, bool) {
	if until == nil {
		return 0, false
	}
	value := func(d document.Duration) time.Duration { v, _ := d.Value(); return v }
	least, most := value(until.MinTime), value(until.MaxTime)
	switch nominal := value(until.NominalTime); {
	case nominal > 0:
		return max(nominal, least).Minutes(), true
	case least > 0:
		return (least.Minutes() + min(max(most, least).Minutes(), 2*least.Minutes())) / 2, true
	}
	return 0, false
}

// byHand groups the steps into stages at the kinds of station that k has.
func byHand(k *fleet.Kitchen, d *Dish, steps []step) (r route) {
	for at, s := range steps {
		node := &d.Process.Nodes[d.order[at]]
		kinds := d.kindsFor(k, at)
		if len(r) > 0 {
			last := &r[len(r)-1]
			shared := slices.DeleteFunc(slices.Clone(last.kinds), func(kind fleet.StationKind) bool { return kinds != nil && !slices.Contains(kinds, kind) })
			if len(shared) > 0 {
				last.kinds, last.steps, last.heated = shared, append(last.steps, s), last.heated || heats(node)
				continue
			}
		}
		if kinds == nil {
			kinds = among(k, bench, stove)
		}
		r = append(r, stage{kinds: kinds, steps: []step{s}, heated: heats(node)})
	}
	return r
}

var (
	bench = []fleet.StationKind{fleet.Prep}
	stove = []fleet.StationKind{fleet.Kettle, fleet.Hob}
	oven  = []fleet.StationKind{fleet.Oven}
	hob   = []fleet.StationKind{fleet.Hob}
)

// kindsFor returns where the step at a place in the order can be done, or nil if
// the food can stay where it is.
func (d *Dish) kindsFor(k *fleet.Kitchen, at int) []fleet.StationKind {
	node := &d.Process.Nodes[d.order[at]]
	op, _ := recipe.LookupOperation(node.Op)
	switch {
	case node.Op == recipe.OpCool && has(k, fleet.CoolingBench):
		return []fleet.StationKind{fleet.CoolingBench}
	case node.Op == recipe.OpCool && (d.keepsOnShelf() || canCool(k)), chills(node) && !has(k, fleet.ColdStore) && coldKg(k) > 0:
		return nil // the kitchen has the means, though not as a station
	case node.Op == recipe.OpCool:
		return among(k, []fleet.StationKind{fleet.CoolingBench}, []fleet.StationKind{fleet.ColdStore})
	case chills(node):
		return []fleet.StationKind{fleet.ColdStore}
	case node.Op == opServe || node.Op == "cw.op.plate":
		if kinds := among(k, []fleet.StationKind{fleet.Packing, fleet.Plating}); has(k, kinds[0]) {
			return kinds
		}
		return nil
	case at < d.cold:
		return among(k, bench, stove, []fleet.StationKind{fleet.Packing, fleet.Plating})
	case !heats(node):
		return nil
	case node.Op == recipe.OpHeat && at+1 < len(d.order) && heats(&d.Process.Nodes[d.order[at+1]]):
		return d.kindsFor(k, at+1) // whatever the next step cooks in is what warms up
	case op.Envelope.Medium == recipe.MediumAir || d.uses(node, "oven"):
		return oven
	case op.Envelope.Medium == recipe.MediumRadiant:
		return among(k, []fleet.StationKind{fleet.Grill}, oven)
	case op.Envelope.Medium == recipe.MediumSteam:
		return among(k, []fleet.StationKind{fleet.Steamer}, stove)
	case node.Op == recipe.OpDeepFry:
		return among(k, []fleet.StationKind{fleet.Fryer}, hob)
	case slices.Contains([]string{"cw.op.fry", "cw.op.sear", "cw.op.stir_fry", "cw.op.pressure_cook"}, node.Op):
		return hob
	}
	return among(k, stove)
}

func chills(n *recipe.Node) bool { return n.Op == opChill || n.Op == opFreeze || n.Op == opMarinate }

func (d *Dish) uses(n *recipe.Node, word string) bool {
	return slices.ContainsFunc(d.Equipment, func(e recipe.Equipment) bool {
		return slices.Contains(n.Equipment, e.Ref) && strings.HasPrefix(e.Class, "cw.eq.heat.") && strings.Contains(e.Class, word)
	})
}

// among returns what k has of the first choice of which it has any. Failing
// that it returns the one kind that is best to get.
func among(k *fleet.Kitchen, choices ...[]fleet.StationKind) []fleet.StationKind {
	for _, kinds := range choices {
		if kinds = slices.DeleteFunc(slices.Clone(kinds), func(kind fleet.StationKind) bool { return !has(k, kind) }); len(kinds) > 0 {
			return kinds
		}
	}
	return choices[0][:1]
}

func has(k *fleet.Kitchen, kind fleet.StationKind) bool {
	return slices.ContainsFunc(k.Stations, func(s fleet.Station) bool { return s.Kind == kind && working(&s) })
}

func working(s *fleet.Station) bool { return s.PerHour == nil || *s.PerHour > 0 }

func canCool(k *fleet.Kitchen) bool {
	yes := func(b *bool) bool { return b != nil && *b }
	return k.Cooling != nil && (yes(k.Cooling.IceBath) || yes(k.Cooling.BlastChiller))
}

// coldKg is how much k can keep cold. A cold store of no stated size has room.
func coldKg(k *fleet.Kitchen) float64 {
	switch {
	case k.Cooling != nil && k.Cooling.ColdStoreKg != nil:
		return *k.Cooling.ColdStoreKg
	case has(k, fleet.ColdStore):
		return math.Inf(1)
	}
	return 0
}

// minutesAt is how long the stage takes at a station, which cannot pass more than
// its portions an hour.
func (s *stage) minutesAt(station *fleet.Station, servings int) (minutes int) {
	for _, st := range s.steps {
		minutes += st.minutes
	}
	if station.PerHour != nil {
		minutes = max(minutes, wholeMinutes(60*float64(servings)/float64(*station.PerHour)))
	}
	return minutes
}

// stretched returns the steps over some minutes. The longest takes any extra time.
func (s *stage) stretched(minutes int) []step {
	longest := 0
	for i, st := range s.steps {
		if minutes -= st.minutes; st.minutes > s.steps[longest].minutes {
			longest = i
		}
	}
	if minutes == 0 {
		return s.steps
	}
	steps := slices.Clone(s.steps)
	steps[longest].minutes += minutes
	return steps
}

// takes reports whether the stage can be done at a station. A pot is taken to
// hold no more than its station makes in an hour.
func (s *stage) takes(station *fleet.Station, servings int) bool {
	if !working(station) || s.heated && station.PerHour != nil && servings > *station.PerHour {
		return false
	}
	return station.ID == s.station || slices.Contains(s.kinds, station.Kind)
}
