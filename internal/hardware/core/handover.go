package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/hub"
)

const (
	// startFor is how long a start is repeated. Later than that, whoever asked for it may have left.
	startFor = 15 * time.Second
	// inFlight is how long a start might still be on its way when the device says that it has no such run.
	inFlight = 10 * time.Second
	// lostAfter keeps one dropped call from raising an alarm.
	lostAfter = time.Second
)

// A handover is one run at the device.
type handover struct {
	*Device
	relay *hub.Relay
	// last is the latest status that the device has given, if any.
	last    *execution.Status
	heardAt time.Time
	// reclaimed is set for a run that an earlier process handed over.
	reclaimed bool
}

// Cook implements hub.Executor.
func (d *Device) Cook(ctx context.Context, job *cook.Job, watch hub.Watch) *cook.Result {
	h := &handover{Device: d, relay: watch.Relay}
	// Until something is sent, silence is a plain refusal and no heat is in doubt.
	manifest, err := d.look(ctx)
	switch {
	case ctx.Err() != nil:
		return h.without(execution.OutcomeAbortedSafe, cmp.Or(h.relay.StopCause(), "the run was stopped before it began"))
	case err != nil:
		return h.refuse(execution.MissingEquipment, fmt.Sprintf("%s is offline: %v", d.ID(), err))
	case localOnly(job, manifest) != "":
		return h.refuse(execution.NotAuthorized, d.ID()+" no longer allows a remote start")
	}

	err = h.start(ctx, job, manifest)
	if problem, answered := errors.AsType[*client.Problem](err); answered {
		reason := problem.Refusal
		if problem.Status == http.StatusUnauthorized || problem.Status == http.StatusForbidden {
			reason = execution.NotAuthorized
		}
		return h.refuse(reason, fmt.Sprintf("%s turned the request down: %v", d.ID(), problem))
	} else if err != nil {
		return h.stop("the device did not answer the start")
	}
	if !h.follow(ctx) {
		return h.stop("")
	}
	return h.result("")
}

// Reclaim implements hub.Executor.
func (d *Device) Reclaim(relay *hub.Relay) *cook.Result {
	return (&handover{Device: d, relay: relay, reclaimed: true}).stop("")
}

var errInDoubt = errors.New("the device may have started")

// start returns a *client.Problem only if the run has certainly not begun. The
// request names nobody and carries no mandate: those were this hub's to judge.
func (h *handover) start(ctx context.Context, job *cook.Job, manifest *device.Capabilities) error {
	request := execution.Request{
		ID: h.relay.ID, IdempotencyKey: h.relay.ID, RequestedBy: "hub", Recipe: h.relay.Recipe, RecipeHash: job.Order.Recipe.Hash(),
		Servings: job.Order.Servings, AllergenBlocks: job.Order.AllergenBlocks,
	}
	// Another hub must use the device whose manifest was admitted.
	options := []client.StartOption{client.OnDevice(manifest.Actor.ID)}
	if job.Order.HumanPresent { // which is this hub's own belief, never a caller's claim
		options = append(options, client.HumanPresent())
	}
	if job.Order.Vulnerable {
		request.Extensions = document.Extensions{"x-hub-vulnerable": document.Raw("true")}
	}

	ctx, cancel := context.WithTimeout(ctx, startFor)
	defer cancel()
	for first := true; ; first = false {
		err := h.hear(ctx, func(ctx context.Context) (*execution.Status, error) { return h.client.Start(ctx, request, options...) })
		problem, answered := errors.AsType[*client.Problem](err)
		switch {
		case err == nil:
			return nil
		case answered && problem.Status < 500 && problem.Status != http.StatusConflict && first:
			return problem
		case ctx.Err() == nil:
			h.lose(err)
		}
		if !pause(ctx, pollEvery) {
			return errInDoubt
		}
	}
}

// hear makes a call that answers with the run's status, and passes that on.
func (h *handover) hear(ctx context.Context, call func(context.Context) (*execution.Status, error)) error {
	status, err := within(ctx, call)
	switch {
	case err != nil:
		return err
	case status.Request != h.relay.ID && status.ID != h.relay.ID:
		return errors.New("the answer is about another run")
	case !slices.Contains(status.State.Values(), status.State):
		return fmt.Errorf("the state %.40q is not one of the Core API", status.State)
	}
	h.last, h.heardAt = status, time.Now()
	h.relay.Heard(status)
	return nil
}

// id is the device's name for the run, which is the request's unless it has said otherwise.
func (h *handover) id() string {
	if h.last != nil {
		return h.last.ID
	}
	return h.relay.ID
}

func (h *handover) lose(cause error) {
	if time.Since(h.heardAt) >= lostAfter {
		h.relay.Lost(fmt.Sprintf("%s cannot be heard: %v", h.ID(), cause))
	}
}

// follow reports whether the run came to its end. If not, it has to be stopped.
func (h *handover) follow(ctx context.Context) bool {
	for !h.last.State.Final() {
		if !pause(ctx, pollEvery) {
			return false
		}
		h.passOn(ctx)
		err := h.hear(ctx, func(ctx context.Context) (*execution.Status, error) { return h.client.Status(ctx, h.id()) })
		if err == nil {
			continue
		} else if ctx.Err() != nil || h.disowns(ctx, err) {
			return false
		}
		h.lose(err)
	}
	return true
}

// passOn tries once. If a reply does not arrive, the status that follows asks
// again: an old yes must not answer a question that has changed meanwhile.
func (h *handover) passOn(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if reply := h.relay.Reply(); reply != nil {
		var readings []client.Reading
		for _, r := range reply.Readings {
			readings = append(readings, client.Reading{Value: r.Value, Unit: string(r.Unit)})
		}
		_, _ = h.client.Resume(ctx, h.id(), reply.Seq, client.Answer(reply.Yes), readings...)
	}
	if h.relay.PauseAsked() {
		_, _ = h.client.Pause(ctx, h.id())
	}
}

// disowns reports whether the device itself, and not some proxy, knows no such run.
func (h *handover) disowns(ctx context.Context, err error) bool {
	if problem, answered := errors.AsType[*client.Problem](err); !answered || problem.Status != http.StatusNotFound {
		return false
	}
	_, err = h.look(ctx)
	return err == nil
}

// stop repeats itself until the device says that the run is over, or the hub closes.
func (h *handover) stop(why string) *cook.Result {
	ctx, why := h.relay.Life, cmp.Or(h.relay.StopCause(), why)
	var disownedSince time.Time
	for {
		err := h.hear(ctx, func(ctx context.Context) (*execution.Status, error) { return h.client.Stop(ctx, h.id(), why) })
		if err == nil && h.last.State.Final() {
			return h.result(why)
		} else if err != nil && ctx.Err() == nil {
			h.lose(err)
		}
		switch {
		case !h.disowns(ctx, err):
			disownedSince = time.Time{}
		case disownedSince.IsZero():
			disownedSince = time.Now()
		case time.Since(disownedSince) >= inFlight:
			result := h.without(execution.OutcomeFailed, h.ID()+" answers, and knows nothing of this run; look at it, and check any food in it")
			// What took the run may be another device than what now has its address.
			result.HeatUnknown = h.last != nil || h.reclaimed
			return result
		}
		if !pause(ctx, pollEvery) {
			return nil
		}
	}
}
