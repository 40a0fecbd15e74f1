// Package exchange sums what enrolled kitchens plan to cook into DemandSignals that
// tell of none of them, and relays the SupplySignals of enrolled publishers.
//
// Its store is all its state. An error that is the caller's doing is a *denial.Error.
package exchange

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/internal/market/signal/noise"
	"github.com/cookwala/cookwala/trust"
)

// An Exchange is safe for concurrent use, if its Chance is.
type Exchange struct {
	Settings
	Store  Store
	Signer *trust.Signer
	Now    func() time.Time
	// Chance is [noise.Secret] anywhere but in a test.
	Chance rand.Source
}

// Settings are public, and each release states those that it was made with.
type Settings struct {
	// Publisher is the organization in whose name demand is published.
	Publisher string        `json:"publisher"`
	Policy    signal.Policy `json:"policy"`
	// Epsilon covers one source's week, over all classes.
	Epsilon float64 `json:"epsilon"`
	// BoundG is the most that one source's week counts for.
	BoundG int64 `json:"boundG"`
}

// Usual returns the settings that an operator starts from.
func Usual(publisher string) Settings {
	return Settings{Publisher: publisher, Policy: signal.Standard(), Epsilon: 1, BoundG: signal.UsualBoundG}
}

var organization = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(did:web:[a-z0-9.-]{1,200}|gln:[0-9]{13}|org:[a-z0-9-]{1,100}\.[a-z0-9.-]{1,100})$`)
})

const anOrganization = "an organization such as did:web:coop.example, org:cairo.north-coop, or gln: and 13 digits"

// Check lets a policy be stricter than the standard's, but no looser: its schema has the same floors.
func (s Settings) Check() error {
	floor := signal.Standard()
	switch p := s.Policy; {
	case !organization().MatchString(s.Publisher):
		return errors.New("the publisher has to be " + anOrganization)
	case p.LeastSources < floor.LeastSources || p.LeastFineSources < floor.LeastFineSources || p.LeastDelayDays < floor.LeastDelayDays || p.LeastDelayDays > 365:
		return fmt.Errorf("the standard asks for at least %d sources, %d for a district, and a delay of at least %d days; the delay may be up to 365", floor.LeastSources, floor.LeastFineSources, floor.LeastDelayDays)
	case !(s.Epsilon > 0 && s.Epsilon <= 10) || math.Round(s.Epsilon*1000)/1000 != s.Epsilon:
		return errors.New("epsilon has to be from 0.001 to 10, with up to three decimals")
	case s.BoundG < 1000 || s.BoundG > 10_000_000:
		return errors.New("the bound has to be from 1,000 to 10,000,000 grams")
	}
	return nil
}

// noise has the scale BoundG/Epsilon, as an exact fraction.
func (s Settings) noise() noise.Laplace {
	return noise.Laplace{Num: uint64(s.BoundG) * 1000, Den: uint64(math.Round(s.Epsilon * 1000))} //nolint:gosec // Check has bounded it
}

func (x *Exchange) today() signal.Day { return signal.DayOf(x.Now().UTC()) }

// A Store keeps an exchange's records. A method that finds nothing returns nil.
type Store interface {
	// Write runs do as one change, while no other replica writes.
	Write(ctx context.Context, do func(context.Context) error) error

	// AddSource reports false if the name is taken.
	AddSource(ctx context.Context, s Source, credentialHash string) (bool, error)
	SourceWith(ctx context.Context, credentialHash string) (*Source, error)
	SourceIn(ctx context.Context, regionKey string) (*Source, error)
	// Sources come by name: those of one region, or with "" all.
	Sources(ctx context.Context, regionKey string, skip, limit int) ([]Source, error)
	// DropSource takes its contributions too, and DropSupplier its signals.
	DropSource(ctx context.Context, name string) (bool, error)
	PutSupplier(ctx context.Context, id string, keys trust.Keyring) error
	SupplierKeys(ctx context.Context) (trust.Keyring, error)
	DropSupplier(ctx context.Context, id string) (bool, error)

	PutContribution(ctx context.Context, source string, week signal.Day, grams signal.Grams) error
	// DropContributions takes one week's, or with "" every week's.
	DropContributions(ctx context.Context, source string, week signal.Day) error
	// FirstOpenWeek is the earliest that has contributions.
	FirstOpenWeek(ctx context.Context) (*signal.Day, error)
	Contributions(ctx context.Context, week signal.Day) ([]Share, error)
	// CloseWeek records a week as done with, and deletes its contributions.
	CloseWeek(ctx context.Context, week signal.Day) error
	WeekClosed(ctx context.Context, week signal.Day) (bool, error)

	// PutSignal replaces one of the same kind, publisher, region, week and class. It
	// reports false, and does nothing, if that one is another and was published no earlier.
	PutSignal(ctx context.Context, s Filed) (bool, error)
	// Signals come latest week first.
	Signals(ctx context.Context, q Query) ([][]byte, error)
	CountSupply(ctx context.Context, publisher string, from signal.Day) (int, error)
	// DropSupply deletes the supply signals whose last day is before one, and reports whether there were any.
	DropSupply(ctx context.Context, before signal.Day) (bool, error)
}

// A Share is one source's contribution, under the region that it is enrolled in.
type Share struct {
	Region signal.Region
	Grams  signal.Grams
}

// Filed is a signed signal, with what it is looked up by.
type Filed struct {
	Kind, Publisher, RegionKey string
	Class                      signal.Class
	Week, Last                 signal.Day
	Published                  time.Time
	Body                       []byte
}

// A Query needs its Kind and its Limit.
type Query struct {
	Kind, RegionKey string
	Class           signal.Class
	// From leaves out the signals that speak only of earlier days.
	From        signal.Day
	Skip, Limit int
}
