package rescue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// An Actor is on whose behalf a change is made.
type Actor struct {
	Org string
	// A Coordinator runs the program, and may act for any organization.
	Coordinator bool
}

// Operator is whoever has the data folder, and with it every right.
var Operator = Actor{Coordinator: true}

// ActsFor reports whether a may speak for an organization.
func (a Actor) ActsFor(org string) bool { return a.Coordinator || org != "" && a.Org == org }

// A View is the records as of one moment. It lasts for one call.
type View struct {
	// Now is that moment, in the program's time zone.
	Now      time.Time
	Settings Settings

	ctx   context.Context
	p     *Program
	store Store
}

// Context lets other tables of the same store join the transaction.
func (v *View) Context() context.Context { return v.ctx }

// Stamp writes t to the second, in the program's time zone.
func (v *View) Stamp(t time.Time) document.Timestamp {
	return document.Timestamp(t.In(v.Now.Location()).Format(time.RFC3339))
}

// Today is the date in the program's time zone.
func (v *View) Today() string { return v.Now.Format(time.DateOnly) }

// A Desk is a View at which one actor makes changes: all of them, or none. A
// refusal changes nothing, so a caller may note one and go on.
type Desk struct {
	View
	Actor Actor
	// recalls are the standing ones, once they have been read.
	recalls []*Recall
	// codes are those known to be taken, so that an import asks for each only once.
	codes map[string]bool
	// custodies are those of offers with many handovers, so that an import does
	// not read them all again for each.
	custodies map[string]*Custody
}

func (d *Desk) mustActFor(org, what string) error {
	if !d.Actor.ActsFor(org) {
		return Errorf(Forbidden, "only %s may %s", org, what)
	}
	return nil
}

// MustCoordinate refuses an actor who is not a coordinator.
func (d *Desk) MustCoordinate(what string) error {
	if !d.Actor.Coordinator {
		return Errorf(Forbidden, "only a coordinator may %s", what)
	}
	return nil
}

func (p *Program) view(ctx context.Context) (View, error) {
	settings, err := p.Settings(ctx)
	v := View{Now: p.now(), Settings: settings, ctx: ctx, p: p, store: p.store}
	if err != nil || settings.Zone == "" {
		return v, err
	}
	zone, err := remember(&p.zones, settings.Zone, settings.Location)
	if err == nil {
		v.Now = v.Now.In(zone)
	}
	return v, err
}

// View lets read look at the records, in which no offer is overdue.
func (p *Program) View(ctx context.Context, read func(*View) error) error {
	if err := p.settle(ctx); err != nil {
		return err
	}
	return p.store.Read(ctx, func(ctx context.Context) error {
		v, err := p.view(ctx)
		if err != nil {
			return err
		}
		return read(&v)
	})
}

// Change keeps what change does, on disk, unless it returns an error.
func (p *Program) Change(ctx context.Context, actor Actor, change func(*Desk) error) error {
	return p.store.Write(ctx, func(ctx context.Context) error {
		v, err := p.view(ctx)
		if err != nil {
			return err
		}
		d := &Desk{View: v, Actor: actor}
		if err := d.settle(); err != nil {
			return err
		}
		return change(d)
	})
}

var errTried = errors.New("only tried")

// Try is like Change, but keeps nothing.
func (p *Program) Try(ctx context.Context, actor Actor, change func(*Desk) error) error {
	err := p.Change(ctx, actor, func(d *Desk) error {
		if err := change(d); err != nil {
			return err
		}
		return errTried
	})
	if errors.Is(err, errTried) {
		return nil
	}
	return err
}

// Together undoes all that change does if it returns an error, and leaves the
// desk open.
func (d *Desk) Together(change func() error) error {
	err := d.store.Write(d.ctx, func(context.Context) error { return change() })
	if err != nil {
		d.recalls, d.codes, d.custodies = nil, nil, nil
	}
	return err
}

// A Call is a request that may arrive more than once.
type Call struct {
	Actor Actor
	// Key names the request among the actor's, and Fingerprint is what it asks.
	// Only their hashes are stored.
	Key, Fingerprint string
}

// Do is like Change, for a call. A repeat changes nothing, and gets the reply
// or the refusal that the first one got.
func (p *Program) Do(ctx context.Context, call Call, change func(*Desk) ([]byte, error)) ([]byte, error) {
	key, asked := digest([]byte(call.Actor.Org+"\n"+call.Key)), digest([]byte(call.Fingerprint))
	var receipt *Receipt
	err := p.Change(ctx, call.Actor, func(d *Desk) (err error) {
		if receipt, err = d.store.Receipt(d.ctx, key); receipt != nil || err != nil {
			return err
		}
		receipt = &Receipt{Fingerprint: asked}
		err = d.Together(func() (err error) {
			receipt.Reply, err = change(d)
			return err
		})
		if refusal, ok := errors.AsType[*Error](err); ok {
			receipt.Refusal, err = json.Marshal(refusal)
		}
		if err != nil || call.Key == "" {
			return err
		}
		return d.store.AddReceipt(d.ctx, key, receipt, d.Now)
	})
	switch {
	case err != nil:
		return nil, err
	case receipt.Fingerprint != asked:
		return nil, Errorf(KeyReused, "this key has been used for a different request; make a new one")
	case receipt.Refusal == nil:
		return receipt.Reply, nil
	}
	refusal := new(Error)
	if err := json.Unmarshal(receipt.Refusal, refusal); err != nil {
		return nil, err
	}
	return nil, refusal
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}
