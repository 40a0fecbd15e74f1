package drivertest_test

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware/drivertest"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/recipe"
)

func TestSimulator(t *testing.T) {
	drivertest.Run(t, func(t *testing.T) drivertest.Bench {
		hob := device.Station{ID: "hob", Place: device.PlaceHob, PowerW: 2000}
		k := sim.New(sim.Config{
			Pantry: []sim.Stock{{Lot: drivertest.Lot, Food: recipe.Food{Kind: recipe.KindLiquid, Water: 1}, Grams: 1000}},
			Start:  time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC),
		})
		return drivertest.Bench{
			Driver: k, Station: hob, Sensor: "cw.sense.liquid_temp",
			Pass:      k.Advance,
			Heating:   func() bool { return k.Truth().Heating },
			Silence:   func() { k.Inject(sim.Fault{Name: "sensor-silent"}) },
			PressStop: k.PressStop,
			Warm: func() float64 {
				for range 60 {
					if err := k.Heat(t.Context(), device.Heat{Station: hob.ID, Power: 1, Until: k.Now().Add(time.Second)}); err != nil {
						t.Fatal(err)
					}
					k.Advance(time.Second)
				}
				k.Advance(time.Minute)
				return k.Truth().ContentsC
			},
		}
	})
}
