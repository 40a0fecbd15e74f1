package app

import (
	"context"
	"slices"
	"time"

	"github.com/cookwala/cookwala/internal/alert"
	"github.com/cookwala/cookwala/internal/mission/living"
)

// sameEmergency is how long one call stands for all others with its cause, such as the hub's and a Mission's.
const sameEmergency = 5 * time.Minute

// emergencyKey is no Mission's, so that the call outlasts a Mission that closes or is erased.
func emergencyKey(cause living.Kind) string { return "emergency/" + string(cause) + "/" }

// summon raises an emergency now.
func (h *Hub) summon(ctx context.Context, cause living.Kind) error {
	if slices.ContainsFunc(h.Alerts.Due(), func(r alert.Record) bool { return r.Key == emergencyKey(cause) && h.Now().Sub(r.Due) < sameEmergency }) {
		return nil
	}
	return h.summonAt(ctx, cause, h.Now())
}

// summonAt puts the call on disk ahead of its time, so that a restart does not lose it.
func (h *Hub) summonAt(ctx context.Context, cause living.Kind, at time.Time) error {
	return h.Alerts.Set(ctx, alert.Alert{Key: emergencyKey(cause), Kind: alert.Emergency, Cause: string(cause), Path: TasksPage, Due: at})
}

// callOff ends a call whose time has not come. One that has gone off stays until it is acknowledged.
func (h *Hub) callOff(ctx context.Context, cause living.Kind) error {
	if slices.ContainsFunc(h.Alerts.Due(), func(r alert.Record) bool { return r.Key == emergencyKey(cause) }) {
		return nil
	}
	return h.Alerts.Clear(ctx, emergencyKey(cause))
}
