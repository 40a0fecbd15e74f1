package wire

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook"
)

const (
	stoveToken  = "s3cret-of-the-stove"
	stoveRecipe = "poached-eggs"
)

// An object is JSON that a test can spoil in any way.
type object = map[string]any

type call struct {
	method, path string
	query        url.Values
	header       http.Header
	// body is nil unless text is a JSON object.
	body object
	text string
}

// route is the method and path, with {id} for that of an execution.
func (c *call) route() string {
	if id := c.id(); id != "" {
		return c.method + " " + strings.Replace(c.path, id, "{id}", 1)
	}
	return c.method + " " + c.path
}

func (c *call) id() string {
	if parts := strings.Split(c.path, "/"); len(parts) > 3 && parts[2] == "executions" {
		return parts[3]
	}
	return ""
}

func (c *call) key() string { return c.header.Get("Idempotency-Key") }

const (
	routeStart  = "POST /v1/executions"
	routeStatus = "GET /v1/executions/{id}"
	routeStop   = "POST /v1/executions/{id}/stop"
	routeResume = "POST /v1/executions/{id}/resume"
	routeLog    = "GET /v1/executions/{id}/log"
)

type reply struct {
	code   int
	header http.Header
	body   any
}

func answer(code int, body any) *reply {
	return &reply{code, http.Header{"Content-Type": {"application/vnd.cookwala+json"}}, body}
}

func problem(code int, title string) *reply {
	r := answer(code, object{"type": "https://cookwala.ai/errors/" + title, "title": title})
	r.header.Set("Content-Type", "application/problem+json")
	if code == 401 {
		r.header.Set("WWW-Authenticate", `Bearer realm="stove"`)
	}
	return r
}

// A stove is a correct executor that shares no logic with the suite or the hub.
// It holds one recipe, whose cooking is a timetable.
type stove struct {
	jobs    map[string]*job
	starts  map[string]keyed
	resumes map[string]object
	// cooked counts the orders that were accepted.
	cooked int
}

type keyed struct{ id, text string }

type job struct {
	order         object
	state, reason string
	seq           int
	since         time.Time
	confirmed     bool
}

func newStove() *stove {
	return &stove{jobs: map[string]*job{}, starts: map[string]keyed{}, resumes: map[string]object{}}
}

func (j *job) enter(state string, at time.Time) {
	j.confirmed = j.confirmed || j.state == "needs_human"
	j.state, j.seq, j.since = state, j.seq+1, at
}

// next returns the state that comes by itself, if any, and after how long.
func (j *job) next() (string, time.Duration) {
	switch {
	case j.state == "accepted":
		return "preparing", 100 * time.Millisecond
	case j.state == "preparing":
		return "running", 300 * time.Millisecond
	case j.state == "running" && !j.confirmed:
		return "needs_human", time.Second
	case j.state == "needs_human": // a person presses the button on the stove
		return "running", 2 * time.Minute
	case j.state == "running":
		return "completed", time.Minute
	case j.state == "stopping":
		return "stopped", 100 * time.Millisecond
	}
	return "", 0
}

func (j *job) ended() bool {
	return j.state == "refused" || j.state == "stopped" || j.state == "completed"
}

// active brings the jobs up to date, and returns those that have not ended.
func (s *stove) active() (jobs []*job) {
	for _, j := range s.jobs {
		for state, after := j.next(); state != "" && time.Since(j.since) >= after; state, after = j.next() {
			j.enter(state, j.since.Add(after))
		}
		if !j.ended() {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func (j *job) status() object {
	st := object{
		"core": "0.2.0", "kind": "ExecutionStatus", "id": j.order["id"], "request": j.order["id"],
		"state": j.state, "seq": j.seq, "updatedAt": j.since.UTC().Format(time.RFC3339),
	}
	if j.reason != "" {
		st["refusal"] = object{"reason": j.reason}
	}
	return st
}

func (j *job) log() object {
	return object{
		"core": "0.2.0", "kind": "ExecutionLog", "id": "log-1", "recipe": j.order["recipe"], "recipeHash": j.order["recipeHash"],
		"device": object{"vendor": "test", "model": "stove"}, "startedAt": j.since.UTC().Format(time.RFC3339), "steps": []any{},
		"outcome": map[string]string{"stopped": "aborted_safe", "completed": "served"}[j.state],
		"consent": object{"dataset": "none"}, "privacy": object{"personalData": "none"},
	}
}

func (s *stove) serve(c *call) *reply {
	s.active()
	j := s.jobs[c.id()]
	switch c.route() {
	case "GET /v1/capabilities", "GET /.well-known/cookwala-device.json":
		doc, _ := cookbook.Device("kitchen-robot")
		return answer(200, doc.Value())
	case "GET /v1/safety-limits":
		doc, _ := document.Of("limits", device.DefaultLimits())
		return answer(200, doc.Value())
	case "GET /v1/recalls":
		return answer(200, slices.DeleteFunc([]object{recall("2026-01-05T10:00:00Z"), recall("2026-03-05T10:00:00Z")}, func(r object) bool {
			return r["issuedAt"].(string) < c.query.Get("since")
		}))
	case "POST /v1/incidents":
		if !slices.Contains([]any{"info", "low", "medium", "high", "critical"}, c.body["severity"]) {
			return problem(400, "invalid-request")
		}
		return answer(202, object{"received": true})
	case routeStop:
		return stop(j)
	}
	switch {
	case c.header.Get("Authorization") != "Bearer "+stoveToken:
		return problem(401, "unauthorized")
	case c.method == "POST" && (len(c.key()) < 8 || len(c.key()) > 128):
		return problem(400, "missing-idempotency-key")
	case c.route() == "GET /v1/tools/recipes":
		return answer(200, object{"recipes": []string{"eggs"}})
	case c.route() == "GET /v1/tools/recipes/eggs":
		return answer(200, heldRecipe().Value())
	case c.route() == routeStart:
		return s.start(c)
	case j != nil && c.route() == routeStatus:
		r := answer(200, j.status())
		r.header.Set("ETag", fmt.Sprintf(`"%d"`, j.seq))
		return r
	case j != nil && c.route() == routeResume:
		return s.resume(j, c)
	case j != nil && c.route() == routeLog && j.ended() && j.state != "refused":
		return answer(200, j.log())
	}
	return problem(404, "not-found")
}

func heldRecipe() *document.Document {
	doc, _ := cookbook.Recipe(stoveRecipe)
	return doc
}

func recall(at string) object {
	return object{
		"core": "0.2.0", "kind": "Recall", "id": fmt.Sprintf("rc-%.4x", sha256.Sum256([]byte(at))), "issuedAt": at, "issuer": "catalog.example",
		"targets": []any{object{"ref": "old-soup"}}, "severity": "low", "reason": "quality", "action": "block",
		"signature": object{"alg": "EdDSA", "kid": "catalog.example#1", "signedAt": at, "sig": strings.Repeat("A", 86)},
	}
}

func wellFormed(order object) bool {
	rest := maps.Clone(order)
	for _, name := range []string{"core", "kind", "id", "recipe", "recipeHash", "requestedBy", "idempotencyKey"} {
		if _, ok := order[name].(string); !ok {
			return false
		}
		delete(rest, name)
	}
	for name, value := range rest {
		_, number := value.(float64)
		if known := name == "mandate" || name == "allergenBlocks" || name == "servings" && number; !known && !strings.HasPrefix(name, "x-") {
			return false
		}
	}
	return true
}

func (s *stove) start(c *call) *reply {
	if first, used := s.starts[c.key()]; used && first.text == c.text {
		return answer(202, s.jobs[first.id].status())
	} else if used {
		return problem(422, "idempotency-key-reused")
	}
	if !wellFormed(c.body) {
		return problem(400, "invalid-request")
	}
	if !strings.HasPrefix(c.body["core"].(string), "0.2.") {
		return problem(400, "unsupported-version")
	}
	id := c.body["id"].(string)
	if s.jobs[id] != nil {
		return problem(409, "conflict")
	}
	j := &job{order: c.body, state: "refused", reason: s.objection(c.body), since: time.Now()}
	if j.reason == "" {
		j.state = "accepted"
		s.cooked++
	}
	s.jobs[id], s.starts[c.key()] = j, keyed{id, c.text}
	return answer(202, j.status())
}

func (s *stove) objection(order object) string {
	blocks, _ := order["allergenBlocks"].([]any)
	switch {
	case order["recipe"] != stoveRecipe:
		return "missing_capability"
	case order["recipeHash"] != heldRecipe().Hash():
		return "recipe_hash_mismatch"
	case strings.HasPrefix(order["requestedBy"].(string), "agent:"): // it trusts nobody's signature
		return "mandate_scope"
	case slices.Contains(blocks, "eggs") || slices.Contains(blocks, "milk"):
		return "allergen_block"
	case len(s.active()) > 0:
		return "busy"
	}
	return ""
}

func stop(j *job) *reply {
	switch {
	case j == nil:
		return problem(404, "not-found")
	case j.state == "accepted":
		j.enter("stopped", time.Now())
	case !j.ended() && j.state != "stopping":
		j.enter("stopping", time.Now())
	}
	return answer(202, j.status())
}

func (s *stove) resume(j *job, c *call) *reply {
	switch tag := c.header.Get("If-Match"); {
	case s.resumes[c.key()] != nil:
	case tag == "":
		return problem(428, "if-match-required")
	case strings.Trim(tag, `"`) != fmt.Sprint(j.seq):
		return problem(412, "precondition-failed")
	case j.state != "needs_human" && j.state != "paused":
		return problem(409, "conflict")
	default:
		j.enter("running", time.Now())
		s.resumes[c.key()] = j.status()
	}
	return answer(202, maps.Clone(s.resumes[c.key()]))
}

func parseObject(text string) (body object) {
	if json.Unmarshal([]byte(text), &body) != nil {
		return nil
	}
	return body
}
