package recipe

import (
	"fmt"
	"strings"
	"testing"
)

func TestFlow(t *testing.T) {
	step := func(id, op, inputs string) Node {
		return Node{ID: id, Op: "cw.op." + op, Inputs: strings.Fields(inputs), Output: id}
	}
	strain := step("b", "drain", "a")
	strain.Params = Params{"keepLiquid": []byte("true")}
	for _, tc := range []struct {
		name  string
		nodes []Node
		// want has each step's id, the shares that it draws, and its liquid/fat/solid.
		want string
	}{
		{"as written", []Node{step("a", "cut", "onion"), step("b", "boil", "water pot a a")}, "a[1] 0/0/300, b[1 1] 1000/0/300"},
		{"not before its inputs", []Node{step("b", "boil", "a"), step("a", "cut", "onion")}, "a[1] 0/0/300, b[1] 0/0/300"},
		{
			"heated only when needed", []Node{step("a", "heat", "oil"), step("b", "cut", "onion"), step("c", "fry", "a b")},
			"b[1] 0/0/300, a[1] 0/90/0, c[1 1] 0/90/300",
		},
		{
			"even shares", []Node{step("a", "mix", "oil"), step("b", "mix", "oil"), step("c", "mix", "oil")},
			"a[0.33] 0/30/0, b[0.5] 0/30/0, c[1] 0/30/0",
		},
		{
			"draining keeps the solids", []Node{step("a", "boil", "water onion"), step("b", "drain", "a"), step("c", "serve", "b")},
			"a[1 1] 1000/0/300, b[1] 1000/0/300, c[1] 0/0/300",
		},
		{
			"straining leaves them", []Node{step("a", "boil", "water onion"), strain, step("c", "serve", "b"), step("d", "serve", "a")},
			"a[1 1] 1000/0/300, b[1] 1000/0/0, c[1] 1000/0/0, d[1] 0/0/300",
		},
		{"fried food leaves its oil", []Node{step("a", "deep_fry", "oil onion"), step("b", "serve", "a")}, "a[1 1] 0/90/300, b[1] 0/0/300"},
		{"a cycle ends", []Node{step("a", "mix", "b"), step("b", "mix", "a")}, "b[] 0/0/0, a[1] 0/0/0"},
	} {
		r := Recipe{Process: Process{Nodes: tc.nodes}}
		for name, grams := range map[string]float64{"water": 1000, "oil": 90, "onion": 300} {
			r.Ingredients = append(r.Ingredients, Ingredient{Ref: name, IngredientID: "cw.ing." + name, Qty: Quantity{Value: grams, Unit: Gram}})
		}
		var moves []string
		for _, move := range r.Flow() {
			var shares []float64
			for _, draw := range move.Draws {
				shares = append(shares, draw.Share)
			}
			moves = append(moves, fmt.Sprintf("%s%.2g %.0f/%.0f/%.0f", move.Output, shares, move.Load.LiquidG, move.Load.FatG, move.Load.SolidG))
		}
		if got := strings.Join(moves, ", "); got != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", tc.name, got, tc.want)
		}
	}
}
