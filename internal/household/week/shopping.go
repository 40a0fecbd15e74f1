package week

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// A List is what to buy, the soonest needed first.
type List struct {
	Lines []Line `json:"lines"`
	Cost  *Cost  `json:"cost,omitzero"`
}

// A Line is one form of one food, in one kind of unit.
type Line struct {
	IngredientID string           `json:"ingredientId"`
	Names        document.LangMap `json:"names"`
	// Qty is left out if nobody knows the amount.
	Qty *recipe.Quantity `json:"qty,omitzero"`
	// NeededOn is the day of the first meal that lacks it, if any does.
	NeededOn pantry.Date `json:"neededOn,omitzero" format:"date"`
	// Reorder says that the pantry asks for it.
	Reorder bool            `json:"reorder,omitzero"`
	Cost    *document.Money `json:"cost,omitzero"`
}

// A basket sums shortages.
type basket []*basketLine

type basketLine struct {
	pantry.Shortage
	// form is what tells soaked chickpeas from dry ones.
	form     string
	neededOn pantry.Date
	reorder  bool
}

// add takes a meal's shortage or, with no day, a reorder. A reorder is for the
// shelf, and comes on top of what the meals need.
func (b *basket) add(short pantry.Shortage, day pantry.Date) {
	line := &basketLine{Shortage: short, form: short.Key}
	line.Qty = inShopUnit(short.Qty)
	if english, known := ingredient.English(short.IngredientID[strings.LastIndexByte(short.IngredientID, '.')+1:]); known {
		line.form, line.Names = english, ingredient.Names(&recipe.Ingredient{IngredientID: short.IngredientID})
	}
	if at := slices.IndexFunc(*b, line.sumsWith); at < 0 {
		*b = append(*b, line)
	} else if more := line.Qty; more != nil {
		line = (*b)[at]
		line.Qty.Value += more.Value
	} else {
		line = (*b)[at]
	}
	line.neededOn, line.reorder = cmp.Or(line.neededOn, day), line.reorder || day == ""
}

func (l *basketLine) sumsWith(other *basketLine) bool {
	if l.form != other.form || l.Qty == nil || other.Qty == nil {
		return l.form == other.form && l.Qty == other.Qty
	}
	return l.Qty.Unit == other.Qty.Unit
}

// inShopUnit returns a copy in grams or millilitres, if the amount is either.
func inShopUnit(qty *recipe.Quantity) *recipe.Quantity {
	if qty == nil {
		return nil
	}
	sold := recipe.Quantity{Value: qty.Value, Unit: qty.Unit, MassPerPiece: qty.MassPerPiece, DensityGPerMl: qty.DensityGPerMl}
	for _, unit := range []recipe.Unit{recipe.Gram, recipe.Millilitre} {
		if value, err := recipe.Convert(qty.Value, string(qty.Unit), string(unit), nil); err == nil {
			sold.Value, sold.Unit = value, unit
		}
	}
	return &sold
}

// roundUp makes the amount one that can be bought, and returns the line.
func (l *basketLine) roundUp() Line {
	line := Line{IngredientID: l.IngredientID, Names: l.Names, NeededOn: l.neededOn, Reorder: l.reorder}
	if l.Qty != nil {
		// Nobody sells half an egg, and a crumb over is only rounding.
		const crumb = 1e-3
		l.Qty.Value = max(math.Ceil(l.Qty.Value-crumb), 1)
		line.Qty = &recipe.Quantity{Value: l.Qty.Value, Unit: l.Qty.Unit}
	}
	return line
}

// LinesOf is the shopping for one dish, with no days and no prices.
func LinesOf(short []pantry.Shortage) (lines []Line) {
	var b basket
	for _, s := range short {
		b.add(s, "")
	}
	for _, l := range b {
		l.reorder = false
		lines = append(lines, l.roundUp())
	}
	return lines
}

func (b basket) list(t *till) *List {
	var all tally
	list := &List{Lines: []Line{}}
	for _, l := range b {
		line := l.roundUp()
		price := t.price(l.Shortage)
		price.sum = price.sum.Round(2) // so that the lines add up to the total
		all, line.Cost = all.plus(price), t.cost(price).Priced
		list.Lines = append(list.Lines, line)
	}
	list.Cost = t.cost(all)
	return list
}

// ForEveryone takes out the money.
func (l *List) ForEveryone() {
	l.Cost = nil
	for i := range l.Lines {
		l.Lines[i].Cost = nil
	}
}

// Amount is in a cook's words, and empty if nobody knows it.
func Amount(qty *recipe.Quantity, lang string) string {
	if qty == nil {
		return ""
	}
	return ingredient.Amount(&recipe.Recipe{}, &recipe.Ingredient{Qty: *qty}, lang).Text
}
