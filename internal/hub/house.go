package hub

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/recipe"
)

// A House is the household that the hub cooks for. The hub learns nothing of it
// but what is refused.
type House interface {
	// Hear is for one request, from someone with a role in the household or none.
	Hear(access.Member) Hearing
	// Begun is told at the desk of a run that will cook from a time on. It must not wait.
	Begun(run string, job *cook.Job, from time.Time)
	// Ended is given that run's log once its end is on record. It may wait.
	Ended(ctx context.Context, run string, job *cook.Job, log []byte)
}

// A Hearing is admission under the rules of the house, as they were when it began.
type Hearing interface {
	Admit(cook.Order) (*cook.Job, error)
	// AdmitByHand leaves out the rules that bind only machines.
	AdmitByHand(cook.Order) (*cook.Job, error)
	Plan(meal.Request) (*meal.Schedule, error)
	// Allows reports whether the household may eat a dish.
	Allows(*recipe.Recipe) bool
	// Unprotected refuses a device that cannot be told of a vulnerable diner.
	Unprotected(device string) *execution.Plan
}

// AdmitByHand admits an order that a person will cook.
func (h *Hub) AdmitByHand(order cook.Order, by access.Member) (*cook.Job, error) {
	return h.AdmitBy(h.House.Hear(by).AdmitByHand, order)
}

// rehearEvery is how soon a new rule reaches a meal that is waiting.
const rehearEvery = 5 * time.Second

// rehear stops a meal that waits for its time if the household may no longer eat
// it: a guest's allergy is often learnt hours after dinner was set.
func (h *Hub) rehear(s *sitting) {
	for wait := s.schedule.Start.Sub(h.Now()); wait > 0; wait = s.schedule.Start.Sub(h.Now()) {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(min(wait, rehearEvery)):
		}
		hearing := h.House.Hear("")
		if slices.ContainsFunc(s.runs, func(r *run) bool { return !hearing.Allows(r.job.Recipe) }) {
			s.stop(cook.StopCause("a rule of the house no longer allows this meal"))
			return
		} else if !s.authorized() {
			s.stop(cook.StopCause("the mandate or the autonomy level that this meal was accepted under has ended"))
			return
		}
	}
}

// enter and leave go round each run that has a job. The hub does not close between them.
func (h *Hub) enter(r *run, from time.Time) {
	h.chores.Add(1)
	h.House.Begun(r.id, r.job, from)
}

func (h *Hub) leave(r *run) {
	if r.job == nil {
		return
	}
	defer h.chores.Done()
	if r.state().Final() {
		h.House.Ended(context.WithoutCancel(h.life), r.id, r.job, r.view.Load().log)
	}
}
