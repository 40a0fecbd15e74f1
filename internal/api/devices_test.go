package api_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/trust"
)

const robot, secondRobot, multicooker = "robot:kitchen-robot", "robot:kitchen-robot-2", "appliance:multicooker"

func withDevices(names ...string) func(*kitchen) {
	return func(k *kitchen) {
		for _, name := range names {
			manifest, _ := cookbook.Device(name)
			k.hubConfig.Devices = append(k.hubConfig.Devices, app.Simulated(manifest, k.hubConfig.Speed))
		}
	}
}

func on(device string) object { return object{"x-hub-device": device} }

func TestEachDeviceCooksOneRun(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		goesTo := func(device string, req object) {
			k.Helper()
			if s := k.start(req).in(execution.Accepted); s.Device != device {
				k.Errorf("%s went to %s, want %s", s.ID, s.Device, device)
			}
		}
		k.start(order("unable", "flatbread", on(multicooker))).in(execution.Refused)
		k.start(order("unknown", "flatbread", on("toaster"))).refused(execution.MissingCapability)
		k.start(order("mistyped", "flatbread", object{"x-hub-device": 2})).problem(400, "invalid-request")
		k.start(order("alone", "flatbread", object{"x-hub-human-present": nil})).refused(execution.NeedsHumanPresent)

		goesTo(robot, order("ex-1", "flatbread"))
		k.start(order("named", "flatbread", on(robot))).refused(execution.Busy)
		goesTo(secondRobot, order("ex-2", "tomato-soup", on(secondRobot)))
		k.start(order("full", "flatbread")).refused(execution.Busy)
		goesTo(multicooker, order("ex-3", "steel-cut-oats"))
		if metrics := string(k.do("GET /metrics", nil).body); strings.Count(metrics, "\ncookwala_device_busy{") != 3 ||
			!strings.Contains(metrics, `cookwala_device_busy{device="`+secondRobot+`"} 1`) {
			k.Errorf("the metrics are %s", metrics)
		}

		k.do("POST /v1/executions/ex-3/stop", nil).is(202)
		k.reaches("ex-3", execution.Stopped)
		if devices := into[hub.Health](k.do("GET /healthz", nil)).Devices; devices[0].Busy || !devices[1].Busy || !devices[2].Busy {
			k.Errorf("the devices are %+v", devices)
		}
		for id, device := range map[string]string{"ex-1": robot, "ex-2": secondRobot} {
			k.reaches(id, execution.Completed)
			if k.verified(id); string(k.log(id).Extensions["x-hub-device"]) != `"`+device+`"` {
				k.Errorf("the log of %s has %s", id, k.log(id).Extensions["x-hub-device"])
			}
		}
	}, withDevices("multicooker", "kitchen-robot", "kitchen-robot"))
}

func TestWhatEndsOneRunEndsThemAll(t *testing.T) {
	for name, end := range map[string]func(*kitchen){
		"stop":     func(k *kitchen) { k.do("POST /v1/stop", nil).is(202) },
		"shutdown": (*kitchen).restart,
		"crash":    func(k *kitchen) { k.disk.full.Store(true); k.restart() },
		"recall": func(k *kitchen) {
			terms := recall("rc-1", "block_and_stop_running", object{"ref": "tomato-soup", "allRevisions": true})
			k.do("POST /v1/recalls", k.signed(k.signer("catalog.example", trust.ForRecalls), terms)).is(202)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inKitchen(t, func(k *kitchen) {
				k.heat("ex-1")
				k.heat("ex-2")
				k.until("both heaters", func() bool { return k.hub.Health().Devices[1].Heat == "on" })
				end(k)
				time.Sleep(time.Second)
				for _, id := range []string{"ex-1", "ex-2"} {
					k.status(id).in(execution.Stopped)
					k.verified(id)
				}
				if health := k.hub.Health(); health.Heat != "off" || health.Busy {
					k.Errorf("the health is %+v", health)
				}
			}, withDevices("kitchen-robot", "kitchen-robot"))
		})
	}
}

func TestOneRunsAnswerDoesNotSilenceAnothersQuestion(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		asking := func(want ...string) {
			k.Helper()
			time.Sleep(time.Millisecond)
			var got []string
			for _, a := range k.hub.Alerts.Due() {
				if a.Kind == alert.NeedsPerson {
					got = append(got, strings.TrimPrefix(a.Path, "/kitchen/runs/"))
				}
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				k.Errorf("the alerts are for %v, want %v", got, want)
			}
		}
		k.start(order("ex-1", "tomato-soup"))
		k.start(order("ex-10", "tomato-soup"))
		first := k.reaches("ex-1", execution.NeedsHuman)
		k.reaches("ex-10", execution.NeedsHuman)
		asking("ex-1", "ex-10")
		k.do("POST /v1/executions/ex-1/resume", nil, k.key(), ifMatch(first)).is(202)
		asking("ex-10")
	}, withDevices("plain-hob", "plain-hob"))
}

func TestASimulationNeverStandsInForARealDevice(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.start(order("ex-1", "steel-cut-oats")).in(execution.Accepted)
		k.start(order("ex-2", "steel-cut-oats")).refused(execution.Busy)
		k.start(order("ex-3", "steel-cut-oats", on(secondRobot))).in(execution.Accepted)
	}, withDevices("kitchen-robot", "kitchen-robot"), func(k *kitchen) {
		k.hubConfig.Devices[0].Kitchen = realKitchen{k.hubConfig.Devices[0].Kitchen}
	})
}
