package console

import (
	"cmp"
	"slices"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/guided"
)

func (c *Console) homePages() []page {
	return []page{
		{pattern: "GET /{$}", who: viewers, serve: c.home},
		{pattern: "GET /cook", who: viewers, serve: c.cook},
		{pattern: "GET /more", who: viewers, serve: c.more},
		{pattern: "GET /now", serve: func(v *visit) error { return v.show("now", v.T("Now"), nil) }},
	}
}

// now is what is happening that every page has to show.
type now struct {
	// Run is the most pressing one under way, beside so many Others. A stranger is shown nothing of it.
	Run    *runSummary
	Others int
	// Alarm has the alerts that are due.
	Alarm alarm
	// HeatUnknown outlasts its alert, which can be acknowledged.
	HeatUnknown bool
}

func (c *Console) now(v *visit) (n now) {
	if v.Role == "" {
		return n
	}
	n.Alarm = c.alarm(v)
	n.HeatUnknown = c.Hub.Health().Heat == "unknown" && !slices.ContainsFunc(n.Alarm.Banners, func(b banner) bool { return b.Kind == alert.HeatUnknown })
	if runs := c.underWay(v); runs != nil {
		n.Run, n.Others = runs[0], len(runs)-1
	}
	return n
}

func (c *Console) home(v *visit) error {
	shelf, err := c.Hub.Recipes.Shelf(v.Context())
	if err != nil {
		return err
	}
	doubts := 0
	if v.isAtHome(adults) {
		doubts = len(c.Hub.Home.Known().Doubts(c.Hub.Now()))
	}
	return v.show("home", v.T("Home"), struct {
		Recipes, Doubts int
		Guided          []*guided.Cook
		Waiting         waiting
	}{len(shelf.Names()), doubts, c.Hub.Guided.UnderWay(), c.waiting(v)})
}

var rank = map[bool]int{true: 0, false: 1}

func (c *Console) cook(v *visit) error {
	shelf, err := c.Hub.Recipes.Shelf(v.Context())
	if err != nil {
		return err
	}
	// The household's own come first, and a long list is left to the search, as is what they may not eat.
	const most = 30
	all, hearing := shelf.Entries(), v.hear()
	slices.SortStableFunc(all, func(a, b *cookbook.Entry) int { return cmp.Compare(rank[a.Own], rank[b.Own]) })
	var entries []*cookbook.Entry
	for _, e := range all {
		if len(entries) < most && hearing.Allows(e.Recipe()) {
			entries = append(entries, e)
		}
	}
	ruledOut := 0
	if len(entries) < most { // or else the rest have not been judged
		ruledOut = len(all) - len(entries)
	}
	return v.show("cook", v.T("Cook"), struct {
		Recipes  []*cookbook.Entry
		RuledOut int
		More     bool
		Guided   []*guided.Cook
		Kitchen  kitchenView
	}{entries, ruledOut, len(entries) < len(all), c.Hub.Guided.UnderWay(), c.kitchenView(v)})
}

func (*Console) more(v *visit) error {
	return v.show("more", v.T("More"), struct {
		Operator, HasToken, Rescue bool
		Lang, Unit, Theme, Back    string
	}{v.is(operators), v.Caller != access.Local, v.console.Rescue != nil, v.lang.String(), v.Unit(), v.theme(), "/more"})
}
