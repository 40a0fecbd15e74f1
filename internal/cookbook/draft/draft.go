// Package draft is a recipe as other formats have it: lines of text. A draft
// becomes a V0 recipe, and any recipe can be put as a draft.
package draft

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/cookwala/cookwala/internal/cookbook/wording"
	"github.com/cookwala/cookwala/recipe"
)

// A Draft holds plain text, with no markup. Whatever is not known is empty.
type Draft struct {
	Name, Description string
	// Lang is a tag or a language's English name.
	Lang string
	// Yields are the ways in which the source says how much it makes.
	Yields      []string
	Ingredients []Ingredient
	Steps       []Step
	Tips, Tags  []string
	// Total is the time from start to table, and Active the time spent preparing.
	Total, Active                   time.Duration
	Author, Publisher, URL, License string
}

// A Step has a Heading if a section starts with it.
type Step struct{ Heading, Text string }

// An Ingredient has a Heading if a section starts with it.
type Ingredient struct {
	Heading string
	// Written is the whole line.
	Written string
	// Parts are set by a format that keeps them apart. Otherwise Written is read.
	Parts *wording.Line
}

// AddStep keeps a heading that has no text for the step that follows.
func (d *Draft) AddStep(heading, text string) {
	if n := len(d.Steps) - 1; n >= 0 && d.Steps[n].Text == "" {
		heading, d.Steps = joinHeadings(d.Steps[n].Heading, heading), d.Steps[:n]
	}
	if heading != "" || text != "" {
		d.Steps = append(d.Steps, Step{heading, text})
	}
}

// AddIngredient does the same for ingredients.
func (d *Draft) AddIngredient(i Ingredient) {
	if n := len(d.Ingredients) - 1; n >= 0 && d.Ingredients[n].Written == "" {
		i.Heading, d.Ingredients = joinHeadings(d.Ingredients[n].Heading, i.Heading), d.Ingredients[:n]
	}
	if i.Heading != "" || i.Written != "" {
		d.Ingredients = append(d.Ingredients, i)
	}
}

// joinHeadings stops growing, or a file of nothing but headings would cost their square.
func joinHeadings(outer, inner string) string {
	if outer == "" || inner == "" || len(outer) > longestLine {
		return cmp.Or(outer, inner)
	}
	return outer + " · " + inner
}

// FromParts makes an ingredient of fields that were kept apart. The quantity is
// as it was written, and number is its value if the format says that it has one.
func FromParts(quantity string, number float64, unit, name, note string) Ingredient {
	written := OneLine(quantity + " " + unit + " " + name)
	if note != "" {
		written = OneLine(written + " (" + note + ")")
	}
	if len(written) > longestLine {
		return Ingredient{Written: written}
	}
	if number > 0 {
		quantity = Figure(number)
	}
	said := wording.ParseIngredient(written)
	parts := &wording.Line{Name: cmp.Or(name, note, unit, written), Note: note, ToTaste: said.ToTaste, Optional: said.Optional}
	if quantity != "" {
		parts.Amount = wording.ParseAmount(quantity + " " + unit)
	}
	// A unit that we do not know can still be counted.
	if count := wording.ParseAmount(quantity); parts.Amount == nil && count != nil && count.Unit == recipe.Pieces {
		count.Of, parts.Amount = unit, count
	}
	return Ingredient{Written: written, Parts: parts}
}

// OrAs takes the line that the parts were once read from, if it still has their
// amount and food. A range in it counts, though the parts have only one end.
func (i Ingredient) OrAs(original string) Ingredient {
	if i.Parts == nil || len(original) > longestLine || !strings.Contains(strings.ToLower(original), strings.ToLower(i.Parts.Name)) {
		return i
	}
	said := wording.ParseIngredient(original)
	switch a, b := i.Parts.Amount, said.Amount; {
	case a == nil && b == nil:
		i.Written = original
	case a != nil && b != nil && a.Unit == b.Unit && math.Abs(a.Min-b.Min) <= a.Min/50:
		i.Written, i.Parts.Amount = original, b
	}
	return i
}

// Figure writes a number so that it reads back the same: 1.125 g would be taken for 1,125 g.
func Figure(v float64) string {
	text := strconv.FormatFloat(v, 'f', -1, 64)
	if _, decimals, _ := strings.Cut(text, "."); len(decimals) == 3 && v >= 1 {
		return text + "0"
	}
	return text
}

// Times reads a source's fields for the time in all, to prepare, and to cook.
func (d *Draft) Times(total, prepare, cook string) {
	read := func(text string) time.Duration {
		if len(text) > longestLine {
			return 0
		}
		if span, ok := wording.Duration(text); ok {
			return span.Max
		}
		return 0
	}
	d.Total, d.Active = read(total), read(prepare)
	if cooking := read(cook); d.Total == 0 && d.Active > 0 && cooking > 0 {
		d.Total = d.Active + cooking
	}
}

// OneLine makes single spaces of all white space and control characters.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\u200b' || r == '\ufeff'
	}), " ")
}

// Lines is [OneLine] for each line that has anything on it.
func Lines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = OneLine(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
