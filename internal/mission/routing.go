package mission

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
)

// A Topology is how calls reach providers.
type Topology string

// The topologies.
const (
	Direct       Topology = "direct"
	Chain        Topology = "chain"
	Orchestrated Topology = "orchestrated"
	Swarm        Topology = "swarm"
	Hybrid       Topology = "hybrid"
)

// Values lists the topologies.
func (Topology) Values() []Topology { return []Topology{Direct, Chain, Orchestrated, Swarm, Hybrid} }

// Routing says who is asked for what.
type Routing struct {
	Topology     Topology `json:"topology,omitzero"`
	Orchestrator string   `json:"orchestrator,omitzero"`
	Providers    []Slot   `json:"providers,omitzero"`
	MaxHops      int      `json:"maxHops,omitzero" minimum:"1"`
	// Budget is the most that all providers together may charge for being asked.
	Budget     *document.Money     `json:"budget,omitzero"`
	Groups     []Group             `json:"groups,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Slot is a role, and those who may fill it.
type Slot struct {
	Role            string              `json:"role"`
	Candidates      []Candidate         `json:"candidates"`
	View            []string            `json:"view,omitzero"`
	CapabilityToken string              `json:"capabilityToken,omitzero"`
	MayForward      bool                `json:"mayForward,omitzero"`
	TimeoutS        float64             `json:"timeoutS,omitzero"`
	Hedge           bool                `json:"hedge,omitzero"`
	Capabilities    []string            `json:"capabilities,omitzero"`
	Extensions      document.Extensions `json:",embed"`
}

// A Candidate is a provider for a slot.
type Candidate struct {
	Provider   string              `json:"provider"`
	Tier       string              `json:"tier,omitzero"`
	Pace       string              `json:"pace,omitzero" enum:"primary,alternate,contingency,emergency"`
	Endpoint   string              `json:"endpoint,omitzero"`
	Name       string              `json:"x-name,omitzero" loose:"true"`
	Reputation *float64            `json:"x-reputation,omitzero" loose:"true"`
	Extensions document.Extensions `json:",embed"`
}

// Paces are the rungs of a fallback, in the order in which they are tried.
var Paces = []string{"primary", "alternate", "contingency", "emergency"}

// A Group is providers who share a capability.
type Group struct {
	ID                 string              `json:"id"`
	Members            []string            `json:"members"`
	SharedCapabilities []string            `json:"sharedCapabilities,omitzero"`
	Mode               string              `json:"mode,omitzero" enum:"each_independent,group_consensus,leader_with_reviewers"`
	Leader             string              `json:"leader,omitzero"`
	Extensions         document.Extensions `json:",embed"`
}

// Slot returns the slot for a role, which is empty if there is none.
func (m *Mission) Slot(role string) Slot {
	if m.Routing != nil {
		if i := slices.IndexFunc(m.Routing.Providers, func(s Slot) bool { return s.Role == role }); i >= 0 {
			return m.Routing.Providers[i]
		}
	}
	return Slot{Role: role}
}

// NameOf returns what the home calls a provider, or else its id.
func (m *Mission) NameOf(provider string) string {
	if m.Routing != nil {
		for _, s := range m.Routing.Providers {
			for _, c := range s.Candidates {
				if c.Provider == provider && c.Name != "" {
					return c.Name
				}
			}
		}
	}
	return provider
}

// A View is the record that a provider is about to be told something.
type View struct {
	To   string `json:"to"`
	Role string `json:"role"`
	Task string `json:"task"`
	// About is what the call is for: a dish, a contribution or a topic.
	About string `json:"about,omitzero"`
	// Shown names the members of the view, and the types of its constraints.
	Shown []string `json:"shown"`
	// Via are those who carry it. They cannot open it.
	Via []string `json:"via,omitzero"`
	// Key is the call's idempotency key, and Token the id of the holder's link.
	Key   string    `json:"key"`
	Token string    `json:"token"`
	At    time.Time `json:"at,omitzero"`
}

// A Miss is a call that brought nothing of use. A provider can own up to one,
// and the holder records the rest, such as silence.
type Miss struct {
	Provider string    `json:"provider"`
	Role     string    `json:"role"`
	Task     string    `json:"task"`
	About    string    `json:"about,omitzero"`
	Failure  Failure   `json:"failure"`
	By       string    `json:"by,omitzero"`
	At       time.Time `json:"at,omitzero"`
}

func (p *Projection) grantView(e *Event, v View) error {
	for _, party := range append(slices.Clip(v.Via), v.To) {
		if !slices.Contains(p.Mandate.MayAddParties, party) {
			return fmt.Errorf("%.80q is not among the parties that the mandate allows", party)
		}
		p.index[name{"call to " + party, v.Key}] = len(p.Views)
	}
	if len(v.Via) >= p.maxHops() {
		return fmt.Errorf("a view may travel %d hops, not %d", p.maxHops(), len(v.Via)+1)
	}
	v.At = e.Time
	p.Views = append(p.Views, v)
	return nil
}

func (p *Projection) maxHops() int {
	if p.Routing == nil {
		return 1
	}
	return max(1, p.Routing.MaxHops)
}

func (p *Projection) miss(e *Event, m Miss) error {
	if !p.holds(e.Actor) && m.Provider != e.Actor {
		return errors.New("only the holder records another's failure")
	}
	m.By, m.At = e.Actor, e.Time
	p.Misses = append(p.Misses, m)
	return nil
}
