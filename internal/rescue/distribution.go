package rescue

import (
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// AddDistribution records what a site served, with the menu's findings. Each
// delivered offer that it names, and that the site had, becomes distributed.
// It may also name offers that were made elsewhere.
func (d *Desk) AddDistribution(v Vetted[humanitarian.Distribution]) (added Added[humanitarian.Distribution], err error) {
	served := new(*v.doc)
	if err := d.mustActFor(served.Org, "record what it has served"); err != nil {
		return added, err
	}
	if added, err = seen(d, served.ID, v); added.Repeated || err != nil {
		return added, err
	}
	return d.putDistribution(&Record{Fingerprint: v.fingerprint}, served)
}

// SetMenu replaces the menu of a distribution, and judges it again.
func (d *Desk) SetMenu(id string, menu humanitarian.Menu) (added Added[humanitarian.Distribution], err error) {
	r, served, err := load[humanitarian.Distribution](&d.View, id)
	if err != nil {
		return added, err
	}
	if err := d.mustActFor(served.Org, "say what it has served"); err != nil {
		return added, err
	}
	served.Menu = &menu
	if _, err := Vet(served); err != nil {
		return added, err
	}
	return d.putDistribution(r, served)
}

func (d *Desk) putDistribution(r *Record, served *humanitarian.Distribution) (added Added[humanitarian.Distribution], err error) {
	rules, err := d.Packs()
	if err != nil {
		return added, err
	}
	if served.Audiences, err = d.audiences(served.Audiences, served.Org); err != nil {
		return added, err
	}
	added.Doc, added.Findings = served, rules.Distribution(served)
	served.RulePack, served.Findings = rules.String(), append([]string{}, ids(added.Findings)...)
	for _, id := range served.Offers {
		if err := d.serve(id, served); err != nil {
			return added, err
		}
	}
	r.Kind, r.ID, r.Org, r.Day = humanitarian.KindDistribution, served.ID, served.Org, served.Date
	return added, d.put(r, served)
}

func (d *Desk) serve(id string, served *humanitarian.Distribution) error {
	o, err := d.offer(id)
	switch {
	case Is(err, NotFound):
		return nil
	case err != nil || o.State != humanitarian.Delivered:
		return err
	}
	claim, err := d.ClaimOn(o.Offer)
	if err != nil {
		return err
	}
	custody, err := d.Custody(o.Offer)
	if err != nil || !custody.Received(served.Org) && (claim == nil || claim.Claimant != served.Org) {
		return err
	}
	return d.step(o, humanitarian.Distributed, Event{Record: served.ID})
}
