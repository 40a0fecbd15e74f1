package console

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/production"
	"github.com/cookwala/cookwala/recipe"
)

func planRunForm(f *form, r *rescue.View) error {
	v := f.v
	kitchens, err := v.book().Kitchens(r, v.member.Actor())
	if err != nil {
		return err
	}
	docs, err := v.book().Recipes(r)
	if err != nil {
		return err
	}
	var places, dishes []option
	for _, k := range kitchens {
		places = append(places, option{Value: k.ID, Label: cmp.Or(k.Name, k.ID)})
	}
	seen := map[string]bool{}
	for _, doc := range docs {
		if dish, err := recipe.Decode(doc); err == nil && !seen[dish.ID] {
			seen[dish.ID], dishes = true, append(dishes, option{Value: dish.ID, Label: v.DishName(dish).Text})
		}
	}
	var (
		request production.Request
		by      document.Timestamp
		chosen  []string
		kitchen = v.URL.Query().Get("kitchen")
	)
	if len(kitchens) == 1 {
		kitchen = kitchens[0].ID
	}
	f.Title, f.Submit, f.Back = v.T("Plan a run"), v.T("Plan it"), productionPage
	f.group("")
	choose(f, "kitchen", v.T("Kitchen"), places, &kitchen).required()
	if meals := f.whole("meals", v.T("Meals"), &request.Meals, 1, production.MostMeals); !f.sent {
		meals.Value = ""
	}
	if when := f.instant("by", v.T("Serving starts"), &by).required(); by != "" && !timeOf(by).After(r.Now) {
		when.fault(v.T("Give a time that is still to come."))
	}
	if menu := ticks(f, "recipes", v.T("Recipes"), dishes, &chosen); chosen == nil {
		menu.fault(v.T("Tick at least one recipe."))
	}
	f.tick("together", v.T("Every meal has a serving of each. Otherwise the recipes share the meals."), &request.Together)
	f.group(v.T("Who is eating")).Folded = true
	ticks(f, "allergenBlocks", v.T("Allergens to keep out"), v.AllergenOptions(0), &request.AllergenBlocks)
	ticks(f, "audiences", v.T("Groups that need extra care"), termOptions(v, "audience", humanitarian.Everyone.Values()[1:]...), &request.Audiences)

	f.save = func(d *rescue.Desk) (string, error) {
		request.Kitchen, request.By = &fleet.Kitchen{ID: kitchen}, timeOf(by).In(d.Now.Location())
		if request.Dishes, err = v.book().Dishes(&d.View, chosen); err != nil {
			return "", err
		}
		plan, err := v.book().Book(d, request)
		switch {
		case rescue.Is(err, rescue.IDTaken):
			return "", &rebuff{Message: v.T("This kitchen already has a run for that time. Call that one off, or choose another time.")}
		case err != nil:
			return "", err
		case plan.Run == nil:
			return "", v.shortOf(plan, request.By)
		}
		return productionPath(plan.Run.ID, "sheet"), nil
	}
	return nil
}

func (v *visit) shortOf(plan *production.Plan, by time.Time) *rebuff {
	said := []string{v.T("Meals that can be ready %s: %d, not %d. This is short:", v.moment(by), plan.Possible, plan.Wanted)}
	details := plan.Notes
	for _, s := range plan.Short {
		var text string
		switch s.Of {
		case production.ShortOfStations:
			text = v.T("%s: %d more.", v.Named(stationKinds, s.Name), s.More)
		case production.ShortOfStaff:
			text = v.T("%s: %d more.", map[bool]string{true: v.T("Cooks"), false: v.T("Volunteers")}[s.Name == string(fleet.Cook)], s.More)
		case production.ShortOfCapacity:
			text = v.T("%s: %d more.", v.T("Meals an hour"), s.More)
		case production.ShortOfHolding:
			text = v.T("%s: %d more.", v.T("Portions that can be kept hot"), s.More)
		case production.ShortOfCold:
			text = v.T("%s: %d more.", v.T("Kilograms that can be kept cold"), s.More)
		case production.ShortOfTime:
			text = v.T("%s: %d more.", v.T("Minutes of working time"), s.More)
		case production.ShortOfLeases:
			text, details = v.T("Stations that are booked for other work."), append(details, s.Detail)
		case production.ShortOfBatches:
			text, details = v.T("A recipe that can be cooked in larger batches."), append(details, s.Detail)
		}
		said = append(said, text)
	}
	return &rebuff{Message: strings.Join(said, " "), Detail: strings.Join(details, " ")}
}

// kitchenForm describes a plain kitchen. One with devices, or with unlike
// stations of a kind, is written as a document.
func kitchenForm(f *form, r *rescue.View) error {
	v := f.v
	orgs, err := directoryOf(r)
	if err != nil {
		return err
	}
	f.Title, f.Submit, f.Back = v.T("Describe a kitchen"), v.T("Add the kitchen"), productionPage
	owner := f.party("org", v.T("Whose kitchen is it?"), orgs, (*rescue.Organization).Receives)
	k := &fleet.Kitchen{Profile: fleet.Profile, Kind: fleet.KindKitchen, ID: r.NewID("kitchen"), Organization: owner.ID, Type: "community", RulePacks: r.Settings.Packs,
		Staff: []fleet.Staff{{Role: fleet.Cook, Count: 1}, {Role: fleet.Volunteer}}, Hours: []fleet.Hours{{Days: "daily"}}}
	f.group("")
	f.text("name", v.T("Name of the premises"), &k.Name, 80).required()
	if perHour := f.whole("capacityMealsPerHour", v.T("Meals an hour"), &k.MealsPerHour, 1, production.MostMeals); !f.sent {
		perHour.Value = ""
	}
	var hot *int
	var coldKg *float64
	f.optionalWhole("hot", v.T("Portions that can be kept hot"), &hot, 0, production.MostMeals)
	f.whole("cooks", v.T("Cooks"), &k.Staff[0].Count, 0, 1000)
	f.whole("volunteers", v.T("Volunteers"), &k.Staff[1].Count, 0, 1000)
	k.Hours[0].From = f.field("time", "from", v.T("Opens"), "07:00").required().half().Value
	k.Hours[0].To = f.field("time", "to", v.T("Closes"), "20:00").required().half().Value
	f.optional("cold", v.T("Kilograms that can be kept cold"), &coldKg, 0, mostKg)

	stations := f.group(v.T("Where the work is done"))
	for _, kind := range []fleet.StationKind{fleet.Prep, fleet.Kettle, fleet.Hob, fleet.Oven, fleet.Packing} {
		var count, perHour *int
		name := v.Named(stationKinds, string(kind))
		f.optionalWhole(string(kind), name, &count, 0, 30)
		f.optionalWhole(string(kind)+"-rate", v.T("%s: portions an hour from each", name), &perHour, 1, production.MostMeals)
		for i := range *cmp.Or(count, new(0)) {
			k.Stations = append(k.Stations, fleet.Station{ID: fmt.Sprintf("%s-%d", kind, i+1), Kind: kind, PerHour: perHour})
		}
	}
	if k.Stations == nil {
		stations.Fields[0].fault(v.T("Give the number of at least one of these."))
	}
	if hot != nil && *hot > 0 {
		k.Stations = append(k.Stations, fleet.Station{ID: "hot-holding", Kind: fleet.HotCabinet, PerHour: hot})
	}
	if coldKg != nil {
		k.Cooling = &fleet.Cooling{ColdStoreKg: coldKg}
	}
	site := f.site(owner)
	k.Site = &fleet.Site{Country: site.Country, Admin1: site.Admin1}
	f.save = func(d *rescue.Desk) (string, error) { return productionPage + "?done=saved", v.book().PutKitchen(d, k) }
	return nil
}
