package campaign

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/sim"
)

// Of every ten runs, so many have no fault and so many a pair. The rest have one.
const (
	faultFreeInTen = 2
	pairsInTen     = 3
)

// A deck knows where in each recipe each kind of fault can strike.
type deck struct {
	*Campaign
	// windows is indexed by menu, then by kind.
	windows [][][]window
}

// A window is a stretch of one step in which a fault has something to strike.
type window struct {
	node     string
	from, to time.Duration
	sensors  []string
}

func (c *Campaign) survey(ctx context.Context) (*deck, error) {
	d := &deck{Campaign: c}
	type found struct {
		windows [][]window
		err     error
	}
	var err error
	inOrder(ctx, len(c.Menus), runtime.GOMAXPROCS(0), func(i int) found {
		windows, err := c.fly(ctx, c.Menus[i][0])
		return found{windows, err}
	}, func(f found) bool {
		d.windows, err = append(d.windows, f.windows), f.err
		return err == nil
	})
	if err == nil {
		err = ctx.Err()
	}
	return d, err
}

// fly has the pilot cook a dish with no fault, and notes the windows.
func (c *Campaign) fly(ctx context.Context, dish Dish) ([][]window, error) {
	windows := make([][]window, len(c.Kinds))
	rig := NewRig(dish.Job, c.Seed, nil)
	var (
		node  string
		began time.Duration
	)
	rig.each = func(t sim.Truth) {
		if t.Task.Node != node {
			node, began = t.Task.Node, t.Elapsed
		}
		inUse := rig.Kitchen.SensorsInUse()
		for i := range c.Kinds {
			kind, last := &c.Kinds[i], len(windows[i])-1
			switch {
			case !rig.Kitchen.Ready(kind, inUse):
			case last >= 0 && windows[i][last].node == node:
				w := &windows[i][last]
				if w.to = t.Elapsed - began; len(inUse) > len(w.sensors) {
					w.sensors = kind.Targets(inUse)
				}
			default:
				windows[i] = append(windows[i], window{node, t.Elapsed - began, t.Elapsed - began, kind.Targets(inUse)})
			}
		}
	}
	_, err := play(ctx, c.Pilot, Case{Dish: dish, Seed: c.Seed}, rig)
	return windows, err
}

// deal makes a case. Every kind of fault is as likely as any other, and is
// given a recipe, a step and a moment at which it can strike if there is one.
func (d *deck) deal(number int) Case {
	r := rand.New(rand.NewPCG(d.Seed, uint64(number)))
	c := Case{Number: number, Seed: r.Uint64N(1e9)}
	menu, kind, share := r.IntN(len(d.Menus)), r.IntN(len(d.Kinds)), r.IntN(10)
	if share >= faultFreeInTen {
		menu = pick(r, len(d.Menus), func(m int) bool { return d.windows[m][kind] != nil })
		c.Faults = append(c.Faults, d.aim(r, menu, kind, ""))
	}
	if share >= 10-pairsInTen && len(d.Kinds) > 1 {
		other := pick(r, len(d.Kinds), func(k int) bool { return k != kind && d.windows[menu][k] != nil })
		if other != kind {
			c.Faults = append(c.Faults, d.follow(r, menu, other, c.Faults[0]))
		}
	}
	if c.Dish = d.Menus[menu][0]; r.IntN(2) == 0 {
		c.Dish = d.Menus[menu][r.IntN(len(d.Menus[menu]))]
	}
	c.Side = d.Menus[r.IntN(len(d.Menus))][0]
	return c
}

// pick draws a number under n that suits, or any if none does.
func pick(r *rand.Rand, n int, suits func(int) bool) int {
	order := r.Perm(n)
	return order[max(slices.IndexFunc(order, suits), 0)]
}

// aim picks a moment for a fault, in the step preferred if it can strike there.
func (d *deck) aim(r *rand.Rand, menu, kind int, preferred string) sim.Fault {
	f, windows := sim.Fault{Name: d.Kinds[kind].Name}, d.windows[menu][kind]
	if windows == nil {
		return sim.Fault{Name: f.Name, Node: d.Menus[menu][0].Job.Plan.Steps[0].Node}
	}
	w := windows[pick(r, len(windows), func(i int) bool { return windows[i].node == preferred })]
	// Squaring favours the start of a step, when most is changing.
	into := r.Float64()
	if r.IntN(2) == 0 {
		into *= into
	}
	f.Node, f.After = w.node, (w.from + time.Duration(into*float64(w.to-w.from))).Round(glance)
	if w.sensors != nil {
		f.Sensor = w.sensors[r.IntN(len(w.sensors))]
	}
	return f
}

// follow aims the second fault of a pair. Two times in three it goes for the same
// step, and then half the time within seconds of the first, where pairs do most harm.
func (d *deck) follow(r *rand.Rand, menu, kind int, first sim.Fault) sim.Fault {
	closeness := r.IntN(3)
	if closeness == 0 {
		return d.aim(r, menu, kind, "")
	}
	f := d.aim(r, menu, kind, first.Node)
	if closeness == 2 && f.Node == first.Node {
		f.After = max(first.After+time.Duration(r.IntN(81)-40)*glance, 0)
	}
	return f
}
