package optin

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/market/signal"
)

// patience is short, since an adult may be waiting to opt out.
const patience = 5 * time.Second

func (a account) call(ctx context.Context, r peer.Request) ([]byte, error) {
	x, err := peer.New(a.Exchange, nil)
	if err != nil {
		return nil, err
	}
	r.Token, r.Timeout = a.Credential, patience
	reply, err := x.Do(ctx, r)
	return reply.Body, err
}

// Sync makes any withdrawals that are owed, reads supply and sends what has changed.
// Trouble with the exchange is no error, and shows in the [Status].
func (s *Service) Sync(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, err := s.load()
	if err != nil {
		return err
	}
	return s.sync(ctx, st)
}

func (s *Service) sync(ctx context.Context, st *state) (err error) {
	st.withdraw(ctx)
	if c, w := st.choice, &st.work; c != nil {
		if c.Contribute {
			if w.Days, err = s.planned(ctx, w.Days); err != nil {
				return err
			}
		}
		// Reading comes first, so that nothing goes on record for an exchange that is down.
		trouble := s.readSupply(ctx, c, w)
		switch {
		case trouble != nil || !c.Contribute:
		case slices.Contains(st.owed, c.account()): // it would take the new ones with it
			trouble = errors.New("earlier contributions have yet to be withdrawn")
		default:
			trouble = s.contribute(ctx, c, w)
		}
		if w.Trouble = ""; trouble != nil {
			w.Trouble = document.Printable(document.Clip(trouble.Error(), 600))
		}
	}
	return s.save(ctx, st)
}

// withdraw counts a credential that is no longer known as done: revoking took its contributions.
func (st *state) withdraw(ctx context.Context) {
	st.owed = slices.DeleteFunc(st.owed, func(a account) bool {
		_, err := a.call(ctx, peer.Request{Method: http.MethodDelete, Path: "/v1/contributions"})
		refusal, refused := errors.AsType[*peer.Refusal](err)
		return err == nil || refused && refusal.Status == http.StatusUnauthorized
	})
}

// contribute goes on past a week that is refused, and returns the first trouble.
func (s *Service) contribute(ctx context.Context, c *Choice, w *work) (trouble error) {
	before := w.Sent
	w.Sent = map[signal.Day]signal.Grams{}
	for _, one := range contributions(w.Days, c.region(), c.Telling) {
		week, err := one.Period.WeekStart, error(nil)
		if !maps.Equal(before[week], one.Grams) {
			err = s.send(ctx, c, one)
		}
		if w.Sent[week] = one.Grams; err != nil {
			// It may have arrived all the same, so the week stays on the list, matching nothing.
			w.Sent[week], trouble = signal.Grams{}, cmp.Or(trouble, err)
		}
	}
	for week := range before {
		if w.Sent[week] == nil && !s.closed(week) { // nothing is planned for it any more
			if _, err := c.account().call(ctx, peer.Request{Method: http.MethodDelete, Path: "/v1/contributions?week=" + string(week)}); err != nil {
				w.Sent[week], trouble = signal.Grams{}, cmp.Or(trouble, err)
			}
		}
	}
	return trouble
}

func (s *Service) send(ctx context.Context, c *Choice, one signal.Contribution) error {
	doc, err := document.Of("contribution", one)
	if err != nil {
		return err
	}
	told := household.SignalTold{Region: c.Region, Week: string(one.Period.WeekStart), Grams: map[string]int64{}}
	for class, grams := range one.Grams {
		told.Grams[string(class)] = grams
	}
	if err := s.Record(ctx, c.Exchange, told); err != nil {
		return err
	}
	_, err = c.account().call(ctx, peer.Request{Method: http.MethodPut, Path: "/v1/contributions", Body: doc.Canonical()})
	return err
}
