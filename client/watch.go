package client

import (
	"context"
	"iter"
	"strings"
	"time"

	"github.com/cookwala/cookwala/execution"
)

const pollEvery = 500 * time.Millisecond

// Watch yields a run's status now and after each change, and ends with the final
// one or with an error. It follows a hub's events. Where there are none it
// polls, and may then miss a state that does not last.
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
		for event, err := range c.Events(ctx, EventQuery{Subject: id, After: "0"}) {
			if err != nil {
				break // events only report; if the executor itself is gone, polling will say so
			}
			if event.Subject != id || event.Seq <= seen {
				continue
			}
			if !report(c.statusAt(ctx, event)) {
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

// statusAt returns the status that an event holds. One that holds none, such as
// that of a fired limit, still stands for a change, which has to be fetched.
func (c *Client) statusAt(ctx context.Context, event Event) (*execution.Status, error) {
	if strings.HasPrefix(event.Type, "cookwala.execution.") {
		return decodeStatus("event "+event.ID, event.Data)
	}
	return c.Status(ctx, event.Subject)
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
