package mcp_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cookwala/cookwala/internal/mcp/scratch"
	"github.com/cookwala/cookwala/trust"
)

func soupFor(key string) object {
	return object{"recipe_id": "tomato-soup", "human_present": true, "idempotency_key": key}
}

func firstQuote(a *agent) object {
	a.Helper()
	return object{"quote_id": a.call("ask_quotes", nil)["quotes"].([]any)[0].(object)["id"]}
}

func TestARunWaitsForThePersonAndStartsOnce(t *testing.T) {
	a, _ := atHome(t, scratch.Config{})
	run := a.call("start_run", soupFor("dinner"))
	for run["state"] != "needs_human" {
		if run = a.call("watch_run", object{"run_id": run["id"], "after_seq": run["seq"]}); run["refusal"] != nil {
			t.Fatal(run)
		}
	}
	if again := a.call("start_run", soupFor("dinner")); again["id"] != run["id"] || again["seq"] != run["seq"] {
		t.Errorf("%v, then %v", run, again)
	}
	a.expect("watch_run", object{"run_id": run["id"], "after_seq": run["seq"], "wait_seconds": 0}, "needs_human", "You cannot")
	a.expect("start_run", soupFor("supper"), `"reason":"busy"`)
	a.expect("stop_run", object{"run_id": run["id"], "reason": "smoke"}, `"state":"stop`)
	a.expect("watch_run", object{"run_id": ".."}, `"not_found"`)
}

func TestAnOrderThatNeedsApprovalIsPolledByItsID(t *testing.T) {
	a, home := atHome(t, scratch.Config{Terms: func(m *trust.AgentMandate) { m.ConfirmBefore = []string{"any_payment"} }})
	quote := firstQuote(a)
	id := a.call("place_order", quote)["id"].(string)
	a.expect("place_order", quote, id, "awaiting_approval")
	a.expect("get_order", object{"order_id": id}, "awaiting_approval")
	if orders, err := home.Grocer.Orders(t.Context()); len(orders) != 0 || err != nil {
		t.Fatalf("the grocer has %v, %v", orders, err)
	}
	check(t, home.AsAdult(t.Context(), http.MethodPost, "/cookwala/household/market/orders/"+id+"/approve", nil, nil))
	a.expect("get_order", object{"order_id": id}, `"state":"placed"`)
	a.expect("cancel_order", object{"order_id": id}, `"state":"canceled"`)
}

func TestARevokedMandateLeavesOnlyReadingAndStopping(t *testing.T) {
	a, home := atHome(t, scratch.Config{})
	run, quote := a.call("start_run", soupFor("dinner")), firstQuote(a)
	a.expect("get_constraints", nil, "lupin")
	check(t, home.Hub.Mandates.Revoke(t.Context(), home.Mandate))

	a.expect("check_mandate", object{"action": "start_cooking"}, `["revoked"]`, "by_hub")
	a.expect("start_run", soupFor("supper"), "mandate_scope")
	a.expect("get_constraints", nil, `"forbidden"`)
	a.expect("place_order", quote, `"forbidden"`)
	a.expect("ask_quotes", nil, `"forbidden"`)
	a.expect("stop_run", object{"run_id": run["id"]}, `"state":"stop`)
}

func TestAHubsRecipesComeUnderItsHouseRules(t *testing.T) {
	a, _ := atHome(t, scratch.Config{Facts: []scratch.Fact{{Type: "cw.facet.household.health.allergies", Value: []byte(`{"allergens":["sesame"]}`)}}})
	a.expect("search_recipes", object{"query": "tomato soup"}, "tomato-soup")
	if text, _ := a.try("search_recipes", object{"limit": 100}); strings.Contains(text, "sesame") {
		t.Errorf("found %s", text)
	}
	a.expect("dry_run", object{"recipe_id": "beef-stir-fry", "human_present": true}, `"state":"refused"`)
	a.expect("dry_run", object{"recipe_id": "tomato-soup", "device": "toaster"}, "unknown_device_preset")
	a.expect("get_recipe", object{"id": "../keys"}, `"not_found"`)
}

// headers is a transport that adds them.
type headers struct {
	http.RoundTripper
	add map[string]string
}

func (h headers) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h.add {
		r.Header.Set(name, value)
	}
	return h.RoundTripper.RoundTrip(r)
}

func TestOverHTTPEachGuardOfTheHubHolds(t *testing.T) {
	_, home := atHome(t, scratch.Config{})
	agentToken, mandate := "Bearer "+home.AgentToken, base64.StdEncoding.EncodeToString(home.Mandate.Bytes())
	clientWith := func(add map[string]string) *http.Client {
		return &http.Client{Transport: headers{home.Transport(), add}}
	}
	over := func(add map[string]string) *agent {
		return connect(t, &sdk.StreamableClientTransport{Endpoint: home.Address + "/v1/mcp", HTTPClient: clientWith(add), DisableStandaloneSSE: true})
	}

	if a := over(map[string]string{"Authorization": agentToken}); a.tools["start_run"] != nil || a.tools["stop_run"] == nil {
		t.Errorf("with no mandate there are %d tools", len(a.tools))
	}
	over(map[string]string{"Authorization": agentToken, "Cookwala-Mandate": mandate}).expect("get_constraints", nil, "lupin")
	over(map[string]string{"Authorization": agentToken, "Cookwala-Mandate": mandate, "X-Forwarded-For": "203.0.113.9"}).
		expect("get_constraints", nil, "only on the home network")
	raised := base64.StdEncoding.EncodeToString([]byte(strings.Replace(string(home.Mandate.Bytes()), "15.00", "95.00", 1)))
	over(map[string]string{"Authorization": agentToken, "Cookwala-Mandate": raised}).expect("start_run", soupFor("a"), "mandate_scope")

	for status, add := range map[int][]map[string]string{
		http.StatusUnauthorized: {nil},
		http.StatusForbidden:    {{"Authorization": "Bearer " + home.AdultToken}, {"Authorization": agentToken, "Origin": "https://other.example"}},
		http.StatusBadRequest:   {{"Authorization": agentToken}, {"Authorization": agentToken, "Cookwala-Mandate": "{}"}, {"Authorization": agentToken, "Cookwala-Mandate": "e30="}},
	} {
		for _, add := range add {
			body := "{}"
			if len(add) == 1 { // only a batch is wrong with a good token alone
				body = " [{}]"
			}
			reply, err := clientWith(add).Post(home.Address+"/v1/mcp", "application/json", strings.NewReader(body))
			check(t, err)
			if reply.Body.Close(); reply.StatusCode != status || reply.Header.Get("Content-Type") != "application/problem+json" {
				t.Errorf("%v: %s, want %d", add, reply.Status, status)
			}
		}
	}
}
