package api

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/recipe"
)

func (s *Server) executionRoutes() []route {
	return []route{{
		method: "POST", path: "/v1/executions", name: "startExecution", summary: "Ask for a recipe to be cooked. A refusal is a status too.",
		who: starters, children: true, keyed: true, takes: execution.Request{}, gives: hub.Status{}, status: http.StatusAccepted, serve: s.start,
	}, {
		method: "GET", path: "/v1/executions", name: "listExecutions", summary: "List executions, newest first.",
		who: readers, gives: executionPage[hub.Status]{}, serve: s.list,
		params: append([]param{{in: "query", name: "state", meaning: "List only those in this state."}}, pageParams...),
	}, {
		method: "GET", path: "/v1/executions/{id}", name: "getExecution", summary: "Read where a run stands. The ETag is its seq.",
		who: readers, gives: hub.Status{}, serve: s.status,
	}, {
		method: "POST", path: "/v1/executions/{id}/stop", name: "stopExecution", summary: "Stop a run. This needs no token, key or body.",
		isStop: true, gives: hub.Status{}, status: http.StatusAccepted, serve: s.stop,
	}, {
		method: "POST", path: "/v1/stop", name: "stopAll", summary: "Stop whatever is running; 204 if nothing is. This needs no token, key or body.",
		isStop: true, gives: hub.Status{}, status: http.StatusAccepted, otherStatus: http.StatusNoContent, serve: s.stopAll,
	}, {
		method: "POST", path: "/v1/executions/{id}/resume", name: "resumeExecution", summary: "End a pause, or answer what the run has asked. No body means yes.",
		who: people, keyed: true, takes: &answer{}, gives: hub.Status{}, status: http.StatusAccepted, serve: s.resume,
		params: []param{{in: "header", name: "If-Match", meaning: "The seq of the status that is being answered, quoted or bare.", required: true}},
	}, {
		method: "POST", path: "/v1/executions/{id}/pause", name: "pauseExecution", summary: "Put a running step in its safe state until it is resumed.",
		who: people, children: true, keyed: true, gives: hub.Status{}, status: http.StatusAccepted, serve: s.pause,
	}, {
		method: "GET", path: "/v1/executions/{id}/log", name: "getExecutionLog", summary: "Read the signed log of a run that has ended.",
		who: readers, gives: execution.Log{}, serve: s.log,
	}, {
		method: "GET", path: "/v1/executions/{id}/trace", name: "getTrace", summary: "Read each step's temperatures, band and limit, so far.",
		who: readers, gives: hub.Trace{}, serve: s.trace,
	}, {
		method: "POST", path: "/v1/executions/{id}/faults", name: "injectFault", summary: "Inject a fault into a simulated run, once for each name.",
		who: people, takes: faultCall{}, gives: hub.Status{}, status: http.StatusAccepted, serve: s.injectFault,
	}}
}

func sendStatus(w http.ResponseWriter, code int, status hub.Snapshot) error {
	w.Header()["Etag"] = []string{`"` + strconv.Itoa(status.Seq) + `"`}
	return send(w, code, cookwalaJSON, status.Status)
}

func (s *Server) start(w http.ResponseWriter, c *call) error {
	doc, err := c.document(smallBody)
	if err != nil {
		return err
	}
	status, err := s.Hub.Start(c.Context(), c.Call, doc)
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/v1/executions/"+url.PathEscape(status.ID))
	return sendStatus(w, http.StatusAccepted, status)
}

func (s *Server) status(w http.ResponseWriter, c *call) error {
	status, err := s.Hub.Execution(c.Context(), c.PathValue("id"))
	if err != nil {
		return err
	}
	return sendStatus(w, http.StatusOK, status)
}

type executionPage[Status any] struct {
	Executions []Status `json:"executions"`
	Next       string   `json:"next,omitzero"`
}

func (s *Server) list(w http.ResponseWriter, c *call) error {
	cursor, limit, err := c.page()
	if err != nil {
		return err
	}
	state := execution.State(c.URL.Query().Get("state"))
	if state != "" && !slices.Contains(state.Values(), state) {
		return denial.Errorf(denial.Invalid, "state has to be one of %v", state.Values())
	}
	statuses, next, err := s.Hub.Executions(c.Context(), state, cursor, limit)
	if err != nil {
		return err
	}
	var page executionPage[document.Raw]
	for _, status := range statuses {
		page.Executions = append(page.Executions, status.Status)
	}
	if next != 0 {
		page.Next = strconv.FormatInt(next, 10)
	}
	return reply(w, http.StatusOK, cookwalaJSON, page)
}

// stop never looks at the body: nothing in it could change the answer.
func (s *Server) stop(w http.ResponseWriter, c *call) error {
	status, err := s.Hub.Stop(c.Context(), c.PathValue("id"))
	giveUpOnBody(w, c)
	if err != nil {
		return err
	}
	return s.sendStopped(w, c, status)
}

func (s *Server) stopAll(w http.ResponseWriter, c *call) error {
	status, stopped := s.Hub.StopAll(c.Context())
	giveUpOnBody(w, c)
	if !stopped {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	return s.sendStopped(w, c, status)
}

// giveUpOnBody is for one that may never come, which net/http would wait for before it replies.
func giveUpOnBody(w http.ResponseWriter, c *call) {
	if c.ContentLength != 0 {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(100 * time.Millisecond))
	}
}

func (s *Server) sendStopped(w http.ResponseWriter, c *call, status hub.Snapshot) error {
	if c.Caller, _ = s.identify(c.Request); c.Role == "" {
		status = status.ForStranger()
	}
	return sendStatus(w, http.StatusAccepted, status)
}

// An answer is the body of a resume, which is optional.
type answer struct {
	// Confirm is false for "no" or "not yet".
	Confirm *bool `json:"confirm,omitzero"`
	// Readings answer the question's measures, in their order.
	Readings []hub.Reading `json:"readings,omitzero"`
}

func (s *Server) resume(w http.ResponseWriter, c *call) error {
	id, tag := c.PathValue("id"), strings.TrimSpace(c.Header.Get("If-Match"))
	if _, err := s.Hub.Execution(c.Context(), id); err != nil {
		return err
	}
	if tag == "" {
		return denial.Errorf(needsIfMatch, "send If-Match with the seq of the status that you are answering")
	}
	// Not even * matches, as nobody can answer a question that they have not seen.
	seq, err := strconv.Atoi(strings.Trim(tag, `"`))
	if err != nil {
		seq = -1
	}
	yes, readings, err := readAnswer(c)
	if err != nil {
		return err
	}
	status, err := s.Hub.Resume(c.Context(), c.Call, id, seq, yes, readings...)
	if err != nil {
		return err
	}
	return sendStatus(w, http.StatusAccepted, status)
}

func readAnswer(c *call) (yes bool, readings []hub.Reading, err error) {
	data, err := c.body(smallBody)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return true, nil, err
	}
	var members map[string]any
	if err := decode(data, &members); err != nil {
		return false, nil, err
	}
	// A no that is misspelt must not pass for a yes. Other clients' remarks may stand.
	yes = true
	for name, value := range members {
		said, isBool := value.(bool)
		switch {
		case name == "confirm" && isBool:
			yes = said
		case strings.HasPrefix(strings.ToLower(name), "confirm") || isBool && !strings.HasPrefix(name, "x-"):
			return false, nil, denial.Errorf(denial.Invalid, `%.80q is not understood; to say no, send {"confirm": false}`, name)
		}
	}
	// A value that is misspelt or null must not pass for 0 °C.
	var given struct {
		Readings []struct {
			Value *float64    `json:"value"`
			Unit  recipe.Unit `json:"unit"`
		} `json:"readings"`
	}
	if err := decode(data, &given); err != nil {
		return false, nil, err
	}
	for i, r := range given.Readings {
		if r.Value == nil {
			return false, nil, denial.Errorf(denial.Invalid, "/readings/%d needs a value", i)
		}
		readings = append(readings, hub.Reading{Value: *r.Value, Unit: r.Unit})
	}
	return yes, readings, nil
}

func (s *Server) pause(w http.ResponseWriter, c *call) error {
	status, err := s.Hub.Pause(c.Context(), c.Call, c.PathValue("id"))
	if err != nil {
		return err
	}
	return sendStatus(w, http.StatusAccepted, status)
}

func (s *Server) log(w http.ResponseWriter, c *call) error {
	log, err := s.Hub.ExecutionLog(c.Context(), c.PathValue("id"))
	if err != nil {
		return err
	}
	return send(w, http.StatusOK, cookwalaJSON, log)
}

func (s *Server) trace(w http.ResponseWriter, c *call) error {
	trace, err := s.Hub.Trace(c.Context(), c.PathValue("id"))
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, cookwalaJSON, trace)
}

type faultCall struct {
	Fault string `json:"fault"`
}

func (s *Server) injectFault(w http.ResponseWriter, c *call) error {
	var in faultCall
	data, err := c.body(smallBody)
	if err == nil {
		err = decode(data, &in)
	}
	if err != nil {
		return err
	}
	status, err := s.Hub.InjectFault(c.Context(), c.PathValue("id"), in.Fault)
	if err != nil {
		return err
	}
	return sendStatus(w, http.StatusAccepted, status)
}
