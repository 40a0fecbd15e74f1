package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
)

// An Event is a CloudEvent from a hub.
type Event struct {
	// ID rises from each event to the next.
	ID     string             `json:"id"`
	Type   string             `json:"type"`
	Source string             `json:"source"`
	Time   document.Timestamp `json:"time"`
	// Subject is the id of a run, and Seq the seq of its status.
	Subject  string `json:"subject"`
	Seq      int    `json:"cookwalaseq"`
	Priority string `json:"cookwalapriority"`
	// Data is an [execution.Status] for the types that begin "cookwala.execution.".
	Data document.Raw `json:"data"`
}

// An EventQuery chooses events. The zero value is all that happen from now on.
type EventQuery struct {
	// Subject keeps to the events of one run.
	Subject string
	// After is the ID of the last event already seen, or "0" to replay them all.
	After string
}

const (
	heartbeat = "cookwala.device.heartbeat"
	// silence is three missed heartbeats.
	silence  = 15 * time.Second
	maxEvent = 1 << 20
)

var (
	errSilent   = fmt.Errorf("no heartbeat for %v", silence)
	errEnough   = errors.New("the caller wants no more")
	errBigEvent = fmt.Errorf("an event is over the limit of %d MiB", maxEvent>>20)
)

// Events yields events in order, each once, and leaves out heartbeats. When the
// stream breaks or its heartbeats cease, it reconnects and carries on where it
// was. It ends with an error when the context does, or when reconnecting has
// failed for as long as a call is retried. Hub only.
func (c *Client) Events(ctx context.Context, q EventQuery) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for event, err := range c.eventsAndHeartbeats(ctx, q) {
			if event.Type != heartbeat && !yield(event, err) {
				return
			}
		}
	}
}

func (c *Client) eventsAndHeartbeats(ctx context.Context, q EventQuery) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		s := stream{client: c, subject: q.Subject, last: q.After, yield: yield}
		var err error
		for err == nil {
			err = c.retry(ctx, steady, func() error {
				s.heard = false
				if err := s.connect(ctx); !s.heard || !passing(err) {
					return err
				}
				return sleep(ctx, steady.first) // it worked for a while, so the retries begin afresh
			})
		}
		if !errors.Is(err, errEnough) {
			yield(Event{}, err)
		}
	}
}

// A stream is a reader's place among the events, which outlasts a connection.
type stream struct {
	client        *Client
	subject, last string
	yield         func(Event, error) bool
	// heard says that the present connection has brought a whole message.
	heard bool
}

// connect reads one connection to its end, and returns why it ended.
func (s *stream) connect(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silence, func() { cancel(errSilent) })
	defer watchdog.Stop()

	r := get("/v1/events" + query("subject", s.subject))
	r.header.Set("Accept", "text/event-stream")
	if s.last != "" {
		r.header.Set("Last-Event-ID", s.last)
	}
	reply, err := s.client.open(ctx, r)
	if err != nil {
		return err
	}
	defer reply.Body.Close()

	lines := bufio.NewScanner(reply.Body)
	lines.Buffer(nil, maxEvent)
	for {
		id, data, err := readMessage(lines)
		if err != nil {
			return err
		}
		s.heard = true
		watchdog.Stop() // a slow caller is not a silent hub
		if err := s.deliver(id, data); err != nil {
			return err
		}
		watchdog.Reset(silence)
	}
}

// readMessage reads up to the blank line that ends a server-sent event.
func readMessage(lines *bufio.Scanner) (id string, data []byte, err error) {
	for lines.Scan() {
		if len(lines.Bytes()) == 0 {
			return id, data, nil
		}
		field, value, _ := strings.Cut(lines.Text(), ":")
		value = strings.TrimPrefix(value, " ")
		switch field {
		case "id":
			id = value
		case "data":
			if data = append(data, value+"\n"...); len(data) > maxEvent {
				return "", nil, errBigEvent
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", nil, errBigEvent
	case err != nil:
		return "", nil, unreachable(err)
	}
	return "", nil, unreachable(io.ErrUnexpectedEOF)
}

func (s *stream) deliver(id string, data []byte) error {
	if id != "" {
		// A bare id is the hub's word on where the stream stands, even if that is further back.
		if data != nil && s.passed(id) {
			return nil
		}
		s.last = id
	}
	if data == nil {
		return nil
	}
	var event Event
	if err := json.Unmarshal(data, &event); err != nil {
		return fmt.Errorf("an event cannot be read: %w", err)
	}
	if !s.yield(event, nil) {
		return errEnough
	}
	return nil
}

// passed reports whether the event with this id has come before.
func (s *stream) passed(id string) bool {
	n, errID := strconv.ParseUint(id, 10, 64)
	last, errLast := strconv.ParseUint(s.last, 10, 64)
	return id == s.last || errID == nil && errLast == nil && n < last
}
