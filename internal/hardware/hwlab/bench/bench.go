// Package bench puts the servers together as the standard bench: a controller's
// box and a plant, joined by five wires and known to one gateway.
package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	driver "github.com/cookwala/cookwala/internal/hardware/gateway"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/box"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/gateway"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/patchpanel"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/plant"
)

// The ids of the two boxes.
const (
	Controller = "controller"
	Plant      = "plant"
)

// Wiring is the wiring file of the standard bench.
func Wiring(gatewayURL string) driver.Wiring {
	on := func(resource, capability string) hwlab.Binding {
		return hwlab.Binding{ResourceID: Controller + "." + resource, CapabilityID: capability}
	}
	return driver.Wiring{
		Kind: driver.Kind, ID: "bench", Name: "Simulated bench", Gateway: gatewayURL, Cooker: Plant,
		Heater:     on("board", "ao1.write"),
		CutOff:     on("relay", "do1.write"),
		Probe:      driver.Probe{Binding: on("sensor", "ai1.read")},
		StopButton: new(on("board", "di1.read")),
		Stirrer:    &driver.Stirrer{Binding: on("board", "freq1.write"), Hz: 0.5, Ops: []string{"cw.op.simmer", "cw.op.reduce"}},
		Clock:      new(patchpanel.Skip().Binding),
	}
}

// startUp is how long a box that was started together with the panel may take to answer.
const startUp = 5 * time.Second

// Lay joins a controller's box to a plant.
func Lay(ctx context.Context, panel *patchpanel.Panel, controllerURL, plantURL string) error {
	controller := func(port string) patchpanel.End { return patchpanel.End{URL: controllerURL, Port: port} }
	plant := func(port string) patchpanel.End { return patchpanel.End{URL: plantURL, Port: port} }
	deadline := time.Now().Add(startUp)
	for _, wire := range []patchpanel.Wire{
		{WireID: "heater", From: controller("AO1"), To: plant("AI1")},
		{WireID: "cut-off", From: controller("DO1"), To: plant("DI1")},
		{WireID: "stirrer", From: controller("FREQ1"), To: plant("FREQ1")},
		{WireID: "probe", From: plant("AO1"), To: controller("AI1")},
		{WireID: "stop-button", From: plant("DO1"), To: controller("DI1")},
	} {
		if err := connect(ctx, panel, wire, deadline); err != nil {
			return err
		}
	}
	return nil
}

// connect tries again until the deadline while a box does not answer.
func connect(ctx context.Context, panel *patchpanel.Panel, wire patchpanel.Wire, deadline time.Time) error {
	for {
		_, err := panel.Connect(ctx, wire)
		if refusal, is := errors.AsType[*hwlab.Refusal](err); !is || refusal.Cause != hwlab.Unreachable || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(patchpanel.Period):
		}
	}
}

// Addresses are where the four servers of a bench are.
type Addresses struct {
	Gateway    string `json:"gateway"`
	Controller string `json:"controller"`
	Plant      string `json:"plant"`
	PatchPanel string `json:"patchPanel"`
}

// A Bench is the standard bench in one process.
type Bench struct {
	Addresses
	// Handlers are keyed by those addresses.
	Handlers map[string]http.Handler

	client  link.Client
	panel   *patchpanel.Panel
	reports map[string]func() *hwlab.Report
}

// New builds a bench whose boxes take deliveries from its own panel alone.
func New(at Addresses, client link.Client, speed float64) (*Bench, error) {
	controller, err := box.New(Controller, nil)
	if err != nil {
		return nil, err
	}
	kitchen, err := box.New(Plant, plant.New())
	if err != nil {
		return nil, err
	}
	key := rand.Text()
	panel := patchpanel.New(client, key, speed)
	return &Bench{
		Addresses: at, client: client, panel: panel,
		Handlers: map[string]http.Handler{
			at.Gateway: gateway.New(client).Handler(), at.PatchPanel: panel.Handler(),
			at.Controller: controller.Handler(key), at.Plant: kitchen.Handler(key),
		},
		reports: map[string]func() *hwlab.Report{at.Controller: controller.Announcement, at.Plant: kitchen.Announcement, at.PatchPanel: panel.Report},
	}, nil
}

// Run wires up a bench whose handlers are being served, calls ready, and keeps
// it going until ctx is done.
func (b *Bench) Run(ctx context.Context, ready func() error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	err := Lay(ctx, b.panel, b.Controller, b.Plant)
	running.Go(func() { b.panel.Run(ctx) })
	for url, report := range b.reports {
		registered := make(chan error, 1)
		running.Go(func() {
			defer close(registered)
			var once sync.Once
			b.client.Announce(ctx, b.Gateway, url, report, func(err error) { once.Do(func() { registered <- err }) })
		})
		err = errors.Join(err, <-registered)
	}
	if err == nil {
		err = ready()
	}
	if err == nil {
		<-ctx.Done()
	}
	return err
}

// Up serves a bench until ctx is done. The listeners are in the order of [Addresses].
func Up(ctx context.Context, listeners [4]net.Listener, speed float64, ready func(Addresses) error) error {
	url := func(i int) string { return "http://" + listeners[i].Addr().String() }
	b, err := New(Addresses{url(0), url(1), url(2), url(3)}, link.Client{}, speed)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan error)
	for i, l := range listeners {
		go func() {
			err := link.Serve(ctx, l, b.Handlers[url(i)])
			stop()
			ended <- err
		}()
	}
	err = b.Run(ctx, func() error { return ready(b.Addresses) })
	stop()
	for range listeners {
		err = errors.Join(err, <-ended)
	}
	return err
}
