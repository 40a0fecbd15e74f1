package impact

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

var november = h.Period{From: "2026-11-01", To: "2026-11-30"}

func recordsOf(docs ...any) Records {
	return func(visit func(any) error) error {
		for _, doc := range docs {
			if err := visit(doc); err != nil {
				return err
			}
		}
		return nil
	}
}

func sum(t *testing.T, terms Terms, docs ...any) *Report {
	t.Helper()
	r, err := Sum(recordsOf(docs...), terms)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := document.Of("summary", r.Summary)
	if err != nil {
		t.Fatal(err)
	}
	if err := conformance.ValidateAs(conformance.KindImpact, doc).Err(); err != nil {
		t.Error(err)
	}
	return r
}

// at is a time of 2026, from "11-02T10:00".
func at(s string) document.Timestamp { return document.Timestamp("2026-" + s + ":00+02:00") }

func offered(id, when string) *h.Offer { return &h.Offer{ID: id, CreatedAt: at(when)} }

func claimed(id, when string) *h.Claim { return &h.Claim{Offer: id, ClaimedAt: at(when)} }

func handed(leg int, accepted, rejected float64, findings ...string) *h.Handover {
	return &h.Handover{At: at("11-02T12:00"), Leg: leg, Lines: []h.HandoverLine{{LineID: "1", KgAccepted: accepted, KgRejected: rejected}}, Findings: findings}
}

// served is a distribution of 2 November with some more members.
func served(members string) *h.Distribution {
	d := &h.Distribution{Org: "did:web:bank.example", Date: "2026-11-02"}
	if err := json.Unmarshal([]byte("{"+members+"}"), d); err != nil {
		panic(err)
	}
	return d
}

func costing(meals int, food string) *h.Distribution {
	amount, currency, _ := strings.Cut(food, " ")
	return served(fmt.Sprintf(`"meals":%d,"cost":{"food":{"amount":%q,"currency":%q}}`, meals, amount, currency))
}

func TestFigures(t *testing.T) {
	rest := offered("a-rest", "11-02T10:00")
	rest.RemainderOf = "a"
	for _, c := range []struct {
		name string
		docs []any
		// want has name=value/n, and unknown part of a line of unknowns.
		want, unknown string
	}{
		{"nothing", nil, "kgRescued=0/0 mealsServed=0/0 peopleReached=null/0 claimRate=null/0 costPerMeal=null/0 nutritionPassRate=null/0", "Time to claim"},
		{"legs", []any{handed(0, 0.1, 1), handed(1, 0.2, 0), handed(2, 0.3, 2)}, "kgRescued=0.3/3 kgRejected=3/3", ""},
		{"a tie goes to even", []any{handed(1, 0.15, 0.35), handed(1, 0.1, 0), costing(200, "1.00 USD")}, "kgRescued=0.2/2 kgRejected=0.4/2 costPerMeal=0/1", ""},
		{"an even number of claims", []any{claimed("a", "11-02T10:10"), claimed("b", "11-02T10:20"), offered("a", "11-02T10:00"), offered("b", "11-02T10:00"), offered("c", "11-02T10:00")}, "timeToClaimMinutesMedian=15/2 claimRate=0.667/3", ""},
		{"other months", []any{offered("old", "10-02T10:00"), claimed("old", "10-02T11:00"), claimed("lost", "11-02T11:00"), offered("a", "11-30T23:59"), claimed("a", "12-01T00:01")}, "claimRate=0/1 timeToClaimMinutesMedian=null/0", ""},
		{"last month's offer, claimed in this", []any{offered("old", "10-31T23:50"), claimed("old", "11-01T00:10")}, "claimRate=null/0 timeToClaimMinutesMedian=20/1", ""},
		{"a claim before its offer", []any{offered("a", "11-02T10:00"), claimed("a", "11-02T09:00")}, "claimRate=1/1 timeToClaimMinutesMedian=null/0", ""},
		{"a remainder left", []any{offered("a", "11-02T10:00"), rest, claimed("a", "11-02T10:10")}, "claimRate=1/1", ""},
		{"a remainder taken", []any{offered("a", "11-02T10:00"), rest, claimed("a", "11-02T10:10"), claimed("a-rest", "11-02T10:30")}, "claimRate=1/1 timeToClaimMinutesMedian=20/2", ""},
		{"exact money", []any{costing(10, "0.10 EGP"), costing(10, "0.20 EGP"), costing(0, "9 EGP"), served(`"meals":50,"cost":{}`)}, "costPerMeal=0.02/2", ""},
		{"two currencies", []any{costing(100, "500 EGP"), costing(100, "31 USD")}, "costPerMeal=null/0", "5 EGP, 0.31 USD"},
		{"two currencies in one day", []any{served(`"meals":10,"cost":{"food":{"amount":"1","currency":"EGP"},"staff":{"amount":"1","currency":"USD"}}`)}, "costPerMeal=null/0", "more than one currency"},
		{"blocks, not warnings", []any{handed(1, 0, 1, "safety.best_before", "care.raw_sprouts", "school.whole_nuts_young", "safety.use_by", "safety.use_by", h.RuleTempNotRecorded)}, "safetyBlockFindings=3/1", ""},
		{"rules of no known pack", []any{handed(1, 0, 1, "safety.ours", "taste.ours")}, "safetyBlockFindings=1/1", "2 finding(s)"},
		{"nobody counted", []any{served(`"meals":50`), served(`"meals":50,"people":{"children":20}`)}, "peopleReached=null/2 mealsServed=100/2", "not counted at 2"},
		{"only small groups", []any{served(`"meals":4,"people":{"total":"<10"}`)}, `peopleReached="<10"/1 mealsServed="<10"/1`, "under ten meals"},
		{"a few parcels for many", []any{served(`"meals":4,"people":{"total":30}`)}, "peopleReached=30/1 mealsServed=4/1", ""},
		{"menus", []any{served(`"menu":{}`), served(`"menu":{"recipes":["soup"]},"findings":["ration.energy"]`), served(`"menu":{"perMeal":{}},"findings":["sodium.per_day"]`)}, "nutritionPassRate=0.5/2", ""},
		{"no volunteer minutes", []any{served(`"kgUsed":140`)}, "volunteerMinutesPer100Kg=null/0", "did not say whether"},
		{"some volunteer minutes", []any{served(`"kgUsed":140`), served(`"kgUsed":30,"volunteerMinutes":10`)}, "volunteerMinutesPer100Kg=33.3/1", ""},
	} {
		s := sum(t, Terms{Period: november}, c.docs...).Summary
		var got []string
		for _, f := range Figures(s) {
			got = append(got, fmt.Sprintf("%s=%s/%d", f.Name, f.Value, *f.N))
			if (string(f.Value) == "null") != (f.Method == NotRecorded) {
				t.Errorf("%s: %s is %s and %s", c.name, f.Name, f.Value, f.Method)
			}
		}
		for want := range strings.FieldsSeq(c.want) {
			if !slices.Contains(got, want) {
				t.Errorf("%s: no %s in %v", c.name, want, got)
			}
		}
		if !strings.Contains(strings.Join(s.Unknowns, "\n"), c.unknown) {
			t.Errorf("%s: no %q in %q", c.name, c.unknown, s.Unknowns)
		}
	}
}

func TestWhatWentWrong(t *testing.T) {
	incident := served(`"safetyIncidents":2`)
	for want, docs := range map[string][]any{
		"nothing recorded yet":                                     nil,
		"2 safety incident(s) recorded":                            {incident},
		"2 kg rejected at handover; 2 safety incident(s) recorded": {handed(1, 0, 2.5), incident},
		"under 1 kg rejected at handover":                          {handed(1, 0, 0.2)},
	} {
		if got := strings.Join(sum(t, Terms{Period: november}, docs...).Summary.WhatWentWrong, "; "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// If every small count gives the same report, no arithmetic on reports finds one.
func TestReportsDoNotDependOnASmallCount(t *testing.T) {
	for _, others := range [][]any{nil, {served(`"meals":380,"people":{"total":380}`), costing(20, "70 EGP")}} {
		reports := map[string]bool{}
		for meals := 1; meals < 10; meals++ {
			small := costing(meals, "90 EGP")
			small.People = &h.People{Total: h.Few}
			data, err := json.Marshal(sum(t, Terms{}, append(others, small)...))
			if err != nil {
				t.Fatal(err)
			}
			reports[string(data)] = true
		}
		if len(reports) != 1 {
			t.Errorf("%d different reports", len(reports))
		}
	}
}

func TestTerms(t *testing.T) {
	docs := []any{offered("a", "11-01T10:00"), served(`"date":"2026-11-09"`)}
	for want, terms := range map[string]Terms{
		"impact-bank-example-2026-11-01-2026-11-09":  {},
		"impact-bank-example-2026-11-05-2026-11-09":  {Period: h.Period{From: "2026-11-05"}},
		"impact-local-unnamed-2026-11-01-2026-11-05": {Period: h.Period{To: "2026-11-05"}},
		"impact-giza-north-2027-01-01-2027-01-01":    {Org: "org:giza.north", Period: h.Period{From: "2027-01-01"}},
	} {
		if got := sum(t, terms, docs...).Summary.ID; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if id := sum(t, Terms{Org: "did:web:" + strings.Repeat("long.", 40)}, docs...).Summary.ID; len(id) != 96 {
		t.Errorf("a long name gives %s", id)
	}
	for _, terms := range []Terms{{}, {Org: "Somebody", Period: november}, {Period: h.Period{From: "2026-02-30"}}, {Period: h.Period{From: november.To, To: november.From}}} {
		if _, err := Sum(recordsOf(), terms); err == nil {
			t.Errorf("%+v gave a summary of nothing", terms)
		}
	}
}

func TestAnOwnPackDecidesWhatBlocks(t *testing.T) {
	ours := pack.Bundled()[0]
	for i := range ours.Rules {
		ours.Rules[i].Severity = h.Block
	}
	set, err := pack.Load(nil, ours)
	if err != nil {
		t.Fatal(err)
	}
	if got := sum(t, Terms{Packs: set}, handed(1, 0, 1, "safety.best_before")).Summary.Measures.SafetyBlockFindings.Value; string(got) != "1" {
		t.Errorf("%s blocks", got)
	}
}

func TestSpansAddUpToTheFigures(t *testing.T) {
	docs := []any{handed(1, 7.5, 0), served(`"meals":20`), served(`"meals":30,"date":"2026-11-30"`)}
	for period, want := range map[h.Period]string{
		november:                               "day 30",
		{From: "2026-10-01", To: "2026-11-30"}: "week 9",
		{From: "2026-01-31", To: "2026-12-31"}: "month 12",
		{From: "0001-01-01", To: "9999-12-31"}: "year 1",
	} {
		r := sum(t, Terms{Period: period}, docs...)
		var kg, meals float64
		for _, s := range r.Spans {
			kg, meals = kg+s.Kg, meals+s.Meals
		}
		if got := fmt.Sprint(r.Step, " ", len(r.Spans)); got != want || kg != 7.5 || meals != 50 {
			t.Errorf("%v: %s with %v kg and %v meals, want %s", period, got, kg, meals, want)
		}
	}
}

func TestDHIS2Periods(t *testing.T) {
	for span, want := range map[string]string{
		"2026-11-02 2026-11-02": "20261102", "2025-12-29 2026-01-04": "2026W1", "2028-02-01 2028-02-29": "202802",
		"2026-10-01 2026-12-31": "2026Q4", "2026-01-01 2026-12-31": "2026",
		"2026-11-03 2026-11-09": "", "2026-02-01 2026-04-30": "", "2026-11-01 2026-11-29": "",
	} {
		if got, err := dhis2Period(h.Period{From: span[:10], To: span[11:]}); got != want || (err == nil) != (want != "") {
			t.Errorf("%s: got %q, %v", span, got, err)
		}
	}
}

func TestEPCIS(t *testing.T) {
	ho := handed(1, 20, 4)
	ho.ID, ho.Offer, ho.From, ho.To, ho.Site = "ho-1", "of-1", "gln:6221234000001", "did:web:bank.example", &h.Site{GLN: "6221234000018"}
	ho.Lines[0].Reason = h.PackagingDamaged
	ho.Readings = []h.Reading{{At: ho.At, TempC: 4.5, Method: h.Probe, LineID: "1"}, {At: ho.At, TempC: 77, Method: h.NotMeasured, LineID: "1"}}
	late := handed(1, 1, 0)
	late.At = at("12-01T00:00")
	var out strings.Builder
	err := WriteEPCIS(&out, recordsOf(ho, late, &h.Offer{ID: "of-1", Items: []h.Item{{GTIN: "6221234567890", Lot: "A/7"}}}), november, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := document.Parse("epcis", []byte(out.String())); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		`"ObjectEvent"`: 2, `"eventTimeZoneOffset":"+02:00"`: 2, `417/6221234000001"`: 2, `414/6221234000018"`: 2, `"value":4.5`: 2, `"value":77`: 0,
		`"in_progress","quantityList":[{"epcClass":"https://id.gs1.org/01/06221234567890/10/A%2F7","quantity":20,`: 1,
		`"damaged","quantityList":[{"epcClass":"https://id.gs1.org/01/06221234567890/10/A%2F7","quantity":4,`:      1,
	} {
		if got := strings.Count(out.String(), part); got != want {
			t.Errorf("%s comes %d times in %s", part, got, &out)
		}
	}
}

func BenchmarkSumOf100000(b *testing.B) {
	var docs []any
	for i := range 25_000 {
		id := fmt.Sprint("of-", i)
		docs = append(docs, offered(id, "11-02T10:00"), claimed(id, "11-02T10:10"), handed(1, 12.3, 0.4), costing(40, "81.50 EGP"))
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Sum(recordsOf(docs...), Terms{}); err != nil {
			b.Fatal(err)
		}
	}
}
