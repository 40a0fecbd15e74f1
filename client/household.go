package client

import (
	"context"
	"net/http"

	"github.com/cookwala/cookwala/document"
)

// Household calls a hub's household API at a path below /cookwala/household, such
// as "/context". The body may be nil, and so is the reply if it is empty. Like
// every call, it is tried again under one idempotency key.
func (c *Client) Household(ctx context.Context, method, path string, body []byte) (*document.Document, error) {
	r := get("/cookwala/household" + path)
	if method != http.MethodGet {
		r = post(r.path, body)
		r.method = method
	}
	reply, err := c.do(ctx, r)
	if err != nil || len(reply) == 0 {
		return nil, err
	}
	return document.Parse(c.base+r.path, reply)
}
