package search

import (
	"slices"
	"testing"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/recipe"
)

func TestSearch(t *testing.T) {
	var x Index[string]
	// Every card is replaced often enough for the dead to be swept.
	for range 4 {
		for _, e := range cookbook.Recipes().Entries() {
			x.Put(e.Name, e.Name, TermsOf(e.Recipe()))
		}
	}
	soup, _ := cookbook.Recipes().Find("tomato-soup")
	unreviewed := *soup.Recipe()
	unreviewed.Verification.Level = recipe.V0
	x.Put("unreviewed", "unreviewed", TermsOf(&unreviewed))
	x.Put("flatbread", "", nil)
	milk, _ := recipe.ParseAllergen("milk")
	fish, _ := recipe.ParseAllergen("fish")
	soups := []string{"tomato-soup", "unreviewed"}
	for _, tc := range []struct {
		Query
		want []string
	}{
		{Query{Words: "Tomatoes SOUP"}, soups},
		{Query{Words: "tomtao sopu"}, soups},
		{Query{Words: "tom sou"}, soups},
		{Query{Words: "meetbals"}, []string{"swedish-meatballs"}},
		{Query{Words: "شُورْبه طماطم"}, soups},
		{Query{Words: "شوربة الطماتم"}, soups},
		{Query{Words: "tomato soup", FreeOf: fish}, soups[:1]},
		{Query{Words: "tomato soup", FreeOf: milk}, nil},
		{Query{Cuisines: []string{"gb"}, Tags: []string{"One Pot"}, Course: "soup", Dietary: []string{"vegetarian"}, Level: recipe.V0}, soups[1:]},
		{Query{Words: "tomato soup", MostSeconds: 600}, nil},
		{Query{Words: "flatbread"}, nil},
		{Query{Words: "?!"}, nil},
	} {
		if got, total := x.Search(tc.Query, 5); !slices.Equal(got, tc.want) || total != len(tc.want) {
			t.Errorf("%+v: got %v of %d, want %v", tc.Query, got, total, tc.want)
		}
	}
	all, total := x.Search(Query{Words: "tomato"}, 99)
	if best, _ := x.Search(Query{Words: "tomato"}, 2); total < 3 || !slices.Equal(best, soups) || !slices.Equal(all[:2], best) {
		t.Errorf("a name does not come before an ingredient: %v and %v", best, all)
	}
}
