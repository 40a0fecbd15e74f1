package wording_test

import (
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/cookbook/wording"
)

func TestSplitIngredients(t *testing.T) {
	for _, want := range []string{
		"2 eggs|100 g flour|300 g chicken", "1 onion, chopped|1,5 kg beef", "٢ بيض|١٠٠ غ دقيق",
		"2 tins of tomatoes, 400 g each", "flour, 200 g", "2 eggs, 1 beaten", "beef, 2 cm cubes", "spices (1 tsp cumin, 1 tsp salt)",
	} {
		for _, comma := range []string{", ", "، "} {
			if got := strings.Join(wording.SplitIngredients(strings.ReplaceAll(want, "|", comma)), "|"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}
