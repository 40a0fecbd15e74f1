package catalog

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/catalog/layout"
)

// keptChanges is how many earlier versions a site has Changes from.
const keptChanges = 32

// writeChanges brings each recent version's Changes up to this one, which itself gets empty ones.
func (b *build) writeChanges(version string) error {
	last := b.past.manifest
	if last != nil && last.Version == version {
		return nil
	}
	kept := map[string]bool{version: true}
	if b.before != nil {
		earlier, err := b.site.recentVersions(last.Sequence)
		if err != nil {
			return err
		}
		step := b.sinceLast()
		for _, from := range earlier {
			var old layout.Changes
			if data, err := os.ReadFile(b.site.file(layout.ChangesPath(from))); err != nil || json.Unmarshal(data, &old) != nil {
				continue // its readers fetch the pages
			}
			if err := b.site.writeChanges(b.extend(&old, step, from, version)); err != nil {
				return err
			}
			kept[from] = true
		}
	}
	if err := b.site.writeChanges(b.index.changes(version, version, nil, nil)); err != nil {
		return err
	}
	return b.site.prune("/v1/changes", ".json", func(from string) bool { return kept[from] })
}

func (s site) recentVersions(last int64) (versions []string, err error) {
	names, err := s.names("/v1/changes")
	for _, name := range names {
		version := strings.TrimSuffix(name, ".json")
		if n, err := strconv.ParseInt(version, 10, 64); err == nil && n <= last {
			versions = append(versions, version)
		}
	}
	slices.SortFunc(versions, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(b, a)) })
	return versions[:min(len(versions), keptChanges)], err
}

func (s site) writeChanges(c *layout.Changes) error {
	data, err := json.Marshal(c, json.Deterministic(true))
	if err != nil {
		return err
	}
	return s.write(layout.ChangesPath(c.From), data)
}

// sinceLast returns what differs from the last version, by id.
func (b *build) sinceLast() map[string]*Listing {
	step, sameLanguages := map[string]*Listing{}, slices.Equal(b.past.manifest.Languages, b.index.languages)
	for _, l := range b.index.listed {
		if b.before[l.ID] != l.Hash || !sameLanguages {
			step[l.ID] = l
		}
	}
	for _, l := range b.index.removed {
		if b.before[l.ID] != "" {
			step[l.ID] = l
		}
	}
	return step
}

// extend adds the last step to older changes, and describes all their recipes as they are now.
func (b *build) extend(old *layout.Changes, step map[string]*Listing, from, to string) *layout.Changes {
	changed := maps.Clone(step)
	note := func(id string, why layout.Removal) {
		changed[id] = cmp.Or(b.index.find(id), &Listing{ID: id, Removal: cmp.Or(why, layout.Withdrawn)})
	}
	for _, item := range old.Upserted {
		note(item.ID, "")
	}
	for _, item := range old.Removed {
		note(item.ID, item.Reason)
	}
	c := b.index.changes(from, to, slices.SortedFunc(maps.Values(changed), byID), b.added)
	c.Recalls = append(old.Recalls, c.Recalls...)
	return c
}
