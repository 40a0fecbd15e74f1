package constraint

import (
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/household/facet"
)

type allergens struct {
	Allergens []string `json:"allergens"`
}

// allergenBlock has the EU's names for the 14, and other foods as they were given.
func allergenBlock(facts []*facet.Fact, _ Request) allergens {
	return allergens{words(gather(facts, func(a *facet.Allergies) []string {
		others := slices.DeleteFunc(slices.Clone(a.OtherFoods), func(name string) bool { return facet.AllergenNamed(name) != 0 })
		return append(others, strings.Split(a.Blocked().String(), ", ")...)
	}))}
}

type labels struct {
	Labels []string `json:"labels"`
}

func labelingRequired(facts []*facet.Fact, _ Request) labels {
	return labels{set(
		gather(facts, func(*facet.Allergies) []string { return []string{"allergens"} }),
		gather(facts, func(l *facet.Labels) []string { return l.Labels }),
	)}
}

type avoided struct {
	Ingredients []string `json:"ingredients,omitzero"`
	Brands      []string `json:"brands,omitzero"`
}

// avoidIngredient is one list, in which a medicine's foods look like a dislike.
func avoidIngredient(facts []*facet.Fact, _ Request) avoided {
	return avoided{
		Ingredients: words(
			gather(facts, func(v *facet.HardNOs) []string { return v.Ingredients }),
			gather(facts, func(v *facet.Foods) []string { return v.Ingredients }),
			gather(facts, func(v *facet.Intolerances) []string { return v.Intolerances }),
			gather(facts, func(v *facet.Medications) []string { return v.AvoidWithFood }),
			gather(facts, func(v *facet.Exclusions) []string { return v.Ingredients }),
			gather(facts, (*facet.Pregnancy).Avoid),
		),
		Brands: words(gather(facts, func(v *facet.Exclusions) []string { return v.Brands })),
	}
}

type diets struct {
	Diets []facet.Diet `json:"diets,omitzero"`
	// FullyCooked rules out raw or runny egg, meat and fish, and does not say for whom.
	FullyCooked bool `json:"fullyCooked,omitzero"`
}

func dietRule(facts []*facet.Fact, _ Request) diets {
	return diets{
		gather(facts, func(v *facet.Diets) []facet.Diet { return v.Diets }),
		has(facts, func(v *facet.Pregnancy) bool { return v.Pregnant }),
	}
}

type texture struct {
	IDDSI int `json:"iddsi"`
}

// textureLevel is the softest that anyone needs.
func textureLevel(facts []*facet.Fact, _ Request) texture {
	levels := set(
		gather(facts, func(v *facet.Swallowing) []int { return []int{v.IDDSI} }),
		gather(facts, func(v *facet.Care) []int { return []int{v.IDDSI} }),
	)
	if levels == nil {
		return texture{}
	}
	return texture{levels[0]}
}

type spice struct {
	Level facet.Heat `json:"level"`
}

// spiceLevel is the mildest that anyone wants.
func spiceLevel(facts []*facet.Fact, _ Request) spice {
	for _, level := range facet.Heat("").Values() {
		if has(facts, func(v *facet.Spice) bool { return v.Level == level }) {
			return spice{level}
		}
	}
	return spice{}
}

type cuisines struct {
	Cuisines []string `json:"cuisines,omitzero"`
	Variety  string   `json:"variety,omitzero"`
}

func cuisinePreference(facts []*facet.Fact, _ Request) cuisines {
	c := cuisines{Cuisines: gather(facts, func(v *facet.Cuisines) []string { return v.Cuisines })}
	for _, v := range facet.Saying[facet.Openness](facts) {
		c.Variety = v.Variety
	}
	return c
}

type petFoods struct {
	KeepAway []string `json:"keepAway"`
}

func petSafeStorage(facts []*facet.Fact, _ Request) petFoods {
	return petFoods{words(gather(facts, (*facet.Animals).Toxic), gather(facts, func(v *facet.Foods) []string { return v.Ingredients }))}
}

type portions struct {
	Portions int `json:"portions"`
}

func portionCount(facts []*facet.Fact, _ Request) portions { return portions{Portions(facts)} }

// Portions is how many adult helpings to cook, or 0 if that is not known. It is
// one figure, which many different households would give.
func Portions(facts []*facet.Fact) int {
	for _, v := range facet.Saying[facet.Occasion](facts) {
		if v.Portions > 0 {
			return v.Portions
		}
	}
	heads := map[string]float64{}
	for f, v := range facet.Saying[facet.Headcount](facts) {
		heads[f.Type] += float64(v.Adults+v.OlderAdults+v.Teens) + 0.6*float64(v.Children) + 0.3*float64(v.Infants)
	}
	helpings := heads[facet.TypeDiners] // who include any guests
	if helpings == 0 {
		if helpings = heads[facet.TypeComposition]; helpings == 0 {
			return 0
		}
		for _, v := range facet.Saying[facet.Guests](facts) {
			helpings += float64(v.Count)
		}
	}

	var sizes, left []float64
	for _, v := range facet.Saying[facet.Appetite](facts) {
		sizes = append(sizes, map[string]float64{"small": 0.8, "normal": 1, "large": 1.25}[v.Size])
	}
	for _, v := range facet.Saying[facet.Waste](facts) {
		left = append(left, 1-min(v.LeftPct/200, 0.25)) // half of what is left, so that nobody goes short
	}
	return int(math.Ceil(helpings*mean(sizes)*mean(left) - 1e-9))
}

// mean is 1 for no factors.
func mean(factors []float64) float64 {
	if len(factors) == 0 {
		return 1
	}
	total := 0.0
	for _, f := range factors {
		total += f
	}
	return total / float64(len(factors))
}
