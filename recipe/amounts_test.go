package recipe

import (
	"math"
	"testing"
)

func TestEstimatedGrams(t *testing.T) {
	for _, tc := range []struct {
		food string
		qty  Quantity
		want float64
	}{
		{"rice", Quantity{Value: 1.5, Unit: Kilogram}, 1500},
		{"oil", Quantity{Value: 1, Unit: Litre}, 920},
		{"oil", Quantity{Value: 1, Unit: Litre, DensityGPerMl: 0.9}, 900},
		{"oil", Quantity{Value: 1, Unit: Litre, DensityGPerMl: -1}, 920},
		{"egg_chicken_whole", Quantity{Value: 4, Unit: Pieces}, 200},
		{"chicken_whole", Quantity{Value: 1, Unit: Pieces}, 1500},
		{"onion", Quantity{Value: 2, Unit: Pieces, MassPerPiece: &Quantity{Value: 90, Unit: Gram}}, 180},
		{"ginger", Quantity{Value: 2, Unit: Centimetre}, 0},
		{"water", Quantity{Value: 1e308, Unit: Kilogram}, mostAmount},
		{"onion", Quantity{Value: 1e308, Unit: Pieces}, mostAmount},
	} {
		i := Ingredient{IngredientID: "cw.ing." + tc.food, Qty: tc.qty}
		if got := i.EstimatedGrams(); math.Abs(got-tc.want) > 1e-6 {
			t.Errorf("%g %s of %s: got %g g, want %g", tc.qty.Value, tc.qty.Unit, tc.food, got, tc.want)
		}
	}
}

func TestStartTempC(t *testing.T) {
	for _, tc := range []struct {
		food  string
		start StartTemp
		want  float64
		ok    bool
	}{
		{"onion", "", 0, false},
		{"chicken", "", 4, true},
		{"chicken", StartRoom, 0, false},
		{"chicken_frozen", "", -18, true},
		{"water", StartHot, 75, true},
	} {
		i := Ingredient{IngredientID: "cw.ing." + tc.food, StartTemp: tc.start}
		if got, ok := i.StartTempC(); got != tc.want || ok != tc.ok {
			t.Errorf("%+v: got %g, %v", tc, got, ok)
		}
	}
}
