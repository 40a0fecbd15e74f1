package swarm

import (
	"cmp"
	"time"

	"github.com/cookwala/cookwala/internal/mission/fleet"
)

const (
	// finishing is how long the act takes, with its effect at the end. It is far
	// shorter than the lease that was renewed for it, so nobody else can begin meanwhile.
	finishing = 5 * time.Second
	// An idle robot docks below low, and stays until full. From empty to 1 takes recharge.
	low, full = 0.1, 0.9
	recharge  = 20 * time.Minute
	// memory is the recent past that load is about.
	memory = 10 * time.Minute
)

// A loss strikes a robot in the first second that it has a task in hand, from some time after midway.
type loss struct {
	after time.Duration
	// cutOff is how long it works on out of reach of the board. Zero is a robot that stops for good.
	cutOff time.Duration
}

type robot struct {
	fleet.Robot
	id    string
	speed float64
	// endurance is how long a full battery works. It reaches the board once a period, and a claim takes delay to arrive.
	endurance, period, delay time.Duration
	loss                     *loss

	dead, docked bool
	// looks is when it next reaches the board, and back when it can again, if it is cut off.
	looks, back time.Time
	// wants is the task that its claim is on the way for.
	wants *notice
	job   *job
}

// The stages of a job.
const (
	preparing = iota
	ready     // for the board's word that the task is still its own
	acting
	finished // and not yet reported
)

// A job is a task in hand, as its robot believes.
type job struct {
	*notice
	fence, stage int
	// until is the end of the stage, if time ends it.
	until, renewed time.Time
}

func (w *world) second(r *robot) {
	if r.loss != nil && r.job != nil && !w.midway.IsZero() && w.now.Sub(w.midway) >= r.loss.after {
		r.dead, r.back, r.loss = r.loss.cutOff == 0, w.now.Add(r.loss.cutOff), nil
		w.RobotsLost++
	}
	if r.dead {
		return
	}
	w.work(r)
	if w.now.Equal(r.back) {
		w.CameBack++
		r.looks = w.now
	}
	if w.now.Before(r.back) || !w.central && w.now.Before(r.looks) {
		return
	}
	r.looks = w.now.Add(r.period)
	if r.job != nil {
		w.report(r)
	}
	switch {
	case r.job != nil, r.docked:
	case r.wants != nil:
		w.claim(r, r.wants)
	case r.Charge < low:
		r.docked = true
		w.Recharges++
	case w.central:
		w.dispatch(r)
	default:
		w.bid(r)
	}
}

// work is what a robot does with or without the board.
func (w *world) work(r *robot) {
	working := 0.0
	if j := r.job; j != nil && (j.stage == preparing || j.stage == acting) {
		working = 1
		r.Charge = max(0, r.Charge-1/r.endurance.Seconds()) // a task in hand is finished on the reserve
		if !w.now.Before(j.until) {
			if j.stage++; j.stage == finished {
				w.takeEffect(j.notice)
			}
		}
	} else if r.docked {
		r.Charge += 1 / recharge.Seconds()
		r.docked = r.Charge < full
	}
	r.Load += (working - r.Load) / memory.Seconds()
}

// report is a robot's word to the board. It never doubts its own lease, so only the fence stops one that was away.
func (w *world) report(r *robot) {
	j := r.job
	if j.stage == acting || j.stage == preparing && w.now.Sub(j.renewed) < renewEvery {
		return
	}
	switch accepted := w.hear(j.notice, r.id, j.fence, j.stage == finished, w.now); {
	case !accepted:
		r.job = nil
		w.Stale++
	case j.stage == finished:
		r.job = nil
	default:
		j.renewed = w.now
		w.Renewals++
		if j.stage == ready {
			j.stage, j.until = acting, w.now.Add(finishing)
		}
	}
}

func (w *world) bid(r *robot) {
	open := w.open(w.now)
	seen := make([]fleet.Opening, len(open))
	for i, n := range open {
		seen[i] = fleet.Opening{Kind: n.kind, Urgency: n.urgency, Waited: w.now.Sub(n.posted)}
	}
	if i := r.Bid(seen, w.chance.Float64()); i >= 0 {
		r.wants, r.looks = open[i], w.now.Add(r.delay)
	}
}

// dispatch is the central schedule. Each idle robot, the fastest first, is
// given at once the most urgent task of the kind that it is best at.
func (w *world) dispatch(r *robot) {
	var best *notice
	for _, n := range w.open(w.now) {
		if fit := r.Skills[n.kind]; fit > 0 && (best == nil || cmp.Or(cmp.Compare(fit, r.Skills[best.kind]), cmp.Compare(n.urgency, best.urgency)) > 0) {
			best = n
		}
	}
	if best != nil {
		w.claim(r, best)
	}
}

func (w *world) claim(r *robot, n *notice) {
	r.wants = nil
	fence, granted := w.board.claim(n, r.id, w.now)
	if !granted {
		w.Collisions++
		return
	}
	takes := time.Duration(float64(n.length) / (r.speed * (0.5 + 0.5*r.Skills[n.kind])))
	r.job = &job{notice: n, fence: fence, until: w.now.Add(takes), renewed: w.now}
	switch s := &w.stations[n.id]; {
	case w.inspect(*s):
		r.job.stage = finished
		w.FoundDone++
	case s.begun:
		w.Restarted++
	default:
		s.begun = true
	}
}
