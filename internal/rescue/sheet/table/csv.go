package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cookwala/cookwala/internal/plaintext/csvrow"
)

// maxLine keeps a line of nothing but separators from being split.
const maxLine = 64 << 10

var tooWide = &Problem{Message: fmt.Sprintf("this row has more than the limit of %d cells", maxColumns), Remedy: "delete the columns that are not needed"}

// openText takes the separator that reveals the best header.
func (t *Table) openText(text string, layouts []*Layout) {
	text = strings.TrimSuffix(text, "\x1A")
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(line) > maxLine {
			t.Fail(number, "", fmt.Sprintf("this line is longer than the limit of %d KiB", maxLine>>10), "save the table as CSV or xlsx")
			return
		}
	}
	for _, separator := range ",;\t|؛" {
		g := textGrid(text, separator)
		if h := findHeader(g, layouts); len(h.place) > len(t.place) {
			t.grid, t.header, t.separator = g, h, separator
		}
	}
}

func textGrid(text string, separator rune) grid {
	reader := func(text string) csvrow.Reader {
		r := csvrow.NewReader(text, separator)
		r.ReuseRecord, r.TrimLeadingSpace = true, separator != '\t'
		return r
	}
	return func(yield func(record) bool) {
		rows := reader(text)
		for number := 1; ; number++ {
			start := rows.InputOffset()
			cells, err := rows.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			// The reader skips empty lines, which a spreadsheet counts.
			source := text[start:rows.InputOffset()]
			line := strings.TrimLeft(source, "\n")
			number += len(source) - len(line)
			// A lenient reader would let an unclosed quote swallow the rows below,
			// so it gets only the one line that has a 12" pizza.
			if errors.Is(err, csv.ErrBareQuote) {
				lenient := reader(line)
				lenient.LazyQuotes = true
				if cells, err = lenient.Read(); err == nil && strings.HasSuffix(cells[len(cells)-1], "\n") {
					err = csv.ErrQuote
				}
			}
			r := record{number: number, cells: cells, unended: !strings.HasSuffix(line, "\n")}
			switch {
			case err != nil:
				r.broken = &Problem{Message: "a double quote is not closed", Remedy: `close it, and write a quote inside a quoted cell as ""`}
			case len(cells) > maxColumns:
				r.broken = tooWide
			}
			if !yield(r) || errors.Is(err, csvrow.ErrEndless) {
				return
			}
		}
	}
}
