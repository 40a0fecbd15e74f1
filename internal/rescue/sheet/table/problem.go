package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/cookwala/cookwala/document"
)

// maxProblems is where reading stops: more would repeat the same mistakes.
const maxProblems = 1000

// A Problem is something wrong with a cell, a row or the whole file.
type Problem struct {
	File string `json:"file"`
	// Row is the number that a spreadsheet shows.
	Row    int    `json:"row,omitzero"`
	Column string `json:"column,omitzero"`
	// Cell is like H3.
	Cell    string `json:"cell,omitzero"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitzero"`
	// Option is the flag that would settle it, if one would.
	Option string `json:"option,omitzero"`
}

// The flags that a command gives for its Options, since remedies name them.
const (
	OrderFlag = "date-order"
	ZoneFlag  = "zone"
	MarkFlag  = "decimal"
	SheetFlag = "tab"
)

// Error returns one line that is safe to print.
func (p Problem) Error() string {
	line := p.File
	if p.Row > 0 {
		line += fmt.Sprintf(": row %d", p.Row)
	}
	if p.Column != "" {
		line += ", column " + p.Column
	}
	if p.Cell != "" {
		line += " (" + p.Cell + ")"
	}
	if line += ": " + p.Message; p.Remedy != "" {
		line += " (" + p.Remedy + ")"
	}
	return document.Printable(line)
}

// Problems are all that is wrong with a table, from the top down.
type Problems struct {
	List []Problem `json:"problems"`
	// Truncated says that there are more than are listed.
	Truncated bool `json:"truncated,omitzero"`
}

func (p *Problems) Error() string {
	lines := make([]string, len(p.List))
	for i, problem := range p.List {
		lines[i] = problem.Error()
	}
	if p.Truncated {
		lines = append(lines, fmt.Sprintf("stopped after %d problems", len(p.List)))
	}
	return strings.Join(lines, "\n")
}

// Fail records a problem. Row 0 is the whole file, and column "" the whole row.
func (t *Table) Fail(row int, column, message, remedy string) {
	t.add(Problem{Row: row, Column: column, Message: message, Remedy: remedy})
}

func (t *Table) add(p Problem) {
	if len(t.problems.List) == maxProblems {
		t.problems.Truncated = true
		return
	}
	t.problems.List = append(t.problems.List, t.Place(p))
}

// Place fills in a problem's file and cell, and does not record it.
func (t *Table) Place(p Problem) Problem {
	p.File = t.name
	if at, ok := t.place[p.Column]; ok && p.Row > 0 {
		p.Cell = fmt.Sprint(letters(at.index), p.Row)
	}
	return p
}

// Full reports whether more problems would go unlisted.
func (t *Table) Full() bool { return t.problems.Truncated }

// Err returns the *Problems so far, or nil.
func (t *Table) Err() error {
	if t.problems.List == nil {
		return nil
	}
	slices.SortStableFunc(t.problems.List, func(a, b Problem) int { return cmp.Compare(a.Row, b.Row) })
	return &t.problems
}

// letters is a spreadsheet's name for a column.
func letters(index int) string {
	name, _ := excelize.ColumnNumberToName(index + 1) // maxColumns keeps it in range
	return name
}
