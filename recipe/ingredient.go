package recipe

import "github.com/cookwala/cookwala/document"

// An Ingredient is an amount of one food. Steps know it by Ref.
type Ingredient struct {
	Ref            string                      `json:"ref" is:"ref"`
	IngredientID   string                      `json:"ingredientId" is:"vocabId"`
	LegacyID       string                      `json:"legacyId,omitzero"`
	Qty            Quantity                    `json:"qty"`
	Display        document.LangMap            `json:"display,omitzero"`
	Prep           Prep                        `json:"prep,omitzero"`
	StartTemp      StartTemp                   `json:"startTemp,omitzero"`
	Scaling        Scaling                     `json:"scaling,omitzero"`
	ToTaste        bool                        `json:"toTaste,omitzero"`
	Optional       bool                        `json:"optional,omitzero"`
	Substitutions  []Substitution              `json:"substitutions,omitzero"`
	GTIN           []string                    `json:"gtin,omitzero" is:"gtin"`
	Allergens      []string                    `json:"allergens,omitzero"`
	Economy        Economy                     `json:"economy,omitzero"`
	Certifications []document.CertificationRef `json:"certifications,omitzero"`
	Extensions     document.Extensions         `json:",embed"`
}

// StartTemp is how warm an ingredient is when cooking begins.
type StartTemp string

// The starting temperatures.
const (
	StartFrozen StartTemp = "frozen"
	StartFridge StartTemp = "fridge"
	StartRoom   StartTemp = "room"
	StartWarm   StartTemp = "warm"
	StartHot    StartTemp = "hot"
)

// Values lists the starting temperatures, coldest first.
func (StartTemp) Values() []StartTemp {
	return []StartTemp{StartFrozen, StartFridge, StartRoom, StartWarm, StartHot}
}

// Scaling is how an amount follows the servings. Unset means linear.
type Scaling string

// The ways to scale an amount.
const (
	ScaleLinear    Scaling = "linear"
	ScaleSublinear Scaling = "sublinear"
	ScaleFixed     Scaling = "fixed"
)

// Values lists the ways to scale an amount.
func (Scaling) Values() []Scaling { return []Scaling{ScaleLinear, ScaleSublinear, ScaleFixed} }

// Prep is the state in which an ingredient enters the process.
type Prep struct {
	Op         string              `json:"op,omitzero"`
	Shape      string              `json:"shape,omitzero" enum:"whole,halve,quarter,slice,dice,brunoise,julienne,chop,chop_fine,mince,grate,crush,puree,cube,strip,wedge,ring,peel_only,zest,juice"`
	Size       *Quantity           `json:"size,omitzero"`
	Remove     []string            `json:"remove,omitzero"`
	Soak       *Soak               `json:"soak,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// Soak is time that an ingredient spends in liquid beforehand.
type Soak struct {
	Liquid     string              `json:"liquid,omitzero"`
	Duration   document.Duration   `json:"duration,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Substitution can stand in for an ingredient without changing the dish.
type Substitution struct {
	IngredientID string              `json:"ingredientId" is:"vocabId"`
	Qty          Quantity            `json:"qty"`
	Note         string              `json:"note,omitzero"`
	Extensions   document.Extensions `json:",embed"`
}

// Economy says how an ingredient can be spared when money is short.
type Economy struct {
	CostClass   string              `json:"costClass,omitzero" enum:"cheap,moderate,expensive"`
	Stretchable bool                `json:"stretchable,omitzero"`
	MinRatio    *float64            `json:"minRatio,omitzero"`
	BulkWith    []string            `json:"bulkWith,omitzero"`
	Extensions  document.Extensions `json:",embed"`
}

// A Formula gives the amounts as proportions of one base ingredient.
type Formula struct {
	Base       string              `json:"base,omitzero"`
	Ratios     []Ratio             `json:"ratios,omitzero"`
	PerServing Portion             `json:"perServing,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Ratio is one ingredient's share in a Formula.
type Ratio struct {
	Ref        string              `json:"ref"`
	Ratio      float64             `json:"ratio"`
	Min        *float64            `json:"min,omitzero"`
	Max        *float64            `json:"max,omitzero"`
	Role       string              `json:"role,omitzero"`
	Scaling    string              `json:"scaling,omitzero" enum:"linear,sublinear,fixed,to_taste"`
	Extensions document.Extensions `json:",embed"`
}

// A Portion is one serving by mass: of the base ingredient, and as cooked.
type Portion struct {
	BaseG      *float64            `json:"baseG,omitzero"`
	CookedG    *float64            `json:"cookedG,omitzero"`
	Extensions document.Extensions `json:",embed"`
}
