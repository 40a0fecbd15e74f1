package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/peer"
)

// A Recall is what installing needs of one in a registry's feed. Its signature is not
// checked: it can only refuse, which the registry can do anyway by an entry's status.
type Recall struct {
	ID      string                   `json:"id"`
	Targets []execution.RecallTarget `json:"targets"`
	Action  execution.RecallAction   `json:"action"`
	Reason  string                   `json:"reason"`
	Detail  string                   `json:"detail"`
	// Entry is the NAME@VERSION that it was issued for.
	Entry string `json:"x-entry"`
}

// Covers reports whether it names a document.
func (r *Recall) Covers(id, hash string) bool {
	return (&execution.Recall{Targets: r.Targets}).Covers(id, hash)
}

// Recalls returns the registry's feed, which is empty if it has none.
func (c *Client) Recalls(ctx context.Context) (feed []Recall, err error) {
	reply, err := c.Do(ctx, peer.Request{Path: layout.RecallsPath, Limit: largestList})
	text := bytes.TrimSpace(bytes.TrimPrefix(reply.Body, []byte("\uFEFF")))
	switch {
	case isAbsent(err), bytes.HasPrefix(text, []byte("<")): // some hosts have one page for every path
		return nil, nil
	case err != nil:
		return nil, err
	}
	if err := json.Unmarshal(text, &feed); err != nil {
		return nil, fmt.Errorf("%s%s: this is not an array of recalls: %s", c, layout.RecallsPath, document.Printable(document.Clip(err.Error(), 200)))
	}
	return feed, nil
}

// isAbsent reports whether an error is how a static host says that it has no such file.
func isAbsent(err error) bool {
	refusal, ok := errors.AsType[*peer.Refusal](err)
	return ok && slices.Contains([]int{http.StatusNotFound, http.StatusForbidden}, refusal.Status)
}
