package api

import (
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/rescue"
)

// The media types of replies.
const (
	cookwalaJSON = "application/vnd.cookwala+json"
	plainJSON    = "application/json"
	problemJSON  = "application/problem+json"
)

// The codes of problems that arise before a request reaches the hub.
const (
	missingKey   denial.Code = "missing-idempotency-key"
	badTimestamp denial.Code = "invalid-timestamp"
	wrongMethod  denial.Code = "method-not-allowed"
	tooSlow      denial.Code = "request-timeout"
	tooLarge     denial.Code = "too-large"
	needsIfMatch denial.Code = "if-match-required"
	rateLimited  denial.Code = "rate-limited"
)

var statusOf = map[denial.Code]int{
	denial.Invalid:            http.StatusBadRequest,
	denial.UnsupportedVersion: http.StatusBadRequest,
	missingKey:                http.StatusBadRequest,
	badTimestamp:              http.StatusBadRequest,
	denial.Unauthorized:       http.StatusUnauthorized,
	denial.Forbidden:          http.StatusForbidden,
	denial.Gone:               http.StatusGone,
	denial.NotFound:           http.StatusNotFound,
	wrongMethod:               http.StatusMethodNotAllowed,
	tooSlow:                   http.StatusRequestTimeout,
	denial.Conflict:           http.StatusConflict,
	denial.Stale:              http.StatusPreconditionFailed,
	tooLarge:                  http.StatusRequestEntityTooLarge,
	denial.KeyReused:          http.StatusUnprocessableEntity,
	denial.Unacceptable:       http.StatusUnprocessableEntity,
	needsIfMatch:              http.StatusPreconditionRequired,
	denial.OverBudget:         http.StatusTooManyRequests,
	rateLimited:               http.StatusTooManyRequests,
	denial.Unavailable:        http.StatusServiceUnavailable,
}

const problemTypes = "https://cookwala.ai/errors/"

// A Problem is an error as RFC 9457 has it.
type Problem struct {
	Type    string                  `json:"type"`
	Title   string                  `json:"title"`
	Status  int                     `json:"status"`
	Detail  string                  `json:"detail"`
	Refusal execution.RefusalReason `json:"refusal,omitzero"`
}

// fail shows an error that is the caller's to see, and logs any other: those
// come from the disk, and can name files.
func (s *Server) fail(w http.ResponseWriter, c *call, err error) {
	if refusal, ok := errors.AsType[*rescue.Error](err); ok {
		refuse(w, c, refusal)
		return
	}
	e, ok := errors.AsType[*denial.Error](err)
	if !ok {
		if c.Context().Err() == nil {
			s.Log.Error("a request failed", "error", err)
		}
		e = &denial.Error{Code: denial.Unavailable, Detail: "the server cannot use its storage; its log says why"}
	}
	p := Problem{Type: problemTypes + string(e.Code), Title: string(e.Code), Status: statusOf[e.Code], Detail: strings.ToValidUTF8(e.Detail, "?")}
	switch e.Code {
	case denial.UnsupportedVersion:
		p.Refusal = execution.UnsupportedVersion
	case rateLimited, denial.Unavailable:
		w.Header().Set("Retry-After", "1")
	}
	_ = reply(w, p.Status, problemJSON, p) // a Problem can always be encoded
}

// reply sends v as JSON.
func reply(w http.ResponseWriter, status int, media string, v any) error {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		return err
	}
	return send(w, status, media, data)
}

// send always returns nil, for a route to end on: once a reply has begun, there
// is nobody to tell that it was not taken.
func send(w http.ResponseWriter, status int, media string, data []byte) error {
	h := w.Header()
	h["Content-Type"], h["Content-Length"] = []string{media}, []string{strconv.Itoa(len(data))}
	w.WriteHeader(status)
	_, _ = w.Write(data)
	return nil
}

// The limits on bodies, in bytes.
const (
	smallBody = 64 << 10
	largeBody = 1 << 20
)

// body reads a request's body whatever media type it claims: clients send
// several, and it is the Origin check that keeps forms out.
func (c *call) body(limit int64) ([]byte, error) {
	var (
		data []byte
		err  error
	)
	if c.ContentLength <= limit {
		data, err = io.ReadAll(io.LimitReader(c.Body, limit+1))
	}
	switch {
	case c.ContentLength > limit || int64(len(data)) > limit:
		return nil, denial.Errorf(tooLarge, "the body is over this route's limit of %d KiB", limit>>10)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, denial.Errorf(tooSlow, "the request did not arrive within %v", readTimeout)
	case err != nil:
		return nil, denial.Errorf(denial.Invalid, "the body was cut short")
	}
	return data, nil
}

// document reads the body as strict JSON.
func (c *call) document(limit int64) (*document.Document, error) {
	data, err := c.body(limit)
	if err != nil {
		return nil, err
	}
	doc, err := document.Parse("body", data)
	return doc, invalid(err)
}

// decode reads a body into v.
func decode(body []byte, v any) error {
	doc, err := document.Parse("body", body)
	if err != nil {
		return invalid(err)
	}
	return invalid(doc.Decode(v))
}

// invalid blames err, if there is one, on the request.
func invalid(err error) error {
	if err == nil {
		return nil
	}
	return denial.Errorf(denial.Invalid, "%v", err)
}

// number returns a whole number from the query, or usual if it is not there.
func (c *call) number(name string, usual, least, most int64) (int64, error) {
	text := c.URL.Query().Get(name)
	if text == "" {
		return usual, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < least || n > most {
		return 0, denial.Errorf(denial.Invalid, "%s has to be a whole number from %d to %d", name, least, most)
	}
	return n, nil
}

// page returns the cursor and the limit of a list.
func (c *call) page() (cursor int64, limit int, err error) {
	if cursor, err = c.number("cursor", 0, 0, 1<<53); err != nil {
		return 0, 0, err
	}
	n, err := c.number("limit", 50, 1, 500)
	return cursor, int(n), err
}

var pageParams = []param{
	{in: "query", name: "limit", meaning: "How many to list, from 1 to 500; 50 if not given."},
	{in: "query", name: "cursor", meaning: "The member next of the page before."},
}
