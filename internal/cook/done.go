package cook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// A schedule is how much longer a step may go on.
type schedule struct {
	deadline time.Duration
	// action is what happens at the deadline.
	action recipe.FailureAction
	// nextLook is when a person may be asked to check the food again.
	nextLook time.Duration
	retries  int
}

// cookUntilDone holds the step's medium at its aim until its condition and its
// control points are met, or its time runs out.
func (r *run) cookUntilDone(s *step) *ending {
	plan := schedule{deadline: s.maxTime, action: cmp.Or(s.node.OnTimeout, s.node.OnFail)}
	for {
		if end := r.pass(cook); end != nil {
			return end
		}
		var (
			done bool
			end  *ending
		)
		switch state, late := r.doneness(s), r.overdue(s); {
		case late != nil:
			return r.failLate(late)
		case state == yes:
			return nil
		case s.timer >= plan.deadline+settling:
			done, end = r.timeOut(s, &plan)
		case state == unknown && s.timer >= plan.nextLook && r.reachable():
			done, end = r.consult(s, "Is this done?")
			plan.nextLook = s.timer + min(max(s.nominal/12, 10*time.Second), 5*time.Minute)
		}
		if done || end != nil {
			return end
		}
	}
}

// settling lets a step whose minTime equals its maxTime end without a timeout.
const settling = time.Second

// doneness is unknown when all that is missing is a person's word.
func (r *run) doneness(s *step) truth {
	if !r.ripe(s) {
		return no
	}
	state := s.until.truth(s, nil)
	for _, p := range s.points {
		if p.check == nil {
			state = min(state, unknown)
		} else {
			state = min(state, p.check.truth(s, nil))
		}
	}
	if owed := r.verdict.Owed; owed != nil && s.Method.Readers[owed.Probe.Sensor] == execution.ByHuman {
		return min(state, unknown)
	} else if owed != nil {
		return no
	}
	return state
}

// ripe reports whether anyone may call the step done yet.
func (r *run) ripe(s *step) bool {
	return r.frame.TaskDone && s.timer >= s.minTime && s.envelope.reached()
}

// overdue returns a control point that was not met in its own time, which no
// pause stretches.
func (r *run) overdue(s *step) *point {
	for i := range s.points {
		p := &s.points[i]
		if p.within == 0 || p.metInTime {
			continue
		}
		if r.elapsed-s.startedAt > p.within {
			return p
		}
		p.metInTime = p.check.truth(s, nil) == yes
	}
	return nil
}

func (r *run) failLate(p *point) *ending {
	return r.fail(recipe.IncidentCCPFailed, "control point %s was not met within %v; the food is not fit to serve", p.id, p.within)
}

// timeOut does what the recipe says for a step that has reached its deadline.
// No action gets a step past a control point.
func (r *run) timeOut(s *step, plan *schedule) (done bool, end *ending) {
	retries := 1
	if s.node.Retry.Max != nil {
		retries = min(*s.node.Retry.Max, 5)
	}
	switch {
	case plan.action == recipe.ActionExtend:
		plan.deadline, plan.action = 2*s.maxTime, recipe.ActionAskHuman
		s.deviate(execution.ExtendedTime, "not done at its maxTime of %v", s.maxTime)
		return false, nil
	case plan.action == recipe.ActionRetry && plan.retries < retries:
		plan.deadline, plan.retries = plan.deadline+s.maxTime, plan.retries+1
		s.deviate(execution.ExtendedTime, "tried again after its maxTime of %v", s.maxTime)
		return false, nil
	case plan.action == recipe.ActionRetry && s.node.OnFail != recipe.ActionRetry && s.node.OnFail != recipe.ActionExtend:
		plan.action = s.node.OnFail
		return false, nil
	case plan.action == recipe.ActionSkipOptional && s.node.Optional && len(s.Method.Points) == 0:
		s.deviate(execution.SkippedOptional, "left unfinished at its maxTime of %v", s.maxTime)
		return true, nil
	}

	r.news.Finish = true
	if end := r.pass(cook); end != nil {
		return false, end
	}
	lastChance := s.timer >= max(3*s.maxTime, s.maxTime+10*time.Minute)
	if plan.action == recipe.ActionAbortSafe || !r.reachable() {
		return false, r.giveUp(s)
	}
	if plan.action == recipe.ActionHandoffHuman && !s.takenOver {
		s.takenOver = true
		s.deviate(execution.HumanTookOver, "handed over at its maxTime of %v", s.maxTime)
	}
	if r.ripe(s) {
		if done, end := r.consult(s, "This step has run out of time. Is it done?"); done || end != nil {
			return done, end
		}
	}
	if lastChance {
		return false, r.giveUp(s)
	}
	plan.deadline = s.timer + max(s.maxTime/8, 15*time.Second)
	s.deviate(execution.ExtendedTime, "not done at its maxTime of %v", s.maxTime)
	return false, nil
}

// giveUp ends the run, saying what the step was still waiting for.
func (r *run) giveUp(s *step) *ending {
	var missing []string
	if st, band := r.stage, s.Method.Band; !s.envelope.reached() {
		missing = append(missing, fmt.Sprintf("the medium is at %.0f °C, not in its band of %.4g to %.4g °C", st.medium.Value, band.Min, band.Max))
	}
	if !r.frame.TaskDone {
		missing = append(missing, "the handling is not finished")
	}
	missing = s.until.unmet(s, missing)

	unsafe := false
	for _, p := range s.points {
		if p.check == nil || p.check.truth(s, nil) != yes {
			unsafe, missing = true, append(missing, "control point "+p.id+" is not met")
		}
	}
	if owed := r.verdict.Owed; owed != nil {
		unsafe, missing = true, append(missing, fmt.Sprintf("%s is not shown to be at the %g °C of limit %s", owed.Probe.Target, *owed.Limit.Min, owed.Limit.ID))
	}
	why := fmt.Sprintf("step %s was not done after %v: %s", s.Node, s.timer.Round(time.Second), strings.Join(missing, "; "))
	if unsafe {
		return r.fail(recipe.IncidentCCPFailed, "%s", why)
	}
	return abort("%s", why)
}

// consult has a person look at the food. Their word settles the step's own
// condition; a control point with a number needs their measurement too.
func (r *run) consult(s *step, text string) (done bool, end *ending) {
	q := r.question(CheckFood, r.stage, text)
	answer, end := r.ask(q, cook)
	if end != nil {
		return false, end
	}
	r.hear(s, answer)
	if end := r.pass(cook); end != nil || !answer.Yes {
		return false, end
	}
	if s.vouched = r.clears(s, q, answer); !s.vouched {
		r.Person.Tell("Cooking goes on: a control point is not met yet. " + byHowMuch)
	}
	return s.vouched, nil
}

const byHowMuch = "A thermometer has to clear a core temperature by 2 °C, for as long as the point says."

// question asks about all that decides whether a stage is done.
func (r *run) question(kind QuestionKind, st *stage, text string) Question {
	s := st.step
	q := Question{Kind: kind, Node: s.Node, Text: text}
	if r.job.Order.Handless {
		q.Measures = st.measures()
	}
	for check := range s.Method.Checks() {
		if probe := st.probe(check); !slices.Contains(q.Probes, probe) {
			q.Probes = append(q.Probes, probe)
		}
		if wanted := describe(check); !slices.Contains(q.Wanted, wanted) {
			q.Wanted = append(q.Wanted, wanted)
		}
	}
	for _, p := range s.points {
		if p.check == nil {
			q.Wanted = append(q.Wanted, "control point "+p.id+" is met")
		}
	}
	q.Satisfied = func(seen []device.Sample) bool {
		return s.until.truth(s, &testimony{samples: seen, overrules: true}) == yes
	}
	return q
}

// hear passes a person's measurements to the step's conditions and to the kernel.
func (r *run) hear(s *step, answer Answer) {
	for _, leaf := range s.leaves {
		leaf.hear(answer.Samples, s.timer)
	}
	r.news.Attested = slices.DeleteFunc(slices.Clone(answer.Samples), func(sample device.Sample) bool {
		return s.Method.Readers[sample.Sensor] != execution.ByHuman // a trusted sensor's no stands
	})
}

// clears reports whether a yes, which the kernel has heard, ends the step.
func (r *run) clears(s *step, q Question, answer Answer) bool {
	typed := r.job.Order.Handless
	unmeasured := slices.ContainsFunc(q.Measures, func(m Measure) bool { return m.in(answer.Samples) < 0 })
	if typed && (unmeasured || s.until.truth(s, &testimony{samples: answer.Samples, overrules: true, vouches: true}) != yes) {
		return false
	}
	return r.verdict.Owed == nil && s.envelope.reached() && !slices.ContainsFunc(s.points, func(p point) bool {
		return p.check != nil && p.check.truth(s, &testimony{samples: answer.Samples, vouches: typed}) != yes
	})
}
