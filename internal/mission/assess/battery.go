package assess

import "math"

// A Battery is a robot's, in percent of a full charge.
type Battery struct {
	Charge, Reserve float64
	// PerMinute is how fast it charges.
	PerMinute float64
}

// Usable is what may be spent.
func (b Battery) Usable() float64 { return max(0, b.Charge-b.Reserve) }

// A Way is how a robot gets through a plan.
type Way string

// The ways, the least disruptive first.
const (
	NoRecharge  Way = "no_recharge"
	Dock        Way = "dock_while_idle"
	ChargeFirst Way = "charge_first"
	HandOver    Way = "hand_over"
)

// A Recharge is the way that was chosen, with the figures behind it.
type Recharge struct {
	Way Way
	// Minutes on the dock give Gain. ToFull is how long a full charge would take.
	Minutes, Gain, ToFull float64
}

// Recharge chooses a way to meet a need. idle is the longest stretch of the plan
// with nothing for the robot to do, and slack the time before it has to start, in minutes.
func (b Battery) Recharge(need, idle, slack float64) Recharge {
	if need <= b.Usable() {
		return Recharge{Way: NoRecharge}
	} else if b.PerMinute <= 0 {
		return Recharge{Way: HandOver}
	}
	toFull := math.Ceil((100 - b.Charge) / b.PerMinute)
	for _, try := range []Recharge{{Way: Dock, Minutes: idle}, {Way: ChargeFirst, Minutes: slack}} {
		// The dock may come early, so only the room that the battery has now is counted on.
		try.Minutes, try.ToFull = math.Floor(min(try.Minutes, toFull)), toFull
		try.Gain = math.Floor(min(try.Minutes*b.PerMinute, 100-b.Charge))
		if b.Charge-b.Reserve+try.Gain >= need {
			return try
		}
	}
	return Recharge{Way: HandOver, ToFull: toFull}
}
