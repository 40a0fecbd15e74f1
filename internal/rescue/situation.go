package rescue

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// situation gathers what the allocator needs to know.
func (v *View) situation(terms allocation.Terms) (s allocation.Situation, err error) {
	s = allocation.Situation{Now: v.Now, Zone: v.Now.Location(), Terms: terms}
	rules, err := v.Packs()
	if err != nil {
		return s, err
	}
	s.Judge = judgeBy(rules)
	all, err := v.Organizations()
	if err != nil {
		return s, err
	}
	members := map[string]*Organization{}
	for _, o := range all {
		if !o.Disabled {
			members[o.ID] = &o
		}
	}
	if s.Offers, err = All[humanitarian.Offer](v, Query{States: []humanitarian.State{humanitarian.Offered}}); err != nil {
		return s, err
	}
	for _, o := range s.Offers {
		if donor := members[o.Donor]; donor != nil && o.Site.Lat == nil && isAt(o.Site, donor.Site) {
			o.Site = *donor.Site
		}
	}
	if s.Receivers, err = v.receivers(members); err != nil {
		return s, err
	}
	if s.Vehicles, err = v.freeVehicles(members); err != nil {
		return s, err
	}
	s.Expected, err = v.expected(members)
	return s, err
}

// isAt reports whether an offer's site says nothing that sets it apart from its
// donor's. A spreadsheet has no coordinates, and another branch must not borrow them.
func isAt(offered humanitarian.Site, registered *humanitarian.Site) bool {
	agrees := func(a, b string) bool { return a == "" || strings.EqualFold(a, b) }
	return registered != nil && offered.Country == registered.Country && agrees(offered.Admin1, registered.Admin1) &&
		agrees(offered.Admin2, registered.Admin2) && agrees(offered.Name, registered.Name) && agrees(offered.GLN, registered.GLN) && agrees(offered.PCode, registered.PCode)
}

// judgeBy asks the packs about the handover that a share would lead to.
func judgeBy(rules *pack.Set) allocation.Judge {
	return func(o *humanitarian.Offer, i int, audiences []humanitarian.Audience, at time.Time) (blocks []string) {
		h := &humanitarian.Handover{At: document.Timestamp(at.Format(time.RFC3339)), Audiences: audiences, Readings: o.Readings, Lines: []humanitarian.HandoverLine{{LineID: o.LineID(i)}}}
		for _, f := range rules.Handover(h, o) {
			if f.Severity == humanitarian.Block {
				blocks = append(blocks, f.Rule)
			}
		}
		return blocks
	}
}

// An intake counts food towards one site's need.
type intake struct {
	*allocation.Receiver
	// from is when the need begins, and posted when its cold room was stated.
	from, posted time.Time
}

// receivers has each site's first need to end, with what it has had towards it.
func (v *View) receivers(members map[string]*Organization) (receivers []allocation.Receiver, _ error) {
	needs, err := postings[allocation.Need](v, "")
	if err != nil {
		return nil, err
	}
	sites, since := map[string]*intake{}, v.Now
	for _, n := range needs {
		// Once a site has shut for the last time in one need, the next takes over.
		if o := members[n.doc.Org]; o != nil && o.Receives() && (sites[o.ID] == nil || !sites[o.ID].Need.Reachable(v.Now)) {
			n.doc.Place = cmp.Or(n.doc.Place, o.Site)
			site := &intake{&allocation.Receiver{Need: *n.doc, Tier: o.Tier, Audiences: o.Audiences}, instant(n.doc.Window.From), n.record.ChangedAt.Truncate(time.Second)}
			sites[o.ID], since = site, slices.MinFunc([]time.Time{since, site.from, site.posted}, time.Time.Compare)
		}
	}
	if len(sites) == 0 {
		return nil, nil
	}
	touched := map[string]bool{}
	day := utcDay(since.AddDate(0, 0, -1)) // a record's day is in its own offset
	for _, q := range []Query{
		{Kind: humanitarian.KindOffer, States: []humanitarian.State{humanitarian.Claimed, humanitarian.Collected}},
		{Kind: humanitarian.KindClaim, From: day},
		{Kind: humanitarian.KindHandover, From: day},
	} {
		for r, err := range v.Records(q) {
			if err != nil {
				return nil, err
			}
			if r.Kind == humanitarian.KindOffer || sites[r.Org] != nil {
				touched[r.Offer] = true
			}
		}
	}
	for id := range touched {
		if err := v.countIntake(id, sites); err != nil && !Is(err, NotFound) {
			return nil, err
		}
	}
	for _, site := range sites {
		receivers = append(receivers, *site.Receiver)
	}
	return receivers, nil
}

// countIntake adds an offer's food to the sites that have it or are to get it.
// What a site has handed on or turned away, or has lost to a recall, is not its.
func (v *View) countIntake(id string, sites map[string]*intake) error {
	o, err := v.offer(id)
	if err != nil {
		return err
	}
	claim, err := v.ClaimOn(o.Offer)
	if err != nil {
		return err
	}
	custody, err := v.Custody(o.Offer)
	if err != nil {
		return err
	}
	count := func(org string, at time.Time, coming bool, kg func(line string) float64) {
		site := sites[org]
		for i, item := range o.Items {
			if line := o.LineID(i); site != nil && !slices.Contains(o.Recalled, line) {
				if !at.Before(site.from) {
					site.Has.Add(item.Storage, kg(line))
				}
				if o.State != humanitarian.Distributed && (coming || !at.Before(site.posted)) {
					site.Holds.Add(item.Storage, kg(line))
				}
			}
		}
	}
	latest := map[string]time.Time{}
	for _, h := range custody.Handovers {
		latest[h.To] = slices.MaxFunc([]time.Time{latest[h.To], instant(h.At)}, time.Time.Compare)
	}
	for org, at := range latest {
		count(org, at, false, func(line string) float64 { return custody.Held(org, line) })
	}
	if claim == nil {
		return nil
	}
	onItsWay := func(line string) float64 {
		if claim.Transporter == "" || claim.Transporter == claim.Claimant {
			return custody.Waiting(line)
		}
		return kg(custody.Waiting(line)).Add(kg(custody.Held(claim.Transporter, line))).InexactFloat64()
	}
	switch o.State {
	case humanitarian.Claimed, humanitarian.Collected:
		// It may be fetched a few hours before the need's period, and arrive in it.
		due := slices.MaxFunc([]time.Time{v.Now, instant(claim.PickupBy).Add(6 * time.Hour)}, time.Time.Compare)
		count(claim.Claimant, due, true, onItsWay)
	case humanitarian.Delivered, humanitarian.Distributed:
		if !custody.Received(claim.Claimant) { // it was moved on with no handover
			count(claim.Claimant, o.record.ChangedAt, false, onItsWay)
		}
	}
	return nil
}

// freeVehicles returns the vehicles, less the time that applied sheets take.
func (v *View) freeVehicles(members map[string]*Organization) ([]allocation.Vehicle, error) {
	vehicles, err := Postings[allocation.Vehicle](v)
	if err != nil {
		return nil, err
	}
	sheets, err := v.Sheets()
	vehicles = slices.DeleteFunc(vehicles, func(vehicle allocation.Vehicle) bool { return members[vehicle.Org] == nil })
	for i := range vehicles {
		vehicle := &vehicles[i]
		vehicle.Base = cmp.Or(vehicle.Base, members[vehicle.Org].Site)
		for _, s := range sheets {
			if s.Org == vehicle.Org && strings.EqualFold(s.Label, vehicle.Label) {
				vehicle.Windows = allocation.Without(vehicle.Windows, humanitarian.Window{From: s.Leave, To: s.Back})
			}
		}
	}
	return vehicles, err
}

func (v *View) expected(members map[string]*Organization) ([]allocation.Expected, error) {
	pledges, err := Postings[allocation.Pledge](v)
	pledges = slices.DeleteFunc(pledges, func(p allocation.Pledge) bool { return members[p.From] == nil })
	if len(pledges) == 0 {
		return nil, err
	}
	donors, since := map[string]bool{}, v.Now
	for _, p := range pledges {
		donors[p.From], since = true, slices.MinFunc([]time.Time{since, instant(p.Available.From)}, time.Time.Compare)
	}
	var offers []*humanitarian.Offer
	// An offer's day is that of its listing, which can be well before it opens.
	for r, err := range v.Records(Query{Kind: humanitarian.KindOffer, From: utcDay(since.AddDate(0, 0, -14))}) {
		if err == nil && donors[r.Org] {
			var o *humanitarian.Offer
			o, err = decode[humanitarian.Offer](r)
			offers = append(offers, o)
		}
		if err != nil {
			return nil, err
		}
	}
	return allocation.Expect(pledges, offers, v.Now), nil
}
