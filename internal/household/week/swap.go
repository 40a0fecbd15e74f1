package week

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/internal/denial"
)

// A Swap changes the dish of one meal.
type Swap struct {
	Slot
	// From, if given, is the recipe that the meal has to have now. With it, a swap
	// that is sent twice happens once.
	From string `json:"from,omitzero" maxLength:"200"`
	// To names a recipe. Without it the meal gets the best that has not been turned down.
	To string `json:"to,omitzero" maxLength:"200"`
}

// The refusals of a swap that a page has words for.
var (
	ErrNoOtherDish = denial.Errorf(denial.Conflict, "no other recipe can be served for that meal; add recipes, or name one")
	ErrSwapped     = denial.Errorf(denial.Conflict, "that meal has another dish by now; read the plan again")
)

// Explain says in English why a meal has no dish, or cannot have some dish.
func (g Gap) Explain() string {
	return map[Gap]string{
		NoRecipe:   "no recipe suits this meal",
		NotAllowed: "ruled out by an allergy, a diet, a house rule or a recall",
		Unscalable: "too many portions, even in three batches",
		Blocked:    "blocked by an adopted health pack",
		SameDay:    "all that suits it is on this day already",
		Gone:       "the recipe is not in the cookbook",
	}[g]
}

// Swap leaves every other meal as it is.
func (s *Service) Swap(ctx context.Context, swap Swap) error {
	return s.change(ctx, func(b *Export) error {
		if b.Plan == nil {
			return ErrNoPlan
		}
		in, err := s.input(ctx, b)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(b.Plan.Picks, func(p Pick) bool { return p.Slot == swap.Slot })
		switch {
		case at < 0:
			return denial.Errorf(denial.NotFound, "the plan has no such meal on that day; give a day and a meal that it lists")
		case swap.over(in.Now):
			return denial.Errorf(denial.Conflict, "that meal is over; swap one that is still to come")
		case swap.From != "" && swap.From != b.Plan.Picks[at].Recipe:
			return ErrSwapped
		case swap.To != "":
			return swapFor(in, b.Plan.Picks, at, swap.To)
		}
		return swapForNext(in, b.Plan.Picks, at)
	})
}

func swapFor(in *Input, picks []Pick, at int, name string) error {
	before, _ := Review(in, picks, nil)
	picks[at] = Pick{Slot: picks[at].Slot, Recipe: name, Reasons: []Reason{{Kind: Chosen}}}
	after, _ := Review(in, picks, nil)
	for i, p := range picks {
		// A salty lunch can leave no room in the day for its dinner.
		if now := after.Serving(p.Slot); now.Dish == nil && (i == at || before.Serving(p.Slot).Dish != nil) {
			return denial.Errorf(denial.Conflict, "that dish cannot be served: %s; choose another", now.Gap.Explain())
		}
	}
	return nil
}

// mostPassed is how many dishes a meal is offered before the first comes round again.
const mostPassed = 20

func swapForNext(in *Input, picks []Pick, at int) error {
	was := picks[at]
	all := append(slices.Clone(was.Passed[max(len(was.Passed)-mostPassed, 0):]), was.Recipe)
	for _, passed := range [][]string{all, {was.Recipe}} {
		picks[at] = Pick{Slot: was.Slot, Passed: passed}
		if picks[at] = Choose(in, picks)[at]; picks[at].Recipe != "" {
			return nil
		}
	}
	return ErrNoOtherDish
}
