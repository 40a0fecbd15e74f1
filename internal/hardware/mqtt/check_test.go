package mqtt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/mqtt"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/broker"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
)

func (r *rig) faults() string {
	return fmt.Sprint(slices.DeleteFunc(r.appliance.Check(r.Context()), func(f hardware.Finding) bool { return f.OK }))
}

func TestExamplesPassAndNeverHeat(t *testing.T) {
	for _, example := range examples {
		bubble(t, example, func(t *testing.T) {
			r := inMemory(t, example)
			if faults := r.faults(); faults != "[]" || r.spans() != nil {
				t.Errorf("%s, with heat %v", faults, r.spans())
			}
			doc := must(r.appliance.Manifest(t.Context()))
			if err := conformance.ValidateAs(conformance.KindCapabilities, doc).Err(); err != nil {
				t.Error(err)
			}
			m := must(device.DecodeCapabilities(doc))
			for _, op := range []string{"cw.op.hold", "cw.op.poach"} {
				if !slices.ContainsFunc(m.Capabilities.Ops, func(o device.Op) bool { return o.Op == op }) {
					t.Errorf("it cannot %s", op)
				}
			}
			if unattended := m.Safety.UnattendedOps == nil; unattended != (example == "esphome") {
				t.Errorf("it runs unattended: %v", unattended)
			}
			if faults := r.open().faults(); !strings.Contains(faults, "in use") {
				t.Errorf("during a run: %s", faults)
			}
		})
	}
}

func TestTheDeviceIsAskedAndNotTheFile(t *testing.T) {
	for want, change := range map[string]func(*rig){
		`/PulseTime1/Set on stat/cooker/RESULT is "0"`:   func(r *rig) { r.tasmota.PulseTime = 0 },
		`/PulseTime1/Set on stat/cooker/RESULT is "10"`:  func(r *rig) { r.tasmota.PulseTime = 10 },
		`/PulseTime1/Set on stat/cooker/RESULT is "160"`: func(r *rig) { r.tasmota.PulseTime = 160 },
		`/PowerOnState on stat/cooker/RESULT is "3"`:     func(r *rig) { r.tasmota.PowerOnState = 3 },
		`/SetOption0 on stat/cooker/RESULT is "ON"`:      func(r *rig) { r.tasmota.SaveState = true },
		`TempUnit on stat/cooker/STATUS10 is "F"`:        func(r *rig) { r.tasmota.Fahrenheit = true },
		`/SetOption21 on stat/cooker/RESULT is "OFF"`:    func(r *rig) { r.tasmota.BlindWhenOff = true },
		`draws 320 W with its relay told off`:            func(r *rig) { r.Welded = true },
		`is "null", which is no number`:                  func(r *rig) { r.Reading = "null" },
		`reads -127 °C, which no kitchen gives`:          func(r *rig) { r.Reading = "-127" },
		`stat/cooker/POWER has not been reported`:        func(r *rig) { r.Stalled = true },
	} {
		bubble(t, want, func(t *testing.T) {
			r := inMemory(t, "tasmota")
			_ = r.faults() // good answers from before must not count
			r.Do(func() { change(r) })
			time.Sleep(2 * time.Second)
			if _, err := r.appliance.Open(t.Context()); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(r.faults(), want) || r.spans() != nil {
				t.Errorf("%v; %s; heat %v", err, r.faults(), r.spans())
			}
		})
	}
}

func TestCheckSaysWhatIsKnownOfTheStopButton(t *testing.T) {
	for _, c := range []struct {
		want, path string
		pressed    bool
	}{
		{`says "false", and a press is "true"`, `"/stop"`, false},
		{"it is pressed", `"/stop"`, true},
		{"untested: nothing has been heard of /halt", `"/halt"`, false},
	} {
		bubble(t, c.want, func(t *testing.T) {
			r := inMemory(t, "esphome", `"/stop"`, c.path)
			r.Do(func() { r.esphome.Stop = c.pressed })
			if findings := fmt.Sprint(r.appliance.Check(t.Context())); !strings.Contains(findings, c.want) {
				t.Error(findings)
			}
		})
	}
}

func TestTelemetryIsTooSlowToSteerBy(t *testing.T) {
	bubble(t, "every 10 s", func(t *testing.T) {
		r := inMemory(t, "tasmota", "stat/cooker/STATUS10\",\n        \"path\": \"/StatusSNS", "tele/cooker/SENSOR\",\n        \"path\": \"")
		if time.Sleep(time.Minute); !strings.Contains(r.faults(), "twice within 1.5s") {
			t.Error(r.faults())
		}
	})
}

func TestWhatIsRetainedIsNoSignOfLife(t *testing.T) {
	bubble(t, "probe and smoke", func(t *testing.T) {
		network := new(plugtest.Network)
		pool := &broker.Pool{Listen: network.Listen}
		_, leave, _ := pool.Join(broker.Config{Listen: ":1883"}, broker.Account{Username: "hot-plate", Password: plugtest.Password, Publishes: []string{"hot-plate/status", "hot-plate/probe", "hot-plate/report"}})
		defer leave()
		dead := must(plugtest.Connect(must(network.Dial()), plugtest.Hello{ID: "d", Username: "hot-plate", Password: plugtest.Password}))
		_ = dead.Publish("hot-plate/status", "online", true)
		_ = dead.Publish("hot-plate/probe", "20", true)
		_ = dead.Publish("hot-plate/report", `{"ms":1,"relay":false,"timerMs":800,"powersUpOff":true,"stop":false,"smoke":false}`, true)
		time.Sleep(time.Second)

		r := &rig{T: t, appliance: must(mqtt.New(wiring("esphome"), pool))}
		defer r.appliance.Close()
		if time.Sleep(period); r.appliance.Status().Online {
			t.Error("it is online")
		}
		faults := r.faults()
		for _, source := range []string{"hot-plate/probe", "/smoke on hot-plate/report", "/timerMs on hot-plate/report"} {
			if !strings.Contains(faults, source+" has not been reported") {
				t.Errorf("%s counts: %s", source, faults)
			}
		}
	})
}

func TestWiringsShareABroker(t *testing.T) {
	bubble(t, "but not a relay", func(t *testing.T) {
		first := inMemory(t, "tasmota")
		second := newRig(t, "esphome", first.pool, first.dial)
		if _, err := mqtt.New(wiring("tasmota"), first.pool); err == nil || !strings.Contains(err.Error(), "two wirings") {
			t.Error(err)
		}
		if first.open().light(); second.Heating() {
			t.Error("the other heats too")
		}
		_ = first.appliance.Close()
		second.open().light()
	})
}

func TestBadWirings(t *testing.T) {
	for _, c := range [][3]string{
		{`"kind": "mqtt"`, `"kind": "mqqt"`, `"kind" has to be`},
		{`"probe"`, `"prob"`, "no such member"},
		{`"powerW": 320`, `"powerW": 0`, "powerW"},
		{`"powerW": 320`, `"powerW": 320, "cycleSeconds": 1`, "cycleSeconds"},
		{`"devices": [`, `"devices": [null, `, "list of at most"},
		{`"passwordEnv": "COOKWALA_PLUG_PASSWORD",`, ``, "without a password"},
		{`COOKWALA_PLUG_PASSWORD`, `COOKWALA_NO_PASSWORD`, "is not set"},
		{`"offTimer": {"ask": {"topic": "cmnd/cooker/PulseTime1"}, "topic": "stat/cooker/RESULT", "path": "/PulseTime1/Set", "scale": 0.1},`, ``, "switch itself off"},
		{`, "is": "0"`, ``, `"is" has to be`},
		{`cmnd/cooker/Status`, `cmnd/cooker/POWER`, "which switches the heater"},
		{`cmnd/cooker/POWER`, `stat/cooker/POWER`, "cannot carry commands"},
		{`tele/cooker/LWT`, `tele/+/LWT`, "no + or #"},
		{`/StatusSNS/ENERGY/Total`, `StatusSNS.ENERGY.Total`, "JSON Pointer"},
		{`"degC"`, `"C"`, "degF"},
		{`cw.sense.product_temp`, `cw.sense.mood`, "a probe is one of"},
		{`cw.sense.product_temp`, `cw.sense.core_temp`, "one probe is in one place"},
		{`"listen": ":1883"`, `"url": "http://127.0.0.1"`, "mqtt://USER@HOST"},
		{`"listen": ":1883"`, `"url": "mqtt://hub:secret@127.0.0.1"`, "environment variable"},
	} {
		a, err := mqtt.New(wiring("tasmota", c[0], c[1]), &broker.Pool{Listen: new(plugtest.Network).Listen})
		if err == nil {
			_ = a.Close()
		}
		if err == nil || !strings.Contains(err.Error(), c[2]) || !strings.HasPrefix(err.Error(), "tasmota.json:") {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}
