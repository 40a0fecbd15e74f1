package cook

import (
	"strings"

	"github.com/cookwala/cookwala/execution"
)

// recover deals with one thing that the kernel has found wrong.
func (r *run) recover() *ending {
	if r.planned < len(r.failed) {
		return r.replan()
	}
	return r.awaitClearing()
}

// replan puts the rest of the recipe through the dry run again, without the
// sensors that have failed. So a step drops to the rung that it would have had
// on such a device from the start, and what would have been refused ends the run.
func (r *run) replan() *ending {
	s, conditions := r.step, r.job.Order.Conditions
	conditions.Failed, r.planned = r.failed, len(r.failed)
	for _, other := range r.steps {
		if other != nil && other != s {
			conditions.Done = append(conditions.Done, other.Node)
		}
	}
	r.plan = execution.DryRun(r.job.Recipe, r.job.Device, conditions)
	if refusal := r.plan.Refusal; refusal != nil {
		return abort("cooking cannot go on without %s: %s", strings.Join(r.failed, " and "), refusal.Detail)
	}
	for _, id := range r.failed {
		delete(r.senses.Trusted, id)
	}

	if s.wash == nil {
		s.Step = r.plan.Steps[s.move.Node]
	}
	s.deviate(execution.OtherDeviation, "went on without %s", r.failed[len(r.failed)-1])
	if end := r.watch(r.stage); end != nil {
		return end
	}
	return r.tick(handle)
}

// mostClearings stops a person from overruling the same trouble again and again.
const mostClearings = 3

// awaitClearing rests until a person has put right what the kernel latched.
func (r *run) awaitClearing() *ending {
	s, cause, since := r.step, *r.verdict.Latched, r.latchedAt
	if r.clearing++; r.clearing > mostClearings {
		return abort("%s", cause.Detail)
	}
	answer, end := r.ask(Question{Kind: ClearFault, Node: s.Node, Text: "Cooking is held: " + cause.Detail + ". Is it safe to go on?"}, rest)
	if end != nil {
		return end
	}
	if !answer.Yes {
		return abort("%s", cause.Detail)
	}
	r.news.Clear = true
	if end := r.tick(rest); end != nil {
		return end
	}
	r.latchedAt = r.elapsed
	return r.resume(s, r.elapsed-since)
}
