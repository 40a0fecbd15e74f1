package client

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

// members are those of a request, each as it was written.
type members map[string]document.Raw

// A StartOption adds to a request.
type StartOption func(members)

// UnderMandate sends a mandate byte for byte. Prefer it to the request's Mandate
// field: a struct drops empty members, and the signature covers them.
func UnderMandate(mandate *document.Document) StartOption {
	return func(m members) { m["mandate"] = mandate.Bytes() }
}

// HumanPresent tells a hub that a person is within reach. Only a simulated
// device takes a request's word for that.
func HumanPresent() StartOption {
	return func(m members) { m["x-hub-human-present"] = document.Raw("true") }
}

// OnDevice names the one of a hub's devices that is to cook.
func OnDevice(id string) StartOption {
	return func(m members) { m["x-hub-device"] = quote(strings.ToValidUTF8(id, "?")) }
}

// Start asks for a recipe to be cooked. Core, Kind, ID and IdempotencyKey are
// filled in if empty; set the last two to repeat a start after your own program
// restarts. A refusal is a status whose State is [execution.Refused].
func (c *Client) Start(ctx context.Context, request execution.Request, options ...StartOption) (*execution.Status, error) {
	doc, err := document.Of("request", request)
	if err != nil {
		return nil, err
	}
	return c.StartDocument(ctx, doc, options...)
}

// StartDocument is like [Client.Start] for a request that is already written.
// Each member, its mandate included, is sent as it stands.
func (c *Client) StartDocument(ctx context.Context, request *document.Document, options ...StartOption) (*execution.Status, error) {
	var m members
	if json.Unmarshal(request.Bytes(), &m) != nil || m == nil {
		return nil, new(request.Problem("", "a request is a JSON object"))
	}
	for _, option := range options {
		option(m)
	}
	m.fill("core", document.CoreVersion)
	m.fill("kind", execution.KindRequest)
	id := m.fill("id", newID("ex"))
	key := m.fill("idempotencyKey", rand.Text())
	if strings.ContainsFunc(key, unfitForHeader) {
		return nil, new(request.Problem("/idempotencyKey", "a key travels in a header, so it is printable ASCII without spaces"))
	}

	r := post("/v1/executions", m.object())
	r.header.Set("Idempotency-Key", key)
	status, err := c.status(ctx, r)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", document.Printable(id), err)
	}
	return status, nil
}

// fill sets a string that is absent or empty, and returns what the member then holds.
func (m members) fill(name, value string) string {
	if raw, ok := m[name]; !ok || string(raw) == `""` {
		m[name] = quote(value)
	}
	_ = json.Unmarshal(m[name], &value) // another type is for the executor to refuse
	return value
}

// object joins the members by hand, since an encoder would respell their values.
func (m members) object() []byte {
	text := []byte{'{'}
	for i, name := range slices.Sorted(maps.Keys(m)) {
		if i > 0 {
			text = append(text, ',')
		}
		text = fmt.Appendf(text, "%s:%s", quote(name), []byte(m[name]))
	}
	return append(text, '}')
}

func quote(s string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, s) // s is ours or was parsed, so it is UTF-8
	return quoted
}
