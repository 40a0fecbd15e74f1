package account

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// A Moment is a line of the timeline.
type Moment struct {
	At   time.Time
	Text Words
	// Setback marks what went wrong.
	Setback bool
}

// Timeline says what has happened, the earliest first. It leaves out meter
// readings, and the calls that only ask for news.
func (a *Account) Timeline() (all []Moment) {
	events := a.History
	if events == nil {
		events = a.eventsOfDocument()
	}
	offers := map[string]*mission.Contribution{}
	for i, c := range a.Contributions {
		offers[c.ID] = &a.Contributions[i]
	}
	dish := ""
	for _, e := range events {
		p := &e.Payload
		setback := p.Miss != nil || p.Step != nil && p.Step.Failure != nil || e.Transition != nil && mission.State(e.Transition.To) == mission.Failed
		setback = setback || p.Note != nil && p.Note.Kind == "interruption" || p.Decision != nil && slices.Contains(grave, p.Decision.Class)
		var plan Words
		// A plan is logged again when it gets its chores, with the same dish.
		if p.Plan != nil && len(p.Plan.Recipes) > 0 && p.Plan.Recipes[0].Recipe != dish {
			dish = p.Plan.Recipes[0].Recipe
			plan = say("The plan is %s.", "الخطة: %s.", or(p.Plan.Recipes[0].Name, dish))
		}
		for _, text := range []Words{a.aside(e), a.deed(e, offers), plan, change(e)} {
			if text != nil {
				all = append(all, Moment{e.Time, text, setback})
			}
		}
	}
	return all
}

var grave = []mission.Class{mission.ContactEmergency, mission.DiscardFood}

// deed is what an event is about, or nil.
func (a *Account) deed(e *mission.Event, offers map[string]*mission.Contribution) Words {
	switch p, who := &e.Payload, a.Name(e.Actor); {
	case p.Mission != nil:
		return say("%s asked for the meal.", "طلب %s الوجبة.", a.Name(a.Header.Owner))
	case p.Amendment != nil:
		return say("%s changed the wish: %s", "عدّل %s الطلب: %s", who, p.Amendment.Intent.Summary)
	case p.View != nil && p.View.Task != string(wire.Check) && p.View.Task != string(wire.Close):
		return say("%s was asked %s.", "طُلب من %s %s.", a.Name(p.View.To), term(tasks, p.View.Task))
	case p.Miss != nil:
		return quoting(say("Nothing of use came from %s: %s.", "لم يأتِ من %s ما يفيد: %s.", a.Name(p.Miss.Provider), term(failures, p.Miss.Failure.Code)), p.Miss.Failure.Message)
	case p.Contribution != nil && e.Actor != a.Header.Holder:
		return say("%s made an offer.", "قدّم %s عرضًا.", who)
	case p.Step != nil && offers[p.Step.Ref] != nil:
		return a.step(offers[p.Step.Ref], p.Step)
	case p.Assessment != nil:
		return say("%s estimated %s at %s.", "قدّر %s %s بنحو %s.", who, term(topics, p.Assessment.Topic), a.measure(p.Assessment.Value, p.Assessment.Unit))
	case p.Reconciliation != nil:
		r := p.Reconciliation
		return say("For %s the hub plans on %s.", "في %s يعتمد المركز %s.", term(topics, r.Topic), a.measure(r.Result.DecisionValue, r.Result.Unit))
	case p.Question != nil:
		return say("%s was asked: %s", "سُئل %s: %s", a.Name(p.Question.To), p.Question.Text)
	case p.Decision != nil:
		return say("%s decided: %s", "قرار %s: %s", a.Name(p.Decision.By), a.Why(*p.Decision))
	case p.Charge != nil:
		return a.charge(e.Actor, p.Charge)
	case p.Dispute != nil:
		return a.dispute(p.Dispute)
	case p.Ruling != nil:
		return a.ruling(e.Actor, p.Ruling)
	case p.Degradation != nil && e.Actor != a.Header.Holder: // the hub's own has a note and a decision
		return quoting(say("%s reported that something works less well.", "أبلغ %s أن شيئًا يعمل بكفاءة أقل.", who), p.Degradation.Detail)
	case p.Closure != nil:
		return say("The log was closed and signed.", "أُغلق السجل ووُقّع.")
	}
	return nil
}

func (a *Account) step(c *mission.Contribution, s *mission.Step) Words {
	format, known := steps[s.Status]
	if !known || c.By == a.Header.Holder {
		return nil
	}
	text := say(format[0], format[1], a.Name(c.By))
	if promiseIn(c.Reached(mission.Promised)).Simulated && (s.Status == mission.Promised || s.Status == mission.Fulfilled) {
		text = say("%s (Simulated.)", "%s (محاكاة.)", text)
	}
	if s.Failure != nil {
		return quoting(text, s.Failure.Message)
	}
	return text
}

// aside is an event's note. Anyone but the home is quoted, so that none can speak as the hub.
func (a *Account) aside(e *mission.Event) Words {
	switch n := e.Payload.Note; {
	case n == nil || n.Text == "":
		return nil
	case e.Actor == a.Header.Holder || mission.IsPerson(e.Actor):
		return or(n.Words, n.Text)
	default:
		return quoting(say("%s wrote:", "كتب %s:", a.Name(e.Actor)), n.Text)
	}
}

// change is an event's new state, if a person would care about it.
func change(e *mission.Event) Words {
	if e.Transition == nil {
		return nil
	}
	to := mission.State(e.Transition.To)
	if !to.IsFinal() && to != mission.Ready && to != mission.Executing && to != mission.Paused && to != mission.Degraded {
		return nil
	}
	return say("%s.", "%s.", State(to))
}

// eventsOfDocument makes up what it can of the events from what they have left in the document.
func (a *Account) eventsOfDocument() (events []*mission.Event) {
	add := func(at time.Time, actor string, p mission.Payload) {
		events = append(events, &mission.Event{Event: &ledger.Event{Actor: actor}, Time: at, Payload: p})
	}
	add(timeOf(a.Header.CreatedAt), "", mission.Payload{Mission: a.Mission})
	for _, x := range a.Amendments {
		add(x.At, x.By, mission.Payload{Amendment: &x})
	}
	for _, v := range a.Views {
		add(v.At, "", mission.Payload{View: &v})
	}
	for _, m := range a.Misses {
		add(m.At, m.By, mission.Payload{Miss: &m})
	}
	for _, c := range a.Contributions {
		add(timeOf(c.CreatedAt), c.By, mission.Payload{Contribution: &c})
		for _, s := range c.Steps {
			add(timeOf(s.At), s.By, mission.Payload{Step: &s})
		}
	}
	for _, x := range a.Assessments {
		add(timeOf(x.At), x.By, mission.Payload{Assessment: &x})
	}
	for _, r := range a.Reconciliations {
		add(timeOf(r.At), r.Reconciler, mission.Payload{Reconciliation: &r})
	}
	for _, q := range a.Questions {
		add(q.At, "", mission.Payload{Question: &q})
	}
	for _, d := range a.Decisions {
		add(timeOf(d.At), d.By, mission.Payload{Decision: &d})
	}
	if a.Execution != nil {
		for _, n := range a.Execution.Log {
			add(timeOf(n.At), n.By, mission.Payload{Note: &n})
		}
	}
	if a.Closure != nil {
		add(timeOf(a.Closure.ClosedAt), "", mission.Payload{Closure: a.Closure})
	}
	slices.SortStableFunc(events, func(x, y *mission.Event) int {
		return x.Time.Truncate(time.Second).Compare(y.Time.Truncate(time.Second))
	})
	return events
}
