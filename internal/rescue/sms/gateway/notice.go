package gateway

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/sms/reply"
)

// A Notice is a message in the outbox.
type Notice struct {
	N int64
	// Number is an id. Phone is looked up, and not stored with the notice.
	Number, Phone string
	Topic         Topic
	// Offer is the one that it is about.
	Offer, Text string
	Status      Status
	Tries       int
	// It is sent no sooner than DueAt, and is pointless after ExpiresAt.
	QueuedAt, DueAt, ExpiresAt time.Time
}

// A Topic is what a notice is about. The lowest goes out first.
type Topic int

// The topics.
const (
	Recall Topic = iota
	Change
	Announcement
)

// A Status is what has become of a notice.
type Status string

// The statuses. A notice is Dropped if it is no longer true when its time comes.
const (
	Waiting Status = "waiting"
	Sent    Status = "sent"
	Failed  Status = "failed"
	Dropped Status = "dropped"
)

const (
	// announcementsAnHour keeps a large import from becoming a large bill.
	announcementsAnHour = 20
	changeLife          = 3 * time.Hour
	recallLife          = 7 * 24 * time.Hour
)

// A crier turns events into notices, at the desk that takes the events.
type crier struct {
	*rescue.Desk
	store     Store
	numbers   []Number
	orgs      map[string]*rescue.Organization
	announced map[string]int
}

func newCrier(d *rescue.Desk, store Store) (c *crier, err error) {
	c = &crier{Desk: d, store: store, orgs: map[string]*rescue.Organization{}}
	members, err := d.Organizations()
	if err != nil {
		return nil, err
	}
	for i, o := range members {
		c.orgs[o.ID] = &members[i]
	}
	if c.numbers, err = store.Numbers(d.Context()); err != nil {
		return nil, err
	}
	c.announced, err = store.Announced(d.Context(), d.Now.Add(-time.Hour))
	return c, err
}

func (c *crier) cry(e rescue.Event) error {
	switch e.Type {
	case rescue.OfferCreated:
		if !slices.ContainsFunc(c.numbers, func(n Number) bool { return c.listens(n, e) }) {
			return nil
		}
	case rescue.OfferReopened, rescue.OfferClaimed, rescue.OfferWithdrawn, rescue.OfferExpired, rescue.OfferRecalled:
	default:
		return nil
	}
	o, err := c.offer(e.Offer)
	if o == nil {
		return err
	}
	donor, others := e.Orgs[:1], e.Orgs[1:]
	switch e.Type {
	case rescue.OfferCreated:
		return c.announce(o, e)
	case rescue.OfferReopened:
		return cmp.Or(c.tell(e.Orgs, e, Change, reply.Say(reply.OpenAgain, reply.Facts{Code: o.Code})), c.announce(o, e))
	case rescue.OfferClaimed:
		return c.taken(o, e, donor)
	case rescue.OfferRecalled:
		return c.recall(o, e)
	}
	if len(o.Recalled) > 0 { // that has a notice of its own
		return nil
	}
	return c.tell(others, e, Change, reply.Say(reply.CalledOff, reply.Facts{Code: o.Code}))
}

// offer also finds one that has been made void, whose claimant has to be turned back.
func (c *crier) offer(id string) (o *humanitarian.Offer, _ error) {
	r, err := c.store.Record(c.Context(), humanitarian.KindOffer, id)
	if r == nil {
		return nil, err
	}
	if err := json.Unmarshal(r.Body, &o); err != nil {
		return nil, err
	}
	return o, nil
}

// listens reports whether a number is to hear of the offer in an event.
func (c *crier) listens(n Number, e rescue.Event) bool {
	return !n.Quiet && c.announced[n.ID] <= announcementsAnHour && c.orgs[n.Org].Receives() && !slices.Contains(e.Orgs, n.Org)
}

var storageLetters = map[humanitarian.Storage]string{humanitarian.Ambient: "A", humanitarian.Chilled: "C", humanitarian.Frozen: "F", humanitarian.HotHeld: "H"}

// announce tells each receiver of an offer when its turn to claim comes.
func (c *crier) announce(o *humanitarian.Offer, e rescue.Event) error {
	if o.State != humanitarian.Offered {
		return nil
	}
	var foods []string
	for _, item := range o.Items[:min(len(o.Items), 8)] {
		foods = append(foods, item.Name+" ("+storageLetters[item.Storage]+")")
	}
	closes := instant(o.Window.To)
	f := reply.Facts{Code: o.Code, Kg: totalKg(o), Time: clock(&c.View, closes), Text: strings.Join(append(foods, place(o.Site)), ", ")}
	for _, n := range c.numbers {
		if !c.listens(n, e) {
			continue
		}
		turn, err := c.ClaimableAt(o, c.orgs[n.Org])
		if err != nil {
			return err
		}
		notice, r := Notice{Topic: Announcement, Offer: o.ID, DueAt: later(turn, c.Now), ExpiresAt: closes}, reply.Say(reply.NewOffer, f)
		if c.announced[n.ID]++; c.announced[n.ID] > announcementsAnHour {
			notice.Offer, r = "", reply.Say(reply.ManyOffers, reply.Facts{})
		}
		if err := c.queue(n, notice, r); err != nil {
			return err
		}
	}
	return nil
}

func (c *crier) taken(o *humanitarian.Offer, e rescue.Event, donor []string) error {
	if o.State != humanitarian.Claimed || o.Claim != e.Record {
		return nil
	}
	claim, err := c.ClaimOn(o)
	if err != nil {
		return err
	}
	name, err := label(&c.View, claim.Claimant)
	if err != nil {
		return err
	}
	if err := c.share(o, claim, e); err != nil {
		return err
	}
	return c.tell(donor, e, Change, reply.Say(reply.TakenNotice, reply.Facts{Code: o.Code, Kg: totalKg(o), Time: clock(&c.View, instant(claim.PickupBy)), Text: name}))
}

// recall names the food before the reason, which is cut first.
func (c *crier) recall(o *humanitarian.Offer, e rescue.Event) error {
	var foods []string
	for i, item := range o.Items {
		if slices.Contains(o.Recalled, o.LineID(i)) {
			foods = append(foods, strings.TrimSpace(item.Name+" "+item.Lot))
		}
	}
	donor, err := label(&c.View, o.Donor)
	if err != nil {
		return err
	}
	text := strings.Join(foods, ", ") + " (" + donor + "). " + e.Note
	return c.tell(e.Orgs, e, Recall, reply.Say(reply.Recalled, reply.Facts{Code: cmp.Or(o.Code, o.Day()), Text: text}))
}

// tell queues a notice to every number of some organizations, unless the event
// is too old: the gateway may have been without a provider until now.
func (c *crier) tell(orgs []string, e rescue.Event, topic Topic, r *reply.Reply) error {
	notice := Notice{Topic: topic, Offer: e.Offer, DueAt: c.Now, ExpiresAt: e.At.Add(changeLife)}
	if topic == Recall {
		notice.ExpiresAt = e.At.Add(recallLife)
	}
	for _, n := range c.numbers {
		// A site that has left the program may still have the food.
		if slices.Contains(orgs, n.Org) && notice.ExpiresAt.After(c.Now) && (topic == Recall || !c.orgs[n.Org].Disabled) {
			if err := c.queue(n, notice, r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *crier) queue(to Number, notice Notice, r *reply.Reply) error {
	notice.Number, notice.Text, notice.Status, notice.QueuedAt = to.ID, r.In(to.language(c.orgs[to.Org])), Waiting, c.Now
	return c.store.AddNotice(c.Context(), &notice)
}
