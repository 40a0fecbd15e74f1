package hub

import (
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/denial"
)

// A Meal is a schedule as it was admitted, and each dish's execution as it is now.
type Meal struct {
	ID       string        `json:"id"`
	Schedule meal.Schedule `json:"schedule"`
	Dishes   []Status      `json:"dishes"`
}

// FurthestStart bounds how long a meal holds its devices before it uses them.
const FurthestStart = 12 * time.Hour

// StartMeal answers with a meal whose dishes are all accepted or all refused. A
// repeated call gets that meal as it is now.
func (h *Hub) StartMeal(ctx context.Context, call Call, asked *MealRequest) (*Meal, error) {
	requests, err := asked.requests()
	if err != nil {
		return nil, err
	}
	fingerprint, err := document.Of("meal", asked)
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	for _, req := range requests {
		req.pending = h.pending.add(req.ID)
		defer h.pending.remove(req.pending)
	}
	h.letStopFinish(ctx, "")
	err = h.atDesk(ctx, func() error {
		receipt, repeated, err := h.receipt(ctx, call, "meal", string(fingerprint.Canonical()))
		if repeated || err != nil {
			return err
		}
		return h.startMeal(ctx, call, asked, requests, receipt)
	})
	if err != nil {
		return nil, err
	}
	return h.Meal(ctx, asked.ID)
}

func (h *Hub) startMeal(ctx context.Context, call Call, asked *MealRequest, requests []*request, receipt *Receipt) error {
	for _, req := range requests {
		if err := h.checkNew(ctx, call, req.ID); err != nil {
			return err
		}
	}
	schedule, stations, err := h.admitMeal(ctx, call, &asked.Menu, requests)
	if err != nil {
		return err
	}

	changes := []*Change{{Receipt: receipt, Meal: &StoredMeal{ID: asked.ID, Dishes: len(requests), Schedule: encode(schedule)}}}
	admissions, drafts := make([]admission, len(requests)), make([]*draft, len(requests))
	for i, req := range requests {
		admissions[i], req.meal = h.admissionOf(schedule, i), asked.ID
		drafts[i] = h.open(req, admissions[i])
		if i == 0 && schedule.Refusal == nil { // any device may take over any dish
			drafts[i].change.soilAhead(stations, jobsOf(schedule)...)
		}
		change, err := drafts[i].finish()
		if err != nil {
			return err
		}
		changes = append(changes, change)
	}
	if err := h.commit(changes...); err != nil {
		return err
	}
	if schedule.Refusal == nil {
		s := newSitting(schedule, stations)
		s.authorized = h.authorityFor(s, call, requests[0])
		for i, a := range admissions {
			s.seat(newRun(a.station, a.job, drafts[i].record))
			h.enter(s.runs[i], schedule.Start)
		}
		h.runs.add(s.runs...)
		if slices.ContainsFunc(requests, func(r *request) bool { return r.pending.stopped.Load() }) {
			s.stop(nil)
		}
		go h.serve(s)
	}
	for _, d := range drafts {
		h.announce(d)
	}
	return nil
}

// admitMeal adds to the plan what only a start is refused for. A meal needs all
// its devices free, since any may have to take over from another.
func (h *Hub) admitMeal(ctx context.Context, call Call, menu *Menu, requests []*request) (*meal.Schedule, []*station, error) {
	schedule, stations, err := h.schedule(ctx, call, h.House.Hear(call.Member), menu, requests, true)
	if err != nil || schedule.Refusal != nil {
		return schedule, nil, err
	}
	switch now := h.Now(); {
	case !schedule.ServeBy.IsZero() && schedule.ServeBy.Before(now):
		return nil, nil, denial.Errorf(denial.Invalid, "/serveBy has passed; give a later time, or leave it out to start at once")
	case schedule.Start.Sub(now) > FurthestStart:
		return nil, nil, denial.Errorf(denial.Invalid, "the meal would begin in over %.0f hours, and hold its devices until then; ask nearer the time", FurthestStart.Hours())
	}
	if lapsed, err := h.checkMandate(ctx, call, requests[0], schedule.Start.Sub(h.Now())); err != nil {
		return nil, nil, err
	} else if lapsed != nil {
		lapsed.Refusal.Detail = "by the time that the meal begins: " + lapsed.Refusal.Detail
		return refusedMeal(lapsed, ""), nil, nil
	}
	if !stations[0].Kitchen.Simulated() && menu.People > 0 && !h.Presence().Present {
		plan := cook.Refuse(execution.NeedsHumanPresent, "the meal counts on people, and nobody is known to be there", "have a person present (--human-present)")
		askForCheckIn(plan)
		return refusedMeal(plan, ""), nil, nil
	}
	if i := slices.IndexFunc(stations, h.busy); i >= 0 {
		remedy := "wait for that run to end, or name the free ones in devices, and ask again with a new id and key"
		return refusedMeal(cook.Refuse(execution.Busy, stations[i].ID+" is cooking something else", remedy), ""), nil, nil
	}
	return schedule, stations, nil
}

// admissionOf puts a dish on the device that has most of its steps.
func (h *Hub) admissionOf(schedule *meal.Schedule, dish int) admission {
	if refusal := schedule.Refusal; refusal != nil {
		detail := refusal.Detail
		if schedule.RefusedRecipe != "" {
			detail = schedule.RefusedRecipe + ": " + detail
		}
		return admission{station: h.stations[0], plan: cook.Refuse(refusal.Reason, detail, schedule.Remedy)}
	}
	job, steps := schedule.Job(dish), map[string]int{}
	h.warnOfRecalls(job)
	for _, step := range schedule.Steps {
		if step.Dish == dish {
			steps[step.Device]++
		}
	}
	return admission{slices.MaxFunc(h.stations, func(a, b *station) int { return steps[a.ID] - steps[b.ID] }), job.Plan, job}
}

// Meal returns one by its id.
func (h *Hub) Meal(ctx context.Context, id string) (*Meal, error) {
	stored, err := h.Store.Meal(ctx, id)
	if err != nil {
		return nil, err
	} else if stored == nil {
		return nil, denial.Errorf(denial.NotFound, "there is no meal %.140q", id)
	}
	m := &Meal{ID: id, Dishes: make([]Status, stored.Dishes)}
	for i := range m.Dishes {
		snapshot, err := h.Execution(ctx, DishID(id, i))
		if err != nil {
			return nil, err
		}
		if m.Dishes[i], err = snapshot.Decode(); err != nil {
			return nil, err
		}
	}
	return m, json.Unmarshal(stored.Schedule, &m.Schedule)
}
