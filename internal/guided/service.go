// Package guided takes a person through a recipe with no device, which is the
// standard's autonomy level CA0. It heats nothing. It keeps the place and the
// timers, asks for a reading at each control point, and signs a log at the end.
//
// The control points are those of the dry run, so no limit is restated here.
package guided

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/playbook"
	"github.com/cookwala/cookwala/trust"
)

// MostCooks is how many can be under way at once.
const MostCooks = 8

// The reasons that a request is turned down, besides those of checks and timers.
var (
	ErrNotFound = errors.New("there is no such guided cook")
	ErrInvalid  = errors.New("the request does not fit this cook")
	ErrEnded    = errors.New("the cook has ended")
	ErrRefused  = errors.New("the recipe cannot be started")
	ErrTooMany  = fmt.Errorf("%d cooks are already under way", MostCooks)
	ErrOwed     = errors.New("a control point has not been met")
	ErrRecalled = errors.New("the recipe has been recalled, and cooking it has to stop")
)

// A Hub has the limits and recalls that bind a person as they do the kitchen.
type Hub interface {
	Order(recipe, manifest *document.Document) cook.Order
	// AdmitByHand admits under the rules of the house, for someone with a role in it or none.
	AdmitByHand(order cook.Order, by access.Member) (*cook.Job, error)
	Recalled(id, hash string) []execution.Recall
}

// A Record is a cook as it is stored. Log is nil while it is under way.
type Record struct {
	N                  int64
	ID                 string
	State, Recipe, Log []byte
}

// A Store keeps cooks.
type Store interface {
	// PutGuided adds a cook, or changes its state and log.
	PutGuided(ctx context.Context, r Record) error
	// Guided returns nil if there is none with the id.
	Guided(ctx context.Context, id string) (*Record, error)
	GuidedUnderWay(ctx context.Context) ([]Record, error)
	// GuidedEnded leaves out recipes and logs. It starts from the latest, or from the one before an N above 0.
	GuidedEnded(ctx context.Context, before int64, limit int) ([]Record, error)
}

// Config is what a service is made of.
type Config struct {
	Store  Store
	Hub    Hub
	Alerts *alert.Service
	Signer *trust.Signer
	Now    func() time.Time
	// Over, if set, is told of each cook once its end is on disk.
	Over func(context.Context, *Cook)
	// Playbooks returns the options for an incident, the best first.
	Playbooks func(incident string, f playbook.Facts) []playbook.Option
}

// A Service holds a hub's guided cooks. It is safe for concurrent use.
type Service struct {
	Config
	// changing is held while a change is decided and written. Readers take only
	// mu, and so never wait for the disk.
	changing, mu sync.Mutex
	underWay     map[string]*Cook
}

// Open takes up the cooks that an earlier process left.
func Open(ctx context.Context, config Config) (*Service, error) {
	records, err := config.Store.GuidedUnderWay(ctx)
	if err != nil {
		return nil, err
	}
	s := &Service{Config: config, underWay: map[string]*Cook{}}
	for _, r := range records {
		if s.underWay[r.ID], err = r.open(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// UnderWay lists the cooks that have not ended, the oldest first.
func (s *Service) UnderWay() []*Cook {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.underWay), func(a, b *Cook) int {
		if order := a.StartedAt.Compare(b.StartedAt); order != 0 {
			return order
		}
		return strings.Compare(a.ID, b.ID)
	})
}

// Cook returns one that is under way or has ended.
func (s *Service) Cook(ctx context.Context, id string) (*Cook, error) {
	s.mu.Lock()
	c := s.underWay[id]
	s.mu.Unlock()
	if c != nil {
		return c, nil
	}
	switch r, err := s.Store.Guided(ctx, id); {
	case err != nil:
		return nil, err
	case r == nil:
		return nil, ErrNotFound
	default:
		return r.open()
	}
}

// Ended returns a page of the cooks that have ended, the latest first, and the
// cursor of the next page or 0.
func (s *Service) Ended(ctx context.Context, cursor int64, limit int) (page []State, next int64, err error) {
	records, err := s.Store.GuidedEnded(ctx, cursor, limit+1)
	if err != nil {
		return nil, 0, err
	}
	if len(records) > limit {
		records, next = records[:limit], records[limit-1].N
	}
	page = make([]State, len(records))
	for i, r := range records {
		if page[i], err = r.state(); err != nil {
			return nil, 0, err
		}
	}
	return page, next, nil
}

// An id has no slash, so that it can begin the keys of its timers' alerts.
var validID = regexp.MustCompile(`^[a-z0-9]{8,64}$`)

// Start begins a cook under an id of the caller's choosing. With an id that has
// been used it does nothing, so a request can be sent twice.
func (s *Service) Start(ctx context.Context, id string, plan *Plan) error {
	if !validID.MatchString(id) {
		return ErrInvalid
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	switch _, err := s.Cook(ctx, id); {
	case !errors.Is(err, ErrNotFound):
		return err
	case plan.Refusal != nil:
		return ErrRefused
	case len(s.UnderWay()) >= MostCooks:
		return ErrTooMany
	}
	c, err := plan.cook.clone()
	if err != nil {
		return err
	}
	c.ID, c.StartedAt = id, s.now()
	c.Steps[0].StartedAt = c.StartedAt
	return s.keep(ctx, c)
}

// now is by the wall clock, which alone survives a restart.
func (s *Service) now() time.Time { return s.Now().UTC().Truncate(time.Millisecond) }

// change edits a copy of a cook, which nobody sees until it is on disk.
func (s *Service) change(ctx context.Context, id string, edit func(*Cook) error) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	was, err := s.Cook(ctx, id)
	if err != nil {
		return err
	} else if was.Ended() {
		return ErrEnded
	}
	c, err := was.clone()
	if err != nil {
		return err
	}
	if err := edit(c); err != nil {
		return err
	}
	if err := s.keep(ctx, c); err != nil {
		return err
	}
	return s.disarm(ctx, was, c)
}

// keep outlasts a phone that has gone away: a reading that was given counts.
func (s *Service) keep(ctx context.Context, c *Cook) error {
	r, err := c.record()
	if err == nil {
		err = s.Store.PutGuided(context.WithoutCancel(ctx), r)
	}
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.underWay[c.ID] = c; c.Ended() {
		delete(s.underWay, c.ID)
	}
	return nil
}

// Move goes one step on or back. It does nothing unless the cook is still at
// from, so a request that is repeated or late skips nothing.
func (s *Service) Move(ctx context.Context, id string, from, to int) error {
	return s.change(ctx, id, func(c *Cook) error {
		switch {
		case to != from+1 && to != from-1, to < 0, to >= len(c.Steps):
			return ErrInvalid
		case from != c.At:
		case to < from:
			c.At = to
		case c.Owed(to) != nil:
			return ErrOwed
		default:
			c.advance(s.now())
		}
		return nil
	})
}

// Recalls lists those of a cook's recipe, whenever they arrived.
func (s *Service) Recalls(c *Cook) []execution.Recall {
	return s.Hub.Recalled(c.Recipe.ID, c.Draft.RecipeHash)
}

// Halted reports whether a recall says to stop cooking, so that the dish cannot be served.
func (s *Service) Halted(c *Cook) bool {
	return slices.ContainsFunc(s.Recalls(c), func(r execution.Recall) bool { return r.Action == execution.RecallBlockAndStopRunning })
}

// Serve ends a cook that is at its last step and has met every control point.
func (s *Service) Serve(ctx context.Context, id string) error {
	return s.end(ctx, id, func(c *Cook) (execution.Outcome, error) {
		switch {
		case s.Halted(c):
			return "", ErrRecalled
		case c.At != len(c.Steps)-1, c.Owed(len(c.Steps)) != nil:
			return "", ErrOwed
		}
		return execution.OutcomeServed, nil
	})
}

// GiveUp ends a cook without serving. It has failed if a control point stands failed.
func (s *Service) GiveUp(ctx context.Context, id string) error {
	return s.end(ctx, id, func(c *Cook) (execution.Outcome, error) { return c.unserved(), nil })
}

func (c *Cook) unserved() execution.Outcome {
	if slices.ContainsFunc(c.Checks, Check.Failed) {
		return execution.OutcomeFailed
	}
	return execution.OutcomeAbortedSafe
}

func (s *Service) end(ctx context.Context, id string, decide func(*Cook) (execution.Outcome, error)) error {
	var ended *Cook
	err := s.change(ctx, id, func(c *Cook) (err error) {
		ended = c
		if c.Outcome, err = decide(c); err != nil {
			return err
		}
		now := s.now()
		c.EndedAt, c.Steps[c.At].EndedAt, c.Timers = now, now, nil
		log, err := document.Of("log", c.log(s.Recalls(c)))
		if err == nil {
			c.Log, err = s.Signer.Sign(log, now)
		}
		return err
	})
	if err == nil && s.Over != nil {
		s.Over(context.WithoutCancel(ctx), ended)
	}
	return err
}
