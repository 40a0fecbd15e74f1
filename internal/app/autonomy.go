package app

import (
	"cmp"
	"context"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/autonomy/keeper"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

// overseer is the [hub.Overseer].
type overseer struct{ *keeper.Keeper }

func (o overseer) standing(d hub.Device, kind string) keeper.Standing {
	var limitations []device.Degradation
	if manifest, err := device.DecodeCapabilities(d.Manifest); err == nil { // or else admission takes no order for it
		limitations = manifest.CurrentLimitations
	}
	return o.Standing(d.ID, kind, limitations)
}

func (o overseer) Oversee(d hub.Device, order *cook.Order) {
	o.standing(d, order.Oversight.Mission).Oversee(order)
}

func (o overseer) Lower(ctx context.Context, d hub.Device, kind, run, cause string) error {
	return o.Keeper.Lower(ctx, o.standing(d, kind), run, cause)
}

// Levels are the household's cap, and how each device stands under it.
type Levels struct {
	Cap     autonomy.Level    `json:"cap"`
	Devices []keeper.Standing `json:"devices"`
}

// Levels returns them as they are now.
func (h *Hub) Levels() Levels {
	levels := Levels{Cap: cmp.Or(h.Autonomy.Record().Cap, autonomy.Default)}
	for _, d := range h.Devices {
		now, _ := h.Device(d.ID) // with its latest manifest
		levels.Devices = append(levels.Devices, overseer{h.Autonomy}.standing(now, autonomy.HomeMeal))
	}
	return levels
}

// GrantAutonomy keeps a credential about one of the hub's devices.
func (h *Hub) GrantAutonomy(ctx context.Context, sdjwt string) error {
	var ids []string
	for _, d := range h.Devices {
		ids = append(ids, d.ID)
	}
	return h.Autonomy.Grant(ctx, sdjwt, ids)
}

// RestoreAutonomy ends a device's lowerings.
func (h *Hub) RestoreAutonomy(ctx context.Context, id string) error {
	d, err := h.Device(id)
	if err != nil {
		return err
	}
	return h.Autonomy.Restore(ctx, d.ID)
}

func (k *missionKitchen) Level() (best autonomy.Level) {
	for _, s := range k.hub.Levels().Devices {
		best = max(best, s.Level)
	}
	return best
}

func (k *missionKitchen) Lowerings(device string) (all []holder.Lowering) {
	for _, l := range k.hub.Autonomy.Record().Lowerings[device] {
		all = append(all, holder.Lowering{Run: l.Run, Cause: l.Cause, To: l.To, At: l.At})
	}
	return all
}
