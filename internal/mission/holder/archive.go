package holder

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/grant"
	"github.com/cookwala/cookwala/internal/mission/portion"
	"github.com/cookwala/cookwala/trust"
)

// The kinds of record in the vault.
const (
	kindFile       = "mission"
	kindProvider   = "mission-provider"
	kindCredential = "mission-credential"
	kindPortion    = "mission-portion"
)

// A file is what the vault has of a Mission. Erasing it destroys the key to
// every payload, and with it what the Mission taught about its providers.
type file struct {
	ID  string `json:"id"`
	Key []byte `json:"key"`
	// Keys are the providers' as they were, so that the log still replays once one is removed.
	Keys trust.Keyring `json:"keys,omitzero"`
	// Ending is set once the log is closed.
	Ending *ending `json:"ending,omitzero"`
}

type ending struct {
	Summary      Summary               `json:"summary"`
	At           time.Time             `json:"at"`
	Participants []mission.Participant `json:"participants,omitzero"`
	Scores       []mission.Score       `json:"scores,omitzero"`
	Meal         *portion.Meal         `json:"meal,omitzero"`
}

func (s *Service) put(ctx context.Context, kind, id string, v any) error {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return err
	}
	return s.Vault.Apply(ctx, vault.Record{Kind: kind, ID: id, Data: data})
}

// file returns a Mission's, or nil.
func (s *Service) file(id string) (*file, error) {
	all := s.Vault.Records(kindFile)
	i := slices.IndexFunc(all, func(r vault.Record) bool { return r.ID == id })
	if i < 0 {
		return nil, nil
	}
	f := new(file)
	return f, json.Unmarshal(all[i].Data, f)
}

func (f *file) cipher() (cipher.AEAD, error) {
	block, err := aes.NewCipher(f.Key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func (f *file) keys(holder *trust.Signer) grant.Keys {
	return grant.Believing(append(slices.Clip(f.Keys), holder.Record()))
}

// A payload is sealed with its event as associated data, so it opens in no other place.
func (s *Service) store(ctx context.Context, f *file, records []ledger.Record) error {
	aead, err := f.cipher()
	if err != nil {
		return err
	}
	rows := make([]Row, len(records))
	for i, r := range records {
		rows[i] = Row{r.Seq, r.Event, aead.Seal(nil, nil, r.Payload, r.Event)}
	}
	return s.Store.AppendMission(ctx, f.ID, rows)
}

// load returns a log, with no payloads if f is nil.
func (s *Service) load(ctx context.Context, id string, f *file) (log []ledger.Record, _ error) {
	rows, err := s.Store.MissionRows(ctx, id)
	if err != nil {
		return nil, err
	} else if len(rows) == 0 {
		return nil, errNoMission
	}
	for _, row := range rows {
		log = append(log, ledger.Record{Seq: row.Seq, Event: row.Event})
	}
	if f == nil {
		return log, nil
	}
	aead, err := f.cipher()
	for i := 0; i < len(rows) && err == nil; i++ {
		if log[i].Payload, err = aead.Open(nil, nil, rows[i].Sealed, rows[i].Event); err != nil {
			err = fmt.Errorf("the payload of event %d of %s is damaged: %w", i, id, err)
		}
	}
	return log, err
}

var (
	errNoMission = denial.Errorf(denial.NotFound, "there is no such Mission")
	errErased    = denial.Errorf(denial.Gone, "this Mission has been erased; its chain of events can still be verified")
)

func (s *Service) replay(ctx context.Context, id string) (*mission.Projection, error) {
	f, err := s.file(id)
	if err != nil {
		return nil, err
	}
	log, err := s.load(ctx, id, f)
	if err != nil {
		return nil, err
	} else if f == nil {
		return nil, errErased
	}
	return mission.Replay(log, f.keys(s.Signer))
}

// Bundle returns a log for a third party to verify, with its payloads unless
// they are erased or not wanted. They say what the home eats, and what it paid.
func (s *Service) Bundle(ctx context.Context, id string, payloads bool) (*ledger.Bundle, error) {
	f, err := s.file(id)
	if err != nil {
		return nil, err
	}
	log, err := s.load(ctx, id, f)
	if err != nil {
		return nil, err
	}
	b := &ledger.Bundle{Payloads: map[string]document.Raw{}, Keys: trust.Keyring{s.Signer.Record()}}
	if f != nil {
		b.Keys = append(b.Keys, f.Keys...)
	}
	for _, r := range log {
		if b.Events = append(b.Events, r.Event); payloads && r.Payload != nil {
			b.Payloads[strconv.Itoa(r.Seq)] = r.Payload
		}
	}
	last, _, err := log[len(log)-1].Open()
	if err != nil {
		return nil, err
	}
	checkpoint, err := ledger.Sequencer{Signer: s.Signer}.Checkpoint(ledger.Head{Log: id, Next: len(log), Hash: last.Hash}, s.Now())
	b.Checkpoints = []document.Raw{checkpoint}
	return b, err
}

// Erase destroys the key of a Mission whose log is closed.
func (s *Service) Erase(ctx context.Context, id string) error {
	if r := s.running(id); r != nil {
		if r.current().Closure == nil {
			return denial.Errorf(denial.Conflict, "this Mission is still open, and may owe a provider something; cancel it, and erase it once its log is closed")
		}
		<-r.done
	}
	if _, err := s.load(ctx, id, nil); err != nil {
		return err
	}
	return s.Vault.Apply(ctx, vault.Record{Kind: kindFile, ID: id})
}

// EraseAll drops every Mission with its chain, the providers, the credentials and the portions. It cancels no order.
func (s *Service) EraseAll(ctx context.Context) error {
	s.creating.Lock()
	defer s.creating.Unlock()
	s.halt()
	var gone []vault.Record
	for _, kind := range []string{kindFile, kindProvider, kindCredential, kindPortion} {
		for _, r := range s.Vault.Records(kind) {
			gone = append(gone, vault.Record{Kind: kind, ID: r.ID})
		}
	}
	if err := s.Vault.Apply(ctx, gone...); err != nil {
		return err
	} else if err := s.Store.ForgetMissions(ctx); err != nil {
		return err
	}
	return s.Home.Unalert(ctx, idPrefix)
}
