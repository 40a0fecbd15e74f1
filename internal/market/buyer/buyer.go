// Package buyer is a household's side of the market: it asks the providers that the
// owner has named for quotes on the shopping list, judges them at home, and orders.
package buyer

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/trust"
)

// Config has a buyer's parts.
type Config struct {
	Vault    vault.Keeper
	Home     *household.Home
	Pantry   *pantry.Service
	Rules    func() *house.Rules
	Shopping func(context.Context) (*week.List, error)
	// Mandates must accept none that is unsigned.
	Mandates *mandate.Office
	// Keys is the hub's trust list.
	Keys   func() (trust.Keyring, error)
	Client remote.Client
	Now    func() time.Time
	// Waits is told when an order begins to wait for an adult, and when it no longer does.
	Waits func(ctx context.Context, id string, waits bool)
}

// A Service is safe for concurrent use.
type Service struct {
	Config
	// mu guards the records and rounds. It is never held during a call to a provider.
	mu sync.Mutex
	// rounds are in memory only: they last half an hour, and asking again is free.
	rounds []*round
	// erasures keeps a round that was under way from outliving one.
	erasures int
	// turns has a *sync.Mutex for each order, which is held while it is moved on.
	turns sync.Map
}

// The limits.
const (
	MostProviders = 20
	// Patience is how long any one call to a provider may take.
	Patience = 8 * time.Second
)

const (
	kindSettings = "market"
	kindOrder    = "market-order"
	kindDelivery = "market-delivery"
)

// Settings are whom a home buys from, and where it is.
type Settings struct {
	Providers []remote.Contact `json:"providers"`
	Address   *market.Address  `json:"address,omitzero"`
}

// An Asker is an adult or, with Agent set, an agent and its mandate.
type Asker struct {
	// ID is that of the token.
	ID, Agent string
	Mandate   *document.Document
}

// name is the same for all of an agent's tokens.
func (a Asker) name() string {
	if a.Agent != "" {
		return "agent " + a.Agent
	}
	return "token " + a.ID
}

func (s *Service) put(ctx context.Context, kind, id string, v any, more ...vault.Record) error {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return err
	}
	return s.Vault.Apply(ctx, append(more, vault.Record{Kind: kind, ID: id, Data: data})...)
}

// Settings returns them.
func (s *Service) Settings() (Settings, error) {
	all, err := vault.Decode[Settings](s.Vault, kindSettings)
	if len(all) == 0 {
		return Settings{}, err
	}
	return all[0], nil
}

func (s *Service) adjust(ctx context.Context, edit func(*Settings) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	settings, err := s.Settings()
	if err == nil {
		err = edit(&settings)
	}
	if err != nil {
		return err
	}
	s.rounds = nil // they were for other providers, or another place
	return s.put(ctx, kindSettings, "", settings)
}

// AddProvider names one, in the place of any of that name.
func (s *Service) AddProvider(ctx context.Context, c remote.Contact) error {
	if err := c.Check(); err != nil {
		return denial.Errorf(denial.Invalid, "%v", err)
	} else if c.Name = strings.TrimSpace(c.Name); c.Name == "" || len(c.ID()) > 200 {
		return denial.Errorf(denial.Invalid, "a provider needs a name, and an id of up to 200 characters")
	}
	if address, err := url.Parse(c.URL); err != nil || address.Scheme != "https" && !access.IsLoopback(address.Hostname()) {
		return denial.Errorf(denial.Invalid, "a provider is told of allergies and an address, so its URL has to be https; http will do only on this machine")
	}
	return s.adjust(ctx, func(settings *Settings) error {
		others := slices.DeleteFunc(settings.Providers, func(old remote.Contact) bool { return old.Name == c.Name })
		if i := slices.IndexFunc(others, func(old remote.Contact) bool { return old.ID() == c.ID() }); i >= 0 {
			return denial.Errorf(denial.Conflict, "that key is the provider %q's", others[i].Name)
		} else if len(others) >= MostProviders {
			return denial.Errorf(denial.Conflict, "a home may have %d providers; remove one first", MostProviders)
		}
		others = append(others, c)
		settings.Providers = others
		return nil
	})
}

// RemoveProvider leaves its orders as they are.
func (s *Service) RemoveProvider(ctx context.Context, name string) error {
	return s.adjust(ctx, func(settings *Settings) error {
		i := slices.IndexFunc(settings.Providers, func(c remote.Contact) bool { return c.Name == name })
		if i < 0 {
			return denial.Errorf(denial.NotFound, "there is no provider of that name")
		}
		settings.Providers = slices.Delete(settings.Providers, i, i+1)
		return nil
	})
}

// SetAddress says where orders go.
func (s *Service) SetAddress(ctx context.Context, a market.Address) error {
	if flaw := facet.Conform(a); flaw != nil {
		return denial.Errorf(denial.Invalid, "%v", flaw)
	}
	return s.adjust(ctx, func(settings *Settings) error { settings.Address = &a; return nil })
}

// providers adds to each what the trust list says of its keys, so that a revocation there holds here.
func (s *Service) providers() (Settings, error) {
	settings, errSettings := s.Settings()
	listed, errKeys := s.Keys()
	if err := errors.Join(errSettings, errKeys); err != nil {
		return settings, err
	} else if len(settings.Providers) == 0 {
		return settings, denial.Errorf(denial.Conflict, "the home has no provider yet; the owner names one with cookwala market providers add")
	}
	for i := range settings.Providers {
		c := &settings.Providers[i]
		for _, own := range c.Keys {
			if key, found := listed.Find(own.Kid); found {
				c.Keys = append(c.Keys, key)
			}
		}
	}
	return settings, nil
}

// An Export is all that the buyer keeps.
type Export struct {
	Settings Settings `json:"settings"`
	Orders   []Order  `json:"orders"`
}

// Export returns it.
func (s *Service) Export() (x Export, err error) {
	if x.Settings, err = s.Settings(); err == nil {
		x.Orders, err = s.Orders(Asker{})
	}
	return x, err
}

// Erase destroys the settings, the quotes and the orders. It cancels none, and gives back no charge.
func (s *Service) Erase(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rounds = nil
	s.erasures++
	for _, r := range s.Vault.Records(kindOrder) {
		s.Waits(ctx, r.ID, false)
	}
	var gone []vault.Record
	for _, r := range slices.Concat(s.Vault.Records(kindSettings), s.Vault.Records(kindOrder)) {
		gone = append(gone, vault.Record{Kind: r.Kind, ID: r.ID})
	}
	return s.Vault.Apply(ctx, gone...)
}
