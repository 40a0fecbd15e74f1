// Package holder carries a home's Missions from a wish to a closed log.
//
// The log is all its state. Each turn reads the Mission as it stands and takes
// the first step that is due, and what is about to leave is on record before it
// leaves. So after a crash the same steps lead to the same calls, under the same keys.
package holder

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/assess"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/portion"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/internal/playbook"
	"github.com/cookwala/cookwala/trust"
)

// Config is what a [Service] works with.
type Config struct {
	// Signer is the hub's key, whose owner is the holder.
	Signer  *trust.Signer
	Store   Store
	Vault   vault.Keeper
	Home    Home
	Kitchen Kitchen
	// Keys returns the trust list, which says whose credentials count.
	Keys   func() (trust.Keyring, error)
	Client wire.Client
	Now    func() time.Time
	Log    *slog.Logger
	// Policy is the careful one unless set. Playbooks returns the options for an incident, the best first.
	Policy    *living.Policy
	Playbooks func(incident string, f playbook.Facts) []playbook.Option
	// WashedUp, if set, is told when a clean_dishes task is done.
	WashedUp func(context.Context) error
	// Manual has turns taken only by [Service.Advance], for a caller that owns the clock and the kitchen.
	Manual bool
}

// A Row is an event, with its payload sealed under the Mission's key.
type Row struct {
	Seq           int
	Event, Sealed []byte
}

// A Store keeps logs. A write is on disk when it returns.
type Store interface {
	// AppendMission adds all the rows or none, and none if a seq is taken.
	AppendMission(ctx context.Context, id string, rows []Row) error
	MissionRows(ctx context.Context, id string) ([]Row, error)
	ForgetMissions(ctx context.Context) error
}

// A Brief is what was asked for, and by what kind of member.
type Brief struct {
	wish.Wish
	Member access.Member `json:"member,omitzero"`
	// Chores are for when the food is ready, such as packing it.
	Chores []living.Chore `json:"chores,omitzero"`
	// Portions are the home's own, and stay out of the log.
	Portions portion.Settings `json:"-"`
}

// A Home is the household, as far as a Mission needs it.
type Home interface {
	Setting(ctx context.Context) (Setting, error)
	// Tell returns the constraints that may leave, the wish's own among them, once that is on record.
	Tell(ctx context.Context, w wish.Wish, to household.Outsider, errand household.Errand, types ...facet.ConstraintType) ([]wire.Constraint, error)
	// Stock is the usable food that is in our own table, and so was not named in someone's own words.
	Stock() []wire.Food
	// Buyer judges products by all the home's rules and the wish's, and takes none that is in doubt.
	Buyer(w wish.Wish) (*market.Buyer, error)
	// Shelve puts a delivery in the pantry, once for each id.
	Shelve(ctx context.Context, id string, items []market.Item) error
	// Alert tells people's phones that a Mission has news or a question, and no
	// more than that. The same key again changes nothing. Unalert ends the alerts
	// whose keys start with a prefix.
	Alert(ctx context.Context, key, missionID string, asks bool) error
	Unalert(ctx context.Context, prefix string) error
	// Emergency calls the home's emergency contact, once for each key. Its error may be [ErrNoContact].
	Emergency(ctx context.Context, key string, cause living.Kind) error

	// Warming lists the perishables that are out of the cold. PutBack returns one
	// there, and Discard counts one as waste and puts its food on the list.
	Warming() []Perishable
	PutBack(ctx context.Context, item string) error
	Discard(ctx context.Context, item string) error
}

// A Perishable is a pantry's item. One that is Spoiled has used up its budget.
type Perishable struct {
	ID      string
	Name    document.LangMap
	Spoiled bool
}

// A Setting is how the home stands now.
type Setting struct {
	// Adults are the ids of those who can be asked, in the order to ask them.
	Adults  []string
	Address *market.Address
	// Battery is nil unless a robot has said lately how much charge it has.
	Battery *assess.Battery
	// EnergyKWh is the most that a meal may use.
	EnergyKWh float64
}

// A Kitchen is the hub's side: its recipes, its admission and its executor.
type Kitchen interface {
	Overseer
	// Judge puts one of the hub's own recipes through admission, with the wish's
	// restrictions added to the home's. It returns nil if it is unknown or refused.
	Judge(ctx context.Context, b Brief, recipe, hash string) (*Dish, error)
	// Suggest returns dishes that pass Judge, the best first, with no provider's help.
	Suggest(ctx context.Context, b Brief) ([]*Dish, error)
	// Garnish says whether everyone may eat a food, and whether there is any.
	Garnish(b Brief, food string) (safe, inStock bool)
	// Estimate is the hub's own. It sets all but the id, the author and the subject.
	Estimate(ctx context.Context, topic string, d *Dish) (mission.Assessment, error)
	// Start admits and starts a run, or does nothing if the id has one.
	// Its error may be [ErrNotNow] or [ErrRefused].
	Start(ctx context.Context, id string, b Brief, d *Dish) error
	// Run returns nil if none has been started.
	Run(ctx context.Context, id string) (*Run, error)
	// Pause and Resume do nothing to a run that is in no state for it.
	Pause(ctx context.Context, id string) error
	Resume(ctx context.Context, id string) error
	Stop(ctx context.Context, id string) error
}

// The ways in which a kitchen does not start: while it is busy or nobody is there, or at all.
var (
	ErrNotNow  = errors.New("the kitchen cannot start yet")
	ErrRefused = errors.New("the kitchen refuses the dish")
)

// A Dish is a recipe that the kitchen would cook, at the servings asked for and the home's portions.
type Dish struct {
	Recipe string           `json:"recipe"`
	Hash   string           `json:"hash"`
	Name   document.LangMap `json:"name"`
	// Matches says that it is a dish that the wish's words describe, or that there are none.
	Matches bool `json:"matches"`
	// Servings and Percent are set if the portions are not the usual ones.
	Servings float64 `json:"servings,omitzero"`
	Percent  int     `json:"percent,omitzero"`
	// Missing is what the pantry lacks.
	Missing []Want      `json:"missing,omitzero"`
	Steps   []wire.Step `json:"steps"`
	// Minutes and KWh are rough, from the recipe alone.
	Minutes float64 `json:"minutes"`
	KWh     float64 `json:"kWh"`

	Oversight Oversight `json:"oversight,omitzero"`
}

// A Want is a food to buy. One that is not in our own table has no id, and cannot be asked for.
type Want struct {
	wire.Food
	Names    document.LangMap `json:"names"`
	Optional bool             `json:"optional,omitzero"`
}

// A Run is how the cooking goes.
type Run struct {
	// Asking says that it waits for a person.
	Paused, Asking bool
	// Alarms are the latest things that its kernel has acted on, of those that a plan responds to.
	Alarms []Alarm
	// Progress is from 0 to 1.
	Progress float64
	// Node and Op are those of the step that it is at, or ended in, if that is known.
	Node, Op string
	// Result is empty until it is over, and then an outcome's: success, failed, aborted_safety or aborted_by_human.
	Result string
	// Incident is what ended it. Unsafe says that the device may still be on, or cannot be trusted with heat.
	Incident string
	Unsafe   bool
	// Minutes, KWh and BatteryPct are what it took, if that was measured.
	Minutes, KWh, BatteryPct *float64
	// LogHash is that of its ExecutionLog.
	LogHash string
	// Changed is closed when there may be news.
	Changed <-chan struct{}
}

// An Alarm is one, with an id of its own within its run.
type Alarm struct {
	ID   string
	Kind living.Kind
}
