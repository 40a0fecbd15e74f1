package upkeep

import (
	"context"

	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/store"
)

// copyHousehold returns the slots file for the copy of the database in work, or
// nil if there is none. The keys of rows that were replaced while the copy was
// made are gone, so the copy gets the rows as they now are.
func copyHousehold(ctx context.Context, dir, work string, live *store.View) ([]byte, error) {
	image, err := vault.Capture(ctx, dir, live)
	if err != nil {
		return nil, err
	}
	if image.Changes > 0 {
		err = store.SetHousehold(ctx, databaseIn(work), image.Table)
	}
	return image.SlotsFile(), err
}
