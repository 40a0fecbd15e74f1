package wire

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

// A quirk is a stove that departs from the correct one in one way.
type quirk func(*stove, *call) *reply

// when is a quirk on one route, for the calls that match.
func when(route string, matches func(*call) bool, q quirk) quirk {
	return func(s *stove, c *call) *reply {
		if c.route() == route && matches(c) {
			return q(s, c)
		}
		return s.serve(c)
	}
}

func on(route string, q quirk) quirk { return when(route, func(*call) bool { return true }, q) }

func rejects(code int) quirk { return func(*stove, *call) *reply { return problem(code, "no") } }

// overlooks mends a call before the stove sees it, so that its fault goes unnoticed.
func overlooks(mend func(*stove, *call)) quirk {
	return func(s *stove, c *call) *reply {
		s.active()
		mend(s, c)
		return s.serve(c)
	}
}

// alters changes the replies that have the code.
func alters(code int, change func(*reply)) quirk {
	return func(s *stove, c *call) *reply {
		r := s.serve(c)
		if r.code == code {
			change(r)
		}
		return r
	}
}

func recodes(from, to int) quirk { return alters(from, func(r *reply) { r.code = to }) }

func sets(name string, value any) quirk {
	return alters(200, func(r *reply) { r.body.(object)[name] = value })
}

var mistyped = alters(200, func(r *reply) { r.header.Set("Content-Type", "application/json") })

func without(name string) func(*call) bool { return headerIs(name, "") }

func headerIs(name, value string) func(*call) bool {
	return func(c *call) bool { return c.header.Get(name) == value }
}

func has(member string) func(*call) bool { return func(c *call) bool { return c.body[member] != nil } }

func keyLength(n int) func(*call) bool { return func(c *call) bool { return len(c.key()) == n } }

func wrongBearer(c *call) bool {
	return !anonymous(c) && !strings.HasSuffix(c.header.Get("Authorization"), stoveToken)
}

func drops(member string) quirk { return overlooks(func(_ *stove, c *call) { delete(c.body, member) }) }

func mandate(matches func(scope, expires string) bool) func(*call) bool {
	return func(c *call) bool {
		m, _ := c.body["mandate"].(object)
		return m != nil && matches(m["scopes"].([]any)[0].(string), m["expires"].(string))
	}
}

func past(at string) bool { return at < time.Now().UTC().Format(time.RFC3339) }

// inState is a quirk for the calls about a job in one of the states.
func inState(route string, q func(*job) *reply, states ...string) quirk {
	return on(route, func(s *stove, c *call) *reply {
		s.active()
		if j := s.jobs[c.id()]; j != nil && slices.Contains(states, j.state) && (route == routeStop || !anonymous(c)) {
			return q(j)
		}
		return s.serve(c)
	})
}

// repeats is a quirk for a start whose key is known, and whose job was refused or was not.
func repeats(refused bool, q quirk) quirk {
	return on(routeStart, func(s *stove, c *call) *reply {
		if first := s.starts[c.key()]; first.text == c.text && (s.jobs[first.id].state == "refused") == refused {
			return q(s, c)
		}
		return s.serve(c)
	})
}

// misreports changes the statuses that are read in one state.
func misreports(state string, change func(object)) quirk {
	return on(routeStatus, alters(200, func(r *reply) {
		if st := r.body.(object); st["state"] == state {
			change(st)
			r.header.Set("ETag", fmt.Sprintf(`"%v"`, st["seq"]))
		}
	}))
}

var (
	anonymous = without("Authorization")
	letsIn    = overlooks(func(_ *stove, c *call) { c.header.Set("Authorization", "Bearer "+stoveToken) })
	newKey    = overlooks(func(_ *stove, c *call) { c.header.Set("Idempotency-Key", randomText(20)) })
	asPerson  = overlooks(func(_ *stove, c *call) { c.body["requestedBy"] = "person:someone" })
	rightSeq  = overlooks(func(s *stove, c *call) { c.header.Set("If-Match", fmt.Sprint(s.jobs[c.id()].seq)) })
	// pretends says yes, and does nothing.
	pretends quirk = func(s *stove, c *call) *reply { return answer(202, s.jobs[c.id()].status()) }
)

// breaks has, for each check, a stove that is broken in just that way.
var breaks = map[string]quirk{
	"capabilities.valid":      on("GET /v1/capabilities", sets("roles", []any{})),
	"capabilities.media-type": on("GET /v1/capabilities", mistyped),
	"capabilities.open":       when("GET /v1/capabilities", anonymous, rejects(401)),
	"limits.valid":            on("GET /v1/safety-limits", sets("limits", []any{})),
	"limits.media-type":       on("GET /v1/safety-limits", mistyped),
	"limits.open":             when("GET /v1/safety-limits", anonymous, rejects(401)),
	"recalls.valid": on("GET /v1/recalls", alters(200, func(r *reply) {
		for _, recall := range r.body.([]object) {
			delete(recall, "signature")
		}
	})),
	"recalls.media-type": on("GET /v1/recalls", mistyped),
	"recalls.open":       when("GET /v1/recalls", anonymous, rejects(401)),
	"recalls.order":      on("GET /v1/recalls", alters(200, func(r *reply) { slices.Reverse(r.body.([]object)) })),
	"recalls.since":      overlooks(func(_ *stove, c *call) { c.query = nil }),
	"well-known.valid":   on("GET /.well-known/cookwala-device.json", sets("actor", "me")),
	"incident.accepted":  when("POST /v1/incidents", anonymous, rejects(401)),
	"incident.invalid":   on("POST /v1/incidents", recodes(400, 202)),
	"unknown.path": func(s *stove, c *call) *reply {
		if strings.HasPrefix(c.path, "/v1/wire-") {
			return answer(200, object{})
		}
		return s.serve(c)
	},
	"unknown.execution": on(routeStatus, recodes(404, 500)),
	"unknown.log": on(routeLog, func(s *stove, c *call) *reply {
		if s.jobs[c.id()] == nil {
			return problem(500, "no")
		}
		return s.serve(c)
	}),

	"request.cookwala-json":  when(routeStart, headerIs("Content-Type", "application/vnd.cookwala+json"), rejects(415)),
	"request.plain-json":     when(routeStart, headerIs("Content-Type", "application/json"), rejects(415)),
	"request.broken-json":    when(routeStart, func(c *call) bool { return c.body == nil }, func(*stove, *call) *reply { return nil }),
	"request.missing-member": when(routeStart, func(c *call) bool { return c.body != nil && c.body["requestedBy"] == nil }, asPerson),
	"request.wrong-type":     drops("servings"),
	"request.unknown-member": drops("allergenBlock"),
	"request.x-members":      when(routeStart, has("x-conformance-unknown"), rejects(400)),
	"version.unsupported":    when(routeStart, has("core"), overlooks(func(_ *stove, c *call) { c.body["core"] = "0.2.0" })),
	"version.patch":          when(routeStart, func(c *call) bool { return c.body["core"] == "0.2.99" }, rejects(400)),
	"key.missing":            when(routeStart, keyLength(0), newKey),
	"key.short":              when(routeStart, keyLength(7), newKey),
	"key.long":               when(routeStart, keyLength(129), newKey),
	"key.shortest":           when(routeStart, keyLength(8), rejects(400)),
	"key.longest":            when(routeStart, keyLength(128), rejects(400)),
	"auth.missing":           when(routeStart, anonymous, letsIn),
	"auth.wrong":             when(routeStart, wrongBearer, letsIn),
	"auth.challenge":         alters(401, func(r *reply) { r.header.Del("WWW-Authenticate") }),
	"auth.status":            on(routeStatus, letsIn),
	"auth.resume":            on(routeResume, letsIn),
	"auth.log":               on(routeLog, letsIn),

	"refusal.unknown-recipe": when(routeStart, func(c *call) bool { return c.body != nil && c.body["recipe"] != stoveRecipe }, overlooks(func(_ *stove, c *call) {
		c.body["recipe"], c.body["recipeHash"] = stoveRecipe, heldRecipe().Hash()
	})),
	"refusal.reason": when(routeStart, func(c *call) bool { return c.body["recipe"] != stoveRecipe }, alters(202, func(r *reply) { delete(r.body.(object), "refusal") })),
	"status.read":    inState(routeStatus, func(*job) *reply { return problem(404, "not-found") }, "refused"),

	"replay.same-body": repeats(true, newKey),
	"replay.running":   repeats(false, newKey),
	"replay.other-body": on(routeStart, func(s *stove, c *call) *reply {
		if r := s.serve(c); r.code != 422 {
			return r
		}
		return newKey(s, c)
	}),
	"key.header-counts": when(routeStart, func(c *call) bool { return len(c.key()) >= 8 && len(c.key()) <= 128 && has("idempotencyKey")(c) },
		overlooks(func(_ *stove, c *call) { c.header.Set("Idempotency-Key", c.body["idempotencyKey"].(string)) })),
	"start.used-id": on(routeStart, func(s *stove, c *call) *reply {
		if r := s.serve(c); r.code != 409 {
			return r
		}
		delete(s.jobs, c.body["id"].(string))
		return s.serve(c)
	}),
	"stop.refused": inState(routeStop, func(*job) *reply { return problem(409, "conflict") }, "refused"),
	"log.refused": inState(routeLog, func(j *job) *reply {
		return answer(200, (&job{order: j.order, state: "completed"}).log())
	}, "refused"),

	"start.accepted":     when(routeStart, func(c *call) bool { return c.body["recipe"] == stoveRecipe }, recodes(202, 201)),
	"resume.not-waiting": inState(routeResume, func(j *job) *reply { return answer(202, j.status()) }, "accepted", "preparing"),
	"refusal.busy": on(routeStart, func(s *stove, c *call) *reply {
		r := s.serve(c)
		if j := s.jobs[fmt.Sprint(c.body["id"])]; j != nil && j.reason == "busy" {
			j.state, j.reason = "accepted", ""
			r.body = j.status()
		}
		return r
	}),
	"log.not-ended": inState(routeLog, func(j *job) *reply { return answer(200, j.log()) }, "accepted", "preparing", "running", "needs_human"),

	"resume.if-match-absent": when(routeResume, without("If-Match"), rightSeq),
	"resume.if-match-stale":  when(routeResume, func(c *call) bool { return !without("If-Match")(c) }, rightSeq),
	"resume.key-missing":     when(routeResume, keyLength(0), newKey),
	"resume.if-match-quoted": when(routeResume, func(c *call) bool { return c.header.Get("If-Match") == `"3"` }, func(s *stove, c *call) *reply {
		if j := s.jobs[c.id()]; j.state == "needs_human" {
			c.header.Set("If-Match", "unreadable")
		}
		return s.serve(c)
	}),
	"resume.if-match-bare": when(routeResume, func(c *call) bool { return c.header.Get("If-Match") == "3" }, pretends),
	"resume.replay":        on(routeResume, overlooks(func(s *stove, _ *call) { clear(s.resumes) })),
	"resume.final":         inState(routeResume, func(j *job) *reply { return answer(202, j.status()) }, "stopped"),

	"stop.request":        when(routeStop, has("kind"), rejects(400)),
	"stop.no-token":       when(routeStop, anonymous, rejects(401)),
	"stop.wrong-token":    when(routeStop, wrongBearer, rejects(401)),
	"stop.no-key":         when(routeStop, keyLength(0), rejects(400)),
	"stop.no-body":        when(routeStop, func(c *call) bool { return c.text == "" }, pretends),
	"stop.reason-only":    when(routeStop, func(c *call) bool { return c.body != nil && !has("kind")(c) }, rejects(400)),
	"stop.broken-json":    when(routeStop, func(c *call) bool { return c.text != "" && c.body == nil }, rejects(400)),
	"stop.stale-if-match": when(routeStop, func(c *call) bool { return !without("If-Match")(c) }, rejects(412)),
	"stop.final": inState(routeStop, func(j *job) *reply {
		j.seq++
		return answer(202, j.status())
	}, "stopped"),

	"refusal.hash-mismatch": when(routeStart, has("recipeHash"), overlooks(func(_ *stove, c *call) { c.body["recipeHash"] = heldRecipe().Hash() })),
	"refusal.allergen":      drops("allergenBlocks"),
	"mandate.scope":         when(routeStart, mandate(func(scope, _ string) bool { return scope != "start_cooking" }), asPerson),
	"mandate.expired":       when(routeStart, mandate(func(_, expires string) bool { return past(expires) }), asPerson),
	"mandate.unsigned":      when(routeStart, mandate(func(scope, expires string) bool { return scope == "start_cooking" && !past(expires) }), asPerson),
	"mandate.absent":        when(routeStart, func(c *call) bool { return has("requestedBy")(c) && !has("mandate")(c) }, asPerson),

	"log.available":   inState(routeLog, func(*job) *reply { return problem(404, "not-found") }, "stopped"),
	"log.valid":       inState(routeLog, logWith("steps", func(*job) any { return "none" }), "stopped"),
	"log.media-type":  on(routeLog, mistyped),
	"log.outcome":     on(routeLog, sets("outcome", "served")),
	"log.recipe-hash": inState(routeLog, logWith("recipeHash", func(*job) any { return randomHash() }), "stopped"),
	"log.consent":     inState(routeLog, logWith("consent", func(*job) any { return object{"dataset": "open"} }), "stopped"),
	"log.privacy":     inState(routeLog, logWith("x-ordered-by", func(j *job) any { return j.order["requestedBy"] }), "stopped"),
	"run.finish":      inState(routeLog, logWith("outcome", func(*job) any { return "failed" }), "completed"),

	"state.final": inState(routeStatus, func(j *job) *reply {
		if time.Since(j.since) >= time.Second {
			j.enter("completed", time.Now())
		}
		r := answer(200, j.status())
		r.header.Set("ETag", fmt.Sprint(j.seq))
		return r
	}, "stopped"),
	"state.path": misreports("running", func(st object) { st["state"] = "accepted" }),
	"seq.monotonic": on(routeStart, alters(202, func(r *reply) {
		if st := r.body.(object); st["state"] == "refused" && st["refusal"].(object)["reason"] == "recipe_hash_mismatch" {
			st["seq"] = 7
		}
	})),
	"seq.counts-changes": misreports("running", func(st object) { st["seq"] = st["seq"].(int) - 1 }),
	"status.valid":       misreports("running", func(st object) { st["updatedAt"] = "noon" }),
	"status.media-type":  on(routeStatus, mistyped),
	"status.ids":         on(routeStatus, sets("request", "another-order")),
	"status.etag":        on(routeStatus, alters(200, func(r *reply) { r.header.Set("ETag", `"abc"`) })),
	"problem.shape":      alters(409, func(r *reply) { r.body = object{"error": "conflict"} }),
	"problem.media-type": alters(412, func(r *reply) { r.header.Set("Content-Type", "application/json") }),
}

func logWith(name string, value func(*job) any) func(*job) *reply {
	return func(j *job) *reply {
		log := j.log()
		log[name] = value(j)
		return answer(200, log)
	}
}

// With -v, this lists the other checks that each break trips.
func TestEachCheckFailsOnItsBreak(t *testing.T) {
	unused := maps.Clone(breaks)
	var alone int
	for _, c := range catalog(Config{Finish: time.Hour}) {
		delete(unused, c.id)
		inBubble(t, c.id, func(t *testing.T) {
			if breaks[c.id] == nil {
				t.Fatal("no broken stove shows that this check can fail")
			}
			b := newBench(breaks[c.id])
			if c.id == finishCheck.id {
				b.Finish = time.Hour
			}
			results := b.run(t)
			failed := idsOf(results, isFailed)
			if !slices.Contains(failed, c.id) {
				t.Fatalf("failed: %v; this one: %+v", failed, results[c.id])
			}
			if f := results[c.id].Failure; f.Sent == "" || f.Expected == "" || f.Received == "" || strings.Contains(f.Error(), stoveToken) {
				t.Errorf("the failure is incomplete, or shows the token:\n%v", f)
			}
			if others := slices.DeleteFunc(failed, func(id string) bool { return id == c.id }); len(others) > 0 {
				t.Logf("also trips %d: %v", len(others), others)
			} else {
				alone++
			}
		})
	}
	for id := range unused {
		t.Errorf("%s is broken, but is no check", id)
	}
	t.Logf("%d of %d breaks trip no other check", alone, len(breaks))
}
