package hubtest

import (
	"archive/zip"
	"bufio"
	"fmt"
	"html"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/hardware/mqtt/plugtest"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/constraint"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
)

// The leak test plants a marker in every text of a facet of every type, and looks
// for them wherever anything comes out. A new route or page is found by itself.
// Any other new way out needs a line in outlets.

// listed has all the members that each constraint may have. One with an = may
// carry the words of that member of a facet that it names; no other may carry any.
var listed = map[facet.ConstraintType]string{
	facet.AccessPoint:         "point",
	facet.AllergenBlock:       "allergens=otherFoods",
	facet.AvoidIngredient:     "ingredients=ingredients ingredients=intolerances ingredients=avoidWithFood brands=brands",
	facet.BudgetCap:           "perMeal perOrder perDay perWeek perMonth posture",
	facet.CautionLevel:        "level",
	facet.ChildSafeZones:      "keepChildrenOutOf",
	facet.CuisinePreference:   "cuisines variety",
	facet.DeliveryWindow:      "from to point receivedBy",
	facet.DeviceFaultSummary:  "counts",
	facet.DietRule:            "diets fullyCooked",
	facet.EquipmentAvailable:  "available unavailable",
	facet.HeatSources:         "sources peakW kWhPerDay gasM3PerDay gasLow backupW avoid",
	facet.LabelingRequired:    "labels",
	facet.NoMovementZone:      "zones",
	facet.PackagingPreference: "prefer",
	facet.PetSafeStorage:      "keepAway=ingredients",
	facet.PortionCount:        "portions",
	facet.PresenceRequired:    "required",
	facet.QuietHours:          "periods",
	facet.RobotRuntime:        "minutes basis capacityPct",
	facet.ServeWindow:         "windows",
	facet.ServingForm:         "purposes styles looks temperatures places tableware containers extras=ingredients aids languages robotTasks",
	facet.SpiceLevel:          "level",
	facet.TextureLevel:        "iddsi",
}

// A plantedHome knows its markers, and hears what its hub sends out by itself.
type plantedHome struct {
	*home
	*facettest.Planter
	facets []facet.Facet
	// tokens are those of everyone who may not read the facts.
	tokens       map[string]string
	catalog      *transcript
	runs         []string
	mqtt, alerts transcript
	signals      transcript
	toGrocer     []byte
}

func plant(t *testing.T) *plantedHome {
	if testing.Short() {
		t.Skip("the program is not built with the race detector")
	}
	p := &plantedHome{Planter: facettest.New(*seed, time.Now()), tokens: map[string]string{"stranger": ""}}
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		fmt.Fprintf(&p.alerts, "%s\n", dump)
	}))
	t.Cleanup(hook.Close)
	idle, broker := &home{process: &process{TB: t}, dir: t.TempDir()}, plugtest.FreeAddress(t)
	for who, flags := range map[string]string{
		"agent": "--role agent --actor agent:a", "device": "--role device --actor robot:a", "viewer": "--role viewer", "cook": "--role cook",
		"guardian": "--household guardian", "worker": "--household worker", "guest": "--household guest", "child": "--household child",
	} {
		p.tokens[who] = secret.FindString(idle.run(append([]string{"token", "create"}, strings.Fields(flags)...)...))
	}
	p.home = startHome(t, idle.dir, "--verbose", "--accept-unsigned-mandates", "--notify", "webhook+"+hook.URL, "--notify-details", "--mqtt-listen", broker, "--sync-every", "250ms")
	p.listenAt(broker)
	p.catalog = p.followACatalog(t)

	p.facets = p.All()
	p.asOwner("PUT /cookwala/household/facets", p.facets)
	p.asOwner("POST /cookwala/household/incidents", object{
		"id": p.Mark("incident", "id"), "date": time.Now().Format(time.DateOnly), "category": "cw.incident.spill", "involved": []string{"child"},
		"note": p.Mark("incident", "note"), "lesson": p.Mark("incident", "lesson"), "resolved": false,
	})
	p.asOwner("POST /cookwala/household/consents", facet.Grant{
		ID: "cg-1", GrantedBy: "owner", Scope: facet.GrantScope{Families: []facet.Family{"self"}}, Role: facet.DeviceMaker,
		Purpose: "support", GrantedAt: document.TimestampOf(time.Now().Add(-time.Minute)), Withdrawable: true,
	})
	settings := decoded[household.Settings](t, p.asOwner("GET /cookwala/household/settings", nil))
	for _, role := range facet.Grocer.Values() { // so that as much leaves as can
		for _, w := range decoded[constraint.View](t, p.asOwner("GET /cookwala/household/views/"+string(role), nil)).Warnings {
			settings.Accepted = append(settings.Accepted, household.Acceptance{Role: role, Type: w.Type})
		}
	}
	p.asOwner("PUT /cookwala/household/settings", settings)
	p.run("pantry", "add", "oats", "1kg", "--lot", p.Mark("pantry", "lot"), "--brand", p.Mark("pantry", "brand"))

	p.cook(ownersToken, "refused", execution.Refused)
	p.liftBans()
	p.cook(p.tokens["child"], "by-a-child", execution.Refused)
	p.cook(ownersToken, "cooked", execution.Completed)
	p.toGrocer = p.shopping()
	return p
}

var secret = regexp.MustCompile(`cw_\w+`)

func (p *plantedHome) listenAt(broker string) {
	conn, err := plugtest.TCP(broker)()
	must(p, err)
	p.Cleanup(func() { _ = conn.Close() })
	client, err := plugtest.Connect(conn, plugtest.Hello{ID: "ha", Username: "homeassistant", Password: plugtest.Password})
	must(p, err)
	must(p, client.Subscribe("cookwala/kitchen/#"))
	go func() {
		for topic, payload, err := client.Next(); err == nil; topic, payload, err = client.Next() {
			fmt.Fprintln(&p.mqtt, topic, payload)
		}
	}()
}

// liftBans leaves the markers in the rules that would stop any run, and nothing else.
func (p *plantedHome) liftBans() {
	for i, f := range p.facets {
		fact, _ := facet.Read(f)
		switch fact.Says.(type) {
		case *facet.Tasks, *facet.Bounds, *facet.Hours, *facet.Pauses, *facet.Busy, *facet.Power, *facet.Gas, *facet.Diets:
			p.facets[i].Value = document.Raw(`{"remark":"` + p.Mark(f.Type, "value") + `"}`)
		}
	}
	p.asOwner("PUT /cookwala/household/facets", p.facets)
}

func (p *plantedHome) order(id string) object {
	entry, _ := cookbook.Recipes().Lookup(oats, "")
	return object{
		"core": "0.2.0", "kind": "ExecuteRequest", "id": id, "idempotencyKey": "key-of-" + id, "requestedBy": "person:a",
		"recipe": oats, "recipeHash": entry.Doc.Hash(), "x-hub-human-present": true,
	}
}

func (p *plantedHome) cook(token, id string, want execution.State) {
	p.runs = append(p.runs, id)
	_, reply, _ := p.call(token, "POST /v1/executions", p.order(id))
	status := decoded[execution.Status](p, reply)
	p.await("the run to end", func() bool {
		if status.State == execution.NeedsHuman {
			p.call(token, "POST /v1/executions/"+id+"/resume", nil, fmt.Sprintf(`If-Match: "%d"`, status.Seq))
		}
		reply = p.asOwner("GET /v1/executions/"+id, nil)
		status = decoded[execution.Status](p, reply)
		return status.State.Final()
	})
	if status.State != want {
		p.Fatalf("want %s, and got %s", want, reply)
	}
}

// clean fails for each marker in some bytes, but those that a test excuses.
func (p *plantedHome) clean(where string, data []byte, excused ...func(facettest.Mark) bool) {
	p.Helper()
	for _, marker := range facettest.Find(data) {
		if mark := p.Marks[marker]; !slices.ContainsFunc(excused, func(ok func(facettest.Mark) bool) bool { return ok(mark) }) {
			p.Errorf("%s has the %s of %s", where, mark.Place, mark.Type)
		}
	}
}

// vet checks what a role has been sent, and returns how many markers were rightly in it.
func (p *plantedHome) vet(role facet.Role, reply []byte) (carried int) {
	p.Helper()
	sent := decoded[struct {
		constraint.Release
		Withheld []any `json:"withheld"`
	}](p, reply)
	var rightly []string
	for _, c := range sent.Constraints {
		p.vetConstraint(role, c.Type, c.Value, func(from string) bool { return slices.Contains(c.DerivedFrom, from) })
		rightly = append(rightly, facettest.Find(c.Value)...)
	}
	for _, d := range sent.Disclosures {
		t := facet.Lookup(d.Type)
		p.clean(fmt.Sprintf("a %s's disclosure", role), d.Disclosure.Value, func(m facettest.Mark) bool {
			return role == facet.DeviceMaker && t.Travel == facet.Consented && t.Family == "self" && m.Type == d.Type && strings.HasPrefix(m.Place, "value")
		})
		rightly = append(rightly, facettest.Find(d.Disclosure.Value)...)
	}
	if slices.Sort(rightly); !slices.Equal(slices.Compact(rightly), facettest.Find(reply)) || len(sent.Withheld) > 0 {
		p.Errorf("a %s is sent more than values: %s", role, reply)
	}
	for _, t := range facet.Types() {
		if t.Travel == facet.Never && strings.Contains(string(reply), `"`+t.ID+`"`) {
			p.Errorf("a %s learns that there is a %s", role, t.ID)
		}
	}
	return len(facettest.Find(reply))
}

// vetConstraint holds one against [listed]. Words may come only from the types of fact behind it.
func (p *plantedHome) vetConstraint(role facet.Role, kind facet.ConstraintType, raw document.Raw, behind func(factType string) bool) {
	p.Helper()
	members := strings.Fields(listed[kind])
	for name, value := range decoded[map[string]document.Raw](p, raw) {
		if !slices.Contains(role.Receives(), kind) || !slices.ContainsFunc(members, func(m string) bool { return m == name || strings.HasPrefix(m, name+"=") }) {
			p.Errorf("a %s is sent the member %s of %s", role, name, kind)
		}
		p.clean(fmt.Sprintf("a %s's %s", role, kind), value, func(m facettest.Mark) bool {
			return behind(m.Type) && slices.Contains(members, strings.Replace(m.Place, "value.", name+"=", 1))
		})
	}
}

// everyRoute calls each one that changes nothing of the household's, as one caller.
func (p *plantedHome) everyRoute(who string, excused func(facettest.Mark) bool) {
	type operation struct {
		ID string `json:"operationId"`
	}
	described := decoded[struct {
		Paths map[string]map[string]operation `json:"paths"`
	}](p, p.asOwner("GET /v1/openapi.json", nil))
	fill := map[string]object{
		"dryrunTool": {"recipeId": oats}, "planTool": {"dishes": []object{{"recipe": oats}}}, "constraintsTool": {"role": "planner", "facets": []object{}},
		"askHousehold": {"recipientRole": "planner", "purpose": "a menu", "food": "rice"},
	}
	for path, methods := range described.Paths {
		for method, op := range methods {
			if op.ID == "streamEvents" || method != "get" && fill[op.ID] == nil && strings.HasPrefix(path, "/v1") {
				continue
			}
			values := []string{""}
			if parameter.MatchString(path) {
				values = append([]string{oats, "planner"}, p.runs...)
			}
			for _, value := range values {
				line := strings.ToUpper(method) + " " + parameter.ReplaceAllString(path, value)
				_, _, whole := p.call(p.tokens[who], line, fill[op.ID])
				p.clean(line+" for a "+who, whole, excused)
			}
		}
	}
}

var (
	parameter = regexp.MustCompile(`\{\w+\}`)
	link      = regexp.MustCompile(`href="(/[^"#?]*)`)
)

// everyPage follows the links that one person is shown, and tries those that the owner is.
func (p *plantedHome) everyPage(token string, more []string, see func(path string, page []byte)) []string {
	seen, queue := map[string]bool{}, append([]string{"/"}, more...)
	for ; len(queue) > 0; queue = queue[1:] {
		if path := queue[0]; !seen[path] && !strings.HasPrefix(path, "/static/") && !isOneOfMany(path) {
			seen[path] = true
			_, _, page := p.call(token, "GET "+path, nil, "Accept: text/html")
			see(path, page)
			for _, found := range link.FindAllSubmatch(page, -1) {
				queue = append(queue, html.UnescapeString(string(found[1])))
			}
		}
	}
	return slices.Collect(maps.Keys(seen))
}

// isOneOfMany has one recipe stand for them all, and one of the scenarios that a page plays.
func isOneOfMany(path string) bool {
	if scenario, ok := strings.CutPrefix(path, "/cookbench/"); ok {
		return scenario != "power-cut"
	}
	return !strings.Contains(path, oats) && slices.ContainsFunc(cookbook.Recipes().Entries(), func(e *cookbook.Entry) bool { return strings.Contains(path, e.Name) })
}

func (p *plantedHome) events() (all []byte) {
	resp := p.open(p.tokens["agent"], "GET /v1/events", nil, "Last-Event-ID: 0")
	defer resp.Body.Close()
	lines := bufio.NewScanner(resp.Body)
	for lines.Scan() && !strings.Contains(string(all), `"cookwala.execution.completed"`) {
		all = append(all, lines.Bytes()...)
	}
	return all
}

// heard waits until the hub has sent something that it will.
func (p *plantedHome) heard(from *transcript, word string) func() []byte {
	return func() []byte {
		p.await(word, func() bool { return strings.Contains(string(from.from(0)), word) })
		return from.from(0)
	}
}

func (p *plantedHome) backup() (contents []byte) {
	path := filepath.Join(p.TempDir(), "backup.zip")
	p.run("backup", path)
	archive, err := zip.OpenReader(path)
	must(p, err)
	defer archive.Close()
	return filesOf(p, archive)
}

func filesOf(tb testing.TB, folder fs.FS) (contents []byte) {
	must(tb, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		f, err := folder.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		data, err := io.ReadAll(f)
		contents = append(append(contents, name...), data...)
		return err
	}))
	return contents
}

// contribute opts in to all that an exchange can be sent, and returns what it hears.
func (p *plantedHome) contribute() []byte {
	exchange := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dump, _ := httputil.DumpRequest(r, true)
		fmt.Fprintf(&p.signals, "%s\n", dump)
		fmt.Fprint(w, `{"signals": []}`)
	}))
	p.Cleanup(exchange.Close)
	for _, f := range p.facets { // the planted numbers are more than any recipe feeds
		if slices.Contains(facet.Lookup(f.Type).DerivesTo, facet.PortionCount) {
			f.Value = document.Raw(`{"remark":"` + p.Mark(f.Type, "value") + `"}`)
			p.asOwner("PUT /cookwala/household/facets", []facet.Facet{f})
		}
	}
	p.asOwner("PUT /cookwala/household/week/settings", object{"meals": []string{"breakfast", "dinner"}})
	plan := p.asOwner("POST /cookwala/household/week", object{})
	said := p.run("week", "signals", "on", "--exchange", exchange.URL, "--region", "EG/Cairo", "--contribute", "--telling", "--credential", "cws_a")
	if !strings.Contains(said, "Sent:") {
		p.Fatalf("no contribution came of the plan %s\n%s", plan, said)
	}
	return p.signals.from(0)
}

// outlets are the ways out that are no route and no page.
func (p *plantedHome) outlets() map[string]func() []byte {
	printed := func(args ...string) func() []byte { return func() []byte { return []byte(p.run(args...)) } }
	return map[string]func() []byte{
		"a grocer":           func() []byte { return p.toGrocer },
		"the event stream":   p.events,
		"MQTT":               p.heard(&p.mqtt, "completed"),
		"the alert webhook":  p.heard(&p.alerts, "ready"),
		"a followed catalog": p.toACatalog,
		"the log":            p.heard(&p.stderr, "putFacets"),
		"the execution log":  printed("status", "cooked", "--log", "--json"),
		"the ledger":         printed("ledger", "export", "cooked"),
		"the doctor":         printed("doctor"),
		"a backup":           p.backup,
		"the data folder":    func() []byte { return filesOf(p, os.DirFS(p.dir)) },
		"a signal exchange":  p.contribute,
		"a provider":         p.toProviders,
	}
}

func TestNoMarkerLeavesTheHome(t *testing.T) {
	t.Parallel()
	p := plant(t)
	for role, want := range map[facet.Role]int{
		facet.Grocer: 1, facet.Delivery: 0, facet.Planner: 10, facet.DeviceMaker: 10, facet.OtherRobot: 1, facet.Insurer: 0, facet.Program: 0, facet.Dataset: 0,
	} {
		if got := p.vet(role, p.asOwner("POST /cookwala/household/releases", household.Outsider{Role: role, Purpose: "support"})); got != want {
			t.Errorf("a %s is rightly sent %d markers, and should be sent %d", role, got, want)
		}
	}
	for who, role := range map[string]facet.Role{"agent": facet.Planner, "device": facet.OtherRobot} {
		if _, reply, _ := p.call(p.tokens[who], "POST /cookwala/household/constraints", household.Outsider{Role: role, Purpose: "support"}); p.vet(role, reply) == 0 {
			t.Errorf("the %s is sent %s", who, reply)
		}
	}

	var owners []byte
	pages := p.everyPage(ownersToken, nil, func(_ string, page []byte) { owners = append(owners, page...) })
	if found := len(facettest.Find(owners)); found < len(p.facets) {
		t.Errorf("the owner's %d pages show only %d markers, so the search may be blind", len(pages), found)
	}
	for who, token := range p.tokens {
		sharesThePantry := func(m facettest.Mark) bool {
			return m.Type == "pantry" && slices.Contains([]string{"guardian", "worker", "guest", "child"}, who)
		}
		p.everyRoute(who, sharesThePantry)
		p.everyPage(token, pages, func(path string, page []byte) { p.clean(path+" for a "+who, page, sharesThePantry) })
	}
	p.clean("the export", []byte(p.run("household", "export")), func(m facettest.Mark) bool { return m.Type != "incident" && m.Type != facet.TypeIncidents })
	for name, read := range p.outlets() {
		data := read()
		if p.clean(name, data); len(data) == 0 {
			t.Errorf("%s is empty", name)
		}
	}
	p.erasureLeavesNothing()
}

// erasureLeavesNothing searches the files, and then all that their keys open.
func (p *plantedHome) erasureLeavesNothing() {
	opened := func(dir string) (contents []byte, err error) {
		v, err := app.ReadVault(p.Context(), dir, "")
		if err != nil {
			return nil, err
		}
		for _, r := range v.All() {
			contents = fmt.Appendf(contents, "%s %s", r.ID, r.Data)
		}
		return contents, nil
	}
	before, err := opened(p.dir)
	if must(p, err); len(facettest.Find(before)) < 6*len(p.facets) {
		p.Fatalf("only %d markers are in the vault", len(facettest.Find(before)))
	}
	stolen, ledger := p.TempDir(), filepath.Join(p.TempDir(), "ledger.json")
	must(p, os.CopyFS(stolen, os.DirFS(p.dir)))

	p.run("household", "erase", "all", "--yes")
	must(p, os.WriteFile(ledger, []byte(p.run("ledger", "export", "cooked")), 0o600))
	p.kill() // so that the journal is left as it is
	p.clean("the data folder after the erasure", filesOf(p, os.DirFS(p.dir)))
	after, err := opened(p.dir)
	must(p, err)
	p.clean("the vault after the erasure", after)

	// Were every old row got back from the disk, the keys that are left would not open them.
	_, err = opened(stolen)
	must(p, err)
	keys, err := os.ReadFile(filepath.Join(p.dir, datadir.HouseholdSlots))
	must(p, err)
	must(p, os.WriteFile(filepath.Join(stolen, datadir.HouseholdSlots), keys, 0o600))
	if _, err := opened(stolen); err == nil {
		p.Error("the rows from before the erasure open with the keys from after it")
	}

	p.run("ledger", "verify", ledger, "--keys", filepath.Join(p.dir, datadir.HubKey))
	p.run("doctor")
}
