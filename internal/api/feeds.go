package api

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/denial"
)

func (s *Server) feedRoutes() []route {
	return append([]route{{
		method: "GET", path: "/v1/recalls", name: "listRecalls", summary: "List the recalls in force here, oldest first.",
		gives: []execution.Recall{}, serve: s.recalls,
		params: []param{{in: "query", name: "since", meaning: "List only those issued at or after this date and time."}},
	}, {
		method: "POST", path: "/v1/recalls", name: "addRecall", summary: "Put in force a recall that a trusted issuer has signed.",
		who: people, takes: execution.Recall{}, gives: received{}, status: http.StatusAccepted, serve: s.addRecall,
	}}, s.incidentRoutes()...)
}

// An incidentDesk is a hub's or a catalog's.
type incidentDesk struct {
	report func(context.Context, *document.Document) error
	list   func(ctx context.Context, skip, limit int) ([][]byte, error)
	clear  func(context.Context) error
}

func (s *Server) incidentDesk() incidentDesk {
	if s.Node != nil {
		return incidentDesk{s.Node.Catalog.ReportIncident, s.Node.Store.Incidents, s.Node.Store.DeleteIncidents}
	}
	return incidentDesk{s.Hub.ReportIncident, s.Hub.Store.Incidents, s.Hub.Store.DeleteIncidents}
}

func (s *Server) incidentRoutes() []route {
	return []route{{
		method: "POST", path: "/v1/incidents", name: "reportIncident", summary: "Leave an anonymous report of an accident or a near miss.",
		keyed: true, takes: execution.IncidentReport{}, gives: received{}, status: http.StatusAccepted, serve: s.reportIncident,
	}, {
		method: "GET", path: "/v1/incidents", name: "listIncidents", summary: "List the reports that have been left, latest date first.",
		who: operators, gives: incidentPage[execution.IncidentReport]{}, params: pageParams, serve: s.incidents,
	}, {
		method: "DELETE", path: "/v1/incidents", name: "clearIncidents", summary: "Delete all of those reports.",
		who: operators, status: http.StatusNoContent, serve: s.clearIncidents,
	}}
}

type received struct {
	Received bool `json:"received"`
}

// since is the zero time unless the query gives one.
func (c *call) since() (since time.Time, err error) {
	if text := c.URL.Query().Get("since"); text != "" {
		// An offset's + arrives as a space unless it was escaped.
		if i := strings.LastIndexByte(text, ' '); i == len(text)-len(" 03:00") && i > 0 {
			text = text[:i] + "+" + text[i+1:]
		}
		if since, err = document.Timestamp(text).Value(); err != nil {
			return since, denial.Errorf(badTimestamp, "since: %v", err)
		}
	}
	return since, nil
}

func (s *Server) recalls(w http.ResponseWriter, c *call) error {
	since, err := c.since()
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, s.Hub.Recalls(since))
}

func (s *Server) addRecall(w http.ResponseWriter, c *call) error {
	doc, err := c.document(smallBody)
	if err != nil {
		return err
	}
	if err := s.Hub.AddRecall(c.Context(), doc); err != nil {
		return err
	}
	return reply(w, http.StatusAccepted, cookwalaJSON, received{true})
}

func (s *Server) reportIncident(w http.ResponseWriter, c *call) error {
	const limit = 32 << 10 // the longest description, in any script, and room to spare
	doc, err := c.document(limit)
	if err != nil {
		return err
	}
	c.Role = "" // or the request log would say who reported, and when
	if err := s.incidentDesk().report(c.Context(), doc); err != nil {
		return err
	}
	return reply(w, http.StatusAccepted, cookwalaJSON, received{true})
}

type incidentPage[Report any] struct {
	Incidents []Report `json:"incidents"`
	Next      string   `json:"next,omitzero"`
}

func (s *Server) incidents(w http.ResponseWriter, c *call) error {
	skip, limit, err := c.page()
	if err != nil {
		return err
	}
	reports, err := s.incidentDesk().list(c.Context(), int(skip), limit+1)
	if err != nil {
		return err
	}
	var page incidentPage[document.Raw]
	if len(reports) > limit {
		reports, page.Next = reports[:limit], strconv.Itoa(int(skip)+limit)
	}
	for _, report := range reports {
		page.Incidents = append(page.Incidents, report)
	}
	return reply(w, http.StatusOK, cookwalaJSON, page)
}

func (s *Server) clearIncidents(w http.ResponseWriter, c *call) error {
	if err := s.incidentDesk().clear(c.Context()); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
