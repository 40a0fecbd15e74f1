package store

import (
	"context"
	"database/sql/driver"
	"time"
)

const (
	// leadCheck is how often a replica tries for the lead, and a leader checks that it still has it.
	leadCheck = 500 * time.Millisecond
	// leadLapse is how long a leader may be silent before the database ends its lead.
	// It is longer than a check waits, so one that is cut off has stopped by then.
	leadLapse = 2 * patience
)

// Lead runs work on one replica at a time, until it returns or ctx ends. If that
// replica dies or loses the database, work's context ends and another takes over.
// Two may overlap for as long as the first takes to notice, so work has to record
// what it has done in a Write, and look there first.
//
// With SQLite there is one server, which just works.
func (s *shared) Lead(ctx context.Context, job string, work func(context.Context)) {
	if !s.postgres {
		work(ctx)
		return
	}
	ticker := time.NewTicker(leadCheck)
	defer ticker.Stop()
	for !s.leadIfFree(ctx, s.format.lock("lead "+job), ticker.C, work) {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// leadIfFree holds a lock that lasts as long as its connection. An error means only
// that this replica does not lead; its requests report the database's trouble.
func (s *shared) leadIfFree(ctx context.Context, lock int64, tick <-chan time.Time, work func(context.Context)) (finished bool) {
	conn, err := s.leaders.Conn(ctx)
	if err != nil {
		return false
	}
	defer conn.Close()
	var won bool
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := conn.QueryRowContext(brief, `SELECT pg_try_advisory_lock($1)`, lock).Scan(&won); err == nil && !won {
		return false
	}
	defer conn.Raw(func(any) error { return driver.ErrBadConn }) //nolint:errcheck // this ends the connection, and so the lock
	if !won {
		return false
	}

	ctx, resign := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	defer func() { resign(); <-done }()
	for {
		select {
		case <-done:
			return true
		case <-tick:
			// Cancelling would end the connection, and free the lock before work has returned.
			brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
			err := conn.PingContext(brief)
			if cancel(); err != nil {
				return false
			}
		}
	}
}
