package meal

import (
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/recipe"
)

// A task is a stint while its meal is cooked. It outlasts a device that is lost.
type task struct {
	*stint
	course *course
	due    time.Duration
	awaits []*task // one for each of the stint's links
	// fryer is the earlier task that heats its oil, if another does.
	fryer *task
	// left are the steps that are not done, and options the ways to do them.
	left    []int
	options []*option
	// device is the one that it was planned for, or last tried on.
	device string

	lane *lane
	done bool
	// endedAt is also when a lane was last cut short, if there has been one.
	endedAt time.Duration
	// stood is how long its food had stood out when it began, and has since.
	stood time.Duration
}

func (v *service) newTasks(table *timetable, lead time.Duration) (tasks []*task) {
	byStint := map[*stint]*task{}
	for _, slot := range table.slots {
		s := slot.stint
		t := &task{stint: s, course: v.courses[s.dish.number], due: lead + table.length() + slot.start, left: s.steps}
		t.options, t.device, t.fryer = []*option{slot.option}, slot.option.device, byStint[s.oil]
		for _, l := range s.before {
			t.awaits = append(t.awaits, byStint[l.stint])
		}
		byStint[s], tasks = t, append(tasks, t)
	}
	return tasks
}

func (t *task) isReady(now time.Duration) bool {
	for i, before := range t.awaits {
		if !before.done || now < before.endedAt+t.before[i].lag {
			return false
		}
	}
	return true
}

func (t *task) standing(now time.Duration) time.Duration {
	switch {
	case t.lane != nil || t.done:
		return t.stood
	case t.endedAt > 0:
		return t.stood + now - t.endedAt
	}
	var longest time.Duration
	for i, before := range t.awaits {
		if before.done {
			longest = max(longest, before.stood+t.before[i].standing(now-before.endedAt))
		}
	}
	return longest
}

func (t *task) checkStanding(now time.Duration) {
	if t.course.ctx.Err() == nil && t.standing(now) > longestStanding {
		why := fmt.Sprintf("the food for step %s has stood out for over %v; it has to be thrown away", t.nextNode(), longestStanding)
		t.course.incidents = append(t.course.incidents, cook.Incident{Type: recipe.IncidentTimeTempAbuse, Node: t.nextNode(), Detail: why})
		t.course.end(execution.OutcomeFailed, why)
	}
}

func (t *task) nextNode() string { return t.dish.nodes()[t.left[0]].ID }

// settle decides what becomes of a task whose lane has ended.
func (v *service) settle(t *task, result *cook.Result) {
	m := v.mishaps[t.device]
	for _, sensor := range result.Failed {
		if !slices.Contains(m.failed, sensor) {
			m.failed = append(m.failed, sensor)
		}
	}
	m.lost = m.lost || result.Lost || result.HeatUnknown
	v.mishaps[t.device] = m

	c, begun := t.course, slices.ContainsFunc(t.steps, t.course.relay.Begun)
	left := slices.DeleteFunc(slices.Clone(t.left), c.relay.Done)
	switch t.endedAt = v.now; {
	case result.StillOn:
		c.end(execution.OutcomeFailed, result.Why)
		v.stopAll(cook.StopCause(t.device + " cannot be switched off"))
	case len(left) == 0:
		t.done = true
	case !result.Lost || c.ctx.Err() != nil:
		c.end(result.Log.Outcome, result.Why)
	case begun && (t.oil != nil || slices.ContainsFunc(left, t.cannotBeMoved)):
		c.abandonPot(t.device)
	default:
		t.left = left
	}
}

func (c *course) abandonPot(lost string) {
	c.end(execution.OutcomeFailed, lost+" was lost with a pot that cannot be moved; let it cool where it is")
}

// cannotBeMoved is for a pot of hot oil, one under pressure, and one half drained.
func (t *task) cannotBeMoved(step int) bool {
	op, begun := t.dish.nodes()[step].Op, t.course.relay.Begun(step)
	return op == recipe.OpDeepFry || begun && (op == recipe.OpDrain || t.dish.method(step).Medium == recipe.MediumPressure)
}

// rematch puts what is left of a task through the dry run again if its device has
// been lost or has lost a sensor, or its oil is elsewhere. It reports whether
// anyone can still do it.
func (v *service) rematch(t *task) bool {
	switch {
	case t.fryer == nil:
	case !t.fryer.done: // there is no telling yet where the oil will be
		return true
	case v.mishaps[t.fryer.device].lost:
		t.course.abandonPot(t.fryer.device)
		return false
	}
	awayFromOil := func(o *option) bool { return t.fryer != nil && o.device != t.fryer.device }
	if !slices.ContainsFunc(t.options, func(o *option) bool {
		return awayFromOil(o) || v.mishaps[o.device].lost || len(v.mishaps[o.device].failed) > len(o.job.Order.Failed)
	}) {
		return true
	}
	options, refusal := t.dish.options(t.left, v.mishaps)
	options = slices.DeleteFunc(options, func(o *option) bool { // somebody has to fetch the food
		return awayFromOil(o) || o.device != t.device && t.dish.kitchen.people.size == 0 && arms(o.job.Device) == 0
	})
	if len(options) > 0 {
		t.options = options
		return true
	}
	why := fmt.Sprintf("nobody can take step %s over from %s", t.nextNode(), t.device)
	if refusal != nil {
		why += ": " + refusal.Refusal.Detail
	}
	t.course.end(execution.OutcomeAbortedSafe, why)
	return false
}
