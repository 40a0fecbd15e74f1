package patchpanel

import (
	"net/http"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
)

// ID is the box that the panel is to a gateway.
const ID = "patch-panel"

// Skip is the capability that moves the clock of every wired box ahead.
func Skip() hwlab.Capability {
	return hwlab.Capability{
		Binding: hwlab.Binding{ResourceID: ID + ".simulator", CapabilityID: "clock.skip"},
		Signal:  hwlab.Signal{Direction: hwlab.Output, ValueType: hwlab.Number, Unit: "ms", Constraints: hwlab.Between(0, float64(hwlab.MillisOf(hwlab.LongestSkip)))},
		Mutates: true,
	}
}

// Report describes the panel as a box with no ports.
func (p *Panel) Report() *hwlab.Report {
	r := &hwlab.Report{
		BoxID: ID, Simulated: true, Propagation: hwlab.PatchPanelOnly(),
		Resources: []hwlab.Resource{{ResourceID: Skip().ResourceID, Kind: hwlab.SimulatorEndpoint, State: hwlab.Available}},
	}
	if p.speed != 1 {
		r.Speed, r.Capabilities = new(p.speed), []hwlab.Capability{Skip()}
	}
	return r
}

// Handler serves the panel.
func (p *Panel) Handler() http.Handler {
	set := func(state WireState) link.Route {
		return func(r *http.Request) (any, error) { return p.Set(r.Context(), r.PathValue("id"), Fault{State: state}) }
	}
	return link.Routes{
		"GET /capabilities":        func(*http.Request) (any, error) { return p.Report(), nil },
		"POST /invoke":             link.Taking(p.invoke),
		"GET /wires":               func(*http.Request) (any, error) { return map[string][]Wire{"wires": p.Wires()}, nil },
		"POST /wires":              link.Taking(func(r *http.Request, w Wire) (any, error) { return p.Connect(r.Context(), w) }),
		"DELETE /wires/{id}":       func(r *http.Request) (any, error) { return p.Remove(r.Context(), r.PathValue("id")) },
		"POST /wires/{id}/cut":     set(Cut),
		"POST /wires/{id}/freeze":  set(Frozen),
		"POST /wires/{id}/restore": set(Connected),
		"POST /wires/{id}/delay": link.Taking(func(r *http.Request, f Fault) (any, error) {
			return p.Set(r.Context(), r.PathValue("id"), Fault{Delayed, f.DelayMs})
		}),
	}.Handler()
}

func (p *Panel) invoke(r *http.Request, in hwlab.Invocation) (any, error) {
	skip := Skip()
	if p.speed == 1 || in.Binding != skip.Binding {
		return nil, hwlab.Refuse(hwlab.Unknown, "the panel has only %s of %s, and that only if it was started with --speed", skip.CapabilityID, skip.ResourceID)
	}
	if err := skip.Check(skip.CapabilityID, in.Value); err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.round(r.Context(), hwlab.Millis(in.Value.(float64)).Duration())
	return hwlab.Outcome{BoxID: ID, Now: p.clock.Now()}, nil
}
