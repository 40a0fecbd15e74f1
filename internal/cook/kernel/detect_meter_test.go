package kernel

import (
	"math"
	"testing"
	"time"
)

// draw runs a meter that counts whole watt-hours.
func (r *rig) draw(d time.Duration, watts float64) {
	for range d / period {
		r.joules += watts * period.Seconds()
		r.frame.EnergyKWh = math.Floor(r.joules/3600) / 1000
		r.tick(90)
	}
}

func TestTheMeter(t *testing.T) {
	for _, c := range []struct {
		name         string
		power, watts float64
		within       time.Duration
		events       []string
	}{
		{"what was granted", 0.4, 830, time.Hour, nil},
		{"the rest of the device", 0, 250, time.Hour, nil},
		{"a welded relay", 0.1, 2000, 5 * time.Second, []string{DetectorDrawWhileOff + " alert", DetectorDrawWhileOff + " stop_all"}},
		{"a dead element", 0.4, 0, time.Minute, []string{DetectorNoDraw + " cut_heat"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig().start("simmer", water)
			r.draw(time.Minute, 600)
			r.in.Heat.Power = c.power
			r.draw(c.within, c.watts)
			r.want(t, c.events...)
		})
	}
}
