package production

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/recipe"
)

// Operations that decide where a step is done and how its food is kept.
const (
	opHold     = "cw.op.hold"
	opServe    = "cw.op.serve"
	opChill    = "cw.op.chill"
	opFreeze   = "cw.op.freeze"
	opMarinate = "cw.op.marinate"
)

// A Dish is one revision of a recipe that can be planned.
type Dish struct {
	*recipe.Recipe
	Doc *document.Document
	// Kept is how the food waits between cooking and serving.
	Kept humanitarian.Storage

	graph *recipe.Graph
	// order has the steps as one cook would do them, with all that needs no heat
	// first, so that no pot waits for an onion.
	order []int
	// cold counts those first steps.
	cold int
}

// NewDish takes a valid recipe that has typed steps.
func NewDish(doc *document.Document) (*Dish, error) {
	if err := conformance.ValidateAs(conformance.KindRecipe, doc).Err(); err != nil {
		return nil, err
	}
	r, err := recipe.Decode(doc)
	if err != nil {
		return nil, err
	}
	if len(r.Process.Nodes) == 0 || slices.ContainsFunc(r.Process.Nodes, func(n recipe.Node) bool { return n.Op == recipe.OpLegacyStep }) {
		return nil, fmt.Errorf("recipe %s has steps in words only, which give no stations or times; type them with 'cookwala structure'", r.ID)
	}
	d := &Dish{Recipe: r, Doc: doc, graph: recipe.NewGraph(r)}
	d.arrange()
	d.Kept = d.keeping()
	return d, nil
}

func (d *Dish) arrange() {
	var later []int
	warm := make([]bool, len(d.Process.Nodes))
	for _, move := range d.Flow() {
		i := move.Node
		node := &d.Process.Nodes[i]
		warm[i] = heats(node) || node.Op == opServe || slices.ContainsFunc(d.graph.Before(i), func(l recipe.Link) bool { return warm[l.From] })
		if warm[i] {
			later = append(later, i)
		} else {
			d.order = append(d.order, i)
		}
	}
	d.cold, d.order = len(d.order), append(d.order, later...)
}

func heats(n *recipe.Node) bool {
	op, ok := recipe.LookupOperation(n.Op)
	return ok && op.Family == recipe.FamilyHeat
}

func cools(n *recipe.Node) bool { return n.Op == recipe.OpCool || n.Op == opChill || n.Op == opFreeze }

// keeping goes by the last step that changes the food's temperature.
func (d *Dish) keeping() humanitarian.Storage {
	keeps := d.keepsOnShelf()
	for _, i := range slices.Backward(d.order) {
		switch node := &d.Process.Nodes[i]; {
		case node.Op == opHold || node.Params.Object("keepHot") != nil:
			return humanitarian.HotHeld
		case keeps && (heats(node) || node.Op == recipe.OpCool):
			return humanitarian.Ambient
		case cools(node):
			return humanitarian.Chilled
		case heats(node):
			return humanitarian.HotHeld
		}
	}
	return humanitarian.Chilled
}

// fresh is how long the food may wait with nothing to keep it hot or cold.
func (d *Dish) fresh() time.Duration {
	wait := 30 * time.Minute
	for i := range d.Process.Nodes {
		if within, err := document.Duration(d.Process.Nodes[i].Params.Text("serveWithin")).Value(); err == nil {
			wait = within
		}
	}
	return min(wait, time.Hour)
}

// servings returns the least and the most whole servings that a batch may have.
func (d *Dish) servings() (least, most int) {
	const widest = 100 // as far as recipe.Scaled goes
	yield, bounds := d.Yield.Servings, d.Yield.Scaling
	low, high := cmp.Or(bounds.MinScale, 1.0/widest), cmp.Or(bounds.MaxScale, widest)
	least, most = int(min(math.Ceil(yield*low), MostMeals+1)), int(min(yield*high, MostMeals))
	// The products are rounded, and it is the quotients that Scaled tests.
	if float64(least)/yield < low {
		least++
	}
	if float64(most)/yield > high {
		most--
	}
	return max(least, 1), most
}

// Node returns the step with an id, or nil.
func (d *Dish) Node(id string) *recipe.Node {
	if i := slices.IndexFunc(d.Process.Nodes, func(n recipe.Node) bool { return n.ID == id }); i >= 0 {
		return &d.Process.Nodes[i]
	}
	return nil
}

// handsOn reports whether a step keeps a person busy. A pot that simmers, or
// dough that rests, leaves them free for another batch.
func handsOn(n *recipe.Node) bool {
	if n.Attention != "" && !n.Attention.Below(recipe.AttentionMonitor) {
		return true
	}
	if op, ok := recipe.LookupOperation(n.Op); ok && op.Envelope != nil {
		return !op.Envelope.Unattended
	}
	return n.Op != "cw.op.rest" && n.Op != "cw.op.wait"
}

// keepsOnShelf is for bread and baked sweets, which are safe at room temperature
// for a service. A pudding is not.
func (d *Dish) keepsOnShelf() bool {
	baked := slices.ContainsFunc(d.Process.Nodes, func(n recipe.Node) bool { return n.Op == "cw.op.bake" })
	return d.Dish.Course == "bread" || d.Dish.Course == "dessert" && baked
}

// Steps returns the recipe's in the order in which a batch goes through them.
func (d *Dish) Steps() (steps []*recipe.Node) {
	for _, i := range d.order {
		steps = append(steps, &d.Process.Nodes[i])
	}
	return steps
}

// Untried reports whether a batch is far beyond anything that the recipe vouches for.
func (d *Dish) Untried(servings float64) bool {
	return d.Yield.Scaling.MaxScale == 0 && servings > 2*d.Yield.Servings
}
