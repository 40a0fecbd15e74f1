package hub

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/recipe"
)

// A Reading is what a person measured, for one of a question's measures.
type Reading struct {
	Value float64 `json:"value"`
	// Unit may be left out, but for a temperature.
	Unit recipe.Unit `json:"unit,omitzero" enum:"degC,degF,kPa,g"`
}

// samples holds a yes to the readings that its question asks for.
func (q *Question) samples(readings []Reading) ([]device.Sample, error) {
	if len(readings) != len(q.Measures) {
		return nil, denial.Errorf(denial.Invalid, "a yes needs one reading for each of x-hub-question.measures, in order: %d, not %d", len(q.Measures), len(readings))
	}
	samples := make([]device.Sample, len(readings))
	for i, m := range q.Measures {
		var err error
		if m.Unit == recipe.DegC && readings[i].Unit == "" {
			return nil, denial.Errorf(denial.Invalid, `reading %d needs a unit: "degC" or "degF"`, i+1)
		} else if samples[i], err = m.Take(readings[i].Value, readings[i].Unit); err != nil {
			return nil, denial.Errorf(denial.Invalid, "%v", err)
		}
	}
	return samples, nil
}

// Resume ends a pause or answers a question, for a caller who last saw the
// status with this seq. A repeated call gets the first result.
func (h *Hub) Resume(ctx context.Context, call Call, id string, seq int, yes bool, readings ...Reading) (s Snapshot, err error) {
	if call.Member == access.Child {
		return s, ErrChild
	}
	err = h.atDesk(ctx, func() error {
		said := strconv.FormatBool(yes)
		if len(readings) > 0 {
			said += fmt.Sprint(readings)
		}
		receipt, repeated, err := h.receipt(ctx, call, "resume", id, strconv.Itoa(seq), said)
		if repeated {
			s = Snapshot{ID: id, Status: receipt.Reply}
			first, err := s.Decode()
			s.State, s.Seq = first.State, first.Seq
			return err
		} else if err == nil {
			s, err = h.resume(ctx, call.Member, receipt, id, seq, yes, readings)
		}
		return err
	})
	return s, err
}

func (h *Hub) resume(ctx context.Context, by access.Member, receipt *Receipt, id string, seq int, yes bool, readings []Reading) (Snapshot, error) {
	now, err := h.Execution(ctx, id)
	r := h.runs.find(id)
	switch {
	case err != nil:
		return Snapshot{}, err
	case now.Seq != seq:
		return Snapshot{}, denial.Errorf(denial.Stale, "the status is at seq %d; read it again before you answer", now.Seq)
	case r == nil || now.State != execution.NeedsHuman && now.State != execution.Paused:
		return Snapshot{}, denial.Errorf(denial.Conflict, "the run is %s, and is not waiting for anyone", now.State)
	case now.State == execution.Paused && !yes:
		return Snapshot{}, denial.Errorf(denial.Conflict, "the run is paused and has asked nothing; resume it or stop it")
	}
	if now.State == execution.Paused {
		if err := h.mayEndPause(r, by); err != nil {
			return Snapshot{}, err
		}
	}
	switch status := &r.view.Load().status; {
	case status.HeatUnknown:
		return Snapshot{}, denial.Errorf(denial.Conflict, "the device is out of touch; answer when it is heard again, or at the device itself")
	case !yes && status.Question.Kind == GoOn:
		return Snapshot{}, denial.Errorf(denial.Conflict, "this device takes only a yes; resume the run when it is ready, or stop it")
	}

	d := h.draft(r.view.Load().record)
	question := cmp.Or(d.status.Question, new(Question))
	var samples []device.Sample
	if yes {
		if samples, err = question.samples(readings); err != nil {
			return Snapshot{}, err
		}
	}
	d.move(execution.Running)
	change, err := d.finish()
	if err != nil {
		return Snapshot{}, err
	}
	receipt.Reply, change.Receipt = change.Execution.Status, receipt
	if err := h.commit(change); err != nil {
		return Snapshot{}, err
	}
	r.show(d.record)
	if !r.station.Kitchen.Simulated() {
		h.checkIn.Renew(h.Now())
	}
	if now.State == execution.Paused {
		r.pausedBy = nil
	}
	switch {
	case r.station.executor() != nil:
		r.reply.Store(&Reply{d.theirSeq, yes, readings})
	case now.State == execution.Paused:
		r.pause.Store(0)
	default:
		r.answer.Store(&answer{question.number, cook.Answer{Yes: yes, Samples: samples}})
	}
	h.announce(d)
	return change.Execution.Snapshot, nil
}

// Pause asks a running execution to put its step in a safe state and wait. It
// returns when that has happened, or soon after if the run is between steps.
func (h *Hub) Pause(ctx context.Context, call Call, id string) (Snapshot, error) {
	var paused *run
	err := h.atDesk(ctx, func() error {
		receipt, repeated, err := h.receipt(ctx, call, "pause", id)
		if err != nil || repeated {
			return err
		}
		now, err := h.Execution(ctx, id)
		r := h.runs.find(id)
		switch {
		case err != nil:
			return err
		case r == nil || now.State != execution.Running:
			return denial.Errorf(denial.Conflict, "the run is %s; only one that is running can be paused", now.State)
		}
		if err := h.commit(&Change{Receipt: receipt}); err != nil {
			return err
		}
		paused = r
		h.notePause(r, call.Member)
		r.pause.CompareAndSwap(0, r.pauses.Add(1))
		return nil
	})
	if err != nil {
		return Snapshot{}, err
	}
	if paused != nil {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = paused.await(ctx, func(s execution.State) bool { return s != execution.Running }) // the status says which
	}
	return h.Execution(ctx, id)
}
