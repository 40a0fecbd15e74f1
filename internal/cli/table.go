package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/cookwala/cookwala/document"
)

// A table is rows of cells, separated by tabs, to be lined up in columns.
type table []string

func (t *table) row(format string, args ...any) { *t = append(*t, fmt.Sprintf(format, args...)) }

// printableRow adds a row of cells that may hold any text.
func (t *table) printableRow(cells ...string) {
	for i, cell := range cells {
		cells[i] = document.Printable(cell)
	}
	*t = append(*t, strings.Join(cells, "\t"))
}

func (t table) String() string {
	var padded, text strings.Builder
	w := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	for _, row := range t {
		fmt.Fprintln(w, row)
	}
	w.Flush()
	for line := range strings.Lines(padded.String()) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n") // an empty last cell leaves padding
	}
	return text.String()
}
