package box_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/box"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
)

const url = "http://127.0.0.1:1"

type rig struct {
	*benchtest.Network
	*box.Box
}

func withBox(t *testing.T, test func(rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		b, err := box.New("b", nil)
		if err != nil {
			t.Fatal(err)
		}
		r := rig{&benchtest.Network{T: t}, b}
		r.Serve(url, b.Handler(""))
		test(r)
	})
}

func (r rig) post(path, body string, status int, texts ...string) {
	r.T.Helper()
	r.Expect("POST "+url+path, body, status, texts...)
}

// invoke takes the members after the two ids as JSON.
func (r rig) invoke(resource, capability, more string, status int, texts ...string) {
	r.T.Helper()
	r.post("/invoke", fmt.Sprintf(`{"resourceId":"b.%s","capabilityId":%q%s}`, resource, capability, more), status, texts...)
}

func (r rig) shows(port, value string) {
	r.T.Helper()
	reading, _ := r.Read(port)
	if got := fmt.Sprint(reading.Value); got != value {
		r.T.Fatalf("%s shows %s, want %s", port, got, value)
	}
}

func (r rig) is(resource, state string) {
	r.T.Helper()
	if got := r.Report().Resource("b." + resource).State; string(got) != state {
		r.T.Fatalf("%s is %s, want %s", resource, got, state)
	}
}

func TestPortsAndTheirReport(t *testing.T) {
	withBox(t, func(r rig) {
		r.Expect("GET "+url+"/capabilities", "", 200, `"crossDevicePropagation":"patch-panel-only","localLoopbackEnabled":false`,
			`"AI1","family":"AI","direction":"input","valueType":"number"`, `"AO1","family":"AO","direction":"output","valueType":"number"`,
			`"DI1","family":"DI","direction":"input","valueType":"boolean"`, `"DO1","family":"DO","direction":"output","valueType":"boolean"`,
			`"FREQ1","family":"FREQ","direction":"bidirectional","valueType":"number"`,
			`"board"`, `"power_supply"`, `"serial_port"`, `"network_port"`, `"relay"`, `"sensor"`, `"simulator_endpoint"`)
		r.post("/ports/read", `{"port":"AI1"}`, 200, `{"port":"AI1","value":0}`)
		r.post("/ports/read", `{"port":"DI1"}`, 200, `{"port":"DI1","value":false}`)
		r.post("/ports/write", `{"port":"AO1","value":42.5}`, 200)
		r.post("/internal/ports/write", `{"port":"AI1","value":7}`, 200, `"port":"AI1","value":7`, `"patch-panel-only","localLoopbackEnabled":false`)
		time.Sleep(time.Hour)
		r.post("/ports/read", `{"port":"AO1"}`, 200, `{"port":"AO1","value":42.5}`)
		r.invoke("sensor", "sensor.read", "", 200, `"value":7`)
	})
}

func TestRefusalsNameTheirCauseAndChangeNothing(t *testing.T) {
	withBox(t, func(r rig) {
		r.post("/ports/write", `{"port":"AO1","value":5}`, 200)
		const ao1 = `"resourceId":"b.board","capabilityId":"ao1.write"`
		for _, c := range []struct {
			path, body string
			status     int
			says       string
		}{
			{"/ports/write", `{"port":"AI1","value":1}`, 400, "is an input"},
			{"/ports/write", `{"port":"DI1","value":true}`, 400, "is an input"},
			{"/ports/write", `{"port":"AO1","value":"1"}`, 400, "type number"},
			{"/ports/write", `{"port":"DO1","value":1}`, 400, "type boolean"},
			{"/ports/write", `{"port":"AO1","value":null}`, 400, "needs a"},
			{"/ports/write", `{"port":"AO1","value":100.1}`, 400, "out of range"},
			{"/ports/write", `{"port":"FREQ1","value":-1}`, 400, "out of range"},
			{"/ports/write", `{"port":"AO1","value":1e999}`, 400, "out of range"},
			{"/ports/write", `{"port":"AO1","value":1,"value":2}`, 400, "malformed"},
			{"/ports/write", `{"port":"AO1","value":1,"leaseMs":"long"}`, 400, "leaseMs"},
			{"/ports/write", `{"port":"AO2","value":1}`, 404, "unknown port"},
			{"/ports/write", `{"port":"AO1","value":1` + strings.Repeat(" ", link.MaxBody) + `}`, 413, "limit"},
			{"/ports/read", `[]`, 400, "JSON object"},
			{"/ports/read", `{}`, 400, "missing"},
			{"/ports", `{}`, 404, "no route"},
			{"/capabilities", `{}`, 405, "takes GET"},
			{"/internal/ports/write", `{"port":"AO1","value":1}`, 400, "is an output"},
			{"/internal/ports/write", `{"port":"DI1","value":1}`, 400, "type boolean"},
			{"/internal/ports/write", `{"writes":[{"port":"DI1","value":true},{"port":"AI1","value":1e6}]}`, 400, "out of range"},
			{"/internal/ports/write", `{"skipMs":1e9}`, 400, "out of range"},
			{"/internal/ports/write", `{}`, 400, "missing"},
			{"/invoke", `{"resourceId":"b.supply","operation":"power.cycle"}`, 400, "nothing is inferred"},
			{"/invoke", `{"capabilityId":"power.cycle"}`, 400, "resourceId"},
			{"/invoke", `{"resourceId":"b.board","capabilityId":"power.cycle"}`, 404, "no capability"},
			{"/invoke", `{"resourceId":"c.board","capabilityId":"ao1.read"}`, 404, "no resource"},
			{"/invoke", `{"boxId":"b","capabilityId":"resource.release"}`, 400, "several"},
			{"/invoke", `{"resourceId":"b.sensor","capabilityId":"ai1.read","value":3}`, 400, "only reads"},
			{"/invoke", `{"resourceId":"b.board","capabilityId":"firmware.flash","value":"?"}`, 400, "binary"},
			{"/invoke", `{"resourceId":"b.board","capabilityId":"resource.reserve","value":1.5,"holder":"a"}`, 400, "integer"},
			{"/invoke", `{"resourceId":"b.board","capabilityId":"resource.reserve","value":10}`, 400, "holder"},
			{"/invoke", `{"resourceId":"b.board","capabilityId":"resource.set_state","value":"running"}`, 400, "maintenance"},
			{"/invoke", `{"operations":[{` + ao1 + `,"value":9},{` + ao1 + `,"value":101}]}`, 400, "out of range"},
		} {
			r.post(c.path, c.body, c.status, c.says)
			r.invoke("serial", "serial.console", `,"value":"ports"`, 200, "AI1=0 AO1=5 DI1=false DO1=false FREQ1=0")
		}
		// The name says one thing and the ids another.
		r.invoke("board", "ao1.read", `,"operation":"power.cycle"`, 200, `"value":5`)
		r.shows("AO1", "5")
	})
}

func TestLeasedOutputsDrop(t *testing.T) {
	withBox(t, func(r rig) {
		r.post("/ports/write", `{"port":"AO1","value":80,"leaseMs":3600000}`, 200)
		r.invoke("board", "ao1.read", "", 200, `"leaseMs":1000`)
		r.invoke("relay", "do1.write", `,"value":true,"leaseMs":300`, 200)
		time.Sleep(299 * time.Millisecond)
		r.is("relay", "running")
		time.Sleep(time.Millisecond)
		r.is("relay", "available")
		r.shows("DO1", "false")
		r.shows("AO1", "80")
		time.Sleep(700 * time.Millisecond)
		r.shows("AO1", "0")
	})
}

func TestReservationsLapse(t *testing.T) {
	withBox(t, func(r rig) {
		r.invoke("relay", "resource.reserve", `,"value":2000,"holder":"first"`, 200, "reserved")
		r.invoke("relay", "resource.reserve", `,"value":2000,"holder":"second"`, 409, "reserved by somebody else")
		r.invoke("relay", "resource.release", `,"holder":"second"`, 409)
		r.post("/ports/write", `{"port":"DO1","value":true}`, 409)
		r.invoke("relay", "do1.read", "", 200)
		r.invoke("relay", "do1.write", `,"value":true,"holder":"first"`, 200)
		r.invoke("relay", "resource.release", `,"holder":"first"`, 200, "available")
		r.invoke("relay", "resource.reserve", `,"value":2000,"holder":"second"`, 200)
		time.Sleep(2 * time.Second)
		r.is("relay", "available")
		r.post("/ports/write", `{"port":"DO1","value":true}`, 200)
	})
}

func TestUpkeepHasEffects(t *testing.T) {
	withBox(t, func(r rig) {
		for _, c := range []struct{ resource, capability, value, status string }{
			{"supply", "power.cycle", "", "boot 2"},
			{"serial", "serial.console", `,"value":"reboot"`, "boot 3"},
			{"board", "firmware.flash", `,"value":"YWJj"`, "boot 4, 12 V, firmware sha256:ba7816bf"},
			{"board", "resource.set_state", `,"value":"maintenance"`, "boot 4"},
		} {
			r.post("/ports/write", `{"port":"AO1","value":5}`, 200)
			r.invoke(c.resource, c.capability, c.value, 200)
			r.shows("AO1", "0")
			r.invoke("serial", "serial.console", "", 200, c.status)
		}
		r.post("/ports/write", `{"port":"AO1","value":5}`, 409, "maintenance")
		r.invoke("board", "firmware.flash", `,"value":"YWJk"`, 200)
		r.invoke("board", "resource.set_state", `,"value":"available"`, 200)
		r.post("/ports/write", `{"port":"AO1","value":5}`, 200)

		r.invoke("supply", "power.set_voltage", `,"value":1`, 200)
		r.is("board", "offline")
		r.post("/ports/read", `{"port":"AO1"}`, 409, "offline")
		r.invoke("supply", "power.set_voltage", `,"value":5`, 200)
		r.invoke("supply", "power.read_voltage", "", 200, `"value":5`)
		r.Expect("GET "+url+"/capabilities", "", 200, `"boots":6,"supplyVolts":5`)
		r.shows("AO1", "0")

		for _, up := range []bool{false, true} {
			if r.invoke("network", "network.link", fmt.Sprint(`,"value":`, up), 200); (r.Announcement() != nil) != up {
				r.T.Errorf("with the link %v, the box announces %v", up, r.Announcement())
			}
		}
	})
}

func TestWhoMayCall(t *testing.T) {
	b, _ := box.New("b", nil)
	for _, c := range []struct {
		host, origin, key string
		status            int
	}{
		{"localhost:1", "", "key", 200},
		{"localhost:1", "", "other", 403},
		{"localhost:1", "http://localhost:2", "key", 403},
		{"bench.example", "", "key", 403},
	} {
		r := httptest.NewRequest(http.MethodPost, "http://"+c.host+"/internal/ports/write", strings.NewReader(`{"port":"DI1","value":true}`))
		r.Header.Set("Origin", c.origin)
		r.Header.Set("Authorization", "Bearer "+c.key)
		w := httptest.NewRecorder()
		if b.Handler("key").ServeHTTP(w, r); w.Code != c.status {
			t.Errorf("%+v: got %d", c, w.Code)
		}
	}
}
