package app

import (
	"context"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/core"
	"github.com/cookwala/cookwala/internal/hardware/gateway"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
	"github.com/cookwala/cookwala/internal/hardware/mqtt"
)

func kindOf(wiring *document.Document) (string, error) {
	var head struct {
		Kind string `json:"kind"`
	}
	err := wiring.Decode(&head)
	return head.Kind, err
}

// OpenAppliance opens what a wiring file describes, which need not be online yet.
func OpenAppliance(wiring *document.Document) (hardware.Appliance, error) {
	kind, err := kindOf(wiring)
	if err != nil {
		return nil, err
	}
	switch kind {
	case gateway.Kind:
		return gateway.New(wiring, link.Client{})
	case mqtt.Kind:
		return mqtt.New(wiring, &Brokers)
	case core.Kind:
		return nil, new(wiring.Problem("/kind", "a device that speaks the Core API cooks by itself; give this wiring to cookwala hub --hardware, or use cookwala start --hub"))
	default:
		return nil, new(wiring.Problem("/kind", `a wiring's "kind" has to be "gateway", "mqtt" or "core"; cookwala hwlab up writes an example`))
	}
}

// ApplianceManifest is for a dry run. It asks the device only if the wiring does
// not tell, and so leaves a running hub its broker's address.
func ApplianceManifest(ctx context.Context, wiring *document.Document) (*document.Document, error) {
	if kind, _ := kindOf(wiring); kind == mqtt.Kind { // any other gets its error below
		return mqtt.Manifest(wiring)
	}
	appliance, err := OpenAppliance(wiring)
	if err != nil {
		return nil, err
	}
	defer appliance.Close()
	manifest, err := appliance.Manifest(ctx)
	if err != nil {
		return nil, notAsWired(wiring, err)
	}
	return manifest, nil
}

func notAsWired(wiring *document.Document, err error) error {
	return fmt.Errorf("the device is offline or not as wired: %w; see cookwala device check %s", err, wiring.Name())
}

// An Attendance is a real person's part in a run.
type Attendance struct {
	Person  cook.Person
	Paused  func(node string) bool
	Observe func(*cook.Progress)
	// Waiting reports whether the run is waiting for them.
	Waiting func() bool
}

// CookOn is [cook.Run] on an appliance, for a job that was admitted as handless.
func CookOn(ctx context.Context, appliance hardware.Appliance, job *cook.Job, a Attendance) *cook.Result {
	result := cookOn(ctx, appliance, job, a)
	if appliance.Status().Simulated {
		cook.Annotate(result.Log, "x-simulated", true)
	}
	return result
}

func cookOn(ctx context.Context, appliance hardware.Appliance, job *cook.Job, a Attendance) *cook.Result {
	if job.Plan.Refusal != nil {
		return cook.Run(ctx, job, cook.Kitchen{Observe: a.Observe})
	}
	// Once the device is taken, the run sees a stop and ends as any other does.
	session, err := appliance.Open(context.WithoutCancel(ctx))
	if err != nil {
		return job.Unstarted("the device is not ready: "+err.Error(), a.Observe)
	}
	defer session.Close() // the run has already seen it off, or said that it has not
	return cook.Run(ctx, job, cook.Kitchen{
		Driver: session, Clock: patientClock{session, a.Waiting, ctx.Done()}, Kernel: kernel.New(job.Order.Limits...),
		Person: a.Person, Paused: a.Paused, Observe: a.Observe,
	})
}

// A patientClock keeps a bench that skips time from doing so while a person thinks.
type patientClock struct {
	device  cook.Clock
	waiting func() bool
	stopped <-chan struct{}
}

func (c patientClock) Wait(d time.Duration) {
	select {
	case <-c.stopped:
	default:
		if c.waiting() {
			time.Sleep(d)
			return
		}
	}
	c.device.Wait(d)
}
