package week

import (
	"context"

	"github.com/cookwala/cookwala/internal/household/pantry"
)

// Needs returns all that each day's dishes take, in stock or not. With no plan it is empty.
func (s *Service) Needs(ctx context.Context) (map[pantry.Date][]pantry.Shortage, error) {
	kept, in, err := s.read(ctx)
	if err != nil || kept == nil {
		return nil, err
	}
	plan, _ := Review(in, kept.Picks, nil)
	k, needs := newKitchen(in), map[pantry.Date][]pantry.Shortage{}
	for _, p := range kept.Picks {
		foods, served := needs[p.Day], plan.Serving(p.Slot).Dish != nil
		for _, r := range in.Recipes {
			if served && r.Name == p.Recipe {
				foods = append(foods, k.dish(r).needs...)
			}
		}
		needs[p.Day] = foods
	}
	return needs, nil
}
