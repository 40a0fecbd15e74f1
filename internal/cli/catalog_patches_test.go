package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/catalog/patch"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/wish"
	"github.com/cookwala/cookwala/internal/playbook"
	"github.com/cookwala/cookwala/trust"
)

// A patchRig is a catalog of one soup, and a hub that follows it.
type patchRig struct {
	*catalogRig
	soup *document.Document
	key  *trust.Signer
	hub  *app.Hub
}

func (r *patchRig) must(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func newPatchRig(t *testing.T) *patchRig {
	r := &patchRig{catalogRig: newCatalogRig(t)}
	bundled, _ := cookbook.Recipe("tomato-soup")
	var err error
	r.soup, err = bundled.Edit(map[string]document.Raw{ // its oil has to get as hot as it is set to
		"/id": document.Raw(`"red-soup"`), "/process/nodes/2/until/all/0/gte": document.Raw("164"), "/process/nodes/2/onTimeout": document.Raw(`"abort_safe"`),
	})
	r.must(err)
	r.key, err = trust.ReadSigner(r.path("KEY"))
	r.must(err)
	catalogtest.Write(t, r.path("SEED"), "soup.json", r.soup)
	public, err := document.Of("key", r.key.Record())
	r.must(err)
	catalogtest.Write(t, r.dir, "PUBLIC", public)
	r.open()
	t.Cleanup(func() { r.must(r.hub.Close(context.WithoutCancel(t.Context()))) })
	return r
}

func (r *patchRig) open() {
	var err error
	r.hub, err = app.OpenHub(r.Context(), app.HubConfig{Data: r.path("HOME")})
	r.must(err)
}

// report has the same thing happen on some days.
func (r *patchRig) report(days int, incident, more string) {
	node, err := peer.New(r.url, nil)
	r.must(err)
	for day := range days {
		_, err := node.Do(r.Context(), peer.Request{Path: layout.IncidentsPath, Key: fmt.Sprint("key-of-", incident, day), Body: fmt.Appendf(nil,
			`{"core": "0.2.0", "kind": "IncidentReport", "id": "report-1", "date": %q, "category": "cw.incident.%s", "severity": "low",
			"description": "", "recipe": "cw:a.example:red-soup", "x-recipeHash": %q, %s}`, time.Now().AddDate(0, 0, -day).Format(time.DateOnly), incident, r.soup.Hash(), more)})
		r.must(err)
	}
}

func (r *patchRig) patch(id, node, path, value string) *document.Document {
	doc, err := document.Of(id, patch.Patch{
		Kind: patch.Kind, ID: id, Recipe: "red-soup", RecipeHash: r.soup.Hash(), Node: node, Incident: "cw.incident.overheat",
		Changes: []patch.Change{{Path: path, Value: document.Raw(value)}},
	})
	r.must(err)
	return doc
}

func (r *patchRig) sync() {
	r.Helper()
	r.run(0, "verified", "catalog sync")
	r.must(r.hub.ReviewPatches(r.Context()))
}

var forFour = holder.Brief{Wish: wish.Wish{Servings: 4}}

// dish is what a Mission would make of the soup.
func (r *patchRig) dish(hash string) *holder.Dish {
	d, err := r.hub.Missions.Kitchen.Judge(r.Context(), forFour, "cw:a.example:red-soup", hash)
	r.must(err)
	return d
}

func TestPatchesFromReportsToAHub(t *testing.T) {
	r := newPatchRig(t)
	r.serve("SEED")
	r.report(4, "scorched_bottom", `"x-node": "n5"`)
	r.run(0, "There is no draft", "catalog patches --catalog URL")
	r.report(5, "scorched_bottom", `"x-node": "n5"`)
	r.report(5, "overheat", `"op": "cw.op.saute", "contributingFactors": ["sensor_fault"]`)
	r.run(1, "", "catalog patches --catalog URL --token wrong")
	r.run(0, "set /process/nodes/4/params/stir/intervalS to 120", "catalog patches --catalog URL")
	var out strings.Builder
	Run(r.Context(), r.args("catalog patches --json --catalog URL"), nil, &out, &out)
	var all struct {
		Drafts []patch.Patch `json:"drafts"`
	}
	r.must(json.Unmarshal([]byte(out.String()), &all))
	for _, p := range all.Drafts {
		r.run(0, `"recipeHash"`, "catalog patches show --catalog URL "+p.ID)
		r.run(0, "published", "catalog patches publish --catalog URL "+p.ID)
	}
	catalogtest.Write(t, r.dir, "LOOSE.json", r.patch("loose", "n5", "/process/nodes/4/pause/maxPause", `"PT50M"`))
	r.run(1, "loosen", "catalog patches publish --catalog URL LOOSE.json")
	catalogtest.Write(t, r.dir, "COLD.json", r.patch("cold", "n3", "/process/nodes/2/params/target/value", "145"))
	r.run(0, "published", "catalog patches publish --catalog URL COLD.json")

	r.run(0, "is waiting", "catalog follow URL --keys PUBLIC --name a.example")
	if r.dish(r.soup.Hash()).Hash != r.soup.Hash() {
		t.Error("a patch is used before it is checked")
	}
	r.sync()
	r.run(0, "is taken: it is signed", "catalog list")
	r.run(0, "cold of red-soup is refused: it fails the simulation: on ", "catalog list")
	r.must(r.hub.Close(t.Context()))
	r.open()
	patched := r.dish(r.soup.Hash())
	if patched.Hash == r.soup.Hash() || r.dish(patched.Hash) == nil {
		t.Fatalf("a Mission would cook %+v", patched)
	}
	if first := r.hub.Missions.Playbooks("cw.incident.overheat", playbook.Facts{RecipeHash: patched.Hash, Node: "n4"})[0]; first.Kind != playbook.Switch {
		t.Errorf("the step's playbook begins with %s", first.Ref())
	}
	r.must(r.hub.Missions.Kitchen.Start(t.Context(), "a-patched-run", forFour, patched))

	// The catalog has not heard of this recall, and still lists the recipe.
	recall := catalogtest.Recall(t, r.key, "recall-1", time.Now(), execution.RecallBlock, execution.RecallTarget{Ref: "cw:a.example:red-soup", Hash: r.soup.Hash()})
	r.must(r.hub.AddRecall(t.Context(), recall))
	if r.dish(patched.Hash) != nil || r.dish(r.soup.Hash()) != nil || len(r.hub.Recalled("red-soup", patched.Hash)) != 1 {
		t.Error("the patch dodges a recall of the original")
	}
	r.run(0, "withdrawn", "catalog patches withdraw cold --catalog URL")
	r.run(1, "no patch", "catalog patches withdraw cold --catalog URL")
}

func TestAHubDoesNotTakeItsCatalogsWordForAPatch(t *testing.T) {
	r := newPatchRig(t)
	catalogtest.Write(t, r.path("SEED"), "patch.json", r.patch("watch", "n5", "/process/nodes/4/attention", `"monitor"`))
	r.run(0, "", "catalog build SEED --output SITE --key KEY")
	file := r.path("SITE") + layout.ManifestPath
	data, err := os.ReadFile(file)
	r.must(err)
	var m layout.Manifest
	r.must(json.Unmarshal(data, &m))
	loose, err := r.key.Sign(r.patch("loose", "n7", "/process/nodes/6/pause/maxPause", `"PT50M"`), time.Now())
	r.must(err)
	m.Patches = append(m.Patches, loose.Canonical(), r.patch("bare", "n5", "/process/nodes/4/attention", `"continuous"`).Canonical())
	m.Signature, m.Extensions = nil, nil
	r.must(os.WriteFile(file, catalogtest.Signed(t, r.key, time.Now(), m).Bytes(), 0o600))
	site := httptest.NewServer(http.FileServer(http.Dir(r.path("SITE"))))
	defer site.Close()
	r.url = site.URL
	r.run(0, "", "catalog mirror URL --keys PUBLIC --data RELAY --output COPY --once")
	mirror := httptest.NewServer(http.FileServer(http.Dir(r.path("COPY"))))
	defer mirror.Close()
	r.url = mirror.URL
	r.run(0, "", "catalog follow URL --keys PUBLIC --name a.example")
	r.sync()
	r.run(0, "watch of red-soup is taken", "catalog list")
	r.run(0, "refused: it could loosen a limit: /process/nodes/6/pause/maxPause", "catalog list")
	r.run(0, "bare of red-soup is refused: it is not signed", "catalog list")

	r.run(0, "", "catalog unfollow a.example")
	r.must(r.hub.ReviewPatches(t.Context()))
	if r.dish(r.soup.Hash()) != nil {
		t.Error("the patched recipe outlasts its catalog")
	}
}
