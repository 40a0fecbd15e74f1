package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/internal/cookbook"
)

// A catalogRig runs commands, in which a word in capitals is a file of the test's and URL is its server.
type catalogRig struct {
	*testing.T
	dir, url string
}

func newCatalogRig(t *testing.T) *catalogRig {
	t.Helper()
	if testing.Short() {
		t.Skip("not about concurrency")
	}
	r := &catalogRig{T: t, dir: t.TempDir()}
	if err := catalogtest.Key(t).WriteFile(r.path("KEY")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("COOKWALA_NODE_TOKEN", "secret")
	t.Setenv("COOKWALA_DATA", r.path("HOME"))
	return r
}

func (r *catalogRig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *catalogRig) args(command string) []string {
	args := strings.Fields(command)
	for i, arg := range args {
		if arg == "URL" {
			args[i] = r.url
		} else if arg[0] >= 'A' && arg[0] <= 'Z' {
			args[i] = r.path(arg)
		}
	}
	return args
}

func (r *catalogRig) serve(flags string) (stop func()) {
	r.Helper()
	ctx, cancel := context.WithCancel(r.Context())
	said, stdout := io.Pipe()
	var (
		server sync.WaitGroup
		stderr strings.Builder
	)
	server.Go(func() {
		defer stdout.Close()
		Run(ctx, r.args("catalog serve --data NODE --key KEY --port 0 "+flags), nil, stdout, &stderr)
	})
	stop = func() { cancel(); server.Wait() }
	r.Cleanup(stop)
	line, err := bufio.NewReader(said).ReadString('\n')
	if err != nil {
		r.Fatal(err, &stderr)
	}
	r.url = strings.TrimSpace(strings.TrimPrefix(line, "The catalog is at"))
	return stop
}

func (r *catalogRig) run(exit int, want, command string) {
	r.Helper()
	var out strings.Builder
	if code := Run(r.Context(), r.args(command), nil, &out, &out); code != exit || !strings.Contains(out.String(), want) {
		r.Errorf("%s: exit code %d, want %d and %q\n%s", command, code, exit, want, &out)
	}
}

func (r *catalogRig) get(status int, want, path string) []byte {
	r.Helper()
	req, _ := http.NewRequestWithContext(r.Context(), http.MethodGet, r.url+path, nil)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		r.Fatal(err)
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	if resp.StatusCode != status || !strings.Contains(string(body), want) {
		r.Errorf("%s: %d, want %d and %q\n%.2000s", path, resp.StatusCode, status, want, body)
	}
	return body
}

func (r *catalogRig) manifest() (m layout.Manifest) {
	r.Helper()
	if err := json.Unmarshal(r.get(200, "", layout.ManifestPath), &m); err != nil {
		r.Fatal(err)
	}
	return m
}

func TestServedCatalogFromTheCommandLine(t *testing.T) {
	r := newCatalogRig(t)
	catalogtest.WriteRecipes(t, r.path("SEED"), 1)
	r.serve("SEED")
	r.run(1, "401", "catalog publish tomato-soup --catalog URL --token wrong")
	r.run(0, "flatbread, revision 1: published (current)", "catalog publish tomato-soup flatbread --catalog URL --token secret")
	r.run(0, "شوربة", "catalog search tomtao sopu --lang ar --catalog URL")
	r.run(1, "no recipe matches", "catalog search tomato soup --free-of milk --catalog URL")
	r.run(0, "", "catalog follow URL --keys KEY")
	r.run(0, "withdrawn", "catalog withdraw flatbread --catalog URL")
	r.run(0, "", "recall issue tomato-soup --key KEY --action block --reason allergen -o RECALL")
	r.run(0, r.url+" has taken", "recall send RECALL --hub URL")
	r.run(0, "already there (safety_recall)", "catalog publish RECALL tomato-soup --catalog URL")
	r.run(0, "", "catalog sync")
	r.run(0, `"total": 1`, "catalog search --catalog URL --json")
}

func TestAWithdrawalDoesNotHideARecall(t *testing.T) {
	r := newCatalogRig(t)
	r.serve("")
	for n := range 2 {
		id := catalogtest.ID(n)
		catalogtest.Write(t, r.dir, "FIRST", catalogtest.Recipe(t, n, 1))
		catalogtest.Write(t, r.dir, "SECOND", catalogtest.Recipe(t, n, 2))
		r.run(0, "", "catalog publish FIRST SECOND --catalog URL")
		r.run(0, "", "recall issue SECOND --key KEY --action block --reason allergen -o RECALL"+id)
		before, steps := r.manifest(), [2]string{"catalog publish RECALL" + id, "catalog withdraw --reason rights " + id}
		r.run(0, "", steps[n]+" --catalog URL")
		r.run(0, "", steps[1-n]+" --catalog URL")
		r.get(200, `"safety_recall"`, layout.ChangesPath(before.Version))
		r.get(410, "blocked by recall", layout.RecipePath(id))
		r.get(410, "down (rights)", layout.RevisionPath(id, 1))
	}
}

func TestACatalogTakesNoRecipeThatAHubWouldDrop(t *testing.T) {
	r := newCatalogRig(t)
	r.serve("")
	doc := catalogtest.Recipe(t, 0, 1)
	for _, tc := range []struct {
		room, exit int
		want       string
	}{{-1, 1, "it has 524289 bytes, and no hub keeps a recipe over the limit of 512 KiB"}, {10, 1, "with the catalog's signature it would have"}, {1000, 0, ""}} {
		filler := strings.Repeat("a", cookbook.LargestOwnSize-tc.room-len(doc.Canonical())-len(`,"x-pad":""`))
		large, err := doc.Edit(map[string]document.Raw{"/x-pad": document.Raw(`"` + filler + `"`)})
		if err != nil {
			t.Fatal(err)
		}
		catalogtest.Write(t, r.path("DIR"), "large.json", large)
		r.run(tc.exit, tc.want, "catalog build DIR --output SITE --key KEY")
		r.run(tc.exit, tc.want, "catalog publish DIR/large.json --catalog URL")
	}
	if served := r.get(200, "x-pad", layout.RecipePath(catalogtest.ID(0))); len(served) > cookbook.LargestOwnSize {
		t.Errorf("it is served as %d bytes", len(served))
	}
}

func TestARestoredCatalogKeepsItsRecallsAndItsSequence(t *testing.T) {
	r := newCatalogRig(t)
	stop := r.serve("")
	r.run(0, "", "catalog publish tomato-soup flatbread --catalog URL")
	r.run(0, "", "backup BACKUP.zip --data NODE")
	stop()
	stop = r.serve("--now 2090-01-01T00:00:00Z") // so that the clock alone does not pass this version
	r.run(0, "", "recall issue tomato-soup --key KEY --action block --reason allergen -o RECALL")
	r.run(0, "", "catalog publish RECALL --catalog URL")
	last := r.manifest()
	stop()

	r.run(0, "may be forgotten", "restore BACKUP.zip --data ELSEWHERE")
	for range 2 {
		r.run(0, "For the node: recalls 1.", "restore BACKUP.zip --data NODE --force")
	}
	for range 2 {
		stop = r.serve("")
		if m := r.manifest(); m.Sequence != last.Sequence+1 || m.GeneratedAt != last.GeneratedAt || m.Recalls != last.Recalls || m.Counts.Recipes != 1 {
			t.Errorf("%+v follows %+v", m, last)
		}
		r.get(410, "blocked by recall", layout.RecipePath("tomato-soup"))
		stop()
	}
}
