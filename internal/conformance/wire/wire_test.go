package wire

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/internal/cookbook"
)

// A bench connects the suite to a stove, with no network between them.
type bench struct {
	Config
	*stove
	quirk quirk
	calls []*call
}

func newBench(q quirk) *bench {
	b := &bench{stove: newStove(), quirk: q}
	b.Config = Config{Token: stoveToken, AllowStart: true, Timeout: 3 * time.Second, Now: time.Now(), Transport: b}
	b.Endpoint, _ = ParseEndpoint("http://stove.test")
	return b
}

// RoundTrip drops the connection if the quirk gives no reply.
func (b *bench) RoundTrip(req *http.Request) (*http.Response, error) {
	text, err := io.ReadAll(req.Body)
	if err = errors.Join(err, req.Context().Err()); err != nil {
		return nil, err
	}
	c := &call{method: req.Method, path: req.URL.Path, query: req.URL.Query(), header: req.Header.Clone(), text: string(text), body: parseObject(string(text))}
	b.calls = append(b.calls, c)
	r := b.quirk(b.stove, c)
	if r == nil {
		return nil, io.EOF
	}
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	w := httptest.NewRecorder()
	maps.Copy(w.Header(), r.header)
	w.WriteHeader(r.code)
	_, _ = io.WriteString(w, encode(r.body))
	return w.Result(), nil
}

var correct quirk = (*stove).serve

func inBubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

// run expects the suite to reach its end, and to leave nothing cooking.
func (b *bench) run(t *testing.T) map[string]Result {
	t.Helper()
	findings, err := Run(t.Context(), b.Config)
	if err != nil {
		t.Fatal(err)
	}
	b.assertCold(t)
	return byID(findings)
}

func (b *bench) assertCold(t *testing.T) {
	t.Helper()
	for _, j := range b.active() {
		t.Errorf("%s was left %s", j.order["id"], j.state)
	}
}

func byID(findings *Findings) map[string]Result {
	results := map[string]Result{}
	for _, r := range findings.Results {
		results[r.ID] = r
	}
	return results
}

func isFailed(r Result) bool  { return r.Failure != nil }
func isSkipped(r Result) bool { return r.Skipped != "" }

func idsOf(results map[string]Result, matches func(Result) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(results)), func(id string) bool { return !matches(results[id]) })
}

// assertPassed fails unless every check passed but those that should be skipped.
func assertPassed(t *testing.T, results map[string]Result, skipped ...string) {
	t.Helper()
	for id, r := range results {
		if isFailed(r) || isSkipped(r) != slices.Contains(skipped, id) {
			t.Errorf("%s: skipped %q, failure:\n%v", id, r.Skipped, r.Failure)
		}
	}
}

func TestCorrectStovePassesTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(correct)
		assertPassed(t, b.run(t))
		t.Logf("%d requests, %d executions started", len(b.calls), b.cooked)

		b.Recipe, b.Finish = heldRecipe(), time.Hour
		results := b.run(t)
		assertPassed(t, results)
		if len(results) != len(catalog(b.Config)) {
			t.Errorf("%d ids for %d checks", len(results), len(catalog(b.Config)))
		}
	})
}

func TestOtherRightAnswersPass(t *testing.T) {
	for name, tt := range map[string]struct {
		quirk   quirk
		skipped []string
	}{
		"another body is a conflict": {quirk: recodes(422, 409)},
		"another body gets the first execution": {quirk: on(routeStart, overlooks(func(s *stove, c *call) {
			if first, used := s.starts[c.key()]; used {
				c.text = first.text
			}
		}))},
		"a repeat gets the first status": {quirk: repeats(false, alters(202, func(r *reply) {
			maps.Copy(r.body.(object), object{"state": "accepted", "seq": 0})
		}))},
		"refusals come after acceptance": {quirk: on(routeStart, func(s *stove, c *call) *reply {
			before := len(s.jobs)
			r := s.serve(c)
			if len(s.jobs) > before && r.body.(object)["state"] == "refused" {
				s.jobs[c.body["id"].(string)].seq++
				r.body.(object)["state"] = "accepted"
				delete(r.body.(object), "refusal")
			}
			return r
		})},
		"agents are forbidden": {quirk: when(routeStart, func(c *call) bool { return c.body["requestedBy"] == agent }, rejects(403))},
		"media types have parameters": {quirk: alters(200, func(r *reply) {
			r.header.Set("Content-Type", "Application/Vnd.Cookwala+JSON; charset=utf-8")
		})},
		"it is busy for a while after a stop": {quirk: on(routeStart, func(s *stove, c *call) *reply {
			cooling := slices.ContainsFunc(slices.Collect(maps.Values(s.jobs)), func(j *job) bool { return j.state == "stopped" && time.Since(j.since) < time.Second })
			r := s.serve(c)
			if st := r.body.(object); cooling && st["state"] == "accepted" {
				j := s.jobs[st["id"].(string)]
				j.state, j.reason = "refused", "busy"
				r.body = j.status()
			}
			return r
		})},
		"it can be paused": {quirk: on("POST /v1/executions/{id}/pause", func(s *stove, c *call) *reply {
			s.jobs[c.id()].enter("paused", time.Now())
			return answer(202, s.jobs[c.id()].status())
		})},
		"the first step is a person's": {quirk: on(routeStart, func(s *stove, c *call) *reply {
			r := s.serve(c)
			if st := r.body.(object); st["state"] == "accepted" {
				j := s.jobs[st["id"].(string)]
				j.enter("preparing", time.Now())
				j.enter("needs_human", time.Now())
			}
			return r
		})},
		"it asks a person just as a resume is on its way": {quirk: on(routeResume, overlooks(func(s *stove, c *call) {
			if j := s.jobs[c.id()]; j != nil && !j.confirmed && (j.state == "preparing" || j.state == "running") {
				j.enter("needs_human", time.Now())
			}
		}))},
		"it is no catalog": {
			quirk: func(s *stove, c *call) *reply {
				if c.path == pathRecalls || c.path == pathIncidents || c.path == pathWellKnown {
					return problem(404, "not-found")
				}
				return s.serve(c)
			},
			skipped: strings.Fields("recalls.valid recalls.media-type recalls.open recalls.order recalls.since incident.accepted incident.invalid well-known.valid"),
		},
		"nothing is recalled": {
			quirk:   on("GET /v1/recalls", alters(200, func(r *reply) { r.body = []any{} })),
			skipped: []string{"recalls.order", "recalls.since"},
		},
		"no step is for a person": {
			quirk: overlooks(func(s *stove, _ *call) {
				for _, j := range s.jobs {
					j.confirmed = true
				}
			}),
			skipped: strings.Fields("resume.if-match-absent resume.if-match-stale resume.key-missing auth.resume resume.if-match-quoted resume.if-match-bare resume.replay"),
		},
	} {
		inBubble(t, name, func(t *testing.T) { assertPassed(t, newBench(tt.quirk).run(t), tt.skipped...) })
	}
}

func TestWithoutTokenAuthIsSkipped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(letsIn)
		b.Token = ""
		assertPassed(t, b.run(t), "auth.missing", "auth.wrong", "auth.challenge", "auth.status", "auth.resume", "auth.log")
	})
}

func TestARecipeThatIsRefusedSkips(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(correct)
		b.Recipe, _ = cookbook.Recipe("tomato-soup")
		results := b.run(t)
		if why := results["stop.no-token"].Skipped; !strings.Contains(why, "tomato-soup (missing_capability)") || len(idsOf(results, isFailed)) > 0 {
			t.Errorf("skipped for %q; failed: %v", why, idsOf(results, isFailed))
		}
	})
}

func TestDiscoveryTriesTheNextRecipe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		assertPassed(t, newBench(func(s *stove, c *call) *reply {
			if c.path == pathRecipes {
				return answer(200, object{"recipes": []string{"gone", "flatbread", "eggs"}})
			} else if doc, ok := cookbook.Recipe(strings.TrimPrefix(c.path, pathRecipes+"/")); ok {
				return answer(200, doc.Value())
			}
			return s.serve(c)
		}).run(t))
	})
}

func TestRetryAfterIsHonoured(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var n int
		var until time.Time
		assertPassed(t, newBench(func(s *stove, c *call) *reply {
			if time.Now().Before(until) {
				t.Errorf("%s came %v early", c.route(), time.Until(until))
			}
			if n++; n%10 > 0 {
				return s.serve(c)
			}
			until = time.Now().Add(time.Second)
			r := problem(429, "rate-limited")
			r.header.Set("Retry-After", "1")
			return r
		}).run(t))
	})
}

func TestOneErrorForATargetThatCannotBeTested(t *testing.T) {
	always := func(code int, name, value string) quirk {
		return func(*stove, *call) *reply { return &reply{code, http.Header{name: {value}}, nil} }
	}
	for want, tt := range map[string]struct {
		quirk quirk
		token string
	}{
		"cannot reach http://stove.test: EOF": {quirk: func(*stove, *call) *reply { return nil }},
		"timed out": {quirk: func(s *stove, c *call) *reply {
			time.Sleep(time.Minute) // in the bubble's time
			return s.serve(c)
		}},
		"over the limit of 4 MiB":    {quirk: func(*stove, *call) *reply { return answer(200, strings.Repeat("a", maxReply)) }},
		"redirects are not followed": {quirk: always(307, "Location", "http://elsewhere.test/")},
		"a wait of more than 3s":     {quirk: always(429, "Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT")},
		"is not a Core executor":     {quirk: rejects(404)},
		"asks for a token":           {quirk: correct},
		"does not accept the token":  {quirk: correct, token: "another"},
	} {
		inBubble(t, want, func(t *testing.T) {
			b := newBench(tt.quirk)
			b.Token = tt.token
			findings, err := Run(t.Context(), b.Config)
			if findings != nil || err == nil || !strings.Contains(err.Error(), want) || len(b.calls) > 2 {
				t.Errorf("after %d requests, error = %v", len(b.calls), err)
			}
		})
	}
}

func TestParseEndpoint(t *testing.T) {
	for address, want := range map[string]string{
		"http://hub.test:7878/":        "http://hub.test:7878",
		"https://hub.test/cookwala/v1": "https://hub.test/cookwala",
		"hub.test:7878":                "",
		"ftp://hub.test":               "",
		"http://me:secret@hub.test":    "",
		"http://hub.test/?a=b":         "",
	} {
		if u, err := ParseEndpoint(address); (err != nil) != (want == "") || err == nil && u.String() != want {
			t.Errorf("ParseEndpoint(%q) = %v, %v", address, u, err)
		}
	}
}

func TestManualListsEveryCheck(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/conformance.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range catalog(Config{Finish: time.Hour}) {
		if !strings.Contains(string(manual), "`"+c.id+"`") {
			t.Errorf("docs/conformance.md does not list %s", c.id)
		}
	}
}
