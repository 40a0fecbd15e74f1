package app_test

import (
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
	"github.com/cookwala/cookwala/internal/hub"
)

// A wiredHouse has a hub whose broker is in memory.
type wiredHouse struct {
	house
	network plugtest.Network
}

func inWiredHouse(t *testing.T, test func(*wiredHouse)) {
	synctest.Test(t, func(t *testing.T) {
		h := &wiredHouse{house: house{T: t, config: app.HubConfig{Data: t.TempDir(), Speed: 20}}}
		app.Brokers.Listen = h.network.Listen
		t.Cleanup(func() { app.Brokers.Listen = nil })
		test(h)
	})
}

func (h *wiredHouse) announce() {
	h.must(h.Announce(h.Context(), app.MQTTConfig{Listen: ":1883", Password: plugtest.Password, ID: "kitchen"}))
}

func (h *wiredHouse) start(recipe *document.Document, id string) {
	h.Helper()
	request, err := document.Parse("request", fmt.Appendf(nil, `{"core": "0.2.0", "kind": "ExecuteRequest", "id": "run", "idempotencyKey": "run-00001",
		"recipe": %q, "recipeHash": %q, "requestedBy": "human:primary", "x-hub-human-present": true}`, id, recipe.Hash()))
	h.must(err)
	_, err = h.Start(h.Context(), hub.Call{Caller: access.Local, Key: "run-00001"}, request)
	h.must(err)
}

func (h *wiredHouse) status() hub.Status {
	snapshot, err := h.Execution(h.Context(), "run")
	h.must(err)
	status, err := snapshot.Decode()
	h.must(err)
	return status
}

func (h *wiredHouse) connect() (net.Conn, *plugtest.Client) {
	conn, err := h.network.Dial()
	h.must(err)
	c, err := plugtest.Connect(conn, plugtest.Hello{ID: "ha", Username: app.MQTTUser, Password: plugtest.Password})
	h.must(err)
	h.must(c.Subscribe("#"))
	return conn, c
}

// An automation keeps the last message of each topic.
type automation struct {
	*plugtest.Client
	latest sync.Map
}

func (h *wiredHouse) automation() *automation {
	a := new(automation)
	_, a.Client = h.connect()
	go func() {
		for topic, payload, err := a.Next(); err == nil; topic, payload, err = a.Next() {
			a.latest.Store(topic, payload)
		}
	}()
	return a
}

func (a *automation) last(topic string) string {
	synctest.Wait()
	payload, _ := a.latest.Load(topic)
	text, _ := payload.(string)
	return text
}

func TestHomeAutomationSeesARunAndStopsIt(t *testing.T) {
	inWiredHouse(t, func(h *wiredHouse) {
		h.config.Device, _ = cookbook.Device("plain-hob")
		h.open()
		h.announce()
		ha := h.automation()
		found := map[string]map[string]any{}
		for _, entity := range []string{"sensor/state", "sensor/temperature", "binary_sensor/needs_person", "button/stop"} {
			var config map[string]any
			h.must(json.Unmarshal([]byte(ha.last("homeassistant/"+strings.Replace(entity, "/", "/cookwala_kitchen/", 1)+"/config")), &config))
			found[entity] = config
		}
		state, stop := found["sensor/state"]["state_topic"].(string), found["button/stop"]["command_topic"].(string)
		availability := found["button/stop"]["availability_topic"].(string)
		if ha.last(availability) != "online" || !strings.HasPrefix(ha.last(state), `{"state":"idle","tempC":null,"needsPerson":false`) {
			h.Errorf("at rest it is %s, with %s", ha.last(availability), ha.last(state))
		}

		soup, _ := cookbook.Recipes().Find("tomato-soup")
		h.start(soup.Doc, "tomato-soup")
		_ = ha.Publish(stop, "", true)
		if time.Sleep(10 * time.Second); !strings.Contains(ha.last(state), `"needsPerson":true`) || !strings.Contains(ha.last("cookwala/kitchen/events/"+hub.EventAccepted), `"subject":"run"`) {
			h.Errorf("a run that waits shows as %s", ha.last(state))
		}
		_ = ha.Publish(stop, "PRESS", false)
		if time.Sleep(time.Second); h.status().State != execution.Stopped || !strings.Contains(ha.last(state), "idle") {
			h.Errorf("after the button it is %s, and shows as %s", h.status().State, ha.last(state))
		}
		h.must(h.Close(h.Context()))
	})
}

func TestARetainedStopAndADeafClientHoldUpNoRun(t *testing.T) {
	inWiredHouse(t, func(h *wiredHouse) {
		// This hub only keeps the broker up, so that the stop is there before the other connects.
		first := &wiredHouse{house: house{T: h.T, config: app.HubConfig{Data: h.TempDir()}}}
		first.open()
		first.announce()
		synctest.Wait()
		conn, deaf := h.connect()
		go func() { _ = deaf.Publish("cookwala/kitchen/stop", "PRESS", true) }()
		_, _, _ = deaf.Next()
		time.Sleep(time.Second)

		h.open()
		soup, _ := cookbook.Recipes().Find("tomato-soup")
		h.start(soup.Doc, "tomato-soup")
		h.announce()
		if time.Sleep(10 * time.Minute); h.status().State != execution.Completed {
			h.Errorf("the run is %s", h.status().State)
		}
		_ = conn.Close()
		h.must(h.Close(h.Context()))
		h.must(first.Close(h.Context()))
	})
}
