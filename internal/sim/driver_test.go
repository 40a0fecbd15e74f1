package sim_test

import (
	"math"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim"
)

// The meter shows for how long the element was really on, wherever the end of
// the lease falls among the simulator's steps.
func TestHeatLeaseLapses(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct{ asked, firstStep, want time.Duration }{
		{time.Hour, 0, time.Second},
		{time.Hour, 100 * ms, time.Second},
		{time.Hour, 999 * ms, time.Second},
		{600 * ms, 0, 600 * ms},
		{-time.Hour, 0, 0},
	} {
		b := waterOnHob(t, 1, 1000, device.LidOff)
		b.heat.Power = 1
		b.run(time.Second)
		watts := b.joules()

		b.must(b.Heat(t.Context(), device.Heat{Station: hob.ID, Power: 1, Until: b.Now().Add(c.asked)}))
		b.Advance(c.firstStep)
		b.Advance(time.Minute)
		near(t, "seconds of heat", b.joules()/watts-1, c.want.Seconds(), 1e-9)
		if b.Truth().Heating {
			t.Errorf("%+v: still heating", c)
		}
	}
}

func TestHeatWithOnlyAStationMeansOff(t *testing.T) {
	b := waterOnHob(t, 1, 1000, device.LidOff)
	b.heat.Power = 1
	on := b.run(period).Heating
	b.must(b.Heat(t.Context(), device.Heat{Station: hob.ID}))
	if !on || b.Truth().Heating {
		t.Errorf("heating before: %v, and after: %v", on, b.Truth().Heating)
	}
}

func TestMotionLeaseLapses(t *testing.T) {
	b := waterOnHob(t, 1, 1000, device.LidOff)
	b.Advance(device.MotionLease - time.Millisecond)
	before := b.Truth().Moving
	b.Advance(time.Millisecond)
	if !before || b.Truth().Moving {
		t.Errorf("moving just before the lease ends: %v, and as it ends: %v", before, b.Truth().Moving)
	}

	// Loading takes 3 s, which is six leases however much time lies between them.
	for lease := 2; lease <= 6; lease++ {
		if b.read().TaskDone {
			t.Fatalf("done before lease %d", lease)
		}
		b.renew()
		b.Advance(device.MotionLease - time.Millisecond)
		b.Advance(time.Minute)
	}
	if !b.read().TaskDone {
		t.Error("not done after six leases")
	}

	b.renew()
	b.must(b.Work(t.Context(), device.Work{}))
	if b.Truth().Moving {
		t.Error("the zero Work did not halt")
	}
}

func TestTaskIsTakenUpOnceAndOnlyUnderALease(t *testing.T) {
	b := newRig(t, 1, stock("water", water, 1000, 20))
	lease := start.Add(time.Hour)
	for _, c := range []struct {
		why    string
		id     int
		until  time.Time
		wantID int
		wantG  float64
	}{
		{"without a lease", 2, time.Time{}, 0, 0},
		{"with one", 2, lease, 2, 500},
		{"repeated", 2, lease, 2, 500},
		{"overtaken", 1, lease, 2, 500},
		{"the next, with half of what is left", 3, lease, 3, 250},
	} {
		task := device.Task{ID: c.id, Station: counter, Cookware: bowl, Inputs: []device.Portion{{Lot: "water", Share: 0.5}}, Output: "half"}
		b.must(b.Work(t.Context(), device.Work{Task: &task, Until: c.until}))
		if id, grams := b.read().Task, b.Truth().Grams; id != c.wantID || grams != c.wantG {
			t.Errorf("%s: task %d with %v g", c.why, id, grams)
		}
	}
}

func TestBadHeatIsRefused(t *testing.T) {
	for name, heat := range map[string]device.Heat{
		"too much power":    {Station: oven.ID, Power: 1.5, SetpointC: 180},
		"negative power":    {Station: oven.ID, Power: -0.1},
		"no power number":   {Station: oven.ID, Power: math.NaN()},
		"no setting number": {Station: oven.ID, Power: 1, SetpointC: math.NaN()},
		"endless setting":   {Station: oven.ID, Power: 1, SetpointC: math.Inf(1)},
		"unknown station":   {Station: "kiln", Power: 1},
		"no heater":         {Station: counter.ID, Power: 1},
	} {
		b := newRig(t, 1)
		b.put(counter, device.LidOff, "tray")
		b.put(oven, device.LidOff, "tray")
		heat.Until = start.Add(time.Second)
		err := b.Heat(t.Context(), heat)
		b.Advance(time.Second)
		if err == nil || b.joules() != 0 {
			t.Errorf("%s: error %v, and %v J used", name, err, b.joules())
		}
	}
}

func TestCookwareWithoutASizeIsRefused(t *testing.T) {
	b := newRig(t, 1)
	err := b.Work(t.Context(), device.Work{Task: &device.Task{ID: 1, Station: hob}, Until: start.Add(time.Second)})
	if err == nil || b.TaskID() != 0 || b.Truth().Moving {
		t.Errorf("error %v, with %+v", err, b.Truth())
	}
}

func TestCutOffOutlastsEveryLease(t *testing.T) {
	for _, station := range []device.Station{hob, oven} {
		b := newRig(t, 1)
		b.put(station, device.LidOff, "pan")
		b.heat.Power, b.heat.SetpointC = 1, 200
		b.run(10 * time.Second)
		used := b.joules()
		b.must(b.CutOff(t.Context()))
		if b.run(time.Minute).Heating || used == 0 || b.joules() != used {
			t.Errorf("%s: %v J before the cut-off, %v J a minute after", station.ID, used, b.joules())
		}
	}
}

func underPressure(t *testing.T) *rig {
	b := waterOnHob(t, 1, 1000, device.LidSealed)
	b.heat.Power = 1
	b.until(above(120))
	b.heat.Power = 0
	return b
}

func TestLidStaysLockedUnderPressure(t *testing.T) {
	b := underPressure(t)
	b.work.Lid = device.LidOff
	if now := b.run(time.Second); !b.read().LidLocked || now.GaugeKPa < 90 {
		t.Fatalf("the lid came off: %+v", now)
	}
	b.put(counter, device.LidOff, "water")
	var lastKPa float64
	b.until(func(now sim.Truth) bool {
		if now.Task.ID == 1 {
			lastKPa = now.GaugeKPa
		}
		return now.Task.ID == 2
	})
	near(t, "pressure when the next task could start", lastKPa, 2, 0.05)
	if b.read().LidLocked {
		t.Error("still locked")
	}
}

func TestVentingTradesWaterForTime(t *testing.T) {
	unlocked := func(now sim.Truth) bool { return now.GaugeKPa <= 2 }
	natural, quick := underPressure(t), underPressure(t)
	quick.work.Vent = true
	if slow, fast := natural.until(unlocked), quick.until(unlocked); fast > slow/10 {
		t.Errorf("%.0f s with the vent open and %.0f s with it shut", fast, slow)
	}
	near(t, "grams with the vent shut", natural.Truth().Grams, 1000, 1e-6)
	// The water's and the pan's 20 °C of surplus become steam, as does what the element still holds.
	flashG := 1000 * ((waterJPerKgK+panJPerK)*20 + intoPanW*hobLagS) / steamJPerKg
	near(t, "grams of steam", 1000-quick.Truth().Grams, flashG, 0.1*flashG)
}

func TestVentShutsWhenMotionLapses(t *testing.T) {
	b := underPressure(t)
	b.work.Vent = true
	b.renew()
	b.Advance(device.MotionLease)
	grams := b.Truth().Grams
	b.Advance(time.Minute)
	if after := b.Truth().Grams; grams == 1000 || after != grams {
		t.Errorf("%.1f g as the lease ended, %.1f g a minute later", grams, after)
	}
}

func TestSmokeAlarm(t *testing.T) {
	for name, c := range map[string]struct {
		contents sim.Stock
		soundsC  float64
		of       func(sim.Truth) float64
	}{
		"oil":      {stock("food", oil, 500, 20), 275, func(now sim.Truth) float64 { return now.OilC }},
		"dry food": {stock("food", rice, 100, 20), 360, func(now sim.Truth) float64 { return now.PanC }},
	} {
		b := newRig(t, 1, c.contents)
		b.put(hob, device.LidOff, "food")
		b.heat.Power = 1
		b.until(func(sim.Truth) bool { return b.read().Fire })
		near(t, name, c.of(b.Truth()), c.soundsC, 1)
		b.heat.Power = 0
		if b.run(time.Hour); !b.read().Fire {
			t.Errorf("%s: the alarm cleared itself", name)
		}
	}

	b := waterOnHob(t, 1, 2000, device.LidOff)
	b.heat.Power = 1
	if b.run(20 * time.Minute); b.read().Fire {
		t.Error("boiling water set off the alarm")
	}
}

func TestStopButtonStaysDown(t *testing.T) {
	b := waterOnHob(t, 1, 1000, device.LidOff)
	before := b.read().StopButton
	b.PressStop()
	if b.run(time.Minute); before || !b.read().StopButton {
		t.Errorf("down before: %v, and a minute after: %v", before, b.read().StopButton)
	}
}
