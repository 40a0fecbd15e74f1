package cook

import (
	"context"
	"errors"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/recipe"
)

// An effort is how much the executor asks of the device.
type effort int

const (
	// rest asks for nothing.
	rest effort = iota
	// handle moves, with the heat off.
	handle
	// warm keeps the food hot without cooking it, and does not move.
	warm
	// cook moves, and holds the medium at its aim.
	cook
)

// tick is one turn of the control loop: read the device, put the executor's
// wishes to the kernel, and send what the kernel allows.
func (r *run) tick(e effort) *ending {
	first := r.frame.At.IsZero()
	if !first {
		r.Clock.Wait(Period)
	}
	before := r.frame.At
	if err := r.Driver.Read(r.deviceCtx, &r.frame); err != nil {
		return r.lose(recipe.IncidentSensorFailure, "the device cannot be read: %v", err)
	}
	if first {
		before, r.started, r.startKWh = r.frame.At, r.frame.At.Add(-r.elapsed), r.frame.EnergyKWh
	}
	r.dt = max(r.frame.At.Sub(before), 0)
	r.elapsed += r.dt

	if r.aside != nil {
		r.frame.Task, r.frame.TaskDone = r.aside.ID, true
	}

	in := r.news
	r.news = kernel.Input{}
	in.Frame, in.Stop = &r.frame, r.ctx.Err() != nil
	if r.failed != nil { // lest one be taken for the person's reading of the same thing
		r.frame.Samples = slices.DeleteFunc(r.frame.Samples, func(s device.Sample) bool { return slices.Contains(r.failed, s.Sensor) })
	}
	if in.Present = r.present(); in.Present {
		r.frame.Samples = r.Person.Readings(r.frame.Samples)
	}
	if e == handle || e == cook {
		in.Work = r.stage.work
	}
	if e >= warm {
		in.Heat = r.heater.demand(r.stage, e)
	}
	if r.verdict == nil || r.verdict.Latched == nil {
		r.latchedAt = r.elapsed - r.dt
	}
	r.verdict = r.Kernel.Judge(in)
	err := r.send()

	r.observe()
	for _, event := range r.verdict.Events {
		if r.logEvent(event); event.Sensor != "" {
			r.failed = append(r.failed, event.Sensor)
		}
	}
	switch ended := r.verdict.Ended; {
	case ended != nil:
		return r.endedBy(ended)
	case err != nil:
		return r.lose(recipe.IncidentActuatorFailure, "the device refused a command: %v", err)
	case r.elapsed > longestRun:
		return abort("the run has reached the limit of 14 days")
	}
	return nil
}

func (r *run) present() bool { return r.Person != nil && r.Person.Present() }

// reachable also holds of a real person who has gone out, as a question calls them back.
func (r *run) reachable() bool { return r.present() || r.job.Order.Handless && r.Person != nil }

// send tries every command, even if one fails or the caller has gone.
func (r *run) send() error {
	if r.aside != nil && !r.verdict.CutOff {
		return nil
	}
	var heatErr, cutErr error
	if r.verdict.Heat.Station != "" {
		heatErr = r.Driver.Heat(r.deviceCtx, r.verdict.Heat)
	}
	if r.verdict.CutOff {
		cutErr = r.Driver.CutOff(r.deviceCtx)
	}
	return errors.Join(heatErr, cutErr, r.Driver.Work(r.deviceCtx, r.verdict.Work))
}

func (r *run) endedBy(event *kernel.Event) *ending {
	switch event.Incident {
	case recipe.IncidentCCPFailed, recipe.IncidentTimeTempAbuse, recipe.IncidentActuatorFailure:
		return &ending{execution.OutcomeFailed, event.Detail}
	}
	if cause, given := errors.AsType[StopCause](context.Cause(r.ctx)); given {
		return abort("%s", cause)
	}
	if r.frame.StopButton || r.ctx.Err() != nil {
		r.logIntervention(execution.InterventionStop, r.elapsed, 0)
	}
	return abort("%s", event.Detail)
}

// observe brings the model, the controller and the step's record up to date.
func (r *run) observe() {
	p := &r.progress
	p.Elapsed, p.State, p.Notice = r.elapsed, r.state, ""
	p.Heating, p.CutOff = r.verdict.Heat.Power > 0, r.verdict.CutOff
	p.Handled = r.aside != nil
	if st := r.stage; st != nil {
		st.taken = r.frame.Task == st.task.ID
		st.step.loaded = st.step.loaded || st.taken
		p.Handled = st.step == r.step && st.taken && r.frame.TaskDone
		dt := min(r.dt, device.HeatLease).Seconds()
		r.model.advance(r.verdict.Heat, st.work.Lid, dt)
		st.measure(r.verdict.Readings, &r.model)
		r.heater.observe(st, r.verdict.Heat.Power, dt)
		if st.step == r.step {
			st.step.record(st, r.verdict.Readings, r.dt)
			p.Share = min(float64(st.step.timer)/float64(st.step.nominal), 1)
			p.TempC, p.Known, p.Estimated = st.medium.Value, st.medium.OK, st.thermometer == none
		}
	}
	if r.Observe != nil {
		r.Observe(p)
	}
}

// notify tells the observer of something at once.
func (r *run) notify(notice string) {
	if r.Observe != nil {
		r.progress.State, r.progress.Notice = r.state, notice
		r.Observe(&r.progress)
	}
}
