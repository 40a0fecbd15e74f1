package hubtest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
)

// These tests do without package client, whose retries and dropping of repeated
// events would hide what they look for.

// Oats heat within a simulated second, and ask for a person after half an hour.
// Soup asks at once.
const (
	oats = "steel-cut-oats"
	soup = "tomato-soup"
)

var recipeHashes = sync.OnceValue(func() map[string]string {
	hashes := map[string]string{}
	for _, name := range []string{oats, soup} {
		doc, _ := cookbook.Recipe(name)
		hashes[name] = doc.Hash()
	}
	return hashes
})

type verb string

const (
	start  verb = "start"
	read   verb = "read"
	resume verb = "resume"
	pause  verb = "pause"
	stop   verb = "stop"
	report verb = "report"
)

// A request is about the execution, or the incident, with an id.
type request struct {
	verb    verb
	id, key string
	// recipe is that of a start, and seq the If-Match of a resume.
	recipe string
	seq    int
}

func startOf(id, recipe string) request {
	return request{verb: start, id: id, key: "start-of-" + id, recipe: recipe}
}

type reply struct {
	code int
	body []byte
	// Status is the zero value unless the body is one.
	hub.Status
}

func (r reply) String() string { return fmt.Sprintf("%d %s", r.code, r.body) }

// try sends a request once. An error means that no whole reply came.
func (p *process) try(r request) (reply, error) {
	method, path, body := http.MethodPost, "/v1/executions/"+r.id, ""
	switch r.verb {
	case read:
		method = http.MethodGet
	case start:
		path, body = "/v1/executions", fmt.Sprintf(`{"core":"0.2.1","kind":"ExecuteRequest","id":%q,"idempotencyKey":%q,"recipe":"cw:example.org:%s",
			"recipeHash":%q,"requestedBy":"person:cook","x-hub-human-present":true}`, r.id, r.key, r.recipe, recipeHashes()[r.recipe])
	case report:
		path, body = "/v1/incidents", fmt.Sprintf(`{"core":"0.2.1","kind":"IncidentReport","id":%q,"date":"2026-10-05",
			"category":"cw.incident.boilover","severity":"low","description":"The pot boiled over."}`, r.id)
	default:
		path += "/" + string(r.verb)
	}
	header := http.Header{}
	if r.key != "" {
		header.Set("Idempotency-Key", r.key)
	}
	if r.verb == resume {
		header.Set("If-Match", strconv.Itoa(r.seq))
	}
	got, err := p.exchange(method, path, header, body)
	if err == nil && got.code/100 == 2 && r.verb != report {
		if err := json.Unmarshal(got.body, &got.Status); err != nil {
			p.Errorf("%+v: %v in %v", r, err, got)
		}
	}
	return got, err
}

func (p *process) exchange(method, path string, header http.Header, body string) (got reply, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	resp, err := p.open(ctx, method, path, header, body)
	if err != nil {
		return reply{}, err
	}
	defer resp.Body.Close()
	got.code = resp.StatusCode
	got.body, err = io.ReadAll(resp.Body)
	return got, err
}

func (p *process) open(ctx context.Context, method, path string, header http.Header, body string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, p.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	if req.Header = header; p.token != "" {
		header.Set("Authorization", "Bearer "+p.token)
	}
	return p.transport.RoundTrip(req)
}

// expect sends a request that has to be answered with a code.
func (p *process) expect(code int, r request) reply {
	p.Helper()
	got, err := p.try(r)
	if err != nil || got.code != code {
		p.Fatalf("%+v: got %v (%v), want %d", r, got, err, code)
	}
	return got
}

// get returns a body that has to be there, and decodes it unless into is nil.
func (p *process) get(path string, into any) []byte {
	p.Helper()
	got, err := p.exchange(http.MethodGet, path, http.Header{}, "")
	if err != nil || got.code != http.StatusOK {
		p.Fatalf("%s: got %v (%v)", path, got, err)
	}
	if into != nil {
		must(p, json.Unmarshal(got.body, into))
	}
	return got.body
}

func (p *process) health() (h hub.Health) {
	p.Helper()
	got, err := p.exchange(http.MethodGet, "/healthz", http.Header{}, "")
	must(p, err)
	must(p, json.Unmarshal(got.body, &h))
	return h
}

func (p *process) awaitHeat() {
	p.Helper()
	p.await("heat", func() bool { return p.health().Heat == "on" })
}

// heat starts a run, and returns when its heater is on.
func (p *process) heat(id string) {
	p.Helper()
	if got := p.expect(http.StatusAccepted, startOf(id, oats)); got.State != execution.Accepted {
		p.Fatalf("not accepted: %v", got)
	}
	p.awaitHeat()
}

func (p *process) awaitEnd(id string) (last reply) {
	p.Helper()
	p.await(id+" to end", func() bool {
		last = p.expect(http.StatusOK, request{verb: read, id: id})
		return last.State.Final()
	})
	return last
}

// end stops a run, and returns its last status.
func (p *process) end(id string) reply {
	p.Helper()
	p.expect(http.StatusAccepted, request{verb: stop, id: id})
	return p.awaitEnd(id)
}

// follow passes on the JSON of each event after an id, for as long as each
// returns true. It leaves out heartbeats.
func (p *process) follow(ctx context.Context, after string, each func(id, event string) bool) error {
	resp, err := p.open(ctx, http.MethodGet, "/v1/events", http.Header{"Last-Event-Id": {after}}, "")
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the stream was refused: %s", resp.Status)
	}
	var id, data string
	for lines := bufio.NewReader(resp.Body); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return err
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "id":
			id = value
		case "data":
			data = value
		case "":
			if id != "" && data != "" && !each(id, data) {
				return nil
			}
			id, data = "", ""
		}
	}
}
