package rescue

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Correction is the trail of a coordinator's change to a record.
type Correction struct {
	ID string `json:"id"`
	// Kind and Record say which. Action is void or correct.
	Kind   string             `json:"kind"`
	Record string             `json:"record"`
	Action string             `json:"action"`
	Reason string             `json:"reason"`
	By     string             `json:"by"`
	At     document.Timestamp `json:"at"`
	// Hash is the record's before the change, as the audit log has it.
	Hash string `json:"hash"`
	// Before is that record without its note, which may be why it was corrected.
	Before document.Raw `json:"before"`
}

// Corrections returns the trail. An offer's has those of its claims and handovers.
func (v *View) Corrections(q Query) ([]*Correction, error) {
	q.Kind = KindCorrection
	return collect(each[Correction](v, q))
}

// amend has change alter a record, and leaves the trail.
func (d *Desk) amend(kind, id, action, reason string, change func(*Record) error) (*Correction, error) {
	if err := cmp.Or(d.MustCoordinate(action+" a record"), VetReason(reason)); err != nil {
		return nil, err
	}
	r, err := d.Record(kind, id)
	if err != nil {
		return nil, err
	}
	before, err := document.Parse(id, r.Body)
	if err != nil {
		return nil, err
	}
	c := &Correction{ID: d.NewID("fix"), Kind: kind, Record: id, Action: action, Reason: reason, By: d.by(), At: d.Stamp(d.Now), Hash: before.Hash()}
	if before.At("/note") != nil {
		if before, err = before.Edit(map[string]document.Raw{"/note": nil}); err != nil {
			return nil, err
		}
	}
	c.Before = before.Bytes()
	delete(d.custodies, r.Offer)
	return c, d.Together(func() error {
		if err := change(r); err != nil {
			return err
		}
		if err := d.put(&Record{Kind: KindCorrection, ID: c.ID, Offer: r.Offer, Org: c.By, Day: d.Today()}, c); err != nil || r.Offer == "" {
			return err
		}
		o, err := d.store.Record(d.ctx, humanitarian.KindOffer, r.Offer)
		if err != nil {
			return err
		}
		corrected, err := decode[humanitarian.Offer](o)
		if err != nil {
			return err
		}
		return d.announce(corrected, Event{Type: OfferCorrected, Record: c.ID, Orgs: []string{r.Org}, Note: reason})
	})
}

// Void strikes out a record, so that no figure counts it. It refuses while
// other records build on that one.
func (d *Desk) Void(kind, id, reason string) (*Correction, error) {
	if kind == KindCorrection {
		return nil, Errorf(Invalid, "a correction stays in the trail; correct the record again instead")
	}
	return d.amend(kind, id, "void", reason, func(r *Record) error {
		switch kind {
		case humanitarian.KindOffer:
			return d.voidOffer(id)
		case humanitarian.KindClaim:
			return d.voidClaim(r)
		case humanitarian.KindHandover:
			if err := d.strike(r); err != nil {
				return err
			}
			return d.recount(r.Offer)
		case KindRecall:
			return d.lift(r)
		}
		return d.strike(r)
	})
}

func (d *Desk) strike(r *Record) error {
	r.Void, r.ChangedAt = true, d.Now
	return d.store.PutRecord(d.ctx, r)
}

// untouched returns an offer of which nothing has been handed over.
func (d *Desk) untouched(id string) (offer, error) {
	o, err := d.offer(id)
	if err != nil {
		return o, err
	}
	for r, err := range d.Records(Query{Kind: humanitarian.KindHandover, Offer: id, Order: NewestFirst}) {
		if err != nil {
			return o, err
		}
		return o, Errorf(InUse, "the handover %s builds on this; void that first", r.ID)
	}
	return o, nil
}

func (d *Desk) voidOffer(id string) error {
	o, err := d.untouched(id)
	if err != nil {
		return err
	}
	o.record.Void = true
	if o.State.Open() {
		err = d.step(o, humanitarian.Withdrawn, Event{})
	} else {
		err = d.strike(o.record)
	}
	if err != nil {
		return err
	}
	claims, err := collect(d.Records(Query{Kind: humanitarian.KindClaim, Offer: id}))
	for i := 0; i < len(claims) && err == nil; i++ {
		err = d.strike(claims[i])
	}
	return cmp.Or(err, d.withdrawAll(o.Remainders, ""))
}

func (d *Desk) voidClaim(r *Record) error {
	o, err := d.offer(r.Offer)
	if err == nil && o.Claim == r.ID {
		o, err = d.untouched(r.Offer)
	}
	switch {
	case err != nil || o.Claim != r.ID:
	case o.State == humanitarian.Claimed:
		err = d.step(o, humanitarian.Offered, Event{})
	default:
		o.Claim, o.Version = "", o.Version+1
		err = d.putOffer(o)
	}
	if err != nil {
		return err
	}
	return d.strike(r)
}

// recount checks that an offer's handovers still add up, and sets its state by them.
func (d *Desk) recount(id string) error {
	o, err := d.offer(id)
	if err != nil {
		return err
	}
	claim, err := d.ClaimOn(o.Offer)
	if err != nil {
		return err
	}
	custody, err := d.Custody(o.Offer)
	if err != nil {
		return err
	}
	return d.restate(o, custody, claim)
}

// Correct puts an offer, a handover or a distribution in the place of the one
// with its id, and works out the findings again.
func (d *Desk) Correct(doc *document.Document, reason string) (*Correction, error) {
	switch KindIn(doc) {
	case humanitarian.KindOffer:
		return correct(d, doc, reason, func(r *Record, o *humanitarian.Offer) error {
			if err := d.correctOffer(r, o); err != nil {
				return err
			}
			return d.correctParts(cmp.Or(o.RemainderOf, o.ID), o, reason)
		})
	case humanitarian.KindHandover:
		return correct(d, doc, reason, d.correctHandover)
	case humanitarian.KindDistribution:
		return correct(d, doc, reason, func(r *Record, served *humanitarian.Distribution) error {
			_, err := d.putDistribution(r, served)
			return err
		})
	}
	return nil, Errorf(Invalid, "an Offer, a Handover or a Distribution can be corrected; a wrong claim is voided").At("kind")
}

func correct[T Document](d *Desk, doc *document.Document, reason string, replace func(*Record, *T) error) (*Correction, error) {
	v, err := Read[T](doc)
	if err != nil {
		return nil, err
	}
	var named struct {
		ID string `json:"id"`
	}
	if err := doc.Decode(&named); err != nil {
		return nil, err
	}
	return d.amend(KindOf[T](), named.ID, "correct", reason, func(r *Record) error { return replace(r, v.doc) })
}

func (d *Desk) correctOffer(r *Record, o *humanitarian.Offer) error {
	was, err := decode[humanitarian.Offer](r)
	if err != nil {
		return err
	}
	if !slices.Equal(o.Remainders, was.Remainders) {
		return Errorf(StaleVersion, "a claim has split this offer, and the rest of its food is in another; correct the offer as it is stored now").about(was)
	}
	o.State, o.Version, o.Listing, o.CreatedAt = was.State, was.Version+1, was.Listing, cmp.Or(o.CreatedAt, was.CreatedAt)
	findings, err := d.judge(o)
	if err != nil {
		return err
	}
	if err := blocked(findings); err != nil && o.State.Open() {
		refusal := Errorf(Blocked, "%v; if that is so, withdraw or void the offer %s", err, o.ID)
		refusal.Findings = findings
		return refusal
	}
	custody, err := d.Custody(o)
	if err != nil {
		return err
	}
	for _, h := range custody.Handovers {
		if h.From == was.Donor && o.Donor != was.Donor {
			return Errorf(InUse, "the handover %s is from %s; void that first", h.ID, h.From).At("donor")
		}
	}
	if err := d.putOffer(offer{o, r}); err != nil {
		return err
	}
	if err := d.recallAnew(o); err != nil {
		return err
	}
	return d.rejudge(custody)
}

// rejudge brings the findings of a corrected offer's handovers up to date. A
// recall's stays as it was, as it says what was known at the time.
func (d *Desk) rejudge(custody *Custody) error {
	rules, err := d.Packs()
	if err != nil {
		return err
	}
	for _, h := range custody.Handovers {
		findings := rules.Handover(h, custody.offer)
		if slices.Contains(h.Findings, humanitarian.RuleRecalled) {
			findings = append(findings, recallFinding(""))
		}
		if slices.Equal(ids(findings), h.Findings) {
			continue
		}
		r, err := d.Record(humanitarian.KindHandover, h.ID)
		if err != nil {
			return err
		}
		h.RulePack, h.Findings = rules.String(), append([]string{}, ids(findings)...)
		if err := d.put(r, h); err != nil {
			return err
		}
	}
	return nil
}

// correctParts gives an offer and its remainders the donor and the labels of
// right, which is one of them. They are the same food, and a recall has to find all of it.
func (d *Desk) correctParts(id string, right *humanitarian.Offer, reason string) error {
	r, err := d.store.Record(d.ctx, humanitarian.KindOffer, id)
	if r == nil {
		return err
	}
	o, err := decode[humanitarian.Offer](r)
	if err != nil {
		return err
	}
	differs := o.Donor != right.Donor
	o.Donor = right.Donor
	for i, was := range o.Items {
		if line := right.Line(o.LineID(i)); line != nil {
			item := *line
			item.LineID, item.Kg, item.Units = was.LineID, was.Kg, was.Units
			o.Items[i], differs = item, differs || !reflect.DeepEqual(item, was)
		}
	}
	if differs && !r.Void && id != right.ID {
		_, err = d.amend(r.Kind, id, "correct", reason, func(r *Record) error { return d.correctOffer(r, o) })
	}
	for i := 0; i < len(o.Remainders) && err == nil; i++ {
		err = d.correctParts(o.Remainders[i], right, reason)
	}
	return err
}

func (d *Desk) correctHandover(r *Record, h *humanitarian.Handover) error {
	if h.Offer != r.Offer {
		return Errorf(Invalid, "a handover cannot move to another offer; void it and record a new one").At("offer")
	}
	o, err := d.offer(r.Offer)
	if err != nil {
		return err
	}
	claim, err := d.ClaimOn(o.Offer)
	if err != nil {
		return err
	}
	handovers, err := All[humanitarian.Handover](&d.View, Query{Offer: o.ID})
	if err != nil {
		return err
	}
	earlier, err := replay(o.Offer, handovers[:slices.IndexFunc(handovers, func(was *humanitarian.Handover) bool { return was.ID == h.ID })])
	if err != nil {
		return err
	}
	if err := d.place(h, earlier, claim); err != nil {
		return err
	}
	if err := earlier.add(h); err != nil {
		return err
	}
	if _, err := d.putHandover(r, h, o.Offer); err != nil {
		return err
	}
	before, err := replay(o.Offer, handovers)
	if err != nil {
		return err
	}
	after, err := d.Custody(o.Offer)
	if err != nil {
		return err
	}
	if after.state(claim) != before.state(claim) {
		return d.restate(o, after, claim)
	}
	o.Version++ // the food is where it was, so any move made since stands
	return d.putOffer(o)
}
