// Package keeper has a household's record of autonomy: its cap, and each device's
// credential and lowerings.
package keeper

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/trust"
)

// Config is what a [Keeper] works with.
type Config struct {
	Vault vault.Keeper
	// Keys returns the trust list as it is now.
	Keys func() (trust.Keyring, error)
	Now  func() time.Time
}

// A Record is all that is kept, by the devices' ids.
type Record struct {
	Cap autonomy.Level `json:"cap,omitzero"`
	// Credentials are SD-JWTs, which are verified each time that they are used.
	Credentials map[string]string     `json:"credentials,omitzero"`
	Lowerings   map[string][]Lowering `json:"lowerings,omitzero"`
}

// A Lowering follows one run's incident.
type Lowering struct {
	Run   string         `json:"run"`
	Cause string         `json:"cause"`
	To    autonomy.Level `json:"to"`
	At    time.Time      `json:"at"`
	// Restored is set once an adult has ended it.
	Restored bool `json:"restored,omitzero"`
}

// keptLowerings is how many of a device's latest are remembered.
const keptLowerings = 16

// A Keeper is safe for concurrent use. Its readers wait for no disk.
type Keeper struct {
	Config
	writing sync.Mutex
	record  atomic.Pointer[Record]
}

// Open reads the record.
func Open(c Config) (*Keeper, error) {
	k, record := &Keeper{Config: c}, new(Record)
	for _, r := range c.Vault.Records(household.KindAutonomy) {
		if json.Unmarshal(r.Data, record) != nil {
			return nil, errors.New("the household's record of autonomy cannot be read; use the cookwala that wrote it")
		}
	}
	k.record.Store(record)
	return k, nil
}

// Record returns it as it is now. It must not be changed.
func (k *Keeper) Record() Record { return *k.record.Load() }

// change takes effect once it is on disk or, if it is urgent, even when the disk refuses it.
func (k *Keeper) change(ctx context.Context, urgent bool, edit func(*Record) error) error {
	k.writing.Lock()
	defer k.writing.Unlock()
	old := k.Record()
	next := Record{old.Cap, map[string]string{}, map[string][]Lowering{}}
	maps.Copy(next.Credentials, old.Credentials)
	maps.Copy(next.Lowerings, old.Lowerings)
	if err := edit(&next); err != nil {
		return err
	}
	data, err := json.Marshal(next, json.Deterministic(true))
	if next.Cap == "" && len(next.Credentials)+len(next.Lowerings) == 0 {
		data = nil
	}
	if err == nil {
		err = k.Vault.Apply(ctx, vault.Record{Kind: household.KindAutonomy, ID: "levels", Data: data})
	}
	if err == nil || urgent {
		k.record.Store(&next)
	}
	return err
}

// A Standing is a device's level for home meals, before any recipe has its say.
type Standing struct {
	Device string `json:"device"`
	autonomy.Verdict
	// Credential is what the device's says. Doubt says why it no longer counts, if so.
	Credential *credential.Credential `json:"credential,omitzero"`
	Doubt      string                 `json:"doubt,omitzero"`
	// Lowerings are those in force, oldest first.
	Lowerings []Lowering `json:"lowerings,omitzero"`
}

// Standing judges a device that has these limitations, for a kind of Mission.
func (k *Keeper) Standing(id, kind string, limitations []device.Degradation) Standing {
	record, s := k.Record(), Standing{Device: id}
	c := autonomy.Case{Kind: kind, Cap: record.Cap, Limitations: limitations}
	if sdjwt := record.Credentials[id]; sdjwt != "" {
		var err error
		if s.Credential, err = k.verify(sdjwt); err != nil {
			s.Doubt = err.Error()
			s.Credential, _ = credential.Read(sdjwt) // it was read when it was granted
		}
		if s.Credential != nil {
			says, _ := s.Credential.Autonomy() // reading has checked it
			c.Grant = autonomy.Grant{Level: autonomy.Level(says.Level), Kinds: says.MissionTypes, Verified: err == nil}
		}
	}
	for _, l := range record.Lowerings[id] {
		if !l.Restored {
			s.Lowerings, c.LoweredTo = append(s.Lowerings, l), l.To
		}
	}
	s.Verdict = c.Verdict()
	return s
}

func (k *Keeper) verify(sdjwt string) (*credential.Credential, error) {
	keys, err := k.Keys()
	if err != nil {
		return nil, err
	}
	return credential.VerifyIssued(sdjwt, keys.For(trust.ForCredentials), k.Now())
}

// SetCap is for any adult to lower it, and for the owner to raise it.
func (k *Keeper) SetCap(ctx context.Context, by access.Member, level autonomy.Level) error {
	return k.change(ctx, false, func(r *Record) error {
		switch now := cmp.Or(r.Cap, autonomy.Default); {
		case !level.Valid():
			return denial.Errorf(denial.Invalid, "%.20q is not a level; give one of CA0 to CA5", level)
		case level > now && by != access.Owner:
			return denial.Errorf(denial.Forbidden, "the cap is %s, and only the owner raises it", now)
		}
		r.Cap = level
		return nil
	})
}

// Grant keeps a credential for one of these devices, in place of any that it has.
func (k *Keeper) Grant(ctx context.Context, sdjwt string, devices []string) error {
	if _, err := credential.Read(sdjwt); err != nil {
		return denial.Errorf(denial.Invalid, "%v", err)
	}
	c, err := k.verify(sdjwt)
	if err != nil {
		return denial.Errorf(denial.Unacceptable, "%v. An issuer is believed after: cookwala key trust KEYS --for credentials", err)
	}
	says, err := c.Autonomy()
	switch {
	case err != nil:
		return denial.Errorf(denial.Unacceptable, "%v", err)
	case says.Level == "" || !slices.Contains(says.MissionTypes, autonomy.HomeMeal):
		return denial.Errorf(denial.Unacceptable, "the credential shows no level for %s, the kind of Mission that a hub runs; ask its issuer for one that does", autonomy.HomeMeal)
	case !slices.Contains(devices, says.Device):
		return denial.Errorf(denial.Unacceptable, "the credential is for the device %.200q, and this hub drives %q", says.Device, devices)
	}
	return k.change(ctx, false, func(r *Record) error {
		r.Credentials[says.Device] = sdjwt
		return nil
	})
}

// Lower takes a level from a device, once for each run. It holds until a restart even if it returns an error.
func (k *Keeper) Lower(ctx context.Context, s Standing, run, cause string) error {
	if slices.ContainsFunc(k.Record().Lowerings[s.Device], func(l Lowering) bool { return l.Run == run }) {
		return nil
	}
	return k.change(ctx, true, func(r *Record) error {
		past := r.Lowerings[s.Device]
		past = slices.Clone(past[max(len(past)-keptLowerings+1, 0):])
		r.Lowerings[s.Device] = append(past, Lowering{Run: run, Cause: document.Clip(cause, 100), To: s.Level.Lowered(), At: k.Now()})
		return nil
	})
}

// Restore ends all of a device's lowerings.
func (k *Keeper) Restore(ctx context.Context, id string) error {
	return k.change(ctx, false, func(r *Record) error {
		all := slices.Clone(r.Lowerings[id])
		for i := range all {
			all[i].Restored, r.Lowerings[id] = true, all
		}
		return nil
	})
}

// Erase forgets every device, run and credential. So that this raises no level, the
// cap becomes the lowest that any device had, and stays if that is below the default.
func (k *Keeper) Erase(ctx context.Context) error {
	return k.change(ctx, false, func(r *Record) error {
		least := cmp.Or(r.Cap, autonomy.Default)
		for _, id := range slices.AppendSeq(slices.Collect(maps.Keys(r.Credentials)), maps.Keys(r.Lowerings)) {
			least = min(least, k.Standing(id, autonomy.HomeMeal, nil).Level)
		}
		if *r = (Record{}); least < autonomy.Default {
			r.Cap = least
		}
		return nil
	})
}
