package console_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// workFor records a handover and a day of meals on each of some days.
func (p *program) workFor(days int) {
	p.Helper()
	reasons := []humanitarian.Reason{humanitarian.PackagingDamaged, humanitarian.ArrivedLate, ""}
	for day := range days {
		kg, id := float64(100+day%5*30), fmt.Sprint("day-", day)
		p.offer(id, time.Hour, humanitarian.Item{Name: "Lentils", Kg: kg + 2, Storage: humanitarian.Ambient})
		p.pass(20 * time.Minute)
		p.change(func(d *rescue.Desk) error {
			now := d.Stamp(d.Now)
			claim, errClaim := rescue.Vet(&humanitarian.Claim{
				Profile: humanitarian.Profile, Kind: humanitarian.KindClaim, ID: id, Offer: id, Claimant: theKitchen,
				Lines: []humanitarian.ClaimLine{{LineID: "1", Kg: kg + 2}}, PickupBy: document.TimestampOf(d.Now.Add(time.Minute)),
			})
			handover, errHandover := rescue.Vet(&humanitarian.Handover{
				Profile: humanitarian.Profile, Kind: humanitarian.KindHandover, ID: id, Offer: id, From: theGrocer, To: theKitchen, At: now,
				Readings: []humanitarian.Reading{{At: now, TempC: 20, Method: humanitarian.Probe}}, Outcome: humanitarian.PartlyAccepted,
				Lines: []humanitarian.HandoverLine{{LineID: "1", KgAccepted: kg, KgRejected: 2, Reason: reasons[day%3]}},
			})
			served, errServed := rescue.Vet(&humanitarian.Distribution{
				Profile: humanitarian.Profile, Kind: humanitarian.KindDistribution, ID: id, Org: theKitchen, Date: d.Today(),
				Site: humanitarian.Site{Country: "EG", Admin1: "Giza"}, Meals: 600 + day*10, People: &humanitarian.People{Total: 300},
			})
			p.must(errors.Join(errClaim, errHandover, errServed))
			_, errClaim = d.AddClaim(claim, 1)
			_, errHandover = d.AddHandover(handover)
			_, errServed = d.AddDistribution(served)
			return errors.Join(errClaim, errHandover, errServed)
		})
		p.pass(24*time.Hour - 20*time.Minute)
	}
}

func TestImpactPage(t *testing.T) {
	p := newProgram(t).as(theGrocer)
	p.get("/rescue/impact").is(200).says("Nothing is recorded for these days")
	p.workFor(3)
	report := p.get("/rescue/impact").is(200).lacks("made-up", "%!").says(
		"From 2026-11-02 to 2026-11-04", "390 kg", "1,830", "20 minutes", "100%", "Not recorded", "No reason recorded",
		"Kilograms rescued, by day", "Measured; records used: 3.", "whether there was an incident: 3.",
	)
	report.press("Show the report", "from=2026-11-03").says("290 kg").lacks("390 kg")
	report.press("Show the report", "from=2026-11-05").is(422).says("the earlier one first")
	report.press("Show the report", "from=2026-01-01").says("Meals served, by month")
	if saved := p.get("/rescue/impact/summary?from=2026-11-02&to=2026-11-02").is(200).html; !strings.Contains(saved, `"value": 600,`) {
		t.Errorf("the first day's summary is %s", saved)
	}
	p.get("/rescue/impact/summary?from=soon").is(422)

	p.change(func(d *rescue.Desk) error {
		s := d.Settings
		s.Example, s.Org = true, theBank
		return d.SetSettings(s)
	})
	p.get("/rescue/impact").says("Example: made-up figures", "Test Bank")
}

func TestImpactPageInABrowser(t *testing.T) {
	p := newProgram(t)
	p.workFor(14)
	b := p.browse(theBank, "/rescue/impact", 1200)
	b.reads("Impact report")
	if bars := eval[int](b, `[...document.querySelectorAll("rect.amount")].filter(r => r.getBoundingClientRect().height > 20).length`); bars != 28 {
		t.Errorf("%d bars are drawn", bars)
	}
	b.lookBothWays("rescue-impact")
}
