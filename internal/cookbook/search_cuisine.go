package cookbook

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// CuisineName is a country's name in Arabic if lang asks for that, or else in English.
func CuisineName(code, lang string) string {
	region, err := language.ParseRegion(code)
	if err != nil {
		return code
	}
	names := display.English
	if base, _, _ := strings.Cut(lang, "-"); strings.EqualFold(base, "ar") {
		names = display.Arabic
	}
	return cmp.Or(names.Regions().Name(region), code)
}

// adjectives are how people ask for a cuisine.
var adjectives = map[string]string{
	"CN": "Chinese صيني", "DE": "German ألماني", "DZ": "Algerian جزائري", "EG": "Egyptian مصري", "ES": "Spanish إسباني",
	"ET": "Ethiopian إثيوبي", "FR": "French فرنسي", "GB": "British بريطاني", "GR": "Greek يوناني", "ID": "Indonesian إندونيسي",
	"IE": "Irish أيرلندي", "IN": "Indian هندي", "IQ": "Iraqi عراقي", "IR": "Iranian إيراني", "IT": "Italian إيطالي",
	"JO": "Jordanian أردني", "JP": "Japanese ياباني", "KR": "Korean كوري", "LB": "Lebanese لبناني", "MA": "Moroccan مغربي",
	"MX": "Mexican مكسيكي", "NG": "Nigerian نيجيري", "PK": "Pakistani باكستاني", "PS": "Palestinian فلسطيني", "SA": "Saudi سعودي",
	"SD": "Sudanese سوداني", "SE": "Swedish سويدي", "SY": "Syrian سوري", "TH": "Thai تايلاندي", "TN": "Tunisian تونسي",
	"TR": "Turkish تركي", "US": "American أمريكي", "VN": "Vietnamese فيتنامي", "YE": "Yemeni يمني",
}

func cuisineNames(code string) []string {
	return append(strings.Fields(adjectives[code]), code, CuisineName(code, "en"), CuisineName(code, "ar"))
}

// ParseCuisine finds the code for "eg", "Egypt", "Egyptian" or "مصر".
func ParseCuisine(name string) (code string, ok bool) {
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			code := string([]rune{first, second})
			region, err := language.ParseRegion(code)
			if err == nil && region.IsCountry() && slices.ContainsFunc(cuisineNames(code), func(n string) bool { return sameWords(n, name) }) {
				return region.Canonicalize().String(), true
			}
		}
	}
	return "", false
}
