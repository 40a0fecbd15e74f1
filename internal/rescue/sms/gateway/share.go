package gateway

import (
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
)

// share tells a site of a claim that an allocation has made for it.
func (c *crier) share(o *humanitarian.Offer, claim *humanitarian.Claim, e rescue.Event) (err error) {
	if !rescue.Allocated(claim) {
		return nil
	}
	p, f := reply.ShareToFetch, reply.Facts{Code: o.Code, Kg: totalKg(o), Time: clock(&c.View, instant(claim.PickupBy)), Text: place(o.Site)}
	if claim.Transporter != "" {
		p = reply.ShareToCome
		if f.Text, err = label(&c.View, claim.Transporter); err != nil {
			return err
		}
	}
	return c.tell([]string{claim.Claimant}, e, Change, reply.Say(p, f))
}
