package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/autonomy"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/hub"
)

func TestAMissionsRunIsConfirmedBeforeItIsHandedOver(t *testing.T) {
	inPair(t, robot, func(p *pair) {
		soup, _ := cookbook.Recipe("tomato-soup")
		ask := func(id string) hub.Status {
			p.near.CheckIn(access.Local)
			must(p.near.Start(p.Context(), hub.Call{Caller: access.Local, Key: id, Mission: autonomy.HomeMeal}, must(document.Parse("request", fmt.Appendf(nil,
				`{"core": "0.2.0", "kind": "ExecuteRequest", "id": %q, "idempotencyKey": "in-the-body", "recipe": "tomato-soup", "recipeHash": %q, "requestedBy": "hub:missions"}`, id, soup.Hash())))))
			return p.reaches(id, execution.NeedsHuman)
		}
		answer := func(s hub.Status, yes bool) {
			must(p.near.Resume(p.Context(), hub.Call{Caller: access.Local, Key: "answer-" + s.ID}, s.ID, s.Seq, yes))
		}
		answer(ask("declined"), false)
		p.reaches("declined", execution.Stopped)
		must(p.near.Stop(p.Context(), ask("stopped").ID))
		p.reaches("stopped", execution.Stopped)
		ask("ignored")
		time.Sleep(cook.LongestQuestion)
		p.reaches("ignored", execution.Stopped)

		s := ask("soup")
		if s.Question.Kind != hub.Confirm || len(s.Question.Steps) == 0 || p.starts.Load() != 0 {
			p.Fatalf("the question is %+v, after %d handovers", s.Question, p.starts.Load())
		}
		answer(s, true)
		p.reaches("soup", execution.Completed)
		if log := string(must(p.near.ExecutionLog(p.Context(), "soup"))); !strings.Contains(log, `"kind":"confirm"`) {
			p.Errorf("the log is %s", log)
		}
	})
}
