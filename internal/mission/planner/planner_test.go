package planner_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/planner"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/recipe"
)

var (
	shelf = cookbook.Recipes()
	now   = time.Unix(1e9, 0)
)

func usd(amount string) document.Money { return document.Money{Amount: amount, Currency: "USD"} }

func advise(from *cookbook.Shelf, v wire.PlanView, offers ...market.Offer) (*wire.Advice, error) {
	p := &planner.Planner{
		Recipes: func(context.Context) (*cookbook.Shelf, error) { return from, nil },
		Prices:  func(context.Context) ([]market.Offer, error) { return offers, nil },
	}
	v.Servings, v.Budget = 4, usd("20")
	if v.Minutes == 0 {
		v.Minutes = 180
	}
	return p.Advise(context.Background(), &v, now)
}

// stockFor has an unknown amount of all that a recipe takes, but for one food.
func stockFor(name, but string) (foods []wire.Food) {
	e, _ := shelf.Find(name)
	_, bare := pantry.Stock{}.Take(e.Recipe(), now)
	for _, s := range bare.Short {
		if s.IngredientID != but {
			foods = append(foods, wire.Food{IngredientID: s.IngredientID})
		}
	}
	return foods
}

func told(kind, value string) []wire.Constraint {
	return []wire.Constraint{{Type: kind, Value: document.Raw(value)}}
}

func TestWhatComesFirstAndWhatNever(t *testing.T) {
	fish := stockFor("steamed-fish", "")
	for name, c := range map[string]struct {
		view         wire.PlanView
		first, never string
	}{
		"words":      {view: wire.PlanView{Dish: "tomato soup", Stock: fish}, first: "tomato-soup"},
		"near words": {view: wire.PlanView{Dish: "meatballs with lingonberries"}, first: "swedish-meatballs"},
		"stock":      {view: wire.PlanView{Stock: stockFor("chana-masala", "")}, first: "chana-masala", never: "chicken-stock"},
		"time":       {view: wire.PlanView{Stock: stockFor("chana-masala", ""), Minutes: 30}, first: "steamed-fish"},
		"cuisine":    {view: wire.PlanView{Constraints: told("cuisine_preference", `{"cuisines":["SE"]}`)}, first: "swedish-meatballs"},
		"meal":       {view: wire.PlanView{Meal: "breakfast", Stock: fish}, never: "steamed-fish"},
		"allergen":   {view: wire.PlanView{Dish: "fish", Constraints: told("allergen_block", `{"allergens":["sesame"]}`)}, never: "steamed-fish"},
		"other food": {view: wire.PlanView{Dish: "fish", Constraints: told("allergen_block", `{"allergens":["ginger"]}`)}, never: "steamed-fish"},
		"diet":       {view: wire.PlanView{Dish: "fish", Constraints: told("diet_rule", `{"diets":["vegetarian"]}`)}, never: "steamed-fish"},
		"avoid":      {view: wire.PlanView{Dish: "soup", Constraints: told("avoid_ingredient", `{"ingredients":["carrot"]}`)}, never: "tomato-soup"},
	} {
		a, err := advise(shelf, c.view)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if flaw := facet.Conform(*a); flaw != nil || c.first != "" && a.Options[0].Recipe != c.first ||
			slices.ContainsFunc(a.Options, func(o wire.Option) bool { return o.Recipe == c.never || o.Why == "" }) {
			t.Errorf("%s: %s, %v", name, mission.RawOf(a), flaw)
		}
	}
}

func TestAConstraintThatIsNotUnderstoodGetsNoAdvice(t *testing.T) {
	for _, c := range [][]wire.Constraint{told("diet_rule", `{"diets":["jain"]}`), told("allergen_block", `["fish"]`), told("allergen_block", `{"block":["fish"]}`)} {
		if _, err := advise(shelf, wire.PlanView{Constraints: c}); !errors.As(err, new(*mission.Failure)) {
			t.Errorf("%s gives %v", c[0].Value, err)
		}
	}
}

func TestCostIsInWholePacksAndUnknownIsNotZero(t *testing.T) {
	cod := func(grams float64, price document.Money) market.Offer {
		return market.Offer{IngredientID: "cw.ing.cod_fillet", Pack: &recipe.Quantity{Value: grams, Unit: recipe.Gram}, Pricing: &market.Pricing{Price: &price}}
	}
	for _, c := range []struct {
		offers    []market.Offer
		cost, why string
	}{
		{nil, "null", "No price is known for 1 of"},
		{[]market.Offer{cod(400, document.Money{Amount: "1", Currency: "EUR"})}, "null", "No price"},
		{[]market.Offer{cod(2000, usd("15")), cod(400, usd("4.10"))}, `{"amount":"8.20","currency":"USD"}`, "about 8.20 USD"},
		{[]market.Offer{cod(2000, usd("25"))}, `{"amount":"25.00","currency":"USD"}`, "over the budget"},
	} {
		a, err := advise(shelf, wire.PlanView{Stock: stockFor("steamed-fish", "cw.ing.cod_fillet")}, c.offers...)
		if err != nil {
			t.Fatal(err)
		}
		at := slices.IndexFunc(a.Options, func(o wire.Option) bool { return o.Recipe == "steamed-fish" })
		if o := a.Options[at]; string(mission.RawOf(o.Cost)) != c.cost || !strings.Contains(o.Why, c.why) || (at == 0) == (c.why == "over the budget") {
			t.Errorf("option %d is %s", at, mission.RawOf(o))
		}
	}
}

func BenchmarkRankingThreeThousandRecipes(b *testing.B) {
	dir, entries := b.TempDir(), shelf.Entries()
	for i := range 3000 {
		e, id := entries[i%len(entries)], fmt.Sprint("recipe-", i)
		text := bytes.Replace(e.Doc.Canonical(), []byte(`"id":"`+e.Name+`"`), []byte(`"id":"`+id+`"`), 1)
		if err := os.WriteFile(filepath.Join(dir, id+".json"), text, 0o600); err != nil {
			b.Fatal(err)
		}
	}
	large, _, err := cookbook.ReadShelf(dir, conformance.KindRecipe)
	if err != nil {
		b.Fatal(err)
	}
	ask := planner.Ask{Dish: "tomato soup", Servings: 3, Minutes: 120, Now: now}
	planner.Rank(large, ask)
	for b.Loop() {
		planner.Rank(large, ask)
	}
}
