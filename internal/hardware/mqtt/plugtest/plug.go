// Package plugtest emulates the devices of the example wirings, with a pot of the
// simulator's on their relay. It is a model of what their firmware is understood
// to do, and runs none of that firmware.
package plugtest

import (
	"context"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/mochi-mqtt/server/v2/packets"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/recipe"
)

// Password is that of every emulated device.
const Password = "only for tests"

// A Firmware is [*Tasmota] or [*ESPHome].
type Firmware interface {
	facts() facts
	hear(p *Plug, topic, payload string)
	// beat is called twice a second, and told how often it has been before.
	beat(p *Plug, n int)
}

type facts struct {
	Hello
	online, commands string
	powerW           float64
	// tick is how often the off timer is looked at.
	tick time.Duration
}

// A Span is a time for which the relay was closed. To is zero while it still is.
type Span struct{ From, To time.Time }

// A Plug is a device and its load. Its members are for use within [Plug.Do].
type Plug struct {
	// Reading, if set, is sent in place of the probe's.
	Reading string
	// Mute keeps the probe's readings back, and Stalled holds commands up on their way in.
	Mute, Stalled bool
	// Welded keeps the load on, whatever the firmware thinks.
	Welded bool
	Spans  []Span
	// Heard counts the commands that have arrived.
	Heard int

	mu       sync.Mutex
	firmware Firmware
	facts
	client *Client
	held   [][2]string

	booted, offAt time.Time
	relay         bool
	kitchen       *sim.Kitchen
	task          device.Task
	lid           device.Lid
	frame         device.Frame
	joules        float64
}

// Start runs a plug until the test ends, under 1.5 l of cold water.
func Start(t testing.TB, firmware Firmware, dial func() (net.Conn, error)) *Plug {
	p := &Plug{firmware: firmware, facts: firmware.facts(), booted: time.Now()}
	p.Fill(1500, 20, device.LidOn)
	var running sync.WaitGroup
	ctx, stop := context.WithCancel(context.Background())
	every := func(period time.Duration, do func()) {
		running.Go(func() {
			for tick := time.Tick(period); ; {
				do()
				select {
				case <-ctx.Done():
					return
				case <-tick:
				}
			}
		})
	}
	every(p.tick, func() { p.Do(p.loop) })
	beats := 0
	every(time.Second/2, func() {
		p.Do(func() { firmware.beat(p, beats) })
		beats++
	})
	running.Go(func() {
		for ctx.Err() == nil {
			p.converse(ctx, dial)
			select {
			case <-ctx.Done():
			case <-time.After(200 * time.Millisecond):
			}
		}
	})
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
	return p
}

// Do brings the pot up to date, and lets f look at the plug and its firmware, or change them.
func (p *Plug) Do(f func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for k, now := p.kitchen, time.Now(); k.Now().Before(now); {
		heat, step := device.Heat{Station: p.task.Station.ID}, min(now.Sub(k.Now()), device.HeatLease)
		if p.relay || p.Welded {
			heat.Power, heat.Until = 1, k.Now().Add(device.HeatLease)
			p.joules += p.powerW * step.Seconds()
		}
		_ = k.Heat(context.Background(), heat) // the station is in use
		k.Advance(step)
	}
	f()
}

// Heating reports whether the load draws power.
func (p *Plug) Heating() (on bool) {
	p.Do(func() { on = p.relay || p.Welded })
	return on
}

// TempC is the true temperature of what is in the pot.
func (p *Plug) TempC() (tempC float64) {
	p.Do(func() { tempC = p.kitchen.Truth().ContentsC })
	return tempC
}

// Fill puts a pot of water in the place of the one before.
func (p *Plug) Fill(grams, tempC float64, lid device.Lid) {
	p.mu.Lock()
	defer p.mu.Unlock()
	water := sim.Stock{Lot: "water", Food: recipe.Food{Kind: recipe.KindLiquid, Water: 1}, Grams: grams, TempC: &tempC}
	p.kitchen = sim.New(sim.Config{Start: time.Now(), Seed: 1, Pantry: []sim.Stock{water}})
	p.task = device.Task{
		ID: 1, Op: "cw.op.heat", Station: device.Station{ID: "element", Place: device.PlaceHob, PowerW: p.powerW},
		Cookware: device.Cookware{ID: "pot", Class: "cw.eq.vessel.pot", CapacityMl: 3500, DiameterMm: 200},
		Inputs:   []device.Portion{{Lot: water.Lot, Share: 1}}, Output: "contents",
		Probes: []device.Probe{{Station: "element", Sensor: "cw.sense.liquid_temp"}},
	}
	p.lid = lid
	p.handle()
}

// Add drops more in the pot.
func (p *Plug) Add(stock sim.Stock) {
	p.Do(func() {
		p.kitchen.Restock(stock)
		p.task.ID++
		p.task.Inputs = []device.Portion{{Lot: p.task.Output, Share: 1}, {Lot: stock.Lot, Share: 1}}
		p.handle()
	})
}

// CoreC is the true temperature in the middle of the thickest piece.
func (p *Plug) CoreC() (tempC float64) {
	p.Do(func() { tempC = p.kitchen.Truth().CoreC })
	return tempC
}

func (p *Plug) handle() {
	// Only cookware with no size is refused.
	_ = p.kitchen.Work(context.Background(), device.Work{Task: new(p.task), Lid: p.lid, Until: p.kitchen.Now().Add(device.MotionLease)})
}

// Say publishes as the device, if it is connected.
func (p *Plug) Say(topic, payload string, retain bool) {
	if p.client != nil {
		_ = p.client.Publish(topic, payload, retain) // converse sees the connection end
	}
}

// Drop ends the connection, so that the broker sends the last will. The plug comes back.
func (p *Plug) Drop() {
	if p.client != nil {
		_ = p.client.Close()
	}
}

func (p *Plug) probeC() float64 {
	_ = p.kitchen.Read(context.Background(), &p.frame) // it cannot fail
	return p.frame.Samples[0].Value
}

// set switches the relay, for a time if one is given.
func (p *Plug) set(on bool, timer time.Duration) {
	now := time.Now()
	if p.offAt = (time.Time{}); on && timer > 0 {
		p.offAt = now.Add(timer)
	}
	if on && !p.relay {
		p.Spans = append(p.Spans, Span{From: now})
	} else if !on && p.relay {
		p.Spans[len(p.Spans)-1].To = now
	}
	p.relay = on
}

func (p *Plug) loop() {
	if !p.offAt.IsZero() && !time.Now().Before(p.offAt) {
		p.set(false, 0)
	}
	p.obey()
}

func (p *Plug) obey() {
	for ; !p.Stalled && len(p.held) > 0; p.held = p.held[1:] {
		p.Heard++
		p.firmware.hear(p, p.held[0][0], p.held[0][1])
	}
}

// converse returns when the connection ends.
func (p *Plug) converse(ctx context.Context, dial func() (net.Conn, error)) {
	conn, err := dial()
	if err != nil {
		return
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	client, err := Connect(conn, p.Hello)
	if err != nil || client.Subscribe(p.commands) != nil {
		return
	}
	// It says that it is online once the broker has taken its subscription.
	for header := (packets.FixedHeader{}); err == nil && header.Type != packets.Suback; {
		header, _, err = client.read()
	}
	if err != nil || client.Publish(p.WillTopic, p.online, true) != nil {
		return
	}
	p.Do(func() { p.client = client })
	defer p.Do(func() { p.client, p.held = nil, nil })
	for {
		topic, payload, err := client.Next()
		if err != nil {
			return
		}
		p.Do(func() {
			p.held = append(p.held, [2]string{topic, payload})
			p.obey()
		})
	}
}
