package client

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

// ErrUnreachable marks a call that got no whole answer. The executor may have
// acted on it all the same.
var ErrUnreachable = errors.New("no answer from the executor")

func unreachable(cause error) error { return fmt.Errorf("%w: %w", ErrUnreachable, cause) }

// A Problem is an executor's answer that a call has failed (RFC 9457).
type Problem struct {
	// Status is the HTTP status code.
	Status int    `json:"-"`
	Type   string `json:"type"`
	// Title is a name such as "not-found", or else the status code's own text.
	Title   string                  `json:"title"`
	Detail  string                  `json:"detail"`
	Refusal execution.RefusalReason `json:"refusal"`
	// RetryAfter is how long the executor asked to be left alone, if it did.
	RetryAfter time.Duration `json:"-"`
}

// Error returns one line that is safe to print.
func (p *Problem) Error() string {
	text := fmt.Sprintf("%s (%d)", p.Title, p.Status)
	if p.Detail != "" {
		text += ": " + p.Detail
	}
	return document.Printable(document.Clip(text, 1000))
}

const maxProblem = 64 << 10

func readProblem(resp *http.Response) *Problem {
	var p Problem
	// A proxy's error page is no problem document, and its status code still counts.
	if json.UnmarshalRead(io.LimitReader(resp.Body, maxProblem), &p) != nil {
		p = Problem{}
	}
	p.Status, p.RetryAfter = resp.StatusCode, retryAfter(resp.Header.Get("Retry-After"))
	p.Title = cmp.Or(p.Title, http.StatusText(p.Status))
	if to := resp.Header.Get("Location"); to != "" && p.Status/100 == 3 {
		p.Detail = "a redirect to " + to + " is not followed; give the executor's own address"
	}
	return &p
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
