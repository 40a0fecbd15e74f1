package recipe

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestCheckTrace(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, tc := range []struct {
		name, op string
		temps    []float64
		target   *TraceTarget
		altitude float64
		want     string // envelopeOk, targetOk and reason
	}{
		{"no band", "fold", []float64{500}, &TraceTarget{20, 0}, 0, "true null no_thermal_envelope"},
		{"warm-up, then both ends", "simmer", []float64{20, 60, 85, 96}, nil, 0, "true null ok"},
		{"no readings", "simmer", nil, &TraceTarget{90, 1}, 0, "false false never_reached_envelope"},
		{"too cool", "simmer", []float64{20, 84.9}, nil, 0, "false null never_reached_envelope"},
		{"a dip", "simmer", []float64{90, 80, 90}, &TraceTarget{90, 1}, 0, "false true left_envelope"},

		{"target outside", "simmer", []float64{95}, &TraceTarget{97, 5}, 0, "false false target_outside_envelope"},
		{"target not a number", "simmer", []float64{95}, &TraceTarget{nan, 5}, 0, "false false target_outside_envelope"},
		{"target drifted from", "simmer", []float64{90, 94}, &TraceTarget{90, 1}, 0, "true false missed_target"},
		{"target settled on", "simmer", []float64{90, 94, 91}, &TraceTarget{90, 1}, 0, "true true ok"},
		{"edge of the tolerance", "simmer", []float64{94.2}, &TraceTarget{94, 0.2}, 0, "true true ok"},

		{"overshoot", "deep_fry", []float64{120, 250, 175}, nil, 0, "false null left_envelope"},
		{"overshoot downwards", "chill", []float64{20, -6, 3}, nil, 0, "false null left_envelope"},
		{"cooling from above", "deep_fry", []float64{250, 200, 175}, nil, 0, "true null ok"},

		{"water at altitude", "boil", []float64{90, 94}, nil, 2400, "true null ok"},
		{"sea-level boil at altitude", "boil", []float64{100}, nil, 2400, "false null never_reached_envelope"},
		{"sea-level target at altitude", "boil", []float64{92}, &TraceTarget{100, 10}, 2400, "false false target_outside_envelope"},
		{"altitude is not rounded", "boil", []float64{97.6, 97.7}, nil, 1300, "false null left_envelope"},
		{"steam at altitude", "steam", []float64{91}, nil, 2400, "true null ok"},
		{"oil at altitude", "deep_fry", []float64{190}, nil, 2400, "true null ok"},

		{"only unknowns", "chill", []float64{nan, inf, -inf}, nil, 0, "false null never_reached_envelope"},
		{"unknown after entry", "chill", []float64{3, nan}, &TraceTarget{3, 1}, 0, "false false left_envelope"},
		{"unknown hides no overshoot", "deep_fry", []float64{120, nan, 250, 175}, nil, 0, "false null left_envelope"},
	} {
		var readings []TracePoint
		for i, tempC := range tc.temps {
			readings = append(readings, TracePoint{T: float64(30 * i), TempC: tempC})
		}
		result, err := CheckTrace("cw.op."+tc.op, readings, tc.target, tc.altitude)
		targetOK := "null"
		if result.TargetOK != nil {
			targetOK = fmt.Sprint(*result.TargetOK)
		}
		if got := fmt.Sprintf("%v %s %s", result.EnvelopeOK, targetOK, result.Reason); err != nil || got != tc.want {
			t.Errorf("%s: got %s, %v; want %s", tc.name, got, err, tc.want)
		}
	}
}

func TestCheckTraceRefusesASenselessQuestion(t *testing.T) {
	_, err := CheckTrace("cw.op.simer", nil, nil, 0)
	if !errors.Is(err, ErrUnknownOperation) || !strings.Contains(err.Error(), `"cw.op.simmer"`) {
		t.Errorf("got %v, want an unknown operation and a suggestion", err)
	}
	if _, err := CheckTrace("cw.op.boil", nil, nil, math.NaN()); err == nil {
		t.Error("an altitude of NaN was accepted")
	}
	for _, tolerance := range []float64{-1, math.NaN(), math.Inf(1)} {
		if _, err := CheckTrace("cw.op.boil", nil, &TraceTarget{100, tolerance}, 0); err == nil {
			t.Errorf("a tolerance of %v was accepted", tolerance)
		}
	}
}
