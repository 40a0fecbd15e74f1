package week

import (
	"io"
	"strconv"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

var listLayout = table.Layout{Name: "shopping", Columns: []table.Column{
	{Name: "food"}, {Name: "amount", Type: table.Number}, {Name: "unit"}, {Name: "needed_on"}, {Name: "reorder"}, {Name: "cost", Type: table.Number}, {Name: "currency"},
}}

// WriteCSV leaves a cell empty for what is unknown. No food's name becomes a formula.
func (l *List) WriteCSV(w io.Writer, lang string) error {
	return table.Write(w, table.CSV, &listLayout, func(yield func([]string) bool) {
		for _, line := range l.Lines {
			var amount, unit, reorder, cost, currency string
			if line.Qty != nil {
				amount, unit = strconv.FormatFloat(line.Qty.Value, 'f', -1, 64), string(line.Qty.Unit)
			}
			if line.Reorder {
				reorder = "yes"
			}
			if line.Cost != nil {
				cost, currency = line.Cost.Amount, line.Cost.Currency
			}
			if !yield([]string{ingredient.Pick(line.Names, lang).Text, amount, unit, string(line.NeededOn), reorder, cost, currency}) {
				return
			}
		}
	})
}
