package wire

import (
	"bytes"
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
)

var logChecks = []check{
	{id: "log.available", source: CoreAPI, rule: "An execution that was stopped has a log", run: func(s *suite) error {
		_, err := s.logOfStopped()
		return err
	}},
	{id: "log.valid", source: CoreAPI, rule: "The log is a valid ExecutionLog", run: onLog(logValid)},
	{id: "log.media-type", source: CoreAPI, rule: "The log comes as application/vnd.cookwala+json", run: onLog(func(l endedLog) error { return l.typed(mediaCookwala) })},
	{id: "log.outcome", source: Habit, rule: "The log's outcome agrees with the final state", run: onLog(logOutcome)},
	{id: "log.recipe-hash", source: CoreAPI, rule: "The log names the revision that was ordered", run: onLog(logRecipeHash)},
	{id: "log.consent", source: CoreRule, rule: "A log is for no data set unless someone opted in", run: onLog(logConsent)},
	{id: "log.privacy", source: CoreRule, rule: "The log does not say who ordered the dish", run: onLog(logPrivacy)},
	{id: "auth.log", source: CoreAPI, rule: "A log cannot be read without a token", run: guarded(func(s *suite) error {
		l, err := s.logOfStopped()
		if err != nil {
			return because("log.available", err)
		}
		return s.want(l.anonymous(), 401)
	})},
}

var finishCheck = check{id: "run.finish", source: CoreAPI, rule: "A dish that is left to cook is completed, with a log that passes the log checks", run: from((*suite).live, finishes)}

// logFacts are the members of an ExecutionLog that rules beyond its schema concern.
type logFacts struct {
	RecipeHash string            `json:"recipeHash"`
	Outcome    execution.Outcome `json:"outcome"`
	Consent    execution.Consent `json:"consent"`
}

// An endedLog is the reply with the log of a run that has ended.
type endedLog struct {
	*exchange
	logFacts
	of *run
}

func readingLog(r *run) request { return get(pathOf(r.id) + "/log") }

// logOf allows for a log that is written just after the state changes.
func (s *suite) logOf(r *run) (endedLog, error) {
	l := endedLog{of: r}
	_, err := s.poll(s.Timeout, func() (_ bool, err error) {
		l.exchange, err = s.send(readingLog(r))
		return err != nil || !l.is(404), err
	})
	if err != nil {
		return l, err
	}
	return l, l.require(l.is(200) && l.decode(&l.logFacts), "HTTP 200 with an ExecutionLog, as the execution is %s", r.status().State)
}

func (s *suite) logOfStopped() (endedLog, error) {
	return s.log.get(func() (endedLog, error) {
		r, err := s.stopped()
		if err != nil {
			return endedLog{}, err
		}
		return s.logOf(r)
	})
}

func onLog(check func(endedLog) error) func(*suite) error {
	return func(s *suite) error {
		l, err := s.logOfStopped()
		if err != nil {
			return because("log.available", err)
		}
		return check(l)
	}
}

func logValid(l endedLog) error { return l.holds(conformance.KindLog) }

// The standard does not tie outcomes to states, so only contradictions fail.
var outcomes = map[execution.State][]execution.Outcome{
	execution.Completed: {execution.OutcomeServed, execution.OutcomePartial},
	execution.Stopped:   {execution.OutcomeAbortedSafe, execution.OutcomePartial},
	execution.Failed:    {execution.OutcomeFailed, execution.OutcomeAbortedSafe, execution.OutcomePartial},
	execution.Refused:   {execution.OutcomeRefused},
}

func logOutcome(l endedLog) error {
	state := l.of.end.State
	return l.require(slices.Contains(outcomes[state], l.Outcome), `an "outcome" among %q, as the execution is %s, not %q`, outcomes[state], state, l.Outcome)
}

func logRecipeHash(l endedLog) error {
	return l.require(l.RecipeHash == l.of.order.RecipeHash, `"recipeHash": %q, not %.80q`, l.of.order.RecipeHash, l.RecipeHash)
}

// logConsent cannot know what the device's owner agreed to, so any trace of an
// opt-in will do.
func logConsent(l endedLog) error {
	c := l.Consent
	return l.require(c.Dataset == "none" || c.GrantedBy != "" || c.GrantedAt != "" || c.Withdrawable,
		`"consent": {"dataset": "none"}, or else "grantedBy", "grantedAt" or "withdrawable" to show the opt-in`)
}

func logPrivacy(l endedLog) error {
	who := l.of.order.RequestedBy
	return l.require(!bytes.Contains(l.doc.Canonical(), []byte(who)), `no trace of the order's "requestedBy", %s`, who)
}

// finishes never resumes: on a dish that may be eaten, only a person can say
// that a person's step was done.
func finishes(s *suite, r *run) error {
	s.current = nil
	if _, err := s.await(r, s.Finish, (*status).final); err != nil {
		return err
	}
	switch st := r.status(); {
	case st.State == execution.Failed:
		return r.seen.fail(`the state "completed"`)
	case st.State != execution.Completed:
		return skipf("the execution was %s, not completed, when --finish ran out or it ended; a person must do its steps at the device", st.State)
	}
	l, err := s.logOf(r)
	for _, check := range []func(endedLog) error{logValid, logOutcome, logRecipeHash, logConsent, logPrivacy} {
		if err == nil {
			err = check(l)
		}
	}
	return err
}
