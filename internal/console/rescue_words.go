package console

import (
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// terms has the words for the Humanitarian Profile's values, by what they are values of.
var terms = map[string]map[string]string{
	"storage": {"ambient": msg("Room temperature"), "chilled": msg("Chilled"), "frozen": msg("Frozen"), "hot_held": msg("Kept hot")},
	"state": {
		"offered": msg("On offer"), "claimed": msg("Claimed"), "collected": msg("On its way"), "delivered": msg("Delivered"),
		"distributed": msg("Served"), "expired": msg("Expired"), "withdrawn": msg("Withdrawn"), "rejected": msg("Turned away"),
	},
	"reason": {
		"temp_out_of_range": msg("Too warm or too cold"), "past_use_by": msg("Past its use-by date"), "packaging_damaged": msg("Damaged packaging"),
		"allergen_unlabelled": msg("No allergen label"), "quantity_mismatch": msg("Wrong quantity"), "pests_or_contamination": msg("Pests or dirt"),
		"no_capacity": msg("No room for it"), "no_transport": msg("No transport"), "arrived_late": msg("Came too late"), "other": msg("Another reason"),
	},
	"date": {"use_by": msg("Use by"), "best_before": msg("Best before"), "cooked_on": msg("Cooked on"), "none": msg("No date")},
}

// Term names a value, as in words.Term "storage" .Storage.
func (l *locale) Term(of string, value any) string {
	id := fmt.Sprint(value)
	switch {
	case of != "allergen":
		return l.named(terms[of], id)
	case id == "tree_nuts":
		id = "nuts"
	}
	return l.named(allergenNames, id)
}

// Kg writes a weight with every decimal that was recorded.
func (l *locale) Kg(weight float64) string {
	return l.T("%s kg", decimal.NewFromFloat(weight).String())
}

// AllergensOf never takes silence for "none".
func (l *locale) AllergensOf(item humanitarian.Item) string {
	var names []string
	for _, a := range item.Allergens {
		if a != humanitarian.Unlabelled {
			names = append(names, l.Term("allergen", a))
		}
	}
	switch unlisted := item.Allergens == nil || slices.Contains(item.Allergens, humanitarian.Unlabelled); {
	case unlisted && names != nil:
		return l.T("Contains %s. Other allergens not listed", l.List(names))
	case unlisted:
		return l.T("Allergens not listed")
	case names == nil:
		return l.T("No allergens on the label")
	}
	return l.T("Contains %s", l.List(names))
}
