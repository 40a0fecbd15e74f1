package holder

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// A Service holds a home's Missions. Its methods may be called at the same time.
type Service struct {
	Config

	// creating is held while the set of Missions, providers or credentials changes.
	creating sync.Mutex
	mu       sync.Mutex
	runs     map[string]*run
	unheard  []living.News
	begun    int
}

// A run is a Mission whose log is open, and the goroutine that takes its turns.
type run struct {
	file *file
	// place is its number in the order of beginning.
	place int
	// writing is held to append, and so that nothing is appended.
	writing sync.Mutex
	latest  atomic.Pointer[mission.Projection]
	waiting atomic.Pointer[Waiting]
	// adverts belong to the goroutine.
	adverts map[string]*wire.Advert

	poke   chan struct{}
	awaits chan chan struct{}
	cancel context.CancelFunc
	done   chan struct{}
}

func (r *run) current() *mission.Projection { return r.latest.Load() }

func (r *run) nudge() {
	select {
	case r.poke <- struct{}{}:
	default:
	}
}

// Waiting is why a Mission is at rest, and until when at the latest.
type Waiting struct {
	For   string    `json:"for" enum:"answer,delivery,provider,time,kitchen,cooking,run_answer,chores,fault"`
	Until time.Time `json:"until"`
}

// Open takes up the Missions that were under way. One whose log cannot be read is left, and logged.
func Open(ctx context.Context, c Config) (*Service, error) {
	c.Policy = cmp.Or(c.Policy, living.Careful())
	s := &Service{Config: c, runs: map[string]*run{}}
	files, err := vault.Decode[file](s.Vault, kindFile)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.Ending != nil {
			continue
		}
		switch p, err := s.replay(ctx, f.ID); {
		case err == nil:
			s.conduct(ctx, &f, p)
		case !errors.Is(err, errNoMission):
			s.Log.Error("a Mission cannot be taken up", "error", err)
		default: // a crash left its key with no first event
			if err := s.Vault.Apply(ctx, vault.Record{Kind: kindFile, ID: f.ID}); err != nil {
				s.halt()
				return nil, err
			}
		}
	}
	return s, nil
}

// Close returns once no Mission is taking a turn.
func (s *Service) Close() { s.halt() }

func (s *Service) halt() {
	for _, r := range s.allRunning() {
		r.cancel()
		<-r.done
	}
}

func (s *Service) running(id string) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.runs[id]
}

func (s *Service) allRunning() []*run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.runs))
}

func (s *Service) conduct(ctx context.Context, f *file, p *mission.Projection) {
	r := &run{file: f, adverts: map[string]*wire.Advert{}, poke: make(chan struct{}, 1), awaits: make(chan chan struct{}), done: make(chan struct{})}
	r.latest.Store(p)
	ctx, r.cancel = context.WithCancel(context.WithoutCancel(ctx))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.begun++
	s.runs[f.ID], r.place = r, s.begun
	if s.Manual {
		close(r.done)
		return
	}
	go func() {
		defer close(r.done)
		s.takeTurns(ctx, r)
		s.forget(r)
	}()
}

func (s *Service) forget(r *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.cancel()
	delete(s.runs, r.file.ID)
}

// longestSleep keeps a Mission on time when the clock is set or the machine has slept.
const longestSleep = time.Minute

// comeToRest takes turns until one has nothing to do. It returns that one, or nil if there will be no more.
func (s *Service) comeToRest(ctx context.Context, r *run) *turn {
	for ctx.Err() == nil {
		t := s.newTurn(ctx, r)
		t.take()
		switch {
		case t.ended:
			return nil
		case errors.Is(t.err, errOvertaken), t.err == nil && t.moved, ctx.Err() != nil:
			continue
		case t.err != nil:
			s.Log.Error("a Mission's turn failed", "error", t.err)
			t.rest = Waiting{"fault", s.Now().Add(longestSleep)}
		}
		r.waiting.Store(&t.rest)
		return t
	}
	return nil
}

func (s *Service) takeTurns(ctx context.Context, r *run) {
	var awaited chan struct{}
	for t := s.comeToRest(ctx, r); t != nil; t = s.comeToRest(ctx, r) {
		if awaited != nil {
			close(awaited)
			awaited = nil
		}
		select {
		case <-ctx.Done():
		case <-r.poke:
		case awaited = <-r.awaits:
		case <-t.changed:
		case <-time.After(min(longestSleep, max(time.Second, t.rest.Until.Sub(s.Now())))):
		}
		r.waiting.Store(nil)
	}
}

// Advance has a Mission look at the time and its providers now, and returns once it is at rest again.
func (s *Service) Advance(ctx context.Context, id string) (*Status, error) {
	if r := s.running(id); r != nil && s.Manual {
		if s.comeToRest(ctx, r) == nil {
			s.forget(r)
			return statusOf(r.current(), nil), nil
		}
	} else if r != nil {
		rested := make(chan struct{})
		for asking := r.awaits; rested != nil; {
			select {
			case asking <- rested:
				asking = nil
			case <-rested:
				rested = nil
			case <-r.done:
				rested = nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}
	return s.Status(ctx, id)
}

// A Status is a Mission as it stands.
type Status struct {
	*mission.Projection
	// Waiting is nil while it is taking a turn, and once its log is closed.
	Waiting *Waiting
	// Run is the id that its cooking has, or will have, in the kitchen.
	Run string
}

// Status returns one that is only to be read.
func (s *Service) Status(ctx context.Context, id string) (*Status, error) {
	if r := s.running(id); r != nil {
		return statusOf(r.current(), r.waiting.Load()), nil
	}
	p, err := s.replay(ctx, id)
	if err != nil {
		return nil, err
	}
	return statusOf(p, nil), nil
}

func statusOf(p *mission.Projection, w *Waiting) *Status {
	s := &Status{Projection: p, Waiting: w, Run: runID(p.ID, 0)}
	if e, err := Evening(&p.Mission); err == nil {
		s.Run = runID(p.ID, e.Dish.Try)
	}
	return s
}

// A Summary is a line of the list of Missions.
type Summary struct {
	ID        string             `json:"id"`
	State     mission.State      `json:"state"`
	Intent    document.LangMap   `json:"intent"`
	CreatedAt document.Timestamp `json:"createdAt"`
	Dish      document.LangMap   `json:"dish,omitzero"`
	Result    string             `json:"result,omitzero"`
	// Asks says that it has a question for a person.
	Asks bool `json:"asks,omitzero"`
}

func summaryOf(p *mission.Projection) Summary {
	s := Summary{ID: p.ID, State: p.State, Intent: p.Intent.Summary, CreatedAt: p.Header.CreatedAt, Asks: p.OpenQuestion() != nil}
	if p.Plan != nil {
		s.Dish = p.Plan.Recipes[0].Name
	}
	if p.Outcome != nil {
		s.Result = p.Outcome.Result
	}
	return s
}

// List returns the Missions that have not been erased, the latest first.
func (s *Service) List() ([]Summary, error) {
	open := map[string]*run{}
	for _, r := range s.allRunning() { // first, so that one which closes meanwhile is in one place or the other
		open[r.file.ID] = r
	}
	files, err := vault.Decode[file](s.Vault, kindFile)
	list := []Summary{}
	for _, f := range slices.Backward(files) {
		if r := open[f.ID]; r != nil {
			list = append(list, summaryOf(r.current()))
		} else if f.Ending != nil {
			list = append(list, f.Ending.Summary)
		}
	}
	return list, err
}
