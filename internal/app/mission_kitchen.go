package app

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/estimate"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/kitchen"
	"github.com/cookwala/cookwala/internal/mission/planner"
	"github.com/cookwala/cookwala/internal/mission/portion"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// missionKitchen is the [holder.Kitchen].
type missionKitchen struct {
	hub *Hub
	// charged is how the battery stood when the latest run began.
	charged atomic.Pointer[charge]
}

func (k *missionKitchen) Judge(ctx context.Context, b holder.Brief, recipe, hash string) (*holder.Dish, error) {
	shelf, err := k.hub.Recipes.Shelf(ctx)
	if err != nil {
		return nil, err
	}
	if e, rules := byHash(shelf, recipe, hash), k.hub.rulesWith(b.Wish); e != nil && eligible(rules, e) {
		return k.admit(rules, b, shelf.Patched(e)), nil
	}
	return nil, nil
}

// byHash returns the very revision that is named, or nil.
func byHash(shelf *cookbook.Shelf, recipe, hash string) *cookbook.Entry {
	if e, held := shelf.Referred(recipe); held && shelf.PatchedIf(e, hash).Doc.Hash() == hash {
		return shelf.PatchedIf(e, hash)
	} else if e, held := shelf.Lookup(execution.ReferredID(recipe), hash); held && e.Doc.Hash() == hash {
		return e
	}
	return nil
}

// eligible leaves out what nobody has signed, since no person sees a Mission's recipe before it is cooked.
func eligible(rules *house.Rules, e *cookbook.Entry) bool {
	return !e.Unverified() && planner.Allowed(rules, e.Recipe())
}

// Admission is slow, so Suggest tries only the best of all dishes, and then the best of those that the stock makes.
const mostTried, mostSuggested = 40, 8

func (k *missionKitchen) Suggest(ctx context.Context, b holder.Brief) (dishes []*holder.Dish, _ error) {
	h := k.hub
	shelf, err := h.Recipes.Shelf(ctx)
	if err != nil {
		return nil, err
	}
	rules := h.rulesWith(b.Wish)
	ranked := planner.Rank(shelf, planner.Ask{
		Meal: b.Meal, Dish: b.Dish, Servings: b.Servings, Minutes: b.ServeAt.Sub(h.Now()).Minutes(),
		Tastes: rules.Tastes(), Stock: k.stock(rules), Now: h.Now(),
	})
	for _, fromStock := range []bool{false, true} {
		for tried, passed := 0, 0; len(ranked) > 0 && tried < mostTried && passed < mostSuggested && ctx.Err() == nil; ranked = ranked[1:] {
			if c := ranked[0]; fromStock && c.Short != nil || !eligible(rules, c.Entry) {
				continue
			}
			tried++
			if dish := k.admit(rules, b, shelf.Patched(ranked[0].Entry)); dish != nil {
				dishes, passed = append(dishes, dish), passed+1
			}
		}
	}
	return dishes, ctx.Err()
}

func (k *missionKitchen) stock(rules *house.Rules) pantry.Stock {
	return k.hub.Pantry.Stock().Without(rules.Unsafe)
}

func (k *missionKitchen) hearing(rules *house.Rules, b holder.Brief) *house.Hearing {
	hearing := k.hub.Hear(b.Member)
	hearing.Rules = rules
	return hearing
}

// admit returns nil for a refusal. If the home's portions cannot be cooked, as when a pot is too small, the usual ones are.
func (k *missionKitchen) admit(rules *house.Rules, b holder.Brief, e *cookbook.Entry) *holder.Dish {
	asked, percent := float64(b.Servings), b.Portions.Percent(planner.Reference(e))
	if servings := portion.Servings(asked, percent, e.Recipe().Yield); servings != asked {
		if dish := k.admitFor(servings, rules, b, e); dish != nil {
			dish.Servings, dish.Percent = servings, percent
			return dish
		}
	}
	return k.admitFor(asked, rules, b, e)
}

// admitFor has the rules on hours heard for when the cooking would begin.
func (k *missionKitchen) admitFor(servings float64, rules *house.Rules, b holder.Brief, e *cookbook.Entry) *holder.Dish {
	h := k.hub
	hearing, order := k.hearing(rules, b), h.Order(e.Doc, nil)
	hearing.Timeless, order.Oversight.Mission = true, autonomy.HomeMeal
	order.Servings, order.AllergenBlocks, order.HumanPresent = servings, b.Allergens, true
	job := h.accepted(hearing, order)
	if job == nil {
		return nil
	}
	work := rules.Estimate(job)
	length := work.To.Sub(work.From)
	if rules.RestrictsMachines() {
		hearing.Timeless, order.Now = false, order.Now.Add(max(0, b.ServeAt.Sub(order.Now)-length)).Truncate(time.Millisecond)
		if h.accepted(hearing, order) == nil {
			return nil
		}
	}
	_, taking := k.stock(rules).Take(job.Recipe, h.Now())
	return kitchen.Dish(e, job, work, taking.Short, b.Dish)
}

// A notingHearing keeps the jobs of a preview, which itself returns only a plan.
type notingHearing struct {
	*house.Hearing
	jobs []*cook.Job
}

func (n *notingHearing) Admit(order cook.Order) (*cook.Job, error) {
	job, err := n.Hearing.Admit(order)
	if err == nil {
		n.jobs = append(n.jobs, job)
	}
	return job, err
}

// accepted returns an order's job on the device that would take it, or nil. An order that cannot even be read is not accepted.
func (h *Hub) accepted(hearing *house.Hearing, order cook.Order) *cook.Job {
	noted := &notingHearing{Hearing: hearing}
	_, plan, err := h.Preview(noted, order, "")
	if err != nil || plan.Refusal != nil {
		return nil
	}
	return noted.jobs[slices.IndexFunc(noted.jobs, func(j *cook.Job) bool { return j.Plan == plan })]
}

func (k *missionKitchen) Garnish(b holder.Brief, food string) (safe, inStock bool) {
	rules, key := k.hub.rulesWith(b.Wish), ingredient.StockKey(food)
	safe, _ = rules.MayEat(food)
	return safe, slices.ContainsFunc(k.stock(rules).Usable(k.hub.Now()), func(i pantry.Item) bool { return i.Food().Key == key })
}

func (k *missionKitchen) Estimate(_ context.Context, topic string, d *holder.Dish) (mission.Assessment, error) {
	v := &wire.EstimateView{Topic: topic, Steps: d.Steps}
	if _, b := k.hub.battery(); b != nil && topic == wire.RobotEnergy && constraint.CapacityPct(b) > 0 {
		v.Constraints = []wire.Constraint{{Type: string(facet.RobotRuntime), Value: mission.RawOf(map[string]int{"capacityPct": constraint.CapacityPct(b)})}}
	}
	a, err := estimate.Physics(v)
	if topic == wire.RobotEnergy {
		a.Assumptions = append(a.Assumptions, fmt.Sprintf("a dock that charges %g%% a minute", chargingPctAMinute))
	}
	return a, err
}
