package hwlabtest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/plant"
)

// A lab is the standard bench, with a process for each server.
type lab struct {
	*testing.T
	gateway, box, panel            process
	gatewayURL, plantURL, panelURL string
	// wiring is the path of the example wiring file, with this lab's gateway in it.
	wiring string
}

func newLab(t *testing.T, speed string) *lab {
	l := &lab{T: t}
	var boxURL string
	l.gateway, l.gatewayURL = serve(t, "gateway")
	l.box, boxURL = serve(t, "box", "--id", "controller", "--gateway", l.gatewayURL)
	_, l.plantURL = serve(t, "box", "--id", "plant", "--plant", "--gateway", l.gatewayURL)
	l.panel, l.panelURL = serve(t, "patch-panel", "--controller", boxURL, "--plant", l.plantURL, "--gateway", l.gatewayURL, "--speed", speed)
	example, err := os.ReadFile("../../../examples/hardware/bench.json")
	must(t, err)
	l.wiring = filepath.Join(t.TempDir(), "bench.json")
	must(t, os.WriteFile(l.wiring, bytes.Replace(example, []byte("http://127.0.0.1:7890"), []byte(l.gatewayURL), 1), 0o600))
	await(t, "all three have registered", func() bool {
		var d hwlab.Directory
		return link.Client{}.Call(t.Context(), patience, l.gatewayURL+"/capabilities", nil, &d) == nil && len(d.Boxes) == 3
	})
	return l
}

func (l *lab) truth() plant.Truth { return benchtest.Truth(l.T, link.Client{}, l.plantURL) }

// operate does at the plant what a person would.
func (l *lab) operate(capability, value string) {
	post(l.T, l.plantURL+"/invoke", `{"boxId":"plant","capabilityId":"`+capability+`","value":`+value+`}`)
}

// post returns the answer to a request that has to succeed.
func post(t *testing.T, url, body string) string {
	t.Helper()
	var answer jsontext.Value
	must(t, link.Client{}.Call(t.Context(), patience, url, jsontext.Value(body), &answer))
	return string(answer)
}
