package execution

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A risk is an ingredient whose food class has a minimum core temperature.
type risk struct {
	lot   string
	class recipe.FoodClass
}

// A trail leads from a lot back to the risks in it that no step has made safe.
// Linking them spares a long process from copying its list at every step.
type trail struct {
	own  *risk
	from []*trail
	// raw is set where the lot leaves the process without being cooked.
	raw bool
}

// risks lists each risk on the trail once, by name.
func (t *trail) risks() []risk {
	var found []risk
	seen := map[*trail]bool{}
	var follow func(t *trail)
	follow = func(t *trail) {
		if seen[t] {
			return
		}
		seen[t] = true
		if t.own != nil {
			found = append(found, *t.own)
		}
		for _, source := range t.from {
			follow(source)
		}
	}
	follow(t)
	slices.SortStableFunc(found, func(a, b risk) int { return strings.Compare(a.lot, b.lot) })
	return found
}

// followRisks finds the step that has to make each risky ingredient safe: the
// first to cook it under a control point on its core, or else the last to cook it.
func (d *dryRun) followRisks(flow []recipe.Move) []*trail {
	nodes := d.recipe.Process.Nodes
	// cookedLater holds the lots that are used, and says whether all of each gets cooked.
	cookedLater := map[string]bool{}
	for _, move := range slices.Backward(flow) {
		for _, draw := range move.Draws {
			sofar, used := cookedLater[draw.Lot]
			cookedLater[draw.Lot] = (sofar || !used) && (cooks(&nodes[move.Node]) || cookedLater[move.Output])
		}
	}

	risks, pending := make([]*trail, len(nodes)), map[string][]*trail{}
	var unused []*trail
	// Written steps do not say what they use, so the last answers for everything.
	written := len(nodes) > 0 && nodes[len(nodes)-1].Op == recipe.OpLegacyStep
	for i := range d.recipe.Ingredients {
		ingredient := &d.recipe.Ingredients[i]
		r := risk{lot: ingredient.Ref, class: ingredient.Food().Class}
		if r.class == "" || !slices.ContainsFunc(d.limits, r.isBoundBy) {
			continue
		}
		switch _, used := cookedLater[r.lot]; {
		case used:
			pending[r.lot] = append(pending[r.lot], &trail{own: &r})
		case written:
			unused = append(unused, &trail{own: &r})
		default:
			d.warn("", "no step uses %s, so nothing checks its core temperature", r.lot)
		}
	}
	for _, move := range flow {
		carried := new(trail)
		for _, draw := range move.Draws {
			carried.from = append(carried.from, pending[draw.Lot]...)
		}
		if move.Node == len(nodes)-1 {
			carried.from = append(carried.from, unused...)
		}
		switch _, used := cookedLater[move.Output]; {
		case carried.from == nil:
		case cooks(&nodes[move.Node]) && (!cookedLater[move.Output] || d.checksCore(move.Node)):
			risks[move.Node] = carried
		case used:
			pending[move.Output] = append(pending[move.Output], carried)
		default:
			carried.raw, risks[move.Node] = true, carried
		}
	}
	return risks
}

func (r risk) isBoundBy(l device.Limit) bool {
	class := l.AppliesTo.FoodClass
	return l.Kind == device.LimitMinCoreTemp && l.Min != nil && (class == "" || class == string(r.class))
}

func cooks(n *recipe.Node) bool {
	op, ok := recipe.LookupOperation(n.Op)
	return ok && (op.Family == recipe.FamilyHeat && n.Op != opHold && n.Op != "cw.op.melt" || n.Op == recipe.OpLegacyStep)
}

const opHold = "cw.op.hold"

func (d *dryRun) checksCore(index int) bool {
	for _, ccp := range d.points[index] {
		if hasCoreFloor(cmp.Or(ccp.Limit, d.recipe.Process.Nodes[index].Until)) {
			return true
		}
	}
	return false
}
