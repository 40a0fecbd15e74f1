package production

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
)

// memberDispatches says which batch each execution is, as the standard cannot.
const memberDispatches = "x-rescue-executions"

// A dispatch is the latest execution of a batch, and how many it has had.
type dispatch struct {
	ID    string `json:"executionId"`
	Tries int    `json:"tries"`
}

// dispatches are by the batch's name.
func dispatches(run *fleet.ProductionRun) map[string]dispatch {
	var sent map[string]dispatch
	if json.Unmarshal(run.Extensions[memberDispatches], &sent) != nil || sent == nil {
		return map[string]dispatch{}
	}
	return sent
}

// Cooking returns the ids of the executions whose end has not been collected.
func (s *Sheet) Cooking() (ids []string) {
	for _, e := range s.Run.Executions {
		if e.Outcome == "" {
			ids = append(ids, e.ID)
		}
	}
	return ids
}

// Devices has a hub cook a run's batches. The hub admits each like any other
// request. It is never called inside a transaction, since it may be slow.
type Devices struct {
	Program *rescue.Program
	Book    *Book
	Hub     *client.Client
	Actor   rescue.Actor
}

func (x Devices) sheet(ctx context.Context, id string) (s *Sheet, err error) {
	err = x.Program.View(ctx, func(v *rescue.View) error {
		s, err = x.Book.Sheet(v, x.Actor, id)
		return err
	})
	return s, err
}

// edit changes a run in any state: what a device did is a fact, even if the run
// was aborted meanwhile.
func (x Devices) edit(ctx context.Context, id string, edit func(*fleet.ProductionRun) error) (s *Sheet, err error) {
	err = x.Program.Change(context.WithoutCancel(ctx), x.Actor, func(d *rescue.Desk) error {
		s, err = x.Book.change(d, id, func(s *Sheet) error { return edit(s.Run) }, fleet.Planned.Values()...)
		return err
	})
	return s, err
}

// Cook starts a batch that is wholly a device's. A refusal is a status. The
// request's key follows from the batch, so after a lost reply or a crash asking
// again finds the same execution, and only one that has ended badly is tried anew.
func (x Devices) Cook(ctx context.Context, id, recipe string, number int, options ...client.StartOption) (*execution.Status, error) {
	s, err := x.Collect(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := s.mustBe(fleet.InProgress); err != nil {
		return nil, err
	}
	line, err := s.Find(recipe, number)
	switch {
	case err != nil:
		return nil, err
	case line.Device == "":
		return nil, invalid("%s is not given wholly to one device, so people cook it", line.Name())
	case line.Execution != nil && (line.Execution.Outcome == "" || line.Execution.Outcome == string(execution.OutcomeServed)):
		return x.Hub.Status(ctx, line.Execution.ID)
	}
	if err := x.checkHub(ctx, s.Kitchen, line.Device); err != nil {
		return nil, err
	}
	tries := dispatches(s.Run)[line.Name()].Tries + 1
	key := fmt.Sprintf("batch-%.12x", sha256.Sum256(fmt.Appendln(nil, s.Kitchen.Organization, s.Kitchen.ID, id, s.Run.ServeWindow.From, line.Name(), tries)))
	status, err := x.Hub.Start(ctx, execution.Request{
		ID: key, IdempotencyKey: key, RequestedBy: s.Kitchen.Organization, Recipe: line.Recipe, RecipeHash: line.Dish.Doc.Hash(),
		Servings: line.Servings, AllergenBlocks: s.Run.AllergenBlocks,
	}, options...)
	if err != nil {
		return nil, err
	}
	s, err = x.edit(ctx, id, func(run *fleet.ProductionRun) error { return sent(run, line, status, tries) })
	if err == nil && s.Run.State.Final() {
		err = errors.Join(s.mustBe(), x.Stop(ctx, id))
	}
	return status, err
}

// checkHub makes sure that it is the device of the plan, under the kitchen's limits.
func (x Devices) checkHub(ctx context.Context, k *fleet.Kitchen, device string) error {
	c, err := x.Hub.Capabilities(ctx)
	switch {
	case err != nil:
		return err
	case c.Actor.ID != device:
		return invalid("the batch is for device %s, and this hub's is %.100q; name that device's hub", device, c.Actor.ID)
	case k.SafetyLimits == "":
		return nil
	}
	limits, err := x.Hub.SafetyLimits(ctx)
	if err == nil && limits.ID+"@"+limits.Version != k.SafetyLimits {
		return invalid("the kitchen's devices are to enforce %.100s, and this hub enforces %.100s@%.20s", k.SafetyLimits, limits.ID, limits.Version)
	}
	return err
}

func sent(run *fleet.ProductionRun, line *Line, status *execution.Status, tries int) (err error) {
	if slices.ContainsFunc(run.Executions, func(e fleet.Execution) bool { return e.ID == status.ID }) {
		return nil
	}
	e := fleet.Execution{Device: line.Device, ID: status.ID}
	if status.State == execution.Refused {
		e.Outcome = string(execution.OutcomeRefused)
	}
	all := dispatches(run)
	all[line.Name()], run.Executions = dispatch{status.ID, tries}, append(run.Executions, e)
	if run.Extensions == nil {
		run.Extensions = document.Extensions{}
	}
	run.Extensions[memberDispatches], err = json.Marshal(all, json.Deterministic(true))
	return err
}

// Collect writes down the outcome and the log's hash of each execution that has
// ended. It passes over those that this hub does not know, which are another's.
func (x Devices) Collect(ctx context.Context, id string) (*Sheet, error) {
	s, err := x.sheet(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, open := range s.Cooking() {
		doc, err := x.Hub.LogDocument(ctx, open)
		if unknown(err) {
			continue
		}
		var log execution.Log
		if err == nil {
			err = doc.Decode(&log)
		}
		if err == nil {
			s, err = x.edit(ctx, id, func(run *fleet.ProductionRun) error {
				e := &run.Executions[slices.IndexFunc(run.Executions, func(e fleet.Execution) bool { return e.ID == open })]
				e.LogHash, e.Outcome = doc.Hash(), string(log.Outcome)
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func unknown(err error) bool {
	problem, ok := errors.AsType[*client.Problem](err)
	return ok && problem.Status == 404
}

// Stop asks the hub to end every execution of a run that is not known to be over.
func (x Devices) Stop(ctx context.Context, id string) error {
	s, err := x.sheet(ctx, id)
	if err != nil {
		return err
	}
	for _, open := range s.Cooking() {
		if _, failure := x.Hub.Stop(ctx, open, "the production run was aborted"); failure != nil {
			err = errors.Join(err, fmt.Errorf("execution %s may still be cooking; stop it at its device: %w", open, failure))
		}
	}
	return err
}
