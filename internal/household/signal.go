package household

import (
	"context"

	"github.com/cookwala/cookwala/internal/household/facet"
)

// SignalTold is what an exchange of signals was told. With no Week it is only
// the region, whose supply is asked for from then on.
type SignalTold struct {
	Region string `json:"region"`
	Week   string `json:"week,omitzero"`
	// Grams are by class of ingredient.
	Grams map[string]int64 `json:"grams,omitzero"`
}

// RecordSignal puts on record what is about to be sent to an exchange. It comes
// from the plan, and names no fact.
func (h *Home) RecordSignal(ctx context.Context, exchange string, told SignalTold) error {
	to := Outsider{Role: facet.Dataset, Recipient: exchange, Purpose: "demand and supply signals"}
	return h.change(ctx, func(d *draft) error { return d.depart(Departure{Outsider: to, Signal: &told}, MostReleasesADay) })
}
