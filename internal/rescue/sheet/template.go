// Package sheet turns the Humanitarian Profile's three spreadsheet templates
// into documents and back, and brings them into a program all or none.
package sheet

import (
	"io"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

// A Template is one kind of sheet. Its first column is the document's id.
type Template struct {
	table.Layout
	// read makes one document of the rows that share an id.
	read func(rows []*table.Row) *entry
	keeper
}

// ours starts the name of a column that the standard's template lacks. They carry
// what would otherwise be lost in an export, and no sheet needs them.
const ours = "x_"

var (
	kilograms = []string{"kg", "kgs", "kilo", "kilos", "kilograms", "كجم", "كغ", "كيلو"}

	siteColumns = []table.Column{
		{Name: "country", Tag: "#country+code", Required: true},
		{Name: "admin1", Tag: "#adm1+name", Required: true},
		{Name: "admin2", Tag: "#adm2+name"},
		{Name: "site_name", Tag: "#loc+name"},
	}
	readingColumns = []table.Column{
		{Name: "temp_c", Tag: "#x_temp+c", Type: table.Number, Units: []string{"°C", "C", "° C", "°", "°م"}},
		{Name: "temp_method", Tag: "#x_temp+method", Type: table.Word},
	}
	readingOfColumn = table.Column{Name: "x_temp_of", Tag: "#x_temp+scope", Type: table.Word}
	audiencesColumn = table.Column{Name: "x_audiences", Tag: "#x_audiences", Type: table.Word}
	noteColumn      = table.Column{Name: "x_note", Tag: "#x_note"}
)

// Offers has a row for each item.
var Offers = &Template{read: readOffer, keeper: offers, Layout: table.Layout{Name: "offers", Columns: slices.Concat(
	[]table.Column{
		{Name: "offer_id", Tag: "#x_offer", Required: true},
		{Name: "donor_org", Tag: "#org+donor", Required: true},
	},
	siteColumns,
	[]table.Column{
		{Name: "item", Tag: "#item+name", Required: true},
		{Name: "kg", Tag: "#value+kg", Type: table.Number, Units: kilograms, Required: true},
		{Name: "storage", Tag: "#x_storage", Type: table.Word, Required: true},
		{Name: "date_kind", Tag: "#x_date+kind", Type: table.Word},
		{Name: "date", Tag: "#date", Type: table.Date},
		{Name: "allergens", Tag: "#x_allergens", Type: table.Word},
	},
	readingColumns,
	[]table.Column{
		{Name: "available_from", Tag: "#date+start", Type: table.Time, Required: true},
		{Name: "available_to", Tag: "#date+end", Type: table.Time, Required: true},
		{Name: "needs", Tag: "#x_needs", Type: table.Word},
		{Name: "note", Tag: "#description"},
		{Name: "x_line", Tag: "#x_line"},
		{Name: "x_lot", Tag: "#x_lot"},
		{Name: "x_cooked", Tag: "#x_cooked", Type: table.Word},
		{Name: "x_cooked_at", Tag: "#date+cooked", Type: table.Time},
		{Name: "x_food_classes", Tag: "#x_food_classes", Type: table.Word},
		readingOfColumn,
		// These two are the program's to say, and are not read.
		{Name: "x_state", Tag: "#x_state"},
		{Name: "x_remainder_of", Tag: "#x_remainder_of"},
	},
)}}

// Handovers has a row for each line.
var Handovers = &Template{read: readHandover, keeper: handovers, Layout: table.Layout{Name: "handovers", Columns: slices.Concat(
	[]table.Column{
		{Name: "handover_id", Tag: "#x_handover", Required: true},
		{Name: "offer_id", Tag: "#x_offer", Required: true},
		{Name: "from_org", Tag: "#org+from", Required: true},
		{Name: "to_org", Tag: "#org+to", Required: true},
		{Name: "at", Tag: "#date", Type: table.Time, Required: true},
		{Name: "item_line", Tag: "#x_line", Required: true},
		{Name: "kg_accepted", Tag: "#value+kg+accepted", Type: table.Number, Units: kilograms, Required: true},
		{Name: "kg_rejected", Tag: "#value+kg+rejected", Type: table.Number, Units: kilograms},
		{Name: "reason", Tag: "#x_reason", Type: table.Word},
	},
	readingColumns,
	[]table.Column{
		{Name: "checked_by", Tag: "#x_checker+role", Type: table.Word},
		{Name: "x_leg", Tag: "#x_leg", Type: table.Number},
		readingOfColumn, audiencesColumn, noteColumn,
	},
)}}

// Distributions has a row for each site and day.
var Distributions = &Template{read: readDistribution, keeper: distributions, Layout: table.Layout{Name: "distributions", Columns: slices.Concat(
	[]table.Column{
		{Name: "distribution_id", Tag: "#x_distribution", Required: true},
		{Name: "org", Tag: "#org", Required: true},
	},
	siteColumns,
	[]table.Column{
		{Name: "date", Tag: "#date", Type: table.Date, Required: true},
		{Name: "form", Tag: "#x_form", Type: table.Word},
		{Name: "meals", Tag: "#value+meals", Type: table.Number, Required: true},
		{Name: "people_total", Tag: "#reached+total", Type: table.Number},
		{Name: "children", Tag: "#reached+children", Type: table.Number},
		{Name: "adults", Tag: "#reached+adults", Type: table.Number},
		{Name: "older_adults", Tag: "#reached+older_adults", Aliases: []string{"elderly", "#reached+elderly"}, Type: table.Number},
		{Name: "kg_used", Tag: "#value+kg", Type: table.Number, Units: kilograms},
		{Name: "kg_rescued_used", Tag: "#value+kg+rescued", Type: table.Number, Units: kilograms},
		{Name: "food_cost", Tag: "#value+cost+food", Type: table.Number},
		{Name: "transport_cost", Tag: "#value+cost+transport", Type: table.Number},
		{Name: "currency", Tag: "#currency", Type: table.Word},
		{Name: "volunteer_minutes", Tag: "#x_volunteer+minutes", Type: table.Number, Units: []string{"min", "mins", "minutes"}},
		{Name: "safety_incidents", Tag: "#x_incidents", Type: table.Number},
		{Name: "x_staff_cost", Tag: "#value+cost+staff", Type: table.Number},
		{Name: "x_energy_cost", Tag: "#value+cost+energy", Type: table.Number},
		{Name: "x_offers", Tag: "#x_offers"},
		audiencesColumn, noteColumn,
	},
)}}

// Templates lists them in the order in which they have to be imported.
var Templates = []*Template{Offers, Handovers, Distributions}

// Named returns the template with a name, in the plural or not, or nil.
func Named(name string) *Template {
	for _, t := range Templates {
		if name == t.Name || name+"s" == t.Name {
			return t
		}
	}
	return nil
}

// WriteBlank writes the standard's columns, with no rows.
func (t *Template) WriteBlank(w io.Writer, format table.Format) error {
	blank := table.Layout{Name: t.Name, Columns: slices.DeleteFunc(slices.Clone(t.Columns), func(c table.Column) bool { return strings.HasPrefix(c.Name, ours) })}
	return table.Write(w, format, &blank, slices.Values([][]string{}))
}
