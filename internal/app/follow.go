package app

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

// WithCatalogs lends do the catalogs of a data folder, whether or not a hub is running on it.
func WithCatalogs(ctx context.Context, dir string, now func() time.Time, do func(*follow.Service) error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder: %w", err)
	}
	db, err := store.Open(ctx, filepath.Join(dir, datadir.Database))
	if err != nil {
		return err
	}
	return errors.Join(do(catalogsIn(dir, db, now)), db.Close())
}

func catalogsIn(dir string, db *store.Store, now func() time.Time) *follow.Service {
	return &follow.Service{
		Store: db, Now: now,
		Keys: func() (trust.Keyring, error) { return keylist.Load(dir) },
		Trust: func(keys trust.Keyring) error {
			_, err := keylist.Trust(dir, keys, []trust.Purpose{trust.ForDocuments, trust.ForRecalls}, "")
			return err
		},
		Recall: func(ctx context.Context, doc *document.Document) error {
			return db.KeepRecall(ctx, doc.Hash(), doc.Canonical())
		},
	}
}

func (h *Hub) openCatalogs(ctx context.Context, dir string) error {
	h.Catalogs = catalogsIn(dir, h.Store, h.Now)
	h.Catalogs.Recall = h.AddRecall
	h.Catalogs.Leaving = func(ctx context.Context, to string, data []byte) error {
		var report execution.IncidentReport
		if err := json.Unmarshal(data, &report); err != nil {
			return err
		}
		return h.Home.Report(ctx, household.Outsider{Role: facet.Dataset, Recipient: to, Purpose: "incident report"}, report.Date+" "+report.Category)
	}
	if err := h.Catalogs.Recheck(ctx); err != nil {
		return err
	}
	return h.reviewPatches(ctx, nil) // those taken before, which a Mission may be about to cook
}

// glance is how often a hub looks for what a command has done beside it.
const glance = time.Second

// FollowCatalogs syncs each now and at an interval, until stop is called.
func (h *Hub) FollowCatalogs(ctx context.Context, every time.Duration) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	w := &catalogWatch{Hub: h, poller: &follow.Poller{Service: h.Catalogs, Schedule: follow.Schedule{Every: every, Chance: rand.Float64}, Log: h.Log}}
	var watcher sync.WaitGroup
	watcher.Go(func() { h.watchPatches(ctx, min(glance, every)) })
	watcher.Go(func() {
		ticker := time.NewTicker(min(glance, every))
		defer ticker.Stop()
		for said := ""; ctx.Err() == nil; {
			if err := errors.Join(w.takeRecalls(ctx), w.heedKeys(ctx), w.poller.Review(ctx)); err == nil {
				said = ""
			} else if ctx.Err() == nil && err.Error() != said {
				said = err.Error()
				h.Log.Error("the catalogs cannot be followed", "error", err)
			}
			select {
			case <-ticker.C:
			case <-ctx.Done():
			}
		}
	})
	return func() { cancel(); watcher.Wait(); w.poller.Finish() }
}

// A catalogWatch remembers what it saw last, so that a glance costs little.
type catalogWatch struct {
	*Hub
	poller  *follow.Poller
	recalls int
	keys    string
}

// takeRecalls puts in force those that a command has filed.
func (w *catalogWatch) takeRecalls(ctx context.Context) error {
	n, err := w.Store.CountRecalls(ctx)
	if err != nil || n == w.recalls {
		return err
	}
	if err := w.TakeFiledRecalls(ctx); err != nil {
		return err
	}
	w.recalls = n
	return nil
}

func (w *catalogWatch) heedKeys(ctx context.Context) error {
	keys, err := w.Catalogs.Keys()
	if err != nil {
		return err
	}
	data, err := json.Marshal(keys, json.Deterministic(true))
	if err != nil || layout.HashBytes(data) == w.keys {
		return err
	}
	if err := w.Catalogs.Recheck(ctx); err != nil {
		return err
	}
	w.keys = layout.HashBytes(data)
	return nil
}
