// Package hubtest stands in for the person beside a hub.
package hubtest

import (
	"context"
	"crypto/rand"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/hub"
)

// Confirm says yes to each confirmation, and answers nothing else, until the hub closes.
func Confirm(ctx context.Context, h *hub.Hub) {
	for {
		events, more, err := h.Events(ctx, h.LastEventID())
		if err != nil {
			return
		}
		for _, run := range h.UnderWay() {
			if s, err := run.Decode(); err == nil && s.Question != nil && s.Question.Kind == hub.Confirm {
				_, _ = h.Resume(ctx, hub.Call{Caller: access.Local, Key: rand.Text()}, s.ID, s.Seq, true) // a stop may have come first
			}
		}
		if len(events) == 0 {
			select {
			case <-more:
			case <-ctx.Done():
				return
			}
		}
	}
}
