package cook

import (
	"cmp"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/wash"
	"github.com/cookwala/cookwala/recipe"
)

// A step is one node of the recipe while it is cooked.
type step struct {
	execution.Step
	node *recipe.Node
	move recipe.Move
	// tools go with its tasks, and wash is set if it is one that the recipe does not have.
	tools []device.Tool
	wash  *execution.Wash

	minTime, maxTime time.Duration
	// nominal is when a check that nothing can read is taken to be true.
	nominal time.Duration
	// timer counts the time spent on the present batch, without interruptions.
	timer time.Duration
	// stalled stops the timer until the medium is back in its band.
	stalled bool
	// loaded is set once its food is in the vessel, and stood is how long that
	// food had been waiting after another part of the dish.
	loaded bool
	stood  time.Duration

	until    *condition
	points   []point
	envelope envelope

	startedAt, endedAt time.Duration
	done               bool
	minutes
}

// A point is one of the recipe's critical control points.
type point struct {
	id string
	// check is nil if a person has to confirm it.
	check *condition
	// within is the time that it allows, if any.
	within    time.Duration
	metInTime bool
}

func newStep(r *recipe.Recipe, plan *execution.Plan, move recipe.Move) *step {
	s := &step{Step: plan.Steps[move.Node], node: &r.Process.Nodes[move.Node], move: move}
	s.envelope, s.tools = newEnvelope(&s.Method), wash.Tools(r, s.node, &s.Method)
	until := s.Method.Until
	s.minTime, s.nominal = length(until.MinTime), length(until.NominalTime)
	if s.minTime == 0 && until.All == nil && until.Any == nil && until.Not == nil {
		s.minTime = s.nominal
	}
	s.maxTime = cmp.Or(length(until.MaxTime), max(s.minTime, s.nominal)+patience(s.Method.Station.Place))
	switch {
	case s.nominal > 0:
	case until.MaxTime != "":
		s.nominal = (s.minTime + s.maxTime) / 2
	default:
		s.nominal = cmp.Or(s.minTime, 5*time.Minute)
	}
	return s
}

// patience is how long a step with no maxTime may run beyond its expected time.
func patience(place device.Place) time.Duration {
	switch place {
	case device.PlaceHob, device.PlaceGrill:
		return time.Hour
	case device.PlaceOven:
		return 3 * time.Hour
	default:
		return 12 * time.Hour
	}
}

// do carries out a step.
func (r *run) do(s *step) *ending {
	var end *ending
	switch handless := r.job.Order.Handless; {
	case handless && s.By == execution.Human:
		return r.leaveToPerson(s)
	case handless:
		end = r.haveLoaded(s)
	case s.By == execution.Human:
		end = r.handOver(s)
	}
	if end != nil {
		return end
	}
	r.model.leave()
	stages := s.stages(func(lot string) bool { return r.model.lots[lot].vessel == s.Method.Cookware.ID })
	if end := r.letPanCool(stages[0]); end != nil {
		return end
	}
	for i, st := range stages {
		end := r.begin(st)
		if end == nil {
			end = r.awaitDevice()
		}
		switch {
		case end != nil:
		case st.judged:
			end = r.cookUntilDone(s)
		default:
			end = r.prepare(s, i < len(stages)-1)
		}
		if end != nil {
			return end
		}
	}
	s.envelope.close()
	if s.Method.Medium == recipe.MediumPressure {
		return r.release(s)
	}
	return nil
}

// letPanCool waits before liquid goes into a pan whose own heat, left from
// frying, would carry it past its band.
func (r *run) letPanCool(next *stage) *ending {
	m := &next.step.Method
	if m.Medium != recipe.MediumWater || m.Band.Max > r.model.boilingC || !r.model.carriesOn(next) {
		return nil
	}
	pan, liquid := 1.3*metalPerK(m.Cookware)+next.load.FatG*fatPerK, next.added.LiquidG*liquidPerK
	bearableC := max(m.AimC+(m.AimC-roomC)*liquid/pan, r.model.boilingC+5)
	for deadline := r.elapsed + 10*time.Minute; r.model.panC > bearableC && r.elapsed < deadline; {
		if end := r.tick(rest); end != nil {
			return end
		}
	}
	return nil
}

// pass lets one period of the step go by, and deals with any interruption.
func (r *run) pass(e effort) *ending {
	if end := r.tick(e); end != nil {
		return end
	}
	for r.planned < len(r.failed) || r.verdict.Latched != nil {
		if end := r.recover(); end != nil {
			return end
		}
	}
	if r.Paused != nil && r.Paused(r.step.Node) {
		return r.pause()
	}
	s := r.step
	if s.stalled = s.stalled && !s.envelope.reached(); !s.stalled {
		s.timer += min(r.dt, device.HeatLease)
	}
	return nil
}

// passWhile gives up when the step's timer has gone on for longest.
func (r *run) passWhile(e effort, longest time.Duration, waiting func() bool) (end *ending, timedOut bool) {
	for deadline := r.step.timer + longest; end == nil && waiting(); end = r.pass(e) {
		if r.step.timer > deadline {
			return nil, true
		}
	}
	return end, false
}

func (r *run) awaitDevice() *ending {
	r.step.timer = 0
	end, timedOut := r.passWhile(handle, 30*time.Second, func() bool { return !r.stage.taken })
	if timedOut {
		return r.lose(recipe.IncidentActuatorFailure, "the device did not take up step %s", r.step.Node)
	}
	return end
}

// prepare waits for handling to finish and, before food goes into oil, for the
// oil to come back to its aim.
func (r *run) prepare(s *step, more bool) *ending {
	const nearC = 4
	st, e := r.stage, handle
	if more {
		e = cook
	}
	end, timedOut := r.passWhile(e, time.Hour, func() bool {
		cool := !st.medium.OK || st.medium.Value < s.Method.AimC-nearC || !s.envelope.reached()
		return !r.frame.TaskDone || more && s.Method.Band != nil && cool
	})
	if timedOut {
		return abort("step %s was not ready for its food after an hour", s.Node)
	}
	return end
}

// release waits for a pressure cooker to be safe to open. The lid is never forced.
func (r *run) release(s *step) *ending {
	st := r.stage
	st.work.Vent = s.node.Params.Text("release") == "quick"
	const jammedAfter = 5 * time.Minute
	lastLocked, lastPressed := s.timer, s.timer
	end, timedOut := r.passWhile(handle, 2*time.Hour, func() bool {
		pressed := r.frame.LidLocked
		if st.pressureGauge != none {
			gauge := r.verdict.Readings[st.pressureGauge]
			pressed = !gauge.OK || gauge.Value > unsealedKPa
		}
		if pressed {
			lastPressed = s.timer
		}
		// The lid has to come off, or the hot pot would lock it again.
		if st.work.Lid = device.LidOff; pressed || r.frame.LidLocked {
			st.work.Lid, lastLocked = device.LidSealed, s.timer
		}
		return s.timer < lastLocked+3*time.Second && s.timer < lastPressed+jammedAfter
	})
	if end == nil && (timedOut || r.frame.LidLocked) {
		return r.fail(recipe.IncidentActuatorFailure, "the lid stays locked long after the heat went off; do not force it")
	}
	return end
}
