package holder

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/playbook"
)

// run returns the present try at cooking, or nil if it has not been started.
func (t *turn) run() *Run {
	run, err := t.s.Kitchen.Run(t.ctx, t.runID())
	if t.must(err); t.changed == nil && run != nil && run.Result == "" { // from the first look, so that no change falls between two
		t.changed = run.Changed
	}
	return run
}

func (t *turn) runID() string { return runID(t.ID, t.evening().Dish.Try) }

// heeding is how long a kitchen has to come to rest when someone is in danger, before it is stopped.
const heeding = 10 * time.Second

// restrain pauses or stops the kitchen if the plan wants that. It waits for no disk.
func (t *turn) restrain(run *Run) {
	e := t.evening()
	if run == nil || run.Result != "" {
		return
	}
	switch mode := e.Mode(); {
	case mode == living.Stop:
		t.must(t.s.Kitchen.Stop(t.ctx, t.runID()))
	case mode == living.Cook, run.Paused, run.Asking: // one that is asking cannot be paused, and its heat goes off by itself
		e.Dish.Asked = time.Time{}
	case !e.Dish.Asked.IsZero() && e.Ceiling() < living.Goals && !t.now().Before(e.Dish.Asked.Add(heeding)):
		t.must(t.s.Kitchen.Stop(t.ctx, t.runID()))
		e.Lose("cw.incident.equipment_failure")
		t.perform([]living.Act{{Do: living.Discard, Ref: t.runID(), Words: say("The kitchen did not pause, so it is stopped.", "لم يتوقف المطبخ مؤقتًا، فأُوقف تمامًا.")}})
	default:
		t.must(t.s.Kitchen.Pause(t.ctx, t.runID()))
		if e.Dish.Asked.IsZero() {
			e.Dish.Asked = t.now()
		}
		if e.Dish.Paused.IsZero() {
			e.Dish.Paused = t.now()
		}
		t.remind("cooking", t.now().Add(time.Second))
	}
}

// goOn ends a pause that the plan has made, and no other.
func (t *turn) goOn(run *Run) {
	d := &t.evening().Dish
	switch {
	case d.Paused.IsZero() || t.evening().Mode() != living.Cook:
	case run != nil && run.Result == "" && !run.Paused && t.now().Before(d.Paused.Add(heeding)): // it may be about to take effect
		t.remind("cooking", t.now().Add(time.Second))
	case run == nil || !run.Paused || t.must(t.s.Kitchen.Resume(t.ctx, t.runID())):
		d.Began, d.Paused = d.Began.Add(t.now().Sub(d.Paused)), time.Time{}
	}
}

// start hands the dish to the kitchen when it is due, which admits it like any other.
func (t *turn) start() {
	e, c := t.evening(), t.course()
	switch {
	case e.Dish.State != living.Waiting || !e.Dish.Due || e.Mode() != living.Cook || t.OpenQuestion() != nil:
		return
	case t.now().Before(t.startAt()) && e.Dish.Try == 0:
		t.remind("time", t.startAt())
		return
	case e.Dish.Try == 0:
		if t.keepTime(); t.busy() {
			return
		}
	}
	judged, err := t.s.Kitchen.Judge(t.ctx, t.brief, c.Recipe, c.Hash) // while its device is still free
	if !t.must(err) {
		return
	}
	switch err := t.light(); {
	case errors.Is(err, ErrRefused):
		e.Lose("cw.incident.refused")
		t.save(mission.Payload{Note: note("deviation", ruledOut+c.Hash, say("The kitchen has refused %s.", "رفض المطبخ %s.", c.Name))})
	case errors.Is(err, ErrNotNow) && t.Noted("not-now"):
		t.remind("kitchen", t.now().Add(time.Minute))
	case errors.Is(err, ErrNotNow):
		if t.must(t.s.Home.Alert(t.ctx, t.ID+"/news/kitchen", t.ID, false)) {
			t.log(mission.EventCustom, mission.Payload{Note: note("issue", "not-now", say("It is time to start, but the kitchen is busy or nobody has checked in.",
				"حان وقت البدء، لكن المطبخ مشغول أو لم يسجل أحد حضوره."))})
		}
	case t.must(err):
		t.takeStock(judged)
		t.follow(t.run())
	}
}

// light starts the run while nothing can be added to the log, so that it never follows a cancellation or a signal.
func (t *turn) light() error {
	t.r.writing.Lock()
	defer t.r.writing.Unlock()
	if !t.flushLocked() {
		return t.err
	}
	c := t.course()
	return t.s.Kitchen.Start(t.ctx, t.runID(), t.brief, &c.Dish)
}

// newsworthy is how far the time of serving has to move for the log to say so.
const newsworthy = 3 * time.Minute

// follow writes the run back to the Mission.
func (t *turn) follow(run *Run) {
	d, c := &t.evening().Dish, t.course()
	if run != nil && d.State == living.Waiting {
		d.State, d.Began, d.ETA, d.Minutes = living.Cooking, t.now(), t.now().Add(minutes(c.Minutes)), c.Minutes
		t.save(mission.Payload{Note: note("progress", t.runID(), say("The kitchen has started on %s.", "بدأ المطبخ في طهي %s.", c.Name))})
	}
	logged := 0.0
	if t.Execution != nil && t.Execution.Progress != nil {
		logged = *t.Execution.Progress
	}
	switch {
	case run == nil:
	case run.Result != "":
		t.finish(run)
	case d.State == living.Cooking && run.Progress != logged:
		var expected []float64
		for _, s := range c.Steps {
			expected = append(expected, s.Minutes)
		}
		news := mission.Payload{Progress: &run.Progress}
		if eta := d.Reckon(expected, int(run.Progress*float64(len(expected))+0.5), t.now()); eta.Sub(d.ETA).Abs() >= newsworthy {
			d.ETA, news.Meters = eta, []mission.Meter{t.reading(timeBudget, mission.Forecast, document.TimestampOf(eta), t.runID())}
		}
		t.save(news)
	}
}

// finish takes the end of a run, once.
func (t *turn) finish(run *Run) {
	e, ref := t.evening(), "ended:"+t.runID()+":"+run.LogHash
	if t.Noted(ref) {
		return
	}
	ended := mission.Payload{Note: note("progress", ref, say("The cooking has ended.", "انتهى الطهي."))}
	if run.KWh != nil {
		ended.Meters = []mission.Meter{t.reading(energyBudget, mission.Spend, *run.KWh, t.runID())}
	}
	unfinished := say("The cooking did not finish. Its page says why.", "لم يكتمل الطهي. السبب في صفحته.")
	switch {
	case e.Dish.State != living.Cooking || e.End != nil:
	case run.Result == "success":
		ready := t.now()
		if run.Minutes != nil && e.Dish.Began.Add(minutes(*run.Minutes)).After(ready) && !t.s.Manual { // a simulated kitchen runs ahead of the clock
			ready = e.Dish.Began.Add(minutes(*run.Minutes))
		}
		e.Dish.State, e.Dish.ETA, ended.Progress = living.Ready, ready, new(1.0)
		ended.Meters = append(ended.Meters, t.reading(timeBudget, mission.Forecast, document.TimestampOf(ready), t.runID()))
	case run.Result == "aborted_by_human" || run.Unsafe || t.s.Policy.Timid: // these are never tried again
		e.Finish(run.Result, unfinished, t.now())
	case run.Incident == "" && run.Progress == 0 && (t.Execution.Progress == nil || *t.Execution.Progress == 0):
		e.Finish("failed", say("The cooking did not get past its first step, as when nobody confirms it.", "لم يتجاوز الطهي خطوته الأولى، كما يحدث حين لا يؤكده أحد."), t.now())
	default:
		e.Lose(cmp.Or(run.Incident, "cw.incident.equipment_failure"))
		t.perform([]living.Act{{Do: living.Discard, Ref: t.runID(), Words: unfinished}})
	}
	t.save(ended)
}

// mostTries is the threshold at which an evening has failed.
const mostTries = 3

// recover finds what to cook once a dish is lost. Heat comes back only on a person's word.
func (t *turn) recover() {
	e, c := t.evening(), t.course()
	if run := t.run(); e.Dish.State != living.Lost || e.End != nil || run != nil && run.Result == "" || t.OpenQuestion() != nil ||
		slices.ContainsFunc(e.Interruptions, func(i living.Interruption) bool { return i.Ended.IsZero() && i.Kitchen != living.Cook }) {
		return
	}
	dish, way := t.remedy(&c)
	if e.Dish.Try+1 >= mostTries || dish == nil || t.s.Policy.Timid {
		e.Finish("failed", say("%s is lost, and there is nothing more to try.", "تلف %s، ولم يبق ما يُجرَّب.", c.Name), t.now())
		t.save(mission.Payload{})
		return
	}
	class := mission.Salvage
	if dish.Hash != c.Hash {
		class = mission.ChangeDish
	}
	about := []string{t.runID() + " " + dish.Hash, needDish}
	if way.Playbook != "" {
		about = append(about, way.Playbook+"#"+way.ID)
	}
	d := t.decided(class, about[0])
	if d == nil {
		q := t.Ask(mission.Question{
			ID: t.nextQuestion(), Class: class, About: about,
			Text:    say("%s is lost. %s can be made from the pantry in about %.0f minutes.", "تلف %s. ويمكن صنع %s من المخزن في نحو %.0f دقيقة.", c.Name, dish.Name, dish.Minutes),
			Options: []mission.Option{{ID: optionYes, Text: say("Cook %s", "طهي %s", dish.Name)}, giveUp},
		}, optionAbort, t.now())
		q.Default = optionAbort
		t.put(q)
		return
	}
	plan := *t.Plan
	c.Dish, c.Key = *dish, "dish-"+t.secret("dish", len(t.History))[:12]
	plan.Recipes, plan.Detail = []mission.PlannedRecipe{{Recipe: c.Recipe, Hash: c.Hash, Servings: c.ServingsFor(t.brief), Name: c.Name}}, mission.RawOf(c)
	again := mission.Payload{Plan: &plan, Note: t.lesson(dish)}
	if class == mission.ChangeDish {
		again.Verdicts = []mission.Verdict{{ID: needDish, Status: mission.ByFallback, By: d.ID}}
	}
	e.CookAgain()
	t.save(again)
}

// remedy takes the playbook's first option that the pantry allows: the same dish again, or another.
func (t *turn) remedy(c *course) (*Dish, playbook.Option) {
	e := t.evening()
	usable := func(d *Dish) bool { return t.fits(d) && !d.needsShopping() }
	for _, o := range append(t.remedies(e.Dish.Incident, playbook.Facts{}), playbook.Option{Kind: playbook.Restart}, playbook.Option{Kind: playbook.Switch}) {
		switch o.Kind {
		case playbook.Restart:
			if same, err := t.s.Kitchen.Judge(t.ctx, t.brief, c.Recipe, c.Hash); t.must(err) && usable(same) {
				return same, o
			}
		case playbook.Switch:
			others := t.dishes()
			if i := slices.IndexFunc(others, func(d *Dish) bool { return usable(d) && d.Hash != c.Hash }); i >= 0 {
				return others[i], o
			}
		}
	}
	return nil, playbook.Option{}
}

// ensureStopped leaves no heat behind a Mission that is over.
func (t *turn) ensureStopped() {
	if run := t.run(); run != nil && run.Result == "" {
		t.must(t.s.Kitchen.Stop(t.ctx, t.runID()))
	}
}
