package console_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/follow/followtest"
	"github.com/cookwala/cookwala/internal/catalog/peer"
)

func TestFollowedCatalogs(t *testing.T) {
	if testing.Short() {
		t.Skip("it is not about concurrency")
	}
	s := newSite(t)
	s.get("/more").says("Catalogs")
	s.get("/catalogs").says("This kitchen follows no catalog")

	soup := catalogtest.ID(1)
	signed := followtest.New(t, "").Add("soup", catalogtest.Recipe(t, 1, 1)).Publish()
	unsigned := followtest.New(t, "").Add("soup", catalogtest.Recipe(t, 1, 2))
	unsigned.Key = nil
	for _, wish := range []follow.Wish{
		{URL: unsigned.Publish().Serve(t), Name: "b.example", Unverified: true}, {URL: signed.Serve(t), Name: "a.example", Keys: signed.Keys()},
	} {
		_, err := s.hub.Catalogs.Follow(t.Context(), wish)
		s.must(err)
		s.get("/catalogs").says("Nothing has been fetched yet")
		s.must(s.hub.Catalogs.Sync(t.Context(), wish.Name))
	}
	s.get("/catalogs").says("Signed catalog", "Unverified catalog", "Age of the data", "Recipes kept here: 1 of 1").lacks("This copy is old")
	s.get("/recipes/"+soup).says("From the catalog", "a.example").lacks("Unverified")
	for _, path := range []string{"/recipes/cw:b.example:soup", "/recipes/cw:b.example:soup/print", "/guided/new/cw:b.example:soup", "/kitchen/new/cw:b.example:soup", "/cook", "/recipes?q=" + soup} {
		s.get(path).is(http.StatusOK).says("Unverified catalog")
	}

	s.get("/catalogs").lacks("too large")
	signed.Pad(follow.MostKept).Publish()
	s.must(s.hub.Catalogs.Sync(t.Context(), "a.example"))
	s.get("/catalogs").says("Recipes kept here: 1 of", "too large to keep whole")

	// The recall names the index's id, which is not the document's.
	signed.Recall(signed.Key, "cw:a.example:soup", followtest.Epoch).Publish()
	s.must(s.hub.Catalogs.Sync(t.Context(), "a.example"))
	s.get("/recipes/"+soup).says("This recipe has been recalled", "This kitchen cannot cook it")

	s.pass(3 * 24 * time.Hour)
	signed.Fail(&peer.Refusal{Status: http.StatusBadGateway})
	if s.hub.Catalogs.Sync(t.Context(), "a.example") == nil {
		t.Error("a catalog that is down was synced")
	}
	s.get("/catalogs").says("This copy is old", "Age of the data: 3 d", "The last check failed", "502")
}
