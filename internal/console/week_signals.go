package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/internal/market/signal/optin"
)

func (c *Console) signalPages() []page {
	form := func(pattern string, change func(*visit) error) page {
		return page{pattern: pattern, home: adults, serve: func(v *visit) error {
			err := change(v)
			if e, ok := errors.AsType[*denial.Error](err); ok && e.Code == denial.Invalid {
				v.status = http.StatusBadRequest
				return c.showSignals(v, e.Detail)
			} else if err != nil {
				return err
			}
			return v.goTo("/week/signals")
		}}
	}
	return []page{
		{pattern: "GET /week/signals", home: adults, serve: func(v *visit) error { return c.showSignals(v, "") }},
		form("POST /week/signals", func(v *visit) error { return c.Hub.Signals.Choose(v.Context(), signalChoiceOf(v)) }),
		form("POST /week/signals/off", func(v *visit) error { return c.Hub.Signals.Choose(v.Context(), nil) }),
		form("POST /week/signals/sync", func(v *visit) error { return c.Hub.Signals.Sync(v.Context()) }),
	}
}

func signalChoiceOf(v *visit) *optin.Choice {
	field := func(name string) string { return strings.TrimSpace(v.PostFormValue(name)) }
	return &optin.Choice{Exchange: field("exchange"), Region: field("region"), Credential: field("credential"), Contribute: field("contribute") != "", Telling: field("telling") != ""}
}

func (c *Console) showSignals(v *visit, fault string) error {
	status, err := c.Hub.Signals.Status(v.Context())
	if err != nil {
		return err
	}
	form := cmp.Or(status.Choice, &optin.Choice{})
	if fault != "" {
		form = signalChoiceOf(v)
	}
	return v.show("week-signals", v.T("Local supply and demand"), struct {
		weekNav
		*optin.Status
		Form        *optin.Choice
		Fault, Read string
	}{v.weekNav("signals"), status, form, fault, v.homeTime(status.ReadAt)})
}

var (
	foodClassNames = map[string]string{
		"tomato": msg("Tomatoes"), "pepper": msg("Peppers"), "gourd": msg("Cucumbers and squashes"), "aubergine": msg("Aubergines"),
		"mushroom": msg("Mushrooms"), "citrus": msg("Citrus fruit"), "fruit": msg("Other fruit"), "onion": msg("Onions and garlic"),
		"potato": msg("Potatoes"), "vegetable_root": msg("Root vegetables"), "cabbage": msg("Cabbages"), "vegetable_other": msg("Other vegetables"),
		"vegetable_leafy": msg("Leafy greens"), "herb": msg("Fresh herbs"), "rice": msg("Rice"), "legume": msg("Pulses"), "nut": msg("Nuts and peanuts"),
		"pasta": msg("Pasta"), "cereal": msg("Flour, bread and cereals"), "poultry": msg("Chicken and other birds"), "red_meat": msg("Red meat"),
		"fish": msg("Fish and seafood"), "egg": msg("Fresh eggs"), "dairy": msg("Milk and its products"),
		"vegetable_fruit": msg("Tomatoes, peppers and the like"), "vegetable_firm": msg("Firm vegetables"), "grain": msg("All grains"), "meat": msg("All meat"),
	}
	availabilityNames = map[signal.Availability]string{signal.Glut: msg("Plentiful"), signal.Normal: msg("As usual"), signal.Short: msg("Scarce")}
)

// FoodClass names a class of ingredient, or gives the id of one that is not ours.
func (l *locale) FoodClass(id any) string {
	name := signal.Class(fmt.Sprint(id)).Name()
	return cmp.Or(l.T(foodClassNames[name]), name)
}

// Availability is a word or two.
func (l *locale) Availability(a signal.Availability) string { return l.T(availabilityNames[a]) }
