package console_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/console"
)

// A pageTable has pages by who may ask for them. It is written out apart from the
// pages, so that a change to either is noticed. A page may still refuse one whom
// its guard lets in, as when a member asks for another's record.
type pageTable map[string]string

var (
	// A child is a cook's token with that household role.
	byRole = pageTable{
		"anyone": "POST /display, POST /household/first-token, POST /kitchen/stop, GET /now, GET+POST /pair, POST /sign-in, POST /sign-out",
		"viewer cook operator child": `GET /agentbench, GET /alerts, GET /alerts/{id}, GET /catalogs, GET /cook, GET /cookbench, GET /cookbench/{name},
			GET /guided/log/{id}, GET /guided/new/{recipe}, GET /guided/wrong/{id}, GET /guided/{id}, GET /history, GET /kitchen,
			GET /kitchen/meal, GET /kitchen/meals/{id}, GET /kitchen/new/{recipe}, GET /kitchen/runs/{id},
			GET /kitchen/runs/{id}/ledger, GET /kitchen/runs/{id}/log, GET /more, GET /pantry, GET /recipes, GET /recipes/{recipe},
			GET /recipes/{recipe}/export/{format}, GET /recipes/{recipe}/print, GET /workbench, GET /workbench/build,
			GET+POST /workbench/envelope, GET /workbench/manifest, GET /{$}`,
		"cook operator child": "POST /kitchen/meal, POST /kitchen/new/{recipe}, POST /kitchen/runs/{id}/pause",
		"cook operator": `POST /alerts/acknowledge, POST /alerts/test, POST /guided/check/{id}, POST /guided/end/{id}, POST /guided/move/{id},
			POST /guided/new/{recipe}, POST /guided/timer/{id}, POST /guided/wrong/{id}, GET+POST /import, POST /import/save,
			POST /kitchen/presence, POST /kitchen/runs/{id}/answer, POST /kitchen/runs/{id}/fault, POST /kitchen/washed,
			GET+POST /recipes/{recipe}/delete, GET+POST /recipes/{recipe}/structure, GET+POST /recipes/{recipe}/structure/basics,
			POST /recipes/{recipe}/structure/restart, GET+POST /recipes/{recipe}/structure/steps/{step}`,
		"operator": "GET /operator, POST /operator/codes, POST /operator/revoke",
	}
	// A viewer's token only reads these, whatever its household role.
	byHouseholdRole = pageTable{
		"owner": "POST /household/import",
		"owner adult_member": `GET /autonomy, POST /autonomy/cap, POST /autonomy/restore, GET+POST /household, GET /household/add,
			GET+POST /household/add/{type}, GET+POST /household/data, POST /household/edit, GET /household/edit/{handle},
			POST /household/erase, GET /household/export, GET+POST /household/incidents, POST /household/incidents/forget,
			GET /household/left, GET /household/start, GET /household/start/done, GET+POST /household/start/{step},
			GET+POST /household/view/{role}, GET+POST /missions, POST /missions/portions, POST /missions/requests/{id}/decide,
			POST /missions/understand, GET /missions/{id}, POST /missions/{id}/answer, POST /missions/{id}/cancel,
			POST /missions/{id}/erase, POST /missions/{id}/receive, POST /week, GET /week/market, POST /week/market/address,
			POST /week/market/orders, POST /week/market/orders/{id}, POST /week/market/quotes, POST /week/packs,
			POST /week/packs/remove, POST /week/prices, POST /week/prices/remove, GET+POST /week/settings, GET+POST /week/signals,
			POST /week/signals/off, POST /week/signals/sync, POST /week/swap`,
		"owner adult_member guardian": "GET+POST /household/consents, POST /household/consents/withdraw",
		"owner adult_member guardian worker": `POST /pantry/dismiss, GET /pantry/export, POST /pantry/items, GET+POST /pantry/items/{item}, POST /pantry/recalls,
			POST /pantry/storages, POST /pantry/undo, GET /week/shopping, GET /week/shopping.csv`,
		"owner adult_member guardian worker guest child": "GET /pantry/stock, GET /tasks, POST /tasks/done, POST /tasks/signal, GET /week, GET /week/now",
	}
	byStanding = pageTable{
		"anyone": "POST /display, GET /now, POST /rescue/sign-in, POST /rescue/sign-out, GET /rescue/templates/{file}, GET /{$}",
		"member coordinator": `GET /rescue/export, GET+POST /rescue/give, GET /rescue/impact, GET /rescue/impact/summary, GET /rescue/more,
			GET /rescue/needs, POST /rescue/needs/need, POST /rescue/needs/need/withdraw, POST /rescue/needs/pledge,
			POST /rescue/needs/pledge/withdraw, POST /rescue/needs/vehicle, POST /rescue/needs/vehicle/withdraw,
			GET /rescue/offers/{id}, GET+POST /rescue/offers/{id}/claim, GET+POST /rescue/offers/{id}/handover,
			GET+POST /rescue/offers/{id}/move, GET+POST /rescue/organizations/{id}/secret, GET /rescue/pickups, GET /rescue/records,
			GET /rescue/records/{kind}/{id}, GET /rescue/runs, GET+POST /rescue/runs/kitchen, GET+POST /rescue/runs/plan,
			GET+POST /rescue/runs/{id}/abort, GET /rescue/runs/{id}/checks, POST /rescue/runs/{id}/device,
			GET+POST /rescue/runs/{id}/finish, GET+POST /rescue/runs/{id}/record, GET /rescue/runs/{id}/sheet,
			POST /rescue/runs/{id}/start, GET+POST /rescue/serve, GET+POST /rescue/sms, GET+POST /rescue/upload, GET /rescue/{$}`,
		"coordinator": `GET+POST /rescue/allocate, GET+POST /rescue/numbers, POST /rescue/numbers/{id}/remove, GET /rescue/organizations,
			GET+POST /rescue/organizations/new, GET+POST /rescue/organizations/{id}, GET+POST /rescue/recall,
			GET+POST /rescue/records/{kind}/{id}/correct, GET+POST /rescue/records/{kind}/{id}/void, GET+POST /rescue/settings,
			GET /rescue/trace`,
	}
	atARegistry = pageTable{
		"anyone": "POST /display, GET /entries/{namespace}/{name}, GET /organizations, GET /reports, GET /reports/{hash}, GET /{$}",
	}
)

// audiences turns the table round: who may ask, by the page's pattern.
func (table pageTable) audiences() map[string][]string {
	audience := map[string][]string{}
	for who, pages := range table {
		for page := range strings.SplitSeq(pages, ",") {
			methods, path, _ := strings.Cut(strings.TrimSpace(page), " ")
			for method := range strings.SplitSeq(methods, "+") {
				audience[method+" "+path] = strings.Fields(who)
			}
		}
	}
	return audience
}

// A knocker comes to each page with a cookie. One with no name is a stranger there.
type knocker struct {
	name, cookie string
	onlyReads    bool
}

// knock holds the guards of the pages in audience to it.
func knock(t *testing.T, c *console.Console, audience map[string][]string, knockers []knocker) {
	t.Helper()
	doors, wildcard := c.Doorways(), regexp.MustCompile(`\{\w+\}`)
	for pattern, may := range audience {
		method, path, _ := strings.Cut(strings.TrimSuffix(pattern, "{$}"), " ")
		for _, who := range knockers {
			want := http.StatusNoContent
			switch {
			case may[0] == "anyone":
			case who.name == "":
				want = http.StatusUnauthorized
			case !slices.Contains(may, who.name), who.onlyReads && method != http.MethodGet:
				want = http.StatusForbidden
			}
			r, w := httptest.NewRequestWithContext(t.Context(), method, wildcard.ReplaceAllString(path, "x"), nil), httptest.NewRecorder()
			r.RemoteAddr, r.Header["Cookie"] = "127.0.0.1:50000", []string{who.cookie}
			if doors.ServeHTTP(w, r); w.Code != want {
				t.Errorf("%s gives %q %d, want %d", pattern, who.name, w.Code, want)
			}
		}
	}
}

func wantAllListed(t *testing.T, c *console.Console, tables ...pageTable) {
	t.Helper()
	listed, pages := map[string][]string{}, c.Patterns()
	for _, table := range tables {
		maps.Copy(listed, table.audiences())
	}
	for pattern := range pages {
		if listed[pattern] == nil {
			t.Errorf("nothing says who may ask for %s", pattern)
		}
		delete(listed, pattern)
	}
	for pattern := range listed {
		t.Errorf("there is no page %s", pattern)
	}
}

func TestWhoMayAskForEachPageOfAHub(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	s := newSite(t)
	cookie := func(token access.Token) string {
		token.CreatedAt = s.hub.Now()
		secret, err := access.Mint(&token)
		s.must(err)
		s.must(s.hub.Store.AddToken(t.Context(), token))
		return "cookwala=" + secret
	}
	strangers := []knocker{
		{cookie: "cookwala=cw_guess"},
		{cookie: cookie(access.Token{Role: access.Agent, Actor: "agent:a"})},
		{cookie: cookie(access.Token{Role: access.Device, Actor: "robot:a"})},
	}
	roles := []knocker{
		{name: "viewer", cookie: cookie(access.Token{Role: access.Viewer})},
		{name: "cook", cookie: cookie(access.Token{Role: access.Cook})},
		{name: "operator", cookie: cookie(access.Token{Role: access.Operator})},
		{name: "child", cookie: cookie(access.Token{Role: access.Cook, Member: access.Child})},
	}
	members := []knocker{roles[0], roles[1], {name: string(access.Adult), cookie: cookie(access.Token{Role: access.Viewer, Member: access.Adult}), onlyReads: true}}
	for _, member := range access.Members() {
		members = append(members, knocker{name: string(member), cookie: cookie(access.Token{Role: member.UsualRole(), Member: member})})
	}
	gate, err := access.NewGate(t.Context(), s.hub.Store, "", true, s.hub.Now)
	s.must(err)
	c := console.New(console.Config{Hub: s.hub, Gate: gate})
	wantAllListed(t, c, byRole, byHouseholdRole)
	knock(t, c, byRole.audiences(), slices.Concat(strangers, roles))
	knock(t, c, byHouseholdRole.audiences(), slices.Concat(strangers, members))
}

func TestWhoMayAskForEachRescuePage(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	p := newProgram(t)
	c := console.New(console.Config{Rescue: p.rescue})
	wantAllListed(t, c, byStanding)
	knock(t, c, byStanding.audiences(), []knocker{
		{cookie: "cookwala-rescue=cwr_guess"},
		{name: "member", cookie: "cookwala-rescue=" + p.secrets[theKitchen]},
		{name: "coordinator", cookie: "cookwala-rescue=" + p.secrets[theBank]},
	})
}

func TestAnyoneMayAskForARegistrysPages(t *testing.T) {
	if testing.Short() {
		t.Skip("is not about concurrency")
	}
	c := console.New(console.Config{Node: new(app.Node)})
	wantAllListed(t, c, atARegistry)
	knock(t, c, atARegistry.audiences(), []knocker{{}})
}
