// Package nutrition says what a serving of a recipe provides: what the recipe
// states and, for the rest, an estimate from a small table of typical figures.
package nutrition

import (
	"math"

	"github.com/cookwala/cookwala/recipe"
)

// A Basis is where a figure comes from.
type Basis string

// A figure with neither basis is unknown.
const (
	Stated    Basis = "stated"
	Estimated Basis = "estimated"
)

// Values lists the bases.
func (Basis) Values() []Basis { return []Basis{Stated, Estimated} }

// A Figure is an amount of one nutrient. The zero Figure is unknown, not none.
type Figure struct {
	Value float64 `json:"value"`
	Basis Basis   `json:"basis"`
}

// Known returns the value, or nil.
func (f Figure) Known() *float64 {
	if f.Basis == "" {
		return nil
	}
	return &f.Value
}

// Facts has the nutrients that a rule pack can name, under the same names.
type Facts struct {
	EnergyKcal    Figure `json:"energyKcal,omitzero"`
	ProteinG      Figure `json:"proteinG,omitzero"`
	FatG          Figure `json:"fatG,omitzero"`
	SaturatedFatG Figure `json:"saturatedFatG,omitzero"`
	TransFatG     Figure `json:"transFatG,omitzero"`
	FreeSugarsG   Figure `json:"freeSugarsG,omitzero"`
	SodiumMg      Figure `json:"sodiumMg,omitzero"`
	FruitVegG     Figure `json:"fruitVegG,omitzero"`
	FibreG        Figure `json:"fibreG,omitzero"`
}

const columns, sodiumColumn = 9, 6

// figures are in the order of the table's columns.
func (f *Facts) figures() [columns]*Figure {
	return [...]*Figure{&f.EnergyKcal, &f.ProteinG, &f.FatG, &f.SaturatedFatG, &f.TransFatG, &f.FreeSugarsG, &f.SodiumMg, &f.FruitVegG, &f.FibreG}
}

// Plus adds another dish. A sum is unknown if a part is, and stated only if both are.
func (f Facts) Plus(other Facts) Facts {
	theirs := other.figures()
	for i, ours := range f.figures() {
		switch {
		case ours.Basis == "" || theirs[i].Basis == "":
			*ours = Figure{}
		case ours.Basis == Stated:
			*ours = Figure{tenths(ours.Value + theirs[i].Value), theirs[i].Basis}
		default:
			ours.Value = tenths(ours.Value + theirs[i].Value)
		}
	}
	return f
}

// Times returns the facts of several servings.
func (f Facts) Times(servings float64) Facts {
	for _, figure := range f.figures() {
		figure.Value *= servings
	}
	return f
}

// Of returns the facts of one serving. A recipe's stated sugar is not used: it
// counts that of fruit and milk, and the rules are about free sugars.
func Of(r *recipe.Recipe) Facts {
	facts, own := estimate(r), r.Nutrition.PerServing
	state := func(figure *Figure, value *float64) {
		if value != nil && *value >= 0 && *value <= mostStated {
			*figure = Figure{*value, Stated}
		}
	}
	state(&facts.EnergyKcal, own.Kcal)
	state(&facts.ProteinG, own.Protein)
	state(&facts.FatG, own.Fat)
	state(&facts.FibreG, own.Fiber)
	state(&facts.SodiumMg, own.SodiumMg)
	return facts
}

// mostStated is beyond any serving, and keeps sums finite.
const mostStated = 1e6

func tenths(v float64) float64 { return math.Round(10*v) / 10 }
