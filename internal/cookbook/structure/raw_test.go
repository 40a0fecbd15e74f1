package structure_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/structure"
	"github.com/cookwala/cookwala/recipe"
)

func reviewOf(t *testing.T, ingredients, steps string) *structure.Review {
	t.Helper()
	name := "A test"
	if steps[0] >= 0x80 {
		name = "تجربة"
	}
	doc, _ := written(t, name+"\n2\n- "+strings.ReplaceAll(ingredients, "; ", "\n- ")+"\n"+steps)
	review, err := structure.Begin(doc)
	check(t, err)
	return review
}

func blockedBy(t *testing.T, review *structure.Review, kind structure.Kind) bool {
	t.Helper()
	assessment, err := review.Assess()
	check(t, err)
	return slices.ContainsFunc(assessment.Open, func(p structure.Point) bool { return p.Kind == kind && p.Blocks })
}

func TestRawFoodMayNotWaitUnchilled(t *testing.T) {
	for _, c := range []struct {
		ingredients, steps string
		blocks             bool
	}{
		{"500 g chicken", "Leave the chicken on the counter overnight, 12 hours.", true},
		{"500 g chicken", "Leave the chicken on the counter overnight.", true},
		{"500 غ دجاج", "اترك الدجاج طوال الليل.", true},
		{"500 g cod; 1 l water", "Soak the cod in the water for 1-3 hours.", true},
		{"2 eggs; 500 g flour", "Mix the eggs and flour. Let rise for 90 minutes. Knead. Let rise for 1 hour.", true},
		{"500 g chicken", "Sear the chicken for 1 minute. Rest for 5 hours. Roast at 200 °C for 30 minutes.", true},
		{"500 g beef", "Rest the beef for 2 hours.", false},
		{"500 g beef", "Roast the beef at 150 °C for 3 hours. Rest for 3 hours.", false},
		{"500 g chicken", "Marinate the chicken for 12 hours.", false},
		{"500 g chicken", "Leave the chicken in the fridge overnight.", false},
		{"500 g chicken; 200 g beans", "Soak the beans for 12 hours.", false},
	} {
		if blockedBy(t, reviewOf(t, c.ingredients, c.steps), structure.Unchilled) != c.blocks {
			t.Errorf("%q: want blocked %v", c.steps, c.blocks)
		}
	}
}

func TestChillingOrLessTimeCuresAWait(t *testing.T) {
	for _, cure := range []func(*structure.Action){
		func(a *structure.Action) { a.Op = "cw.op.chill" },
		func(a *structure.Action) { a.Time = "PT30M" },
	} {
		review := reviewOf(t, "500 g chicken", "Leave the chicken on the counter overnight, 12 hours.\nRoast the chicken at 200 °C for 40 minutes.")
		if err := review.Confirm(1); !errors.Is(err, structure.ErrBlocked) {
			t.Fatalf("confirming gave %v", err)
		}
		actions := slices.Clone(review.Steps[0].Actions)
		cure(&actions[0])
		check(t, review.Edit(1, actions))
		check(t, review.Confirm(1))
	}
}

func TestUnlistedRawFoodBlocks(t *testing.T) {
	for step, blocks := range map[string]bool{
		"Add the chicken and simmer.": true, "Stir in 2 eggs.": true, "Brown the minced beef.": true, "Add the mince.": true,
		"Add the stock and chicken.": true, "Add the chicken and stock.": true, "أضف الدجاج.": true, "أضف المرق والدجاج.": true, "أضف اللحم المفروم.": true,
		"Serve with chicken.": false, "This goes well with chicken.": false, "Add the chicken stock.": false, "Add chicken or vegetable stock.": false,
		"Add the egg noodles.": false, "Shape into balls the size of an egg.": false, "Add the minced garlic.": false, "Add the salmon.": false,
		"Shape into burgers. Fry the burgers.": false, "Shape into a sausage.": false,
		"أضف مرق الدجاج.": false, "يقدم مع الدجاج.": false,
	} {
		for _, ingredients := range []string{"200 g rice", "200 g rice; 1 l chicken stock"} {
			if blockedBy(t, reviewOf(t, ingredients, step), structure.Unlisted) != blocks {
				t.Errorf("%q with %s: want blocked %v", step, ingredients, blocks)
			}
		}
	}
}

func reviewed(t *testing.T, text string) *cookbook.Entry {
	t.Helper()
	doc, _ := written(t, text)
	desk := newDesk(t, cookbook.Recipes())
	check(t, desk.Recipes.Save(t.Context(), doc))
	id, err := plainReview(t, desk, find(t, desk, doc.Name()))
	check(t, err)
	return find(t, desk, id)
}

func TestAFoodThatAStepCooksIsTakenAsRaw(t *testing.T) {
	const eggs = "My eggs\n2\n- 2 soft-boiled eggs\n"
	v1 := reviewed(t, eggs+"Boil the eggs for 1 minute.").Recipe()
	if v1.Ingredients[0].Food().Class != recipe.ClassEggDish || len(v1.Safety.CCPs) != 1 {
		t.Errorf("%s has the control points %+v", v1.Ingredients[0].IngredientID, v1.Safety.CCPs)
	}
	if v1 = reviewed(t, eggs+"Slice the eggs and serve.").Recipe(); !v1.Ingredients[0].Food().Ready {
		t.Errorf("eggs that no step cooks became %s", v1.Ingredients[0].IngredientID)
	}
}

func TestAGrainInLittleWaterIsSimmered(t *testing.T) {
	for water, op := range map[string]string{"500 ml": "cw.op.simmer", "2 l": "cw.op.boil"} {
		entry := reviewed(t, "My rice\n2\n- 250 g rice\n- "+water+" water\nBoil the rice in the water for 15 minutes.\nServe.")
		if got, why := entry.Recipe().Process.Nodes[0].Op, simulate(t, entry.Doc); got != op || why != "" {
			t.Errorf("%s gives %s: %s", water, got, why)
		}
	}
}
