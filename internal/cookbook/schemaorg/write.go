package schemaorg

import (
	"bytes"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
)

type node struct {
	Type  string  `json:"@type"`
	Name  string  `json:"name,omitzero"`
	Text  string  `json:"text,omitzero"`
	Items []*node `json:"itemListElement,omitzero"`
}

type recipeNode struct {
	Context      string            `json:"@context"`
	Type         string            `json:"@type"`
	Name         string            `json:"name"`
	Description  string            `json:"description,omitzero"`
	Language     string            `json:"inLanguage,omitzero"`
	Author       *node             `json:"author,omitzero"`
	URL          string            `json:"url,omitzero"`
	License      string            `json:"license,omitzero"`
	Keywords     string            `json:"keywords,omitzero"`
	Yield        string            `json:"recipeYield,omitzero"`
	PrepTime     document.Duration `json:"prepTime,omitzero"`
	TotalTime    document.Duration `json:"totalTime,omitzero"`
	Ingredients  []string          `json:"recipeIngredient"`
	Instructions []*node           `json:"recipeInstructions"`
}

// Write gives JSON-LD that is safe to put inside a page's script element.
func Write(d *draft.Draft) ([]byte, error) {
	r := recipeNode{
		Context: "https://schema.org", Type: "Recipe", Name: d.Name, Description: d.Description, Language: d.Lang, URL: d.URL, License: d.License,
		Keywords: strings.Join(d.Tags, ", "), Yield: strings.Join(d.Yields, "; "), PrepTime: duration(d.Active), TotalTime: duration(d.Total),
	}
	if d.Author != "" {
		r.Author = &node{Type: "Person", Name: d.Author}
	}
	for _, i := range d.Ingredients {
		r.Ingredients = append(r.Ingredients, i.Written)
	}
	steps := &r.Instructions
	for _, step := range d.Steps {
		if step.Heading != "" {
			section := &node{Type: "HowToSection", Name: step.Heading}
			r.Instructions, steps = append(r.Instructions, section), &section.Items
		}
		*steps = append(*steps, &node{Type: "HowToStep", Text: step.Text})
	}
	data, err := document.Marshal(r)
	return bytes.ReplaceAll(data, []byte("<"), []byte(`\u003c`)), err
}

func duration(d time.Duration) document.Duration {
	if d == 0 {
		return ""
	}
	return document.DurationOf(d)
}
