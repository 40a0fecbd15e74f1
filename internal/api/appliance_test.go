package api_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/gateway"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/bench"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
	"github.com/cookwala/cookwala/internal/hub"
)

// A wired kitchen drives a bench.
type wired struct {
	*kitchen
	bench *benchtest.Bench
}

func onBench(t *testing.T, speed float64, test func(*wired)) {
	w := new(wired)
	inKitchen(t, func(*kitchen) { test(w) }, func(k *kitchen) {
		w.kitchen, w.bench = k, k.addBench(speed)
	})
}

func (k *kitchen) addBench(speed float64) *benchtest.Bench {
	b := benchtest.Up(k.T, speed)
	wiring, err := document.Of("bench.json", bench.Wiring(b.Gateway))
	k.must(err)
	appliance, err := gateway.New(wiring, b.Client())
	k.must(err)
	k.Cleanup(func() { _ = appliance.Close() })
	d, err := app.Wired(k.Context(), appliance)
	k.must(err)
	k.hubConfig.Devices = append(k.hubConfig.Devices, d)
	return b
}

func (w *wired) present() bool {
	return into[hub.Presence](w.do("GET /v1/presence", nil).is(200)).Present
}

func (w *wired) answer(s hub.Status, body any) reply {
	w.Helper()
	return w.do("POST /v1/executions/"+s.ID+"/resume", body, w.key(), "If-Match: "+w.status(s.ID).Get("ETag"))
}

// boil returns when the plant itself is being heated.
func (w *wired) boil(id string) {
	w.Helper()
	w.do("POST /v1/presence", nil).is(200)
	w.start(order(id, "steel-cut-oats")).in(execution.Accepted)
	w.answer(w.reaches(id, execution.NeedsHuman), nil).is(202)
	w.until("heat", func() bool { return w.bench.Truth().Heating })
}

func (w *wired) alerted(kind alert.Kind) bool {
	return slices.ContainsFunc(w.hub.Alerts.Due(), func(r alert.Record) bool { return r.Kind == kind })
}

func TestCookingOnAnApplianceWithTypedReadings(t *testing.T) {
	onBench(t, 0, func(w *wired) {
		w.do("POST /v1/presence", nil).is(200)
		if s := w.start(order("eggs", "poached-eggs")).in(execution.Accepted); !s.Simulated || len(s.NoInput) == 0 {
			t.Errorf("the status is not marked as simulated, or names no limit without input: %+v", s)
		}
		var kinds []string
		for range 12 {
			s := w.reaches("eggs", execution.NeedsHuman)
			kinds = append(kinds, s.Question.Kind)
			var readings []object
			for range s.Question.Measures {
				readings = append(readings, object{"value": map[string]float64{hub.FinishStep: 120, hub.CheckFood: 165}[s.Question.Kind], "unit": "degF"})
			}
			if len(readings) > 1 {
				t.Errorf("the person is asked about the same food more than once: %v", s.Question.Measures)
			} else if len(readings) == 1 {
				for _, bad := range []any{nil, object{"readings": []object{{"value": 50}}}, object{"readings": []object{{"unit": "degC"}}},
					object{"readings": []object{{"value": 5000, "unit": "degC"}}}, object{"readings": []object{{"value": 50, "unit": "kPa"}}}} {
					w.answer(s, bad).is(400)
				}
			}
			w.answer(s, object{"readings": readings}).is(202)
		}
		w.reaches("eggs", execution.Completed)
		if got := strings.Join(kinds[3:8], " "); got != "finish_step load_food finish_step load_food check_food" {
			t.Errorf("the questions were %v", kinds)
		}
		if log := into[execution.Log](w.do("GET /v1/executions/eggs/log", nil).is(200)); len(log.Steps) != 11 || log.Extensions["x-simulated"] == nil {
			t.Errorf("the log is %+v", log)
		}
	})
}

func TestPresenceOnHardware(t *testing.T) {
	onBench(t, 1, func(w *wired) {
		// The request says that somebody is there, as every order here does.
		if s := w.start(order("claimed", "steel-cut-oats")).in(execution.Refused); s.Refusal.Reason != execution.NeedsHumanPresent || !strings.Contains(s.Remedy, "/v1/presence") {
			t.Errorf("the refusal is %+v, with the remedy %q", s.Refusal, s.Remedy)
		}
		w.do("POST /v1/presence", nil).is(200)
		w.start(order("oats", "steel-cut-oats")).in(execution.Accepted)
		s := w.reaches("oats", execution.NeedsHuman)
		if w.do("DELETE /v1/presence", nil); w.present() {
			t.Fatal("checking out changed nothing")
		}
		if w.answer(s, nil).is(202); !w.present() {
			t.Fatal("an answer is no check-in")
		}

		w.until("heat", func() bool { return w.bench.Truth().Heating })
		w.do("DELETE /v1/presence", nil)
		left := time.Now()
		w.until("a reminder", func() bool { return w.alerted(alert.CheckIn) })
		s = w.reaches("oats", execution.NeedsHuman)
		if time.Sleep(time.Second); w.bench.Truth().Heating || time.Since(left) > time.Minute || s.Alerts[0].Limit != "presence.unattended" {
			t.Errorf("%v after the person left, the status is %+v", time.Since(left), s)
		}
		w.answer(s, nil).is(202)
		w.until("heat again", func() bool { return w.bench.Truth().Heating })
		w.do("POST /v1/presence", nil, w.token(access.Agent, "agent:a")).is(403)
	})
}

func TestACheckInRunsOutAndOutlastsNoRestart(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		w := &wired{kitchen: k}
		k.do("POST /v1/presence", nil).is(200)
		time.Sleep(hardware.CheckInLasts - time.Second)
		before := w.present()
		if time.Sleep(time.Second); !before || w.present() {
			t.Errorf("a second before its end a check-in gives %v, and at its end %v", before, w.present())
		}
		k.do("POST /v1/presence", nil).is(200)
		if k.restart(); w.present() {
			t.Error("somebody is checked in after a restart")
		}
	})
}

func TestALostLinkLeavesHeatUnknownUntilItIsSeenOff(t *testing.T) {
	onBench(t, 1, func(w *wired) {
		unknown := func() bool { return w.hub.Health().Heat == "unknown" }
		w.boil("oats")
		w.bench.Serve(w.bench.Gateway, nil)
		if s := w.reaches("oats", execution.Failed); !s.HeatUnknown || w.bench.Truth().Heating {
			t.Fatalf("the status is %+v", s)
		}
		for _, id := range []string{"before", "after"} {
			time.Sleep(5 * time.Second)
			w.do("GET /healthz", nil).is(503)
			w.start(order(id, "steel-cut-oats")).refused(execution.SafetyLimit)
			if !unknown() || !w.alerted(alert.HeatUnknown) {
				t.Errorf("%s a restart, the health is %+v and the alerts are %+v", id, w.hub.Health(), w.hub.Alerts.Due())
			}
			w.restart()
		}

		spans := len(w.bench.Truth().HeatOn)
		w.bench.Serve(w.bench.Gateway, w.bench.Handlers[w.bench.Gateway])
		w.until("the device being seen off", func() bool { return !unknown() && !w.alerted(alert.HeatUnknown) })
		if truth := w.bench.Truth(); truth.Heating || len(truth.HeatOn) != spans {
			t.Errorf("the heat came back by itself: %+v", truth)
		}
		w.boil("again")
	})
}

func TestAnApplianceThatIsNotReadyGetsNoRun(t *testing.T) {
	onBench(t, 1, func(w *wired) {
		w.do("POST /v1/presence", nil).is(200)
		w.bench.Expect("POST "+w.bench.PatchPanel+"/wires/probe/cut", "", 200)
		time.Sleep(2 * time.Second)
		w.start(order("blind", "steel-cut-oats")).in(execution.Accepted)
		if s := w.reaches("blind", execution.Failed); !strings.Contains(s.Reason, "probe") || s.HeatUnknown {
			t.Errorf("with the probe's wire cut, the status is %+v", s)
		}

		w.bench.Serve(w.bench.Gateway, nil)
		w.until("the device going offline", func() bool { return w.hub.Health().Devices[0].Offline })
		if s := w.start(order("away", "steel-cut-oats")).in(execution.Refused); s.Refusal.Detail != "appliance:bench is offline" || len(w.bench.Truth().HeatOn) > 0 {
			t.Errorf("the refusal is %+v", s.Refusal)
		}

		config := w.hubConfig
		config.Data, config.AcceptUnsignedMandates = t.TempDir(), true
		if _, err := app.OpenHub(w.Context(), config); err == nil {
			t.Error("a hub with hardware accepts unsigned mandates")
		}
	})
}
