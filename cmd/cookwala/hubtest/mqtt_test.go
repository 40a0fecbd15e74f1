package hubtest

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
)

// A pluggedIn is a hub that is heating an emulated Tasmota plug.
type pluggedIn struct {
	*process
	*plugtest.Plug
	broker string
}

func heatOnAPlug(t *testing.T, onMosquitto bool) pluggedIn {
	if testing.Short() {
		t.Skip("waits for a plug on the real clock")
	}
	program, err := build()
	must(t, err)
	address := plugtest.FreeAddress(t)
	broker, announce := fmt.Sprintf(`"listen": %q`, address), "--mqtt-listen="+address
	if onMosquitto {
		address, _ = plugtest.Mosquitto(t)
		broker, announce = fmt.Sprintf(`"url": "mqtt://hub@%s", "passwordEnv": "COOKWALA_MQTT_PASSWORD"`, address), "--mqtt=mqtt://hub@"+address
	}
	example, err := os.ReadFile("../../../examples/hardware/tasmota.json")
	must(t, err)
	wiring := filepath.Join(t.TempDir(), "tasmota.json")
	must(t, os.WriteFile(wiring, []byte(strings.Replace(string(example), `"listen": ":1883"`, broker, 1)), 0o600))
	const token = "an-operators-token-for-a-test"
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Env = append(os.Environ(), "COOKWALA_HUB_TOKEN="+token, "COOKWALA_PLUG_PASSWORD="+plugtest.Password, "COOKWALA_MQTT_PASSWORD="+plugtest.Password)
		return cmd
	}

	plug := plugtest.Start(t, &plugtest.Tasmota{PulseTime: 8}, plugtest.TCP(address))
	if out, err := command("device", "check", wiring).CombinedOutput(); err != nil || !strings.Contains(string(out), "switches off 800ms after") {
		t.Fatalf("%v: %s", err, out)
	}
	p := pluggedIn{launch(t, command("hub", "--data", t.TempDir(), "--port", "0", "--hardware", wiring, announce)).ready(), plug, address}
	p.token = token
	_, err = p.exchange(http.MethodPost, "/v1/presence", http.Header{}, "")
	must(t, err)
	// A start is turned away until the plug has found the broker.
	for n := 0; !p.accepts(fmt.Sprint("try", n)); n++ {
		time.Sleep(200 * time.Millisecond)
	}
	return p
}

// accepts reports whether a run got as far as heat.
func (p pluggedIn) accepts(id string) bool {
	if got, err := p.try(startOf(id, oats)); err != nil || id == "try100" {
		p.Fatalf("%v: %v", got, err)
	} else if got.State != execution.Accepted {
		return false
	}
	p.await("heat", func() bool {
		if s := p.expect(http.StatusOK, request{verb: read, id: id}); s.State == execution.NeedsHuman {
			p.expect(http.StatusAccepted, request{verb: resume, id: id, key: fmt.Sprint("resume-0", s.Seq), seq: s.Seq})
		} else if s.State.Final() {
			p.Fatal(s)
		}
		return p.Heating()
	})
	return true
}

func (p pluggedIn) offWithin(struck time.Time, longest time.Duration) {
	p.await("the relay to open", func() bool { return !p.Heating() })
	time.Sleep(device.HeatLease)
	p.Do(func() {
		last := p.Spans[len(p.Spans)-1]
		if p.Logf("off after %v", last.To.Sub(struck).Round(time.Millisecond)); last.To.IsZero() || last.To.Sub(struck) > longest {
			p.Errorf("struck at %v, and the relay was closed %v", struck, p.Spans)
		}
	})
}

func TestKillingTheHubLeavesAPlugOffWithinTheLease(t *testing.T) {
	t.Parallel()
	for name, onMosquitto := range map[string]bool{"and its broker": false, "on Mosquitto": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := heatOnAPlug(t, onMosquitto)
			p.kill()
			p.offWithin(time.Now(), device.HeatLease)
		})
	}
}

func TestAStopOverMQTTReachesAPlug(t *testing.T) {
	t.Parallel()
	p := heatOnAPlug(t, false)
	conn, err := plugtest.TCP(p.broker)()
	must(t, err)
	defer conn.Close()
	automation, err := plugtest.Connect(conn, plugtest.Hello{ID: "ha", Username: "homeassistant", Password: plugtest.Password})
	must(t, err)
	must(t, automation.Publish("cookwala/kitchen/stop", "PRESS", false))
	p.offWithin(time.Now(), device.HeatLease)
	p.await("the run to end", func() bool { return p.health().Heat == "off" && !p.health().Busy })
}
