package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/autonomy/keeper"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/structure"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/guided"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/household/week"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/market/signal/optin"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/inbox"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/cookwala/cookwala/internal/playbook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

// HubConfig says what hub to open. Only Data has to be set.
type HubConfig struct {
	// Data is the data folder, which is made if need be.
	Data string
	// HouseholdKey is the file of the vault's master key, as [datadir.MasterKey] takes it.
	HouseholdKey string
	// Devices are those that the hub drives. With none, it simulates Device.
	Devices []hub.Device
	// Device, Recipes and Presets are the bundled ones unless set.
	Device           *document.Document
	Recipes, Presets *cookbook.Shelf
	Limits           []*device.Limits
	AltitudeM        float64
	// Speed is simulated seconds per second, or 0 for no limit.
	Speed float64
	// HashOnly keeps the ledgers' payloads apart, where they can be erased.
	HashOnly bool
	// Witness is the URL of one that countersigns each closed ledger.
	Witness                string
	AcceptUnsignedMandates bool
	Now                    func() time.Time
	Log                    *slog.Logger
	// Providers calls the grocers.
	Providers remote.Client
	// Parties calls those who take part in Missions.
	Parties wire.Client
	// Emergency reaches the home's emergency contact, if it has one.
	Emergency []alert.Notifier
	// Rewire, if set, may change the parts before the hub opens. Tests break them with it.
	Rewire func(*hub.Config)
}

// A Hub is an open hub and the data folder that it has to itself.
type Hub struct {
	*hub.Hub
	Store    *store.Store
	Vault    *vault.Vault
	Home     *household.Home
	Pantry   *pantry.Service
	Meter    *house.Meter
	Week     *week.Service
	Signals  *optin.Service
	Market   *buyer.Service
	Missions *holder.Service
	Inbox    *inbox.Service
	Autonomy *keeper.Keeper
	Guided   *guided.Service
	Alerts   *alert.Service
	Reviews  *structure.Desk
	Catalogs *follow.Service
	unlock   func() error
	watch    *watch
	// hasContact says that an emergency goes beyond the home.
	hasContact bool
	// playbooks are the bundled ones with the catalogs' patches. They are set by openCatalogs.
	playbooks atomic.Pointer[playbook.Library]
	// endAnnouncing is set by Announce.
	endAnnouncing func()
	// endSweeping is set by keepSweeping.
	endSweeping func()
	// endSettling is set by openMarket.
	endSettling func()
	// endInbox is set by openInbox.
	endInbox func()
	// cried is closed when the last event has become an alert.
	cried chan struct{}
}

// OpenHub opens a hub on its devices.
func OpenHub(ctx context.Context, c HubConfig) (_ *Hub, err error) {
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.AcceptUnsignedMandates && slices.ContainsFunc(c.Devices, func(d hub.Device) bool { return !d.Kitchen.Simulated() }) {
		return nil, errors.New("unsigned mandates are never accepted by a hub that has hardware")
	}
	h := &Hub{watch: newWatch(), hasContact: len(c.Emergency) > 0}
	if h.unlock, err = datadir.Hold(c.Data); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, h.release())
		}
	}()
	if h.Store, err = store.Open(ctx, filepath.Join(c.Data, datadir.Database)); err != nil {
		return nil, err
	}
	signer, err := hubKey(ctx, c.Data, h.Store)
	if err != nil {
		return nil, err
	}
	if h.Vault, err = vault.Open(ctx, vault.Config{Dir: c.Data, KeyFile: c.HouseholdKey, Store: h.Store}); err != nil {
		return nil, err
	}
	if err := h.openHome(ctx, signer.Record().Owner(), c.Now); err != nil {
		return nil, err
	}
	if err := h.openPantry(c.Now); err != nil {
		return nil, err
	}
	if h.Meter, err = house.OpenMeter(h.Vault); err != nil {
		return nil, err
	}
	h.openWeek(c.Now)
	keys := func() (trust.Keyring, error) { return keylist.Load(c.Data) }
	h.openSignals(c.Now, keys)
	if _, err := keys(); err != nil {
		return nil, err
	}

	if h.Autonomy, err = keeper.Open(keeper.Config{Vault: h.Vault, Keys: keys, Now: c.Now}); err != nil {
		return nil, err
	}

	if len(c.Devices) == 0 {
		robot, _ := cookbook.Device(cookbook.DefaultDevice)
		c.Devices = []hub.Device{Simulated(cmp.Or(c.Device, robot), c.Speed)}
	}
	config := hub.Config{
		Store: h.Store, Devices: c.Devices, Room: hubRoom{c.Speed}, Limits: c.Limits, AltitudeM: c.AltitudeM,
		Recipes: cookbook.NewLibrary(cmp.Or(c.Recipes, cookbook.Recipes()), h.Store), Presets: cmp.Or(c.Presets, cookbook.Devices()),
		Sequencer: ledger.Sequencer{Signer: signer, HashOnly: c.HashOnly}, Keys: keys,
		Mandates: &mandate.Office{Store: h.Store, AcceptUnsigned: c.AcceptUnsignedMandates, Now: c.Now, Keys: func() (trust.Keyring, error) {
			all, err := keys()
			return all.For(trust.ForMandates), err
		}},
		House: hubHouse{h}, Overseer: overseer{h.Autonomy}, Authority: h.authority, Now: c.Now, Log: cmp.Or(c.Log, slog.New(slog.DiscardHandler)),
	}
	if c.Witness != "" {
		config.Witness = witnessAt(c.Witness, keys)
	}
	if c.Rewire != nil {
		c.Rewire(&config)
	}
	h.Reviews = &structure.Desk{Store: h.Store, Recipes: config.Recipes, Limits: config.Limits, DryRun: h.attendedDryRun}
	if h.Alerts, err = alert.Open(ctx, h.Store, config.Now, config.Log); err != nil {
		return nil, err
	}
	// Opening ends any run that a crash left, and that has to be told too.
	before, err := h.Store.LastEventID(ctx)
	if err != nil {
		return nil, err
	}
	if h.Hub, err = hub.Open(ctx, config); err != nil {
		return nil, err
	}
	h.Guided, err = guided.Open(ctx, guided.Config{
		Store: h.Store, Hub: h.Hub, Alerts: h.Alerts, Signer: signer, Now: config.Now, Over: hubHouse{h}.guidedOver, Playbooks: h.remedies,
	})
	if err != nil {
		return nil, errors.Join(err, h.Hub.Close(ctx))
	}
	if err := h.openCatalogs(ctx, c.Data); err != nil {
		return nil, errors.Join(err, h.Hub.Close(ctx))
	}
	h.raiseAlerts(ctx, before)
	h.openMarket(ctx, c, &config)
	if err := h.openMissions(ctx, c.Parties, &config); err != nil {
		h.endSettling()
		return nil, errors.Join(err, h.Hub.Close(ctx), h.closeAlerts(ctx))
	}
	h.openInbox(ctx)
	for _, contact := range c.Emergency {
		h.Alerts.SendEmergenciesThrough(contact)
	}
	h.keepWatch(ctx)
	h.keepSweeping(ctx)
	return h, nil
}

func (h *Hub) attendedDryRun(recipe *document.Document, skip []string) (*execution.Plan, error) {
	order := h.Order(recipe, h.Default().Manifest)
	order.HumanPresent, order.Done = true, skip
	job, err := h.AdmitBy(cook.Admit, order)
	if err != nil {
		return nil, err
	}
	return job.Plan, nil
}

// Close stops any run and lets go of the data folder.
func (h *Hub) Close(ctx context.Context) error {
	defer h.closeMQTT()
	h.watch.end()
	h.endInbox()
	h.Missions.Close()
	h.endSweeping()
	h.endSettling()
	return errors.Join(h.Hub.Close(ctx), h.closeAlerts(ctx), h.release())
}

func (h *Hub) release() error {
	if h.Store == nil {
		return h.unlock()
	}
	return errors.Join(h.closeVault(), h.Store.Close(), h.unlock())
}

// hubKey makes the hub's key on first use. It is valid from the start of Unix
// time, since a board without a battery may well wake up then.
func hubKey(ctx context.Context, dir string, s *store.Store) (*trust.Signer, error) {
	path := filepath.Join(dir, datadir.HubKey)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return trust.ReadSigner(path)
	}
	cooked, err := s.GuidedEnded(ctx, 0, 1)
	if err != nil {
		return nil, err
	}
	if last, err := s.LastEventID(ctx); err != nil || last != 0 || cooked != nil {
		return nil, cmp.Or(err, fmt.Errorf("%s is missing, and the folder has records that it signed; put it back from a backup, or make another with cookwala key new -o %[1]s", path))
	}
	signer, err := trust.GenerateKey(document.EdDSA, "", "", time.Unix(0, 0))
	if err != nil {
		return nil, err
	}
	return signer, signer.WriteFile(path)
}

// Simulated returns a device that is simulated from its manifest, at so many
// seconds per second, or with no limit for 0.
func Simulated(manifest *document.Document, speed float64) hub.Device {
	return hub.Device{Manifest: manifest, Kitchen: simulatedKitchen{speed}}
}

type simulatedKitchen struct{ speed float64 }

func (simulatedKitchen) Simulated() bool { return true }

// Faults leaves out the pause, which here is for a person to begin and end.
func (simulatedKitchen) Faults() (faults []hub.Fault) {
	for _, kind := range sim.FaultKinds() {
		if kind.Name != sim.FaultPause {
			faults = append(faults, hub.Fault{Name: kind.Name, Group: kind.Group, What: kind.What})
		}
	}
	return faults
}

// Cook slows to real time while a person is wanted, who would otherwise have
// seconds to answer in.
func (k simulatedKitchen) Cook(ctx context.Context, job *cook.Job, watch hub.Watch) *cook.Result {
	result, _ := Simulation{
		Seed: uint64(rand.Uint32()), Person: watch.Person, Paused: watch.Paused, Observe: watch.Observe, Inject: watch.Faults,
		Speed: func() float64 {
			if watch.Waiting() {
				return 1
			}
			return k.speed
		},
	}.Run(ctx, job)
	return result
}
