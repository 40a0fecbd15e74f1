package console

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

// A phrase is someone's own text. Its language may not be the page's; the
// template "say" marks that, so that it is read aloud and laid out properly.
type phrase struct{ Lang, Text string }

// Pick prefers the page's language, then English, then any.
func (l *locale) Pick(texts map[string]string) phrase {
	return phrase(ingredient.Pick(texts, l.lang.String()))
}

// DishName is what a recipe is called.
func (l *locale) DishName(r *recipe.Recipe) phrase {
	return cmp.Or(l.Pick(r.Dish.Names), phrase{Text: r.ID})
}

// StepText is what a recipe says of a step, or else the name of its operation.
func (l *locale) StepText(r *recipe.Recipe, node *recipe.Node) phrase {
	said := cmp.Or(l.Pick(cookbook.StepTexts(r, node)), l.Pick(node.Notes), phrase{l.lang.String(), l.Operation(node.Op)})
	if heading := draft.StepHeading(r.Text[said.Lang], node.ID); heading != "" {
		said.Text = strings.TrimRight(heading, ": ") + ": " + said.Text
	}
	said.Text = l.Prose(said.Text)
	return said
}

var vocabularyID = regexp.MustCompile(`\bcw\.(?:sense|op)\.([a-z_]+)`)

// Particulars makes a cook's sentence of one of the hub's own messages. A maker's pages keep the ids.
func (l *locale) Particulars(message string) string {
	if message == "" {
		return ""
	}
	message = vocabularyID.ReplaceAllStringFunc(message, func(id string) string { return l.named(nil, id) })
	first, size := utf8.DecodeRuneInString(message)
	return string(unicode.ToUpper(first)) + message[size:]
}

// named translates an id by a table, and makes what it can of one that is not there.
func (l *locale) named(table map[string]string, id string) string {
	if text, ok := table[id]; ok {
		return l.T(text)
	}
	return strings.ReplaceAll(id[strings.LastIndexByte(id, '.')+1:], "_", " ")
}
