// Package demo fills a new program with one made-up day of food rescue. Every
// record goes in at a desk, on behalf of the organization that would send it,
// so the day obeys the same rules as a real one.
package demo

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

// A Member is an organization of the example, with its secret.
type Member struct {
	rescue.Organization
	Secret string `json:"secret"`
}

const (
	bank    = "org:example.food-bank"
	grocer  = "org:example.grocer"
	bakery  = "org:example.bakery"
	farm    = "org:example.farm"
	kitchen = "org:example.kitchen"
	school  = "org:example.school"
	shelter = "org:example.shelter"
	vans    = "org:example.vans"
)

func members() []Member {
	member := func(id, name string, role humanitarian.Role, tier int, district string, lat, lon float64) Member {
		site := &humanitarian.Site{Country: "EG", Admin1: "Example province", Admin2: district, Lat: &lat, Lon: &lon}
		return Member{Organization: rescue.Organization{ID: id, Name: name, Roles: []humanitarian.Role{role}, Tier: tier, Site: site, Coordinator: id == bank}}
	}
	pupils := member(school, "Example School", humanitarian.School, 1, "Hillside", 30.09, 31.29)
	pupils.Audiences, pupils.Language = []humanitarian.Audience{"children"}, "ar"
	return []Member{
		member(bank, "Example Food Bank", humanitarian.FoodBank, 2, "Depot quarter", 30.06, 31.25),
		member(grocer, "Example Grocer", humanitarian.Donor, 1, "Old market", 30.05, 31.24),
		member(bakery, "Example Bakery", humanitarian.Donor, 1, "Station road", 30.04, 31.26),
		member(farm, "Example Farm", humanitarian.Farm, 1, "Canal fields", 30.14, 31.18),
		member(kitchen, "Example Kitchen", humanitarian.CommunityKitchen, 1, "Riverside", 30.03, 31.22),
		pupils,
		member(shelter, "Example Shelter", humanitarian.ReliefProgram, 2, "East gate", 30.07, 31.31),
		member(vans, "Example Vans", humanitarian.Transporter, 1, "Depot quarter", 30.06, 31.26),
	}
}

// A day is the example as it is played. After an error, it does nothing more.
type day struct {
	ctx     context.Context
	program *rescue.Program
	members []Member
	// The day leads up to end, and has got as far as clock.
	end, clock time.Time
	err        error
}

// Fill plays the hours that lead up to now into an empty store, all or none,
// and returns the members, the coordinator first.
func Fill(ctx context.Context, store rescue.Store, book *production.Book, now time.Time) ([]Member, error) {
	d := &day{members: members(), end: now}
	d.program = rescue.New(store, func() time.Time { return d.clock })
	err := store.Write(ctx, func(ctx context.Context) error {
		d.ctx, d.clock = ctx, now.Add(-10*time.Hour)
		d.err = d.program.Change(ctx, rescue.Operator, d.found)
		d.rescues()
		d.board()
		d.plans(book)
		return d.err
	})
	return d.members, err
}

func (d *day) found(desk *rescue.Desk) error {
	settings := desk.Settings
	settings.Org, settings.Example = bank, true
	if err := desk.SetSettings(settings); err != nil {
		return err
	}
	for i, m := range d.members {
		stored, err := desk.PutOrganization(m.Organization)
		if err != nil {
			return err
		}
		d.members[i].Organization = *stored
		if d.members[i].Secret, err = desk.NewSecret(m.ID); err != nil {
			return err
		}
	}
	return nil
}

// ago sets the clock to some minutes before the end.
func (d *day) ago(minutes int) { d.clock = d.end.Add(-time.Duration(minutes) * time.Minute) }

func (d *day) as(org string, change func(*rescue.Desk, humanitarian.Site) error) {
	for _, m := range d.members {
		if m.ID == org && d.err == nil {
			d.err = d.program.Change(d.ctx, m.Actor(), func(desk *rescue.Desk) error { return change(desk, *m.Site) })
		}
	}
}
