package api_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestAConflictListsTheMovesAllowed(t *testing.T) {
	p := openPantry(t)
	conflict := func(a answer, title, want string) {
		t.Helper()
		if r := a.refusal(409, title); fmt.Sprint(r.State, " ", r.Version, " ", r.Allowed) != want || !strings.Contains(a.Body.String(), `"allowed":[`) {
			t.Errorf("got %s, want %s", a.Body, want)
		}
	}
	move := func(who, to, tag string) answer {
		return p.as(who, "POST /offers/of-1/transitions", object{"to": to}, "If-Match: "+tag)
	}
	p.as("shop", "POST /offers", p.offer("of-1")).is(201)
	for _, tag := range []string{"2", "0", "-1", "*", "one", "99999999999999999999"} {
		conflict(p.as("bank", "POST /offers/of-1/claims", p.claim("cl-1", "of-1", 30), "If-Match: "+tag), "stale-version", "offered 1 [claimed expired withdrawn]")
	}
	p.as("bank", "POST /offers/of-1/claims", p.claim("cl-1", "of-1", 30)).refusal(428, "if-match-required")
	conflict(move("chief", "delivered", "1"), "illegal-move", "offered 1 [claimed expired withdrawn]")
	p.as("bank", "POST /offers/of-1/claims", p.claim("cl-1", "of-1", 30), `If-Match: "1"`).is(201)
	conflict(p.as("bank", "POST /offers/of-1/claims", p.claim("cl-2", "of-1", 30), "If-Match: 2"), "illegal-move", "claimed 2 [collected offered expired withdrawn]")
	move("shop", "withdrawn", `W/"2"`).is(200).tagged("3")
	conflict(move("shop", "offered", "3"), "illegal-move", "withdrawn 3 []")
}

func TestARepeatGetsTheFirstAnswer(t *testing.T) {
	p := openPantry(t)
	const key = "Idempotency-Key: the-same-key"
	offer := p.offer("of-1")
	first := p.as("shop", "POST /offers", offer, key).is(201)
	claim := p.claim("cl-1", "of-1", 30)
	p.as("bank", "POST /offers/of-1/claims", claim, key, "If-Match: 1").is(201) // keys are each member's own
	p.now = p.now.Add(25 * time.Hour)
	p.restart()
	p.must(p.program.Purge(t.Context()))

	if again := p.as("shop", "POST /offers", offer, key).is(201).tagged("1"); again.Body.String() != first.Body.String() || again.Header().Get("Location") != "/offers/of-1" {
		t.Errorf("got %s, and before that %s", again.Body, first.Body)
	}
	p.as("bank", "POST /offers/of-1/claims", claim, key, "If-Match: 1").is(201).tagged("2")
	p.as("shop", "POST /offers", p.offer("of-2"), key).refusal(422, "idempotency-key-reused")
	p.as("shop", "POST /offers", offer).is(200).tagged("3")
	p.as("shop", "POST /offers", p.offer("of-1")).refusal(409, "id-taken")
	for _, key := range []string{"", "seven77", strings.Repeat("k", 129)} {
		p.as("shop", "POST /offers", p.offer("of-2"), "Idempotency-Key: "+key).refusal(400, "missing-idempotency-key")
	}
}

func TestBadRescueRequests(t *testing.T) {
	p := openPantry(t)
	p.as("shop", "POST /offers", p.offer("of-1")).is(201)
	const number = "01001234567"
	for _, c := range []struct {
		line           string
		body           any
		code           int
		title, pointer string
	}{
		{"POST /offers", `{"id":`, 400, "invalid-request", ""},
		{"POST /offers", strings.Repeat(" ", 1<<20+1), 413, "too-large", ""},
		{"POST /offers", "[]", 422, "invalid", ""},
		{"POST /offers", p.offer("of-2", object{"donor": "a shop"}), 422, "invalid", "/donor"},
		{"POST /offers", p.offer("of-2", object{"note": "call " + number}), 422, "personal-data", "/note"},
		{"POST /offers/of-1/transitions", object{"to": "withdrawn", "note": "call " + number}, 422, "personal-data", ""},
		{"POST /offers/of-1/transitions", object{"to": "eaten"}, 422, "invalid", "/to"},
		{"POST /offers/of-1/transitions", object{"to": 4}, 422, "invalid", ""},
		{"POST /offers/of-1/claims", p.claim("cl-1", "of-2", 30), 422, "invalid", "/offer"},
		{"POST /offers/of-1/claims", p.claim("cl-1", "of-1", 31), 422, "too-much", "/lines/0/kg"},
		{"POST /offers/of-2/claims", p.claim("cl-1", "of-2", 30), 404, "not-found", ""},
		{"POST /handovers", p.handover("ho-1", "of-2", "shop", "bank", 1), 404, "not-found", ""},
		{"POST /voids", object{"kind": "Sandwich", "id": "of-1", "reason": "a slip"}, 422, "invalid", "/kind"},
		{"POST /corrections", object{"reason": "a slip"}, 422, "invalid", "/document"},
		{"GET /offers/%FF%00", nil, 404, "not-found", ""},
		{"GET /offers?status=open", nil, 400, "invalid-request", ""},
		{"GET /offers?storage=warm", nil, 400, "invalid-request", ""},
		{"GET /offers?limit=0", nil, 400, "invalid-request", ""},
		{"GET /offers?after=of-9", nil, 400, "invalid-request", ""},
		{"GET /claims?from=today", nil, 400, "invalid-request", ""},
		{"GET /trace", nil, 400, "invalid", ""},
		{"DELETE /offers/of-1", nil, 405, "method-not-allowed", ""},
	} {
		t.Log(c.line)
		if r := p.as("chief", c.line, c.body, "If-Match: 1").refusal(c.code, c.title); r.Pointer != c.pointer {
			t.Errorf("%s points to %q, want %q", c.line, r.Pointer, c.pointer)
		}
	}
	p.as("other", "GET /offers/of-1", nil).is(200).tagged("1")
	files, _ := filepath.Glob(filepath.Join(p.dir, "*"))
	p.must(p.program.Close())
	for _, file := range files {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), number) {
			t.Errorf("%s has the phone number", file)
		}
	}
}

func TestTheBoardIsFilteredOrderedAndPaged(t *testing.T) {
	p := openPantry(t)
	for id, life := range map[string]time.Duration{"of-d": 5 * time.Hour, "of-a": time.Hour, "of-e": 9 * time.Hour} {
		p.as("shop", "POST /offers", p.offer(id, object{"window": object{"from": p.in(0), "to": p.in(life)}})).is(201)
	}
	// Its clock time is the latest, and its instant is not.
	window := object{"from": p.in(0), "to": p.now.Add(2 * time.Hour).In(time.FixedZone("", 9*3600)).Format(time.RFC3339)}
	p.as("shop", "POST /offers", p.offer("of-b", object{"window": window, "site": object{"country": "EG", "admin1": "Giza", "admin2": "Dokki"}})).is(201)
	peas := []object{{"lineId": "1", "name": "Peas", "kg": 5, "storage": "frozen", "origin": "farm"}}
	p.as("other", "POST /offers", p.offer("of-c", object{"window": window, "donor": orgID("other"), "items": peas})).is(201)
	for query, want := range map[string]string{
		"": "of-a of-b of-c of-d of-e", "admin1=giza": "of-b", "admin2=Dokki&admin1=Cairo": "", "storage=frozen": "of-c", "origin=farm": "of-c",
		"origin=farm&storage=ambient": "", "donor=" + orgID("other"): "of-c", "status=claimed": "",
	} {
		if got := p.as("bank", "GET /offers?"+query, nil).ids(); got != want {
			t.Errorf("%q lists %q, want %q", query, got, want)
		}
	}

	// Claiming what a page has must not make the next one skip any.
	var pages []string
	for next := "/offers?limit=2"; next != ""; {
		page := p.as("bank", "GET "+next, nil)
		pages, next = append(pages, page.ids()), regexp.MustCompile(`/offers\?[^>]*`).FindString(page.Header().Get("Link"))
		for id := range strings.FieldsSeq(page.ids()) {
			p.as("bank", "POST /offers/"+id+"/claims", p.claim("cl-"+id, id, map[bool]float64{true: 5, false: 30}[id == "of-c"]), "If-Match: 1").is(201)
		}
	}
	if got := strings.Join(pages, ", "); got != "of-a of-b, of-c of-d, of-e" {
		t.Errorf("the pages are %s", got)
	}
}

func TestTheRestOfAPartialClaimIsOfferedAgain(t *testing.T) {
	p := openPantry(t)
	code := bodyOf[humanitarian.Offer](p.as("shop", "POST /offers", p.offer("of-1")).is(201)).Code
	p.as("bank", "POST /offers/"+code+"/claims", p.claim("cl-1", "of-1", 10.1), "If-Match: 1").is(201)
	if rest := bodyOf[[]humanitarian.Offer](p.as("other", "GET /offers", nil)); len(rest) != 1 || rest[0].Items[0].Kg != 19.9 || rest[0].RemainderOf != "of-1" {
		t.Errorf("the board has %+v", rest)
	}
}

func TestACoordinatorTracesRecallsAndCorrects(t *testing.T) {
	p := openPantry(t)
	p.journey()
	p.as("shop", "POST /offers", p.offer("of-2")).is(201)
	if trace := bodyOf[rescue.Trace](p.as("chief", "GET /trace?product=BREAD", nil).is(200)); len(trace.Offers) != 2 || len(trace.Sites) != 3 {
		t.Errorf("the trace is %+v", trace)
	}
	p.as("chief", "POST /recalls", object{"suspect": object{"product": "bread"}, "reason": "glass"}).is(201)
	p.as("shop", "POST /offers", p.offer("of-3")).refusal(422, "blocked")
	if got := p.as("shop", "GET /offers?status=withdrawn,offered", nil); got.ids() != "of-2" || !strings.Contains(got.Body.String(), `"withdrawn"`) {
		t.Errorf("after the recall: %s", got.Body)
	}
	p.as("chief", "POST /voids", object{"kind": "Recall", "id": p.as("chief", "GET /recalls", nil).ids(), "reason": "it was sugar"}).is(201)
	p.as("shop", "POST /offers", p.offer("of-3")).is(201)

	p.as("chief", "POST /voids", object{"kind": "Offer", "id": "of-1", "reason": "a slip"}).refusal(409, "in-use")
	p.as("chief", "POST /corrections", object{"document": p.distribution("di-1", "school", object{"meals": 80}), "reason": "counted twice"}).is(201)
	if served := bodyOf[humanitarian.Distribution](p.as("school", "GET /distributions/di-1", nil)); served.Meals != 80 {
		t.Errorf("it has %d meals", served.Meals)
	}
	p.as("chief", "POST /voids", object{"kind": "Distribution", "id": "di-1", "reason": "another day's"}).is(201)
	p.as("school", "GET /distributions/di-1", nil).refusal(404, "not-found")
	if trail := bodyOf[[]rescue.Correction](p.as("chief", "GET /corrections", nil)); len(trail) != 3 || trail[1].Reason != "counted twice" || trail[1].By != orgID("chief") {
		t.Errorf("the trail is %+v", trail)
	}
}

// A flowMember is what these tests read of any of its documents.
type flowMember struct {
	ID        string             `json:"id"`
	Offer     string             `json:"offer"`
	Donor     string             `json:"donor"`
	Claimant  string             `json:"claimant"`
	To        string             `json:"to"`
	Org       string             `json:"org"`
	CreatedAt document.Timestamp `json:"createdAt"`
	ClaimedAt document.Timestamp `json:"claimedAt"`
	At        document.Timestamp `json:"at"`
	Findings  []string           `json:"findings"`
}

func TestThePublishedFlowsGiveTheirFindings(t *testing.T) {
	for flow, blocked := range map[string]bool{"food-bank-cairo": false, "school-meals": false, "disaster-kitchen": true} {
		t.Run(flow, func(t *testing.T) {
			p, dir := openPantry(t), standardtest.Path(t, "examples", "humanitarian", "flows", flow)
			// send posts a document without its findings, as its author and at its time.
			send := func(file, kind, path string) flowMember {
				t.Helper()
				var m flowMember
				data, err := os.ReadFile(filepath.Join(dir, file))
				p.must(err)
				p.must(json.Unmarshal(data, &m))
				var doc object
				p.must(json.Unmarshal(data, &doc))
				delete(doc, "findings")
				if at, err := (m.CreatedAt + m.ClaimedAt + m.At).Value(); err == nil {
					p.now = at
				}
				author := m.Donor + m.Claimant + m.To + m.Org
				p.join(author, rescue.Organization{ID: author})
				if file == "offer.json" && blocked {
					if r := p.as(author, "POST /offers", doc).refusal(422, "blocked"); !slices.ContainsFunc(r.Findings, func(f humanitarian.Finding) bool { return f.Rule == "safety.hot_hold_min" }) {
						t.Errorf("the findings are %+v", r.Findings)
					}
					delete(doc, "readings") // had nobody measured it, the handover would be the first to find out
				}
				got := p.as(author, "POST "+strings.Replace(path, "{id}", m.Offer, 1), doc, "If-Match: 1").is(201)
				p.must(standardtest.Schema(t, "humanitarian.schema.json#/$defs/"+kind)(got.Body.Bytes()))
				if found := bodyOf[flowMember](got).Findings; !slices.Equal(slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(m.Findings))) {
					t.Errorf("%s has the findings %v, want %v", file, found, m.Findings)
				}
				return m
			}
			offer := send("offer.json", "Offer", "/offers")
			send("claim.json", "Claim", "/offers/{id}/claims")
			handovers, _ := filepath.Glob(filepath.Join(dir, "handover-*.json"))
			for _, file := range handovers {
				send(filepath.Base(file), "Handover", "/handovers")
			}
			send("distribution.json", "Distribution", "/distributions")
			if o := bodyOf[humanitarian.Offer](p.as("chief", "GET /offers/"+offer.ID, nil).tagged("5")); o.State != humanitarian.Distributed || len(handovers) == 0 {
				t.Errorf("after %d handovers the offer is %s", len(handovers), o.State)
			}
			p.must(standardtest.Schema(t, "humanitarian.schema.json#/$defs/Manifest")(p.as("", "GET /.well-known/cookwala-humanitarian.json", nil).is(200).Body.Bytes()))
		})
	}
}

func TestEveryPublishedOperationIsServed(t *testing.T) {
	p := openPantry(t)
	found := regexp.MustCompile(`(?m)^  (/\S+):$|^    (get|post):\n +operationId: (\w+)`).FindAllStringSubmatch(string(standardtest.Read(t, "api", "humanitarian.openapi.yaml")), -1)
	path, operations := "", 0
	for _, m := range found {
		if m[1] != "" {
			path = m[1]
		} else if operations++; p.paths[path][m[2]].ID != m[3] {
			t.Errorf("%s %s is %q, want %s", m[2], path, p.paths[path][m[2]].ID, m[3])
		}
	}
	if operations < 8 {
		t.Errorf("only %d operations were found", operations)
	}
}
