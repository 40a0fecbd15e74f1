package hubtest

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

// BenchmarkStop times a stop from before the client connects until the cut-off
// has been sent to the device. Give it -benchtime 300x.
func BenchmarkStop(b *testing.B) {
	for _, speed := range []string{"20", "1"} {
		b.Run("speed="+speed, func(b *testing.B) {
			p := startHub(b, b.TempDir(), "--speed", speed)
			p.heat("first")
			p.end("first")
			var watched audience
			watched.id.Store(new("first"))
			defer watched.gather(p, 200)()
			stopper := &process{TB: b, url: p.url, transport: &http.Transport{DialContext: p.dial, DisableKeepAlives: true}}

			var cutOff, replied timings
			chance := rand.New(rand.NewPCG(*seed, 0))
			for b.Loop() {
				id := word(chance)
				p.heat(id)
				watched.id.Store(&id)
				p.dawdle(chance, 250*time.Millisecond) // to any point of a control period
				p.awaitHeat()

				logged, sent := len(p.stderr.from(0)), time.Now()
				stopper.expect(http.StatusAccepted, request{verb: stop, id: id})
				replied = append(replied, time.Since(sent))
				at := p.awaitCutOff(logged)
				if at.Before(sent) {
					b.Fatal("the heat was cut before the stop")
				}
				cutOff = append(cutOff, at.Sub(sent))
				p.awaitEnd(id)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(cutOff.ms(0.5), "p50-ms")
			b.ReportMetric(cutOff.ms(0.99), "p99-ms")
			b.ReportMetric(cutOff.ms(1), "max-ms")
			b.ReportMetric(replied.ms(0.99), "reply-p99-ms")
			b.ReportMetric(float64(watched.polls.Load())/b.Elapsed().Seconds(), "polls/s")
			b.ReportMetric(float64(watched.events.Load())/float64(b.N), "events/stop")
		})
	}
}

// awaitCutOff returns the time of the first that is logged after an offset.
func (p *process) awaitCutOff(offset int) time.Time {
	var entry struct {
		Msg string    `json:"msg"`
		At  time.Time `json:"at"`
	}
	p.await("the cut-off", func() bool {
		for line := range bytes.Lines(p.stderr.from(offset)) {
			if must(p, json.Unmarshal(line, &entry)); entry.Msg == "heat cut off" {
				return true
			}
		}
		return false
	})
	return entry.At
}

// An audience watches the run with an id.
type audience struct {
	id            atomic.Pointer[string]
	polls, events atomic.Int64
}

// gather opens n streams, and n more connections that each poll ten times a second.
func (a *audience) gather(p *process, n int) (disperse func()) {
	const period = 100 * time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	var wg sync.WaitGroup
	for range n {
		wg.Go(func() {
			if err := p.follow(ctx, "0", func(_, _ string) bool { a.events.Add(1); return true }); ctx.Err() == nil {
				p.Errorf("a stream broke: %v", err)
			}
		})
	}
	p.await("the streams", func() bool {
		return bytes.Contains(p.get("/metrics", nil), fmt.Appendf(nil, "\ncookwala_event_streams %d\n", n))
	})
	for i := range n {
		c := p.connect()
		wg.Go(func() {
			time.Sleep(period * time.Duration(i) / time.Duration(n))
			for tick := time.Tick(period); ctx.Err() == nil && c.read(*a.id.Load()); <-tick {
				a.polls.Add(1)
			}
		})
	}
	return func() { cancel(); wg.Wait() }
}

type timings []time.Duration

// ms returns a quantile, by nearest rank.
func (t timings) ms(quantile float64) float64 {
	slices.Sort(t)
	return t[int(math.Ceil(quantile*float64(len(t))))-1].Seconds() * 1000
}
