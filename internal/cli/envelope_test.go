package cli

import (
	"testing"

	"github.com/cookwala/cookwala/recipe"
)

// The scripts have no terminal, so they never see these words.
func TestEnvelopeExplainsItsVerdict(t *testing.T) {
	const band = "the band of cw.op.boil, 94.67 to 98.67 °C"
	check := traceCheck{
		op:        "cw.op.boil",
		readings:  []recipe.TracePoint{{TempC: 95}},
		target:    &recipe.TraceTarget{Value: 97, Tolerance: 0.5},
		altitudeM: 1000,
	}
	for reason, want := range map[recipe.TraceReason]string{
		recipe.TraceOK:                    "the trace reached and stayed in " + band,
		recipe.TraceTargetOutsideEnvelope: "the target of 97 °C is outside " + band,
		recipe.TraceNeverReachedEnvelope:  "no reading is in " + band,
		recipe.TraceLeftEnvelope:          "the trace overshot or did not stay in " + band,
		recipe.TraceMissedTarget:          "the trace ends at 95 °C, not within 0.5 of 97 °C",
	} {
		if got := check.explain(reason); got != want {
			t.Errorf("%s: got %q, want %q", reason, got, want)
		}
	}

	check.op = "cw.op.fold"
	if got, want := check.explain(recipe.TraceNoThermalEnvelope), "cw.op.fold has no temperature band to check"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
