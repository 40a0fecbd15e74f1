package holder

import (
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/assess"
	"github.com/cookwala/cookwala/internal/mission/wire"
	"github.com/shopspring/decimal"
)

// calibration scores every estimate of the dish that was cooked, wherever the truth was measured.
func (t *turn) calibration() (scores []mission.Score) {
	run := t.run()
	if run == nil || run.Result != "success" || t.evening().Interruptions != nil { // nobody was asked to foresee those
		return nil
	}
	actuals := map[string]*float64{wire.Duration: run.Minutes, wire.RobotEnergy: run.BatteryPct}
	key := t.course().Key
	for _, a := range t.Assessments {
		if e, isNumber := assess.Read(&a); isNumber && a.Subject == key && actuals[a.Topic] != nil {
			scores = append(scores, assess.Score(e, *actuals[a.Topic]))
		}
	}
	return scores
}

// collectReceipts has each party that has done any work sign its entry, and gives it its own events. Each is asked once.
func (t *turn) collectReceipts() {
	for _, entry := range t.Participants() {
		if times, _ := t.asked(wire.Close, entry.Who); times > 0 || entry.Contributions == nil || t.busy() {
			continue
		}
		t.ask(errand{
			role: t.roleOf(entry.Who), task: wire.Close, about: entry.Who,
			view: func(*Provider) (any, error) { return t.closeView(entry) },
			take: func(*Provider) *mission.Failure { return nil },
		}, entry.Who)
	}
}

func (t *turn) closeView(entry mission.Participant) (any, error) {
	v := wire.CloseView{Entry: entry, Events: []document.Raw{}}
	for _, score := range t.calibration() {
		if score.By == entry.Who && len(v.Scores) < 50 {
			v.Scores = append(v.Scores, score)
		}
	}
	rows, err := t.s.Store.MissionRows(t.ctx, t.ID)
	for i, row := range rows {
		if i < len(t.History) && t.History[i].Actor == entry.Who && len(v.Events) < 200 {
			v.Events = append(v.Events, row.Event)
		}
	}
	return v, err
}

func (t *turn) close() {
	outcome := mission.Outcome{Result: "success", Why: say("The meal was cooked.", "طُهيت الوجبة.")}
	if t.Outcome != nil {
		outcome = *t.Outcome
	} else if e := t.evening(); e.Condemned {
		outcome = mission.Outcome{Result: "partial", Why: say("The meal was served, and then found unfit to eat.", "قُدمت الوجبة ثم تبيّن أنها غير صالحة للأكل.")}
	} else if e.Dish.ETA.After(t.serveAt().Add(grace)) || t.Adaptations != nil || slices.ContainsFunc(t.Decisions, mission.Decision.Degrades) {
		outcome = mission.Outcome{Result: "success_degraded", Why: say("The meal was cooked, but not quite as asked.", "طُهيت الوجبة، لكن ليس تمامًا كما طُلبت.")}
	}
	if left := t.evening().LeftPct; left != nil {
		outcome.ConsumedPct = new(100 - *left)
	}
	_, cost := t.Budget(CostBudget)
	outcome.CostActual = new(t.money(cost.Spent))
	for _, r := range t.Requirements {
		if r.IsMet() {
			outcome.RequirementsMet = append(outcome.RequirementsMet, r.ID)
		} else if r.Status == mission.Dropped {
			outcome.RequirementsDropped = append(outcome.RequirementsDropped, r.ID)
		}
	}
	if t.State == mission.Closing {
		t.move(mission.Closed, mission.Payload{})
	}
	_, energy := t.Budget(energyBudget)
	nothingMore := []mission.Meter{t.reading(CostBudget, mission.Forecast, t.money(decimal.Zero), ""), t.reading(energyBudget, mission.Forecast, energy.Spent.InexactFloat64(), "")}
	t.log(mission.EventClosed, mission.Payload{Outcome: &outcome, Meters: nothingMore, Closure: &mission.Closure{Calibration: t.calibration()}})
}

// shelveFile keeps what a closed Mission has taught. A party whose work the kernel vetoed gets the lowest rating.
func (t *turn) shelveFile() {
	f := *t.r.file
	f.Ending = &ending{Summary: summaryOf(t.Projection), At: timeOf(t.Closure.ClosedAt), Scores: t.Closure.Calibration, Meal: t.meal()}
	for _, p := range t.Closure.Participants {
		entry := mission.Participant{Who: p.Who, Final: p.Final}
		if slices.ContainsFunc(t.Decisions, func(d mission.Decision) bool {
			return d.Basis == mission.KernelVeto && slices.ContainsFunc(d.About, func(id string) bool { return slices.Contains(p.Contributions, id) })
		}) {
			entry.Rating = 1
		}
		f.Ending.Participants = append(f.Ending.Participants, entry)
	}
	t.ended = t.must(t.s.Home.Unalert(t.ctx, t.ID+"/ask/")) && t.must(t.s.put(t.ctx, kindFile, f.ID, f))
}
