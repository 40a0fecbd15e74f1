// Package table reads tables as people save them, from CSV in any common
// encoding and with any separator or from xlsx, and writes tables in which text
// stays text. It guesses nothing: a cell that can be read in two ways is a
// problem, unless the rest of the table or an option settles it.
//
//	t, err := table.Open(name, file, table.Options{}, &layout)
//	...
//	defer t.Close()
//	for row := range t.Rows() {
//		kg, given := row.Number("kg")
//		...
//	}
//	return t.Err()
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/plaintext"
)

// The limits on what is read.
const (
	MaxSize    = 64 << 20
	MaxRows    = 250_000
	maxColumns = 256
)

// A Type is what a column holds.
type Type int

// The types. Only Text can hold "n/a" or a dash: elsewhere they are empty cells.
const (
	Text   Type = iota
	Word        // one or more of a fixed set
	Number      // with or without decimals
	Date        // a day
	Time        // a date with a time of day
)

// A Column is found by its name, its HXL tag or an alias, whatever their case,
// spaces and punctuation.
type Column struct {
	Name, Tag string
	Aliases   []string
	Type      Type
	// Units may stand before or after a number. Any other unit is a problem.
	Units []string
	// Required columns have to be there, and filled in every row.
	Required bool
}

// A Layout is one kind of table. Its name is a plural, such as "offers".
type Layout struct {
	Name    string
	Columns []Column
}

// Options settle what a file leaves open. The zero value settles nothing.
type Options struct {
	Order Order
	// Zone is that of times without an offset.
	Zone *time.Location
	Mark Mark
	// Sheet picks one of a workbook's sheets.
	Sheet string
}

// A record is a row as the file has it. Its cells last until the next is read.
type record struct {
	// number is the one that a spreadsheet shows.
	number int
	cells  []string
	// unended is for a last line with no line break after it.
	unended bool
	broken  *Problem
}

// A grid gives its records from the top, as often as it is asked.
type grid = iter.Seq[record]

// A Table is a file whose header has been found.
type Table struct {
	// Layout is the one that the header fits.
	Layout *Layout
	// Notes say what was left out or guessed. Reading the rows can add some.
	Notes []string

	name    string
	options Options
	grid    grid
	header
	book       *workbook // nil for CSV
	separator  rune
	lineBreaks int
	orders     map[string]Order // as each column's own dates show it
	mark       *Mark            // as the table's own numbers show it
	problems   Problems
}

// Open finds the header of whichever layout fits best. The content decides the
// format, and the name appears in errors, which are *Problems.
func Open(name string, r io.Reader, options Options, layouts ...*Layout) (*Table, error) {
	t := &Table{name: name, options: options, orders: map[string]Order{}}
	t.open(r, layouts)
	if err := t.Err(); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Table) open(r io.Reader, layouts []*Layout) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	switch {
	case err != nil:
		t.Fail(0, "", fmt.Sprintf("cannot be read: %v", err), "")
	case len(data) > MaxSize:
		t.Fail(0, "", fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20), "split it")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		t.openWorkbook(data, layouts)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		t.Fail(0, "", "this is an .xls workbook, or one with a password", "save it as .xlsx without a password, or as CSV")
	default:
		text, guessed := plaintext.Decode(data, "")
		t.openText(text, layouts)
		t.lineBreaks = strings.Count(text, "\n")
		if guessed != "" {
			t.Notes = append(t.Notes, "the file is not clean UTF-8 and was read as "+guessed+": check letters outside ASCII")
		}
	}
	if t.Err() == nil {
		t.checkHeader(layouts)
	}
}

// CheckLength refuses CSV of over MaxRows without waiting for Rows to get that far.
// A workbook takes as long to count as to read, and is left to Rows.
func (t *Table) CheckLength() error {
	if t.lineBreaks >= MaxRows {
		t.limited(func(record) bool { return true })
	}
	return t.Err()
}

// Close removes the temporary files of a large workbook.
func (t *Table) Close() error {
	if t.book == nil {
		return nil
	}
	return t.book.file.Close()
}

// Has reports whether the header has a column.
func (t *Table) Has(column string) bool { _, ok := t.place[column]; return ok }

// Rows yields the rows of data, each valid until the next. A row of the wrong
// shape is a problem and is left out. Call Err afterwards.
func (t *Table) Rows() iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		var row Row
		for r := range t.limited {
			if t.problems.Truncated {
				return
			}
			row = Row{Line: r.number, table: t, cells: r.cells}
			if t.admit(r, &row) && !yield(&row) {
				return
			}
		}
	}
}

// limited is the body up to MaxRows. One row more is a problem.
func (t *Table) limited(yield func(record) bool) {
	count := 0
	for r := range t.body() {
		if count++; count > MaxRows {
			t.Fail(r.number, "", fmt.Sprintf("the table has more than the limit of %d rows", MaxRows), "split it")
			return
		} else if !yield(r) {
			return
		}
	}
}

// body leaves out the header, gaps, comments and the header's repeats.
func (t *Table) body() grid {
	return func(yield func(record) bool) {
		for r := range t.grid {
			skip := r.number <= t.lastRow || r.broken == nil &&
				(isBlank(r.cells) || strings.HasPrefix(r.cells[0], "# ") || t.repeats(r.cells))
			if !skip && !yield(r) {
				return
			}
		}
	}
}

// admit checks a row's shape, and that nothing required is empty.
func (t *Table) admit(r record, row *Row) bool {
	if r.broken != nil {
		t.Fail(r.number, "", r.broken.Message, r.broken.Remedy)
		return false
	}
	var empty []string
	for _, c := range t.Layout.Columns {
		if c.Required && row.Text(c.Name) == "" {
			empty = append(empty, c.Name)
		}
	}
	// Some programs leave out the empty cells at a row's end.
	short := t.book == nil && len(r.cells) < t.width && (empty != nil || r.unended)
	counts := func() string {
		return fmt.Sprintf("this row has %d cells and the header has %d", len(r.cells), t.width)
	}
	switch {
	case empty != nil && isTotal(r.cells):
		t.Notes = append(t.Notes, fmt.Sprintf("row %d is a total and was ignored", r.number))
	case len(r.cells) > t.width && t.book != nil:
		t.Fail(r.number, "", counts(), "give the last column a heading, or empty it")
	case len(r.cells) > t.width:
		t.Fail(r.number, "", counts(), fmt.Sprintf("put double quotes around a cell that has %q in it", t.separator))
	case short:
		t.Fail(r.number, "", counts(), "complete the row, or put double quotes around a cell that has a line break in it")
	default:
		for _, column := range empty {
			row.Fail(column, "the cell is empty", "fill it in")
		}
		return true
	}
	return false
}

func isBlank(cells []string) bool { return firstFilled(cells) == "" }

func firstFilled(cells []string) string {
	for _, cell := range cells {
		if cell = trim(cell); cell != "" {
			return cell
		}
	}
	return ""
}

func isTotal(cells []string) bool {
	return slices.Contains([]string{"total", "totals", "subtotal", "grandtotal", "sum", "المجموع", "الإجمالي"}, key(firstFilled(cells)))
}
