package follow_test

import (
	"fmt"
	"testing"

	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/layout"
)

// BenchmarkSyncAfterOneChange counts the bodies that a kitchen fetches. The index
// has short entries in one language, which makes it smaller than a real one, and
// the other recipes are taken to be the size of the one that changes.
func BenchmarkSyncAfterOneChange(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			k := newKitchen(b)
			c := k.follows(twoRecipes(b).Pad(size-2), follow.Wish{})
			_, err := k.Get(b.Context(), soup)
			k.must(err)
			for revision := 2; b.Loop(); revision++ {
				b.StopTimer()
				c.Add(soup, catalogtest.Recipe(b, 1, revision)).Publish().Asked()
				b.StartTimer()
				k.must(k.sync())
			}
			fetched, index := 0, 0
			for _, r := range c.Asked() {
				fetched += len(c.File(r.Path))
			}
			for page := range layout.PageCount(size) {
				index += len(c.File(layout.PagePath("en", page)))
			}
			b.ReportMetric(float64(fetched), "B-fetched")
			b.ReportMetric(100*float64(fetched)/float64(index), "%-of-index")
			b.ReportMetric(100*float64(fetched)/float64(index+size*len(c.File(layout.RecipePath(soup)))), "%-of-catalog")
		})
	}
}
