package cooklang_test

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/cookbook/cooklang"
	"github.com/cookwala/cookwala/internal/standardtest"
)

// canonicalItem is an item as the published tests write it.
type canonicalItem struct {
	Type, Value, Name, Units string
	Quantity                 any
}

func canonical(item cooklang.Item) canonicalItem {
	if item.Kind == cooklang.Text {
		return canonicalItem{Type: "text", Value: item.Name}
	}
	c := map[cooklang.Kind]canonicalItem{
		cooklang.Ingredient: {Type: "ingredient", Quantity: "some"},
		cooklang.Cookware:   {Type: "cookware", Quantity: 1.0},
		cooklang.Timer:      {Type: "timer", Quantity: ""},
	}[item.Kind]
	c.Name, c.Units = item.Name, item.Units
	if n, ok := item.Number(); ok {
		c.Quantity = n
	} else if item.Quantity != "" {
		c.Quantity = item.Quantity
	}
	return c
}

func TestCanonical(t *testing.T) {
	data, err := os.ReadFile(standardtest.Cases(t, "public", "cooklang-canonical.json"))
	if err != nil {
		t.Fatal(err)
	}
	var suite struct {
		Tests map[string]struct {
			Source string
			Result struct {
				Steps    [][]canonicalItem
				Metadata map[string]string
			}
		}
	}
	if err := json.Unmarshal(data, &suite, json.MatchCaseInsensitiveNames(true)); err != nil || len(suite.Tests) < 60 {
		t.Fatalf("read %d tests: %v", len(suite.Tests), err)
	}
	for name, c := range suite.Tests {
		f := cooklang.Parse(c.Source)
		steps := make([][]canonicalItem, len(f.Paragraphs))
		for i, p := range f.Paragraphs {
			for _, item := range p.Items {
				steps[i] = append(steps[i], canonical(item))
			}
		}
		if !slices.EqualFunc(steps, c.Result.Steps, slices.Equal) || !maps.Equal(f.Metadata, c.Result.Metadata) {
			t.Errorf("%s: got %+v and %v, want %+v", name, steps, f.Metadata, c.Result)
		}
	}
}
