// Package patchpanel owns the wires between boxes. It carries each output to
// the input that it is wired to, and can cut, delay or freeze a wire.
package patchpanel

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/link"
)

const (
	// Period is the time between two rounds of the boxes.
	Period = 50 * time.Millisecond
	// patience keeps a box that hangs from using up the leases of the others.
	patience = 200 * time.Millisecond
)

// A Panel is safe for concurrent use.
type Panel struct {
	client link.Client
	speed  float64

	// mu is held for a whole round, so that a skip reaches every box before any other visit.
	mu    sync.Mutex
	clock hwlab.Clock
	wires []*wire
	// leads is how far at least the clock of the box at each URL is ahead of the panel's.
	leads map[string]time.Duration
}

// New returns a panel with no wires. It shows the boxes its key, if it has one.
// At any speed but 1 it lets a controller skip the bench's clock.
func New(client link.Client, key string, speed float64) *Panel {
	if key != "" {
		client.Header = http.Header{"Authorization": {"Bearer " + key}}
	}
	return &Panel{client: client, speed: speed, clock: hwlab.NewClock(), leads: map[string]time.Duration{}}
}

// Run carries signals until ctx is done.
func (p *Panel) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(Period):
			p.mu.Lock()
			p.round(ctx, 0)
			p.mu.Unlock()
		}
	}
}

// round visits the boxes there and back, so that a signal crosses either way.
// The clocks skip at the turn: what was ordered before then holds for the time
// skipped, and what is measured after it is fresh.
func (p *Panel) round(ctx context.Context, skip time.Duration) {
	ctx = context.WithoutCancel(ctx) // a caller that leaves must not part the clocks
	for _, w := range p.wires {
		w.Trouble = ""
	}
	boxes := p.boxes()
	for _, url := range boxes {
		p.visit(ctx, url, 0)
	}
	p.clock.Skip(skip)
	for _, url := range slices.Backward(boxes) {
		p.visit(ctx, url, skip)
	}
}

// boxes lists the URLs that have a wire.
func (p *Panel) boxes() (urls []string) {
	for _, w := range p.wires {
		for _, url := range []string{w.From.URL, w.To.URL} {
			if !slices.Contains(urls, url) {
				urls = append(urls, url)
			}
		}
	}
	return urls
}

// visit hands a box what has reached its inputs, and puts its outputs on their wires.
func (p *Panel) visit(ctx context.Context, url string, skip time.Duration) {
	now, delivery := p.clock.Now(), hwlab.Delivery{Writes: []hwlab.Reading{}, SkipMs: hwlab.MillisOf(skip)}
	if lead, known := p.leads[url]; known {
		delivery.At = now.Add(lead)
	}
	for _, w := range p.wires {
		if w.To.URL == url {
			delivery.Writes = w.arrivals(now, delivery.Writes)
		}
	}
	var receipt hwlab.Receipt
	err := p.client.Call(ctx, patience, url+"/internal/ports/write", delivery, &receipt)
	if !receipt.Now.IsZero() {
		p.leads[url] = receipt.Now.Sub(p.clock.Now())
	}
	for _, w := range p.wires {
		if err != nil && (w.From.URL == url || w.To.URL == url) {
			w.Trouble = err.Error()
		}
		if i := slices.IndexFunc(receipt.Outputs, func(r hwlab.Reading) bool { return r.Port == w.From.Port }); i >= 0 && w.From.URL == url {
			w.send(now, receipt.Outputs[i]) // dated from before the call, so that no lease grows on the way
		}
	}
}

// Connect lays a wire, if the ports at its ends suit each other.
func (p *Panel) Connect(ctx context.Context, w Wire) (Wire, error) {
	from, err := p.examine(ctx, "from", &w.From)
	if err != nil {
		return w, err
	}
	to, err := p.examine(ctx, "to", &w.To)
	if err != nil {
		return w, err
	}
	if w.WireID == "" {
		w.WireID = fmt.Sprintf("%s.%s-%s.%s", w.From.BoxID, w.From.Port, w.To.BoxID, w.To.Port)
	}
	if err := w.check(from, to); err != nil {
		return w, err
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.wires) >= mostWires {
		return w, hwlab.Refuse(hwlab.Taken, "the panel has its limit of %d wires", mostWires)
	}
	for _, other := range p.wires {
		if err := w.clash(&other.Wire); err != nil {
			return w, err
		}
	}
	w.Fault = Fault{State: Connected}
	laid := &wire{Wire: w}
	p.wires = append(p.wires, laid)
	p.round(ctx, 0)
	return laid.Wire, nil
}

func (p *Panel) examine(ctx context.Context, member string, end *End) (*hwlab.Port, error) {
	var err error
	if end.URL, err = link.LocalURL(end.URL); err != nil {
		return nil, fmt.Errorf("%s.url: %w", member, err)
	}
	var report hwlab.Report
	if err := p.client.Call(ctx, 2*time.Second, end.URL+"/capabilities", nil, &report); err != nil {
		return nil, err
	}
	end.BoxID = report.BoxID
	if port := report.Port(end.Port); port != nil {
		return port, nil
	}
	return nil, hwlab.Refuse(hwlab.Unknown, "%s.port: the box at %s has no port %.40q", member, end.URL, end.Port)
}

// Wires lists the wires in the order in which they were laid.
func (p *Panel) Wires() []Wire {
	p.mu.Lock()
	defer p.mu.Unlock()
	wires := make([]Wire, len(p.wires))
	for i, w := range p.wires {
		wires[i] = w.Wire
	}
	return wires
}

// Set puts a fault on a wire, or mends it. It has taken effect when Set returns.
func (p *Panel) Set(ctx context.Context, id string, fault Fault) (Wire, error) {
	return p.change(ctx, id, fault, false)
}

// Remove cuts a wire and forgets it.
func (p *Panel) Remove(ctx context.Context, id string) (Wire, error) {
	return p.change(ctx, id, Fault{State: Cut}, true)
}

func (p *Panel) change(ctx context.Context, id string, fault Fault, remove bool) (Wire, error) {
	if err := fault.check(); err != nil {
		return Wire{}, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.wires, func(w *wire) bool { return w.WireID == id })
	if i < 0 {
		return Wire{}, hwlab.Refuse(hwlab.Unknown, "there is no wire %.100q; see GET /wires", id)
	}
	w := p.wires[i]
	w.Fault, w.parcels = fault, nil
	if p.round(ctx, 0); remove {
		p.wires = slices.Delete(p.wires, i, i+1)
		maps.DeleteFunc(p.leads, func(url string, _ time.Duration) bool { return !slices.Contains(p.boxes(), url) })
	}
	return w.Wire, nil
}
