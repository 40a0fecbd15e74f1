package recipe

import "github.com/cookwala/cookwala/document"

// Dish names and classifies what a recipe makes.
type Dish struct {
	Names      document.LangMap    `json:"names"`
	LocalName  string              `json:"localName,omitzero"`
	Cuisine    []string            `json:"cuisine,omitzero" is:"country"`
	Course     string              `json:"course,omitzero" enum:"breakfast,starter,soup,salad,main,side,bread,dessert,snack,drink,sauce,condiment,baby,other"`
	Tags       []string            `json:"tags,omitzero"`
	Difficulty string              `json:"difficulty,omitzero" enum:"easy,medium,hard"`
	Wikidata   string              `json:"wikidata,omitzero" is:"wikidata"`
	Images     []Image             `json:"images,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// An Image shows the dish, or one of its steps.
type Image struct {
	URL        string              `json:"url"`
	Role       string              `json:"role,omitzero" enum:"banner,thumb,step,reference_done"`
	Width      int                 `json:"width,omitzero"`
	Height     int                 `json:"height,omitzero"`
	Node       string              `json:"node,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Text is a recipe's prose in one language.
type Text struct {
	Title         string `json:"title,omitzero"`
	Intro         string `json:"intro,omitzero"`
	CulturalNotes string `json:"culturalNotes,omitzero"`
	// Steps is keyed by node id.
	Steps       map[string]string   `json:"steps,omitzero"`
	Tips        []string            `json:"tips,omitzero"`
	LegacySteps []string            `json:"legacySteps,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// TextSidecars lists the languages whose Text is kept in separate files.
type TextSidecars struct {
	Languages  []string            `json:"languages,omitzero"`
	URL        string              `json:"url,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Identity separates what a substitution may touch from what it may not.
type Identity struct {
	Essential     []string            `json:"essential,omitzero"`
	Flexible      []string            `json:"flexible,omitzero"`
	NeverAdd      []string            `json:"neverAdd,omitzero"`
	Family        []string            `json:"family,omitzero"`
	CulturalNotes document.LangMap    `json:"culturalNotes,omitzero"`
	Extensions    document.Extensions `json:",embed"`
}

// A SensoryTarget describes the food after a step, or at the stage "final".
type SensoryTarget struct {
	Stage        string              `json:"stage,omitzero"`
	Color        string              `json:"color,omitzero"`
	Texture      string              `json:"texture,omitzero"`
	Aroma        string              `json:"aroma,omitzero"`
	Sound        string              `json:"sound,omitzero"`
	Taste        Taste               `json:"taste,omitzero"`
	ServingTempC Range               `json:"servingTempC,omitzero"`
	Description  document.LangMap    `json:"description,omitzero"`
	References   []string            `json:"references,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// Taste scores each flavour from 0 to 5.
type Taste struct {
	Salt       *float64            `json:"salt,omitzero" minimum:"0" maximum:"5"`
	Sour       *float64            `json:"sour,omitzero" minimum:"0" maximum:"5"`
	Sweet      *float64            `json:"sweet,omitzero" minimum:"0" maximum:"5"`
	Bitter     *float64            `json:"bitter,omitzero" minimum:"0" maximum:"5"`
	Umami      *float64            `json:"umami,omitzero" minimum:"0" maximum:"5"`
	Heat       *float64            `json:"heat,omitzero" minimum:"0" maximum:"5"`
	Extensions document.Extensions `json:",embed"`
}

// Nutrition is what a serving provides, and how that was worked out.
type Nutrition struct {
	PerServing Nutrients           `json:"perServing,omitzero"`
	Basis      string              `json:"basis,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Nutrients are in grams unless named otherwise. Nil is unknown, not none.
type Nutrients struct {
	Kcal       *float64            `json:"kcal,omitzero"`
	Protein    *float64            `json:"protein,omitzero"`
	Fat        *float64            `json:"fat,omitzero"`
	Carbs      *float64            `json:"carbs,omitzero"`
	Fiber      *float64            `json:"fiber,omitzero"`
	Sugar      *float64            `json:"sugar,omitzero"`
	SodiumMg   *float64            `json:"sodiumMg,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Cost is a rough price for planning, and no sum that anyone pays.
type Cost struct {
	Currency   string              `json:"currency,omitzero"`
	PriceYear  int                 `json:"priceYear,omitzero"`
	Region     string              `json:"region,omitzero"`
	Total      *float64            `json:"total,omitzero"`
	Buckets    map[string]float64  `json:"buckets,omitzero"`
	Extensions document.Extensions `json:",embed"`
}
