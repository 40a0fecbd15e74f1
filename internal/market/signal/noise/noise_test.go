package noise

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var draws = flag.Int("draws", 100_000, "draws for each case of the tests of the distribution")

func (l Laplace) scale() float64 { return float64(l.Num) / float64(l.Den) }

// atMost sums the mass function (1-q)/(1+q) q^|x| up to x.
func (l Laplace) atMost(x int64) float64 {
	if x >= 0 {
		return 1 - l.atMost(-x-1)
	}
	return math.Exp(float64(x)/l.scale()) / (1 + math.Exp(-1/l.scale()))
}

// fits is Pearson's test at the level 0.001. Its cells reach six scales each way and
// are single integers unless the scale is large; two more take the tails.
func fits(t *testing.T, l Laplace, draw func() int64) bool {
	step, tops := max(int64(l.scale()/5), 1), []int64{}
	for x := -int64(6*l.scale()) - 1; x <= int64(6*l.scale()); x += step {
		tops = append(tops, x)
	}
	seen := make([]float64, len(tops)+1)
	for range *draws {
		cell, _ := slices.BinarySearch(tops, draw())
		seen[cell]++
	}
	var statistic, below float64
	for cell, top := range append(tops, math.MaxInt64-1) {
		expected := (l.atMost(top) - below) * float64(*draws)
		off := seen[cell] - expected
		statistic, below = statistic+off*off/expected, l.atMost(top)
	}
	// Wilson and Hilferty's approximation to the quantile.
	freedom := float64(len(tops))
	limit := freedom * math.Pow(1-2/(9*freedom)+3.09*math.Sqrt(2/(9*freedom)), 3)
	t.Logf("scale %d/%d: chi-square %.1f with %.0f degrees of freedom; the limit is %.1f", l.Num, l.Den, statistic, freedom, limit)
	return statistic < limit
}

// The last is that of an exchange with the usual settings.
var scales = []Laplace{{1, 2}, {1, 1}, {7, 3}, {10_000_000, 1000}}

func TestDistributionIsAsStated(t *testing.T) {
	source := rand.NewPCG(1, 1)
	for _, l := range scales {
		if !fits(t, l, func() int64 { return l.Draw(source) }) {
			t.Errorf("%v does not fit", l)
		}
	}
}

func TestDistributionTestRejectsAWrongScale(t *testing.T) {
	source := rand.NewPCG(2, 2)
	for _, l := range scales {
		if wider := (Laplace{l.Num * 21, l.Den * 20}); fits(t, l, func() int64 { return wider.Draw(source) }) {
			t.Errorf("a scale 5%% over %v passes", l)
		}
	}
}

// At a large scale the two are too alike for any test of this size.
func TestDistributionTestRejectsRoundedContinuousNoise(t *testing.T) {
	chance := rand.New(rand.NewPCG(3, 3))
	for _, l := range scales[:3] {
		if fits(t, l, func() int64 { return int64(math.Round(l.scale() * (chance.ExpFloat64() - chance.ExpFloat64()))) }) {
			t.Errorf("rounded noise passes for %v", l)
		}
	}
}

func TestMarginIsTheLeastThatCovers(t *testing.T) {
	for _, l := range scales {
		within := func(m int64) float64 { return l.atMost(m) - l.atMost(-m-1) }
		if m := l.Margin(0.95); within(m) < 0.95 || within(m-1) >= 0.95 {
			t.Errorf("%v: %d covers %v", l, m, within(m))
		}
	}
}

func TestSecretNoiseDoesNotRepeat(t *testing.T) {
	l := Laplace{1 << 40, 1}
	if a, b := l.Draw(Secret{}), l.Draw(Secret{}); a == b {
		t.Errorf("%d twice", a)
	}
}
