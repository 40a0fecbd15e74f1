package scratch

import "github.com/cookwala/cookwala/internal/hub"

// Presence is who is in the kitchen.
type Presence int

const (
	// AsClaimed takes a request's word for it, as a hub does for any simulation.
	AsClaimed Presence = iota
	// Present has the owner check in with each call through [Home.Transport].
	Present
	// Away has nobody there, whatever a request says.
	Away
)

// judge has the hub hold a simulation to the rules of hardware, where only a check-in counts.
func (p Presence) judge(d hub.Device) hub.Device {
	if p != AsClaimed {
		d.Kitchen = inEarnest{d.Kitchen}
	}
	return d
}

type inEarnest struct{ hub.Kitchen }

func (inEarnest) Simulated() bool { return false }
