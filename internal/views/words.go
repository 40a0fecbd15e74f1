package views

import (
	"cmp"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

// A Phrase is someone's own text. Its language may not be the page's; the
// template "say" marks that, so that it is read aloud and laid out properly.
type Phrase = struct{ Lang, Text string }

// An Option is one choice in a form.
type Option = struct {
	Value, Label string
	Chosen       bool
}

// Pick prefers the page's language, then English, then any.
func (l *Locale) Pick(texts map[string]string) Phrase {
	return Phrase(ingredient.Pick(texts, l.Tag.String()))
}

// DishName is what a recipe is called.
func (l *Locale) DishName(r *recipe.Recipe) Phrase {
	return cmp.Or(l.Pick(r.Dish.Names), Phrase{Text: r.ID})
}

// StepText is what a recipe says of a step, or else the name of its operation.
func (l *Locale) StepText(r *recipe.Recipe, node *recipe.Node) Phrase {
	said := cmp.Or(l.Pick(draft.StepTexts(r, node)), l.Pick(node.Notes), Phrase{l.Tag.String(), l.Operation(node.Op)})
	if heading := draft.StepHeading(r.Text[said.Lang], node.ID); heading != "" {
		said.Text = strings.TrimRight(heading, ": ") + ": " + said.Text
	}
	said.Text = l.Prose(said.Text)
	return said
}

// Named translates an id by a table, and makes what it can of one that is not there.
func (l *Locale) Named(table map[string]string, id string) string {
	if text, ok := table[id]; ok {
		return l.T(text)
	}
	return strings.ReplaceAll(id[strings.LastIndexByte(id, '.')+1:], "_", " ")
}
