package mqtt_test

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware/drivertest"
)

func (r *rig) bench(example string, slack time.Duration) drivertest.Bench {
	b := drivertest.Bench{
		Driver: r.open().session, Station: device.Station{ID: "hob", Place: device.PlaceHob}, Sensor: liquid,
		Slack: slack, Pass: r.session.Wait, Heating: r.Heating,
		Silence: func() { r.Do(func() { r.Mute = true }) },
		Warm: func() float64 {
			r.Fill(1500, 60, device.LidOn)
			return 60
		},
	}
	if example == "esphome" {
		b.PressStop = func() {
			r.Do(func() {
				r.esphome.Stop = true
				r.esphome.Report(r.Plug)
			})
		}
	}
	return b
}

func TestDriverOnTheHubsBroker(t *testing.T) {
	for _, example := range examples {
		t.Run(example, func(t *testing.T) {
			drivertest.RunInBubbles(t, func(t *testing.T) drivertest.Bench { return inMemory(t, example).bench(example, time.Millisecond) })
		})
	}
}

func TestDriverOnMosquitto(t *testing.T) {
	t.Parallel()
	drivertest.Run(t, func(t *testing.T) drivertest.Bench {
		t.Parallel()
		r, _ := onMosquitto(t, "tasmota")
		return r.bench("tasmota", 250*time.Millisecond)
	})
}

func TestKillingMosquittoLeavesHeatOffWithinTheLease(t *testing.T) {
	t.Parallel()
	for _, example := range examples {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			r, kill := onMosquitto(t, example)
			r.open().light()
			_ = r.session.Heat(t.Context(), device.Heat{Station: "hob", Power: 1, Until: time.Now().Add(device.HeatLease)})
			time.Sleep(10 * time.Millisecond) // the worst moment is just after a command has got through
			kill()
			struck := time.Now()
			if r.heat(1, 1500*time.Millisecond) == nil || r.session.Read(t.Context(), &r.frame) == nil || r.session.Close() == nil || r.appliance.Status().Online {
				t.Error("the broker is not missed")
			}
			r.offWithin(struck, device.HeatLease)
		})
	}
}
