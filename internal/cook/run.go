package cook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

// Period is the time between two readings of the device.
const Period = 250 * time.Millisecond

// A Kitchen is where a job is run.
type Kitchen struct {
	Driver device.Driver
	Clock  Clock
	Kernel Kernel
	// Person is nil if nobody is there.
	Person Person
	// Paused, if set, is asked in each period whether the step should wait.
	Paused func(node string) bool
	// Observe, if set, is told of each period and each change of state. It must
	// not block, nor keep its argument.
	Observe func(*Progress)
	// Relay and Ready are set if the job is a [Job.Part] of a dish. Ready is asked
	// until it lets a step begin, and the heat is off meanwhile.
	Relay *Relay
	Ready func(node string) bool
}

// A Clock paces a run. What time it is, the device says.
type Clock interface {
	// Wait lets d pass. A stop does not shorten it, as shutting down takes time too.
	Wait(d time.Duration)
}

// Kernel is what the executor needs of a [kernel.Kernel].
type Kernel interface {
	Begin(kernel.Step)
	Judge(kernel.Input) *kernel.Verdict
}

// Progress is where a run stands.
type Progress struct {
	Elapsed time.Duration
	State   execution.State
	// Step is the Number'th of Count, in the order of cooking.
	Step          *execution.Step
	Number, Count int
	// Share is how much of the step's expected time has passed, from 0 to 1.
	Share float64
	// Handled says that the step's food is in place and cut, poured or stirred in.
	Handled bool
	// TempC is that of the step's medium, if Known.
	TempC            float64
	Known, Estimated bool
	// Heating says that a heater was last told to be on, and CutOff that the
	// master switch has been told to open.
	Heating, CutOff bool
	// Notice is set when something has just happened that a person should know,
	// and Fired if that is a limit or a detector.
	Notice string
	Fired  *kernel.Event
	// Log has the steps that have ended so far.
	Log *execution.Log
}

// A StopCause says why a run was stopped, as the cause of its context's end.
// Without one, a stop is taken to be a person's.
type StopCause string

func (c StopCause) Error() string { return string(c) }

// run is the state of one job being cooked. Its methods read as a cook would
// work, one thing after another; all the waiting is done in tick.
type run struct {
	Kitchen
	// The end of ctx is a stop. The driver gets deviceCtx, which outlives it.
	ctx, deviceCtx context.Context
	job            *Job

	// The plan is made again when a sensor fails. It allows for the first
	// planned of the failed sensors.
	plan    *execution.Plan
	senses  device.Senses
	failed  []string
	planned int
	// latchedAt is when the kernel last began to hold things back.
	latchedAt time.Duration

	state    execution.State
	steps    []*step // indexed like the recipe's nodes
	step     *step
	stage    *stage
	aside    *device.Task // set in place of a stage while a person works without the device
	tasks    int
	heater   heater
	model    model
	clearing int
	// confirmed has the steps that a person has said yes to.
	confirmed map[string]bool

	frame   device.Frame
	verdict *kernel.Verdict
	// dt is the time since the frame before, and elapsed their sum.
	dt, elapsed time.Duration
	started     time.Time
	startKWh    float64
	// news goes to the kernel with the next frame.
	news kernel.Input

	result   Result
	progress Progress
}

// Run cooks a job to its end. Cancelling ctx is a stop. Whatever happens, the
// device has been told to switch off and the result has a log when Run returns.
func Run(ctx context.Context, job *Job, kitchen Kitchen) *Result {
	r := &run{Kitchen: kitchen, ctx: ctx, deviceCtx: context.WithoutCancel(ctx), job: job, state: execution.Accepted, started: job.Order.Now}
	r.openLog()
	if job.Plan.State == execution.Refused {
		r.enter(execution.Refused)
		return r.closeLog(&ending{execution.OutcomeRefused, job.Plan.Refusal.Detail})
	}

	r.enter(execution.Preparing)
	end := r.cook()
	if end == nil {
		end = &ending{outcome: execution.OutcomeServed}
	}
	if end.outcome == execution.OutcomeAbortedSafe {
		r.enter(execution.Stopping)
	}
	if err := r.shutDown(); err != nil {
		r.result.HeatUnknown = true
		end = r.fail(recipe.IncidentActuatorFailure, "the device did not confirm that it is off: %s", once(err))
	}
	switch {
	case r.state == execution.Stopping:
		r.enter(execution.Stopped)
	case end.outcome == execution.OutcomeFailed:
		r.enter(execution.Failed)
	default:
		r.enter(execution.Completed)
		if job.Order.Handless && r.Relay == nil {
			r.notify("It is ready, and the heat is off.")
		}
	}
	return r.closeLog(end)
}

// once puts on one line what the commands ran into, and drops the repeats.
func once(err error) string {
	var causes []string
	for cause := range strings.SplitSeq(err.Error(), "\n") {
		if !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return strings.Join(causes, "; ")
}

// An ending cuts a run short.
type ending struct {
	outcome execution.Outcome
	why     string
}

// abort ends a run that could not be finished, though nothing is wrong with
// the food or the device.
func abort(format string, args ...any) *ending {
	return &ending{execution.OutcomeAbortedSafe, fmt.Sprintf(format, args...)}
}

// fail ends a run with an incident.
func (r *run) fail(incident, format string, args ...any) *ending {
	end := &ending{execution.OutcomeFailed, fmt.Sprintf(format, args...)}
	r.incident(incident, end.why)
	return end
}

// lose ends a run whose device no longer answers.
func (r *run) lose(incident, format string, args ...any) *ending {
	r.result.Lost = true
	return r.fail(incident, format, args...)
}

func (r *run) cook() *ending {
	r.plan, r.senses, r.model = r.job.Plan, r.job.Device.Senses(r.job.Order.Now), newModel(r.job)
	r.confirmed = map[string]bool{}
	flow := r.job.Recipe.Flow()
	r.steps, r.progress.Count = make([]*step, len(flow)), len(flow)
	if r.Relay != nil {
		r.takeOver()
		defer r.handOn()
	}
	graph := recipe.NewGraph(r.job.Recipe)

	if end := r.tick(rest); end != nil {
		return end
	}
	r.enter(execution.Running)
	for i, move := range flow {
		if !r.job.includes(move.Node) {
			continue
		}
		s := newStep(r.job.Recipe, r.plan, move)
		if end := r.awaitTurn(s, graph.Before(move.Node)); end != nil {
			return end
		}
		r.progress.Number = i + 1
		if end := r.washBefore(s, graph.Before(move.Node)); end != nil {
			return end
		}
		if r.Relay != nil {
			r.Relay.serveOut(s, r.elapsed)
		}
		r.steps[move.Node], r.step = s, s
		r.progress.Step, r.progress.Known, r.progress.Share = &s.Step, false, 0
		s.startedAt, r.progress.Handled = r.elapsed, false
		if end := r.confirm(s); end != nil {
			return end
		}
		end := r.do(s)
		s.endedAt, s.done, s.loaded = r.elapsed, end == nil, s.loaded || end == nil
		r.logStep(s, end)
		if end != nil {
			return end
		}
	}
	return nil
}

// awaitTurn waits out the lags before a step, with the heat off.
func (r *run) awaitTurn(s *step, links []recipe.Link) *ending {
	var earliest time.Duration
	for _, link := range links {
		before := r.steps[link.From]
		from := before.endedAt
		if link.Type == recipe.StartToStart {
			from = before.startedAt
		}
		earliest = max(earliest, from+min(link.Lag, longestRun)+length(s.node.Timing.StartAfter))
	}
	for r.elapsed < earliest || r.Relay != nil && !r.Relay.lets(s, r.Ready) {
		if end := r.tick(rest); end != nil {
			return end
		}
	}
	for _, link := range links {
		before := r.steps[link.From]
		if within, late := length(before.node.Timing.NextWithin), r.elapsed-before.endedAt; within > 0 && late > within {
			s.deviate(execution.OtherDeviation, "began %v after %s, which allows %v", late.Round(time.Second), before.Node, within)
		}
	}
	return nil
}

// enter moves to a state by way of running, if the standard has no direct path.
func (r *run) enter(state execution.State) {
	if r.state == state {
		return
	}
	if !r.state.CanMoveTo(state) {
		r.enter(execution.Running)
	}
	r.state = state
	r.notify("")
}

// shutDown repeats the orders to stop until the device has drawn no heat for
// longer than any lease lasts, so that one that goes astray does not matter.
// A device with a slow meter is waited for, unless it is already in trouble.
func (r *run) shutDown() error {
	const (
		heaterW  = 800
		quietFor = 2 * device.HeatLease
		patience = 10 * time.Minute
	)
	var err error
	for quiet, waited := time.Duration(0), time.Duration(0); quiet < quietFor || r.frame.Settling && err == nil; waited += Period {
		if waited > patience {
			r.result.StillOn = true
			return errors.Join(err, errors.New("it goes on drawing power"))
		}
		r.verdict = r.Kernel.Judge(kernel.Input{Frame: &r.frame, Over: true})
		before := r.frame.EnergyKWh
		err = r.send()
		r.Clock.Wait(Period)
		err = errors.Join(err, r.Driver.Read(r.deviceCtx, &r.frame))
		if quiet += Period; (r.frame.EnergyKWh-before)*3.6e6 > heaterW*Period.Seconds() {
			quiet = 0
		}
	}
	return err
}
