package hwlabtest

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
	"github.com/cookwala/cookwala/internal/hub"
)

const runID = "porridge"

// A kitchen is a lab with a hub that is bringing water to the boil, in real time.
type kitchen struct {
	*lab
	hub          process
	data, hubURL string
}

func newKitchen(t *testing.T) *kitchen {
	k := &kitchen{lab: newLab(t, "1"), data: t.TempDir()}
	k.startHub()
	k.call("/v1/presence", struct{}{}, nil)
	c, err := client.New(k.hubURL, client.WithToken(token))
	must(t, err)
	oats, _ := cookbook.Recipe("steel-cut-oats")
	_, err = c.Start(t.Context(), execution.Request{ID: runID, Recipe: "steel-cut-oats", RecipeHash: oats.Hash(), RequestedBy: "human:cook"})
	must(t, err)

	var status hub.Status
	await(t, "the hub asks for the pot to be filled", func() bool {
		if status = k.status(); status.State.Final() {
			t.Fatalf("the run has ended: %s %+v", status.Reason, status.Refusal)
		}
		return status.State == execution.NeedsHuman
	})
	_, err = c.Resume(t.Context(), runID, status.Seq, client.Yes)
	must(t, err)
	return k
}

var address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

func (k *kitchen) startHub() {
	k.hub = start(k.T, cookwala(k.T, "hub", "--hardware", k.wiring, "--data", k.data, "--port", "0"))
	if k.hubURL = address.FindString(k.hub.line()); k.hubURL == "" {
		k.Fatal("the hub did not come up")
	}
}

func (k *kitchen) call(path string, body, result any) {
	k.Helper()
	c := link.Client{Header: http.Header{"Authorization": {"Bearer " + token}}}
	must(k.T, c.Call(k.Context(), patience, k.hubURL+path, body, result))
}

func (k *kitchen) status() (s hub.Status) {
	k.call("/v1/executions/"+runID, nil, &s)
	return s
}
