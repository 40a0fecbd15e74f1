package app

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/kitchen"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// missionCaller is who a Mission's runs are asked for by.
const missionCaller = "hub:missions"

func (k *missionKitchen) Start(ctx context.Context, id string, b holder.Brief, d *holder.Dish) error {
	h := k.hub
	if _, err := h.Execution(ctx, id); !denial.Is(err, denial.NotFound) {
		return err
	}
	// A request can carry allergens, but no diet and no food to avoid.
	shelf, err := h.Recipes.Shelf(ctx)
	if err != nil {
		return err
	}
	rules := h.rulesWith(b.Wish)
	if e := byHash(shelf, d.Recipe, d.Hash); e == nil || !eligible(rules, e) || k.hearing(rules, b).Dish(e.Recipe(), true) != nil {
		return holder.ErrRefused
	}
	request, err := document.Of("the request", execution.Request{
		Core: document.CoreVersion, Kind: execution.KindRequest, ID: id, Recipe: d.Recipe, RecipeHash: d.Hash, Servings: d.ServingsFor(b),
		RequestedBy: missionCaller, AllergenBlocks: b.Allergens, IdempotencyKey: id,
		Extensions: document.Extensions{"x-hub-human-present": document.Raw("true")}, // which the hub believes only in a simulation
	})
	if err != nil {
		return err
	}
	before, battery := h.battery()
	started, err := h.Start(ctx, hub.Call{Caller: access.Caller{ID: missionCaller, Role: access.Cook, Member: b.Member}, Key: id, Patient: true, Mission: autonomy.HomeMeal}, request)
	switch {
	case errors.Is(err, hub.ErrNotYet):
		return holder.ErrNotNow
	case err != nil:
		return err
	case started.State == execution.Refused:
		return holder.ErrRefused
	case before != nil:
		k.charged.Store(&charge{id, before.ID, before.Observed, battery.Pct})
	}
	return nil
}

func (k *missionKitchen) Stop(ctx context.Context, id string) error {
	_, err := k.hub.Stop(ctx, id)
	return err
}

// missionCall has no household role, so that whoever is in the kitchen can end its pause.
func missionCall() hub.Call {
	return hub.Call{Caller: access.Caller{ID: missionCaller, Role: access.Cook}, Key: rand.Text()}
}

func (k *missionKitchen) Pause(ctx context.Context, id string) error {
	_, err := k.hub.Pause(ctx, missionCall(), id)
	return unlessDenied(err)
}

// Resume never answers a question, since the status that it names is a paused one.
func (k *missionKitchen) Resume(ctx context.Context, id string) error {
	now, err := k.hub.Execution(ctx, id)
	if err == nil && now.State == execution.Paused {
		_, err = k.hub.Resume(ctx, missionCall(), id, now.Seq, true)
	}
	return unlessDenied(err)
}

func (k *missionKitchen) Run(ctx context.Context, id string) (*holder.Run, error) {
	h := k.hub
	// This comes first, so that no change falls between the two. A hub that has closed has no more news.
	_, changed, _ := h.Events(ctx, h.LastEventID())
	snapshot, err := h.Execution(ctx, id)
	if denial.Is(err, denial.NotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	status, err := snapshot.Decode()
	if err != nil {
		return nil, err
	}
	run := &holder.Run{Paused: status.State == execution.Paused, Asking: status.State == execution.NeedsHuman, Progress: progressOf(&status), Unsafe: status.HeatUnknown, Changed: changed}
	if status.Step != nil {
		run.Node, run.Op = status.Step.Node, status.Step.Op
	}
	for _, a := range status.Alerts {
		run.Alarms = append(run.Alarms, kitchen.Alarm(string(a.At), a.Limit)...)
	}
	if status.StoppedByRecall() {
		run.Alarms = append(run.Alarms, holder.Alarm{ID: "recall", Kind: living.Recall})
	}
	switch {
	case status.State == execution.Refused:
		run.Result = "aborted_safety"
	case status.State.Final() && snapshot.Log != nil:
		run.BatteryPct = k.drained(id, status.UpdatedAt)
		err = readLog(run, snapshot.Log)
	case status.State.Final():
		run.Result = "failed"
	}
	return run, err
}

// progressOf counts each step alike.
func progressOf(s *hub.Status) float64 {
	if s.Step == nil {
		return 0
	}
	done := slices.IndexFunc(s.Plan, func(planned execution.Step) bool { return planned.Node == s.Step.Node })
	return float64(100*max(done, 0)/max(len(s.Plan), 1)) / 100
}

func readLog(run *holder.Run, signed []byte) error {
	doc, err := document.Parse("the run's log", signed)
	if err != nil {
		return err
	}
	var log execution.Log
	if err := doc.Decode(&log); err != nil {
		return err
	}
	run.LogHash = doc.Hash()
	kitchen.Ended(run, &log)
	return nil
}

// A charge is a battery's, as its fact last had it before a run. A restart forgets it.
type charge struct {
	run, fact string
	at        time.Time
	pct       float64
}

// drained is nil unless the same battery has been reported again, in the run's last minute or after.
func (k *missionKitchen) drained(run string, end document.Timestamp) *float64 {
	before := k.charged.Load()
	ended, err := end.Value()
	if err != nil || before == nil || before.run != run {
		return nil
	}
	for f, b := range facet.Saying[facet.Battery](k.hub.Home.Known().Facts) {
		if f.ID == before.fact && f.Observed.After(before.at) && ended.Sub(f.Observed) <= time.Minute && b.Pct < before.pct {
			return new(before.pct - b.Pct)
		}
	}
	return nil
}
