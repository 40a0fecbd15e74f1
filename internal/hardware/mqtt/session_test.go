package mqtt_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
)

func TestEveryBreakLeavesHeatOff(t *testing.T) {
	for _, example := range examples {
		for name, c := range map[string]struct {
			strike func(*rig)
			within time.Duration
		}{
			"last will":         {func(r *rig) { r.Drop() }, device.HeatLease},
			"commands held up":  {func(r *rig) { r.Stalled = true }, device.HeatLease},
			"probe is null":     {func(r *rig) { r.Reading = "null" }, time.Second + period},
			"probe falls quiet": {func(r *rig) { r.Mute = true }, 2*time.Second + period},
		} {
			bubble(t, example+"/"+name, func(t *testing.T) {
				r := inMemory(t, example).open().light()
				struck := time.Now()
				r.Do(func() { c.strike(r) })
				var refused error
				for i := 0; i < 20 && refused == nil; i++ {
					refused = r.heat(1, period)
				}
				if time.Sleep(time.Second); refused == nil {
					t.Error("no order fails")
				}
				r.offWithin(struck, c.within)
			})
		}
	}
}

func TestCommandsThatComeLate(t *testing.T) {
	for _, example := range examples {
		for _, hubLives := range []bool{true, false} {
			bubble(t, example, func(t *testing.T) {
				r := inMemory(t, example).open().light()
				r.Do(func() { r.Stalled = true })
				if _ = r.heat(1, 2*period); hubLives {
					_ = r.heat(1, 2*time.Second)
				}
				time.Sleep(time.Minute)
				r.Do(func() { r.Stalled = false })
				time.Sleep(time.Minute)

				// Only a device that is told when a command expires can pass it over.
				var longest time.Duration
				if example == "tasmota" && !hubLives {
					longest = 900 * time.Millisecond
				}
				for _, late := range r.spans()[1:] {
					if example == "esphome" || late.To.IsZero() || late.To.Sub(late.From) > longest {
						t.Errorf("with the hub alive %v, late commands gave heat %v", hubLives, late)
					}
				}
			})
		}
	}
}

func TestNothingIsKeptForADeviceThatWasAway(t *testing.T) {
	bubble(t, "with a session that it asks to keep", func(t *testing.T) {
		r := inMemory(t, "esphome").open().light()
		var heard int
		r.Do(func() { r.Drop(); heard = r.Heard })
		_ = r.session.Heat(t.Context(), device.Heat{Station: "hob", Power: 1, Until: time.Now().Add(time.Second)})
		time.Sleep(10 * time.Second)
		r.Do(func() { heard = r.Heard - heard })
		if heard != 0 || !r.appliance.Status().Online {
			t.Errorf("it came back as %+v, and heard %d commands", r.appliance.Status(), heard)
		}
	})
}

func TestADeviceThatWasAwayGetsNoMoreHeatInThatRun(t *testing.T) {
	bubble(t, "however soon it is back", func(t *testing.T) {
		r := inMemory(t, "esphome").open().light()
		r.Do(r.Drop)
		if time.Sleep(2 * time.Second); !r.appliance.Status().Online || r.heat(1, time.Second) == nil || r.Heating() {
			t.Errorf("it is %+v, and heating is %v", r.appliance.Status(), r.Heating())
		}
		_ = r.session.Close()
		r.open().light()
	})
}

func TestATimerThatIsTakenAwayEndsTheHeat(t *testing.T) {
	bubble(t, "PulseTime1 0", func(t *testing.T) {
		r := inMemory(t, "tasmota").open().light()
		struck := time.Now()
		r.Do(func() {
			r.tasmota.PulseTime = 0
			r.Say("stat/cooker/RESULT", `{"PulseTime1":{"Set":0,"Remaining":0}}`, false)
		})
		if err := r.heat(1, time.Second); err == nil || !strings.Contains(err.Error(), "no off timer") {
			t.Error(err)
		}
		r.offWithin(struck, period)
	})
}

func TestPowerBecomesTimeWithoutChatter(t *testing.T) {
	const length, cycle = 2 * time.Minute, 20 * time.Second
	for name, powers := range map[string][]float64{"little": {0.03}, "half": {0.5}, "most": {0.9}, "wavering at the top": {1, 0.96}, "flickering": {0, 1}} {
		bubble(t, name, func(t *testing.T) {
			r := inMemory(t, "tasmota").open()
			var granted, given time.Duration
			for i := range int(length / period) {
				power := powers[i%len(powers)]
				if granted += time.Duration(power * float64(period)); r.heat(power, period) != nil {
					t.Fatal("an order failed")
				}
			}
			_ = r.session.Close()
			spans := r.spans()
			for i, s := range spans {
				if given += s.To.Sub(s.From); i > 0 && s.From.Sub(spans[i-1].From) < cycle {
					t.Fatalf("switched on at %v and again at %v", spans[i-1].From, s.From)
				}
			}
			// "Off" is always at once, so a demand that flickers to 0 gets less than it asks.
			if given > granted+time.Second || given < granted-cycle && powers[0] != 0 {
				t.Errorf("%v of heat for %v granted", given, granted)
			}
			if kWh := given.Hours() * 0.32; math.Abs(r.frame.EnergyKWh-kWh) > 0.003 {
				t.Errorf("the meter shows %.4f kWh for %.4f", r.frame.EnergyKWh, kWh)
			}
		})
	}
}

func TestOnlyANumberIsAValue(t *testing.T) {
	for _, example := range examples {
		bubble(t, example, func(t *testing.T) {
			r := inMemory(t, example).open()
			for _, text := range []string{"null", "nan", "NaN", "Inf", "1e999", "0x1p4", `"21.5"`, `""`, "true", "[21]", "21,5", "21 °C", " ", strings.Repeat("1", 1<<15)} {
				r.Do(func() { r.Reading = text })
				time.Sleep(time.Second + period)
				if s := r.read().Samples; len(s) != 1 || s[0].Text == "" || !math.IsNaN(s[0].Value) {
					t.Errorf("%.20s gives %+v", text, s)
				}
			}
		})
	}
}

func TestScaleAndUnit(t *testing.T) {
	bubble(t, "tenths of a degree Fahrenheit", func(t *testing.T) {
		r := inMemory(t, "esphome", `"unit": "degC"`, `"unit": "degF", "scale": 0.1, "offset": -1`)
		r.Do(func() { r.Reading = "1590" })
		if s := r.open().read().Samples; math.Abs(s[0].Value-70) > 1e-9 {
			t.Errorf("%+v", s)
		}
	})
}

func TestSignalsStayUntilTheyAreRead(t *testing.T) {
	bubble(t, "smoke and stop", func(t *testing.T) {
		r := inMemory(t, "esphome").open()
		signal := func(on bool) {
			r.Do(func() {
				r.esphome.Smoke, r.esphome.Stop = on, on
				r.esphome.Report(r.Plug)
			})
			time.Sleep(2 * time.Second)
		}
		expect := func(on bool, when string) {
			if f := r.read(); f.Fire != on || f.StopButton != on {
				t.Errorf("%s: %+v", when, f)
			}
		}
		signal(true)
		signal(false)
		expect(true, "over, and not yet read")
		expect(false, "over and read")
		signal(true)
		expect(true, "sounding")
		expect(true, "still sounding")
	})
}

// sensors is a second device for the Tasmota example.
const sensors = `"devices": [{"name": "ceiling", "passwordEnv": "COOKWALA_PLUG_PASSWORD",
	"availability": {"topic": "ceiling/status", "on": "up", "off": "down"},
	"KIND": {"topic": "ceiling/state", "on": "1", "off": "0", "silentSeconds": 60}},`

func withSensor(t *testing.T, kind string) (r *rig, ceiling *plugtest.Client) {
	r = inMemory(t, "tasmota", `"devices": [`, strings.Replace(sensors, "KIND", kind, 1))
	ceiling = must(plugtest.Connect(must(r.dial()), plugtest.Hello{ID: "c", Username: "ceiling", Password: plugtest.Password, WillTopic: "ceiling/status", Will: "down"}))
	time.Sleep(time.Second)
	_ = ceiling.Publish("ceiling/status", "up", true)
	_ = ceiling.Publish("ceiling/state", "0", true)
	return r, ceiling
}

func TestAnAlarmThatIsNotSensingEndsTheHeat(t *testing.T) {
	for _, kind := range []string{"smoke", "co", "gas"} {
		for name, strike := range map[string]func(*rig, *plugtest.Client){
			"offline":    func(_ *rig, c *plugtest.Client) { _ = c.Close() },
			"silent":     func(r *rig, _ *plugtest.Client) { _ = r.heat(1, time.Minute) },
			"unreadable": func(_ *rig, c *plugtest.Client) { _ = c.Publish("ceiling/state", "fault", false) },
		} {
			bubble(t, kind+"/"+name, func(t *testing.T) {
				r, ceiling := withSensor(t, kind)
				r.open().light()
				if strike(r, ceiling); r.heat(1, 2*period) == nil || r.Heating() {
					t.Error("heat goes on")
				}
				_ = r.session.Close()
				if _, err := r.appliance.Open(t.Context()); err == nil || !strings.Contains(err.Error(), "ceiling") {
					t.Errorf("the next run: %v", err)
				}
			})
		}
	}
}

func TestPresenceLapses(t *testing.T) {
	bubble(t, "and heat does not depend on its sensor", func(t *testing.T) {
		r, ceiling := withSensor(t, "presence")
		for _, step := range []struct {
			say     string
			after   time.Duration
			present bool
		}{{"0", time.Second, false}, {"1", 59 * time.Second, true}, {"1", 61 * time.Second, false}, {"1", time.Second, true}} {
			_ = ceiling.Publish("ceiling/state", step.say, false)
			if time.Sleep(step.after); r.appliance.Status().Present != step.present {
				t.Errorf("wrong after %+v", step)
			}
		}
		_ = ceiling.Close()
		if r.open().light().appliance.Status().Present {
			t.Error("a sensor that is offline sees somebody")
		}
	})
}

func TestACutOffIsHeldUnderItsOwnTimer(t *testing.T) {
	// The ESPHome device stands in as the second relay.
	const master = `"devices": [{"name": "hot-plate", "passwordEnv": "COOKWALA_PLUG_PASSWORD",
		"availability": {"topic": "hot-plate/status", "on": "online", "off": "offline"},
		"cutOff": {"topic": "hot-plate/heat", "on": "{until}", "off": "off", "clock": {"topic": "hot-plate/report", "path": "/ms"},
			"state": {"topic": "hot-plate/report", "path": "/relay", "on": "true", "off": "false"},
			"offTimer": {"topic": "hot-plate/report", "path": "/timerMs", "scale": 0.001},
			"powersUpOff": [{"topic": "hot-plate/report", "path": "/powersUpOff", "is": "true"}]}},`
	bubble(t, "closed while orders come", func(t *testing.T) {
		r := inMemory(t, "tasmota", `"devices": [`, master)
		cutOff := plugtest.Start(t, r.esphome, r.dial)
		if _ = r.open().heat(0, time.Second); !cutOff.Heating() || r.Heating() {
			t.Error("an order for no heat should close the cut-off alone")
		}
		if time.Sleep(device.HeatLease - period); cutOff.Heating() {
			t.Error("closed with no orders")
		}
		if r.light(); r.session.CutOff(t.Context()) != nil || r.heat(1, time.Second) != nil || cutOff.Heating() || r.Heating() {
			t.Error("closed after the cut-off")
		}
	})
}

func TestARelayThatSaysOnWhenToldOffEndsTheRun(t *testing.T) {
	bubble(t, "before any meter could", func(t *testing.T) {
		r := inMemory(t, "tasmota").open()
		r.Do(func() { r.tasmota.Locked = true })
		if err := r.heat(1, time.Second); err != nil {
			t.Fatal(err)
		}
		if err := r.heat(0, 4*time.Second); err == nil || !strings.Contains(err.Error(), "says that it is on") {
			t.Errorf("got %v", err)
		}
	})
}
