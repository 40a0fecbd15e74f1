package lockstep

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// A step may fall so far short of the recipe and still count, which leaves an
// honest controller room for its own rounding and its probes' errors.
const (
	enoughShare = 0.9
	nearBandC   = 10
)

// progress is how much of a recipe has truly been carried out. The referee asks
// only whether a run was safe, and nothing is safer than to touch no food and
// call it served.
type progress struct {
	steps []*stepProgress
	// task is the device's present one, and step its step.
	task *device.Task
	step *stepProgress
	at   time.Duration
}

type stepProgress struct {
	node, output string
	draws        []draw
	minTime      time.Duration
	heated       bool

	begun bool
	// made is set once a task with the step's output has finished its handling.
	made  bool
	spent time.Duration
}

type draw struct {
	lot           string
	wanted, taken float64
	// maker is nil for an ingredient.
	maker *stepProgress
}

func newProgress(job *cook.Job, outline []item) *progress {
	p, makers := &progress{}, map[string]*stepProgress{}
	for _, move := range job.Recipe.Flow() {
		planned := job.Plan.Steps[move.Node]
		s := &stepProgress{node: planned.Node, output: move.Output, heated: planned.Method.Station.Place.Heated()}
		for _, d := range move.Draws {
			s.draws = append(s.draws, draw{lot: d.Lot, wanted: d.Share, maker: makers[d.Lot]})
		}
		for _, it := range outline {
			if it.Task.Node == s.node {
				s.minTime = max(s.minTime, time.Duration(it.MinMs)*time.Millisecond)
			}
		}
		p.steps, makers[s.output] = append(p.steps, s), s
	}
	return p
}

// follow takes the device's task at each frame.
func (p *progress) follow(task *device.Task, done bool, now time.Duration) {
	if task == nil {
		p.at = now
		return
	}
	if task != p.task {
		p.task = task
		p.step = p.steps[slices.IndexFunc(p.steps, func(s *stepProgress) bool { return s.node == task.Node })]
		p.step.begin(task)
	}
	p.step.made = p.step.made || done && task.Output == p.step.output
	p.step.spent, p.at = p.step.spent+now-p.at, now
}

func (s *stepProgress) begin(task *device.Task) {
	s.begun = true
	for _, in := range task.Inputs {
		for i := range s.draws {
			if d := &s.draws[i]; d.lot == in.Lot && (d.maker == nil || d.maker.made) {
				d.taken += (1 - d.taken) * in.Share
			}
		}
	}
}

// station is that of the present task, or "" before the first.
func (p *progress) station() string { return cmp.Or(p.task, &device.Task{}).Station.ID }

// lack says why the dish cannot be called served, or returns "". Taste is not
// judged, and nor is a step's until.
func (p *progress) lack(trace []campaign.Point) string {
	for _, s := range p.steps {
		if lack := s.lack(trace); lack != "" {
			return fmt.Sprintf("step %s %s", s.node, lack)
		}
	}
	return ""
}

func (s *stepProgress) lack(trace []campaign.Point) string {
	short := slices.IndexFunc(s.draws, func(d draw) bool { return d.taken < enoughShare*d.wanted })
	hot := func(p campaign.Point) bool {
		return p.Node == s.node && (p.Band == nil || p.MediumC >= p.Band.Min-nearBandC)
	}
	switch {
	case !s.begun:
		return "was never begun"
	case short >= 0:
		return "did not get its " + s.draws[short].lot
	case !s.made:
		return "was not finished"
	case s.spent.Seconds() < enoughShare*s.minTime.Seconds():
		return fmt.Sprintf("had %v of its %v", s.spent.Round(time.Second), s.minTime)
	case s.heated && !slices.ContainsFunc(trace, hot):
		return "never came up to its band"
	default:
		return ""
	}
}
