package client

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/cookwala/cookwala/document"
)

// A Request is for a route that has no method of its own here.
type Request struct {
	// Path begins with a slash, is escaped, and may have a query.
	Method, Path string
	// Key is the idempotency key of all but a GET. One is made if it is empty.
	Key string
	// Body is JSON, or nil.
	Body []byte
}

// Do makes a request, and like every call tries it again under one idempotency
// key. The reply is nil if it is empty.
func (c *Client) Do(ctx context.Context, request Request) (*document.Document, error) {
	if !strings.HasPrefix(request.Path, "/") { // it would run on into the host's name
		return nil, errors.New("a request's path begins with a slash")
	}
	r := get(request.Path)
	if request.Method != http.MethodGet {
		r = post(request.Path, request.Body)
		r.method = request.Method
	}
	if request.Key != "" {
		r.header.Set("Idempotency-Key", request.Key)
	}
	reply, err := c.do(ctx, r)
	if err != nil || len(reply) == 0 {
		return nil, err
	}
	return document.Parse(c.base+r.path, reply)
}

// Household is [Client.Do] at a path below /cookwala/household, such as "/context".
func (c *Client) Household(ctx context.Context, method, path string, body []byte) (*document.Document, error) {
	return c.Do(ctx, Request{Method: method, Path: "/cookwala/household" + path, Body: body})
}
