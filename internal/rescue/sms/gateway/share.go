package gateway

import (
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

var (
	shareToFetch = words("{code} is your share: {kg}kg. Fetch it by {time} at {text}", "حصتك {kg} كجم {code}. استلمها قبل {time}: {text}")
	shareToCome  = words("{code} is your share: {kg}kg. It will be brought by {text}", "حصتك {kg} كجم {code}. تصلك مع {text}")
)

// share tells a site of a claim that an allocation has made for it.
func (c *crier) share(o *humanitarian.Offer, claim *humanitarian.Claim, e rescue.Event) (err error) {
	if !rescue.Allocated(claim) {
		return nil
	}
	p, f := shareToFetch, facts{code: o.Code, kg: totalKg(o), time: clock(&c.View, instant(claim.PickupBy)), text: place(o.Site)}
	if claim.Transporter != "" {
		p = shareToCome
		if f.text, err = label(&c.View, claim.Transporter); err != nil {
			return err
		}
	}
	return c.tell([]string{claim.Claimant}, e, Change, say(p, f))
}
