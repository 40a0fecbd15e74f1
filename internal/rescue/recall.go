package rescue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// The kinds of record that the standard does not have.
const (
	KindRecall     = "Recall"
	KindCorrection = "Correction"
)

// A Recall keeps suspect food off the board until it is lifted.
type Recall struct {
	ID      string             `json:"id"`
	Suspect Suspect            `json:"suspect"`
	Reason  string             `json:"reason"`
	By      string             `json:"by"`
	At      document.Timestamp `json:"at"`
}

// Recalls returns those that stand, the oldest first.
func (v *View) Recalls() ([]*Recall, error) { return collect(each[Recall](v, Query{Kind: KindRecall})) }

// Recall withdraws the open offers of suspect food, marks it in the others, and
// raises an OfferRecalled event for everyone who has had it or was to fetch it.
// The trace shows the offers as they were found. Voiding the recall lifts it.
func (d *Desk) Recall(s Suspect, reason string) (*Recall, *Trace, error) {
	if err := cmp.Or(d.MustCoordinate("recall food"), VetReason(reason)); err != nil {
		return nil, nil, err
	}
	trace, err := d.Trace(s)
	if err != nil {
		return nil, nil, err
	}
	recall := &Recall{ID: d.NewID("recall"), Suspect: s, Reason: reason, By: d.by(), At: d.Stamp(d.Now)}
	if err := d.put(&Record{Kind: KindRecall, ID: recall.ID, Org: recall.By, Day: d.Today()}, recall); err != nil {
		return nil, nil, err
	}
	d.recalls = nil
	sites := trace.sitesByOffer()
	for _, traced := range trace.Offers {
		if err := d.recallOffer(traced.ID, recall, sites[traced.ID]); err != nil {
			return nil, nil, err
		}
	}
	return recall, trace, nil
}

func (d *Desk) recallOffer(id string, recall *Recall, sites []string) error {
	o, err := d.offer(id)
	if err != nil {
		return err
	}
	o.Recalled = distinct(append(o.Recalled, recall.Suspect.lines(o.Offer)...))
	claim, err := d.ClaimOn(o.Offer)
	if err != nil {
		return err
	}
	if claim != nil && (o.State == humanitarian.Claimed || o.State == humanitarian.Collected) {
		sites = append(sites, claim.Claimant, claim.Transporter)
	}
	if o.State.Open() {
		err = d.step(o, humanitarian.Withdrawn, Event{Record: recall.ID, Note: recall.Reason})
	} else {
		o.Version++
		err = d.putOffer(o)
	}
	if err != nil {
		return err
	}
	return d.announce(o.Offer, Event{Type: OfferRecalled, Record: recall.ID, Orgs: sites, Note: recall.Reason})
}

func (d *Desk) standing() (_ []*Recall, err error) {
	if d.recalls == nil {
		d.recalls, err = d.Recalls()
	}
	return d.recalls, err
}

// recalled returns the lines of an offer that standing recalls cover.
func (d *Desk) recalled(o *humanitarian.Offer) (lines []string, _ error) {
	recalls, err := d.standing()
	for _, recall := range recalls {
		lines = append(lines, recall.Suspect.lines(o)...)
	}
	slices.Sort(lines)
	return slices.Compact(lines), err
}

// recallAnew applies the standing recalls that a corrected offer now falls under.
func (d *Desk) recallAnew(o *humanitarian.Offer) error {
	recalls, err := d.standing()
	for _, recall := range recalls {
		s := recall.Suspect
		if !slices.ContainsFunc(s.lines(o), func(line string) bool { return !slices.Contains(o.Recalled, line) }) {
			continue
		}
		s.From, s.To = o.Day(), o.Day()
		trace, err := d.Trace(s)
		if err != nil {
			return err
		}
		if err := d.recallOffer(o.ID, recall, trace.sitesByOffer()[o.ID]); err != nil {
			return err
		}
	}
	return err
}

// alert tells a site that turns out to have recalled lines of an offer.
func (d *Desk) alert(site string, o *humanitarian.Offer, lines []string) error {
	recalls, err := d.standing()
	for _, recall := range recalls {
		if slices.ContainsFunc(recall.Suspect.lines(o), func(line string) bool { return slices.Contains(lines, line) }) {
			return d.announce(o, Event{Type: OfferRecalled, Record: recall.ID, Orgs: []string{site}, Note: recall.Reason})
		}
	}
	return err
}

// Alerts returns the food that a recall has told an organization of, whether at
// once or when it came to light. Of many offers, it looks at the latest.
func (v *View) Alerts(recall *Recall, org string, limit int) (offers []TracedOffer, _ error) {
	ids, err := v.store.Alerts(v.ctx, recall.ID, org, limit)
	for _, id := range ids {
		o, err := Get[humanitarian.Offer](v, id)
		if Is(err, NotFound) { // it is void
			continue
		} else if err != nil {
			return nil, err
		}
		if lines := recall.Suspect.lines(o); lines != nil {
			offers = append(offers, tracedOffer(o, lines))
		}
	}
	return offers, err
}

// lift voids a recall, and unmarks the food that no other covers.
func (d *Desk) lift(r *Record) error {
	recall, err := decode[Recall](r)
	if err != nil {
		return err
	}
	trace, err := d.Trace(recall.Suspect)
	if err != nil {
		return err
	}
	d.recalls = nil
	if err := d.strike(r); err != nil {
		return err
	}
	for _, traced := range trace.Offers {
		o, err := d.offer(traced.ID)
		if err != nil {
			return err
		}
		if o.Recalled, err = d.recalled(o.Offer); err != nil {
			return err
		}
		o.Version++
		if err := d.putOffer(o); err != nil {
			return err
		}
	}
	return nil
}

func recallFinding(line string) humanitarian.Finding {
	return humanitarian.Finding{Rule: humanitarian.RuleRecalled, Severity: humanitarian.Block, LineID: line, Detail: "line " + line + " has been recalled"}
}

// VetReason checks the reason for a recall or a correction.
func VetReason(reason string) error {
	if strings.TrimSpace(reason) == "" {
		return Errorf(Invalid, "give a reason, for those who read the records later").At("reason")
	}
	return VetNote(reason)
}

// by is the organization that answers for the actor.
func (d *Desk) by() string { return cmp.Or(d.Actor.Org, d.Settings.Org) }
