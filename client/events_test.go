package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/client"
)

const heartbeat = "data: {\"type\":\"cookwala.device.heartbeat\"}\n\n"

func event(id int) string {
	return fmt.Sprintf("id: %d\ndata: {\"id\":\"%[1]d\",\ndata: \"type\":\"cookwala.execution.step\"}\n\n", id)
}

func send(w http.ResponseWriter, text string) {
	fmt.Fprint(w, text)
	w.(http.Flusher).Flush()
}

// beat sends heartbeats for a while, or until the reader leaves.
func beat(w http.ResponseWriter, r *http.Request, d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); {
		send(w, heartbeat)
		select {
		case <-r.Context().Done():
			return
		case <-time.After(5 * time.Second):
		}
	}
}

func TestEventsSurviveBrokenStreams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		resumed := make(chan string, 10)
		c := serve(t, func(w http.ResponseWriter, r *http.Request) {
			resumed <- r.Header.Get("Last-Event-ID")
			switch len(resumed) {
			case 1: // breaks before any event
				send(w, "id: 7\n\n"+heartbeat)
			case 2: // breaks in the middle of one
				send(w, ": a comment\r\n\r\n"+event(8)+event(9)+strings.TrimSuffix(event(10), "\n"))
			case 3:
				w.WriteHeader(http.StatusServiceUnavailable)
			case 4: // repeats itself, idles for longer than a call is retried, then hangs
				send(w, event(8)+event(9)+event(10))
				beat(w, r, time.Hour)
				send(w, event(11))
				<-r.Context().Done()
			default:
				send(w, event(12))
			}
		})
		var got, from []string
		for e, err := range c.Events(t.Context(), client.EventQuery{}) {
			if got = append(got, must(e, err).ID); e.ID == "12" {
				break
			}
			if e.ID == "10" {
				<-time.After(time.Minute) // a slow caller is no reason to reconnect
			}
		}
		for range len(resumed) {
			from = append(from, <-resumed)
		}
		if fmt.Sprint(got, from) != "[8 9 10 11 12] [ 7 9 9 11]" {
			t.Errorf("got the events %q, with Last-Event-ID %q", got, from)
		}
	})
}

func TestEventsEndWithOneError(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"no heartbeat for 15s":    func(w http.ResponseWriter, r *http.Request) { send(w, ""); <-r.Context().Done() },
		"Unauthorized":            func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
		"deadline exceeded":       func(w http.ResponseWriter, r *http.Request) { beat(w, r, 2*time.Hour) },
		"cannot be read":          func(w http.ResponseWriter, _ *http.Request) { send(w, "data: [\n\n") },
		"is over the limit":       func(w http.ResponseWriter, _ *http.Request) { send(w, strings.Repeat("a", 2<<20)) },
		"over the limit of 1 MiB": func(w http.ResponseWriter, _ *http.Request) { send(w, strings.Repeat("data: 123456789\n", 1<<17)) },
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			var errs []error
			for _, err := range serve(t, handler).Events(ctx, client.EventQuery{}) {
				errs = append(errs, err)
			}
			if len(errs) != 1 || !strings.Contains(fmt.Sprint(errs), want) {
				t.Errorf("got %v, want %q", errs, want)
			}
		})
	}
}

func TestWatchPollsWhereThereAreNoEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var polls atomic.Int32
		c := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/ex-1") {
				http.NotFound(w, r)
				return
			}
			seq := min(int(polls.Add(1))/3, 2)
			fmt.Fprint(w, statusJSON([]string{"preparing", "running", "completed"}[seq], seq))
		})
		var got []string
		for status, err := range c.Watch(t.Context(), "ex-1") {
			got = append(got, string(must(status, err).State))
		}
		if fmt.Sprint(got) != "[preparing running completed]" {
			t.Errorf("got %v", got)
		}
		if _, err := c.Wait(t.Context(), "ex-2"); !errors.As(err, new(*client.Problem)) {
			t.Errorf("waiting for an unknown run: got %v", err)
		}
	})
}
