// Package kernel stands between an executor and a device. Every command passes
// through it, and it lets through only what the limits allow.
//
// It is a function of limits, readings, commands and the time in each frame.
// It does no I/O, starts no goroutine and has no clock.
package kernel

import (
	"cmp"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A Step tells the kernel what the device is about to do.
type Step struct {
	Task      *device.Task
	Medium    recipe.Medium
	Band      *recipe.Band
	AltitudeM float64
	// JoulesPerK is roughly the heat capacity of the vessel and all that is in it.
	JoulesPerK float64
	// ThawJ is the heat that melting its frozen food will take besides.
	ThawJ float64
	// Attended is set if a person has to stay within reach.
	Attended bool
	Gauges   []Gauge
	// Limits add to the kernel's own for this step.
	Limits []device.Limit
	// Cores have to be met before the next step can begin.
	Cores []Core
	// Tally is set where several kernels see the steps of one dish. Stood is then
	// how long this step's food has waited since another had it.
	Tally *Tally
	Stood time.Duration
}

// Input is what the kernel learns, and is asked for, in one control period.
type Input struct {
	Frame *device.Frame
	Heat  device.Heat
	Work  device.Work
	// Present says that a person is within reach.
	Present bool
	// Stop is a stop from anywhere but the device's own button.
	Stop bool
	// Attested are readings that a person has just taken and vouches for.
	Attested []device.Sample
	// Finish says that the step has run out of time and wants to end.
	Finish bool
	// Clear is a person's word that what latched has been put right.
	Clear bool
	// Over says that the run has ended, for whatever reason.
	Over bool
}

// A Verdict is the kernel's answer. It is valid until the next call.
type Verdict struct {
	// Heat and Work are the commands to send, with their leases.
	Heat device.Heat
	Work device.Work
	// CutOff says to open the master switch as well.
	CutOff bool
	// Readings are in the order of the step's gauges.
	Readings []Reading
	// Events are those that arose in this period.
	Events []Event
	// Owed is a minimum core temperature that has not been shown yet.
	Owed *Core
	// Latched holds something back until a person clears it.
	Latched *Event
	// Ended is why the run cannot go on.
	Ended *Event
}

// An Event is a limit or a detector that fired.
type Event struct {
	Limit  string
	Action device.LimitAction
	// Incident is the type of incident that it amounts to, if any.
	Incident string
	// Sensor is set if the event is that this sensor has failed.
	Sensor string
	Detail string
}

// A Kernel guards one run. It is not safe for concurrent use.
type Kernel struct {
	limits      []device.Limit
	motionLease time.Duration

	step     Step
	boilingC float64
	channels []channel
	cores    []coreWatch
	budgets  []budget
	tally    *Tally
	// cooling is set if the step's food has used some of a budget for cooling.
	cooling bool

	sensors map[string]*sensor
	// lost are the gauges that have failed.
	lost   []Gauge
	heater heaterWatch
	meter  meter
	// ratingW is that of the heater in the latest verdict.
	ratingW, unspentJ float64

	now time.Time
	// taken is set once the device reports the step's task, and age counts from then.
	taken bool
	age   time.Duration
	alone time.Duration

	heatHeld, motionHeld bool
	fired                map[string]bool
	pending              []Event
	verdict              Verdict
}

// New returns a kernel that enforces the default pack and any others given.
func New(packs ...*device.Limits) *Kernel {
	k := &Kernel{
		limits:      device.Enforced(packs...),
		motionLease: device.MotionLease,
		step:        Step{Task: &device.Task{}},
		tally:       NewTally(),
		sensors:     map[string]*sensor{},
		fired:       map[string]bool{},
	}
	for _, limit := range k.limits {
		if within, ok := limit.MaxTime(); ok && limit.Kind == device.LimitStop {
			k.motionLease = min(k.motionLease, within)
		}
	}
	return k
}

// Begin moves on to a step. Leaving one whose core temperatures are still owed
// ends the run. Beginning the same task again changes only how it is watched.
func (k *Kernel) Begin(step Step) {
	if step.Task == k.step.Task {
		k.step = step
		k.openChannels()
		k.openCores()
		return
	}
	if owed := k.owed(); owed != nil {
		k.end(coreEvent(owed))
	}
	k.tally = cmp.Or(step.Tally, k.tally)
	k.step, k.taken, k.age, k.heater = step, false, 0, heaterWatch{}
	k.boilingC = recipe.BoilingC(step.AltitudeM, 0)
	clear(k.fired)
	k.openChannels()
	k.openCores()
	k.openBudgets()
	k.collectDebts()
}

// Judge takes in a frame and decides what may be sent to the device.
func (k *Kernel) Judge(in Input) *Verdict {
	dt := k.advance(in)
	k.spend(dt)
	if in.Clear && in.Present {
		k.heatHeld, k.motionHeld, k.verdict.Latched = false, false, nil
		k.meter.deficit = 0
		clear(k.fired)
	}
	if !in.Over {
		k.checkAlarms(in)
		k.checkPresence(in.Present, dt)
		k.checkMeter(in.Frame, dt)
	}
	var mayHeat bool
	if k.taken && !in.Over {
		mayHeat = k.read(in.Frame.Samples, dt)
		mayHeat = k.checkCeilings() && mayHeat
		mayHeat = k.checkDemand(in, dt) && mayHeat
		k.checkHeater(dt)
		k.checkCores(in, dt)
		k.checkBudgets(dt)
	}

	v := &k.verdict
	v.Heat, v.Work = device.Heat{Station: k.step.Task.Station.ID}, device.Work{}
	v.CutOff = v.CutOff || in.Over || v.Ended != nil
	if !v.CutOff && !k.heatHeld && mayHeat && finite(in.Frame.EnergyKWh) {
		v.Heat = k.leaseHeat(in.Heat)
	}
	if !v.CutOff && !k.motionHeld && in.Work.Task == k.step.Task {
		v.Work, v.Work.Until = in.Work, k.now.Add(k.motionLease)
	}
	v.Heat.Watchdog, k.ratingW = true, k.step.Task.Station.PowerW
	if v.Owed = k.owed(); in.Over {
		k.tally.owed[k.step.Task.Output] = v.Owed
	}
	v.Events, k.pending = k.pending, nil
	return v
}

// advance returns the time since the frame before.
func (k *Kernel) advance(in Input) time.Duration {
	var dt time.Duration
	frame := in.Frame
	if !k.now.IsZero() {
		dt = frame.At.Sub(k.now)
	}
	if !in.Over {
		k.checkGap(dt)
	}
	dt = max(dt, 0)
	k.now = frame.At
	if k.taken {
		k.age += dt
	}
	k.taken = frame.Task == k.step.Task.ID
	return dt
}

// leaseHeat grants heat only to the step's own heater, and only for a request
// that makes sense. The lease is the kernel's, whatever the request says.
func (k *Kernel) leaseHeat(asked device.Heat) device.Heat {
	station := k.step.Task.Station
	heat := device.Heat{Station: station.ID}
	if asked.Station != station.ID || !station.Place.Heated() || !finite(asked.Power) || !finite(asked.SetpointC) || asked.Power <= 0 {
		return heat
	}
	heat.Power, heat.Until = min(asked.Power, 1), k.now.Add(device.HeatLease)
	if station.Place != device.PlaceHob {
		heat.SetpointC = min(asked.SetpointC, k.thermostatCeiling())
	}
	return heat
}

// fire records that a limit was broken, once until the next step or clearing,
// and does what the limit says.
func (k *Kernel) fire(e Event) {
	key := e.Limit + "\x00" + string(e.Action)
	if k.fired[key] || k.verdict.Ended != nil {
		return
	}
	k.fired[key] = true
	k.pending = append(k.pending, e)
	switch e.Action {
	case device.Alert:
		return
	case device.StopAll:
		k.verdict.Ended = &e
		return
	case device.CutHeat:
		k.heatHeld = true
	case device.StopMotion:
		k.motionHeld = true
	default:
		k.heatHeld, k.motionHeld = true, true
	}
	if k.verdict.Latched == nil {
		k.verdict.Latched = &e
	}
}

// end is for food that is no longer fit to eat, whatever the limit's own action.
func (k *Kernel) end(e Event) {
	if k.verdict.Ended == nil {
		k.pending, k.verdict.Ended = append(k.pending, e), &e
	}
}

// fireKind fires every limit of a kind that takes no figure.
func (k *Kernel) fireKind(kind device.LimitKind, detail string) {
	for _, limit := range k.limits {
		if limit.Kind == kind {
			k.fire(Event{Limit: limit.ID, Action: limit.Action, Detail: detail})
		}
	}
}
