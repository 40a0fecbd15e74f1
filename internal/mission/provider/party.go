// Package provider is a party that serves other people's Missions in one role.
// It checks and opens letters, has its [Role] do the work, signs what it wants on
// record, and carries letters on to the peers that its operator has named.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/trust"
)

// A Role is the work that a party is there for. It may also be a [Supplier] or a [Learner].
type Role interface {
	// Trade returns the role's name, the task that it serves, and an estimator's topics.
	Trade() (role string, task wire.Task, topics []string)
	// Serve returns a contribution or an assessment, for the party to put its id and name to.
	// A *mission.Failure or a denial is told to the holder, and any other error is not.
	Serve(ctx context.Context, r *Request) (mission.Payload, error)
}

// Config describes a party. Only Store and Signer have to be set.
type Config struct {
	// Role is nil for an orchestrator, which only carries.
	Role  Role
	Terms wire.Terms
	// Require has the types of credential without which no new work is done. Each is added to the terms' asks.
	Require []string
	// Credentials are SD-JWTs about the party, for its advert.
	Credentials []string
	// Peers are all that it ever calls.
	Peers  []remote.Contact
	Client wire.Client

	Store  Store
	Signer *trust.Signer
	// Keys returns the trust list.
	Keys func() (trust.Keyring, error)
	Now  func() time.Time
	Log  *slog.Logger
}

// A Party is safe for concurrent use, and replicas may share its store.
type Party struct {
	config  Config
	viewKey wire.ViewKey
	// advert lacks its date and signature.
	advert wire.Advert
	task   wire.Task
	// Each has a place for a call that is under way. They are apart so that silent peers cannot hold up its own work.
	answering, carrying chan struct{}

	mu       sync.Mutex
	signed   *document.Document
	signedAt time.Time
}

// MostAtOnce is how many calls a party answers at one time, and how many it carries.
const MostAtOnce = 32

// AdvertLife is how long an advert is valid.
const AdvertLife = 24 * time.Hour

// Open checks that the advert is one that a holder can read, and makes the view key if the store has none.
func Open(ctx context.Context, c Config) (*Party, error) {
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Keys == nil {
		c.Keys = func() (trust.Keyring, error) { return nil, nil }
	}
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	p := &Party{config: c, answering: make(chan struct{}, MostAtOnce), carrying: make(chan struct{}, MostAtOnce)}
	if err := cmp.Or(p.openViewKey(ctx), p.draftAdvert()); err != nil {
		return nil, err
	}
	doc, err := p.Advert()
	if err != nil {
		return nil, err
	}
	read, err := wire.ReadAdvert(doc, p.ID(), trust.Keyring{c.Signer.Record()}, c.Now())
	if err != nil {
		return nil, fmt.Errorf("no holder would take this provider's advert: %w", err)
	}
	p.advert.TermsHash = read.TermsHash
	return p, nil
}

// ID is what the party signs as.
func (p *Party) ID() string { return p.config.Signer.Record().Owner() }

func (p *Party) openViewKey(ctx context.Context) error {
	keys := Book[wire.ViewKey]{Kind: "view-key"}
	return p.config.Store.Write(ctx, func(ctx context.Context) error {
		kept, err := keys.Get(ctx, p.config.Store, "x25519")
		if err != nil {
			return err
		} else if kept != nil {
			p.viewKey = *kept
			return nil
		}
		p.viewKey = wire.NewViewKey()
		return keys.Put(ctx, p.config.Store, Record{ID: "x25519"}, &p.viewKey)
	})
}

func (p *Party) draftAdvert() error {
	c, a := &p.config, &p.advert
	*a = wire.Advert{
		Kind: "ProviderAdvert", Provider: p.ID(), Versions: wire.Versions, Role: wire.Orchestrator,
		EncryptionKey: p.viewKey.Public(), Terms: c.Terms, Credentials: c.Credentials,
	}
	if c.Role != nil {
		a.Role, p.task, a.Topics = c.Role.Trade()
	}
	if fee := c.Terms.Fee; fee != nil {
		if _, err := market.Amount(fee, fee.Currency); err != nil {
			return fmt.Errorf("the fee for a call: %w", err)
		}
	}
	for _, kind := range c.Require {
		if !slices.ContainsFunc(a.Terms.Asks, func(ask wire.Ask) bool { return ask.Type == kind }) {
			a.Terms.Asks = append(slices.Clip(a.Terms.Asks), wire.Ask{Type: kind})
		}
	}
	for _, peer := range c.Peers {
		if err := peer.Check(); err != nil {
			return fmt.Errorf("the peer %s: %w", peer.Name, err)
		} else if peer.ID() == p.ID() || slices.Contains(a.ForwardsTo, peer.ID()) {
			return fmt.Errorf("the peer %s has this provider's key, or that of another peer", peer.Name)
		}
		a.ForwardsTo = append(a.ForwardsTo, peer.ID())
	}
	for _, sdjwt := range c.Credentials {
		if own, err := credential.Read(sdjwt); err != nil {
			return err
		} else if own.Subject != p.ID() {
			return fmt.Errorf("the credential of the type %.40q is about someone else; have it issued to %s", own.Type, p.ID())
		}
	}
	if c.Role == nil && c.Require != nil {
		return errors.New("an orchestrator opens no views, so it is shown no credentials and can require none")
	}
	return nil
}

// Advert returns it signed. One signature serves for an hour.
func (p *Party) Advert() (*document.Document, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.config.Now()
	if age := now.Sub(p.signedAt); p.signed != nil && age >= 0 && age < time.Hour {
		return p.signed, nil
	}
	a := p.advert
	a.ValidUntil = now.Add(AdvertLife).UTC().Truncate(time.Second)
	doc, err := market.Sign(p.config.Signer, a, now)
	p.signed, p.signedAt = doc, now
	return doc, err
}

// Sweep forgets what has expired, and lets a role that has a Sweep do its own.
func (p *Party) Sweep(ctx context.Context) error {
	err := p.config.Store.SweepProviderRecords(ctx, p.config.Now())
	if role, ok := p.config.Role.(interface{ Sweep(context.Context) error }); ok {
		err = errors.Join(err, role.Sweep(ctx))
	}
	return err
}
