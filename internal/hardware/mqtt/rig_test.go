package mqtt_test

import (
	"flag"
	"net"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/mqtt"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/broker"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
)

const (
	period = 250 * time.Millisecond
	liquid = "cw.sense.liquid_temp"
)

var examples = []string{"tasmota", "esphome"}

func TestMain(m *testing.M) {
	for _, variable := range []string{"COOKWALA_PLUG_PASSWORD", "COOKWALA_HOT_PLATE_PASSWORD"} {
		_ = os.Setenv(variable, plugtest.Password)
	}
	// Tests on Mosquitto wait for the real clock, and need next to no processor.
	_ = flag.Set("test.parallel", "20")
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wiring is an example with one text in place of another.
func wiring(example string, oldNew ...string) *document.Document {
	text := string(must(os.ReadFile("../../../examples/hardware/" + example + ".json")))
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			panic(example + " has no " + oldNew[i])
		}
	}
	return must(document.Parse(example+".json", []byte(strings.NewReplacer(oldNew...).Replace(text))))
}

// A rig is an example, its device, and the least executor.
type rig struct {
	*testing.T
	*plugtest.Plug
	tasmota   *plugtest.Tasmota
	esphome   *plugtest.ESPHome
	dial      func() (net.Conn, error)
	pool      *broker.Pool
	appliance *mqtt.Appliance
	session   hardware.Session
	frame     device.Frame
}

func newRig(t *testing.T, example string, pool *broker.Pool, dial func() (net.Conn, error), oldNew ...string) *rig {
	// The clock is about to wrap, as it does every 49 days.
	r := &rig{T: t, dial: dial, pool: pool, tasmota: &plugtest.Tasmota{PulseTime: 8}, esphome: &plugtest.ESPHome{BootMs: 1<<32 - 2500}}
	r.appliance = must(mqtt.New(wiring(example, oldNew...), pool))
	t.Cleanup(func() { _ = r.appliance.Close() })
	r.Plug = plugtest.Start(t, map[string]plugtest.Firmware{"tasmota": r.tasmota, "esphome": r.esphome}[example], dial)
	return r
}

func inMemory(t *testing.T, example string, oldNew ...string) *rig {
	network := new(plugtest.Network)
	return newRig(t, example, &broker.Pool{Listen: network.Listen}, network.Dial, oldNew...)
}

func onMosquitto(t *testing.T, example string) (r *rig, kill func()) {
	address, kill := plugtest.Mosquitto(t)
	return newRig(t, example, nil, plugtest.TCP(address), `"listen": ":1883"`, `"url": "mqtt://hub@`+address+`", "passwordEnv": "COOKWALA_PLUG_PASSWORD"`), kill
}

func bubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func (r *rig) open() *rig {
	r.Helper()
	var err error
	if r.session, err = r.appliance.Open(r.Context()); err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _ = r.session.Close() })
	_ = r.session.Work(r.Context(), device.Work{Task: &device.Task{ID: 1, Probes: []device.Probe{{Station: "hob", Sensor: liquid}}}})
	return r
}

// heat has no kernel: it asks for power whatever it reads, and returns the last order's error.
func (r *rig) heat(power float64, length time.Duration) (err error) {
	for range length / period {
		_ = r.session.Read(r.Context(), &r.frame)
		err = r.session.Heat(r.Context(), device.Heat{Station: "hob", Power: power, Until: time.Now().Add(device.HeatLease)})
		r.session.Wait(period)
	}
	return err
}

func (r *rig) light() *rig {
	r.Helper()
	if err := r.heat(1, time.Second); err != nil || !r.Heating() {
		r.Fatalf("no heat to begin with: %v", err)
	}
	return r
}

func (r *rig) read() device.Frame {
	r.Helper()
	if err := r.session.Read(r.Context(), &r.frame); err != nil {
		r.Fatal(err)
	}
	return r.frame
}

func (r *rig) spans() (spans []plugtest.Span) {
	r.Do(func() { spans = append(spans, r.Spans...) })
	return spans
}

// offWithin fails unless the relay closed only once, and opened soon enough after a time.
func (r *rig) offWithin(struck time.Time, longest time.Duration) {
	r.Helper()
	spans := r.spans()
	if len(spans) != 1 || spans[0].To.IsZero() || spans[0].To.Sub(struck) > longest {
		r.Fatalf("struck at %v, and the relay was closed %v", struck, spans)
	}
	r.Logf("off after %v", spans[0].To.Sub(struck).Round(time.Millisecond))
}
