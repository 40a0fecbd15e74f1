package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

const (
	mediaType = "application/vnd.cookwala+json"
	maxReply  = 8 << 20 // what a document may be
)

// A call is one request, however many times it is sent.
type call struct {
	method, path string
	header       http.Header
	body         []byte
	pace         pace
	limit        int64
}

func get(path string) call {
	header := http.Header{"Accept": {mediaType + ", application/json, application/problem+json"}}
	return call{method: http.MethodGet, path: path, header: header, pace: steady, limit: maxReply}
}

func post(path string, body []byte) call {
	r := get(path)
	r.method, r.body = http.MethodPost, body
	r.header.Set("Idempotency-Key", rand.Text())
	if body != nil {
		r.header.Set("Content-Type", mediaType)
	}
	return r
}

// segment makes an id one segment of a path. Escaping leaves dots alone, and a
// server would take "." or ".." for a move within the path.
func segment(id string) string {
	switch id {
	case ".":
		return "%2E"
	case "..":
		return "%2E%2E"
	}
	return url.PathEscape(id)
}

// do returns the body of the first successful reply, which is nil only for a 204.
func (c *Client) do(ctx context.Context, r call) (body []byte, err error) {
	err = c.retry(ctx, r.pace, func() error {
		ctx, cancel := context.WithTimeoutCause(ctx, r.pace.timeout, fmt.Errorf("timed out after %v", r.pace.timeout))
		defer cancel()
		reply, err := c.open(ctx, r)
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		if reply.StatusCode == http.StatusNoContent {
			body = nil
			return nil
		}
		if body, err = io.ReadAll(io.LimitReader(reply.Body, r.limit+1)); err != nil {
			return unreachable(err)
		}
		if int64(len(body)) > r.limit {
			return fmt.Errorf("the reply to %s is over the limit of %d MiB", r.path, r.limit>>20)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return body, nil
}

// open makes one attempt, and returns the reply if it is a success.
func (c *Client) open(ctx context.Context, r call) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, r.method, c.base+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.Header = r.header.Clone()
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, unreachable(cmp.Or(errors.Unwrap(err), err)) // less the method and URL
	}
	if resp.StatusCode/100 != 2 {
		defer resp.Body.Close()
		return nil, readProblem(resp)
	}
	return resp, nil
}

func (c *Client) document(ctx context.Context, r call) (*document.Document, error) {
	body, err := c.do(ctx, r)
	if err != nil {
		return nil, err
	}
	return document.Parse(c.base+r.path, body)
}

// fetch makes a call and decodes its reply.
func fetch[T any](ctx context.Context, c *Client, r call) (*T, error) {
	doc, err := c.document(ctx, r)
	if err != nil {
		return nil, err
	}
	var v T
	if err := doc.Decode(&v); err != nil {
		return nil, err
	}
	return &v, nil
}

func postJSON(path string, v any) (call, error) {
	body, err := json.Marshal(v, json.Deterministic(true))
	return post(path, body), err
}
