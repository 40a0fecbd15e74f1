package api_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// mayCall is written out apart from the routes, so that a change to either is noticed.
var mayCall = map[string]string{
	"agent": "callMCP",
	"stranger viewer cook agent device operator": `stopExecution stopAll getCapabilities discoverDevice getSafetyLimits listRecalls
		reportIncident listKeys getRoot getIndex getOpenAPI getConformance getHealth`,
	"viewer cook agent device operator": `listExecutions getExecution getExecutionLog getTrace getLedger streamEvents listDevices getDevice getMetrics
		listRecipes getRecipe listPresets listOperations hashTool verifyTool validateTool dryrunTool searchTool getCaller envelopeTool ladderTool convertTool
		humanitarianTool constraintsTool smsTool planTool getMeal`,
	"cook agent operator": "startExecution startMeal checkMandate chargeMandate",
	"cook operator":       "resumeExecution pauseExecution injectFault addRecall revokeMandate getPresence checkIn checkOut getSoil washed washedAll",
	"device operator":     "registerDevice",
	"operator":            "listIncidents clearIncidents erasePayloads removeDevice",
}

// audiences turns such a table round: who may call, by the route's name.
func audiences(table map[string]string) map[string][]string {
	audience := map[string][]string{}
	for who, routes := range table {
		for name := range strings.FieldsSeq(routes) {
			audience[name] = strings.Fields(who)
		}
	}
	return audience
}

func TestWhoMayCallEachRoute(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		tokens := map[string]string{"stranger": "Authorization: Bearer cw_guess"}
		for _, role := range access.Roles() {
			tokens[string(role)] = k.token(role, map[access.Role]string{access.Agent: "agent:a", access.Device: "robot:a"}[role])
		}
		audience := audiences(mayCall)
		for path, methods := range described.Paths {
			if strings.HasPrefix(path, "/cookwala/") { // mayCallAtHome has those
				continue
			}
			for method, op := range methods {
				if audience[op.ID] == nil {
					k.Errorf("nothing says who may call %s", op.ID)
					continue
				}
				for who, token := range tokens {
					r := k.do(strings.ToUpper(method)+" "+strings.ReplaceAll(path, "{id}", "none"), nil, token, "Last-Event-ID: not a stream")
					switch allowed := slices.Contains(audience[op.ID], who); {
					case allowed && (r.code == 401 || r.code == 403), !allowed && who != "stranger" && r.code != 403:
						k.Errorf("%s gives a %s %d", op.ID, who, r.code)
					case !allowed && who == "stranger" && (r.code != 401 || r.Get("WWW-Authenticate") != `Bearer realm="cookwala"`):
						k.Errorf("%s gives a stranger %d, %v", op.ID, r.code, r.Header)
					}
				}
			}
		}
		if body := k.do("GET /healthz", nil).body; string(body) != `{"ok":true}` {
			k.Errorf("a stranger learns %s", body)
		}
	})
}

func TestOtherSitesAreKeptOut(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		for _, header := range []string{"Host: rebound.example:7878", "Host: localhost.example", "Origin: https://other.example", "Origin: null", "Origin: http://localhost:8080"} {
			k.start(order("ex-1", "flatbread"), header).problem(403, "forbidden")
			k.do("GET /v1/executions", nil, header).problem(403, "forbidden")
		}
		for _, header := range []string{"Host: 127.0.0.1:7878", "Host: [::1]:7878", "Origin: http://localhost:7878"} {
			k.do("GET /v1/executions", nil, header).is(200)
		}
		if r := k.do("OPTIONS /v1/executions", nil, "Origin: https://app.example").is(204); r.Get("Access-Control-Allow-Origin") != "" {
			k.Errorf("CORS is on unasked: %v", r.Header)
		}

		k.apiConfig.Origin, k.secret = "https://app.example", "an operator's secret"
		k.restart()
		r := k.do("OPTIONS /v1/executions", nil, "Origin: https://app.example").is(204)
		if r.Get("Access-Control-Allow-Origin") != "https://app.example" || !strings.Contains(r.Get("Access-Control-Allow-Headers"), "Authorization, Content-Type, Idempotency-Key, If-Match") {
			k.Errorf("the preflight gave %v", r.Header)
		}
		k.do("GET /v1/executions", nil, "Origin: https://app.example", "Host: hub.example", "Authorization: bearer "+k.secret).is(200)
	})
}

func TestUnknownPathsAndMethods(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		for _, path := range []string{"/v2", "/v1/executions/none", "/v1/executions/%ff/log", "/v1/tools/recipes/..%2Fdevices%2Fplain-hob", "/v1/tools/none"} {
			k.do("GET "+path, nil).problem(404, "not-found")
		}
		if r := k.do("PUT /v1/executions", nil); r.problem(405, "method-not-allowed").Detail == "" || r.Get("Allow") != "GET, POST" {
			k.Errorf("got %v", r.Header)
		}
	})
}

func TestTheRateLimitSparesStopsAndOtherCallers(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		greedy, other := k.token(access.Cook, ""), k.token(access.Cook, "")
		k.heat("ex-1", other)
		passed := func(line, token string) (n int) {
			for range 150 {
				if r := k.do(line, nil, token); r.code != 429 {
					n++
				} else if r.problem(429, "rate-limited"); r.Get("Retry-After") == "" {
					k.Error("no Retry-After")
				}
			}
			return n
		}
		for _, c := range []struct {
			line, token string
			want        int
		}{
			{"POST /v1/executions", greedy, 10},
			{"GET /v1/executions/ex-1", greedy, 100},
			{"GET /v1/executions/ex-1", "Authorization: Bearer guess", 10},
			{"POST /v1/executions", other, 10},
			{"POST /v1/executions/ex-1/stop", greedy, 150},
		} {
			if got := passed(c.line, c.token); got != c.want {
				k.Errorf("%s: %d passed, want %d", c.line, got, c.want)
			}
		}
		if time.Sleep(time.Second); k.heating() || passed("POST /v1/executions", greedy) != 5 {
			k.Error("the run goes on, or the allowance does not come back")
		}
	}, func(k *kitchen) { k.apiConfig.Rate, k.peer = 5, "192.0.2.7:50000" })
}

// trickle opens a connection and sends the start of a request.
func (k *kitchen) trickle(text string) net.Conn {
	conn, err := k.pipes.dial(k.peer)
	k.must(err)
	k.Cleanup(func() { conn.Close() })
	fmt.Fprint(conn, text)
	return conn
}

func TestSlowPeersAreDropped(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		for text, want := range map[string]time.Duration{
			"GET /v1 HTTP/1.1\r\nHo": 5 * time.Second,
			"POST /v1/executions HTTP/1.1\r\nHost: localhost\r\nIdempotency-Key: 12345678\r\nContent-Length: 99\r\n\r\n{": 15 * time.Second,
		} {
			began := time.Now()
			if _, _ = io.ReadAll(k.trickle(text)); time.Since(began).Round(5*time.Second) != want {
				k.Errorf("%q was held for %v", text, time.Since(began))
			}
		}
	})
}

func TestNeitherACrowdNorItsOwnBodyDelaysAStop(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		k.heat("ex-1")
		first := k.trickle("GET /")
		for range 2000 {
			k.trickle("GET /")
		}
		stop := k.trickle("POST /v1/executions/ex-1/stop HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{")
		if synctest.Wait(); k.heating() {
			k.Error("the heat is still on")
		}
		began := time.Now()
		if _, err := first.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			k.Errorf("the oldest connection gave %v", err)
		}
		if answer, _ := io.ReadAll(stop); !strings.HasPrefix(string(answer), "HTTP/1.1 202") || time.Since(began) > time.Second {
			k.Errorf("after %v: %s", time.Since(began), answer)
		}
		k.reaches("ex-1", execution.Stopped)
	})
}

func TestDevicesRegisterThemselvesOnly(t *testing.T) {
	inKitchen(t, func(k *kitchen) {
		hob, _ := cookbook.Device("plain-hob")
		id := hob.Value().(object)["actor"].(object)["id"].(string)
		own, operator := k.token(access.Device, id), k.token(access.Operator, "")
		k.do("POST /v1/devices", hob, k.token(access.Device, "robot:other")).problem(403, "forbidden")
		k.do("POST /v1/devices", `{"actor":{}}`, own).problem(400, "invalid-request")
		where := k.do("POST /v1/devices", hob, own).is(201).Get("Location")
		k.do("POST /v1/devices", hob, own).is(200)

		k.restart()
		if got := k.do("GET "+where, nil, own).is(200).body; string(got) != string(hob.Canonical()) || !strings.Contains(string(k.do("GET /v1/devices", nil, own).body), id) {
			k.Errorf("the hub has %s", got)
		}
		if plan := into[execution.Plan](k.do("POST /v1/tools/dryrun", object{"recipeId": "tomato-soup", "deviceId": id}, own)); plan.State != execution.Refused {
			k.Errorf("a bare hob makes soup alone: %+v", plan)
		}
		k.do("DELETE "+where, nil, operator).is(204)
		k.do("DELETE "+where, nil, operator).problem(404, "not-found")
	})
}
