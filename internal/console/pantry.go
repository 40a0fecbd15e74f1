package console

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// The rest of the foods are typed, and the rest of the matches lack more.
	mostTicks, mostMatches = 60, 20
	longestFoodList        = 2000
)

type pantryView struct {
	Foods        []option
	Typed, Error string
	Asked        bool
	Unused       []string
	Matches      []pantryMatch
	// Ready counts the recipes that lack nothing, and More those not shown.
	Ready, More int
}

type pantryMatch struct {
	recipeCard
	Lacks []string
}

// showPantry shows the household its stock. For other visitors, and for a list
// of foods in the address, it works from the form alone: the hub keeps nothing of it.
func (f *finder) showPantry(v *visit) error {
	if v.isAtHome(everyoneAtHome) && v.URL.RawQuery == "" {
		return f.showStock(v, stockView{})
	}
	shelf, err := f.prepare(v)
	if err != nil {
		return err
	}
	pantry, ticked := shelf.pantry(), v.Form["have"]
	view := &pantryView{Typed: v.FormValue("also")}
	for i, food := range pantry.Foods {
		if chosen := slices.Contains(ticked, food.Key); chosen || i < mostTicks {
			view.Foods = append(view.Foods, option{food.Key, v.Pick(food.Names).Text, chosen})
		}
	}
	v.sortOptions(view.Foods)
	if utf8.RuneCountInString(view.Typed) > longestFoodList {
		v.status, view.Error = http.StatusBadRequest, v.T("That is over the limit of %d characters.", longestFoodList)
		return v.show("pantry", v.T("Pantry"), view)
	}

	foods := slices.Concat(ticked, splitFoods(view.Typed))
	matches, unused := pantry.Matches(foods)
	view.Asked, view.Unused, view.More = len(foods) > 0, unused, max(len(matches)-mostMatches, 0)
	recalls := f.recalls()
	for i, match := range matches {
		if len(match.Lacks) == 0 {
			view.Ready++
		}
		if i < mostMatches {
			shown := pantryMatch{recipeCard: v.cardOf(match.Entry, recalls)}
			for _, food := range match.Lacks {
				shown.Lacks = append(shown.Lacks, v.Pick(food.Names).Text)
			}
			view.Matches = append(view.Matches, shown)
		}
	}
	return v.show("pantry", v.T("Pantry"), view)
}

var foodSeparators = strings.NewReplacer("،", ",", "؛", ",", ";", ",", "\n", ",", " and ", ",", " و ", ",")

func splitFoods(typed string) (names []string) {
	for name := range strings.SplitSeq(foodSeparators.Replace(typed), ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}
