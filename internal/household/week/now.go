package week

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/pantry"
)

const (
	// MostIdeas is how many are listed.
	MostIdeas = 20
	// Food expires soon if it does within soonDays of today.
	soonDays = 3
)

// Ideas answer "What can I cook now?".
type Ideas struct {
	Ideas []Idea `json:"ideas"`
	// Ready counts the recipes that lack nothing, and More those that are not listed.
	Ready int `json:"ready"`
	More  int `json:"more"`
}

// An Idea is a dish, and the foods that it would save from expiring soon.
type Idea struct {
	Dish   *Dish              `json:"dish"`
	UsesUp []document.LangMap `json:"usesUp,omitzero"`
}

// CookNow lists the dishes that use any of the stock: those that it covers, then
// those that lack least, and among equals those that save most from expiring.
func CookNow(in *Input) *Ideas {
	type option struct {
		*candidate
		lacks  int
		rescue float64
	}
	k, last := newKitchen(in), pantry.DateOf(in.Now.AddDate(0, 0, soonDays))
	var dishes []*dish
	for _, r := range in.Recipes {
		dishes = append(dishes, k.dish(r))
	}
	var options []option
	all, _ := k.candidates(dishes)
	today, soon := Slot{Day: pantry.DateOf(in.Now)}.at(0, time.UTC), Slot{Day: last}.at(0, time.UTC)
	for _, c := range all {
		if c.latest = newDraw(c.dish, k.Stock, in.Now); c.latest.Used != nil {
			options = append(options, option{c, len(foodsOf(c.latest.Short)), c.latest.rescue(today, soon)})
		}
	}
	slices.SortFunc(options, func(a, b option) int {
		return cmp.Or(cmp.Compare(a.lacks, b.lacks), cmp.Compare(b.rescue, a.rescue), cmp.Compare(b.appeal, a.appeal), strings.Compare(a.Name, b.Name))
	})
	ideas := &Ideas{Ideas: []Idea{}, More: max(len(options)-MostIdeas, 0)}
	for i, o := range options {
		if o.lacks == 0 {
			ideas.Ready++
		}
		if i < MostIdeas {
			ideas.Ideas = append(ideas.Ideas, Idea{k.show(o.dish, o.latest.Taking), foodsUsed(o.latest.Taking, expiresBy(last))})
		}
	}
	return ideas
}

// ForEveryone takes out what tells of packs and money.
func (ideas *Ideas) ForEveryone() {
	for _, idea := range ideas.Ideas {
		idea.Dish.forEveryone()
	}
}
