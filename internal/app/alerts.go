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

// The keys of the kitchen's alerts. They leave out the run, so that a hub whose
// pages nobody looks at does not gather one for each.
const (
	questionKey   = "kitchen/question"
	readyKey      = "kitchen/ready"
	unfinishedKey = "kitchen/unfinished"
	safetyKey     = "kitchen/safety/"
)

// A crier turns the hub's events into alerts. It reads them like any client, so
// nothing that it waits for can hold up a run.
type crier struct {
	*Hub
	// asking is whether there may be an alert about a question.
	asking bool
	// unbegun is the run that has been accepted and has not touched any food yet.
	unbegun string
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
		c.unbegun = e.Subject
	case event.Type == hub.EventStateChanged, event.Type == hub.EventCompleted:
		return c.entered(ctx, e.Subject, event.Data.State)
	case fired != nil && !fired.Asked:
		return c.raise(ctx, e.Subject, alert.Alert{Key: safetyKey + fired.Limit, Kind: alert.Safety, Limit: fired.Limit, Action: fired.Action})
	}
	return nil
}

func (c *crier) entered(ctx context.Context, run string, state execution.State) (err error) {
	if c.asking && state != execution.NeedsHuman {
		c.asking, err = false, c.Alerts.Clear(ctx, questionKey)
	}
	var a alert.Alert
	switch {
	case state == execution.Preparing:
		c.unbegun = ""
		return err
	case state == execution.NeedsHuman:
		c.asking, a = true, alert.Alert{Key: questionKey, Kind: alert.NeedsPerson}
	case state == execution.Completed:
		a = alert.Alert{Key: readyKey, Kind: alert.Ready}
	case state == execution.Failed, state == execution.Stopped && run != c.unbegun && !c.stoppedByHand(ctx, run):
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
	a.Path, a.Dish = "/kitchen/runs/"+url.PathEscape(run), c.dish(ctx, run)
	return c.Alerts.Set(ctx, a)
}

// dish is nil if it cannot be found. The alert matters more than its name.
func (c *crier) dish(ctx context.Context, run string) map[string]string {
	snapshot, _ := c.Execution(ctx, run)
	status, _ := snapshot.Decode()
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
		(&crier{Hub: h, asking: true}).follow(ctx, after)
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
