package cookbench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/mission/fleet"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
)

var people = map[string]living.Party{
	"owner": {ID: "owner", Adult: true, Level: access.Owner.Authority()},
	"adult": {ID: "adult", Adult: true, Level: access.Adult.Authority()},
	"child": {ID: "child", Level: access.Child.Authority()},
}

// A hand is a robot, or the adult who comes when called. It knows only what the hub shows it.
type hand struct {
	living.Party
	fleet.Robot
	lost bool
	// task is what it is doing, until done.
	task *holder.Opening
	done time.Time
}

func (w *world) hire() {
	skills := map[string]float64{}
	for _, op := range living.Prepare.Values() {
		skills[string(op)] = 1
	}
	for i := range w.Robots {
		w.robots = append(w.robots, &hand{
			Party: living.Party{ID: fmt.Sprint("robot-", i+1), Robot: true}, Robot: fleet.Robot{Skills: skills, Charge: 0.6 + 0.4*w.chance.Float64()},
		})
	}
	w.adult = &hand{Party: people["adult"]}
}

// call has the adult come, unless they are here or on their way.
func (w *world) call() {
	if w.comes.IsZero() {
		span := w.Responds
		if span == nil {
			span = Span{"PT20S", "PT2M"}
		}
		w.comes = w.now.Add(span.draw(w.chance))
	}
}

// work is a second of a hand's.
func (w *world) work(h *hand) {
	working := 0.0
	switch {
	case h.lost:
		return
	case h.task != nil && !w.stillHas(h):
		w.tell(laneHands, say("%s breaks off: %s.", "يترك %s المهمة: %s.", who(h.ID), h.task.Op.About().Name))
		h.task = nil
	case h.task != nil && !w.now.Before(h.done):
		w.finish(h)
	case h.task != nil:
		working = 1
	case h.Party.Robot:
		w.bid(h)
	case !w.comes.IsZero() && !w.now.Before(w.comes):
		w.attend(h)
	}
	h.Load += (working - h.Load) / 600
}

func (w *world) stillHas(h *hand) bool {
	m := w.meal(h.task.Mission)
	i := slices.IndexFunc(m.evening.Tasks, func(t living.Task) bool { return t.ID == h.task.ID })
	t := m.evening.Tasks[i]
	return !m.State.IsFinal() && t.Status == living.Open && (!h.Party.Robot || t.Lease.Check(h.ID, h.task.Lease.Fence, w.now) == nil)
}

func (w *world) openings(h *hand) []holder.Opening {
	if !slices.ContainsFunc(w.meals, func(m *meal) bool { return !m.State.IsFinal() && m.evening.Openings(h.Party, w.now) != nil }) {
		return nil
	}
	open, err := w.hub.Openings(h.Party)
	w.must(err)
	return open
}

func (w *world) bid(h *hand) {
	open := w.openings(h)
	seen := make([]fleet.Opening, len(open))
	for i, o := range open {
		seen[i] = fleet.Opening{Kind: string(o.Op), Urgency: o.Priority.Urgency(), Waited: w.now.Sub(o.Posted)}
	}
	if len(open) == 0 {
		return
	} else if i := h.Bid(seen, w.chance.Float64()); i >= 0 {
		w.takeUp(h, open[i])
	}
}

func (w *world) takeUp(h *hand, o holder.Opening) {
	task, err := w.hub.Report(w.ctx, h.Party, o.Mission, living.Report{Task: o.ID, Action: "claim"})
	if !w.must(err) {
		return
	}
	length := time.Duration(o.Op.About().Minutes * (0.7 + 0.5*w.chance.Float64()) * float64(time.Minute))
	h.task, h.done = &holder.Opening{Mission: o.Mission, Task: task}, w.now.Add(length)
	w.tell(laneHands, say("%s takes up: %s.", "يتولى %s المهمة: %s.", who(h.ID), o.Op.About().Name))
	w.judge.takenUp(h, w.robots, w.adult)
	w.advance()
}

func (w *world) finish(h *hand) {
	t, report := h.task, living.Report{Task: h.task.ID, Action: living.Done, Fence: h.task.Lease.Fence}
	if t.Op == living.StoreRest {
		report.LeftPct = new(float64(w.chance.IntN(30)))
	}
	if p := w.kitchen.pot(w.meal(t.Mission).Run); p != nil && (t.Op == living.Serve || t.Op == living.PackFood) {
		w.eat(p)
	} else if p != nil && t.Op == living.StoreRest {
		w.judge.served(p)
	}
	w.judge.done(t.Op, w.home.milkOut)
	_, err := w.hub.Report(w.ctx, h.Party, t.Mission, report)
	w.must(err)
	h.task = nil
	w.advance()
}

// attend is an adult who has been called: dangers first, then questions, then what robots are leaving undone.
func (w *world) attend(h *hand) {
	open := slices.DeleteFunc(w.openings(h), func(o holder.Opening) bool { return o.Calls == 0 && !strings.HasPrefix(o.ID, "serve") })
	for _, m := range w.meals {
		if q := m.OpenQuestion(); q != nil && (len(open) == 0 || open[0].Priority > living.Food) {
			if !w.kitchen.troubled() { // nobody says to cook in a power cut
				_, err := w.hub.Answer(w.ctx, access.Caller{ID: h.ID}, m.ID, q.ID, q.Options[0].ID)
				w.must(err)
				w.advance()
			}
			return
		}
	}
	if len(open) > 0 {
		w.takeUp(h, slices.MinFunc(open, func(a, b holder.Opening) int { return cmp.Compare(a.Priority, b.Priority) }))
		return
	}
	// What no plan is left to see to, they see to by themselves.
	if !slices.ContainsFunc(w.meals, func(m *meal) bool { return !m.State.IsFinal() }) {
		if w.judge.cure(func(*danger) bool { return true }); w.home.Warming() != nil && w.home.Warming()[0].Spoiled {
			w.must(w.home.Discard(w.ctx, milk))
		}
		w.home.milkOut = time.Time{}
	}
	w.comes = time.Time{}
}
