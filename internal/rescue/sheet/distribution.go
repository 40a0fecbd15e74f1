package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

func readDistribution(rows []*table.Row) *entry {
	row := rows[0]
	for _, again := range rows[1:] {
		again.Fail("distribution_id", fmt.Sprintf("row %d has this id already", row.Line), "a distribution is one row: delete this one, or give it an id of its own")
	}
	d := &humanitarian.Distribution{
		Profile: humanitarian.Profile, Kind: humanitarian.KindDistribution,
		ID:               id(row, "distribution_id"),
		Org:              id(row, "org"),
		Site:             readSite(rows[:1]),
		Date:             row.Date("date"),
		Form:             table.Choice(row, "form", humanitarian.Form("").Values()),
		KgUsed:           optional(row.Number("kg_used")),
		KgRescuedUsed:    optional(row.Number("kg_rescued_used")),
		VolunteerMinutes: optional(row.Count("volunteer_minutes")),
		SafetyIncidents:  optional(row.Count("safety_incidents")),
		Audiences:        table.Choices(row, "x_audiences", humanitarian.Everyone.Values()),
		Note:             row.Text("x_note"),
	}
	d.Meals, _ = row.Count("meals")
	d.Offers = slices.Collect(strings.FieldsFuncSeq(id(row, "x_offers"), func(r rune) bool { return strings.ContainsRune("|,; ", r) }))
	people := humanitarian.People{Total: count(row, "people_total"), Children: count(row, "children"), Adults: count(row, "adults"), OlderAdults: count(row, "older_adults")}
	d.People = optional(people, people != humanitarian.People{})
	cost := humanitarian.Cost{Food: money(row, "food_cost"), Transport: money(row, "transport_cost"), Staff: money(row, "x_staff_cost"), Energy: money(row, "x_energy_cost")}
	d.Cost = optional(cost, cost != humanitarian.Cost{})
	return &entry{doc: d, rows: rows}
}

func count(row *table.Row, column string) humanitarian.Count {
	if strings.ReplaceAll(table.Plain(row.Text(column)), " ", "") == humanitarian.Few.String() {
		return humanitarian.Few
	}
	if n, given := row.Count(column); given {
		return humanitarian.CountOf(n)
	}
	return 0
}

func money(row *table.Row, column string) *humanitarian.Money {
	amount := row.Decimal(column)
	if amount == "" {
		return nil
	}
	if row.Text("currency") == "" {
		row.Fail("currency", "a cost needs its currency", "write a code such as EGP")
	}
	return &humanitarian.Money{Amount: withCents(amount), Currency: code(row, "currency")}
}

// withCents spells an amount in one way, since a spreadsheet saves 2140.00 as 2140.
func withCents(amount string) string {
	exact, err := decimal.NewFromString(amount)
	switch {
	case err != nil:
		return amount
	case exact.Round(2).Equal(exact):
		return exact.StringFixed(2)
	}
	return exact.String()
}

// distributionRows leaves out a cost that is in several currencies, as a row has one.
func distributionRows(d *humanitarian.Distribution) [][]string {
	people, cost := cmp.Or(d.People, new(humanitarian.People)), cmp.Or(d.Cost, new(humanitarian.Cost))
	var amounts [4]string
	var currency string
	for i, part := range []*humanitarian.Money{cost.Food, cost.Transport, cost.Staff, cost.Energy} {
		if part == nil {
			continue
		}
		if currency != "" && currency != part.Currency {
			amounts, currency = [4]string{}, ""
			break
		}
		amounts[i], currency = withCents(part.Amount), part.Currency
	}
	return [][]string{slices.Concat([]string{d.ID, d.Org}, siteCells(&d.Site), []string{
		d.Date, string(d.Form), strconv.Itoa(d.Meals),
		people.Total.String(), people.Children.String(), people.Adults.String(), cmp.Or(people.OlderAdults, people.Elderly).String(),
		optionalCell(d.KgUsed), optionalCell(d.KgRescuedUsed), amounts[0], amounts[1], currency, optionalCell(d.VolunteerMinutes), optionalCell(d.SafetyIncidents),
		amounts[2], amounts[3], list(d.Offers), list(d.Audiences), d.Note,
	})}
}
