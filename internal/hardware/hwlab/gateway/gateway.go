// Package gateway keeps the directory of a bench's boxes, and passes each
// operation on to the box that it is for.
package gateway

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
)

const (
	// SilentFor is how long a box may say nothing before it is offline.
	SilentFor = 3 * link.Heartbeat
	mostBoxes = 64
	patience  = 2 * time.Second
	// via marks a forwarded call, lest a gateway that is registered as a box forward it for ever.
	via = "1.1 hwlab-gateway"
)

// A Gateway is safe for concurrent use.
type Gateway struct {
	client link.Client

	mu    sync.Mutex
	boxes map[string]*entry
}

type entry struct {
	hwlab.Report
	heard time.Time
}

func (e *entry) online() bool { return time.Since(e.heard) < SilentFor }

// New returns a gateway that knows no box.
func New(client link.Client) *Gateway {
	client.Header = http.Header{"Via": {via}}
	return &Gateway{client: client, boxes: map[string]*entry{}}
}

// Handler serves the gateway.
func (g *Gateway) Handler() http.Handler {
	return link.Routes{
		"GET /capabilities":         func(*http.Request) (any, error) { return g.directory(""), nil },
		"POST /register":            link.Taking(func(r *http.Request, box hwlab.Report) (any, error) { return g.register(r.Context(), box) }),
		"POST /capabilities/report": g.report,
		"POST /heartbeat":           link.Taking(func(_ *http.Request, box hwlab.Report) (any, error) { return g.heartbeat(box.BoxID) }),
		"POST /invoke":              link.Taking(g.forward),
	}.Handler()
}

// An acknowledgement tells a box how soon it has to speak again.
type acknowledgement struct {
	BoxID          string       `json:"boxId"`
	State          hwlab.State  `json:"state"`
	OfflineAfterMs hwlab.Millis `json:"offlineAfterMs"`
}

func acknowledge(id string) acknowledgement {
	return acknowledgement{id, hwlab.Available, hwlab.MillisOf(SilentFor)}
}

// register asks a box for its report, if all that it was given is an address.
func (g *Gateway) register(ctx context.Context, box hwlab.Report) (any, error) {
	address, err := link.LocalURL(box.URL)
	if box.URL != "" && err != nil {
		return nil, err
	}
	if id := box.BoxID; address != "" && len(box.Resources) == 0 {
		if err := g.client.Call(ctx, patience, address+"/capabilities", nil, &box); err != nil {
			return nil, err
		}
		if id != "" && box.BoxID != id {
			return nil, hwlab.Refuse(hwlab.Malformed, `the box at %s is %.100q, not %.100q; leave out "boxId", or start it with that --id`, address, box.BoxID, id)
		}
	}
	box.URL = address
	return g.record(box, true)
}

// report answers as GET /capabilities does, for one box if the body names one.
// A body that lists resources is that box's news, and is recorded first.
func (g *Gateway) report(r *http.Request) (any, error) {
	if r.ContentLength == 0 {
		return g.directory(""), nil
	}
	return link.Taking(func(_ *http.Request, box hwlab.Report) (any, error) {
		if box.Resources != nil || box.Capabilities != nil {
			if _, err := g.record(box, false); err != nil {
				return nil, err
			}
		}
		d := g.directory(box.BoxID)
		if box.BoxID != "" && d.Boxes == nil {
			return nil, unregistered(box.BoxID)
		}
		return d, nil
	})(r)
}

func (g *Gateway) record(box hwlab.Report, registering bool) (any, error) {
	if err := vet(&box); err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch old := g.boxes[box.BoxID]; {
	case old == nil && !registering:
		return nil, unregistered(box.BoxID)
	case !registering:
		box.URL = old.URL
	case old != nil && old.online() && old.URL != "" && old.URL != box.URL:
		return nil, hwlab.Refuse(hwlab.Taken, "box %s is already online at %s; give this one another id", box.BoxID, old.URL)
	}
	ids := map[string]bool{}
	for _, r := range box.Resources {
		ids[r.ResourceID] = true
	}
	for id, other := range g.boxes {
		i := slices.IndexFunc(other.Resources, func(r hwlab.Resource) bool { return ids[r.ResourceID] })
		if i >= 0 && id != box.BoxID {
			return nil, hwlab.Refuse(hwlab.Taken, "resource %s belongs to box %s", other.Resources[i].ResourceID, id)
		}
	}
	if g.boxes[box.BoxID] == nil && len(g.boxes) >= mostBoxes {
		if maps.DeleteFunc(g.boxes, func(_ string, e *entry) bool { return !e.online() }); len(g.boxes) >= mostBoxes {
			return nil, hwlab.Refuse(hwlab.Taken, "the gateway has its limit of %d boxes", mostBoxes)
		}
	}
	g.boxes[box.BoxID] = &entry{box, time.Now()}
	return acknowledge(box.BoxID), nil
}

func vet(box *hwlab.Report) error {
	if err := hwlab.CheckID(`"boxId"`, box.BoxID); err != nil {
		return err
	}
	for i := range box.Resources {
		r := &box.Resources[i]
		if err := hwlab.CheckID(`"resourceId"`, r.ResourceID); err != nil {
			return err
		}
		if r.State = cmp.Or(r.State, hwlab.Available); !r.State.Usable() && r.State != hwlab.Maintenance && r.State != hwlab.Offline {
			return hwlab.Refuse(hwlab.OutOfRange, "%s is %.40q, and the states are available, reserved, running, maintenance and offline", r.ResourceID, r.State)
		}
	}
	return nil
}

func unregistered(id string) error {
	return hwlab.Refuse(hwlab.Unknown, "unknown box %.100q; it has to POST /register first", id)
}

func (g *Gateway) heartbeat(id string) (any, error) {
	if err := hwlab.CheckID(`"boxId"`, id); err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.boxes[id] == nil {
		return nil, unregistered(id)
	}
	g.boxes[id].heard = time.Now()
	return acknowledge(id), nil
}

// directory has every box, or only the one that is named.
func (g *Gateway) directory(only string) hwlab.Directory {
	g.mu.Lock()
	defer g.mu.Unlock()
	var d hwlab.Directory
	for _, id := range slices.Sorted(maps.Keys(g.boxes)) {
		if only != "" && id != only {
			continue
		}
		box := g.boxes[id].Report
		if box.State = hwlab.Available; !g.boxes[id].online() {
			box.State, box.Resources = hwlab.Offline, slices.Clone(box.Resources)
			for i := range box.Resources {
				box.Resources[i].State = hwlab.Offline
			}
		}
		d.Boxes = append(d.Boxes, box)
		d.Resources, d.Capabilities = append(d.Resources, box.Resources...), append(d.Capabilities, box.Capabilities...)
	}
	return d
}

// An address is all that the gateway reads of an invocation.
type address struct {
	BoxID      string    `json:"boxId"`
	ResourceID string    `json:"resourceId"`
	Operations []address `json:"operations"`
}

func (g *Gateway) forward(r *http.Request, body jsontext.Value) (any, error) {
	var to address
	if json.Unmarshal(body, &to) != nil {
		return nil, hwlab.Refuse(hwlab.Malformed, `the body has to be an object with a "resourceId" or a "boxId" that is a string`)
	}
	if r.Header.Get("Via") == via {
		return nil, hwlab.Refuse(hwlab.Forbidden, "this is a gateway, which has been registered as a box")
	}
	if to.ResourceID == "" && len(to.Operations) > 0 {
		to.ResourceID = to.Operations[0].ResourceID
	}
	url, err := g.locate(to)
	if err != nil {
		return nil, err
	}
	var answer jsontext.Value
	err = g.client.Call(r.Context(), patience, url+"/invoke", body, &answer)
	return answer, err
}

func (g *Gateway) locate(to address) (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	box := g.boxes[to.BoxID]
	for _, e := range g.boxes {
		if to.BoxID == "" && e.Resource(to.ResourceID) != nil {
			box = e
		}
	}
	switch {
	case to.BoxID == "" && to.ResourceID == "":
		return "", hwlab.Refuse(hwlab.Malformed, `an operation needs a "resourceId" or a "boxId"`)
	case box == nil && to.BoxID != "":
		return "", unregistered(to.BoxID)
	case box == nil:
		return "", hwlab.Refuse(hwlab.Unknown, "no box has reported a resource %.100q; see GET /capabilities", to.ResourceID)
	case !box.online():
		return "", hwlab.Refuse(hwlab.Unreachable, "box %s is offline: it has been silent for %v", box.BoxID, time.Since(box.heard).Round(time.Second))
	case box.URL == "":
		return "", hwlab.Refuse(hwlab.Unreachable, `box %s registered with no "url"`, box.BoxID)
	}
	return box.URL, nil
}
