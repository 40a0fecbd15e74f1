package app

import (
	"context"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

// Understand reads what a person has said, by the hub's clock and the home's zone.
func (h *Hub) Understand(talk wish.Talk) (*wish.Understanding, error) {
	u, err := talk.Understand(h.Home.Known().Local(h.Now()))
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	return u, nil
}

// PeopleOf returns the names of the tokens of those who have a part in a Mission, by actor.
// The names stay out of its log, which a third party may read.
func (h *Hub) PeopleOf(ctx context.Context, p *mission.Projection) (map[string]string, error) {
	took := map[string]bool{}
	for _, r := range p.Roles {
		took[r.Who] = true
	}
	for _, e := range p.History {
		took[e.Actor] = true
	}
	tokens, err := h.Store.Tokens(ctx)
	names := map[string]string{}
	for _, t := range tokens {
		if actor := mission.Person(t.ID); took[actor] && t.Name != "" {
			names[actor] = t.Name
		}
	}
	return names, err
}
