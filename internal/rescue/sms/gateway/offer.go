package gateway

import (
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/perishable"
	"github.com/cookwala/cookwala/internal/rescue/sms"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
)

// How long an offer stays open.
const (
	usualWindow = 14 * time.Hour
	hotWindow   = 2 * time.Hour
	riceWindow  = time.Hour
)

func (e *errand) offer() (*reply.Reply, error) {
	m := e.m
	if r := reply.Unlisted(m); r != nil {
		return nil, refusal{r}
	}
	site, err := e.site()
	if err != nil {
		return nil, err
	}
	item, err := itemOf(m, e.Now)
	if err != nil {
		return nil, err
	}
	closes := closing(item, e.Now)
	o := &humanitarian.Offer{
		Profile: humanitarian.Profile, Kind: humanitarian.KindOffer, ID: e.NewID("of"), Donor: e.org.ID, State: humanitarian.Offered,
		Items: []humanitarian.Item{item}, Site: site, Window: humanitarian.Window{From: e.Stamp(e.Now), To: e.Stamp(closes)},
		Readings: e.readings(item.LineID),
	}
	vetted, err := rescue.Vet(o)
	if err != nil {
		return nil, err
	}
	added, err := e.AddOffer(vetted)
	if err != nil {
		return nil, err
	}
	f := reply.Facts{Code: added.Doc.Code, Time: clock(&e.View, closes), Finding: firstFinding(added.Findings, humanitarian.Warn)}
	if f.Finding != "" {
		return reply.Say(reply.ListedBut, f), nil
	}
	return reply.Say(reply.Listed, f), nil
}

// itemOf leaves the allergens unsaid: an empty list would promise that there are none.
func itemOf(m sms.Message, now time.Time) (humanitarian.Item, error) {
	item := humanitarian.Item{LineID: "1", Name: m.Item, Kg: *m.Kg, Storage: m.Storage, Origin: m.Origin}
	item.Cooked = slices.Contains(m.Classes(), perishable.CookedFood)
	if slices.Contains(m.Classes(), perishable.CookedRice) {
		item.FoodClasses = []humanitarian.FoodClass{humanitarian.CookedRice}
	}
	marked, harvested := true, true
	if m.DateMark != nil {
		item.DateMark = &humanitarian.DateMark{Kind: m.DateMark.Kind}
		item.DateMark.Date, marked = m.DateMark.DayMonth.Nearest(now)
	}
	if m.Harvested != "" {
		item.HarvestedAt, harvested = m.Harvested.Nearest(now)
	}
	if !marked || !harvested {
		return item, refuse(reply.Faults[sms.BadDay], reply.Facts{Example: sms.Offer.Example()})
	}
	return item, nil
}

func closing(item humanitarian.Item, now time.Time) time.Time {
	closes := now.Add(usualWindow)
	switch {
	case item.FoodClasses != nil:
		closes = now.Add(riceWindow)
	case item.Storage == humanitarian.HotHeld:
		closes = now.Add(hotWindow)
	}
	if mark := item.DateMark; mark != nil && mark.Kind == "use_by" {
		last, err := time.ParseInLocation(time.DateTime, mark.Date+" 23:59:59", now.Location())
		if err == nil && last.After(now) && last.Before(closes) {
			return last
		}
	}
	return closes
}

// readings returns the message's. It cannot say how they were taken, and a
// document has to, so senders are asked to use a probe.
func (e *errand) readings(line string) (readings []humanitarian.Reading) {
	for _, c := range e.m.Readings {
		readings = append(readings, humanitarian.Reading{At: e.Stamp(e.Now), TempC: c, Method: humanitarian.Probe, LineID: line})
	}
	return readings
}

// cancel withdraws the sender's offer, or gives up the sender's claim.
func (e *errand) cancel() (*reply.Reply, error) {
	if _, ok := servingNumber(e.m.ID); ok {
		return nil, refuse(reply.AskCoordinator, reply.Facts{Code: e.m.ID})
	}
	// A line alone cannot be cancelled, and its code must not take the others with it.
	if code, _, named := strings.Cut(e.m.ID, "-"); named {
		return nil, refuse(reply.Faults[sms.BadForm], reply.Facts{Example: "CANCEL " + code, Command: sms.Cancel})
	}
	o, err := e.Offer(e.m.ID)
	if err != nil {
		return nil, err
	}
	to, done := humanitarian.Withdrawn, reply.Withdrawn
	if o.Donor != e.org.ID && o.State == humanitarian.Claimed {
		to, done = humanitarian.Offered, reply.Released
	}
	_, err = e.Move(o.ID, to, rescue.AnyVersion, "")
	return reply.Say(done, reply.Facts{Code: o.Code}), err
}
