// Package rescue runs a food rescue program: surplus is offered, claimed, handed
// over and served, and every step is a document of the Humanitarian Profile.
//
// Text messages, spreadsheets, pages and the API all end at a [Desk], which is
// one transaction on behalf of one organization. The rules on who may do what,
// and in which state, are there and nowhere else.
package rescue

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/pack"
)

// A Program is a rescue program's records. It keeps no state outside its store,
// so several processes can work on one at a time.
type Program struct {
	store Store
	now   func() time.Time
	// random ends a new id.
	random func() string
	// sets holds each *pack.Set by its references, and zones each *time.Location
	// by its name. Neither can change under its key.
	sets, zones sync.Map
}

// New returns the program whose records are in store.
func New(store Store, now func() time.Time) *Program {
	return &Program{store: store, now: now, random: rand.Text}
}

// Now reads the program's clock.
func (p *Program) Now() time.Time { return p.now() }

// Run closes offers as they fall due and deletes records as they grow old,
// until ctx ends. Callers never wait for it: they close what is due themselves.
func (p *Program) Run(ctx context.Context, log *slog.Logger) {
	var purged time.Time
	for tick := time.Tick(time.Second); ; {
		err := p.settle(ctx)
		if now := p.now(); now.Sub(purged).Abs() >= time.Hour {
			purged, err = now, errors.Join(err, p.Purge(ctx))
		}
		if err != nil && ctx.Err() == nil {
			log.Error("rescue upkeep failed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// receiptsKept is how long a reply can be asked for again, if retention allows.
const receiptsKept = 7 * 24 * time.Hour

// Purge deletes what is older than the program's retention, from the disk too.
func (p *Program) Purge(ctx context.Context) error {
	settings, err := p.Settings(ctx)
	if err := errors.Join(err, p.settle(ctx)); err != nil {
		return err
	}
	now, kept := p.now(), time.Duration(settings.RetentionDays)*24*time.Hour
	return p.store.Purge(ctx, now.Add(-kept), now.Add(-min(kept, receiptsKept)))
}

func remember[T *pack.Set | *time.Location](known *sync.Map, key string, find func() (T, error)) (T, error) {
	if found, ok := known.Load(key); ok {
		return found.(T), nil
	}
	found, err := find()
	if err == nil {
		known.Store(key, found)
	}
	return found, err
}
