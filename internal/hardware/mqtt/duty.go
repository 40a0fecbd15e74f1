package mqtt

import (
	"time"

	"github.com/cookwala/cookwala/device"
)

// A duty turns a share of power into time on and time off. It saves up what is
// granted and spends that in one pulse, at most once a cycle.
type duty struct {
	cycle time.Duration

	on    bool
	power float64
	// owed is the time at full power that has been granted and not yet given.
	owed time.Duration
	// given is the time for which the relay has been on.
	given time.Duration
	// at is the time of the last order, wanted that of the last for any heat, and
	// lit that of the last switching on.
	at, wanted, lit time.Time
}

const (
	// worthAPulse is the least that the relay is switched on for.
	worthAPulse = time.Second
	// overdraft keeps the relay on while the power wavers just under full.
	overdraft = 500 * time.Millisecond
)

// next reports whether the relay should be on. With no power it never is.
func (d *duty) next(now time.Time, power float64) bool {
	passed := min(now.Sub(d.at), device.HeatLease)
	if d.owed += time.Duration(d.power * float64(passed)); d.on {
		d.owed, d.given = d.owed-passed, d.given+passed
	}
	// What was granted long ago is not what the pot needs now.
	if d.owed = min(d.owed, d.cycle); now.Sub(d.wanted) > d.cycle {
		d.owed = 0
	}
	if d.at, d.power = now, power; power > 0 {
		d.wanted = now
	}
	switch {
	case power == 0:
		d.on = false
	case d.on:
		d.on = power == 1 || d.owed > -overdraft
	case now.Sub(d.lit) >= d.cycle && (power == 1 || d.owed >= worthAPulse):
		d.on, d.lit = true, now
	}
	return d.on
}
