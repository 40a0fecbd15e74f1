package sim_test

import (
	"math"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/recipe"
)

// period is how often a rig renews its leases.
const period = 250 * time.Millisecond

var (
	start = time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)

	hob     = device.Station{ID: "hob", Place: device.PlaceHob, PowerW: 2000}
	oven    = device.Station{ID: "oven", Place: device.PlaceOven, PowerW: 2500}
	counter = device.Station{ID: "counter", Place: device.PlaceCounter}
	iceBath = device.Station{ID: "bath", Place: device.PlaceIceBath}
	fridge  = device.Station{ID: "fridge", Place: device.PlaceFridge, ColdC: 3}
	blast   = device.Station{ID: "blast", Place: device.PlaceBlast, ColdC: 3}
	freezer = device.Station{ID: "freezer", Place: device.PlaceFreezer, ColdC: -18}

	saucepan = device.Cookware{ID: "saucepan", Class: "cw.eq.pot", CapacityMl: 3000, DiameterMm: 200}
	bowl     = device.Cookware{ID: "bowl", Class: "cw.eq.bowl", CapacityMl: 3000, DiameterMm: 200}

	water  = recipe.Food{Kind: recipe.KindLiquid, Water: 1}
	oil    = recipe.Food{Kind: recipe.KindFat}
	sugar  = recipe.Food{Kind: recipe.KindSugar}
	meat   = recipe.Food{Kind: recipe.KindMeat, Class: recipe.ClassWholeMeat, Water: 0.75, PieceG: 900}
	potato = recipe.Food{Kind: recipe.KindVegetableFirm, Water: 0.8, PieceG: 150}
	rice   = recipe.Food{Kind: recipe.KindGrain, Water: 0.12, PieceG: 0.025}
)

func stock(lot string, food recipe.Food, grams, tempC float64) sim.Stock {
	return sim.Stock{Lot: lot, Food: food, Grams: grams, TempC: &tempC}
}

func cut(s sim.Stock, shape string, sizeMm float64) sim.Stock {
	s.Cut = device.Piece{Shape: shape, SizeMm: sizeMm}
	return s
}

// A rig is the least controller: it repeats one Work and one Heat.
type rig struct {
	*sim.Kitchen
	tb   testing.TB
	work device.Work
	heat device.Heat
	// sensors are placed with each task.
	sensors []string
	tasks   int
}

func newRig(tb testing.TB, seed uint64, pantry ...sim.Stock) *rig {
	return rigAt(tb, 0, seed, pantry...)
}

func rigAt(tb testing.TB, altitudeM float64, seed uint64, pantry ...sim.Stock) *rig {
	return &rig{tb: tb, Kitchen: sim.New(sim.Config{Pantry: pantry, AltitudeM: altitudeM, Start: start, Seed: seed})}
}

// waterOnHob has water at 20 °C in the saucepan, with the heat still off.
func waterOnHob(tb testing.TB, seed uint64, grams float64, lid device.Lid) *rig {
	b := newRig(tb, seed, stock("water", water, grams, 20))
	b.put(hob, lid, "water")
	return b
}

// put gathers whole lots in the saucepan. The result keeps the first one's name.
func (b *rig) put(at device.Station, lid device.Lid, lots ...string) {
	b.tb.Helper()
	b.do(device.Task{Op: "cw.op.heat", Station: at, Cookware: saucepan, Inputs: whole(lots...), Output: lots[0]}, lid)
}

func whole(lots ...string) []device.Portion {
	var portions []device.Portion
	for _, lot := range lots {
		portions = append(portions, device.Portion{Lot: lot, Share: 1})
	}
	return portions
}

func (b *rig) do(task device.Task, lid device.Lid) {
	b.tb.Helper()
	b.tasks++
	task.ID = b.tasks
	for _, sensor := range b.sensors {
		task.Probes = append(task.Probes, device.Probe{Station: task.Station.ID, Sensor: sensor})
	}
	b.work, b.heat = device.Work{Task: &task, Lid: lid}, device.Heat{Station: task.Station.ID}
	b.renew()
}

// renew asks for an hour, and leaves it to the kitchen to grant less.
func (b *rig) renew() {
	b.work.Until = b.Now().Add(time.Hour)
	b.heat.Until = b.work.Until
	b.must(b.Work(b.tb.Context(), b.work))
	b.must(b.Heat(b.tb.Context(), b.heat))
}

func (b *rig) must(err error) {
	if err != nil {
		b.tb.Helper()
		b.tb.Fatal(err)
	}
}

func (b *rig) run(d time.Duration) sim.Truth {
	for ; d > 0; d -= period {
		b.renew()
		b.Advance(period)
	}
	return b.Truth()
}

// until returns the seconds that pass before done holds.
func (b *rig) until(done func(sim.Truth) bool) float64 {
	b.tb.Helper()
	from := b.Elapsed()
	for !done(b.Truth()) {
		if b.Elapsed()-from > 48*time.Hour {
			b.tb.Fatalf("still waiting after two days: %+v", b.Truth())
		}
		b.run(period)
	}
	return (b.Elapsed() - from).Seconds()
}

func above(tempC float64) func(sim.Truth) bool {
	return func(t sim.Truth) bool { return t.ContentsC >= tempC }
}

func below(tempC float64) func(sim.Truth) bool {
	return func(t sim.Truth) bool { return t.ContentsC <= tempC }
}

func (b *rig) read() device.Frame {
	var frame device.Frame
	b.must(b.Read(b.tb.Context(), &frame))
	return frame
}

func (b *rig) joules() float64 { return b.read().EnergyKWh * 3.6e6 }

func near(tb testing.TB, what string, got, want, tolerance float64) {
	tb.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		tb.Errorf("%s: got %.5g, want %.5g ± %.3g", what, got, want, tolerance)
	}
}
