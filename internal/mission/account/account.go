// Package account tells a Mission in words, in English and Arabic, for the
// commands and the pages alike.
//
// Some of the words are providers', so a door has to treat them all as text.
package account

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// Words are a text by language.
type Words = document.LangMap

// An Account reads one Mission.
type Account struct {
	*mission.Mission
	// People has their names, by actor. It may be nil.
	People map[string]string
	// History is the Mission's events. Without it the timeline is made from the
	// document, which has no changes of state and no order within a second.
	History []*mission.Event
}

// Name is what to call an actor.
func (a *Account) Name(actor string) Words {
	switch name := a.People[actor]; {
	case name != "":
		return say("%s", "%s", name)
	case actor == mission.Person("operator"):
		return say("The owner", "المالك")
	case mission.IsPerson(actor):
		return say("An adult at home", "بالغ من أهل البيت")
	case actor == "" || actor == a.Header.Holder:
		return say("The hub", "المركز")
	}
	return say("%s", "%s", a.NameOf(actor))
}

// Local puts a time in the zone in which the meal was asked for.
func (a *Account) Local(t time.Time) time.Time {
	var asked struct {
		ServeAt time.Time `json:"serveAt"`
	}
	if !read(a.Intent.Wish, &asked) || asked.ServeAt.IsZero() {
		return t
	}
	return t.In(asked.ServeAt.Location())
}

// Clock writes a time, with its date unless the Mission began on that day.
func (a *Account) Clock(t time.Time) string {
	if t = a.Local(t); t.Format(time.DateOnly) == a.Local(timeOf(a.Header.CreatedAt)).Format(time.DateOnly) {
		return t.Format("15:04")
	}
	return t.Format("2006-01-02 15:04")
}

// Dishes are those of the plan.
func (a *Account) Dishes() (names []Words) {
	if a.Plan != nil {
		for _, r := range a.Plan.Recipes {
			names = append(names, or(r.Name, r.Recipe))
		}
	}
	return names
}

// Why is a decision's reason.
func (*Account) Why(d mission.Decision) Words {
	if d.Rationale == "" {
		return or(d.Why, d.Choice)
	}
	return or(d.Why, d.Rationale)
}

// Decider says who made a decision, and on what authority.
func (a *Account) Decider(d mission.Decision) Words {
	if d.Basis == "" || d.Basis == mission.Human {
		return a.Name(d.By)
	}
	return say("%s, %s", "%s، %s", a.Name(d.By), term(bases, string(d.Basis)))
}

// Default says how a question ends if nobody answers.
func (a *Account) Default(q *mission.Question) Words {
	if next, climbs := a.Escalate(*q, q.Until); climbs {
		return say("With no answer by %s, the next to be asked is: %s.", "إن لم يصل جواب حتى %s فالتالي في السؤال: %s.", a.Clock(q.Until), a.Name(next.To))
	}
	otherwise := or(nil, q.Default)
	if i := slices.IndexFunc(q.Options, func(o mission.Option) bool { return o.ID == q.Default }); i >= 0 {
		otherwise = q.Options[i].Text
	}
	return say("With no answer by %s: %s.", "إن لم يصل جواب حتى %s: %s.", a.Clock(q.Until), otherwise)
}

// Waits says why a Mission is at rest.
func (a *Account) Waits(what string, until time.Time) Words {
	if what == "time" {
		return say("Waiting until %s.", "في الانتظار حتى %s.", a.Clock(until))
	}
	return term(waits, what)
}

// A Delivery is what a provider has promised to bring to the door.
type Delivery struct {
	wire.Promise
	By Words
	// Due is zero if no time was given.
	Due time.Time
	// Expected says that a person can now confirm it.
	Expected bool
}

// Delivery returns the last that was promised, or nil. A courier's comes after its grocer's.
func (a *Account) Delivery() *Delivery {
	for _, c := range slices.Backward(a.Contributions) {
		step := c.Reached(mission.Promised)
		if step == nil {
			continue
		}
		d := &Delivery{Promise: promiseIn(step), By: a.Name(c.By), Expected: c.Outstanding() && a.State == mission.Ready}
		if step.SLA != nil {
			d.Due = timeOf(step.SLA.DeliverBy)
		}
		d.Simulated = slices.ContainsFunc(a.Contributions, func(o mission.Contribution) bool {
			return (o.ID == c.ID || o.ID == c.About) && promiseIn(o.Reached(mission.Promised)).Simulated
		})
		return d
	}
	return nil
}

func promiseIn(step *mission.Step) (p wire.Promise) {
	if step == nil || !read(step.Body, &p) {
		return wire.Promise{}
	}
	return p
}

// A Sighting is all that one party was shown.
type Sighting struct {
	Who, Role Words
	Calls     int
	Saw       []Words
	// Carried counts the sealed letters that it took to others, and could not open.
	Carried int
}

// Sightings says who saw what, in the order in which they were first called.
func (a *Account) Sightings() (all []*Sighting) {
	by, seen := map[string]*Sighting{}, map[[2]string]bool{}
	of := func(who string) *Sighting {
		if by[who] == nil {
			by[who] = &Sighting{Who: a.Name(who), Role: say("go-between", "وسيط")}
			all = append(all, by[who])
		}
		return by[who]
	}
	for _, v := range a.Views {
		for _, carrier := range v.Via {
			of(carrier).Carried++
		}
		s := of(v.To)
		s.Role, s.Calls = term(roles, v.Role), s.Calls+1
		for _, member := range v.Shown {
			what := term(shown, member)
			if kind, is := strings.CutPrefix(member, "credential:"); is {
				what = say("the credential %s", "الشهادة %s", kind)
			}
			if key := [2]string{v.To, what["en"]}; !seen[key] {
				seen[key], s.Saw = true, append(s.Saw, what)
			}
		}
	}
	return all
}

// Text is a sentence or two.
func (s *Sighting) Text() Words {
	saw := say("Saw nothing.", "لم يرَ شيئًا.")
	if s.Saw != nil {
		saw = say("Saw %s.", "رأى: %s.", list(s.Saw))
	}
	if s.Carried == 0 {
		return saw
	}
	return say("%s Sealed letters carried: %d.", "%s الرسائل المختومة التي نقلها: %d.", saw, s.Carried)
}

// Accounts has a line for each fee and each dispute.
func (a *Account) Accounts() (lines []Words) {
	for _, c := range a.Charges {
		lines = append(lines, a.charge(c.Provider, &c))
	}
	for _, d := range a.Disputes {
		end := say("There is no answer yet.", "لا رد حتى الآن.")
		if d.Ruling != nil {
			end = a.ruling(d.Provider, d.Ruling)
		}
		lines = append(lines, say("%s %s", "%s %s", a.dispute(&d), end))
	}
	return lines
}

func (a *Account) charge(by string, c *mission.Charge) Words {
	return say("%s charged a fee of %s.", "تقاضى %s رسمًا قدره %s.", a.Name(by), sum(c.Amount))
}

func (a *Account) dispute(d *mission.Dispute) Words {
	return quoting(say("The home claimed %s from %s (%s).", "طالب البيت بمبلغ %s من %s (%s).", sum(d.Claim), a.Name(d.Provider), term(complaints, d.Reason)), d.Text)
}

func (a *Account) ruling(by string, r *mission.Ruling) Words {
	if r.Refund == nil {
		return quoting(say("%s refused the claim.", "رفض %s المطالبة.", a.Name(by)), r.Text)
	}
	return quoting(say("%s refunded %s.", "ردّ %s مبلغ %s.", a.Name(by), sum(*r.Refund)), r.Text)
}

// quoting marks another's words as theirs.
func quoting(ours Words, theirs string) Words {
	if theirs == "" {
		return ours
	}
	return say("%s “%s”", "%s «%s»", ours, document.Clip(theirs, 300))
}

func sum(m document.Money) string { return fmt.Sprintf("%s %s", m.Amount, m.Currency) }

func timeOf(t document.Timestamp) time.Time {
	at, _ := t.Value() // the log's rules have read it
	return at
}
