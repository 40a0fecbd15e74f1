// Package cooklang reads and writes Cooklang, the markup for recipes, with the
// extensions of its official parser that bear on ingredients and steps.
package cooklang

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// A Kind of item is known by the mark that starts it.
type Kind rune

// The kinds of item.
const (
	Text       Kind = 0
	Ingredient Kind = '@'
	Cookware   Kind = '#'
	Timer      Kind = '~'
)

// An Item is a run of text, or a thing that a step names.
type Item struct {
	Kind Kind
	// Name is the text itself for the kind Text.
	Name, Quantity, Units, Note string
	// Alias is what the step calls it, if not Name.
	Alias string
	// Modifiers are any of & (named before), ? (optional), - (hidden), + (new) and @ (a recipe).
	Modifiers string
	// Braced is false for a single word.
	Braced bool
}

// A Paragraph is a step unless it is a List, which only declares ingredients.
type Paragraph struct {
	// Section is set on the first paragraph under a heading.
	Section string
	Items   []Item
	List    bool
}

// A File is a parsed recipe.
type File struct {
	// Metadata has nested keys as "source.url", and lists joined by commas.
	Metadata   map[string]string
	Paragraphs []Paragraph
	Notes      []string
}

var numeric = regexp.MustCompile(`^(?:(\d*\.?\d+)|(?:([1-9]\d*) +)?([1-9]\d*) */ *([1-9]\d*))$`)

// Number is the quantity's value, if it is a number or a fraction.
func (i Item) Number() (float64, bool) {
	m := numeric.FindStringSubmatch(i.Quantity)
	if m == nil || len(m[0]) > 40 {
		return 0, false
	}
	part := func(n int) float64 {
		v, _ := strconv.ParseFloat(m[n], 64) // 0 for a part that is absent
		return v
	}
	if m[1] != "" {
		return part(1), true
	}
	return part(2) + part(3)/part(4), true
}

// Parse cannot fail: whatever is not markup is text.
func Parse(source string) *File {
	f := &File{Metadata: map[string]string{}}
	var (
		open    []line
		section string
		listing bool
		inNote  bool
	)
	closeParagraph := func() {
		if len(open) > 0 {
			f.Paragraphs, section = append(f.Paragraphs, Paragraph{section, itemsOf(open), listing}), ""
		}
		open = nil
	}
	for _, l := range linesOf(f.cutFrontMatter(source)) {
		wasNote, start := inNote, l.trimmed()
		switch inNote = false; {
		case len(start) == 0:
			closeParagraph()
		case start.is(0, '>') && start.is(1, '>') && start.index(':') > 0:
			closeParagraph()
			key, value, _ := strings.Cut(start[2:].String(), ":")
			if key, value = strings.TrimSpace(key), strings.TrimSpace(value); key == "[mode]" || key == "[define]" {
				listing = value == "ingredients" || value == "components"
			} else {
				f.Metadata[key] = value
			}
		case start.is(0, '='):
			if closeParagraph(); section != "" {
				f.Paragraphs = append(f.Paragraphs, Paragraph{Section: section})
			}
			section = start.trim('=').trimmed().String()
		case wasNote, start.is(0, '>') && len(open) == 0:
			f.Notes, inNote = append(f.Notes, start.trim('>').trimmed().String()), true
		default:
			open = append(open, l)
		}
	}
	if closeParagraph(); section != "" {
		f.Paragraphs = append(f.Paragraphs, Paragraph{Section: section})
	}
	return f
}

func itemsOf(lines []line) []Item {
	var items []Item
	var text strings.Builder
	closeText := func() {
		if text.Len() > 0 {
			items = append(items, Item{Name: text.String()})
		}
		text.Reset()
	}
	for n, l := range lines {
		if n > 0 && !lines[n-1].breaks() {
			text.WriteByte(' ')
		}
		for len(l) > 0 {
			if item, length := l.item(); length > 0 {
				closeText()
				items, l = append(items, item), l[length:]
			} else {
				text.WriteRune(l[0].rune)
				l = l[1:]
			}
		}
	}
	closeText()
	return items
}

// item reads the ingredient, cookware or timer that the line starts with.
func (l line) item() (Item, int) {
	if !l.is(0, '@', '#', '~') {
		return Item{}, 0
	}
	item, start := Item{Kind: Kind(l[0].rune)}, 1
	for item.Kind != Timer && start < 6 && l.is(start, '&', '?', '-', '+', '@') {
		item.Modifiers, start = item.Modifiers+string(l[start].rune), start+1
	}
	if _, end := l.enclosed(start, '(', ')'); strings.Contains(item.Modifiers, "&") {
		start = end // "@&(~1)dough{}" is the result of an earlier step
	}
	if start == len(l) || unicode.IsSpace(l[start].rune) {
		return Item{}, 0
	}
	end := start
	for end < len(l) && !l.is(end, '@', '#', '~', '{') {
		end++
	}
	if amount, after := l.enclosed(end, '{', '}'); after > end && (end > start || item.Kind == Timer) {
		name, alias := l[start:end].cut('|')
		quantity, units := amount.cut('%')
		item.Name, item.Alias, item.Braced = name.String(), alias.String(), true
		item.Quantity, item.Units, end = quantity.trim('=').trim('*').trimmed().String(), units.String(), after
	} else {
		for end = start; end < len(l) && l[end].inWord(); {
			end++
		}
		if item.Name = l[start:end].String(); end == start {
			return Item{}, 0
		}
	}
	if note, after := l.enclosed(end, '(', ')'); item.Kind != Timer {
		item.Note, end = note.trimmed().String(), after
	}
	return item, end
}
