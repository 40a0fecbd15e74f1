package hubtest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/store"
)

// BenchmarkIdleMemory reports the most that a hub holds when it has just come up,
// and when it has cooked a meal.
func BenchmarkIdleMemory(b *testing.B) {
	var fresh, used float64
	for b.Loop() {
		p := startHub(b, b.TempDir(), "--speed", "max")
		fresh = max(fresh, p.residentMB())
		p.serve("meal")
		used = max(used, p.residentMB())
		p.kill()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(fresh, "fresh-MB")
	b.ReportMetric(used, "after-a-run-MB")
}

func (p *process) residentMB() float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	if err != nil {
		p.Skip("memory is read from Linux's /proc")
	}
	var kiB float64
	_, line, _ := strings.Cut(string(status), "VmRSS:")
	_, err = fmt.Sscan(line, &kiB)
	must(p, err)
	return kiB * 1024 / 1e6
}

// serve sees a run through, saying yes to all that it asks.
func (p *process) serve(id string) {
	now := p.expect(http.StatusAccepted, startOf(id, oats))
	p.await("the meal", func() bool {
		if now = p.expect(http.StatusOK, request{verb: read, id: id}); now.State == execution.NeedsHuman {
			p.expect(http.StatusAccepted, request{verb: resume, id: id, key: fmt.Sprint(id, "-answer", now.Seq), seq: now.Seq})
		}
		return now.State.Final()
	})
	if now.State != execution.Completed {
		p.Fatalf("not served: %v", now)
	}
}

// BenchmarkScale reports medians for one caller as a data folder grows. The
// folder takes about 2 GB. Give it -benchtime 300x.
func BenchmarkScale(b *testing.B) {
	dir := b.TempDir()
	s := newSeeder(b, dir)
	for _, stored := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(stored), func(b *testing.B) {
			s.TB = b
			s.growTo(stored)
			measured := map[string]timings{}
			measure := func(name string, do func()) {
				began := time.Now()
				do()
				measured[name] = append(measured[name], time.Since(began))
			}
			var p *process
			for range 15 {
				if p != nil {
					p.kill()
				}
				measure("start-up", func() { p = startHub(b, dir, "--rate", "0") })
			}
			idle := p.residentMB()

			chance := rand.New(rand.NewPCG(*seed, uint64(stored)))
			for b.Loop() {
				id := word(chance)
				measure("status", func() { p.get("/v1/executions/"+seededID(chance.IntN(stored)), nil) })
				measure("list", func() { p.get(fmt.Sprint("/v1/executions?cursor=", 100+chance.IntN(stored-100)), nil) })
				measure("list-by-state", func() { p.get("/v1/executions?state=failed", nil) })
				measure("events", func() {
					left, after := 100, s.lastEvent-100-chance.Int64N(keptEvents/2)
					must(b, p.follow(b.Context(), fmt.Sprint(after), func(_, _ string) bool { left--; return left > 0 }))
				})
				measure("start", func() { p.expect(http.StatusAccepted, startOf(id, oats)) })
				p.end(id)
			}
			b.ReportMetric(0, "ns/op")
			for name, t := range measured {
				b.ReportMetric(t.ms(0.5), name+"-ms")
			}
			b.ReportMetric(idle, "idle-MB")
			b.ReportMetric(p.residentMB(), "used-MB")
			info, err := os.Stat(s.path)
			must(b, err)
			b.ReportMetric(float64(info.Size())/1e6, "disk-MB")
		})
	}
}

// keptEvents is as many as the store keeps.
const keptEvents = 50_000

// A seeder fills a data folder with copies of all that one served meal left in
// it. Only the ids differ, so the copies' signatures do not verify.
type seeder struct {
	testing.TB
	path      string
	count     int
	lastEvent int64
}

// seededID scatters ids over the indexes, as callers' own would be.
func seededID(n int) string {
	sum := sha256.Sum256([]byte(strconv.Itoa(n)))
	return fmt.Sprintf("ex-%x", sum[:10])
}

func newSeeder(tb testing.TB, dir string) *seeder {
	p := startHub(tb, dir, "--speed", "max")
	p.serve(seededID(0))
	p.kill()
	return &seeder{TB: tb, path: filepath.Join(dir, datadir.Database), count: 1}
}

func (s *seeder) growTo(count int) {
	ctx := context.Background()
	db, err := store.Open(ctx, s.path)
	must(s, err)
	defer db.Close()
	original := seededID(0)
	meal, err := db.Execution(ctx, original)
	must(s, err)
	bundle, err := db.Ledger(ctx, original)
	must(s, err)
	events, err := db.Events(ctx, math.MinInt64, len(bundle.Events))
	must(s, err)
	s.lastEvent, err = db.LastEventID(ctx)
	must(s, err)

	var batch []*hub.Change
	for ; s.count < count; s.count++ {
		id := seededID(s.count)
		renamed := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(original), []byte(id)) }
		key := fmt.Sprintf("%x", sha256.Sum256([]byte(id)))
		e := *meal
		e.ID, e.Status, e.Log = id, renamed(e.Status), renamed(e.Log)
		c := &hub.Change{Execution: &e, Checkpoint: renamed(bundle.Checkpoints[0]), Receipt: &hub.Receipt{Caller: access.Local.ID, Key: key, Fingerprint: key}}
		for seq, event := range bundle.Events {
			c.Records = append(c.Records, ledger.Record{Seq: seq, Event: renamed(event)})
			if (count-s.count-1)*len(events) < keptEvents { // earlier ones would only be dropped again
				s.lastEvent++
				c.Events = append(c.Events, hub.Event{ID: s.lastEvent, Subject: id, JSON: renamed(events[seq].JSON)})
			}
		}
		if batch = append(batch, c); len(batch) == 1000 || s.count == count-1 {
			must(s, db.Commit(ctx, batch...))
			batch = nil
		}
	}
}
