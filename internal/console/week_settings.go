package console

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/recipe"
)

func (c *Console) weekSettingsPages() []page {
	form := func(pattern string, save func(*visit) error) page {
		return page{pattern: pattern, home: adults, serve: func(v *visit) error { return c.afterWeekForm(v, save(v)) }}
	}
	return []page{
		{pattern: "GET /week/settings", home: adults, serve: func(v *visit) error { return c.showWeekSettings(v, nil) }},
		form("POST /week/settings", c.saveWeekSettings),
		form("POST /week/prices", c.savePrice),
		form("POST /week/prices/remove", func(v *visit) error {
			return c.Hub.Week.ChangeSettings(v.Context(), func(s *week.Settings) { s.DropPrice(v.PostFormValue("food")) })
		}),
		form("POST /week/packs", c.addHealthPack),
		form("POST /week/packs/remove", func(v *visit) error { return c.Hub.Week.RemovePack(v.Context(), v.PostFormValue("id")) }),
	}
}

type weekSettingsView struct {
	weekNav
	Meals, Packs, Audiences, Units []option
	Own                            []*humanitarian.RulePack
	Prices                         []week.Price
	Waste                          string
	// Food, Paid, Currency and Amount are the fields of a new price.
	Food, Paid, Currency, Amount string
	Fault                        *trouble
	Saved                        bool
}

var healthPackNames = map[string]string{
	"basic-nutrition-food-safety": msg("A healthy day's food"), "care-vulnerable-groups": msg("Care for the very young, the pregnant, the old and the ill"),
	"school-meals-basic": msg("A school child's meals"), "sodium-reduction": msg("Less salt"),
}

func (c *Console) showWeekSettings(v *visit, fault *trouble) error {
	s, err := c.Hub.Week.Settings()
	if err != nil {
		return err
	}
	bundled, own, err := c.Hub.Week.Packs()
	if err != nil {
		return err
	}
	view := &weekSettingsView{
		weekNav: v.weekNav("settings"), Own: own, Prices: s.Prices, Fault: fault, Saved: v.URL.Query().Has("saved"),
		Food: v.PostFormValue("food"), Paid: v.PostFormValue("paid"), Currency: v.PostFormValue("currency"), Amount: cmp.Or(v.PostFormValue("amount"), "1"),
	}
	if s.MostWasteG != nil {
		view.Waste = v.Number(*s.MostWasteG)
	}
	if len(s.Prices) > 0 {
		view.Currency = cmp.Or(view.Currency, s.Prices[len(s.Prices)-1].Paid.Currency)
	}
	for _, meal := range week.Meal("").Values() {
		view.Meals = append(view.Meals, option{string(meal), v.MealName(meal), slices.Contains(s.Meals, meal)})
	}
	for _, p := range slices.Concat(bundled, own) {
		adopted := slices.ContainsFunc(s.Packs, func(ref string) bool { return week.PackID(ref) == p.ID })
		view.Packs = append(view.Packs, option{p.ID, cmp.Or(v.T(healthPackNames[p.ID]), p.Title, p.ID), adopted})
	}
	for _, group := range humanitarian.Everyone.Values() {
		if group != humanitarian.Everyone {
			view.Audiences = append(view.Audiences, option{string(group), v.Term("audience", group), slices.Contains(s.Audiences, group)})
		}
	}
	for _, unit := range []recipe.Unit{recipe.Kilogram, recipe.Gram, recipe.Litre, recipe.Millilitre, recipe.Pieces} {
		view.Units = append(view.Units, option{string(unit), v.shopUnit(unit), string(unit) == v.PostFormValue("unit")})
	}
	return v.show("week-settings", v.T("Planner settings"), view)
}

// afterWeekForm shows what was wrong above the forms.
func (c *Console) afterWeekForm(v *visit, err error) error {
	if e, ok := errors.AsType[*denial.Error](err); ok && e.Code == denial.Invalid {
		err = &trouble{http.StatusBadRequest, msg("That was not saved."), e.Detail}
	}
	if t, ok := errors.AsType[*trouble](err); ok {
		v.status = t.Status
		return c.showWeekSettings(v, t)
	} else if err != nil {
		return err
	}
	return v.goTo("/week/settings?saved")
}

func ticked[T ~string](v *visit, field string) (values []T) {
	for _, value := range v.PostForm[field] {
		values = append(values, T(value))
	}
	return values
}

func (c *Console) saveWeekSettings(v *visit) error {
	var target *float64
	if grams, ok := v.number("waste"); ok && grams >= 0 {
		target = &grams
	} else if strings.TrimSpace(v.PostFormValue("waste")) != "" {
		return &trouble{http.StatusBadRequest, msg("Give the waste target as a number of grams, or leave it empty."), ""}
	}
	if len(v.PostForm["meal"]) == 0 {
		return &trouble{http.StatusBadRequest, msg("Tick at least one meal."), ""}
	}
	return c.Hub.Week.ChangeSettings(v.Context(), func(s *week.Settings) {
		s.Meals, s.Packs, s.Audiences, s.MostWasteG = ticked[week.Meal](v, "meal"), v.PostForm["pack"], ticked[humanitarian.Audience](v, "audience"), target
	})
}

func (c *Console) savePrice(v *visit) error {
	amount, measured := v.number("amount")
	if paid, ok := v.number("paid"); !ok || paid < 0 || !measured || amount <= 0 {
		return &trouble{http.StatusBadRequest, msg("Give the price, and the amount that it buys, as numbers."), ""}
	}
	field := func(name string) string { return strings.TrimSpace(v.PostFormValue(name)) }
	price := week.Price{Food: field("food"), Price: pantry.Price{
		Paid: document.Money{Amount: plainDigits.Replace(field("paid")), Currency: strings.ToUpper(field("currency"))},
		For:  recipe.Quantity{Value: amount, Unit: recipe.Unit(field("unit"))},
	}}
	return c.Hub.Week.ChangeSettings(v.Context(), func(s *week.Settings) { s.SetPrice(price) })
}

func (c *Console) addHealthPack(v *visit) error {
	file, _, err := v.FormFile("file")
	if err != nil {
		return &trouble{http.StatusBadRequest, msg("Choose the pack's file first."), ""}
	}
	defer file.Close()
	doc, err := document.Read("pack", file)
	if err != nil {
		return denial.Errorf(denial.Invalid, "%v", err)
	}
	return c.Hub.Week.AddPack(v.Context(), doc)
}
