package rescue

import (
	"slices"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// AddHandover records a change of custody with its findings, and moves the offer
// as far as the food has come. A block does not refuse it: it says what happened.
func (d *Desk) AddHandover(v Vetted[humanitarian.Handover]) (Added[humanitarian.Handover], error) {
	return d.addHandover(v, false)
}

// BackfillHandover is like AddHandover, but lets a coordinator record one on an
// offer that was never claimed here, or has expired since.
func (d *Desk) BackfillHandover(v Vetted[humanitarian.Handover]) (Added[humanitarian.Handover], error) {
	return d.addHandover(v, d.Actor.Coordinator)
}

func (d *Desk) addHandover(v Vetted[humanitarian.Handover], late bool) (added Added[humanitarian.Handover], err error) {
	h := new(*v.doc)
	if err := d.mustActFor(h.To, "record what it has received"); err != nil {
		return added, err
	}
	if added, err = seen(d, h.ID, v); added.Repeated || err != nil {
		return added, err
	}
	o, err := d.offer(h.Offer)
	if err != nil {
		return added, err
	}
	switch o.State {
	case humanitarian.Claimed, humanitarian.Collected, humanitarian.Delivered, humanitarian.Distributed:
	default:
		if !late {
			return added, Errorf(IllegalMove, "the offer is %s, so nothing can be handed over", o.State).about(o.Offer)
		}
	}
	claim, err := d.ClaimOn(o.Offer)
	if err != nil {
		return added, err
	}
	custody, err := d.borrowCustody(o.Offer)
	if err != nil {
		return added, err
	}
	if err := d.place(h, custody, claim); err != nil {
		return added, err
	}
	if err := custody.add(h); err != nil {
		return added, err
	}
	if added.Findings, err = d.putHandover(&Record{Fingerprint: v.fingerprint}, h, o.Offer); err != nil {
		return added, err
	}
	added.Doc = h
	d.returnCustody(custody)
	if o.isHistory() {
		return added, d.restate(o, custody, claim)
	}
	if err := d.advance(o, custody, claim); err != nil {
		return added, err
	}
	return added, d.announce(o.Offer, Event{Type: HandoverRecorded, Record: h.ID, Orgs: []string{h.From, h.To}})
}

// place finds a handover's leg, and refuses one between the wrong parties.
// Rescued kilograms are those of leg 1, so the sender's word for it is not taken.
func (d *Desk) place(h *humanitarian.Handover, custody *Custody, claim *humanitarian.Claim) error {
	o := custody.offer
	fetches := func(org string) bool { return claim != nil && (org == claim.Claimant || org == claim.Transporter) }
	switch {
	case h.From == h.To || h.To == o.Donor:
		return Errorf(Invalid, "the food has to go to another organization than its donor or its holder").At("to")
	case claim != nil && h.Claim != "" && h.Claim != claim.ID:
		return Errorf(Invalid, "the offer is held by the claim %s", claim.ID).At("claim")
	case custody.Received(h.From):
		h.Leg = custody.legs[h.From] + 1
	case h.From == o.Donor || fetches(h.From): // a driver may have fetched it without a record
		h.Leg = 1
	default:
		return Errorf(Invalid, "%s is not the donor and has received none of this food", h.From).At("from")
	}
	// Until the claimant has the food, nobody else can say that they took it.
	onItsWay := h.Leg == 1 || claim != nil && h.From != claim.Claimant && h.From == claim.Transporter
	if onItsWay && !fetches(h.To) && !d.Actor.Coordinator {
		return Errorf(Forbidden, "only the claimant or their transporter may take this food")
	}
	if claim != nil {
		h.Claim = claim.ID
	}
	if fetches(h.To) || d.Actor.Coordinator {
		return nil
	}
	member, err := d.store.Organization(d.ctx, h.To)
	if member != nil && !member.Receives() && !slices.Contains(member.Roles, humanitarian.Transporter) {
		return Errorf(Forbidden, "%s is not registered as a receiver or a transporter of food", h.To)
	}
	return err
}

func (d *Desk) putHandover(r *Record, h *humanitarian.Handover, o *humanitarian.Offer) ([]humanitarian.Finding, error) {
	rules, err := d.Packs()
	if err != nil {
		return nil, err
	}
	if h.Audiences, err = d.audiences(h.Audiences, h.To); err != nil {
		return nil, err
	}
	findings := rules.Handover(h, o)
	var recalled []string
	for _, line := range h.Lines {
		if line.KgAccepted > 0 && slices.Contains(o.Recalled, line.LineID) {
			findings, recalled = append(findings, recallFinding(line.LineID)), append(recalled, line.LineID)
		}
	}
	if err := d.alert(h.To, o, recalled); err != nil {
		return nil, err
	}
	h.RulePack, h.Findings = rules.String(), append([]string{}, ids(findings)...)
	r.Kind, r.ID, r.Offer, r.Org, r.Day = humanitarian.KindHandover, h.ID, h.Offer, h.To, humanitarian.Day(h.At)
	return findings, d.put(r, h)
}

// advance follows the state table to where the handovers say the food is.
func (d *Desk) advance(o offer, custody *Custody, claim *humanitarian.Claim) error {
	before := o.Version
	for _, to := range []humanitarian.State{humanitarian.Collected, custody.state(claim)} {
		if o.State.Leads(to) {
			if err := d.step(o, to, Event{}); err != nil {
				return err
			}
		}
	}
	switch {
	case o.Version != before:
		return nil
	case o.State == humanitarian.Offered || o.State == humanitarian.Expired || o.State == humanitarian.Withdrawn:
		return d.restate(o, custody, claim)
	}
	o.record.ChangedAt = d.Now // retention counts from an offer's last handover
	return d.store.PutRecord(d.ctx, o.record)
}

// restate sets an offer's state from its records, off the state table. That is
// for history and for mistakes, and only coordinators get here.
func (d *Desk) restate(o offer, custody *Custody, claim *humanitarian.Claim) (err error) {
	var past []Event
	if len(custody.Handovers) == 0 {
		if past, err = d.History(o.ID); err != nil {
			return err
		}
	}
	switch state := custody.state(claim); {
	case len(custody.Handovers) > 0 && (state != humanitarian.Delivered || o.State != humanitarian.Distributed):
		o.State = state
	case len(custody.Handovers) > 0:
	case len(o.Recalled) > 0 || slices.ContainsFunc(past, func(e Event) bool { return e.Type == OfferWithdrawn }):
		o.State = humanitarian.Withdrawn
	case !instant(o.Window.To).After(d.Now):
		o.State = humanitarian.Expired
	case claim != nil:
		o.State = humanitarian.Claimed
	default:
		o.State = humanitarian.Offered
	}
	o.Version++
	return d.putOffer(o)
}
