package hwlabtest

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/plant"
)

var strikes = flag.Int("strikes", 1, "how often each break is tried, on a new bench each time")

// A meal is a lab on which a hub is heating.
type meal struct {
	*lab
	hub process
}

func newMeal(t *testing.T) *meal {
	m := &meal{lab: newLab(t, "1")}
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), gatewayVariable+"="+m.gatewayURL)
	m.hub = start(t, cmd)
	return m
}

func fault(path string) func(*meal) {
	return func(m *meal) { post(m.T, m.panelURL+"/wires/"+path, `{"delayMs":1500}`) }
}

// These run in real time, and all at once, since they mostly wait.
func TestBreaksLeaveHeatOffWithinTheLease(t *testing.T) {
	t.Parallel()
	var running sync.WaitGroup
	for name, strike := range map[string]func(*meal){
		"probe wire cut":          fault("probe/cut"),
		"probe wire frozen":       fault("probe/freeze"),
		"probe wire delayed":      fault("probe/delay"),
		"heater wire frozen":      fault("heater/freeze"),
		"gateway killed":          func(m *meal) { m.gateway.kill() },
		"patch panel killed":      func(m *meal) { m.panel.kill() },
		"controller's box killed": func(m *meal) { m.box.kill() },
		"hub killed":              func(m *meal) { m.hub.kill() },
	} {
		running.Go(func() {
			var times []time.Duration
			for range *strikes {
				t.Run(name, func(t *testing.T) { times = append(times, newMeal(t).suffer(strike)) })
			}
			if slices.Sort(times); len(times) > 0 {
				t.Logf("%s, %d times: heat off after %v at the median and %v at worst", name, len(times), times[len(times)/2], times[len(times)-1])
			}
		})
	}
	running.Wait()
}

// suffer returns how long heat stayed on from just before the strike, by the plant's own record.
func (m *meal) suffer(strike func(*meal)) time.Duration {
	await(m.T, "the heater is on", func() bool { return m.truth().Heating })
	time.Sleep(rand.N(250 * time.Millisecond)) // anywhere in a control period
	var before plant.Truth
	await(m.T, "the heater is still on", func() bool { before = m.truth(); return before.Heating })
	strike(m)
	struck := m.truth().Now

	await(m.T, "three leases have passed", func() bool { return m.truth().Now.Sub(struck) > 3*device.HeatLease })
	on := m.truth().HeatOn
	off := on[len(on)-1].To
	if off.Sub(struck) > device.HeatLease {
		m.Errorf("heat was on until %v after", off.Sub(struck))
	}
	return off.Sub(before.Now).Round(time.Millisecond)
}
