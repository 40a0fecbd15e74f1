package console

import (
	"cmp"
	"strconv"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
)

func rescueAllocationPages() []page {
	return []page{
		{pattern: "GET /rescue/allocate", orgs: coordinators, serve: func(v *visit) error { return v.showAllocation(nil) }},
		{pattern: "POST /rescue/allocate", orgs: coordinators, serve: (*visit).allocate},
		{pattern: "GET /rescue/pickups", orgs: members, serve: (*visit).showPickups},
	}
}

var causeNames = map[string]string{
	"recalled":     msg("It has been recalled"),
	"no_need":      msg("No site has asked for this kind of food"),
	"need_met":     msg("Already has enough"),
	"no_cold_room": msg("No cold room left"),
	"blocked":      msg("A food safety rule stands against it"),
	"too_far":      msg("Too far away"),
	"closed":       msg("Not open in time"),
	"too_small":    msg("Too little to fetch"),
	"own_offer":    msg("It is the donor"),

	"no_vehicle":    msg("No vehicle has been added"),
	"no_cold_chain": msg("No vehicle can keep it at its temperature"),
	"no_time":       msg("No suitable vehicle is free at the right time"),
	"all_busy":      msg("The suitable vehicles are full or busy"),
	"too_heavy":     msg("It would take too many trips"),
}

func (p planView) Cause(c allocation.Cause) string { return p.visit.Named(causeNames, string(c)) }

// Clock is the time of day in the program's zone.
func (p planView) Clock(t document.Timestamp) string {
	return timeOf(t).In(p.visit.present.Location()).Format("15:04")
}

// Dated is for paper, where "today" soon means another day.
func (p planView) Dated(t document.Timestamp) string {
	return p.visit.Isolate(timeOf(t).In(p.visit.present.Location()).Format("2006-01-02 15:04"))
}

func (p planView) Distance(km *float64) string {
	if km == nil {
		return p.visit.T("Distance unknown")
	}
	return p.visit.T("%s km", p.visit.Number(*km))
}

// A sheetsView is for the template "pickup-sheets".
type sheetsView struct {
	planView
	Sheets []allocation.Sheet
}

type allocationView struct {
	sheetsView
	Proposal *allocation.Proposal
	Rebuff   *rebuff
}

func (v *visit) showAllocation(why *rebuff) error {
	view := allocationView{sheetsView: sheetsView{planView: planView{visit: v}}, Rebuff: why}
	err := v.view(func(r *rescue.View) (err error) {
		if view.Orgs, err = directoryOf(r); err == nil {
			view.Proposal, err = r.Propose(allocation.DefaultTerms())
		}
		return err
	})
	if err != nil {
		return err
	}
	view.Sheets = view.Proposal.Sheets
	return v.show("rescue-allocate", v.T("Share out the food"), view)
}

func (v *visit) allocate() error {
	err := v.once(func(d *rescue.Desk) (string, error) {
		// No digest would mean any proposal, read or not.
		p, err := d.Allocate(allocation.DefaultTerms(), cmp.Or(v.PostFormValue("digest"), "none"))
		if err != nil {
			return "", err
		}
		return "/rescue/pickups?claimed=" + strconv.Itoa(len(p.Shares)), nil
	})
	if r := v.rebuffOf(err); r != nil {
		return v.showAllocation(r)
	}
	return err
}

type pickupsView struct {
	sheetsView
	Claimed int
}

func (v *visit) showPickups() error {
	view := pickupsView{sheetsView: sheetsView{planView: planView{visit: v}}}
	view.Claimed, _ = strconv.Atoi(v.FormValue("claimed"))
	err := v.view(func(r *rescue.View) (err error) {
		if view.Orgs, err = directoryOf(r); err == nil {
			view.Sheets, err = r.SheetsOf(v.member.Actor())
		}
		return err
	})
	if err != nil {
		return err
	}
	return v.show("rescue-pickups", v.T("Pickup sheets"), view)
}
