package holder

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/assess"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// Evening returns how far a Mission's plan has come.
func Evening(m *mission.Mission) (*living.Evening, error) {
	if m.Execution == nil {
		return living.Restore(nil)
	}
	return living.Restore(m.Execution.Living)
}

// evening is the turn's own copy. Changes to it reach the log by save.
func (t *turn) evening() *living.Evening {
	if t.tonight == nil {
		var err error
		if t.tonight, err = Evening(&t.Mission); !t.must(err) {
			t.tonight = new(living.Evening)
		}
	}
	return t.tonight
}

// save logs what has changed of the evening, and anything that goes with that.
func (t *turn) save(with mission.Payload) {
	parts, err := t.evening().Parts()
	if t.Execution != nil {
		maps.DeleteFunc(parts, func(key string, part document.Raw) bool { return bytes.Equal(part, t.Execution.Living[key]) })
	}
	if len(parts) > 0 {
		with.Living = parts
	}
	if t.must(err) && (with.Living != nil || with.Note != nil || with.Progress != nil || with.Plan != nil) {
		t.log(mission.EventProgress, with)
	}
}

func (t *turn) judge() living.Judge {
	return living.Judge{Policy: t.s.Policy, Playbooks: t.remedies}
}

// begin gives the plan its tree. Preparing takes only the time that there is.
func (t *turn) begin() {
	var before, during []living.Chore
	if slices.Contains(t.Plan.Chores, string(living.SetTable)) || t.brief.Chores == nil {
		during = append(during, living.Chore{Op: living.SetTable})
	}
	if d := t.decided(mission.RechargePlan, batteryBudget); d != nil && d.Choice == string(assess.ChargeFirst) {
		before = append(before, living.Chore{Op: living.Dock})
	} else if d != nil {
		during = append(during, living.Chore{Op: living.Dock})
	}
	plan := *t.Plan
	plan.Tree = mission.RawOf(living.Tree(min(living.Preparation, t.startAt().Sub(t.now())), before, during, t.brief.Chores))
	plan.Contingencies, plan.Monitors = t.s.Policy.Contingencies(), []mission.Watcher{
		{Who: t.Header.Holder, Signal: "the run's limits and detectors"}, {Who: t.Header.Holder, Signal: "the pantry's cold budgets", EveryS: longestSleep.Seconds()},
	}
	t.move(mission.Executing, mission.Payload{Plan: &plan})
	dangers, err := t.s.dangers()
	for i := 0; t.must(err) && i < len(dangers); i++ {
		t.heed(dangers[i])
	}
}

// liveOn is one tick of the plan: what the monitors say, what to do about it, and then the kitchen.
func (t *turn) liveOn() {
	e, run := t.evening(), t.run()
	var tree living.Node
	if !t.must(json.Unmarshal(t.Plan.Tree, &tree)) {
		return
	}
	t.monitor(run)
	t.restrain(run)
	t.heedLowerings()
	t.follow(run)
	acts, next, over := t.judge().Tick(e, &tree, t.now())
	t.dismiss()
	t.restrain(run)
	t.goOn(run)
	t.perform(acts)
	t.save(mission.Payload{})

	state, cooking := mission.Executing, run != nil && run.Result == ""
	if e.Mode() != living.Cook || cooking && run.Paused {
		state = mission.Paused
	} else if slices.ContainsFunc(e.Interruptions, func(i living.Interruption) bool { return i.Ended.IsZero() && t.s.Policy.Responses[i.Kind].Area != "" }) {
		state = mission.Degraded
	}
	switch {
	case over && !cooking && e.End == nil:
		t.move(mission.Closing, mission.Payload{})
	case over && !cooking && e.End.Result == "aborted_by_human":
		t.cancel(e.End.Result, e.End.Why)
	case over && !cooking:
		t.fail(e.End.Result, e.End.Why)
	case state != t.State:
		t.move(state, mission.Payload{})
	}
	if !next.IsZero() {
		t.remind("chores", next)
	}
}

// dismiss ends the calls for tasks that have ceased to be wanted.
func (t *turn) dismiss() {
	for i := range t.evening().Tasks {
		if task := &t.evening().Tasks[i]; task.Status == living.Lapsed && task.Calls > 0 && t.must(t.s.Home.Unalert(t.ctx, t.ID+"/ask/"+task.ID+"/")) {
			task.Calls = 0
		}
	}
}

func (t *turn) awaitNews() {
	reason := "chores"
	switch run := t.run(); {
	case run != nil && run.Asking:
		reason = "run_answer"
	case run != nil && run.Result == "":
		reason = "cooking"
	case t.changed != nil: // it has ended since this turn looked
		t.moved = true
		return
	case t.OpenQuestion() != nil:
		reason = "answer"
	case t.rest.For == "kitchen" || t.rest.For == "time":
		reason = t.rest.For
	}
	t.wait(reason, t.now().Add(time.Hour))
}

// The monitors speak as devices do.
var kernel, coldWatch = living.Party{ID: "the kernel", Robot: true}, living.Party{ID: "the pantry", Robot: true}

// monitor turns what the kitchen and the pantry know into signals, and says when those are over.
func (t *turn) monitor(run *Run) {
	e := t.evening()
	if run != nil {
		for _, a := range run.Alarms {
			if ref := "alarm:" + t.runID() + ":" + a.ID; !t.Noted(ref) {
				t.heed(living.News{Signal: living.Signal{Kind: a.Kind}, By: kernel})
				t.save(mission.Payload{Note: note("issue", ref, say("That was the kitchen's own report.", "كان هذا بلاغًا من المطبخ نفسه."))})
			}
		}
	}
	warm := t.s.Home.Warming()
	for _, food := range warm {
		if t.s.firstAtWork(t.ID) && food.Spoiled && t.must(t.s.Home.Discard(t.ctx, food.ID)) {
			t.perform(t.judge().Spoil(e, food.ID, food.Name, t.now()))
		} else if t.s.firstAtWork(t.ID) && !t.Noted("cold:"+food.ID) {
			t.heed(living.News{Signal: living.Signal{Kind: living.LeftOut, Subject: food.ID}, By: coldWatch, Name: food.Name})
		}
	}
	for n, i := range e.Interruptions {
		over := false
		switch {
		case !i.Ended.IsZero():
		case i.Elsewhere: // if its Mission has gone without seeing it through, its chores fall to this one
			e.Interruptions[n].Elsewhere, over = t.s.handled(&i)
		case i.By == kernel.ID: // a person has cleared its latch, or the run has ended
			over = t.s.Policy.Responses[i.Kind].Clears && (run == nil || !run.Asking && t.now().Sub(i.Began) >= time.Second)
		case i.By == coldWatch.ID:
			over = !slices.ContainsFunc(warm, func(food Perishable) bool { return food.ID == i.Subject })
		}
		if over {
			t.heed(living.News{Signal: living.Signal{Kind: i.Kind, Subject: i.Subject, Over: true}, By: living.Party{Adult: true}})
		}
	}
}

func (t *turn) heed(n living.News) {
	if acts, err := t.judge().Hear(t.evening(), n, t.now()); t.must(err) {
		t.perform(acts)
	}
}

// perform does what a plan asks, and then logs it. Each can be done twice with no harm.
func (t *turn) perform(acts []living.Act) {
	for _, a := range acts {
		key, kind := t.ID+"/"+a.Do+"/"+a.Ref, "progress"
		decision := mission.Decision{Basis: mission.OwnRight, Choice: a.Do, About: []string{a.Ref}}
		switch a.Do {
		case living.Interrupt:
			kind = "interruption"
		case living.Remind:
			t.must(t.s.Home.Alert(t.ctx, key, t.ID, false))
		case living.Call:
			t.must(t.s.Home.Alert(t.ctx, t.ID+"/ask/"+a.Ref, t.ID, true))
		case living.Emergency:
			if kind = "issue"; t.summon(key, &a) {
				decision.Class = mission.ContactEmergency
			}
		case living.Refuse:
			if t.decided(mission.Custom, a.Ref) != nil {
				continue
			}
			decision.Class, decision.Basis, decision.Options = mission.Custom, mission.KernelVeto, []string{a.Subject}
			t.must(t.s.Home.Alert(t.ctx, key, t.ID, false))
		case living.Discard:
			decision.Class, decision.Basis = mission.DiscardFood, mission.KernelVeto
			if c := t.course(); a.Recalled && !t.Noted(ruledOut+c.Hash) {
				t.save(mission.Payload{Note: note("deviation", ruledOut+c.Hash, say("%s is not tried again.", "لن يُجرَّب %s مرة أخرى.", c.Name))})
			}
		case living.Shelve:
			a.Ref = "cold:" + a.Subject // the pantry may have nowhere to put it, and it is not asked for twice
			t.must(t.s.Home.PutBack(t.ctx, a.Subject))
		case living.Mend:
			decision.Class, decision.Choice, decision.Impact = mission.AcceptDeviation, a.Subject, &mission.Impact{Quality: "minor", IdentityPreserved: new(true)}
		case living.Adapt:
			t.adapt(a)
			continue
		}
		if decision.Class != "" {
			t.record(decision, a.Words, mission.Payload{})
		} else {
			t.save(mission.Payload{Note: note(kind, a.Ref, a.Words)})
		}
	}
}

func (t *turn) adapt(a living.Act) {
	impact := &mission.Impact{Quality: "none", IdentityPreserved: new(true)}
	t.log(mission.EventCustom, mission.Payload{Degradation: &mission.Degradation{
		ID: "g-" + a.Ref, Area: a.Response.Area, Subject: a.Subject, Severity: "moderate", Since: document.TimestampOf(t.now()),
	}})
	decision := t.record(mission.Decision{Class: mission.AcceptDeviation, Basis: mission.OwnRight, About: []string{"a-" + a.Ref}, Choice: a.Response.Strategy, Impact: impact}, a.Words, mission.Payload{})
	t.log(mission.EventCustom, mission.Payload{Adaptation: &mission.Adaptation{
		ID: "a-" + a.Ref, For: []string{"g-" + a.Ref}, Strategy: a.Response.Strategy, By: t.Header.Holder, ApprovedBy: decision, Status: "active",
		Deviation: &mission.Deviation{IdentityPreserved: impact.IdentityPreserved, Quality: impact.Quality}, Safety: "unchanged",
	}})
}
