package swarm

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/cookwala/cookwala/internal/mission/fleet"
)

var usual = Size{Robots: 20, Tasks: 500, Lose: 0.25}

func compare(t *testing.T, size Size, seed uint64, seeds int) *Report {
	t.Helper()
	r, err := Compare(t.Context(), size, seed, seeds, func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNoTaskIsLostOrDoneTwice(t *testing.T) {
	const seeds = 5
	r := compare(t, usual, 1, seeds)
	for _, o := range []Outcome{r.Bidding, r.Central} {
		if o.Once != seeds*500 || o.violations() > 0 || o.RobotsLost != seeds*5 || o.CameBack != seeds*2 || o.Stale != o.CameBack ||
			o.Restarted+o.FoundDone != o.RobotsLost || o.Recharges == 0 || o.Renewals == 0 {
			t.Errorf("%+v", o)
		}
	}
	if r.Bidding.Collisions == 0 || r.Central.Collisions > 0 {
		t.Errorf("%d claims collide with no dispatcher, and %d with one", r.Bidding.Collisions, r.Central.Collisions)
	}
}

func TestAFleetOfAnySizeDoesEachTaskOnce(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(60) {
		size := Size{Robots: 1 + chance.IntN(12), Tasks: 1 + chance.IntN(40), Lose: chance.Float64()}
		if size.Check() != nil {
			continue
		}
		if r := compare(t, size, seed, 1); r.Violations > 0 || r.Bidding.Once != size.Tasks {
			t.Errorf("%+v on seed %d: %+v", size, seed, r.Runs)
		}
	}
}

func TestTheCountCatchesEachSafeguardTakenAway(t *testing.T) {
	twice, never := func(o Outcome) int { return o.Twice }, func(o Outcome) int { return o.Never }
	for name, c := range map[string]struct {
		spoil func(*world)
		harm  func(Outcome) int
	}{
		"fences are ignored":        {func(w *world) { w.check = func(*fleet.Lease, string, int, time.Time) error { return nil } }, twice},
		"nobody looks at a station": {func(w *world) { w.inspect = func(station) bool { return false } }, twice},
		"leases never run out":      {func(w *world) { w.leaseLength = 1000 * time.Hour }, never},
		"half done passes for done": {func(w *world) { w.inspect = func(s station) bool { return s.begun } }, never},
	} {
		size, caught := Size{Robots: 20, Tasks: 100, Lose: 0.5}, false
		for seed := uint64(1); seed <= 40 && !caught; seed++ {
			w := newWorld(size, seed, false)
			c.spoil(w)
			if caught = c.harm(w.play(t.Context())) > 0; caught {
				if sound := newWorld(size, seed, false).play(t.Context()); sound.violations() > 0 {
					t.Errorf("seed %d fails with every safeguard: %+v", seed, sound)
				}
			}
		}
		if !caught {
			t.Errorf("%s, and no harm is counted", name)
		}
	}
}

func TestASeedDealsTheSameToBothAndReplays(t *testing.T) {
	size := Size{Robots: 8, Tasks: 40, Lose: 0.25}
	if a, b := newWorld(size, 3, false), newWorld(size, 3, true); !reflect.DeepEqual(a.robots, b.robots) || !reflect.DeepEqual(a.notices, b.notices) {
		t.Error("the central schedule has other robots, tasks or losses")
	}
	if both := compare(t, size, 3, 2); both.Runs[1] != compare(t, size, 4, 1).Runs[0] || both.Runs[0].Bidding == both.Runs[1].Bidding {
		t.Error("a seed gives two runs, or two seeds give one")
	}
}

func TestAnInterruptionGivesNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Compare(ctx, Size{Robots: 2, Tasks: 2}, 1, 2, func(int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	cancel()
}
