package catalog

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/cookwala/cookwala/internal/catalog/layout"
)

func TestShardsThatAreReusedAreThoseOfThePages(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	listing := func(n, revision int) *Listing {
		return &Listing{ID: fmt.Sprintf("r%04d", n), Head: fmt.Sprintf(`{"id":"r%04d","revision":%d,"title":`, n, revision), Titles: []string{`"a"`}, Tail: "}"}
	}
	// It starts at the end of a page, so that the number of pages goes up and down.
	var first []*Listing
	for n := range 3 * layout.PageSize {
		first = append(first, listing(2*n, 0))
	}
	x := newIndex([]string{"en"}).with(first)
	shards := x.shards(nil, nil)
	for step := range 200 {
		change := listing(random.IntN(6*layout.PageSize), step)
		if random.IntN(2) == 0 {
			change = change.removed(layout.Withdrawn)
		}
		next := x.with([]*Listing{change})
		x, shards = next, next.shards(x, shards)
		if !reflect.DeepEqual(shards, x.shards(nil, nil)) || x.find(change.ID) != change || x.levels[""] != len(x.listed) {
			t.Fatalf("step %d, %+v", step, change)
		}
	}
}
