package holder

import (
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
)

// The options that questions have.
const (
	optionYes     = "yes"
	optionCheaper = "cheaper_mode"
	optionAbort   = "abort"
)

var giveUp = mission.Option{ID: optionAbort, Text: say("Cancel the meal", "إلغاء الوجبة")}

// record logs a decision, and returns its id. It is the holder's unless it says otherwise.
func (t *turn) record(d mission.Decision, why document.LangMap, with mission.Payload) string {
	d.ID = t.nextDecision()
	if d.By == "" {
		d.By = t.Header.Holder
	}
	d.At, d.Rationale, d.Why, with.Decision = document.TimestampOf(t.now()), why["en"], why, &d
	t.logAs(d.By, d.Event(), with)
	return d.ID
}

func (t *turn) nextDecision() string {
	return freeID("d", len(t.Decisions), func(id string) bool { return t.Decision(id) != nil })
}

// decided returns the last decision of a class about something, or nil.
func (t *turn) decided(class mission.Class, about string) *mission.Decision {
	for i, d := range slices.Backward(t.Decisions) {
		if d.Class == class && slices.Contains(d.About, about) {
			return &t.Decisions[i]
		}
	}
	return nil
}

// decide returns the decision on a question, which is known by the first thing
// that it is about. The holder takes the first option if it has the right to.
// Otherwise a person is asked, and until they answer there is none.
func (t *turn) decide(q mission.Question, safest string) *mission.Decision {
	if d := t.decided(q.Class, q.About[0]); d != nil {
		return d
	}
	if right := t.RightFor(q.Class); right.DeciderOf(q.Impact) == mission.ByHolder {
		return t.Decision(t.record(mission.Decision{
			Class: q.Class, Basis: mission.OwnRight, About: q.About, Options: optionsOf(&q), Choice: q.Options[0].ID, Impact: q.Impact,
		}, say("%s That is for the hub to decide.", "%s وهذا من صلاحيات المركز.", q.Text), mission.Payload{}))
	}
	q.ID = t.nextQuestion()
	t.put(t.Ask(q, safest, t.now()))
	return nil
}

func (t *turn) nextQuestion() string { return fmt.Sprintf("q-%d", len(t.Questions)+1) }

// put alerts before it logs, so that no crash leaves a question that nobody has heard of.
func (t *turn) put(q mission.Question) {
	if t.must(t.s.Home.Alert(t.ctx, t.ID+"/ask/"+q.ID+"/"+q.To, t.ID, true)) {
		t.log(mission.EventEscalated, mission.Payload{Question: &q})
	}
}

func optionsOf(q *mission.Question) (ids []string) {
	for _, o := range q.Options {
		ids = append(ids, o.ID)
	}
	return ids
}

// answer logs the decision on a question. To give up is to end the Mission.
func (t *turn) answer(q *mission.Question, by, choice string) {
	d := mission.Decision{Class: q.Class, By: by, Basis: mission.Human, About: q.About, Options: optionsOf(q), Choice: choice, Impact: q.Impact, Question: q.ID}
	chosen := document.LangMap{"en": choice}
	if i := slices.Index(d.Options, choice); i >= 0 {
		chosen = q.Options[i].Text
	}
	why, result := say("%s The answer: %s.", "%s الجواب: %s.", q.Text, chosen), "aborted_by_human"
	if by == "" {
		d.Basis, why, result = mission.TimedOut, say("%s Nobody answered in time, so: %s.", "%s لم يُجب أحد في الوقت، فكان القرار: %s.", q.Text, chosen), "cancelled"
	}
	if t.record(d, why, mission.Payload{}); choice == optionAbort {
		t.cancel(result, why)
	}
	if t.err == nil {
		t.must(t.s.Home.Unalert(t.ctx, t.ID+"/ask/"+q.ID+"/"))
	}
}

func (t *turn) cancel(result string, why document.LangMap) {
	if t.State == mission.Executing || t.State == mission.Degraded {
		t.move(mission.Paused, mission.Payload{})
	}
	t.move(mission.Cancelled, mission.Payload{Outcome: &mission.Outcome{Result: result, Why: why}})
}

// pressQuestion takes one that is overdue up the ladder, or to its default.
func (t *turn) pressQuestion() {
	q := t.OpenQuestion()
	if q == nil {
		return
	} else if t.now().Before(q.Until) {
		t.remind("answer", q.Until)
	} else if next, climbs := t.Escalate(*q, t.now()); climbs {
		t.put(next)
	} else {
		t.answer(q, "", q.Default)
	}
}

func (t *turn) awaitAnswer() {
	if q := t.OpenQuestion(); q != nil {
		t.wait("answer", q.Until)
	}
}

// heedThresholds tells the home of each one that says to. Those that call for an
// approval or a fallback are heeded where the money or the charge is about to go.
func (t *turn) heedThresholds() {
	names := map[string]document.LangMap{"cost": say("cost", "التكلفة"), "time": say("delay", "التأخير"), "energy": say("energy", "الطاقة")}
	for _, b := range t.Budgets {
		if b.Status == nil || t.State.IsFinal() {
			continue
		}
		ref := "threshold:" + b.ID
		notifies := slices.ContainsFunc(b.Status.Fired, func(i int) bool { return b.Thresholds[i].Action == "notify" })
		if notifies && !t.Noted(ref) && t.must(t.s.Home.Alert(t.ctx, t.ID+"/news/"+b.ID, t.ID, false)) {
			t.log(mission.EventCustom, mission.Payload{Note: note("issue", ref,
				say("The %s is forecast at %.0f%% of its limit.", "المتوقع من %s يبلغ %.0f%% من الحد.", names[b.Kind], 100*b.Status.Used))})
		}
	}
}
