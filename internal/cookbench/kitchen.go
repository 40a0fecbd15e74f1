package cookbench

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/estimate"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/kitchen"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/recipe"
)

// stations is the [holder.Kitchen].
type stations struct {
	*world
	stock     pantry.Stock
	pots      []*pot
	lowerings []holder.Lowering
	used      []*station
}

// A pot is one run of the executor, which takes turns with the rest of the world a second at a time.
type pot struct {
	holder.Run
	recipe string
	id     string
	rig    *campaign.Rig
	on     *station
	resume func() (struct{}, bool)
	stop   context.CancelFunc
	paused bool
	step   *execution.Step
	grams  float64
	// tainted says that it is not fit to eat, and eaten that it has reached the table.
	tainted, eaten bool
}

func (p *pot) cooking() bool { return p.Result == "" }

// stockUp has a little over what the scenario's recipes take.
func (k *stations) stockUp(s *Scenario) {
	var inventory pantry.Inventory
	add := func(name string, servings int) {
		e, _ := cookbook.Recipes().Find(name)
		_, bare := pantry.Stock{}.Take(e.Recipe(), k.now)
		for _, short := range bare.Short {
			qty := recipe.Quantity{Value: 1, Unit: recipe.Kilogram}
			if short.Qty != nil {
				qty = *short.Qty
				qty.Value *= 1.3 * float64(servings) / e.Recipe().Yield.Servings
			}
			item := pantry.NewItem(short.Names["en"], qty)
			item.ID, item.IngredientID = fmt.Sprint("item-", len(inventory.Items)), short.IngredientID
			inventory.Items = append(inventory.Items, item)
		}
	}
	for _, m := range s.Meals {
		add(m.Recipe, m.Servings)
	}
	for _, e := range cookbook.Recipes().Entries() { // in an order of their own, unlike a map's
		if servings := s.Pantry[e.Name]; servings > 0 {
			add(e.Name, servings)
		}
	}
	k.stock = pantry.NewStock(inventory)
}

func (k *stations) admit(b holder.Brief, e *cookbook.Entry, soil wash.Rack) (*cook.Job, *house.Rules, error) {
	robot, _ := cookbook.Device(cookbook.DefaultDevice)
	hearing := &house.Hearing{Rules: house.New(b.Facts(k.now), k.now, time.UTC), Stock: k.stock, Used: func(string) house.Use { return house.Use{} }}
	order := cook.Order{
		ID: "bench", Recipe: e.Doc, Device: robot, Servings: float64(b.Servings), Soil: soil, Conditions: execution.Conditions{HumanPresent: true, Now: k.now},
	}
	k.standing().Oversee(&order)
	job, err := hearing.Admit(order)
	if err != nil || job.Plan.Refusal != nil {
		return nil, nil, err
	}
	return job, hearing.Rules, nil
}

func (k *stations) Judge(_ context.Context, b holder.Brief, name, _ string) (*holder.Dish, error) {
	e, _ := cookbook.Recipes().Find(name)
	job, rules, err := k.admit(b, e, nil)
	if job == nil {
		return nil, err
	}
	_, taking := k.stock.Take(job.Recipe, k.now)
	return kitchen.Dish(e, job, rules.Estimate(job), taking.Short, b.Dish), nil
}

// Suggest knows only what the scenario has stocked, since there is no grocer.
func (k *stations) Suggest(ctx context.Context, b holder.Brief) (dishes []*holder.Dish, _ error) {
	for _, e := range cookbook.Recipes().Entries() {
		if k.Pantry[e.Name] == 0 && !slices.ContainsFunc(k.Meals, func(m Meal) bool { return m.Recipe == e.Name }) {
			continue
		}
		if dish, err := k.Judge(ctx, b, e.Name, ""); err != nil {
			return nil, err
		} else if dish != nil {
			dishes = append(dishes, dish)
		}
	}
	return dishes, nil
}

func (*stations) Garnish(holder.Brief, string) (safe, inStock bool) { return false, false }

func (*stations) Estimate(_ context.Context, topic string, d *holder.Dish) (mission.Assessment, error) {
	return estimate.Physics(&wire.EstimateView{Topic: topic, Steps: d.Steps})
}

func (k *stations) pot(id string) *pot {
	if i := slices.IndexFunc(k.pots, func(p *pot) bool { return p.id == id }); i >= 0 {
		return k.pots[i]
	}
	return nil
}

func (k *stations) cooking() []*pot {
	return slices.DeleteFunc(slices.Clone(k.pots), func(p *pot) bool { return !p.cooking() })
}

func (k *stations) Start(ctx context.Context, id string, b holder.Brief, d *holder.Dish) error {
	if k.pot(id) != nil {
		return nil
	}
	on := k.freeStation()
	if on == nil {
		return holder.ErrNotNow
	}
	e, _ := cookbook.Recipes().Find(d.Recipe)
	job, _, err := k.admit(b, e, on.believed)
	if err != nil {
		return err
	} else if job == nil {
		return holder.ErrRefused
	}
	p := &pot{id: id, recipe: d.Recipe, on: on, rig: campaign.NewRig(job, k.chance.Uint64(), nil)}
	on.latest, on.believed = p, on.believed.With(job.Soiling.Worst)
	p.rig.Kitchen.Inherit(on.residue)
	var taking pantry.Taking
	k.stock, taking = k.stock.Take(job.Recipe, k.now)
	for _, use := range taking.Used {
		grams, _ := use.Grams()
		p.grams += grams
	}
	ctx, p.stop = context.WithCancel(context.WithoutCancel(ctx))
	var abandon func()
	p.resume, abandon = iter.Pull(func(yield func(struct{}) bool) { k.cook(ctx, job, p, yield) })
	k.pots, k.cleanUp = append(k.pots, p), append(k.cleanUp, p.stop, abandon)
	k.tell(laneKitchen, say("The cooking starts: %s.", "يبدأ الطهي: %s.", job.Recipe.Dish.Names))
	k.passed("cooking")
	return nil
}

// A pacer hands back to the world after each second.
type pacer struct {
	rig   *campaign.Rig
	yield func(struct{}) bool
	owed  time.Duration
}

func (c *pacer) Wait(d time.Duration) {
	c.rig.Advance(d)
	for c.owed += d; c.owed >= time.Second; c.owed -= time.Second {
		if c.yield != nil && !c.yield(struct{}{}) {
			c.yield = nil // the evening is over, and the run is winding down
		}
	}
}

func (k *stations) cook(ctx context.Context, job *cook.Job, p *pot, yield func(struct{}) bool) {
	result := cook.Run(ctx, job, cook.Kitchen{
		Driver: p.rig.Kitchen, Clock: &pacer{rig: p.rig, yield: yield}, Kernel: kernel.New(job.Order.Limits...), Person: p.rig.Person,
		Paused: func(string) bool { return p.paused }, Observe: func(now *cook.Progress) { k.observe(p, now) },
	})
	result.Explain()
	p.Unsafe, p.Paused, p.Asking, k.news = result.HeatUnknown || result.StillOn, false, false, true
	kitchen.Ended(&p.Run, result.Log)
	k.lower(p, job, result)
	run := p.rig.Finish(result.Log.Outcome, result.Why)
	k.judge.pot(run)
	if p.on.residue = p.rig.Kitchen.Residue(); result.Log.Outcome == execution.OutcomeServed {
		p.on.believed = job.SoilIfServed()
	}
	for _, strike := range run.Strikes {
		if !strike.Reached { // it never found anything to strike
			k.result.Struck--
		}
	}
	k.tellEnd(job, result)
}

func (k *stations) observe(p *pot, now *cook.Progress) {
	paused, asking, progress := now.State == execution.Paused, now.State == execution.NeedsHuman, float64(max(0, now.Number-1))/float64(max(1, now.Count))
	if paused != p.Paused {
		k.tell(laneKitchen, map[bool]document.LangMap{true: say("The cooking is paused.", "يتوقف الطهي مؤقتًا."), false: say("The pause is over.", "انتهى التوقف المؤقت.")}[paused])
	}
	if now.Step != p.step {
		if p.step = now.Step; now.Step.Op == recipe.OpClean {
			k.tell(laneKitchen, say("Washing what an earlier food has touched.", "غسل ما لامسه طعام سابق."))
		}
	}
	k.news = k.news || paused != p.Paused || asking != p.Asking || progress != p.Progress || now.Fired != nil
	if p.Paused, p.Asking, p.Progress = paused, asking, progress; now.Fired != nil {
		p.Alarms = append(p.Alarms, kitchen.Alarm(now.Elapsed.String(), now.Fired.Limit)...)
		k.tell(laneKitchen, say("The safety kernel steps in (%s).", "تتدخل نواة السلامة (%s).", now.Fired.Limit)).Limit = now.Fired.Limit
	}
}

// second lets one pass. A power cut goes on after it has ended a run.
func (k *stations) second() {
	for _, p := range k.pots {
		if p.cooking() {
			p.resume()
		} else if p.rig.Kitchen.Trouble() == sim.Passing {
			p.rig.Kitchen.Advance(time.Second)
		}
	}
}

func (k *stations) troubled() bool {
	return slices.ContainsFunc(k.pots, func(p *pot) bool { return p.rig.Kitchen.Trouble() == sim.Passing })
}

func (k *stations) Run(_ context.Context, id string) (*holder.Run, error) {
	if p := k.pot(id); p != nil {
		return new(p.Run), nil
	}
	return nil, nil
}

func (k *stations) Pause(_ context.Context, id string) error {
	k.pot(id).paused = true
	return nil
}

func (k *stations) Resume(_ context.Context, id string) error {
	k.pot(id).paused = false
	return nil
}

func (k *stations) Stop(_ context.Context, id string) error {
	k.pot(id).stop()
	return nil
}
