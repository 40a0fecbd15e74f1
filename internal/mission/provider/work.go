package provider

import (
	"cmp"
	"context"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// A Supplier is a role whose offers bind it. An id is hard to guess, and stands for
// one holder's idempotency key.
type Supplier interface {
	Role
	// Commit takes up an offer, or returns the work that has the id already.
	Commit(ctx context.Context, r *Request, id string, v *wire.CommitView) (*Work, error)
	// Look returns nil if there is none.
	Look(ctx context.Context, id string) (*Work, error)
	// Cancel ends work if it still can, and bars an id that it does not know.
	Cancel(ctx context.Context, id string) (*Work, error)
}

// A State is how far work has come.
type State string

// The states. Work that is barred was cancelled before it was ordered.
const (
	Booked    State = "booked"
	Delivered State = "delivered"
	Failed    State = "failed"
	Cancelled State = "cancelled"
	Barred    State = "barred"
)

// Work is something that a supplier has promised.
type Work struct {
	State   State        `json:"state"`
	Promise wire.Promise `json:"promise,omitzero"`
	// Due is its service level, and Ended when it was delivered, if that is known.
	Due   time.Time `json:"due,omitzero"`
	Ended time.Time `json:"ended,omitzero"`
	// Fee is the price of bringing it, which is forfeit if it is late.
	Fee *document.Money `json:"fee,omitzero"`
	// Compensation says how it can be cancelled.
	Compensation string `json:"compensation,omitzero"`
}

func (w *Work) isLate(now time.Time) bool {
	return w.State == Booked && now.After(w.Due) || w.State == Delivered && w.Ended.After(w.Due)
}

// AccessPoint returns where a home wants a delivery handed over, if its constraints say.
func AccessPoint(constraints []wire.Constraint) string {
	for _, c := range constraints {
		var says struct {
			Point string `json:"point"`
		}
		if c.Type == "access_point" && json.Unmarshal(c.Value, &says) == nil && len(says.Point) <= 40 {
			return says.Point
		}
	}
	return ""
}

var errNoWork = mission.Failuref("invalid_input", "it has no work with this key")

// follow commits to work, checks it or cancels it, and tells every step that it has taken.
func (p *Party) follow(ctx context.Context, s Supplier, r *Request) (_ []ledger.Entry, err error) {
	var v wire.CommitView
	if r.Task == wire.Commit {
		err = r.View(&v)
	} else {
		err = r.View(&v.WorkView)
	}
	if err != nil {
		return nil, err
	} else if v.Ref != r.About {
		return nil, mission.Failuref("invalid_input", "the view is not about what the letter is")
	}
	id := r.Name("work", v.IdempotencyKey)
	// The account comes first, since room for it is what bounds the supplier's own records.
	if r.Task != wire.Check {
		if err := p.amend(ctx, r.Letter, v.Ref, func(a *account) error {
			if a.Work = cmp.Or(a.Work, id); a.Work != id {
				return mission.Failuref("conflict", "this offer was accepted with another key")
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	var w *Work
	switch r.Task {
	case wire.Commit:
		w, err = s.Commit(ctx, r, id, &v)
	case wire.Cancel:
		w, err = s.Cancel(ctx, id)
	default:
		w, err = s.Look(ctx, id)
	}
	switch {
	case err != nil:
		return nil, err
	case w == nil:
		return nil, errNoWork
	case w.State == Barred && r.Task == wire.Commit:
		return nil, mission.Failuref("conflict", "this order was cancelled before it came")
	case w.State != Barred && (r.Task == wire.Commit || w.isLate(r.Now)):
		err = p.amend(ctx, r.Letter, v.Ref, func(a *account) error {
			if a.Work != id {
				return errNoWork
			}
			a.Paid, a.Late, a.Expires = cmp.Or(a.Paid, w.Fee), a.Late || w.isLate(r.Now), w.Due.Add(AccountLife)
			return nil
		})
	}
	return w.steps(v.WorkView, r.Task == wire.Cancel), err
}

// steps are those since the offer was accepted. Work that has failed is compensated once the holder cancels it.
func (w *Work) steps(v wire.WorkView, cancelled bool) (entries []ledger.Entry) {
	take := func(s mission.Step) {
		s.Ref = v.Ref
		entries = append(entries, entry(s.Status.Event(), mission.Payload{Step: &s}))
	}
	if w.State == Barred {
		take(mission.Step{Status: mission.Withdrawn})
		return entries
	}
	take(mission.Step{
		Status: mission.Promised, IdempotencyKey: v.IdempotencyKey, Compensation: w.Compensation, Body: mission.RawOf(w.Promise),
		SLA: &mission.SLA{DeliverBy: document.TimestampOf(w.Due), Penalty: "If it is late, any fee for delivery is refunded."},
	})
	switch w.State {
	case Delivered:
		take(mission.Step{Status: mission.Fulfilled})
	case Failed:
		take(mission.Step{Status: mission.Unfulfilled, Failure: mission.Failuref("unavailable", "it could not be delivered")})
	}
	if w.State == Cancelled || w.State == Failed && cancelled {
		take(mission.Step{Status: mission.Compensated})
	}
	return entries
}
