package hub

import (
	"context"
	"sync"
	"sync/atomic"
)

// pendingStarts are those that have arrived and are not answered yet. A stop has
// to reach them too, or on a slow disk it would find nothing, and the run would
// begin after it.
type pendingStarts struct {
	mu     sync.Mutex
	starts map[*pendingStart]bool
}

type pendingStart struct {
	id       string
	stopped  atomic.Bool
	answered chan struct{}
}

func (p *pendingStarts) add(id string) *pendingStart {
	start := &pendingStart{id: id, answered: make(chan struct{})}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.starts == nil {
		p.starts = map[*pendingStart]bool{}
	}
	p.starts[start] = true
	return start
}

func (p *pendingStarts) remove(start *pendingStart) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.starts, start)
	close(start.answered)
}

// stop marks and returns those whose id matches.
func (p *pendingStarts) stop(matches func(id string) bool) (marked []*pendingStart) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for start := range p.starts {
		if matches(start.id) {
			start.stopped.Store(true)
			marked = append(marked, start)
		}
	}
	return marked
}

// awaitAnswers returns one that is still unanswered when ctx ends, or nil.
func awaitAnswers(ctx context.Context, starts []*pendingStart) *pendingStart {
	for _, start := range starts {
		select {
		case <-start.answered:
		case <-ctx.Done():
			return start
		}
	}
	return nil
}
