package importer_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/importer"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/testsuite"
	"github.com/cookwala/cookwala/recipe"
)

// awkward has every mark of Cooklang, as text.
const awkward = `{"@type": "Recipe", "name": "--- #1: \"pie\" @ home", "recipeYield": 3, "description": "One.\n---\nTwo.",
"recipeIngredient": ["1.1250 g yeast {dry} (fresh (not old) ~ 2%)", "1-2 tsp A|B #5 spice -- hot", "2 tins @home beans (optional)", "a knob of butter", "salt", "salt"],
"recipeInstructions": [{"@type": "HowToSection", "name": "= A = b =", "itemListElement": [
 "Mail a@b.example, use pan #2 for ~5 min -- or {so} [- really -] \\ ---.", "> Not a note.\n>> not: metadata\n= Not a section.", "= Nor this.", "---"]}]}`

type sample struct {
	*recipe.Recipe
	lang string
}

func samples() []sample {
	all := []sample{{must(read([]byte(awkward))).Recipe, "en"}}
	for _, entry := range cookbook.Recipes().Entries() {
		all = append(all, sample{entry.Recipe(), "en"}, sample{entry.Recipe(), "ar"})
	}
	return all
}

func (s sample) as(format string) []byte {
	return must(importer.Exporters[format].Write(draft.Of(s.Recipe, s.lang)))
}

func TestExportThenImportKeepsTheRecipe(t *testing.T) {
	for _, s := range samples() {
		for format := range importer.Exporters {
			back := must(read(s.as(format))).Recipe
			check := func(what string, got, want any) {
				if got != want {
					t.Errorf("%s as %s in %s: %s is %v, want %v", s.ID, format, s.lang, what, got, want)
				}
			}
			check("the name", back.Dish.Names[s.lang], s.Dish.Names[s.lang])
			check("the yield", back.Yield.Servings, s.Yield.Servings)
			check("the licence", back.License, s.License)
			if len(back.Ingredients) != len(s.Ingredients) || len(back.Process.Nodes) != len(s.Process.Nodes) {
				t.Fatalf("%s as %s in %s: the counts differ:\n%s", s.ID, format, s.lang, s.as(format))
			}
			for n, want := range s.Ingredients {
				got := back.Ingredients[n]
				check(want.Ref, fmt.Sprint(got.Qty.Value, got.Qty.Unit, got.Extensions["x-range"]), fmt.Sprint(want.Qty.Value, want.Qty.Unit, want.Extensions["x-range"]))
				check("the class of "+got.IngredientID, got.Food().Class, want.Food().Class)
				check("whether "+want.Ref+" is named", ingredient.NamedIn(got.Display[s.lang], &want), true)
				check("whether "+want.Ref+" is optional", got.Optional, want.Optional || strings.Contains(want.Display[s.lang], "optional") || strings.Contains(want.Display[s.lang], "اختياري"))
			}
			for n, node := range s.Process.Nodes {
				check(node.ID, back.Text[s.lang].Steps[back.Process.Nodes[n].ID], s.Text[s.lang].Steps[node.ID])
			}
		}
	}
}

type officialIngredient struct {
	Name, Unit string
	Min, Max   float64
}

// official has the parser of cooklang.org read each source.
func official(t *testing.T, sources []string) (parses []struct {
	Title, Report string
	Ingredients   []officialIngredient
	Steps, Others int
}) {
	dir := os.Getenv("COOKWALA_COOKLANG")
	if dir == "" {
		testsuite.Lacks(t, "the official Cooklang parser; CONTRIBUTING.md says how to set COOKWALA_COOKLANG")
	}
	node := exec.CommandContext(t.Context(), "node", "--experimental-wasm-modules", "--no-warnings", "--input-type=module", "--eval", string(must(os.ReadFile("testdata/official.mjs"))))
	node.Dir, node.Stdin, node.Stderr = dir, bytes.NewReader(must(json.Marshal(sources))), t.Output()
	if err := json.Unmarshal(must(node.Output()), &parses, json.MatchCaseInsensitiveNames(true)); err != nil || len(parses) != len(sources) {
		t.Fatalf("%d parses: %v", len(parses), err)
	}
	return parses
}

func TestTheOfficialParserReadsWhatWeExport(t *testing.T) {
	all := samples()
	var sources []string
	for _, s := range all {
		sources = append(sources, string(s.as("cooklang")))
	}
	for n, got := range official(t, sources) {
		s := all[n]
		var want []officialIngredient
		for k, line := range draft.Of(s.Recipe, s.lang).Ingredients {
			i := &s.Ingredients[k]
			least, most, _ := ingredient.Exact(s.Recipe, i)
			unit := strings.TrimSuffix(string(i.Qty.Unit), "pcs")
			if a := line.Parts.Amount; a != nil {
				unit = cmp.Or(a.Of, unit)
			}
			want = append(want, officialIngredient{line.Parts.Name, unit, least, most})
		}
		if got.Report != "" || got.Title != s.Dish.Names[s.lang] || got.Steps != len(s.Process.Nodes) || got.Others != 0 || !slices.Equal(got.Ingredients, want) {
			t.Errorf("%s in %s: got %+v, want %+v and %d steps, from\n%s", s.ID, s.lang, got, want, len(s.Process.Nodes), sources[n])
		}
	}
}
