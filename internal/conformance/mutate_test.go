package conformance

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cookwala/cookwala/internal/conformance/schema"
)

// A mutator makes one small change to a document, the same in every run.
type mutator struct {
	random *rand.Rand
	depths map[int]int // how many changes were made at each
}

func newMutator() *mutator {
	return &mutator{random: rand.New(rand.NewPCG(2026, 5000)), depths: map[int]int{}}
}

// These lie on both sides of the bounds, patterns and formats that schemas have.
var (
	probeNumbers = []any{-1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 5.0, 6.0, 1e9}
	probeTexts   = append([]string{
		"", "a", "1a", "A b", "degC", "V0", "V1", "none", "cw.op.legacy_step", "x-acme.thing", "0.3.0", "1.2", "-1.1234567",
		"P", "PT", "P1D", "P1DT", "P1DT2H", "PT1.5S", "PT1.5M", "PT1M1H", "PT1H1S", "P1W", "cw:a.org:b", "https://a.org/b#c",
		"2026-02-28", "2026-02-30", "2026-03-01T12:00:00", "2026-03-01T12:00:00+02:00", "implicit-from-inputs",
	}, sampleTexts...)
	probeOthers = []any{nil, true, false, 3.0, "text", []any{}, []any{"text"}, object{}, object{"x-a": 1.0}}
	probeNames  = []string{"x-new", "x-New", "X-new", "surprise", "fr", "sensor", "vision", "minTime", "tolerance", "toleranceAbs"}
)

// mutate returns the changed document and says what was changed.
func (m *mutator) mutate(tb testing.TB, data []byte) ([]byte, string) {
	tb.Helper()
	tree := parse(tb, data).Value()
	// Every value is as likely as any other, so most changes are deep ones.
	places := placesIn(tree, nil)
	p := pick(m.random, places)
	m.depths[len(p)]++
	old, donor := schema.At(tree, p), schema.At(tree, pick(m.random, places))

	var value any
	switch parent, inObject := schema.At(tree, p[:len(p)-1]).(object); m.random.IntN(8) {
	case 0:
		if inObject {
			delete(parent, p[len(p)-1])
			return encode(tb, tree), "removed " + p.pointer()
		}
	case 1:
		if inObject {
			p = p[:len(p)-1].to(pick(m.random, probeNames))
		}
		value = pick(m.random, []any{old, 0.5, "PT1M", "cw.sense.mass"})
	case 2:
		value = pick(m.random, probeOthers)
	case 3:
		value = donor
	default:
		value = m.vary(old)
	}
	text := encode(tb, value) // a copy, since the donor may contain p
	put(tree, p, parse(tb, text).Value())
	return encode(tb, tree), fmt.Sprintf("set %s to %.200s", p.pointer(), text)
}

// vary returns another value of the same type.
func (m *mutator) vary(value any) any {
	switch v := value.(type) {
	case float64:
		return pick(m.random, probeNumbers)
	case string:
		return pick(m.random, []string{v + "a", strings.ToUpper(v), v + "\n", strings.Repeat("a", pick(m.random, []int{7, 8, 64, 65, 128, 129})),
			pick(m.random, probeTexts), pick(m.random, probeTexts), pick(m.random, probeTexts)})
	case []any:
		return pick(m.random, [][]any{{}, v[:len(v)/2], slices.Concat(v, v)})
	case object:
		v = maps.Clone(v)
		v[pick(m.random, probeNames[:4])] = "text"
		return v
	}
	return value != true
}

func placesIn(tree any, p path) []path {
	var tokens []string
	switch tree := tree.(type) {
	case object:
		tokens = slices.Sorted(maps.Keys(tree))
	case []any:
		for i := range tree {
			tokens = append(tokens, strconv.Itoa(i))
		}
	}
	var places []path
	for _, token := range tokens {
		places = append(places, p.to(token))
		places = append(places, placesIn(schema.At(tree, at(token)), p.to(token))...)
	}
	return places
}
