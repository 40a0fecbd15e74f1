// Package allocation shares the open offers among the sites that need food, and
// pools the pickups into sheets for drivers. It stores nothing and reads no clock:
// the same situation always gives the same proposal.
package allocation

import (
	"fmt"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

// A Situation is all that a proposal depends on. Its documents must be valid.
type Situation struct {
	Now time.Time
	// Zone is that of opening hours, and of the times in the proposal.
	Zone *time.Location
	// Offers that are not in state offered are passed over.
	Offers    []*humanitarian.Offer
	Receivers []Receiver
	Vehicles  []Vehicle
	Expected  []Expected
	Judge     Judge
	Terms     Terms
}

// A Receiver is a site with a need. An organization is at most one receiver.
type Receiver struct {
	Need Need
	// Tier 1 is served first.
	Tier      int
	Audiences []humanitarian.Audience
	// Has is what the site has claimed or received towards the need, and Holds
	// is what takes up its cold room now or soon will.
	Has, Holds Amounts
}

// A Judge names the rules that block item i of an offer for some audiences at a
// moment. Food that is blocked must stay so at every later moment.
type Judge func(o *humanitarian.Offer, i int, audiences []humanitarian.Audience, at time.Time) []string

// Terms are the figures that a coordinator can change.
type Terms struct {
	// MinShareKg is the least that is worth cutting from a line.
	MinShareKg float64 `json:"minShareKg"`
	// MaxKm and SpeedKmh are as the crow flies.
	MaxKm    float64 `json:"maxKm"`
	SpeedKmh float64 `json:"speedKmh"`
	// StopMinutes is the time to load or unload.
	StopMinutes int `json:"stopMinutes"`
	// UnknownMinutes is allowed for a drive to or from a place without coordinates.
	UnknownMinutes int `json:"unknownMinutes"`
}

// DefaultTerms suit a city.
func DefaultTerms() Terms {
	return Terms{MinShareKg: 5, MaxKm: 100, SpeedKmh: 25, StopMinutes: 10, UnknownMinutes: 45}
}

// Check says which figure is out of range, if one is.
func (t Terms) Check() error {
	for _, f := range []struct {
		name               string
		value, least, most float64
	}{
		{"the smallest share in kg", t.MinShareKg, 0.1, 10000},
		{"the longest distance in km", t.MaxKm, 0.1, 1000},
		{"the speed in km/h", t.SpeedKmh, 1, 130},
		{"the minutes at a stop", float64(t.StopMinutes), 1, 120},
		{"the minutes for an unknown distance", float64(t.UnknownMinutes), 1, 600},
	} {
		if inRange := f.value >= f.least && f.value <= f.most; !inRange {
			return fmt.Errorf("%s is %v: give a number from %v to %v", f.name, f.value, f.least, f.most)
		}
	}
	return nil
}

// Propose shares out the offers and plans the pickups.
func Propose(s Situation) *Proposal {
	b := newBoard(s)
	for _, storage := range humanitarian.Storage("").Values() {
		b.deal(storage)
	}
	p := b.proposal()
	b.route(p)
	return p
}
