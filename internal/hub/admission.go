package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook"
)

// An admission is the hub's answer to a request, and the device that it is about.
type admission struct {
	station *station
	plan    *execution.Plan
	// job may be nil if the plan is a refusal.
	job *cook.Job
}

func (h *Hub) admit(ctx context.Context, call Call, req *request) (admission, error) {
	candidates := h.candidates(req.device)
	if candidates == nil {
		detail := fmt.Sprintf("this hub drives no device %.200q", req.device)
		return admission{station: h.stations[0], plan: cook.Refuse(execution.MissingCapability, detail, "leave x-hub-device out, or name one of "+h.deviceIDs())}, nil
	}
	order, refusal, err := h.orderFor(ctx, call, req)
	if err != nil || refusal != nil {
		return admission{station: candidates[0], plan: refusal}, err
	}
	hearing := h.House.Hear(call.Member)
	return h.choose(candidates, func(s *station) (*cook.Job, error) { return h.admitOn(s, hearing, order, req.present) })
}

// Preview is the dry run of an order on a device or, for "", on the one that a
// start would choose. It takes the order's word for who is there.
func (h *Hub) Preview(hearing Hearing, order cook.Order, device string) (Device, *execution.Plan, error) {
	if _, err := h.Device(device); err != nil {
		return Device{}, nil, err
	}
	a, err := h.choose(h.candidates(device), func(s *station) (*cook.Job, error) { return h.dryRun(s, hearing, order) })
	if err != nil {
		return Device{}, nil, err
	}
	return a.station.current(), a.job.Plan, nil
}

// choose finds the first free device that accepts a job. Failing that, the
// refusal is the one that is easiest to cure.
func (h *Hub) choose(candidates []*station, try func(*station) (*cook.Job, error)) (admission, error) {
	var best admission
	for _, s := range candidates {
		job, err := try(s)
		if err != nil {
			return admission{}, err
		}
		a := admission{s, job.Plan, job}
		if a.plan.Refusal == nil {
			// Busy comes last, as the only reason that waiting will cure.
			if !h.busy(s) {
				return a, nil
			}
			a.plan = refuseAsBusy()
		}
		if best.plan == nil || ease[a.plan.Refusal.Reason] > ease[best.plan.Refusal.Reason] {
			best = a
		}
	}
	return best, nil
}

var ease = map[execution.RefusalReason]int{execution.Busy: 2, execution.NeedsHumanPresent: 1}

func refuseAsBusy() *execution.Plan {
	return cook.Refuse(execution.Busy, "the kitchen is cooking something else", "wait for that run to end, or stop it, and ask again with a new id and key")
}

// orderFor returns a request's order, which has no device yet, or else a refusal.
func (h *Hub) orderFor(ctx context.Context, call Call, req *request) (order cook.Order, refusal *execution.Plan, err error) {
	id := execution.ReferredID(req.Recipe)
	if call.Role == access.Agent && req.RequestedBy != call.Actor {
		return order, cook.Refuse(execution.NotAuthorized, "the token belongs to another agent than the one in requestedBy", "send the token's own actor as requestedBy, with its mandate"), nil
	}
	shelf, err := h.Recipes.Shelf(ctx)
	if err != nil {
		return order, nil, err
	}
	entry, held := shelf.Referred(req.Recipe) // so that no other catalog's recipe runs under this one's name
	if !held {
		entry, held = shelf.Lookup(id, req.RecipeHash)
	}
	entry = shelf.PatchedIf(entry, req.RecipeHash)
	// A catalog drops or replaces what it recalls, and the recall says more than its absence does.
	if !held || req.RecipeHash != "" && req.RecipeHash != entry.Doc.Hash() {
		if recalled := h.refuseRecalled(id, req.RecipeHash); recalled != nil {
			return order, recalled, nil
		}
	}
	if !held {
		return order, cook.Refuse(execution.MissingCapability, fmt.Sprintf("this hub holds no recipe with the id %.200q", id), "ask for one that it holds, or add yours to its recipes"), nil
	}
	req.unverified = entry.Unverified()
	unmandated, err := h.checkMandate(ctx, call, req, 0)
	if err != nil {
		return order, nil, err
	}

	order = h.Order(entry.Doc, nil)
	order.ID, order.RecipeHash, order.Servings, order.AllergenBlocks = logID(req.ID), req.RecipeHash, req.Servings, req.AllergenBlocks
	order.Vulnerable, order.Oversight.Mission = req.vulnerable, h.missionOf(call, req)
	order.Rules = append(order.Rules, func(*cook.Job) *execution.Plan { return unmandated })
	return order, nil, nil
}

// admitOn puts an order to one device, whether or not that is free.
func (h *Hub) admitOn(s *station, hearing Hearing, order cook.Order, claimsPresence bool) (*cook.Job, error) {
	// Only in a simulation is a caller's word that someone is there enough.
	if order.HumanPresent = claimsPresence; !s.Kitchen.Simulated() {
		order.HumanPresent, order.Rules = h.Attended(s.Device), append(slices.Clip(order.Rules), s.checkReady)
	}
	job, err := h.dryRun(s, hearing, order)
	if err == nil && !s.Kitchen.Simulated() {
		askForCheckIn(job.Plan)
	}
	return job, err
}

func (h *Hub) dryRun(s *station, hearing Hearing, order cook.Order) (*cook.Job, error) {
	order.Device, order.Soil = s.current().Manifest, s.rack()
	h.oversee(s, &order)
	job, err := h.AdmitBy(hearing.Admit, order)
	if e := s.executor(); e != nil && err == nil && job.Plan.Refusal == nil {
		job.Plan = cmp.Or(e.Vet(job), job.Plan)
		// The device's own words would tell of a diner whom the request did not mention.
		if no := job.Plan.Refusal; no != nil && no.Reason == execution.SafetyLimit && job.Order.Vulnerable && !order.Vulnerable {
			job.Plan = hearing.Unprotected(s.ID)
		} else if no == nil {
			leaveWashes(job)
		}
	}
	return job, err
}

// Order starts an order under this hub's limits and recalls.
func (h *Hub) Order(recipe, manifest *document.Document) cook.Order {
	return cook.Order{
		Recipe: recipe, Device: manifest, Rules: []cook.Rule{h.checkRecalls},
		Conditions: execution.Conditions{Limits: h.Limits, AltitudeM: h.AltitudeM, Now: h.Now().Truncate(time.Millisecond)},
	}
}

// AdmitBy adds a warning for each recall that only warns. What may be cooked is
// admitted by a [Hearing]: under plain [cook.Admit] the household has no say.
func (h *Hub) AdmitBy(admit func(cook.Order) (*cook.Job, error), order cook.Order) (*cook.Job, error) {
	order.Handless = h.isHandless(order.Device)
	job, err := admit(order)
	if err != nil {
		return nil, err
	}
	h.warnOfRecalls(job)
	return job, nil
}

func (h *Hub) warnOfRecalls(job *cook.Job) {
	for r := range h.recallsOf(job) {
		if r.Action == execution.RecallWarn {
			job.Plan.Warnings = append(job.Plan.Warnings, execution.Warning{Message: r.words()})
		}
	}
}
