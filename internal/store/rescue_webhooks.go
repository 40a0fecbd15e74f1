package store

import (
	"cmp"
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/webhook"
)

var _ webhook.Store = (*Rescue)(nil)

// Webhooks implements webhook.Store.
func (s *Rescue) Webhooks(ctx context.Context) ([]webhook.Hook, error) {
	return all(ctx, s.in(ctx), func(h *webhook.Hook) []any { return []any{asJSON{h}, &h.Secret} }, `SELECT webhook, secret FROM webhooks ORDER BY n`)
}

// PutWebhook implements webhook.Store.
func (s *Rescue) PutWebhook(ctx context.Context, h *webhook.Hook) error {
	return s.exec(ctx, `INSERT INTO webhooks (id, secret, webhook) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET webhook = ?3`, h.ID, h.Secret, asJSON{h})
}

// RemoveWebhook implements webhook.Store.
func (s *Rescue) RemoveWebhook(ctx context.Context, id string) (bool, error) {
	n, err := s.changes(ctx, `DELETE FROM webhooks WHERE id = ?`, id)
	return n > 0, cmp.Or(err, s.exec(ctx, `DELETE FROM webhook_outbox WHERE webhook = ?`, id))
}

// AddDelivery implements webhook.Store.
func (s *Rescue) AddDelivery(ctx context.Context, d *webhook.Delivery) error {
	return s.exec(ctx, `INSERT INTO webhook_outbox (webhook, event, at, due_at, attempts, body) VALUES (?1, ?2, ?3, ?3, 0, ?4)`, d.Hook, d.Event, millis(d.At), d.Body)
}

// DueDelivery implements webhook.Store.
func (s *Rescue) DueDelivery(ctx context.Context, hook string, now time.Time) (*webhook.Delivery, error) {
	return one(ctx, s.in(ctx), func(d *webhook.Delivery) []any {
		return []any{&d.N, &d.Hook, &d.Event, asTime{&d.At}, &d.Attempts, &d.Body}
	},
		`SELECT n, webhook, event, at, attempts, body FROM webhook_outbox WHERE webhook = ? AND due_at <= ? ORDER BY due_at, n LIMIT 1`, hook, millis(now))
}

// PostponeDelivery implements webhook.Store.
func (s *Rescue) PostponeDelivery(ctx context.Context, n int64, until time.Time) error {
	return s.exec(ctx, `UPDATE webhook_outbox SET attempts = attempts + 1, due_at = ? WHERE n = ?`, millis(until), n)
}

// RemoveDelivery implements webhook.Store.
func (s *Rescue) RemoveDelivery(ctx context.Context, n int64) error {
	return s.exec(ctx, `DELETE FROM webhook_outbox WHERE n = ?`, n)
}

// CountDeliveries implements webhook.Store.
func (s *Rescue) CountDeliveries(ctx context.Context, hook string) (int, error) {
	return orZero(one(ctx, s.in(ctx), itself[int], `SELECT count(*) FROM webhook_outbox WHERE webhook = ?`, hook))
}
