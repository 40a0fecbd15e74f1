package rescue

import (
	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// Custody is where an offer's food is, by its handovers. Food that is turned
// away is out of the chain for good, so no kilogram can be counted twice.
type Custody struct {
	// Handovers are the offer's, in the order of their recording.
	Handovers []*humanitarian.Handover

	offer *humanitarian.Offer
	// stock is what each organization has of each line. The donor is "".
	stock map[holding]decimal.Decimal
	// legs has the leg on which each organization first accepted something.
	legs map[string]int
}

type holding struct{ org, line string }

// Custody works out where an offer's food is.
func (v *View) Custody(o *humanitarian.Offer) (*Custody, error) {
	handovers, err := All[humanitarian.Handover](v, Query{Offer: o.ID})
	if err != nil {
		return nil, err
	}
	return replay(o, handovers)
}

// borrowCustody is like Custody, for a caller who will add a handover. One who
// fails to does not give it back, since it may be half changed.
func (d *Desk) borrowCustody(o *humanitarian.Offer) (*Custody, error) {
	if c := d.custodies[o.ID]; c != nil {
		delete(d.custodies, o.ID)
		return c, nil
	}
	return d.Custody(o)
}

func (d *Desk) returnCustody(c *Custody) {
	const many = 16 // fewer are read again, which keeps a large import small
	if len(c.Handovers) < many {
		return
	}
	if d.custodies == nil {
		d.custodies = map[string]*Custody{}
	}
	d.custodies[c.offer.ID] = c
}

func replay(o *humanitarian.Offer, handovers []*humanitarian.Handover) (*Custody, error) {
	c := &Custody{offer: o, stock: map[holding]decimal.Decimal{}, legs: map[string]int{}}
	for i, item := range o.Items {
		c.stock[holding{"", o.LineID(i)}] = kg(item.Kg)
	}
	for _, h := range handovers {
		if err := c.add(h); err != nil {
			return nil, Errorf(InUse, "the handover %s would no longer add up: %v; void or correct that first", h.ID, err)
		}
	}
	return c, nil
}

func (c *Custody) add(h *humanitarian.Handover) error {
	giver := h.From
	if h.Leg <= 1 {
		giver = ""
	}
	for i, line := range h.Lines {
		from, to := holding{giver, line.LineID}, holding{h.To, line.LineID}
		accepted := kg(line.KgAccepted)
		left := c.stock[from].Sub(accepted).Sub(kg(line.KgRejected))
		switch {
		case c.offer.Line(line.LineID) == nil:
			return Errorf(Invalid, "the offer %s has no line %s", c.offer.ID, line.LineID).At("lines", i, "lineId")
		case left.IsNegative():
			return Errorf(TooMuch, "%s has only %s kg of line %s left to hand over", h.From, c.stock[from], line.LineID).At("lines", i, "kgAccepted")
		}
		c.stock[from] = left
		c.stock[to] = c.stock[to].Add(accepted)
		if accepted.IsPositive() && c.legs[h.To] == 0 {
			c.legs[h.To] = max(h.Leg, 1)
		}
	}
	c.Handovers = append(c.Handovers, h)
	return nil
}

// Waiting returns the kilograms of a line that nobody has taken from the donor.
func (c *Custody) Waiting(line string) float64 { return c.stock[holding{"", line}].InexactFloat64() }

// Held returns the kilograms of a line that an organization has accepted and
// not handed on.
func (c *Custody) Held(org, line string) float64 { return c.stock[holding{org, line}].InexactFloat64() }

// Received reports whether an organization has ever accepted any of the food.
func (c *Custody) Received(org string) bool { return c.legs[org] > 0 }

// state returns how far the handovers have brought the offer, if there are any.
func (c *Custody) state(claim *humanitarian.Claim) humanitarian.State {
	if claim == nil && len(c.legs) > 0 || claim != nil && c.Received(claim.Claimant) {
		return humanitarian.Delivered
	}
	for _, left := range c.stock {
		if left.IsPositive() {
			return humanitarian.Collected
		}
	}
	return humanitarian.Rejected
}
