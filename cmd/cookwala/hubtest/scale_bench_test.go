package hubtest

import (
	"bytes"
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
	var fresh, used, own float64
	for b.Loop() {
		p := startHub(b, b.TempDir(), "--speed", "max")
		fresh = max(fresh, p.residentMB())
		p.serve("meal")
		used, own = max(used, p.residentMB()), max(own, p.statusKiB("RssAnon:")*1024/1e6)
		p.kill()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(fresh, "fresh-MB")
	b.ReportMetric(used, "after-a-run-MB")
	b.ReportMetric(own, "anonymous-MB") // the rest is pages of the program's file
}

func (p *process) residentMB() float64 { return p.statusKiB("VmRSS:") * 1024 / 1e6 }

func (p *process) statusKiB(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	if err != nil {
		p.Skip("memory is read from Linux's /proc")
	}
	var kiB float64
	_, line, _ := strings.Cut(string(status), field)
	_, err = fmt.Sscan(line, &kiB)
	must(p, err)
	return kiB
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

// BenchmarkScale reports medians for one caller of two hubs, one with ten times
// the other's executions. They take turns, so that both meet the same noise. Their
// folders take 2 GB. Give it -benchtime 300x.
func BenchmarkScale(b *testing.B) {
	sizes := []*sized{seeded(b, 10_000), seeded(b, 100_000)}
	for range 15 {
		for _, s := range sizes {
			if s.hub != nil {
				s.hub.kill()
			}
			s.measure("start-up", func() { s.hub = startHub(b, s.dir, "--rate", "0") })
			s.idleMB = s.hub.residentMB()
		}
	}
	chance := rand.New(rand.NewPCG(*seed, 0))
	for b.Loop() {
		for _, s := range sizes {
			s.turn(chance)
		}
	}
	b.ReportMetric(0, "ns/op")
	for _, s := range sizes {
		at := fmt.Sprintf("@%dk", s.count/1000)
		for name, t := range s.measured {
			b.ReportMetric(t.ms(0.5), name+"-ms"+at)
		}
		b.ReportMetric(s.idleMB, "idle-MB"+at)
		b.ReportMetric(s.hub.residentMB(), "used-MB"+at)
	}
}

// A sized is a data folder of one size, and what has been measured of its hub.
type sized struct {
	folder
	hub      *process
	measured map[string]timings
	idleMB   float64
}

func seeded(tb testing.TB, count int) *sized {
	return &sized{folder: fill(tb, count), measured: map[string]timings{}}
}

func (s *sized) measure(name string, do func()) {
	began := time.Now()
	do()
	s.measured[name] = append(s.measured[name], time.Since(began))
}

func (s *sized) turn(chance *rand.Rand) {
	p, id := s.hub, word(chance)
	s.measure("status", func() { p.get("/v1/executions/"+seededID(chance.IntN(s.count)), nil) })
	s.measure("list", func() { p.get(fmt.Sprint("/v1/executions?cursor=", 100+chance.IntN(s.count-100)), nil) })
	// None has failed, so without an index this would read them all.
	s.measure("list-by-state", func() { p.get("/v1/executions?state=failed", nil) })
	s.measure("events", func() {
		left, after := 100, s.lastEvent-100-chance.Int64N(keptEvents/2)
		must(p, p.follow(p.Context(), fmt.Sprint(after), func(_, _ string) bool { left--; return left > 0 }))
	})
	s.measure("start", func() { p.expect(http.StatusAccepted, startOf(id, oats)) })
	p.end(id)
}

// keptEvents is as many as the store keeps.
const keptEvents = 50_000

type folder struct {
	dir       string
	count     int
	lastEvent int64
}

// seededID scatters ids over the indexes, as callers' own would be.
func seededID(n int) string {
	sum := sha256.Sum256([]byte(strconv.Itoa(n)))
	return fmt.Sprintf("ex-%x", sum[:10])
}

// fill makes a data folder with copies of all that one served meal left in it.
// Only the ids differ, so the copies' signatures do not verify.
func fill(tb testing.TB, count int) folder {
	ctx, f, original := tb.Context(), folder{dir: tb.TempDir(), count: count}, seededID(0)
	p := startHub(tb, f.dir, "--speed", "max")
	p.serve(original)
	p.kill()

	db, err := store.Open(ctx, filepath.Join(f.dir, datadir.Database))
	must(tb, err)
	defer db.Close()
	meal, err := db.Execution(ctx, original)
	must(tb, err)
	bundle, err := db.Ledger(ctx, original)
	must(tb, err)
	events, err := db.Events(ctx, math.MinInt64, len(bundle.Events))
	must(tb, err)
	f.lastEvent, err = db.LastEventID(ctx)
	must(tb, err)

	var batch []*hub.Change
	for n := 1; n < count; n++ {
		id := seededID(n)
		renamed := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(original), []byte(id)) }
		key := fmt.Sprintf("%x", sha256.Sum256([]byte(id)))
		e := *meal
		e.ID, e.Status, e.Log = id, renamed(e.Status), renamed(e.Log)
		c := &hub.Change{Execution: &e, Checkpoint: renamed(bundle.Checkpoints[0]), Receipt: &hub.Receipt{Caller: access.Local.ID, Key: key, Fingerprint: key}}
		for seq, event := range bundle.Events {
			c.Records = append(c.Records, ledger.Record{Seq: seq, Event: renamed(event)})
			if (count-n-1)*len(events) < keptEvents { // earlier ones would only be dropped again
				f.lastEvent++
				c.Events = append(c.Events, hub.Event{ID: f.lastEvent, Subject: id, JSON: renamed(events[seq].JSON)})
			}
		}
		if batch = append(batch, c); len(batch) == 1000 || n == count-1 {
			must(tb, db.Commit(ctx, batch...))
			batch = nil
		}
	}
	return f
}
