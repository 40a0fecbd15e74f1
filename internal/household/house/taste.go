package house

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

// Portions is how many adult helpings to cook, or 0 if that is not known.
func (r *Rules) Portions() int { return constraint.Portions(r.facts) }

// A Cap is the most to spend.
type Cap struct {
	Amount   decimal.Decimal
	Currency string
}

// A Budget has the lowest caps that were set. Either is nil if none was.
type Budget struct {
	PerMeal, PerWeek *Cap
}

// Budget takes a month to be a twelfth of 365 days, and rounds its week down.
func (r *Rules) Budget() (b Budget) {
	for _, v := range facet.Saying[facet.Posture](r.facts) {
		if v.PerMealCap != nil {
			b.PerMeal = lower(b.PerMeal, *v.PerMealCap, 1, 1)
		}
	}
	for _, v := range facet.Saying[facet.Budget](r.facts) {
		share := map[string][2]int64{"day": {7, 1}, "week": {1, 1}, "month": {7 * 12, 365}}[v.Period]
		b.PerWeek = lower(b.PerWeek, v.Cap, share[0], share[1])
	}
	return b
}

// lower keeps the first currency that it meets, since we know no rates.
func lower(have *Cap, m document.Money, times, over int64) *Cap {
	amount, err := decimal.NewFromString(m.Amount)
	if err != nil {
		return have
	}
	if amount = amount.Mul(decimal.NewFromInt(times)); over != 1 {
		amount = amount.Div(decimal.NewFromInt(over)).RoundDown(2)
	}
	if have != nil && (have.Currency != m.Currency || have.Amount.LessThan(amount)) {
		return have
	}
	return &Cap{amount, m.Currency}
}

// Tastes steer a choice and refuse nothing, so they may have been inferred.
type Tastes struct {
	// Cuisines are countries' codes.
	Cuisines, Dislikes []string
	// Variety is "routine", "varied" or empty.
	Variety string
}

// Tastes joins those of all members.
func (r *Rules) Tastes() (t Tastes) {
	for _, f := range slices.Concat(r.guesses, r.facts) {
		switch v := f.Says.(type) {
		case *facet.Cuisines:
			t.Cuisines = append(t.Cuisines, v.Cuisines...)
		case *facet.Openness:
			t.Variety = v.Variety
		case *facet.Foods:
			if f.Type == facet.TypeDislikes {
				t.Dislikes = append(t.Dislikes, v.Ingredients...)
			}
		}
	}
	slices.Sort(t.Cuisines)
	slices.Sort(t.Dislikes)
	t.Cuisines, t.Dislikes = slices.Compact(t.Cuisines), slices.Compact(t.Dislikes)
	return t
}

// Disliked lists those of the dislikes that are in a recipe.
func (t Tastes) Disliked(in *recipe.Recipe) []string {
	if len(t.Dislikes) == 0 {
		return nil
	}
	d := readDish(in)
	return slices.DeleteFunc(slices.Clone(t.Dislikes), func(name string) bool {
		s := seek(name)
		return d.first(func(f *food) bool { surely, _ := s.in(f); return surely }) == nil
	})
}
