package hub

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/recipe"
)

// A run is an accepted execution, and all that passes between its callers, its
// clerk and its control loop. Nothing that the loop touches can make it wait.
type run struct {
	id      string
	station *station
	// sitting is set for a dish of a meal.
	sitting *sitting
	// job is nil for a run that is being reclaimed.
	job *cook.Job
	// The end of ctx is a stop, which was first asked for at stoppedAt.
	ctx       context.Context
	cancel    context.CancelCauseFunc
	stoppedAt atomic.Pointer[time.Time]
	// stopOverdue is set once a stop has been answered that the disk has not taken.
	stopOverdue atomic.Bool

	// pausedBy is who asked for the pause, if anyone did. The desk guards it.
	pausedBy *access.Member

	// From callers to the loop. Each pause has a number of its own; 0 is none.
	answer        atomic.Pointer[answer]
	pause, pauses atomic.Int64
	faults        chan string
	reply         atomic.Pointer[Reply]

	// From the loop to the clerk.
	mu     sync.Mutex
	queue  []func(*draft)
	queued chan struct{}
	// dropped is closed if the hub closes before an executor has confirmed its stop.
	dropped chan struct{}

	// From the loop and the clerk to readers.
	gauge   atomic.Pointer[gauge]
	trace   atomic.Pointer[Trace]
	view    atomic.Pointer[view]
	encoded atomic.Pointer[encoded]
}

// An answer is to one question, which in a meal may have given way to another
// by the time that it comes.
type answer struct {
	question int
	cook.Answer
}

// A view is the record as callers may see it.
type view struct {
	record
	// superseded is closed when there is a newer one.
	superseded chan struct{}
}

// A gauge is what changes too often to be recorded.
type gauge struct {
	step             *execution.Step
	share, tempC     float64
	known, estimated bool
	heating          bool
}

// encoded is the snapshot that one view and one gauge make.
type encoded struct {
	view  *view
	gauge *gauge
	Snapshot
}

func newRun(on *station, job *cook.Job, accepted record) *run {
	r := &run{id: accepted.status.ID, station: on, job: job, queued: make(chan struct{}, 1), dropped: make(chan struct{}), faults: make(chan string, mostFaults)}
	r.ctx, r.cancel = context.WithCancelCause(context.Background())
	r.gauge.Store(new(gauge))
	r.trace.Store(new(Trace))
	r.show(accepted)
	return r
}

// stop is a person's if the cause is nil. The first cause stands. A dish that is
// under way takes its meal with it.
func (r *run) stop(cause error) {
	if r.sitting != nil && !r.state().Final() {
		r.sitting.stop(cause)
	}
	r.halt(cause)
}

func (r *run) halt(cause error) {
	r.stoppedAt.CompareAndSwap(nil, new(time.Now()))
	r.cancel(cause)
}

// post queues something for the clerk to record.
func (r *run) post(happened func(*draft)) {
	r.mu.Lock()
	r.queue = append(r.queue, happened)
	r.mu.Unlock()
	nudge(r.queued)
}

func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (r *run) takeQueue() []func(*draft) {
	r.mu.Lock()
	defer r.mu.Unlock()
	queue := r.queue
	r.queue = nil
	return queue
}

func (r *run) show(next record) {
	if old := r.view.Swap(&view{next, make(chan struct{})}); old != nil {
		close(old.superseded)
	}
}

func (r *run) state() execution.State { return r.view.Load().status.State }

func final(s execution.State) bool { return s.Final() }

// await returns once the run's state will do, or ctx ends.
func (r *run) await(ctx context.Context, willDo func(execution.State) bool) error {
	for v := r.view.Load(); !willDo(v.status.State); v = r.view.Load() {
		select {
		case <-v.superseded:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// snapshot adds the latest readings to the record. However many callers poll,
// it is encoded about once for each change.
func (r *run) snapshot() Snapshot {
	v, g := r.view.Load(), r.gauge.Load()
	if state := v.status.State; r.stopOverdue.Load() && state != execution.Stopping && !state.Final() {
		ahead := v.record
		ahead.status.State, ahead.status.HumanNeeded, ahead.status.Unsaved = execution.Stopping, nil, true
		if state == execution.Accepted && ahead.status.HandedOverAs == "" {
			ahead.status.State, ahead.log = execution.Stopped, nil
		}
		return ahead.snapshot()
	}
	if e := r.encoded.Load(); e != nil && e.view == v && e.gauge == g {
		return e.Snapshot
	}
	live := v.record
	if at := live.status.Step; at != nil && g.step != nil && g.step.Node == at.Node {
		step := *at
		step.Progress, live.status.Step = &g.share, &step
		if g.known {
			live.status.MediumTempC = &g.tempC
			step.Readings = []execution.Reading{{Sensor: g.step.Method.Thermometer, Value: g.tempC, Unit: recipe.Unit("degC"), Estimated: g.estimated}}
		}
	}
	e := &encoded{v, g, live.snapshot()}
	r.encoded.Store(e)
	return e.Snapshot
}
