package store

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

var _ gateway.Store = (*Rescue)(nil)

func numberFields(n *gateway.Number) []any {
	return []any{&n.ID, &n.Phone, &n.Org, &n.Language, &n.Quiet, asTime{&n.UsedAt}, &n.Waiting, &n.Failed}
}

const selectNumbers = `SELECT id, phone, org, language, quiet, used_at,
	(SELECT count(*) FROM sms_outbox WHERE number = id AND status = 'waiting'),
	(SELECT count(*) FROM sms_outbox WHERE number = id AND status = 'failed') FROM sms_numbers `

// Number implements gateway.Store.
func (s *Rescue) Number(ctx context.Context, phone string) (*gateway.Number, error) {
	return one(ctx, s.in(ctx), numberFields, selectNumbers+`WHERE phone = ?`, phone)
}

// Numbers implements gateway.Store.
func (s *Rescue) Numbers(ctx context.Context) ([]gateway.Number, error) {
	return all(ctx, s.in(ctx), numberFields, selectNumbers+`ORDER BY org, phone`)
}

// PutNumber implements gateway.Store.
func (s *Rescue) PutNumber(ctx context.Context, n *gateway.Number) error {
	return s.exec(ctx, `INSERT INTO sms_numbers (id, phone, org, language, quiet, used_at) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET (language, quiet, used_at) = (?4, ?5, ?6)`, n.ID, n.Phone, n.Org, n.Language, n.Quiet, millis(n.UsedAt))
}

// DeleteNumber implements gateway.Store.
func (s *Rescue) DeleteNumber(ctx context.Context, id string) (bool, error) {
	n, err := s.changes(ctx, `DELETE FROM sms_numbers WHERE id = ?`, id)
	return n > 0, err
}

// Scrub implements gateway.Store.
func (s *Rescue) Scrub(ctx context.Context) error { return s.scrub(ctx) }

// RecentKey implements gateway.Store.
func (s *Rescue) RecentKey(ctx context.Context, number, digest string, since time.Time) (string, error) {
	return orZero(one(ctx, s.in(ctx), itself[string], `SELECT key FROM sms_recent WHERE number = ? AND digest = ? AND at > ?`, number, digest, millis(since)))
}

// AddRecent implements gateway.Store.
func (s *Rescue) AddRecent(ctx context.Context, r gateway.Recent) error {
	return s.exec(ctx, `INSERT INTO sms_recent (number, digest, key, fleeting, at) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (number, digest) DO UPDATE SET (key, fleeting, at) = (?3, ?4, ?5)`, r.Number, r.Digest, r.Key, r.Fleeting, millis(r.At))
}

// ForgetRecent implements gateway.Store.
func (s *Rescue) ForgetRecent(ctx context.Context, number string, all bool, before time.Time) error {
	return s.exec(ctx, `DELETE FROM sms_recent WHERE number = ? AND (fleeting = 1 OR ? = 1 OR at <= ?)`, number, all, millis(before))
}

// AddServing implements gateway.Store.
func (s *Rescue) AddServing(ctx context.Context, distribution string, at time.Time) (int64, error) {
	return orZero(one(ctx, s.in(ctx), itself[int64], `INSERT INTO sms_servings (distribution, at) VALUES (?, ?) RETURNING n`, distribution, millis(at)))
}

// Serving implements gateway.Store.
func (s *Rescue) Serving(ctx context.Context, n int64) (string, error) {
	return orZero(one(ctx, s.in(ctx), itself[string], `SELECT distribution FROM sms_servings WHERE n = ?`, n))
}

// AddNotice implements gateway.Store.
func (s *Rescue) AddNotice(ctx context.Context, n *gateway.Notice) error {
	return s.exec(ctx, `INSERT INTO sms_outbox (number, topic, offer, text, status, tries, queued_at, due_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		n.Number, n.Topic, n.Offer, n.Text, n.Status, n.Tries, millis(n.QueuedAt), millis(n.DueAt), millis(n.ExpiresAt))
}

func noticeFields(n *gateway.Notice) []any {
	return []any{&n.N, &n.Number, &n.Phone, &n.Topic, &n.Offer, &n.Text, &n.Status, &n.Tries, asTime{&n.QueuedAt}, asTime{&n.DueAt}, asTime{&n.ExpiresAt}}
}

// DueNotice implements gateway.Store.
func (s *Rescue) DueNotice(ctx context.Context, now time.Time) (*gateway.Notice, error) {
	return one(ctx, s.in(ctx), noticeFields, `SELECT n, number, phone, topic, offer, text, status, tries, queued_at, due_at, expires_at
		FROM sms_outbox INDEXED BY sms_outbox_waiting JOIN sms_numbers ON id = number WHERE status = 'waiting' AND due_at <= ? ORDER BY topic, due_at, n LIMIT 1`, millis(now))
}

// UpdateNotice implements gateway.Store.
func (s *Rescue) UpdateNotice(ctx context.Context, n *gateway.Notice) error {
	return s.exec(ctx, `UPDATE sms_outbox SET (status, tries, due_at) = (?, ?, ?) WHERE n = ?`, n.Status, n.Tries, millis(n.DueAt), n.N)
}

// Announced implements gateway.Store.
func (s *Rescue) Announced(ctx context.Context, since time.Time) (map[string]int, error) {
	type tally struct {
		number string
		n      int
	}
	tallies, err := all(ctx, s.in(ctx), func(t *tally) []any { return []any{&t.number, &t.n} },
		`SELECT number, count(*) FROM sms_outbox INDEXED BY sms_outbox_by_age WHERE queued_at > ? AND topic = ? GROUP BY number`, millis(since), gateway.Announcement)
	counts := map[string]int{}
	for _, t := range tallies {
		counts[t.number] = t.n
	}
	return counts, err
}
