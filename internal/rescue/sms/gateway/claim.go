package gateway

import (
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// pickupTime is how long a claim by text leaves for fetching the food.
const pickupTime = 2 * time.Hour

func (e *errand) claim() (*reply, error) {
	o, lines, err := e.find(e.m.Offer)
	switch {
	case err != nil:
		return nil, err
	case o.Donor == e.org.ID:
		return nil, refuse(ownOffer, facts{code: o.Code})
	case !e.org.Receives():
		return nil, refuse(notReceiver, facts{})
	case o.State != humanitarian.Offered:
		return nil, e.gone(o)
	}
	claim := &humanitarian.Claim{Profile: humanitarian.Profile, Kind: humanitarian.KindClaim, ID: e.NewID("cl"), Offer: o.ID, Claimant: e.org.ID}
	for _, i := range lines {
		line := humanitarian.ClaimLine{LineID: o.LineID(i), Kg: o.Items[i].Kg}
		switch {
		case e.m.All:
		case len(lines) > 1:
			return nil, refuse(whichLine, facts{code: o.Code, text: lineList(o, lines)})
		case *e.m.Kg == 0:
			return nil, refuse(noWeight, facts{})
		case *e.m.Kg > line.Kg:
			return nil, refuse(tooMuch, facts{code: o.Code, kg: line.Kg})
		default:
			line.Kg = *e.m.Kg
		}
		claim.Lines = append(claim.Lines, line)
	}
	pickupBy := earlier(later(e.Now, instant(o.Window.From)).Add(pickupTime), instant(o.Window.To))
	claim.PickupBy = e.Stamp(pickupBy)

	vetted, err := rescue.Vet(claim)
	if err != nil {
		return nil, err
	}
	if _, err = e.AddClaim(vetted, rescue.AnyVersion); rescue.Is(err, rescue.TooEarly) {
		return nil, e.notYet(o)
	}
	return say(claimed, facts{code: o.Code, time: clock(&e.View, pickupBy), text: place(o.Site)}), err
}

func (e *errand) notYet(o *humanitarian.Offer) error {
	turn, err := e.ClaimableAt(o, e.org)
	if err != nil {
		return err
	}
	return refuse(tooEarly, facts{code: o.Code, time: clock(&e.View, turn.Add(time.Minute-1))})
}

// gone says why an offer cannot be claimed, and where the rest of it is.
func (e *errand) gone(o *humanitarian.Offer) error {
	claim, err := e.ClaimOn(o)
	switch {
	case err != nil:
		return err
	case o.State == humanitarian.Claimed && claim.Claimant == e.org.ID:
		return refuse(alreadyYours, facts{code: o.Code, time: clock(&e.View, instant(claim.PickupBy))})
	}
	for ids := append([]string{}, o.Remainders...); len(ids) > 0; ids = ids[1:] {
		switch rest, err := e.Offer(ids[0]); {
		case rescue.Is(err, rescue.NotFound):
		case err != nil:
			return err
		case rest.State == humanitarian.Offered:
			return refuse(restLeft, facts{code: rest.Code, kg: totalKg(rest)})
		default:
			ids = append(ids, rest.Remainders...)
		}
	}
	return refuse(stands[o.State], facts{code: o.Code})
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
