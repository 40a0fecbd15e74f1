package store

import (
	"context"

	"github.com/cookwala/cookwala/internal/cookbook"
)

var _ cookbook.Store = (*Store)(nil)

// RecipesStamp implements cookbook.Store.
func (s *Store) RecipesStamp(ctx context.Context) (stamp string, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT count(*) || '-' || coalesce(max(n), 0) || '-' || (SELECT total(stamp) FROM catalogs) FROM own_recipes`).Scan(&stamp)
	return stamp, err
}

// OwnRecipes implements cookbook.Store.
func (s *Store) OwnRecipes(ctx context.Context) ([][]byte, error) {
	return all(ctx, s.reader, itself[[]byte], `SELECT recipe FROM own_recipes WHERE (id, revision) IN (SELECT id, max(revision) FROM own_recipes GROUP BY id)`)
}

// AddRecipe implements cookbook.Store.
func (s *Store) AddRecipe(ctx context.Context, id string, revision int, doc []byte) (bool, error) {
	return s.affects(ctx, `INSERT INTO own_recipes (id, revision, recipe) SELECT ?1, ?2, ?3
		WHERE NOT EXISTS (SELECT 1 FROM own_recipes WHERE id = ?1 AND revision >= ?2)`, id, revision, doc)
}

// DeleteRecipe implements cookbook.Store.
func (s *Store) DeleteRecipe(ctx context.Context, id string) (bool, error) {
	return s.affects(ctx, `DELETE FROM own_recipes WHERE id = ?`, id)
}
