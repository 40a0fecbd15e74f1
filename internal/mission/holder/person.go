package holder

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/ledger"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wish"
)

// act adds events from outside a Mission's own turns, and has it look again.
func (s *Service) act(ctx context.Context, id string, do func(*turn) error) (*Status, error) {
	r := s.running(id)
	if r == nil {
		_, err := s.Status(ctx, id)
		return nil, cmp.Or(err, denial.Errorf(denial.Conflict, "this Mission's log is closed"))
	}
	r.writing.Lock()
	defer r.writing.Unlock()
	t := s.newTurn(ctx, r)
	if t.err == nil && t.must(do(t)) {
		t.flushLocked()
	}
	if v, broke := errors.AsType[*mission.Violation](t.err); broke {
		return nil, denial.Errorf(denial.Conflict, "%v", v.Err)
	} else if t.err != nil {
		return nil, t.err
	}
	r.nudge()
	return statusOf(t.Projection, nil), nil
}

// Answer is a person's choice on a question. The same choice again changes nothing.
func (s *Service) Answer(ctx context.Context, by access.Caller, id, question, choice string) (*Status, error) {
	return s.act(ctx, id, func(t *turn) error {
		switch q := t.Question(question); {
		case q == nil:
			return denial.Errorf(denial.NotFound, "this Mission has no question %.40q", question)
		case !q.Offers(choice):
			return denial.Errorf(denial.Invalid, "%.40q is not an answer; choose one of %s", choice, strings.Join(optionsOf(q), ", "))
		case q.Answer == "":
			t.answer(q, mission.Person(by.ID), choice)
		case t.Decision(q.Answer).Choice != choice:
			return denial.Errorf(denial.Conflict, "that has been decided already, as %s", t.Decision(q.Answer).Choice)
		}
		return nil
	})
}

// Cancel ends a Mission. The heat goes off first, and orders are cancelled as their providers can be reached.
func (s *Service) Cancel(ctx context.Context, by access.Caller, id string) (*Status, error) {
	if old, err := s.Status(ctx, id); err != nil || old.State == mission.Cancelled {
		return old, err
	}
	return s.act(context.WithoutCancel(ctx), id, func(t *turn) error {
		if t.ensureStopped(); t.State.IsFinal() || t.State == mission.Closing {
			return denial.Errorf(denial.Conflict, "this Mission is %s, and past cancelling", t.State)
		}
		why := say("A person has cancelled it.", "ألغاها شخص من البيت.")
		t.record(mission.Decision{Class: mission.AbortMission, By: mission.Person(by.ID), Basis: mission.Human, Choice: optionAbort}, why, mission.Payload{})
		t.cancel("aborted_by_human", why)
		return s.Home.Unalert(t.ctx, id+"/ask/")
	})
}

// Amend changes what was asked for. The plan and its orders carry over if only
// the time or the budget has changed. No restriction can be taken back.
func (s *Service) Amend(ctx context.Context, by access.Caller, id string, w wish.Wish) (*Status, error) {
	return s.act(ctx, id, func(t *turn) error {
		old := t.brief.Wish
		a := mission.Amendment{Intent: intentOf(Brief{Wish: w, Member: t.brief.Member, Chores: t.brief.Chores}), Deadline: document.TimestampOf(w.ServeAt), Budgets: limitsOf(w)}
		asked := restrictionsOf(w)
		if err := w.Check(t.now()); err != nil {
			return denial.Errorf(denial.Invalid, "%v", err)
		} else if !t.State.IsPlanning() || w.Budget.Currency != old.Budget.Currency {
			return denial.Errorf(denial.Conflict, "a Mission is amended before it is committed, and keeps its currency")
		}
		for _, r := range restrictionsOf(old) {
			if !slices.ContainsFunc(asked, func(o mission.Requirement) bool { return o.ID == r.ID }) {
				return denial.Errorf(denial.Conflict, "%s is critical, and cannot be taken back; cancel this Mission and begin another", r.What)
			}
		}
		a.Requirements = slices.DeleteFunc(asked, func(r mission.Requirement) bool { return t.Requirement(r.ID) != nil })
		a.Replan = len(a.Requirements) > 0 || w.Dish != old.Dish || w.Meal != old.Meal || w.Servings != old.Servings || t.sooner(w)
		for _, r := range wantsOf(w) {
			if a.Replan || r.ID == needTime {
				a.Requirements = append(a.Requirements, r)
			}
		}
		if q := t.OpenQuestion(); q != nil { // it was about what is no longer asked
			t.record(mission.Decision{Class: q.Class, Basis: mission.KernelVeto, Choice: "overtaken", Question: q.ID},
				say("An amendment has overtaken this question.", "تجاوز التعديل هذا السؤال."), mission.Payload{})
			t.must(s.Home.Unalert(ctx, id+"/ask/"))
		}
		switch t.State {
		case mission.Draft:
			t.move(mission.Open, mission.Payload{})
		case mission.Ready:
			t.move(mission.Enriching, mission.Payload{})
		}
		t.logAs(mission.Person(by.ID), mission.EventCustom, mission.Payload{Amendment: &a})
		if a.Replan {
			t.log(mission.EventCustom, mission.Payload{Verdicts: t.restrictions(mission.Unmet)})
		}
		return nil
	})
}

// sooner reports whether a new time comes before an order that is on its way could be cooked.
func (t *turn) sooner(w wish.Wish) bool {
	order, courier := t.supply()
	bringer := cmp.Or(courier, order)
	return bringer != nil && bringer.Outstanding() && t.dealOf(bringer).Arrives.Add(t.cooking()).After(w.ServeAt.Add(ownDelay)) && w.ServeAt.Before(t.brief.ServeAt)
}

// Receive is a person's word that the order has come. If its provider gave a code, whoever brought it has to know it.
func (s *Service) Receive(ctx context.Context, by access.Caller, id, code string) (*Status, error) {
	return s.act(ctx, id, func(t *turn) error {
		order, courier := t.supply()
		c := cmp.Or(courier, order)
		switch {
		case arrived(c):
			return nil
		case c == nil || c.Reached(mission.Promised) == nil || t.State != mission.Ready:
			return denial.Errorf(denial.Conflict, "this Mission is not expecting a delivery")
		case promiseOf(c).Code != "" && subtle.ConstantTimeCompare([]byte(strings.ToUpper(strings.TrimSpace(code))), []byte(strings.ToUpper(promiseOf(c).Code))) != 1:
			return denial.Errorf(denial.Forbidden, "that is not the code of this delivery; ask whoever is at the door for theirs")
		}
		t.logAs(mission.Person(by.ID), mission.EventProgress, mission.Payload{Note: note("progress", "", say("The delivery was taken at the door.", "استُلم الطلب عند الباب."))})
		t.step(mission.Step{Ref: c.ID, Status: mission.Fulfilled}, mission.Payload{})
		return nil
	})
}

// party returns the id of one of a Mission's providers, by that or by its name.
func (t *turn) party(name string) (string, error) {
	for _, id := range t.Mandate.MayAddParties {
		if id == name || t.NameOf(id) == name {
			return id, nil
		}
	}
	return "", denial.Errorf(denial.NotFound, "this Mission has no provider %.80q", name)
}

// Revoke ends a provider's tokens, and those made from them, and gives it no new work. What it has promised is cancelled.
func (s *Service) Revoke(ctx context.Context, by access.Caller, id, provider string) (*Status, error) {
	return s.act(ctx, id, func(t *turn) error {
		who, err := t.party(provider)
		if err != nil || t.Noted(barred+who) {
			return err
		}
		var links []string
		for _, v := range t.Views {
			if v.To == who || slices.Contains(v.Via, who) {
				links = append(links, v.Token)
			}
		}
		t.logAs(mission.Person(by.ID), mission.EventCustom, mission.Payload{Revoke: links})
		t.log(mission.EventCustom, mission.Payload{Note: note("decision", barred+who, say("%s is barred from this Mission.", "مُنع %s من هذه المهمة.", t.NameOf(who)))})
		for _, c := range t.Contributions {
			if c.By == who && (c.Outstanding() || c.Status == mission.Offered) {
				t.abandon(&c, errLapsed)
			}
		}
		return nil
	})
}

// Dispute claims money back from a provider.
func (s *Service) Dispute(ctx context.Context, by access.Caller, id, provider, text string, claim document.Money) (*Status, error) {
	return s.act(ctx, id, func(t *turn) error {
		who, err := t.party(provider)
		if err != nil {
			return err
		}
		d := mission.Dispute{Provider: who, Reason: "other", Text: text, Claim: claim}
		for _, c := range t.Contributions {
			if c.By == who {
				d.About = c.ID
			}
		}
		t.dispute(mission.Person(by.ID), d)
		return nil
	})
}

// Propose sequences another party's signed event, and returns it as it stands in
// the log. Offers and assessments are taken only in answer to a letter.
func (s *Service) Propose(ctx context.Context, p *ledger.Proposal) (document.Raw, error) {
	e, err := p.Event()
	if err != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", err)
	}
	status, err := s.act(ctx, p.Log, func(t *turn) error {
		err := t.propose(p, func(says *mission.Payload) bool { return says.Contribution == nil && says.Assessment == nil })
		if _, broke := errors.AsType[*mission.Violation](err); errors.Is(err, mission.ErrForged) {
			return denial.Errorf(denial.Forbidden, "%v", err)
		} else if err != nil && !broke {
			return denial.Errorf(denial.Invalid, "%v", err)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	sequenced := status.Sequenced(e.PayloadDigest)
	if sequenced == nil {
		return nil, denial.Errorf(denial.Conflict, "the log has this news already, from another proposal")
	}
	rows, err := s.Store.MissionRows(ctx, p.Log)
	if err != nil {
		return nil, err
	}
	return rows[sequenced.Seq].Event, nil
}
