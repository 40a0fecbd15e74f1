package app

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hub"
)

// A wiredRoom is the [meal.Room] of real appliances and real people. It keeps
// real time, even on a bench that could skip it.
type wiredRoom struct {
	hub.Service
	began   time.Time
	opening map[string]chan opened
}

type opened struct {
	session hardware.Session
	err     error
}

func cookWired(ctx context.Context, service hub.Service, watches []meal.Watch) {
	r := &wiredRoom{service, time.Now(), map[string]chan opened{}}
	defer func() {
		for _, unused := range r.opening {
			if o := <-unused; o.err == nil {
				_ = o.session.Close() // it was never told to heat
			}
		}
	}()
	r.Schedule.Cook(ctx, r, r.Now, watches)
}

// Open leaves an appliance's own tests to a goroutine, as the others cannot wait for them.
func (r *wiredRoom) Open(ctx context.Context, _ int, id string, job *cook.Job) (*meal.Bench, error) {
	bench := &meal.Bench{Driver: worktop{}, Kernel: kernel.New(job.Order.Limits...), Close: func(*cook.Result) {}}
	bench.Person = bystander(func() bool { return r.Attended(id) })
	if id == meal.ByHand {
		return bench, nil
	}
	if r.opening[id] == nil {
		done := make(chan opened, 1)
		r.opening[id] = done
		appliance := r.Devices[slices.IndexFunc(r.Devices, func(d hub.Device) bool { return d.ID == id })].Kitchen.(wiredKitchen)
		go func() {
			session, err := appliance.Open(context.WithoutCancel(ctx))
			done <- opened{session, err}
		}()
	}
	select {
	case o := <-r.opening[id]:
		delete(r.opening, id)
		bench.Driver = o.session
		bench.Close = func(result *cook.Result) {
			_ = o.session.Close() // the run has seen it off, or says that it has not
			if result.HeatUnknown {
				r.Unconfirmed(id)
			}
		}
		return bench, o.err
	default:
		return nil, meal.ErrOpening
	}
}

func (r *wiredRoom) Wait(d time.Duration) time.Duration {
	time.Sleep(d)
	return time.Since(r.began)
}

// A worktop is the driver of a place with no device: it only tells the time.
type worktop struct{}

func (worktop) Read(_ context.Context, frame *device.Frame) error {
	*frame = device.Frame{At: time.Now()}
	return nil
}

func (worktop) Heat(context.Context, device.Heat) error { return nil }
func (worktop) Work(context.Context, device.Work) error { return nil }
func (worktop) CutOff(context.Context) error            { return nil }
