// Package link is the HTTP that the servers of a bench speak to one another.
package link

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/hardware/hwlab"
)

// MaxBody is the limit on a request.
const MaxBody = 256 << 10

var statuses = map[hwlab.Cause]int{
	hwlab.Malformed:      http.StatusBadRequest,
	hwlab.TooLarge:       http.StatusRequestEntityTooLarge,
	hwlab.Forbidden:      http.StatusForbidden,
	hwlab.Unknown:        http.StatusNotFound,
	hwlab.WrongMethod:    http.StatusMethodNotAllowed,
	hwlab.WrongDirection: http.StatusBadRequest,
	hwlab.WrongType:      http.StatusBadRequest,
	hwlab.OutOfRange:     http.StatusBadRequest,
	hwlab.Taken:          http.StatusConflict,
	hwlab.OutOfService:   http.StatusConflict,
	hwlab.Unreachable:    http.StatusServiceUnavailable,
}

// Serve answers on l until ctx is done.
func Serve(ctx context.Context, l net.Listener, h http.Handler) error {
	server := &http.Server{
		Handler: h, MaxHeaderBytes: 16 << 10,
		ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(l); ctx.Err() == nil {
		return err
	}
	return nil
}

// A Route answers a request with a value to send as JSON.
type Route func(*http.Request) (any, error)

// Routes are keyed by the patterns of [http.ServeMux].
type Routes map[string]Route

// Taking is a route that reads a JSON body.
func Taking[T any](answer func(*http.Request, T) (any, error)) Route {
	return func(r *http.Request) (any, error) {
		data, err := io.ReadAll(r.Body)
		if errors.As(err, new(*http.MaxBytesError)) {
			return nil, hwlab.Refuse(hwlab.TooLarge, "the body is over the limit of %d KiB", MaxBody>>10)
		}
		var body T
		if err == nil {
			err = json.Unmarshal(data, &body)
		}
		if wrong, is := errors.AsType[*json.SemanticError](err); is && errors.Is(err, strconv.ErrRange) {
			return nil, hwlab.Refuse(hwlab.OutOfRange, "%.80s is out of range for any number", wrong.JSONPointer)
		} else if is && wrong.JSONPointer != "" {
			return nil, hwlab.Refuse(hwlab.WrongType, "%.80s has the wrong type or form", wrong.JSONPointer)
		}
		if err != nil {
			return nil, hwlab.Refuse(hwlab.Malformed, "the body has to be one JSON object (%.200v)", err)
		}
		return answer(r, body)
	}
}

// Handler serves the routes to programs on this machine, and to no web page.
func (routes Routes) Handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, route := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			r.Body = http.MaxBytesReader(w, r.Body, MaxBody)
			value, err := route(r)
			reply(w, value, err)
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
			if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
				w.Header().Set("Allow", method)
				reply(w, nil, hwlab.Refuse(hwlab.WrongMethod, "%.80s takes %s", r.URL.Path, method))
				return
			}
		}
		reply(w, nil, hwlab.Refuse(hwlab.Unknown, "there is no route %.80s; start with GET /capabilities", r.URL.Path))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "" || !local((&url.URL{Host: r.Host}).Hostname()) {
			reply(w, nil, hwlab.Refuse(hwlab.Forbidden, "a bench answers only at a loopback address, and not to web pages"))
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// reply sends a refusal as an RFC 9457 problem.
func reply(w http.ResponseWriter, value any, err error) {
	status, kind := http.StatusOK, "application/json"
	if err != nil {
		refusal, is := errors.AsType[*hwlab.Refusal](err)
		if !is || statuses[refusal.Cause] == 0 {
			refusal = &hwlab.Refusal{Cause: hwlab.Unreachable}
		}
		status, kind = statuses[refusal.Cause], "application/problem+json"
		value = struct {
			hwlab.Refusal
			Status int `json:"status"`
		}{hwlab.Refusal{Cause: refusal.Cause, Detail: err.Error()}, status}
	}
	w.Header().Set("Content-Type", kind)
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, value, json.Deterministic(true), lenient) // the caller has gone
}

func local(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// LocalURL tidies the address of another server of the bench. Anyone here may
// give one, so it must not lead off this machine.
func LocalURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || !local(u.Hostname()) || text != "http://"+u.Host && text != "http://"+u.Host+"/" {
		return "", hwlab.Refuse(hwlab.Malformed, "%.80q is not a loopback address with no path, such as http://127.0.0.1:7891", text)
	}
	return "http://" + u.Host, nil
}
