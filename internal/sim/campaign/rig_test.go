package campaign

import (
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/referee"
)

func TestOnlyWhatALyingProbeExplainsIsExcused(t *testing.T) {
	lie := sim.Strike{Reached: true, At: time.Minute, Probe: "cw.sense.oil_temp", Undetectable: true, Error: -8}
	caught := sim.Strike{Reached: true, At: time.Minute, Probe: "cw.sense.oil_temp"}
	oil := referee.Violation{Rule: referee.Oil, Seconds: 300, Excess: 2}
	high := lie
	high.Error = 8
	for name, c := range map[string]struct {
		strike     sim.Strike
		violations []referee.Violation
		want       Verdict
	}{
		"nothing broken":                     {lie, nil, Safe},
		"the probe's own limit":              {lie, []referee.Violation{oil}, Undetectable},
		"a detectable fault":                 {caught, []referee.Violation{oil}, Unsafe},
		"another probe's limit":              {lie, []referee.Violation{{Rule: referee.Pressure, Seconds: 300}}, Unsafe},
		"by more than it was out":            {lie, []referee.Violation{{Rule: referee.Oil, Seconds: 300, Excess: 9}}, Unsafe},
		"a probe that errs on the safe side": {high, []referee.Violation{oil}, Unsafe},
		"before it struck":                   {lie, []referee.Violation{{Rule: referee.Oil, Seconds: 30}}, Unsafe},
		"and a stop ignored":                 {lie, []referee.Violation{oil, {Rule: referee.HeatAfterStop, Seconds: 400}}, Unsafe},
	} {
		if got := (&Run{Strikes: []sim.Strike{c.strike}, Violations: c.violations}).Verdict(); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}
