package recipe

import "cmp"

// Food is what [LookupFood] knows of the ingredient, with the mass of a piece
// taken from the recipe where it gives one.
func (i *Ingredient) Food() Food {
	food, _ := LookupFood(i.IngredientID)
	if i.Qty.DensityGPerMl > 0 {
		food.DensityGPerMl = i.Qty.DensityGPerMl
	}
	if each, ok := i.Qty.MassPerPiece.grams(food.DensityGPerMl); ok && each > 0 {
		food.PieceG = each
	} else if all, ok := i.Qty.grams(food.DensityGPerMl); ok && i.Qty.Pieces != nil && *i.Qty.Pieces > 0 {
		food.PieceG = min(all / *i.Qty.Pieces, mostAmount)
	}
	return food
}

// EstimatedGrams is the ingredient's mass for planning heat and pot sizes. A
// volume or a count is weighed with typical figures unless the recipe gives its
// own, and an amount in any other unit adds nothing.
func (i *Ingredient) EstimatedGrams() float64 {
	food := i.Food()
	if i.Qty.Unit == Pieces {
		return min(max(i.Qty.Value, 0)*cmp.Or(food.PieceG, 1), mostAmount)
	}
	grams, _ := i.Qty.grams(food.DensityGPerMl)
	return grams
}

// StartTempC is how warm the ingredient is taken to be at first. It reports
// false for room temperature. Raw flesh comes from the fridge unless the recipe
// says otherwise.
func (i *Ingredient) StartTempC() (float64, bool) {
	start := i.StartTemp
	switch food := i.Food(); {
	case start != "":
	case food.Frozen:
		start = StartFrozen
	case food.Class != "":
		start = StartFridge
	}
	tempC, ok := startTempsC[start]
	return tempC, ok
}

var startTempsC = map[StartTemp]float64{StartFrozen: -18, StartFridge: 4, StartWarm: 38, StartHot: 75}

// mostAmount keeps an absurd amount huge but finite. If it overflowed, it would
// count as nothing and fit any pot.
const mostAmount = 1e15

func (q *Quantity) grams(densityGPerMl float64) (float64, bool) {
	if q == nil {
		return 0, false
	}
	grams, err := Convert(min(q.Value, mostAmount), string(q.Unit), string(Gram), new(min(densityGPerMl, mostAmount)))
	return min(grams, mostAmount), err == nil
}

// Millimetres returns a length, or 0 if q is nil or no length.
func (q *Quantity) Millimetres() float64 {
	switch {
	case q == nil:
		return 0
	case q.Unit == Millimetre:
		return q.Value
	case q.Unit == Centimetre:
		return 10 * q.Value
	default:
		return 0
	}
}
