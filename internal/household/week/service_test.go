package week

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/vault/vaulttest"
	"github.com/cookwala/cookwala/recipe"
)

// A home is a service, and the input that stands in for the rest of a hub.
type home struct {
	*testing.T
	*Service
	in    *Input
	weeks []pantry.Tally
}

func (h *home) Stock() pantry.Stock   { return h.in.Stock }
func (*home) Reorder() []pantry.Need  { return nil }
func (h *home) Weeks() []pantry.Tally { return h.weeks }

func newHome(t *testing.T) *home {
	h := &home{T: t, in: dinners(mainOf("a", "rice", 200), mainOf("b", "okra", 200), mainOf("c", "peas", 200), mainOf("salty", "lamb", 200, "salt", 9))}
	h.Service = New(Config{
		Vault: vaulttest.New(t), Pantry: h, Now: func() time.Time { return h.in.Now },
		Recipes:   func(context.Context) ([]Recipe, error) { return h.in.Recipes, nil },
		Household: func() Household { return h.in.Household },
	})
	h.must(h.Plan(t.Context(), Request{}))
	return h
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *home) current() *Plan {
	h.Helper()
	plan, err := h.Current(h.Context())
	h.must(err)
	return plan
}

func (h *home) refuses(err error, says string) {
	h.Helper()
	if !errors.As(err, new(*denial.Error)) || !strings.Contains(err.Error(), says) {
		h.Errorf("got %v, want a refusal that says %q", err, says)
	}
}

var firstDinner = Slot{pantry.DateOf(dawn), Dinner}

func TestSwapGoesThroughEveryDish(t *testing.T) {
	h := newHome(t)
	before, seen := h.current().names(), map[string]bool{}
	for range 5 {
		was := h.current().names()[0]
		h.must(h.Swap(t.Context(), Swap{Slot: firstDinner, From: was}))
		h.refuses(h.Swap(t.Context(), Swap{Slot: firstDinner, From: was}), "another dish by now")
		seen[was] = true
	}
	if after := h.current().names(); len(seen) != 4 || !slices.Equal(before[1:], after[1:]) {
		t.Errorf("saw %v; %v became %v", seen, before, after)
	}
	h.refuses(h.Swap(t.Context(), Swap{Slot: Slot{"someday", Dinner}}), "no such meal")
	h.refuses(h.Swap(t.Context(), Swap{Slot: firstDinner, To: "nothing"}), "not in the cookbook")
	h.in.Now = dawn.AddDate(0, 0, 1)
	h.refuses(h.Swap(t.Context(), Swap{Slot: firstDinner}), "is over")
}

func TestChosenDishStaysUntilARuleIsAgainstIt(t *testing.T) {
	h := newHome(t)
	h.must(h.Swap(t.Context(), Swap{Slot: firstDinner, To: "salty"}))
	if h.must(h.Plan(t.Context(), Request{})); h.current().names()[0] != "salty" {
		t.Errorf("planning again gave %v", h.current().names())
	}
	h.must(h.ChangeSettings(t.Context(), func(s *Settings) { s.Packs = []string{"sodium-reduction"} }))
	h.in.Allowed = func(r *recipe.Recipe) bool { return r.ID != "b" }
	if names := h.current().names(); names[0] != "blocked" || slices.Contains(names, "b") {
		t.Errorf("the stored plan is %v", names)
	}
	h.refuses(h.Swap(t.Context(), Swap{Slot: firstDinner, To: "b"}), "ruled out")
	if h.must(h.Plan(t.Context(), Request{})); h.current().Unfilled > 0 {
		t.Errorf("planning again gave %v", h.current().names())
	}
}

func TestMealsThatAreOverAreNotPlanned(t *testing.T) {
	h := newHome(t)
	h.must(h.ChangeSettings(t.Context(), func(s *Settings) { s.Meals = []Meal{Dinner, Lunch} }))
	h.in.Now = dawn.Add(11 * time.Hour)
	if h.must(h.Plan(t.Context(), Request{})); len(h.current().servings()) != 2*Days-1 {
		t.Errorf("at five: %v", h.current().names())
	}
	for _, start := range []pantry.Date{"2026-03-08", "2026-03-24", "2026-03-1x"} {
		h.refuses(h.Plan(t.Context(), Request{start}), "from today")
	}
	h.in.Now, h.weeks = dawn.AddDate(0, 0, Days), []pantry.Tally{{Week: "2026-01-05", WastedG: 9000}, {Week: "2026-03-02", WastedG: 100}, {Week: "2026-03-09", WastedG: 400}}
	if plan := h.current(); !plan.Over || *plan.Waste.RecentG != 250 {
		t.Errorf("a week later: %+v", plan)
	}
}

func TestUnsoundSettingsAreNotSaved(t *testing.T) {
	h := newHome(t)
	for says, change := range map[string]func(*Settings){
		"meals":                         func(s *Settings) { s.Meals = nil },
		"did you mean sodium-reduction": func(s *Settings) { s.Packs = []string{"sodium-reducton"} },
		"mostWasteG":                    func(s *Settings) { s.MostWasteG = new(-1.0) },
		"from 0 up":                     func(s *Settings) { s.SetPrice(perKg("rice", "-1")) },
		"what food":                     func(s *Settings) { s.SetPrice(perKg("?", "1")) },
	} {
		h.refuses(h.ChangeSettings(t.Context(), change), says)
	}
	if s, err := h.Settings(); err != nil || len(s.Meals) != 1 || s.Packs != nil || s.Prices != nil {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestOwnPackAndErasure(t *testing.T) {
	h := newHome(t)
	add := func(id, extends string) error {
		doc, err := document.Parse("pack", fmt.Appendf(nil, `{"profile": "0.2.0", "kind": "RulePack", "id": %q, "version": "1.0.0", "title": "Ours", "status": "draft", "extends": %q,
			"disclaimer": "Ours alone.", "rules": [{"id": "our.fat", "kind": "nutrient", "applies": "menu_per_meal", "check": {"nutrient": "fatG", "max": 10, "unit": "g"}, "severity": "block", "source": "Us"}]}`, id, extends))
		h.must(err)
		return h.AddPack(t.Context(), doc)
	}
	h.refuses(add("sodium-reduction", "school-meals-basic"), "bundled")
	h.refuses(add("our-fat", "not-here"), "not at hand")
	h.must(add("our-fat", "school-meals-basic"))
	h.must(add("our-second", "our-fat"))
	h.refuses(h.RemovePack(t.Context(), "our-fat"), "not at hand")
	if names := h.current().names(); slices.Contains(names, "salty") || !slices.Contains(names, "blocked") {
		t.Errorf("with our own pack: %v", names)
	}
	if all, err := h.Export(); err != nil || len(all.Packs) != 2 || len(all.Plan.Picks) != Days {
		t.Errorf("exported %+v, %v", all, err)
	}
	h.must(h.Erase(t.Context()))
	if _, err := h.Current(t.Context()); !errors.Is(err, ErrNoPlan) || len(h.config.Vault.Records(recordKind)) > 0 {
		t.Errorf("after erasure: %v", err)
	}
}

func TestNoFoodBecomesAFormula(t *testing.T) {
	var file bytes.Buffer
	list := &List{Lines: []Line{{Names: document.LangMap{"und": "=1+1"}, Reorder: true}}}
	if err := list.WriteCSV(&file, "en"); err != nil || strings.Contains(file.String(), "\n=") || !strings.Contains(file.String(), "=1+1,,,,yes,,") {
		t.Errorf("%q, %v", &file, err)
	}
}
