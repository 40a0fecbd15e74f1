package holder

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// atWork returns the Missions whose plans are being carried out, the oldest first.
func (s *Service) atWork() []*run {
	runs := slices.DeleteFunc(s.allRunning(), func(r *run) bool {
		state := r.current().State
		return state.IsPlanning() || state.IsFinal() || state == mission.Closing
	})
	slices.SortFunc(runs, func(a, b *run) int { return cmp.Compare(a.place, b.place) })
	return runs
}

// firstAtWork reports whether a Mission is the one that sees to what concerns the whole kitchen.
func (s *Service) firstAtWork(id string) bool {
	runs := s.atWork()
	return len(runs) > 0 && runs[0].file.ID == id
}

// handled says whether some Mission has an interruption's chores in hand, or has done them.
func (s *Service) handled(i *living.Interruption) (elsewhere, done bool) {
	for _, r := range s.allRunning() {
		p := r.current()
		if e, err := Evening(&p.Mission); err == nil {
			handles, seenThrough := e.Handles(i)
			elsewhere, done = elsewhere || handles && !p.State.IsFinal(), done || seenThrough
		}
	}
	return elsewhere || done, done && !elsewhere
}

// bequeath keeps the dangers that a Mission leaves behind it, for the next.
func (t *turn) bequeath() {
	for _, n := range t.evening().Dangers() {
		n.Elsewhere = false
		t.s.remember(n, false)
	}
}

// remember keeps word of a danger that no Mission has in hand, until one has or it is said to be over. A restart forgets it.
func (s *Service) remember(n living.News, heard bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unheard = slices.DeleteFunc(s.unheard, func(old living.News) bool {
		return old.Kind == n.Kind && old.Subject == n.Subject && (!n.Over || n.By.Adult || n.By.ID == old.By.ID)
	})
	if r, known := s.Policy.Responses[n.Kind]; known && (r.Priority <= living.Animals || r.Priority == living.Property) && !n.Over && !heard && len(s.unheard) < 20 {
		n.Old = true
		s.unheard = append(s.unheard, n)
	}
}

// dangers are those that a Mission which begins now has to heed.
func (s *Service) dangers() (news []living.News, _ error) {
	for _, r := range s.atWork() {
		e, err := Evening(&r.current().Mission)
		if err != nil {
			return nil, err
		}
		news = append(news, e.Dangers()...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	news, s.unheard = append(news, s.unheard...), nil
	return news, nil
}

// Signal tells every Mission that is at work what has happened, and returns their
// ids. The kitchen is paused or stopped before anything is written. If a signal
// is about one dish, only names that Mission.
func (s *Service) Signal(ctx context.Context, by living.Party, signal living.Signal, only string) (heard []string, _ error) {
	if flaw := facet.Conform(signal); flaw != nil {
		return nil, denial.Errorf(denial.Invalid, "%v", flaw)
	}
	var errs []error
	for _, r := range s.atWork() {
		if only != "" && only != r.file.ID {
			continue
		}
		news := living.News{Signal: signal, By: by, Elsewhere: heard != nil && signal.Kind != living.Mishap}
		_, err := s.act(context.WithoutCancel(ctx), r.file.ID, func(t *turn) error {
			acts, err := t.judge().Hear(t.evening(), news, t.now())
			if errors.Is(err, living.ErrNoSay) {
				return denial.Errorf(denial.Forbidden, "%v", err)
			} else if err != nil {
				return denial.Errorf(denial.Unacceptable, "%v", err)
			}
			t.restrain(t.run())
			t.perform(acts)
			t.save(mission.Payload{})
			return nil
		})
		if errs = append(errs, err); err == nil {
			heard = append(heard, r.file.ID)
		}
	}
	s.remember(living.News{Signal: signal, By: by}, heard != nil)
	return heard, cmp.Or(errs...)
}

// An Opening is a task of some Mission.
type Opening struct {
	Mission string `json:"mission"`
	living.Task
}

// Openings are the tasks that a party may take now. A robot is shown only the most pressing in the whole kitchen.
func (s *Service) Openings(p living.Party) ([]Opening, error) {
	open, ceiling := []Opening{}, living.Goals
	for _, r := range s.atWork() {
		e, err := Evening(&r.current().Mission)
		if err != nil {
			return nil, err
		}
		ceiling = min(ceiling, e.Ceiling())
		for _, task := range e.Openings(p, s.Now()) {
			open, ceiling = append(open, Opening{r.file.ID, task}), min(ceiling, task.Priority)
		}
	}
	slices.SortStableFunc(open, func(a, b Opening) int { return int(a.Priority - b.Priority) })
	return slices.DeleteFunc(open, func(o Opening) bool { return p.Robot && o.Priority > ceiling }), nil
}

// Report takes a party's word on a task, and returns the task as it then stands.
func (s *Service) Report(ctx context.Context, by living.Party, id string, r living.Report) (task living.Task, _ error) {
	if flaw := facet.Conform(r); flaw != nil {
		return task, denial.Errorf(denial.Invalid, "%v", flaw)
	}
	var washedUp bool
	_, err := s.act(ctx, id, func(t *turn) error {
		e := t.evening()
		at := slices.IndexFunc(e.Tasks, func(task living.Task) bool { return task.ID == r.Task })
		if at < 0 || t.State.IsFinal() {
			return denial.Errorf(denial.NotFound, "this Mission has no open task %.60q", r.Task)
		}
		open, err := s.Openings(by)
		if task = e.Tasks[at]; err != nil {
			return err
		} else if by.Robot && r.Action == "claim" && !task.Lease.Held(t.now()) && !slices.ContainsFunc(open, func(o Opening) bool { return o.Mission == id && o.ID == r.Task }) {
			return denial.Errorf(denial.Conflict, "task %s: %v", task.ID, living.ErrNotYours)
		}
		if err := e.Report(by, r, t.now()); errors.Is(err, living.ErrNotYours) && !by.Robot {
			return denial.Errorf(denial.Forbidden, "%v", err)
		} else if err != nil {
			return denial.Errorf(denial.Conflict, "%v", err)
		}
		var news mission.Payload
		if e.Tasks[at].Status != task.Status {
			news.Note = note("progress", "", say("Done: %s.", "تم: %s.", task.Op.About().Name))
			t.must(s.Home.Unalert(ctx, id+"/ask/"+task.ID+"/"))
			washedUp = task.Op == living.CleanDishes && e.Tasks[at].Status == living.Done
		}
		task = e.Tasks[at]
		t.save(news)
		return nil
	})
	if err == nil && washedUp && s.WashedUp != nil {
		if err := s.WashedUp(ctx); err != nil { // things then stay soiled, which only costs a wash
			s.Log.Info("the washing-up is not on the kitchen's record", "error", err)
		}
	}
	for _, other := range s.atWork() { // they may have been waiting for it
		other.nudge()
	}
	return task, err
}
