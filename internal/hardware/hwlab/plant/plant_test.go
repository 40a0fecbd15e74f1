package plant_test

import (
	"math"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
)

func TestHeatNeedsBothWiresAndWarmsThePot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		write := "POST " + b.Controller + "/ports/write"
		b.Operate("pot.fill", `{"ingredientId":"cw.ing.water","grams":1000,"tempC":20}`)
		b.Expect(write, `{"port":"AO1","value":100}`, 200)
		time.Sleep(time.Second)
		if on := b.Truth().HeatOn; len(on) > 0 {
			t.Fatalf("heat with the master switch open: %v", on)
		}
		b.Expect(write, `{"port":"DO1","value":true}`, 200)
		time.Sleep(20 * time.Second)
		b.Expect(write, `{"port":"DO1","value":false}`, 200)
		time.Sleep(20 * time.Second)
		// 35 kJ reach 4.2 kJ/K of water and the pan's own metal.
		truth := b.Truth()
		if on := truth.HeatOn; len(on) != 1 || math.Abs(on[0].To.Sub(on[0].From).Seconds()-20) > 0.1 || truth.TempC < 24 || truth.TempC > 28.5 {
			t.Errorf("after 20 s of heat: %+v", truth)
		}
	})
}

func TestThePotTakesOnlyWhatFits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		for value, says := range map[string]string{
			`{"ingredientId":"cw.ing.water","grams":2600}`:            "out of range for grams",
			`{"ingredientId":"cw.ing.water"}`:                         "grams needs",
			`{"ingredientId":"cw.ing.water","grams":1,"tempC":"hot"}`: "tempC",
		} {
			b.Expect("POST "+b.Plant+"/invoke", `{"boxId":"plant","capabilityId":"pot.add","value":`+value+`}`, 400, says)
		}
		b.Expect("POST "+b.Plant+"/ports/write", `{"port":"AO1","value":5}`, 409, "belongs to the load")
		b.Operate("pot.add", `{"ingredientId":"cw.ing.potato","grams":500}`)
		if grams := b.Truth().Grams; math.Abs(grams-2000) > 1 {
			t.Errorf("the pot holds %v g", grams)
		}
	})
}

func TestADeliveryThatIsHeldUpDoesNotProlongHeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		b.Serve(b.Plant, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/internal/ports/write" {
				time.Sleep(150 * time.Millisecond)
			}
			b.Handlers[b.Plant].ServeHTTP(w, r)
		}))
		ordered := b.Truth().Now
		b.Expect("POST "+b.Controller+"/ports/write", `{"port":"AO1","value":100,"leaseMs":1000}`, 200)
		b.Expect("POST "+b.Controller+"/ports/write", `{"port":"DO1","value":true,"leaseMs":1000}`, 200)
		time.Sleep(3 * time.Second)
		if on := b.Truth().HeatOn; len(on) != 1 || on[0].To.Sub(ordered) > time.Second {
			t.Errorf("ordered at %v, and heat was on %v", ordered, on)
		}
	})
}
