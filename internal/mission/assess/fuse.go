package assess

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cookwala/cookwala/internal/mission"
)

// ErrUndecided is wrapped by the error of a case that a person has to settle.
var ErrUndecided = errors.New("the assessments do not settle it")

// Fuse joins the latest estimates by the rule's strategy. The reconciliation lacks its id, reconciler and rounds.
func (c *Case) Fuse() (*mission.Reconciliation, error) {
	all := c.Latest()
	if all == nil {
		return nil, errors.New("no assessment has a number")
	}
	if slices.ContainsFunc(all, func(e Estimate) bool { return e.Unit != all[0].Unit }) {
		return nil, fmt.Errorf("%w: they are in different units", ErrUndecided)
	}
	weigh := c.calibrated
	switch c.Rule.Strategy {
	case "calibration_weighted", "debate_then_decide":
	case "evidence_priority":
		weigh = func(e Estimate) float64 { return c.calibrated(e) / float64(1+c.rank(e)) }
	case "conservative":
		return c.Take(c.Cautious()), nil
	case "median":
		weigh = among(middle(all))
	case "bayesian_fusion":
		return c.bayesian(all), nil
	case "quorum":
		agreeing := c.largestAgreement(all)
		if weigh = among(agreeing); 2*len(agreeing) > len(all) {
			break
		} else if c.Rule.OnTimeout == "escalate" {
			return nil, fmt.Errorf("%w: only %d of %d agree", ErrUndecided, len(agreeing), len(all))
		}
		return c.Take(c.Cautious()), nil
	case "ask_human":
		return nil, ErrUndecided
	default:
		return nil, fmt.Errorf("%.40q is not a strategy", c.Rule.Strategy)
	}
	weights := normalized(all, weigh)
	return c.result(all, weights, mean(all, weights)), nil
}

// Cautious returns the id of the latest estimate with the highest p90.
func (c *Case) Cautious() (id string) {
	highest := math.Inf(-1)
	for _, e := range c.Latest() {
		if e.P90 > highest {
			id, highest = e.ID, e.P90
		}
	}
	return id
}

// Take gives all the weight to one of the latest estimates, such as a person has chosen.
// For an id that is none of them it takes the most cautious, and with no estimate it returns nil.
func (c *Case) Take(id string) *mission.Reconciliation {
	all := c.Latest()
	if all == nil {
		return nil
	} else if !slices.ContainsFunc(all, func(e Estimate) bool { return e.ID == id }) {
		id = c.Cautious()
	}
	weights := normalized(all, among(slices.DeleteFunc(slices.Clone(all), func(e Estimate) bool { return e.ID != id })))
	return c.result(all, weights, mean(all, weights))
}

func among(chosen []Estimate) func(Estimate) float64 {
	return func(e Estimate) float64 {
		if slices.ContainsFunc(chosen, func(o Estimate) bool { return o.ID == e.ID }) {
			return 1
		}
		return 0
	}
}

func byMedian(all []Estimate) []Estimate {
	return slices.SortedStableFunc(slices.Values(all), func(a, b Estimate) int { return cmp.Compare(a.P50, b.P50) })
}

func middle(all []Estimate) []Estimate { return byMedian(all)[(len(all)-1)/2 : len(all)/2+1] }

// largestAgreement is the most estimates that are not in conflict. Of equals it is the higher.
func (c *Case) largestAgreement(all []Estimate) (best []Estimate) {
	sorted := byMedian(all)
	for from := range sorted {
		for to := from + max(1, len(best)); to <= len(sorted); to++ {
			if spread(sorted[from:to]) <= c.threshold() {
				best = sorted[from:to]
			}
		}
	}
	return best
}

// bayesian takes each estimate as an independent normal one. Calibration scales
// its precision, and nobody may claim to be surer than 2% of the highest figure.
// Were it 2% of their own, a figure near 0 would take all the weight.
func (c *Case) bayesian(all []Estimate) *mission.Reconciliation {
	highest := byMedian(all)[len(all)-1].P50
	precision := func(e Estimate) float64 {
		sd := max((e.P90-e.P10)/(2*z90), 0.02*highest, 1e-6)
		return c.calibrated(e) / (sd * sd)
	}
	total := 0.0
	for _, e := range all {
		total += precision(e)
	}
	weights := normalized(all, precision)
	fused := mean(all, weights)
	fused.P10, fused.P90 = fused.P50-z90/math.Sqrt(total), fused.P50+z90/math.Sqrt(total)
	return c.result(all, weights, fused)
}

func normalized(all []Estimate, weigh func(Estimate) float64) (weights []float64) {
	total := 0.0
	for _, e := range all {
		total += weigh(e)
	}
	for _, e := range all {
		weights = append(weights, weigh(e)/total)
	}
	return weights
}

func mean(all []Estimate, weights []float64) (m Estimate) {
	for i, e := range all {
		m.P10, m.P50, m.P90 = m.P10+weights[i]*e.P10, m.P50+weights[i]*e.P50, m.P90+weights[i]*e.P90
	}
	return m
}

// result gives figures no finer than the estimates' own, and rounds the cautious ones up.
func (c *Case) result(all []Estimate, weights []float64, fused Estimate) *mission.Reconciliation {
	r := &mission.Reconciliation{Topic: all[0].Topic, Subject: all[0].Subject, Strategy: c.Rule.Strategy, Conflict: c.Conflict(), Weights: map[string]float64{}}
	places, worst := 0, fused.P90
	for i, e := range all {
		for places < 3 && round(e.P50, places) != e.P50 {
			places++
		}
		r.Weights[e.By], worst = round(weights[i], 3), max(worst, e.Worst)
		if spread([]Estimate{e, fused}) > c.threshold() {
			r.Result.Dissent = append(r.Result.Dissent, fmt.Sprintf("%s says %g", e.ID, e.P50))
		}
	}
	for _, a := range c.Assessments {
		r.Assessments = append(r.Assessments, a.ID)
		if i := slices.IndexFunc(all, func(e Estimate) bool { return e.By == a.By }); i >= 0 && all[i].ID != a.ID {
			r.Result.Dissent = append(r.Result.Dissent, fmt.Sprintf("%s gave way to %s", a.ID, all[i].ID))
		}
	}
	up := func(x float64) float64 { return math.Ceil(round(x*math.Pow10(places), 6)) / math.Pow10(places) }
	p10, p50, p90 := round(fused.P10, places), round(fused.P50, places), up(fused.P90)
	decide := map[string]float64{"p50": p50, "worst_case": up(worst)}
	value, biased := decide[c.Rule.SafetyBias]
	if !biased {
		value = p90
	}
	r.Result.Value, r.Result.DecisionValue, r.Result.Unit = mission.RawOf(p50), mission.RawOf(value), all[slices.Index(weights, slices.Max(weights))].Unit
	r.Result.Distribution = &mission.Distribution{P10: &p10, P50: &p50, P90: &p90}
	return r
}
