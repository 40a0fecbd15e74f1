package hub

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// A watcher lives in a run's control loop, and turns what happens there into
// work for the clerk. It also stands in for the person: callers give the
// answers, and the embedded Person still takes the measurements.
type watcher struct {
	cook.Person
	run    *run
	tracer tracer

	state  execution.State
	step   *execution.Step
	cutOff bool
	// pause is the one in force. Until it is reported, pausedAt is when it began.
	pause    int64
	pausedAt *time.Duration
	elapsed  time.Duration
	// told is why the last answer was not enough.
	told string
	// asked is the number of the latest question.
	asked int
}

func (w *watcher) watch() Watch {
	return Watch{
		Person:  func(hands cook.Person) cook.Person { w.Person = hands; return w },
		Present: w.run.station.attended,
		Paused:  w.paused,
		Observe: w.observe,
		Faults:  w.run.faults,
		Waiting: func() bool {
			return w.state == execution.NeedsHuman && w.answer() == nil || w.state == execution.Paused
		},
	}
}

func (w *watcher) observe(p *cook.Progress) {
	r := w.run
	w.measure(p)
	w.tracer.follow(r, p)
	if p.CutOff && !w.cutOff {
		at := time.Now()
		w.cutOff = true
		r.post(func(d *draft) { d.hub.noteCutOff(r, at) })
	}
	// Waiting for a person is reported where it begins, and a caller records its end.
	// In a meal, though, a question can go away with the part of the dish that put it.
	withdrawn := r.sitting != nil && w.state == execution.NeedsHuman && w.answer() == nil
	if p.State != w.state && (p.State == execution.Stopping || p.State == execution.Running && (w.state == execution.Preparing || withdrawn)) {
		state := p.State
		r.post(func(d *draft) { d.move(state) })
	}
	// A pause is reported one period in, when the step is in its safe state.
	if w.pausedAt != nil && p.Elapsed > *w.pausedAt && p.State == execution.Paused {
		w.pausedAt = nil
		r.post(func(d *draft) { d.move(execution.Paused) })
	}
	w.state, w.elapsed = p.State, p.Elapsed

	if p.Step != w.step {
		w.step = p.Step
		step, log := execution.CurrentStep{Node: p.Step.Node, Op: p.Step.Op, VerifiedBy: p.Step.VerifiedBy}, encode(p.Log)
		r.post(func(d *draft) { d.log, d.change.Trace = log, encode(r.trace.Load()); d.beginStep(step) })
	}
	if e := p.Fired; e != nil {
		alert, log := Alert{Limit: e.Limit, Action: e.Action, Detail: e.Detail}, encode(p.Log)
		alert.Asked = r.ctx.Err() != nil && slices.ContainsFunc(device.Enforced(r.job.Order.Limits...), func(l device.Limit) bool {
			return l.ID == e.Limit && l.Kind == device.LimitStop
		})
		if p.Step != nil {
			alert.Node = p.Step.Node
		}
		r.post(func(d *draft) { d.log = log; d.alert(alert) })
	}
}

func (w *watcher) measure(p *cook.Progress) {
	old := w.run.gauge.Load()
	g := gauge{step: old.step, share: math.Floor(100*p.Share) / 100, heating: p.Heating}
	if p.Step != nil && (g.step == nil || g.step.Node != p.Step.Node) {
		g.step = new(*p.Step) // the executor rewrites its own when it plans again
	}
	if p.Known && !math.IsNaN(p.TempC) && !math.IsInf(p.TempC, 0) {
		g.tempC, g.known, g.estimated = math.Round(10*p.TempC)/10, true, p.Estimated
	}
	if g != *old {
		w.run.gauge.Store(new(g))
	}
}

func (w *watcher) paused(string) bool {
	pause := w.run.pause.Load()
	if pause != 0 && pause != w.pause {
		w.pausedAt = new(w.elapsed)
	}
	w.pause = pause
	return pause != 0
}

var questionKinds = map[cook.QuestionKind]string{
	cook.DoStep: DoStep, cook.CheckFood: CheckFood, cook.ClearFault: ClearFault, cook.KeepFood: KeepFood,
	cook.LoadFood: LoadFood, cook.FinishStep: FinishStep, cook.Confirm: Confirm,
}

// Ask implements cook.Person.
func (w *watcher) Ask(q cook.Question) {
	w.Person.Ask(q)
	w.asked++
	why := q.Text
	if q.Wanted != nil {
		why += " Look for: " + strings.Join(q.Wanted, "; ") + "."
	}
	why = document.Clip(strings.TrimSpace(why+" "+w.told), 300)
	question := Question{Kind: questionKinds[q.Kind], NotEnough: w.told != "", Measures: q.Measures, Steps: q.Steps, Foods: q.Foods, Lid: q.Lid, longer: q.Longer, number: w.asked}
	w.told = ""
	w.run.post(func(d *draft) { d.ask(why, question) })
}

// Tell implements cook.Person.
func (w *watcher) Tell(text string) { w.told = text }

// Answer implements cook.Person.
func (w *watcher) Answer() (cook.Answer, bool) {
	given := w.answer()
	if given == nil {
		return cook.Answer{}, false
	}
	measured, ready := w.Person.Answer()
	if w.run.job.Order.Handless {
		measured.Samples = given.Samples
	}
	return cook.Answer{Yes: given.Yes, Samples: measured.Samples}, ready
}

// answer is nil until the latest question has one.
func (w *watcher) answer() *answer {
	if a := w.run.answer.Load(); a != nil && a.question == w.asked {
		return a
	}
	return nil
}
