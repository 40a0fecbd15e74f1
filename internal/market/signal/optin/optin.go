// Package optin is a household's side of an exchange: what it contributes if an
// adult has chosen to, and the supply signals that steer its planner.
//
// The vault is its only state. An error that is the caller's doing is a *denial.Error.
package optin

import (
	"bytes"
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/trust"
)

// A Service is safe for concurrent use.
type Service struct {
	Vault vault.Keeper
	// Now gives the time in the household's zone.
	Now func() time.Time
	// Needs gives all that the plan's dishes take, by day.
	Needs func(context.Context) (map[pantry.Date][]pantry.Shortage, error)
	// Keys gives the trust list.
	Keys func() (trust.Keyring, error)
	// Record puts something on the record of what has left, before it does.
	Record func(ctx context.Context, exchange string, told household.SignalTold) error

	// mu makes changes take turns, so that nothing is sent after an opt-out. Readers need none.
	mu sync.Mutex
}

// A Choice is an adult's.
type Choice struct {
	Exchange string `json:"exchange" maxLength:"200"`
	// Region is a province, such as EG/Cairo.
	Region string `json:"region" maxLength:"200"`
	// Contribute is false for a home that only reads supply.
	Contribute bool `json:"contribute,omitzero"`
	// Telling sends the classes whose absence hints at an allergy or a diet too.
	Telling bool `json:"telling,omitzero"`
	// Credential is never given back. If it is left out, the same exchange's is kept.
	Credential string `json:"credential,omitzero" maxLength:"200"`
}

func (c *Choice) region() signal.Region {
	r, _ := signal.ParseRegion(c.Region) // check has passed it
	return r
}

var credentialForm = regexp.MustCompile(`^[!-~]{1,200}$`)

func (c *Choice) check() error {
	_, err := peer.New(c.Exchange, nil)
	address, _ := url.Parse(c.Exchange)
	if err != nil || len(c.Exchange) > 200 || address.Scheme != "https" && !access.IsLoopback(address.Hostname()) {
		return denial.Errorf(denial.Invalid, "exchange: give a URL such as https://exchange.example, of up to 200 characters; http will do only on this machine")
	}
	if region, err := signal.ParseRegion(c.Region); err != nil || region.IsFine() {
		return denial.Errorf(denial.Invalid, "region: give a country's code and a province, such as EG/Cairo, and nothing finer")
	}
	if c.Contribute && !credentialForm.MatchString(c.Credential) {
		return denial.Errorf(denial.Invalid, "credential: to contribute, give the one that the exchange's operator made for this kitchen")
	}
	return nil
}

// An account is where contributions went.
type account struct {
	Exchange   string `json:"exchange"`
	Credential string `json:"credential"`
}

func (c *Choice) account() account { return account{c.Exchange, c.Credential} }

// A state has a record for each part, so that the choice outlasts the rest's churn in a backup.
type state struct {
	choice *Choice
	// owed are the withdrawals that have not got through.
	owed []account
	work work
}

type work struct {
	// Days keeps what was planned for those that a later plan no longer covers. Sent is by week.
	Days map[signal.Day]signal.Grams `json:"days,omitempty"`
	Sent map[signal.Day]signal.Grams `json:"sent,omitempty"`
	// Asking is set once the record shows that the region is being asked about.
	Asking bool `json:"asking,omitzero"`
	// Supply has only signals that verified, as they came.
	Supply     []document.Raw `json:"supply,omitempty"`
	Unverified int            `json:"unverified,omitzero"`
	ReadAt     time.Time      `json:"readAt,omitzero"`
	Trouble    string         `json:"trouble,omitzero"`
}

const recordKind = "signals"

func (st *state) parts() map[string]any {
	return map[string]any{"choice": &st.choice, "owed": &st.owed, "work": &st.work}
}

func (s *Service) load() (*state, error) {
	st := new(state)
	for _, record := range s.Vault.Records(recordKind) {
		// The decoder's own error would quote the record.
		if part := st.parts()[record.ID]; part == nil || json.Unmarshal(record.Data, part) != nil {
			return nil, errors.New("a record of the household's signals cannot be read; it may be from a later version of cookwala")
		}
	}
	return st, nil
}

// save keeps no record of an empty part, so a home that has opted out has none.
func (s *Service) save(ctx context.Context, st *state) error {
	var changes []vault.Record
	stored := map[string][]byte{}
	for _, record := range s.Vault.Records(recordKind) {
		stored[record.ID] = record.Data
	}
	for id, part := range st.parts() {
		data, err := json.Marshal(part, json.Deterministic(true))
		if err != nil {
			return err
		} else if slices.Contains([]string{"null", "[]", "{}"}, string(data)) {
			data = nil
		}
		if !bytes.Equal(data, stored[id]) {
			changes = append(changes, vault.Record{Kind: recordKind, ID: id, Data: data})
		}
	}
	if changes == nil {
		return nil
	}
	return s.Vault.Apply(context.WithoutCancel(ctx), changes...)
}

// mostOwed is a limit on withdrawals that wait for their exchanges.
const mostOwed = 10

// Choose opts in, or with nil opts out, and then syncs. Whatever was contributed
// on terms that no longer hold is withdrawn.
func (s *Service) Choose(ctx context.Context, c *Choice) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, err := s.load()
	if err != nil {
		return err
	}
	if c != nil {
		c = new(*c)
		c.Exchange = strings.TrimRight(c.Exchange, "/")
		if !c.Contribute {
			c.Credential, c.Telling = "", false
		} else if c.Credential == "" && st.choice != nil && st.choice.Exchange == c.Exchange {
			c.Credential = st.choice.Credential
		}
		if err := c.check(); err != nil {
			return err
		}
		c.Region = c.region().String()
	}
	st.choose(c)
	// The choice is on disk before any exchange is waited for.
	if err := s.save(ctx, st); err != nil {
		return err
	}
	return s.sync(ctx, st)
}

func (st *state) choose(c *Choice) {
	old := st.choice
	if st.choice = c; old == nil {
		return
	}
	moved := c == nil || c.Exchange != old.Exchange || c.Region != old.Region
	if old.Contribute && (moved || c.Credential != old.Credential || old.Telling && !c.Telling) {
		if !slices.Contains(st.owed, old.account()) {
			st.owed = append(st.owed[max(len(st.owed)-mostOwed+1, 0):], old.account())
		}
		st.work.Sent = nil
	}
	if moved {
		st.work = work{}
	} else if !c.Contribute {
		st.work.Days = nil
	}
}

// Erase opts out and keeps nothing, not even the means to try again. It reports
// whether the one try at each withdrawal got through.
func (s *Service) Erase(ctx context.Context) (withdrawn bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, unread := s.load()
	if err := s.save(ctx, new(state)); err != nil || unread != nil {
		return false, err
	}
	st.choose(nil)
	st.withdraw(context.WithoutCancel(ctx))
	return len(st.owed) == 0, nil
}

func (s *Service) today() signal.Day { return signal.DayOf(s.Now()) }
