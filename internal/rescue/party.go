package rescue

import (
	"slices"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Reads reports whether an actor may read a document. The board is for every
// member. Who got what is for the parties, and for coordinators.
func Reads[T Document](v *View, a Actor, doc *T) (bool, error) {
	switch doc := any(doc).(type) {
	case *humanitarian.Offer:
		if doc.State.Open() || a.ActsFor(doc.Donor) {
			return true, nil
		}
		return v.tookPart(a, doc.ID)
	case *humanitarian.Claim:
		if a.ActsFor(doc.Claimant) || a.ActsFor(doc.Transporter) {
			return true, nil
		}
		o, err := v.Record(humanitarian.KindOffer, doc.Offer)
		return err == nil && a.ActsFor(o.Org), err
	case *humanitarian.Handover:
		if a.ActsFor(doc.From) || a.ActsFor(doc.To) {
			return true, nil
		}
		if doc.Claim == "" || doc.Leg > 1 {
			return false, nil
		}
		claim, err := Get[humanitarian.Claim](v, doc.Claim) // its driver fetched the food
		return err == nil && a.ActsFor(claim.Claimant), err
	case *humanitarian.Distribution:
		return a.ActsFor(doc.Org), nil
	}
	return false, nil
}

// ReadsRecord is like Reads, for a record of any kind.
func (v *View) ReadsRecord(a Actor, r *Record) (bool, error) {
	switch r.Kind {
	case humanitarian.KindOffer:
		return readsStored[humanitarian.Offer](v, a, r)
	case humanitarian.KindClaim:
		return readsStored[humanitarian.Claim](v, a, r)
	case humanitarian.KindHandover:
		return readsStored[humanitarian.Handover](v, a, r)
	}
	return a.ActsFor(r.Org), nil
}

func readsStored[T Document](v *View, a Actor, r *Record) (bool, error) {
	doc, err := decode[T](r)
	if err != nil {
		return false, err
	}
	return Reads(v, a, doc)
}

// tookPart reports whether an actor has ever claimed, carried or received an offer.
func (v *View) tookPart(a Actor, offer string) (bool, error) {
	claims, err := All[humanitarian.Claim](v, Query{Offer: offer})
	if err != nil || slices.ContainsFunc(claims, func(c *humanitarian.Claim) bool { return a.ActsFor(c.Claimant) || a.ActsFor(c.Transporter) }) {
		return err == nil, err
	}
	handovers, err := All[humanitarian.Handover](v, Query{Offer: offer})
	return slices.ContainsFunc(handovers, func(h *humanitarian.Handover) bool { return a.ActsFor(h.From) || a.ActsFor(h.To) }), err
}
