package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
)

const (
	mediaCookwala = "application/vnd.cookwala+json"
	mediaJSON     = "application/json"
	mediaProblem  = "application/problem+json"

	pathCapabilities = "/v1/capabilities"
	pathLimits       = "/v1/safety-limits"
	pathRecalls      = "/v1/recalls"
	pathIncidents    = "/v1/incidents"
	pathExecutions   = "/v1/executions"
	pathRecipes      = "/v1/tools/recipes"
	pathWellKnown    = "/.well-known/cookwala-device.json"

	maxReply = 4 << 20
)

func pathOf(id string) string { return pathExecutions + "/" + url.PathEscape(id) }

// A request is what to send. An empty field leaves its header out.
type request struct {
	method, path    string
	key, ifMatch    string
	mediaType, body string
	token           credential

	// about is the execution whose status a success brings.
	about *run
	// repeat marks a request sent before, whose answer may be an old one.
	repeat bool
}

// A credential is what goes in Authorization.
type credential int

const (
	givenToken credential = iota // if there is one
	noToken
	wrongToken
)

func get(path string) request { return request{method: http.MethodGet, path: path} }

func (s *suite) post(path, body string) request {
	r := request{method: http.MethodPost, path: path, key: s.fresh(), body: body}
	if body != "" {
		r.mediaType = s.mediaType
	}
	return r
}

func (r request) anonymous() request {
	r.token = noToken
	return r
}

// An exchange is a request and what came of it.
type exchange struct {
	request
	target *url.URL
	secret string

	// lost is why there was no whole reply, and code is then 0.
	lost   error
	code   int
	header http.Header
	reply  []byte
	// doc is the reply parsed, or else unreadable says why not.
	doc        *document.Document
	unreadable error
	// status is the reply as the status of about, and before is the one that was
	// seen last. Either may be nil.
	status, before *status
}

// send makes an exchange that has a reply, and shows it to the watching checks.
func (s *suite) send(r request) (*exchange, error) {
	x, err := s.exchange(r)
	if err != nil {
		return nil, err
	}
	if x.lost != nil {
		// Dropping one request is a failure. A target that has gone is an error.
		if probe, err := s.exchange(get(pathCapabilities)); err != nil {
			return nil, err
		} else if probe.lost != nil && !errors.Is(probe.lost, errTooLarge) {
			return nil, fmt.Errorf("after %s %s: %w", r.method, r.path, s.unreachable(probe.lost))
		}
		return nil, x.fail("a whole HTTP reply within %v", s.Timeout)
	}
	if r.about != nil && x.ok() {
		r.about.observe(x)
	}
	for _, t := range s.watches {
		t.see(x)
	}
	return x, nil
}

// expect is send for a request that should get one of the status codes.
func (s *suite) expect(r request, codes ...int) (*exchange, error) {
	x, err := s.send(r)
	if err != nil {
		return nil, err
	}
	return x, x.answers(codes...)
}

// want is expect for when the code is all that matters.
func (s *suite) want(r request, codes ...int) error {
	_, err := s.expect(r, codes...)
	return err
}

// exchange sends r, and again for as long as the target asks it to wait. No check
// sees the reply, which suits requests outside Core.
func (s *suite) exchange(r request) (*exchange, error) {
	for waited := time.Duration(0); ; {
		x := s.attempt(r)
		if s.ctx.Err() != nil {
			return nil, errInterrupted
		}
		delay, asked := x.retryAfter()
		if !asked {
			return x, nil
		}
		if waited += delay; waited > s.Timeout {
			return nil, fmt.Errorf("%s answers %d and asks for a wait of more than %v; try later, or raise --timeout", s.Endpoint, x.code, s.Timeout)
		}
		if err := s.sleep(delay); err != nil {
			return nil, err
		}
	}
}

var (
	errInterrupted = errors.New("interrupted")
	errTooLarge    = fmt.Errorf("the body is over the limit of %d MiB", maxReply>>20)
)

func (s *suite) sleep(d time.Duration) error {
	select {
	case <-s.ctx.Done():
		return errInterrupted
	case <-time.After(d):
		return nil
	}
}

func (s *suite) attempt(r request) *exchange {
	x := &exchange{request: r, target: s.Endpoint, secret: s.Token}
	ctx, cancel := context.WithTimeout(s.ctx, s.Timeout)
	defer cancel()

	req, err := http.NewRequestWithContext(ctx, r.method, x.url(), strings.NewReader(r.body))
	if err != nil {
		x.lost = err
		return x
	}
	for _, h := range x.headers() {
		req.Header.Set(h.name, h.value)
	}
	resp, err := s.client.Do(req)
	if err != nil {
		x.lost = err
		return x
	}
	defer resp.Body.Close()
	if x.reply, x.lost = io.ReadAll(io.LimitReader(resp.Body, maxReply+1)); len(x.reply) > maxReply {
		x.lost = errTooLarge
	}
	if x.lost == nil {
		x.code, x.header = resp.StatusCode, resp.Header
		x.doc, x.unreadable = document.Parse("reply", x.reply)
	}
	return x
}

// url keeps a well-known document at the root of the host, as RFC 8615 does.
func (x *exchange) url() string {
	if x.path == pathWellKnown {
		return x.target.Scheme + "://" + x.target.Host + x.path
	}
	return x.target.String() + x.path
}

type header struct{ name, value string }

func (x *exchange) headers() []header {
	var headers []header
	for _, h := range []header{{"Content-Type", x.mediaType}, {"Idempotency-Key", x.key}, {"If-Match", x.ifMatch}} {
		if h.value != "" {
			headers = append(headers, h)
		}
	}
	switch {
	case x.token == wrongToken:
		headers = append(headers, header{"Authorization", "Bearer not-a-valid-token"})
	case x.token == givenToken && x.secret != "":
		headers = append(headers, header{"Authorization", "Bearer " + x.secret})
	}
	return headers
}

// retryAfter returns the wait that a 429, or a 503 with Retry-After, asks for.
func (x *exchange) retryAfter() (time.Duration, bool) {
	value := x.header.Get("Retry-After")
	if !x.is(429) && (!x.is(503) || value == "") {
		return 0, false
	}
	var delay time.Duration
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		delay = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(value); err == nil {
		delay = min(time.Until(at), 1<<32*time.Second)
	}
	return max(delay, time.Second), true
}

func (s *suite) unreachable(cause error) error {
	remedy := "check the address, and that the executor is running"
	if errors.As(cause, new(*tls.CertificateVerificationError)) {
		remedy = "name the certificate's authority with --ca"
	}
	return fmt.Errorf("cannot reach %s: %s; %s", s.Endpoint, plainly(cause), remedy)
}

func plainly(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "timed out"
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return err.Error()
}

// sent describes the request fully enough to repeat it by hand.
func (x *exchange) sent() string {
	parts := []string{x.method + " " + x.url()}
	for _, h := range x.headers() {
		parts = append(parts, h.name+": "+h.value)
	}
	if x.token == noToken {
		parts = append(parts, "no Authorization")
	}
	if x.body != "" {
		parts = append(parts, x.body)
	}
	return x.shown(strings.Join(parts, " | "))
}

func (x *exchange) received() string {
	if x.lost != nil {
		return x.shown("no usable reply: " + plainly(x.lost))
	}
	parts := []string{"HTTP " + strconv.Itoa(x.code)}
	for _, name := range []string{"Content-Type", "ETag", "WWW-Authenticate", "Location"} {
		if value := x.header.Get(name); value != "" {
			parts = append(parts, name+": "+value)
		}
	}
	body := "no body"
	if len(x.reply) > 0 {
		body = strings.Join(strings.Fields(string(x.reply)), " ")
	}
	return document.Clip(x.shown(strings.Join(append(parts, body), " | ")), 700)
}

// shown makes text fit for a terminal and for a report that is passed around.
func (x *exchange) shown(text string) string {
	if x.secret != "" {
		text = strings.ReplaceAll(text, x.secret, "<token>")
	}
	return document.Printable(text)
}
