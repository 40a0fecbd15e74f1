package console_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/console"
	"github.com/cookwala/cookwala/internal/cookbook"
)

const stewPage = `<html lang="en"><script type="application/ld+json">{"@type": "Recipe", "name": "Weeknight chicken stew", "author": "The test kitchen",
"recipeIngredient": ["For the stew:", "1 lb chicken thighs", "2-3 cloves garlic", "a knob of butter", "1½ cups stock", "salt, to taste"],
"recipeInstructions": ["Brown the chicken in the butter.", "Add the garlic and stock, and simmer for 30 minutes.", "To serve:", "Season, and ladle into bowls."]}</script>`

func (s *site) ownRecipes() (n int) {
	shelf, err := s.hub.Recipes.Shelf(s.Context())
	s.must(err)
	for _, e := range shelf.Entries() {
		if e.Own {
			n++
		}
	}
	return n
}

func TestImportPreviewsAndSavesOnce(t *testing.T) {
	s := newSite(t)
	preview := s.get("/import").press("Read the text", "text="+stewPage).is(200).
		says("Weeknight chicken stew", "For the stew", "a knob of butter No amount read", "2–3 cloves", "To serve", "Milk", "not been reviewed", "does not say")
	preview.press("Save", "servings=lots").is(422).says("above 0", "Nothing was saved", "Brown the chicken")
	if s.ownRecipes() != 0 {
		t.Fatal("a preview was saved")
	}
	for range 2 {
		if p := preview.press("Save", "servings=٤").is(200); p.path != "/recipes/weeknight-chicken-stew" || s.ownRecipes() != 1 {
			t.Fatalf("saving led to %s, and there are %d recipes", p.path, s.ownRecipes())
		}
	}
	s.get("/recipes/weeknight-chicken-stew?servings=8").says("4–6 cloves", "a knob of butter Not scaled")

	// Another recipe of the same name takes nothing away, and is saved once too.
	other := s.upload("/import", "stew.html", []byte(strings.Replace(stewPage, "30", "40", 1))).is(200)
	for range 2 {
		if p := other.press("Save").is(200); p.path != "/recipes/weeknight-chicken-stew-2" || s.ownRecipes() != 2 {
			t.Fatalf("saving led to %s, and there are %d recipes", p.path, s.ownRecipes())
		}
	}
}

func TestAnImportKeepsItsHeadingsAndItsUnstatedYield(t *testing.T) {
	s := newSite(t)
	s.get("/import").press("Read the text", "text="+stewPage).press("Save").says("For the stew", "To serve: ", "1 is the whole dish")
	s.get("/guided/new/weeknight-chicken-stew").says("For the stew", "1 is the whole dish")
}

func TestImportSaysWhyNot(t *testing.T) {
	s := newSite(t)
	for text, cause := range map[string]string{
		" ":                                 "nothing to read",
		"Dear diary" + hostile:              "No recipe was found",
		`{"name": "x`:                       "broken or cut short",
		`{"cookwala": "0.2.0", "dish": {}}`: "not a valid Cookwala recipe",
		`{"@type": "Recipe", "recipeIngredient": ["1 egg"]}`:   "has no steps",
		`{"@type": "Recipe", "recipeInstructions": ["Boil."]}`: "has no ingredients",
	} {
		s.post("/import", "text="+text).is(422).says(cause, "Nothing was saved", strings.TrimSpace(text))
	}
	s.upload("/import", "all.zip", []byte("PK\x03\x04\x00\x00")).is(422).says("unpack it")
	s.upload("/import", "big.html", make([]byte, 8<<20+1)).is(413).says("over the limit")
	s.post("/import/save", "recipe={}").is(422)
	s.post("/display", "lang=ar")
	s.post("/import", "text=مرحبا").is(422).says("لم يُعثر على وصفة")
	if s.ownRecipes() != 0 {
		t.Error("something was saved")
	}
}

func TestImportFetchesOnlyWhatTheGuardAllows(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		_, _ = io.WriteString(w, stewPage)
	}))
	defer server.Close()
	s := newSite(t)
	s.get("/import").press("Fetch", "address="+server.URL).is(422).says("only public addresses")
	s.get("/import").press("Fetch", "address=file:///recipe.html").is(422).says("not the address of a web page")
	if asked.Load() != 0 {
		t.Fatal("the hub reached a server on this machine")
	}

	guard := *console.MayFetch
	defer func() { *console.MayFetch = guard }()
	*console.MayFetch = func(to netip.AddrPort) bool { return to.String() == server.Listener.Addr().String() }
	s.get("/import").press("Fetch", "address="+server.URL).is(200).says("Weeknight chicken stew")
}

func TestImportedMarkupStaysText(t *testing.T) {
	s := newSite(t)
	cooklang := "---\nauthor: " + hostile + "\ntitle: " + hostile + "\n---\n= " + hostile + "\nBoil @rice{1%" + hostile + "}. " + hostile
	s.post("/import", "text="+cooklang).is(200).says(hostile).press("Save").is(200).says(hostile)
	s.upload("/import", hostile, hostileRecipe(t, "flatbread")).is(200).says(hostile).press("Save").is(200)
}

func TestExport(t *testing.T) {
	s := newSite(t)
	doc, _ := cookbook.Recipe("flatbread")
	viewer := "Cookie: cookwala=" + s.token(access.Viewer, "")
	for format, want := range map[string]string{"cooklang": "{260%g}", "cooklang?lang=ar": "locale: ar", "schema-org": `"HowToStep"`, "json": string(doc.Bytes())} {
		p := s.get("/recipes/flatbread/export/"+format, viewer).is(200)
		if !strings.Contains(p.html, want) || !strings.HasPrefix(p.Get("Content-Disposition"), "attachment; filename=flatbread.") {
			t.Errorf("%s: got %v: %s", format, p.Header, p.html)
		}
	}
	s.get("/recipes/flatbread/export/pdf", viewer).is(404)
	s.get("/recipes/nothing/export/json", viewer).is(404)
	s.get("/import", viewer).is(403)
}

func TestBrowserImport(t *testing.T) {
	b := newSite(t).open("/import", desktop)
	b.lookBothWays("import")
	// A preview answers a form, so it cannot be loaded again in another language.
	preview := func(name string) {
		b.fill("#text", stewPage)
		b.follow("#read")
		b.look(name)
	}
	b.resize(phone)
	b.display("lang=ar", "theme=dark")
	b.fill("#text", "مرحبا")
	b.follow("#read")
	b.look("import-refused-ar")
	preview("import-preview-ar")
	b.visit("/import")
	b.resize(desktop)
	b.display("lang=en", "theme=auto")
	preview("import-preview")
	b.fill("#servings", "4")
	b.follow("#save")
	b.reads("Guide me")
}
