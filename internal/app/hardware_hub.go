package app

import (
	"context"
	"io"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/core"
	"github.com/cookwala/cookwala/internal/hub"
)

// OpenDevice opens a wiring file for a hub. Close it after the hub.
func OpenDevice(ctx context.Context, wiring *document.Document) (hub.Device, io.Closer, error) {
	if IsCore(wiring) {
		d, err := core.Open(ctx, wiring, nil)
		if err != nil {
			return hub.Device{}, nil, err
		}
		return hub.Device{ID: d.ID(), Manifest: d.Manifest(), Kitchen: d}, d, nil
	}
	appliance, err := OpenAppliance(wiring)
	if err != nil {
		return hub.Device{}, nil, err
	}
	d, err := Wired(ctx, appliance)
	if err != nil {
		_ = appliance.Close() // nothing has been asked of it
		return d, nil, notAsWired(wiring, err)
	}
	return d, appliance, nil
}

// Wired makes a hub's device of an appliance. After a power cut both start at
// once, so it gives the appliance a little time to report its manifest.
func Wired(ctx context.Context, appliance hardware.Appliance) (hub.Device, error) {
	patience := time.After(10 * time.Second)
	for {
		manifest, err := appliance.Manifest(ctx)
		if err == nil {
			return hub.Device{Manifest: manifest, Kitchen: wiredKitchen{appliance}}, nil
		}
		select {
		case <-time.After(500 * time.Millisecond):
		case <-patience:
			return hub.Device{}, err
		case <-ctx.Done():
			return hub.Device{}, err
		}
	}
}

// A wiredKitchen is a [hub.Appliance].
type wiredKitchen struct{ hardware.Appliance }

var _ hub.Appliance = wiredKitchen{}

func (wiredKitchen) Simulated() bool { return false }

func (wiredKitchen) Faults() []hub.Fault { return nil }

func (k wiredKitchen) Cook(ctx context.Context, job *cook.Job, watch hub.Watch) *cook.Result {
	return CookOn(ctx, k.Appliance, job, Attendance{Person: watch.Person(bystander(watch.Present)), Paused: watch.Paused, Observe: watch.Observe, Waiting: watch.Waiting})
}

// SeenOff wants the device's word that it is off, and its meter, if it has one, to stand still.
func (k wiredKitchen) SeenOff(ctx context.Context) bool {
	session, err := k.Open(ctx)
	if err != nil {
		return false
	}
	var first, frame device.Frame
	off := session.CutOff(ctx) == nil && session.Read(ctx, &first) == nil
	for waited := time.Duration(0); off && (waited < 2*device.HeatLease || frame.Settling); waited += cook.Period {
		session.Wait(cook.Period)
		off = session.Read(ctx, &frame) == nil && frame.EnergyKWh <= first.EnergyKWh && ctx.Err() == nil
	}
	return session.Close() == nil && off
}

// A bystander only is there or not. The hub's callers give the answers and the readings.
type bystander func() bool

func (b bystander) Present() bool                                  { return b() }
func (bystander) Watch(int, []device.Probe)                        {}
func (bystander) Readings(samples []device.Sample) []device.Sample { return samples }
func (bystander) Ask(cook.Question)                                {}
func (bystander) Tell(string)                                      {}
func (bystander) Answer() (cook.Answer, bool)                      { return cook.Answer{}, true }

const (
	heatUnknownKey = "kitchen/heat-unknown"
	checkInKey     = "kitchen/check-in"
)

// watchDevices raises the alerts that no event stands for, and clears each when
// its cause has gone. It returns when done is closed.
func (h *Hub) watchDevices(ctx context.Context, done <-chan struct{}) {
	raised := map[string]bool{}
	follow := func(holds bool, a alert.Alert) {
		if was, known := raised[a.Key]; known && was == holds {
			return
		}
		var err error
		if raised[a.Key] = holds; holds {
			err = h.Alerts.Set(ctx, a)
		} else {
			err = h.Alerts.Clear(ctx, a.Key)
		}
		if err != nil {
			h.Log.Warn("an alert may not outlast a restart", "error", err)
		}
	}
	for ended := false; !ended; {
		select {
		case <-done:
			ended = true
		case <-time.After(time.Second):
		}
		follow(h.Health().Heat == "unknown", alert.Alert{Key: heatUnknownKey, Kind: alert.HeatUnknown, Path: "/kitchen"})
		follow(h.CheckInDue(), alert.Alert{Key: checkInKey, Kind: alert.CheckIn, Path: "/kitchen"})
	}
}
