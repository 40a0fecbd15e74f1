package app

import (
	"context"
	"errors"
	"io"
	"net/url"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/hub"
)

// The keys of the kitchen's alerts. Only a question's goes on with its run, as
// that one is cleared. The others go on with the run's place, so that a hub whose
// pages nobody looks at does not gather one for each.
const (
	questionKey   = "kitchen/question/"
	readyKey      = "kitchen/ready/"
	unfinishedKey = "kitchen/unfinished/"
	safetyKey     = "kitchen/safety/"
)

// A crier turns the hub's events into alerts. It reads them like any client, so
// nothing that it waits for can hold up a run.
type crier struct {
	*Hub
	// unbegun are the runs that have been accepted and have not touched any food yet.
	unbegun map[string]bool
}

// follow returns after the last event of a hub that has closed.
func (c *crier) follow(ctx context.Context, after int64) {
	for {
		events, more, err := c.Events(ctx, after)
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil { // only old events come from the disk
			c.Log.Error("some events could not be read, and raise no alert", "error", err)
			after = c.LastEventID()
			continue
		}
		for _, e := range events {
			if after = e.ID; e.Subject == "" {
				continue
			}
			if err := c.hear(ctx, e); err != nil {
				c.Log.Warn("an alert may not outlast a restart", "error", err)
			}
		}
		if len(events) == 0 {
			<-more
		}
	}
}

func (c *crier) hear(ctx context.Context, e hub.Event) error {
	var event struct {
		Type string `json:"type"`
		Data struct {
			State execution.State `json:"state"`
			Alert *hub.Alert      `json:"x-hub-alert"`
		} `json:"data"`
	}
	if err := json.Unmarshal(e.JSON, &event); err != nil {
		return err
	}
	switch fired := event.Data.Alert; {
	case event.Type == hub.EventAccepted:
		c.unbegun[e.Subject] = true
	case event.Type == hub.EventStateChanged, event.Type == hub.EventCompleted, event.Type == hub.EventRefused:
		return c.entered(ctx, e.Subject, event.Data.State)
	case fired != nil && !fired.Asked && fired.Limit != hub.LinkLost: // which watchDevices tells of
		return c.raise(ctx, e.Subject, alert.Alert{Key: safetyKey + fired.Limit + "/", Kind: alert.Safety, Limit: fired.Limit, Action: fired.Action})
	}
	return nil
}

func (c *crier) entered(ctx context.Context, run string, state execution.State) (err error) {
	question, unbegun := questionKey+url.PathEscape(run)+"/", c.unbegun[run]
	delete(c.unbegun, run)
	if state != execution.NeedsHuman {
		err = c.Alerts.Clear(ctx, question)
	}
	var a alert.Alert
	switch {
	case state == execution.NeedsHuman:
		a = alert.Alert{Key: question, Kind: alert.NeedsPerson}
	case state == execution.Completed:
		a = alert.Alert{Key: readyKey, Kind: alert.Ready}
	case state == execution.Failed, state == execution.Stopped && !unbegun && !c.stoppedByHand(ctx, run):
		a = alert.Alert{Key: unfinishedKey, Kind: alert.Unfinished}
	default:
		return err
	}
	return errors.Join(err, c.raise(ctx, run, a))
}

// stoppedByHand is false in any doubt, which errs on the side of telling someone.
func (c *crier) stoppedByHand(ctx context.Context, run string) bool {
	var log execution.Log
	signed, err := c.ExecutionLog(ctx, run)
	return err == nil && json.Unmarshal(signed, &log) == nil &&
		slices.ContainsFunc(log.HumanInterventions, func(i execution.Intervention) bool { return i.Kind == execution.InterventionStop })
}

func (c *crier) raise(ctx context.Context, run string, a alert.Alert) error {
	// The alert matters more than its details, so they may be missing.
	snapshot, _ := c.Execution(ctx, run)
	status, _ := snapshot.Decode()
	if a.Key += status.Device; status.Meal != "" {
		a.Key += "/" + status.RecipeHash
	}
	a.Path, a.Dish = "/kitchen/runs/"+url.PathEscape(run), c.dish(ctx, &status)
	return c.Alerts.Set(ctx, a)
}

func (c *crier) dish(ctx context.Context, status *hub.Status) map[string]string {
	if shelf, err := c.Recipes.Shelf(ctx); err == nil {
		if entry, ok := shelf.Lookup(execution.ReferredID(status.Recipe), status.RecipeHash); ok {
			return entry.Recipe().Dish.Names
		}
	}
	return nil
}

// raiseAlerts starts a crier at the event after this one.
func (h *Hub) raiseAlerts(ctx context.Context, after int64) {
	h.cried = make(chan struct{})
	go func() {
		defer close(h.cried)
		var watching sync.WaitGroup
		ctx, followed := context.WithoutCancel(ctx), make(chan struct{})
		if !h.Simulated() {
			watching.Go(func() { h.watchDevices(ctx, followed) })
		}
		watching.Go(func() { h.watchPantry(ctx, followed) })
		(&crier{Hub: h, unbegun: map[string]bool{}}).follow(ctx, after)
		close(followed)
		watching.Wait()
	}()
}

// closeAlerts lets the hub's last events become alerts, for the next process to send.
func (h *Hub) closeAlerts(ctx context.Context) error {
	select {
	case <-h.cried:
	case <-ctx.Done():
	}
	return h.Alerts.Close(ctx)
}
