package holder

import (
	"errors"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
)

// start hands the dish to the kitchen, which admits it like any other.
func (t *turn) start() {
	run, err := t.s.Kitchen.Run(t.ctx, runID(t.ID))
	if !t.must(err) {
		return
	}
	if run == nil {
		if t.keepTime(); t.busy() {
			return
		}
		err = t.light()
	}
	switch c := t.course(); {
	case errors.Is(err, ErrRefused):
		t.fail("aborted_safety", say("The kitchen has refused %s.", "رفض المطبخ %s.", c.Name))
	case errors.Is(err, ErrNotNow) && t.Noted("not-now"):
		t.wait("kitchen", t.now().Add(time.Minute))
	case errors.Is(err, ErrNotNow):
		if t.must(t.s.Home.Alert(t.ctx, t.ID+"/news/kitchen", t.ID, false)) {
			t.log(mission.EventCustom, mission.Payload{Note: note("issue", "not-now", say("It is time to start, but the kitchen is busy or nobody has checked in.",
				"حان وقت البدء، لكن المطبخ مشغول أو لم يسجل أحد حضوره."))})
		}
	case t.must(err):
		t.move(mission.Executing, mission.Payload{Note: note("progress", runID(t.ID), say("The kitchen has started on %s.", "بدأ المطبخ في طهي %s.", c.Name))})
	}
}

// light starts the run while nothing can be added to the log, so that it never follows a cancellation.
func (t *turn) light() error {
	t.r.writing.Lock()
	defer t.r.writing.Unlock()
	if !t.flushLocked() {
		return t.err
	}
	c := t.course()
	return t.s.Kitchen.Start(t.ctx, runID(t.ID), t.brief, &c.Dish)
}

// progressStep is how much further the cooking has to be for the log to say so.
const progressStep = 0.25

// follow writes the run back to the Mission.
func (t *turn) follow() {
	run, err := t.s.Kitchen.Run(t.ctx, runID(t.ID))
	if !t.must(err) {
		return
	}
	logged := 0.0
	if t.Execution != nil && t.Execution.Progress != nil {
		logged = *t.Execution.Progress
	}
	switch {
	case run == nil:
		t.fail("failed", say("The kitchen has no record of the cooking.", "ليس لدى المطبخ سجل للطهي."))
	case run.Result != "":
		t.finish(run)
	case run.Paused && t.State != mission.Paused:
		t.move(mission.Paused, mission.Payload{})
	case !run.Paused && t.State == mission.Paused:
		t.move(mission.Executing, mission.Payload{})
	case run.Progress >= logged+progressStep:
		t.log(mission.EventProgress, mission.Payload{Progress: &run.Progress})
	default:
		t.changed = run.Changed
		t.wait("cooking", t.now().Add(time.Minute))
	}
}

func (t *turn) finish(run *Run) {
	ended := mission.Payload{Note: note("progress", run.LogHash, say("The cooking has ended.", "انتهى الطهي."))}
	if run.KWh != nil {
		ended.Meters = []mission.Meter{t.reading(energyBudget, mission.Spend, *run.KWh, runID(t.ID)), t.reading(energyBudget, mission.Forecast, *run.KWh, runID(t.ID))}
	}
	if run.Result != "success" {
		t.log(mission.EventProgress, ended)
		t.fail(run.Result, say("The cooking did not finish. Its page says why.", "لم يكتمل الطهي. السبب في صفحته."))
		return
	}
	ended.Progress = new(1.0)
	ended.Meters = append(ended.Meters, t.reading(timeBudget, mission.Forecast, document.TimestampOf(t.readyAt(run)), runID(t.ID)))
	t.move(mission.Closing, ended)
}

// readyAt goes by the kitchen's own time, since a simulated one runs ahead of the clock.
func (t *turn) readyAt(run *Run) time.Time {
	for _, e := range t.History {
		if e.Transition != nil && e.Transition.To == string(mission.Executing) && run.Minutes != nil {
			return e.Time.Add(minutes(*run.Minutes))
		}
	}
	return t.now()
}

// ensureStopped leaves no heat behind a Mission that is over.
func (t *turn) ensureStopped() {
	if run, err := t.s.Kitchen.Run(t.ctx, runID(t.ID)); t.must(err) && run != nil && run.Result == "" {
		t.must(t.s.Kitchen.Stop(t.ctx, runID(t.ID)))
	}
}
