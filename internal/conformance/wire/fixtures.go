package wire

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

// Fixtures are the situations that checks start from. Each is made when it is
// first wanted, and what could not be made is not tried again.
type fixtures struct {
	refusal once[*run]
	dish    once[*dish]
	log     once[endedLog]
	// current is the started run that outlives the check that wanted it.
	current *run
	// neverWaits is why no run can be brought to wait.
	neverWaits error
}

type once[T any] struct {
	done  bool
	value T
	err   error
}

func (o *once[T]) get(build func() (T, error)) (T, error) {
	if !o.done {
		o.value, o.err = build()
		o.done = true
	}
	return o.value, o.err
}

// refuseUnknown orders a recipe that does not exist.
func (s *suite) refuseUnknown() (*run, error) {
	return s.refusal.get(func() (*run, error) {
		r, err := s.place(s.starting(s.impossible()))
		if err != nil {
			return nil, err
		}
		return r, r.seen.require(r.status().State == execution.Refused, `"state": "refused", as there is no recipe %s`, r.order.Recipe)
	})
}

// onRefused makes a check that starts from a refused execution, which is the
// only kind that there is without AllowStart.
func onRefused(check func(*suite, *run) error) func(*suite) error {
	return from(func(s *suite) (*run, error) {
		r, err := s.refuseUnknown()
		return r, because("refusal.unknown-recipe", err)
	}, check)
}

func from[T any](fixture func(*suite) (T, error), check func(*suite, T) error) func(*suite) error {
	return func(s *suite) error {
		value, err := fixture(s)
		if err != nil {
			return err
		}
		return check(s, value)
	}
}

// firstStart finds a dish that the target accepts, and leaves it cooking.
func (s *suite) firstStart() (*dish, error) {
	return s.dish.get(func() (*dish, error) {
		dishes, err := s.dishes()
		if err != nil {
			return nil, err
		}
		var refusals []string
		for _, d := range dishes {
			if s.Notify != nil {
				s.Notify(document.Printable(fmt.Sprintf("Ordering %.80s. The ids of these executions begin with wire-%s.", d.id, s.nonce)))
			}
			r, err := s.place(s.starting(s.orderOf(d)))
			if err != nil {
				return nil, err
			}
			if r.status().State != execution.Refused {
				s.current = r
				return d, nil
			}
			refusals = append(refusals, fmt.Sprintf("%.60s (%.40s)", d.id, r.status().Refusal.Reason))
		}
		return nil, skipf("the executor refused %s; it must be idle, and --recipe must name a recipe that it holds and can cook", strings.Join(refusals, ", "))
	})
}

// idle returns a dish that the target accepts, with nothing of ours cooking.
func (s *suite) idle() (*dish, error) {
	d, err := s.firstStart()
	if err != nil {
		return nil, because("start.accepted", err)
	}
	s.current = nil
	return d, s.tidy()
}

// whenFree places an order, and new ones while the answer is busy: a device may
// need a moment after a stop.
func (s *suite) whenFree(next func() order) (x *exchange, err error) {
	free, err := s.poll(s.Timeout, func() (bool, error) {
		if x, err = s.start(s.starting(next())); err != nil || !x.ok() {
			return true, err
		}
		r, err := s.decided(x)
		return err != nil || r.status().Refusal.Reason != execution.Busy, err
	})
	if !free && err == nil {
		return nil, skipf("the executor stayed busy for %v", s.Timeout)
	}
	return x, err
}

// live returns a run that has been accepted and has not ended.
func (s *suite) live() (*run, error) {
	if r := s.current; r != nil {
		if st, err := s.read(r); err != nil || !st.final() && st.State != execution.Stopping {
			return r, because("status.read", err)
		}
	}
	d, err := s.idle()
	if err != nil {
		return nil, err
	}
	x, err := s.whenFree(func() order { return s.orderOf(d) })
	if err != nil {
		return nil, err
	}
	r, err := s.decided(x)
	if err != nil {
		return nil, err
	}
	if st := r.status(); st.final() {
		return nil, skipf("a new execution of %s ended at once (%.40s)", d.id, cmp.Or(string(st.Refusal.Reason), string(st.State)))
	}
	s.current = r
	return r, nil
}

// underWay returns a live run that is past its preparations, if it gets there in time.
func (s *suite) underWay() (*run, error) {
	r, err := s.live()
	if err != nil {
		return nil, err
	}
	_, err = s.await(r, s.Timeout, func(st *status) bool { return st.State == execution.Running || st.waiting() })
	return r, err
}

// waiting returns a run that is paused or needs a person.
func (s *suite) waiting() (*run, error) {
	if s.neverWaits != nil {
		return nil, s.neverWaits
	}
	r, err := s.underWay()
	if err != nil {
		return nil, err
	}
	// Core has the paused state but no way to ask for it. Where there is one, it
	// beats cooking up to a person's step, and then claiming to have done that.
	if r.status().State == execution.Running {
		if _, err := s.exchange(s.post(pathOf(r.id)+"/pause", "")); err != nil {
			return nil, err
		}
	}
	if waits, err := s.await(r, s.Timeout, (*status).waiting); waits || err != nil {
		return r, err
	}
	s.neverWaits = skipf("%s ended, or ran for %v, without waiting for a person; name a recipe with an early step for one with --recipe, or raise --timeout", r.order.Recipe, s.Timeout)
	return nil, s.neverWaits
}

// stopped returns a run that got under way and has been stopped.
func (s *suite) stopped() (*run, error) {
	r, err := s.underWay()
	if err != nil {
		return nil, err
	}
	_, err = s.idle()
	return r, err
}
