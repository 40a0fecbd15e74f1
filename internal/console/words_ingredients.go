package console

import (
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

// An ingredientLine is one row of the template "ingredients".
type ingredientLine struct {
	ingredient.Line
	// WrittenFor is the servings that Original is for.
	WrittenFor float64
	Heading    phrase
}

// Ingredients lists a recipe's ingredients for some servings, or for its own if
// that is 0. base has to be the recipe as written, never a scaled one.
func (l *locale) Ingredients(base *recipe.Recipe, servings float64) ([]ingredientLine, error) {
	lines, err := ingredient.Lines(base, servings, l.lang.String())
	rows := make([]ingredientLine, len(lines))
	for i, line := range lines {
		rows[i] = ingredientLine{line, base.Yield.Servings, l.Pick(draft.HeadingOver(&base.Ingredients[i]))}
	}
	return rows, err
}

// YieldIsUnstated reports whether a recipe's 1 serving stands for the whole dish.
func (*locale) YieldIsUnstated(r *recipe.Recipe) bool { return draft.YieldIsUnstated(r) }

// IngredientName is what a food is called, without its amount.
func (l *locale) IngredientName(i *recipe.Ingredient) phrase { return l.Pick(ingredient.Names(i)) }
