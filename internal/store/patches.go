package store

import (
	"context"

	"github.com/cookwala/cookwala/internal/catalog/follow"
)

// PatchVerdicts implements follow.Store.
func (s *Store) PatchVerdicts(ctx context.Context, url string) ([]follow.Verdict, error) {
	verdicts, err := one(ctx, s.reader, func(v *[]follow.Verdict) []any { return []any{asJSON{v}} }, `SELECT verdicts FROM patch_verdicts WHERE catalog = ?`, url)
	if verdicts == nil {
		return nil, err
	}
	return *verdicts, err
}

// SavePatchVerdicts implements follow.Store.
func (s *Store) SavePatchVerdicts(ctx context.Context, url string, verdicts []follow.Verdict) error {
	_, err := s.affects(ctx, `INSERT OR REPLACE INTO patch_verdicts VALUES (?, ?)`, url, asJSON{verdicts})
	return err
}
