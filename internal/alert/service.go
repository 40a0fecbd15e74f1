package alert

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
)

const (
	mostTimers = 200
	// Longer words are clipped, in characters.
	longestTitle, longestText = 120, 500
)

// ErrTooMany turns down a timer. No other kind is ever turned down.
var ErrTooMany = fmt.Errorf("%d timers are already set; cancel or acknowledge some", mostTimers)

// A Service holds a hub's alerts. It is safe for concurrent use.
//
// A change takes effect even if the disk refuses it: a full disk is no reason
// for silence. The error says so, and the next call writes it.
type Service struct {
	store Store
	now   func() time.Time
	log   *slog.Logger

	mu sync.Mutex
	// records is in order of urgency. It is replaced, never changed in place.
	records  []Record
	unsaved  bool
	couriers []*courier

	// writing is held during a write. Unlike a mutex it can be waited for with a context.
	writing chan struct{}
	life    context.Context
	quit    context.CancelFunc
	sending sync.WaitGroup
}

// Open takes up the alerts that an earlier process left.
func Open(ctx context.Context, store Store, now func() time.Time, log *slog.Logger) (*Service, error) {
	records, err := store.Alerts(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the alerts: %w", err)
	}
	slices.SortFunc(records, byUrgency)
	s := &Service{store: store, now: now, log: log, records: records, writing: make(chan struct{}, 1)}
	s.life, s.quit = context.WithCancel(context.WithoutCancel(ctx))
	return s, nil
}

// Close abandons any message on its way. The next process sends it.
func (s *Service) Close(ctx context.Context) error {
	s.quit()
	s.sending.Wait()
	return s.save(ctx)
}

// Set adds an alert, in place of any with its key.
func (s *Service) Set(ctx context.Context, a Alert) error {
	if a.Key == "" || urgency[a.Kind] == 0 {
		return errors.New("an alert needs a key and a kind")
	}
	if a.Due.IsZero() {
		a.Due = s.now()
	}
	// The wall clock alone survives a restart, and counts the time that the machine slept.
	a.Due = a.Due.Round(0)
	a.Title, a.Text = tidy(a.Title, longestTitle), tidy(a.Text, longestText)

	var refusal error
	s.change(func(records []Record) ([]Record, bool) {
		records = slices.DeleteFunc(records, func(r Record) bool { return r.Key == a.Key })
		if a.Kind == Timer && timersIn(records) >= mostTimers {
			refusal = ErrTooMany
		}
		return append(records, Record{Alert: a, ID: strings.ToLower(rand.Text()[:12])}), refusal == nil
	})
	return errors.Join(refusal, s.save(ctx))
}

func tidy(text string, most int) string {
	return document.Clip(strings.Join(strings.Fields(strings.ToValidUTF8(text, "\ufffd")), " "), most)
}

func timersIn(records []Record) (n int) {
	for _, r := range records {
		if r.Kind == Timer {
			n++
		}
	}
	return n
}

// Clear cancels or acknowledges each alert whose key begins so.
func (s *Service) Clear(ctx context.Context, keyPrefix string) error {
	return s.drop(ctx, func(r Record) bool { return strings.HasPrefix(r.Key, keyPrefix) })
}

// Acknowledge ends the alerts with these ids. Any that have gone already are no error.
func (s *Service) Acknowledge(ctx context.Context, ids ...string) error {
	return s.drop(ctx, func(r Record) bool { return slices.Contains(ids, r.ID) })
}

func (s *Service) drop(ctx context.Context, unwanted func(Record) bool) error {
	s.change(func(records []Record) ([]Record, bool) {
		kept := slices.DeleteFunc(records, unwanted)
		return kept, len(kept) < len(records)
	})
	return s.save(ctx)
}

// Due lists the alerts that have gone off and not been acknowledged, the most urgent first.
func (s *Service) Due() []Record {
	now := s.now()
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.records), func(r Record) bool { return r.Due.After(now) || r.lapsed(now) })
}

// change gives edit a copy of the records, and keeps the result if it says that it changed them.
func (s *Service) change(edit func([]Record) ([]Record, bool)) {
	now := s.now()
	s.mu.Lock()
	defer s.mu.Unlock()
	records, changed := edit(slices.DeleteFunc(slices.Clone(s.records), func(r Record) bool { return r.lapsed(now) }))
	if !changed {
		return
	}
	slices.SortFunc(records, byUrgency)
	s.records, s.unsaved = records, true
	for _, c := range s.couriers {
		c.wake()
	}
}

// save returns when every change made before it is on disk. It outlasts a caller
// who has gone away, but not a disk that hangs.
func (s *Service) save(ctx context.Context) error {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return fmt.Errorf("saving the alerts: %w", ctx.Err())
	}
	s.mu.Lock()
	records, unsaved := s.records, s.unsaved
	s.unsaved = false
	s.mu.Unlock()
	if !unsaved {
		return nil
	}
	if err := s.store.ReplaceAlerts(ctx, records); err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unsaved = true
		return fmt.Errorf("saving the alerts: %w", err)
	}
	return nil
}
