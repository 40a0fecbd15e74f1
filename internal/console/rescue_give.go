package console

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/perishable"
)

// mostFoods is how many lines the form takes. A spreadsheet takes more.
const mostFoods = 20

func giveForm(f *form, r *rescue.View) error {
	v := f.v
	orgs, err := directoryOf(r)
	if err != nil {
		return err
	}
	f.Title, f.Submit = v.T("Offer food"), v.T("Put it on the board")
	donor := f.party("donor", v.T("Donor"), orgs, func(*rescue.Organization) bool { return true })
	o := &humanitarian.Offer{
		Profile: humanitarian.Profile, Kind: humanitarian.KindOffer, ID: r.NewID("of"), Donor: donor.ID, State: humanitarian.Offered,
		Window: humanitarian.Window{From: r.Stamp(r.Now), To: r.Stamp(r.Now.Add(6 * time.Hour).Truncate(30 * time.Minute))},
	}
	foods := f.foodsWanted()
	if f.Hidden["foods"] = strconv.Itoa(foods); foods < mostFoods {
		f.Grow = v.T("Add another food")
	}
	for i := range foods {
		f.food(o, i, r)
	}

	f.group(v.T("Pickup"))
	f.instant("window/from", v.T("Ready from"), &o.Window.From).required()
	until := f.instant("window/to", v.T("To be fetched by"), &o.Window.To).required()
	if to := timeOf(o.Window.To); !to.After(r.Now) || !to.After(timeOf(o.Window.From)) {
		until.fault(v.T("This has to be in the future, and after the food is ready."))
	}
	ticks(f, "needs", v.T("Whoever fetches it needs"), termOptions(v, "need", humanitarian.PickupNeed("").Values()...), &o.Needs)
	f.note(&o.Note)
	o.Site = f.site(donor)

	f.save = func(d *rescue.Desk) (string, error) {
		_, err := added(o, d.AddOffer)
		return offerPath(o.ID) + "?done=offer", err
	}
	return nil
}

// foodsWanted leaves out lines that were added at the end and not filled in.
func (f *form) foodsWanted() int {
	n, _ := strconv.Atoi(f.v.PostFormValue("foods"))
	if n = min(max(n, 1), mostFoods); f.growing {
		return min(n+1, mostFoods)
	}
	typed := func(member string) string { return f.v.PostFormValue(fmt.Sprintf("items/%d/%s", n-1, member)) }
	for n > 1 && strings.TrimSpace(typed("name")+typed("kg")) == "" {
		n--
	}
	return n
}

// food adds a line to the form, and its item and reading to the offer.
func (f *form) food(o *humanitarian.Offer, i int, r *rescue.View) {
	v, at := f.v, fmt.Sprintf("items/%d/", i)
	item := humanitarian.Item{LineID: strconv.Itoa(i + 1)}
	f.group(v.T("Food %d", i+1))
	storage := f.foodFields(at, &item)
	f.queryAmbient(at, &item, storage)
	var celsius *float64
	var method humanitarian.Method
	f.degrees(at+"tempC", &celsius).hint(v.T("If you have measured it."))
	measured := slices.DeleteFunc(method.Values(), func(m humanitarian.Method) bool { return m == humanitarian.NotMeasured })
	if how := choose(f, at+"method", v.T("Measured with"), termOptions(v, "method", measured...), &method).half(); celsius != nil {
		how.needed()
		o.Readings = append(o.Readings, humanitarian.Reading{At: r.Stamp(r.Now), TempC: *celsius, Method: method, LineID: item.LineID})
	}
	f.labelFields(at, &item)
	o.Items = append(o.Items, item)
}

// queryAmbient stops food that by its name needs cold or heat. A name can mislead,
// so the donor may answer that it keeps; and the packs judge a time of cooking.
func (f *form) queryAmbient(at string, item *humanitarian.Item, storage *field) {
	v := f.v
	if item.Storage != humanitarian.Ambient || perishable.InName(item.Name) == nil || v.PostFormValue(at+"cookedAt") != "" {
		return
	}
	var keeps bool
	if f.tick(at+"keeps", v.T("It is tinned, dried or long-life, and keeps at room temperature"), &keeps); !keeps {
		storage.fault(v.T("This food is not safe at room temperature. Choose how it has been kept, say when it was cooked, or tick that it keeps."))
	}
}

func (f *form) foodFields(at string, item *humanitarian.Item) (storage *field) {
	v := f.v
	name := f.text(at+"name", v.T("What is it?"), &item.Name, 80).needed()
	name.Required = at == "items/0/"
	if kg := f.kilograms(at+"kg", v.T("Kilograms"), &item.Kg, mostKg).needed(); item.Kg == 0 {
		kg.fault(v.T("Give a weight above 0."))
	}
	storage = chooseTerm(f, at+"storage", v.T("Storage"), "storage", &item.Storage).needed()
	mark := item.DateMark
	if mark == nil {
		mark = new(humanitarian.DateMark)
	}
	kind := choose(f, at+"dateMark/kind", v.T("Date on the label"), termOptions(v, "date", "use_by", "best_before", "cooked_on", "none"), &mark.Kind).half()
	date := f.date(at+"dateMark/date", v.T("Date"), &mark.Date)
	if item.DateMark = nil; mark.Date != "" || mark.Kind != "" && mark.Kind != "none" {
		kind.needed()
		date.needed()
		item.DateMark = mark
	}
	return storage
}

// noAllergens is the tick for a label that lists none. No tick at all says nothing.
const noAllergens humanitarian.Allergen = "none"

func (f *form) labelFields(at string, item *humanitarian.Item) {
	v := f.v
	f.group(v.T("Its allergens, lot and cooking")).Folded = true
	options := termOptions(v, "allergen", noAllergens.Values()...)
	options[len(options)-1].Label = v.T("It has no label")
	options = append(options, option{Value: string(noAllergens), Label: v.T("No allergens on the label")})
	if item.Allergens != nil && len(item.Allergens) == 0 {
		item.Allergens = []humanitarian.Allergen{noAllergens}
	}
	allergens := ticks(f, at+"allergens", v.T("Allergens"), options, &item.Allergens).hint(v.T("With no tick, the offer says that they are not listed."))
	if slices.Contains(item.Allergens, noAllergens) {
		if len(item.Allergens) > 1 {
			allergens.fault(v.T("Tick either some allergens, or that there are none."))
		}
		item.Allergens = []humanitarian.Allergen{}
	}
	f.text(at+"x-lot", v.T("Lot or batch"), &item.Lot, 80).hint(v.T("A recall finds the food by it.")).half()
	f.text(at+"gtin", v.T("Barcode number"), &item.GTIN, 14).half()
	f.instant(at+"cookedAt", v.T("If it is cooked: when?"), &item.CookedAt)
	item.Cooked = item.Cooked || item.CookedAt != ""
	f.foodClasses(at+"foodClasses", &item.FoodClasses)
}

func (f *form) foodClasses(name string, classes *[]humanitarian.FoodClass) {
	risky := slices.DeleteFunc(humanitarian.CookedRice.Values(), func(c humanitarian.FoodClass) bool { return c == "none" && !slices.Contains(*classes, c) })
	ticks(f, name, f.v.T("Does it hold any of these?"), termOptions(f.v, "class", risky...), classes)
}
