package demo

import (
	"cmp"
	"errors"
	"time"

	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

// plans are for the hours to come. No site keeps opening hours, so that there is
// something to share out and to cook at whatever hour the example is made.
func (d *day) plans(book *production.Book) {
	ahead := func(desk *rescue.Desk, span time.Duration) h.Window {
		return h.Window{From: desk.Stamp(desk.Now), To: desk.Stamp(desk.Now.Add(span))}
	}
	for _, need := range []allocation.Need{
		{Org: kitchen, Kg: allocation.Amounts{Ambient: 150, Chilled: 40, Frozen: 20}, ColdCapacity: allocation.ColdCapacity{Chilled: new(80.0), Frozen: new(25.0)}},
		{Org: school, Kg: allocation.Amounts{Ambient: 120, Chilled: 30}, ColdCapacity: allocation.ColdCapacity{Chilled: new(30.0)}},
		{Org: shelter, Kg: allocation.Amounts{Ambient: 160, HotHeld: 20}},
	} {
		d.as(need.Org, func(desk *rescue.Desk, _ h.Site) error {
			need.Kind, need.Window, need.Hours = allocation.KindNeed, ahead(desk, 72*time.Hour), []string{"00:00-24:00"}
			_, err := rescue.Post(desk, need)
			return err
		})
	}
	d.as(vans, func(desk *rescue.Desk, _ h.Site) error {
		_, err := rescue.Post(desk, allocation.Vehicle{
			Kind: allocation.KindVehicle, Org: vans, Label: "Cold van", Body: allocation.Refrigerated, CapacityKg: 600, Windows: []h.Window{ahead(desk, 12*time.Hour)},
		})
		return err
	})
	d.as(kitchen, func(desk *rescue.Desk, _ h.Site) error { return bookRun(desk, book) })
}

func bookRun(desk *rescue.Desk, book *production.Book) error {
	k := &fleet.Kitchen{
		Profile: fleet.Profile, Kind: fleet.KindKitchen, ID: "example-kitchen", Organization: kitchen, Name: "Example Kitchen", Type: "community",
		MealsPerHour: 200, RulePacks: []string{pack.Default}, HotHold: &fleet.HotHold{MinTempC: new(63.0)},
		Staff: []fleet.Staff{{Role: fleet.Cook, Count: 2}, {Role: fleet.Volunteer, Count: 4}},
		Stations: []fleet.Station{
			{ID: "bench-1", Kind: "prep"}, {ID: "bench-2", Kind: "prep"},
			{ID: "hob-1", Kind: "hob", HeatSources: []string{"gas"}}, {ID: "hob-2", Kind: "hob", HeatSources: []string{"gas"}}, {ID: "hob-3", Kind: "hob", HeatSources: []string{"gas"}},
			{ID: "counter", Kind: "packing"}, {ID: "warmer", Kind: "hot_hold", HeatSources: []string{"electric"}},
		},
	}
	recipe, found := cookbook.Recipes().Find("tomato-soup")
	if !found {
		return errors.New("the example's recipe is not among the bundled ones")
	}
	dish, err := production.NewDish(recipe.Doc)
	if err := cmp.Or(err, book.PutKitchen(desk, k)); err != nil {
		return err
	}
	plan, err := book.Book(desk, production.Request{
		Kitchen: k, Dishes: []*production.Dish{dish}, Meals: 60, By: desk.Now.Add(5 * time.Hour).Truncate(time.Hour),
		ServeFor: production.DefaultServeFor, MaxHold: production.DefaultMaxHold,
	})
	if err == nil && plan.Run == nil {
		return errors.New("the example's meals do not fit its kitchen")
	}
	return err
}
