package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// A pace is how a call is repeated.
type pace struct {
	// first and longest bound the wait between attempts, and timeout one attempt.
	first, longest, timeout time.Duration
	// patient says to wait for as long as Retry-After asks.
	patient bool
}

var (
	steady = pace{first: 200 * time.Millisecond, longest: 5 * time.Second, timeout: 20 * time.Second, patient: true}
	// urgent is for a stop, where every second is a second of heat. Its timeout
	// leaves a hub the three seconds that it may wait for its disk.
	urgent = pace{first: 20 * time.Millisecond, longest: 200 * time.Millisecond, timeout: 4 * time.Second}
)

// retry calls attempt until it succeeds, fails for good or runs out of time. The
// error is the last attempt's, so a caller sees what went wrong and not merely
// that time is up.
func (c *Client) retry(ctx context.Context, p pace, attempt func() error) error {
	waits := backoff.ExponentialBackOff{InitialInterval: p.first, MaxInterval: p.longest, Multiplier: 2, RandomizationFactor: 0.25}
	waits.Reset()
	began := time.Now()
	for {
		err := attempt()
		if !passing(err) {
			return err
		}
		if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
			return ctx.Err() // the caller cut the attempt short, which is no fault of the executor's
		}
		wait := waits.NextBackOff()
		if problem, ok := errors.AsType[*Problem](err); ok && p.patient {
			wait = max(wait, problem.RetryAfter)
		}
		if ctx.Err() == nil && wait > c.retryFor-time.Since(began) {
			return err
		}
		if ended := sleep(ctx, wait); ended != nil {
			return fmt.Errorf("%w, after: %w", ended, err)
		}
	}
}

// passing reports whether another attempt could do better.
func passing(err error) bool {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Status == http.StatusTooManyRequests || problem.Status >= 500
	}
	untrusted := errors.As(err, new(*tls.CertificateVerificationError))
	return errors.Is(err, ErrUnreachable) && !untrusted && !errors.Is(err, http.ErrSchemeMismatch)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
