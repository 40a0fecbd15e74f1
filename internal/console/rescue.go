package console

import (
	"net/http"
	"slices"
	"strings"
)

const rescueHome = "/rescue/"

// A standing is what an organization has to be, to ask for a page.
type standing int

const (
	anyone standing = iota
	members
	coordinators
)

func (c *Console) rescuePages() []page {
	return slices.Concat(
		c.rescueSessionPages(),
		c.rescueBoardPages(),
		c.rescueOfferPages(),
		c.rescueRecordPages(),
		c.rescueTracePages(),
		c.rescueProgramPages(),

		// Spreadsheets.
		c.rescueSheetPages(),

		// Impact.
		c.rescueImpactPages(),

		// Text messages.
		c.rescueSMSPages(),

		// Production runs.
		rescueRunPages(),

		// Needs and allocation.
		rescueNeedPages(),
		rescueAllocationPages(),
	)
}

// A place is a page that the navigation leads to.
type place struct {
	Path, Icon string
	// Name and About are translated when they are shown.
	Name, About string
	orgs        standing
}

// rescueTabs are always in view. A page is under the tab that its path starts
// with, and otherwise under More, which lists rescuePlaces.
var rescueTabs = []place{
	{Path: rescueHome, Icon: "crate", Name: msg("Board")},
	{Path: "/rescue/give", Icon: "plus", Name: msg("Offer")},
	{Path: "/rescue/serve", Icon: "bowl", Name: msg("Meals")},
	{Path: "/rescue/records", Icon: "book", Name: msg("Records")},
	{Path: "/rescue/more", Icon: "more", Name: msg("More")},
}

var rescuePlaces = []place{
	// Production runs.
	{Path: productionPage, Icon: "pot", Name: msg("Production runs"), About: msg("Plan a day's cooking, print its sheet and record its safety checks."), orgs: members},

	// Needs and allocation.
	{Path: needsPage, Icon: "bowl", Name: msg("Needs and pledges"), About: msg("What sites need, what donors will bring, and who can drive."), orgs: members},
	{Path: "/rescue/allocate", Icon: "crate", Name: msg("Share out the food"), About: msg("Fair shares of what is on offer, by priority and need."), orgs: coordinators},
	{Path: "/rescue/pickups", Icon: "truck", Name: msg("Pickup sheets"), About: msg("Each driver's stops in order, ready to print."), orgs: members},

	// Spreadsheets.
	{Path: "/rescue/upload", Icon: "upload", Name: msg("Spreadsheets"), About: msg("Upload a sheet, get a template, or export the records.")},

	// Impact.
	{Path: "/rescue/impact", Icon: "chart", Name: msg("Impact"), About: msg("Kilograms, meals and people, in a report to print for a funder."), orgs: members},

	// Text messages.
	{Path: "/rescue/sms", Icon: "message", Name: msg("Try text messages"), About: msg("Learn the messages with no phone, and nothing saved."), orgs: members},
	{Path: "/rescue/numbers", Icon: "phone", Name: msg("Phone numbers"), About: msg("The phones that text for each organization."), orgs: coordinators},

	// The program.
	{"/rescue/trace", "shield", msg("Trace and recall"), msg("Find where suspect food has gone, and stop it."), coordinators},
	{"/rescue/organizations", "building", msg("Organizations"), msg("Who takes part, and their secrets."), coordinators},
	{"/rescue/settings", "wrench", msg("Settings"), msg("Time zone, food rules and how long records are kept."), coordinators},
}

// A rescueFrame is what the layout needs around a rescue page.
type rescueFrame struct {
	Tabs    []place
	Tab     string
	Example bool
}

func (v *visit) rescueFrame() *rescueFrame {
	f := &rescueFrame{Tab: "/rescue/more", Example: v.settings.Example}
	if v.member != nil {
		f.Tabs = rescueTabs
	}
	for _, tab := range rescueTabs {
		if v.URL.Path == tab.Path || tab.Path != rescueHome && strings.HasPrefix(v.URL.Path, tab.Path) {
			f.Tab = tab.Path
		}
	}
	if strings.HasPrefix(v.URL.Path, "/rescue/offers/") {
		f.Tab = rescueHome
	}
	return f
}

func (c *Console) rescueAlone() bool { return c.Hub == nil && c.Rescue != nil }

// hublessPages are those at the root that the layout cannot do without.
func (c *Console) hublessPages() []page {
	return []page{
		{pattern: "GET /{$}", serve: func(v *visit) error { return v.goTo(rescueHome) }},
		{pattern: "GET /now", serve: func(v *visit) error { return v.show("now", v.T("Now"), nil) }},
		{pattern: "POST /display", serve: c.setDisplay},
	}
}

func (v *visit) inRescue() bool {
	return v.console.rescueAlone() || v.console.Rescue != nil && strings.HasPrefix(v.URL.Path, rescueHome)
}

func (c *Console) guardRescue(v *visit, p page) error {
	if c.Hub != nil {
		// A hub's token opens nothing here, but it keeps the stop button in view.
		_ = c.identify(v)
	}
	if err := v.enterRescue(); err != nil {
		return err
	}
	switch {
	case c.origins.Check(v.Request) != nil:
		return &trouble{http.StatusForbidden, msg("Another site tried to send this form. Nothing was done."), ""}
	case p.orgs != anyone && v.member == nil:
		return errSignIn
	case !v.stands(p.orgs):
		return &trouble{http.StatusForbidden, msg("Only a coordinator can open this page."), ""}
	}
	return v.readForm(max(p.limit, usualLimit))
}
