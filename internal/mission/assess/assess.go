// Package assess makes one answer of several assessments of a quantity, and
// scores them afterwards. The quantity is a need, so more is the cautious side.
package assess

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/mission"
)

// A Case is one topic of one subject.
type Case struct {
	Rule mission.ReconcileRule
	// Assessments are in the order in which they were made. A party's later one supersedes its earlier.
	Assessments []mission.Assessment
	// Record has the scores that the holder has measured, by party.
	Record map[string][]mission.Score
}

// An Estimate is an assessment's figures.
type Estimate struct {
	*mission.Assessment
	P10, P50, P90, Worst float64
}

// z90 is how many standard deviations a normal distribution's p90 is above its mean.
const z90 = 1.2815515655446004

// largest keeps sums and squares of figures finite.
const largest = 1e12

// Read returns the figures of an assessment whose value is a number from 0 to 1e12.
// Quantiles that it leaves out come from its sd, or else from its confidence.
func Read(a *mission.Assessment) (e Estimate, ok bool) {
	var value float64
	if a.Value.Kind() != '0' || json.Unmarshal(a.Value, &value) != nil {
		return e, false
	}
	d := cmp.Or(a.Distribution, new(mission.Distribution))
	e = Estimate{Assessment: a, P50: or(d.P50, value)}
	half := math.Abs(e.P50) * (1 - a.Confidence)
	if d.SD != nil {
		half = z90 * math.Abs(*d.SD)
	}
	e.P10, e.P90 = or(d.P10, e.P50-half), or(d.P90, e.P50+half)
	e.Worst = max(e.P90, or(d.Max, e.P90))
	return e, -largest <= e.P10 && e.P10 <= e.P50 && 0 <= e.P50 && e.P50 <= e.P90 && e.Worst <= largest
}

func or(given *float64, otherwise float64) float64 {
	if given == nil {
		return otherwise
	}
	return *given
}

// estimates returns each party's first and its latest.
func (c *Case) estimates() (first, latest []Estimate) {
	for i := range c.Assessments {
		e, ok := Read(&c.Assessments[i])
		if !ok {
			continue
		}
		if at := slices.IndexFunc(latest, func(old Estimate) bool { return old.By == e.By }); at >= 0 {
			latest[at] = e
		} else {
			first, latest = append(first, e), append(latest, e)
		}
	}
	return first, latest
}

// Latest returns the estimates that count.
func (c *Case) Latest() []Estimate {
	_, latest := c.estimates()
	return latest
}

// spread is the range of the medians over their mean.
func spread(all []Estimate) float64 {
	low, high, sum := math.Inf(1), math.Inf(-1), 0.0
	for _, e := range all {
		low, high, sum = min(low, e.P50), max(high, e.P50), sum+math.Abs(e.P50)
	}
	if sum == 0 {
		return 0
	}
	return (high - low) / (sum / float64(len(all)))
}

func (c *Case) threshold() float64 { return or(c.Rule.ConflictThreshold, 0.25) }

// Conflict says how far apart the parties were at first, and what differed between them.
func (c *Case) Conflict() *mission.Conflict {
	first, _ := c.estimates()
	apart := spread(first)
	found := &mission.Conflict{Detected: new(apart > c.threshold()), Spread: new(round(apart, 2))}
	cause := func(name string, differ func(a, b Estimate) bool) {
		if *found.Detected && slices.ContainsFunc(first, func(e Estimate) bool { return differ(e, first[0]) }) {
			found.Causes = append(found.Causes, name)
		}
	}
	cause("different_inputs", func(a, b Estimate) bool { return a.InputsHash != b.InputsHash })
	cause("different_methods", func(a, b Estimate) bool { return a.Method != b.Method })
	cause("different_assumptions", func(a, b Estimate) bool { return !slices.Equal(a.Assumptions, b.Assumptions) })
	if *found.Detected && found.Causes == nil {
		found.Causes = []string{"unknown"}
	}
	return found
}

var evidenceOrder = []string{"measurement", "historical_stats", "simulation", "physics_model", "vendor_spec", "llm_judgment"}

// rank counts from 0 for the best evidence. A method that is not listed comes last.
func (c *Case) rank(e Estimate) int {
	order := c.Rule.EvidenceOrder
	if order == nil {
		order = evidenceOrder
	}
	if i := slices.Index(order, e.Method); i >= 0 {
		return i
	}
	return len(order)
}

// Rebuttal returns who is to estimate again after some rounds, and the
// assessment that they are to respond to. It is the party with the weakest
// evidence, or in a debate all but the strongest. With nobody, it is time to fuse.
func (c *Case) Rebuttal(rounds int) (ask []string, respondsTo string) {
	latest := c.Latest()
	if len(latest) < 2 || rounds >= c.Rule.MaxRounds || spread(latest) <= c.threshold() {
		return nil, ""
	}
	// Of equals the lower estimate is the weaker, since it is the one that could do harm.
	slices.SortStableFunc(latest, func(a, b Estimate) int { return cmp.Or(c.rank(a)-c.rank(b), cmp.Compare(b.P50, a.P50)) })
	weaker := latest[len(latest)-1:]
	if c.Rule.Strategy == "debate_then_decide" {
		weaker = latest[1:]
	}
	for _, e := range weaker {
		ask = append(ask, e.By)
	}
	return ask, latest[0].ID
}

func round(x float64, places int) float64 {
	scale := math.Pow10(places)
	return math.Round(x*scale) / scale
}
