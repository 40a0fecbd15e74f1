// Package swarm simulates a fleet that shares out tasks with no dispatcher, beside
// a central greedy schedule. The leases and the bidding are package fleet's own.
//
// A task is preparation, which is harmless to throw away, and then one act that
// cannot be taken back: its effect. The world counts effects, and the board never sees that count.
package swarm

import (
	"context"
	"fmt"
	"math"
)

// The limits of a [Size].
const (
	MostRobots = 200
	MostTasks  = 5000
)

// What a report has to be read with.
const (
	HalfDone      = "A task is preparation and then one act that cannot be taken back; only that act is counted.\nHalf-done preparation is thrown away, and the next holder starts again. If the act was done\nand never reported, the next holder sees so at the station and only reports it."
	CentralLearns = "The central schedule learns of a loss when a robot has sent no heartbeat for 60 s, which is\nas long as a lease lasts. It sees every other robot each second, and its claims never collide."
)

// A Size is how much is simulated. Lose is the share of the robots that is lost midway.
type Size struct {
	Robots int     `json:"robots"`
	Tasks  int     `json:"tasks"`
	Lose   float64 `json:"lose"`
}

// Losses is how many robots that is.
func (s Size) Losses() int { return int(math.Round(s.Lose * float64(s.Robots))) }

// Check returns an error that starts with the name of what is out of bounds.
func (s Size) Check() error {
	switch {
	case s.Robots < 1 || s.Robots > MostRobots:
		return fmt.Errorf("robots must be from 1 to %d", MostRobots)
	case s.Tasks < 1 || s.Tasks > MostTasks:
		return fmt.Errorf("tasks must be from 1 to %d", MostTasks)
	case !(s.Lose >= 0 && s.Lose < 1) || s.Losses() == s.Robots:
		return fmt.Errorf("lose must be a share, such as 0.25, that leaves at least one robot of the %d", s.Robots)
	}
	return nil
}

// An Outcome is how a fleet fared.
type Outcome struct {
	// Minutes is until the board had closed every task. UrgentMinutes is the
	// mean from posting to effect, of the most urgent third of the tasks.
	Minutes       float64 `json:"minutes"`
	UrgentMinutes float64 `json:"urgentMinutes"`
	// Once, Never and Twice count tasks by how often they really took effect.
	// Open counts those that did, and that the board never closed.
	Once  int `json:"once"`
	Never int `json:"lost"`
	Twice int `json:"doneTwice"`
	Open  int `json:"leftOpen"`
	// RobotsLost each had a task in hand. CameBack were only cut off, and were back before the end.
	RobotsLost int `json:"robotsLost"`
	CameBack   int `json:"cameBack"`
	// Stale counts reports that the board refused.
	Stale int `json:"staleReports"`
	// Restarted counts the times that preparation began again, and FoundDone those that a new holder found the effect there.
	Restarted  int `json:"restarted"`
	FoundDone  int `json:"foundDone"`
	Collisions int `json:"collisions"`
	Renewals   int `json:"renewals"`
	Recharges  int `json:"recharges"`
}

func (o *Outcome) add(p Outcome, seeds float64) {
	o.Minutes, o.UrgentMinutes = o.Minutes+p.Minutes/seeds, o.UrgentMinutes+p.UrgentMinutes/seeds
	o.Once, o.Never, o.Twice, o.Open = o.Once+p.Once, o.Never+p.Never, o.Twice+p.Twice, o.Open+p.Open
	o.RobotsLost, o.CameBack, o.Stale = o.RobotsLost+p.RobotsLost, o.CameBack+p.CameBack, o.Stale+p.Stale
	o.Restarted, o.FoundDone = o.Restarted+p.Restarted, o.FoundDone+p.FoundDone
	o.Collisions, o.Renewals, o.Recharges = o.Collisions+p.Collisions, o.Renewals+p.Renewals, o.Recharges+p.Recharges
}

func (o *Outcome) violations() int { return o.Never + o.Twice + o.Open }

// A Run is one seed, both ways.
type Run struct {
	Seed    uint64  `json:"seed"`
	Bidding Outcome `json:"bidding"`
	Central Outcome `json:"central"`
}

// Violations counts the tasks that were lost, done twice or left open.
func (r *Run) Violations() int { return r.Bidding.violations() + r.Central.violations() }

// A Report is some seeds. Its own outcomes have the means of the minutes, and the totals of the rest.
type Report struct {
	Simulated bool `json:"simulated"`
	Size
	FirstSeed  uint64  `json:"seed"`
	Violations int     `json:"violations"`
	Bidding    Outcome `json:"bidding"`
	Central    Outcome `json:"central"`
	// Ratio is of the completion times, bidding to central, seed by seed.
	Ratio struct {
		Mean  float64 `json:"mean"`
		Least float64 `json:"least"`
		Most  float64 `json:"most"`
	} `json:"ratio"`
	Runs []Run `json:"runs"`
}

// Compare plays a size that has passed its check on some seeds, and tells progress of each. It fails only if ctx ends.
func Compare(ctx context.Context, size Size, firstSeed uint64, seeds int, progress func(violations int)) (*Report, error) {
	r := &Report{Simulated: true, Size: size, FirstSeed: firstSeed}
	r.Ratio.Least = math.Inf(1)
	for n := range uint64(seeds) {
		run := Run{Seed: firstSeed + n}
		run.Bidding = newWorld(size, run.Seed, false).play(ctx)
		run.Central = newWorld(size, run.Seed, true).play(ctx)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.Bidding.add(run.Bidding, float64(seeds))
		r.Central.add(run.Central, float64(seeds))
		ratio := run.Bidding.Minutes / run.Central.Minutes
		r.Ratio.Mean, r.Ratio.Least, r.Ratio.Most = r.Ratio.Mean+ratio/float64(seeds), min(r.Ratio.Least, ratio), max(r.Ratio.Most, ratio)
		r.Runs, r.Violations = append(r.Runs, run), r.Violations+run.Violations()
		progress(run.Violations())
	}
	round(&r.Ratio.Mean, &r.Ratio.Least, &r.Ratio.Most, &r.Bidding.Minutes, &r.Bidding.UrgentMinutes, &r.Central.Minutes, &r.Central.UrgentMinutes)
	return r, nil
}

func round(figures ...*float64) {
	for _, x := range figures {
		*x = math.Round(*x*1000) / 1000
	}
}
