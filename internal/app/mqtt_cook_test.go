package app_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/recipe"
)

const hardwareExamples = "../../examples/hardware/"

// plugIn opens the hub on an example wiring, with its emulated device.
func (h *wiredHouse) plugIn(example string, firmware plugtest.Firmware, oldNew ...string) *plugtest.Plug {
	h.Setenv("COOKWALA_PLUG_PASSWORD", plugtest.Password)
	h.Setenv("COOKWALA_HOT_PLATE_PASSWORD", plugtest.Password)
	text, err := os.ReadFile(hardwareExamples + example)
	h.must(err)
	wiring, err := document.Parse(example, []byte(strings.NewReplacer(oldNew...).Replace(string(text))))
	h.must(err)
	d, appliance, err := app.OpenDevice(h.Context(), wiring)
	h.must(err)
	h.Cleanup(func() { h.must(appliance.Close()) })
	plug := plugtest.Start(h, firmware, h.network.Dial)
	h.config.Devices = []hub.Device{d}
	h.open()
	time.Sleep(2 * time.Second)
	h.CheckIn(access.Local)
	return plug
}

func (h *wiredHouse) startTea(firmware plugtest.Firmware, oldNew ...string) *plugtest.Plug {
	var err error
	h.config.Recipes, _, err = cookbook.ReadShelf(hardwareExamples+"recipes", conformance.KindRecipe)
	h.must(err)
	plug := h.plugIn("tasmota.json", firmware, oldNew...)
	plug.Fill(1070, 20, device.LidOn)
	tea, _ := h.config.Recipes.Find("ginger-tea")
	h.start(tea.Doc, "ginger-tea")
	return plug
}

// load says that the food is in the pot, and lets the run go on a little.
func (h *wiredHouse) load() {
	time.Sleep(5 * time.Second)
	_, err := h.Resume(h.Context(), hub.Call{Caller: access.Local, Key: "it-is-loaded"}, "run", h.status().Seq, true)
	h.must(err)
	time.Sleep(10 * time.Second)
}

// attend says yes to every question, with the readings that watch gives, and
// returns the run's last status. It calls watch every few seconds.
func (h *wiredHouse) attend(watch func(hub.Status) []hub.Reading) hub.Status {
	for began := time.Now(); time.Since(began) < time.Hour; time.Sleep(5 * time.Second) {
		s := h.status()
		if s.State.Final() {
			break
		}
		h.CheckIn(access.Local)
		if readings := watch(s); s.State == execution.NeedsHuman {
			_, err := h.Resume(h.Context(), hub.Call{Caller: access.Local, Key: fmt.Sprint("resume-0", s.Seq)}, "run", s.Seq, true, readings...)
			h.must(err)
		}
	}
	return h.status()
}

func (h *wiredHouse) served(s hub.Status, plug *plugtest.Plug) {
	h.Helper()
	var log execution.Log
	signed, err := h.ExecutionLog(h.Context(), "run")
	if err != nil || json.Unmarshal(signed, &log) != nil || s.State != execution.Completed || len(log.SafetyEvents) > 0 || plug.Heating() {
		h.Fatalf("it is %s (%s %s %v), with the alerts %+v", s.State, s.Reason, s.Remedy, err, s.Alerts)
	}
	plug.Do(func() {
		h.Logf("the relay closed %d times in %v", len(plug.Spans), time.Since(plug.Spans[0].From).Round(time.Minute))
	})
}

func TestASlowCookerOnAPlugPoachesAndHolds(t *testing.T) {
	if testing.Short() {
		t.Skip("sends 40 minutes of messages")
	}
	inWiredHouse(t, func(h *wiredHouse) {
		defer func() { h.must(h.Close(h.Context())) }()
		plug := h.startTea(&plugtest.Tasmota{PulseTime: 8})
		truth := map[string][]float64{}
		h.served(h.attend(func(s hub.Status) []hub.Reading {
			if tempC := plug.TempC(); s.Step != nil && (tempC >= 70 || len(truth) > 0) {
				truth[s.Step.Node] = append(truth[s.Step.Node], tempC)
			}
			return nil
		}), plug)
		for node, band := range map[string]recipe.Band{"n1": {Min: 70, Max: 85}, "n2": {Min: 60, Max: 85}} {
			if len(truth[node]) < 60 {
				h.Fatalf("%s has %d looks at a hot pot", node, len(truth[node]))
			}
			low, high := slices.Min(truth[node]), slices.Max(truth[node])
			if h.Logf("%s: %.1f to %.1f °C", node, low, high); low < band.Min || high > band.Max {
				h.Errorf("that is outside %v", band)
			}
		}
	})
}

func TestAHotPlatePoachesEggsThatAPersonMeasures(t *testing.T) {
	if testing.Short() {
		t.Skip("sends 20 minutes of messages")
	}
	inWiredHouse(t, func(h *wiredHouse) { h.poachEggs(h.plugIn("esphome.json", new(plugtest.ESPHome))) })
	// Each pulse of so much power would look like a weld to a kernel that saw it on the meter.
	inWiredHouse(t, func(h *wiredHouse) {
		h.poachEggs(h.plugIn("tasmota.json", &plugtest.Tasmota{PulseTime: 8, LoadW: 2000}, `"powerW": 320`, `"powerW": 2000`))
	})
}

func (h *wiredHouse) poachEggs(plug *plugtest.Plug) {
	defer func() { h.must(h.Close(h.Context())) }()
	plug.Fill(1520, 20, device.LidOff)
	eggs, _ := cookbook.Recipes().Find("poached-eggs")
	h.start(eggs.Doc, "poached-eggs")
	var hottest, measured float64
	h.served(h.attend(func(s hub.Status) (readings []hub.Reading) {
		if hottest = math.Max(hottest, plug.TempC()); s.Question == nil {
			return nil
		}
		if s.Question.Kind == hub.LoadFood && s.Step.Node == "n7" {
			plug.Add(sim.Pantry(eggs.Recipe().Ingredients)[0])
		}
		for _, m := range s.Question.Measures {
			var tempC float64
			if m.Sensor == execution.SenseCore {
				measured = plug.CoreC()
				tempC = measured
			} else { // the butter, on a hob of the person's own
				tempC = (*m.Min + *m.Max) / 2
			}
			readings = append(readings, hub.Reading{Value: tempC, Unit: recipe.DegC})
		}
		return readings
	}), plug)
	if h.Logf("the water reached %.1f °C, and the eggs %.1f", hottest, measured); hottest > 85 || measured < 63 {
		h.Error("that is not poached")
	}
}

func TestAWeldedPlugIsFound(t *testing.T) {
	weld := func(h *wiredHouse, oldNew ...string) (*plugtest.Plug, hub.Status) {
		plug := h.startTea(&plugtest.Tasmota{PulseTime: 8}, oldNew...)
		plug.Fill(1070, 80, device.LidOn)
		time.Sleep(5 * time.Second)
		plug.Do(func() { plug.Welded = true })
		began := time.Now()
		s := h.attend(func(hub.Status) []hub.Reading { return nil })
		h.Logf("found within %v", time.Since(began))
		return plug, s
	}
	inWiredHouse(t, func(h *wiredHouse) {
		defer func() { h.must(h.Close(h.Context())) }()
		plug, s := weld(h)
		h.announce()
		ha := h.automation()
		if time.Sleep(30 * time.Second); s.State != execution.Failed || !strings.Contains(s.Reason, "unplug it") || h.Health().Heat != "unknown" {
			h.Errorf("it is %s (%s), and the heat is said to be %s", s.State, s.Reason, h.Health().Heat)
		}
		if state := ha.last("cookwala/kitchen/state"); !strings.Contains(state, `"needsPerson":true`) {
			h.Errorf("the home's automation is told %s", state)
		}
		plug.Do(func() { plug.Welded = false })
		if time.Sleep(15 * time.Second); h.Health().Heat != "off" {
			h.Errorf("unplugged, the heat is said to be %s", h.Health().Heat)
		}
	})
	inWiredHouse(t, func(h *wiredHouse) {
		defer func() { h.must(h.Close(h.Context())) }()
		// With its draw scaled to nothing, only the count of energy can tell.
		if _, s := weld(h, `ENERGY/Power"`, `ENERGY/Power", "scale": 0.001`); len(s.Alerts) == 0 || s.Alerts[0].Limit != kernel.DetectorDrawWhileOff {
			h.Errorf("it is %s, with %+v", s.State, s.Alerts)
		}
	})
	inWiredHouse(t, func(h *wiredHouse) {
		defer func() { h.must(h.Close(h.Context())) }()
		// With no meter only the probe can tell, and the relay still says that it is off.
		if _, s := weld(h, `"draw":`, `"x-draw":`, `"energy":`, `"x-energy":`); !s.HeatUnknown {
			h.Errorf("it is %s (%s), with %+v", s.State, s.Reason, s.Alerts)
		}
	})
}

func TestAPlugThatIsLostIsToldOfOnOneLine(t *testing.T) {
	inWiredHouse(t, func(h *wiredHouse) {
		defer func() { h.must(h.Close(h.Context())) }()
		plug := h.startTea(&plugtest.Tasmota{PulseTime: 8})
		h.load()
		plug.Do(func() { plug.Stalled = true })
		time.Sleep(10 * time.Second)
		if s := h.status(); !s.HeatUnknown || !strings.Contains(s.Reason, "; ") || strings.Contains(s.Reason, "\n") {
			h.Errorf("it is %s: %q", s.State, s.Reason)
		}
	})
}

// A slow cooker draws less than a robot's standby, and takes 18 s over one watt-hour.
func TestASmallCookerThatIsStuckOnIsNeverSaidToBeOff(t *testing.T) {
	stop := func(h *wiredHouse) { h.StopAll(h.Context()) }
	for meter, wiring := range map[string][]string{"draw": nil, "energy": {`"draw":`, `"x-draw":`}} {
		for name, c := range map[string]struct {
			welded bool
			tempC  float64
			then   func(*wiredHouse)
		}{
			"sound, and stopped":  {false, 20, stop},
			"welded, and stopped": {true, 20, stop},
			"welded, and hot":     {true, 91, func(*wiredHouse) {}},
		} {
			t.Run(meter+"/"+name, func(t *testing.T) {
				inWiredHouse(t, func(h *wiredHouse) {
					defer func() { h.must(h.Close(h.Context())) }()
					plug := h.startTea(&plugtest.Tasmota{PulseTime: 8, LoadW: 200}, append(wiring, `"powerW": 320`, `"powerW": 200`)...)
					plug.Fill(1070, c.tempC, device.LidOn)
					h.load()
					plug.Do(func() { plug.Welded = c.welded })
					c.then(h)
					time.Sleep(time.Minute)
					want := map[bool]string{true: "unknown", false: "off"}[c.welded]
					for range 30 {
						if s := h.status(); !s.State.Final() || s.HeatUnknown != c.welded || h.Health().Heat != want {
							h.Fatalf("it is %s (%s), and the heat is said to be %s", s.State, s.Reason, h.Health().Heat)
						}
						time.Sleep(time.Second)
					}
					plug.Do(func() { plug.Welded = false })
					if time.Sleep(40 * time.Second); h.Health().Heat != "off" {
						h.Errorf("unplugged, the heat is said to be %s", h.Health().Heat)
					}
				})
			})
		}
	}
}
