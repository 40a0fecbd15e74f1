package holder

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// How long the hub goes on trying to reach a provider.
const (
	cancelFor    = 24 * time.Hour
	disputeTries = 3
)

// followUp asks about work that was accepted, and takes whatever steps come back. It
// tells nothing of the home, and so no budget of releases can hold up a cancellation.
func (t *turn) followUp(c *mission.Contribution, task wire.Task) {
	t.ask(errand{
		role: c.Role, task: task, about: c.ID,
		view: func(*Provider) (any, error) { return workOf(c), nil },
		take: func(*Provider) *mission.Failure { return nil },
	}, c.By)
}

// due reports whether it is time to ask again. The waits double from a minute to an hour.
func (t *turn) due(task wire.Task, about string) bool {
	times, last := t.asked(task, about)
	next := last.Add(min(time.Hour, time.Minute<<min(6, max(0, times-1))))
	if t.now().Before(next) {
		t.remind("provider", next)
	}
	return !t.now().Before(next)
}

// compensate undoes whatever the plan no longer counts on. A cancellation that
// cannot be sent stays in the log as work outstanding, and so outlives a restart.
func (t *turn) compensate() {
	order, courier := t.supply()
	for _, c := range t.Contributions {
		counted := order != nil && c.ID == order.ID || courier != nil && c.ID == courier.ID
		switch {
		case t.busy():
			return
		case counted:
		case c.Status == mission.Offered:
			t.step(mission.Step{Ref: c.ID, Status: mission.Rejected}, mission.Payload{})
		case c.Outstanding():
			t.undo(&c)
		}
	}
}

func (t *turn) undo(c *mission.Contribution) {
	since := slices.IndexFunc(t.History, func(e *mission.Event) bool {
		v, m := e.Payload.View, e.Payload.Miss
		return v != nil && v.Task == string(wire.Cancel) && v.About == c.ID || m != nil && m.Task == string(wire.Cancel) && m.About == c.ID
	})
	release := mission.Step{Ref: c.ID, Status: mission.Superseded}
	if c.Status == mission.Accepted {
		release.Status = mission.Withdrawn
	}
	switch sent := slices.ContainsFunc(t.Views, func(v mission.View) bool { return v.Task == string(wire.Commit) && v.About == c.ID }); {
	case !sent && c.Status == mission.Accepted:
		t.step(release, mission.Payload{})
	case since >= 0 && t.now().Sub(t.History[since].Time) >= cancelFor:
		release.Failure = mission.Failuref("timeout", "it never confirmed the cancellation")
		if t.must(t.s.Home.Alert(t.ctx, t.ID+"/news/"+c.ID, t.ID, false)) {
			t.step(release, mission.Payload{Note: note("issue", "", say("%s has not confirmed the cancellation in a day. Ask it whether anything is owed.",
				"لم يؤكد %s الإلغاء خلال يوم. اسأله إن كان له مستحقات.", t.NameOf(c.By)))})
		}
	case t.due(wire.Cancel, c.ID):
		t.followUp(c, wire.Cancel)
	}
}

func arrived(c *mission.Contribution) bool {
	return c != nil && (c.Status == mission.Fulfilled || c.Status == mission.PartlyFulfilled)
}

// book settles the money and the pantry for work that has ended. What was
// committed is released in the same event that spends it.
func (t *turn) book() {
	for _, c := range t.Contributions {
		if c.IdempotencyKey == "" || c.Outstanding() || slices.ContainsFunc(t.Meters, func(m mission.Meter) bool { return m.Ref == c.ID && m.Kind == mission.Release }) {
			continue
		}
		_, cost := t.Budget(CostBudget)
		d := t.dealOf(&c)
		forecast := cost.Spent.Add(cost.Committed)
		readings := []mission.Meter{t.reading(CostBudget, mission.Release, d.Price, c.ID)}
		if arrived(&c) {
			readings = append(readings, t.reading(CostBudget, mission.Spend, d.Price, c.ID))
		} else {
			forecast = forecast.Sub(d.price())
		}
		// Of an order that came in part, nobody has said which part.
		goods := &c
		if c.Role == wire.Courier {
			goods = t.Contribution(c.About)
		} else if !atTheDoor(&c) {
			goods = nil
		}
		if c.Status == mission.Fulfilled && goods != nil && slices.Contains([]mission.Status{mission.Promised, mission.InProgress, mission.Fulfilled}, goods.Status) && !t.must(t.s.Home.Shelve(t.ctx, t.ID+"/"+goods.ID, t.dealOf(goods).Items)) {
			return
		}
		t.log(mission.EventCustom, mission.Payload{Meters: append(readings, t.reading(CostBudget, mission.Forecast, t.money(forecast), c.ID))})
		// Only what has been paid can be claimed back.
		if arrived(&c) && d.Fee != nil && t.Noted(cameLate+c.ID) && strings.Trim(d.Fee.Amount, "0.") != "" {
			t.dispute("", mission.Dispute{Provider: c.By, About: c.ID, Reason: "late", Claim: *d.Fee})
		}
	}
}

// atTheDoor reports whether a grocer brings its order itself.
func atTheDoor(order *mission.Contribution) bool { return strings.HasSuffix(order.About, "/deliver") }

func (t *turn) dispute(by string, d mission.Dispute) {
	d.ID = fmt.Sprintf("dispute-%d", len(t.Disputes)+1)
	t.logAs(by, mission.EventCustom, mission.Payload{Dispute: &d})
}

// pending reports whether a dispute is still to be put to its provider.
func (t *turn) pending(d mission.Dispute) bool {
	times, _ := t.asked(wire.Settle, d.ID)
	return d.Ruling == nil && times < disputeTries
}

func (t *turn) pursueDisputes() {
	for _, d := range t.Disputes {
		if t.busy() || !t.pending(d) || !t.due(wire.Settle, d.ID) {
			continue
		}
		t.ask(errand{
			role: t.roleOf(d.Provider), task: wire.Settle, about: d.ID,
			view: func(*Provider) (any, error) { return d, nil },
			take: func(*Provider) *mission.Failure { return nil },
		}, d.Provider)
	}
}

func (t *turn) roleOf(provider string) string {
	for _, s := range t.Routing.Providers {
		if slices.ContainsFunc(s.Candidates, func(c mission.Candidate) bool { return c.Provider == provider }) {
			return s.Role
		}
	}
	return ""
}

func (t *turn) awaitSettlement() {
	if t.Unsettled() != nil || slices.ContainsFunc(t.Disputes, t.pending) {
		t.wait("provider", t.now().Add(time.Hour))
	}
}

// settleIfCold talks to providers only while nothing is cooking or amiss, since a silent one holds up a turn.
func (t *turn) settleIfCold() {
	if e := t.evening(); e.Dish.State == living.Ready && e.Ceiling() == living.Goals {
		t.compensate()
		t.pursueDisputes()
	}
}
