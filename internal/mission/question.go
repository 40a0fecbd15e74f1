package mission

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
)

// A Rung is one step of the escalation ladder.
type Rung struct {
	Level int    `json:"level" minimum:"0"`
	To    string `json:"to"`
	// When has the classes or causes that it is for. With none it is for all.
	When       []string            `json:"when,omitzero"`
	Channel    []string            `json:"channel,omitzero"`
	WaitFor    document.Duration   `json:"waitFor,omitzero"`
	Then       string              `json:"then,omitzero"`
	Extensions document.Extensions `json:",embed"`
}

// A Question is a decision that waits for a person.
type Question struct {
	ID      string           `json:"id"`
	Class   Class            `json:"class"`
	About   []string         `json:"about,omitzero"`
	Text    document.LangMap `json:"text"`
	Options []Option         `json:"options" minItems:"1"`
	Impact  *Impact          `json:"impact,omitzero"`
	// Default is the option that is taken if nobody answers.
	Default string `json:"default"`
	// To is who is being asked, at Level of the ladder, through Channel. Any adult may answer.
	To      string    `json:"to"`
	Level   int       `json:"level"`
	Channel []string  `json:"channel,omitzero"`
	Until   time.Time `json:"until"`
	At      time.Time `json:"at,omitzero"`
	// Answer is the id of the decision.
	Answer string `json:"answer,omitzero"`
}

// An Option is one answer to a question.
type Option struct {
	ID   string           `json:"id"`
	Text document.LangMap `json:"text"`
}

// Offers reports whether an answer is one of the options.
func (q *Question) Offers(id string) bool {
	return slices.ContainsFunc(q.Options, func(o Option) bool { return o.ID == id })
}

// Question returns the one with an id, or nil.
func (p *Projection) Question(id string) *Question { return lookUp(p, "question", id, p.Questions) }

// OpenQuestion returns the oldest that has no answer, or nil.
func (m *Mission) OpenQuestion() *Question {
	if i := slices.IndexFunc(m.Questions, func(q Question) bool { return q.Answer == "" }); i >= 0 && !m.State.IsFinal() {
		return &m.Questions[i]
	}
	return nil
}

// Ask addresses a new question to the first person on the ladder. If nobody
// answers it ends as its right says: in the right's default, or else the safest option.
func (m *Mission) Ask(q Question, safest string, now time.Time) Question {
	right := m.RightFor(q.Class)
	q.Default, q.To, q.Level = safest, cmp.Or(m.Header.Owner, Person("anyone")), -1
	if right.OnTimeout == "take_default" && q.Offers(right.Default) {
		q.Default = right.Default
	} else if right.OnTimeout == "abort" && q.Offers("abort") {
		q.Default = "abort"
	}
	wait, _ := right.Timeout.Value()
	if rung, found := m.rungAbove(&q); found {
		q.To, q.Level, q.Channel = rung.To, rung.Level, rung.Channel
	}
	q.Level, q.Until = max(q.Level, 0), now.Add(wait)
	return q
}

// Escalate returns an overdue question as it is put to the next person, or false if its default is due.
func (m *Mission) Escalate(q Question, now time.Time) (Question, bool) {
	right := m.RightFor(q.Class)
	rung, found := m.rungAbove(&q)
	var then string
	if i := slices.IndexFunc(m.Escalation, func(r Rung) bool { return r.Level == q.Level && r.To == q.To }); i >= 0 {
		then = m.Escalation[i].Then
	}
	if IsPerson(then) { // who may have no rung of their own
		rung, found = Rung{Level: q.Level + 1, To: then}, true
		if i := slices.IndexFunc(m.Escalation, func(r Rung) bool { return r.Level > q.Level && r.To == then }); i >= 0 {
			rung = m.Escalation[i]
		}
	}
	if !found || then == "take_default" || right.OnTimeout != "escalate" {
		return q, false
	}
	wait, err := rung.WaitFor.Value()
	if err != nil || wait <= 0 {
		wait, _ = right.Timeout.Value()
	}
	q.To, q.Level, q.Channel, q.Until = rung.To, rung.Level, rung.Channel, now.Add(wait)
	return q, true
}

func (m *Mission) rungAbove(q *Question) (lowest Rung, found bool) {
	for _, r := range m.Escalation {
		fits := IsPerson(r.To) && (r.When == nil || slices.Contains(r.When, string(q.Class)))
		if fits && r.Level > q.Level && (!found || r.Level < lowest.Level) {
			lowest, found = r, true
		}
	}
	return lowest, found
}

func (p *Projection) ask(e *Event, q Question) error {
	old := p.Question(q.ID)
	switch {
	case q.Answer != "" || !q.Offers(q.Default) || !q.Until.After(e.Time):
		return errors.New("a question has no answer yet, a default among its options, and some time to be answered in")
	case old == nil:
		q.At = e.Time
		return add(p, "question", q.ID, &p.Questions, q)
	case old.Answer != "" || q.Level <= old.Level:
		return fmt.Errorf("question %s is answered, or is not going up the ladder", q.ID)
	}
	old.To, old.Level, old.Channel, old.Until = q.To, q.Level, q.Channel, q.Until
	return nil
}

// ErrAnswered is wrapped by the error for a second answer.
var ErrAnswered = errors.New("it has been answered already")

func (p *Projection) answer(d *Decision) error {
	switch q := p.Question(d.Question); {
	case q == nil || q.Class != d.Class:
		return fmt.Errorf("there is no question %.40q about %.40s", d.Question, d.Class)
	case q.Answer != "":
		return fmt.Errorf("question %s: %w", q.ID, ErrAnswered)
	case !q.Offers(d.Choice) && d.Basis != KernelVeto:
		return fmt.Errorf("%.40q is not an option of question %s", d.Choice, q.ID)
	default:
		q.Answer = d.ID
		return nil
	}
}
