package hub

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/recipe"
)

// A Trace is the steps that a run has begun, in their order. Its times are
// seconds from the start, by the kitchen's clock.
type Trace struct {
	Steps []TraceStep `json:"steps"`
}

// A TraceStep has the temperatures of one step's medium, if it has a band.
type TraceStep struct {
	Node   string        `json:"node"`
	From   float64       `json:"from"`
	To     float64       `json:"to"`
	Medium recipe.Medium `json:"medium,omitzero"`
	Band   *recipe.Band  `json:"band,omitzero"`
	// LimitC is the lowest safety limit on the medium.
	LimitC *float64 `json:"limitC,omitzero"`
	// Estimated says that some of the temperatures came from a model.
	Estimated bool `json:"estimated,omitzero"`
	// Points are thinned as a step goes on, each time keeping the hotter of two.
	Points []recipe.TracePoint `json:"points,omitzero"`
}

// Trace returns an execution's. After a crash it ends with the last whole step.
func (h *Hub) Trace(ctx context.Context, id string) (*Trace, error) {
	if r := h.runs.find(id); r != nil {
		return r.trace.Load(), nil
	}
	if _, err := h.Execution(ctx, id); err != nil {
		return nil, err
	}
	trace := new(Trace)
	data, err := h.Store.Trace(ctx, id)
	if data != nil {
		err = json.Unmarshal(data, trace)
	}
	return trace, err
}

const mostPoints = 120

// A tracer lives in the control loop. What it has published, it never changes.
type tracer struct {
	step   *execution.Step
	ended  []TraceStep
	latest TraceStep
	// A point is the hottest reading in a stretch of this length.
	every, due time.Duration
	hottest    *recipe.TracePoint
}

func (t *tracer) follow(r *run, p *cook.Progress) {
	if p.Step == nil {
		return
	}
	now := math.Round(p.Elapsed.Seconds())
	if p.Step != t.step {
		if t.step != nil {
			t.addPoint()
			t.latest.To = now
			t.ended = append(t.ended, t.latest)
		}
		t.begin(r.job, p)
	}
	if tempC := math.Round(10*p.TempC) / 10; p.Known && math.Abs(tempC) < 1e4 && (t.hottest == nil || tempC >= t.hottest.TempC) {
		t.hottest, t.latest.Estimated = &recipe.TracePoint{T: now, TempC: tempC}, t.latest.Estimated || p.Estimated
	}
	if p.Elapsed >= t.due || p.CutOff || p.State.Final() {
		t.addPoint()
		t.latest.To, t.due = now, p.Elapsed+t.every
		r.trace.Store(&Trace{Steps: append(slices.Clip(t.ended), t.latest)})
	}
}

func (t *tracer) begin(job *cook.Job, p *cook.Progress) {
	m := &p.Step.Method
	t.step, t.every, t.due = p.Step, 2*time.Second, p.Elapsed
	t.latest = TraceStep{Node: p.Step.Node, From: math.Round(p.Elapsed.Seconds()), Medium: m.Medium, Band: m.Band}
	limits := append(device.Enforced(job.Order.Limits...), m.Limits...)
	if maxC, id := device.Lowest(limits, device.LimitMaxTemp, p.Step.Op, m.Medium); id != "" && m.Band != nil {
		t.latest.LimitC = &maxC
	}
}

func (t *tracer) addPoint() {
	if t.hottest == nil {
		return
	}
	t.latest.Points, t.hottest = append(t.latest.Points, *t.hottest), nil
	points := t.latest.Points
	if len(points) < mostPoints {
		return
	}
	t.latest.Points, t.every = nil, 2*t.every
	for pair := range slices.Chunk(points, 2) {
		t.latest.Points = append(t.latest.Points, slices.MaxFunc(pair, func(a, b recipe.TracePoint) int { return cmp.Compare(a.TempC, b.TempC) }))
	}
}
