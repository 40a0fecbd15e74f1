// Package needtable posts the needs in a spreadsheet, a row a need.
package needtable

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

func weight(name string, aliases ...string) table.Column {
	return table.Column{Name: name, Aliases: aliases, Type: table.Number, Units: []string{"kg"}}
}

var layout = table.Layout{Name: "needs", Columns: []table.Column{
	{Name: "org", Aliases: []string{"organization"}, Required: true},
	{Name: "from", Type: table.Date, Required: true},
	{Name: "to", Type: table.Date},
	weight("ambient_kg", "ambient"), weight("chilled_kg", "chilled"), weight("frozen_kg", "frozen"), weight("hot_held_kg", "hot_held", "hot"),
	weight("chilled_room_kg", "chilled_room"), weight("frozen_room_kg", "frozen_room"),
	{Name: "hours", Required: true},
	{Name: "days", Type: table.Word},
	{Name: "note"},
}}

// A Result is the needs that were posted, and what the reader left out or guessed.
type Result struct {
	Posted []rescue.Posted[allocation.Need] `json:"needs"`
	Notes  []string                         `json:"notes"`
}

// Import posts every row, or none. What is wrong with the file is a *table.Problems.
func Import(d *rescue.Desk, name string, r io.Reader, options table.Options) (result Result, _ error) {
	t, err := table.Open(name, r, options, &layout)
	if err != nil {
		return result, err
	}
	defer t.Close()
	err = d.Together(func() error {
		rows := map[string]int{} // by the id of their need
		for row := range t.Rows() {
			need, err := read(&d.View, row)
			if row.Failed() {
				continue
			}
			var posted rescue.Posted[allocation.Need]
			if err == nil {
				posted, err = rescue.Post(d, need)
			}
			if refusal, ok := errors.AsType[*rescue.Error](err); ok {
				row.Fail(column(refusal.Pointer), refusal.Detail, "")
				continue
			} else if err != nil {
				return err
			}
			for _, id := range posted.Replaced {
				if rows[id] != 0 {
					row.Fail("from", "this period overlaps that of the same site in row "+strconv.Itoa(rows[id]), "keep one of the rows, or change the dates")
				}
			}
			if rows[posted.Doc.ID] == 0 {
				rows[posted.Doc.ID], result.Posted = row.Line, append(result.Posted, posted)
			}
		}
		if len(rows) == 0 && t.Err() == nil {
			t.Fail(0, "", "there is a header but no need", "add a row for each site")
		}
		return t.Err()
	})
	result.Notes = t.Notes
	return result, err
}

func read(v *rescue.View, row *table.Row) (allocation.Need, error) {
	n := allocation.Need{
		Kind: allocation.KindNeed, Org: strings.ToLower(table.Plain(row.Text("org"))), Note: row.Text("note"),
		Hours: allocation.SplitHours(table.Plain(row.Text("hours"))), Days: table.Choices(row, "days", allocation.Day("").Values()),
	}
	for _, s := range humanitarian.Storage("").Values() {
		if kg, given := row.Number(string(s) + "_kg"); given {
			n.Kg.Set(s, kg)
		}
	}
	if kg, given := row.Number("chilled_room_kg"); given {
		n.ColdCapacity.Chilled = &kg
	}
	if kg, given := row.Number("frozen_room_kg"); given {
		n.ColdCapacity.Frozen = &kg
	}
	var err error
	n.Window, err = v.Period(row.Date("from"), row.Date("to"))
	return n, err
}

// column returns the one that a place in a need was read from.
func column(pointer string) string {
	member, rest, _ := strings.Cut(strings.TrimPrefix(pointer, "/"), "/")
	switch {
	case member == "kg" && rest == "":
		return "ambient_kg"
	case member == "kg":
		return rest + "_kg"
	case member == "coldCapacityKg":
		return rest + "_room_kg"
	case member == "window":
		return rest
	case member == "":
		return "org"
	}
	return member
}
