package assess

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/standardtest"
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// example returns the standard's Mission, and its case with the first n assessments.
func example(t *testing.T, n int) (*mission.Mission, *Case) {
	t.Helper()
	m := new(mission.Mission)
	if err := json.Unmarshal(standardtest.Read(t, "examples", "mission", "home-dinner.json"), m); err != nil {
		t.Fatal(err)
	}
	rule, found := m.RuleFor(m.Assessments[0].Topic)
	equal(t, "a rule is found", found, true)
	return m, &Case{Rule: rule, Assessments: m.Assessments[:n]}
}

func fuse(t *testing.T, c *Case) *mission.Reconciliation {
	t.Helper()
	r, err := c.Fuse()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func figures(r *mission.Reconciliation) string {
	d := r.Result.Distribution
	return fmt.Sprintf("%v / %v / %v, so %s", *d.P10, *d.P50, *d.P90, r.Result.DecisionValue)
}

func says(by, method string, p10, p50, p90 float64) mission.Assessment {
	return mission.Assessment{
		ID: "as-" + by, By: by, Topic: "need", Method: method, Value: mission.RawOf(p50), Confidence: 0.8,
		Distribution: &mission.Distribution{P10: &p10, P50: &p50, P90: &p90},
	}
}

func TestRebuttalOfTheExample(t *testing.T) {
	m, c := example(t, 2)
	published := m.Reconciliations[0]
	equal(t, "spread", *c.Conflict().Spread, *published.Conflict.Spread)
	equal(t, "conflict", *c.Conflict().Detected, true)
	asked, about := c.Rebuttal(0)
	equal(t, "asked", fmt.Sprint(asked), fmt.Sprint(published.Rounds[0].Asked))
	equal(t, "about", about, "as-2")
	asked, _ = c.Rebuttal(1)
	equal(t, "asked after the last round", len(asked), 0)

	slices.Reverse(c.Rule.EvidenceOrder)
	asked, _ = c.Rebuttal(0)
	equal(t, "asked with the order reversed", fmt.Sprint(asked), fmt.Sprint([]string{m.Assessments[1].By}))
	c.Assessments[1].Distribution.P50 = new(44.0)
	equal(t, "spread of 34 and 44", *c.Conflict().Spread, 0.26)
	c.Rule.ConflictThreshold = new(0.3)
	asked, _ = c.Rebuttal(0)
	equal(t, "asked with no conflict", len(asked), 0)
}

func TestReconciliationOfTheExample(t *testing.T) {
	m, c := example(t, 3)
	published, r := &m.Reconciliations[0], fuse(t, c)
	equal(t, "figures", figures(r), "43 / 51 / 60, so 60")
	equal(t, "the published figures", figures(r), figures(published))
	equal(t, "weights", fmt.Sprint(r.Weights), fmt.Sprint(published.Weights))
	equal(t, "spread before the rebuttal", *r.Conflict.Spread, 0.42)
	equal(t, "assessments", fmt.Sprint(r.Assessments), fmt.Sprint(published.Assessments))
	equal(t, "dissent", fmt.Sprint(r.Result.Dissent), "[as-1 gave way to as-3]")

	c.Assessments[2].Distribution.P90 = new(67.0)
	equal(t, "with a wider as-3", figures(fuse(t, c)), "43 / 51 / 64, so 64")
	c.Assessments[2].Method = "measurement"
	equal(t, "weight of a measurement", fuse(t, c).Weights[c.Assessments[2].By], 0.667)
}

func TestDockingDecisionOfTheExample(t *testing.T) {
	need := func(assessments int) (pct float64) {
		_, c := example(t, assessments)
		if err := json.Unmarshal(fuse(t, c).Result.DecisionValue, &pct); err != nil {
			t.Fatal(err)
		}
		return pct
	}
	m, _ := example(t, 0)
	var level struct {
		Charge  float64 `json:"pct"`
		Reserve float64 `json:"minReservePct"`
	}
	i := slices.IndexFunc(m.Context.Facets, func(f mission.Facet) bool { return f.Facet == "cw.facet.self.battery" })
	if err := json.Unmarshal(m.Context.Facets[i].Value, &level); err != nil {
		t.Fatal(err)
	}
	b := Battery{Charge: level.Charge, Reserve: level.Reserve, PerMinute: 0.9}
	equal(t, "usable", b.Usable(), 43)
	equal(t, "with 25 minutes of steaming", b.Recharge(need(3), 25, 0), Recharge{Dock, 25, 22, 47})
	equal(t, "with as-1 alone", b.Recharge(need(1), 25, 0).Way, NoRecharge)
	equal(t, "with less steaming and an hour to spare", b.Recharge(need(3), 18, 60), Recharge{ChargeFirst, 47, 42, 47})
	equal(t, "with neither", b.Recharge(need(3), 18, 5).Way, HandOver)
	equal(t, "for more than a full charge", b.Recharge(86, 500, 500).Way, HandOver)
	b.PerMinute = 0
	equal(t, "with no dock", b.Recharge(need(3), 25, 60).Way, HandOver)
	b.Charge = 75
	equal(t, "with more charge", b.Recharge(need(3), 25, 0).Way, NoRecharge)
}

func TestCalibrationErrorsOfTheExample(t *testing.T) {
	m, _ := example(t, 3)
	for actual, want := range map[float64]string{47: "[13 false 5 true 2 true]", 40: "[6 true 12 false 9 false]"} {
		var got []any
		for i := range m.Assessments {
			e, _ := Read(&m.Assessments[i])
			s := Score(e, actual)
			got = append(got, *s.Error, *s.WithinInterval)
		}
		equal(t, fmt.Sprint("against ", actual), fmt.Sprint(got), want)
	}
}

func TestOnlyMeasuredCalibrationEarnsWeight(t *testing.T) {
	c := &Case{Rule: mission.ReconcileRule{Strategy: "calibration_weighted"}, Assessments: []mission.Assessment{says("a", "", 28, 34, 40), says("b", "", 44, 52, 61)}}
	c.Assessments[0].Calibration = &mission.ClaimedCalibration{N: 1e6, IntervalCoverage: new(0.8), MeanAbsError: new(0.0)}
	c.Assessments[0].Confidence = 1
	equal(t, "with a claim", fuse(t, c).Weights["a"], 0.5)

	c.Record = map[string][]mission.Score{}
	weight := 0.5
	for range 3 {
		for _, e := range c.Latest() {
			c.Record[e.By] = append(c.Record[e.By], Score(e, 47))
		}
		before := weight
		if weight = fuse(t, c).Weights["b"]; weight <= before {
			t.Errorf("the better estimator's weight goes from %v to %v", before, weight)
		}
	}
	c.Assessments[0].Topic, c.Assessments[1].Topic = "other", "other"
	equal(t, "on another topic", fuse(t, c).Weights["a"], 0.5)
}

func TestStrategies(t *testing.T) {
	three := []mission.Assessment{says("a", "llm_judgment", 5, 10, 15), says("b", "measurement", 38, 40, 42), says("c", "historical_stats", 26, 46, 66)}
	three[0].Distribution.Max = new(70.0)
	for _, tc := range []struct{ strategy, bias, want string }{
		{"conservative", "", "26 / 46 / 66, so 66"},
		{"median", "p90", "38 / 40 / 42, so 42"},
		{"median", "p50", "38 / 40 / 42, so 40"},
		{"median", "worst_case", "38 / 40 / 42, so 70"},
		{"calibration_weighted", "", "23 / 32 / 41, so 41"},
		{"debate_then_decide", "", "23 / 32 / 41, so 41"},
		{"evidence_priority", "", "31 / 39 / 47, so 47"}, // weights of 1/6, 1 and 1/2
		{"bayesian_fusion", "", "34 / 36 / 38, so 38"},   // of 1/25, 1/4 and 1/400
		{"quorum", "", "32 / 43 / 54, so 54"},
	} {
		c := &Case{Rule: mission.ReconcileRule{Strategy: tc.strategy, SafetyBias: tc.bias}, Assessments: three}
		equal(t, tc.strategy+" "+tc.bias, figures(fuse(t, c)), tc.want)
	}

	c := &Case{Rule: mission.ReconcileRule{Strategy: "debate_then_decide", MaxRounds: 1}, Assessments: three}
	equal(t, "debate", fmt.Sprint(c.Rebuttal(0)), "[c a]as-b")
	c.Rule.Strategy = "quorum"
	equal(t, "dissent", fmt.Sprint(fuse(t, c).Result.Dissent), "[as-a says 10]")
	c.Assessments = three[:2]
	equal(t, "no quorum", figures(fuse(t, c)), "38 / 40 / 42, so 42")
	for _, c.Rule = range []mission.ReconcileRule{{Strategy: "quorum", OnTimeout: "escalate"}, {Strategy: "ask_human"}} {
		_, err := c.Fuse()
		equal(t, c.Rule.Strategy+" is for a person", errors.Is(err, ErrUndecided), true)
	}
	equal(t, "a person's choice", figures(c.Take("as-a")), "5 / 10 / 15, so 15")
	equal(t, "no choice", figures(c.Take("")), "38 / 40 / 42, so 42")
	c.Rule.Strategy = "vote"
	_, err := c.Fuse()
	equal(t, "an unknown strategy is refused", err != nil, true)
}

func TestEstimatesThatWouldSkewTheRest(t *testing.T) {
	honest := says("a", "", 49, 50, 51)
	c := &Case{Rule: mission.ReconcileRule{Strategy: "bayesian_fusion"}, Assessments: []mission.Assessment{honest, says("b", "", 0, 0, 0)}}
	equal(t, "weight of a certain 0", fuse(t, c).Weights["b"], 0.5)
	for _, odd := range []mission.Assessment{says("b", "", -99, -98, -97), says("b", "", 1e308, 1e308, 1e308), says("b", "", 3, 2, 1), {Value: mission.RawOf("low")}} {
		c.Assessments[1] = odd
		equal(t, "estimates that count", len(c.Latest()), 1)
	}
	c.Assessments[1] = says("b", "", 500, 600, 700)
	c.Assessments[1].Unit = "Wh"
	_, err := c.Fuse()
	equal(t, "other units are for a person", errors.Is(err, ErrUndecided), true)
	equal(t, "unit", c.Take("as-b").Result.Unit, "Wh")
}

func TestEveryResultCanBeWrittenAndIsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 3))
	sizes := []float64{-1e308, -1, 0, 1e-320, 1e-9, 0.0004, 0.5, 1, 47, 47.25, 1e12, 1e308}
	size := func() float64 { return sizes[random.IntN(len(sizes))] }
	strategies := []string{"conservative", "calibration_weighted", "evidence_priority", "bayesian_fusion", "median", "quorum", "debate_then_decide"}
	for i := range 3000 {
		c := &Case{Rule: mission.ReconcileRule{Strategy: strategies[i%len(strategies)], MaxRounds: 1, ConflictThreshold: new(size())}, Record: map[string][]mission.Score{}}
		for n := range random.IntN(4) {
			q := slices.Sorted(slices.Values([]float64{size(), size(), size()}))
			a := says(fmt.Sprint(n), "", q[0], q[1], q[2])
			if random.IntN(3) == 0 {
				a.Distribution = &mission.Distribution{SD: new(size())}
			}
			c.Assessments, c.Record[a.By] = append(c.Assessments, a), []mission.Score{{Topic: a.Topic, Actual: mission.RawOf(size()), Error: new(size())}}
		}
		c.Rebuttal(0)
		r, err := c.Fuse()
		if err != nil {
			equal(t, "with no estimate", c.Take(""), nil)
			continue
		}
		d := r.Result.Distribution
		if _, err := json.Marshal(r); err != nil || *d.P10 > *d.P50 || *d.P50 > *d.P90 {
			t.Fatalf("%s of %s is %s: %v", c.Rule.Strategy, mission.RawOf(c.Assessments), figures(r), err)
		}
	}
}
