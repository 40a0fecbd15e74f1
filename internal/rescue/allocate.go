package rescue

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// kindSheets is the record of the pickup sheets of an applied proposal.
const kindSheets = "PickupSheets"

type pickupSheets struct {
	ID     string             `json:"id"`
	Sheets []allocation.Sheet `json:"sheets"`
}

const allocatedMember = "x-rescue-allocated"

// Allocated reports whether a claim was made of a share, so that its claimant has yet to hear of it.
func Allocated(c *humanitarian.Claim) bool { return c.Extensions[allocatedMember] != nil }

// Propose shares out the open offers, and changes nothing.
func (v *View) Propose(terms allocation.Terms) (*allocation.Proposal, error) {
	if err := terms.Check(); err != nil {
		return nil, Errorf(Invalid, "%v", err)
	}
	s, err := v.situation(terms)
	if err != nil {
		return nil, err
	}
	return allocation.Propose(s), nil
}

// Allocate makes a claim of each share of the proposal, and keeps its sheets. If
// digest is not empty, the proposal has to be the one with that digest. In the
// result, each share names the offer that holds just its food.
func (d *Desk) Allocate(terms allocation.Terms, digest string) (*allocation.Proposal, error) {
	if err := d.MustCoordinate("allocate food"); err != nil {
		return nil, err
	}
	p, err := d.Propose(terms)
	if err != nil {
		return nil, err
	}
	if digest != "" && digest != p.Digest {
		return nil, Errorf(StaleVersion, "offers or needs have changed since that proposal, and nothing was claimed; look at the new one")
	}
	return p, d.Together(func() error { return d.apply(p) })
}

func (d *Desk) apply(p *allocation.Proposal) error {
	// rests has the offer that now holds what is left of each.
	rests := map[string]string{}
	for i := range p.Shares {
		s := &p.Shares[i]
		claimed, err := d.claimShare(s, cmp.Or(rests[s.Offer], s.Offer))
		if err != nil {
			return fmt.Errorf("the share of %s for %s: %w", s.Offer, s.To, err)
		}
		if n := len(claimed.Remainders); n > 0 {
			rests[s.Offer] = claimed.Remainders[n-1]
		}
		s.Ref = allocation.Ref{Offer: claimed.ID, Code: claimed.Code, Claim: claimed.Claim}
	}
	for i, u := range p.Unplaced {
		rest, err := d.offer(cmp.Or(rests[u.Offer], u.Offer))
		if err != nil {
			return err
		}
		p.Unplaced[i].Ref = allocation.Ref{Offer: rest.ID, Code: rest.Code}
	}
	for i, u := range p.Unfitted {
		p.Unfitted[i].Ref = p.Shares[u.Share].Ref
	}
	var last string
	for _, sheet := range p.Sheets {
		for l := range sheet.Loads() {
			l.Ref = p.Shares[l.Share].Ref
		}
		last = max(last, utcDay(instant(sheet.Back)))
	}
	if p.Applied = true; len(p.Sheets) == 0 {
		return nil
	}
	kept := pickupSheets{d.NewID("sheets"), p.Sheets}
	return d.put(&Record{Kind: kindSheets, ID: kept.ID, Org: d.by(), Day: last}, kept)
}

// claimShare returns the offer as the claim leaves it.
func (d *Desk) claimShare(s *allocation.Share, id string) (*humanitarian.Offer, error) {
	o, err := d.offer(id)
	if err != nil {
		return nil, err
	}
	claim := &humanitarian.Claim{
		Profile: humanitarian.Profile, Kind: humanitarian.KindClaim, ID: d.NewID("cl"), Offer: id, Claimant: s.To,
		PickupBy: s.PickupBy, Transporter: s.Transporter, Vehicle: string(s.Vehicle),
		Extensions: document.Extensions{allocatedMember: document.Raw("true")},
	}
	// With no grace, a claim would lapse in the very minute of its pickup.
	if d.Settings.GraceMinutes == 0 {
		claim.PickupBy = d.Stamp(instant(s.PickupBy).Add(10 * time.Minute))
	}
	for _, l := range s.Lines {
		line := humanitarian.ClaimLine{LineID: l.LineID, Kg: l.Kg}
		// Shares are in grams, and less than a gram is no new offer.
		if item := o.Line(l.LineID); item != nil && kg(item.Kg).Sub(kg(l.Kg)).Abs().LessThan(kg(0.001)) {
			line.Kg = item.Kg
		}
		claim.Lines = append(claim.Lines, line)
	}
	vetted, err := Vet(claim)
	if err != nil {
		return nil, err
	}
	if _, err := d.AddClaim(vetted, o.Version); err != nil {
		return nil, err
	}
	return Get[humanitarian.Offer](&d.View, id)
}

// Sheets returns the applied pickup sheets that end today or later, the first to
// leave first. A load is marked Off if it should no longer be fetched, and a sheet
// with no other is left out.
func (v *View) Sheets() ([]allocation.Sheet, error) {
	kept, err := collect(each[pickupSheets](v, Query{Kind: kindSheets, From: utcDay(v.Now.AddDate(0, 0, -1))}))
	if err != nil {
		return nil, err
	}
	sheets := []allocation.Sheet{}
	for _, k := range kept {
		for _, sheet := range k.Sheets {
			if humanitarian.Day(v.Stamp(instant(sheet.Back))) < v.Today() {
				continue
			}
			holds := false
			for l := range sheet.Loads() {
				o, err := v.offer(l.Offer)
				if err != nil && !Is(err, NotFound) {
					return nil, err
				}
				l.Off = err != nil || o.Claim != l.Claim || len(o.Recalled) > 0 ||
					o.State == humanitarian.Expired || o.State == humanitarian.Withdrawn || o.State == humanitarian.Rejected
				holds = holds || !l.Off
			}
			if holds {
				sheets = append(sheets, sheet)
			}
		}
	}
	slices.SortStableFunc(sheets, func(a, b allocation.Sheet) int { return instant(a.Leave).Compare(instant(b.Leave)) })
	return sheets, nil
}

// SheetsOf is like Sheets, for the vehicles of those that an actor acts for.
func (v *View) SheetsOf(a Actor) ([]allocation.Sheet, error) {
	sheets, err := v.Sheets()
	return slices.DeleteFunc(sheets, func(s allocation.Sheet) bool { return !a.ActsFor(s.Org) }), err
}
