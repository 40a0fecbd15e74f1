package wire

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

// A status is the little of an ExecutionStatus that the suite steers by, so that
// a fault in the rest does not keep it from seeing a run stop.
type status struct {
	ID      string          `json:"id"`
	Request string          `json:"request"`
	State   execution.State `json:"state"`
	Seq     int             `json:"seq"`
	Refusal struct {
		Reason execution.RefusalReason `json:"reason"`
		Detail string                  `json:"detail"`
	} `json:"refusal"`
}

func (st *status) String() string { return fmt.Sprintf("%s at seq %d", st.State, st.Seq) }

func (st *status) final() bool { return st.State.Final() }

func (st *status) waiting() bool {
	return st.State == execution.NeedsHuman || st.State == execution.Paused
}

// A run is an execution that the suite ordered. No other is stopped or resumed.
type run struct {
	id    string
	order order
	// seen is the exchange that brought the latest status.
	seen *exchange
	// end is the first final status.
	end *status
	// declined is set if the order got an error, so that there should be no such
	// execution, and over if it is known that nothing goes on under this id.
	declined, over bool
}

func (r *run) status() *status { return r.seen.status }

// observe takes in a reply that should be the run's status.
func (r *run) observe(x *exchange) {
	st := new(status)
	if !x.decode(st) || st.State == "" {
		return
	}
	if x.status = st; x.repeat {
		return
	}
	if r.seen != nil {
		x.before = r.status()
	} else if st.Request == r.order.ID && st.ID != "" {
		r.id = st.ID // an executor that names executions itself must still be stopped
	}
	r.seen, r.over, r.declined = x, st.final(), false
	if r.end == nil && st.final() {
		r.end = st
	}
}

// start sends a request from [suite.starting]. The run is on the books before
// the order leaves, because the reply may never come.
func (s *suite) start(req request) (*exchange, error) {
	r := req.about
	if s.ctx.Err() != nil {
		return nil, errInterrupted
	}
	if !slices.Contains(s.runs, r) {
		s.runs = append(s.runs, r)
	}
	x, err := s.send(req)
	if r.seen == nil {
		answered := err == nil && !x.ok()
		r.declined = answered || !r.order.real
		r.over = !r.order.real && (answered || isFatal(err))
	} else if err == nil && x.status != nil && x.status.Request == r.order.ID && x.status.ID != r.id {
		s.runs = append(s.runs, &run{id: x.status.ID, order: r.order}) // a repeat that was taken for a new order
	}
	return x, err
}

// place starts an execution and waits for the decision on it, since one that is
// accepted may yet be refused.
func (s *suite) place(req request) (*run, error) {
	x, err := s.start(req)
	if err != nil {
		return nil, err
	}
	return s.decided(x)
}

func (s *suite) decided(x *exchange) (*run, error) {
	if !x.is(202) || x.status == nil {
		return nil, x.fail("HTTP 202 with an ExecutionStatus")
	}
	_, err := s.await(x.about, s.Timeout, func(st *status) bool { return st.State != execution.Accepted })
	return x.about, err
}

func reading(r *run) request {
	req := get(pathOf(r.id))
	req.about = r
	return req
}

func (s *suite) read(r *run) (*status, error) {
	x, err := s.send(reading(r))
	if err != nil {
		return nil, err
	}
	return x.status, x.require(x.is(200) && x.status != nil, "HTTP 200 with an ExecutionStatus")
}

// await reads the run's status until it is wanted or final, or time is up, and
// reports whether it is wanted.
func (s *suite) await(r *run, within time.Duration, wanted func(*status) bool) (bool, error) {
	if wanted(r.status()) {
		return true, nil
	}
	_, err := s.poll(within, func() (bool, error) {
		st, err := s.read(r)
		return err == nil && (wanted(st) || st.final()), err
	})
	return wanted(r.status()), err
}

// poll calls try, ever less often, until it is done or fails or time is up.
func (s *suite) poll(within time.Duration, try func() (bool, error)) (bool, error) {
	deadline := time.Now().Add(within)
	for pause := 20 * time.Millisecond; ; pause = min(pause*3/2, 500*time.Millisecond) {
		if done, err := try(); done || err != nil || !time.Now().Before(deadline) {
			return done, err
		}
		if err := s.sleep(pause); err != nil {
			return false, err
		}
	}
}

// stopping returns a stop with everything that the API could ask for.
func (s *suite) stopping(r *run) request {
	req := s.post(pathOf(r.id)+"/stop", encode(execution.StopRequest{
		Core: document.CoreVersion, Kind: execution.KindStopRequest, Execution: r.id, RequestedBy: s.requester(), Reason: "conformance test",
	}))
	req.about = r
	return req
}

// tidy stops every run but the current one, which the next check may want.
func (s *suite) tidy() error {
	var left []string
	for _, r := range s.runs {
		if r != s.current && !r.over && !s.halt(r) {
			left = append(left, document.Printable(r.id))
		}
	}
	if left != nil {
		return &UnconfirmedStop{IDs: left}
	}
	return nil
}

// halt stops a run and reports whether it was seen to end. Neither errors nor an
// interruption make it give up before the timeout.
func (s *suite) halt(r *run) bool {
	defer func(ctx context.Context) { s.ctx = ctx }(s.ctx)
	s.ctx = context.WithoutCancel(s.ctx)

	var attempts int
	over, _ := s.poll(s.Timeout, func() (bool, error) {
		if !r.declined && (r.seen == nil || r.status().State != execution.Stopping) {
			// The forms take turns, in case the executor wrongly insists on one.
			req := s.stopping(r)
			if attempts++; attempts%3 == 2 && r.seen != nil {
				req.ifMatch = quoted(r.status().Seq)
			} else if attempts%3 == 0 {
				req.mediaType, req.body = "", ""
			}
			_, _ = s.send(req) // only the status that follows counts
		}
		// A 404 proves nothing for an order that got no answer: it may be on its way.
		if x, err := s.send(reading(r)); r.declined && r.seen == nil {
			r.over = !r.order.real || err == nil && x.is(404)
		}
		return r.over, nil
	})
	return over
}

func quoted(seq int) string { return fmt.Sprintf(`"%d"`, seq) }
