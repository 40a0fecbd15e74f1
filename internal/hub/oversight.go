package hub

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
)

// An Overseer has the autonomy levels. It is called at the desk, and must not call the hub.
type Overseer interface {
	// Oversee holds a Mission's or an agent's order to a device's level.
	Oversee(Device, *cook.Order)
	// Lower may be told of one run many times. It waits for the disk.
	Lower(ctx context.Context, d Device, kind, run, cause string) error
}

// missionOf is empty for a person's own request. An agent that is let in has a mandate.
func (h *Hub) missionOf(call Call, req *request) string {
	// The standard's sample clients know of no confirmation. They get in only to a simulation, on their own word.
	if req.mandate != nil && (!h.Mandates.AcceptUnsigned || req.mandate.At("/signature") != nil) {
		return autonomy.HomeMeal
	}
	return call.Mission
}

func (h *Hub) oversee(s *station, order *cook.Order) {
	if order.Oversight.Mission != "" {
		order.Oversight.Device = s.ID
		h.Overseer.Oversee(s.current(), order)
	}
}

// authorityFor returns a check that a waiting meal's mandate still holds, and
// that none of its devices has a lower level than now. In doubt it says no.
func (h *Hub) authorityFor(s *sitting, call Call, req *request) func() bool {
	levels := func() (all []string) {
		for _, job := range jobsOf(s.schedule) {
			for _, at := range s.stations {
				order := job.Order
				order.Rules, order.Oversight = nil, cook.Oversight{Mission: h.missionOf(call, req)}
				h.oversee(at, &order)
				all = append(all, order.Oversight.Level)
			}
		}
		return all
	}
	accepted := levels()
	return func() (still bool) {
		err := h.atDesk(s.ctx, func() error {
			refusal, err := h.checkMandate(s.ctx, call, req, 0)
			still = refusal == nil && slices.EqualFunc(accepted, levels(), func(was, is string) bool { return is >= was })
			return err
		})
		return still && err == nil
	}
}

// heedIncidents lowers a device before anyone can see why, so that neither a
// quick second request nor a crash gets round it. A meal counts as one run, and
// says only at a dish's end which device had each step.
func (h *Hub) heedIncidents(r *run, d *draft) {
	over := d.status.State.Final()
	if r.job == nil || r.job.Order.Oversight.Mission == "" || !over && (r.sitting != nil || d.status.Alerts == nil) {
		return
	}
	var log struct {
		Events []execution.SafetyEvent `json:"safetyEvents"`
		Places []meal.Whereabouts      `json:"x-devices"`
	}
	_ = json.Unmarshal(d.log, &log)  // the hub wrote it, unless the device refused the run
	if r.station.executor() != nil { // whose own log comes late, or never
		for _, a := range d.status.Alerts {
			log.Events = append(log.Events, execution.SafetyEvent{Limit: a.Limit, Action: a.Action})
		}
	}
	for _, incident := range autonomy.Incidents(log.Events, over && d.status.HeatUnknown, r.job.Order.Limits) {
		at, run := r.station, r.id
		if r.sitting != nil {
			run = d.status.Meal
		}
		if i := slices.IndexFunc(log.Places, func(p meal.Whereabouts) bool {
			return slices.Contains(p.Nodes, incident.Node) || p.Lost && incident.Cause == autonomy.HeatUnknown
		}); i >= 0 {
			at = h.station(log.Places[i].Device)
		}
		if at == nil { // it was a person's step
			continue
		}
		if err := h.Overseer.Lower(context.WithoutCancel(h.life), at.current(), r.job.Order.Oversight.Mission, run, incident.Cause); err != nil {
			h.Log.Error("a device's lowered autonomy may not outlast a restart", "device", at.ID, "error", err)
		}
	}
}

// confirmHandover asks before an executor hears of a run, and ends the run unless the answer is yes.
func (h *Hub) confirmHandover(r *run) (confirmed bool) {
	if r.job == nil {
		return true
	}
	q, needed := r.job.Confirmation()
	if !needed {
		return true
	}
	h.write(r, func(d *draft) { d.ask(document.Clip(q.Text, 300), Question{Kind: Confirm, Steps: q.Steps}) })
	ctx, cancel := context.WithTimeout(r.ctx, cook.LongestQuestion)
	defer cancel()
	_ = r.await(ctx, func(s execution.State) bool { return s != execution.NeedsHuman }) // the reply says which

	var reply *Reply
	_ = h.atDesk(context.Background(), func() error { reply = r.reply.Swap(nil); return nil }) // whoever answered has left the desk
	did, why := execution.InterventionStop, "the person did not confirm the run"
	switch cause, given := errors.AsType[cook.StopCause](context.Cause(r.ctx)); {
	case given:
		did, why = "", string(cause)
	case r.ctx.Err() != nil:
		why = "the run was stopped before it began"
	case reply == nil:
		did, why = "", fmt.Sprintf("nobody confirmed the run for %v", cook.LongestQuestion)
	case reply.Yes:
		h.write(r, func(d *draft) { d.noteIntervention(execution.InterventionConfirm) })
		return true
	}
	r.post(func(d *draft) {
		if did != "" {
			d.noteIntervention(did)
		}
		d.abandon(why)
	})
	return false
}

func (d *draft) noteIntervention(kind execution.InterventionKind) {
	log := new(execution.Log)
	if d.err = errors.Join(d.err, json.Unmarshal(d.log, log)); d.err == nil {
		log.HumanInterventions = append(log.HumanInterventions, execution.Intervention{At: document.TimestampOf(d.hub.Now()), Kind: kind})
		d.log = encode(log)
	}
}
