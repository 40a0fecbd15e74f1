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
	if err := cmp.Or(d.MustCoordinate("recall food"), vetReason(reason)); err != nil {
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
	sites := map[string][]string{}
	for _, site := range trace.Sites {
		for _, id := range site.Offers {
			sites[id] = append(sites[id], site.Org)
		}
	}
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

// recalled returns a block for each item that a standing recall covers.
func (d *Desk) recalled(o *humanitarian.Offer) (findings []humanitarian.Finding, err error) {
	if d.recalls == nil {
		if d.recalls, err = d.Recalls(); err != nil {
			return nil, err
		}
	}
	var lines []string
	for _, recall := range d.recalls {
		lines = append(lines, recall.Suspect.lines(o)...)
	}
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		findings = append(findings, recallFinding(line))
	}
	return findings, nil
}

func recallFinding(line string) humanitarian.Finding {
	return humanitarian.Finding{Rule: humanitarian.RuleRecalled, Severity: humanitarian.Block, LineID: line, Detail: "line " + line + " has been recalled"}
}

func vetReason(reason string) error {
	if strings.TrimSpace(reason) == "" {
		return Errorf(Invalid, "give a reason, for those who read the records later").At("reason")
	}
	return VetNote(reason)
}

// by is the organization that answers for the actor.
func (d *Desk) by() string { return cmp.Or(d.Actor.Org, d.Settings.Org) }
