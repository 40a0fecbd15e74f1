package week

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

const recordKind = "week"

// An Export is all that the planner keeps.
type Export struct {
	Settings Settings `json:"settings"`
	// Packs are the household's own.
	Packs []*humanitarian.RulePack `json:"packs,omitzero"`
	Plan  *Kept                    `json:"plan,omitzero"`
}

// Kept is a plan as it is stored.
type Kept struct {
	Start pantry.Date `json:"start" format:"date"`
	Picks []Pick      `json:"picks"`
}

// parts are a record each, by id.
func (b *Export) parts() map[string]any {
	return map[string]any{"settings": &b.Settings, "packs": &b.Packs, "plan": &b.Plan}
}

// load decodes afresh, so that nothing outlives an erasure and callers may change what they get.
func (s *Service) load() (Export, error) {
	b := Export{Settings: Settings{Meals: []Meal{Dinner}}}
	for _, record := range s.config.Vault.Records(recordKind) {
		// The decoder's own error would quote the household's text.
		if part := b.parts()[record.ID]; part == nil || json.Unmarshal(record.Data, part) != nil {
			return Export{}, errors.New("a record of the meal planner cannot be read; it may be from a later version of cookwala")
		}
	}
	return b, nil
}

// change saves all of a change or none of it, and never settings whose packs are not at hand.
func (s *Service) change(ctx context.Context, do func(*Export) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	b, err := s.load()
	if err == nil {
		err = do(&b)
	}
	if err == nil {
		_, err = b.adopted()
	}
	if err != nil {
		return err
	}
	var changes []vault.Record
	stored := s.config.Vault.Records(recordKind)
	for id, part := range b.parts() {
		data, err := json.Marshal(part, json.Deterministic(true))
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(stored, func(r vault.Record) bool { return r.ID == id && bytes.Equal(r.Data, data) }) {
			changes = append(changes, vault.Record{Kind: recordKind, ID: id, Data: data})
		}
	}
	return s.config.Vault.Apply(ctx, changes...)
}

// Export returns all that the planner keeps.
func (s *Service) Export() (Export, error) { return s.load() }

// Erase destroys the plan, the settings and the household's own packs.
func (s *Service) Erase(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var erasures []vault.Record
	for _, record := range s.config.Vault.Records(recordKind) {
		erasures = append(erasures, vault.Record{Kind: recordKind, ID: record.ID})
	}
	return s.config.Vault.Apply(ctx, erasures...)
}
