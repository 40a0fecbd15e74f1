// Package courier is the role of someone who brings a grocer's order to the door.
// It works out slots and prices from its schedule and its bookings.
package courier

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// A Period is part of each day, in minutes after midnight. It may pass midnight, and is all day if they are equal.
type Period struct{ From, To int }

func (p Period) has(t time.Time) bool {
	const day = 24 * 60
	return p.From == p.To || (t.Hour()*60+t.Minute()-p.From+day)%day < (p.To-p.From+day)%day
}

// A Courier is a [provider.Supplier]. It needs a Currency, Store, Signer and Now.
type Courier struct {
	Currency string
	// A slot costs Fee, PerPack for each pack, and Surge if it is in the Peak.
	Fee, PerPack, Surge decimal.Decimal
	Hours, Peak         Period
	// Zone is that of the periods, and UTC if nil.
	Zone *time.Location
	Area *market.Area
	// Lead is the time from the grocer to the door.
	Lead time.Duration
	// Every is the time between slots, and Capacity the bookings that one can have. Zero is the usual.
	Every    time.Duration
	Capacity int
	// Simulate has each booking delivered when it is due.
	Simulate bool

	Store  provider.Store
	Signer *trust.Signer
	Now    func() time.Time
}

var _ provider.Supplier = (*Courier)(nil)

// The usual schedule.
const (
	UsualEvery    = 15 * time.Minute
	UsualCapacity = 4
)

const (
	// OfferLife is how long prices are held. Places are not.
	OfferLife = 30 * time.Minute
	// Horizon is how far ahead it takes bookings.
	Horizon = 14 * 24 * time.Hour
	// Slots are looked for this far on each side of the window's end.
	reach = 24 * time.Hour

	mostInTime, mostLater = 12, 6
)

// An offer is [wire.Slots], with what they were priced for. The signature keeps a commit from changing any of it.
type offer struct {
	Slots      []wire.Slot         `json:"slots"`
	ValidUntil time.Time           `json:"validUntil"`
	For        job                 `json:"x-for"`
	Signature  *document.Signature `json:"x-signature,omitzero"`
}

type job struct {
	// Mission stands for the holder and its Mission.
	Mission string       `json:"mission"`
	From    string       `json:"from"`
	Packs   int          `json:"packs"`
	Area    *market.Area `json:"area,omitzero"`
}

const kindOffer = "CourierOffer"

func (o offer) hash() (string, error) {
	o.Signature = nil
	doc, err := document.Of("", o)
	if err != nil {
		return "", err
	}
	return doc.Hash(), nil
}

// Trade implements [provider.Role].
func (*Courier) Trade() (string, wire.Task, []string) { return wire.Courier, wire.Carry, nil }

// Serve implements [provider.Role].
func (c *Courier) Serve(ctx context.Context, r *provider.Request) (none mission.Payload, err error) {
	var v wire.CarryView
	switch err := r.View(&v); {
	case err != nil:
		return none, err
	case !c.Area.Meets(v.Area):
		return none, mission.Failuref("capability_mismatch", "it does not deliver to that area")
	case v.Packs > market.MostPacks || v.Window.From.Sub(r.Now) > Horizon:
		return none, mission.Failuref("capability_mismatch", "it carries at most %d packs, and books at most two weeks ahead", market.MostPacks)
	}
	o := offer{ValidUntil: r.Now.Add(OfferLife).UTC(), For: job{r.Name(), v.From, v.Packs, v.Area}}
	if o.Slots, err = c.slots(ctx, &v, o.ValidUntil); err != nil {
		return none, err
	} else if o.Slots == nil {
		return none, mission.Failuref("unavailable", "it has no free slot within a day of that time")
	}
	hash, err := o.hash()
	if err != nil {
		return none, err
	}
	signature, err := c.Signer.SignHash(kindOffer, hash, r.Now)
	o.Signature = &signature
	return mission.Payload{Contribution: &mission.Contribution{Kind: "delivery", Binding: mission.BindingOffer, Body: mission.RawOf(o)}}, err
}

// slots can all be kept by an order at the offer's last moment. They are the cheapest
// that are in time, the first few after that, and the first that is cheaper than those.
func (c *Courier) slots(ctx context.Context, v *wire.CarryView, until time.Time) ([]wire.Slot, error) {
	earliest := latest(until, v.Window.From).Add(c.Lead)
	end := latest(earliest.Add(-time.Nanosecond), slices.MinFunc([]time.Time{v.Window.To, until.Add(Horizon)}, time.Time.Compare))
	var inTime, later []time.Time
	cheaper := func(a, b time.Time) int { return c.price(a, v.Packs).Cmp(c.price(b, v.Packs)) }
	for at := c.next(latest(earliest, end.Add(-reach))); at.Sub(end) <= reach; at = c.next(at.Add(time.Minute)) {
		if !c.Hours.has(at) || len(later) >= mostLater && cheaper(at, slices.MinFunc(later, cheaper)) >= 0 {
			continue
		}
		switch free, err := c.isFree(ctx, at); {
		case err != nil:
			return nil, err
		case free && at.After(end):
			later = append(later, at)
		case free:
			inTime = append(inTime, at)
		}
	}
	slices.SortStableFunc(inTime, cheaper)
	var slots []wire.Slot
	for _, at := range slices.SortedFunc(slices.Values(append(inTime[:min(len(inTime), mostInTime)], later...)), time.Time.Compare) {
		slots = append(slots, wire.Slot{ID: slotID(at), Arrives: at.UTC(), Price: market.Money(c.price(at, v.Packs), c.Currency)})
	}
	return slots, nil
}

// next returns the first slot that is not before t. They are counted from each midnight by the clock.
func (c *Courier) next(t time.Time) time.Time {
	t = t.Add(time.Minute - time.Nanosecond).Truncate(time.Minute).In(cmp.Or(c.Zone, time.UTC))
	for every := max(1, int(cmp.Or(c.Every, UsualEvery).Minutes())); (t.Hour()*60+t.Minute())%every != 0; {
		t = t.Add(time.Minute)
	}
	return t
}

func (c *Courier) price(at time.Time, packs int) decimal.Decimal {
	price := c.Fee.Add(c.PerPack.Mul(decimal.NewFromInt(int64(packs))))
	if c.Peak.has(at) {
		return price.Add(c.Surge)
	}
	return price
}

func (c *Courier) isFree(ctx context.Context, at time.Time) (bool, error) {
	booked, err := c.Store.CountProviderRecords(ctx, bookings.Kind, slotID(at))
	return booked < cmp.Or(c.Capacity, UsualCapacity), err
}

func slotID(at time.Time) string { return at.UTC().Format("20060102T1504Z") }

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
