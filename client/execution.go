package client

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

func executionPath(id string) string { return "/v1/executions/" + segment(id) }

// Status returns where a run stands.
func (c *Client) Status(ctx context.Context, id string) (*execution.Status, error) {
	return c.status(ctx, get(executionPath(id)))
}

func (c *Client) status(ctx context.Context, r call) (*execution.Status, error) {
	body, err := c.do(ctx, r)
	if err != nil {
		return nil, err
	}
	return decodeStatus(c.base+r.path, body)
}

// decodeStatus keeps some other server's cheerful 200 from passing for a stop.
func decodeStatus(name string, body []byte) (*execution.Status, error) {
	doc, err := document.Parse(name, body)
	if err != nil {
		return nil, err
	}
	var status execution.Status
	if err := doc.Decode(&status); err != nil {
		return nil, err
	}
	if status.ID == "" || status.State == "" {
		return nil, new(doc.Problem("", "the reply is not an ExecutionStatus"))
	}
	return &status, nil
}

// Stop asks for a run to end safely, and returns when the executor has taken
// that up. The reason may be empty. A stop needs no token, and is repeated
// sooner than any other call, whatever Retry-After says. After an error, assume
// that the heat is still on.
func (c *Client) Stop(ctx context.Context, id, reason string) (*execution.Status, error) {
	r, err := postJSON(executionPath(id)+"/stop", execution.StopRequest{
		Core: document.CoreVersion, Kind: execution.KindStopRequest,
		Execution: strings.ToValidUTF8(id, "?"), RequestedBy: "client",
		Reason: document.Clip(strings.ToValidUTF8(reason, "?"), 300), // no reason is worth failing for
	})
	if err != nil {
		return nil, err
	}
	r.pace = urgent
	return c.status(ctx, r)
}

// StopAll is like [Client.Stop] for whatever is running. The status is nil if
// nothing is. Hub only.
func (c *Client) StopAll(ctx context.Context) (*execution.Status, error) {
	r := post("/v1/stop", nil)
	r.pace = urgent
	body, err := c.do(ctx, r)
	if err != nil || body == nil {
		return nil, err
	}
	return decodeStatus(c.base+r.path, body)
}

// Pause asks a running execution to wait until it is resumed. Hub only.
func (c *Client) Pause(ctx context.Context, id string) (*execution.Status, error) {
	return c.status(ctx, post(executionPath(id)+"/pause", nil))
}

// An Answer is a person's reply to a run that is waiting.
type Answer bool

// The answers.
const (
	Yes Answer = true
	// No also stands for "not yet". Hub only.
	No Answer = false
)

// A Reading is what a person measured, for a question that asks for that. Unit
// is "degC" or "degF" for a temperature.
type Reading struct {
	Value float64 `json:"value"`
	Unit  string  `json:"unit,omitzero"`
}

// Resume continues a paused run, or answers what it asks of a person. The seq is
// that of the status which the person saw: if the run has moved on since, the
// error is a [Problem] with status 412, and nothing has been confirmed. A yes
// takes one reading for each of the question's measures, if it has any.
func (c *Client) Resume(ctx context.Context, id string, seq int, answer Answer, readings ...Reading) (*execution.Status, error) {
	var body []byte
	if len(readings) > 0 {
		var err error
		if body, err = json.Marshal(map[string][]Reading{"readings": readings}); err != nil {
			return nil, err
		}
	}
	if answer == No {
		// Core's resume has no body, so an executor that knows only Core would take
		// this for a yes. A hub shows itself by what it adds to a status.
		status, err := c.Status(ctx, id)
		if err != nil {
			return nil, err
		}
		if status.Extensions["x-hub-recipe"] == nil {
			return nil, fmt.Errorf("%w: this executor would take a no for a yes; stop the run, or resume it when it is ready", errors.ErrUnsupported)
		}
		body = []byte(`{"confirm":false}`)
	}
	r := post(executionPath(id)+"/resume", body)
	r.header.Set("If-Match", `"`+strconv.Itoa(seq)+`"`)
	return c.status(ctx, r)
}

// Log returns what happened in a run. Until the run has ended, and for one that
// was refused, the error is a [Problem] with status 404.
func (c *Client) Log(ctx context.Context, id string) (*execution.Log, error) {
	return fetch[execution.Log](ctx, c, get(executionPath(id)+"/log"))
}

const maxLedger = 64 << 20

// Ledger returns a run's signed events and checkpoints as they were sent,
// unverified. Hub only.
func (c *Client) Ledger(ctx context.Context, id string) ([]byte, error) {
	r := get(executionPath(id) + "/ledger")
	r.limit = maxLedger
	return c.do(ctx, r)
}

// List yields the runs in a state, or all of them for "", newest first. It
// fetches each page when it is reached, and ends after an error. Hub only.
func (c *Client) List(ctx context.Context, state execution.State) iter.Seq2[*execution.Status, error] {
	type page struct {
		Executions []execution.Status `json:"executions"`
		Next       string             `json:"next"`
	}
	return func(yield func(*execution.Status, error) bool) {
		seen := map[string]bool{}
		for cursor := ""; !seen[cursor]; {
			seen[cursor] = true
			p, err := fetch[page](ctx, c, get("/v1/executions"+query("state", string(state), "cursor", cursor)))
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range p.Executions {
				if !yield(&p.Executions[i], nil) {
					return
				}
			}
			if cursor = p.Next; cursor == "" {
				return
			}
		}
		yield(nil, errors.New("the executor's pages go round in a circle"))
	}
}

// query writes the pairs of name and value whose value is not empty.
func query(pairs ...string) string {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSuffix("?"+values.Encode(), "?")
}
