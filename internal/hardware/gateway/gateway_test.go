package gateway_test

import (
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/drivertest"
	"github.com/cookwala/cookwala/internal/hardware/gateway"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/bench"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/patchpanel"
)

const period = 250 * time.Millisecond

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wiring is that of the bench, with one text in place of another.
func wiring(url string, oldNew ...string) *document.Document {
	text := string(must(document.Of("bench.json", bench.Wiring(url))).Canonical())
	return must(document.Parse("bench.json", []byte(strings.NewReplacer(oldNew...).Replace(text))))
}

func appliance(b *benchtest.Bench, oldNew ...string) *gateway.Appliance {
	a := must(gateway.New(wiring(b.Gateway, oldNew...), b.Client()))
	b.T.Cleanup(func() { _ = a.Close() })
	return a
}

func open(b *benchtest.Bench) hardware.Session { return must(appliance(b).Open(b.T.Context())) }

func TestDriver(t *testing.T) {
	for name, speed := range map[string]float64{"in real time": 1, "skipping": 0} {
		t.Run(name, func(t *testing.T) {
			drivertest.RunInBubbles(t, func(t *testing.T) drivertest.Bench {
				b := benchtest.Up(t, speed)
				s := open(b)
				return drivertest.Bench{
					Driver: s, Station: device.Station{ID: "hob", Place: device.PlaceHob, PowerW: 2000}, Sensor: "cw.sense.liquid_temp",
					Slack: patchpanel.Period + time.Millisecond, Pass: s.Wait,
					Heating:   func() bool { return b.Truth().Heating },
					Silence:   func() { b.Expect("POST "+b.PatchPanel+"/wires/probe/freeze", "", 200) },
					PressStop: func() { b.Operate("button.stop", "true") },
					Warm: func() float64 {
						b.Operate("pot.fill", `{"ingredientId":"cw.ing.water","grams":3000,"tempC":60}`)
						return 60
					},
				}
			})
		})
	}
}

// The controller here has no kernel, and asks for full heat whatever it reads.
func TestEveryBreakLeavesHeatOffWithinTheLease(t *testing.T) {
	breaks := map[string]func(*benchtest.Bench){
		"gateway gone":     func(b *benchtest.Bench) { b.Serve(b.Gateway, nil) },
		"controller gone":  func(b *benchtest.Bench) { b.Serve(b.Controller, nil) },
		"patch panel gone": func(b *benchtest.Bench) { b.Halt() },
	}
	for _, wire := range []string{"heater", "cut-off", "probe", "stop-button"} {
		for _, fault := range []string{"cut", "freeze", "delay"} {
			breaks[fault+" "+wire] = func(b *benchtest.Bench) {
				b.Expect("POST "+b.PatchPanel+"/wires/"+wire+"/"+fault, `{"delayMs":1500}`, 200)
			}
		}
	}
	for name, strike := range breaks {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := benchtest.Up(t, 1)
				s, frame := open(b), new(device.Frame)
				heat := func(turns int) (err error) {
					for range turns {
						_ = s.Read(t.Context(), frame)
						err = s.Heat(t.Context(), device.Heat{Station: "hob", Power: 1, Until: frame.At.Add(device.HeatLease)})
						s.Wait(period)
					}
					return err
				}
				if err := heat(4); err != nil || !b.Truth().Heating {
					t.Fatalf("no heat to begin with: %v", err)
				}
				struck := b.Truth().Now
				strike(b)
				err := heat(16)
				if on := b.Truth().HeatOn; len(on) != 1 || on[0].To.Sub(struck) > device.HeatLease {
					t.Errorf("struck at %v, and heat was on %v", struck, on)
				}
				// No wire reports back on the heater, so that is left to the kernel's detectors.
				if unseen := strings.HasSuffix(name, "heater") || strings.HasSuffix(name, "cut-off"); (err == nil) != unseen {
					t.Errorf("the last order's error is %v", err)
				}
			})
		})
	}
}

func TestACutProbeIsUnusableAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		s, frame := open(b), new(device.Frame)
		_ = s.Work(t.Context(), device.Work{Task: &device.Task{ID: 1, Probes: []device.Probe{{Station: "hob", Sensor: "cw.sense.liquid_temp"}}}})
		b.Expect("POST "+b.PatchPanel+"/wires/probe/cut", "", 200)
		if err := s.Read(t.Context(), frame); err != nil || len(frame.Samples) != 1 || frame.Samples[0].Text == "" {
			t.Errorf("%v, with %+v", err, frame)
		}
	})
}

func TestStirrerTurnsUnderALeaseForItsOperations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		s := open(b)
		for i, op := range []string{"cw.op.poach", "cw.op.simmer"} {
			_ = s.Work(t.Context(), device.Work{Task: &device.Task{ID: i + 1, Op: op, Station: device.Station{ID: "hob"}}, Until: time.Now().Add(time.Hour)})
			if s.Wait(period); b.Truth().Stirring != (i == 1) {
				t.Errorf("%s: stirring is %v", op, i != 1)
			}
		}
		if s.Wait(period); b.Truth().Stirring {
			t.Error("the stirrer outlasts its lease")
		}
	})
}

func TestOneRunAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		first, second := open(b), appliance(b)
		for range 10 {
			_ = first.Read(t.Context(), new(device.Frame))
			first.Wait(time.Second)
		}
		if _, err := second.Open(t.Context()); err == nil || !strings.Contains(err.Error(), "reserved") {
			t.Fatalf("a second run: %v", err)
		}
		time.Sleep(5 * time.Second) // the first has hung
		s := must(second.Open(t.Context()))
		if err := first.Read(t.Context(), new(device.Frame)); err == nil {
			t.Error("the first run goes on")
		}
		_ = s.Close()
		open(b)
	})
}

func TestManifestAndStatusFollowTheBoxes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		a := appliance(b)
		manifest := string(must(a.Manifest(t.Context())).Canonical())
		for _, want := range []string{`"powerW":2000`, `"capacityMl":4000`, "cw.sense.liquid_temp", "cw.op.poach", `"emergencyStop":"both"`, `"unattendedOps":[]`} {
			if !strings.Contains(manifest, want) {
				t.Errorf("no %s in %s", want, manifest)
			}
		}
		before := a.Status()
		b.Halt()
		time.Sleep(5 * time.Second)
		if _, err := a.Manifest(t.Context()); err == nil || before != (hardware.Status{Online: true, Simulated: true}) || a.Status().Online {
			t.Errorf("%+v before the boxes fell silent, then %+v and %v", before, a.Status(), err)
		}
	})
}

func TestCheckFindsWhatIsWrongWithoutHeating(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		check := func(want string, oldNew ...string) {
			t.Helper()
			findings := appliance(b, oldNew...).Check(t.Context())
			if last := findings[len(findings)-1]; !strings.Contains(last.Detail, want) || last.OK != (want == "°C") {
				t.Errorf("%v: got %+v, want %s", oldNew, findings, want)
			}
		}
		b.Expect("POST "+b.Controller+"/ports/write", `{"port":"AO1","value":100}`, 200)
		check("°C")
		check("heater: ao1.read is not an output", "ao1.write", "ao1.read")
		check("stopButton: ao1.read has type number", "di1.read", "ao1.read")
		check("probe: controller.sensor has no capability", "ai1.read", "ai2.read")
		check("share the heater's box", "controller.sensor", "plant.sensor")
		check("reports no heater", `"plant"`, `"controller"`)
		check("which no kitchen gives", `"ai1.read"`, `"ai1.read","scale":100`)
		check("out of range for stirrer", "0.5", "1000000")
		b.Expect("POST "+b.PatchPanel+"/wires/stop-button/cut", "", 200)
		check("no signal from the stop button")
		if on := b.Truth().HeatOn; len(on) > 0 {
			t.Errorf("heat was on %v", on)
		}
	})
}

func TestBadWiringNamesItsPlace(t *testing.T) {
	for want, oldNew := range map[string][]string{
		"no such member":      {"stopButton", "stopbutton"},
		"an address":          {"http://", ""},
		"same capability":     {"freq1.write", "ao1.write"},
		`needs a "resourceId`: {"controller.relay", ""},
		"over 0":              {"0.5", "0"},
	} {
		_, err := gateway.New(wiring("http://127.0.0.1:1", oldNew...), new(benchtest.Network).Client())
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "bench.json:1:") {
			t.Errorf("%v: %v", oldNew, err)
		}
	}
}

func TestAWiringMayHaveNotes(t *testing.T) {
	appliance, err := gateway.New(wiring("http://127.0.0.1:1", `"hz"`, `"x-note":"slow","hz"`), new(benchtest.Network).Client())
	if err != nil || appliance.Close() != nil {
		t.Error(err)
	}
}

func TestTheExampleIsTheStandardBench(t *testing.T) {
	example := must(document.Parse("example", must(os.ReadFile("../../../examples/hardware/bench.json"))))
	if want := wiring("http://127.0.0.1:7890"); example.Hash() != want.Hash() {
		t.Errorf("it should be %s", want.Bytes())
	}
}
