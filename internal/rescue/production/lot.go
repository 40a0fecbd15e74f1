package production

import (
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/recipe"
)

// A lot is the equal batches of one dish.
type lot struct {
	dish            *Dish
	count, servings int
	// meals and kg are those of one batch.
	meals, kg float64
	// routes are the ways to make a batch, a device's first.
	routes []route
	// longestWait and fresh are the minutes that a batch may wait for serving
	// when it is kept hot or cold, and when it is not.
	longestWait, fresh int
	// latest is the last minute at which another batch might be ready.
	latest int
}

// usualScale is the first size tried for a recipe that states no limit. The
// standard's example run goes this far.
const usualScale = 12

// sizes returns the batch sizes to try for a dish, the likeliest first.
func (p *planner) sizes(d *Dish) (sizes []int) {
	least, most := d.servings()
	if p.Batch > 0 {
		most = min(most, p.Batch)
	}
	for _, s := range p.lotOf(d, least).routes {
		for _, stage := range s {
			if largest := largestPot(p.Kitchen, &stage); stage.device == "" && largest > 0 {
				most = min(most, max(largest, least))
			}
		}
	}
	add := func(size int) {
		if size = max(min(size, most), least); !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	first := most
	if d.Yield.Scaling.MaxScale == 0 && p.Batch == 0 {
		first = min(int(usualScale*min(d.Yield.Servings, MostMeals)), most)
	}
	for size := max(first, 1); size < most; size += (size + 1) / 2 {
		add(size)
	}
	add(min(p.Kitchen.MealsPerHour, MostMeals) * p.portions())
	for size := most; size > least; size = size * 2 / 3 {
		add(size)
	}
	add(least)
	return sizes
}

// largestPot is the most servings that any station takes in a heated stage, or 0
// if nothing limits them.
func largestPot(k *fleet.Kitchen, s *stage) (largest int) {
	for _, station := range k.Stations {
		switch {
		case !s.heated || !slices.Contains(s.kinds, station.Kind):
		case station.PerHour == nil:
			return 0
		default:
			largest = max(largest, *station.PerHour)
		}
	}
	return largest
}

// portions is how many make a meal.
func (p *planner) portions() int {
	if p.Together {
		return len(p.Dishes)
	}
	return 1
}

// lots divides some meals into batches of the nth size of each dish. It returns
// nil if they would be more than a run can have.
func (p *planner) lots(meals, nth int) (lots []*lot) {
	batches, steps := 0, 0
	for i, d := range p.Dishes {
		wanted := meals
		if !p.Together {
			wanted = (meals + len(p.Dishes) - 1 - i) / len(p.Dishes)
		}
		wanted = max(wanted, 1)
		size := p.ladders[i][min(nth, len(p.ladders[i])-1)]
		least, _ := d.servings()
		count := (wanted + size - 1) / size
		if batches, steps = batches+count, steps+count*len(d.order); batches > MostBatches || steps > mostAssignments {
			return nil
		}
		l := p.lotOf(d, max((wanted+count-1)/count, least))
		l.count = count
		lots = append(lots, &l)
	}
	return lots
}

type lotKey struct {
	dish     *Dish
	servings int
}

// lotOf remembers its answers, because a search for what is short asks often.
func (p *planner) lotOf(d *Dish, servings int) lot {
	if l, ok := p.known[lotKey{d, servings}]; ok {
		return l
	}
	l := lot{dish: d, servings: servings, meals: float64(servings) / float64(p.portions()), latest: horizon,
		longestWait: max(int(p.MaxHold.Minutes())-p.serving, 0), fresh: int(d.fresh().Minutes())}
	if most, err := d.Service.MaxHoldBeforeServe.Value(); err == nil {
		l.longestWait = min(l.longestWait, int(most.Minutes()))
	}
	if scaled, err := d.Scaled(float64(servings)); err == nil {
		for i := range scaled.Ingredients {
			l.kg += scaled.Ingredients[i].EstimatedGrams() / 1000
		}
		steps := stepsOf(d, scaled)
		for _, cell := range p.Kitchen.Stations {
			for _, ref := range cell.Devices {
				if c := p.Devices[ref]; c != nil && cell.Kind == fleet.RobotCell && p.cannotCook(c, scaled) == "" {
					l.routes = append(l.routes, route{{steps: steps, heated: true, device: c.Actor.ID, station: cell.ID}})
				}
			}
		}
		l.routes = append(l.routes, byHand(p.Kitchen, d, steps))
	}
	p.known[lotKey{d, servings}] = l
	return l
}

// cannotCook says why a device cannot be given a whole batch, or returns "".
func (p *planner) cannotCook(c *device.Capabilities, scaled *recipe.Recipe) string {
	in := execution.Conditions{HumanPresent: true, Vulnerable: vulnerable(p.Audiences), Now: p.By}
	if p.Kitchen.Site != nil {
		in.AltitudeM = p.Kitchen.Site.AltitudeM
	}
	plan := execution.DryRun(scaled, c, in)
	if plan.Refusal != nil {
		return plan.Refusal.Detail
	}
	for _, s := range plan.Steps {
		if s.By != execution.Device {
			return "step " + s.Node + " needs a person"
		}
	}
	return ""
}
