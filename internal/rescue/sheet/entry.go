package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

// An entry is one document, and the rows that it was made of.
type entry struct {
	// doc points to an Offer, a Handover or a Distribution.
	doc  any
	rows []*table.Row
	// lines and readings have the row of each of the document's.
	lines, readings []*table.Row

	warnings []document.Problem
	// Vetting adds to the warnings, and sets these.
	refusal error
	keep    func(*rescue.Desk) (kept, error)
}

// doubt warns of a member of item i.
func (e *entry) doubt(i int, member, message, remedy string) {
	e.warnings = append(e.warnings, document.Problem{Pointer: document.Pointer("items", i, member), Message: message, Suggestion: remedy})
}

func (e *entry) failed() bool { return slices.ContainsFunc(e.rows, (*table.Row).Failed) }

// columnOf has the members whose column has another name.
var columnOf = map[string]string{
	"donor": "donor_org", "offer": "offer_id", "from": "from_org", "to": "to_org", "leg": "x_leg", "siteName": "site_name",
	"window": "available_to", "items": "item", "name": "item", "x-lot": "x_lot", "cookedAt": "x_cooked_at", "dateMark": "date",
	"lines": "kg_accepted", "kgAccepted": "kg_accepted", "kgRejected": "kg_rejected", "readings": "temp_c", "tempC": "temp_c",
	"kgUsed": "kg_used", "kgRescuedUsed": "kg_rescued_used", "offers": "x_offers", "people": "people_total",
	"food": "food_cost", "transport": "transport_cost", "staff": "x_staff_cost", "energy": "x_energy_cost",
}

// locate returns the cell that a member of the document came from. The column is
// "" if there is no one cell.
func (e *entry) locate(t *Template, pointer string) (row *table.Row, column string) {
	row, parent := e.rows[0], ""
	for member := range strings.SplitSeq(pointer, "/") {
		from := e.lines
		if parent == "readings" {
			from = e.readings
		}
		i, err := strconv.Atoi(member)
		switch {
		case err == nil && slices.Contains([]string{"items", "lines", "readings"}, parent) && i < len(from):
			row = from[i]
		case member == "id":
			column = t.Columns[0].Name
		case member == "lineId":
			column = t.first("item_line", "x_line")
		default:
			column = t.first(columnOf[member], member, ours+member, column)
		}
		parent = member
	}
	// What the rows share may be written in any of them.
	if i := slices.IndexFunc(e.rows, func(r *table.Row) bool { return r.Text(column) != "" }); row == e.rows[0] && i > 0 && !strings.ContainsAny(pointer, "0123456789") {
		row = e.rows[i]
	}
	return row, column
}

// first returns the first of names that is a column, or "".
func (t *Template) first(names ...string) string {
	for _, name := range names {
		if slices.ContainsFunc(t.Columns, func(c table.Column) bool { return c.Name == name }) {
			return name
		}
	}
	return ""
}

// shared reads a column that is about the whole document. Its rows have to agree,
// or be empty.
func shared[T comparable](rows []*table.Row, column string, read func(*table.Row, string) T) (value T) {
	var none T
	var source *table.Row
	for _, row := range rows {
		switch v := read(row, column); {
		case v == none || v == value:
		case source == nil:
			value, source = v, row
		default:
			row.Fail(column, fmt.Sprintf("row %d has the same id, but %.60q here", source.Line, source.Text(column)), "make the two agree, or give this row an id of its own")
		}
	}
	return value
}

// gathered is the union of the lists in a column.
func gathered[T ~string](rows []*table.Row, column string, values []T) (all []T) {
	for _, row := range rows {
		for _, v := range table.Choices(row, column, values) {
			if !slices.Contains(all, v) {
				all = append(all, v)
			}
		}
	}
	return all
}

// id is lower case, as the standard has every id and organization.
func id(row *table.Row, column string) string { return strings.ToLower(table.Plain(row.Text(column))) }

// lineID undoes a spreadsheet's 4.0.
func lineID(row *table.Row, column string) string {
	return strings.TrimSuffix(id(row, column), ".0")
}

func code(row *table.Row, column string) string {
	return strings.ToUpper(table.Plain(row.Text(column)))
}

func timestamp(row *table.Row, column string) document.Timestamp {
	if at, given := row.Time(column); given {
		return document.Timestamp(at.Format(time.RFC3339Nano))
	}
	return ""
}

// moment spells a timestamp as timestamp would.
func moment(t document.Timestamp) string {
	if at, err := t.Value(); err == nil {
		return at.Format(time.RFC3339Nano)
	}
	return string(t)
}

func optional[T any](value T, given bool) *T {
	if !given {
		return nil
	}
	return &value
}

func readSite(rows []*table.Row) humanitarian.Site {
	return humanitarian.Site{
		Country: shared(rows, "country", code),
		Admin1:  shared(rows, "admin1", (*table.Row).Text),
		Admin2:  shared(rows, "admin2", (*table.Row).Text),
		Name:    shared(rows, "site_name", (*table.Row).Text),
	}
}

func siteCells(s *humanitarian.Site) []string { return []string{s.Country, s.Admin1, s.Admin2, s.Name} }

// wholeLoad is what x_temp_of says of a reading that belongs to no line.
const wholeLoad = "load"

// addReading adds a row's reading, if it has one. Neither its number nor its
// method is ever made up.
func (e *entry) addReading(to *[]humanitarian.Reading, row *table.Row, at document.Timestamp, line string) {
	tempC, given := row.Number("temp_c")
	method := table.Choice(row, "temp_method", humanitarian.Method("").Values())
	if table.Choice(row, "x_temp_of", []string{"line", wholeLoad}) == wholeLoad {
		line = ""
	}
	switch {
	case given && method == "":
		row.Fail("temp_method", "a temperature needs its method", "write probe, infrared, logger or fridge_display")
	case given && method == humanitarian.NotMeasured && tempC != 0: // no rule would look at it
		row.Fail("temp_method", "there is a temperature, but it is said not to be measured", "write how it was taken, or empty temp_c")
	case given:
		*to = append(*to, humanitarian.Reading{At: at, TempC: tempC, Method: method, LineID: line})
		e.readings = append(e.readings, row)
	case method != "" && method != humanitarian.NotMeasured:
		row.Fail("temp_c", "there is a method but no temperature", "write the reading, or empty temp_method")
	}
}

// readingCells gives temp_c, temp_method and x_temp_of for each row that a line
// takes: one for each reading, or else one that is empty. The first line also
// carries the readings that belong to no line.
func readingCells(readings []humanitarian.Reading, line string, first bool) (cells [][3]string) {
	for _, r := range readings {
		if r.Method == humanitarian.NotMeasured {
			r.TempC = 0 // the one filler that an import takes
		}
		switch {
		case r.LineID == line:
			cells = append(cells, [3]string{number(r.TempC), string(r.Method)})
		case r.LineID == "" && first:
			cells = append(cells, [3]string{number(r.TempC), string(r.Method), wholeLoad})
		}
	}
	if cells == nil {
		return make([][3]string, 1)
	}
	return cells
}

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func optionalCell[T int | float64](n *T) string {
	if n == nil {
		return ""
	}
	return number(float64(*n))
}

func list[T ~string](values []T) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = string(v)
	}
	return strings.Join(words, "|")
}

// repeatedLine refuses a second row for a line, unless it only adds a reading.
func repeatedLine(row *table.Row, column string, earlier *table.Row, kg float64) {
	if kg != 0 || row.Text("temp_c") == "" {
		row.Fail(column, fmt.Sprintf("row %d has this line already", earlier.Line), "keep one row; a row that only adds a temperature has 0 kg")
	}
}

// locateFinding returns the row of a finding's line, and the column that the
// rule's name points to. A pack of the operator's may name its rules otherwise.
func (e *entry) locateFinding(t *Template, f humanitarian.Finding) (row *table.Row, column string) {
	row = e.rows[0]
	switch doc := e.doc.(type) {
	case *humanitarian.Offer:
		if i := slices.IndexFunc(doc.Items, func(item humanitarian.Item) bool { return item.LineID == f.LineID }); i >= 0 {
			row = e.lines[i]
		}
	case *humanitarian.Handover:
		if i := slices.IndexFunc(doc.Lines, func(line humanitarian.HandoverLine) bool { return line.LineID == f.LineID }); i >= 0 {
			row = e.lines[i]
		}
	}
	for _, hint := range [][2]string{
		{"chilled", "temp_c"}, {"frozen", "temp_c"}, {"hot_hold", "temp_c"}, {"temp", "temp_c"},
		{"use_by", "date"}, {"best_before", "date"}, {"allergen", "allergens"},
	} {
		if strings.Contains(f.Rule, hint[0]) {
			column = hint[1]
		}
	}
	return row, t.first(column, "item", "item_line")
}
