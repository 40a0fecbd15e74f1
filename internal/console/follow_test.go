package console_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/catalogtest"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/catalog/follow/followtest"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/cookbook"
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

func TestUnverifiedIsShownFromChoiceToRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it is not about concurrency")
	}
	const mark = "Unverified catalog"
	s, c := newWeekSite(t, atSpeed(1)), followtest.New(t, "") // so that the meal is still under way at the end
	oats, _ := cookbook.Recipe("steel-cut-oats")
	oats, err := oats.Edit(map[string]document.Raw{"/id": []byte(`"a-porridge"`)})
	s.must(err)
	s.get("/week/now").lacks(mark)
	s.get("/kitchen/meal").lacks(mark)
	c.Key = nil
	name, err := s.hub.Catalogs.Follow(t.Context(), follow.Wish{URL: c.Add("a-porridge", oats).Publish().Serve(t), Unverified: true})
	s.must(err)
	s.must(s.hub.Catalogs.Sync(t.Context(), name))

	s.get("/week/now").says(mark)
	s.get("/week/settings").press("Save the settings", "meal=breakfast")
	s.get("/week").press("Plan the week").says(mark)
	s.get("/kitchen/meal").says(mark)
	form := s.get("/kitchen/meal?dish=a-porridge").says("Nobody has signed it")
	meal := form.press("Start the meal").says("stops the whole meal", mark)
	guided := s.get("/guided/new/a-porridge").press("Start cooking").says("Step 1 of", mark)

	s.must(s.hub.Store.UnfollowCatalog(t.Context(), c.Name))
	for _, path := range []string{meal.path, guided.path, "/kitchen", "/kitchen/runs/" + s.hub.UnderWay()[0].ID} {
		s.get(path).says(mark)
	}
}
