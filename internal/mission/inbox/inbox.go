// Package inbox keeps agents' requests for Missions until an adult answers them.
//
// A Mission tells providers about the home, buys and cooks, so no mandate lets an
// agent begin one alone. The mandate decides what may be asked, and pays for it.
package inbox

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/vault"
	"github.com/cookwala/cookwala/internal/mandate"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/trust"
)

// The limits. The first two are for each agent.
const (
	MostWaiting = 3
	MostKept    = 20
	// Lapse is the longest that a request waits. The meal's time ends it too.
	Lapse = 24 * time.Hour
	// KeptFor is how long after it was made a request that is over is erased.
	KeptFor = 30 * 24 * time.Hour
)

const kindRequest = "mission-request"

// Config has an inbox's parts.
type Config struct {
	Vault    vault.Keeper
	Missions *holder.Service
	// Mandates must accept none that is unsigned.
	Mandates   *mandate.Office
	Understand func(wish.Talk) (*wish.Understanding, error)
	// Waits is told when a request begins to wait for an adult, and when it no longer does.
	Waits func(ctx context.Context, id string, waits bool)
	Now   func() time.Time
}

// A Service is safe for concurrent use.
type Service struct {
	Config
	// mu is held for each change, from reading a record to writing it.
	mu sync.Mutex
}

// A State is where a request has got to.
type State string

// The states. A request that is Unclear is not kept, and has no id.
const (
	Unclear          State = "unclear"
	AwaitingApproval State = "awaiting_approval"
	Declined         State = "declined"
	Expired          State = "expired"
	Refused          State = "refused"
	Opened           State = "opened"
)

// Values lists the states.
func (State) Values() []State {
	return []State{Unclear, AwaitingApproval, Declined, Expired, Refused, Opened}
}

// A MissionRequest is an agent's wish for a meal, and what has come of it.
type MissionRequest struct {
	ID    string `json:"id,omitzero"`
	State State  `json:"state"`
	// Gaps are what could not be read of one that is unclear.
	Gaps []wish.Gap `json:"gaps,omitzero"`
	// Reasons are why its mandate no longer allows one that is refused.
	Reasons []trust.Objection `json:"reasons,omitzero"`
	Mission *Progress         `json:"mission,omitzero"`
	// Details are for adults alone. Even a time would tell an agent the home's zone.
	Details *Details `json:"details,omitzero"`
}

// Details are what an adult decides on.
type Details struct {
	Agent     string    `json:"agent"`
	Principal string    `json:"principal"`
	At        time.Time `json:"at"`
	// Until is when it lapses.
	Until time.Time `json:"until"`
	// Text is the agent's own, and is not to be trusted. The Mission gets only the Wish.
	Text    string           `json:"text"`
	Wish    wish.Wish        `json:"wish"`
	Summary document.LangMap `json:"summary"`
	// MissionID is set once it is opened.
	MissionID string `json:"missionId,omitzero"`
}

// A record is written before each step that it leads to, so that after a crash
// every step can be taken again.
type record struct {
	MissionRequest
	Key string `json:"key"`
	// Asked is the hash of what was sent under that key.
	Asked string `json:"asked"`
	// Secret names its charge, so that the agent cannot make one of its own under that name.
	Secret string `json:"secret"`
	// Mandate stays until there is nothing more to charge or to give back.
	Mandate document.Raw `json:"mandate,omitzero"`
	// Approver is set from an adult's yes. The Mission is theirs.
	Approver *approver `json:"approver,omitzero"`
}

type approver struct {
	ID     string        `json:"id"`
	Member access.Member `json:"member"`
}

func (r *record) isOver() bool { return r.Mandate == nil }

func (r *record) end(state State, reasons ...trust.Objection) {
	r.State, r.Reasons, r.Mandate, r.Approver = state, reasons, nil, nil
}

// records decodes afresh, so that nothing outlives an erasure. The oldest is first.
func (s *Service) records() (all []*record, _ error) {
	for _, stored := range s.Vault.Records(kindRequest) {
		r := new(record)
		if json.Unmarshal(stored.Data, r) != nil || r.Details == nil { // its error would quote the request
			return nil, errors.New("a request for a Mission cannot be read; it may be from a later version of cookwala")
		}
		all = append(all, r)
	}
	return all, nil
}

func (s *Service) save(ctx context.Context, r *record, more ...vault.Record) error {
	data, err := json.Marshal(r, json.Deterministic(true))
	if err == nil {
		err = s.Vault.Apply(ctx, append(more, vault.Record{Kind: kindRequest, ID: r.ID, Data: data})...)
	}
	if err == nil && r.State != AwaitingApproval {
		s.Waits(ctx, r.ID, false)
	}
	return err
}

// agentOf is the same for all of an agent's tokens, and empty for anyone else.
func agentOf(by access.Caller) string {
	switch {
	case by.Role != access.Agent:
		return ""
	case by.Actor != "":
		return by.Actor
	}
	return by.ID
}

func (r *record) isFor(by access.Caller) bool {
	return by.Role != access.Agent || agentOf(by) == r.Details.Agent
}

func (s *Service) find(by access.Caller, id string) (*record, error) {
	all, err := s.records()
	if err != nil {
		return nil, err
	} else if i := slices.IndexFunc(all, func(r *record) bool { return r.ID == id && r.isFor(by) }); i >= 0 {
		return all[i], nil
	}
	return nil, denial.Errorf(denial.NotFound, "there is no such request")
}

// show does not wait for [Service.Settle] to say that one has lapsed, or how its Mission goes.
func (s *Service) show(ctx context.Context, by access.Caller, r *record) (_ *MissionRequest, err error) {
	shown := r.MissionRequest
	if r.State == AwaitingApproval && r.Approver == nil && s.lapsed(r) {
		shown.State = Expired
	} else if r.State == Opened && !r.isOver() {
		shown.Mission, _, err = s.follow(ctx, r)
	}
	if by.Role == access.Agent {
		shown.Details = nil
	}
	return &shown, err
}

func (s *Service) lapsed(r *record) bool { return !s.Now().Before(r.Details.Until) }

// Get returns one to an adult, or to the agent that made it.
func (s *Service) Get(ctx context.Context, by access.Caller, id string) (*MissionRequest, error) {
	r, err := s.find(by, id)
	if err != nil {
		return nil, err
	}
	return s.show(ctx, by, r)
}

// List is for adults, and has the latest first.
func (s *Service) List(ctx context.Context) ([]MissionRequest, error) {
	all, err := s.records()
	list := []MissionRequest{}
	for _, r := range slices.Backward(all) {
		shown, err := s.show(ctx, access.Caller{}, r)
		if err != nil {
			return nil, err
		}
		list = append(list, *shown)
	}
	return list, err
}

// Waiting lists those that an adult has yet to answer, the oldest first, so that a new one moves no other on a page.
func (s *Service) Waiting() (waiting []MissionRequest, _ error) {
	all, err := s.records()
	for _, r := range all {
		if r.State == AwaitingApproval && !s.lapsed(r) {
			waiting = append(waiting, r.MissionRequest)
		}
	}
	return waiting, err
}

// Erase destroys them all. It gives back no charge.
func (s *Service) Erase(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var gone []vault.Record
	for _, r := range s.Vault.Records(kindRequest) {
		s.Waits(ctx, r.ID, false)
		gone = append(gone, vault.Record{Kind: kindRequest, ID: r.ID})
	}
	return s.Vault.Apply(ctx, gone...)
}
