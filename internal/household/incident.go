package household

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/household/facet"
)

// MostIncidents is how many a home remembers.
const MostIncidents = 1000

// Remember adds a mishap, or replaces the one with its id. Its date is today's if it has none.
func (h *Home) Remember(ctx context.Context, incident facet.Incident) error {
	return h.change(ctx, func(d *draft) error {
		incident.ID, incident.Date = cmp.Or(incident.ID, newID("li")), cmp.Or(incident.Date, d.today())
		if wrong := vetIncident(incident); wrong != nil {
			return wrong
		}
		return d.putIncidents(incident)
	})
}

func vetIncident(incident facet.Incident) *facet.Flaw {
	if wrong := fits(incident); wrong != nil {
		return wrong
	}
	return incident.Check()
}

func (d *draft) putIncidents(incidents ...facet.Incident) error {
	ids := map[string]bool{}
	for _, r := range d.home.Vault.Records(kindIncident) {
		ids[r.ID] = true
	}
	for _, incident := range incidents {
		if ids[incident.ID] = true; len(ids) > MostIncidents {
			return refuse(ErrConflict, "a home remembers up to %d mishaps; erase some, or keep them for less long", MostIncidents)
		}
		d.put(kindIncident, incident.ID, incident)
	}
	return nil
}

func (d *draft) today() string { return d.Local(d.now).Format(time.DateOnly) }

// Incidents lists the mishaps, oldest first.
func (h *Home) Incidents() ([]facet.Incident, error) {
	incidents, err := all[facet.Incident](h.Vault, kindIncident)
	slices.SortStableFunc(incidents, func(a, b facet.Incident) int { return cmp.Compare(a.Date, b.Date) })
	return incidents, err
}
