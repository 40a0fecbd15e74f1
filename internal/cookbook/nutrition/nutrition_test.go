package nutrition

import (
	"strconv"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/recipe"
)

func TestTableIsSound(t *testing.T) {
	seen := map[string]bool{}
	for line := range strings.Lines(foodTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		names, figures, _ := strings.Cut(line, " | ")
		var row []float64
		for _, figure := range strings.Fields(figures) {
			v, err := strconv.ParseFloat(figure, 64)
			if err != nil {
				t.Fatal(err)
			}
			row = append(row, v)
		}
		if len(row) < columns || len(row) > columns+1 || row[3]+row[4] > row[2] || 4*row[1]+9*row[2]+4*row[5] > 1.1*row[0] {
			t.Errorf("%s: figures %v do not add up", names, row)
		}
		for name := range strings.SplitSeq(names, ", ") {
			if seen[keyOf(name)] {
				t.Errorf("%s is listed twice", name)
			}
			seen[keyOf(name)] = true
		}
	}
}

func within(t *testing.T, what string, f Figure, least, most float64) {
	t.Helper()
	if f.Basis != Estimated || f.Value < least || f.Value > most {
		t.Errorf("%s is %+v, want an estimate from %v to %v", what, f, least, most)
	}
}

func TestBundledRecipes(t *testing.T) {
	// The pakora are fried in 1.5 l of oil, and the stock's 1 kg of wings is thrown away.
	kcal := map[string][2]float64{"vegetable-pakora": {250, 400}, "chicken-stock": {5, 40}}
	for _, e := range cookbook.Recipes().Entries() {
		facts := Of(e.Recipe())
		t.Log(e.Name, facts)
		want, ok := kcal[e.Name]
		if !ok {
			want = [2]float64{120, 750}
		}
		within(t, e.Name+"'s energy", facts.EnergyKcal, want[0], want[1])
		within(t, e.Name+"'s sodium", facts.SodiumMg, 1, 1600)
	}
}

// dish serves two. Each food is a name, which is also its ref, and its grams.
func dish(foods map[string]float64, steps ...recipe.Node) *recipe.Recipe {
	r := &recipe.Recipe{Yield: recipe.Yield{Servings: 2}, Process: recipe.Process{Nodes: steps}}
	for name, grams := range foods {
		r.Ingredients = append(r.Ingredients, recipe.Ingredient{Ref: name, IngredientID: "cw.ing." + name, Qty: recipe.Quantity{Value: grams, Unit: recipe.Gram}})
	}
	return r
}

func TestSaltGoesWithDrainedWater(t *testing.T) {
	foods := map[string]float64{"pasta": 200, "water": 2000, "salt": 20}
	boil := recipe.Node{ID: "a", Op: "cw.op.boil", Inputs: []string{"pasta", "water", "salt"}, Output: "pot"}
	within(t, "a soup's sodium", Of(dish(foods, boil)).SodiumMg, 3800, 4000)
	drained := Of(dish(foods, boil, recipe.Node{ID: "b", Op: recipe.OpDrain, Inputs: []string{"pot"}}))
	within(t, "drained pasta's sodium", drained.SodiumMg, 400, 550)
	within(t, "drained pasta's energy", drained.EnergyKcal, 360, 370)
}

func TestWrittenRecipeDoesNotDrinkItsFryingOil(t *testing.T) {
	r := dish(map[string]float64{"potato": 500, "vegetable_oil": 900})
	r.Verification.Level = recipe.V0
	within(t, "fat", Of(r).FatG, 20, 30)
}

func TestUnknownIsNeverAFigure(t *testing.T) {
	for name, c := range map[string]struct {
		foods          map[string]float64
		energy, sodium bool
	}{
		"an unknown food, however much water": {map[string]float64{"rice": 200, "durian": 50, "water": 3000}, false, false},
		"a little of one that may be salty":   {map[string]float64{"rice": 200, "shrimp_paste": 10}, true, false},
		"a little of an unknown herb":         {map[string]float64{"rice": 200, "tarragon": 10}, true, true},
		"salt to taste":                       {map[string]float64{"rice": 200, "salt": 0}, true, false},
		"pepper to taste":                     {map[string]float64{"rice": 200, "black_pepper": 0}, true, true},
		"some butter":                         {map[string]float64{"rice": 200, "butter": 0}, false, false},
	} {
		if f := Of(dish(c.foods)); (f.EnergyKcal.Known() != nil) != c.energy || (f.SodiumMg.Known() != nil) != c.sodium {
			t.Errorf("%s: energy %v, sodium %v", name, f.EnergyKcal, f.SodiumMg)
		}
	}
}

func TestStatedFiguresComeFirst(t *testing.T) {
	r := dish(map[string]float64{"rice": 200})
	r.Nutrition.PerServing = recipe.Nutrients{Kcal: new(333.0), SodiumMg: new(-1.0), Sugar: new(9.0)}
	f := Of(r)
	if f.EnergyKcal != (Figure{333, Stated}) || f.SodiumMg != (Figure{3, Estimated}) || f.FreeSugarsG != (Figure{0, Estimated}) {
		t.Errorf("got %+v", f)
	}
	if sum := f.Plus(Of(dish(map[string]float64{"rice": 200, "salt": 0}))); sum.EnergyKcal != (Figure{693, Estimated}) || sum.SodiumMg != (Figure{}) {
		t.Errorf("the sum is %+v", sum)
	}
}
