package rescue

import (
	"context"
	"slices"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Move takes an offer to its next state, if the actor is the party to do that.
// Withdrawing an offer also withdraws what is still open of its remainders.
func (d *Desk) Move(id string, to humanitarian.State, version int, note string) (*humanitarian.Offer, error) {
	if !slices.Contains(to.Values(), to) {
		return nil, Errorf(Invalid, "%.40q is not a state; the states are %v", to, to.Values()).At("to")
	}
	if err := VetNote(note); err != nil {
		return nil, err
	}
	o, err := d.offer(id)
	if err != nil {
		return nil, err
	}
	if err := o.canBecome(to, version); err != nil {
		return nil, err
	}
	if to == humanitarian.Claimed {
		return nil, Errorf(IllegalMove, "an offer becomes claimed by a claim; send one").about(o.Offer)
	}
	switch moves, err := d.Moves(o.Offer, d.Actor); {
	case err != nil:
		return nil, err
	case !slices.Contains(moves, to):
		return nil, Errorf(Forbidden, "only %s may make this offer %s", movers[to], to)
	}
	if err := d.step(o, to, Event{Note: note}); err != nil || to != humanitarian.Withdrawn {
		return o.Offer, err
	}
	return o.Offer, d.withdrawAll(o.Remainders, note)
}

var movers = map[humanitarian.State]string{
	humanitarian.Offered:     "its claimant",
	humanitarian.Withdrawn:   "its donor",
	humanitarian.Expired:     "a coordinator",
	humanitarian.Collected:   "its claimant or their transporter",
	humanitarian.Delivered:   "its claimant or their transporter",
	humanitarian.Distributed: "its claimant",
	humanitarian.Rejected:    "its claimant",
}

// Moves returns the states that Move would take an offer to for an actor.
func (v *View) Moves(o *humanitarian.Offer, actor Actor) (moves []humanitarian.State, _ error) {
	claim, err := v.ClaimOn(o)
	if claim == nil {
		claim = new(humanitarian.Claim)
	}
	for _, to := range o.State.Next() {
		may := actor.ActsFor(claim.Claimant)
		switch to {
		case humanitarian.Claimed:
			may = false
		case humanitarian.Withdrawn:
			may = actor.ActsFor(o.Donor)
		case humanitarian.Expired:
			may = actor.Coordinator
		case humanitarian.Collected, humanitarian.Delivered:
			may = may || actor.ActsFor(claim.Transporter)
		}
		if may {
			moves = append(moves, to)
		}
	}
	return moves, err
}

func (o offer) canBecome(to humanitarian.State, version int) error {
	switch {
	case !o.State.Leads(to):
		return Errorf(IllegalMove, "the offer is %s, so it cannot become %s", o.State, to).about(o.Offer)
	case version != AnyVersion && version != o.Version:
		return Errorf(StaleVersion, "the offer has changed since version %d; look at it again", version).about(o.Offer)
	}
	return nil
}

// step makes one move of the state table, and tells the parties.
func (d *Desk) step(o offer, to humanitarian.State, e Event) error {
	claim, err := d.ClaimOn(o.Offer)
	if err != nil {
		return err
	}
	if claim != nil {
		e.Orgs = []string{claim.Claimant, claim.Transporter}
	}
	e.Type = "offer." + string(to)
	if to == humanitarian.Offered {
		e.Type, e.Record, o.Claim = OfferReopened, o.Claim, ""
	}
	o.State, o.Version = to, o.Version+1
	if err := d.putOffer(o); err != nil {
		return err
	}
	return d.announce(o.Offer, e)
}

func (d *Desk) withdrawAll(ids []string, note string) error {
	for _, id := range ids {
		o, err := d.offer(id)
		if Is(err, NotFound) {
			continue
		}
		if err == nil && o.State.Open() {
			err = d.step(o, humanitarian.Withdrawn, Event{Note: note})
		}
		if err != nil {
			return err
		}
		if err := d.withdrawAll(o.Remainders, note); err != nil {
			return err
		}
	}
	return nil
}

// settle takes the write lock only if an offer is due.
func (p *Program) settle(ctx context.Context) error {
	if due, err := p.store.Due(ctx, p.now(), 1); due == nil {
		return err
	}
	return p.Change(ctx, Operator, func(*Desk) error { return nil })
}

// settle lets claims lapse and offers expire. The times are in the store and
// not in timers, so it does not matter how long nothing has been running.
func (d *Desk) settle() error {
	for {
		due, err := d.store.Due(d.ctx, d.Now, 256)
		if due == nil {
			return err
		}
		for _, r := range due {
			if err := d.fallDue(&r); err != nil {
				return err
			}
		}
	}
}

func (d *Desk) fallDue(r *Record) error {
	o, err := decode[humanitarian.Offer](r)
	if err != nil {
		return err
	}
	if r.ClosesAt.After(d.Now) {
		return d.step(offer{o, r}, humanitarian.Offered, Event{})
	}
	changed := r.ChangedAt
	if err := d.step(offer{o, r}, humanitarian.Expired, Event{}); err != nil {
		return err
	}
	// Retention counts from when it closed, however late this is.
	if r.ChangedAt = r.ClosesAt; changed.After(r.ClosesAt) {
		r.ChangedAt = changed
	}
	return d.store.PutRecord(d.ctx, r)
}
