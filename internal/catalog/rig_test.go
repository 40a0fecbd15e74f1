package catalog_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/trust"
)

var noon = time.Date(2026, 10, 4, 12, 0, 0, 0, time.UTC)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want %q", err, part)
		}
	}
}

func parse(tb testing.TB, data []byte) *document.Document {
	tb.Helper()
	doc, err := document.Parse("", data)
	must(tb, err)
	return doc
}

func decode[T any](tb testing.TB, data []byte) (v T) {
	tb.Helper()
	must(tb, json.Unmarshal(data, &v))
	return v
}

func edit(tb testing.TB, doc *document.Document, pointer, value string) *document.Document {
	tb.Helper()
	doc, err := doc.Edit(map[string]document.Raw{pointer: document.Raw(value)})
	must(tb, err)
	return doc
}

// publisher's clock stands at noon.
func publisher(tb testing.TB, trusted ...trust.KeyRecord) *catalog.Publisher {
	return &catalog.Publisher{
		Signer: catalogtest.Key(tb), Now: func() time.Time { return noon }, Trusted: func() (trust.Keyring, error) { return trusted, nil },
	}
}

// block recalls every revision of the nth recipe, or the one with a hash.
func block(tb testing.TB, signer *trust.Signer, n int, hash string) *document.Document {
	id := catalogtest.ID(n)
	return catalogtest.Recall(tb, signer, "recall-"+id, noon, execution.RecallBlock, execution.RecallTarget{Ref: "cw:a.example:" + id, Hash: hash})
}

func certify(tb testing.TB, signer *trust.Signer, id string, status trust.CertificationStatus, at time.Time) *document.Document {
	return catalogtest.Signed(tb, signer, at, trust.Certification{
		Cookwala: document.CoreVersion, Kind: "Certification", ID: id, Scheme: "vegan", Status: status, IssuedAt: document.TimestampOf(noon),
		Subject:   trust.CertificationSubject{Kind: "recipe", Ref: catalogtest.ID(0), Hash: catalogtest.Recipe(tb, 0, 1).Hash()},
		Authority: trust.CertificationAuthority{ID: signer.Record().Owner()},
	})
}

// A copyOf is what a follower holds: entries by language and id.
type copyOf map[string]map[string]document.Raw

// download checks the pages against the manifest.
func download(t *testing.T, m *layout.Manifest, get func(path string) []byte) copyOf {
	t.Helper()
	held := copyOf{}
	for _, shard := range m.Shards {
		data := get(shard.Path)
		if layout.HashBytes(data) != shard.Hash || len(data) != shard.Bytes || string(parse(t, data).Canonical()) != string(data) {
			t.Fatalf("%s is not the canonical page that the manifest names", shard.Path)
		}
		lang, _, _ := layout.ParsePagePath(shard.Path)
		if held[lang] == nil {
			held[lang] = map[string]document.Raw{}
		}
		for _, item := range decode[layout.Page](t, data).Items {
			held[lang][decode[layout.IndexEntry](t, item).ID] = item
		}
	}
	return held
}

// wantChangesToLead applies changes to a copy, and pages that again.
func wantChangesToLead(t *testing.T, held copyOf, c *layout.Changes, m *layout.Manifest) {
	t.Helper()
	var shards []string
	for _, lang := range m.Languages {
		entries := maps.Clone(held[lang])
		for _, item := range c.Upserted {
			entries[item.ID] = item.Entries[lang]
		}
		for _, item := range c.Removed {
			delete(entries, item.ID)
		}
		var index []document.Raw
		for _, id := range slices.Sorted(maps.Keys(entries)) {
			index = append(index, entries[id])
		}
		for page := range layout.PageCount(len(index)) {
			shards = append(shards, layout.HashBytes(layout.PageOf(index, page)))
		}
	}
	if c.To != m.Version || !slices.EqualFunc(shards, m.Shards, func(hash string, s layout.Shard) bool { return hash == s.Hash }) {
		t.Errorf("the changes from %s to %s do not lead to version %s", c.From, c.To, m.Version)
	}
}
