package signal

import (
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/cookbook/spelling"
	"github.com/cookwala/cookwala/recipe"
)

// A Class is a sort of ingredient, never a product. The standard lists none.
type Class string

// ClassPrefix begins the id of every class but a vendor's.
const ClassPrefix = "cw.ing.class."

// Two of the classes.
const (
	Tomato Class = ClassPrefix + "tomato"
	Legume Class = ClassPrefix + "legume"
)

// ClassNamed lets a person leave out the prefix.
func ClassNamed(name string) Class {
	if strings.Contains(name, ".") {
		return Class(name)
	}
	return Class(ClassPrefix + name)
}

// Name is the id without the prefix.
func (c Class) Name() string { return strings.TrimPrefix(string(c), ClassPrefix) }

// A classRow takes the foods of some kinds that have one of its words, or with no words all of them.
type classRow struct {
	name string
	// within is a wider class that a supply signal may name, as the standard's
	// example calls tomatoes vegetable_fruit.
	within       string
	kinds, words string
	// fresh leaves out what is tinned, frozen or dried, which no glut reaches this week.
	// A telling class is one that an allergy or a diet commonly brings to nothing.
	fresh, telling bool
}

// classRows are tried in order.
var classRows = []classRow{
	{name: "tomato", within: "vegetable_fruit", kinds: "vegetable_fruit", words: "tomato", fresh: true},
	{name: "pepper", within: "vegetable_fruit", kinds: "vegetable_fruit", words: "pepper capsicum chili chilli jalapeno", fresh: true},
	{name: "gourd", within: "vegetable_fruit", kinds: "vegetable_fruit vegetable_firm", words: "cucumber zucchini courgette pumpkin squash", fresh: true},
	{name: "aubergine", within: "vegetable_fruit", kinds: "vegetable_fruit", words: "aubergine eggplant plant", fresh: true},
	{name: "mushroom", kinds: "vegetable_fruit", words: "mushroom", fresh: true},
	{name: "citrus", kinds: "vegetable_fruit", words: "lemon lime orange", fresh: true},
	{name: "fruit", kinds: "vegetable_fruit", fresh: true},
	{name: "fruit", kinds: "vegetable_firm", words: "apple pear", fresh: true},
	{name: "onion", within: "vegetable_firm", kinds: "vegetable_firm", words: "onion shallot scallion leek garlic", fresh: true},
	{name: "potato", within: "vegetable_firm", kinds: "vegetable_firm", words: "potato yam", fresh: true},
	{name: "vegetable_root", within: "vegetable_firm", kinds: "vegetable_firm", words: "carrot turnip beet beetroot parsnip radish", fresh: true},
	{name: "cabbage", within: "vegetable_firm", kinds: "vegetable_firm", words: "cabbage cauliflower broccoli", fresh: true},
	{name: "vegetable_other", within: "vegetable_firm", kinds: "vegetable_firm", fresh: true},
	{name: "vegetable_leafy", kinds: "herb", words: "spinach lettuce kale chard molokhia", fresh: true},
	{name: "herb", kinds: "herb", words: "parsley coriander cilantro dill mint basil thyme rosemary sage tarragon chive herb", fresh: true},
	{name: "rice", within: "grain", kinds: "grain", words: "rice"},
	{name: "legume", kinds: "legume", telling: true},
	{name: "legume", kinds: "flour other", words: "chickpea besan gram tofu tempeh", telling: true},
	{name: "nut", kinds: "other flour", words: "nut almond walnut pistachio cashew hazelnut pecan peanut", telling: true},
	{name: "pasta", within: "grain", kinds: "pasta", telling: true},
	{name: "cereal", within: "grain", kinds: "grain flour", telling: true},
	{name: "cereal", within: "grain", kinds: "other", words: "bread pita tortilla dough bun", telling: true},
	{name: "poultry", within: "meat", kinds: "meat mince", words: "chicken hen turkey duck goose quail pigeon poultry", telling: true},
	{name: "red_meat", within: "meat", kinds: "meat mince", telling: true},
	{name: "fish", kinds: "fish", telling: true},
	{name: "egg", kinds: "egg", telling: true},
	{name: "dairy", kinds: "liquid fat other", words: "milk buttermilk yogurt yoghurt kefir cream labneh butter ghee cheese feta paneer halloumi parmesan mozzarella cheddar ricotta", telling: true},
}

// notDairy are the plants whose milks and butters only borrow the name.
const notDairy = "coconut almond oat soy soya rice peanut cashew nut cocoa vegan tartar"

// Classes lists those that demand is counted in. No food is in two, and the
// list is fixed: one that followed the data would tell of it.
func Classes() (all []Class) {
	for _, row := range classRows {
		all = append(all, ClassNamed(row.name))
	}
	return slices.Compact(all)
}

func (c Class) row() classRow {
	if i := slices.IndexFunc(classRows, func(r classRow) bool { return c == ClassNamed(r.name) }); i >= 0 {
		return classRows[i]
	}
	return classRow{}
}

// Telling reports whether buying none of a class would hint at an allergy or a diet.
func (c Class) Telling() bool {
	row := c.row()
	return row.telling
}

// Wider returns the class that c is part of, or "".
func (c Class) Wider() Class {
	if row := c.row(); row.within != "" {
		return ClassNamed(row.within)
	}
	return ""
}

// ClassOf returns the class of a food, by its English name or its id. Water,
// spices, oils, sauces and foods that we do not know have none.
func ClassOf(food string) (Class, bool) {
	name := strings.ReplaceAll(food[strings.LastIndexByte(food, '.')+1:], "_", " ")
	known, _ := recipe.LookupFood("cw.ing." + name)
	stems := spelling.Stems(name)
	has := func(words string) bool {
		return slices.ContainsFunc(spelling.Stems(words), func(w string) bool { return slices.Contains(stems, w) })
	}
	for _, row := range classRows {
		if slices.Contains(strings.Fields(row.kinds), string(known.Kind)) && (row.words == "" || has(row.words)) {
			if row.fresh && (known.Ready || known.Frozen || has("dried pickled")) || row.name == "dairy" && has(notDairy) {
				break
			}
			return ClassNamed(row.name), true
		}
	}
	return "", false
}
