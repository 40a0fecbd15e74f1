package swarm

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/mission/fleet"
)

var (
	kinds = []string{"chop", "carry", "plate", "wash", "pack"}
	start = time.Date(2030, time.January, 1, 17, 0, 0, 0, time.UTC)
)

const (
	// stalled is how long the world goes on with no task closed, before what is left counts as lost.
	stalled = 3 * time.Hour
	// urgent is the least urgency of the most urgent third.
	urgent = 2.0 / 3
)

// A station is what has really happened to a task.
type station struct {
	begun   bool
	effects int
	// first is when it first took effect.
	first time.Time
}

// A world is a fleet at work, a second at a time.
type world struct {
	board
	stations []station
	robots   []*robot
	central  bool
	chance   *rand.Rand
	now      time.Time
	// effected counts the tasks that have taken effect, and midway is when half of them had.
	effected int
	midway   time.Time
	// inspect is what a new holder sees at a station. Tests replace it.
	inspect func(station) (done bool)
	Outcome
}

// newWorld deals the same robots, tasks and losses for a seed, central or not.
func newWorld(size Size, seed uint64, central bool) *world {
	deal := rand.New(rand.NewPCG(seed, 1))
	between := func(least, most float64) float64 { return least + (most-least)*deal.Float64() }
	seconds := func(least, most int) time.Duration { return time.Duration(least+deal.IntN(most-least+1)) * time.Second }
	w := &world{
		board: board{leaseLength: leaseLength, check: (*fleet.Lease).Check}, stations: make([]station, size.Tasks),
		central: central, chance: rand.New(rand.NewPCG(seed, 2)), now: start, inspect: func(s station) bool { return s.effects > 0 },
	}
	for i := range size.Robots {
		r := &robot{
			id: fmt.Sprint("robot-", i+1), Robot: fleet.Robot{Skills: map[string]float64{}, Charge: between(0.4, 1)},
			speed: between(0.7, 1.3), endurance: seconds(3600, 7200), period: seconds(2, 6), delay: seconds(1, 2),
		}
		r.looks = start.Add(seconds(0, 5))
		for _, k := range deal.Perm(len(kinds))[:2+deal.IntN(3)] {
			r.Skills[kinds[k]] = between(0.4, 1)
		}
		if i < size.Losses() {
			r.loss = &loss{after: seconds(0, 120)}
			if i%2 == 1 {
				r.loss.cutOff = seconds(90, 600)
			}
		}
		w.robots = append(w.robots, r)
	}
	// A task that nobody left could do would say nothing about how work is shared out.
	survivors := w.robots[size.Losses():]
	for _, kind := range kinds {
		if !slices.ContainsFunc(survivors, func(r *robot) bool { return r.Skills[kind] > 0 }) {
			survivors[deal.IntN(len(survivors))].Skills[kind] = 0.4
		}
	}
	slices.SortStableFunc(w.robots, func(a, b *robot) int { return cmp.Compare(b.speed, a.speed) })

	// Half are there at the start. The rest come sooner than the fleet can clear those.
	arriving := 60 * size.Tasks / size.Robots
	for i := range size.Tasks {
		n := &notice{id: i, kind: kinds[deal.IntN(len(kinds))], urgency: deal.Float64(), length: seconds(30, 300), posted: start}
		if i%2 == 1 {
			n.posted = start.Add(seconds(0, arriving))
		}
		w.notices = append(w.notices, n)
	}
	return w
}

func (w *world) play(ctx context.Context) Outcome {
	for last := start; w.closed < len(w.notices) && w.now.Sub(last) < stalled && ctx.Err() == nil; {
		w.now = w.now.Add(time.Second)
		before := w.closed
		for _, r := range w.robots {
			w.second(r)
		}
		if w.closed > before {
			last = w.now
		}
	}
	w.Minutes = w.now.Sub(start).Minutes()
	w.count()
	return w.Outcome
}

// takeEffect happens whatever the board thinks.
func (w *world) takeEffect(n *notice) {
	s := &w.stations[n.id]
	if s.effects++; s.effects == 1 {
		if s.first, w.effected = w.now, w.effected+1; w.effected == (len(w.stations)+1)/2 {
			w.midway = w.now
		}
	}
}

func (w *world) count() {

	waited, urgents := 0.0, 0
	for i, s := range w.stations {
		n := w.notices[i]
		switch {
		case s.effects == 0:
			w.Never++
			continue
		case s.effects > 1:
			w.Twice++
		default:
			w.Once++
		}
		if !n.closed {
			w.Open++
		}
		if n.urgency >= urgent {
			waited, urgents = waited+s.first.Sub(n.posted).Minutes(), urgents+1
		}
	}
	w.UrgentMinutes = waited / float64(max(1, urgents))
	round(&w.Minutes, &w.UrgentMinutes)
}
