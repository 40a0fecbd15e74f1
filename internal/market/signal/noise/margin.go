package noise

import "math"

// Margin returns the least m for which a draw is from -m to m with at least some
// probability. It depends on no data, so floating point gives nothing away here.
func (l Laplace) Margin(coverage float64) int64 {
	// P(|X| > m) = 2 q^(m+1) / (1+q), where q = exp(-1/scale).
	scale := float64(l.Num) / float64(l.Den)
	q := math.Exp(-1 / scale)
	return max(int64(math.Ceil(-scale*math.Log((1-coverage)*(1+q)/2)))-1, 0)
}
