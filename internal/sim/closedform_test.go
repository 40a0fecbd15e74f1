package sim_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/sim"
)

// Nothing here is read from the package. The materials are handbook values.
// The pan's build, the hob's efficiency and lag and the film coefficient in
// water describe the apparatus, and so are the model's own.
const (
	waterJPerKgK = 4190
	steamJPerKg  = 2.256e6
	iceJPerKg    = 3.335e5
	// airFilm is free convection and radiation together, in W/(m²·K).
	airFilm = 10

	endM2  = math.Pi * 0.1 * 0.1 // the saucepan's base, or its lid
	wallM2 = 2 * 0.003 / 0.1     // 2V/r
	// panJPerK is a 3 mm base and a 0.8 mm wall of steel, at 7,900 kg/m³ and 490 J/(kg·K).
	panJPerK = (endM2*0.003 + wallM2*0.0008) * 7900 * 490

	efficiency = 0.88
	intoPanW   = efficiency * 2000
	hobLagS    = 6
	// onHobWPerK leaves through the wall and the top.
	onHobWPerK = airFilm * (wallM2 + endM2)
)

// agrees holds each of 20 kitchens to within 10% of a closed form.
func agrees(t *testing.T, unit string, closed float64, simulate func(seed uint64) float64) {
	t.Helper()
	var got []float64
	var sum float64
	for seed := range uint64(20) {
		got = append(got, simulate(seed+1))
		sum += got[seed]
		near(t, unit, got[seed], closed, 0.1*closed)
	}
	t.Logf("%s: closed form %.1f, simulated %.1f (%.1f to %.1f)", unit, closed, sum/20, slices.Min(got), slices.Max(got))
}

// C dT/dt = P - UA (T - 20), which a lagging element delays by its time constant.
func TestClosedFormTimeToBoil(t *testing.T) {
	const capacity = waterJPerKgK + panJPerK
	closed := hobLagS - capacity/onHobWPerK*math.Log(1-onHobWPerK*(99.5-20)/intoPanW)
	agrees(t, "seconds to 99.5 °C", closed, func(seed uint64) float64 {
		b := waterOnHob(t, seed, 1000, device.LidOn)
		b.heat.Power = 1
		return b.until(above(99.5))
	})
}

// At the boil, all the heat that the room does not take makes steam.
func TestClosedFormMassBoiledOff(t *testing.T) {
	closed := 1000 * (intoPanW - onHobWPerK*80) * 600 / steamJPerKg
	agrees(t, "grams in 10 minutes", closed, func(seed uint64) float64 {
		b := waterOnHob(t, seed, 1000, device.LidOff)
		b.heat.Power = 1
		b.until(above(99.5))
		return b.run(10*time.Second).Grams - b.run(10*time.Minute).Grams
	})
}

// The excess over the room falls as exp(-t UA/C). The lid is sealed because
// Newton's law knows no evaporation.
func TestClosedFormNewtonCooling(t *testing.T) {
	const timeConstant = (waterJPerKgK + panJPerK) / (airFilm * (wallM2 + 2*endM2))
	for _, toC := range []float64{60, 40, 30} {
		agrees(t, fmt.Sprintf("minutes from 80 to %v °C", toC), timeConstant*math.Log((80-20)/(toC-20))/60, func(seed uint64) float64 {
			b := newRig(t, seed, stock("water", water, 1000, 95))
			b.put(counter, device.LidSealed, "water")
			b.until(below(80))
			return b.until(below(toC)) / 60
		})
	}
}

// slabCentre is the share of the first difference in temperature that is left
// in the middle of a slab: the sum of 4 sin λ / (2λ + sin 2λ) exp(-λ² Fo) over
// the roots of λ tan λ = Bi.
func slabCentre(biot, fourier float64) float64 {
	var sum float64
	for n := range 50 {
		from := float64(n) * math.Pi
		root := bisect(from, from+math.Pi/2, func(x float64) bool { return x*math.Tan(x) > biot })
		sum += 4 * math.Sin(root) / (2*root + math.Sin(2*root)) * math.Exp(-root*root*fourier)
	}
	return sum
}

func bisect(low, high float64, past func(float64) bool) float64 {
	for range 40 {
		if middle := (low + high) / 2; past(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

func TestClosedFormConductionIntoASlab(t *testing.T) {
	const conductivity, diffusivity, film = 0.48, 0.48 / (1050 * 3500), 500 // lean meat in boiling water
	for _, c := range []struct{ thickMm, coreC float64 }{{20, 40}, {20, 70}, {20, 90}, {10, 70}, {40, 70}} {
		half := c.thickMm / 2000
		closed := bisect(1, 1e4, func(seconds float64) bool {
			return slabCentre(film*half/conductivity, diffusivity*seconds/(half*half)) < (100-c.coreC)/(100-5)
		})
		agrees(t, fmt.Sprintf("seconds for %v mm to reach %v °C", c.thickMm, c.coreC), closed, func(seed uint64) float64 {
			b := newRig(t, seed, stock("water", water, 2500, 99), cut(stock("steak", meat, 200, 5), "slice", c.thickMm))
			b.put(hob, device.LidOn, "water")
			b.heat.Power = 1
			b.run(time.Minute)
			b.put(hob, device.LidOn, "water", "steak")
			b.heat.Power = 1
			return b.until(func(now sim.Truth) bool { return now.CoreC >= c.coreC })
		})
	}
}
