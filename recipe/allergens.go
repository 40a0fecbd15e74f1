package recipe

import (
	"slices"
	"strings"
)

// AllergenSet is a set of the EU's 14 allergen groups, which cover the nine of
// the US. Wheat counts as the whole gluten group, to err on the safe side.
type AllergenSet uint16

// allergenGroups gives each group's EU name, then every name that means it.
// The order fixes the bits of an AllergenSet.
var allergenGroups = [...]struct {
	name    string
	inUS9   bool
	aliases string
}{
	{"cereals_gluten", false, "gluten, cereal gluten, cereal containing gluten, wheat, barley, rye, oat, spelt, semolina, bulgur, couscous, freekeh, pasta, macaroni, spaghetti, bread, breadcrumb"},
	{"crustaceans", true, "crustacean, crustacean shellfish, shellfish, seafood, shrimp, prawn, crab, lobster"},
	{"eggs", true, "egg, yolk, mayonnaise"},
	{"fish", true, "fish, seafood, anchovy, cod, salmon, tuna, trout, bass, bream, tilapia, haddock, hake, halibut, mackerel, sardine, snapper, mullet"},
	{"peanuts", true, "peanut, groundnut, peanut butter"},
	{"soybeans", true, "soy, soya, soybean, soy bean, soy milk, tofu, tempeh, miso"},
	{"milk", true, "milk, dairy, lactose, butter, buttermilk, ghee, cream, cheese, yogurt, yoghurt, labneh, feta, paneer, halloumi, parmesan, mozzarella, cheddar, ricotta"},
	{"nuts", true, "nut, tree nut, treenut, almond, almond milk, almond butter, walnut, pistachio, cashew, hazelnut, pecan, macadamia"},
	{"celery", false, "celery, celeriac"},
	{"mustard", false, "mustard"},
	{"sesame", true, "sesame, sesame seed, tahini"},
	{"sulphites", false, "sulphite, sulfite, sulphur dioxide, sulfur dioxide"},
	{"lupin", false, "lupin, lupine"},
	{"molluscs", false, "mollusc, mollusk, shellfish, seafood, mussel, clam, oyster, scallop, squid, octopus"},
}

var allergenNames = func() map[string]AllergenSet {
	// Names that hold an allergen's word and are not that allergen.
	names := map[string]AllergenSet{
		"coconut milk": 0, "coconut cream": 0, "rice milk": 0, "butter bean": 0, "cocoa butter": 0,
		"oyster mushroom": 0, "gluten free": 0, "dairy free": 0, "egg free": 0, "nut free": 0,
	}
	for i, group := range allergenGroups {
		for alias := range strings.SplitSeq(group.aliases, ", ") {
			names[alias] |= 1 << i
		}
	}
	return names
}()

// ParseAllergen reads one allergen's name, whatever its letter case, plural or
// separator. It returns false for a name that it does not know in full.
func ParseAllergen(name string) (AllergenSet, bool) {
	set := allergenNames[strings.Join(nameWords(name), " ")]
	return set, set != 0
}

// Allergens returns what the recipe holds or may hold, going by its lists and
// its ingredients, and what it has not ruled out: the groups outside the lists
// that it gives, or every group if nobody has reviewed it or if it declares an
// allergen by a name that we cannot read.
func (r *Recipe) Allergens() (present, unstated AllergenSet) {
	lists := r.Safety.Allergens
	names := slices.Concat(lists.EU14, lists.US9, lists.MayContain)
	for i := range r.Ingredients {
		names = append(names, r.Ingredients[i].Allergens...)
		present |= r.Ingredients[i].Food().Allergens
	}
	reliable := r.Verification.Level != V0 && slices.Contains(V0.Values(), r.Verification.Level) &&
		string(lists.Extensions["x-status"]) != `"unreviewed"` // as an import marks them
	for _, name := range names {
		named := allergensNamed(nameWords(name))
		present, reliable = present|named, reliable && named != 0
	}
	for i, group := range allergenGroups {
		if stated := lists.EU14 != nil || lists.US9 != nil && group.inUS9; !stated || !reliable {
			unstated |= 1 << i
		}
	}
	return present, unstated &^ present
}

// allergensNamed finds every allergen that a phrase mentions.
func allergensNamed(words []string) AllergenSet {
	var found AllergenSet
	for i := 0; i < len(words); i++ {
		if i+1 < len(words) {
			if set, ok := allergenNames[words[i]+" "+words[i+1]]; ok {
				found |= set
				i++
				continue
			}
		}
		found |= allergenNames[words[i]]
	}
	return found
}

// String lists the groups by their EU names.
func (s AllergenSet) String() string {
	var names []string
	for i, group := range allergenGroups {
		if s&(1<<i) != 0 {
			names = append(names, group.name)
		}
	}
	return strings.Join(names, ", ")
}
