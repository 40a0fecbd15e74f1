package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/cookwala/cookwala/internal/plaintext/digit"
)

// A Row is one row of data. Its methods take a column's name. For a cell that is
// empty or absent they return nothing; for one that cannot be read they also
// record a problem with the table.
type Row struct {
	// Line is the row's number, as a spreadsheet shows it.
	Line int

	table *Table
	cells []string
	// A kept row has its cells end to end instead, in half the memory.
	packed string
	ends   []int32
	failed []string // columns
}

// Fail records a problem with a cell, unless it has one already.
func (r *Row) Fail(column, message, remedy string) {
	r.fail(Problem{Column: column, Message: message, Remedy: remedy})
}

func (r *Row) fail(p Problem) {
	if p.Row = r.Line; !slices.Contains(r.failed, p.Column) {
		r.failed = append(r.failed, p.Column)
		r.table.add(p)
	}
}

// Keep returns a copy that outlasts the reading of the next row.
func (r *Row) Keep() *Row {
	kept := &Row{Line: r.Line, table: r.table, packed: strings.Join(r.cells, ""), ends: make([]int32, len(r.cells)+1), failed: r.failed}
	for i, cell := range r.cells {
		kept.ends[i+1] = kept.ends[i] + int32(len(cell))
	}
	return kept
}

func (r *Row) cell(i int) string {
	if i+1 < len(r.ends) {
		return r.packed[r.ends[i]:r.ends[i+1]]
	}
	return cellAt(r.cells, i)
}

// Failed reports whether any of the row's cells has a problem.
func (r *Row) Failed() bool { return r.failed != nil }

var nothing = []string{"-", "--", "–", "—", "n/a", "na", "null", "nan", "#n/a"}

// Text returns a cell as it was typed, without the space around it.
func (r *Row) Text(column string) string {
	at, ok := r.table.place[column]
	if !ok {
		return ""
	}
	text := trim(r.cell(at.index))
	switch {
	case at.Type != Text && len(text) <= 4 && slices.Contains(nothing, strings.ToLower(text)):
		return ""
	case r.table.book == nil:
		return unguard(text)
	}
	return text
}

// Choice returns the value that a cell spells in any case and with any spacing:
// "Use by" is use_by.
func Choice[T ~string](r *Row, column string, values []T) T {
	return choose(r, column, r.Text(column), values)
}

// Choices reads a list of values, each once, separated by commas, semicolons,
// bars, slashes, plus signs or line breaks.
func Choices[T ~string](r *Row, column string, values []T) (chosen []T) {
	for word := range strings.FieldsFuncSeq(r.Text(column), func(c rune) bool { return strings.ContainsRune(",;|/+&\n،؛", c) }) {
		if v := choose(r, column, trim(word), values); v != "" && !slices.Contains(chosen, v) {
			chosen = append(chosen, v)
		}
	}
	return chosen
}

func choose[T ~string](r *Row, column, word string, values []T) T {
	if word == "" {
		return ""
	}
	if i := slices.Index(values, T(word)); i >= 0 {
		return values[i]
	}
	names := make([]string, len(values))
	for i, v := range values {
		if names[i] = string(v); key(names[i]) == key(word) {
			return v
		}
	}
	r.Fail(column, fmt.Sprintf("%.40q is not known", word), "write one of "+strings.Join(names, ", "))
	return ""
}

func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) })
}

// Plain respells the digits of any script, and wide letters and odd spaces, in
// ASCII, and drops invisible marks. It is for ids and numbers, not for names.
func Plain(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return digit.Plain(r)
		case unicode.Is(unicode.Cf, r):
			return -1
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		}
		return r
	}, norm.NFKC.String(strings.ReplaceAll(text, "º", "°")))
}
