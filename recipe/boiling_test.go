package recipe

import (
	"math"
	"testing"
)

func TestBoilingC(t *testing.T) {
	for _, tc := range []struct{ altitudeM, gaugeKPa, want float64 }{
		{0, 0, 100}, {2400, 0, 92}, {4000, 0, 86.7}, {0, 50, 111.6}, {0, 100, 120.4}, {0, -20, 100},
	} {
		if got := BoilingC(tc.altitudeM, tc.gaugeKPa); math.Abs(got-tc.want) > 0.5 {
			t.Errorf("%+v: got %g", tc, got)
		}
	}
}
