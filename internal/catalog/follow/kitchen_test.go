package follow_test

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/follow/followtest"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/keylist"
	"github.com/cookwala/cookwala/internal/store"
	"github.com/cookwala/cookwala/trust"
)

const origin, relay = "https://a.example", "https://mirror.example"

var (
	soup, stew = catalogtest.ID(1), catalogtest.ID(2)
	down       = &peer.Refusal{Status: http.StatusBadGateway}
)

// A kitchen reaches only the sites that it is given.
type kitchen struct {
	testing.TB
	*follow.Service
	dir     string
	db      *store.Store
	library *cookbook.Library
	sites   map[string]follow.Source
	now     time.Time
}

func newKitchen(tb testing.TB) *kitchen {
	k := &kitchen{TB: tb, dir: tb.TempDir(), sites: map[string]follow.Source{}, now: followtest.Epoch.Add(time.Hour)}
	var err error
	k.db, err = store.Open(tb.Context(), filepath.Join(k.dir, "hub.db"))
	k.must(err)
	tb.Cleanup(func() { k.must(k.db.Close()) })
	k.library = cookbook.NewLibrary(cookbook.Recipes(), k.db)
	k.Service = &follow.Service{
		Store: k.db, Now: func() time.Time { return k.now },
		Keys: func() (trust.Keyring, error) { return keylist.Load(k.dir) },
		Trust: func(keys trust.Keyring) error {
			_, err := keylist.Trust(k.dir, keys, []trust.Purpose{trust.ForDocuments, trust.ForRecalls}, "")
			return err
		},
		Recall: func(ctx context.Context, doc *document.Document) error {
			return k.db.KeepRecall(ctx, doc.Hash(), doc.Canonical())
		},
		Dial: func(address string) (follow.Source, error) { return k.sites[address], nil },
	}
	return k
}

func (k *kitchen) must(err error) {
	k.Helper()
	if err != nil {
		k.Fatal(err)
	}
}

func (k *kitchen) refused(err error, words string) {
	k.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		k.Errorf("want an error with %q, and got %v", words, err)
	}
}

func twoRecipes(tb testing.TB) *followtest.Catalog {
	return followtest.New(tb, origin).Add(soup, catalogtest.Recipe(tb, 1, 1)).Add(stew, catalogtest.Recipe(tb, 2, 1))
}

// follows publishes a catalog and syncs it.
func (k *kitchen) follows(c *followtest.Catalog, w follow.Wish) *followtest.Catalog {
	k.Helper()
	if k.sites[c.Name], w.URL, w.Unverified = c.Publish(), c.Name, c.Key == nil; c.Key != nil {
		w.Keys = c.Keys()
	}
	k.must(k.wish(w))
	k.must(k.Sync(k.Context(), c.Name))
	c.Asked()
	return c
}

func (k *kitchen) wish(w follow.Wish) error {
	_, err := k.Follow(k.Context(), w)
	return err
}

func (k *kitchen) sync(from ...follow.Source) error { return k.Sync(k.Context(), origin, from...) }

func (k *kitchen) status() follow.Status {
	k.Helper()
	list, err := k.List(k.Context())
	k.must(err)
	return list[slices.IndexFunc(list, func(s follow.Status) bool { return s.URL == origin })]
}

func (k *kitchen) entry(name string) *cookbook.Entry {
	k.Helper()
	shelf, err := k.library.Shelf(k.Context())
	k.must(err)
	e, _ := shelf.Find(name)
	return e
}

// has takes revision 0 for none.
func (k *kitchen) has(name string, revision int) {
	k.Helper()
	got := 0
	if e := k.entry(name); e != nil {
		got = e.Recipe().Revision
	}
	if got != revision {
		k.Errorf("%s is at revision %d, and should be at %d", name, got, revision)
	}
}

func (k *kitchen) hasRecalls(want int) {
	k.Helper()
	if got, err := k.db.CountRecalls(k.Context()); err != nil || got != want {
		k.Errorf("there are %d recalls, and should be %d (%v)", got, want, err)
	}
}

func (k *kitchen) fetched(c *followtest.Catalog, want ...string) {
	k.Helper()
	var got []string
	for _, r := range c.Asked() {
		got = append(got, r.Path)
	}
	if !slices.Equal(got, want) {
		k.Errorf("fetched %q, and should have %q", got, want)
	}
}
