package catalog

import (
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

// An index is the recipes of one version. It never changes.
type index struct {
	languages []string
	// Both lists are in the order of ids.
	listed, removed []*Listing
	// levels and countries count the listed recipes.
	levels, countries map[string]int
}

func newIndex(languages []string) *index {
	return &index{languages: languages, levels: map[string]int{}, countries: map[string]int{}}
}

// with returns the index after some changes, each of another id.
func (x *index) with(changes []*Listing) *index {
	changes = slices.SortedFunc(slices.Values(changes), byID)
	next := &index{languages: x.languages, levels: maps.Clone(x.levels), countries: maps.Clone(x.countries)}
	for _, l := range changes {
		next.count(x.find(l.ID), -1)
		next.count(l, 1)
	}
	next.listed = merge(x.listed, changes, func(l *Listing) bool { return l.Removal == "" })
	next.removed = merge(x.removed, changes, func(l *Listing) bool { return l.Removal != "" })
	return next
}

// merge takes the changes' ids out of a list, and puts in the changes that belong there.
func merge(list, changes []*Listing, belongs func(*Listing) bool) []*Listing {
	merged := make([]*Listing, 0, len(list)+len(changes))
	for _, l := range changes {
		i, found := slices.BinarySearchFunc(list, l.ID, compareID)
		if merged, list = append(merged, list[:i]...), list[i:]; found {
			list = list[1:]
		}
		if belongs(l) {
			merged = append(merged, l)
		}
	}
	return append(merged, list...)
}

func (x *index) count(l *Listing, by int) {
	if l == nil || l.Removal != "" {
		return
	}
	add := func(counts map[string]int, key string) {
		if counts[key] += by; counts[key] == 0 {
			delete(counts, key)
		}
	}
	add(x.levels, string(l.Level))
	for _, code := range l.Cuisine {
		add(x.countries, code)
	}
}

// find returns a recipe that is listed or was, or nil.
func (x *index) find(id string) *Listing {
	for _, list := range [][]*Listing{x.listed, x.removed} {
		if i, found := slices.BinarySearchFunc(list, id, compareID); found {
			return list[i]
		}
	}
	return nil
}

func (x *index) counts() layout.Counts {
	counts := layout.Counts{Recipes: len(x.listed), Countries: len(x.countries), Languages: len(x.languages), ByLevel: map[string]document.Raw{}}
	for level, n := range x.levels {
		counts.ByLevel[level] = number(n)
	}
	return counts
}

func (x *index) pageCount() int { return layout.PageCount(len(x.listed)) }

func (x *index) appendPage(out []byte, language, page int) []byte {
	return layout.AppendPage(out, page, len(x.listed), func(out []byte, i int) []byte { return x.listed[i].appendEntry(out, language) })
}

func (x *index) onPage(page int) []*Listing {
	from, to := layout.PageBounds(page, len(x.listed))
	return x.listed[from:to]
}

var pageBuffers = sync.Pool{New: func() any { return new([]byte) }}

// shards hashes the pages, but for those that are as they were in an earlier index, if there is one.
func (x *index) shards(earlier *index, itsShards []layout.Shard) []layout.Shard {
	pages := x.pageCount()
	shards := make([]layout.Shard, len(x.languages)*pages)
	alike := earlier != nil && earlier.pageCount() == pages && slices.Equal(earlier.languages, x.languages) && len(itsShards) == len(shards)
	inParallel(len(shards), func(i int) {
		language, page := i/pages, i%pages
		if alike && slices.Equal(earlier.onPage(page), x.onPage(page)) {
			shards[i] = itsShards[i]
			return
		}
		buffer := pageBuffers.Get().(*[]byte)
		defer pageBuffers.Put(buffer)
		*buffer = x.appendPage((*buffer)[:0], language, page)
		shards[i] = layout.ShardOf(x.languages[language], page, *buffer)
	})
	return shards
}

// mostEntriesInChanges is in bytes. Beyond it, the pages are the cheaper way to the entries.
const mostEntriesInChanges = 4 << 20

// changes describes some listings of the index, which are in the order of their ids, and some recalls.
func (x *index) changes(from, to string, changed []*Listing, recalls []*recall) *layout.Changes {
	c, size := &layout.Changes{From: from, To: to}, 0
	for _, l := range changed {
		for _, title := range l.Titles {
			size += len(l.Head) + len(title) + len(l.Tail)
		}
	}
	for _, l := range changed {
		if l.Removal != "" {
			c.Removed = append(c.Removed, layout.Removed{ID: l.ID, Reason: l.Removal})
			continue
		}
		item := layout.Upserted{ID: l.ID, Hash: l.Hash}
		if size <= mostEntriesInChanges {
			item.Entries = map[string]document.Raw{}
			for i, lang := range x.languages {
				item.Entries[lang] = l.appendEntry(nil, i)
			}
		}
		c.Upserted = append(c.Upserted, item)
	}
	for _, r := range recalls {
		c.Recalls = append(c.Recalls, layout.RecallSummary{ID: r.ID, Severity: string(r.Severity), Message: r.Detail})
	}
	return c
}

// inParallel calls do with each number below n, on every core.
func inParallel(n int, do func(i int)) {
	var (
		workers sync.WaitGroup
		taken   atomic.Int64
	)
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < n; i = int(taken.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}
