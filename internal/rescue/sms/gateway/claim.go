package gateway

import (
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
)

// pickupTime is how long a claim by text leaves for fetching the food.
const pickupTime = 2 * time.Hour

func (e *errand) claim() (*reply.Reply, error) {
	o, lines, err := e.find(e.m.Offer)
	switch {
	case err != nil:
		return nil, err
	case o.Donor == e.org.ID:
		return nil, refuse(reply.OwnOffer, reply.Facts{Code: o.Code})
	case !e.org.Receives():
		return nil, refuse(reply.NotReceiver, reply.Facts{})
	case o.State != humanitarian.Offered:
		return nil, e.gone(o)
	}
	claim := &humanitarian.Claim{Profile: humanitarian.Profile, Kind: humanitarian.KindClaim, ID: e.NewID("cl"), Offer: o.ID, Claimant: e.org.ID}
	for _, i := range lines {
		line := humanitarian.ClaimLine{LineID: o.LineID(i), Kg: o.Items[i].Kg}
		switch {
		case e.m.All:
		case len(lines) > 1:
			return nil, refuse(reply.WhichLine, reply.Facts{Code: o.Code, Text: lineList(o, lines)})
		case *e.m.Kg == 0:
			return nil, refuse(reply.NoWeight, reply.Facts{})
		case *e.m.Kg > line.Kg:
			return nil, refuse(reply.TooMuch, reply.Facts{Code: o.Code, Kg: line.Kg})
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
	return reply.Say(reply.Claimed, reply.Facts{Code: o.Code, Time: clock(&e.View, pickupBy), Text: place(o.Site)}), err
}

func (e *errand) notYet(o *humanitarian.Offer) error {
	turn, err := e.ClaimableAt(o, e.org)
	if err != nil {
		return err
	}
	return refuse(reply.TooEarly, reply.Facts{Code: o.Code, Time: clock(&e.View, turn.Add(time.Minute-1))})
}

// gone says why an offer cannot be claimed, and where the rest of it is.
func (e *errand) gone(o *humanitarian.Offer) error {
	claim, err := e.ClaimOn(o)
	switch {
	case err != nil:
		return err
	case o.State == humanitarian.Claimed && claim.Claimant == e.org.ID:
		return refuse(reply.AlreadyYours, reply.Facts{Code: o.Code, Time: clock(&e.View, instant(claim.PickupBy))})
	}
	for ids := append([]string{}, o.Remainders...); len(ids) > 0; ids = ids[1:] {
		switch rest, err := e.Offer(ids[0]); {
		case rescue.Is(err, rescue.NotFound):
		case err != nil:
			return err
		case rest.State == humanitarian.Offered:
			return refuse(reply.RestLeft, reply.Facts{Code: rest.Code, Kg: totalKg(rest)})
		default:
			ids = append(ids, rest.Remainders...)
		}
	}
	return refuse(reply.Stands[o.State], reply.Facts{Code: o.Code})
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
