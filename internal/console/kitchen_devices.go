package console

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/hub"
)

// A kitchenView is every run that is under way, and every device if there are several.
type kitchenView struct {
	Runs    []*runSummary
	Devices []deviceView
	Soil    []soilView
}

type deviceView struct {
	hub.DeviceHealth
	Name string
}

func (c *Console) kitchenView(v *visit) kitchenView {
	return kitchenView{c.underWay(v), c.deviceViews(), c.soilViews(v, "")}
}

// deviceViews is nil for a hub with one device, which needs no naming.
func (c *Console) deviceViews() (views []deviceView) {
	if len(c.Hub.Devices) > 1 {
		for _, health := range c.Hub.DeviceHealth() {
			views = append(views, deviceView{health, c.deviceName(health.ID)})
		}
	}
	return views
}

// underWay puts first the runs that want a person.
func (c *Console) underWay(v *visit) (runs []*runSummary) {
	for _, s := range c.Hub.UnderWay() {
		// The stop button must not depend on anything that can fail.
		run := &runSummary{ID: s.ID, State: s.State}
		if status, err := s.Decode(); err == nil {
			run = c.summarise(v, &status)
		}
		runs = append(runs, run)
	}
	slices.SortStableFunc(runs, func(a, b *runSummary) int {
		return rank[a.State == execution.NeedsHuman] - rank[b.State == execution.NeedsHuman]
	})
	return runs
}

// deviceName is the manifest's, unless that would not tell two devices apart.
func (c *Console) deviceName(id string) string {
	names := map[string]string{}
	for _, d := range c.Hub.Devices {
		if manifest, err := device.DecodeCapabilities(d.Manifest); err == nil {
			names[d.ID] = manifest.Actor.Name
		}
	}
	for other, name := range names {
		if other != id && name == names[id] {
			return id
		}
	}
	return cmp.Or(names[id], id)
}
