package mirror

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/layout"
	"github.com/cookwala/cookwala/trust"
)

// mostEarlier is how far back the revisions of a recipe are asked for.
const mostEarlier = 100

// A revision is read alike from an index entry and from a recipe.
type revision struct {
	ID     string `json:"id"`
	Number int    `json:"revision"`
}

func (r revision) path() string { return layout.RevisionPath(r.ID, r.Number) }

func revisionAt(path string) (id string, ok bool) {
	rest, below := strings.CutPrefix(path, "/v1/recipes/")
	id, _, ok = strings.Cut(rest, "/revisions/")
	return id, below && ok
}

// addRevisions gives a version those that a manifest has vouched for, now or
// before, and notes the ones between. It fetches nothing.
func (m *Mirror) addRevisions(ctx context.Context, v *version, feed *follow.Feed) error {
	for path, hash := range m.seen.Files {
		if id, ok := revisionAt(path); ok && v.hashOf(id) != "" {
			v.Files[path] = hash
		}
	}
	v.Recalled = maps.Clone(m.seen.Recalled)
	v.Owed = slices.DeleteFunc(slices.Clone(m.seen.Owed), func(r revision) bool { return v.hashOf(r.ID) == "" })
	met := map[string]bool{}
	_, err := m.reader.Walk(ctx, v.edition, "", func(_ string, entry follow.Entry, raw document.Raw) error {
		var r revision
		if !met[entry.ID] && v.hashOf(entry.ID) == entry.Hash && json.Unmarshal(raw, &r) == nil && r.Number > 0 {
			met[r.ID], v.Files[r.path()] = true, entry.Hash
			for n := r.Number - 1; n >= max(1, r.Number-mostEarlier) && m.seen.hashOf(r.ID) != entry.Hash; n-- {
				if earlier := (revision{r.ID, n}); v.Files[earlier.path()] == "" && !v.Recalled[earlier.path()] {
					v.Owed = append(v.Owed, earlier)
				}
			}
		}
		return nil
	})
	m.dropRecalled(v, feed)
	return err
}

// fetchOwed takes a revision only on the issuer's own signature, since the manifest does not cover it.
func (m *Mirror) fetchOwed(ctx context.Context, v *version) error {
	for ; len(v.Owed) > 0; v.Owed = v.Owed[1:] {
		want := v.Owed[0]
		if v.Files[want.path()] != "" {
			continue
		}
		data, err := m.ask(ctx, want.path())
		if err != nil {
			return err
		}
		var got revision
		doc, err := document.Parse(want.ID, data)
		if err != nil || doc.Decode(&got) != nil || got != want || m.reader.Keys.Verify(doc, "") != trust.OK {
			continue
		}
		if err := m.objects.Put(ctx, follow.Item{Hash: doc.Hash(), Bytes: data}); err != nil {
			return err
		}
		v.Files[want.path()] = doc.Hash()
	}
	return nil
}

// dropRecalled stops serving the revisions that the issuer has blocked.
func (m *Mirror) dropRecalled(v *version, feed *follow.Feed) {
	var blocks []execution.Recall
	for _, doc := range feed.Recalls {
		var r execution.Recall
		if doc.Decode(&r) == nil && r.Action != execution.RecallWarn && m.reader.Keys.Verify(doc, r.Issuer) == trust.OK {
			blocks = append(blocks, r)
		}
	}
	if v.Recalled == nil {
		v.Recalled = map[string]bool{}
	}
	for path, hash := range v.Files {
		if id, ok := revisionAt(path); ok && slices.ContainsFunc(blocks, func(r execution.Recall) bool { return r.Covers(id, hash) }) {
			v.Recalled[path] = true
			delete(v.Files, path)
		}
	}
}
