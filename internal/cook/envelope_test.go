package cook

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

func TestEnvelope(t *testing.T) {
	// Each reading lasts a minute, and addition is 250 g going in.
	const addition = -1
	for _, c := range []struct {
		name       string
		trace      []float64
		ok, dipped bool
	}{
		{"warm-up", []float64{20, 120, 175, 170}, true, false},
		{"cooling from above", []float64{210, 195, 180}, true, false},
		{"never reached", []float64{20, 120, 150}, false, false},
		{"noise at the edge of a warm-up", []float64{159.8, 160.3, 159.9, 175}, true, false},
		{"overshoot", []float64{175, 191, 175}, false, false},
		{"overshoot in the warm-up", []float64{120, 250, 175}, false, false},
		{"overshoot after an addition", []float64{175, addition, 150, 195, 175}, false, true},
		{"a dip with no addition", []float64{175, 150, 175}, false, true},
		{"a dip after an addition", []float64{175, addition, 140, 145, 150, 155, 175}, true, true},
		{"a dip that outlasts its excuse", []float64{175, addition, 140, 145, 150, 155, 158, 175}, false, true},
		{"each addition has its own", []float64{175, addition, 140, 150, 155, 175, addition, 140, 150, 155, 175}, true, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := newEnvelope(&execution.Method{Band: &recipe.Band{Min: 160, Max: 190}, Medium: recipe.MediumOil})
			for _, tempC := range c.trace {
				if tempC == addition {
					e.add(250)
				} else {
					e.see(tempC, time.Minute)
				}
			}
			if e.ok() != c.ok || e.dipped != c.dipped {
				t.Errorf("ok is %v and dipped %v", e.ok(), e.dipped)
			}
		})
	}
}
