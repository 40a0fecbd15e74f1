package kernel

import (
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A meter sets the energy that the device draws against what it was granted.
// That finds a welded relay in seconds, and on a heater that nothing measures.
// A device whose meter stays at zero is left to the thermometers.
type meter struct {
	kWh           float64
	read, working bool
	// grantedW is the most that may be drawn, which holds for a lease after it was granted.
	grantedW   float64
	grantedFor time.Duration
	// chilling is set once a fridge or the like may be working on warm food.
	chilling bool
	// These sum up, in joules, what was drawn beyond the grant and short of it.
	surplus, deficit float64
}

const (
	// The rest of a device may draw this much, and its coolers that much more.
	standbyW  = 300
	chillingW = 700
	// A meter counts in watt-hours at worst, which are 3,600 J.
	surplusJ = 4000
	deficitJ = 20000
)

func (k *Kernel) checkMeter(frame *device.Frame, dt time.Duration) {
	m, station := &k.meter, k.step.Task.Station
	drawnJ := (frame.EnergyKWh - m.kWh) * 3.6e6
	if m.kWh = frame.EnergyKWh; !m.read || !finite(drawnJ) || drawnJ < 0 {
		m.read = true
		return
	}
	m.working = m.working || drawnJ > 0
	m.chilling = m.chilling || station.ColdC != 0

	grantedW := k.verdict.Heat.Power * k.ratingW
	if m.grantedFor += dt; grantedW >= m.grantedW || m.grantedFor > device.HeatLease {
		m.grantedW, m.grantedFor = grantedW, 0
	}
	allowedW := 1.15*m.grantedW + standbyW
	if m.chilling {
		allowedW += chillingW
	}
	if m.surplus = max(m.surplus+drawnJ-allowedW*dt.Seconds(), 0); m.surplus > surplusJ {
		k.welded(DetectorDrawWhileOff, "the device draws power that no heater was granted")
	}

	if !m.working || !k.onHob() { // an oven's thermostat draws what it likes
		return
	}
	if m.deficit = max(m.deficit+0.5*grantedW*min(dt, device.HeatLease).Seconds()-drawnJ, 0); m.deficit > deficitJ {
		k.fire(Event{
			Limit: DetectorNoDraw, Action: device.CutHeat, Incident: recipe.IncidentActuatorFailure,
			Detail: "the heater draws under half the power that it is granted",
		})
	}
}
