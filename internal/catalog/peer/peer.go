// Package peer calls one node that an operator has named. It asks only for paths
// below that node's address, and follows no redirect to another origin, so no
// document and no reply can send it anywhere else.
package peer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// A Peer is safe for concurrent use.
type Peer struct {
	base *url.URL
	http *http.Client
}

// New returns the peer at an address, which may have a path. The transport may be nil.
func New(address string, transport http.RoundTripper) (*Peer, error) {
	base, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil || base.RawQuery != "" || base.Fragment != "" {
		return nil, errors.New("a node's address is a URL such as https://catalog.example, with no user, query or fragment")
	}
	return &Peer{base, &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > 3 || next.URL.Scheme != base.Scheme || next.URL.Host != base.Host {
			return fmt.Errorf("it sends us on to %.100s, which nobody has named", next.URL.Redacted())
		}
		return nil
	}}}, nil
}

func (p *Peer) String() string { return p.base.String() }

// A Request needs only its Path, which begins with a slash, is escaped, and may have a query.
type Request struct {
	// Method is GET, or POST if there is a Body.
	Method, Path string
	Body         []byte
	// Key is the idempotency key, and ETag that of the copy which the caller has.
	Token, Key, ETag string
	// Limit is that of the reply in bytes, and Timeout that of the whole call.
	Limit   int64
	Timeout time.Duration
}

// The usual limits.
const (
	usualLimit   = 8 << 20
	usualTimeout = 30 * time.Second
)

// A Reply is a success.
type Reply struct {
	Body []byte
	ETag string
	// Unchanged says that the caller's copy is current. There is then no body.
	Unchanged bool
}

// A Refusal is any other reply.
type Refusal struct {
	Status int
	// Detail is the peer's own text, made safe to print.
	Detail     string
	Body       []byte
	RetryAfter time.Duration
}

func (r *Refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", r.Status, http.StatusText(r.Status), r.Detail), ": ")
}

// Final reports whether an error is one that asking again would not change.
func Final(err error) bool {
	r, ok := errors.AsType[*Refusal](err)
	return ok && r.Status < 500 && r.Status != http.StatusTooManyRequests && r.Status != http.StatusRequestTimeout
}

// Do makes one attempt.
func (p *Peer) Do(ctx context.Context, r Request) (reply Reply, err error) {
	if reply, err = p.do(ctx, r); err != nil {
		path, _, _ := strings.Cut(r.Path, "?")
		return Reply{}, fmt.Errorf("%s%s: %w", p, path, err)
	}
	return reply, nil
}

func (p *Peer) do(ctx context.Context, r Request) (Reply, error) {
	if path, _, _ := strings.Cut(r.Path, "?"); !strings.HasPrefix(path, "/") || strings.Contains(path+"/", "/../") {
		return Reply{}, errors.New("this is not a path below the node's address")
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(r.Timeout, usualTimeout))
	defer cancel()
	if r.Method == "" && r.Body != nil {
		r.Method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, r.Method, p.String()+r.Path, bytes.NewReader(r.Body))
	if err != nil {
		return Reply{}, err
	}
	for name, value := range map[string]string{"Idempotency-Key": r.Key, "If-None-Match": r.ETag} {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	if r.Token != "" {
		req.Header.Set("Authorization", "Bearer "+r.Token)
	}
	if r.Body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := p.http.Do(req)
	if err != nil {
		return Reply{}, cmp.Or(errors.Unwrap(err), err) // less the method and the URL
	}
	defer resp.Body.Close()

	limit := cmp.Or(r.Limit, usualLimit)
	body, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	switch {
	case err != nil:
		return Reply{}, err
	case resp.StatusCode == http.StatusNotModified && r.ETag != "":
		return Reply{ETag: r.ETag, Unchanged: true}, nil
	case resp.StatusCode/100 != 2:
		return Reply{}, refusalOf(resp, body)
	case int64(len(body)) > limit:
		return Reply{}, fmt.Errorf("the reply is over the limit of %d KiB", limit>>10)
	}
	return Reply{Body: body, ETag: resp.Header.Get("ETag")}, nil
}

func refusalOf(resp *http.Response, body []byte) *Refusal {
	var problem struct {
		Detail string `json:"detail"`
	}
	_ = json.Unmarshal(body, &problem) // a static host sends a page
	seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
	return &Refusal{resp.StatusCode, document.Printable(document.Clip(problem.Detail, 500)), body, time.Duration(min(max(seconds, 0), 86400)) * time.Second}
}
