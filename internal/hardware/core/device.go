package core

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/hub"
)

const (
	// pollEvery is how often a run's status is read, or its stop repeated.
	pollEvery = 500 * time.Millisecond
	// lookEvery is how often the manifest is read.
	lookEvery = 5 * time.Second
	// patience is for one call. It leaves a hub the three seconds that a stop may wait for its disk.
	patience = 4 * time.Second
)

// A Device is a [hub.Executor].
type Device struct {
	wiring   *Wiring
	client   *client.Client
	manifest atomic.Pointer[document.Document]
	online   atomic.Bool

	quit    context.CancelFunc
	looking sync.WaitGroup
}

// Open returns a device whether or not it answers, since a hub has to come up
// and say that it does not. The transport is nil outside tests.
func Open(ctx context.Context, wiring *document.Document, transport http.RoundTripper) (_ *Device, err error) {
	d := new(Device)
	if d.wiring, d.client, err = connect(wiring, transport); err != nil {
		return nil, err
	}
	unheard, err := document.Parse(d.wiring.ID, fmt.Appendf(nil, unheardManifest, d.wiring.ID))
	if err != nil {
		return nil, err
	}
	d.manifest.Store(unheard)
	_, _ = d.look(ctx) // Online tells
	ctx, d.quit = context.WithCancel(context.WithoutCancel(ctx))
	d.looking.Go(func() {
		for pause(ctx, lookEvery) {
			_, _ = d.look(ctx)
		}
	})
	return d, nil
}

// unheardManifest stands in until the device has given its own, and claims nothing.
const unheardManifest = `{"cookwala":"0.2.0","actor":{"kind":"appliance","id":%q},"roles":["executor"],` +
	`"capabilities":{"ops":[]},"safety":{"certifications":[],"presenceDetection":false,"emergencyStop":"none"},"interfaces":{}}`

// Close does not stop a run: the hub does that.
func (d *Device) Close() error {
	d.quit()
	d.looking.Wait()
	return nil
}

// look reads the manifest afresh.
func (d *Device) look(ctx context.Context) (_ *device.Capabilities, err error) {
	defer func() {
		if ctx.Err() == nil {
			d.online.Store(err == nil)
		}
	}()
	doc, err := within(ctx, d.client.CapabilitiesDocument)
	if err != nil {
		return nil, err
	}
	if err := conformance.ValidateAs(conformance.KindCapabilities, doc).Err(); err != nil {
		return nil, err
	}
	c, err := device.DecodeCapabilities(doc)
	if err == nil {
		d.manifest.Store(doc)
	}
	return c, err
}

// ID is the wiring's name for the device.
func (d *Device) ID() string { return d.wiring.ID }

// Manifest implements hub.Executor.
func (d *Device) Manifest() *document.Document { return d.manifest.Load() }

// Online implements hub.Executor.
func (d *Device) Online() bool { return d.online.Load() }

// Simulated is false whatever the device says of itself.
func (*Device) Simulated() bool { return false }

// Faults implements hub.Kitchen.
func (*Device) Faults() []hub.Fault { return nil }

// Vet implements hub.Executor.
func (d *Device) Vet(job *cook.Job) *execution.Plan {
	if heater := localOnly(job, job.Device); heater != "" {
		return cook.Refuse(execution.NotAuthorized, fmt.Sprintf("%s does not allow its %s to be started remotely", d.ID(), heater), "start this recipe at the device itself")
	}
	if job.Order.Vulnerable && !d.wiring.Hub {
		return cook.Refuse(execution.SafetyLimit, fmt.Sprintf("the Core API cannot tell %s that a diner is vulnerable, so it would not apply the stricter limits", d.ID()),
			`cook on another device; if this one is a cookwala hub, put "hub": true in its wiring`)
	}
	if len(job.Order.Limits) > 0 {
		job.Plan.Warnings = append(job.Plan.Warnings, execution.Warning{
			Message: d.ID() + " cooks under its own safety limits; this hub's were checked against the plan, and are not enforced while it cooks",
		})
	}
	return nil
}

// localOnly names a heater that the job may use and that must not be started
// remotely. The device chooses among those of a class, so one such rules out all.
func localOnly(job *cook.Job, now *device.Capabilities) string {
	for _, planned := range job.Device.Capabilities.Heat {
		if !slices.ContainsFunc(job.Plan.Steps, func(s execution.Step) bool { return s.Method.Station.ID == planned.ID }) {
			continue
		}
		for _, h := range now.Capabilities.Heat {
			if h.Class == planned.Class && forbidsRemoteStart(h) {
				return h.ID
			}
		}
	}
	return ""
}

func forbidsRemoteStart(h device.HeatSource) bool {
	return h.RemoteStartAllowed != nil && !*h.RemoteStartAllowed
}

// within makes one call to the device, and does not wait for ever.
func within[T any](ctx context.Context, call func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return call(ctx)
}

// pause reports whether d passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
