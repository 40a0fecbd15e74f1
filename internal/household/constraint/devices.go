package constraint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/facet"
)

type heat struct {
	Sources     []string `json:"sources,omitzero"`
	PeakW       *float64 `json:"peakW,omitzero"`
	KWhPerDay   *float64 `json:"kWhPerDay,omitzero"`
	GasM3PerDay *float64 `json:"gasM3PerDay,omitzero"`
	GasLow      bool     `json:"gasLow,omitzero"`
	BackupW     *float64 `json:"backupW,omitzero"`
	// Avoid is when power is dear or off, without saying which.
	Avoid []span `json:"avoid,omitzero"`
}

const lowCylinderPct = 20

func heatSources(facts []*facet.Fact, _ Request) heat {
	h := heat{
		Sources: gather(facts, func(v *facet.Appliances) []string { return []string{source(v.Hob), source(v.Oven)} }),
		GasLow:  has(facts, func(v *facet.Gas) bool { return v.CylinderPct != nil && *v.CylinderPct < lowCylinderPct }),
		Avoid:   paused(facts).spans(),
	}
	for _, v := range facet.Saying[facet.Power](facts) {
		h.PeakW, h.KWhPerDay = lower(h.PeakW, v.PeakW), lower(h.KWhPerDay, v.KWhPerDay)
	}
	for _, v := range facet.Saying[facet.Gas](facts) {
		h.GasM3PerDay = lower(h.GasM3PerDay, v.M3PerDay)
	}
	for _, v := range facet.Saying[facet.Backup](facts) {
		h.BackupW = lower(h.BackupW, &v.CapacityW)
	}
	return h
}

// source picks our word out of the home's description of a heater.
func source(description string) string {
	for _, word := range []string{"induction", "charcoal", "wood", "gas", "electric"} {
		if strings.Contains(strings.ToLower(description), word) {
			return word
		}
	}
	return ""
}

type equipment struct {
	Available   []facet.Equipment `json:"available,omitzero"`
	Unavailable []facet.Equipment `json:"unavailable,omitzero"`
}

func equipmentAvailable(facts []*facet.Fact, _ Request) equipment {
	out := gather(facts, func(v *facet.OutOfUse) []facet.Equipment { return v.Unavailable })
	all := set(
		gather(facts, func(v *facet.AtHand) []facet.Equipment { return v.Equipment }),
		gather(facts, func(v *facet.Appliances) []facet.Equipment {
			return append([]facet.Equipment{fitted("hob", v.Hob), fitted("oven", v.Oven)}, v.Equipment...)
		}),
	)
	return equipment{set(slices.DeleteFunc(all, func(e facet.Equipment) bool { return slices.Contains(out, e) })), out}
}

func fitted(e facet.Equipment, description string) facet.Equipment {
	if description == "" || strings.EqualFold(description, "none") {
		return ""
	}
	return e
}

type runtime struct {
	Minutes int    `json:"minutes"`
	Basis   string `json:"basis"`
	// CapacityPct lets an estimator scale its figures, and does not tell a small battery from a worn one.
	CapacityPct int `json:"capacityPct,omitzero"`

	until document.Timestamp
}

func (r runtime) valid() (from, to document.Timestamp) { return "", r.until }

// assumedMinutes is for a battery that does not say how long it lasts. It is on the short side.
const assumedMinutes = 120

// nominalMinutes is how long the battery that estimates are made for lasts, with the robot always on the move.
const nominalMinutes = 280

// CapacityPct is what a full battery holds against a nominal one, or 0 if it says neither its size nor its health.
func CapacityPct(b *facet.Battery) int {
	if b.HealthPct == nil && b.FullMinutes == 0 {
		return 0
	}
	return max(1, int(*cmp.Or(b.HealthPct, new(100.0))*cmp.Or(b.FullMinutes, nominalMinutes)/nominalMinutes))
}

// robotRuntime is that of the robot that would stop first.
func robotRuntime(facts []*facet.Fact, req Request) (least runtime) {
	for f, v := range facet.Saying[facet.Battery](facts) {
		usable := max(v.Pct-v.ReservePct, 0) / 100 * *cmp.Or(v.HealthPct, new(100.0)) / 100
		r := runtime{Minutes: int(usable * cmp.Or(v.FullMinutes, assumedMinutes)), Basis: "estimated", CapacityPct: CapacityPct(v)}
		if !f.Expires.IsZero() {
			r.until = stamp(f.Expires.In(req.Now.Location()))
		}
		if least.Basis == "" || r.Minutes < least.Minutes {
			least = r
		}
	}
	return least
}

type faults struct {
	// Counts are by category, with no device and no time.
	Counts map[string]int `json:"counts"`
}

// faultSummary tells no faults, which is an empty count, from nothing known.
func faultSummary(facts []*facet.Fact, _ Request) (f faults) {
	for _, v := range facet.Saying[facet.Faults](facts) {
		if f.Counts == nil {
			f.Counts = map[string]int{}
		}
		for _, category := range v.Faults {
			f.Counts[category]++
		}
	}
	return f
}
