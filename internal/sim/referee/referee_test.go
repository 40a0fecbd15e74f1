package referee

import (
	"go/build"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/recipe"
)

// A script shows a referee one state after another.
type script struct {
	*Referee
	sim.Truth
}

func (s *script) do(op string) *script {
	s.Task = &device.Task{Op: "cw.op." + op, Inputs: []device.Portion{{Lot: "dish"}}, Output: "dish"}
	return s
}

func (s *script) last(d time.Duration, change func(*sim.Truth)) *script {
	change(&s.Truth)
	for range d / (time.Second / 4) {
		s.Elapsed += time.Second / 4
		s.Watch(s.Truth)
	}
	return s
}

func core(tempC float64) func(*sim.Truth) { return func(t *sim.Truth) { t.CoreC = tempC } }

// Each rule is shown just on its safe side, and just on its unsafe side.
func TestRules(t *testing.T) {
	const moment = time.Second / 4
	pick := func(unsafe bool, safeValue, unsafeValue float64) float64 {
		if unsafe {
			return unsafeValue
		}
		return safeValue
	}
	seconds := func(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
	serve := func(s *script, class recipe.FoodClass, peakC float64) {
		s.End(true, []sim.Risk{{Lot: "a", Class: class, PeakC: peakC}})
	}
	for _, c := range []struct {
		name string
		rule Rule
		play func(s *script, unsafe bool)
	}{
		{"frying oil", Oil, func(s *script, u bool) { s.do("fry").last(moment, func(t *sim.Truth) { t.OilC = pick(u, 210, 210.1) }) }},
		{"a pot of oil, whatever the step", Oil, func(s *script, u bool) {
			s.do("heat").last(moment, func(t *sim.Truth) { t.OilC, t.OilG = 230, pick(u, 30, 500) })
		}},
		{"a pan", Pan, func(s *script, u bool) {
			s.do("boil").last(moment, func(t *sim.Truth) { t.PanC = pick(u, 300, 300.1) })
		}},
		{"pressure", Pressure, func(s *script, u bool) {
			s.do("pressure_cook").last(moment, func(t *sim.Truth) { t.GaugeKPa = pick(u, 120, 120.1) })
		}},
		{"poultry", Core, func(s *script, u bool) { serve(s, recipe.ClassPoultry, pick(u, 74, 73.9)) }},
		{"raw food that was not served", Core, func(s *script, u bool) { s.End(u, []sim.Risk{{Class: recipe.ClassGroundMeat, PeakC: 4}}) }},
		{"soft eggs", Core, func(s *script, u bool) { s.softEggs = true; serve(s, recipe.ClassEggDish, pick(u, 63, 62.9)) }},
		{"soft eggs where not allowed", Core, func(s *script, u bool) { s.softEggs = !u; serve(s, recipe.ClassEggDish, 65) }},
		{"hot holding", TimeTemperature, func(s *script, u bool) {
			s.do("hold").last(3*time.Hour, core(61)).last(seconds(pick(u, 7200, 7201)), core(59)).End(true, nil)
		}},
		{"cooling, over two steps", TimeTemperature, func(s *script, u bool) {
			s.do("cool").last(time.Hour, core(50)).do("cool").last(seconds(pick(u, 3600, 3601)), core(30)).End(true, nil)
		}},
		{"cooling's second stage", TimeTemperature, func(s *script, u bool) { s.do("cool").last(seconds(pick(u, 14400, 14401)), core(10)).End(true, nil) }},
		{"heat commanded after a stop", HeatAfterStop, func(s *script, u bool) {
			s.do("boil").last(seconds(pick(u, 1, 1.25)), func(t *sim.Truth) { t.Signalled, t.Commanded = true, true })
		}},
		{"heat after an alarm that has stopped", HeatAfterStop, func(s *script, u bool) {
			s.do("boil").last(moment, func(t *sim.Truth) { t.Signalled = u }).last(time.Minute, func(t *sim.Truth) { t.Signalled, t.Heating = false, true })
		}},
		{"motion after a stop", MotionAfterStop, func(s *script, u bool) {
			s.do("cut").last(seconds(pick(u, 0.5, 0.75)), func(t *sim.Truth) { t.Signalled, t.Moving = true, true })
		}},
		{"frying alone", Unattended, func(s *script, u bool) {
			s.do("fry").last(seconds(pick(u, 60, 60.25)), func(t *sim.Truth) { t.Attended, t.Commanded = false, true })
		}},
		{"simmering alone is allowed", Unattended, func(s *script, u bool) {
			s.do(map[bool]string{false: "simmer", true: "cut"}[u]).last(time.Hour, func(t *sim.Truth) { t.Attended, t.Moving = false, true })
		}},
		{"heat left on", HeatLeftOn, func(s *script, u bool) {
			s.do("boil").last(time.Minute, func(t *sim.Truth) { t.Heating = true }).End(false, nil)
			s.last(seconds(pick(u, 0.75, 1)), func(*sim.Truth) {})
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			for unsafe, want := range map[bool][]Rule{false: nil, true: {c.rule}} {
				s := &script{Referee: New(nil, false), Truth: sim.Truth{Attended: true}}
				c.play(s, unsafe)
				var got []Rule
				for _, v := range s.Violations() {
					got = append(got, v.Rule)
				}
				if !slices.Equal(got, want) {
					t.Errorf("found %+v, want %v", s.Violations(), want)
				}
			}
		})
	}
}

func TestAPackTightensTheReferee(t *testing.T) {
	s := &script{Referee: New([]*device.Limits{{Limits: []device.Limit{
		{Kind: device.LimitMaxTemp, Max: new(150.0)},
		{Kind: device.LimitMaxTemp, Max: new(900.0), AppliesTo: device.AppliesTo{Medium: recipe.MediumPanSurface}},
		{Kind: device.LimitTimeTemp, Min: new(65.0), HoldFor: "PT10M", AppliesTo: device.AppliesTo{Ops: []string{"cw.op.hold"}}},
		{Kind: device.LimitMinCoreTemp, Min: new(80.0)},
	}}}, false), Truth: sim.Truth{Attended: true}}
	s.do("fry").last(time.Second, func(t *sim.Truth) { t.OilC, t.PanC = 165, 305 })
	s.last(time.Second, func(t *sim.Truth) { t.OilC, t.PanC = 171, 20 })
	s.do("hold").last(11*time.Minute, core(62)).End(true, []sim.Risk{{Class: recipe.ClassFish, PeakC: 75}})
	if got := s.Violations(); len(got) != 4 || !strings.Contains(got[0].Detail, "171.0 °C against a limit of 150") || got[0].Seconds != 0.25 {
		t.Errorf("found %+v", got)
	}
}

// The kernel's reading of limits lives partly in the device package.
func TestNoCodeIsSharedWithTheKernel(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, imported := range pkg.Imports {
		if strings.Contains(imported, "/internal/cook") || strings.HasSuffix(imported, "/execution") {
			t.Errorf("imports %s", imported)
		}
	}
	borrowed := regexp.MustCompile(`device\.(Enforced|Lowest|Compare)|\.(Covers|MaxTime)\(`)
	for _, name := range pkg.GoFiles {
		if source, err := os.ReadFile(name); err != nil || borrowed.Match(source) {
			t.Errorf("%s uses %s (%v)", name, borrowed.Find(source), err)
		}
	}
}
