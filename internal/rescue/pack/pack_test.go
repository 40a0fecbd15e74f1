package pack

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/document"
	h "github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/standardtest"
)

const (
	care   = "care-vulnerable-groups"
	school = "school-meals-basic"
	noon   = "2026-11-02T12:00:00+02:00"
)

func load(t testing.TB, refs ...string) *Set {
	t.Helper()
	s, err := Load(refs)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func offerOf(items ...h.Item) *h.Offer { return &h.Offer{Items: items, Window: h.Window{From: noon}} }

func taken(line string, degrees ...float64) (readings []h.Reading) {
	for _, d := range degrees {
		readings = append(readings, h.Reading{At: noon, TempC: d, Method: h.Probe, LineID: line})
	}
	return readings
}

func wantIDs(t *testing.T, name string, findings []h.Finding, want string) {
	t.Helper()
	if got := strings.Join(IDs(findings), " "); got != want {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestBundledPacksHaveTheStandardsFigures(t *testing.T) {
	for _, ours := range Bundled() {
		doc, err := document.Parse(ours.ID, standardtest.Read(t, "profiles", "humanitarian", ours.ID+".rulepack.json"))
		if err != nil {
			t.Fatal(err)
		}
		theirs, warnings, err := Read(doc)
		if err != nil || len(warnings) > 0 {
			t.Fatal(err, warnings)
		}
		for _, p := range []*h.RulePack{ours, theirs} {
			for i := range p.Rules {
				p.Rules[i].Audience, p.Rules[i].Message, p.Rules[i].Source = "", "", ""
			}
		}
		if ours.Ref() != theirs.Ref() || ours.Extends != theirs.Extends || !reflect.DeepEqual(ours.Rules, theirs.Rules) {
			t.Errorf("%s differs from the published pack", ours.Ref())
		}
	}
}

func TestBundledPacksAreValidDrafts(t *testing.T) {
	for _, p := range Bundled() {
		doc, err := document.Of(p.ID, p)
		if err != nil {
			t.Fatal(err)
		}
		if _, warnings, err := Read(doc); err != nil || len(warnings) > 0 || p.Status != "draft" {
			t.Errorf("%s, a %s: %v %v", p.ID, p.Status, err, warnings)
		}
	}
}

func TestPublishedFlowsGiveTheirFindings(t *testing.T) {
	read := func(path string, v any) {
		doc, err := document.Parse(path, standardtest.Read(t, "examples", "humanitarian", "flows", path))
		if err != nil || doc.Decode(v) != nil {
			t.Fatal(path, err)
		}
	}
	for _, name := range []string{"disaster-kitchen/handover-1.json", "school-meals/handover-1.json", "food-bank-cairo/handover-1.json", "food-bank-cairo/handover-2.json"} {
		var (
			o  h.Offer
			ho h.Handover
			d  h.Distribution
		)
		read(name, &ho)
		read(filepath.Dir(name)+"/offer.json", &o)
		read(filepath.Dir(name)+"/distribution.json", &d)
		wantIDs(t, name, Every().Handover(&ho, &o), strings.Join(ho.Findings, " "))
		wantIDs(t, name+"'s distribution", Every().Distribution(&d), strings.Join(d.Findings, " "))
	}
}

func TestOffer(t *testing.T) {
	marked := func(kind, date string) h.Item {
		return h.Item{Storage: h.Ambient, DateMark: &h.DateMark{Kind: kind, Date: date}}
	}
	for _, c := range []struct {
		name, pack string
		item       h.Item
		readings   []h.Reading
		want       string
	}{
		{"at the limit", Default, h.Item{Storage: h.Chilled}, taken("1", 5), ""},
		{"over it", Default, h.Item{Storage: h.Chilled}, taken("1", 5.1), "safety.chilled_max"},
		{"another line's reading", Default, h.Item{Storage: h.Chilled}, taken("2", 9), ""},
		{"a reading of no line", Default, h.Item{Storage: h.Chilled}, taken("", 9), "safety.chilled_max"},
		{"a number that was not measured", Default, h.Item{Storage: h.HotHeld}, []h.Reading{{Method: h.NotMeasured, LineID: "1"}}, ""},
		{"hot enough for most", care, h.Item{Storage: h.HotHeld}, taken("1", 60), "care.hot_hold_min"},
		{"thawing", Default, h.Item{Storage: h.Frozen}, taken("1", -17), "safety.frozen_max"},
		{"on its last day", Default, marked("use_by", "2026-11-02"), nil, ""},
		{"stale", Default, marked("best_before", "2026-11-01"), nil, "safety.best_before"},
		{"the base of the care pack", care, marked("use_by", "2026-11-01"), nil, "safety.use_by"},
		{"two hours out", Default, h.Item{Storage: h.Ambient, Cooked: true, CookedAt: "2026-11-02T08:00:00Z"}, nil, ""},
		{"five hours out, with no flag", Default, h.Item{Storage: h.Ambient, CookedAt: "2026-11-02T05:00:00Z"}, nil, "safety.cooked_room_time"},
		{"five hours in the fridge", care, h.Item{Storage: h.Chilled, CookedAt: "2026-11-02T05:00:00Z"}, nil, ""},
		{"unlabelled, and no children", school, h.Item{Allergens: []h.Allergen{h.Unlabelled}}, nil, "safety.allergen_unlabelled"},
		{"raw egg and honey", care, h.Item{FoodClasses: []h.FoodClass{"honey", "raw_egg"}}, nil, "care.raw_egg"},
	} {
		o := offerOf(c.item)
		o.Readings = c.readings
		wantIDs(t, c.name, load(t, c.pack).Offer(o), c.want)
	}

	wantIDs(t, "the first of two items with no id", load(t).Offer(offerOf(marked("use_by", "2026-11-01"), h.Item{})), "safety.use_by")
	mixed := offerOf(h.Item{Storage: h.Chilled}, h.Item{Storage: h.HotHeld})
	mixed.Readings = taken("", 70)
	wantIDs(t, "a reading that could be of either item", load(t).Offer(mixed), "")
	night := offerOf(marked("use_by", "2026-11-01"))
	night.Window.From = "2026-11-02T00:30:00+02:00"
	wantIDs(t, "a day that has not begun in UTC", load(t).Offer(night), "safety.use_by")
}

func TestHandover(t *testing.T) {
	o := offerOf(
		h.Item{Storage: h.Chilled},
		h.Item{Storage: h.Ambient, DateMark: &h.DateMark{Kind: "use_by", Date: "2026-10-01"}},
		h.Item{Storage: h.Ambient, Allergens: []h.Allergen{h.Unlabelled}, FoodClasses: []h.FoodClass{"whole_nuts"}},
	)
	o.Readings = taken("1", 3)
	for _, c := range []struct {
		name     string
		line     h.HandoverLine
		readings []h.Reading
		audience h.Audience
		want     string
	}{
		{"beside an expired line", h.HandoverLine{LineID: "1", KgAccepted: 1}, taken("1", 4), "", ""},
		{"warm, then cold", h.HandoverLine{LineID: "1", KgAccepted: 1}, taken("1", 9, 4), "", "safety.chilled_max"},
		{"no reading", h.HandoverLine{LineID: "1", KgAccepted: 1}, nil, "", h.RuleTempNotRecorded},
		{"a reading of no line", h.HandoverLine{LineID: "1", KgAccepted: 1}, taken("", 4), "", h.RuleTempNotRecorded},
		{"turned away unmeasured", h.HandoverLine{LineID: "1", KgRejected: 1}, nil, "", ""},
		{"expired", h.HandoverLine{LineID: "2", KgRejected: 1}, nil, "", "safety.use_by"},
		{"for adults", h.HandoverLine{LineID: "3", KgAccepted: 1}, nil, "older_adults", "safety.allergen_unlabelled"},
		{"for children", h.HandoverLine{LineID: "3", KgAccepted: 1}, nil, "children", "safety.allergen_unlabelled school.allergen_unlabelled"},
		{"for toddlers", h.HandoverLine{LineID: "3", KgAccepted: 1}, nil, "children_under_5", "safety.allergen_unlabelled school.whole_nuts_young"},
	} {
		ho := &h.Handover{At: noon, Lines: []h.HandoverLine{c.line}, Readings: c.readings, Audiences: []h.Audience{c.audience}}
		wantIDs(t, c.name, load(t, school).Handover(ho, o), c.want)
	}
}

func TestDistribution(t *testing.T) {
	for _, c := range []struct {
		name string
		menu *h.Menu
		want string
	}{
		{"no menu", nil, ""},
		{"no figures", &h.Menu{PerMeal: &h.Nutrients{}}, ""},
		{"a share at its limit", &h.Menu{PerPersonDay: &h.Nutrients{EnergyKcal: new(2103.0), FatG: new(70.1)}}, ""},
		{"a share over it", &h.Menu{PerPersonDay: &h.Nutrients{EnergyKcal: new(2103.0), FatG: new(70.2)}}, "nutrition.total_fat"},
		{"a share of no energy", &h.Menu{PerPersonDay: &h.Nutrients{EnergyKcal: new(0.0), FatG: new(70.0)}}, "ration.energy"},
		{"brine", &h.Menu{PerMeal: &h.Nutrients{SodiumMg: new(1001.0)}}, "nutrition.sodium_per_meal sodium.per_meal_block sodium.per_meal_warn"},
		{"a class", &h.Menu{FoodClasses: []h.FoodClass{"raw_fish", "honey"}}, "care.raw_fish"},
	} {
		wantIDs(t, c.name, Every().Distribution(&h.Distribution{Menu: c.menu}), c.want)
	}
}

func own(id, version, extends string, rules ...h.Rule) *h.RulePack {
	return &h.RulePack{ID: id, Version: version, Extends: extends, Rules: rules}
}

func TestLoad(t *testing.T) {
	shelf := []*h.RulePack{
		own("ours", "1.9.0", ""), own("ours", "1.10.0", school),
		own("hen", "1.0.0", "egg"), own("egg", "1.0.0", "hen@1.0.0"), own("orphan", "1.0.0", "lost@1.0.0"),
		own("broken", "1.0.0", "", h.Rule{ID: "no.max", Kind: h.TimeRule, Applies: h.CookedItem}),
	}
	for refs, want := range map[string]string{
		"":                                Default,
		"who-codex-basic@0.1.0":           Default,
		care + " " + Default + " " + care: Default + ", " + care + "@0.1.0",
		"ours":                            Default + ", " + school + "@0.1.0, ours@1.10.0",
		"ours@1.9.0":                      "ours@1.9.0",
		"ours@2.0.0":                      `there is no rule pack "ours@2.0.0"`,
		"sodium-reductoin":                `there is no rule pack "sodium-reductoin"; did you mean sodium-reduction?`,
		"hen":                             "rule pack egg@1.0.0 extends hen@1.0.0, which leads back",
		"orphan":                          `rule pack orphan@1.0.0 extends "lost@1.0.0", which is not at hand`,
		"broken":                          "rule pack broken@1.0.0, rule no.max: give max",
	} {
		s, err := Load(strings.Fields(refs), shelf...)
		if err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && s.String() != want {
			t.Errorf("%q: got %v, %v; want %s", refs, s, err, want)
		}
	}
}

func TestRulesThatShareAnIDAllApply(t *testing.T) {
	s, err := Load([]string{"ours"}, own("ours", "1.0.0", Default,
		block("safety.frozen_max", noWarmer(h.FrozenItem, -20), "", "", ""),
		warn("safety.chilled_max", noWarmer(h.ChilledItem, 8), "", "", ""),
	))
	if err != nil {
		t.Fatal(err)
	}
	o := offerOf(h.Item{Storage: h.Frozen}, h.Item{Storage: h.Frozen}, h.Item{Storage: h.Chilled}, h.Item{Storage: h.Chilled})
	o.Readings = slices.Concat(taken("1", -19), taken("2", -10), taken("3", 6), taken("4", 9))
	findings := s.Offer(o)
	if len(findings) != 4 || slices.ContainsFunc(findings, func(f h.Finding) bool { return f.Severity != h.Block }) {
		t.Errorf("want one block a line, got %v", findings)
	}
	for _, id := range []string{"safety.frozen_max", "safety.chilled_max", h.RuleTempNotRecorded} {
		if severity, _ := s.Severity(id); severity != h.Block {
			t.Errorf("%s is %q", id, severity)
		}
	}
}

func BenchmarkOffer(b *testing.B) {
	s, o := Every(), offerOf(h.Item{Storage: h.Chilled, CookedAt: noon, DateMark: &h.DateMark{Kind: "use_by", Date: "2026-11-05"}})
	o.Readings = taken("1", 4)
	b.ReportAllocs()
	for b.Loop() {
		s.Offer(o)
	}
}
