package catalogtest

import (
	"testing"

	"github.com/cookwala/cookwala/internal/conformance"
)

func TestRecipesAreValid(t *testing.T) {
	for n := range 36 {
		if err := conformance.ValidateAs(conformance.KindRecipe, Recipe(t, n, 1)).Err(); err != nil {
			t.Errorf("recipe %d: %v", n, err)
		}
	}
}
