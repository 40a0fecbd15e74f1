package pantry

import (
	"regexp"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

// unlisted is the id of a food whose name cannot be spelt as an id. Its label says what it is.
const unlisted = "x-hub.unlisted"

// qualifiers are the words of a label that leave a food what it is to a recipe.
var qualifiers = regexp.MustCompile(`(?i)\b(?:organic|fresh|frozen|large|medium|small|ripe|baby|free.range|(?:semi.)?skim(?:med)?|(?:low|full|reduced).fat|` +
	`uht|long.life|greek|plain|natural|salted|lean|boneless|skinless|mature|light|mild|thick|toasted|distilled|pasteuri[sz]ed)\b|` +
	`(?:مقشر|ناضج|كبير|صغير|مبستر|محمص|خفيف|كثيف|معتدل)ة?|طازجة?|مجمدة?|بلدي|(?:كامل|خالي|قليل) الدسم`)

// NewItem returns an amount of the food that a person means by a name, in English or Arabic.
func NewItem(name string, qty recipe.Quantity) Item {
	name = strings.TrimSpace(name)
	item := Item{IngredientID: unlisted, Label: name, Qty: qty}
	if english, known := ingredient.English(name); known {
		name, item.Label = english, ""
	} else if english, known := ingredient.StandsFor(qualifiers.ReplaceAllString(name, "")); known {
		name = english
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 0x80 && (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if id := strings.Join(words, "_"); id != "" && !strings.ContainsFunc(id, func(r rune) bool { return r >= 0x80 }) {
		item.IngredientID = "cw.ing." + id
	}
	return item
}

// Food is what the item is to a recipe.
func (i Item) Food() ingredient.Stock {
	if i.IngredientID == unlisted {
		return ingredient.Stock{Key: ingredient.StockKey(i.Label), Names: document.LangMap{"und": i.Label}}
	}
	return ingredient.StockOf(i.asIngredient())
}

// Name is the item's label, or else what its food is called.
func (i Item) Name(lang string) string { return ingredient.Pick(i.names(), lang).Text }

func (i Item) names() document.LangMap {
	if i.Label != "" {
		return document.LangMap{"und": i.Label}
	}
	return ingredient.Names(i.asIngredient())
}

func (i Item) asIngredient() *recipe.Ingredient {
	return &recipe.Ingredient{IngredientID: i.IngredientID, Qty: i.Qty}
}

// foodWords reads an id such as cw.ing.olive_oil as English.
func foodWords(id string) string {
	if id == unlisted {
		return ""
	}
	return strings.ReplaceAll(id[strings.LastIndexByte(id, '.')+1:], "_", " ")
}

// words is all that says what the item is.
func (i Item) words() string { return foodWords(i.IngredientID) + " " + i.Label }

func keysOf(names ...string) map[string]bool {
	keys := map[string]bool{}
	for _, name := range names {
		keys[ingredient.StockKey(name)] = true
	}
	return keys
}
