package hubtest

import (
	"bytes"
	"context"
	"fmt"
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
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/facet/facettest"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/estimate"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/courier"
	"github.com/cookwala/cookwala/internal/mission/provider/providertest"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

const missions = "/cookwala/household/missions"

// A watchedTown is a planted home whose clock can be moved, and providers at whose doors the test listens.
type watchedTown struct {
	*plantedHome
	clock string
	now   func() time.Time
	keys  map[string]*wire.ViewKey
	logs  []byte

	mu    sync.Mutex
	heard []knock
}

// A knock is one request at a provider's door, from the hub or from a carrier.
type knock struct {
	at          string
	whole, body []byte
}

// toProviders returns all that providers are sent in two Missions, with the views
// opened, less what each may have. The hub runs on a copy of the home's folder,
// since a delivery takes hours and the other outlets keep real time.
func (p *plantedHome) toProviders() []byte {
	copied, dir := &plantedHome{Planter: p.Planter, tokens: p.tokens}, p.TempDir()
	w := &watchedTown{plantedHome: copied, clock: filepath.Join(p.TempDir(), "now"), keys: map[string]*wire.ViewKey{}}
	must(p, os.CopyFS(dir, os.DirFS(p.dir)))
	must(p, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.Chmod(path, 0o600) // or the hub refuses its keys
	}))
	must(p, os.WriteFile(w.clock, []byte(time.Now().Add(time.Minute).Format(time.RFC3339)), 0o600))
	w.home = startHome(p.TB, dir, "--verbose", "--clock", w.clock)
	defer w.kill()
	var err error
	w.now, err = app.FileClock(w.clock)
	must(p, err)

	w.asOwner("PUT /cookwala/household/facets", p.facets)
	w.run("market", "address", p.Mark("address", "street"), "--name", p.Mark("address", "name"), "--country", "eg", "--postal-code", "11511")
	w.run("pantry", "add", p.Mark("pantry", "name"), "1kg")
	w.openProviders()
	ids := []string{w.mission(mission.Chain, "cancelled"), w.mission(mission.Orchestrated, "closed")}
	for _, id := range ids {
		w.searchMission(id)
	}
	w.clean("the log of a hub with Missions", w.stderr.from(0))
	return w.vetKnocks()
}

func (w *watchedTown) openProviders() {
	town := &providertest.Town{T: w.TB, Now: w.now}
	var sites []*providertest.Site
	for _, name := range []string{"menu", "sums", "hunch", "grocer", "van", "relay"} {
		sites = append(sites, town.Site(name))
	}
	entry, _ := cookbook.Recipes().Lookup(oats, "")
	const sheet = "name,food,size,price,allergens\nOats,steel-cut oats,1kg,1,gluten\nMilk,milk,2l,1,milk\nSugar,brown sugar,1kg,1,none\nSalt,salt,1kg,1,none\n"
	// The two estimators are far enough apart for a rebuttal round.
	estimator := func(share float64) provider.Role {
		return &provider.Estimator{Topics: estimate.Topics, Assess: func(_ []provider.Lesson, v *wire.EstimateView) (mission.Assessment, error) {
			for i := range v.Steps {
				v.Steps[i].Minutes *= share
			}
			return estimate.Physics(v)
		}}
	}
	for i, role := range []provider.Role{
		provider.Planner(func(context.Context, *wire.PlanView, time.Time) (*wire.Advice, error) {
			return &wire.Advice{Options: []wire.Option{{Recipe: entry.Recipe().ID, Hash: entry.Doc.Hash()}}}, nil
		}),
		estimator(1), estimator(2),
		sites[3].Grocer(sheet, shop.Config{Policy: market.Policy{Currency: "USD"}}, true),
		sites[4].Courier(courier.Courier{Currency: "USD", Fee: decimal.NewFromInt(1), Simulate: true}),
		nil,
	} {
		site, config := sites[i], provider.Config{Role: role}
		for _, peer := range slices.Concat(sites[:i], sites[i+1:]) {
			config.Peers = append(config.Peers, peer.Contact)
		}
		door := w.listenAtDoor(site.Open(config))
		town.Open(site.Host, door)
		server := httptest.NewServer(door)
		w.Cleanup(server.Close)

		var err error
		w.keys[site.ID()], err = provider.Book[wire.ViewKey]{Kind: "view-key"}.Get(w.Context(), site.Store, "x25519")
		must(w, err)
		contact := remote.Contact{Name: site.Name, URL: server.URL, Keys: site.Keys}
		met := decoded[holder.Provider](w, w.asOwner("POST "+missions+"/providers", contact))
		w.asOwner("POST "+missions+"/providers", object{"name": contact.Name, "url": contact.URL, "keys": contact.Keys, "terms": met.TermsHash})
	}
}

func (w *watchedTown) listenAtDoor(site *providertest.Site) http.Handler {
	return http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		k := knock{at: site.ID()}
		if r.Body != nil {
			k.body, _ = io.ReadAll(r.Body)
		}
		r.Body = io.NopCloser(bytes.NewReader(k.body))
		k.whole, _ = httputil.DumpRequest(r, true)
		w.mu.Lock()
		w.heard = append(w.heard, k)
		w.mu.Unlock()
		site.Handler.ServeHTTP(reply, r)
	})
}

// mission says yes to every question, and disputes the delivery once it is promised.
// It returns when the log is closed, in the state that is wanted.
func (w *watchedTown) mission(topology mission.Topology, want mission.State) string {
	type status struct {
		Mission mission.Mission `json:"mission"`
		Waiting *holder.Waiting `json:"waiting"`
		Run     string          `json:"run"`
	}
	dollars := func(amount string) document.Money { return document.Money{Amount: amount, Currency: "USD"} }
	s := decoded[status](w, w.asOwner("POST "+missions, object{"topology": topology, "wish": object{
		"dish": w.Mark("wish", "dish"), "servings": 2, "serveAt": w.now().Add(3 * time.Hour), "budget": dollars("50"),
	}}))
	post := func(verb string, body any) []byte { return w.asOwner("POST "+missions+"/"+s.Mission.ID+"/"+verb, body) }
	var reply []byte
	w.await("the Mission to close", func() bool {
		reply = post("advance", nil)
		s = decoded[status](w, reply)
		switch {
		case s.Waiting == nil:
		case s.Waiting.For == "answer":
			post("answer", object{"question": s.Mission.OpenQuestion().ID, "choice": "yes"})
		case s.Waiting.For == "delivery" && want == mission.Cancelled:
			post("cancel", nil)
		case s.Waiting.For == "delivery" && s.Mission.Disputes == nil:
			post("dispute", object{"provider": "van", "text": w.Mark("dispute", "text"), "claim": dollars("1")})
		case s.Waiting.For == "cooking", s.Waiting.For == "run_answer":
			w.finish(s.Run)
		default:
			must(w, os.WriteFile(w.clock, []byte(s.Waiting.Until.Format(time.RFC3339Nano)), 0o600))
		}
		return s.Mission.Closure != nil
	})
	if s.Mission.State != want {
		w.Fatalf("want a Mission that is %s, and got:\n%s", want, w.run("mission", "show", s.Mission.ID))
	}
	return s.Mission.ID
}

// searchMission looks in the log, which adults can export, and in what anyone else is shown.
func (w *watchedTown) searchMission(id string) {
	log := w.asOwner("GET "+missions+"/"+id+"/log", nil)
	if w.logs = append(w.logs, log...); facettest.Find(log) == nil {
		w.Error("a Mission's log does not have its own wish, so the search may be blind")
	}
	w.clean("a Mission's log", log, func(m facettest.Mark) bool { return m.Type == "wish" || m.Type == "dispute" })
	w.namesNoFact("a Mission's log", log)
	w.clean("a Mission's log without payloads", w.asOwner("GET "+missions+"/"+id+"/log?payloads=false", nil))
	for who, token := range w.tokens {
		for _, path := range []string{
			missions, missions + "/" + id, missions + "/" + id + "/log", "/v1/executions/" + id + "-run", "/", "/missions", "/missions/" + id,
		} {
			_, _, whole := w.call(token, "GET "+path, nil, "Accept: text/html, application/json")
			w.clean(path+" for a "+who, whole)
		}
		_, _, whole := w.call(token, "POST "+missions+"/"+id+"/advance", nil)
		w.clean("advancing a Mission for a "+who, whole)
	}
}

func (p *plantedHome) namesNoFact(where string, data []byte) {
	p.Helper()
	for _, t := range facet.Types() {
		if bytes.Contains(data, []byte(t.ID)) {
			p.Errorf("%s names the type %s", where, t.ID)
		}
	}
}

var (
	excluded = regexp.MustCompile(`"excludeAllergens":\[.*?\]`)
	salt     = regexp.MustCompile(`"x-salt":"(\w+)"`)
)

// vetKnocks opens every letter, and fails unless all that should have been seen was.
func (w *watchedTown) vetKnocks() (rest []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	seen := map[string]bool{}
	for _, k := range w.heard {
		if rest = append(rest, k.whole...); len(k.body) == 0 {
			continue
		}
		for _, raw := range decoded[wire.Call](w, k.body).Letters {
			l := decoded[wire.Letter](w, raw)
			if l.To != k.at {
				if _, err := l.Open(w.keys[k.at]); err == nil {
					w.Errorf("a carrier can open the view for a %s", l.Role)
				}
				seen["a carrier"] = true
			}
			enclosure, err := l.Open(w.keys[l.To])
			must(w, err)
			w.namesNoFact("the view for a "+l.Role, enclosure.View)
			enclosure.View = w.vetView(&l, enclosure.View, seen)
			rest = append(rest, mission.RawOf(enclosure)...)
		}
	}
	w.namesNoFact("a request to a provider", rest)
	want := []string{
		"a carrier", "planner: wish dish", "courier: address street", "courier: address name", "courier: dispute text",
		"estimator: " + string(facet.RobotRuntime), "grocer: value.otherFoods",
		"planner: value.otherFoods", "planner: value.ingredients", "planner: value.intolerances", "planner: value.avoidWithFood", "planner: value.brands",
	}
	for _, task := range wire.Plan.Values() {
		want = append(want, string(task))
	}
	if missed := slices.DeleteFunc(want, func(s string) bool { return seen[s] }); len(missed) > 0 {
		w.Errorf("the search may be blind: it has not seen %q, only %q", missed, slices.Sorted(maps.Keys(seen)))
	}
	return rest
}

// outsiders says whose constraints each of a Mission's roles is told.
var outsiders = map[string]facet.Role{wire.Planner: facet.Planner, wire.Grocer: facet.Grocer, wire.Courier: facet.Delivery, wire.Estimator: facet.DeviceMaker}

// vetView returns a view less what its role may have for its task, and notes what that was.
func (w *watchedTown) vetView(l *wire.Letter, raw document.Raw, seen map[string]bool) document.Raw {
	seen[string(l.Task)] = true
	note := func(rightly []byte) {
		for _, marker := range facettest.Find(rightly) {
			m := w.Marks[marker]
			if facet.Lookup(m.Type) == nil {
				m.Place = m.Type + " " + m.Place
			}
			seen[l.Role+": "+m.Place] = true
		}
	}
	if l.Task == wire.Quote {
		if found := salt.FindSubmatch(raw); found == nil || bytes.Contains(w.logs, found[1]) {
			w.Error("the allergens can be guessed from the log, which has the hash of a request with no secret in it")
		}
		raw = excluded.ReplaceAllFunc(raw, func(block []byte) []byte {
			w.clean("a grocer's allergens", block, func(m facettest.Mark) bool { return m.Place == "value.otherFoods" })
			note(block)
			return []byte(`"excludeAllergens":[]`)
		})
	}
	view := decoded[map[string]document.Raw](w, raw)
	take := func(member, from string) {
		w.clean(fmt.Sprintf("a %s's %s", l.Role, member), view[member], func(m facettest.Mark) bool { return m.Type == from })
		note(view[member])
		delete(view, member)
	}
	switch {
	case l.Task == wire.Plan:
		take("dish", "wish")
	case l.Task == wire.Commit && l.Role == wire.Courier: // the grocer does not come to the door
		take("deliverTo", "address")
	case l.Task == wire.Settle && l.Role == wire.Courier:
		take("text", "dispute")
	}
	if view["constraints"] != nil {
		for _, c := range decoded[[]wire.Constraint](w, view["constraints"]) {
			kind := facet.ConstraintType(c.Type)
			w.vetConstraint(outsiders[l.Role], kind, c.Value, func(from string) bool {
				t := facet.Lookup(from)
				return t != nil && slices.Contains(t.DerivesTo, kind)
			})
			seen[l.Role+": "+c.Type] = true
			note(c.Value)
		}
		delete(view, "constraints")
	}
	return mission.RawOf(view)
}

// finish sees a run through to its end, as the person in the kitchen.
func (p *plantedHome) finish(id string) {
	p.await("the run to end", func() bool {
		status := decoded[execution.Status](p, p.asOwner("GET /v1/executions/"+id, nil))
		if status.State == execution.NeedsHuman {
			p.call(ownersToken, "POST /v1/executions/"+id+"/resume", nil, fmt.Sprintf(`If-Match: "%d"`, status.Seq))
		}
		return status.State.Final()
	})
}
