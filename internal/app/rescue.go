package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/audit"
	"github.com/cookwala/cookwala/internal/rescue/production"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
	"github.com/cookwala/cookwala/internal/rescue/webhook"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

// RescueConfig says what rescue program to open. Only Data has to be set.
type RescueConfig struct {
	// Data is the data folder, which is made if need be.
	Data string
	// Database is a postgres:// URL that replicas share. The folder then has only the key and the trust list.
	Database string
	// KeyFile takes the place of the key in the folder, and NewKey lets the key differ from the one used so far.
	KeyFile string
	NewKey  bool
	// Keyless is for a command that signs nothing, and so needs no key with a Database.
	Keyless bool
	// Witness is the URL of one that countersigns the audit log's checkpoints.
	Witness string
	Now     func() time.Time
	Log     *slog.Logger
	// Providers are for a server.
	Providers SMSProviders
}

// Rescue is an open food rescue program. Commands can open it beside a server.
type Rescue struct {
	*rescue.Program
	Store *store.Rescue
	Log   *slog.Logger
	// Signer is the program's own key.
	Signer    *trust.Signer
	Tokens    rescue.Tokens
	Auditor   *audit.Keeper
	Webhooks  *webhook.Outbox
	SMS       *gateway.Gateway
	Providers SMSProviders
	// Production has the kitchens and their runs.
	Production *production.Book
}

// OpenRescue opens the program in a data folder or a database, or starts one there.
func OpenRescue(ctx context.Context, c RescueConfig) (*Rescue, error) {
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Database == "" {
		if err := os.MkdirAll(c.Data, 0o700); err != nil {
			return nil, fmt.Errorf("cannot make the data folder: %w", err)
		}
	}
	s, err := store.OpenRescue(ctx, cmp.Or(c.Database, filepath.Join(c.Data, datadir.Rescue)))
	if err != nil {
		return nil, err
	}
	r := &Rescue{Program: rescue.New(s, c.Now), Store: s, Log: cmp.Or(c.Log, slog.New(slog.DiscardHandler))}
	if err := r.openKey(ctx, c); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	r.Auditor, r.Webhooks = r.auditor(c), &webhook.Outbox{Program: r.Program, Store: s, Log: r.Log}
	r.SMS, r.Providers = gateway.New(r.Program, s), c.Providers
	r.Production = production.NewBook(s)
	return r, nil
}

// Run does a server's work between requests, until ctx ends, each job on one replica.
func (r *Rescue) Run(ctx context.Context) {
	var workers sync.WaitGroup
	lead := func(job string, work func(context.Context)) {
		workers.Go(func() { r.Store.Lead(ctx, job, work) })
	}
	lead("timers", func(ctx context.Context) { r.Program.Run(ctx, r.Log) })
	lead("audit", r.Auditor.Run)
	lead("webhooks", r.Webhooks.Run)
	if r.Providers.Sends() { // or this replica would keep the job from one that can do it
		lead("texts", r.sendTexts)
	}
	workers.Wait()
}

// Close closes the database. Run must have returned.
func (r *Rescue) Close() error { return r.Store.Close() }
