package console_test

import (
	"net/url"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
)

func TestWalkthroughLeadsFromOfferToPlateAndSavesNothing(t *testing.T) {
	p := newProgram(t).as(theKitchen)
	page := p.get("/rescue/sms").says("Step 1 of 4").press("Send").says("OFFER 36KG YOGURT C T4 UB0511", "To: Food bank", "NEW 36kg yogurt", "Step 2 of 4")
	listed := regexp.MustCompile(`OFFER (\w+) open until 23:00`).FindStringSubmatch(page.text)
	if listed == nil {
		t.Fatal(page.text)
	}
	p.pass(20 * time.Hour) // which the walkthrough's own clock does not notice
	page.press("Send").says(listed[0], "CLAIMED "+listed[1], "for Example food bank").
		press("Send").says("36kg accepted").
		press("Send").says("DIST D1 recorded", "has reached the plate")

	p.change(func(d *rescue.Desk) error {
		if entries, err := d.Audit(0, 1); len(entries) > 0 || err != nil {
			t.Errorf("the records have %v, %v", entries, err)
		}
		return nil
	})
}

func TestWalkthroughTakesAnyText(t *testing.T) {
	p := newProgram(t)
	p.postForm("/rescue/sms", url.Values{
		"start": {"-99999999999999"}, "part": {"donor", "receiver", "nobody", "donor"}, "text": {"offer 12kg cheese c t8,5c", hostile, "HELP", " "},
	}).is(200).says("Try: OFFER 12KG CHEESE C T8.5", hostile, "Not understood", "Step 1 of 4")
	p.postForm("/rescue/sms", url.Values{"part": slices.Repeat([]string{"donor"}, 99), "text": slices.Repeat([]string{"HELP"}, 99)}).says("as long as one try can be")
}

func TestNumbersPage(t *testing.T) {
	p := newProgram(t)
	page := p.get("/rescue/numbers").says("No phone is registered", "No SMS provider")
	page.press("Add", "org="+theGrocer, "phone=0202 555 0143").is(422).says("country code, and without the 0")
	page.press("Add", "org=", "phone=+1 202 555 0143").is(404).says("Choose the organization")
	listed := page.press("Add", "org="+theGrocer, "phone=+1 202 555 0143", "announce=").is(200).says("+12025550143", "Not told of new offers")
	page.press("Add", "org="+theSchool, "phone=+12025550143").is(409).says("another organization")

	p.as(theGrocer).get("/rescue/numbers").is(403).lacks("+12025550143")
	p.get("/rescue/more").says("Try text messages").lacks("Phone numbers")
	listed.press("Erase").is(403)
	p.as(theBank)
	listed.press("Erase").is(200).says("No phone is registered")
	listed.press("Erase").is(200)
}

func TestTextMessagePagesInABrowser(t *testing.T) {
	b := newProgram(t).browse(theBank, "/rescue/numbers", phone)
	b.fill("#org", theKitchen)
	b.fill("#phone", "+12025550143")
	b.follow("#add")
	b.reads("+12025550143")
	b.look("rescue-numbers-phone")
	b.lookBothWays("rescue-numbers")

	b.visit("/rescue/sms")
	b.follow("#send")
	b.follow("#send")
	b.reads("Step 3 of 4")
	b.look("rescue-sms-phone")
	b.lookBothWays("rescue-sms")
}
