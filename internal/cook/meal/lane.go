package meal

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// A lane is one run of the executor, for a task on one bench.
type lane struct {
	device.Driver
	service *service
	task    *task
	option  *option
	bench   *Bench
	// job is the option's, with the washes that were due when it began.
	job *cook.Job

	startedAt time.Duration

	// next runs it for a control period, and reports whether it has more to do.
	next   func() (struct{}, bool)
	yield  func(struct{}) bool
	result *cook.Result

	// at is the step that it has come to, since when, and waiting says that this
	// has not been given its hands yet.
	at      int
	since   time.Duration
	waiting bool
	held    []claim
	// progress is the latest, and alarm is set once the device has sounded one.
	progress cook.Progress
	alarm    cook.StopCause
}

func (v *service) start(t *task, o *option) (started bool) {
	c := t.course
	bench, err := v.room.Open(c.ctx, t.dish.number, o.device, o.job)
	if err != nil {
		if !errors.Is(err, ErrOpening) {
			v.mishaps[o.device] = mishap{lost: true}
			c.say(fmt.Sprintf("%s is lost: %v", o.device, err))
		}
		return false
	}
	job := v.sink.begin(t.dish.number, o)
	if no := job.Plan.Refusal; no != nil { // the run then ends at once, as for a stop
		c.end(execution.OutcomeAbortedSafe, no.Detail)
		job = o.job
	}
	if o.device != t.device {
		c.say(fmt.Sprintf("step %s is handed from %s to %s", t.nextNode(), t.device, o.device))
	}
	l := &lane{Driver: bench.Driver, service: v, task: t, option: o, bench: bench, job: job, startedAt: v.now}
	t.device, t.stood, c.relay.Elapsed = o.device, t.standing(v.now), v.now
	t.lane, c.lanes, c.live = l, append(c.lanes, l), append(c.live, l)
	l.take(0)
	c.report()

	kitchen := cook.Kitchen{
		Driver: l, Clock: l, Kernel: bench.Kernel, Person: c.personAt(l),
		Paused: l.paused, Observe: l.observe, Relay: c.relay, Ready: l.ready,
	}
	// It is always pulled to its end, so it needs no stopping.
	l.next, _ = iter.Pull(func(yield func(struct{}) bool) {
		l.yield = yield
		l.result = cook.Run(c.ctx, job, kitchen)
	})
	v.resume(t)
	return true
}

func (v *service) resume(t *task) {
	l := t.lane
	_, more := l.next()
	if l.alarm != "" { // only now, so that this lane logs it as its own
		v.stopAll(l.alarm)
	}
	if more {
		return
	}
	l.release(func(claim) bool { return true })
	l.bench.Close(l.result)
	v.sink.end(t.dish.number, l.option.device, l.job, l.result.Log.Outcome == execution.OutcomeServed)
	t.lane = nil
	t.course.leave(l)
	v.settle(t, l.result)
}

// Wait implements cook.Clock. The executor always waits for one period.
func (l *lane) Wait(time.Duration) { l.yield(struct{}{}) }

// Read implements device.Driver, and overhears what concerns every dish.
func (l *lane) Read(ctx context.Context, frame *device.Frame) error {
	err := l.Driver.Read(ctx, frame)
	switch {
	case err != nil:
	case frame.Fire:
		l.alarm = cook.StopCause("the alarm for smoke, flame or gas went off at " + l.option.device)
	case frame.StopButton:
		l.alarm = cook.StopCause("the stop button of " + l.option.device + " was pressed")
	}
	return err
}

func (l *lane) paused(node string) bool {
	return l.task.course.paused || l.bench.Paused != nil && l.bench.Paused(node)
}

// ready lets go of the hands of one step, and waits for those of the next.
func (l *lane) ready(node string) bool {
	if l.option.step(l.at).Node != node {
		l.at, l.waiting = l.at+1, true
		l.release(claim.isHands)
	}
	if !l.waiting {
		return true
	}
	if l.task.course.paused || !l.service.isFree(l.option, l.at, nil) {
		l.task.stood += cook.Period
		return false
	}
	l.take(l.at)
	return true
}

func (l *lane) take(at int) {
	l.since, l.waiting = l.service.now, false
	for _, c := range l.option.claims {
		if c.first == at {
			l.held = append(l.held, c)
			l.service.used[c.pool] += c.amount
		}
	}
}

func (l *lane) release(spent func(claim) bool) {
	l.held = slices.DeleteFunc(l.held, func(c claim) bool {
		if spent(c) {
			l.service.used[c.pool] -= c.amount
		}
		return spent(c)
	})
}

func (l *lane) observe(p *cook.Progress) {
	l.progress = *p
	// By now the pot is off its heater, and the last lease of heat has lapsed.
	if p.Handled && !l.waiting && p.Step.Node == l.option.step(l.at).Node && l.service.now > l.since+device.HeatLease {
		l.release(func(c claim) bool { return c.brief || c.last < l.at })
	}
	if p.Notice != "" {
		l.task.course.tell(l)
	}
}
