package api_test

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/hub"
)

// A stream has an event for each that is sent, and is closed at the end.
type stream struct {
	k      *kitchen
	events chan hub.CloudEvent
	body   io.Closer
}

func (k *kitchen) follow(query string, headers ...string) stream {
	k.Helper()
	resp, err := k.client.Do(k.request("GET /v1/events"+query, nil, headers...)) //nolint:bodyclose // the goroutine does
	k.must(err)
	if resp.StatusCode != 200 || resp.Header.Get("Content-Type") != "text/event-stream" {
		k.Fatalf("got %s as %s", resp.Status, resp.Header.Get("Content-Type"))
	}
	s := stream{k, make(chan hub.CloudEvent, 2000), resp.Body}
	go func() {
		defer close(s.events)
		defer resp.Body.Close()
		id := ""
		for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
			switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
			case "id":
				id = value
			case "data":
				s.events <- k.readEvent(id, reply{k: k, body: []byte(value)})
			case "":
				id = ""
			}
		}
	}()
	return s
}

// readEvent has the CloudEvents SDK judge the event too.
func (k *kitchen) readEvent(id string, data reply) hub.CloudEvent {
	var theirs event.Event
	if err := theirs.UnmarshalJSON(data.body); err != nil || theirs.Validate() != nil {
		k.Errorf("%s is no CloudEvent: %v %v", data.body, err, theirs.Validate())
	}
	k.checkPublished(into[any](data))
	e := into[hub.CloudEvent](data)
	if (e.Type == hub.EventHeartbeat) != (id == "") || id != "" && id != e.ID {
		k.Errorf("%s came under the id %q", data.body, id)
	}
	return e
}

// take returns the next n events other than heartbeats, or all there are.
func (s stream) take(n int) (events []hub.CloudEvent) {
	for len(events) != n {
		select {
		case e, open := <-s.events:
			if !open {
				return events
			} else if e.Type != hub.EventHeartbeat {
				events = append(events, e)
			}
		case <-time.After(time.Minute):
			s.k.Fatal("not even a heartbeat has come")
		}
	}
	return events
}

func (s stream) rest() []hub.CloudEvent { return s.take(-1) }

func TestEverySeqIsOneEvent(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		events, one := k.follow(""), k.follow("?subject=ex-2")
		k.start(order("ex-1", "tomato-soup"))
		k.start(order("ex-2", "flatbread")).refused(execution.Busy)
		served := k.reaches("ex-1", execution.Completed)
		k.heat("ex-3")
		k.do("POST /v1/stop", nil)
		stopped := k.reaches("ex-3", execution.Stopped)
		k.close()

		types := map[string][]string{}
		for _, e := range events.rest() {
			if *e.Seq != len(types[e.Subject]) {
				k.Errorf("event %d of %s has the seq %d", len(types[e.Subject]), e.Subject, *e.Seq)
			}
			types[e.Subject] = append(types[e.Subject], e.Type)
		}
		if got := types["ex-1"]; len(got) != served.Seq+1 || got[0] != hub.EventAccepted || got[3] != hub.EventStep || got[served.Seq] != hub.EventCompleted {
			k.Errorf("a served run gave %v", got)
		}
		if got := types["ex-3"]; len(got) != stopped.Seq+1 || !slices.Contains(got, hub.EventLimitFired) || stopped.Alerts == nil {
			k.Errorf("a stopped run gave %v and %+v", got, stopped)
		}
		if got := one.rest(); len(got) != 1 || got[0].Type != hub.EventRefused {
			k.Errorf("one subject gave %+v", got)
		}
	})
}

func TestAStreamResumesAcrossARestartAndFromFarBehind(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		refuse := func(from, to int) {
			for i := from; i < to; i++ {
				k.start(order(fmt.Sprint("ex-", i), "flatbread", object{"recipe": "unknown"}))
			}
		}
		first := k.follow("")
		refuse(0, 3)
		last := first.take(2)[1].ID
		k.restart()
		const n = 530 // more than the hub has in memory
		refuse(3, n)

		resumed := k.follow("", "Last-Event-ID: "+last)
		future := k.follow("", "Last-Event-ID: 9000000000000000")
		refuse(n, n+1)
		for i, e := range resumed.take(n - 1) {
			if e.Subject != fmt.Sprint("ex-", i+2) {
				k.Fatalf("event %d is of %s", i, e.Subject)
			}
		}
		if e := future.take(1)[0]; e.Subject != fmt.Sprint("ex-", n) {
			k.Errorf("an id from the future gave %+v", e)
		}
		k.do("GET /v1/events", nil, "Last-Event-ID: soon").problem(400, "invalid-request")
	})
}

func TestHeartbeatsComeUntilTheTokenIsRevoked(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		events := k.follow("", k.token(access.Viewer, ""))
		time.Sleep(10*time.Minute + time.Second)
		if n := len(events.events); n != 121 {
			k.Errorf("%d heartbeats came in ten minutes", n)
		}
		tokens, _ := k.hub.Store.Tokens(k.Context())
		_, err := k.hub.Store.RevokeToken(k.Context(), tokens[0].ID, time.Now())
		k.must(err)
		time.Sleep(access.Lag)
		k.start(order("ex-1", "flatbread"), k.token(access.Cook, ""))
		if got := events.rest(); got != nil {
			k.Errorf("a revoked token was sent %+v", got)
		}
	})
}

func TestAReaderWhoTakesNothingDelaysNothing(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		conn, err := k.pipes.dial(k.peer)
		k.must(err)
		defer conn.Close()
		fmt.Fprint(conn, "GET /v1/events HTTP/1.1\r\nHost: localhost\r\n\r\n")

		began := time.Now()
		k.start(order("ex-1", "tomato-soup"))
		if k.reaches("ex-1", execution.Completed); time.Since(began) > time.Second {
			k.Errorf("the run took %v", time.Since(began))
		}
		streams := func() string { return string(k.do("GET /metrics", nil).body) }
		if !strings.Contains(streams(), "cookwala_event_streams 1\n") {
			k.Error("the stream was not open")
		}
		if time.Sleep(time.Minute); !strings.Contains(streams(), "cookwala_event_streams 0\n") {
			k.Error("the stream was not dropped")
		}
	}, func(k *kitchen) { k.hubConfig.Speed = 0 })
}
