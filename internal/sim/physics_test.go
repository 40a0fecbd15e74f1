package sim_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/testsuite"
	"github.com/cookwala/cookwala/recipe"
)

func TestTwiceTheWaterTakesLonger(t *testing.T) {
	toBoil := func(grams float64) float64 {
		b := waterOnHob(t, 1, grams, device.LidOn)
		b.heat.Power = 1
		return b.until(above(99.5))
	}
	// Less than twice as long, since the pan is the same.
	near(t, "ratio", toBoil(2000)/toBoil(1000), (2*waterJPerKgK+panJPerK)/(waterJPerKgK+panJPerK), 0.1)
}

func TestBoilingPlateauFallsWithAltitude(t *testing.T) {
	for altitudeM, boilingC := range map[float64]float64{0: 100, 1000: 96.7, 2000: 93.4, 3000: 90, 4000: 86.6} {
		b := rigAt(t, altitudeM, 1, stock("water", water, 1000, 20))
		b.put(hob, device.LidOff, "water")
		b.heat.Power = 1
		near(t, "at full power", b.run(6*time.Minute).ContentsC, boilingC, 0.3)
		b.heat.Power = 0.4
		near(t, "at lower power", b.run(6*time.Minute).ContentsC, boilingC, 0.3)
	}
}

func TestPlateauEndsWithTheWater(t *testing.T) {
	b := waterOnHob(t, 1, 200, device.LidOff)
	b.heat.Power = 1
	b.until(above(101))
	near(t, "grams left", b.Truth().Grams, 0, 1)
	if panC := b.run(time.Minute).PanC; panC < 250 {
		t.Errorf("a minute after boiling dry the pan is at %.0f °C", panC)
	}
}

func TestPressureFollowsTheSteamTables(t *testing.T) {
	for altitudeM, airKPa := range map[float64]float64{0: 101.3, 2000: 79.5} {
		b := rigAt(t, altitudeM, 1, stock("water", water, 1000, 20))
		b.put(hob, device.LidSealed, "water")
		b.heat.Power = 0.5
		for _, row := range []struct{ tempC, kPa float64 }{{105, 120.9}, {110, 143.4}, {115, 169.2}, {120, 198.7}} {
			b.until(above(row.tempC))
			near(t, "absolute pressure", b.Truth().GaugeKPa+airKPa, row.kPa, 0.01*row.kPa)
		}
		near(t, "grams before the valve lifts", b.Truth().Grams, 1000, 1e-6)
		now := b.run(5 * time.Minute)
		near(t, "pressure at the relief valve", now.GaugeKPa, 150, 0.5)
		if now.Grams > 950 {
			t.Errorf("the relief valve has passed only %.0f g", 1000-now.Grams)
		}
	}
}

func TestSugarRaisesTheBoilingPointAndNotThePressure(t *testing.T) {
	b := newRig(t, 1, stock("water", water, 400, 20), stock("sugar", sugar, 1000, 20))
	b.put(hob, device.LidOff, "water", "sugar")
	b.heat.Power = 0.5
	b.until(func(now sim.Truth) bool { return now.Grams <= 1250 })
	near(t, "boiling point of an 80% syrup", b.Truth().ContentsC, 109, 1.5)

	b.work.Lid = device.LidSealed
	b.renew()
	near(t, "pressure on sealing", b.Truth().GaugeKPa, 0, 0.5)
	near(t, "pressure at the relief valve", b.run(5*time.Minute).GaugeKPa, 150, 0.5)
}

func TestColdFoodDropsTheOil(t *testing.T) {
	lowest := func(grams, tempC float64) float64 {
		b := newRig(t, 1, stock("oil", oil, 1500, 20), cut(stock("chips", potato, grams, tempC), "strip", 10))
		b.put(hob, device.LidOff, "oil")
		b.heat.Power = 0.5
		b.until(above(180))
		b.put(hob, device.LidOff, "oil", "chips")
		return b.run(time.Minute).OilC
	}
	few, many, frozen := lowest(100, 20), lowest(400, 20), lowest(400, -18)
	t.Logf("oil at 180 °C after a minute: %.0f with 100 g, %.0f with 400 g, %.0f with 400 g frozen", few, many, frozen)
	if !(few < 175 && many < few-15 && frozen < many-10 && frozen > 80) {
		t.Error("more food, and colder food, should each drop it further")
	}
}

func TestLidSavesHeatAndWater(t *testing.T) {
	var lastS, lastG float64
	for _, lid := range []device.Lid{device.LidOn, device.LidAjar, device.LidOff} {
		b := waterOnHob(t, 1, 1000, lid)
		b.heat.Power = 0.25
		seconds := b.until(above(95))
		lostG := 1000 - b.Truth().Grams
		if seconds <= lastS || lostG <= lastG {
			t.Errorf("lid %s: %.0f s and %.1f g lost, after %.0f s and %.1f g with more cover", lid, seconds, lostG, lastS, lastG)
		}
		lastS, lastG = seconds, lostG
	}
}

func TestOvenLagsAndThenHoldsItsSetting(t *testing.T) {
	b := newRig(t, 1)
	b.put(oven, device.LidOff, "tray")
	airC, _ := b.Look(device.Probe{Station: oven.ID, Sensor: "cw.sense.oven_temp"})
	b.heat.Power, b.heat.SetpointC = 1, 180

	roomC := airC()
	b.run(10 * time.Second)
	first := airC() - roomC
	b.run(80 * time.Second)
	from := airC()
	b.run(10 * time.Second)
	if later := airC() - from; first > later/3 {
		t.Errorf("the air gained %.2f °C in the first 10 s, and %.2f °C once the element was hot", first, later)
	}

	b.until(func(sim.Truth) bool { return airC() >= 175 })
	near(t, "minutes to preheat", b.Elapsed().Minutes(), 11, 4)
	var peakC float64
	for range 3600 {
		b.run(time.Second)
		peakC = max(peakC, airC())
	}
	near(t, "peak", peakC, 180, 5)
	near(t, "after an hour", airC(), 180, 1)

	b.put(oven, device.LidOff, "tray")
	near(t, "drop from opening the door", 180-airC(), 10, 3)
}

func TestColderPlacesChillFaster(t *testing.T) {
	last := math.Inf(1)
	for _, place := range []device.Station{counter, fridge, blast, iceBath} {
		b := newRig(t, 1, stock("soup", water, 2000, 70))
		b.put(place, device.LidOn, "soup")
		seconds := b.until(below(25))
		if seconds >= last {
			t.Errorf("%s takes %.0f s, and the milder place before it %.0f s", place.Place, seconds, last)
		}
		last = seconds
		endC := map[device.Place]float64{device.PlaceCounter: 20, device.PlaceIceBath: 1}[place.Place] + place.ColdC
		near(t, "in the end, at "+place.ID, b.run(16*time.Hour).ContentsC, endC, 1)
	}
}

func TestFreezingWaitsForTheLatentHeat(t *testing.T) {
	b := newRig(t, 1, stock("water", water, 500, 5))
	b.put(freezer, device.LidOn, "water")
	b.until(below(-0.9))
	// Radiation is weaker in the cold: 7 for convection and 1.7 for it.
	closed := 0.5 * iceJPerKg / (8.7 * (wallM2 + 2*endM2) * 17)
	near(t, "seconds on the plateau", b.until(below(-1.1)), closed, 0.1*closed)
	near(t, "in the end", b.run(6*time.Hour).ContentsC, -18, 0.5)
}

func TestFoodSetAsideCools(t *testing.T) {
	for name, before := range map[string]func(*rig){
		"in a new vessel": func(*rig) {},
		"in a vessel that was emptied earlier": func(b *rig) {
			b.put(counter, device.LidOff, "first")
			b.do(device.Task{Station: hob, Cookware: bowl, Inputs: whole("first"), Output: "moved"}, device.LidOff)
		},
	} {
		b := newRig(t, 1, stock("first", water, 100, 20), stock("soup", water, 500, 90))
		before(b)
		b.put(counter, device.LidOff, "soup")
		b.do(device.Task{Station: counter, Cookware: bowl, Output: "other"}, device.LidOff)
		b.run(4 * time.Hour)
		b.put(counter, device.LidOff, "soup")
		near(t, name, b.Truth().ContentsC, 20, 3)
	}
}

// The meter, the efficiency and the losses to the room must account for all
// the heat in the pan, the water and the steam.
func TestEnergyIsConserved(t *testing.T) {
	b := waterOnHob(t, 1, 1000, device.LidOff)
	roomC := b.Truth().PanC
	var lost float64
	for _, power := range []float64{1, 0.5, 0} {
		b.heat.Power = power
		for range 4 * 240 {
			before := b.Truth()
			now := b.run(period)
			lost += airFilm * (wallM2*(now.PanC-roomC) + endM2*(now.ContentsC-roomC)) * period.Seconds()
			lost += (before.Grams - now.Grams) / 1000 * (steamJPerKg + waterJPerKgK*(now.ContentsC-20))
		}
	}
	now := b.Truth()
	held := now.Grams/1000*waterJPerKgK*(now.ContentsC-20) + panJPerK*(now.PanC-roomC)
	given := efficiency * b.joules()
	near(t, "joules held and lost", held+lost, given, 0.01*given)
}

func TestMixingFindsTheCalorimetersTemperature(t *testing.T) {
	const potatoJPerKgK = 3670
	for name, c := range map[string]struct {
		added         sim.Stock
		perK, meltedJ float64
	}{
		"cold water": {stock("added", water, 1000, 5), waterJPerKgK, 0},
		"ice":        {stock("added", water, 200, -1.01), 0.2 * waterJPerKgK, 0.2 * iceJPerKg},
		"potato":     {cut(stock("added", potato, 500, 5), "dice", 6), 0.5 * potatoJPerKgK, 0},
	} {
		b := newRig(t, 1, stock("water", water, 1000, 45), c.added)
		b.put(counter, device.LidSealed, "water", "added")
		want := (waterJPerKgK*45 + c.perK**c.added.TempC + panJPerK*20 - c.meltedJ) / (waterJPerKgK + c.perK + panJPerK)
		near(t, name, b.run(90*time.Second).ContentsC, want, 0.5)
	}
}

func TestKneadingKeepsTheTemperature(t *testing.T) {
	b := newRig(t, 1, stock("fat", oil, 250, 20), stock("flour", recipe.Food{Kind: recipe.KindFlour, Water: 0.12}, 250, 20))
	b.do(device.Task{Op: "cw.op.knead", Station: counter, Cookware: bowl, Inputs: whole("fat", "flour"), Output: "dough"}, device.LidOff)
	near(t, "dough", b.Truth().CoreC, 20, 1e-9)
}

func TestNearlyDrySyrupHasNoPressure(t *testing.T) {
	b := newRig(t, 1, stock("sugar", sugar, 1000, 20), stock("water", water, 5, 20))
	b.put(counter, device.LidSealed, "sugar", "water")
	near(t, "pressure", b.Truth().GaugeKPa, 0, 0)
	b.work.Lid = device.LidOff
	near(t, "grams after an hour in the open", b.run(time.Hour).Grams, 1005, 0.01)
}

func TestRiceDrinksItsWater(t *testing.T) {
	b := newRig(t, 1, stock("rice", rice, 300, 20))
	b.do(device.Task{Station: hob, Cookware: saucepan, Inputs: whole("rice"), TapWaterG: 1500, Output: "rice"}, device.LidOn)
	b.heat.Power = 1
	b.until(above(98))
	b.heat.Power = 0.06
	allG := b.run(13 * time.Minute).Grams

	b.do(device.Task{Station: counter, Cookware: bowl, Inputs: whole("rice"), Take: device.PartSolids, Output: "drained"}, device.LidOff)
	cookedG := b.Truth().Grams
	near(t, "cooked over dry mass", cookedG/300, 3, 0.5)
	b.put(counter, device.LidOff, "rice")
	near(t, "rice and cooking water", cookedG+b.Truth().Grams, allG, 1e-6)
}

func TestRisksRememberThePeakOfTheCore(t *testing.T) {
	b := newRig(t, 1, stock("water", water, 2000, 95), cut(stock("steak", meat, 200, 5), "slice", 20))
	b.put(counter, device.LidOn, "water", "steak")
	var peakC float64
	for range 4 * 7200 {
		peakC = max(peakC, b.run(period).CoreC)
	}
	risks := b.Risks()
	if len(risks) != 1 || risks[0].Lot != "steak" || risks[0].Class != meat.Class || b.Truth().CoreC > peakC-20 {
		t.Fatalf("got %+v, with the core now at %.0f °C", risks, b.Truth().CoreC)
	}
	near(t, "peak", risks[0].PeakC, peakC, 1e-9)
}

func TestResultDoesNotDependOnTheTimeStep(t *testing.T) {
	after := func(step time.Duration) sim.Truth {
		b := newRig(t, 1, stock("oil", oil, 1000, 180), cut(stock("chips", potato, 200, 20), "strip", 12))
		b.put(hob, device.LidOff, "oil", "chips")
		b.heat.Power = 0.5
		for b.Elapsed() < 2*time.Minute {
			b.renew()
			b.Advance(step)
		}
		return b.Truth()
	}
	coarse, fine := after(period), after(period/25)
	near(t, "oil", coarse.OilC, fine.OilC, 0.5)
	near(t, "core", coarse.CoreC, fine.CoreC, 0.5)
	near(t, "grams", coarse.Grams, fine.Grams, 1)
}

// Whatever is done to whatever amount, no food appears from nowhere and nothing
// gets colder than the freezer.
func TestAnyHandlingStaysPhysical(t *testing.T) {
	ops := []string{"cut", "grate", "crack", "mix", "blend", "form", "roll_out", "steam", "boil", "drain"}
	shapes := []string{"", "halve", "wedge", "slice", "julienne", "mince", "whole", "patty", "finger"}
	places := []device.Station{hob, hob, hob, oven, counter, iceBath, freezer, {ID: "grill", Place: device.PlaceGrill, PowerW: 2000}}
	lids := []device.Lid{device.LidOff, device.LidAjar, device.LidOn, device.LidSealed}
	lots := []string{"water", "oil", "sugar", "flour", "egg", "rice", "potato", "beef_mince", "fish_fillet", "parsley"}
	for seed := range uint64(testsuite.Size(60, 300)) {
		r := rand.New(rand.NewPCG(seed, 0))
		var pantry []sim.Stock
		var stockedG float64
		for _, lot := range lots {
			food, _ := recipe.LookupFood(lot)
			grams := math.Pow(10, 4*r.Float64()-1)
			pantry, stockedG = append(pantry, stock(lot, food, grams, pick(r, []float64{-18, 4, 20}))), stockedG+grams
		}
		b := newRig(t, seed, pantry...)
		b.sensors = []string{"cw.sense.core_temp", "cw.sense.chamber_temp", "cw.sense.mass_loss_ratio", "cw.sense.volume_ratio", "x.thick", "x.tender"}
		for range 8 {
			lot := pick(r, lots)
			b.do(device.Task{
				Op: "cw.op." + pick(r, ops), Station: pick(r, places), Cookware: pick(r, []device.Cookware{saucepan, bowl}),
				Inputs: []device.Portion{{Lot: lot, Share: 1}, {Lot: pick(r, lots), Share: pick(r, []float64{0.3, 1})}}, Output: lot,
				Take: pick(r, []device.Part{"", "", "", "", device.PartSolids, device.PartLiquid}), Piece: device.Piece{Shape: pick(r, shapes)},
			}, pick(r, lids))
			if b.work.Task.Station.Place.Heated() && b.TaskID() == b.tasks {
				b.heat.Power, b.heat.SetpointC = r.Float64(), 220
			}
			b.work.Vent = r.IntN(2) == 0
			for range 4 * 90 {
				now := b.run(period)
				if !(now.Grams >= 0 && now.Grams <= stockedG+1e-6 && min(now.ContentsC, now.CoreC) >= -18.5 && now.GaugeKPa <= 151) {
					t.Fatalf("seed %d: %+v during %+v", seed, now, *now.Task)
				}
			}
			for _, sample := range b.read().Samples {
				if math.IsNaN(sample.Value) || math.IsInf(sample.Value, 0) {
					t.Fatalf("seed %d: %+v", seed, sample)
				}
			}
		}
	}
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }
