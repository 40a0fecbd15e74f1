package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
)

const allergies = "household.health.allergies"

func TestNoAllergyIsLostWithoutAWord(t *testing.T) {
	cases := map[string]func(family){
		"one raised to secret is still in an agent's block": func(f family) {
			f.knows(stated("f-1", allergies, peanuts, object{"privacy": "secret"}), stated("f-2", allergies, `{"allergens":["milk"]}`),
				stated("f-3", "household.tastes.dislikes", `{"ingredients":["okra"]}`, object{"privacy": "secret"}))
			got := string(f.call("POST /constraints", asking(facet.Planner), f.token(access.Agent, "agent:a")).is(200).body)
			if !strings.Contains(got, `["milk","peanuts"]`) || strings.Contains(got, "okra") {
				f.Errorf("served %s", got)
			}
		},
		"one held back is never answered with a yes": func(f family) {
			held := object{"x-hub-held-back": true}
			f.knows(stated("f-1", allergies, peanuts, held), stated("f-2", "household.health.medications", `{"avoidWithFood":["grapefruit"]}`, held))
			for food, want := range map[string]string{"peanuts": `{"mayEat":false}`, "grapefruit": `{"mayEat":true}`} {
				if got := f.call("POST /questions", asking(facet.Planner, object{"food": food})).is(200).body; string(got) != want {
					f.Errorf("%s: got %s", food, got)
				}
			}
		},
		"one that is read in part is refused or doubted": func(f family) {
			for _, value := range []string{`{"allergens":["eggs"],"allergen":"fish"}`, `{"otherFoods":["kiwi and mango"]}`, `{"otherFoods":["nuts/eggs"]}`} {
				f.call("PUT /facets", []object{stated("f-1", allergies, value)}).problem(422, "unacceptable")
			}
			f.knows(stated("f-1", allergies, `{"allergens":["peanuts"],"foods":["kiwi"]}`), stated("f-2", allergies, `{"allergens":["cereals_containing_gluten"],"since":2019}`))
			if got := into[[]household.Doubt](f.call("GET /doubts", nil)); len(got) != 1 || got[0].ID != "f-1" || !got[0].Holds {
				f.Errorf("the doubts are %+v", got)
			}
		},
		"deleting one with its type for an id spares the others": func(f family) {
			f.knows(stated("cw.facet."+allergies, allergies, `{"allergens":["milk"]}`), stated("f-2", allergies, peanuts))
			f.call("DELETE /facets/cw.facet."+allergies, nil).is(204)
			f.call("DELETE /facets/cw.facet."+allergies, nil).problem(404, "not-found")
			if got := f.context().Facets; len(got) != 1 {
				f.Errorf("left are %+v", got)
			}
		},
		"one under a key from before an erasure is not said to be stored": func(f family) {
			key := f.key()
			f.call("PUT /facets", []object{stated("f-1", "self.firmware", firmware)}, key).is(204)
			f.call("DELETE /facets/f-1", nil).is(204)
			f.call("PUT /facets", []object{stated("f-2", allergies, peanuts)}, key).problem(409, "conflict")
		},
	}
	for name, test := range cases {
		t.Run(name, func(t *testing.T) { withFamily(t, test) })
	}
}

func TestErasureReachesWhatAReplacedFactLeftOnRecord(t *testing.T) {
	withFamily(t, func(f family) {
		for _, scope := range []object{{"scope": "facets"}, {"scope": "family", "target": "household.health"}, {"scope": "facet", "target": "cw.facet." + allergies}} {
			f.knows(stated("f-1", allergies, peanuts))
			f.tells(facet.Grocer)
			f.knows(stated("f-1", "household.tastes.spice", `{"level":"hot"}`))
			f.call("POST /erase", scope).is(202)
			if got := string(f.call("GET /departures", nil).body); strings.Contains(got, "peanuts") {
				f.Errorf("after %v the record is %s", scope, got)
			}
		}
	})
}

func TestAReadingFromTheFutureIsStale(t *testing.T) {
	withFamily(t, func(f family) {
		f.knows(stated("f-1", "self.battery", `{"pct":90}`, object{"observedAt": time.Now().AddDate(10, 0, 0).Format(time.RFC3339), "validFor": "PT30M"}))
		if v, doubts := f.tells(facet.Planner), into[[]household.Doubt](f.call("GET /doubts", nil)); len(v.Constraints) > 0 || len(doubts) != 1 {
			f.Errorf("got %+v and the doubts %+v", v, doubts)
		}
	})
}
