package house

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/household/facet"
)

// Work is what machines would do: one run, or a whole meal.
type Work struct {
	Devices  []*device.Capabilities
	From, To time.Time
	Use      Use
	// Unattended is the first operation that would heat with nobody there, if any.
	Unattended string
}

// ToWork returns every reason that machines may not do some work, given what
// has been used on the day that it begins.
func (r *Rules) ToWork(w Work, used Use) (all []Objection) {
	for _, f := range r.facts {
		object := func(kind Kind, format string, args ...any) {
			all = append(all, Objection{Kind: kind, What: fmt.Sprintf(format, args...), Fact: f})
		}
		from := w.From.In(f.Location(r.zone, r.now.Location()))
		meets := func(p facet.Period) bool { return p.Meets(from, w.To) }
		keepQuiet := func(periods []facet.Period) {
			if i := slices.IndexFunc(periods, meets); i >= 0 {
				object(QuietHours, "%s", spell(periods[i]))
			}
		}
		switch v := f.Says.(type) {
		case *facet.Tasks:
			if !slices.Contains(v.Tasks, "cook") {
				object(Task, "cooking")
			}
		case *facet.Bounds:
			if zone, in := w.enters(v.Closed(), false); in {
				object(ClosedZone, "%s", zone)
			}
		case *facet.Busy:
			if zone, in := w.enters(v.Where(f), true); in && (len(v.Busy) == 0 || slices.ContainsFunc(v.Busy, meets)) {
				object(BusyZone, "%s", zone)
			}
		case *facet.Pauses:
			if f.Type == facet.TypeNoiseLimits {
				keepQuiet(v.Periods)
			}
		case *facet.Hours:
			keepQuiet(v.Quiet)
			if len(v.Cooking) > 0 && !covers(v.Cooking, from, w.To) {
				object(CookingHours, "%s", spell(v.Cooking...))
			}
			if minutes := math.Ceil(w.To.Sub(from).Minutes()); v.MaxMinutes > 0 && minutes > float64(v.MaxMinutes) {
				object(TooLong, "%.0f min > %d min", minutes, v.MaxMinutes)
			}
		case *facet.HardNOs:
			if v.UnattendedHeat && w.Unattended != "" {
				object(Unattended, "%s", w.Unattended)
			}
		case *facet.Power:
			if v.PeakW != nil && w.Use.PeakW > *v.PeakW {
				object(PeakPower, "%s", overPeak(w.Use.PeakW, *v.PeakW))
			}
			if v.KWhPerDay != nil && w.Use.KWh > 0 && used.KWh+w.Use.KWh > *v.KWhPerDay {
				object(PowerQuota, "%.2f + %.2f kWh > %g kWh", used.KWh, w.Use.KWh, *v.KWhPerDay)
			}
		case *facet.Gas:
			if v.M3PerDay != nil && w.Use.GasM3 > 0 && used.GasM3+w.Use.GasM3 > *v.M3PerDay {
				object(GasQuota, "%.3f + %.3f m³ > %g m³", used.GasM3, w.Use.GasM3, *v.M3PerDay)
			}
		}
	}
	return all
}

// RestrictsMachines reports whether any fact could object to their work.
func (r *Rules) RestrictsMachines() bool {
	return slices.ContainsFunc(r.facts, func(f *facet.Fact) bool {
		switch f.Says.(type) {
		case *facet.Tasks, *facet.Bounds, *facet.Busy, *facet.Hours, *facet.HardNOs, *facet.Power, *facet.Gas:
			return true
		}
		return f.Type == facet.TypeNoiseLimits
	})
}

// peak is the most that may be drawn at once, and the fact that says so, if any does.
func (r *Rules) peak() (watts float64, limit *facet.Fact) {
	for f, v := range facet.Saying[facet.Power](r.facts) {
		if v.PeakW != nil && (limit == nil || *v.PeakW < watts) {
			watts, limit = *v.PeakW, f
		}
	}
	return watts, limit
}

// KWhADay is the lowest quota of electricity, or nil if there is none.
func (r *Rules) KWhADay() (least *float64) {
	for _, v := range facet.Saying[facet.Power](r.facts) {
		if v.KWhPerDay != nil && (least == nil || *v.KWhPerDay < *least) {
			least = v.KWhPerDay
		}
	}
	return least
}

func overPeak(watts, limit float64) string { return fmt.Sprintf("%.0f W > %.0f W", watts, limit) }

// Day is the date of an instant in the home, by which quotas are counted.
func (r *Rules) Day(at time.Time) string {
	zone := cmp.Or(r.zone, r.now.Location())
	for _, f := range r.facts {
		switch f.Says.(type) {
		case *facet.Power, *facet.Gas:
			zone = f.Location(r.zone, r.now.Location())
		}
	}
	return at.In(zone).Format(time.DateOnly)
}

// enters finds one of the zones that a device works in. An oven is in nobody's
// way, so a zone that is only busy binds those that move.
func (w Work) enters(zones []facet.Zone, onlyIfItMoves bool) (facet.Zone, bool) {
	for _, c := range w.Devices {
		zone := facet.ZoneNamed(cmp.Or(c.Location.Zone, string(facet.Kitchen)))
		hands := c.Capabilities.Manipulation
		moves := c.Location.Mobile || hands != nil && (hands.Arms == nil || *hands.Arms > 0)
		if slices.Contains(zones, zone) && (moves || !onlyIfItMoves) {
			return zone, true
		}
	}
	return "", false
}

// covers reports whether periods, one after another, leave no gap in a span.
func covers(periods []facet.Period, from, to time.Time) bool {
	for {
		reached := from
		for _, p := range periods {
			if begins, ends := p.Next(from); !begins.After(from) && ends.After(reached) {
				reached = ends
			}
		}
		if reached.Equal(from) || !reached.Before(to) {
			return !reached.Equal(from)
		}
		from = reached
	}
}

func spell(periods ...facet.Period) string {
	spans := make([]string, len(periods))
	for i, p := range periods {
		spans[i] = strings.TrimSpace(fmt.Sprintf("%s–%s %s", p.From, p.To, p.Days))
	}
	return strings.Join(spans, ", ")
}
