package wire

import (
	"errors"
	"slices"
	"strconv"

	"github.com/cookwala/cookwala/execution"
)

var runningChecks = []check{
	{id: "start.accepted", source: CoreAPI, rule: "An order for a recipe that the executor can cook is answered 202", run: func(s *suite) error {
		_, err := s.firstStart()
		return err
	}},
	{id: "resume.not-waiting", source: CoreAPI, rule: "A resume of an execution that is not waiting is answered 409", run: from((*suite).live, resumeNotWaiting)},
	{id: "replay.running", source: CoreAPI, rule: "A start repeated while it cooks gives the same execution", run: from((*suite).live, replay)},
	{id: "refusal.busy", source: CoreAPI, rule: "A device that is cooking refuses another order as busy", run: from((*suite).live, refusesBusy)},
	{id: "log.not-ended", source: CoreAPI, rule: "The log is 404 until the execution has ended", run: from((*suite).live, noLogYet)},
}

var resumeChecks = []check{
	{id: "resume.if-match-absent", source: CoreAPI, rule: "A resume without If-Match is answered 428 (or 400)", run: turnedAway(func(r *request) { r.ifMatch = "" }, 428, 400)},
	{id: "resume.if-match-stale", source: CoreAPI, rule: "A resume with an old seq in If-Match is answered 412", run: turnedAway(func(r *request) { r.ifMatch = stale(r.about) }, 412)},
	{id: "resume.key-missing", source: CoreAPI, rule: "A resume without an Idempotency-Key is answered 400", run: turnedAway(func(r *request) { r.key = "" }, 400)},
	{id: "auth.resume", source: CoreAPI, rule: "A resume without a token is answered 401", run: guarded(turnedAway(func(r *request) { r.token = noToken }, 401))},
	{id: "resume.if-match-quoted", source: CoreAPI, rule: `A resume with If-Match: "<seq>" is answered 202, and the execution goes on`, run: resumes(quoted)},
	{id: "resume.if-match-bare", source: Habit, rule: "A resume with If-Match: <seq> is answered 202, and the execution goes on", run: resumes(strconv.Itoa)},
	{id: "resume.replay", source: CoreAPI, rule: "A resume repeated with its key is answered 202 again", run: from((*suite).waiting, resumeReplay)},
}

func (s *suite) resuming(r *run, spell func(int) string) request {
	req := s.post(pathOf(r.id)+"/resume", "")
	req.ifMatch, req.about = spell(r.status().Seq), r
	return req
}

// stale returns an If-Match that is not the run's seq and, unless that is 0, never will be.
func stale(r *run) string {
	if seq := r.status().Seq; seq > 0 {
		return quoted(seq - 1)
	}
	return quoted(1_000_000)
}

// resume sends a resume with the latest seq. If that has moved on meanwhile, 412
// is a right answer, so it tries again as long as the run is still as wanted.
func (s *suite) resume(r *run, spell func(int) string, still func(*status) bool) (*exchange, error) {
	for range 10 {
		before := r.status()
		if !still(before) {
			return nil, skipf("the execution became %s before a resume could be tried; name a recipe with longer steps with --recipe", before.State)
		}
		x, err := s.send(s.resuming(r, spell))
		if err != nil || !x.is(412) {
			return x, err
		}
		if now, err := s.read(r); err != nil || now.Seq == before.Seq {
			return x, err
		}
	}
	return nil, skipf("seq changes too quickly for If-Match to catch it")
}

func resumeNotWaiting(s *suite, r *run) error {
	busy := func(st *status) bool { return !st.waiting() && !st.final() }
	x, err := s.resume(r, quoted, busy)
	// Its very first step is a person's, and it may have got there only just now.
	if errors.As(err, new(skip)) && r.status().waiting() {
		if _, err = s.resumed(r, quoted); err == nil {
			_, err = s.await(r, s.Timeout, busy)
		}
		if err != nil {
			return because("resume.if-match-quoted", err)
		}
		x, err = s.resume(r, quoted, busy)
	}
	if err != nil {
		return err
	}
	return x.answers(409)
}

// turnedAway makes a check that spoils a resume, which must then have no effect.
func turnedAway(spoil func(*request), codes ...int) func(*suite) error {
	return from((*suite).waiting, func(s *suite, r *run) error {
		req := s.resuming(r, quoted)
		spoil(&req)
		return s.want(req, codes...)
	})
}

// resumed lets a waiting run go on. It is stopped when the check ends, since
// nobody has done what it waited for.
func (s *suite) resumed(r *run, spell func(int) string) (*exchange, error) {
	s.current = nil
	x, err := s.resume(r, spell, (*status).waiting)
	if err != nil {
		return nil, err
	}
	return x, x.answers(202)
}

func resumes(spell func(int) string) func(*suite) error {
	return from((*suite).waiting, func(s *suite, r *run) error {
		x, err := s.resumed(r, spell)
		if err != nil {
			return err
		}
		// It may be waiting again at once, for the next step, but not at the same seq.
		wentOn, err := s.await(r, s.Timeout, func(st *status) bool { return spell(st.Seq) != x.ifMatch })
		if err != nil {
			return err
		}
		return x.require(wentOn, "the execution to go on within %v, but it stayed %v", s.Timeout, r.status())
	})
}

func resumeReplay(s *suite, r *run) error {
	first, err := s.resumed(r, quoted)
	if err != nil {
		return because("resume.if-match-quoted", err)
	}
	again := first.request
	again.repeat = true
	x, err := s.send(again)
	if err != nil {
		return err
	}
	return x.require(x.is(202) && x.status != nil, "HTTP 202 with a status, as the first time: the key is looked up before If-Match")
}

func refusesBusy(s *suite, first *run) error {
	second, err := s.place(s.starting(s.orderOf(s.dish.value)))
	if err != nil || second.status().Refusal.Reason == execution.Busy {
		return err
	}
	if err := s.stillGoing(first); err != nil {
		return err
	}
	if caps := s.capabilities(); second.status().State != execution.Refused && caps != nil && slices.Contains(caps.Roles, "hub") {
		return skipf("the executor is a hub, which may have a second device to cook on")
	}
	return second.seen.fail(`"refused" with the reason "busy", as %s is %s`, first.id, first.status().State)
}

func noLogYet(s *suite, r *run) error {
	x, err := s.send(readingLog(r))
	if err != nil || x.is(404) {
		return err
	}
	if err := s.stillGoing(r); err != nil {
		return err
	}
	return x.fail("HTTP 404, as the execution is %s", r.status().State)
}

// stillGoing skips a check whose run has ended under it.
func (s *suite) stillGoing(r *run) error {
	st, err := s.read(r)
	if err == nil && st.final() {
		return skipf("the execution ended (%s) during the check; name a longer recipe with --recipe", st.State)
	}
	return err
}
