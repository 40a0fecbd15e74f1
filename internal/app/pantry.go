package app

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
)

// openPantry comes before the hub, which may end a run as it opens.
func (h *Hub) openPantry(now func() time.Time) (err error) {
	h.Pantry, err = pantry.Open(pantry.Config{
		Vault: h.Vault,
		Now:   func() time.Time { return h.Home.Known().Local(now()) },
		Signed: func() []document.Raw {
			if h.Hub == nil {
				return nil
			}
			return h.Recalls(time.Time{})
		},
		AddSigned: func(ctx context.Context, recall *document.Document) error { return h.AddRecall(ctx, recall) },
		KeepFromPets: func() []string {
			known := h.Home.Known()
			return house.New(known.Facts, now(), known.Zone).KeepFromPets()
		},
	})
	return err
}
