package structure_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/structure"
	"github.com/cookwala/cookwala/recipe"
)

// TestMain seeds the property, unless -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

// outline has a line for each operation, and one for each open point of a step.
func outline(p *structure.Proposal) (lines []string) {
	for _, step := range p.Steps {
		for _, a := range step.Operations {
			line := fmt.Sprint(a.ID, " ", strings.TrimPrefix(a.Op, "cw.op."), " ", slices.Concat(a.From, a.Ingredients))
			if a.TempC != nil {
				line += fmt.Sprintf(" %g°", *a.TempC)
			}
			line += fmt.Sprint(" ", a.Time, " ", a.UpTo, " ", a.Cue[strings.LastIndexByte(a.Cue, '.')+1:])
			for _, c := range a.Controls {
				line += fmt.Sprintf(" %s≥%g", c.Ingredient, c.CoreC)
			}
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		for _, point := range step.Open {
			lines = append(lines, strings.TrimSpace(string(point.Kind)+" "+point.Words))
		}
	}
	return lines
}

func TestRules(t *testing.T) {
	for _, c := range []struct{ name, ingredients, steps, want, unwanted string }{
		{"a preheated oven carries on", "500 g potatoes", "Preheat the oven to gas mark 6.\nPeel the potatoes.\nRoast for 40-50 minutes until golden.",
			"n1 heat [] 200°; n3 roast [n2 n1] 200° PT40M PT50M color_golden", ""},
		{"the oven is turned down", "500 g potatoes", "Bake the potatoes at 220 °C for 10 minutes. Reduce the oven to 350°F and bake for 1 hour.",
			"n2 bake [n1] 176.7° PT1H", ""},
		{"no oven temperature", "500 g potatoes", "Bake the potatoes.", "n1 bake [potatoes] judged_by_cook; no_temperature; no_time", ""},
		{"outside the band", "500 g potatoes; 1 l oil", "Deep-fry the potatoes in the oil at 230 °C for 5 minutes.", "outside_band", ""},
		{"no scale", "500 g potatoes", "Bake the potatoes at 375 degrees for 1 hour.", "n1 bake [potatoes] 190.6° PT1H; unsure_scale 375 degrees", ""},
		{"negation", "500 ml milk", "Simmer the milk for 2 minutes; do not boil or whisk.", "negated do not boil or whisk", "boil [; whisk ["},
		{"a negated time", "500 ml milk", "Simmer the milk until thick, but never for 20 minutes.", "n1 simmer [milk] sauce_coats_spoon", ""},
		{"Arabic negation", "500 مل حليب", "سخّن الحليب دقيقتين ولا تتركه يغلي.", "negated ولا تتركه يغلي", "boil ["},
		{"an option", "2 tomatoes", "Slice the tomatoes, and grill them if you like.", "optional grill them if you like", "grill ["},
		{"an optional ending", "2 tomatoes", "Grill the tomatoes for 5 minutes, longer if needed.", "n1 grill [tomatoes] PT5M; optional longer if needed", ""},
		{"an unknown verb", "2 bananas", "Slice the bananas, then flambé them.", "no_operation flambé them", ""},
		{"an unknown verb after and", "2 bananas", "Slice the bananas and microwave them for 2 minutes.", "n1 cut [bananas]; no_operation microwave them for 2 minutes", ""},
		{"a food that is also a verb", "100 g brown sugar; 200 ml cream; 2 bananas", "In a bowl mix the bananas, brown sugar and cream.", "n1 mix [bananas brown_sugar cream]", "n2"},
		{"a cue that is also a verb", "1 onion", "Sauté the onion until soft and brown.", "n1 saute [onion] color_golden_brown", "n2"},
		{"an interval is no time", "500 ml milk", "Simmer the milk, stirring every 2 minutes, for 20 minutes.", "n1 simmer [milk] PT20M; unplaced_figure 2 minutes", ""},
		{"the meat and its stock", "400 g beef; 500 ml beef stock; 1 onion", "Sear the beef for 5 minutes and set aside.\nSauté the onion for 5 minutes.\nReturn the beef to the pan.", "n3 mix [n2 n1]", ""},
		{"another is not always a pan", "500 ml stock; 200 g peas", "Simmer the stock for 5 minutes. Add the peas and cook for another 3 minutes.", "n2 simmer [n1 peas] PT3M", ""},
		{"into the marinade", "2 tbsp soy sauce; 1 tbsp honey; 300 g tofu", "Mix the soy sauce and honey. Cube the tofu, add it to the bowl and marinate for 1 hour.", "n3 marinate [n1 n2] PT1H", ""},
		{"a food by its kind", "200 g cheddar; 4 tomatoes", "Grill the tomatoes for 5 minutes. Grate the cheese and scatter it on top.", "n2 grate [cheddar]; n3 garnish [n1 n2]", ""},
		{"a lower core", "2 chicken breasts", "Poach the chicken until the core reads 60 °C.", "n1 poach [chicken_breasts] chicken_breasts≥74; core_raised", ""},
		{"a higher core", "2 chicken thighs", "Roast the chicken at 200 °C for 30 minutes. It is done when a thermometer reads 180°F.", "n1 roast [chicken_thighs] 200° PT30M chicken_thighs≥82.2", ""},
		{"a core with no limit", "2 salmon fillets", "Steam the salmon until it reaches 55 °C inside.", "n1 steam [salmon_fillets] salmon_fillets≥55", ""},
		{"the last cooking answers", "500 g minced beef; 400 ml stock", "Brown the beef for 5 minutes. Add the stock and simmer for 20 minutes.", "n1 saute [minced_beef] PT5M; n2 simmer [n1 stock] PT20M minced_beef≥71", ""},
		{"an egg kept back", "3 eggs; 200 g flour; 100 g sugar", "Mix 2 of the eggs with the flour.\nBake at 180 °C for 20 minutes.\nWhisk the remaining egg with the sugar and spread on top.", "never_cooked", ""},
		{"food that is not listed", "200 g rice; 1 l chicken stock", "Simmer the rice in the chicken stock for 15 minutes. Stir in 2 eggs and some peanuts.", "unlisted_food eggs; unlisted_food peanuts", "unlisted_food chicken"},
		{"a time by weight", "1 whole chicken", "Roast the chicken at 200 °C for 20 minutes per 500 g.", "unplaced_figure 20 minutes; no_time", "PT20M"},
		{"only the fat is named", "500 g minced beef; 2 tbsp oil", "Shape the beef into balls and fry in the oil for 10 minutes.", "", "never_cooked"},
		{"only the fat is named, in Arabic", "نصف كيلو لحمة مفرومة; ٢ ملعقة كبيرة زيت", "تشكل اللحمة أصابع وتحمر في الزيت لمدة ٥ دقائق.", "", "never_cooked"},
		{"raw egg", "2 eggs; 200 ml oil", "Whisk the eggs with the oil and serve.", "never_cooked", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			name := "A test"
			if c.steps[0] >= 0x80 {
				name = "تجربة"
			}
			doc, _ := written(t, name+"\n2\n- "+strings.ReplaceAll(c.ingredients, "; ", "\n- ")+"\n"+c.steps)
			review, err := structure.Begin(doc)
			check(t, err)
			proposal, err := review.Proposal()
			check(t, err)
			got := outline(proposal)
			for want := range strings.SplitSeq(c.want, "; ") {
				if want != "" && !slices.Contains(got, want) {
					t.Errorf("there is no %q in %q", want, got)
				}
			}
			for unwanted := range strings.SplitSeq(c.unwanted, "; ") {
				if unwanted != "" && strings.Contains(strings.Join(got, "\n"), unwanted) {
					t.Errorf("there is %q in %q", unwanted, got)
				}
			}
		})
	}
}

const poachedChicken = "Poached chicken\n2\n- 2 chicken breasts\n- 1 l water\nPoach the chicken in the water for 20 minutes.\nServe."

func TestAStricterPackRaisesTheControlPoint(t *testing.T) {
	doc, _ := written(t, poachedChicken)
	review, err := structure.Begin(doc, &device.Limits{Limits: []device.Limit{
		{ID: "house", Kind: device.LimitMinCoreTemp, AppliesTo: device.AppliesTo{FoodClass: "poultry"}, Min: new(80.0)},
	}})
	check(t, err)
	assessment, err := review.Assess()
	check(t, err)
	if !slices.ContainsFunc(assessment.Controls, func(c structure.Control) bool { return c.CoreC == 80 }) {
		t.Errorf("the control points are %+v", assessment.Controls)
	}
}

func TestARecipeThatIsNotTheHouseholdsIsCopied(t *testing.T) {
	doc, _ := written(t, poachedChicken)
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "poached-chicken.json"), doc.Bytes(), 0o600))
	shelf, _, err := cookbook.ReadShelf(dir, conformance.KindRecipe)
	check(t, err)
	desk := newDesk(t, shelf)
	id, err := plainReview(t, desk, find(t, desk, "poached-chicken"))
	check(t, err)
	if copied := find(t, desk, id); id != "poached-chicken-2" || !copied.Own || copied.Recipe().Verification.Level != recipe.V1 {
		t.Errorf("it was saved as %s: %s", id, copied.Doc.Bytes())
	}
	if find(t, desk, "poached-chicken").Doc.Hash() != doc.Hash() {
		t.Error("the original has changed")
	}
}

func TestADraftGoesWithItsRecipe(t *testing.T) {
	doc, _ := written(t, poachedChicken)
	desk, ctx := newDesk(t, cookbook.Recipes()), t.Context()
	check(t, desk.Recipes.Save(ctx, doc))
	check(t, desk.Change(ctx, find(t, desk, doc.Name()), func(r *structure.Review) error { return r.Confirm(1) }))
	check(t, desk.Recipes.Delete(ctx, doc.Name()))
	if left, err := desk.Store.Draft(ctx, doc.Name()); left != nil || err != nil {
		t.Errorf("there is still %s, %v", left, err)
	}
}

func TestTooMuchIsRefused(t *testing.T) {
	for _, steps := range []string{strings.Repeat("\nStir.", 101), "\n" + strings.Repeat("Chop it. ", 301), "\n" + strings.Repeat("word ", 14_000)} {
		doc, _ := written(t, "Long\n2\n- 1 onion"+steps)
		if _, err := structure.Begin(doc); !errors.Is(err, structure.ErrTooLong) {
			t.Errorf("%.30q gave %v", steps, err)
		}
	}
}

// Whatever the words, the proposal is valid, and the chicken is checked or the way to V1 is blocked.
func TestAnyTextKeepsThePoultryCheck(t *testing.T) {
	phrases := strings.Split("preheat the oven|to 200 °C|chop|the onion|the chicken|it|and|then|,|.|or|do not|if you like|add|fry|roast|simmer|drain|serve|"+
		"set aside|in a pan|for 5 minutes|until golden|until the core is 50 °C|the water|mixture|leave|bring to the boil|cover|وقطّعيهما|حتى|ثم|لا|12", "|")
	rapid.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(phrases), 1, 30).Draw(rt, "words"), " ")
		doc, _ := written(t, "Any\n2\n- 500 g chicken\n- 1 onion\n- 500 ml water\n"+text)
		review, err := structure.Begin(doc)
		check(t, err)
		assessment, err := review.Assess()
		check(t, err)
		has := func(kind structure.Kind) bool {
			return slices.ContainsFunc(assessment.Open, func(p structure.Point) bool { return p.Kind == kind && p.Blocks })
		}
		checked := slices.ContainsFunc(assessment.Controls, func(c structure.Control) bool { return c.Ingredient == "chicken" && c.CoreC >= 74 })
		if has(structure.Invalid) || !checked && !has(structure.NeverCooked) {
			rt.Errorf("%q gives %+v", text, assessment)
		}
	})
}
