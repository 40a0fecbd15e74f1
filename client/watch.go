package client

import (
	"context"
	"iter"
	"strings"
	"time"

	"github.com/cookwala/cookwala/execution"
)

const pollEvery = 500 * time.Millisecond

// Watch yields a run's status now and as it changes, and ends with the final one
// or with an error. It follows a hub's events, and polls where there are none.
// It may skip a status that did not last; [Client.Events] skips nothing.
func (c *Client) Watch(ctx context.Context, id string) iter.Seq2[*execution.Status, error] {
	return func(yield func(*execution.Status, error) bool) {
		seen := -1
		// report says whether to go on.
		report := func(status *execution.Status, err error) bool {
			if err != nil {
				yield(nil, err)
				return false
			}
			if status.Seq > seen && !yield(status, nil) {
				return false
			}
			seen = max(seen, status.Seq)
			return !status.State.Final()
		}
		if !report(c.Status(ctx, id)) {
			return
		}
		// The stream opens with a heartbeat, whose status covers what came before it.
		for event, err := range c.eventsAndHeartbeats(ctx, EventQuery{Subject: id}) {
			if err != nil {
				break // events only report; if the executor itself is gone, polling will say so
			}
			if !report(c.statusAt(ctx, id, event)) {
				return
			}
		}
		for report(c.Status(ctx, id)) {
			if err := sleep(ctx, pollEvery); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// statusAt returns the status that an event holds, and fetches it if it holds none.
func (c *Client) statusAt(ctx context.Context, id string, event Event) (*execution.Status, error) {
	if event.Subject == id && strings.HasPrefix(event.Type, "cookwala.execution.") {
		return decodeStatus("event "+event.ID, event.Data)
	}
	return c.Status(ctx, id)
}

// Wait returns a run's final status. A run that needs a person waits for one, so
// use [Client.Watch] if the answers are to come from your program.
func (c *Client) Wait(ctx context.Context, id string) (last *execution.Status, err error) {
	for status, err := range c.Watch(ctx, id) {
		if err != nil {
			return nil, err
		}
		last = status
	}
	return last, nil
}
