package pantry

import (
	"context"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/vault"
)

// Receive puts what has been delivered in its usual places, all or none. The caller's
// record that this is done is written in the same change, so no crash can part them.
func (s *Service) Receive(ctx context.Context, items []Item, done vault.Record) error {
	return s.change(ctx, func(d *draft) error {
		for _, item := range items {
			item.ID, item.DetectedBy = newID("it"), "order"
			if item.GTIN != "" && !checks(item.GTIN) { // a seller's slip, which should not cost the food
				item.GTIN = ""
			}
			placed, err := d.changed(item, Change{})
			if err == nil {
				err = d.admit(placed)
			}
			if err != nil {
				return denial.Errorf(denial.Conflict, "%s: %v", item.Name("en"), err)
			}
		}
		return nil
	}, done)
}
