package pantry

import (
	"fmt"
	"regexp"

	"github.com/cookwala/cookwala/internal/cookbook/wording"
	"github.com/cookwala/cookwala/recipe"
)

// thousands is a kilo in one country and a gram in another.
var thousands = regexp.MustCompile(`(?:^|\D)[1-9]\d{0,2},\d{3}(?:\D|$)`)

// ParseAmount reads an amount as a recipe would give it, in English or Arabic:
// "500g", "1½ litres", "2 lb" or, for pieces, "6".
func ParseAmount(text string) (recipe.Quantity, error) {
	amount := wording.ParseAmount(text)
	switch {
	case thousands.MatchString(text):
		return recipe.Quantity{}, fmt.Errorf("the comma in %.40q could be a decimal point; leave it out, or write a point", text)
	case amount == nil || amount.Max > amount.Min:
		return recipe.Quantity{}, fmt.Errorf("%.40q is no amount; write one such as 500g, 1.5l, 2lb or 6", text)
	case amount.Of != "":
		return recipe.Quantity{}, fmt.Errorf("%.40q could be any amount; give what they hold, such as 2x400g, or only their number", text)
	}
	q := recipe.Quantity{Value: amount.Min, Unit: amount.Unit}
	return q, checkAmount(q)
}
