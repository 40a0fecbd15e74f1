package hwlabtest

import (
	"flag"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/plant"
)

var strikes = flag.Int("strikes", 1, "how often each break is tried, on a new bench each time")

var breaks = []struct {
	name   string
	strike func(*kitchen)
	// then checks what the hub makes of it.
	then func(*kitchen)
}{
	{"probe wire cut", fault("probe/cut"), endsSeenOff},
	{"probe wire frozen", fault("probe/freeze"), endsSeenOff},
	{"probe wire delayed", fault("probe/delay"), endsSeenOff},
	// No wire reports back on the heater, so the hub learns of this only as the pot stays cold.
	{"heater wire frozen", fault("heater/freeze"), func(*kitchen) {}},
	{"patch panel killed", func(k *kitchen) { k.panel.kill() }, endsSeenOff},
	{"gateway killed", func(k *kitchen) { k.gateway.kill() }, endsUnseen},
	{"box killed", func(k *kitchen) { k.box.kill() }, endsUnseen},
	{"hub killed", func(k *kitchen) { k.hub.kill() }, func(k *kitchen) {
		k.startHub()
		if s := k.status(); s.State != execution.Stopped {
			k.Errorf("after a restart the run is %s", s.State)
		}
	}},
}

func fault(path string) func(*kitchen) {
	return func(k *kitchen) { post(k.T, k.panelURL+"/wires/"+path, `{"delayMs":1500}`) }
}

func endsSeenOff(k *kitchen) { k.ends(false) }

func endsUnseen(k *kitchen) { k.ends(true) }

func (k *kitchen) ends(heatUnknown bool) {
	await(k.T, "the run has ended", func() bool { return k.status().State.Final() })
	if s := k.status(); s.State == execution.Completed || s.Reason == "" || s.HeatUnknown != heatUnknown {
		k.Errorf("the run is %s, and heat unknown is %v: %s", s.State, s.HeatUnknown, s.Reason)
	}
}

// The breaks run side by side, since they mostly wait.
func TestBreaksLeaveHeatOffWithinTheLease(t *testing.T) {
	t.Parallel()
	var running sync.WaitGroup
	for _, b := range breaks {
		running.Go(func() {
			var fromStart, fromEnd []time.Duration
			for range *strikes {
				t.Run(b.name, func(t *testing.T) {
					most, least := newKitchen(t).suffer(b.strike, b.then)
					fromStart, fromEnd = append(fromStart, most), append(fromEnd, least)
				})
			}
			if n := len(fromEnd); n > 0 {
				slices.Sort(fromEnd)
				t.Logf("%s, %d times: median %v, worst %v; worst from before the strike %v", b.name, n, fromEnd[n/2], fromEnd[n-1], slices.Max(fromStart))
			}
		})
	}
	running.Wait()
}

// suffer returns how long heat stayed on, by the plant's own record. A strike
// takes time itself, so that is counted from just before it and from just after.
func (k *kitchen) suffer(strike, then func(*kitchen)) (most, least time.Duration) {
	await(k.T, "heat has outlasted a lease", func() bool {
		on := k.truth().HeatOn
		return len(on) > 0 && on[len(on)-1].To.Sub(on[0].From) > device.HeatLease
	})
	time.Sleep(rand.N(cook.Period))
	var before plant.Truth
	await(k.T, "the heater is on", func() bool { before = k.truth(); return before.Heating })
	strike(k)
	struck := k.truth().Now

	watch := func() {
		from := k.truth().Now
		await(k.T, "more than a lease has passed", func() bool { return k.truth().Now.Sub(from) > 3*device.HeatLease/2 })
	}
	watch()
	then(k)
	watch()
	on := k.truth().HeatOn
	off := on[len(on)-1].To
	if off.Sub(struck) > device.HeatLease {
		k.Errorf("heat was on until %v after the strike", off.Sub(struck))
	}
	return off.Sub(before.Now).Round(time.Millisecond), off.Sub(struck).Round(time.Millisecond)
}
