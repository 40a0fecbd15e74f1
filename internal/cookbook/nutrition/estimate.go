package nutrition

import (
	"math"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

const (
	// mostUnknown is the share of the food, less water, that may be missing from the table.
	mostUnknown = 0.1
	// mostUnknownSeasoningG is what a serving may have of an unknown food that could
	// be salty. A stock cube weighs little and brings most of a dish's sodium.
	mostUnknownSeasoningG = 0.5
	// A food with this much sodium a gram is a salty one, and with saltMg it is salt.
	saltyMg, saltMg = 10, 200
)

// amounts are nutrients in the order of the table's columns.
type amounts [columns]float64

func (a amounts) plus(b amounts) amounts {
	for i := range a {
		a[i] += b[i]
	}
	return a
}

func (a amounts) times(factor float64) amounts {
	for i := range a {
		a[i] *= factor
	}
	return a
}

// estimate leaves out optional ingredients, as the shopping list does.
func estimate(r *recipe.Recipe) (facts Facts) {
	var (
		lots                         = make(map[string]lot, len(r.Ingredients))
		foodG, unknownG, maybeSaltyG float64
		saltUnknown                  bool
	)
	for i := range r.Ingredients {
		item := &r.Ingredients[i]
		if item.Optional {
			continue
		}
		each, listed := perGram(item)
		food, grams := item.Food(), item.EstimatedGrams()
		isWater, isSeasoning := listed && each == amounts{}, food.Kind == recipe.KindSpice || food.Kind == recipe.KindHerb
		if _, _, measured := ingredient.Exact(r, item); !measured || grams == 0 {
			if !isWater && !isSeasoning {
				return Facts{}
			}
			saltUnknown = saltUnknown || each[sodiumColumn] >= saltyMg || !listed && !isProduce(food)
			continue
		}
		if !isWater {
			foodG += grams
		}
		if !listed {
			if unknownG += grams; !isProduce(food) {
				maybeSaltyG += grams
			}
		}
		lots[item.Ref] = lotOf(food, each, grams)
	}
	if r.Yield.Servings <= 0 || foodG == 0 || unknownG > mostUnknown*foodG {
		return Facts{}
	}
	serving := eaten(r, lots).times(1 / r.Yield.Servings)
	for i, figure := range facts.figures() {
		if serving[i] <= mostStated {
			*figure = Figure{rounded(serving[i]), Estimated}
		}
	}
	if saltUnknown || maybeSaltyG > mostUnknownSeasoningG*r.Yield.Servings {
		facts.SodiumMg = Figure{}
	}
	return facts
}

func isProduce(food recipe.Food) bool {
	return food.Kind == recipe.KindHerb || food.Kind == recipe.KindVegetableFirm || food.Kind == recipe.KindVegetableFruit
}

// rounded claims no more precision than the table has.
func rounded(v float64) float64 {
	switch {
	case v >= 100:
		return 10 * math.Round(v/10)
	case v >= 10:
		return math.Round(v)
	}
	return tenths(v)
}
