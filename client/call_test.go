package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/execution"
)

func TestNewRefusesWhatCannotWork(t *testing.T) {
	for _, address := range []string{"", "hub.test:7878", "ftp://hub.test", "http://", "http://:1", "http://me:secret@hub.test", "http://hub.test/?a", "http://hub.test#a"} {
		if _, err := client.New(address); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", address, err)
		}
	}
	if _, err := client.New("http://hub.test", client.WithToken("a\nb")); err == nil {
		t.Error("a token with a line break was accepted")
	}
}

func TestRetriesRepeatOneRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type attempt struct {
			at   time.Time
			sent string
		}
		attempts := make(chan attempt, 10)
		c := serve(t, func(w http.ResponseWriter, r *http.Request) {
			attempts <- attempt{time.Now(), r.Header.Get("Idempotency-Key") + " " + string(must(io.ReadAll(r.Body)))}
			switch len(attempts) {
			case 1:
				panic(http.ErrAbortHandler)
			case 2:
				w.Header().Set("Retry-After", "7")
				w.WriteHeader(http.StatusTooManyRequests)
			case 3:
				w.Header().Set("Retry-After", time.Now().Add(10*time.Second).UTC().Format(http.TimeFormat))
				w.WriteHeader(http.StatusServiceUnavailable)
			case 4:
				w.Header().Set("Content-Length", "100")
				fmt.Fprint(w, `{"id":`)
			case 5:
				<-r.Context().Done()
			default:
				fmt.Fprint(w, statusJSON("accepted", 0))
			}
		}, client.WithRetryFor(time.Minute))
		must(c.Start(t.Context(), execution.Request{Recipe: "soup"}))

		previous := <-attempts
		for i, least := range []time.Duration{100 * time.Millisecond, 7 * time.Second, 9 * time.Second, time.Second, 20 * time.Second} {
			next := <-attempts
			if gap := next.at.Sub(previous.at); gap < least || next.sent != previous.sent {
				t.Errorf("attempt %d came after %v (want %v or more) with\n%s, after\n%s", i+2, gap, least, next.sent, previous.sent)
			}
			previous = next
		}
	})
}

func TestRetriesEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "later") {
				w.Header().Set("Retry-After", "3600")
			}
			http.Error(w, "<html>", http.StatusBadGateway)
		})
		short, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		for _, tt := range []struct {
			ctx         context.Context
			id          string
			least, most time.Duration
		}{
			{short, "ex-1", time.Second, time.Second},
			{t.Context(), "ex-1", 20 * time.Second, 30 * time.Second},
			{t.Context(), "later", 0, 0},
		} {
			began := time.Now()
			_, err := c.Status(tt.ctx, tt.id)
			problem, _ := errors.AsType[*client.Problem](err)
			if took := time.Since(began); took < tt.least || took > tt.most || problem == nil || problem.Title != "Bad Gateway" {
				t.Errorf("%s: got %v after %v, want the last problem after %v to %v", tt.id, err, took, tt.least, tt.most)
			}
			if errors.Is(err, context.DeadlineExceeded) != (tt.ctx == short) {
				t.Errorf("%s: got %v", tt.id, err)
			}
		}
	})
}

func TestStopRetriesQuickest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var attempts atomic.Int32
		c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if attempts.Add(1)%6 != 0 {
				w.Header().Set("Retry-After", "20")
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			fmt.Fprint(w, statusJSON("stopping", 3))
		})
		began := time.Now()
		must(c.Stop(t.Context(), "ex-1", "not UTF-8: \xff"))
		must(c.StopAll(t.Context()))
		if took := time.Since(began); took > 2*time.Second {
			t.Errorf("two stops of six attempts each took %v", took)
		}
	})
}

func TestProblemIsTypedAndNotRetried(t *testing.T) {
	var attempts atomic.Int32
	c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		attempts.Add(1)
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"type":"t","title":"unsupported-version","status":200,"detail":"\u001b[2J","refusal":"unsupported_version"}`)
	})
	_, err := c.Start(t.Context(), execution.Request{})
	want := client.Problem{Status: 400, Type: "t", Title: "unsupported-version", Detail: "\x1b[2J", Refusal: execution.UnsupportedVersion}
	if got, ok := errors.AsType[*client.Problem](err); !ok || *got != want || attempts.Load() != 1 || strings.Contains(err.Error(), "\x1b") {
		t.Errorf("got %q after %d attempts", err, attempts.Load())
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/elsewhere" {
			t.Errorf("followed, with Authorization %q", r.Header.Get("Authorization"))
			return
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}, client.WithToken("secret"))
	if _, err := c.Status(t.Context(), "ex-1"); err == nil || !strings.Contains(err.Error(), "redirect to /elsewhere") {
		t.Errorf("got %v", err)
	}
}

func TestIDsStayInTheirSegment(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /cookwala/v1/executions/{id}/stop", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"id":%q,"state":"stopped"}`, r.PathValue("id"))
	})
	c := serve(t, mux.ServeHTTP)
	for _, id := range []string{"a/resume?", "../../recalls#", "..", ".", "50% é"} {
		if status, err := c.Stop(t.Context(), id, ""); err != nil || status.ID != id {
			t.Errorf("%q: got %+v, %v", id, status, err)
		}
	}
}

func TestUnfitRepliesAreErrors(t *testing.T) {
	for want, reply := range map[string]http.HandlerFunc{
		"not an ExecutionStatus": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"ok":true}`) },
		"/v1/stop":               func(http.ResponseWriter, *http.Request) {},
		"over the limit of 8 MiB": func(w http.ResponseWriter, _ *http.Request) {
			for spaces := strings.Repeat(" ", 1<<16); ; {
				if _, err := io.WriteString(w, spaces); err != nil {
					return
				}
			}
		},
	} {
		if _, err := serve(t, reply).StopAll(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStartFillsInAndKeepsTheMandate(t *testing.T) {
	const mandate = "{ \"agentInfo\": {},\n \"agent\": \"\\u0061\", \"x-n\": 4.0 }"
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body := parse(string(must(io.ReadAll(r.Body))))
		var got execution.Request
		if err := body.Decode(&got); err != nil || got.Core == "" || got.Kind != "ExecuteRequest" || got.IdempotencyKey != r.Header.Get("Idempotency-Key") {
			t.Errorf("got %s, %v", body.Bytes(), err)
		}
		if !strings.Contains(string(body.Bytes()), mandate) {
			t.Errorf("the mandate was respelled: %s", body.Bytes())
		}
		fmt.Fprintf(w, `{"id":%q,"state":"refused"}`, got.ID)
	})
	typed := must(c.Start(t.Context(), execution.Request{}, client.UnderMandate(parse(mandate))))
	written := must(c.StartDocument(t.Context(), parse(`{"id":"mine","idempotencyKey":"my-own-key","mandate":`+mandate+`}`)))
	if !strings.HasPrefix(typed.ID, "ex-") || written.ID != "mine" {
		t.Errorf("got the ids %q and %q", typed.ID, written.ID)
	}
	for _, bad := range []string{`[]`, `null`, `{"idempotencyKey":"two\nlines"}`} {
		if _, err := c.StartDocument(t.Context(), parse(bad)); err == nil || errors.Is(err, client.ErrUnreachable) {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func TestNoIsNotSentWhereItWouldMeanYes(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			t.Error("the executor was told to resume")
		}
		fmt.Fprint(w, statusJSON("needs_human", 4))
	})
	if _, err := c.Resume(t.Context(), "ex-1", 4, client.No); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestIncidentGoesWithoutTheToken(t *testing.T) {
	c := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "" {
			t.Errorf("the report came with %q", got)
		}
	}, client.WithToken("secret"))
	if err := c.ReportIncident(t.Context(), execution.IncidentReport{}); err != nil {
		t.Error(err)
	}
}

func TestListFollowsPagesUntilTheyRepeat(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		cursor := r.URL.Query().Get("cursor")
		next := map[string]string{"": "a&b", "a&b": "c", "c": "a&b"}[cursor]
		fmt.Fprintf(w, `{"executions":[{"id":%q}],"next":%q}`, r.URL.Query().Get("state")+":"+cursor, next)
	})
	var got []string
	for status, err := range c.List(t.Context(), execution.Failed) {
		if err != nil {
			status = &execution.Status{ID: "error"}
		}
		got = append(got, status.ID)
	}
	if want := []string{"failed:", "failed:a&b", "failed:c", "error"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
