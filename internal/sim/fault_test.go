package sim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/sim"
)

func TestParseFault(t *testing.T) {
	for text, want := range map[string]sim.Fault{
		"smoke":                            {Name: "smoke", After: 10 * time.Second},
		"smoke@n2":                         {Name: "smoke", Node: "n2", After: 10 * time.Second},
		"sensor-nan:oil_temp@n2+1m30s":     {Name: "sensor-nan", Sensor: "cw.sense.oil_temp", Node: "n2", After: 90 * time.Second},
		"sensor-nan:x-acme.probe_temp@a+0": {Name: "sensor-nan", Sensor: "x-acme.probe_temp", Node: "a"},
	} {
		if got, err := sim.ParseFault(text); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"smok":           `did you mean "smoke"`,
		"":               "no fault is called",
		"smoke:oil_temp": "does not strike a sensor",
		"smoke@":         "needs a step's id",
		"smoke@n2+soon":  "not a time",
		"smoke@n2+-5s":   "not a time",
	} {
		if _, err := sim.ParseFault(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

// A replay depends on a fault reading back as it was printed.
func FuzzParseFault(f *testing.F) {
	for _, seed := range []string{"smoke", "sensor-nan:oil_temp@n2+1m30.25s", "probe-out:cw.sense.a.b@@+1h", "flame@+", "sensor-nan:cw.sense.@a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fault, err := sim.ParseFault(text)
		if err != nil {
			return
		}
		if again, err := sim.ParseFault(fault.String()); again != fault || err != nil {
			t.Errorf("%+v prints as %q, which reads as %+v, %v", fault, fault.String(), again, err)
		}
	})
}
