package constraint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/internal/household/facet"
)

// gather joins one list from each value of a shape.
func gather[V any, T cmp.Ordered](facts []*facet.Fact, list func(*V) []T) []T {
	var all []T
	for _, v := range facet.Saying[V](facts) {
		all = append(all, list(v)...)
	}
	return set(all)
}

// set is sorted and has no repeats, so that it does not show how many people
// something came from, or which came first. An empty one is nil.
func set[T cmp.Ordered](lists ...[]T) []T {
	var none T
	all := slices.DeleteFunc(slices.Concat(lists...), func(v T) bool { return v == none })
	if len(all) == 0 {
		return nil
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// words is a set of names that someone typed.
func words(lists ...[]string) []string {
	all := slices.Concat(lists...)
	for i, name := range all {
		all[i] = strings.ToLower(strings.Join(strings.Fields(name), " "))
	}
	return set(all)
}

// lower returns the lower of two figures, either of which may be unknown.
func lower(a, b *float64) *float64 {
	if a == nil || b != nil && *b < *a {
		return b
	}
	return a
}

// has reports whether any value of a shape passes a test.
func has[V any](facts []*facet.Fact, test func(*V) bool) bool {
	for _, v := range facet.Saying[V](facts) {
		if test(v) {
			return true
		}
	}
	return false
}
