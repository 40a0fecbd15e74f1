package api_test

import (
	"encoding/base64"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
)

// accessToken gets one for a member, with all its scopes if none is named.
func (p *pantry) accessToken(name, scope string) string {
	p.Helper()
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {orgID(name)}, "client_secret": {p.secrets[name]}, "scope": {scope}}
	return bodyOf[object](p.as("", "POST /oauth/token", form.Encode()).is(200))["access_token"].(string)
}

// mayCallInRescue is written out apart from the routes, so that a change to either
// is noticed. After who may call comes the scope that an access token needs, if any.
var mayCallInRescue = map[string]string{
	"anyone": "getRoot getIndex getOpenAPI getHealth getManifest getAccessToken getOAuthMetadata getKannelMessage postKannelMessage postTwilioMessage",
	"member records": `countersignAudit recordDistribution recordHandover putKitchen planRun addLease releaseLease abortRun recordCheck
		finishRun startRun`,
	"member offers": "createOffer postPledge withdrawPledge",
	"member claims": "postNeed withdrawNeed claimOffer postVehicle withdrawVehicle",
	"member": `listAuditEntries getAuditLedger listClaims getClaim listDistributions getDistribution listHandovers getHandover
		listKitchens listLeases listRuns listNeeds listOffers getOffer transitionOffer listPickups listPledges getReport getRun
		listVehicles`,
	"coordinator coordinate": "applyAllocation correctRecord recallFood voidRecord",
	"coordinator":            "getAllocation listCorrections getMetrics listFoodRecalls traceFood",
}

func TestWhoMayCallEachRescueRoute(t *testing.T) {
	audience := audiences(mayCallInRescue)
	p := openPantry(t)
	p.join("gone", rescue.Organization{ID: orgID("gone"), Coordinator: true, Disabled: true})
	ended := p.accessToken("chief", "")
	p.now = p.now.Add(rescue.TokenLife)
	narrow := map[string]string{}
	for _, scope := range rescue.Scope("").Values() {
		narrow[string(scope)] = p.accessToken("chief", string(scope))
	}
	for path, methods := range p.paths {
		for method, op := range methods {
			line := strings.ToUpper(method) + " " + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "absent")
			if audience[op.ID] == nil {
				t.Errorf("nothing says who may call %s", op.ID)
				continue
			}
			standing, needs := audience[op.ID][0], audience[op.ID][1:]
			want := func(who string, refusal int) {
				t.Helper()
				got := p.as(who, line, "{}", "If-Match: 1")
				if guarded := got.Code == 401 || got.Code == 403; guarded != (refusal != 0) || guarded && got.Code != refusal || got.Code >= 500 {
					t.Errorf("%s as %.12q gives %d, want the refusal %d: %s", line, who, got.Code, refusal, got.Body)
				}
				if refusal == 401 && !strings.HasPrefix(got.Header().Get("WWW-Authenticate"), "Bearer") {
					t.Errorf("%s does not say how to authenticate", line)
				}
			}
			if isOpen := standing == "anyone"; isOpen != (len(op.Security) == 0) {
				t.Errorf("%s is described as needing %v", op.ID, op.Security)
			} else if isOpen {
				if !strings.HasPrefix(path, "/sms/") { // those check their providers' credentials
					want("", 0)
				}
				continue
			}
			for _, stranger := range []string{"", "cwr_" + strings.Repeat("A", 26), "cwt_", "cwt_e30.x", "gone", ended} {
				want(stranger, 401)
			}
			want("chief", 0)
			if standing == "coordinator" {
				want("bank", 403)
			} else {
				want("bank", 0)
			}
			if !slices.Equal(needs, op.Security[0]["oauth"]) || (standing == "coordinator") != (op.Description != "") {
				t.Errorf("%s is described as needing %v: %s", op.ID, op.Security, op.Description)
			}
			if len(needs) == 0 && method != "get" && op.ID != "transitionOffer" {
				t.Errorf("%s changes something, and needs no scope", op.ID)
			}
			for scope, token := range narrow {
				if len(needs) == 1 && needs[0] != scope {
					want(token, 403)
				} else if op.ID != "transitionOffer" {
					want(token, 0)
				}
			}
		}
	}
	p.as("chief", "GET /offers", nil, "Origin: https://other.example").refusal(403, "forbidden")
}

func TestWhoMayReadEachDocument(t *testing.T) {
	p := openPantry(t)
	p.journey()
	p.as("shop", "POST /offers", p.offer("of-open")).is(201)
	for _, c := range []struct{ list, id, readers string }{
		{"/offers?status=offered", "of-open", "shop bank van school other chief"},
		{"/offers?status=distributed", "of-1", "shop bank van school chief"},
		{"/claims?offer=of-1", "cl-1", "shop bank van chief"},
		{"/handovers?", "ho-1", "shop bank van chief"},
		{"/handovers?offer=of-1", "ho-2", "bank van chief"},
		{"/handovers?from=2026-11-09", "ho-3", "bank school chief"},
		{"/distributions?to=2026-11-09", "di-1", "school chief"},
	} {
		for name := range p.secrets {
			path, _, _ := strings.Cut(c.list, "?")
			may, code := slices.Contains(strings.Fields(c.readers), name), p.as(name, "GET "+path+"/"+c.id, nil).Code
			if listed := slices.Contains(strings.Fields(p.as(name, "GET "+c.list, nil).ids()), c.id); listed != may || may && code != 200 || !may && code != 403 {
				t.Errorf("%s gets %d for %s, and it is listed: %v", name, code, c.id, listed)
			}
		}
	}
}

func TestOnlyThePartyActs(t *testing.T) {
	p := openPantry(t)
	move := func(who, to, version string) answer {
		return p.as(who, "POST /offers/of-1/transitions", object{"to": to}, "If-Match: "+version)
	}
	p.as("other", "POST /offers", p.offer("of-1")).refusal(403, "forbidden")
	p.as("shop", "POST /offers", p.offer("of-1")).is(201)
	p.as("other", "POST /offers/of-1/claims", p.claim("cl-1", "of-1", 30), "If-Match: 1").refusal(403, "forbidden")
	move("bank", "withdrawn", "1").refusal(403, "forbidden")
	p.as("bank", "POST /offers/of-1/claims", p.claim("cl-1", "of-1", 30), "If-Match: 1").is(201)
	move("shop", "collected", "2").refusal(403, "forbidden")
	move(p.accessToken("shop", "claims records"), "withdrawn", "2").refusal(403, "forbidden")
	move(p.accessToken("bank", "records"), "collected", "2").refusal(403, "forbidden")
	move(p.accessToken("bank", "claims"), "collected", "2").is(200).tagged("3")
	p.as("other", "POST /handovers", p.handover("ho-1", "of-1", "shop", "bank", 30)).refusal(403, "forbidden")
	p.as("other", "POST /distributions", p.distribution("di-1", "school")).refusal(403, "forbidden")
}

func TestClientCredentials(t *testing.T) {
	p := openPantry(t)
	const grant = "grant_type=client_credentials"
	basic := func(id, secret string) string {
		return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(id+":"+secret))
	}
	bank := basic(orgID("bank"), p.secrets["bank"])
	for _, c := range []struct {
		form, header string
		code         int
		says         string
	}{
		{grant, bank, 200, `"scope":"offers claims records"`},
		{grant + "&scope=records+claims", basic(url.QueryEscape(orgID("bank")), p.secrets["bank"]), 200, `"scope":"claims records"`},
		{grant + "&scope=coordinate", bank, 400, "invalid_scope"},
		{"grant_type=password", bank, 400, "unsupported_grant_type"},
		{"", bank, 400, "invalid_request"},
		{grant + "&" + grant, bank, 400, "invalid_request"},
		{grant, basic(orgID("chief"), p.secrets["bank"]), 401, "invalid_client"},
		{grant, basic(orgID("bank"), p.accessToken("bank", "")), 401, "invalid_client"},
		{grant + "&client_id=" + orgID("bank"), "Authorization:", 401, "invalid_client"},
	} {
		if got := p.as("", "POST /oauth/token", c.form, c.header); got.Code != c.code || !strings.Contains(got.Body.String(), c.says) {
			t.Errorf("%s gives %d %s, want %d %s", c.form, got.Code, got.Body, c.code, c.says)
		}
	}
}

func TestWhatEndsAnAccessToken(t *testing.T) {
	p := openPantry(t)
	bank, van, chief := p.accessToken("bank", "claims"), p.accessToken("van", ""), p.accessToken("chief", "")
	p.restart()
	p.as(bank, "GET /offers", nil).is(200)
	said, _, _ := strings.Cut(chief, ".")
	_, seal, _ := strings.Cut(bank, ".")
	p.as(said+"."+seal, "GET /offers", nil).is(401)

	p.join("bank", rescue.Organization{ID: orgID("bank")})
	p.as(bank, "GET /offers", nil).is(401)
	p.must(p.program.Change(t.Context(), rescue.Operator, func(d *rescue.Desk) (err error) {
		if _, err = d.PutOrganization(rescue.Organization{ID: orgID("van"), Disabled: true}); err == nil {
			_, err = d.PutOrganization(rescue.Organization{ID: orgID("chief")})
		}
		return err
	}))
	p.as(van, "GET /offers", nil).is(401)
	p.as(chief, "GET /recalls", nil).is(403)
	p.now = p.now.Add(rescue.TokenLife - time.Second)
	p.as(chief, "GET /offers", nil).is(200)
	p.now = p.now.Add(time.Second)
	p.as(chief, "GET /offers", nil).is(401)
}

func TestAHubAndAProgramTakeOnlyTheirOwnCredentials(t *testing.T) {
	p := openPantry(t)
	h, err := app.OpenHub(t.Context(), app.HubConfig{Data: p.dir})
	p.must(err)
	defer h.Close(t.Context())
	const operator = "an-operators-secret-for-this-run"
	for _, secret := range []string{"", operator} {
		gate, err := access.NewGate(t.Context(), h.Store, secret, true, h.Now)
		p.must(err)
		server := api.New(api.Config{Hub: h.Hub, Gate: gate, Rescue: p.program, Log: h.Log})
		want := func(code int, bearer, path string) {
			t.Helper()
			req, w := httptest.NewRequest("GET", "http://localhost"+path, nil), httptest.NewRecorder()
			req.Header.Set("Authorization", "Bearer "+bearer)
			if server.ServeHTTP(w, req); w.Code != code {
				t.Errorf("%s gives %d, want %d", path, w.Code, code)
			}
		}
		want(200, secret, "/v1/executions")
		want(200, "", "/v1/openapi.json")
		want(401, secret, "/offers")
		want(200, p.secrets["chief"], "/offers")
		if secret != "" {
			want(401, p.secrets["chief"], "/v1/executions")
		}
	}
}

func TestEachMemberHasItsOwnAllowance(t *testing.T) {
	p := openPantry(t)
	p.server = api.New(api.Config{Rescue: p.program, Log: p.program.Log, Rate: 1})
	for _, who := range []string{"", "bank", "shop"} {
		for range 2 {
			if got := p.as(who, "POST /offers", "{}"); got.Code == 429 {
				t.Errorf("%q is limited for the requests of others", who)
			}
		}
		p.as(who, "POST /offers", "{}").refusal(429, "rate-limited")
	}
}
