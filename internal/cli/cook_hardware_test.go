package cli

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/bench"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/plant"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
)

// A wiredBench is served on this machine, as by hwlab up.
type wiredBench struct {
	*testing.T
	wiring, plant string
	down          func()
}

func benchUp(t *testing.T) *wiredBench {
	if testing.Short() {
		t.Skip("the bench keeps real time")
	}
	var listeners [4]net.Listener
	for i := range listeners {
		l, err := listenOnLoopback(t.Context(), 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = l.Close() })
		listeners[i] = l
	}
	b, ready := &wiredBench{T: t, wiring: filepath.Join(t.TempDir(), "bench.json")}, make(chan error, 2)
	b.down = benchtest.Background(t, func(ctx context.Context) {
		ready <- bench.Up(ctx, listeners, 0, func(at bench.Addresses) error {
			doc, err := document.Of("wiring", bench.Wiring(at.Gateway))
			if b.plant = at.Plant; err == nil {
				err = os.WriteFile(b.wiring, doc.Canonical(), 0o600)
			}
			ready <- err
			return err
		})
	})
	if err := <-ready; err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *wiredBench) truth() plant.Truth { return benchtest.Truth(b.T, link.Client{}, b.plant) }

// A listener calls back with each line that is written to it.
type listener struct {
	text bytes.Buffer
	hear func(string)
}

func (l *listener) Write(p []byte) (int, error) {
	if l.text.Write(p); l.hear != nil {
		l.hear(string(p))
	}
	return len(p), nil
}

// expect runs a command line with the wiring's path after it.
func (b *wiredBench) expect(ctx context.Context, stdin io.Reader, hear func(string), line string, code int, texts ...string) {
	b.Helper()
	var stdout bytes.Buffer
	stderr := &listener{hear: hear}
	got := Run(ctx, append(strings.Fields(line), b.wiring), stdin, &stdout, stderr)
	for _, text := range texts {
		if output := stdout.String() + stderr.text.String(); got != code || !strings.Contains(output, text) {
			b.Fatalf("%s: exit code %d, want %d and %q in:\n%s", line, got, code, text, output)
		}
	}
}

func TestCheckingAWiringNeverHeats(t *testing.T) {
	b := benchUp(t)
	expect := func(line string, code int, texts ...string) {
		t.Helper()
		b.expect(t.Context(), strings.NewReader(""), nil, line, code, texts...)
	}
	expect("device check", exitOK, "ok  off timer", "no smoke sensor (smoke.fire)", "no child or pet sensing")
	expect("device check --json", exitOK, `"ok": true`, `"input": "pan"`)
	expect("dryrun steel-cut-oats --hardware", exitRefused, "needs_human_present", `"noInput"`)
	expect("dryrun steel-cut-oats --table --human-present --hardware", exitOK, "no gas sensor", "Accepted")
	expect("cook steel-cut-oats --fault relay-welded --hardware", exitUsage, "none of the others")
	expect("cook chicken-stock --hardware", exitRefused, "missing_equipment")
	expect("cook steel-cut-oats --hardware", exitRefused, "standard input has ended")
	expect("hub --port 0 --data "+t.TempDir()+" --hardware", exitRefused, "needs a token")
	expect("hub --port 0 --clock now.txt --data "+t.TempDir()+" --hardware", exitUsage, "--clock is only for a simulated kitchen")
	expect("hub --port 0 --accept-unsigned-mandates --data "+t.TempDir()+" --hardware", exitUsage, "never goes with --hardware")
	b.expect(t.Context(), strings.NewReader("y\ny\nperhaps\ny\ny 500\ny 113F\nn\n"), nil, "cook poached-eggs --hardware", exitRefused,
		"Reading 1: product temp ≥ 30 ≤ 60 °C", "answer y READING or n", "each reading that is listed", "not a believable reading", "declined step n4")
	if heat := b.truth().HeatOn; len(heat) > 0 {
		t.Errorf("the plant was heated: %+v", heat)
	}

	b.down()
	expect("device check", exitRefused, "FAILED", "To pass: start the gateway")
	expect("device check --json", exitRefused, `"ok": false`)
	expect("cook steel-cut-oats --hardware", exitRefused, "the device is offline")
	if err := os.WriteFile(b.wiring, []byte(`{"kind": "toaster"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	expect("device check", exitRefused, `bench.json:1:`, `"kind" has to be`)
}

func TestAPlugFromTheCommandLine(t *testing.T) {
	const example, tea = "../../examples/hardware/tasmota.json", "../../examples/hardware/recipes/ginger-tea.cookwala.json"
	b := &wiredBench{T: t, wiring: example}
	// Neither the plug's password nor the broker's address is to be had.
	t.Setenv("COOKWALA_PLUG_PASSWORD", "")
	b.expect(t.Context(), nil, nil, "dryrun "+tea+" --hardware", exitRefused, "needs_human_present", "cannot sense smoke")
	b.expect(t.Context(), nil, nil, "dryrun "+tea+" --table --human-present --hardware", exitOK, "no smoke sensor", "Accepted")

	address, _ := plugtest.Mosquitto(t)
	t.Setenv("COOKWALA_PLUG_PASSWORD", plugtest.Password)
	text, err := os.ReadFile(example)
	if b.wiring = filepath.Join(t.TempDir(), "plug.json"); err == nil {
		broker := `"url": "mqtt://hub@` + address + `", "passwordEnv": "COOKWALA_PLUG_PASSWORD"`
		err = os.WriteFile(b.wiring, []byte(strings.Replace(string(text), `"listen": ":1883"`, broker, 1)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	plug := plugtest.Start(t, &plugtest.Tasmota{PulseTime: 8}, plugtest.TCP(address))
	b.expect(t.Context(), nil, nil, "device check", exitOK, "ok  off timer", "ok  draw")

	stdin, keys := io.Pipe()
	defer keys.Close()
	b.expect(t.Context(), stdin, func(line string) {
		if strings.Contains(line, "Have in the pot") {
			_, _ = io.WriteString(keys, "y\n")
		} else if strings.Contains(line, "1/3") {
			_ = keys.Close()
		}
	}, "cook "+tea+" --hardware", exitRefused, "THE HEAT IS REAL", "The heat is off")
	if plug.Heating() {
		t.Error("the relay is closed")
	}
}

func TestLeavingTheTerminalLeavesHeatOff(t *testing.T) {
	for why, interrupts := range map[string]bool{"standard input has ended": false, "the run was told to stop": true} {
		t.Run(why, func(t *testing.T) {
			b := benchUp(t)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			stdin, keys := io.Pipe()
			defer keys.Close()
			b.expect(ctx, stdin, func(line string) {
				switch heating := strings.Contains(line, "1/5"); {
				case strings.Contains(line, "Have in the pot: water (900 g)"):
					_, _ = io.WriteString(keys, "y\n")
				case heating && interrupts:
					interrupt()
				case heating:
					_ = keys.Close()
				}
			}, "cook steel-cut-oats --hardware", exitRefused, "The heat is off. Why: "+why)
			if truth := b.truth(); truth.Heating || len(truth.HeatOn) == 0 || truth.TempC > 60 {
				t.Errorf("the plant is %+v", truth)
			}
		})
	}
}
