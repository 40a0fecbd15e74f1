//go:build unix

package mission

import (
	"crypto/ed25519"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/ledger"
)

// long returns a log of so many events, which is one errand after another, and
// the number of different signatures in it. Each errand has a new token.
func long(b *testing.B, events int) (s *story, signatures int) {
	s = begin(b, func(m *Mission) { m.Routing.Budget, m.Budgets[0].Limit = usd("99999"), RawOf(usd("99999")) }).add(terms(grocer, "0.10"))
	signatures = len(s.records)
	for n := 0; ; n++ {
		id := strconv.Itoa(n)
		s.tokens[grocer] = s.issue(grocer, scope())
		for i, e := range []ledger.Entry{
			call(grocer, "quote", id), offer(grocer, id, BindingOffer), charge(grocer, id, "0.10"), decision(mother, Decision{ID: id, Class: SpendMore, Basis: Human}),
			changed(step(hub, id, Accepted), func(p *Payload) { p.Meters = []Meter{reading("cost", Commit, usd("11.70"))} }),
			step(grocer, id, Promised), step(grocer, id, Fulfilled), meters(reading("cost", Spend, usd("11.70")), reading("cost", Release, usd("11.70"))),
			estimate(grocer, id), facet(hub), remark(hub), remark(hub),
		} {
			if len(s.records) == events {
				return s, signatures
			}
			record := s.sequence(s.signed(e))
			if err := s.Apply(record); err != nil {
				b.Fatal(err)
			}
			s.records = append(s.records, record)
			if signatures++; e.Actor == grocer {
				signatures++
			}
			if i == 1 { // the token's first use
				signatures++
			}
		}
	}
}

// perEvent reports CPU time too, which a busy machine distorts less.
func perEvent(b *testing.B, events int, run func()) {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	b.ReportAllocs()
	before := used()
	for b.Loop() {
		run()
	}
	b.ReportMetric(float64((used()-before).Microseconds())/float64(b.N*events), "cpu-µs/event")
}

func BenchmarkReplay(b *testing.B) {
	for _, events := range []int{1_000, 10_000} {
		b.Run(strconv.Itoa(events), func(b *testing.B) {
			s, _ := long(b, events)
			perEvent(b, events, func() { must(Replay(s.records, s.keys)) })
		})
	}
}

func BenchmarkVerify(b *testing.B) {
	const events = 1_000
	s, signatures := long(b, events)
	bundle := s.bundle()
	b.Run("full", func(b *testing.B) {
		perEvent(b, events, func() { equal(b, "verdict", Verify(bundle, trusted).OK, true) })
	})
	b.Run("ed25519-alone", func(b *testing.B) {
		public, private, _ := ed25519.GenerateKey(nil)
		header := make([]byte, 250) // about what a signature of ours is over
		signature := ed25519.Sign(private, header)
		perEvent(b, events, func() {
			for range signatures {
				ed25519.Verify(public, header, signature)
			}
		})
	})
}

// BenchmarkClone is what a holder pays for each event that it tries.
func BenchmarkClone(b *testing.B) {
	s, _ := long(b, 1_000)
	perEvent(b, 1, func() { s.Clone() })
}
