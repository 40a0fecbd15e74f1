package api

import (
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/cookwala/cookwala/internal/access"
)

// readsPerWrite is how much cheaper a read is than a request that may reach the disk.
const readsPerWrite = 10

// A limiter gives each token, and each stranger's address, an allowance that
// can be used two seconds ahead.
type limiter struct {
	rate float64
	now  func() time.Time
	// public gives a stranger's reads the allowance of a token's.
	public bool

	mu      sync.Mutex
	buckets map[bucket]*rate.Limiter
}

type bucket struct {
	caller, address string
	reads           bool
}

func (l *limiter) allow(c *call) bool {
	b, perSecond := bucket{caller: c.ID, reads: c.Method == http.MethodGet && (c.Role != "" || l.public)}, l.rate
	switch address := hostOf(c.RemoteAddr); {
	case l.rate == 0, b.reads && access.IsLoopback(address): // this machine's programs can starve the hub anyway
		return true
	case b.reads:
		perSecond *= readsPerWrite
	}
	if c.Role == "" {
		b.address = hostOf(c.RemoteAddr)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	const mostBuckets = 10_000
	if l.buckets == nil || len(l.buckets) > mostBuckets {
		l.buckets = map[bucket]*rate.Limiter{}
	}
	if l.buckets[b] == nil {
		l.buckets[b] = rate.NewLimiter(rate.Limit(perSecond), max(int(2*perSecond), 1))
	}
	return l.buckets[b].AllowN(l.now(), 1)
}
