package app

import (
	"time"

	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// A pacer moves a kitchen's time on.
type pacer struct {
	rig *campaign.Rig
	// inject brings faults while the run is under way.
	inject <-chan string
	throttle
}

// A throttle holds simulated time to a multiple of real time.
type throttle struct {
	speed func() float64
	// hurry ends the pacing: nobody wants to watch a stopped kitchen in real time.
	hurry <-chan struct{}
	// owed is real time not yet slept.
	owed time.Duration
}

func (p *pacer) Wait(d time.Duration) {
	select {
	case name := <-p.inject:
		p.rig.Kitchen.Inject(sim.Fault{Name: name})
	default:
	}
	p.rig.Advance(d)
	p.pay(d)
}

func (p *throttle) pay(d time.Duration) {
	if p.speed == nil {
		return
	}
	if speed := p.speed(); speed > 0 {
		p.owed += time.Duration(float64(d) / speed)
	}
	if p.owed >= 20*time.Millisecond { // shorter sleeps would mostly be overhead
		select {
		case <-time.After(p.owed):
		case <-p.hurry:
		}
		p.owed = 0
	}
}

// A pauser starts each pause when its step has been going for a while.
type pauser struct {
	kitchen *sim.Kitchen
	pauses  []Pause
	node    string
	since   time.Duration
}

// underWay is short enough for all but the quickest handling.
const underWay = 15 * time.Second

func (p *pauser) paused(node string) bool {
	if node != p.node {
		p.node, p.since = node, p.kitchen.Elapsed()
	}
	into := p.kitchen.Elapsed() - p.since - underWay
	for _, pause := range p.pauses {
		if pause.Node == node && 0 <= into && into < pause.Length {
			return true
		}
	}
	return p.kitchen.Suffers(sim.FaultPause)
}
