package recipe

import (
	"errors"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/standardtest"
)

func TestConvert(t *testing.T) {
	for _, tc := range []struct {
		value    float64
		from, to string
		density  *float64
		want     float64
		err      error
	}{
		{value: 3, from: "tsp", to: "tbsp", want: 1},
		{value: 2, from: "pinch", to: "mg", want: 720},
		{value: 5, from: "dash", to: "ml", want: 3},
		{value: 2, from: "tbsp", to: "ml", want: 30},
		{value: 0, from: "l", to: "cup", want: 0},
		{value: 3, from: "pcs", to: "pcs", want: 3},
		{value: 2, from: "l", to: "kg", density: new(0.92), want: 1.84},
		{value: 300, from: "g", to: "cup", density: new(1.25), want: 1},
		{value: 1, from: "l", to: "ml", density: new(2.0), want: 1000},

		{value: 1, from: "dash", to: "pinch", err: ErrNeedsDensity},
		{value: 1, from: "cup", to: "g", density: new(0.0), err: ErrBadDensity},
		{value: 1, from: "cup", to: "g", density: new(-1.0), err: ErrBadDensity},
		{value: 1, from: "cup", to: "g", density: new(math.NaN()), err: ErrBadDensity},
		{value: 1, from: "pcs", to: "g", err: ErrIncompatibleUnits},
		{value: 1, from: "cm", to: "mm", err: ErrIncompatibleUnits},
		{value: 1, from: "ml", to: "degC", density: new(1.0), err: ErrIncompatibleUnits},
		{value: 1, from: "oz", to: "oz", err: ErrUnknownUnit},
		{value: 1, from: "g", to: "KG", err: ErrUnknownUnit},
		{value: -1, from: "g", to: "kg", err: ErrBadAmount},
		{value: math.NaN(), from: "g", to: "kg", err: ErrBadAmount},
		{value: math.MaxFloat64, from: "kg", to: "mg", err: ErrBadAmount},
	} {
		got, err := Convert(tc.value, tc.from, tc.to, tc.density)
		if !errors.Is(err, tc.err) || math.Abs(got-tc.want) > 1e-9 {
			t.Errorf("%v %s to %s: got %v, %v; want %v, %v", tc.value, tc.from, tc.to, got, err, tc.want, tc.err)
		}
	}
}

func TestUnitSizesAreThePublishedOnes(t *testing.T) {
	var schema struct {
		Defs struct{ Unit struct{ Enum []string } } `json:"$defs"`
	}
	decodePublished(t, &schema, "schemas", "common.schema.json")
	var vocabulary struct {
		Entries []struct {
			ID      string
			Convert struct {
				To     string
				Factor float64
			}
		}
	}
	decodePublished(t, &vocabulary, "vocab", "units.json")

	want := map[string]unitSize{}
	for _, name := range schema.Defs.Unit.Enum {
		want[name] = unitSize{name, 1}
	}
	for _, entry := range vocabulary.Entries {
		if name, ok := strings.CutPrefix(entry.ID, "cw.unit."); ok {
			want[name] = unitSize{entry.Convert.To, entry.Convert.Factor}
		}
	}
	if !maps.Equal(unitSizes, want) {
		t.Errorf("our table:\n%v\npublished:\n%v", unitSizes, want)
	}
}

// decodePublished reads one of the standard's files into a struct without tags.
func decodePublished(t *testing.T, v any, elem ...string) {
	t.Helper()
	if err := json.Unmarshal(standardtest.Read(t, elem...), v, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
}
