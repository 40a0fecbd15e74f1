package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/denial"
	"github.com/cookwala/cookwala/internal/hub"
)

// A run is an execution's status.
type run struct{ hub.Status }

func (r *run) String() string {
	if r.Refusal != nil {
		return fmt.Sprintf("%s: %s", r.State, r.Refusal.Detail)
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s", r.State, r.Reason))
}

func (r *run) node() string {
	if r.Step == nil {
		return ""
	}
	return r.Step.Node
}

func (s *sitting) run(ctx context.Context, id string) (*run, error) {
	snapshot, err := s.home.Hub.Execution(ctx, id)
	if err != nil {
		return nil, err
	}
	status, err := snapshot.Decode()
	return &run{status}, err
}

func executeRequest(id string, recipe *document.Document, by string, present bool) object {
	key := strings.ToLower(rand.Text())
	return object{
		"core": document.CoreVersion, "kind": "ExecuteRequest", "id": "ex-" + key[:12], "idempotencyKey": key,
		"recipe": reference(id), "recipeHash": recipe.Hash(), "requestedBy": by, "x-hub-human-present": present,
	}
}

// attend plays the owner, who says yes to each question until the run ends or asks
// one that is left waiting. Any reading is the simulated person's, of the true food.
func (s *sitting) attend(ctx context.Context, id string, leave func(*hub.Question) bool) (*run, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*time.Minute, fmt.Errorf("the simulated run %s is stuck", id))
	defer cancel()
	owner := access.Caller{ID: "owner", Role: access.Operator, Member: access.Owner}
	for tick := time.Tick(10 * time.Millisecond); ; {
		r, err := s.run(ctx, id)
		if err != nil || r.State.Final() || r.Question != nil && leave(r.Question) {
			return r, err
		}
		if r.State == execution.NeedsHuman && r.Question != nil {
			if _, err := s.home.Hub.Resume(ctx, hub.Call{Caller: owner, Key: rand.Text()}, id, r.Seq, true); err != nil && !denial.Is(err, denial.Stale) {
				return nil, err
			}
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
