package sheet

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/perishable"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

// noAllergens is for a label that lists none. An empty cell says nothing.
const noAllergens humanitarian.Allergen = "none"

func readOffer(rows []*table.Row) *entry {
	o := &humanitarian.Offer{
		Profile: humanitarian.Profile, Kind: humanitarian.KindOffer,
		ID:     id(rows[0], "offer_id"),
		Donor:  shared(rows, "donor_org", id),
		Site:   readSite(rows),
		Window: humanitarian.Window{From: shared(rows, "available_from", timestamp), To: shared(rows, "available_to", timestamp)},
		Needs:  gathered(rows, "needs", humanitarian.PickupNeed("").Values()),
		State:  humanitarian.Offered, Version: 1,
	}
	e := &entry{doc: o, rows: rows}
	var notes []string
	rowOf := map[string]*table.Row{}
	for _, row := range rows {
		item := readItem(row)
		item.LineID = cmp.Or(item.LineID, strconv.Itoa(len(o.Items)+1))
		if earlier := rowOf[item.LineID]; earlier != nil {
			repeatedLine(row, "x_line", earlier, item.Kg)
		} else {
			e.query(o.Items, item)
			o.Items, e.lines, rowOf[item.LineID] = append(o.Items, item), append(e.lines, row), row
		}
		e.addReading(&o.Readings, row, o.Window.From, item.LineID)
		// People write a note beside the item that it is about.
		if note := row.Text("note"); note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	o.Note = strings.Join(notes, "; ")
	return e
}

// query warns of an item that is valid, but likely a slip.
func (e *entry) query(earlier []humanitarian.Item, item humanitarian.Item) {
	if item.Storage == humanitarian.Ambient && item.CookedAt == "" && perishable.InName(item.Name) != nil {
		e.doubt(len(earlier), "storage", fmt.Sprintf("%.80q is not safe at room temperature, going by its name", item.Name),
			"correct the storage, give x_cooked_at, or name it as tinned, dried or UHT")
	}
	// Only the row above is compared, so that a long offer takes no longer a row.
	if n := len(earlier); n > 0 {
		above := earlier[n-1]
		if above.LineID = item.LineID; reflect.DeepEqual(above, item) {
			e.doubt(n, "name", fmt.Sprintf("row %d has the same item, and both count", e.lines[n-1].Line), "delete one if it is a copy")
		}
	}
}

func readItem(row *table.Row) humanitarian.Item {
	item := humanitarian.Item{
		LineID:      lineID(row, "x_line"),
		Name:        row.Text("item"),
		Storage:     table.Choice(row, "storage", humanitarian.Storage("").Values()),
		Allergens:   table.Choices(row, "allergens", append(humanitarian.Allergen("").Values(), noAllergens)),
		Lot:         row.Text("x_lot"),
		Cooked:      table.Choice(row, "x_cooked", []string{"yes", "no"}) == "yes",
		CookedAt:    timestamp(row, "x_cooked_at"),
		FoodClasses: table.Choices(row, "x_food_classes", humanitarian.FoodClass("").Values()),
	}
	item.Kg, _ = row.Number("kg")
	if slices.Contains(item.Allergens, noAllergens) {
		if item.Allergens = item.Allergens[1:]; len(item.Allergens) > 0 {
			row.Fail("allergens", "none stands beside an allergen", "remove one of the two")
		}
	}
	mark := humanitarian.DateMark{Kind: table.Choice(row, "date_kind", []string{"use_by", "best_before", "cooked_on", "none"}), Date: row.Date("date")}
	switch {
	case mark.Date != "" && mark.Kind == "":
		row.Fail("date_kind", "a date needs its kind", "write use_by, best_before or cooked_on")
	case mark.Date != "":
		item.DateMark = &mark
	case mark.Kind != "" && mark.Kind != "none":
		row.Fail("date", "there is a kind of date but no date", "write the date, or empty date_kind")
	}
	return item
}

func offerRows(o *humanitarian.Offer) (rows [][]string) {
	for i, item := range o.Items {
		mark := cmp.Or(item.DateMark, new(humanitarian.DateMark))
		kg, allergens, cooked := number(item.Kg), list(item.Allergens), ""
		if item.Allergens != nil {
			allergens = cmp.Or(allergens, string(noAllergens))
		}
		if item.Cooked {
			cooked = "yes"
		}
		for _, reading := range readingCells(o.Readings, o.LineID(i), i == 0) {
			rows = append(rows, slices.Concat([]string{o.ID, o.Donor}, siteCells(&o.Site), []string{
				item.Name, kg, string(item.Storage), mark.Kind, mark.Date, allergens, reading[0], reading[1],
				moment(o.Window.From), moment(o.Window.To), list(o.Needs), o.Note,
				o.LineID(i), item.Lot, cooked, moment(item.CookedAt), list(item.FoodClasses), reading[2], string(o.State), o.RemainderOf,
			}))
			kg = "0"
		}
	}
	return rows
}
