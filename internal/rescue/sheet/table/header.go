package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// maxPreamble is how many rows may stand above the header.
const maxPreamble = 100

// A header is a row of names, a row of HXL tags, or the one above the other.
type header struct {
	layout            *Layout
	firstRow, lastRow int
	names, tags       []string
	width             int
	place             map[string]place
	// columns has nil for each that is ignored.
	columns []*Column
}

type place struct {
	index int
	*Column
}

// findHeader returns the rows near the top that name most of a layout's columns.
func findHeader(g grid, layouts []*Layout) (best header) {
	var top []record
	for r := range g {
		if r.number > maxPreamble+2 {
			break
		}
		if r.cells = slices.Clone(r.cells); r.broken == nil && !isBlank(r.cells) {
			top = append(top, r)
		}
	}
	for _, layout := range layouts {
		known := layout.headings()
		for i, r := range top {
			h := header{layout: layout, firstRow: r.number, lastRow: r.number, names: r.cells}
			switch {
			case areTags(r.cells):
				h.names, h.tags = nil, r.cells
			case i+1 < len(top) && areTags(top[i+1].cells):
				h.tags, h.lastRow = top[i+1].cells, top[i+1].number
			}
			if h.match(known); len(h.place) > len(best.place) && h.plausible() {
				best = h
			}
		}
	}
	return best
}

// headings has the columns by every key that stands for one.
func (l *Layout) headings() map[string]*Column {
	known := map[string]*Column{}
	for i, c := range l.Columns {
		for _, heading := range append([]string{c.Name, c.Tag}, c.Aliases...) {
			known[headingKey(heading)] = &l.Columns[i]
		}
		for _, unit := range c.Units {
			known[key(c.Name+unit)] = &l.Columns[i]
		}
	}
	delete(known, "")
	return known
}

func (h *header) match(known map[string]*Column) {
	h.width = max(len(h.names), len(h.tags))
	h.place, h.columns = map[string]place{}, make([]*Column, h.width)
	for i := range h.width {
		if c := cmp.Or(known[headingKey(cellAt(h.names, i))], known[headingKey(cellAt(h.tags, i))]); c != nil {
			h.columns[i], h.place[c.Name] = c, place{i, c}
		}
	}
}

// plausible tells a header that lacks a few columns from another kind of table's.
func (h *header) plausible() bool {
	lacking := 0
	for _, c := range h.layout.Columns {
		if _, ok := h.place[c.Name]; c.Required && !ok {
			lacking++
		}
	}
	return len(h.place) >= min(3, (len(h.layout.Columns)+1)/2) && len(h.place) > lacking
}

func (h *header) repeats(cells []string) bool {
	return slices.Equal(cells, h.names) || slices.Equal(cells, h.tags)
}

func (t *Table) checkHeader(layouts []*Layout) {
	if t.Layout = t.layout; t.Layout == nil {
		var kinds []string
		for _, l := range layouts {
			kinds = append(kinds, l.Name)
		}
		t.Fail(0, "", "there is no header of a table of "+strings.Join(kinds, " or "), "start from a template, and keep its column names or its HXL tags")
		return
	}
	for i, c := range t.columns {
		switch heading := cmp.Or(trim(cellAt(t.names, i)), trim(cellAt(t.tags, i))); {
		case c == nil && heading != "":
			t.Notes = append(t.Notes, fmt.Sprintf("column %s, %.60q, was ignored", letters(i), heading))
		case c != nil && t.place[c.Name].index != i:
			t.Fail(t.firstRow, c.Name, "column "+letters(i)+" has the same meaning", "keep one of the two")
		}
	}
	for _, c := range t.Layout.Columns {
		if c.Required && !t.Has(c.Name) {
			t.Fail(t.firstRow, c.Name, "a table of "+t.Layout.Name+" needs this column", "add it")
		}
	}
}

// areTags goes by the majority, since people write over a tag or beside one.
func areTags(cells []string) bool {
	lead := 0
	for _, cell := range cells {
		if cell = trim(cell); isTag(cell) {
			lead++
		} else if cell != "" {
			lead--
		}
	}
	return lead > 0
}

func isTag(cell string) bool {
	return len(cell) > 1 && cell[0] == '#' && unicode.IsLetter(rune(cell[1]))
}

// headingKey sorts a tag's attributes, whose order means nothing in HXL.
func headingKey(cell string) string {
	if cell = trim(cell); !isTag(cell) {
		return key(cell)
	}
	parts := strings.Split(strings.ToLower(strings.Join(strings.Fields(cell), "")), "+")
	slices.Sort(parts[1:])
	return strings.Join(parts, "+")
}

// key reduces "Temp (°C)" to "tempc".
func key(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) && r != 'º' || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, Plain(text))
}

func cellAt(cells []string, i int) string {
	if i < len(cells) {
		return cells[i]
	}
	return ""
}
