package workbench_test

import (
	"math/rand/v2"
	"testing"

	"github.com/cookwala/cookwala/internal/workbench"
	"github.com/cookwala/cookwala/recipe"
)

// The exit is the reading at which the trace is past saving: up to it, going on
// to the middle of the band would pass, and with it that would not.
func TestTheExitIsWhereCheckTraceChangesItsMind(t *testing.T) {
	ops, chance, seen := workbench.Banded(), rand.New(rand.NewPCG(2, 2)), map[string]int{}
	for range 5000 {
		op := ops[chance.IntN(len(ops))]
		trial := workbench.Trial{Op: op.ID, AltitudeM: float64(chance.IntN(3000))}
		band, _ := op.Envelope.Band(trial.AltitudeM)
		middle := (band.Min + band.Max) / 2
		temps := []float64{band.Min - 9, band.Min - 1e-9, band.Min, middle, middle, band.Max, band.Max + 1e-9, band.Max + 9}
		for i := range 1 + chance.IntN(6) {
			trial.Readings = append(trial.Readings, recipe.TracePoint{T: float64(i), TempC: temps[chance.IntN(len(temps))]})
		}
		f := must(trial.Judge())
		saved := func(n int) bool {
			return must(recipe.CheckTrace(op.ID, append(trial.Readings[:n:n], recipe.TracePoint{TempC: middle}), nil, trial.AltitudeM)).EnvelopeOK
		}
		switch {
		case (f.Exit >= 0) != (f.Reason == recipe.TraceLeftEnvelope), (f.Entry < 0) != (f.Reason == recipe.TraceNeverReachedEnvelope),
			f.Exit >= 0 && (!saved(f.Exit) || saved(f.Exit+1) || band.Contains(trial.Readings[f.Exit].TempC)):
			t.Fatalf("%+v gave %+v", trial, f)
		case f.Exit >= 0 && f.Exit < f.Entry:
			seen["a jump"]++
		default:
			seen[string(f.Reason)]++
		}
	}
	if len(seen) != 4 {
		t.Errorf("the cases were only %v", seen)
	}
}

func TestEachSampleStraysOnce(t *testing.T) {
	for _, op := range workbench.Banded() {
		for _, altitudeM := range []float64{0, 6000} {
			band, _ := op.Envelope.Band(altitudeM)
			trial := workbench.Trial{Op: op.ID, Readings: workbench.Sample(band), AltitudeM: altitudeM}
			exit := must(trial.Judge()).Exit
			if exit < 0 {
				t.Fatalf("%s: %v stays in the band", op.ID, trial.Readings)
			}
			if trial.Readings[exit].TempC = band.Max; !must(trial.Judge()).OK() {
				t.Errorf("%s: %v is still refused", op.ID, trial.Readings)
			}
		}
	}
}
