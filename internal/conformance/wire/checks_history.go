package wire

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
)

// These come last, and judge all that the other checks have brought about.
var historyChecks = []check{
	{id: "state.final", source: CoreRule, rule: "An execution that has ended stays in that state", run: staysFinal},
	{id: "state.path", source: CoreRule, rule: "Each state can be reached from the one seen before it", watch: successive(legalPath)},
	{id: "seq.monotonic", source: CoreAPI, rule: "seq never falls", watch: successive(func(x *exchange) error {
		return x.require(x.status.Seq >= x.before.Seq, `a "seq" of %d or more, as the execution was last %v`, x.before.Seq, x.before)
	})},
	{id: "seq.counts-changes", source: CoreAPI, rule: "seq rises with every change of state", watch: successive(seqCountsChanges)},
	{id: "status.valid", source: CoreAPI, rule: "Every status is a valid ExecutionStatus", watch: statuses(func(x *exchange) error { return x.holds(conformance.KindStatus) })},
	{id: "status.media-type", source: CoreAPI, rule: "Every status comes as application/vnd.cookwala+json", watch: statuses(func(x *exchange) error { return x.typed(mediaCookwala) })},
	{id: "status.ids", source: Habit, rule: "A status has the order's id as both its id and its request", watch: statuses(statusIDs)},
	{id: "status.etag", source: CoreAPI, rule: "A status that is read has its seq as the ETag", watch: statuses(statusETag)},
	{id: "problem.shape", source: CoreAPI, rule: "Every 4xx is an RFC 9457 problem with a type and a title", watch: problems(problemShape)},
	{id: "problem.media-type", source: CoreAPI, rule: "Every 4xx comes as application/problem+json", watch: problems(func(x *exchange) error { return x.typed(mediaProblem) })},
}

func among(applies func(*exchange) bool) func(func(*exchange) error) func(*exchange) error {
	return func(judge func(*exchange) error) func(*exchange) error {
		return func(x *exchange) error {
			if !applies(x) {
				return errUnrelated
			}
			return judge(x)
		}
	}
}

var (
	statuses   = among(func(x *exchange) bool { return x.about != nil && x.ok() })
	successive = among(func(x *exchange) bool { return x.before != nil })
	// What is at the root of the host may be another server's business.
	problems = among(func(x *exchange) bool { return x.code/100 == 4 && x.path != pathWellKnown })
)

func staysFinal(s *suite) error {
	s.current = nil
	if err := s.tidy(); err != nil {
		return err
	}
	// A timer that a stop failed to cancel needs a moment to show itself.
	if err := s.sleep(time.Second); err != nil {
		return err
	}
	verdict := skipf("no execution that has ended could be read")
	for _, r := range s.runs {
		if r.end == nil {
			continue
		}
		st, err := s.read(r)
		switch {
		case isFatal(err):
			return err
		case err != nil: // a small device may forget old executions
		case st.State != r.end.State:
			return r.seen.fail("the state %q, in which the execution had ended", r.end.State)
		default:
			verdict = nil
		}
	}
	return verdict
}

// changesBetween returns the fewest changes of state that lead from one state to
// another, if any do. Polling may miss the states on the way.
func changesBetween(from, to execution.State) (int, bool) {
	reached := []execution.State{from}
	for changes := range len(from.Values()) {
		if slices.Contains(reached, to) {
			return changes, true
		}
		reached = slices.DeleteFunc(from.Values(), func(next execution.State) bool {
			return !slices.ContainsFunc(reached, func(st execution.State) bool { return st.CanMoveTo(next) })
		})
	}
	return 0, false
}

func legalPath(x *exchange) error {
	_, reachable := changesBetween(x.before.State, x.status.State)
	return x.require(reachable, "a state that can follow %q, in which the execution was last seen", x.before.State)
}

func seqCountsChanges(x *exchange) error {
	changes, _ := changesBetween(x.before.State, x.status.State)
	if changes == 0 {
		return errUnrelated
	}
	return x.require(x.status.Seq >= x.before.Seq+changes, `a "seq" of %d or more: the execution was last %v, and %s is at least %d change(s) of state from there`,
		x.before.Seq+changes, x.before, x.status.State, changes)
}

func statusIDs(x *exchange) error {
	if x.status == nil || x.repeat {
		return errUnrelated
	}
	id := x.about.order.ID
	return x.require(x.status.ID == id && x.status.Request == id, `%q as both "id" and "request"`, id)
}

func statusETag(x *exchange) error {
	if x.status == nil || x.method != http.MethodGet {
		return errUnrelated
	}
	etag, seq := x.header.Get("ETag"), x.status.Seq
	return x.require(etag == quoted(seq) || etag == strconv.Itoa(seq), "the header ETag: %s", quoted(seq))
}

func problemShape(x *exchange) error {
	var p struct {
		Type    *string                  `json:"type"`
		Title   *string                  `json:"title"`
		Status  *int                     `json:"status"`
		Detail  string                   `json:"detail"`
		Refusal *execution.RefusalReason `json:"refusal"`
	}
	switch {
	case !x.decode(&p) || p.Type == nil || p.Title == nil:
		return x.fail(`a JSON object with the strings "type" and "title"; any "detail" and "refusal" are strings too, and any "status" a number`)
	case p.Status != nil && *p.Status != x.code:
		return x.fail(`"status": %d, as in the status line`, x.code)
	case p.Refusal != nil && !slices.Contains(p.Refusal.Values(), *p.Refusal):
		return x.fail(`a "refusal" among %q`, p.Refusal.Values())
	}
	return nil
}
