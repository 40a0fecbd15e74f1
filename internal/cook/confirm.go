package cook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

// Oversight is how closely a person watches over a run that no person asked for.
// It adds questions, and has no say in any limit.
type Oversight struct {
	// Mission is the kind that the run is for. It is empty for a person's own request.
	Mission string
	// Level is the autonomy level in force on Device, as the hub names that.
	Device, Level string
	Confirms      Confirming
}

// Confirming says what a person confirms beforehand.
type Confirming int

// Each takes in the one before.
const (
	ConfirmNothing Confirming = iota
	// ConfirmCritical is for a control point, hot oil and pressure.
	ConfirmCritical
	// ConfirmEach adds the start, and all heat and blades.
	ConfirmEach
)

func (c Confirming) covers(s *execution.Step) bool {
	if s.By != execution.Device || c == ConfirmNothing {
		return false
	}
	op, known := recipe.LookupOperation(s.Op)
	risks := func(hazard string) bool {
		return known && op.Envelope != nil && slices.Contains(op.Envelope.Hazards, hazard)
	}
	if m := &s.Method; m.Points != nil || m.Medium == recipe.MediumOil || m.Medium == recipe.MediumPressure || risks("cw.hz.burn.hot_oil") {
		return true
	}
	return c == ConfirmEach && (heated(s) || risks("cw.hz.cut") || !known) // a maker's own operation may have a blade
}

func heated(s *execution.Step) bool { return s.Method.Station.Place.Heated() }

// Confirmation is the one question for a device that is handed the whole recipe.
func (j *Job) Confirmation() (q Question, needed bool) {
	return j.confirmation(j.Plan.Steps, j.Recipe.Flow(), nil)
}

// confirmation asks about those of some moves that need a person's word and have not had it.
func (j *Job) confirmation(plan []execution.Step, moves []recipe.Move, given map[string]bool) (q Question, needed bool) {
	oversight := j.Order.Oversight
	var names []string
	for _, move := range moves {
		if s := &plan[move.Node]; oversight.Confirms.covers(s) && !given[s.Node] {
			q.Steps, names = append(q.Steps, s.Node), append(names, fmt.Sprintf("%s (%s)", strings.TrimPrefix(s.Op, "cw.op."), s.Node))
		}
	}
	q.Kind, q.Text = Confirm, fmt.Sprintf("At autonomy level %s a person confirms. May the device begin?", oversight.Level)
	if names != nil {
		q.Text = fmt.Sprintf("At autonomy level %s a person confirms. May the device do this: %s?", oversight.Level, strings.Join(names, ", "))
	}
	return q, names != nil || oversight.Confirms == ConfirmEach && len(given) == 0
}

// confirm asks before a step, and for all that follows it before the kitchen is
// next at rest. So no hot pan waits for an answer.
func (r *run) confirm(s *step) *ending {
	if r.job.Order.Oversight.Confirms == ConfirmNothing {
		return nil
	}
	plan, given := r.plan.Steps, r.confirmed
	if r.Relay != nil { // a pot may go on in another part of the dish
		plan, given = slices.Clone(r.Relay.plan), r.Relay.confirmed
		for i := range plan {
			if r.job.includes(i) {
				plan[i] = r.plan.Steps[i]
			}
		}
	}
	flow := r.job.Recipe.Flow()
	flow = flow[slices.IndexFunc(flow, func(m recipe.Move) bool { return m.Node == s.move.Node }):]
	q, needed := r.job.confirmation(plan, untilRest(plan, flow, r.job.includes), given)
	if !needed {
		return nil
	}
	q.Node = s.Node
	asked := r.elapsed
	answer, end := r.ask(q, rest)
	switch {
	case end != nil:
		return end
	case !answer.Yes:
		r.logIntervention(execution.InterventionStop, r.elapsed, 0)
		return abort("the person did not confirm step %s", s.Node)
	}
	r.logIntervention(execution.InterventionConfirm, asked, r.elapsed-asked)
	given[""] = true // the start
	for _, node := range q.Steps {
		given[node] = true
	}
	s.startedAt = r.elapsed
	return nil
}

// untilRest returns the first move, and those that would find a pan hot: the next
// after a heated one, and all up to the last that heats again what was left in its
// pot. Of another part's moves it takes only those that work on such a pot.
func untilRest(plan []execution.Step, flow []recipe.Move, own func(step int) bool) []recipe.Move {
	var (
		moves     []recipe.Move
		taken     int
		hotIn     = map[string]string{} // the cookware of each lot that has been left hot
		afterHeat = true
	)
	for _, move := range flow {
		s := &plan[move.Node]
		var drawsHot, samePot bool
		for _, draw := range move.Draws {
			pot, hot := hotIn[draw.Lot]
			drawsHot, samePot = drawsHot || hot, samePot || hot && pot == s.Method.Cookware.ID
		}
		if !own(move.Node) && !samePot {
			continue
		}
		if moves = append(moves, move); afterHeat || heated(s) && drawsHot {
			for _, m := range moves[taken:] {
				if step := &plan[m.Node]; heated(step) {
					hotIn[m.Output], hotIn[m.OilLot()] = step.Method.Cookware.ID, step.Method.Cookware.ID
				}
			}
			taken = len(moves)
		}
		if samePot {
			hotIn[move.Output] = s.Method.Cookware.ID
		}
		afterHeat = taken == len(moves) && heated(s)
	}
	return moves[:taken]
}
