package meal

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/recipe"
)

// A dish is one recipe of a meal. It knows steps by their index in the recipe.
type dish struct {
	kitchen *kitchen
	number  int
	recipe  *recipe.Recipe
	// offers has a job, with no step planned, for each device that may be given any.
	offers  []offer
	refusal *execution.Plan

	flow  []recipe.Move
	waits [][]wait
	// oilFrom has, for a frying, the step that heated its oil or last fried in it.
	oilFrom map[int]int
	// alone has one way to do each step by itself.
	alone  []*option
	stints []*stint
	// washes are those that it is expected to need, and worst the most that it can soil.
	washes []execution.Wash
	worst  wash.Rack
}

type offer struct {
	device string
	job    *cook.Job
}

// A wait holds a step back until lag after another has ended.
type wait struct {
	step int
	lag  time.Duration
}

func (d *dish) nodes() []recipe.Node { return d.recipe.Process.Nodes }

// admit puts an order through all of admission but the planning of its steps,
// once for each device.
func (k *kitchen) admit(number int, order cook.Order) (*dish, error) {
	r, err := recipe.Decode(order.Recipe)
	if err != nil {
		return nil, err
	}
	if steps := len(r.Process.Nodes); steps > MostSteps {
		return nil, fmt.Errorf("dish %d has %d steps, and one of a meal may have %d; cook it by itself", number+1, steps, MostSteps)
	}
	d := &dish{kitchen: k, number: number, recipe: r}
	order.HumanPresent, order.Done = k.people.size > 0, nil
	for i := range r.Process.Nodes {
		order.Done = append(order.Done, r.Process.Nodes[i].ID)
	}
	if slices.Contains(order.Done, "") {
		return nil, fmt.Errorf("dish %d has a step with no id", number+1)
	}
	var refusal *execution.Plan
	for _, device := range k.devices {
		if device.ID == ByHand && d.offers == nil {
			break // nobody asked for a meal with no device in it
		}
		own := order
		if own.Device, own.Rules = device.Manifest, slices.Clone(order.Rules); device.Prepare != nil {
			device.Prepare(&own)
		}
		if device.ID == ByHand { // beside a real appliance, the people are real too
			own.Handless = slices.ContainsFunc(d.offers, func(o offer) bool { return o.job.Order.Handless })
		}
		job, err := cook.Admit(own)
		switch {
		case err != nil:
			return nil, err
		case job.Plan.Refusal != nil:
			refusal = cmp.Or(refusal, job.Plan)
		default:
			d.recipe, d.offers = job.Recipe, append(d.offers, offer{device.ID, job})
		}
	}
	if d.offers == nil {
		d.refusal = refusal
	}
	return d, nil
}

// divide finds who can do each step and what it waits for, and then the stints.
func (d *dish) divide() {
	d.flow = d.recipe.Flow()
	if !d.canBeCarried() {
		d.pin()
	}
	d.alone = make([]*option, len(d.flow))
	for step := range d.alone {
		if d.alone[step], d.refusal = d.anyOption([]int{step}); d.refusal != nil {
			return
		}
	}
	d.findWaits()
	d.findOil()
	for _, move := range d.flow {
		d.place(move.Node)
	}
	d.completeStints()
	d.keepOilInPlace()
}

// canBeCarried reports whether anyone can take food from one device to another.
func (d *dish) canBeCarried() bool {
	return slices.ContainsFunc(d.offers, func(o offer) bool { return o.device == ByHand || arms(o.job.Device) > 0 })
}

// pin gives the whole dish to the least busy device that can cook it.
func (d *dish) pin() {
	all := make([]int, len(d.flow))
	for i := range all {
		all[i] = i
	}
	able := slices.DeleteFunc(slices.Clone(d.offers), func(o offer) bool { return o.job.Part(all, o.job.Device, nil).Plan.Refusal != nil })
	if len(able) == 0 {
		able = d.offers // whose first will say why not
	}
	pinned := d.kitchen.pinned
	d.offers = []offer{slices.MinFunc(able, func(a, b offer) int { return pinned[a.device] - pinned[b.device] })}
	pinned[d.offers[0].device]++
}

// findWaits adds to the recipe's graph what follows from the food: frying in oil
// that an earlier step left, and using a lot that another step strains.
func (d *dish) findWaits() {
	nodes, graph := d.nodes(), recipe.NewGraph(d.recipe)
	d.waits = make([][]wait, len(nodes))
	fryers, users := map[string]int{}, map[string][]int{}
	for _, move := range d.flow {
		step := move.Node
		startAfter, _ := nodes[step].Timing.StartAfter.Value()
		for _, link := range graph.Before(step) {
			if link.Type == recipe.StartToStart {
				link.Lag -= d.alone[link.From].length
			}
			d.waits[step] = append(d.waits[step], wait{link.From, min(max(link.Lag, 0), longestStep) + min(startAfter, longestStep)})
		}
		for _, draw := range move.Draws {
			if fryer, used := fryers[draw.Lot]; used {
				d.waits[step] = append(d.waits[step], wait{step: fryer})
			}
			for _, user := range users[draw.Lot] {
				if nodes[user].KeepsLiquid() || nodes[step].KeepsLiquid() {
					d.waits[step] = append(d.waits[step], wait{step: user})
				}
			}
			users[draw.Lot] = append(users[draw.Lot], step)
		}
		fryers[move.OilLot()] = step
	}
}

// earliestEnds says when each step could end if nothing were ever in use.
func (d *dish) earliestEnds() []time.Duration {
	ends := make([]time.Duration, len(d.flow))
	for _, move := range d.flow {
		for _, w := range d.waits[move.Node] {
			ends[move.Node] = max(ends[move.Node], ends[w.step]+w.lag)
		}
		ends[move.Node] += d.alone[move.Node].length
	}
	return ends
}
