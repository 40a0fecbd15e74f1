// Package noise draws from the discrete Laplace distribution exactly, by the method
// of Canonne, Kamath and Steinke. The sampler has only integers: the gaps between
// floating-point numbers can tell what a noisy figure was before its noise.
package noise

import (
	cryptorand "crypto/rand"
	"encoding/binary"
	"math/rand/v2"
)

// Laplace gives the integer x a mass in proportion to exp(-|x|/scale), where the
// scale is Num/Den. Both are from 1 to 2^40.
//
// Added to each figure of a vector that one source can move by at most d in L1,
// with the scale d/ε, it makes the whole vector ε-differentially private.
type Laplace struct{ Num, Den uint64 }

// Draw returns one value.
func (l Laplace) Draw(source rand.Source) int64 {
	c := coins{rand.New(source)} // whose Uint64N rejects, and so has no bias
	for {
		// A geometric variable of the scale Num, as its remainder and its quotient.
		rest := c.Uint64N(l.Num)
		if !c.exp(rest, l.Num) {
			continue
		}
		var wholes uint64
		for c.exp(1, 1) {
			wholes++
		}
		switch size, negative := int64((rest+l.Num*wholes)/l.Den), c.chance(1, 2); { //nolint:gosec // to overflow takes 2^23 heads running
		case !negative:
			return size
		case size != 0: // or zero would come twice as often as it should
			return -size
		}
	}
}

type coins struct{ *rand.Rand }

// chance is true n times in d.
func (c coins) chance(n, d uint64) bool { return c.Uint64N(d) < n }

// exp is true with the probability exp(-n/d), for n up to d. The run passes k
// with the probability (n/d)^k/k!, so the odd endings sum to that series.
func (c coins) exp(n, d uint64) bool {
	k := uint64(1)
	for c.chance(n, d) && c.chance(1, k) {
		k++
	}
	return k%2 == 1
}

// Secret is the operating system's generator. Noise that can be replayed hides nothing.
type Secret struct{}

// Uint64 makes it a rand.Source.
func (Secret) Uint64() uint64 {
	var b [8]byte
	_, _ = cryptorand.Read(b[:]) // it never fails
	return binary.LittleEndian.Uint64(b[:])
}
