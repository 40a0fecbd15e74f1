package console

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func distributionForm(f *form, r *rescue.View) error {
	v := f.v
	orgs, err := directoryOf(r)
	if err != nil {
		return err
	}
	delivered, err := v.deliveredOffers(r)
	if err != nil {
		return err
	}
	f.Title, f.Submit = v.T("Record meals served"), v.T("Record the meals")
	server := f.party("org", v.T("Who served them?"), orgs, (*rescue.Organization).Receives)
	served := &humanitarian.Distribution{Profile: humanitarian.Profile, Kind: humanitarian.KindDistribution, ID: r.NewID("di"), Org: server.ID, Date: r.Today()}
	if meals := f.distributionFields(served, delivered); !f.sent {
		meals.Value = ""
	}
	served.Site = f.site(server)
	f.save = func(d *rescue.Desk) (string, error) {
		_, err := added(served, d.AddDistribution)
		return recordPath(humanitarian.KindDistribution, served.ID) + "?done=saved", err
	}
	return nil
}

// deliveredOffers are the latest that the member has had, or that anyone has
// for a coordinator. One that has been served from may not be used up.
func (v *visit) deliveredOffers(r *rescue.View) (options []option, _ error) {
	const latest = 12
	q, seen := rescue.Query{Org: v.member.ID, Order: rescue.NewestFirst, Limit: 200}, map[string]bool{}
	if v.member.Coordinator {
		q.Org = ""
	}
	for _, q.Kind = range []string{humanitarian.KindHandover, humanitarian.KindClaim} {
		for record, err := range r.Records(q) {
			if err != nil {
				return nil, err
			}
			if seen[record.Offer] {
				continue
			}
			o, err := r.Offer(record.Offer)
			if err != nil {
				return nil, err
			}
			seen[o.ID] = true
			if o.State == humanitarian.Delivered && len(options) < mostOnBoard || o.State == humanitarian.Distributed && len(options) < latest {
				options = append(options, option{Value: o.ID, Label: v.joined(o.Code, v.FoodsOf(o.Items))})
			}
		}
	}
	return options, nil
}

func (f *form) distributionFields(served *humanitarian.Distribution, offers []option) (meals *field) {
	v := f.v
	f.group("")
	meals = f.whole("meals", v.T("Meals or parcels"), &served.Meals, 0, 1e7)
	if day := f.date("date", v.T("Date"), &served.Date).required(); served.Date > v.present.Format("2006-01-02") {
		day.fault(v.T("That day has not come yet."))
	}
	chooseTerm(f, "form", v.T("Served as"), "form", &served.Form).Half = false
	f.optional("kgUsed", v.T("All food used, kg"), &served.KgUsed, 0, mostKg)
	rescued := f.optional("kgRescuedUsed", v.T("Of that, rescued, kg"), &served.KgRescuedUsed, 0, mostKg)
	if served.KgUsed != nil && served.KgRescuedUsed != nil && *served.KgRescuedUsed > *served.KgUsed {
		rescued.fault(v.T("This cannot be more than all the food used."))
	}
	for _, id := range served.Offers {
		if !slices.ContainsFunc(offers, func(o option) bool { return o.Value == id }) {
			offers = append(offers, option{Value: id, Label: id})
		}
	}
	if offers != nil {
		ticks(f, "offers", v.T("Rescued food that went into it"), offers, &served.Offers)
	}

	f.group(v.T("People, if you counted"))
	people := cmp.Or(served.People, new(humanitarian.People))
	f.count("people/total", v.T("In all"), &people.Total).hint(v.T("A count under 10 is never kept."))
	f.count("people/children", v.T("Children"), &people.Children)
	f.count("people/adults", v.T("Adults"), &people.Adults)
	f.count("people/older_adults", v.T("Older people"), &people.OlderAdults)
	served.People = unlessEmpty(people)

	f.group(v.T("The menu")).Folded = true
	menu := cmp.Or(served.Menu, new(humanitarian.Menu))
	meal := cmp.Or(menu.PerMeal, new(humanitarian.Nutrients))
	f.optional("menu/perMeal/energyKcal", v.T("Energy in a meal, kcal"), &meal.EnergyKcal, 0, 1e4)
	f.optional("menu/perMeal/proteinG", v.T("Protein in a meal, g"), &meal.ProteinG, 0, 1e4)
	f.optional("menu/perMeal/sodiumMg", v.T("Sodium in a meal, mg"), &meal.SodiumMg, 0, 1e5)
	f.optional("menu/perMeal/fruitVegG", v.T("Fruit and vegetables in a meal, g"), &meal.FruitVegG, 0, 1e4)
	f.foodClasses("menu/foodClasses", &menu.FoodClasses)
	menu.PerMeal = unlessEmpty(meal)
	served.Menu = unlessEmpty(menu)

	f.group(v.T("Costs, time and incidents")).Folded = true
	served.Cost = f.costFields(cmp.Or(served.Cost, new(humanitarian.Cost)))
	f.optionalWhole("volunteerMinutes", v.T("Volunteers' minutes"), &served.VolunteerMinutes, 0, 1e7)
	f.optionalWhole("safetyIncidents", v.T("Food safety incidents"), &served.SafetyIncidents, 0, 1e4)
	f.note(&served.Note)
	return meals
}

func (f *form) costFields(cost *humanitarian.Cost) *humanitarian.Cost {
	was := cmp.Or(cost.Food, cost.Transport, cost.Staff, cost.Energy, new(humanitarian.Money)).Currency
	code := was
	currency := f.text("currency", f.v.T("Currency"), &code, 3).hint(f.v.T("Three letters, such as EGP."))
	for _, part := range []struct {
		name, label string
		money       **humanitarian.Money
	}{{"food", msg("Cost of food"), &cost.Food}, {"transport", msg("Cost of transport"), &cost.Transport}, {"staff", msg("Cost of staff"), &cost.Staff}, {"energy", msg("Cost of energy"), &cost.Energy}} {
		money := cmp.Or(*part.money, new(humanitarian.Money))
		var amount *float64
		if n, err := strconv.ParseFloat(money.Amount, 64); err == nil {
			amount = &n
		}
		// The number is only a check: the digits are kept as they were typed.
		typed := f.optional("cost/"+part.name, f.v.T(part.label), &amount, 0, 1e12)
		if !f.sent {
			typed.Value = money.Amount
		}
		if *part.money = nil; amount != nil {
			if currency.needed(); code != was || money.Currency == "" {
				money.Currency = strings.ToUpper(code)
			}
			money.Amount, *part.money = plainDigits.Replace(typed.Value), money
		}
	}
	return unlessEmpty(cost)
}

// unlessEmpty leaves a part out of a document if none of it was filled in.
func unlessEmpty[T any](part *T) *T {
	if reflect.ValueOf(*part).IsZero() {
		return nil
	}
	return part
}
