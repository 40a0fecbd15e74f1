package api

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/hub"
)

const (
	heartbeatEvery = 5 * time.Second
	// A reader that takes nothing for this long is dropped. It can resume.
	stalledAfter = 30 * time.Second
	mostStreams  = 1000
)

func (s *Server) eventRoutes() []route {
	return []route{{
		method: "GET", path: "/v1/events", name: "streamEvents", summary: "Follow CloudEvents as server-sent events, with a heartbeat every 5 s.",
		who: readers, gives: hub.CloudEvent{}, media: "text/event-stream", serve: s.events,
		params: []param{
			{in: "header", name: "Last-Event-ID", meaning: "Resume after this event; 0 replays all that are kept."},
			{in: "query", name: "subject", meaning: "Leave out the events of other executions."},
		},
	}}
}

func (s *Server) events(w http.ResponseWriter, c *call) error {
	after := s.Hub.LastEventID()
	if text := c.Header.Get("Last-Event-ID"); text != "" {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil || id < 0 {
			return denial.Errorf(denial.Invalid, "Last-Event-ID has to be the id of an event from this hub, or 0")
		}
		after = min(after, id) // one from the future must not hide what is to come
	}
	defer s.streams.Add(-1)
	if s.streams.Add(1) > mostStreams {
		return denial.Errorf(denial.Unavailable, "this hub has its limit of %d event streams", mostStreams)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	if c.Method != http.MethodHead {
		_ = s.stream(w, c, after) // however it ends, the reader reconnects
	}
	return nil
}

func (s *Server) stream(w http.ResponseWriter, c *call, after int64) error {
	control, subject := http.NewResponseController(w), c.URL.Query().Get("subject")
	flush := func(text []byte) error {
		_ = control.SetWriteDeadline(time.Now().Add(stalledAfter)) // without one, the server's own applies
		if _, err := w.Write(text); err != nil {
			return err
		}
		return control.Flush()
	}
	heartbeat := time.NewTicker(heartbeatEvery)
	defer heartbeat.Stop()

	// The first id lets a reader that has seen no event yet resume without a gap.
	text := fmt.Appendf(nil, "id: %d\n\ndata: %s\n\n", after, s.Hub.Heartbeat())
	for {
		if len(text) > 0 {
			if err := flush(text); err != nil {
				return err
			}
			text = nil
		}
		events, more, err := s.Hub.Events(c.Context(), after)
		if err != nil {
			return err
		}
		if len(events) == 0 {
			select {
			case <-more:
			case <-heartbeat.C:
				text = fmt.Appendf(nil, "data: %s\n\n", s.Hub.Heartbeat())
			case <-c.Context().Done():
				return nil
			}
		}
		for _, e := range events {
			if after = e.ID; subject == "" || subject == e.Subject {
				text = fmt.Appendf(text, "id: %d\ndata: %s\n\n", e.ID, e.JSON)
			}
		}
		if caller, err := s.identify(c.Request); caller != c.Caller {
			return err // its token has been revoked
		}
	}
}
