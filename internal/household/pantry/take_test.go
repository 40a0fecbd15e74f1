package pantry

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/recipe"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func qty(value float64, unit recipe.Unit) recipe.Quantity {
	return recipe.Quantity{Value: value, Unit: unit}
}

// have is an item in the fridge.
func have(name string, value float64, unit recipe.Unit, changes ...func(*Item)) Item {
	item := NewItem(name, qty(value, unit))
	item.Storage = "fridge"
	for _, change := range changes {
		change(&item)
	}
	return item
}

func expires(day Date) func(*Item) { return func(i *Item) { i.Expires = day } }
func in(place string) func(*Item)  { return func(i *Item) { i.Storage = place } }

func stockOf(items ...Item) Stock {
	for i := range items {
		items[i].ID = string(rune('a' + i))
	}
	return NewStock(Inventory{UpdatedAt: document.TimestampOf(noon), Items: items})
}

func need(food string, value float64, unit recipe.Unit) recipe.Ingredient {
	return recipe.Ingredient{Ref: food, IngredientID: "cw.ing." + food, Qty: qty(value, unit)}
}

func dish(ingredients ...recipe.Ingredient) *recipe.Recipe {
	return &recipe.Recipe{Ingredients: ingredients}
}

func (t Taking) summary() string {
	var parts []string
	add := func(what string, q *recipe.Quantity, estimated bool) {
		amount := "?"
		if q != nil {
			amount = fmt.Sprintf("%.4g%s", q.Value, q.Unit)
		}
		if estimated {
			amount = "~" + amount
		}
		parts = append(parts, what+" "+amount)
	}
	for _, use := range t.Used {
		add(use.Item.ID, use.Qty, use.Estimated)
	}
	for _, short := range t.Short {
		add("short "+short.Names["en"], short.Qty, short.Estimated)
	}
	return strings.Join(parts, ", ")
}

func TestTake(t *testing.T) {
	unread, garnish, tins := need("rice", 1, "pcs"), need("milk", 200, "ml"), need("tomato_canned", 2, "pcs")
	unread.Extensions = document.Extensions{"x-amount": document.Raw(`"unread"`)}
	tins.Extensions = document.Extensions{"x-measure": document.Raw(`{"en":"tins"}`)}
	garnish.Optional = true
	opened := func(i *Item) { i.OpenedAt, i.UseWithinDays = "2026-03-06", new(3.0) }
	for _, tc := range []struct {
		name  string
		stock Stock
		dish  *recipe.Recipe
		want  string
	}{
		{"soonest first", stockOf(have("milk", 1, "l"), have("حليب", 200, "ml", expires("2026-03-10"))), dish(need("milk", 2, "cup")), "b 200ml, a 0.28l"},
		{"expired", stockOf(have("milk", 1, "l", expires("2026-03-09"))), dish(need("milk", 1, "l")), "short milk 1l"},
		{"open too long", stockOf(have("milk", 1, "l", opened)), dish(need("milk", 1, "l")), "short milk 1l"},
		{"left out", stockOf(have("milk", 1, "l", in("counter"))), dish(need("milk", 1, "l")), "short milk 1l"},
		{"partly short", stockOf(have("eggs", 2, "pcs")), dish(need("egg_chicken_large", 3, "pcs")), "a 2pcs, short eggs 1pcs"},
		{"volume by mass", stockOf(have("flour", 1, "kg")), dish(need("wheat_flour", 1, "cup")), "a ~0.132kg"},
		{"pieces by mass", stockOf(have("onions", 1, "pcs")), dish(need("onion_yellow", 300, "g")), "a ~1pcs, short onions ~180g"},
		{"cloves of a head", stockOf(have("garlic", 1, "pcs")), dish(need("garlic", 5, "pcs")), "a ~0.4pcs"},
		{"a whole bird", stockOf(have("chicken", 1, "pcs")), dish(need("chicken_whole", 1, "pcs")), "a 1pcs"},
		{"juice of a fruit", stockOf(have("lemons", 4, "pcs")), dish(need("lemon_juice", 42, "ml")), "a ~1pcs"},
		{"a packet of no known size", stockOf(have("rice", 1, "pcs")), dish(need("rice", 200, "g")), "a ?"},
		{"unread and there", stockOf(have("rice", 1, "kg")), dish(unread), "a ?"},
		{"unread and lacking", Stock{}, dish(unread, tins), "short rice ?, short tinned tomatoes ?"},
		{"granted", Stock{}, dish(need("water_boiling", 1, "l"), need("salt", 5, "g")), ""},
		{"optional last", stockOf(have("milk", 300, "ml")), dish(garnish, need("milk", 250, "ml")), "a 250ml, a 50ml"},
		{"no butter", stockOf(have("peanut butter", 300, "g")), dish(need("butter", 10, "g")), "short butter 10g"},
	} {
		if _, got := tc.stock.Take(tc.dish, noon.Add(3*time.Hour)); got.summary() != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got.summary(), tc.want)
		}
	}
}

func TestTakeLosesNothingAndLeavesTheStockAlone(t *testing.T) {
	chance := rand.New(rand.NewPCG(8, 1))
	total := func(s Stock) (grams float64) {
		for _, item := range s.Items() {
			g, _, _ := item.Grams()
			grams += g
		}
		return grams
	}
	for range 200 {
		stock := stockOf(have("rice", chance.Float64(), "kg"), have("rice", 500*chance.Float64(), "g"))
		before, wanted := total(stock), 1+1500*chance.Float64()
		rest, taking := stock.Take(dish(need("rice", wanted, "g")), noon)
		var used, short float64
		for _, use := range taking.Used {
			grams, _ := use.Grams()
			used += grams
		}
		for _, s := range taking.Short {
			short += s.Qty.Value
		}
		if total(stock) != before || math.Abs(before-used-total(rest)) > 0.01 || math.Abs(wanted-used-short) > 0.01 {
			t.Fatalf("%v g for %v g: used %v, short %v, left %v", before, wanted, used, short, total(rest))
		}
	}
}

func TestPriceOutlivesTheItem(t *testing.T) {
	stock := stockOf(have("rice", 500, "g", func(i *Item) {
		i.Price = &Price{document.Money{Amount: "3.30", Currency: "EUR"}, qty(1, "kg")}
	}))
	rest, taking := stock.Take(dish(need("rice", 600, "g")), noon)
	cost, _, known := rest.Cost(taking.Short[0])
	value, _ := taking.Used[0].Value()
	if len(rest.Items()) != 0 || !known || cost.Amount != "0.33" || value.Amount != "1.65" {
		t.Errorf("left %v, cost %v, value %v", rest.Items(), cost, value)
	}
	if _, taking := stock.Without(func(Item) bool { return true }).Take(dish(need("rice", 1, "g")), noon); len(taking.Used) != 0 {
		t.Errorf("used an excluded item: %s", taking.summary())
	}
}
