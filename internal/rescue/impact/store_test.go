package impact

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func vetted[T rescue.Document](t *testing.T, doc *T) rescue.Vetted[T] {
	t.Helper()
	v, err := rescue.Vet(doc)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestOfProgram(t *testing.T) {
	const donor, bank = "did:web:dairy.example", "did:web:bank.example"
	now, site := instant(at("10-31T23:50")), h.Site{Country: "EG", Admin1: "Giza"}
	program, err := app.OpenRescue(t.Context(), app.RescueConfig{Data: t.TempDir(), Now: func() time.Time { return now }})
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	change := func(do func(*rescue.Desk) error) {
		t.Helper()
		if err := program.Change(t.Context(), rescue.Operator, do); err != nil {
			t.Fatal(err)
		}
	}
	want := func(period h.Period, want string) {
		t.Helper()
		err := program.View(t.Context(), func(v *rescue.View) error {
			r, err := OfProgram(v, Terms{Period: period})
			if err != nil {
				return err
			}
			m := r.Summary.Measures
			got := fmt.Sprintf("%v %v: %s claimed after %s min, %s meals. %s",
				r.Summary.Period, *r.Summary.Documents, m.ClaimRate.Value, m.TimeToClaimMinutesMedian.Value, m.MealsServed.Value, r.Summary.Unknowns[0])
			if !strings.HasPrefix(got, want) {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	want(h.Period{}, "{2026-10-31 2026-10-31} {0 0 0 0}: null claimed")

	change(func(d *rescue.Desk) error {
		_, errDonor := d.PutOrganization(rescue.Organization{ID: donor, Name: "Dairy", Roles: []h.Role{h.Donor}})
		_, errBank := d.PutOrganization(rescue.Organization{ID: bank, Name: "Bank", Roles: []h.Role{h.FoodBank}})
		_, err := d.AddOffer(vetted(t, &h.Offer{
			Profile: h.Profile, Kind: h.KindOffer, ID: "of-1", Donor: donor, State: h.Offered, Site: site,
			Items: []h.Item{{Name: "Oats", Kg: 30, Storage: h.Ambient}}, Window: h.Window{From: at("10-31T23:50"), To: at("11-01T18:00")},
		}))
		return errors.Join(errDonor, errBank, err)
	})
	now = now.Add(40 * time.Minute)
	change(func(d *rescue.Desk) error {
		_, err := d.AddClaim(vetted(t, &h.Claim{
			Profile: h.Profile, Kind: h.KindClaim, ID: "cl-1", Offer: "of-1", Claimant: bank, Lines: []h.ClaimLine{{LineID: "1", Kg: 10}}, PickupBy: at("11-01T12:00"),
		}), 1)
		for id, meals := range map[string]int{"di-1": 40, "di-2": 4000} {
			_, errServed := d.AddDistribution(vetted(t, &h.Distribution{Profile: h.Profile, Kind: h.KindDistribution, ID: id, Org: bank, Site: site, Date: "2026-11-01", Meals: meals}))
			err = errors.Join(err, errServed)
		}
		return err
	})
	// The 20 kg that the claim left are listed as a second offer.
	want(h.Period{}, "{2026-10-31 2026-11-01} {1 1 0 2}: 1 claimed after 40 min, 4040 meals. Volunteers' time is not part of the cost.")

	change(func(d *rescue.Desk) error {
		_, err := d.Void(h.KindDistribution, "di-2", "typed twice")
		example := d.Settings
		example.Example = true
		return errors.Join(err, d.SetSettings(example))
	})
	want(november, "{2026-11-01 2026-11-30} {0 1 0 1}: null claimed after 40 min, 40 meals. This is an example")
}
