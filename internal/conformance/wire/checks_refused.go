package wire

import (
	"net/http"

	"github.com/cookwala/cookwala/execution"
)

// These get what they can from an execution that was refused, and so are safe
// on any device.
var refusedChecks = []check{
	{id: "refusal.unknown-recipe", source: CoreAPI, rule: "An order for an unknown recipe is answered 202 and refused", run: func(s *suite) error {
		_, err := s.refuseUnknown()
		return err
	}},
	{id: "refusal.reason", source: CoreAPI, rule: "A refusal gives its reason", run: onRefused(func(_ *suite, r *run) error {
		return r.seen.require(r.status().Refusal.Reason != "", `"refusal": {"reason": ...}, such as "missing_capability"`)
	})},
	{id: "status.read", source: CoreAPI, rule: "GET /v1/executions/{id} gives the status, also of a refused execution", run: onRefused(func(s *suite, r *run) error {
		_, err := s.read(r)
		return err
	})},
	{id: "replay.same-body", source: CoreAPI, rule: "A start repeated with its key gives the same execution", run: onRefused(replay)},
	{id: "replay.other-body", source: CoreAPI, rule: "A used key with another body makes no second execution", run: onRefused(replayOtherBody)},
	{id: "key.header-counts", source: Habit, rule: "Where the header's key and the body's differ, the header's counts", run: onRefused(headerKeyCounts)},
	{id: "start.used-id", source: Habit, rule: "A used id with a new key is answered 409", run: onRefused(func(s *suite, r *run) error {
		o := r.order
		o.IdempotencyKey = s.fresh()
		return s.startGets(s.starting(o), 409)
	})},
	{id: "stop.refused", source: Habit, rule: "A bare stop of a refused execution is answered 202 and changes nothing", run: onRefused(func(s *suite, r *run) error {
		return s.changesNothing(request{method: http.MethodPost, path: s.stopping(r).path, token: noToken, about: r})
	})},
	{id: "log.refused", source: Habit, rule: "A refused execution has no log, or one whose outcome is refused", run: onRefused(func(s *suite, r *run) error {
		x, err := s.send(readingLog(r))
		if err != nil {
			return err
		}
		var log logFacts
		return x.require(x.is(404) || x.is(200) && x.decode(&log) && log.Outcome == execution.OutcomeRefused, `HTTP 404, or a log with "outcome": "refused"`)
	})},
}

// replay takes either reading of a repeat: the first status, as the API has it,
// or the present one, as the reference gives.
func replay(s *suite, r *run) error {
	req := s.starting(r.order)
	req.repeat = true
	x, err := s.start(req)
	if err != nil {
		return err
	}
	same := x.is(202) && x.status != nil && x.status.ID == r.id && (x.status.State != execution.Refused || r.status().State == execution.Refused)
	return x.require(same, "HTTP 202 with the status of %s, which was last %v", r.id, r.status())
}

// replayOtherBody takes the reference's answer, which is the first execution, as
// well as an error.
func replayOtherBody(s *suite, first *run) error {
	o := s.impossible()
	o.IdempotencyKey = first.order.IdempotencyKey
	req := s.starting(o)
	req.repeat = true
	x, err := s.start(req)
	if err != nil {
		return err
	}
	return x.require(x.is(409, 422) || x.is(202) && x.status != nil && x.status.ID == first.id,
		"HTTP 409 or 422, or 202 with the status of %s, which this key was first used for", first.id)
}

func headerKeyCounts(s *suite, first *run) error {
	o := s.impossible()
	o.IdempotencyKey = first.order.IdempotencyKey
	req := s.starting(o)
	req.key = s.fresh()
	x, err := s.start(req)
	if err != nil {
		return err
	}
	return x.require(x.is(202) && x.status != nil && x.status.ID != first.id, "HTTP 202 with a new execution, as only the key in the body has been used before")
}

// changesNothing sends a stop to a run that has ended.
func (s *suite) changesNothing(stop request) error {
	before := stop.about.status()
	x, err := s.expect(stop, 202)
	if err != nil {
		return err
	}
	return x.require(x.status != nil && x.status.State == before.State && x.status.Seq == before.Seq, "the status as it was, %v", before)
}
