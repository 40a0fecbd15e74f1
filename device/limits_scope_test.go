package device

import (
	"math"
	"testing"
	"time"

	"github.com/cookwala/cookwala/recipe"
)

func TestPacksOnlyTighten(t *testing.T) {
	withOilAt := func(maxC float64) *Limits {
		pack := DefaultLimits()
		pack.Limits[0].Max = &maxC
		return pack
	}
	for _, tc := range []struct {
		name  string
		packs []*Limits
		maxC  float64
		added int
	}{
		{"none", []*Limits{nil, {}}, 200, 0},
		{"a copy of the default", []*Limits{DefaultLimits()}, 200, 0},
		{"looser", []*Limits{withOilAt(260)}, 200, 1},
		{"stricter, then looser", []*Limits{withOilAt(170), withOilAt(190)}, 170, 2},
	} {
		limits := Enforced(tc.packs...)
		maxC, id := Lowest(limits, LimitMaxTemp, recipe.OpDeepFry, recipe.MediumOil)
		if maxC != tc.maxC || id != "oil.max_temp" || len(limits) != defaultCount+tc.added {
			t.Errorf("%s: got %g °C from %s, among %d limits", tc.name, maxC, id, len(limits))
		}
	}
	if maxC, _ := Lowest(Enforced(), LimitMaxTemp, "cw.op.bake", recipe.MediumAir); !math.IsInf(maxC, 1) {
		t.Errorf("an oven is limited to %g °C", maxC)
	}
}

func TestCovers(t *testing.T) {
	frying := []string{recipe.OpDeepFry}
	for _, tc := range []struct {
		to     AppliesTo
		op     string
		medium recipe.Medium
		want   bool
	}{
		{AppliesTo{}, "cw.op.bake", recipe.MediumAir, true},
		{AppliesTo{Medium: recipe.MediumOil}, "cw.op.bake", recipe.MediumAir, false},
		{AppliesTo{Medium: recipe.MediumOil, Ops: frying}, "cw.op.fry", recipe.MediumOil, false},
		{AppliesTo{Ops: frying}, recipe.OpDeepFry, recipe.MediumOil, true},
		{AppliesTo{Ops: frying}, recipe.OpHeat, recipe.MediumOil, true},
		{AppliesTo{Ops: frying}, recipe.OpHeat, recipe.MediumPanSurface, false},
	} {
		if got := (Limit{AppliesTo: tc.to}).Covers(tc.op, tc.medium); got != tc.want {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}

func TestMaxTime(t *testing.T) {
	for _, tc := range []struct {
		limit Limit
		want  time.Duration
		ok    bool
	}{
		{Limit{Max: new(0.5), Unit: "s"}, 500 * time.Millisecond, true},
		{Limit{Max: new(1.5), Unit: "h"}, 90 * time.Minute, true},
		{Limit{Max: new(-1.0), Unit: "min"}, 0, true},
		{Limit{Max: new(1e300), Unit: "h"}, 1 << 62, true},
		{Limit{Max: new(5.0), Unit: "degC"}, 0, false},
		{Limit{Unit: "h"}, 0, false},
	} {
		if got, ok := tc.limit.MaxTime(); got != tc.want || ok != tc.ok {
			t.Errorf("got %v, %v; want %v, %v", got, ok, tc.want, tc.ok)
		}
	}
}
