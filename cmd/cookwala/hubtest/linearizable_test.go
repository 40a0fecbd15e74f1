package hubtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/testsuite"
)

var histories = testsuite.SizeFlag("histories", 3, 10, "how many histories TestLinearizable checks at least")

func TestLinearizable(t *testing.T) {
	p := startHub(t, t.TempDir(), "--speed", "max", "--rate", "0")
	// A history without these would pass, and show nothing.
	unseen := []string{
		"start 202 accepted", "start 202 refused", "start 202 needs_human", "start 409", "start 422", "read 404", "read 200 running",
		"resume 202 running", "resume 409", "resume 412", "stop 202 stopped",
	}
	n, calls := 0, 0
	for ; n < histories() || len(unseen) > 0; n++ {
		if n == histories()+200 {
			t.Fatalf("no history had %q", unseen)
		}
		history := race(p, n)
		if result := porcupine.CheckOperationsTimeout(model, history, patience); result != porcupine.Ok {
			for _, op := range history {
				t.Logf("%4d to %4d  %+v  %+v", op.Call, op.Return, op.Input, op.Output)
			}
			t.Fatalf("history %d with -seed %d: %s", n, *seed, result)
		}
		for _, op := range history {
			o := op.Output.(outcome)
			seen := strings.TrimSpace(fmt.Sprintln(op.Input.(request).verb, o.code, o.state))
			unseen = slices.DeleteFunc(unseen, func(s string) bool { return s == seen })
		}
		calls += len(history)
	}
	t.Logf("%d histories, %d calls, %d executions", n, calls, len(soundFolder(p)))
}

// A contest is one history in the making. It has ids and keys of its own, and
// leaves nothing cooking.
type contest struct {
	*process
	name  string
	clock atomic.Int64

	mu      sync.Mutex
	history []porcupine.Operation
	// cooking is the start that was last accepted, and seq the last seen of its run.
	cooking request
	seq     int
}

func race(p *process, n int) []porcupine.Operation {
	const callers, callsEach = 6, 50
	c := &contest{process: p, name: fmt.Sprint("history", n)}
	c.cooking = startOf(c.name, soup)
	var wg sync.WaitGroup
	for caller := range callers {
		chance := rand.New(rand.NewPCG(*seed, uint64(n*callers+caller)))
		wg.Go(func() {
			for i := range callsEach {
				// Two runs at once show only if each is seen to be under way.
				if r := c.choose(chance, i); c.call(caller, r).State == execution.Accepted {
					c.call(caller, request{verb: read, id: r.id})
				}
			}
		})
	}
	wg.Wait()
	for _, op := range c.history {
		if op.Output.(outcome).state == execution.Accepted {
			p.end(op.Input.(request).id)
		}
	}
	return c.history
}

// choose draws ids and keys from so few that callers who are about as far along
// often send the same.
func (c *contest) choose(chance *rand.Rand, turn int) request {
	c.mu.Lock()
	defer c.mu.Unlock()
	few := func(what string) string { return fmt.Sprintf("%s-%s%d", c.name, what, turn/5+chance.IntN(3)) }
	id := pick(chance, c.cooking.id, c.cooking.id, c.cooking.id, few("run"))
	switch n := chance.IntN(20); {
	case n < 2:
		return startOf(few("run"), pick(chance, soup, soup, oats))
	case n < 4:
		return request{verb: start, id: few("run"), key: few("key"), recipe: soup}
	case n < 5:
		return c.cooking
	case n < 11:
		return request{verb: resume, id: id, key: fmt.Sprint(c.cooking.id, "-answer", c.seq, pick(chance, "a", "b", "c")), seq: c.seq}
	case n < 12:
		return request{verb: stop, id: id}
	default:
		return request{verb: read, id: id}
	}
}

func (c *contest) call(caller int, r request) reply {
	began := c.clock.Add(1)
	got, err := c.try(r)
	returned := c.clock.Add(1)
	if err != nil {
		c.Error(err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.history = append(c.history, porcupine.Operation{ClientId: caller, Input: r, Call: began, Output: outcomeOf(got), Return: returned})
	if r.verb == start && got.State == execution.Accepted {
		c.cooking, c.seq = r, 0
	} else if r.id == c.cooking.id {
		c.seq = max(c.seq, got.Seq)
	}
	return got
}
