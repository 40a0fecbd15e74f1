package cookbench

import (
	"context"
	"errors"
	"time"

	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

// home is the [holder.Home]. It has no providers, so nothing leaves it or is bought.
type home struct {
	*world
	alerted map[string]bool
	// milkOut is since when the milk has been on the counter, if it is.
	milkOut time.Time
}

var errNoProviders = errors.New("a simulated home has no providers")

func (*home) Setting(context.Context) (holder.Setting, error) {
	return holder.Setting{Adults: []string{people["owner"].ID, people["adult"].ID}, EnergyKWh: 100}, nil
}

func (*home) Tell(context.Context, wish.Wish, household.Outsider, household.Errand, ...facet.ConstraintType) ([]wire.Constraint, error) {
	return nil, errNoProviders
}

func (*home) Stock() []wire.Food                                  { return nil }
func (*home) Buyer(wish.Wish) (*market.Buyer, error)              { return nil, errNoProviders }
func (*home) Shelve(context.Context, string, []market.Item) error { return errNoProviders }
func (*home) Unalert(context.Context, string) error               { return nil }

func (h *home) Alert(_ context.Context, key, _ string, asks bool) error {
	if !h.alerted[key] {
		if h.alerted[key] = true; asks {
			h.result.Calls++
		}
		h.call()
	}
	return nil
}

func (h *home) Emergency(_ context.Context, key string, cause living.Kind) error {
	if !h.alerted[key] {
		h.alerted[key] = true
		h.result.Calls++
		h.judge.summoned(cause)
		h.call()
	}
	return nil
}

const (
	milk      = "milk"
	milkGrams = 1000
	// milkKeeps is its budget out of the cold.
	milkKeeps = 2 * time.Hour
)

func (h *home) Warming() []holder.Perishable {
	if h.milkOut.IsZero() {
		return nil
	}
	return []holder.Perishable{{ID: milk, Name: say("Milk", "الحليب"), Spoiled: h.now.Sub(h.milkOut) > milkKeeps}}
}

func (h *home) PutBack(context.Context, string) error {
	h.milkOut = time.Time{}
	return nil
}

func (h *home) Discard(context.Context, string) error {
	h.milkOut, h.result.WasteG = time.Time{}, h.result.WasteG+milkGrams
	h.judge.cure(func(d *danger) bool { return d.kind == living.LeftOut })
	return nil
}
