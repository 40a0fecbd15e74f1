package console

import (
	"bytes"
	"errors"
	"net/http"
	"slices"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
)

func (c *Console) weekPages() []page {
	return slices.Concat([]page{
		{pattern: "GET /week", home: everyoneAtHome, serve: func(v *visit) error { return c.showWeek(v, "") }},
		{pattern: "POST /week", home: adults, serve: c.planWeek},
		{pattern: "POST /week/swap", home: adults, serve: c.swapMeal},
		{pattern: "GET /week/now", home: everyoneAtHome, serve: c.showCookNow},
		{pattern: "GET /week/shopping", home: keepers, serve: c.showShopping},
		{pattern: "GET /week/shopping.csv", home: keepers, serve: c.downloadShopping},
	}, c.weekSettingsPages(), c.signalPages(), c.marketPages())
}

// weekNav is for the template "week-nav".
type weekNav struct {
	Here                   string
	Adult, Keeper, MayPlan bool
}

func (v *visit) weekNav(here string) weekNav {
	adult := v.isAtHome(adults)
	return weekNav{here, adult, v.isAtHome(keepers), adult && v.Role != access.Viewer}
}

type weekView struct {
	weekNav
	Plan  *week.Plan
	Today pantry.Date
	Error string
}

func (c *Console) showWeek(v *visit, fault string) (err error) {
	view := &weekView{weekNav: v.weekNav("plan"), Today: c.Hub.Week.Today(), Error: fault}
	switch view.Plan, err = c.Hub.Week.Current(v.Context()); {
	case errors.Is(err, week.ErrNoPlan):
	case err != nil:
		return err
	case !view.Adult:
		view.Plan.ForEveryone()
	}
	return v.show("week", v.T("The week's meals"), view)
}

func (c *Console) planWeek(v *visit) error {
	err := c.Hub.Week.Plan(v.Context(), week.Request{Start: pantry.Date(v.PostFormValue("start"))})
	if errors.Is(err, week.ErrBadStart) {
		v.status = http.StatusBadRequest
		return c.showWeek(v, v.T("Choose a first day from today to two weeks from now."))
	} else if err != nil {
		return err
	}
	return v.goTo("/week")
}

func (c *Console) swapMeal(v *visit) error {
	slot := week.Slot{Day: pantry.Date(v.PostFormValue("day")), Meal: week.Meal(v.PostFormValue("meal"))}
	switch err := c.Hub.Week.Swap(v.Context(), week.Swap{Slot: slot, From: v.PostFormValue("from")}); {
	case errors.Is(err, week.ErrNoOtherDish):
		v.status = http.StatusConflict
		return c.showWeek(v, v.T("No other recipe can be served for that meal. Add more recipes to the cookbook."))
	case err != nil && !errors.Is(err, week.ErrSwapped): // a form sent twice has done its work
		return err
	}
	return v.goTo("/week#day-" + string(slot.Day))
}

func (c *Console) showCookNow(v *visit) error {
	ideas, err := c.Hub.Week.CookNow(v.Context())
	if err != nil {
		return err
	}
	nav := v.weekNav("now")
	if !nav.Adult {
		ideas.ForEveryone()
	}
	return v.show("week-now", v.T("What can I cook now?"), struct {
		weekNav
		Now *week.Ideas
	}{nav, ideas})
}

func (c *Console) shoppingList(v *visit) (*week.List, error) {
	list, err := c.Hub.Week.Shopping(v.Context())
	if err == nil && !v.isAtHome(adults) {
		list.ForEveryone()
	}
	return list, err
}

func (c *Console) showShopping(v *visit) error {
	list, err := c.shoppingList(v)
	if err != nil {
		return err
	}
	return v.show("week-shopping", v.T("Shopping list"), struct {
		weekNav
		*week.List
	}{v.weekNav("shopping"), list})
}

func (c *Console) downloadShopping(v *visit) error {
	list, err := c.shoppingList(v)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := list.WriteCSV(&file, v.lang.String()); err != nil {
		return err
	}
	return v.download("shopping-list.csv", "text/csv; charset=utf-8", file.Bytes())
}
