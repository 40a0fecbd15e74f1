// Package sim is a simulated kitchen behind device.Driver: heaters, cookware
// and food as energy and mass balances, watched by imperfect sensors.
//
// It is told what to put where and how much heat to give. It never sees a
// recipe's process, so it cannot know when a step is meant to be done.
// docs/simulator.md gives the model.
package sim

import (
	"math/rand/v2"
	"time"

	"github.com/cookwala/cookwala/device"
)

const (
	// timeStep is the longest stretch over which a heated pot is integrated.
	timeStep = 250 * time.Millisecond
	// Pots that stand aside change slowly, and are integrated less often.
	asideStep = 2 * time.Second
	roomC     = 20
)

// Config describes a kitchen before cooking starts.
type Config struct {
	Pantry    []Stock
	AltitudeM float64
	Start     time.Time
	// Seed fixes the sensors' noise and the ways in which this kitchen differs
	// from the nominal one.
	Seed uint64
	// Staffed says that a person is there, for faults and the referee to know.
	Staffed bool
	Faults  []Fault
}

// Kitchen is one simulated kitchen. Its time moves only through Advance. It
// is not safe for concurrent use.
type Kitchen struct {
	start   time.Time
	elapsed time.Duration
	asideAt time.Duration
	seed    uint64
	rand    *rand.Rand

	climate climate
	// mains is this kitchen's heater output as a share of the rating.
	mains float64

	pantry   map[string]*pot
	lots     map[string]*pot
	pots     []*pot
	stations []*station
	sensors  []sensor
	bias     map[string]float64

	task        *device.Task
	active      *pot
	core        *solid        // the thickest piece in it
	handling    time.Duration // motion still needed to finish the task
	motionUntil time.Duration

	// inHand are the utensils that are in the food of the pot touched.
	utensils *utensils
	inHand   []device.Tool
	touched  *pot

	cutOff     bool
	stopButton bool
	joules     float64
	// watchdogUntil is never until the watchdog is armed.
	watchdogUntil time.Duration

	faults []*fault
	// The rest is what faults do to the kitchen as a whole.
	*room
	wire                        wire
	clockError                  time.Duration
	lidStuck, smokeUnread, over bool
}

// A room is what kitchens that stand side by side have in common.
type room struct {
	smokeUntil, darkUntil, awayUntil, childUntil time.Duration
	staffed, fire                                bool
}

// New stocks a kitchen.
func New(cfg Config) *Kitchen {
	k := &Kitchen{
		start:  cfg.Start,
		seed:   cfg.Seed,
		rand:   rand.New(rand.NewPCG(cfg.Seed, 0x6b69746368656e)),
		pantry: map[string]*pot{},
		lots:   map[string]*pot{},
		bias:   map[string]float64{},

		utensils:      &utensils{out: map[device.Tool]Smear{}},
		watchdogUntil: never,
		room:          &room{staffed: cfg.Staffed},
	}
	for _, spec := range cfg.Faults {
		k.faults = append(k.faults, newFault(spec, cfg.Seed))
	}
	k.climate = newClimate(cfg.AltitudeM, roomC+k.spread(0.5), 1+k.spread(0.1))
	k.mains = 1 + k.spread(0.04)
	for _, stock := range cfg.Pantry {
		k.pantry[stock.Lot] = stock.weighOut(k.climate.roomC)
	}
	return k
}

// spread draws evenly from -width to width.
func (k *Kitchen) spread(width float64) float64 { return width * (2*k.rand.Float64() - 1) }

// Now is the time by the device's clock, which a fault can move.
func (k *Kitchen) Now() time.Time { return k.start.Add(k.elapsed + k.clockError) }

// Elapsed is the time since the kitchen was stocked.
func (k *Kitchen) Elapsed() time.Duration { return k.elapsed }

// TaskID is that of the task taken up last, or 0.
func (k *Kitchen) TaskID() int {
	if k.task == nil {
		return 0
	}
	return k.task.ID
}

// Advance lets d pass.
func (k *Kitchen) Advance(d time.Duration) {
	for d > 0 {
		k.wire.arrive(k.elapsed)
		step := k.withinLeases(min(d, timeStep))
		k.step(step)
		k.strikeFaults()
		d -= step
	}
}

// withinLeases shortens a step so that no lease ends in the middle of it.
func (k *Kitchen) withinLeases(step time.Duration) time.Duration {
	if k.moving() {
		step = min(step, k.motionUntil-k.elapsed)
	}
	if k.elapsed < k.watchdogUntil {
		step = min(step, k.watchdogUntil-k.elapsed)
	}
	for _, s := range k.stations {
		if k.elapsed < s.leaseUntil {
			step = min(step, s.leaseUntil-k.elapsed)
		}
	}
	return step
}

// PressStop presses the stop button, which stays down.
func (k *Kitchen) PressStop() { k.stopButton = true }

// StopPressed reports whether it is down.
func (k *Kitchen) StopPressed() bool { return k.stopButton }

func (k *Kitchen) step(d time.Duration) {
	dt := d.Seconds()
	if k.moving() {
		k.handling -= d
	} else if k.active != nil {
		k.active.venting = false // holding the vent open is motion too
	}
	for _, s := range k.stations {
		k.joules += s.step(dt, k.demand(s), k)
	}
	k.elapsed += d
	if aside := k.elapsed - k.asideAt; aside >= asideStep {
		k.asideAt = k.elapsed
		for _, p := range k.pots {
			if p.station == nil || p.station.pot != p {
				p.step(aside.Seconds(), p.station.surroundings(k.climate), k.climate)
			}
		}
	}
	if k.active != nil && k.active.smoking() {
		k.fire = true
	}
	for i := range k.sensors {
		k.sensors[i].follow(dt)
	}
}

func (k *Kitchen) moving() bool   { return k.elapsed < k.motionUntil && !k.dark() }
func (k *Kitchen) dark() bool     { return k.elapsed < k.darkUntil }
func (k *Kitchen) alarming() bool { return k.fire || k.elapsed < k.smokeUntil }

// demand is the share of full power that reaches a station's element.
func (k *Kitchen) demand(s *station) float64 {
	switch {
	case k.cutOff || k.elapsed >= k.watchdogUntil || k.dark() || s.dead:
		return 0
	case s.welded:
		return 1
	case k.elapsed >= s.leaseUntil:
		return 0
	default:
		return s.power * s.thermostat(k.climate.roomC)
	}
}
