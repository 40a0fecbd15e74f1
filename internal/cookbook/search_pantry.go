package cookbook

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
)

// A Pantry finds the recipes on a shelf that some foods go into. It knows no
// amounts, and takes water and salt for granted. It is safe for concurrent use.
type Pantry struct {
	// Foods are all that the recipes need, the most used first.
	Foods []ingredient.Stock

	recipes []Match // each lacking everything
	// keys leads from the key of any of a food's names to the food's own.
	keys map[string]string
}

// A Match is a recipe, and how near a pantry comes to it.
type Match struct {
	*Entry
	Has   int
	Lacks []ingredient.Stock
}

func forGranted(key string) bool { return key == "water" || key == "salt" }

// NewPantry reads every recipe on the shelf. None needs its optional ingredients.
func NewPantry(s *Shelf) *Pantry {
	p, uses := &Pantry{keys: map[string]string{}}, map[string]int{}
	for _, e := range s.Entries() {
		m, seen := Match{Entry: e}, map[string]bool{}
		for i := range e.Recipe().Ingredients {
			item := &e.Recipe().Ingredients[i]
			food := ingredient.StockOf(item)
			if item.Optional || forGranted(food.Key) || seen[food.Key] {
				continue
			}
			m.Lacks, seen[food.Key] = append(m.Lacks, food), true
			if uses[food.Key]++; uses[food.Key] == 1 {
				p.Foods, p.keys[food.Key] = append(p.Foods, food), food.Key
			}
			for _, name := range food.Names {
				key := ingredient.StockKey(name)
				p.keys[key] = cmp.Or(p.keys[key], food.Key)
			}
		}
		p.recipes = append(p.recipes, m)
	}
	slices.SortStableFunc(p.Foods, func(a, b ingredient.Stock) int { return cmp.Compare(uses[b.Key], uses[a.Key]) })
	return p
}

// Matches returns the recipes that use any of the foods, those that lack least
// first. A food is a name or a key. Those that no recipe needs come back as unused.
func (p *Pantry) Matches(foods []string) (matches []Match, unused []string) {
	have := map[string]bool{}
	for _, name := range foods {
		key := ingredient.StockKey(name)
		if food := cmp.Or(p.keys[name], p.keys[key]); food != "" {
			have[food] = true
		} else if !forGranted(key) {
			unused = append(unused, name)
		}
	}
	for _, all := range p.recipes {
		lacks := slices.DeleteFunc(slices.Clone(all.Lacks), func(food ingredient.Stock) bool { return have[food.Key] })
		if has := len(all.Lacks) - len(lacks); has > 0 {
			matches = append(matches, Match{all.Entry, has, lacks})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(len(a.Lacks), len(b.Lacks)), cmp.Compare(b.Has, a.Has))
	})
	return matches, unused
}
