package optin

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market/signal"
)

// stepG is what amounts are rounded to, since exact ones would name the recipes.
const stepG = 50

// classOf goes by the food as a pantry has it, so that lemon juice is citrus.
func classOf(names document.LangMap, ingredientID string) (signal.Class, bool) {
	if english := names["en"]; english != "" {
		return signal.ClassOf(english)
	}
	return signal.ClassOf(ingredientID)
}

// planned is the plan's days, and those before it, of the weeks that are still open.
func (s *Service) planned(ctx context.Context, before map[signal.Day]signal.Grams) (map[signal.Day]signal.Grams, error) {
	needs, err := s.Needs(ctx)
	if err != nil {
		return nil, err
	}
	days := map[signal.Day]signal.Grams{}
	for day, grams := range before {
		if day < s.today() {
			days[day] = grams
		}
	}
	for day, foods := range needs {
		sums := signal.Grams{}
		for _, food := range foods {
			class, classed := classOf(food.Names, food.IngredientID)
			if grams, weighed := food.Grams(); classed && weighed {
				sums[class] += int64(math.Round(min(grams, signal.UsualBoundG*100)))
			}
		}
		days[signal.Day(day)] = sums
	}
	maps.DeleteFunc(days, func(day signal.Day, _ signal.Grams) bool { return s.closed(day.Monday()) })
	return days, nil
}

func (s *Service) closed(week signal.Day) bool { return signal.Period{WeekStart: week}.Closed(s.Now()) }

// contributions drops the telling classes before it clips, or they would show in the scale of the rest.
func contributions(days map[signal.Day]signal.Grams, region signal.Region, telling bool) (all []signal.Contribution) {
	weeks := map[signal.Day]signal.Grams{}
	for day, sums := range days {
		week := day.Monday()
		if weeks[week] == nil {
			weeks[week] = signal.Grams{}
		}
		for class, grams := range sums {
			if telling || !class.Telling() {
				weeks[week][class] += grams
			}
		}
	}
	for _, week := range slices.Sorted(maps.Keys(weeks)) {
		steps := signal.Grams{}
		for class, grams := range weeks[week] {
			steps[class] = (grams + stepG/2) / stepG
		}
		grams := signal.Grams{}
		for class, n := range steps.Clip(signal.UsualBoundG / stepG) {
			grams[class] = n * stepG
		}
		if len(grams) > 0 {
			all = append(all, signal.Contribution{Region: region, Period: signal.Period{WeekStart: week}, Grams: grams})
		}
	}
	return all
}
