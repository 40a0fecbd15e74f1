package production

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
	"github.com/cookwala/cookwala/recipe"
)

// A menu is some dishes, and what those who eat them must be spared.
type menu struct {
	dishes        []*Dish
	together      bool
	diets, blocks []string
	audiences     []humanitarian.Audience
}

// judge returns the packs' warnings, or an error if the menu must not be served.
// Allergen blocks hold even where people do every step.
func (m menu) judge(rules *pack.Set) ([]humanitarian.Finding, error) {
	for _, audience := range m.audiences {
		if !slices.Contains(audience.Values(), audience) {
			return nil, fmt.Errorf("%.40q is no audience; name one of %v", audience, audience.Values())
		}
	}
	for _, d := range m.dishes {
		if err := d.spares(m.blocks, m.diets); err != nil {
			return nil, err
		}
	}
	findings := rules.Distribution(&humanitarian.Distribution{Menu: m.document(), Audiences: m.audiences})
	for _, f := range findings {
		if f.Severity == humanitarian.Block {
			return nil, fmt.Errorf("the kitchen's rule %s blocks this menu: %s; choose another recipe", f.Rule, strings.TrimSuffix(f.Detail, "."))
		}
	}
	return findings, nil
}

func (d *Dish) spares(blocks, diets []string) error {
	present, unstated := d.Allergens()
	for _, name := range blocks {
		switch blocked, known := recipe.ParseAllergen(name); {
		case !known:
			return fmt.Errorf("%.40q is not an allergen that recipes declare, so it cannot be ruled out; name one of %s", name, recipe.AllergenSet(1<<14-1))
		case blocked&present != 0:
			return fmt.Errorf("the run blocks %s, and %s holds or may hold it; choose another recipe", blocked&present, d.ID)
		case blocked&unstated != 0:
			return fmt.Errorf("the run blocks %s, and %s does not rule it out; use a recipe that lists its allergens", blocked&unstated, d.ID)
		}
	}
	for _, diet := range diets {
		if !slices.ContainsFunc(d.Safety.Dietary, func(c recipe.DietaryClaim) bool {
			return strings.EqualFold(c.Claim, diet) || c.Claim == "vegan" && strings.EqualFold(diet, "vegetarian")
		}) {
			return fmt.Errorf("the run is to be %.40s, and %s makes no such claim in safety.dietary; choose another recipe", diet, d.ID)
		}
	}
	return nil
}

func vulnerable(audiences []humanitarian.Audience) bool {
	return slices.ContainsFunc(audiences, func(a humanitarian.Audience) bool { return a != humanitarian.Everyone && a != "children" })
}

// document is the menu as a Distribution has it. A meal's nutrients are the sum
// of dishes served together, or else their mean, and unknown if one's are.
func (m menu) document() *humanitarian.Menu {
	doc, perMeal := &humanitarian.Menu{}, humanitarian.Nutrients{}
	for _, d := range m.dishes {
		doc.Recipes, doc.FoodClasses = append(doc.Recipes, d.ID), append(doc.FoodClasses, d.classes()...)
	}
	doc.FoodClasses = slices.Compact(slices.Sorted(slices.Values(doc.FoodClasses)))
	total := func(of func(recipe.Nutrients) *float64) *float64 {
		sum := 0.0
		for _, d := range m.dishes {
			amount := of(d.Nutrition.PerServing)
			if amount == nil || *amount < 0 {
				return nil
			}
			sum += *amount
		}
		if !m.together {
			sum /= float64(len(m.dishes))
		}
		return new(math.Round(10*sum) / 10)
	}
	perMeal.EnergyKcal = total(func(n recipe.Nutrients) *float64 { return n.Kcal })
	perMeal.ProteinG = total(func(n recipe.Nutrients) *float64 { return n.Protein })
	perMeal.FatG = total(func(n recipe.Nutrients) *float64 { return n.Fat })
	perMeal.FibreG = total(func(n recipe.Nutrients) *float64 { return n.Fiber })
	perMeal.SodiumMg = total(func(n recipe.Nutrients) *float64 { return n.SodiumMg })
	if perMeal != (humanitarian.Nutrients{}) {
		doc.PerMeal = &perMeal
	}
	return doc
}

// classWords give away a class in an ingredient's id. Those marked raw count
// only if no heat ever reaches the ingredient.
var classWords = []struct {
	class humanitarian.FoodClass
	raw   bool
	words string
}{
	{"honey", false, "honey"},
	{"high_mercury_fish", false, "swordfish shark marlin tilefish bigeye"},
	{"unpasteurized_dairy", false, "unpasteurized unpasteurised"},
	{"whole_nuts", false, "almond peanut walnut cashew hazelnut pistachio pecan macadamia nut"},
	{humanitarian.CookedRice, false, "rice"},
	{"alcohol", true, "wine beer rum brandy sherry vodka"},
	{"raw_sprouts", true, "sprout beansprout"},
	{"soft_cheese", true, "brie camembert gorgonzola roquefort"},
	{"deli_meat_cold", true, "salami ham pastrami mortadella"},
	{"leafy_greens_raw", true, "lettuce spinach rocket arugula kale watercress"},
	{"cut_melon", true, "melon watermelon cantaloupe"},
}

// made are words for something that is made from a food, and is not that food.
var made = []string{"oil", "butter", "milk", "flour", "ground", "paste", "vinegar", "extract"}

// classes returns the kinds of food in the dish that rule packs can name.
func (d *Dish) classes() (classes []humanitarian.FoodClass) {
	heated := d.heatedLots()
	for i := range d.Ingredients {
		item := &d.Ingredients[i]
		words := strings.FieldsFunc(item.IngredientID, func(r rune) bool { return strings.ContainsRune("._-", r) })
		says := func(sought []string) bool {
			return slices.ContainsFunc(words, func(w string) bool {
				return slices.Contains(sought, w) || slices.Contains(sought, strings.TrimSuffix(w, "s"))
			})
		}
		for _, c := range classWords {
			if says(strings.Fields(c.words)) && (!says(made) || c.class == "unpasteurized_dairy") && (!c.raw || !heated[item.Ref]) {
				classes = append(classes, c.class)
			}
		}
		food := item.Food()
		switch raw := !heated[item.Ref]; {
		case food.Ready || food.Class == "":
		case food.Kind == recipe.KindEgg && raw:
			classes = append(classes, "raw_egg")
		case food.Kind == recipe.KindEgg && d.softEggs():
			classes = append(classes, "undercooked_egg")
		case food.Kind == recipe.KindFish && raw:
			classes = append(classes, "raw_fish")
		case raw && (food.Kind == recipe.KindMeat || food.Kind == recipe.KindMince):
			classes = append(classes, "raw_meat")
		}
	}
	return classes
}

// heatedLots has the ingredients and outputs that go on to be heated.
func (d *Dish) heatedLots() map[string]bool {
	heated := map[string]bool{}
	for _, move := range slices.Backward(d.Flow()) {
		if heats(&d.Process.Nodes[move.Node]) || heated[move.Output] {
			for _, draw := range move.Draws {
				heated[draw.Lot] = true
			}
		}
	}
	return heated
}

// softEggs reports whether the recipe aims for less heat than makes an egg firm.
func (d *Dish) softEggs() bool {
	const firmC = 71
	asked := d.coreFloor()
	return asked > 0 && asked < firmC
}
