package holder

import (
	"cmp"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/living"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

const (
	// tooLate is the delay at which, with nobody answering, a meal is given up and not cooked.
	tooLate = 2 * time.Hour
	// A delivery that is grace late is disputed, and one that is overdue is given up.
	grace   = 10 * time.Minute
	overdue = 45 * time.Minute
	// checkEvery is how often a late delivery is asked about.
	checkEvery = 5 * time.Minute
)

// cooking is how long to allow.
func (t *turn) cooking() time.Duration {
	n, _ := t.settled(wire.Duration)
	return minutes(cmp.Or(n, t.course().Minutes))
}

// startAt is the last moment to start and be on time.
func (t *turn) startAt() time.Time { return t.serveAt().Add(-t.cooking()) }

// serveAt is later than was first asked if someone has put the meal back.
func (t *turn) serveAt() time.Time { return t.brief.ServeAt.Add(minutes(t.evening().PutBack)) }

// allowDelay reports whether the meal may be as late as a start at some time
// would make it, and by which decision. Leave that a person gave includes the
// time that they took over it, and the hub's own limit counts on from there.
func (t *turn) allowDelay(start time.Time) (decision string, allowed bool) {
	late := max(start.Sub(t.startAt()), t.now().Sub(t.startAt())).Truncate(time.Minute)
	if late <= 0 {
		return "", true
	}
	var covered, given time.Duration
	for _, d := range t.Decisions {
		var n int
		if d.Class != mission.Delay || len(d.About) < 2 || d.About[1] != t.revision() {
			continue
		} else if _, err := fmt.Sscanf(d.About[0], "late-%d", &n); err != nil {
			continue
		}
		leave := minutes(float64(n))
		if q := t.Question(d.Question); q != nil {
			// A hub that was off has had no leave for that time.
			if leave += timeOf(d.At).Sub(q.At); d.Basis == mission.TimedOut {
				leave = min(leave, tooLate)
			}
			given = max(given, leave)
		}
		if leave > covered {
			decision, covered = d.ID, leave
		}
	}
	if late <= covered {
		return decision, true
	}
	n, safest := int(late.Minutes()), optionYes
	if late > tooLate {
		safest, given = optionAbort, 0
	}
	t.log(mission.EventCustom, mission.Payload{Meters: []mission.Meter{t.reading(timeBudget, mission.Forecast, document.TimestampOf(t.serveAt().Add(late)), "")}})
	d := t.decide(mission.Question{
		Class: mission.Delay, About: []string{fmt.Sprintf("late-%d/%s", n, t.revision()), t.revision(), needTime},
		Impact:  &mission.Impact{Delay: document.DurationOf(late - given)},
		Text:    say("The meal would be %d minutes late.", "ستتأخر الوجبة %d دقيقة.", n),
		Options: []mission.Option{{ID: optionYes, Text: say("Serve it late", "تقديمها متأخرة")}, giveUp},
	}, safest)
	if d == nil {
		return "", false
	}
	return d.ID, true
}

// keepTime holds the plan against the clock, and against any delivery that has yet to come.
func (t *turn) keepTime() {
	var start time.Time
	if order, courier := t.supply(); order != nil && !arrived(cmp.Or(courier, order)) {
		start = t.dealOf(cmp.Or(courier, order)).Arrives
	}
	decision, allowed := t.allowDelay(start)
	verdict := mission.Verdict{ID: needTime, Status: mission.Satisfied, By: decision}
	if decision != "" {
		verdict.Status = mission.ByFallback
	}
	if r := t.Requirement(needTime); allowed && (r.Status != verdict.Status || r.SatisfiedBy != verdict.By) {
		t.log(mission.EventCustom, mission.Payload{Verdicts: []mission.Verdict{verdict}})
	}
}

func (t *turn) getReady() { t.move(mission.Ready, mission.Payload{}) }

// receive waits for the food. If it will not come, the Mission goes back to finding some.
func (t *turn) receive() {
	c := t.course()
	if !c.needsShopping() {
		return
	}
	order, courier := t.supply()
	bringer := cmp.Or(courier, order)
	switch {
	case order == nil || t.collects() && courier == nil:
		for _, lost := range t.Contributions {
			if lost.Reached(mission.Promised) != nil && !t.Noted(abandoned+lost.ID) && (lost.About == t.shopping() && order == nil || order != nil && lost.About == order.ID) {
				t.abandon(&lost, cmp.Or(lost.Failure, mission.Failuref("conflict", "it has cancelled")))
			}
		}
		t.move(mission.Enriching, mission.Payload{Verdicts: []mission.Verdict{{ID: needGroceries, Status: mission.Unmet}}})
	case !arrived(bringer):
		t.await(order, bringer)
	case !arrived(order):
		t.step(mission.Step{Ref: order.ID, Status: mission.Fulfilled}, mission.Payload{})
	}
}

// await asks after a delivery: now and then while it is far off, when it is due, and often once it is late.
func (t *turn) await(order, bringer *mission.Contribution) {
	d := t.dealOf(bringer)
	_, last := t.asked(wire.Check, bringer.ID)
	if last.IsZero() {
		last = timeOf(bringer.Reached(mission.Promised).At)
	}
	next := last.Add(checkEvery)
	if left := d.Arrives.Sub(last); left > 0 {
		next = last.Add(min(left, max(3*checkEvery, left/2)))
	}
	switch late := last.Sub(d.Arrives); {
	case late >= grace && !t.Noted(cameLate+bringer.ID):
		t.log(mission.EventCustom, mission.Payload{Note: note("issue", cameLate+bringer.ID, say("The delivery by %s is late.", "تأخر توصيل %s.", t.NameOf(bringer.By)))})
	case late >= overdue:
		t.abandon(bringer, mission.Failuref("timeout", "it is %d minutes late", int(late.Minutes())))
	case !t.now().Before(next):
		if t.followUp(bringer, wire.Check); order.ID != bringer.ID && !arrived(order) && !arrived(t.Contribution(bringer.ID)) {
			t.followUp(order, wire.Check)
		}
	default:
		if t.keepTime(); !t.busy() {
			t.wait("delivery", next)
		}
	}
}

// commit waits for the time to start, and has the kernel look once more: there may be a recall or a new allergy by now.
func (t *turn) commit() {
	if begins := t.startAt().Add(-living.Preparation); t.now().Before(begins) {
		t.wait("time", begins)
		return
	}
	c := t.course()
	switch dish, err := t.s.Kitchen.Judge(t.ctx, t.brief, c.Recipe, c.Hash); {
	case !t.must(err):
	case dish == nil:
		t.dropPlan(note("deviation", ruledOut+c.Hash, say("The kitchen would no longer cook %s.", "لم يعد المطبخ يقبل طهي %s.", c.Name)))
	case dish.needsShopping() && !c.needsShopping():
		t.dropPlan(note("deviation", "", say("The pantry no longer has all that %s takes.", "لم يعد في المخزن كل ما يحتاجه %s.", c.Name)))
	case dish.needsShopping() && t.decide(mission.Question{
		Class: mission.RequestAssist, About: []string{cmp.Or(t.Requirement(needGroceries).SatisfiedBy, c.Key)},
		Text:    say("The pantry does not show all that %s takes. Is it all there?", "لا يُظهر المخزن كل ما يحتاجه %s. هل كله موجود؟", c.Name),
		Options: []mission.Option{{ID: optionYes, Text: say("Cook it", "طهيه")}, giveUp},
	}, optionAbort) == nil:
	default:
		t.move(mission.Committed, mission.Payload{})
	}
}
