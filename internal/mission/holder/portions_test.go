package holder_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// dine has an adult do every chore of a Mission, and say how much was left.
func (h *home) dine(leftPct float64) *holder.Status {
	h.Helper()
	h.stock(dish, "nothing")
	h.begin(holder.Request{})
	adult := living.Party{ID: "person:mona", Adult: true}
	for range 60 {
		time.Sleep(5 * time.Minute)
		synctest.Wait()
		open, err := h.Missions.Openings(adult)
		h.must(err)
		for _, o := range open {
			_, err := h.Missions.Report(h.Context(), adult, o.Mission, living.Report{Task: o.ID, Action: "done", LeftPct: &leftPct})
			h.must(err)
		}
	}
	return h.after(48*time.Hour, mission.Closed)
}

func TestPortionsFollowWhatIsLeft(t *testing.T) {
	atHome(t, func(h *home) {
		decide := func(id, choice string) *holder.Portions {
			p, err := h.Missions.DecidePortions(h.Context(), id, choice)
			h.must(err)
			return p
		}
		proposed := func(want int) (id string) {
			h.Helper()
			p, err := h.Missions.Portions()
			if h.must(err); len(p.Proposals) != want {
				h.Fatalf("proposed %+v, want %d", p.Proposals, want)
			} else if want > 0 {
				id = p.Proposals[0].ID
			}
			return id
		}
		for range 3 {
			proposed(0)
			h.dine(30)
		}
		stale := proposed(1)
		h.must(h.Missions.Erase(h.Context(), h.id))
		proposed(0)
		if s := h.dine(30); s.Plan.Recipes[0].Servings != 4 {
			h.Errorf("with nothing accepted it cooked %+v", s.Plan.Recipes)
		}
		if _, err := h.Missions.DecidePortions(h.Context(), stale, holder.Accept); !denial.Is(err, denial.NotFound) {
			h.Errorf("a proposal on other evidence gives %v", err)
		}
		subject := decide(proposed(1), holder.Accept).InForce[0].Subject
		h.restart()
		s := h.dine(5)
		run, err := h.Execution(h.Context(), s.Run)
		h.must(err)
		if s.Plan.Recipes[0].Servings != 3 || !strings.Contains(string(run.Log), `"servings":3`) ||
			!slices.ContainsFunc(s.Execution.Log, func(n mission.Note) bool { return strings.Contains(n.Text, "3 servings for the 4") }) {
			h.Errorf("it planned %+v, and its notes are %+v", s.Plan.Recipes, s.Execution.Log)
		}
		if p := decide(subject, holder.Undo); len(p.InForce)+len(p.Proposals) != 0 {
			h.Errorf("once undone: %+v", p)
		}
		h.stock(dish, "nothing")
		h.begin(holder.Request{})
		if s := h.after(0, mission.Ready); s.Plan.Recipes[0].Servings != 4 {
			h.Errorf("once undone it plans %+v", s.Plan.Recipes)
		}
	})
}
