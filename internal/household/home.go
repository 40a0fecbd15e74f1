// Package household is a home's knowledge of itself: its facts, the consents
// that it has given, its memory of mishaps, and the record of what it has told
// to whom. All of it lives in the vault, and anything can be erased.
//
// The subpackages have the rest: facet the documents, constraint what outsiders
// are told, house what the hub does about it, and pantry and week the food.
package household

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/vault"
)

// Why a request is turned down, besides a *facet.Flaw in what it brings.
var (
	ErrNotFound  = errors.New("not found")
	ErrForbidden = errors.New("not allowed")
	ErrConflict  = errors.New("not possible")
	ErrBudget    = errors.New("asked too often")
)

func refuse(why error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", why, fmt.Sprintf(format, args...))
}

// Records gives those of a kind, in the order in which they were first written.
type Records interface {
	Records(kind string) []vault.Record
}

// A Vault keeps records. A change is all or nothing, and durable on return.
type Vault interface {
	Records
	All() []vault.Record
	Apply(ctx context.Context, changes ...vault.Record) error
}

// The kinds of record.
const (
	kindFacet     = "facet"
	kindGrant     = "consent"
	kindIncident  = "incident"
	kindSettings  = "settings"
	kindErasure   = "erasure"
	kindDeparture = "departure"
	kindReceipt   = "receipt"
)

// Config is what a home is made of.
type Config struct {
	Vault Vault
	// Holder is the hub's id.
	Holder string
	// Now also gives the time zone, until the home sets its own.
	Now func() time.Time
	// MayEat answers a question about one food from some of the facts.
	MayEat func(facts []*facet.Fact, food string) bool
	// EraseRest has the others who use the vault forget, when everything is to go.
	EraseRest func(context.Context) error
}

// A Home is safe for concurrent use.
type Home struct {
	Config
	// changing is held while a change is decided and written. It is also held
	// while something is released, so that nothing leaves after its withdrawal.
	changing sync.Mutex
	known    atomic.Pointer[Knowledge]
	once     receipts
}

// Open reads a home from its vault, and drops what is past its retention.
func Open(ctx context.Context, config Config) (*Home, error) {
	known, err := Read(config.Vault)
	if err != nil {
		return nil, err
	}
	h := &Home{Config: config}
	h.known.Store(known)
	return h, h.Sweep(ctx)
}

// Known returns what the home knows now. It waits for nothing.
func (h *Home) Known() *Knowledge { return h.known.Load() }

// A draft is a change on its way to the vault.
type draft struct {
	*Knowledge
	home    *Home
	now     time.Time
	changes []vault.Record
	err     error
}

func (d *draft) put(kind, id string, v any) {
	data, err := json.Marshal(v, json.Deterministic(true))
	d.changes, d.err = append(d.changes, vault.Record{Kind: kind, ID: id, Data: data}), errors.Join(d.err, err)
}

func (d *draft) drop(kind, id string) {
	d.changes = append(d.changes, vault.Record{Kind: kind, ID: id})
}

// change outlasts its caller: a phone that goes away has still withdrawn its consent.
func (h *Home) change(ctx context.Context, edit func(*draft) error) error {
	h.changing.Lock()
	defer h.changing.Unlock()
	d := &draft{Knowledge: h.Known(), home: h, now: h.Now()}
	if err := edit(d); err != nil || d.err != nil || len(d.changes) == 0 {
		return errors.Join(err, d.err)
	}
	applied := h.Vault.Apply(context.WithoutCancel(ctx), d.changes...)
	// Even after an error, since the records may be gone and only a key left to destroy.
	known, err := read(h.Vault, d.Knowledge)
	if err == nil {
		h.known.Store(known)
	}
	return errors.Join(applied, err)
}

// all decodes the records of a kind.
func all[T any](from Records, kind string) ([]T, error) {
	records := from.Records(kind)
	values := make([]T, len(records))
	for i, r := range records {
		if err := json.Unmarshal(r.Data, &values[i]); err != nil {
			return nil, errUnreadable(kind)
		}
	}
	return values, nil
}

// errUnreadable leaves out the cause, which would quote the record in a log.
func errUnreadable(kind string) error {
	return fmt.Errorf("a stored %s of the household cannot be read; use the cookwala that wrote it", kind)
}
