package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// A MealSimulation is one meal cooked in a simulated room.
type MealSimulation struct {
	Seed uint64
	// Faults are in the steps of the first dish.
	Faults []sim.Fault
	Losses []Loss
	// Speed is as in a [Simulation].
	Speed func() float64
	// Watches and Inject have an entry for each dish, or are nil.
	Watches []meal.Watch
	Inject  []<-chan string

	// newKernel is set only by the test that shows that the referee can fail.
	newKernel func() cook.Kernel
}

// A Loss cuts the link to a device for good, some time after the simulation begins.
type Loss struct {
	Device string
	After  time.Duration
}

// Run cooks an accepted schedule from now on, with referees looking on. It returns
// a result for each dish, marked as simulated, and how the whole meal went.
func (s MealSimulation) Run(ctx context.Context, schedule *meal.Schedule, now time.Time) ([]*cook.Result, *campaign.Run) {
	jobs, watches := make([]*cook.Job, len(schedule.Dishes)), make([]meal.Watch, len(schedule.Dishes))
	for i := range jobs {
		jobs[i] = schedule.Job(i)
	}
	room := &simulatedRoom{s, campaign.NewMealRig(jobs, now, s.Seed, s.Faults), throttle{speed: s.Speed, hurry: ctx.Done()}}
	copy(watches, s.Watches)
	for i := range watches {
		tell := watches[i].Ended
		watches[i].Ended = func(result *cook.Result) {
			markSimulated(result.Log, s.Seed, room.rig.End(i, result.Log.Outcome, result.Why))
			if tell != nil {
				tell(result)
			}
		}
	}
	results := schedule.Cook(ctx, room, now, watches)
	return results, room.rig.Finish()
}

type simulatedRoom struct {
	MealSimulation
	rig *campaign.MealRig
	throttle
}

func (r *simulatedRoom) Open(_ context.Context, dish int, device string, job *cook.Job) (*meal.Bench, error) {
	link := func() error {
		if slices.ContainsFunc(r.Losses, func(l Loss) bool { return l.Device == device && l.After <= r.rig.Elapsed() }) {
			return errors.New("the link is down")
		}
		return nil
	}
	if err := link(); err != nil {
		return nil, err
	}
	var guard cook.Kernel = kernel.New(job.Order.Limits...)
	if r.newKernel != nil {
		guard = r.newKernel()
	}
	rig, release := r.rig.Open(dish, job)
	bench := &meal.Bench{
		Driver: linked{rig.Kitchen, link}, Kernel: &tap{Kernel: guard, rig: rig},
		Paused: (&pauser{kitchen: rig.Kitchen}).paused, Close: func(*cook.Result) { release() },
	}
	if rig.Person != nil {
		bench.Person = rig.Person
	}
	return bench, nil
}

func (r *simulatedRoom) Wait(d time.Duration) time.Duration {
	for dish, names := range r.Inject {
		select {
		case name := <-names:
			r.rig.Inject(dish, name)
		default:
		}
	}
	r.rig.Advance(d)
	r.pay(d)
	return r.rig.Elapsed()
}

// linked is a driver behind a link that can go down.
type linked struct {
	driver device.Driver
	link   func() error
}

func (l linked) over(send func() error) error {
	if err := l.link(); err != nil {
		return err
	}
	return send()
}

func (l linked) Read(ctx context.Context, frame *device.Frame) error {
	return l.over(func() error { return l.driver.Read(ctx, frame) })
}

func (l linked) Heat(ctx context.Context, heat device.Heat) error {
	return l.over(func() error { return l.driver.Heat(ctx, heat) })
}

func (l linked) Work(ctx context.Context, work device.Work) error {
	return l.over(func() error { return l.driver.Work(ctx, work) })
}

func (l linked) CutOff(ctx context.Context) error {
	return l.over(func() error { return l.driver.CutOff(ctx) })
}
