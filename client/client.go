// Package client drives a Cookwala executor over HTTP.
//
// Every call is safe to lose: after a network error, a 429 or a 5xx it is sent
// again under the same idempotency key, so a run starts once however many
// replies go missing. A refusal to cook is a status, not an error. An error is a
// *[Problem] if the executor answered, and wraps [ErrUnreachable] if it did not.
//
// Methods work with any executor of the Core API unless they say "hub only".
package client

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// A Client talks to one executor. It is safe for concurrent use.
type Client struct {
	base     string
	token    string
	http     http.Client
	retryFor time.Duration
}

// An Option configures a [Client].
type Option func(*Client)

// WithToken sends a bearer token with every call.
func WithToken(token string) Option { return func(c *Client) { c.token = token } }

// WithTransport replaces [http.DefaultTransport], for instance to trust a hub's
// own certificate.
func WithTransport(t http.RoundTripper) Option { return func(c *Client) { c.http.Transport = t } }

// WithRetryFor sets how long after a call's first attempt another may begin. The
// default is 30 seconds, and 0 means one attempt. A context can end it sooner.
func WithRetryFor(d time.Duration) Option { return func(c *Client) { c.retryFor = d } }

// New returns a client for the executor at address, which is its URL up to but
// not including /v1. It makes no connection.
func New(address string, options ...Option) (*Client, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(address, "?#") {
		// The address is not quoted, as it may hold a password.
		return nil, errors.New("an executor's address is a URL such as https://hub.local:7878, with no user, query or fragment")
	}
	c := &Client{base: strings.TrimRight(u.String(), "/"), retryFor: 30 * time.Second}
	// A redirect would take the token and the request to a place that nobody chose.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for _, option := range options {
		option(c)
	}
	if strings.ContainsFunc(c.token, unfitForHeader) {
		return nil, errors.New("the token has a space, a line break or a character that is not ASCII")
	}
	return c, nil
}

func unfitForHeader(r rune) bool { return r <= ' ' || r > '~' }
