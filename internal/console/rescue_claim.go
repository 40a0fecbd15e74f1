package console

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func claimForm(f *form, r *rescue.View) error {
	v := f.v
	o, err := r.Offer(v.PathValue("id"))
	if err != nil {
		return err
	}
	if o.State != humanitarian.Offered {
		return rescue.Errorf(rescue.IllegalMove, "the offer is %s", o.State)
	}
	orgs, err := directoryOf(r)
	if err != nil {
		return err
	}
	f.Title, f.Submit, f.Back = v.T("Claim %s", o.Code), v.T("Claim it"), offerPath(o.ID)
	f.Lead = v.T("Take only what you can use. The rest stays on the board.")
	claimant := f.party("claimant", v.T("Who claims it?"), orgs, func(org *rescue.Organization) bool { return org.Receives() && org.ID != o.Donor })

	opens, closes := slices.MaxFunc([]time.Time{r.Now, timeOf(o.Window.From)}, time.Time.Compare), timeOf(o.Window.To)
	claim := &humanitarian.Claim{
		Profile: humanitarian.Profile, Kind: humanitarian.KindClaim, ID: r.NewID("cl"), Offer: o.ID, Claimant: claimant.ID,
		PickupBy: r.Stamp(opens.Add(min(2*time.Hour, closes.Sub(opens)))),
	}
	var weight *field
	for i := range o.Items {
		line := humanitarian.ClaimLine{LineID: o.LineID(i), Kg: o.Items[i].Kg}
		f.group("").Item = &o.Items[i]
		if weight = f.kilograms("kg/"+line.LineID, v.T("Kilograms that you take"), &line.Kg, o.Items[i].Kg); line.Kg > 0 {
			claim.Lines = append(claim.Lines, line)
		}
		weight.Half = false
	}
	if claim.Lines == nil {
		weight.fault(v.T("Give a weight above 0."))
	}

	f.group(v.T("Pickup"))
	window := v.T("It can be fetched from %s until %s.", v.moment(timeOf(o.Window.From)), v.moment(closes))
	by := f.instant("pickupBy", v.T("We will fetch it by"), &claim.PickupBy).required().hint(window + " " + v.T("A claim lapses if nobody comes."))
	if at := timeOf(claim.PickupBy); at.Before(opens.Truncate(time.Minute)) || at.After(closes) {
		by.fault(v.T("Choose a time at which the food can be fetched."))
	}
	if carriers := orgs.options(func(org *rescue.Organization) bool { return slices.Contains(org.Roles, humanitarian.Transporter) }); carriers != nil {
		choose(f, "transporter", v.T("Carrier, if not your own"), carriers, &claim.Transporter)
	}
	choose(f, "vehicle", v.T("Vehicle"), termOptions(v, "vehicle", "refrigerated", "insulated", "ambient", "on_foot_or_bike"), &claim.Vehicle)
	f.note(&claim.Note)

	version := f.version(o)
	f.save = func(d *rescue.Desk) (string, error) {
		_, err := added(claim, func(c rescue.Vetted[humanitarian.Claim]) (rescue.Added[humanitarian.Claim], error) {
			return d.AddClaim(c, version)
		})
		return f.Back + "?done=claim", err
	}
	return nil
}
