package pantry

import (
	"cmp"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

// A measure is one unit of one form of a food: a millilitre of lemon juice, a head of garlic.
type measure struct {
	id  string
	qty recipe.Quantity // its Value is not the unit's, but goes with its Pieces
	// bought is set for an item, whose pieces are the shop's and not the cook's.
	bought bool
}

// boughtPieceG has typical masses of the foods that are bought in larger
// pieces than a recipe counts: heads, loaves and bunches.
var boughtPieceG = map[string]float64{
	"garlic": 50, "ginger": 60, "cabbage": 1000, "cauliflower": 700, "celery": 450, "aubergine": 300, "chicken": 1500,
	"parsley": 50, "coriander": 50, "dill": 30, "mint": 30, "basil": 30, "thyme": 20, "spinach": 250, "tinned tomatoes": 400,
}

// juiceShare is how much of a fruit's mass can be squeezed out of it.
const juiceShare = 0.35

func (m measure) form() string {
	words := foodWords(m.id)
	english, _ := ingredient.English(words)
	return cmp.Or(english, words)
}

func (m measure) shopPiece() (grams float64, ok bool) {
	if !m.bought || m.qty.Unit != recipe.Pieces || m.qty.MassPerPiece != nil {
		return 0, false
	}
	grams, ok = boughtPieceG[m.form()]
	return grams, ok
}

// grams weighs the unit, or returns 0 if nothing says what it weighs.
func (m measure) grams() (grams float64, estimated bool) {
	if grams, err := recipe.Convert(1, string(m.qty.Unit), string(recipe.Gram), nil); err == nil {
		return grams, false
	}
	if grams, ok := m.shopPiece(); ok {
		return grams, true
	}
	_, known := recipe.LookupFood(m.id)
	food := (&recipe.Ingredient{IngredientID: m.id, Qty: m.qty}).Food()
	if m.qty.Unit == recipe.Pieces {
		// A piece of rice or cheese is a packet, whose size nobody has given.
		if stated := m.qty.MassPerPiece != nil; stated || known && (!m.bought || soldByThePiece(food.Kind)) {
			return food.PieceG, !stated || !m.bought
		}
		return 0, false
	}
	stated := m.qty.DensityGPerMl > 0
	if !stated && !known {
		return 0, false
	}
	grams, _ = recipe.Convert(1, string(m.qty.Unit), string(recipe.Gram), &food.DensityGPerMl) // 0 for what is no volume
	return grams, !stated
}

func soldByThePiece(kind recipe.FoodKind) bool {
	switch kind {
	case recipe.KindVegetableFirm, recipe.KindVegetableFruit, recipe.KindMeat, recipe.KindFish, recipe.KindEgg:
		return true
	}
	return false
}

// substance is how much of the food as bought is in a gram of this form.
func (m measure) substance() float64 {
	if strings.HasSuffix(m.form(), " juice") {
		return 1 / juiceShare
	}
	if food, _ := recipe.LookupFood(m.id); food.Kind == recipe.KindLegume || food.Kind == recipe.KindGrain || food.Kind == recipe.KindPasta {
		return 1 - food.Water // they swell
	}
	return 1
}

// in returns how many of another measure of the same food make one of m, or 0 if that cannot be told.
func (m measure) in(other measure) (factor float64, estimated bool) {
	forms := m.substance() / other.substance()
	if m.qty.Unit == recipe.Pieces && other.qty.Unit == recipe.Pieces {
		_, mine := m.shopPiece()
		_, theirs := other.shopPiece()
		if alike := m.form() == other.form(); alike && mine == theirs || m.form() == "whole chicken" && theirs {
			return 1, false
		}
	} else if factor, err := recipe.Convert(1, string(m.qty.Unit), string(other.qty.Unit), nil); err == nil {
		return factor * forms, forms != 1
	}
	from, roughFrom := m.grams()
	to, roughTo := other.grams()
	// "300 g, 2 pieces" says what a piece is better than a typical figure does.
	if _, shop := other.shopPiece(); other.qty.Unit == recipe.Pieces && other.qty.MassPerPiece == nil && !shop && m.qty.Pieces != nil && m.qty.Value > 0 && forms == 1 {
		return *m.qty.Pieces / m.qty.Value, true
	}
	if from == 0 || to == 0 {
		return 0, false
	}
	return from / to * forms, roughFrom || roughTo || forms != 1
}

func (i Item) measure() measure { return measure{i.IngredientID, i.Qty, true} }

// Grams is the item's mass. It reports false if nothing says what it weighs.
func (i Item) Grams() (grams float64, estimated, known bool) {
	each, estimated := i.measure().grams()
	return each * i.Qty.Value, estimated || i.Estimated, each > 0
}
