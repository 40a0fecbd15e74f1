package hub

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/ledger"
)

// Start answers an ExecuteRequest with an execution that is accepted or refused.
// A repeated call gets that execution as it is now.
func (h *Hub) Start(ctx context.Context, call Call, doc *document.Document) (s Snapshot, err error) {
	req, err := readRequest(doc)
	if err != nil {
		return Snapshot{}, err
	}
	req.pending = h.pending.add(req.ID)
	defer h.pending.remove(req.pending)
	h.letStopFinish(ctx, req.device)
	err = h.atDesk(ctx, func() error {
		receipt, repeated, err := h.receipt(ctx, call, "start", string(doc.Canonical()))
		if repeated {
			s, err = h.Execution(ctx, req.ID)
		} else if err == nil {
			s, err = h.start(ctx, call, req, receipt)
		}
		return err
	})
	return s, err
}

// ErrNotYet says that the kitchen is busy or nobody is there. Nothing is on record, so the id and the key can be used again.
var ErrNotYet = denial.Errorf(denial.Conflict, "the kitchen is busy, or nobody is there; ask again later")

// letStopFinish spares someone who stops one run and starts another from being told "busy".
func (h *Hub) letStopFinish(ctx context.Context, device string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	candidates := h.candidates(device)
	for _, r := range h.runs.underWay() {
		if r.ctx.Err() != nil && slices.ContainsFunc(candidates, r.uses) {
			_ = r.await(ctx, final) // if it takes longer, busy is the truth
		}
	}
}

func (h *Hub) start(ctx context.Context, call Call, req *request, receipt *Receipt) (Snapshot, error) {
	if err := h.checkNew(ctx, call, req.ID); err != nil {
		return Snapshot{}, err
	}
	a, err := h.admit(ctx, call, req)
	if err != nil {
		return Snapshot{}, err
	}
	if no := a.plan.Refusal; call.Patient && no != nil && ease[no.Reason] > 0 {
		return Snapshot{}, ErrNotYet
	}
	d := h.open(req, a)
	if d.change.Receipt = receipt; a.plan.Refusal == nil {
		d.change.soilAhead([]*station{a.station}, a.job)
	}
	change, err := d.finish()
	if err == nil {
		err = h.commit(change)
	}
	if err != nil {
		return Snapshot{}, err
	}
	if a.plan.Refusal == nil {
		r := newRun(a.station, a.job, d.record)
		h.enter(r, a.job.Order.Now)
		h.runs.add(r)
		if req.pending.stopped.Load() {
			r.stop(nil)
		}
		go h.clerk(r)
	}
	h.announce(d)
	return change.Execution.Snapshot, nil
}

// checkNew reports why there can be no new execution with this id.
func (h *Hub) checkNew(ctx context.Context, call Call, id string) error {
	if h.closed {
		return denial.Errorf(denial.Unavailable, "the hub is shutting down")
	} else if call.Role == access.Agent && strings.HasPrefix(id, "mission-") { // a Mission would take the run for its own
		return denial.Errorf(denial.Invalid, `ids that begin "mission-" are kept for Missions; give the request another`)
	}
	used, err := h.Store.Execution(ctx, id)
	if err == nil && used != nil {
		return denial.Errorf(denial.Conflict, "there is already an execution %q; give the request a new id", id)
	}
	return err
}

// open drafts an execution's first record.
func (h *Hub) open(req *request, a admission) *draft {
	plan := a.plan
	d := h.draft(record{head: ledger.Head{Log: req.ID}, status: Status{
		Status: newStatus(req.ID),
		Recipe: req.Recipe, RecipeHash: req.RecipeHash, Servings: req.Servings, Meal: req.meal, Unverified: req.unverified,
		CreatedAt: document.TimestampOf(h.Now()), Device: a.station.ID, Simulated: a.station.LooksSimulated(), Remedy: plan.Remedy,
	}})
	d.set(plan.State)
	if d.status.Refusal = plan.Refusal; plan.Refusal != nil {
		d.note(EventRefused, "closed", entry{Recipe: req.Recipe, RecipeHash: req.RecipeHash, Refusal: plan.Refusal.Reason})
		return d
	}
	d.status.Plan, d.status.Warnings, d.status.NoInput, d.log = plan.Steps, plan.Warnings, plan.NoInput, encode(a.job.NewLog())
	d.status.Washes = plan.Washes
	if a.station.executor() != nil {
		d.status.HandedOverAs = newHandover()
	}
	d.note(EventAccepted, "created", entry{Recipe: req.Recipe, RecipeHash: req.RecipeHash})
	return d
}

func newStatus(id string) execution.Status {
	return execution.Status{Core: document.CoreVersion, Kind: execution.KindStatus, ID: id, Request: id}
}

// logID stays within the 128 characters of an id.
func logID(id string) string {
	if len(id) > 124 {
		id = digest(id)
	}
	return "log-" + id
}
