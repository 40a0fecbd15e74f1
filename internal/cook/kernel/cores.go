package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/recipe"
)

// A Core is a minimum core temperature and the probe that has to show it.
type Core struct {
	Limit device.Limit
	Probe device.Probe
}

// leastDwell is how long a probe has to show a core temperature when the limit
// asks for no longer. A probe that slips passes through many temperatures.
const leastDwell = 5 * time.Second

type coreWatch struct {
	Core
	// channel is -1 if only a person can read the probe.
	channel     int
	dwell, held time.Duration
	met         bool
	// since is when a person's unbroken run of good readings began.
	since *time.Duration
}

// attest takes one reading for a limit with no holdFor, and otherwise two that
// far apart.
func (w *coreWatch) attest(good bool, at time.Duration) {
	if !good {
		w.since = nil
		return
	}
	w.since = cmp.Or(w.since, &at)
	holdFor, _ := w.Limit.HoldFor.Value()
	w.met = w.met || at-*w.since >= holdFor
}

func (k *Kernel) openCores() {
	k.cores = k.cores[:0]
	for _, core := range k.step.Cores {
		holdFor, _ := core.Limit.HoldFor.Value()
		k.cores = append(k.cores, coreWatch{
			Core:    core,
			channel: slices.IndexFunc(k.step.Gauges, func(g Gauge) bool { return g.Probe == core.Probe }),
			dwell:   max(holdFor, leastDwell),
		})
	}
}

// checkCores asks for a reading above the limit by the thermometer's accuracy,
// so that the food itself is above it.
func (k *Kernel) checkCores(in Input, dt time.Duration) {
	for i := range k.cores {
		w := &k.cores[i]
		if w.channel >= 0 {
			if c := &k.channels[w.channel]; c.OK && c.Value-c.Accuracy >= *w.Limit.Min {
				w.held += min(dt, freshFor)
			} else {
				w.held = 0
			}
			w.met = w.met || w.held >= w.dwell
		}
		if s := find(in.Attested, w.Probe, 0); s != nil && in.Present && usable(s) {
			w.attest(s.Value-device.DefaultAccuracy >= *w.Limit.Min, k.age)
		}
		if in.Finish && !w.met {
			k.demandCore(&w.Core)
		}
	}
}

// demandCore leaves the heat on while a person is asked: more is the cure.
func (k *Kernel) demandCore(core *Core) {
	e := coreEvent(core)
	if e.Action != device.AskHuman {
		k.fire(e)
	} else if !k.fired[e.Limit] {
		k.fired[e.Limit], k.pending = true, append(k.pending, e)
	}
}

func coreEvent(core *Core) Event {
	return Event{
		Limit: core.Limit.ID, Action: core.Limit.Action, Incident: recipe.IncidentCCPFailed,
		Detail: fmt.Sprintf("%s has not been shown to reach %g °C at its core", core.Probe.Target, *core.Limit.Min),
	}
}

func (k *Kernel) owed() *Core {
	for i := range k.cores {
		if !k.cores[i].met {
			return &k.cores[i].Core
		}
	}
	return nil
}
