package console_test

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/trust"
)

// saveSoup adds the bundled soup as the household's own, with some members replaced.
func (s *site) saveSoup(id string, members map[string]any) {
	s.Helper()
	doc, _ := cookbook.Recipe("tomato-soup")
	r := doc.Value().(map[string]any)
	r["id"], r["dish"] = id, map[string]any{"names": map[string]any{"en": "Our " + id}}
	for name, value := range members {
		r[name] = value
	}
	data, err := document.Marshal(r)
	s.must(err)
	s.save(data)
}

// withSteps has the members that give the soup another process.
func withSteps(level string, nodes ...any) map[string]any {
	type object = map[string]any
	return object{
		"verification": object{"level": level}, "process": object{"nodes": nodes},
		"text": object{"en": object{"legacySteps": []string{"Simmer everything but the cream for half an hour.", "Blend, and stir in the cream."}}},
		"safety": object{
			"hazards": []any{}, "allergens": object{"eu14": []string{"milk"}},
			"supervision": object{"default": "presence_required"}, "abort": object{"steps": []string{"heat_off"}},
		},
	}
}

func writtenSteps() map[string]any {
	step := func(n int) any {
		return map[string]any{"id": fmt.Sprint("n", n), "op": "cw.op.legacy_step", "params": map[string]any{"sourceStep": n}}
	}
	return withSteps("V0", step(1), step(2))
}

func (p *shown) hasLink(address string, want bool) *shown {
	p.s.Helper()
	if strings.Contains(p.html, `href="`+address) != want {
		p.s.Errorf("%s should link to %s: %v", p.path, address, want)
	}
	return p
}

func TestRecipesAreSearchedAndFiltered(t *testing.T) {
	s := newSite(t, onDevice("plain-hob"))
	s.get("/recipes").is(200).says("12 recipes found", "Sweden").hasLink("/import", true).
		press("Search", "q=chicken", "without=milk").says("1 recipe found", "Chicken stock").lacks("Roast chicken")
	s.get("/recipes?cuisine=IN").says("Chana masala", "pakora").lacks("Chicken stock")
	s.get("/recipes?cuisine=IN&cookable=on").says("Chana masala").lacks("pakora")
	s.get("/recipes?q="+url.QueryEscape("الطماطم"), "Accept-Language: ar").says("وصفتان", "الهند")
	s.get("/recipes?level=V0").is(200).says("No recipe matches")
	s.get("/recipes?without=kiwi").is(400).says("not an allergen").lacks("Chicken stock")
	s.get("/recipes?q=" + strings.Repeat("x", 201)).is(400).says("200 characters")

	s.saveSoup("notes", writtenSteps())
	s.get("/recipes?level=V0").says("Our notes", "Not machine-verified", "Allergens not reviewed")
	s.get("/recipes?q=notes&without=fish").says("No recipe matches")
	s.get("/recipes?q=notes&cookable=on").says("No recipe matches")
	s.get("/recipes/notes").says("Not machine-verified").hasLink("/recipes/notes/structure", true).hasLink("/kitchen/new", false)

	for i := range 25 {
		s.saveSoup(fmt.Sprintf("broth-%02d", i), nil)
	}
	s.get("/recipes?q=broth+our").says("Page 1 of 2").lacks("broth-24").hasLink("/recipes?page=2&amp;q=broth", true)
	s.get("/recipes?q=broth+our&page=99").says("Page 2 of 2", "broth-24").lacks("broth-23")
}

func TestARecipeIsAlwaysScaledFromItsBase(t *testing.T) {
	s := newSite(t)
	first := s.get("/recipes/roast-chicken").says("40 g soft butter", "Core temperature: at least 74", "Apache-2.0", "Step 2 comes after: 1")
	if strings.Index(first.text, "may contain: Milk") > strings.Index(first.text, "Guide me") {
		t.Error("the allergens do not come first")
	}
	seven := first.press("Scale", "servings=7").says("butter 70 g As written for 4: 40 g soft butter").
		hasLink("/recipes/roast-chicken/print?servings=7", true).hasLink("/guided/new/roast-chicken?servings=7", true)
	p := seven
	for _, servings := range []string{"5", "4,5", "8", "6.3", "٧"} {
		p = p.press("Scale", "servings="+servings).is(200)
	}
	if p.text != seven.text || p.press("Scale", "servings=4").text != first.text {
		t.Error("the amounts depend on the servings chosen before")
	}
	s.get("/recipes/roast-chicken/print?servings=7").says("Servings: 7", "70 g", "Milk", "74")
	first.press("Scale", "servings=9").is(400).says("from 4 to 8", "40 g soft butter")
	first.press("Scale", "servings=lots").is(400).says("a number above 0")
	s.get("/recipes/nothing").is(404)
}

func TestARecallShowsAtOnce(t *testing.T) {
	signer, err := trust.GenerateKey(document.EdDSA, "", "catalog.example", time.Unix(0, 0))
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t, func(s *site) {
		s.hubConfig.Rewire = func(c *hub.Config) {
			c.Keys = func() (trust.Keyring, error) { return trust.Keyring{signer.Record().TrustedFor(trust.ForRecalls)}, nil }
		}
	})
	s.get("/recipes?cookable=on").says("flatbread")
	s.get("/recipes/flatbread").hasLink("/kitchen/new/flatbread", true)
	recall, err := document.Of("recall", map[string]any{
		"core": "0.2.0", "kind": "Recall", "id": "rc-1", "issuedAt": "2026-10-04T10:00:00Z", "issuer": "catalog.example",
		"targets": []any{map[string]any{"ref": "flatbread"}}, "severity": "high", "reason": "allergen", "action": "block", "detail": hostile,
	})
	s.must(err)
	recall, err = signer.Sign(recall, s.hub.Now())
	s.must(err)
	s.must(s.hub.AddRecall(t.Context(), recall))

	s.get("/recipes?cookable=on").lacks("flatbread")
	s.get("/recipes?q=flatbread").says("Recalled")
	s.get("/pantry?also=yeast").says("Recalled")
	s.get("/recipes/flatbread").says("This kitchen cannot cook it", "about an allergen", hostile).hasLink("/kitchen/new/flatbread", false)
	s.get("/recipes/flatbread/print").says("has been recalled")
}

func TestOnlyACookDeletesAndOnlyTheirOwn(t *testing.T) {
	s := newSite(t)
	s.saveSoup("broth", nil)
	s.get("/recipes/flatbread").lacks("Delete")
	s.post("/recipes/flatbread/delete").is(409)
	stale := s.get("/recipes/broth/delete").says("cannot be undone")
	s.saveSoup("broth", map[string]any{"revision": 2})
	stale.press("Delete").says("Delete this recipe?").press("Delete").says("12 recipes found")
	s.get("/recipes/broth").is(404)

	s.saveSoup("broth", nil)
	secret := s.token(access.Viewer, "")
	s.get("/recipes/broth").press("Sign in", "secret="+secret).is(200).lacks("Delete")
	s.post("/recipes/broth/delete").is(403)
}

func TestMarkupInARecipeStaysTextOnItsPages(t *testing.T) {
	s := newSite(t)
	s.save(hostileRecipe(t, "swedish-meatballs"))
	typed := url.QueryEscape(hostile)
	for _, path := range []string{
		"/recipes", "/recipes/hostile", "/recipes/hostile?servings=6", "/recipes/hostile?servings=" + typed, "/recipes/hostile/print",
		"/recipes/hostile/delete", "/recipes?q=" + typed + "&without=" + typed, "/pantry?have=onion&also=" + typed,
	} {
		s.get(path).says(hostile)
	}
	for id, address := range map[string]string{"web": "https://example.org/soup", "mail": "mailto:a@example.org", "near": "//example.org/soup"} {
		s.saveSoup(id, map[string]any{"source": map[string]any{"name": "A book", "url": address}})
		s.get("/recipes/"+id).says("A book").hasLink(address, id == "web")
	}
}

func TestTheLongestRecipeIsListedAndNotDrawn(t *testing.T) {
	s := newSite(t)
	nodes, lot := make([]any, 2000), "water"
	for i := range nodes {
		output := fmt.Sprint("lot", i)
		nodes[i], lot = map[string]any{"id": fmt.Sprint("n", i), "op": "cw.op.mix", "inputs": []string{lot}, "output": output}, output
	}
	s.saveSoup("endless", withSteps("V1", nodes...))
	s.get("/recipes/endless").is(200).says("too many steps to draw", "Step 2000 comes after: 1999")
}

func TestThePantrySaysWhatEachRecipeLacks(t *testing.T) {
	s := newSite(t)
	s.get("/pantry").says("Tick a few foods", "in this browser only").
		press("Find recipes", "have=oat", "have=milk", "also=Brown sugar، unicorn").
		says("lack nothing: 1", "Steel-cut oat porridge You have it all Lebanese flatbread You lack: flour, yeast, olive oil", "calls for: unicorn")
	s.get("/pantry").lacks("You have it all", "unicorn")
	s.get("/pantry?also=salt").says("No recipe uses those")
	s.get("/pantry?also=" + strings.Repeat("x", 2001)).is(400).says("2000 characters")
}

func TestInABrowserARecipeIsFoundScaledAndPrinted(t *testing.T) {
	s := newSite(t)
	s.saveSoup("broth", writtenSteps())
	b := s.open("/pantry", desktop)
	b.click(`[value="oat"]`)
	b.fill("#also", "milk, sugar")
	b.reads("You have it all")

	b.visit("/recipes/broth/delete")
	b.lookBothWays("recipe-delete")
	b.follow(`main a.button`)
	b.look("recipe-written")
	b.visit("/recipes?without=fish")
	b.lookBothWays("recipes")
	b.fill("#q", "meatb")
	b.reads("1 recipe found")
	b.follow(".recipe-cards a")
	b.fill("#servings", "6")
	b.reads("600 g")
	b.lookBothWays("recipe")
	b.follow("#print")
	b.reads("Servings: 6")
	b.lookBothWays("recipe-print")

	b.follow(`nav a[href="/pantry"]`)
	b.reads("You have it all")
	b.lookBothWays("pantry")
	b.follow("#clear")
	b.follow(`nav a[href="/pantry"]`)
	b.reads("Tick a few foods")

	b.visit("/recipes/roast-chicken/print?servings=6")
	paper, err := chromedp.Run(b.ctx, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4)))
	b.must(err)
	if sheets := bytes.Count(paper, []byte("/Type /Page\n")); sheets != 1 {
		t.Errorf("a recipe of eight steps takes %d sheets", sheets)
	}
	if dir := os.Getenv("COOKWALA_SHOTS"); dir != "" {
		b.must(os.WriteFile(filepath.Join(dir, "recipe.pdf"), paper, 0o644))
	}
}

func TestARecipeSaysWhyTheKitchenCannotCookIt(t *testing.T) {
	newSite(t, onDevice("multicooker")).get("/recipes/roast-chicken").is(200).
		says("This kitchen cannot cook it. The kitchen").hasLink("/kitchen/new", false).hasLink("/guided/new/roast-chicken", true)
}
