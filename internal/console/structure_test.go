package console_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/recipe"
)

const review = "/recipes/tray-chicken/structure"

// saveTrayChicken has the actions n1 (heat), n2 (season), n3 (roast) and n4 (serve).
func (s *site) saveTrayChicken(tail string) {
	d := draft.Draft{Name: "Tray chicken", Yields: []string{"4"}}
	for _, line := range []string{"600 g chicken thighs", "olive oil", "1 tsp salt", "50 g butter"} {
		d.AddIngredient(draft.Ingredient{Written: line + tail})
	}
	for _, step := range []string{"Preheat the oven to gas mark 6.", "Rub the chicken with the oil and salt.", "Roast for 30 minutes, until the core reads 65 °C. Do not cover", "Serve."} {
		d.AddStep("", step+tail)
	}
	r, err := d.Recipe("en", "test")
	s.must(err)
	r.Dish.Names["en"] += tail
	data, err := document.Marshal(r)
	s.must(err)
	s.save(data)
}

func (s *site) trayChicken() *recipe.Recipe {
	shelf, err := s.hub.Recipes.Shelf(s.Context())
	s.must(err)
	entry, _ := shelf.Find("tray-chicken")
	return entry.Recipe()
}

func (s *site) reviewStep(n int) *shown { return s.get(fmt.Sprintf("%s/steps/%d", review, n)).is(200) }

func (s *site) confirmSteps(steps ...int) {
	s.Helper()
	for _, n := range steps {
		s.reviewStep(n).press("Confirm this step").is(200)
	}
}

func (s *site) confirmBasics() {
	s.Helper()
	s.get(review+"/basics").press("Confirm amounts", "amount-olive_oil=2", "unit-olive_oil=tbsp", "checked=on").is(200)
}

// forceFinish sends the last form although the page does not offer it.
func (s *site) forceFinish() *shown {
	shelf, _ := s.hub.Recipes.Shelf(s.Context())
	entry, _ := shelf.Find("tray-chicken")
	return s.post(review, "hash="+entry.Doc.Hash())
}

func TestOnlyAWholeReviewMakesARecipeV1(t *testing.T) {
	s := newSite(t)
	s.saveTrayChicken("")
	s.get(review).says("Confirmed: 0 of 5", "No step uses butter", "Core temperature: at least 74 °C").lacks("Save as")
	s.confirmSteps(1, 2, 4)
	s.confirmBasics()
	s.forceFinish().is(422).says("Confirm every step")
	s.confirmSteps(3)
	s.reviewStep(2).press("Apply the changes", "n2-by=person")
	s.forceFinish().is(422)
	s.confirmSteps(2)
	if level := s.trayChicken().Verification.Level; level != recipe.V0 {
		t.Fatalf("before it is saved the recipe is %s", level)
	}

	s.get(review).press("Save as").is(200).says("Let the kitchen cook")
	s.forceFinish().is(200).says("Let the kitchen cook")
	r := s.trayChicken()
	if v := r.Verification; v.Level != recipe.V1 || r.Revision != 2 || v.ReviewedBy != "" || !strings.Contains(v.Notes, "reviewed") || r.Safety.Supervision.Default != recipe.PresenceRequired {
		t.Errorf("revision %d has %+v and %+v", r.Revision, v, r.Safety.Supervision)
	}
	if oil := r.Ingredients[1]; oil.Qty.Value != 2 || oil.Qty.Unit != recipe.Tablespoon || draft.AmountIsUnread(&oil) {
		t.Errorf("the oil is %+v", oil)
	}
	if !slices.Equal(r.Process.Nodes[1].Assignment.Allowed, []string{"human"}) || !strings.HasSuffix(r.Text["en"].LegacySteps[2], "Do not cover") {
		t.Errorf("the steps are %+v and %+v", r.Process.Nodes, r.Text)
	}
	if present, unstated := r.Allergens(); present.String() != "milk" || unstated != 0 {
		t.Errorf("it holds %s, and does not rule out %s", present, unstated)
	}
}

func TestTheAllergenListHasToBeConfirmed(t *testing.T) {
	s := newSite(t)
	s.saveTrayChicken("")
	s.confirmSteps(1, 2, 3, 4)
	s.forceFinish().is(422)
	p := s.get(review+"/basics").press("Confirm amounts", "amount-olive_oil=some", "allergen=sesame").is(422).says("Tick this", "Give a number above 0")
	s.forceFinish().is(422)
	p.press("Confirm amounts", "amount-olive_oil=", "taste-olive_oil=on", "checked=on", "servings=٣").press("Save as").is(200)
	if r := s.trayChicken(); !slices.Equal(r.Safety.Allergens.EU14, []string{"milk", "sesame"}) || r.Yield.Servings != 3 || !r.Ingredients[1].ToTaste {
		t.Errorf("the recipe has %+v, %+v", r.Safety.Allergens, r.Yield)
	}
}

func TestNoFormDropsThePoultryCheck(t *testing.T) {
	for name, forge := range map[string]func(*site){
		"a lower core":   func(s *site) { s.reviewStep(3).press("Apply the changes", "n3-core=40") },
		"no core":        func(s *site) { s.reviewStep(3).press("Apply the changes", "n3-core=", "ccp=", "n3-ccp=none") },
		"by a person":    func(s *site) { s.reviewStep(3).press("Apply the changes", "n3-by=person", "n3-core=") },
		"no roasting":    func(s *site) { s.reviewStep(3).press("Drop this") },
		"only kept hot":  func(s *site) { s.reviewStep(3).press("Apply the changes", "n3-op=cw.op.hold", "n3-temp=65") },
		"written step":   func(s *site) { s.reviewStep(3).press("Apply the changes", "n3-op=cw.op.legacy_step").is(400) },
		"chicken unused": func(s *site) { s.reviewStep(2).press("Apply the changes", "n2-ingredient=salt") },
		"half of it raw": func(s *site) { s.reviewStep(4).press("Apply the changes", "n4-ingredient=chicken_thighs") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.saveTrayChicken("")
			forge(s)
			for n := range 4 {
				s.reviewStep(n + 1).press("Confirm this step")
			}
			s.confirmBasics()
			p, r := s.forceFinish(), s.trayChicken()
			if r.Verification.Level == recipe.V0 {
				p.is(422).says("Nothing cooks chicken thighs to the 74 °C")
			} else if ccps := r.Safety.CCPs; len(ccps) != 1 || *ccps[0].Limit.Gte != 74 || ccps[0].Node != "n3" || len(r.Process.Nodes[3].Inputs) != 1 {
				t.Errorf("it was saved with %+v", ccps)
			}
		})
	}
}

func TestAReviewKeepsWhatWasTyped(t *testing.T) {
	s := newSite(t)
	s.saveTrayChicken("")
	s.post("/display", "unit=F")
	p := s.reviewStep(3).says("392 °F", "below the safety limit", "Do not cover").
		press("Confirm this step", "n3-time=half an hour", "n3-cue=cw.sense.color_golden").is(422).says("Give a number of minutes")
	if !strings.Contains(p.html, `value="half an hour"`) {
		t.Error("what was typed is gone")
	}
	s.reviewStep(3).says("Done when: Golden", "30 min").press("Confirm this step", "n3-upto=10").is(422).says("cannot be less than 30 min")
	s.reviewStep(3).press("Confirm this step", "n3-temp=600").is(422).says("outside this operation's range of 320 °F to 482 °F")
	s.reviewStep(3).press("Confirm this step", "n3-temp=356").is(200).says("Step 4 of 4")
	s.post("/display", "unit=C")
	stale := s.reviewStep(3).says("180 °C", "Confirmed")

	s.reviewStep(3).press("Add an operation").is(200).press("Confirm this step", "n5-op=cw.op.rest").is(422).says("Nothing says when this is done")
	s.reviewStep(4).says("Goes in: Step 3 (Let stand")
	stale.press("Confirm this step").is(409)
	s.reviewStep(2).press("Apply the changes", "n2-from=n4").is(400)
	s.get(review).press("Discard my changes").says("Confirmed: 0 of 5").lacks("Let stand")
	s.get(review + "/steps/5").is(404)
}

func TestTheKitchensRefusalsAreShownAtTheirSteps(t *testing.T) {
	s := newSite(t)
	s.saveTrayChicken("")
	s.reviewStep(2).press("Apply the changes", "n2-op=cw.op.deep_fry", "n2-ingredient=chicken_thighs", "n2-time=5").
		says("This kitchen cannot cook it.", "none of its inputs is an oil")
	s.reviewStep(3).lacks("This kitchen cannot")
}

func TestOnlyCooksReviewAndMarkupStaysText(t *testing.T) {
	s := newSite(t)
	s.saveTrayChicken(" " + hostile)
	for _, path := range []string{"", "/steps/2", "/steps/3", "/basics"} {
		s.get(review + path).is(200).says(hostile)
	}
	s.reviewStep(3).press("Apply the changes", "n3-temp="+hostile).is(422)
	viewer := "Cookie: cookwala=" + s.token(access.Viewer, "")
	for _, path := range []string{"", "/steps/1", "/basics", "/restart"} {
		s.postForm(review+path, url.Values{}, viewer).is(403)
	}
}

func TestInABrowserARecipeIsImportedStructuredReviewedAndCooked(t *testing.T) {
	b := newSite(t).open("/import", desktop)
	b.fill("#text", `{"@type": "Recipe", "name": "Lemon chicken", "recipeYield": "4",
		"recipeIngredient": ["600 g chicken thighs", "olive oil", "3 garlic cloves", "1 lemon"],
		"recipeInstructions": ["Crush the garlic and rub it over the chicken with the oil.",
			"Roast at 550°F for 35-40 minutes, until golden. Do not cover.", "Squeeze the lemon over it and serve."]}`)
	b.follow("#read")
	b.follow("#save")
	b.follow(`a[href$="/structure"]`)
	b.reads("Confirmed: 0 of 4")
	b.lookBothWays("structure")
	b.follow("#next")
	b.look("structure-first")
	b.follow("#confirm")

	b.reads("287.8 °C is outside this operation's range")
	b.lookBothWays("structure-step")
	b.fill("#n3-temp", "200")
	b.follow("#confirm")
	b.reads("Step 3 of 3")
	b.follow("#confirm")

	b.lookBothWays("structure-basics")
	b.fill("#amount-olive_oil", "30")
	b.click("#checked")
	b.follow("#confirm")
	b.follow("#finish")
	b.lookBothWays("structure-done")
	b.follow("#cook")
	b.click("#present")
	b.follow("#start")
	b.reads("Ready to serve.")
	b.reads("Served")
}
