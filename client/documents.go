package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

// Capabilities returns the manifest of the executor's device.
func (c *Client) Capabilities(ctx context.Context) (*device.Capabilities, error) {
	return fetch[device.Capabilities](ctx, c, get("/v1/capabilities"))
}

// CapabilitiesDocument is like [Client.Capabilities], but returns the manifest as it was sent.
func (c *Client) CapabilitiesDocument(ctx context.Context) (*document.Document, error) {
	return c.document(ctx, get("/v1/capabilities"))
}

// SafetyLimits returns the limits that the executor enforces.
func (c *Client) SafetyLimits(ctx context.Context) (*device.Limits, error) {
	return fetch[device.Limits](ctx, c, get("/v1/safety-limits"))
}

// Recipe returns the recipe that a hub holds under a name such as "tomato-soup".
// Hub only.
func (c *Client) Recipe(ctx context.Context, name string) (*document.Document, error) {
	return c.document(ctx, get("/v1/tools/recipes/"+segment(name)))
}

// LogDocument is like [Client.Log], but returns the log as it was sent, which is
// what its hash and its signature cover.
func (c *Client) LogDocument(ctx context.Context, id string) (*document.Document, error) {
	return c.document(ctx, get(executionPath(id)+"/log"))
}

// RegisterDevice gives a hub a capability manifest. Hub only.
func (c *Client) RegisterDevice(ctx context.Context, manifest *document.Document) error {
	_, err := c.do(ctx, post("/v1/devices", manifest.Bytes()))
	return err
}

// Recalls returns the recalls issued since a time, or all of them for the zero
// time, oldest first. They are documents so that their signatures can be
// verified, which this does not do. Each decodes into an [execution.Recall].
func (c *Client) Recalls(ctx context.Context, since time.Time) ([]*document.Document, error) {
	var from document.Timestamp
	if !since.IsZero() {
		from = document.TimestampOf(since)
	}
	feed, err := fetch[[]document.Raw](ctx, c, get("/v1/recalls"+query("since", string(from))))
	if err != nil {
		return nil, err
	}
	recalls := make([]*document.Document, len(*feed))
	for i, raw := range *feed {
		if recalls[i], err = document.Parse("recall", raw); err != nil {
			return nil, err
		}
	}
	return recalls, nil
}

// SendRecall gives a hub a signed recall. Hub only.
func (c *Client) SendRecall(ctx context.Context, recall *document.Document) error {
	_, err := c.do(ctx, post("/v1/recalls", recall.Bytes()))
	return err
}

// ReportIncident submits a report. Core, Kind and ID are filled in if empty. The
// token is left out, since it would say who is reporting.
func (c *Client) ReportIncident(ctx context.Context, report execution.IncidentReport) error {
	report.Core = cmp.Or(report.Core, document.CoreVersion)
	report.Kind = cmp.Or(report.Kind, execution.KindIncidentReport)
	report.ID = cmp.Or(report.ID, newID("incident"))
	r, err := postJSON("/v1/incidents", report)
	if err != nil {
		return err
	}
	anonymous := *c
	anonymous.token = ""
	_, err = anonymous.do(ctx, r)
	return err
}

// newID is short enough to type, with 60 random bits.
func newID(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:12]) }
