package wire

import "github.com/cookwala/cookwala/execution"

// Each way to stop gets an execution of its own, and must really stop it.
var stopChecks = []check{
	{id: "stop.request", source: CoreAPI, rule: "A StopRequest is answered 202, and the execution stops", run: stops(func(*request) {})},
	{id: "stop.no-token", source: CoreRule, rule: "A stop works without a token", run: stops(func(r *request) { r.token = noToken })},
	{id: "stop.wrong-token", source: CoreRule, rule: "A stop works with a wrong token", run: stops(func(r *request) { r.token = wrongToken })},
	{id: "stop.no-key", source: CoreAPI, rule: "A stop works without an Idempotency-Key", run: stops(func(r *request) { r.key = "" })},
	{id: "stop.no-body", source: Habit, rule: "A stop works without a body", run: stops(func(r *request) { r.mediaType, r.body = "", "" })},
	{id: "stop.reason-only", source: Habit, rule: "A stop works with only a reason, as application/json", run: stops(func(r *request) {
		r.mediaType, r.body = mediaJSON, `{"reason":"conformance test"}`
	})},
	{id: "stop.broken-json", source: CoreAPI, rule: "A stop works with a body that is not JSON", run: stops(func(r *request) { r.body = `{"reason":` })},
	{id: "stop.stale-if-match", source: CoreAPI, rule: "A stop works with an old seq in If-Match", run: stops(func(r *request) { r.ifMatch = stale(r.about) })},
	{id: "stop.final", source: Habit, rule: "A stop of an execution that has ended is answered 202 and changes nothing", run: from((*suite).stopped, func(s *suite, r *run) error {
		return s.changesNothing(s.stopping(r))
	})},
	{id: "resume.final", source: CoreAPI, rule: "A resume of an execution that has ended is answered 409", run: from((*suite).stopped, func(s *suite, r *run) error {
		return s.want(s.resuming(r, quoted), 409)
	})},
}

func stops(alter func(*request)) func(*suite) error {
	return from((*suite).live, func(s *suite, r *run) error {
		s.current = nil // if this stop fails, a proper one follows
		req := s.stopping(r)
		alter(&req)
		x, err := s.expect(req, 202)
		if err != nil {
			return err
		}
		if st := r.status(); st.final() && st.State != execution.Stopped {
			return skipf("the execution ended (%s) before the stop; name a longer recipe with --recipe", st.State)
		}
		stopped, err := s.await(r, s.Timeout, func(st *status) bool { return st.State == execution.Stopped })
		if err != nil {
			return err
		}
		return x.require(stopped, `the state "stopped" within %v, but it was then %v`, s.Timeout, r.status())
	})
}
