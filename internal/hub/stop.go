package hub

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/ledger"
)

// stopPatience is how long the reply to a stop waits for the disk. The stop
// itself never does.
const stopPatience = 3 * time.Second

// Stop stops an execution, unless it has ended. Nobody is refused, and a caller
// who has gone away still counts.
func (h *Hub) Stop(ctx context.Context, id string) (Snapshot, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopPatience)
	defer cancel()
	if s, stopped := h.stopMatching(ctx, func(other string) bool { return other == id }); stopped {
		return s, nil
	}
	s, err := h.Execution(ctx, id)
	if err != nil || s.State.Final() {
		return s, err
	}
	// Either it has begun since, or the disk wrote a start that it said it had not.
	if s, stopped := h.stopMatching(ctx, func(other string) bool { return other == id }); stopped {
		return s, nil
	}
	if err := h.atDesk(ctx, func() error { return h.endOrphan(ctx, id, "the run was stopped before it began") }); err != nil {
		return Snapshot{}, err
	}
	return h.Execution(ctx, id)
}

// StopAll stops whatever is running or about to, on every device. It returns a
// run whose heat is unknown or else the oldest, and reports whether there was any.
func (h *Hub) StopAll(ctx context.Context) (Snapshot, bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopPatience)
	defer cancel()
	return h.stopMatching(ctx, func(string) bool { return true })
}

func (h *Hub) stopMatching(ctx context.Context, matches func(id string) bool) (Snapshot, bool) {
	// A start shows its run before it looks for the mark, so one of these two finds it.
	pending := h.pending.stop(matches)
	before := h.runs.all()
	if s, stopped := stopAndAwait(ctx, before, func(r *run) bool { return matches(r.id) && !r.state().Final() }); stopped {
		return s, true
	}
	if late := awaitAnswers(ctx, pending); late != nil {
		status := Status{Status: newStatus(late.id), Unsaved: true}
		status.State, status.UpdatedAt = execution.Stopped, document.TimestampOf(h.Now())
		return record{status: status}.snapshot(), true
	}
	return stopAndAwait(ctx, h.runs.all(), func(r *run) bool { return matches(r.id) && !slices.Contains(before, r) })
}

// stopAndAwait stops all the chosen runs before it waits for any.
func stopAndAwait(ctx context.Context, runs []*run, chosen func(*run) bool) (Snapshot, bool) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *run) bool { return !chosen(r) })
	if len(runs) == 0 {
		return Snapshot{}, false
	}
	for _, r := range runs {
		r.stop(nil)
	}
	for _, r := range runs {
		if err := r.await(ctx, func(s execution.State) bool { return s == execution.Stopping || s.Final() }); err != nil {
			r.stopOverdue.Store(true)
		}
	}
	inDoubt := slices.IndexFunc(runs, func(r *run) bool { return r.view.Load().status.HeatUnknown })
	return runs[max(inDoubt, 0)].snapshot(), true
}

func (h *Hub) endUnfinished(ctx context.Context) error {
	for _, state := range execution.State("").Values() {
		if state.Final() {
			continue
		}
		unfinished, err := h.Store.Executions(ctx, state, math.MaxInt64, math.MaxInt32)
		if err != nil {
			return err
		}
		for _, e := range unfinished {
			if err := h.endOrphan(ctx, e.ID, "the hub went down during the run, and a restart never restarts heat; check the food before using it"); err != nil {
				return err
			}
		}
	}
	return nil
}

// endOrphan ends an execution that the store has as unfinished and no run is cooking.
func (h *Hub) endOrphan(ctx context.Context, id, why string) error {
	if h.runs.find(id) != nil {
		return nil
	}
	stored, err := h.Store.Execution(ctx, id)
	if err != nil || stored == nil || stored.State.Final() {
		return err
	}
	status, err := stored.Decode()
	if err != nil {
		return err
	}
	orphan := record{status: status, log: stored.Log, head: ledger.Head{Log: id, Next: stored.Seq + 1, Hash: stored.Head}}
	if status.HandedOverAs != "" {
		return h.reclaim(orphan)
	}
	d := h.draft(orphan)
	if s := h.station(status.Device); s != nil && status.State != execution.Accepted {
		_, d.status.HeatUnknown = s.Status()
	}
	d.abandon(why)
	change, err := d.finish()
	if err != nil {
		return err
	}
	// On a full disk the hub still has to come up, and say that the run is over.
	if !h.insist(change) {
		d.status.Unsaved = true
		h.ended.put(d.snapshot())
	}
	h.announce(d)
	return nil
}
