package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/registry"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/standardtest"
	"github.com/cookwala/cookwala/trust"
)

// recipe returns a valid one with this id, on one line.
func (r *registryRig) recipe(id string, revision int) *document.Document {
	doc, _ := cookbook.Recipe("tomato-soup")
	changes := map[string]document.Raw{"/id": document.Raw(`"` + id + `"`), "/revision": fmt.Append(nil, revision)}
	if doc.At("/hash") != nil {
		changes["/hash"] = nil
	}
	doc, err := doc.Edit(changes)
	r.check(err)
	doc, err = document.Parse(id, doc.Canonical())
	r.check(err)
	return doc
}

func (r *registryRig) collection(name string, recipes ...*document.Document) string {
	var lines bytes.Buffer
	for _, doc := range recipes {
		fmt.Fprintf(&lines, "%s\n", doc.Canonical())
	}
	return r.file(name, lines.String())
}

func TestRegistryPublishes(t *testing.T) {
	eachRegistry(t, func(r *registryRig) {
		const validate = "POST /v1/registry/validate"
		good := entryOf("example.kitchen/a", "1.0.0", `,"description":"Crème 100% حَساء\u0000","x-ours":{"n":1},"verified":false,"x-recipesChecked":9,
			"verification":{"method":"github_oidc","verifiedAt":"2020-01-01T00:00:00Z"},"repository":{"url":"https://git.example/a","id":"7"}`)
		r.ask(200, `"namespace_unproven"`, validate, "", good)
		token := r.prove("example.kitchen")
		r.ask(200, `{"valid":true,"issues":[]}`, validate, "", good)
		r.ask(404, "", "GET /v1/registry/entries/example.kitchen/a", "", "")
		for body, code := range map[string]string{
			`{"kind":"device","url":"x"}`: "hash", `[]`: "schema", entryOf("a/b", "1.0.0", ""): "name", entryOf(`example.kitchen/a\n`, "1.0.0", ""): "name",
			entryOf("example.kitchen/a", "^1.0", ""): "version", entryOf("example.kitchen/a", "1.0.0", `,"colour":1`): "schema",
			entryOf("example.kitchen/a", "1.0.0", `,"status":"recalled"`): "schema", strings.Replace(good, `"aaaa`, `"sha256:aaaa`, 1): "hash",
			entryOf("example.kitchen/a", "1.0.0", `,"x-big":"`+strings.Repeat("a", 17<<10)+`"`): "schema",
		} {
			r.ask(422, `"code":"`+code+`"`, publishEntry, token, body)
		}
		r.ask(401, "", publishEntry, "", good)
		r.ask(401, "", publishEntry, registryOperator, good)
		if status, _ := r.send(0, publishEntry, token, "", good); status != 400 {
			r.Errorf("with no key: %d", status)
		}

		_, first := r.send(0, publishEntry, token, "one-key-1", good)
		if status, again := r.send(1, publishEntry, token, "one-key-1", good); status != 201 || again != first || !strings.Contains(first, `"verified":true`) || !strings.Contains(first, `"x-ours":{"n":1}`) {
			r.Errorf("%d %s, after %s", status, again, first)
		}
		r.lacks(first, "github_oidc", "x-recipesChecked")
		r.ask(409, "never changes", publishEntry, token, good)
		r.ask(200, `"duplicate"`, validate, token, good)
		r.ask(422, "made anew", publishEntry, token, strings.NewReplacer("1.0.0", "1.1.0", `"7"`, `"8"`).Replace(good))
		r.ask(422, "another kind", publishEntry, token, strings.NewReplacer("1.0.0", "1.1.0", "extension", "flow").Replace(good))
		r.ask(201, "", publishEntry, token, entryOf("example.kitchen/a", "1.1.0", ""))
		for query, want := range map[string]string{
			"": "1.1.0 1.0.0", "q=CREME+حساء": "1.0.0", "q=%25": "1.0.0", "q=_": "", "q=%ff%00": "", "kind=flow": "", "kind=%00": "", "limit=1": "1.1.0", "limit=1&cursor=2": "1.0.0",
		} {
			var entries []struct {
				Version string `json:"version"`
			}
			r.decode(r.ask(200, "[", "GET /v1/registry/entries?"+query, "", ""), &entries)
			if got := strings.NewReplacer("{", "", "}", "", "[", "", "]", "").Replace(fmt.Sprint(entries)); got != want {
				r.Errorf("%s: %s", query, got)
			}
		}
		r.ask(400, "", "GET /v1/registry/entries?status=lost", "", "")

		r.registry(1, "403", "status", "example.kitchen/a", "deleted", "--token", r.prove("example.other"))
		r.Setenv("COOKWALA_REGISTRY_TOKEN", token)
		r.ask(404, "", "PATCH /v1/registry/entries/example.kitchen/a/status", token, `{"status":"deleted","version":""}`)
		r.ask(400, "release", "PATCH /v1/registry/entries/example.kitchen/a/status", token, `{"status":"deleted","release":"1.0.0"}`)
		r.ask(400, "null", "PATCH /v1/registry/entries/example.kitchen/a/status", token, `{"status":"deleted","version":null}`)
		r.registry(0, "deleted", "status", "example.kitchen/a@1.0.0", "deleted", "--message", "a slip")
		r.registry(1, "never goes back", "status", "example.kitchen/a@1.0.0", "recalled")
		r.registry(0, "deprecated", "status", "example.kitchen/a", "deprecated")
		r.registry(1, "409", "status", "example.kitchen/a", "active")
		r.lacks(r.registry(0, "1.1.0", "search", "kitchen"), "1.0.0")
		r.registry(0, "deleted: a slip", "show", "example.kitchen/a")
		r.registry(0, "", "status", "example.kitchen/a", "deleted", "--token", registryOperator)
		r.ask(409, "never used again", publishEntry, token, entryOf("example.kitchen/a", "2.0.0", ""))
		r.ask(200, "[]", "GET /v1/recalls", "", "")
		for range 2 {
			r.registry(0, "deleted", "status", "example.kitchen/a@1.0.0", "recalled", "--token", registryOperator)
		}
		if feed := r.ask(200, "example.kitchen/a@1.0.0", "GET /v1/recalls", "", ""); strings.Count(feed, `"kind":"Recall"`) != 1 {
			r.Errorf("the operator's recall of a deleted version gives %s", feed)
		}

		var whole struct {
			Entries []document.Raw `json:"entries"`
		}
		r.decode(r.ask(200, `"status":"deleted"`, "GET /v1/registry.json", "", ""), &whole)
		r.check(standardtest.Schema(r.T, "catalog.schema.json#/$defs/RegistryEntry")(whole.Entries[1]))
		r.check(standardtest.Schema(r.T, "catalog.schema.json#/$defs/Discovery")([]byte(r.ask(200, "", "GET /.well-known/cookwala.json", "", ""))))
		r.ask(200, "publishDirectoryEntry", "GET /v1/openapi.json", "", "")
	})
}

func TestARepositoryMadeAnewIsNoticedAfterAGap(t *testing.T) {
	eachRegistry(t, func(r *registryRig) {
		token := r.prove("example.kitchen")
		r.ask(201, "", publishEntry, token, entryOf("example.kitchen/a", "1.0.0", `,"repository":{"url":"https://git.example/a","id":"1"}`))
		r.ask(201, "", publishEntry, token, entryOf("example.kitchen/a", "1.1.0", ""))
		r.ask(422, "made anew", publishEntry, token, entryOf("example.kitchen/a", "1.2.0", `,"repository":{"url":"https://git.example/a","id":"2"}`))
	})
}

func TestRegistryRacesHaveOneWinner(t *testing.T) {
	eachRegistry(t, func(r *registryRig) {
		token := r.prove("example.kitchen")
		c, answer := r.challenge("example.kitchen", registry.ByDNS)
		r.txt.Store("kitchen.example", "cookwala-verify="+c.Token)
		for request, race := range map[string]struct {
			body string
			lost int
		}{askToken: {answer, 410}, publishEntry: {entryOf("example.kitchen/a", "1.0.0", ""), 409}} {
			var racers sync.WaitGroup
			statuses := make([]int, 8)
			for i := range statuses {
				racers.Go(func() { statuses[i], _ = r.send(i, request, token, fmt.Sprint("racer-key-", i), race.body) })
			}
			racers.Wait()
			if slices.Sort(statuses); statuses[0] != 201 || statuses[1] != race.lost || statuses[7] != race.lost {
				r.Errorf("%s: %v", request, statuses)
			}
		}
	})
}

func TestRegistryRecallsOnlyWhatIsThePublishers(t *testing.T) {
	eachRegistry(t, func(r *registryRig) {
		soup, copycats := r.recipe("our-soup", 1), r.recipe("their-soup", 1)
		ours, theirs := r.prove("example.kitchen"), r.prove("example.other")
		publish := func(exit int, want, name, file, token string, flags ...string) {
			r.Helper()
			r.registry(exit, want, append([]string{"publish", name, file, "--url", "https://kitchen.example/s", "--token", token}, flags...)...)
		}
		tooHot, err := soup.Edit(map[string]document.Raw{"/process/nodes/0/op": document.Raw(`"cw.op.levitate"`)})
		r.check(err)
		publish(1, "semantics: /x-artifact/1/process/nodes/0/op", "example.kitchen/soups@1.0.0", r.collection("bad", copycats, tooHot), ours, "--dry-run")
		publish(1, "the collection:1:10: a comma", "example.kitchen/soups@1.0.0", r.file("comma", `{"id":"a",}`), ours)
		publish(1, "an earlier recipe has the id", "example.kitchen/soups@1.0.0", r.collection("twice", soup, soup), ours)
		r.ask(422, "that was sent along", publishEntry, ours, strings.Replace(entryOf("example.kitchen/s", "1.0.0", `,"x-artifact":"e30="`), "extension", "recipe_collection", 1))
		publish(0, "Nothing was published", "example.kitchen/soups@1.0.0", r.collection("ours", soup), ours, "--dry-run")
		publish(0, "Nothing was published", "example.kitchen/soups@1.0.0", r.path("ours"), ours, "--dry-run", "--entry", r.file("entry", `{"tags":["soup"]}`))
		publish(1, "saved as UTF-8", "example.kitchen/soups@1.0.0", r.file("wide", "\xff\xfe{\x00}\x00\n\x00{\x00}\x00"), ours)
		publish(0, "Published", "example.kitchen/soups@1.0.0", r.path("ours"), ours)
		publish(0, "Published", "example.other/our-soup@1.0.0", r.collection("theirs", soup, copycats), theirs)
		r.lacks(r.ask(200, `"x-recipesChecked":2`, "GET /v1/registry.json", "", ""), "x-artifact")

		r.registry(1, "400", "status", "example.other/our-soup", "recalled", "--token", theirs, "--reason", "spite")
		r.registry(0, "recalled", "status", "example.other/our-soup", "recalled", "--token", theirs)
		r.later.Store(int64(time.Hour))
		for range 2 {
			r.registry(0, "recalled", "status", "example.kitchen/soups@1.0.0", "recalled", "--token", ours, "--reason", "allergen", "--message", "Celery")
		}
		var feed []document.Raw
		if r.decode(r.ask(200, "", "GET /v1/recalls", "", ""), &feed); len(feed) != 2 {
			r.Fatalf("%s", feed)
		}
		var recall execution.Recall
		for i, raw := range feed {
			doc, err := document.Parse("recall", raw)
			r.check(err)
			r.check(conformance.Validate(doc).Err())
			r.check(doc.Decode(&recall))
			reason := trust.Keyring{r.node.Signer.Record()}.Verify(doc, recall.Issuer)
			if reason != trust.OK || recall.Covers("our-soup", soup.Hash()) != (i == 1) || recall.Covers("their-soup", copycats.Hash()) != (i == 0) {
				r.Errorf("%s: %s", reason, raw)
			}
		}
		r.lacks(r.ask(200, "Celery", "GET /v1/recalls?since="+string(recall.IssuedAt), "", ""), "their-soup")
		r.registry(1, "is recalled, and cannot be installed. Celery", "install", "example.kitchen/soups@1.0.0", "--from", r.path("ours"))
		publish(0, "Published", "example.other/again@1.0.0", r.path("ours"), theirs)
		r.registry(1, "our-soup is under the registry's recall "+recall.ID+" (allergen): Celery", "install", "example.other/again@1.0.0", "--from", r.path("ours"))
		r.run(1, "", "get", "our-soup")
	})
}

func TestARestoredRegistryKeepsItsRecalls(t *testing.T) {
	r := newRegistryRig(t).serve("")
	token := r.prove("example.kitchen")
	r.ask(201, "", publishEntry, token, entryOf("example.kitchen/a", "1.0.0", ""))
	r.run(0, "", "backup", r.path("backup.zip"), "--data", r.path("node"))
	r.registry(0, "recalled", "status", "example.kitchen/a", "recalled", "--token", token)
	r.check(r.node.Close())
	r.run(0, "For the node: recalls 1.", "restore", r.path("backup.zip"), "--data", r.path("node"), "--force")
	r.replicas = nil
	r.serve("").ask(200, "example.kitchen/a@1.0.0", "GET /v1/recalls", "", "")
	r.registry(1, "is recalled", "install", "example.kitchen/a@1.0.0")
}

func TestRegistryInstallsFromAStaticFile(t *testing.T) {
	r := newRegistryRig(t)
	t.Setenv("COOKWALA_DATA", r.path("home"))
	var (
		files   sync.Map
		fetched atomic.Int32
	)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		data, ok := files.Load(req.URL.Path)
		if !ok {
			http.NotFound(w, req)
			return
		} else if !strings.HasPrefix(req.URL.Path, "/v1") {
			fetched.Add(1)
		}
		fmt.Fprint(w, data)
	}))
	defer host.Close()
	t.Setenv("COOKWALA_REGISTRY", host.URL)

	signer, err := trust.ReadSigner(r.key("kitchen"))
	r.check(err)
	signed, err := signer.Sign(r.recipe("signed-soup", 1), time.Now())
	r.check(err)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprintf(packer, "[%s,%s]", r.recipe("first-soup", 1).Bytes(), r.recipe("second-soup", 1).Bytes())
	r.check(packer.Close())
	hob, _ := cookbook.Device(cookbook.DefaultDevice)
	entries := []string{`7`, `{"name":"example.k/twice","name":"example.k/a"}`, `{"name":"example.k/hashless","version":"1.0.0","kind":"device"}`}
	for _, e := range [][4]string{
		{"soups", "recipe_collection", packed.String(), `,"tags":7,"replacedBy":"x","description":"` + strings.Repeat("long ", 40) + `"`},
		{"later", "recipe_collection", fmt.Sprintf(`{"recipes":[%s,%s]}`, r.recipe("third-soup", 1).Bytes(), r.recipe("first-soup", 2).Bytes()), `,"status":"deprecated"`},
		{"signed", "recipe_collection", string(signed.Bytes())}, {"forged", "recipe_collection", strings.Replace(string(signed.Bytes()), "signed-soup", "forged-soup", 1)},
		{"hob", "device", string(hob.Bytes())}, {"limits", "safety_limits", "{}"}, {"flow", "flow", "not JSON"}, {"index", "catalog", ""},
		{"gone", "flow", "", `,"deletedAt":"2026-01-01"`}, {"odd", "flow", "", `,"status":"yanked"`}, {"odder", "flow", "", `,"status":["recalled"]`},
	} {
		files.Store("/"+e[0], e[2])
		entries = append(entries, fmt.Sprintf(`{"name":"example.k/%s","version":"1.0.0","kind":%q,"url":"%s/%[1]s","sha256":"%[4]s"%s}`, e[0], e[1], host.URL, registry.Digest([]byte(e[2])), e[3]))
	}
	files.Store("/v1/registry.json", "["+strings.Join(entries, ",")+"]")
	install := func(exit int, want, name string, flags ...string) {
		t.Helper()
		r.registry(exit, want, append([]string{"install", "example.k/" + name + "@1.0.0", "--download", "--allow-private"}, flags...)...)
	}

	r.lacks(r.registry(0, "left out: 3", "search", "long"), "hob")
	r.registry(2, "a range is no version", "install", "example.k/soups@^1")
	r.registry(1, host.URL+"/soups", "install", "example.k/soups@1.0.0")
	r.registry(1, "not a public one", "install", "example.k/soups@1.0.0", "--download")
	r.registry(1, "not its entry's", "install", "example.k/soups@1.0.0", "--from", r.file("other", "{}"))
	for name, want := range map[string]string{"hashless": "no sha256", "gone": "is deleted", "odd": "is yanked", "odder": "cannot be read", "flow": "with -o"} {
		install(1, want, name)
	}
	if fetched.Load() != 0 {
		t.Fatal("an artifact was fetched unasked")
	}
	const secondSoup = `[{"id":"r1","targets":[{"ref":"cw:k.example:second-soup"}],"action":`
	for feed, want := range map[string]string{
		secondSoup + `"block"}]`: "second-soup is under", secondSoup: "recalls cannot be read", `[{"x-entry":"example.k/soups@1.0.0"}]`: "soups@1.0.0 is under",
	} {
		files.Store("/v1/recalls", feed)
		install(1, want, "soups")
	}
	r.run(1, "", "get", "first-soup")
	files.Store("/v1/recalls", secondSoup+`"warn"}]`)
	install(0, "second-soup is under", "soups")
	files.Store("/v1/recalls", "<!doctype html>")
	install(0, "first-soup, second-soup", "soups")
	files.Delete("/v1/recalls")
	r.run(0, "second-soup", "get", "second-soup", "--json")
	install(1, "add --replace", "later")
	r.run(1, "", "get", "third-soup")
	install(0, "is deprecated", "later", "--replace")
	install(1, "unknown_key", "signed")
	install(1, "nothing was installed", "forged", "--keys", r.key("kitchen"))
	install(0, "that you trust: 1 of 1", "signed", "--keys", r.key("kitchen"))
	install(1, "the artifact", "limits")
	install(0, "To use it", "hob")
	r.run(0, "valid capabilities", "validate", r.path("home/installed/example.k/hob@1.0.0.json"))
	install(1, "catalog follow", "index")
	install(0, "Saved", "flow", "-o", r.path("flow"))
	if data, _ := os.ReadFile(r.path("flow")); string(data) != "not JSON" {
		t.Errorf("saved %q", data)
	}
}

func TestRegistryDirectory(t *testing.T) {
	eachRegistry(t, func(r *registryRig) {
		kitchen, bank := r.prove("example.kitchen", "--key", r.key("kitchen")), r.prove("example.bank")
		list := func(exit int, want, id, token string, flags ...string) string {
			r.Helper()
			return r.registry(exit, want, append([]string{"list-org", id, "--name", "A <b>Kitchen", "--role", "food_bank", "--country", "EG", "--token", token}, flags...)...)
		}
		const id = "did:web:kitchen.example"
		list(1, "namespace_unproven", id, bank)
		list(1, "namespace_unproven", id, registryOperator)
		list(1, "earned with a key", id, r.registry(0, "", "prove", "example.kitchen", "--method", "signature", "--key", r.key("kitchen")))
		for _, flag := range []string{"--contact=mona.ali@kitchen.example", "--contact=+20 100 555 0199", "--name=Mrs Mona Ali", "--description=Call 01005550199"} {
			list(1, "semantics", id, kitchen, flag)
		}
		list(1, "schema: /country", id, kitchen, "--country", "Egypt")
		list(0, "is valid", id, "", "--dry-run")
		r.ask(200, `"entries":[]`, "GET /v1/directory.json", "", "")
		listed := list(0, `"dns_txt"`, id, kitchen, "--contact", "info@kitchen.example", "--json")
		r.check(standardtest.Schema(r.T, "catalog.schema.json#/$defs/DirectoryEntry")([]byte(listed)))
		claimed := r.file("org.json", strings.Replace(listed, id, "gln:1234567890123", 1))
		r.registry(1, "has no domain to prove", "list-org", claimed, "--token", kitchen)
		r.registry(0, "vouched_by_program", "list-org", claimed, "--token", bank, "--json")
		list(1, "only it or the operator", "gln:1234567890123", r.prove("example.school"))
		page := r.ask(200, "Vouched for, not verified, by", "GET /organizations", "", "")
		if r.lacks(page, "<b>", "mailto"); strings.Count(page, "Domain verified") != 1 {
			r.Error(page)
		}

		r.lacks(list(0, `"deleted"`, id, registryOperator, "--status", "deleted", "--json"), "<b>")
		list(1, "never used again", id, kitchen)
	})
}

func TestRegistryReports(t *testing.T) {
	eachRegistry(t, func(r *registryRig) {
		standard, hash := standardtest.Path(r.T), ""
		declare := func(file, key string, flags ...string) string {
			r.run(0, "", append([]string{"conformance", "--vectors", standard, "profiles/registry", "--claim", "registry", "--report", r.path(file), "--key", r.key(key)}, flags...)...)
			return r.path(file)
		}
		step := func(exit int, want, verb string, flags ...string) string {
			r.Helper()
			return r.registry(exit, want, append([]string{"report", verb, hash}, flags...)...)
		}
		token, made := r.prove("example.kitchen", "--key", r.key("maker")), declare("made.json", "maker")
		r.registry(1, "unknown_key", "report", "publish", declare("other.json", "stranger", "--subject", "Oven"), "--token", token)
		r.registry(0, "has it as self_declared", "report", "publish", made, "--token", token)
		hash = strings.Fields(r.run(0, "", "hash", made))[0]
		r.ask(200, "Nobody but its maker", "GET /reports/"+hash, "", "")

		step(1, "trusts no certifier", "certify", "--key", r.key("lab"))
		for _, name := range []string{"lab", "maker", "kitchen", "node"} {
			r.run(0, "", "key", "trust", r.key(name), "--for", "certifications", "--data", r.path("node"))
		}
		step(1, "has to verify", "certify", "--key", r.key("lab"))
		step(1, "401", "verify", "--vectors", standard, "--token", token)
		step(1, "do not agree", "verify", "--rerun", r.path("other.json"), "--token", registryOperator)
		step(1, "the maker's own", "verify", "--rerun", made, "--token", registryOperator)
		var kept registry.Report
		r.decode(step(0, "", "verify", "--vectors", standard, "--token", registryOperator, "--json"), &kept)
		r.run(0, "(verified)", "conformance", "--verify-report", r.file("verified.json", string(kept.Verified)), "--keys", r.key("node"))

		step(1, "unknown_key", "certify", "--key", r.key("stranger"))
		for _, name := range []string{"maker", "kitchen", "node"} {
			step(1, "independent", "certify", "--key", r.key(name))
		}
		step(0, "has it as certified", "certify", "--key", r.key("lab"))
		r.ask(200, "19 of 19 passed", "GET /reports/"+hash, "", "")
		r.ask(200, "Certified by", "GET /reports", "", "")
		r.run(0, "", "key", "untrust", "did:web:lab.example#1", "--data", r.path("node"))
		step(0, "has it as verified", "show")

		oven := declare("oven.json", "maker", "--subject", "Oven")
		r.registry(0, "", "report", "publish", oven, "--token", token)
		hash = strings.Fields(r.run(0, "", "hash", oven))[0]
		step(1, "would test only this program", "verify", "--vectors", standard, "--token", registryOperator)
		step(0, "has it as verified", "verify", "--rerun", r.path("other.json"), "--token", registryOperator)
	})
}

func TestRegistryPages(t *testing.T) {
	r := newRegistryRig(t).serve("")
	token := r.prove("example.kitchen")
	r.ask(201, "", publishEntry, token, entryOf("example.kitchen/a", "1.0.0", `,"description":"<b>Soup","tags":["<b>"],"icons":[{"src":"https://icons.example/a.png"}]`))
	r.ask(201, "", publishEntry, token, strings.Replace(entryOf("example.kitchen/a", "1.1.0", `,"repository":{"url":"ftp://git.example/a"}`), "https://kitchen.example/a", "javascript:go()", 1))
	for _, lang := range []string{"en", "ar"} {
		r.lacks(r.ask(200, `href="/entries/example.kitchen/a"`, "GET /?q=soup&kind=extension", "", lang), "<b>", "1.1.0", "/kitchen/stop", "<script")
		r.lacks(r.ask(200, `href="https://kitchen.example/a"`, "GET /entries/example.kitchen/a", "", lang), "<b>", "icons.example", `href="javascript`, `href="ftp`, "ZgotmplZ")
		for path, status := range map[string]int{"/organizations?cursor=9": 200, "/reports": 200, "/entries/a/%00": 404, "/reports/x": 404, "/cook": 404, "/?status=lost": 400} {
			r.ask(status, `lang="`+lang+`"`, "GET "+path, "", lang)
		}
	}
}
