package witness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/trust"
)

// The server's limits. Anyone may ask, so together they bound its memory.
const (
	maxBody       = 8 << 20
	maxAtOnce     = 16
	headerTimeout = 5 * time.Second
	readTimeout   = 30 * time.Second
	writeTimeout  = time.Minute
)

// A problem is an RFC 9457 reply. It has a Reason if it is a [Refusal].
type problem struct {
	Type   string       `json:"type"`
	Title  string       `json:"title"`
	Status int          `json:"status"`
	Detail string       `json:"detail"`
	Reason trust.Reason `json:"reason,omitzero"`
}

// Serve answers on l until ctx is done, and then finishes what it has begun.
func (w *Witness) Serve(ctx context.Context, l net.Listener, log *slog.Logger) error {
	server := &http.Server{
		Handler:           w.Handler(log),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		MaxHeaderBytes:    16 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx)) // the timeouts bound the wait
	}
}

// Handler takes a bundle by POST, at any path, and answers with its last
// checkpoint countersigned.
func (w *Witness) Handler(log *slog.Logger) http.Handler {
	return &handler{w, log, make(chan struct{}, maxAtOnce)}
}

type handler struct {
	witness *Witness
	log     *slog.Logger
	slots   chan struct{}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		reject(w, problem{Status: http.StatusMethodNotAllowed, Title: "method-not-allowed", Detail: "POST a ledger to have it witnessed"})
		return
	}
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
	default:
		w.Header().Set("Retry-After", "1")
		reject(w, problem{Status: http.StatusServiceUnavailable, Title: "unavailable", Detail: "the witness is busy"})
		return
	}

	b, err := readBundle(http.MaxBytesReader(w, r.Body, maxBody))
	if errors.As(err, new(*http.MaxBytesError)) {
		reject(w, problem{Status: http.StatusRequestEntityTooLarge, Title: "too-large", Detail: fmt.Sprintf("the limit is %d MiB", maxBody>>20)})
		return
	}
	if err != nil {
		reject(w, problem{Status: http.StatusBadRequest, Title: "invalid-request", Detail: err.Error()})
		return
	}
	checkpoint, err := h.witness.countersign(r.Context(), b)
	if err != nil {
		reject(w, h.explain(err))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(checkpoint) // a caller that has left can ask again
}

func readBundle(body io.Reader) (*ledger.Bundle, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	doc, err := document.Parse("", data)
	if err != nil {
		return nil, err
	}
	return ledger.Decode(doc)
}

// explain logs what the operator should see, and returns what the caller may.
func (h *handler) explain(err error) problem {
	refusal, refused := errors.AsType[*Refusal](err)
	switch {
	case !refused:
		h.log.Error("cannot countersign", "error", err)
		return problem{Status: http.StatusServiceUnavailable, Title: "unavailable", Detail: "the witness cannot sign at present"}
	case refusal.Reason == Forked || refusal.Reason == RolledBack:
		h.log.Warn("conflicting history", "error", err, "evidence", refusal.Evidence)
		return problem{Status: http.StatusConflict, Title: "conflict", Detail: refusal.Detail, Reason: refusal.Reason}
	}
	return problem{Status: http.StatusUnprocessableEntity, Title: "invalid-request", Detail: refusal.Detail, Reason: refusal.Reason}
}

func reject(w http.ResponseWriter, p problem) {
	p.Type = "https://cookwala.ai/errors/" + p.Title
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.MarshalWrite(w, p)
}
