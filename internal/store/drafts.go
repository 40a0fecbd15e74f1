package store

import (
	"context"

	"github.com/cookwala/cookwala/internal/cookbook/structure"
)

var _ structure.Store = (*Store)(nil)

// Draft implements structure.Store.
func (s *Store) Draft(ctx context.Context, recipeID string) ([]byte, error) {
	found, err := all(ctx, s.reader, itself[[]byte], `SELECT draft FROM drafts WHERE recipe = ?`, recipeID)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// PutDraft implements structure.Store.
func (s *Store) PutDraft(ctx context.Context, recipeID string, draft []byte) error {
	_, err := s.affects(ctx, `INSERT OR REPLACE INTO drafts (recipe, draft) VALUES (?, ?)`, recipeID, draft)
	return err
}

// DeleteDraft implements structure.Store.
func (s *Store) DeleteDraft(ctx context.Context, recipeID string) error {
	_, err := s.affects(ctx, `DELETE FROM drafts WHERE recipe = ?`, recipeID)
	return err
}
