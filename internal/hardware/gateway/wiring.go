// Package gateway is an appliance made of the ports of a box, which it reaches
// through a gateway of the box model.
package gateway

import (
	"net/url"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/hardware"
	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// Kind is that of this package's wiring files.
const Kind = "gateway"

// Wiring says what each capability of a box is connected to.
type Wiring struct {
	Kind    string `json:"kind"`
	ID      string `json:"id"`
	Name    string `json:"name,omitzero"`
	Gateway string `json:"gateway"`
	// Cooker is the box whose report describes the heater, the pot and the probe.
	Cooker string `json:"cooker"`
	// Heater gives full power at the top of its range, and none at 0.
	Heater hwlab.Binding `json:"heater"`
	// CutOff is true to close the master switch, so that a dropped output opens it.
	CutOff hwlab.Binding `json:"cutOff"`
	Probe  Probe         `json:"probe"`
	// StopButton is true while it is pressed.
	StopButton *hwlab.Binding `json:"stopButton,omitzero"`
	Stirrer    *Stirrer       `json:"stirrer,omitzero"`
	// Clock skips the time of a simulated bench, if the bench offers that.
	Clock *hwlab.Binding `json:"clock,omitzero"`
}

// A Probe reads °C once its value is multiplied by Scale, if there is one, and Offset is added.
type Probe struct {
	hwlab.Binding
	Scale  float64 `json:"scale,omitzero"`
	Offset float64 `json:"offset,omitzero"`
}

// A Stirrer turns at Hz during the operations that are listed.
type Stirrer struct {
	hwlab.Binding
	Hz  float64  `json:"hz"`
	Ops []string `json:"ops"`
}

// A use is one binding of a wiring, and what it has to be.
type use struct {
	member string
	hwlab.Binding
	valueType hwlab.ValueType
	writes    bool
}

func (w *Wiring) uses() []use {
	uses := []use{{"heater", w.Heater, hwlab.Number, true}, {"cutOff", w.CutOff, hwlab.Boolean, true}, {"probe", w.Probe.Binding, hwlab.Number, false}}
	if w.StopButton != nil {
		uses = append(uses, use{"stopButton", *w.StopButton, hwlab.Boolean, false})
	}
	if w.Stirrer != nil {
		uses = append(uses, use{"stirrer", w.Stirrer.Binding, hwlab.Number, true})
	}
	return uses
}

func readWiring(doc *document.Document) (*Wiring, error) {
	w, err := hardware.DecodeWiring[Wiring](doc)
	if err != nil {
		return nil, err
	}
	problem := func(pointer, message string) error { return new(doc.Problem(pointer, message)) }
	w.Gateway = strings.TrimSuffix(w.Gateway, "/")
	switch u, err := url.Parse(w.Gateway); {
	case w.Kind != Kind:
		return nil, problem("/kind", `"kind" has to be "gateway"`)
	case hwlab.CheckID("", w.ID) != nil:
		return nil, problem("/id", `"id" has to name the device in letters, digits and . _ -, such as "bench"`)
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || u.RawQuery != "":
		return nil, problem("/gateway", `"gateway" has to be an address such as http://127.0.0.1:7890`)
	case w.Cooker == "":
		return nil, problem("/cooker", `"cooker" has to be the id of the box that reports the heater and the pot`)
	case w.Stirrer != nil && w.Stirrer.Hz <= 0:
		return nil, problem("/stirrer/hz", `"hz" has to be over 0`)
	}
	seen := map[hwlab.Binding]string{}
	for _, u := range w.uses() {
		if u.ResourceID == "" || u.CapabilityID == "" {
			return nil, problem("/"+u.member, `"`+u.member+`" needs a "resourceId" and a "capabilityId" from the gateway's GET /capabilities`)
		}
		if other := seen[u.Binding]; other != "" {
			return nil, problem("/"+u.member, `"`+u.member+`" is the same capability as "`+other+`"; each needs its own`)
		}
		seen[u.Binding] = u.member
	}
	return w, nil
}
