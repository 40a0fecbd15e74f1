package console

import (
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/views"
)

// terms has the words for the Humanitarian Profile's values, by what they are values of.
var terms = map[string]map[string]string{
	"storage": views.Terms["storage"], "reason": views.Terms["reason"], "date": views.Terms["date"],
	"state": {
		"offered": msg("On offer"), "claimed": msg("Claimed"), "collected": msg("On its way"), "delivered": msg("Delivered"),
		"distributed": msg("Served"), "expired": msg("Expired"), "withdrawn": msg("Withdrawn"), "rejected": msg("Turned away"),
	},
	"kind": {"Offer": msg("Offers"), "Claim": msg("Claims"), "Handover": msg("Handovers"), "Distribution": msg("Meals served"), "Correction": msg("The trail of corrections")},
	"method": {
		"probe": msg("Probe thermometer"), "infrared": msg("Infrared thermometer"), "logger": msg("Data logger"),
		"fridge_display": msg("The fridge's display"), "not_measured": msg("Not measured"),
	},
	"checker": {"trained_staff": msg("Trained staff"), "volunteer": msg("A volunteer"), "driver": msg("The driver"), "automated_logger": msg("Data logger")},
	"need":    {"refrigerated_vehicle": msg("A refrigerated vehicle"), "pallet_jack": msg("A pallet jack"), "volunteers": msg("People to carry"), "same_day": msg("To come the same day")},
	"vehicle": {"refrigerated": msg("A refrigerated vehicle"), "insulated": msg("Insulated boxes"), "ambient": msg("An ordinary vehicle"), "on_foot_or_bike": msg("On foot or by bicycle")},
	"form":    {"hot_meals": msg("Hot meals"), "food_parcels": msg("Food parcels"), "school_meals": msg("School meals"), "mixed": msg("A mix of these")},
	"role": {
		"donor": msg("Donor"), "food_bank": msg("Food bank"), "community_kitchen": msg("Community kitchen"), "school": msg("School"),
		"relief_program": msg("Relief program"), "transporter": msg("Carrier"), "cold_storage": msg("Cold store"), "platform": msg("Platform"),
		"farm": msg("Farm"), "caterer": msg("Caterer"), "robot_kitchen": msg("Robot kitchen"),
	},
	"audience": {
		"all": msg("Everyone"), "children_under_5": msg("Children under 5"), "children": msg("Children"), "pregnant": msg("Pregnant women"),
		"older_adults": msg("Older people"), "immunocompromised": msg("People with weak immunity"),
	},
	"class": {
		"raw_egg": msg("Raw egg"), "undercooked_egg": msg("Runny egg"), "raw_meat": msg("Raw meat"), "raw_fish": msg("Raw fish"),
		"unpasteurized_dairy": msg("Unpasteurized milk or cheese"), "soft_cheese": msg("Soft cheese"), "raw_sprouts": msg("Raw sprouts"),
		"high_mercury_fish": msg("Fish high in mercury"), "honey": msg("Honey"), "whole_nuts": msg("Whole nuts"), "hard_candy": msg("Hard sweets"),
		"alcohol": msg("Alcohol"), "caffeine_high": msg("Much caffeine"), "deli_meat_cold": msg("Cold cuts"), "leafy_greens_raw": msg("Raw leafy greens"),
		"cut_melon": msg("Cut melon"), "cooked_rice": msg("Cooked rice"), "none": msg("Nothing"),
	},
	"nutrient": {
		"energyKcal": msg("energy"), "proteinG": msg("protein"), "fatG": msg("fat"), "saturatedFatG": msg("saturated fat"), "transFatG": msg("trans fat"),
		"freeSugarsG": msg("sugar"), "sodiumMg": msg("salt"), "fruitVegG": msg("fruit and vegetables"), "fibreG": msg("fibre"),
	},
}

// Term names a value, as in words.Term "storage" .Storage.
func (l *locale) Term(of string, value any) string {
	id := fmt.Sprint(value)
	switch {
	case of != "allergen":
		return l.Named(terms[of], id)
	case id == "tree_nuts":
		id = "nuts"
	}
	return l.Named(allergenNames, id)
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
