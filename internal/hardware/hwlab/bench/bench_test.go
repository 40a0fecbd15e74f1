package bench_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab/bench"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/box"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/patchpanel"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/plant"
)

func TestLayWaitsAWhileForBoxesThatAreStarting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const controllerURL, plantURL = "http://127.0.0.1:1", "http://127.0.0.1:2"
		network := &benchtest.Network{T: t}
		panel := patchpanel.New(network.Client(), "", 1)
		if err := bench.Lay(t.Context(), panel, controllerURL, plantURL); err == nil || !strings.Contains(err.Error(), "connection refused") {
			t.Errorf("with no boxes: %v", err)
		}

		start := func(after time.Duration, url, id string, load box.Load) {
			b, err := box.New(id, load)
			if err != nil {
				t.Fatal(err)
			}
			time.AfterFunc(after, func() { network.Serve(url, b.Handler("")) })
		}
		start(time.Second, controllerURL, bench.Controller, nil)
		start(2*time.Second, plantURL, bench.Plant, plant.New())
		if err := bench.Lay(t.Context(), panel, controllerURL, plantURL); err != nil || len(panel.Wires()) != 5 {
			t.Errorf("with late boxes: %v, and wires %v", err, panel.Wires())
		}
	})
}
