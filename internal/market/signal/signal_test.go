package signal

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cookwala/cookwala/document"
)

const demand = `{"kind": "DemandSignal", "region": {"country": "EG", "admin1": "Giza"}, "period": {"weekStart": "2026-11-02"},
	"ingredientClass": "cw.ing.class.rice", "contributingSources": 20, "delayDays": 7, "prices": "none"}`

func verdict(t *testing.T, p Policy, changes string) string {
	var members map[string]document.Raw
	edits := map[string]document.Raw{}
	doc, _ := document.Parse("", []byte("{"+changes+"}"))
	if err := doc.Decode(&members); err != nil {
		t.Fatal(err)
	}
	for name, value := range members {
		edits["/"+name] = value
	}
	doc, _ = document.Parse("", []byte(demand))
	doc, err := doc.Edit(edits)
	if err != nil {
		t.Fatal(err)
	}
	breaches, err := p.Check(doc)
	if err != nil {
		return "invalid"
	}
	return fmt.Sprint(Reasons(breaches))
}

func TestPolicy(t *testing.T) {
	for changes, want := range map[string]string{
		``: "[]",
		`"contributingSources": 19, "delayDays": 6`:                      "[delay_too_short too_few_sources]",
		`"publishedAt": "2026-11-16T00:00:00+02:00"`:                     "[]",
		`"publishedAt": "2026-11-15T23:59:59Z"`:                          "[delay_too_short]",
		`"publishedAt": "2026-11-03T09:00:00Z", "delayDays": 9`:          "[delay_too_short]",
		`"x-price": "3.20"`:                                              "[prices_not_allowed]",
		`"x-a": [{"b": {"unitCost": 3}}]`:                                "[prices_not_allowed]",
		`"x-a": {"amount": "3", "currency": "EUR"}`:                      "[prices_not_allowed]",
		`"prices": null`:                                                 "[prices_not_allowed]",
		`"price": null, "unitPrice": "none", "x-costa": 1`:               "[]",
		`"ingredientClass": "x-acme.brand_lentils_500g"`:                 "[class_level_required]",
		`"region/pcode": "EG01", "contributingSources": 99`:              "[region_too_fine]",
		`"region/admin2": "Dokki", "contributingSources": 100`:           "[]",
		`"kind": "Rumour", "contributingSources": 1, "price": 1`:         "[prices_not_allowed unknown_kind]",
		`"kind": "SupplySignal", "openToAll": "true", "prices": null`:    "[must_be_open_to_all]",
		`"kind": "SupplySignal", "openToAll": {}, "x-price": {"a": [1]}`: "[must_be_open_to_all prices_not_allowed]",
		`"contributingSources": "42"`:                                    "invalid",
		`"region": null`:                                                 "invalid",
	} {
		if got := verdict(t, Standard(), changes); got != want {
			t.Errorf("with %s: %s, want %s", changes, got, want)
		}
	}
	own := Policy{LeastSources: 50, LeastFineSources: 10, LeastDelayDays: 14, OwnClasses: []string{"x-acme.millets"}}
	if got := verdict(t, own, `"ingredientClass": "x-acme.millets", "region/admin2": "Dokki"`); got != "[delay_too_short too_few_sources]" {
		t.Errorf("with other thresholds: %s", got)
	}
}

func TestClassOf(t *testing.T) {
	for food, want := range map[string]string{
		"cw.ing.tomato": "tomato", "Cherry tomatoes": "tomato", "beef tomatoes": "tomato", "tomato paste": "", "tinned tomatoes": "",
		"red peppers": "pepper", "black pepper": "", "cw.ing.lentils_red": "legume", "green beans": "vegetable_other", "cooked chickpeas": "legume",
		"cw.ing.egg_chicken_large": "egg", "eggplant": "aubergine", "chicken stock": "", "chicken thighs": "poultry", "ground beef": "red_meat",
		"milk": "dairy", "coconut milk": "", "peanut butter": "", "butter beans": "legume", "apples": "fruit", "lemons": "citrus",
		"basmati rice": "rice", "flour": "cereal", "spinach": "vegetable_leafy", "ground coriander": "", "water": "", "zzyzx": "", "": "",
	} {
		if got, ok := ClassOf(food); got.Name() != want || ok != slices.Contains(Classes(), got) {
			t.Errorf("%s is %q, want %q", food, got, want)
		}
	}
	if all := Classes(); len(slices.Compact(slices.Sorted(slices.Values(all)))) != len(all) {
		t.Errorf("a class comes twice: %v", all)
	}
}

func TestRegionsHaveOneKey(t *testing.T) {
	for text, want := range map[string]string{
		"EG/Cairo": "eg/cairo", " eg / CAIRO ": "eg/cairo", "EG/Cairo/Nasr  City": "eg/cairo/nasr city", "EG/القاهرة": "eg/القاهرة",
		"Cairo": "", "EG/": "", "EG/a/b/c": "", "EG/a\x00": "", "EG/\xff": "",
	} {
		if r, err := ParseRegion(text); r.Key() != want || (err != nil) != (want == "") {
			t.Errorf("%q: %q, %v", text, r.Key(), err)
		}
	}
}

func TestClipNeverPassesTheBound(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		grams, bound := Grams{}, 1+chance.Int64N(MostGrams)>>chance.IntN(30)
		for _, class := range Classes() {
			grams[class] = chance.Int64N(MostGrams+1) >> chance.IntN(40)
		}
		if got, most := grams.Clip(bound).Total(), min(bound, grams.Total()); got > most || got < most-int64(len(grams)) {
			t.Fatalf("%v clipped to %d comes to %d", grams, bound, got)
		}
	}
}
