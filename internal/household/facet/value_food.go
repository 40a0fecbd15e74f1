package facet

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

// The values about what may be eaten.

// Allergies are one person's, or a whole home's.
type Allergies struct {
	// Allergens are among the 14 that recipes declare, by any of their names.
	Allergens []string `json:"allergens,omitzero" maxItems:"50" maxLength:"60"`
	// OtherFoods are not, and can be found only by an ingredient's name.
	OtherFoods []string `json:"otherFoods,omitzero" maxItems:"50" maxLength:"60"`
	// Severity changes nothing: every allergy blocks.
	Severity string `json:"severity,omitzero" maxLength:"60"`
}

// Blocked returns the groups that the allergies are to.
func (a *Allergies) Blocked() (set recipe.AllergenSet) {
	for _, names := range [][]string{a.Allergens, a.OtherFoods} {
		for _, name := range names {
			set |= AllergenNamed(name)
		}
	}
	return set
}

// AllergenNamed returns the groups that a name in English or Arabic stands for, if any.
func AllergenNamed(name string) recipe.AllergenSet {
	set, known := recipe.ParseAllergen(name)
	if english, ok := ingredient.English(name); ok && !known {
		set, _ = recipe.ParseAllergen(english)
	}
	return set
}

// twoFoods in one entry would match only an ingredient that has both.
var twoFoods = regexp.MustCompile(`(?i)[/&+]|\s(and|or|و|أو)\s`)

func (a *Allergies) check() *Flaw {
	for i, name := range a.Allergens {
		if AllergenNamed(name) == 0 {
			all := recipe.AllergenSet(1<<14 - 1).String()
			return flaw(document.Pointer("allergens", i), "%q is not an allergen that recipes declare", name).
				advise("name one of "+all+", or put it in otherFoods").near(name, strings.Split(all, ", "))
		}
	}
	for i, name := range a.OtherFoods {
		if twoFoods.MatchString(name) {
			return flaw(document.Pointer("otherFoods", i), "%q is not the name of one food", name).advise("give each food an entry of its own")
		}
	}
	if len(a.Allergens)+len(a.OtherFoods) == 0 {
		return flaw("", "this allergy is to nothing").advise("list it in allergens or otherFoods; with no allergy, erase the facet")
	}
	return checkFoods("otherFoods", a.OtherFoods)
}

// checkFoods keeps a sentence out of a list whose words are matched, and sent.
func checkFoods(member string, names []string) *Flaw {
	for i, name := range names {
		if !strings.ContainsFunc(name, unicode.IsLetter) || strings.ContainsAny(name, ",;،؛\n") || len(strings.Fields(name)) > 4 {
			return flaw(document.Pointer(member, i), "%q is not the name of one food", name).advise("give each food an entry of its own, in up to four words")
		}
	}
	return nil
}

// Intolerances name foods, or allergens such as lactose and gluten.
type Intolerances struct {
	Intolerances []string `json:"intolerances" maxItems:"50" maxLength:"60"`
}

func (v *Intolerances) check() *Flaw { return checkFoods("intolerances", v.Intolerances) }

// Diets are kept by choice or by faith.
type Diets struct {
	Diets []Diet `json:"diets" maxItems:"20"`
}

// A Diet is a rule on what a dish may hold.
type Diet string

// The diets.
const (
	Halal       Diet = "halal"
	Kosher      Diet = "kosher"
	Vegetarian  Diet = "vegetarian"
	Vegan       Diet = "vegan"
	Pescatarian Diet = "pescatarian"
	GlutenFree  Diet = "gluten_free"
	DairyFree   Diet = "dairy_free"
	LactoseFree Diet = "lactose_free"
	NutFree     Diet = "nut_free"
	NoPork      Diet = "no_pork"
	NoBeef      Diet = "no_beef"
	NoAlcohol   Diet = "no_alcohol"
)

// Values lists the diets.
func (Diet) Values() []Diet {
	return []Diet{Halal, Kosher, Vegetarian, Vegan, Pescatarian, GlutenFree, DairyFree, LactoseFree, NutFree, NoPork, NoBeef, NoAlcohol}
}

// Medications are known only by the foods that their leaflets rule out. The hub
// gives no medical advice, and never reads a medicine's name.
type Medications struct {
	AvoidWithFood []string `json:"avoidWithFood" maxItems:"50" maxLength:"60"`
}

func (v *Medications) check() *Flaw { return checkFoods("avoidWithFood", v.AvoidWithFood) }

// Pregnancy makes a diner vulnerable.
type Pregnancy struct {
	Pregnant bool `json:"pregnant"`
}

func (p *Pregnancy) assume() { p.Pregnant = true }

// Avoid lists the foods that health services commonly advise against.
func (p *Pregnancy) Avoid() []string {
	if !p.Pregnant {
		return nil
	}
	return []string{"alcohol", "liver", "marlin", "shark", "swordfish", "unpasteurised milk"}
}

// Swallowing is a level of the IDDSI scale, on which 7 is ordinary food.
type Swallowing struct {
	IDDSI int `json:"iddsi" minimum:"3" maximum:"7"`
}

// Foods are named, for a reason that the facet's type gives.
type Foods struct {
	Ingredients []string `json:"ingredients" maxItems:"50" maxLength:"60"`
}

func (v *Foods) check() *Flaw { return checkFoods("ingredients", v.Ingredients) }

// Exclusions are not to be bought.
type Exclusions struct {
	Ingredients []string `json:"ingredients,omitzero" maxItems:"50" maxLength:"60"`
	Brands      []string `json:"brands,omitzero" maxItems:"50" maxLength:"60"`
}

func (v *Exclusions) check() *Flaw { return checkFoods("ingredients", v.Ingredients) }

// Cuisines are countries' codes, as recipes have them.
type Cuisines struct {
	Cuisines []string `json:"cuisines" maxItems:"50" is:"country"`
}

// Openness is to dishes that are new.
type Openness struct {
	Variety string `json:"variety" enum:"routine,varied"`
}

// Spice is the most that someone enjoys.
type Spice struct {
	Level Heat `json:"level"`
}

// Heat is that of chilli.
type Heat string

// Values lists the degrees, mildest first.
func (Heat) Values() []Heat { return []Heat{"none", "mild", "medium", "hot", "very_hot"} }

// Appetite scales the portions.
type Appetite struct {
	Size string `json:"size" enum:"small,normal,large"`
}

// Waste is the whole table's, never one person's.
type Waste struct {
	LeftPct float64 `json:"leftPct" minimum:"0" maximum:"100"`
}
