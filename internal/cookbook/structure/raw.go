package structure

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/cookbook/draft"
)

// longestUnchilled is for all the waits of one raw food together.
const longestUnchilled = 2 * time.Hour

// leftOut finds the action in which each raw flesh or egg has been out of the
// cold for too long. A food is raw until its control point, or if it has none
// until it is first heated.
func (r *Review) leftOut(controls []Control) (open []Point) {
	for _, f := range r.larder.where(func(f *food) bool { return pathogens[f.Class] != "" }) {
		own := slices.DeleteFunc(slices.Clone(controls), func(c Control) bool { return c.Ingredient != f.ref })
		waited := map[string]time.Duration{} // by the actions whose result has it raw
		for n, a := range r.Actions() {
			raw, so := slices.Contains(a.Ingredients, f.ref), time.Duration(0)
			for _, id := range a.From {
				earlier, holds := waited[id]
				raw, so = raw || holds, max(so, earlier)
			}
			cooked := a.Heats() && len(own) == 0 || slices.ContainsFunc(own, func(c Control) bool { return c.Action == a.ID })
			if !raw || cooked {
				continue
			}
			if waited[a.ID] = so + a.unchilledFor(); so <= longestUnchilled && waited[a.ID] > longestUnchilled {
				open = append(open, Point{Kind: Unchilled, Step: n, Action: a.ID, Ingredient: f.ref, Blocks: true})
			}
		}
	}
	return open
}

var allNight = words("overnight all-night all-day ليلة ليل")

// unchilledFor is the longest that the action is meant to keep food at room temperature.
func (a *Action) unchilledFor() time.Duration {
	const night = 8 * time.Hour
	switch written := max(length(a.Time), length(a.UpTo)); {
	case a.Heats() || a.is("chill", "freeze", "marinate"): // a kitchen marinates in its fridge
		return 0
	case written == 0 && slices.ContainsFunc(sentences(a.Words), allNight.in):
		return night
	default:
		return cmp.Or(written, length(a.Timeout))
	}
}

// asCooked is the review with a raw food in place of each that is named as
// cooked and is then heated: "2 soft-boiled eggs" may be what the steps make.
func (r *Review) asCooked() *Review {
	contents, heated := r.contents(), map[string]bool{}
	for _, a := range r.Actions() {
		for _, ref := range contents[a.ID] {
			heated[ref] = heated[ref] || a.Heats()
		}
	}
	review, base := *r, *r.base
	base.Ingredients = slices.Clone(base.Ingredients)
	for n := range base.Ingredients {
		i := &base.Ingredients[n]
		for _, line := range slices.Sorted(maps.Values(i.Display)) {
			if !heated[i.Ref] || i.Food().Class != "" {
				break
			}
			if id, classed := draft.Riskiest(line); classed {
				i.IngredientID = id
			}
		}
	}
	review.base, review.larder = &base, larderOf(&base)
	return &review
}
