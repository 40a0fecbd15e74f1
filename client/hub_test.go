package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/trust"
)

// signer is trusted by every hub here, for mandates and recalls.
var signer = must(trust.GenerateKey(document.EdDSA, "", "person:p", time.Unix(0, 0)))

// simulatedHub serves the real hub, at full speed, on a free port.
func simulatedHub(device string) (address string, closeHub func()) {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "hub"))
	must(keylist.Trust(dir, trust.Keyring{signer.Record()}, []trust.Purpose{trust.ForMandates, trust.ForRecalls}, ""))
	manifest, _ := cookbook.Device(device)
	h := must(app.OpenHub(ctx, app.HubConfig{Data: dir, Device: manifest}))
	gate := must(access.NewGate(ctx, h.Store, "", true, time.Now))
	server := httptest.NewServer(api.New(api.Config{Hub: h.Hub, Gate: gate, Log: h.Log}))
	return server.URL, func() {
		server.Close()
		if err := errors.Join(h.Close(ctx), os.RemoveAll(dir)); err != nil {
			panic(err)
		}
	}
}

func connect(device string) (hub *client.Client, closeHub func()) {
	address, closeHub := simulatedHub(device)
	return must(client.New(address)), closeHub
}

func requestFor(name string) execution.Request {
	recipe, _ := cookbook.Recipe(name)
	return execution.Request{Recipe: name, RecipeHash: recipe.Hash(), RequestedBy: "person:local"}
}

func TestHubAcceptsAMandateThatAStructWouldSpoil(t *testing.T) {
	hub, closeHub := connect("kitchen-robot")
	defer closeHub()
	mandate := must(signer.Sign(parse(`{"principal": "person:p", "agent": "agent:a", "agentInfo": {"vendor": ""},
		"scopes": ["start_cooking"], "expires": "9999-01-01T00:00:00Z"}`), time.Now()))
	request := requestFor("steel-cut-oats")
	request.RequestedBy = "agent:a"
	if run := must(hub.Start(t.Context(), request, client.UnderMandate(mandate), client.HumanPresent())); run.Refusal != nil {
		t.Errorf("refused: %+v", run.Refusal)
	}
}

func TestHubListsMoreThanAPage(t *testing.T) {
	hub, closeHub := connect("kitchen-robot")
	defer closeHub()
	request, n := requestFor("tomato-soup"), 0 // refused, with nobody present
	for ; n < 55; n++ {
		request.ID = fmt.Sprint("ex-", n)
		must(hub.Start(t.Context(), request))
	}
	for status, err := range hub.List(t.Context(), execution.Refused) {
		if n--; must(status, err).ID != fmt.Sprint("ex-", n) {
			t.Fatalf("got %s, want ex-%d", status.ID, n)
		}
	}
	if n != 0 {
		t.Errorf("%d runs were not listed", n)
	}
}

func TestHubDocuments(t *testing.T) {
	hub, closeHub := connect("plain-hob")
	defer closeHub()
	ctx := t.Context()

	hob, _ := cookbook.Device("plain-hob")
	if id := must(hub.Capabilities(ctx)).Actor.ID; fmt.Sprintf("%q", id) != string(hob.At("/actor/id")) {
		t.Errorf("the device is %q", id)
	}
	if len(must(hub.SafetyLimits(ctx)).Limits) == 0 {
		t.Error("there are no limits")
	}

	oven, _ := cookbook.Device("probe-oven")
	report := execution.IncidentReport{Date: "2026-01-04", Category: "x-test.spill", Severity: document.HarmLow, Description: "The pot boiled over."}
	issued := time.Date(2026, 1, 4, 12, 0, 0, 0, time.FixedZone("", 3*3600))
	recall := must(signer.Sign(parse(`{"core": "0.2.0", "kind": "Recall", "id": "recall-1", "issuer": "person:p", "issuedAt": "2026-01-04T09:00:00Z",
		"targets": [{"ref": "flatbread", "allRevisions": true}], "detail": "", "severity": "low", "reason": "quality", "action": "block"}`), issued))
	if err := errors.Join(hub.RegisterDevice(ctx, oven), hub.ReportIncident(ctx, report), hub.SendRecall(ctx, recall)); err != nil {
		t.Fatal(err)
	}
	for since, want := range map[time.Time]int{{}: 1, issued.Add(-time.Second): 1, issued.Add(time.Second): 0} {
		feed := must(hub.Recalls(ctx, since))
		if len(feed) != want || want > 0 && (trust.Keyring{signer.Record()}).Verify(feed[0], "person:p") != trust.OK {
			t.Errorf("since %v: got %d recalls, want %d that verify", since, len(feed), want)
		}
	}
}
