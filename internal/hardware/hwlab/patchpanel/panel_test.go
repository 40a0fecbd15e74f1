package patchpanel_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/box"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/patchpanel"
)

const (
	panel = "http://127.0.0.1:1"
	a     = "http://127.0.0.1:2"
	b     = "http://127.0.0.1:3"
)

type rig struct{ *benchtest.Network }

func withTwoBoxes(t *testing.T, test func(rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := rig{&benchtest.Network{T: t}}
		for url, id := range map[string]string{a: "a", b: "b"} {
			made, _ := box.New(id, nil)
			r.Serve(url, made.Handler("key"))
		}
		p := patchpanel.New(r.Client(), "key", 1)
		r.Serve(panel, p.Handler())
		benchtest.Background(t, p.Run)
		test(r)
	})
}

func (r rig) lay(from, fromPort, to, toPort string, status int, texts ...string) {
	r.T.Helper()
	r.Expect("POST "+panel+"/wires", fmt.Sprintf(`{"from":{"url":%q,"port":%q},"to":{"url":%q,"port":%q}}`, from, fromPort, to, toPort), status, texts...)
}

// write leaves time for a round.
func (r rig) write(url, port string, value any) {
	r.T.Helper()
	r.Expect("POST "+url+"/ports/write", fmt.Sprintf(`{"port":%q,"value":%v}`, port, value), 200)
	time.Sleep(patchpanel.Period + time.Millisecond)
}

func (r rig) shows(url, port string, texts ...string) {
	r.T.Helper()
	id := map[string]string{a: "a", b: "b"}[url]
	r.Expect("POST "+url+"/invoke", fmt.Sprintf(`{"boxId":%q,"capabilityId":"%s.read"}`, id, strings.ToLower(port)), 200, texts...)
}

func TestWithNoWireAnOutputNeverAppearsOnAnInput(t *testing.T) {
	withTwoBoxes(t, func(r rig) {
		random := rand.New(rand.NewPCG(1, 2))
		for i := range 100 {
			if i == 50 { // a wire elsewhere carries nothing but its own signal
				r.lay(a, "FREQ1", b, "FREQ1", 200)
			}
			url := []string{a, b}[random.IntN(2)]
			r.write(url, "AO1", 1+99*random.Float64())
			r.write(url, "DO1", random.IntN(4) > 0)
			r.write(a, "FREQ1", 1+random.IntN(100))
			for _, url := range []string{a, b} {
				r.shows(url, "AI1", `"value":0}`)
				r.shows(url, "DI1", `"value":false}`)
			}
			if i < 50 {
				r.shows(b, "FREQ1", `"value":0}`)
			}
		}
	})
}

func TestWiresAreChecked(t *testing.T) {
	withTwoBoxes(t, func(r rig) {
		r.lay(a, "AI1", b, "AI1", 400, "starts at an output")
		r.lay(a, "AO1", b, "AO1", 400, "ends at an input")
		r.lay(a, "DO1", b, "AI1", 400, "type boolean")
		r.lay(a, "AO1", b, "FREQ1", 400, "in percent")
		r.lay(a, "FREQ1", b, "AI1", 400, "takes only")
		r.lay(a, "AO1", a, "AI1", 400, "two boxes")
		r.lay(a, "AO2", b, "AI1", 404, "no port")
		r.lay("http://box.example", "AO1", b, "AI1", 400, "from.url", "loopback")
		r.Expect("GET "+panel+"/wires", "", 200, `{"wires":[]}`)
		r.lay(a, "FREQ1", b, "FREQ1", 200)
		r.lay(a, "FREQ1", b, "FREQ1", 409, "already has")
		r.lay(b, "FREQ1", a, "FREQ1", 409)
		r.Expect("POST "+panel+"/wires/none/cut", "", 404, "no wire")
		r.Expect("POST "+panel+"/wires/a.FREQ1-b.FREQ1/delay", `{"delayMs":-1}`, 400, "delayMs")
		r.Expect("POST "+panel+"/invoke", `{"resourceId":"patch-panel.simulator","capabilityId":"clock.skip","value":5}`, 404, "--speed")
		r.Serve(b, nil)
		r.write(a, "FREQ1", 1)
		r.Expect("GET "+panel+"/wires", "", 200, `"trouble":"no proper answer`)
	})
}

func TestFaults(t *testing.T) {
	withTwoBoxes(t, func(r rig) {
		const wire = panel + "/wires/a.AO1-b.AI1"
		r.lay(a, "AO1", b, "AI1", 200, `"state":"connected"`)
		r.write(a, "AO1", 1)
		r.shows(b, "AI1", `"value":1,"driven":true`)

		r.Expect("POST "+wire+"/freeze", "", 200, "frozen")
		r.write(a, "AO1", 2)
		time.Sleep(time.Second)
		r.shows(b, "AI1", `"value":1,`, `"leaseMs":0`)

		r.Expect("POST "+wire+"/cut", "", 200)
		r.shows(b, "AI1", `"value":0}`)
		r.Expect("POST "+wire+"/restore", "", 200)
		r.shows(b, "AI1", `"value":2,`)

		r.Expect("POST "+wire+"/delay", `{"delayMs":400}`, 200)
		r.write(a, "AO1", 3)
		time.Sleep(340 * time.Millisecond)
		r.shows(b, "AI1", `"value":2,`)
		time.Sleep(110 * time.Millisecond)
		r.shows(b, "AI1", `"value":3,`, `"ageMs":4`)

		r.Expect("DELETE "+wire, "", 200)
		r.write(a, "AO1", 4)
		r.shows(b, "AI1", `"value":0}`)
	})
}
