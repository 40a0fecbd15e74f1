package assess

import (
	"math"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/mission"
)

// Score holds an estimate against what was measured.
func Score(e Estimate, actual float64) mission.Score {
	return mission.Score{
		Assessment: e.ID, By: e.By, Topic: e.Topic, Predicted: mission.RawOf(e.P50), Actual: mission.RawOf(actual),
		WithinInterval: new(e.P10 <= actual && actual <= e.P90), Error: new(round(math.Abs(e.P50-actual), 3)),
	}
}

// A party with no record is taken to have made two estimates that were a quarter
// off, with intervals that hold as often as they should.
const (
	priorScores   = 2
	priorError    = 0.25
	priorCoverage = 0.8
)

// worstError is the most that one estimate counts as being off, so that no weight falls to nothing.
const worstError = 10

// calibrated is 1 for a stranger. It rises as a party's measured errors shrink,
// and falls if its intervals miss too often. What it says of itself plays no part.
func (c *Case) calibrated(e Estimate) float64 {
	n, off, hits := float64(priorScores), priorScores*priorError, priorScores*priorCoverage
	for _, s := range c.Record[e.By] {
		var actual float64
		if s.Topic != e.Topic || s.Error == nil || json.Unmarshal(s.Actual, &actual) != nil || actual == 0 {
			continue
		}
		n, off = n+1, off+min(math.Abs(*s.Error/actual), worstError)
		if s.WithinInterval != nil && *s.WithinInterval {
			hits++
		}
	}
	return priorError / max(off/n, 0.02) * min(1, hits/n/priorCoverage)
}
