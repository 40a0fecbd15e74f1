package production

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// A Tally is what people count at the end of a run. Nil is not known.
type Tally struct {
	Served           int                  `json:"mealsServed"`
	People           *humanitarian.People `json:"people,omitzero"`
	KgUsed           *float64             `json:"kgUsed,omitzero"`
	KgRescuedUsed    *float64             `json:"kgRescuedUsed,omitzero"`
	KgWaste          *float64             `json:"kgWaste,omitzero"`
	SafetyIncidents  *int                 `json:"safetyIncidents,omitzero"`
	VolunteerMinutes *int                 `json:"volunteerMinutes,omitzero"`
	Cost             *fleet.Cost          `json:"cost,omitzero"`
	// Offers are the rescued food that went in.
	Offers []string `json:"offers,omitzero"`
}

// Finish completes a run and records its Distribution, both or neither. No more
// meals can have been served than were cleared. Finishing again with the same
// number changes nothing.
func (b *Book) Finish(d *rescue.Desk, id string, t Tally) (*Sheet, error) {
	if s, err := b.Sheet(&d.View, d.Actor, id); err != nil || s.Run.State == fleet.Completed && *s.Run.Outcome.MealsServed == t.Served {
		return s, err
	}
	return b.change(d, id, func(s *Sheet) error {
		switch {
		case len(s.Cooking()) > 0:
			return rescue.Errorf(rescue.TooEarly, "a device is not known to have ended execution %s; wait for it, or abort the run", s.Cooking()[0])
		case t.Served < 1:
			return invalid("a finished run served at least one meal; abort one that served none").At("mealsServed")
		case t.Served > s.Planned:
			return invalid("the run made only %d meals", s.Planned).At("mealsServed")
		case t.Served > s.Cleared:
			return rescue.Errorf(rescue.Blocked, "only %d meals are cleared for serving, not %d. %s", s.Cleared, t.Served, s.obstacles()).At("mealsServed")
		}
		served, err := s.distribution(&d.View, t)
		if err != nil {
			return err
		}
		vetted, err := rescue.Vet(served)
		if err != nil {
			return err
		}
		added, err := d.AddDistribution(vetted)
		if err != nil {
			return err
		}
		findings := slices.Concat(added.Doc.Findings, pack.IDs(s.limits.rules.Distribution(added.Doc)))
		s.Run.Outcome = &fleet.Outcome{MealsServed: &t.Served, KgWaste: t.KgWaste, KgRescuedUsed: t.KgRescuedUsed, SafetyIncidents: t.SafetyIncidents,
			Cost: t.Cost, Distribution: served.ID, Findings: slices.Compact(slices.Sorted(slices.Values(findings)))}
		return b.end(d, s, fleet.Completed)
	}, fleet.InProgress)
}

// Abort ends a run that serves nothing, and frees its stations. It does not reach
// a device: see [Devices.Stop].
func (b *Book) Abort(d *rescue.Desk, id, reason string) (*Sheet, error) {
	if err := rescue.VetNote(reason); err != nil {
		return nil, err
	}
	return b.change(d, id, func(s *Sheet) error {
		if reason != "" {
			s.Run.Note = strings.TrimSpace(document.Clip(s.Run.Note, 3700) + "\n" + reason)
		}
		s.Run.Outcome = &fleet.Outcome{MealsServed: new(0)}
		return b.end(d, s, fleet.Aborted)
	}, fleet.Planned, fleet.InProgress)
}

// end counts a batch as produced if there is any sign that it was.
func (b *Book) end(d *rescue.Desk, s *Sheet, state fleet.State) error {
	made, failures := map[string]float64{}, 0
	for _, line := range s.Batches {
		if line.Cleared || slices.ContainsFunc(line.Checks, func(c Check) bool { return c.Records != nil }) {
			made[line.Recipe] += line.Servings
		}
	}
	for i := range s.Run.CCPs {
		if s.failed(&s.Run.CCPs[i]) {
			failures++
		}
	}
	s.Run.State, s.Run.Outcome.MealsProduced, s.Run.Outcome.CCPFailures = state, new(mealsIn(s.Run, made)), &failures
	for i := range s.Leases {
		if err := b.release(d, &s.Leases[i]); err != nil {
			return err
		}
	}
	return nil
}

var orgRoles = map[string]humanitarian.Role{
	"community": humanitarian.CommunityKitchen, "school": humanitarian.School, "disaster": humanitarian.ReliefProgram,
	"robot": humanitarian.RobotKitchen, "caterer": humanitarian.Caterer,
}

func (s *Sheet) distribution(v *rescue.View, t Tally) (*humanitarian.Distribution, error) {
	var dishes []*Dish
	for _, line := range s.Batches {
		if line.Cleared && !slices.Contains(dishes, line.Dish) {
			dishes = append(dishes, line.Dish)
		}
	}
	k := s.Kitchen
	served := &humanitarian.Distribution{
		Profile: humanitarian.Profile, Kind: humanitarian.KindDistribution, ID: "di-" + s.Run.ID, Org: k.Organization, OrgRole: orgRoles[k.Type],
		Date: humanitarian.Day(s.Run.ServeWindow.From), Meals: t.Served, People: t.People, Audiences: s.limits.audiences, Menu: s.menu(dishes).document(),
		KgUsed: t.KgUsed, KgRescuedUsed: t.KgRescuedUsed, Offers: t.Offers, VolunteerMinutes: t.VolunteerMinutes, SafetyIncidents: t.SafetyIncidents,
	}
	switch {
	case s.Run.Purpose == "school_meals":
		served.Form = "school_meals"
	case slices.ContainsFunc(dishes, func(d *Dish) bool { return d.Kept == humanitarian.HotHeld }):
		served.Form = "hot_meals"
	}
	if t.Cost != nil {
		served.Cost = &humanitarian.Cost{Food: money(t.Cost.Food), Energy: money(t.Cost.Energy), Staff: money(t.Cost.Staff)}
	}
	org, err := v.Organization(k.Organization)
	switch {
	case k.Site != nil:
		served.Site = humanitarian.Site{Country: k.Site.Country, Admin1: k.Site.Admin1, PCode: k.Site.PCode, Name: document.Clip(cmp.Or(k.Name, k.ID), 79)}
	case err == nil && org.Site != nil:
		served.Site = *org.Site
	default:
		return nil, invalid("a Distribution needs a site; give kitchen %s one with its country, and add it again", k.ID)
	}
	return served, nil
}

func money(m *document.Money) *humanitarian.Money {
	if m == nil {
		return nil
	}
	return &humanitarian.Money{Amount: m.Amount, Currency: m.Currency}
}
