package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/cookwala/cookwala/document"
)

const (
	// A recipe that sets no bounds may be scaled this far either way.
	widestScale = 100
	// sublinearExponent gives twice the servings 1.7 times the salt.
	sublinearExponent = 0.75
)

// Scaled returns the recipe for another number of servings, sharing what does
// not change with r. It is an error to go beyond the recipe's own bounds.
//
// Amounts, counts and vessel sizes follow the servings. The times of heated
// steps follow yield.scaling.timeExponent; without one only maxTime grows,
// since more food is slower to come up to heat.
func (r *Recipe) Scaled(servings float64) (*Recipe, error) {
	if r.Yield.Servings <= 0 {
		return nil, errors.New("the recipe has no yield.servings to scale from")
	}
	factor := servings / r.Yield.Servings
	if factor == 1 {
		return r, nil
	}
	least := cmp.Or(r.Yield.Scaling.MinScale, 1.0/widestScale)
	most := cmp.Or(r.Yield.Scaling.MaxScale, widestScale)
	if !(least <= factor && factor <= most) {
		return nil, fmt.Errorf("the recipe scales from %s to %s servings, not to %v",
			figure(least*r.Yield.Servings), figure(most*r.Yield.Servings), servings)
	}

	scaled := *r
	scaled.Yield.Servings = servings
	scaled.Ingredients = slices.Clone(r.Ingredients)
	for i := range scaled.Ingredients {
		scaled.Ingredients[i].scale(factor)
	}
	scaled.Equipment = slices.Clone(r.Equipment)
	for i := range scaled.Equipment {
		capacity := &scaled.Equipment[i].Constraints.CapacityMl
		capacity.Min, capacity.Max = times(capacity.Min, factor), times(capacity.Max, max(factor, 1))
	}
	scaled.Process.Nodes = slices.Clone(r.Process.Nodes)
	for i := range scaled.Process.Nodes {
		scaled.Process.Nodes[i].scale(factor, r.Yield.Scaling.TimeExponent)
	}
	return &scaled, nil
}

func (i *Ingredient) scale(factor float64) {
	switch i.Scaling {
	case ScaleFixed:
		return
	case ScaleSublinear:
		factor = math.Pow(factor, sublinearExponent)
	}
	i.Qty.Value *= factor
	i.Qty.Pieces = times(i.Qty.Pieces, factor)
}

func (n *Node) scale(factor float64, timeExponent *float64) {
	for _, name := range []string{"count", "portions"} {
		if count, present, err := n.Params.Number(name); present && err == nil {
			n.Params = maps.Clone(n.Params)
			n.Params[name] = strconv.AppendFloat(nil, min(max(math.Round(count*factor), 1), mostAmount), 'f', 0, 64)
		}
	}
	op, ok := LookupOperation(n.Op)
	// Batches stay the same size, so each takes as long as before.
	if !ok || op.Family != FamilyHeat || n.Until == nil || n.Params.has("batchMaxG") {
		return
	}
	shortest, longest := 1.0, max(factor, 1)
	if timeExponent != nil {
		shortest = math.Pow(factor, min(max(*timeExponent, 0), 1))
		longest = max(shortest, 1)
	}
	until := *n.Until
	until.MinTime = stretch(until.MinTime, shortest)
	until.NominalTime = stretch(until.NominalTime, shortest)
	until.MaxTime = stretch(until.MaxTime, longest)
	n.Until = &until
}

func times(v *float64, factor float64) *float64 {
	if v == nil {
		return nil
	}
	return new(*v * factor)
}

func stretch(d document.Duration, factor float64) document.Duration {
	length, err := d.Value()
	if err != nil || float64(length)*factor > math.MaxInt64/2 {
		return d
	}
	return document.DurationOf(time.Duration(float64(length) * factor).Round(time.Second))
}
