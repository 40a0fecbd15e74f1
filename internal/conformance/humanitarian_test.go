package conformance

import "testing"

func TestOffer(t *testing.T) {
	runExamples(t, KindOffer, []example{
		{"as it is", nil, nil},
		{"lines known by their place", edits{"/items/0/lineId": "", "/items/1/lineId": ""}, nil},
		{"one id twice", edits{"/items/1/lineId": `"1"`}, []string{`error /items/1/lineId: line "1" comes twice`}},
		{"an id that is another line's place", edits{"/items/0/lineId": `"2"`, "/items/1/lineId": "", "/readings": ""}, []string{`error /items/1/lineId: line "2" comes twice`}},
		{"a reading of no line", edits{"/readings/0/lineId": `"9"`}, []string{`warning /readings/0/lineId: there is no line "9"`}},
		{"a window that never opens", edits{"/window/to": `"2026-11-02T06:00:00Z"`}, []string{"error /window/to: the window must close after it opens"}},
		{"an extension", edits{"/x-pallet": "7"}, nil},
		{"a member for a person", edits{"/driver": `"A. Driver"`}, []string{"error /driver"}},
	})
}

func TestOfferClaim(t *testing.T) {
	runExamples(t, KindClaim, []example{
		{"as it is", nil, nil},
		{"one line twice", edits{"/lines/1/lineId": `"1"`}, []string{`error /lines/1/lineId: line "1" comes twice`}},
	})
}

func TestHandover(t *testing.T) {
	runExamples(t, KindHandover, []example{
		{"as it is", nil, nil},
		{"one line twice", edits{"/lines/1/lineId": `"1"`}, []string{"error /lines/1/lineId"}},
		{"a reading of no line", edits{"/readings/0/lineId": `"3"`}, []string{"warning /readings/0/lineId"}},
		{"a rejection that the outcome hides", edits{"/lines/1/kgRejected": "2"}, []string{`error /outcome: the lines add up to "partly_accepted"`}},
		{"nothing accepted", edits{"/lines/0/kgAccepted": "0", "/lines/1/kgAccepted": "0"}, []string{`error /outcome: the lines add up to "rejected"`}},
	})
}

func TestDistribution(t *testing.T) {
	runExamples(t, KindDistribution, []example{
		{"as it is", nil, nil},
		{"more rescued than used", edits{"/kgRescuedUsed": "31"}, []string{"error /kgRescuedUsed"}},
		{"a small count", edits{"/people": `{"total": 4}`}, []string{"error /people/total"}},
		{"a small count by subtraction", edits{"/people": `{"total": 100, "adults": 95, "children": "<10"}`}, []string{"warning /people: a count under ten follows"}},
		{"a small count as meals", edits{"/meals": "4", "/people": `{"total": "<10"}`}, []string{"warning /meals"}},
	})
}

func TestRulePack(t *testing.T) {
	review := func(outcome string) string {
		return `[{"role": "dietitian", "date": "2026-10-01", "outcome": "` + outcome + `"}]`
	}
	runExamples(t, KindRulePack, []example{
		{"as it is", nil, nil},
		{"reviewed by nobody", edits{"/status": `"reviewed"`}, []string{"error /status: no entry of reviews approves"}},
		{"reviewed and rejected", edits{"/status": `"reviewed"`, "/reviews": review("rejected")}, []string{"error /status"}},
		{"reviewed and approved", edits{"/status": `"reviewed"`, "/reviews": review("approved_with_changes")}, nil},
		{"adopted unreviewed", edits{"/status": `"adopted"`}, []string{"warning /status: this pack was adopted with no approving review"}},
		{"retired", edits{"/status": `"retired"`}, []string{"warning /status"}},
		{"one id twice", edits{"/rules/1/id": `"our.cold"`}, []string{"warning /rules/1/id"}},
		{"fibre as energy", edits{"/rules/1/check/nutrient": `"fibreG"`}, []string{"error /rules/1/check/unit: fibreG has no share of energy"}},
		{"a share in grams", edits{"/rules/1/check/unit": `"g"`}, []string{"error /rules/1/check/unit"}},
		{"no nutrient", edits{"/rules/1/check/nutrient": ""}, []string{"error /rules/1/check: name the nutrient"}},
		{"sodium in grams", edits{"/rules/1/kind": `"nutrient"`, "/rules/1/check": `{"nutrient": "sodiumMg", "max": 2, "unit": "g"}`}, []string{"error /rules/1/check/unit: units are not converted"}},
		{"nutrients of an item", edits{"/rules/1/applies": `"item_any"`}, []string{"error /rules/1/applies"}},
		{"the temperature of a menu", edits{"/rules/0/applies": `"menu_per_meal"`}, []string{"error /rules/0/applies"}},
		{"no limit", edits{"/rules/0/check/max": ""}, []string{"error /rules/0/check: give a min"}},
		{"limits crossed", edits{"/rules/0/check/min": "5"}, []string{"error /rules/0/check/min"}},
		{"a time without max", edits{"/rules/0/kind": `"time"`, "/rules/0/check": `{"unit": "hours"}`}, []string{"error /rules/0/check: give max"}},
		{"a date of no kind", edits{"/rules/0/kind": `"date_mark"`, "/rules/0/check": `{}`}, []string{"error /rules/0/check: give dateKind"}},
		{"days of grace", edits{"/rules/0/kind": `"date_mark"`, "/rules/0/check": `{"dateKind": "use_by", "max": 3}`}, []string{"warning /rules/0/check"}},
		{"a class of no name", edits{"/rules/0/kind": `"food_class"`}, []string{"error /rules/0/check: give the foodClass"}},
	})
}
