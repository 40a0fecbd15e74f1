package console

import (
	"cmp"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/cookbook/nutrition"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/recipe"
)

var (
	mealNames    = map[week.Meal]string{week.Breakfast: msg("Breakfast"), week.Lunch: msg("Lunch"), week.Snack: msg("Snack"), week.Dinner: msg("Dinner")}
	weekdayNames = [...]string{msg("Sunday"), msg("Monday"), msg("Tuesday"), msg("Wednesday"), msg("Thursday"), msg("Friday"), msg("Saturday")}

	mealGaps = map[week.Gap]string{
		week.NoRecipe: msg("No recipe suits this meal."), week.NotAllowed: msg("Ruled out by an allergy, a diet, a house rule or a recall."),
		week.Unscalable: msg("Too many portions, even in three batches."), week.Blocked: msg("Blocked by a health pack that you have adopted."),
		week.SameDay: msg("All that suits this meal is on this day already."), week.Gone: msg("The recipe is no longer in the cookbook."),
	}
	// A reason with foods has a verb for them.
	mealReasons = map[week.ReasonKind]string{
		week.Chosen: msg("Your own choice."), week.UsesUp: msg("Uses before it expires: %s."), week.InStock: msg("It was all in stock."),
		week.UsesStock: msg("Most of it was in stock."), week.Lifted: msg("Plentiful in your region: %s."), week.Liked: msg("A cuisine that you like."),
		week.Cheaper: msg("Cheaper than most."), week.PassesPacks: msg("Keeps your health packs' rules for a meal."),
		week.Scarce:  msg("Chosen though scarce in your region: %s."),
		week.Variety: msg("Adds variety."), week.Repeat: msg("A repeat, as nothing else suited better."), week.Disliked: msg("Someone dislikes: %s."),
	}
)

// MealName is such as "Lunch".
func (l *locale) MealName(meal week.Meal) string { return l.T(mealNames[meal]) }

// MealGap says why a meal has no dish.
func (l *locale) MealGap(gap week.Gap) string { return l.T(mealGaps[gap]) }

// MealReason is a sentence.
func (l *locale) MealReason(r week.Reason) string {
	if r.Foods == nil {
		return l.T(mealReasons[r.Kind])
	}
	return l.T(mealReasons[r.Kind], l.FoodList(r.Foods))
}

// FoodList names some foods.
func (l *locale) FoodList(foods []document.LangMap) string {
	var names []string
	for _, food := range foods {
		names = append(names, l.Pick(food).Text)
	}
	return l.List(names)
}

// PlanDay is a day of the week and its date.
func (l *locale) PlanDay(day pantry.Date) string {
	t, _ := time.Parse(time.DateOnly, string(day)) // the planner has written it
	return l.T(weekdayNames[t.Weekday()]) + " " + l.Isolate(string(day))
}

// Sum is an amount of money.
func (l *locale) Sum(m document.Money) string { return l.Isolate(m.Amount + " " + m.Currency) }

// FoodCost never shows a sum without what it leaves out.
func (l *locale) FoodCost(c week.Cost) string {
	switch {
	case c.Priced == nil:
		return l.T("No prices known")
	case c.Unpriced > 0:
		return l.T("At least %s (foods with no price: %d)", l.Sum(*c.Priced), c.Unpriced)
	case c.Estimated:
		return l.T("About %s", l.Sum(*c.Priced))
	}
	return l.Sum(*c.Priced)
}

// ShopAmount is an amount to buy.
func (l *locale) ShopAmount(qty *recipe.Quantity) string {
	return cmp.Or(week.Amount(qty, l.lang.String()), l.T("Amount not known"))
}

func (l *locale) shopUnit(unit recipe.Unit) string {
	return cmp.Or(ingredient.UnitWord(unit, l.lang.String()), l.T("pieces"))
}

// ServingFigures gives a serving's energy and sodium, each with its basis.
func (l *locale) ServingFigures(facts nutrition.Facts) []string {
	figure := func(f nutrition.Figure, stated, estimated, unknown string) string {
		if f.Basis == "" {
			return l.T(unknown)
		}
		return l.T(map[nutrition.Basis]string{nutrition.Stated: stated, nutrition.Estimated: estimated}[f.Basis], l.Number(f.Value))
	}
	return []string{
		figure(facts.EnergyKcal, msg("%s kcal (stated)"), msg("%s kcal (estimated)"), msg("Energy unknown")),
		figure(facts.SodiumMg, msg("Sodium %s mg (stated)"), msg("Sodium %s mg (estimated)"), msg("Sodium unknown")),
	}
}

// healthWords has what the packs warn of and what could not be checked, each thing once.
type healthWords struct{ TooMuch, TooLittle, Against, Unchecked []string }

// HealthWords takes nil for no packs.
func (l *locale) HealthWords(health *week.Health) (w healthWords) {
	if health == nil {
		return w
	}
	note := func(list *[]string, c humanitarian.Check) {
		what := l.Term("class", c.FoodClass)
		if c.Nutrient != "" {
			what = l.Term("nutrient", c.Nutrient)
		}
		if !slices.Contains(*list, what) {
			*list = append(*list, what)
		}
	}
	for _, f := range health.Findings {
		switch c := f.Check; {
		case (c.Min == nil) == (c.Max == nil):
			note(&w.Against, c)
		case c.Min == nil:
			note(&w.TooMuch, c)
		default:
			note(&w.TooLittle, c)
		}
	}
	for _, f := range health.Unchecked {
		note(&w.Unchecked, f.Check)
	}
	return w
}
