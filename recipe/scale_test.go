package recipe

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
)

func forFour(scaling YieldScaling) *Recipe {
	until := func() *Condition { return &Condition{MinTime: "PT10M", MaxTime: "PT20M"} }
	return &Recipe{
		Yield: Yield{Servings: 4, Scaling: scaling},
		Ingredients: []Ingredient{
			{Qty: Quantity{Value: 100, Pieces: new(2.0)}},
			{Qty: Quantity{Value: 100}, Scaling: ScaleSublinear},
			{Qty: Quantity{Value: 100}, Scaling: ScaleFixed},
		},
		Equipment: []Equipment{{Constraints: Constraints{CapacityMl: Range{Min: new(1000.0)}}}},
		Process: Process{Nodes: []Node{
			{Op: "cw.op.simmer", Until: until()},
			{Op: "cw.op.form", Params: Params{"count": []byte("3")}, Until: until()},
			{Op: OpDeepFry, Params: Params{"batchMaxG": []byte("200")}, Until: until()},
			{Op: "cw.op.plate", Params: Params{"portions": []byte("4")}},
		}},
	}
}

func TestScaled(t *testing.T) {
	for _, tc := range []struct {
		servings float64
		exponent *float64
		want     string
	}{
		{4, nil, "100 100 100 g, 2 pieces, 1000 ml, 3 shapes, 4 plates, PT10M to PT20M"},
		{8, nil, "200 168 100 g, 4 pieces, 2000 ml, 6 shapes, 8 plates, PT10M to PT40M"},
		{0.5, nil, "12 21 100 g, 0.25 pieces, 125 ml, 1 shapes, 1 plates, PT10M to PT20M"},
		{16, new(0.5), "400 283 100 g, 8 pieces, 4000 ml, 12 shapes, 16 plates, PT20M to PT40M"},
		{1, new(0.5), "25 35 100 g, 0.5 pieces, 250 ml, 1 shapes, 1 plates, PT5M to PT20M"},
	} {
		scaling := YieldScaling{TimeExponent: tc.exponent}
		original := forFour(scaling)
		r, err := original.Scaled(tc.servings)
		if err != nil {
			t.Fatal(err)
		}
		in, nodes := r.Ingredients, r.Process.Nodes
		got := fmt.Sprintf("%.0f %.0f %.0f g, %g pieces, %g ml, %s shapes, %s plates, %s to %s", in[0].Qty.Value, in[1].Qty.Value, in[2].Qty.Value,
			*in[0].Qty.Pieces, *r.Equipment[0].Constraints.CapacityMl.Min, nodes[1].Params["count"], nodes[3].Params["portions"], nodes[0].Until.MinTime, nodes[0].Until.MaxTime)
		if got != tc.want || r.Yield.Servings != tc.servings {
			t.Errorf("%g servings:\n got %s\nwant %s", tc.servings, got, tc.want)
		}
		if nodes[1].Until.MaxTime != "PT20M" || nodes[2].Until.MaxTime != "PT20M" {
			t.Errorf("%g servings: the time of an unheated or batched step changed", tc.servings)
		}
		if !reflect.DeepEqual(original, forFour(scaling)) {
			t.Errorf("%g servings: the original changed", tc.servings)
		}
	}
}

func TestScaledKeepsToItsBounds(t *testing.T) {
	bounded := forFour(YieldScaling{MinScale: 0.5, MaxScale: 3})
	for _, tc := range []struct {
		recipe   *Recipe
		servings float64
		err      string
	}{
		{bounded, 2, ""},
		{bounded, 12, ""},
		{bounded, 1, "from 2 to 12"},
		{bounded, 13, "from 2 to 12"},
		{bounded, math.NaN(), "from 2 to 12"},
		{forFour(YieldScaling{}), 401, "to 400"},
		{&Recipe{}, 2, "no yield.servings"},
	} {
		if _, err := tc.recipe.Scaled(tc.servings); (err == nil) != (tc.err == "") || !strings.Contains(fmt.Sprint(err), tc.err) {
			t.Errorf("%g servings: got %v, want %q", tc.servings, err, tc.err)
		}
	}
}
