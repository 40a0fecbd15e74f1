package api_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
)

// A pantry is a rescue program behind its API, on a clock that the test moves.
// Each reply is held to the server's own OpenAPI document.
type pantry struct {
	*testing.T
	dir     string
	now     time.Time
	program *app.Rescue
	server  *api.Server
	// secrets are by the short names of the members.
	secrets map[string]string
	keys    int

	routes  *http.ServeMux
	schemas *jsonschema.Compiler
	paths   map[string]map[string]securedOperation
}

type securedOperation struct {
	operation
	Description string                `json:"description"`
	Security    []map[string][]string `json:"security"`
}

func orgID(name string) string { return "org:test." + name }

// openPantry has the members shop, bank, van, school and other, and the coordinator chief.
func openPantry(t *testing.T) *pantry {
	p := &pantry{T: t, dir: t.TempDir(), now: time.Date(2026, 11, 9, 12, 0, 0, 0, time.UTC), secrets: map[string]string{}}
	p.open()
	for _, name := range []string{"shop", "bank", "van", "school", "other", "chief"} {
		p.join(name, rescue.Organization{ID: orgID(name), Coordinator: name == "chief"})
	}

	w := httptest.NewRecorder()
	p.server.ServeHTTP(w, httptest.NewRequest("GET", "/v1/openapi.json", nil))
	var doc struct {
		Paths map[string]map[string]securedOperation `json:"paths"`
	}
	tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(w.Body.Bytes()))
	p.routes, p.schemas = http.NewServeMux(), jsonschema.NewCompiler()
	p.schemas.AssertFormat()
	p.must(cmp.Or(err, json.Unmarshal(w.Body.Bytes(), &doc), p.schemas.AddResource("mem://openapi", tree)))
	p.paths = doc.Paths
	for path, methods := range p.paths {
		for method := range methods {
			p.routes.Handle(strings.ToUpper(method)+" "+path+exactRoot(path), http.NotFoundHandler())
		}
	}
	return p
}

func (p *pantry) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *pantry) open() {
	r, err := app.OpenRescue(p.Context(), app.RescueConfig{Data: p.dir, Now: func() time.Time { return p.now }})
	p.must(err)
	p.Cleanup(func() { r.Close() })
	p.program, p.server = r, api.New(api.Config{Rescue: r, Log: r.Log})
}

func (p *pantry) restart() {
	p.must(p.program.Close())
	p.open()
}

// join adds or replaces a member, with a new secret.
func (p *pantry) join(name string, o rescue.Organization) {
	p.must(p.program.Change(p.Context(), rescue.Operator, func(d *rescue.Desk) (err error) {
		if _, err = d.PutOrganization(o); err == nil {
			p.secrets[name], err = d.NewSecret(o.ID)
		}
		return err
	}))
}

type answer struct {
	*testing.T
	*httptest.ResponseRecorder
}

// as calls as a member, or with who itself as the bearer. A header without a
// value takes away the usual one.
func (p *pantry) as(who, line string, body any, headers ...string) answer {
	p.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		data, err := json.Marshal(body)
		p.must(err)
		text = string(data)
	}
	method, target, _ := strings.Cut(line, " ")
	req, w := httptest.NewRequest(method, target, strings.NewReader(text)), httptest.NewRecorder()
	p.keys++
	req.Header.Set("Idempotency-Key", fmt.Sprintf("key-%08d", p.keys))
	if who != "" {
		req.Header.Set("Authorization", "Bearer "+cmp.Or(p.secrets[who], who))
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ":")
		req.Header.Set(name, strings.TrimSpace(value))
	}
	p.server.ServeHTTP(w, req)
	p.checkAnswer(req, w)
	return answer{p.T, w}
}

func (p *pantry) checkAnswer(req *http.Request, w *httptest.ResponseRecorder) {
	p.Helper()
	media := w.Header().Get("Content-Type")
	_, pattern := p.routes.Handler(req)
	if pattern == "" || !strings.HasSuffix(media, "json") {
		return
	}
	method, path, _ := strings.Cut(strings.TrimSuffix(pattern, "{$}"), " ")
	method, code := strings.ToLower(method), strconv.Itoa(w.Code)
	if _, listed := p.paths[path][method].Responses[code].Content[media]; !listed {
		code = "default"
	}
	schema, err := p.schemas.Compile("mem://openapi#" + strings.NewReplacer("{", "%7B", "}", "%7D").Replace(document.Pointer("paths", path, method, "responses", code, "content", media, "schema")))
	p.must(err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(w.Body.Bytes()))
	if err = cmp.Or(err, schema.Validate(value)); err != nil {
		p.Errorf("%s is not as the OpenAPI document says: %v", pattern, err)
	}
}

func (a answer) is(code int) answer {
	a.Helper()
	if a.Code != code {
		a.Fatalf("got %d, want %d: %s", a.Code, code, a.Body)
	}
	return a
}

func (a answer) refusal(code int, title string) api.Refusal {
	a.Helper()
	r := bodyOf[api.Refusal](a.is(code))
	if r.Title != title || r.Status != code || r.Detail == "" || a.Header().Get("Content-Type") != "application/problem+json" {
		a.Fatalf("got %s, want a problem %s", a.Body, title)
	}
	return r
}

func (a answer) tagged(etag string) answer {
	a.Helper()
	if got := a.Header().Get("ETag"); got != `"`+etag+`"` {
		a.Errorf("the ETag is %s, want %s", got, etag)
	}
	return a
}

// ids has those of a list's documents, with spaces between.
func (a answer) ids() string {
	a.Helper()
	var ids []string
	for _, doc := range bodyOf[[]object](a.is(200)) {
		ids = append(ids, doc["id"].(string))
	}
	return strings.Join(ids, " ")
}

func bodyOf[T any](a answer) (v T) {
	a.Helper()
	if err := json.Unmarshal(a.Body.Bytes(), &v); err != nil {
		a.Fatalf("%v: %s", err, a.Body)
	}
	return v
}

func (p *pantry) in(d time.Duration) string { return p.now.Add(d).Format(time.RFC3339) }

func profiled(kind, id string, members object, changes []object) object {
	members["profile"], members["kind"], members["id"] = "0.2.0", kind, id
	for _, change := range changes {
		maps.Copy(members, change)
	}
	return members
}

var cairo = object{"country": "EG", "admin1": "Cairo"}

func (p *pantry) offer(id string, changes ...object) object {
	return profiled("Offer", id, object{
		"donor": orgID("shop"), "state": "offered", "site": cairo, "window": object{"from": p.in(0), "to": p.in(6 * time.Hour)},
		"items": []object{{"lineId": "1", "name": "Bread", "kg": 30, "storage": "ambient", "allergens": []string{"cereals_gluten"}}},
	}, changes)
}

func (p *pantry) claim(id, offer string, kg float64, changes ...object) object {
	return profiled("Claim", id, object{"offer": offer, "claimant": orgID("bank"), "pickupBy": p.in(time.Hour), "lines": []object{{"lineId": "1", "kg": kg}}}, changes)
}

func (p *pantry) handover(id, offer, from, to string, kg float64) object {
	return profiled("Handover", id, object{
		"offer": offer, "from": orgID(from), "to": orgID(to), "at": p.in(0), "outcome": "accepted",
		"lines": []object{{"lineId": "1", "kgAccepted": kg}}, "readings": []object{{"at": p.in(0), "tempC": 20, "method": "probe", "lineId": "1"}},
	}, nil)
}

func (p *pantry) distribution(id, org string, changes ...object) object {
	return profiled("Distribution", id, object{"org": orgID(org), "site": cairo, "date": p.now.Format(time.DateOnly), "meals": 100, "kgUsed": 30}, changes)
}

// journey takes the offer of-1 from the shop by the van to the bank, and on to
// the school, which serves it.
func (p *pantry) journey() {
	p.Helper()
	p.as("shop", "POST /offers", p.offer("of-1")).is(201).tagged("1")
	p.as("bank", "POST /offers/of-1/claims", p.claim("cl-1", "of-1", 30, object{"transporter": orgID("van")}), "If-Match: 1").is(201).tagged("2")
	p.as("van", "POST /handovers", p.handover("ho-1", "of-1", "shop", "van", 30)).is(201).tagged("3")
	p.as("bank", "POST /handovers", p.handover("ho-2", "of-1", "van", "bank", 30)).is(201).tagged("4")
	p.as("school", "POST /handovers", p.handover("ho-3", "of-1", "bank", "school", 30)).is(201)
	p.as("school", "POST /distributions", p.distribution("di-1", "school", object{"offers": []string{"of-1"}})).is(201)
}
