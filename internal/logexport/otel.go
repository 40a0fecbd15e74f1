package logexport

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

// These types are the little of OTLP/JSON that a run needs. OpenTelemetry's own
// would bring protobuf and more into the program.
type (
	traces struct {
		ResourceSpans []resourceSpans `json:"resourceSpans"`
	}
	resourceSpans struct {
		Resource   resource     `json:"resource"`
		ScopeSpans []scopeSpans `json:"scopeSpans"`
	}
	resource struct {
		Attributes []attribute `json:"attributes"`
	}
	scopeSpans struct {
		Scope scope  `json:"scope"`
		Spans []span `json:"spans"`
	}
	scope struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	span struct {
		TraceID    string      `json:"traceId"`
		SpanID     string      `json:"spanId"`
		Parent     string      `json:"parentSpanId,omitzero"`
		Name       string      `json:"name"`
		Kind       int         `json:"kind"`
		Start      int64       `json:"startTimeUnixNano,string"`
		End        int64       `json:"endTimeUnixNano,string"`
		Attributes []attribute `json:"attributes"`
		Events     []spanEvent `json:"events,omitzero"`
		Status     spanStatus  `json:"status"`
	}
	spanEvent struct {
		Time       int64       `json:"timeUnixNano,string"`
		Name       string      `json:"name"`
		Attributes []attribute `json:"attributes"`
	}
	spanStatus struct {
		Code int `json:"code"`
	}
	attribute struct {
		Key   string   `json:"key"`
		Value anyValue `json:"value"`
	}
	anyValue struct {
		String *string  `json:"stringValue,omitzero"`
		Bool   *bool    `json:"boolValue,omitzero"`
		Double *float64 `json:"doubleValue,omitzero"`
	}
)

const (
	kindInternal          = 1
	statusOK, statusError = 1, 2
	traceIDSize           = 16
	spanIDSize            = 8
)

func text(key, v string) attribute           { return attribute{key, anyValue{String: &v}} }
func flag(key string, v bool) attribute      { return attribute{key, anyValue{Bool: &v}} }
func number(key string, v float64) attribute { return attribute{key, anyValue{Double: &v}} }

func statusOf(ok bool) spanStatus {
	if ok {
		return spanStatus{statusOK}
	}
	return spanStatus{statusError}
}

func idOf(name string, size int) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%x", sum[:size])
}

// Trace returns the run as OTLP/JSON, on one line, which is how a collector reads files.
func (run *Run) Trace() ([]byte, error) {
	root := run.rootSpan()
	spans := []span{root}
	tries := map[string]int{":root": 1}
	reached := run.start
	for _, s := range run.steps {
		child := span{
			TraceID: root.TraceID, SpanID: idOf(run.ID+s.node, spanIDSize), Parent: root.SpanID, Name: s.op, Kind: kindInternal, Status: statusOf(s.envelopeOK),
			Attributes: []attribute{text("cookwala.node", s.node), text("cookwala.verified_by", string(s.verifiedBy)), flag("cookwala.envelope_ok", s.envelopeOK)},
		}
		// A step that is done again would otherwise have the id of its first try.
		if tries[s.node]++; tries[s.node] > 1 {
			child.SpanID = idOf(fmt.Sprintf("%d:%s%s", tries[s.node], run.ID, s.node), spanIDSize)
		}
		if s.deviation != "" {
			child.Attributes = append(child.Attributes, text("cookwala.deviation", string(s.deviation)))
		}
		reached = child.place(s.period, reached)
		spans = append(spans, child)
	}
	line, err := json.Marshal(traces{[]resourceSpans{{
		resource{[]attribute{text("service.name", "cookwala-executor"), text("cookwala.core", document.CoreVersion)}},
		[]scopeSpans{{scope{"cookwala", document.CoreVersion}, spans}},
	}}})
	return append(line, '\n'), err
}

func (run *Run) rootSpan() span {
	root := span{
		TraceID: idOf(run.ID, traceIDSize), SpanID: idOf(run.ID+":root", spanIDSize), Name: "cook " + run.dish, Kind: kindInternal,
		Status: statusOf(run.outcome == execution.OutcomeServed || run.outcome == execution.OutcomePartial),
		Attributes: []attribute{
			text("cookwala.recipe", run.recipe), text("cookwala.recipe_hash", run.recipeHash),
			text("cookwala.outcome", string(run.outcome)), text("cookwala.device.model", run.device.Model),
			number("cookwala.human_interventions", float64(run.interventions)), number("cookwala.safety_events", float64(len(run.events))),
		},
	}
	if run.energyKwh != nil {
		root.Attributes = append(root.Attributes, number("cookwala.energy_kwh", *run.energyKwh))
	}
	if run.simulated {
		root.Attributes = append(root.Attributes, flag("cookwala.simulated", true))
	}
	if run.unmeasured {
		root.Attributes = append(root.Attributes, text("cookwala.envelopes", notMeasured))
	}
	for _, e := range run.events {
		root.Events = append(root.Events, spanEvent{e.at.UnixNano(), "cookwala.safety.limit_fired", []attribute{text("limit", e.limit), text("action", e.action)}})
	}
	root.place(run.period, run.start)
	if run.end.IsZero() { // it lasted at least until the last thing that it tells of
		for _, s := range run.steps {
			for _, t := range []time.Time{s.start, s.end} {
				if !t.IsZero() {
					root.End = max(root.End, t.UnixNano())
				}
			}
		}
		for _, e := range root.Events {
			root.End = max(root.End, e.Time)
		}
	}
	return root
}

// place sets the times and returns the end. A span must have both, so one that
// lacks either is marked and has no length: at the time it has, or else at reached.
func (s *span) place(p period, reached time.Time) time.Time {
	if p.start.IsZero() || p.end.IsZero() {
		s.Attributes = append(s.Attributes, flag("cookwala.duration_unknown", true))
		for _, t := range []time.Time{p.start, p.end} {
			if !t.IsZero() {
				reached = t
			}
		}
		p = period{reached, reached}
	}
	s.Start, s.End = p.start.UnixNano(), p.end.UnixNano()
	return p.end
}
