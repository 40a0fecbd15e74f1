package meal

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// A course is a dish while its meal is cooked. To its watch it looks like one run.
type course struct {
	service *service
	job     *cook.Job
	relay   *cook.Relay
	watch   Watch
	// The end of ctx stops its lanes, and keeps any more from starting.
	ctx    context.Context
	cancel context.CancelCauseFunc
	paused bool

	// lanes are all that it has had, and live those that have not ended.
	lanes, live []*lane
	desk        desk
	progress    cook.Progress

	// outcome and why are set once it cannot be served.
	outcome   execution.Outcome
	why       string
	incidents []cook.Incident
	result    *cook.Result
}

func (v *service) newCourse(ctx context.Context, job *cook.Job, watch Watch) *course {
	c := &course{service: v, job: job, relay: cook.NewRelay(job), watch: watch, incidents: job.Incidents()}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	c.progress.State, c.progress.Count, c.progress.Log = execution.Preparing, len(job.Plan.Steps), job.NewLog()
	if watch.Person != nil && job.Order.HumanPresent {
		c.desk.front = watch.Person(&c.desk.hands)
	}
	c.report()
	for _, incident := range c.incidents {
		c.say(incident.Detail)
	}
	return c
}

// end gives up the dish. The first reason stands.
func (c *course) end(outcome execution.Outcome, why string) {
	if c.outcome == "" || c.outcome != execution.OutcomeFailed && outcome == execution.OutcomeFailed {
		c.outcome, c.why = outcome, why
	}
	c.cancel(cook.StopCause(why))
}

func (c *course) leave(l *lane) {
	c.live = slices.DeleteFunc(c.live, func(other *lane) bool { return other == l })
	if c.desk.asker == l {
		c.desk.asker = nil
	}
}

func (c *course) node() string {
	if c.progress.Step == nil {
		return ""
	}
	return c.progress.Step.Node
}

// report shows the lane that is asking, or else the first that is heated.
func (c *course) report() {
	if c.watch.Observe == nil {
		return
	}
	var lead *lane
	for _, l := range slices.Backward(c.live) {
		if l.progress.Step != nil && (lead == nil || l.task.heated() || !lead.task.heated()) {
			lead = l
		}
	}
	c.show(cmp.Or(c.desk.asker, lead))
	c.watch.Observe(&c.progress)
}

// tell passes on a lane's notice at once.
func (c *course) tell(l *lane) {
	if c.watch.Observe == nil {
		return
	}
	c.show(l)
	c.progress.Notice, c.progress.Fired, c.progress.Log = l.progress.Notice, l.progress.Fired, c.log()
	c.watch.Observe(&c.progress)
}

func (c *course) say(notice string) {
	if c.watch.Observe != nil {
		c.show(nil)
		c.progress.Notice = notice
		c.watch.Observe(&c.progress)
	}
}

// show brings the dish's progress up to date, with a lane's step if there is one.
func (c *course) show(l *lane) {
	p := &c.progress
	p.Elapsed, p.State, p.Notice, p.Fired = c.service.now, c.state(), "", nil
	p.Heating = slices.ContainsFunc(c.live, func(l *lane) bool { return l.progress.Heating })
	p.CutOff = c.ctx.Err() != nil && !slices.ContainsFunc(c.live, func(l *lane) bool { return !l.progress.CutOff })
	if p.Known = false; l == nil || l.progress.Step == nil {
		return
	}
	if p.Step != l.progress.Step {
		p.Log = c.log()
	}
	own := &l.progress
	p.Step, p.Number, p.Share, p.TempC, p.Known, p.Estimated = own.Step, own.Number, own.Share, own.TempC, own.Known, own.Estimated
}

func (c *course) state() execution.State {
	every := func(state execution.State) bool {
		return !slices.ContainsFunc(c.live, func(l *lane) bool { return l.progress.State != state && !l.waiting })
	}
	switch {
	case c.ctx.Err() != nil && c.outcome != execution.OutcomeFailed:
		return execution.Stopping
	case c.lanes == nil:
		return execution.Preparing
	case slices.ContainsFunc(c.live, func(l *lane) bool { return l.progress.State == execution.NeedsHuman }):
		return execution.NeedsHuman
	case c.paused && every(execution.Paused):
		return execution.Paused
	default:
		return execution.Running
	}
}

// close ends the course, when it has no task left.
func (c *course) close() {
	for step := range c.job.Plan.Steps {
		if cause, given := errors.AsType[cook.StopCause](context.Cause(c.ctx)); !c.relay.Done(step) && c.outcome == "" {
			c.outcome, c.why = execution.OutcomeAbortedSafe, "the meal was told to stop"
			if given {
				c.why = string(cause)
			}
		}
	}
	c.result = c.record()
	if c.watch.Ended != nil {
		c.watch.Ended(c.result)
	}
}
