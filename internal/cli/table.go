package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// A table is rows of cells, separated by tabs, to be lined up in columns.
type table []string

func (t *table) row(format string, args ...any) { *t = append(*t, fmt.Sprintf(format, args...)) }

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
