package mirror

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

// TombstonesPath is where [Tombstones] are, for a host that cannot answer 410.
const TombstonesPath = "/v1/tombstones.json"

// Tombstones are the recipes that a mirror has relayed and its catalog has since dropped.
type Tombstones struct {
	Removed []layout.Removed `json:"removed"`
}

// A span is the ids, in order, whose recipes have changed since a version.
type span struct {
	Version string   `json:"version"`
	IDs     []string `json:"ids"`
}

// Past these limits a reader fetches pages instead of changes.
const (
	mostSpans   = 48
	mostChanged = 1000
)

// fileName is a version that can be part of a path.
var fileName = regexp.MustCompile(`^\w[\w.-]*$`)

func recipeAt(path string) (id string, ok bool) {
	id, ok = strings.CutPrefix(path, "/v1/recipes/")
	return strings.TrimSuffix(id, ".cookwala.json"), ok && !strings.Contains(id, "/")
}

func (v *version) isGone(path string) bool {
	id, ok := recipeAt(path)
	if !ok {
		id, ok = revisionAt(path)
	}
	_, gone := slices.BinarySearch(v.Gone, id)
	return ok && gone || v.Recalled[path]
}

func (v *version) hashOf(id string) string { return v.Files[layout.RecipePath(id)] }

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// addHistory works out tombstones and changes from versions that have been
// verified. The origin's own are unsigned, and so are not relayed.
func (m *Mirror) addHistory(ctx context.Context, v *version) error {
	var changed []string
	for _, files := range []map[string]string{m.seen.Files, v.Files} {
		for path := range files {
			if id, ok := recipeAt(path); ok && m.seen.Files[path] != v.Files[path] {
				changed = append(changed, id)
			}
		}
	}
	v.Gone = slices.DeleteFunc(union(m.seen.Gone, changed), func(id string) bool { return v.hashOf(id) != "" })
	v.Since = []span{{Version: v.edition.Version}}
	for _, s := range m.seen.Since {
		if s.IDs = union(s.IDs, changed); len(s.IDs) <= mostChanged && len(v.Since) < mostSpans && s.Version != v.edition.Version {
			v.Since = append(v.Since, s)
		}
	}
	var tombstones Tombstones
	for _, id := range v.Gone {
		tombstones.Removed = append(tombstones.Removed, layout.Removed{ID: id})
	}
	if err := m.addJSON(ctx, v, TombstonesPath, tombstones); err != nil {
		return err
	}
	return m.addChanges(ctx, v)
}

func (m *Mirror) addChanges(ctx context.Context, v *version) error {
	entries := map[string]map[string]document.Raw{}
	for _, id := range v.Since[len(v.Since)-1].IDs { // the longest span has the others' too
		entries[id] = map[string]document.Raw{}
	}
	_, err := m.reader.Walk(ctx, v.edition, "", func(lang string, entry follow.Entry, raw document.Raw) error {
		if byLanguage := entries[entry.ID]; byLanguage != nil {
			byLanguage[lang] = raw
		}
		return nil
	})
	for _, s := range v.Since {
		changes := layout.Changes{From: s.Version, To: v.edition.Version}
		for _, id := range s.IDs {
			if hash := v.hashOf(id); hash == "" {
				changes.Removed = append(changes.Removed, layout.Removed{ID: id})
			} else {
				changes.Upserted = append(changes.Upserted, layout.Upserted{ID: id, Hash: hash, Entries: entries[id]})
			}
		}
		if err == nil && fileName.MatchString(s.Version) {
			err = m.addJSON(ctx, v, layout.ChangesPath(s.Version), changes)
		}
	}
	return err
}

func (m *Mirror) addJSON(ctx context.Context, v *version, path string, value any) error {
	data, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return err
	}
	return m.add(ctx, v, path, data)
}
