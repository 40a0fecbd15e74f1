package rescue

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// AnyVersion is for a caller who cannot know an offer's version, such as the
// sender of a text message.
const AnyVersion = -1

// ClaimOn returns the claim that holds an offer, or held it last, or nil.
func (v *View) ClaimOn(o *humanitarian.Offer) (*humanitarian.Claim, error) {
	if o.Claim == "" {
		return nil, nil
	}
	return Get[humanitarian.Claim](v, o.Claim)
}

// AddClaim gives an offer to a receiver. After a claim on a part, the offer is
// that part, and the rest is a new offer: the last of its Remainders.
func (d *Desk) AddClaim(v Vetted[humanitarian.Claim], version int) (added Added[humanitarian.Claim], err error) {
	claim := new(*v.doc)
	if err := d.mustActFor(claim.Claimant, "claim in its name"); err != nil {
		return added, err
	}
	if added, err = seen(d, claim.ID, v); added.Repeated || err != nil {
		return added, err
	}
	o, err := d.offer(claim.Offer)
	if err != nil {
		return added, err
	}
	if err := cmp.Or(o.canBecome(humanitarian.Claimed, version), d.mayClaim(o.Offer, claim)); err != nil {
		return added, err
	}
	taken, left, err := split(o.Offer, claim.Lines)
	if err != nil {
		return added, err
	}
	// The time to claim is a published figure, so only a coordinator can date one back.
	if !d.Actor.Coordinator || claim.ClaimedAt == "" || instant(claim.ClaimedAt).After(d.Now) {
		claim.ClaimedAt = d.Stamp(d.Now)
	}
	if err := d.putClaim(claim, v.fingerprint, o.Offer); err != nil {
		return added, err
	}
	if left != nil {
		if err := d.offerAgain(o.Offer, left); err != nil {
			return added, err
		}
		narrow(o.Offer, taken)
	}
	o.Claim, added.Doc = claim.ID, claim
	return added, d.step(o, humanitarian.Claimed, Event{Record: claim.ID})
}

// BackfillClaim is like AddClaim, but lets a coordinator put one on record for
// an offer that was stored as history. That offer keeps its state and its items.
func (d *Desk) BackfillClaim(v Vetted[humanitarian.Claim]) (added Added[humanitarian.Claim], err error) {
	claim := v.doc
	o, err := d.offer(claim.Offer)
	if err != nil || !d.Actor.Coordinator || !o.isHistory() || o.Claim != "" {
		return d.AddClaim(v, AnyVersion)
	}
	if added, err = seen(d, claim.ID, v); added.Repeated || err != nil {
		return added, err
	}
	if _, _, err := split(o.Offer, claim.Lines); err != nil {
		return added, err
	}
	if err := d.putClaim(claim, v.fingerprint, o.Offer); err != nil {
		return added, err
	}
	o.Claim, o.Version, added.Doc = claim.ID, o.Version+1, claim
	return added, d.putOffer(o)
}

func (d *Desk) putClaim(claim *humanitarian.Claim, fingerprint string, o *humanitarian.Offer) error {
	day := cmp.Or(humanitarian.Day(claim.ClaimedAt), o.Day())
	return d.put(&Record{Kind: humanitarian.KindClaim, ID: claim.ID, Offer: o.ID, Org: claim.Claimant, Day: day, Fingerprint: fingerprint}, claim)
}

func (d *Desk) mayClaim(o *humanitarian.Offer, claim *humanitarian.Claim) error {
	switch lapse := instant(claim.PickupBy).Add(d.grace()); {
	case claim.Claimant == o.Donor:
		return Errorf(Forbidden, "a donor cannot claim its own offer; it can withdraw it")
	case !lapse.After(d.Now):
		return Errorf(Invalid, "the pickup time has passed, so the claim would lapse at once").At("pickupBy")
	case !lapse.After(instant(o.Window.From)):
		return Errorf(Invalid, "the food cannot be fetched before %s", o.Window.From).At("pickupBy")
	}
	receiver, err := d.store.Organization(d.ctx, claim.Claimant)
	switch {
	case receiver == nil:
		return err
	case !receiver.Receives():
		return Errorf(Forbidden, "%s is not registered as a receiver of food", receiver.ID)
	case d.Actor.Coordinator:
		return nil
	}
	turn, err := d.ClaimableAt(o, receiver)
	if err == nil && d.Now.Before(turn) {
		return Errorf(TooEarly, "sites of a higher priority have this offer to themselves until %s", d.Stamp(turn.Add(time.Second-1))).about(o)
	}
	return err
}

// split divides an offer's items into what is claimed and what is left. Both
// keep their line ids.
func split(o *humanitarian.Offer, lines []humanitarian.ClaimLine) (taken, left []humanitarian.Item, _ error) {
	wanted := map[string]float64{}
	for i, line := range lines {
		switch item := o.Line(line.LineID); {
		case item == nil:
			return nil, nil, Errorf(Invalid, "the offer has no line %s", line.LineID).At("lines", i, "lineId")
		case line.Kg > item.Kg:
			return nil, nil, Errorf(TooMuch, "line %s has only %v kg", line.LineID, item.Kg).At("lines", i, "kg")
		}
		wanted[line.LineID] = line.Kg
	}
	for i, item := range o.Items {
		item.LineID = o.LineID(i)
		mine := wanted[item.LineID]
		rest := kg(item.Kg).Sub(kg(mine)).InexactFloat64()
		if mine > 0 && rest > 0 {
			item.Units = nil // nobody has counted either part
		}
		if item.Kg = mine; mine > 0 {
			taken = append(taken, item)
		}
		if item.Kg = rest; rest > 0 {
			left = append(left, item)
		}
	}
	if taken == nil {
		return nil, nil, Errorf(Invalid, "the claim is for no food at all").At("lines")
	}
	return taken, left, nil
}

// narrow leaves an offer with only some items, and their readings.
func narrow(o *humanitarian.Offer, items []humanitarian.Item) {
	o.Items = items
	o.Readings = slices.DeleteFunc(slices.Clone(o.Readings), func(r humanitarian.Reading) bool { return r.LineID != "" && o.Line(r.LineID) == nil })
}

// offerAgain lists what a claim has left. It keeps its age, so that no tier
// gets a second head start.
func (d *Desk) offerAgain(o *humanitarian.Offer, left []humanitarian.Item) error {
	rest, first := *o, cmp.Or(o.RemainderOf, o.ID)
	suffix := d.NewID("")
	rest.ID = first[:min(len(first), 80)] + "-rest" + suffix[len(suffix)-9:]
	rest.Version, rest.Listing = 1, humanitarian.Listing{RemainderOf: first, Findings: o.Findings}
	narrow(&rest, left)
	o.Remainders = append(o.Remainders, rest.ID)
	return d.list(offer{&rest, new(Record)})
}

// kg returns the weight that was written, not the nearest binary fraction.
func kg(weight float64) decimal.Decimal { return decimal.NewFromFloat(weight) }
