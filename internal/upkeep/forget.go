package upkeep

import (
	"context"
	"errors"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/store"
)

// ForgetHousehold destroys the household's records in a folder whose hub is
// stopped, so that one which does not open can start again.
func ForgetHousehold(ctx context.Context, dir string) (err error) {
	// Holding a folder makes it, and a mistyped one must not be.
	view, err := Inspect(ctx, dir)
	if err != nil {
		return err
	}
	view.Close()
	release, err := datadir.Hold(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	db, err := store.Open(ctx, databaseIn(dir))
	if err != nil {
		return err
	}
	return errors.Join(vault.Forget(ctx, dir, db), db.Close())
}
