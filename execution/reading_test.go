package execution

import (
	"testing"

	"github.com/cookwala/cookwala/recipe"
)

func TestPassing(t *testing.T) {
	for name, c := range map[string]struct {
		check        recipe.Condition
		pass, reject float64
	}{
		"a cue":           {recipe.Condition{}, 0.5, 0.49},
		"a confident cue": {recipe.Condition{Confidence: 0.9}, 0.9, 0.8},
		"a floor in Pa":   {recipe.Condition{Gte: new(70000.0), Unit: recipe.Pascal}, 70, 69},
		"a ceiling":       {recipe.Condition{Lte: new(5.0)}, -20, 5.1},
		"a percentage":    {recipe.Condition{Between: []float64{10, 20}, Unit: recipe.Percent}, 0.15, 15},
		"about a number":  {recipe.Condition{Eq: 100.0}, 99.2, 98.9},
		"false":           {recipe.Condition{Eq: false}, 0.1, 0.9},
	} {
		if band := Passing(&c.check); !band.Contains(c.pass) || band.Contains(c.reject) {
			t.Errorf("%s: %v", name, band)
		}
	}
}
