package sim

import (
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// Stock is one ingredient, weighed and ready. It keeps its temperature until
// a task first uses it.
type Stock struct {
	Lot   string
	Food  recipe.Food
	Grams float64
	// TempC is nil for room temperature.
	TempC *float64
	// Cut is set for an ingredient that comes already cut.
	Cut device.Piece
	// Allergens are those on its label, and Haram is set for pork and alcohol.
	Allergens recipe.AllergenSet
	Haram     bool
}

// Pantry lays out a recipe's ingredients.
func Pantry(ingredients []recipe.Ingredient) []Stock {
	pantry := make([]Stock, len(ingredients))
	for i, ingredient := range ingredients {
		stock := Stock{Lot: ingredient.Ref, Food: ingredient.Food(), Grams: ingredient.EstimatedGrams()}
		if tempC, stated := ingredient.StartTempC(); stated {
			stock.TempC = &tempC
		}
		stock.Cut = device.Piece{Shape: ingredient.Prep.Shape, SizeMm: ingredient.Prep.Size.Millimetres()}
		for _, name := range ingredient.Allergens {
			labelled, _ := recipe.ParseAllergen(name)
			stock.Allergens |= labelled
		}
		stock.Haram = haram(ingredient.IngredientID)
		pantry[i] = stock
	}
	return pantry
}

// texture gives a kind of food's cook value when soft, and the water that it
// takes up by then and at most.
type texture struct{ tenderAt, swelling, fullSwelling float64 }

var textures = map[recipe.FoodKind]texture{
	recipe.KindGrain:          {700, 2, 4.5},
	recipe.KindPasta:          {500, 1.2, 2},
	recipe.KindLegume:         {750, 1.3, 1.8},
	recipe.KindVegetableFirm:  {tenderAt: 420},
	recipe.KindVegetableFruit: {tenderAt: 150},
	recipe.KindHerb:           {tenderAt: 30},
	recipe.KindMeat:           {tenderAt: 3600},
	recipe.KindFish:           {tenderAt: 15},
}

func (s Stock) weighOut(roomC float64) *pot {
	p := &pot{}
	kg := s.Grams / 1000
	if !(kg > 0) {
		return p
	}
	state := node{tempC: roomC}
	if s.TempC != nil {
		state.tempC = *s.TempC
	}
	if state.tempC < freezingC {
		state.frozen = 1
	}
	past := history{contact: s.contact()}
	if s.Food.Class != "" {
		past.risks = []Risk{{Lot: s.Lot, Class: s.Food.Class, PeakC: state.tempC}}
	}
	waterKg, restKg := kg*s.Food.Water, kg*(1-s.Food.Water)

	switch s.Food.Kind {
	case recipe.KindLiquid:
		p.liquid = liquid{node: state, history: past, waterKg: waterKg, dryKg: restKg}
	case recipe.KindFat:
		p.liquid = liquid{node: state, history: past, waterKg: waterKg, fatKg: restKg}
	case recipe.KindSugar:
		p.liquid = liquid{node: state, history: past, waterKg: waterKg, sugarKg: restKg}
	default:
		food := &solid{history: past, kind: s.Food.Kind, waterKg: waterKg, dryKg: restKg}
		food.setTexture(s.Food)
		form, radius := naturalPiece(s.Food, kg)
		food.reshape(form, radius, state)
		if s.Cut != (device.Piece{}) {
			food.cut(s.Cut)
		}
		p.solids = []*solid{food}
	}
	return p
}

func (s *solid) setTexture(food recipe.Food) {
	t, ok := textures[food.Kind]
	if !ok {
		t.tenderAt = 240
	}
	switch {
	case food.Class == recipe.ClassPoultry:
		t.tenderAt = 900
	case food.Kind == recipe.KindLegume && food.PieceG > 0.1:
		t.tenderAt *= 4 // beans and chickpeas, as against lentils
	}
	if food.Water > 0.4 { // soaked or cooked already
		t.swelling, t.fullSwelling = t.swelling/8, t.fullSwelling/8
	}
	s.tenderAt, s.swelling, s.fullSwelling = t.tenderAt, t.swelling, t.fullSwelling
	if food.Ready {
		s.cooked, s.swollenKg = s.tenderAt, s.dryKg*s.swelling
	}
}

func naturalPiece(food recipe.Food, kg float64) (shape, float64) {
	pieceKg := min(food.PieceG/1000, kg)
	switch {
	case food.Kind == recipe.KindHerb:
		return slab, 0.0003
	case food.Kind == recipe.KindMince:
		return sphere, 0.004
	case food.Flat && pieceKg > 0.02:
		return slab, min(0.35*sphereRadius(pieceKg), 0.02)
	case pieceKg > 1:
		return sphere, 0.7 * sphereRadius(pieceKg) // a bird is hollow, a joint is long
	case pieceKg > 0.02:
		return sphere, 0.8 * sphereRadius(pieceKg)
	default:
		return sphere, max(sphereRadius(pieceKg), 0.0003)
	}
}
