package recipe

import "github.com/cookwala/cookwala/document"

// Service is how a dish reaches the table.
type Service struct {
	ServingTempC       Range               `json:"servingTempC,omitzero"`
	MaxHoldBeforeServe document.Duration   `json:"maxHoldBeforeServe,omitzero"`
	Plating            document.LangMap    `json:"plating,omitzero"`
	Vessel             []string            `json:"vessel,omitzero"`
	Accompaniments     []Accompaniment     `json:"accompaniments,omitzero"`
	Tableware          []string            `json:"tableware,omitzero"`
	EatingStyle        []string            `json:"eatingStyle,omitzero" enum:"utensils,by_hand,bread_scoop,chopsticks,shared_platter,individual"`
	Portioning         Portioning          `json:"portioning,omitzero"`
	Packable           Packable            `json:"packable,omitzero"`
	Extensions         document.Extensions `json:",embed"`
}

// An Accompaniment is served alongside the dish.
type Accompaniment struct {
	Item       string              `json:"item,omitzero"`
	RecipeID   string              `json:"recipeId,omitzero" is:"globalRef"`
	Optional   bool                `json:"optional,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Portioning is how a dish is shared out.
type Portioning struct {
	Unit         string              `json:"unit,omitzero"`
	Divisible    *bool               `json:"divisible,omitzero"`
	PerPersonMin *float64            `json:"perPersonMin,omitzero"`
	PerPersonMax *float64            `json:"perPersonMax,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// Packable is how well a dish travels.
type Packable struct {
	Lunchbox   *bool               `json:"lunchbox,omitzero"`
	TravelMax  document.Duration   `json:"travelMax,omitzero"`
	Notes      string              `json:"notes,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Storage is how leftovers keep.
type Storage struct {
	FridgeDays      *float64            `json:"fridgeDays,omitzero"`
	FreezerDays     *float64            `json:"freezerDays,omitzero"`
	Reheat          Reheat              `json:"reheat,omitzero"`
	CoolingRequired bool                `json:"coolingRequired,omitzero"`
	Extensions      document.Extensions `json:",embed"`
}

// Reheat is how leftovers are made safe to eat again.
type Reheat struct {
	MinCoreC   *float64            `json:"minCoreC,omitzero"`
	Method     string              `json:"method,omitzero"`
	Extensions document.Extensions `json:",embed"`
}
