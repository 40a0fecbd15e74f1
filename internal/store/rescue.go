package store

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/rescue"
)

// Rescue is a food rescue program's database. It is a file of its own, so that a
// long import never keeps a hub from saving a run.
type Rescue struct{ shared }

var _ rescue.Store = (*Rescue)(nil)

// OpenRescue opens a file or a postgres:// URL, creating its tables or bringing them up to date.
func OpenRescue(ctx context.Context, location string) (*Rescue, error) {
	s := &Rescue{shared{database{patience: time.Minute}}} // another process may be importing
	s.tuning = []string{"cache_size(-16000)"}             // KiB, taken only as needed: an import visits every page of its indexes
	if err := s.open(ctx, location, rescueFormat); err != nil {
		return nil, err
	}
	return s, nil
}

// expiredOffers selects the offers that have been kept long enough.
const expiredOffers = `SELECT id FROM records WHERE kind = 'Offer' AND changed_at < ?1 AND due_at IS NULL`

// purges delete what is from before ?1. Each table that grows has one.
var purges = []string{
	`DELETE FROM webhook_outbox WHERE at < ?1`,
	`DELETE FROM alerts WHERE offer IN (` + expiredOffers + `)`,
	`DELETE FROM events WHERE offer IN (` + expiredOffers + `)`,
	`DELETE FROM records WHERE offer IN (` + expiredOffers + `)`,
	`DELETE FROM records WHERE offer = '' AND changed_at < ?1 AND (kind != 'Recall' OR void = 1)`,
	`DELETE FROM sms_outbox WHERE queued_at < ?1 AND (status != 'waiting' OR expires_at < ?1)`,
	`DELETE FROM sms_recent WHERE at < ?1`,
	`DELETE FROM sms_servings WHERE at < ?1 AND NOT EXISTS (SELECT 1 FROM records WHERE kind = 'Distribution' AND id = distribution)`,
	`DELETE FROM sms_numbers WHERE used_at < ?1 AND org IN (SELECT id FROM organizations WHERE disabled = 1)`,
	`DELETE FROM runs WHERE changed_at < ?1 AND serves_at < ?1`,
	`DELETE FROM leases WHERE CASE run WHEN '' THEN ends_at < ?1 ELSE run NOT IN (SELECT id FROM runs) END`,
}

// Purge implements rescue.Store.
func (s *Rescue) Purge(ctx context.Context, records, receipts time.Time) error {
	err := s.Write(ctx, func(ctx context.Context) error {
		err := s.exec(ctx, `DELETE FROM receipts WHERE at < ?`, millis(receipts))
		for i := 0; i < len(purges) && err == nil; i++ {
			err = s.exec(ctx, purges[i], millis(records))
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.scrub(ctx) // even if nothing was deleted: a reader may have held up the last one
}
