package console_test

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// withNeeds has two sites in need, a pledge, a van and food on offer.
func withNeeds(t *testing.T) *program {
	p := newProgram(t)
	p.get("/rescue/allocate").is(200).says("No site has said what it needs")
	p.get("/rescue/needs").press("Post the need", "org="+theKitchen, "ambient=١٠٠", "hours=9-12, 13-18").is(200).says("It is on the list.", "Room temperature: 100 kg", "13:00-18:00").
		press("Post the need", "org="+theSchool, "ambient=50", "chilled=40", "chilled-room=20,5", "hours=08:00-16:00", "note="+hostile).says("Chilled: 40 kg (room for 20.5 kg)", hostile).
		press("Post the pledge", "org="+theGrocer, "name=Figs", "kg=70").says("70 kg Figs").
		press("Add the vehicle", "label=Blue van", "body=refrigerated", "kg=300", "hours=9-17").says("Blue van", "From today at 09:00 until today at 17:00")
	p.offer("of-1", 6*time.Hour, yogurtOnOffer, humanitarian.Item{Name: hostile, Kg: 60, Storage: humanitarian.Ambient})
	return p
}

func TestRescueSharesAreProposedAndThenClaimed(t *testing.T) {
	p := withNeeds(t)
	stale := p.get("/rescue/allocate").says("40 kg "+hostile, "20.5 kg Yogurt", "has had 0 kg of 40 kg", "Distance unknown", "No cold room left (sites: 1)", "Collect for Test School")
	p.get("/rescue/pickups").says("No driver has a sheet")
	p.offer("of-2", time.Hour, breadOnOffer)
	fresh := stale.press("Claim these shares").is(409).says("This has changed", "Bread")
	fresh.press("Claim these shares").is(200).says("Shares now claimed for their sites: 3.", "Blue van", "Drop off").lacks("Called off")
	fresh.press("Claim these shares").is(200).says("Shares now claimed for their sites: 3.")
	p.get("/rescue/allocate").says("Nothing on offer can go to a site", "15.5 kg Yogurt")

	p.change(func(d *rescue.Desk) error {
		_, err := d.Move("of-2", humanitarian.Withdrawn, rescue.AnyVersion, "")
		return err
	})
	p.get("/rescue/pickups").says("Called off")
	p.offer("of-3", 2*time.Hour, breadOnOffer)
	p.get("/rescue/allocate").says("fetch themselves", "No suitable vehicle is free", "From today at 09:00 until today at 11:00")
	p.as(theSchool).get("/rescue/pickups").lacks("Blue van")
	p.get("/rescue/allocate").is(403)
	p.post("/rescue/allocate").is(403)
}

func TestRescueNeedFormSaysWhatToMend(t *testing.T) {
	p := newProgram(t).as(theSchool)
	form := p.get("/rescue/needs").lacks("On behalf of")
	form.press("Post the need", "hours=9-17").is(422).says("Give kilograms above zero")
	form.press("Post the need", "ambient=1,000", "hours=9-17").is(422).says("as a plain number")
	form.press("Post the need", "ambient=5", "hours=mornings").is(422).says("24-hour clock")
	form.press("Post the need", "ambient=5", "hours=9-17", "to=2026-10-01").is(422).says("Check the days")
	form.press("Post the need", "ambient=5", "hours=9-17", "note=call 01001234567").is(422).says("a person's details")
	form.press("Post the need", "ambient=5", "hours=9-17", "org="+theKitchen).is(403)
	form.press("Add the vehicle", "label=Van", "kg=5", "hours=6-8").is(422).says("still to come")
	// What was typed is still there.
	form.press("Post the need", "frozen=8", "hours=9-17").is(422).says("how many kilograms there is room for").
		press("Post the need", "frozen-room=3").is(200).says("Frozen: 8 kg (room for 3 kg)")

	p.as(theGrocer).get("/rescue/needs").says("Frozen: 8 kg").lacks("Take off the list", "Post the need")
	p.as(theSchool).get("/rescue/needs").press("Take off the list").is(200).says("No site has said")
}

func TestRescueAllocationInABrowser(t *testing.T) {
	p := withNeeds(t)
	b := p.browse(theBank, "/rescue/needs", desktop)
	eval[bool](b, `document.querySelectorAll("details").forEach(d => d.open = true), true`)
	b.look("rescue-needs-forms")
	b.resize(phone)
	b.look("rescue-needs-forms-phone")
	b.lookBothWays("rescue-needs")
	b.visit("/rescue/allocate")
	b.lookBothWays("rescue-allocate")
	b.follow("#apply")
	b.reads("Blue van")
	b.lookBothWays("rescue-pickups")
}
