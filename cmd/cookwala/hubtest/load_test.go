package hubtest

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cookwala/cookwala/execution"
)

// An attempt is a request and what came of it. A lost reply has the code 0.
type attempt struct {
	request
	reply reply
}

// answers are those that a busy hub may give to the load's requests.
var answers = map[verb][]int{
	start:  {http.StatusAccepted},
	read:   {http.StatusOK},
	resume: {http.StatusAccepted, http.StatusConflict, http.StatusPreconditionFailed},
	pause:  {http.StatusAccepted, http.StatusConflict},
	stop:   {http.StatusAccepted},
	report: {http.StatusAccepted},
}

// A load is a crowd of callers who keep one hub busy until it dies.
type load struct {
	*process
	callers sync.WaitGroup
	// cooking is the id of the last run to be accepted.
	cooking atomic.Pointer[string]

	mu       sync.Mutex
	attempts []attempt
}

func newLoad(p *process, chance *rand.Rand, followers []*follower) *load {
	l := &load{process: p}
	for _, act := range []func(*rand.Rand){l.order, l.order, l.attend, l.attend, l.interfere, l.complain} {
		chance := rand.New(rand.NewPCG(chance.Uint64(), 0))
		l.callers.Go(func() {
			for !p.doomed.Load() {
				act(chance)
			}
		})
	}
	for _, f := range followers {
		l.callers.Go(func() { l.broke(f.follow(context.Background(), p, func() bool { return false })) })
	}
	return l
}

// wait returns all that was tried, once the hub has been killed.
func (l *load) wait() []attempt {
	l.callers.Wait()
	return l.attempts
}

func (l *load) broke(err error) {
	if !l.doomed.Load() {
		l.Errorf("a connection broke before the kill: %v", err)
	}
}

func (l *load) send(r request) reply {
	if l.doomed.Load() {
		return reply{}
	}
	got, err := l.try(r)
	if err != nil {
		l.broke(err)
		got = reply{}
	} else if !slices.Contains(answers[r.verb], got.code) {
		l.Errorf("%+v: %v", r, got)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.attempts = append(l.attempts, attempt{r, got})
	return got
}

// dawdle lets up to so long pass, or less if the process ends.
func (p *process) dawdle(chance *rand.Rand, most time.Duration) {
	select {
	case <-time.After(time.Duration(chance.Int64N(int64(most)))):
	case <-p.gone:
	}
}

// word has no digits, which a report could not have: they might be a phone number.
func word(chance *rand.Rand) string {
	letters := make([]byte, 12)
	for i := range letters {
		letters[i] = 'a' + byte(chance.IntN(26))
	}
	return string(letters)
}

func pick[T any](chance *rand.Rand, choices ...T) T { return choices[chance.IntN(len(choices))] }

func (l *load) order(chance *rand.Rand) {
	r := startOf(word(chance), pick(chance, oats, oats, soup))
	if l.send(r).State == execution.Accepted {
		l.cooking.Store(&r.id)
	}
	l.dawdle(chance, 30*time.Millisecond)
}

func (l *load) attend(chance *rand.Rand) {
	if id := l.cooking.Load(); id != nil {
		if now := l.send(request{verb: read, id: *id}); now.State == execution.NeedsHuman || now.State == execution.Paused {
			l.send(request{verb: resume, id: *id, key: word(chance), seq: now.Seq})
		}
	}
	l.dawdle(chance, 10*time.Millisecond)
}

func (l *load) interfere(chance *rand.Rand) {
	l.dawdle(chance, 100*time.Millisecond)
	if id := l.cooking.Load(); id != nil {
		l.send(request{verb: pick(chance, pause, stop), id: *id, key: word(chance)})
	}
}

func (l *load) complain(chance *rand.Rand) {
	l.send(request{verb: report, id: word(chance), key: word(chance)})
	l.dawdle(chance, 40*time.Millisecond)
}
