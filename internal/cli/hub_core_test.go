package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/execution"
)

func TestAHubCooksOnASecondHub(t *testing.T) {
	example, err := os.ReadFile("../../examples/hardware/second-hub.json")
	far := newRemoteRig(t, "--speed", "max", "--device", "kitchen-robot", "--device", "multicooker")
	far.check(err)
	far.run(0, "start steel-cut-oats --on appliance:multicooker --follow", `^Device: +appliance:multicooker$`, `^State: +completed`)

	wiring := filepath.Join(t.TempDir(), "far.json")
	far.check(os.WriteFile(wiring, []byte(strings.Replace(string(example), "http://127.0.0.1:7879", far.url, 1)), 0o600))
	far.run(0, "device check "+wiring, `^ok +manifest +robot:kitchen-robot`, `^ok +stop`, `^ok +remote start`)
	far.run(1, "cook steel-cut-oats --hardware "+wiring, "cooks by itself")

	const token = "the-near-hubs-own-secret"
	near := newRemoteRig(t, "--hardware", wiring, "--token", token)
	near.run(1, "start tomato-soup --human-present --token "+token, string(execution.NeedsHumanPresent))
	near.run(0, "start steel-cut-oats --follow --token "+token, `^Device: +second-hub$`, `^State: +completed`)
}

func TestAStopThatNoDeviceHasConfirmedIsAFailure(t *testing.T) {
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"id": "ex-1", "state": "stopping", "x-hub-heatUnknown": true}`)
	}))
	defer hub.Close()
	(&remoteRig{T: t}).run(1, "stop --hub "+hub.URL, `^State: +stopping`, "has not confirmed")
}
