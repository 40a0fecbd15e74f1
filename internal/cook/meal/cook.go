package meal

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
)

// A Room is where a meal is cooked. Its methods are never called at the same time.
type Room interface {
	// Open readies a device, or [ByHand], for one stint of a dish. It must not wait:
	// after [ErrOpening] it is asked again, and any other error means that the device is lost.
	Open(ctx context.Context, dish int, device string, job *cook.Job) (*Bench, error)
	// Wait lets d pass, and returns how long the room has been in use.
	Wait(d time.Duration) time.Duration
}

// ErrOpening says that a device needs a little longer.
var ErrOpening = errors.New("the device is being opened")

// A Bench is what one stint is cooked with. Its fields are those of [cook.Kitchen].
type Bench struct {
	Driver device.Driver
	Kernel cook.Kernel
	Person cook.Person
	Paused func(node string) bool
	// Close is called when the stint has ended and the device was told to switch off.
	Close func(*cook.Result)
}

// A Watch follows one dish as if it were a single run. Any field may be nil.
type Watch struct {
	// Person stands in front of whoever is at the dish's benches, and is asked one
	// question at a time.
	Person  func(hands cook.Person) cook.Person
	Paused  func(node string) bool
	Observe func(*cook.Progress)
	// Ended is told as soon as this dish is over.
	Ended func(*cook.Result)
}

// A service is a schedule while it is being cooked. Every stint is a coroutine
// that gives way whenever it would wait, so all of them take turns in one control
// period, nothing needs a lock, and a seed replays the whole meal.
type service struct {
	room    Room
	stopAll context.CancelCauseFunc
	started time.Time
	now     time.Duration

	courses []*course
	// tasks are those that have not ended, in the order of the schedule.
	tasks   []*task
	used    map[pool]float64
	mishaps map[string]mishap
	sink    *sink
}

// Cook cooks an accepted schedule, and returns a result for each dish. It waits for
// the schedule's start, if that is after now. There is a watch for each dish, or none.
//
// No stint begins before its time, before what it waits for has really ended, or
// without its leases. Cancelling ctx stops every dish, and so does any device's
// stop button or alarm. Any other trouble ends only the dish that it concerns.
func (s *Schedule) Cook(ctx context.Context, room Room, now time.Time, watches []Watch) []*cook.Result {
	ctx, stopAll := context.WithCancelCause(ctx)
	defer stopAll(nil)
	v := &service{room: room, stopAll: stopAll, started: now, used: map[pool]float64{}, mishaps: map[string]mishap{}, sink: newSink(s)}
	for i := range s.dishes {
		var watch Watch
		if watches != nil {
			watch = watches[i]
		}
		v.courses = append(v.courses, v.newCourse(ctx, s.Job(i), watch))
	}
	v.tasks = v.newTasks(s.table, max(s.Start.Sub(now), 0))

	for v.turn() {
		v.now = room.Wait(cook.Period)
	}
	results := make([]*cook.Result, len(v.courses))
	for i, c := range v.courses {
		results[i] = c.result
	}
	return results
}

// turn is one control period, and reports whether there is more to do. Stints that
// are under way go first, so that they get any hands that they are waiting for.
func (v *service) turn() bool {
	for _, c := range v.courses {
		c.paused = c.result == nil && c.watch.Paused != nil && c.watch.Paused(c.node())
	}
	for _, t := range v.tasks {
		if t.lane != nil {
			v.resume(t)
		}
	}
	v.hurry()
	v.startDue()
	v.tasks = slices.DeleteFunc(v.tasks, func(t *task) bool { return t.done || t.lane == nil && t.course.ctx.Err() != nil })
	for _, c := range v.courses {
		if c.result != nil {
			continue
		}
		if c.report(); !slices.ContainsFunc(v.tasks, func(t *task) bool { return t.course == c }) {
			c.close()
		}
	}
	return len(v.tasks) > 0
}

// hurry brings the rest of the meal forward if a step has ended so early that its
// food would otherwise stand for longer than a plan may have it.
func (v *service) hurry() {
	var excess time.Duration
	for _, t := range v.tasks {
		if stood := t.standing(v.now); stood > 0 && t.due > v.now && t.course.ctx.Err() == nil {
			excess = max(excess, t.due-v.now-max(plannedStanding-stood, 0))
		}
	}
	for _, t := range v.tasks {
		t.due -= excess
	}
}

// startDue never lets a stint take what an earlier one is still waiting to use, so
// a meal that runs late keeps the order that was planned.
func (v *service) startDue() {
	var reserved []claim
	for _, t := range v.tasks {
		t.checkStanding(v.now)
		if t.lane != nil || t.done || t.due > v.now || t.course.paused || t.course.ctx.Err() != nil || !v.rematch(t) {
			continue
		}
		i := slices.IndexFunc(t.options, func(o *option) bool { return v.isFree(o, 0, reserved) })
		if i >= 0 && t.isReady(v.now) && v.start(t, t.options[i]) {
			continue
		}
		for _, c := range t.options[0].claims {
			if !c.isHands() {
				reserved = append(reserved, c)
			}
		}
	}
}

// isFree reports whether there is room for the claims that begin with one step.
func (v *service) isFree(o *option, at int, reserved []claim) bool {
	return !slices.ContainsFunc(o.claims, func(c claim) bool {
		taken := v.used[c.pool]
		for _, other := range reserved {
			if other.pool == c.pool {
				taken += other.amount
			}
		}
		return c.first == at && taken+c.amount > c.size+crumb
	})
}

// crumb is what adding and taking away ratings such as 1234.5 W may leave behind.
const crumb = 1e-6

func (p pool) isHands() bool { return p.kind == Arm || p.kind == Person }
