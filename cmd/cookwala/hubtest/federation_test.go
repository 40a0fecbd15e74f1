package hubtest

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/follow/followtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/trust"
)

// An issuer builds a catalog with the program, for a static host.
type issuer struct {
	*home
	key                 *trust.Signer
	keyFile, docs, site string
}

func newIssuer(tb testing.TB) *issuer {
	dir := tb.TempDir()
	i := &issuer{
		home: &home{process: &process{TB: tb}, dir: dir}, key: catalogtest.Key(tb),
		keyFile: filepath.Join(dir, "catalog.key"), docs: filepath.Join(dir, "docs"), site: filepath.Join(dir, "site"),
	}
	must(tb, i.key.WriteFile(i.keyFile))
	return i
}

func (i *issuer) build() { i.run("catalog", "build", i.docs, "--output", i.site, "--key", i.keyFile) }

func (h *home) catalogStatus() follow.Status {
	return decoded[map[string][]follow.Status](h, []byte(h.run("catalog", "list", "--json")))["catalogs"][0]
}

func (h *home) startRecipe(id, ref string, doc *document.Document) execution.Status {
	return decoded[execution.Status](h, h.asOwner("POST /v1/executions", object{
		"core": "0.2.0", "kind": "ExecuteRequest", "id": id, "idempotencyKey": "key-of-" + id, "requestedBy": "person:a",
		"recipe": ref, "recipeHash": doc.Hash(), "x-hub-human-present": true,
	}))
}

func (h *home) awaitState(id string, states ...execution.State) {
	h.await(fmt.Sprint(id, " to be ", states), func() bool {
		status := decoded[execution.Status](h, h.asOwner("GET /v1/executions/"+id, nil))
		if status.State == execution.NeedsHuman && !slices.Contains(states, status.State) {
			h.call(ownersToken, "POST /v1/executions/"+id+"/resume", nil, fmt.Sprintf(`If-Match: "%d"`, status.Seq))
		}
		return slices.Contains(states, status.State)
	})
}

func oatsAs(tb testing.TB, id string) *document.Document {
	entry, _ := cookbook.Recipes().Lookup(oats, "")
	doc, err := entry.Doc.Edit(map[string]document.Raw{"/id": document.Raw(`"` + id + `"`)})
	must(tb, err)
	return doc
}

func TestFromIssuerToMirrorToHub(t *testing.T) {
	if testing.Short() {
		t.Skip("the program is not built with the race detector")
	}
	t.Parallel()
	i, porridge, gruel := newIssuer(t), oatsAs(t, "porridge"), oatsAs(t, "gruel")
	catalogtest.Write(t, i.docs, "porridge.json", porridge)
	catalogtest.Write(t, i.docs, "gruel.json", gruel)
	i.build()
	var down atomic.Bool
	var pagesFetched atomic.Int64
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		if _, _, isPage := layout.ParsePagePath(r.URL.Path); isPage {
			pagesFetched.Add(1)
		}
		http.FileServer(http.Dir(i.site)).ServeHTTP(w, r)
	}))
	t.Cleanup(host.Close)
	m := &home{process: &process{TB: t}, dir: t.TempDir()}
	m.process = launch(t, m.command("catalog", "mirror", host.URL, "--keys", i.keyFile, "--port", "0", "--sync-every", "100ms")).ready()
	relayed := func(path string) []byte { _, body, _ := m.call("", "GET "+path, nil); return body }
	m.await("the first version", func() bool { return bytes.Contains(relayed(layout.ManifestPath), []byte("x-sequence")) })
	older := relayed(layout.ManifestPath)
	pagesFetched.Store(0)

	// The kitchen cannot reach the issuer. In front of the mirror stands one that lies.
	unreachable := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	t.Cleanup(unreachable.Close)
	var lie atomic.Pointer[map[string][]byte]
	lie.Store(&map[string][]byte{})
	liar := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := (*lie.Load())[r.URL.Path]
		if body == nil {
			body = relayed(r.URL.Path)
		}
		_, _ = w.Write(body)
	}))
	t.Cleanup(liar.Close)
	idle := &home{process: &process{TB: t}, dir: t.TempDir()}
	idle.run("catalog", "follow", unreachable.URL, "--name", "a.example", "--keys", i.keyFile, "--mirror", liar.URL)
	lie.Store(&map[string][]byte{layout.ManifestPath: older, layout.RecallsPath: []byte("[]")}) // at first it only lags
	h := startHome(t, idle.dir, "--speed", "1", "--sync-every", "100ms")
	h.startRecipe("first", "cw:a.example:porridge", porridge)
	h.awaitState("first", execution.Running, execution.NeedsHuman)

	catalogtest.Write(t, i.docs, "recall.json", catalogtest.Recall(t, i.key, "recall-1", time.Now(), execution.RecallBlockAndStopRunning,
		execution.RecallTarget{Ref: "cw:a.example:porridge", Hash: porridge.Hash()}))
	i.build()
	m.await("the recall", func() bool { return !bytes.Equal(relayed(layout.ManifestPath), older) })
	if status, _, _ := m.call("", "GET "+layout.RecipePath("porridge"), nil); status != http.StatusGone {
		t.Errorf("the mirror answers %d for a recalled recipe", status)
	}
	if n := pagesFetched.Load(); n > 0 {
		t.Errorf("the changes did not spare the mirror %d pages", n)
	}
	manifest, err := document.Parse("", relayed(layout.ManifestPath))
	must(t, err)
	resigned, err := catalogtest.Key(t).Sign(manifest, time.Now())
	must(t, err)
	for _, told := range []struct {
		manifest []byte
		words    string
	}{
		{bytes.Replace(manifest.Bytes(), []byte("/index/en/"), []byte("/index/fr/"), 1), "bad_signature"},
		{resigned.Bytes(), "unknown_key"},
		{nil, "a recall may be hidden"},
		{older, "rolled back"},
	} {
		lie.Store(&map[string][]byte{layout.ManifestPath: told.manifest, layout.RecallsPath: []byte("[]")})
		h.await(told.words, func() bool { return bytes.Contains(h.stderr.from(0), []byte(told.words)) })
	}
	if status := h.catalogStatus(); !status.Failed || !strings.Contains(status.Faults[1], "rolled back") {
		t.Errorf("the list says %+v", status)
	}
	h.awaitState("first", execution.Running, execution.NeedsHuman)

	h.run("catalog", "follow", unreachable.URL, "--mirror", m.url, "--no-sync")
	h.awaitState("first", execution.Stopped)

	down.Store(true)
	m.await("the mirror to miss its origin", func() bool { return bytes.Contains(m.stderr.from(0), []byte("502 Bad")) })
	h.run("catalog", "sync")
	h.run("catalog", "follow", unreachable.URL, "--mirror", unreachable.URL+"/mirror", "--no-sync") // a dead server's port may become another's
	m.kill()
	h.kill()
	h = startHome(t, h.dir)
	if refusal := h.startRecipe("wrong", "cw:a.example:gruel", oatsAs(t, "mush")).Refusal; refusal == nil || refusal.Reason != execution.RecipeHashMismatch {
		t.Errorf("another recipe under its name: %+v", refusal)
	}
	if refusal := h.startRecipe("again", "cw:a.example:porridge", porridge).Refusal; refusal == nil || refusal.Reason != execution.RecipeRecalled {
		t.Errorf("a recipe that its catalog has dropped for a recall: %+v", refusal)
	}
	for _, command := range []string{"cook", "plan"} {
		if out, err := h.command(command, filepath.Join(i.docs, "porridge.json")).CombinedOutput(); err == nil || !bytes.Contains(out, []byte("recall-1")) {
			t.Errorf("%s gives %v: %s", command, err, out)
		}
	}
	h.startRecipe("offline", "cw:a.example:gruel", gruel)
	h.awaitState("offline", execution.Completed)
	if feed := h.asOwner("GET /v1/recalls", nil); !bytes.Contains(feed, []byte("recall-1")) {
		t.Errorf("the recall is forgotten: %s", feed)
	}
}

func TestARecallInABundleStopsTheHubBesideIt(t *testing.T) {
	if testing.Short() {
		t.Skip("the program is not built with the race detector")
	}
	t.Parallel()
	porridge, bundle := oatsAs(t, "porridge"), filepath.Join(t.TempDir(), "catalog.zip")
	c := followtest.New(t, "").Add("breakfast", porridge).Publish()
	h := &home{process: &process{TB: t}, dir: t.TempDir()}
	address := c.Serve(t)
	offer, _ := h.command("catalog", "follow", address).CombinedOutput()
	_, fingerprint, _ := strings.Cut(string(offer), "Fingerprint: ")
	if h.command("catalog", "follow", address, "--accept-keys", "0123").Run() == nil || !strings.Contains(h.run("key", "list"), "No key") {
		t.Error("it trusts keys that nobody has accepted")
	}
	h.run("catalog", "follow", address, "--name", "a.example", "--accept-keys", fingerprint[:32])
	c.Asked()
	h = startHome(t, h.dir, "--speed", "1")
	asked := 0
	h.await("the sync at the start", func() bool { asked += len(c.Asked()); return asked >= 2 })
	h.startRecipe("first", address+"#breakfast", porridge)
	h.awaitState("first", execution.Running, execution.NeedsHuman)

	c.Recall(c.Key, "cw:a.example:breakfast", followtest.Epoch).Publish()
	h.run("catalog", "bundle", address, "--output", bundle)
	h.run("catalog", "load", bundle)
	h.awaitState("first", execution.Stopped)
	h.run("catalog", "unfollow", "a.example")
	if feed := h.asOwner("GET /v1/recalls", nil); !bytes.Contains(feed, []byte("breakfast")) {
		t.Errorf("the recall is forgotten: %s", feed)
	}
}
