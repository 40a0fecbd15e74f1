package hubtest

import (
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/anishathalye/porcupine"

	. "github.com/cookwala/cookwala/execution" //nolint:revive,staticcheck // this file is mostly names of states
)

// successors is the standard's table of states, written out apart from the
// program's. A run may also raise its seq in one state, as for a new step.
var successors = map[State][]State{
	Accepted:   {Preparing, Refused, Stopped},
	Preparing:  {Preparing, Running, NeedsHuman, Stopping, Failed},
	Running:    {Running, Paused, NeedsHuman, Stopping, Completed, Failed},
	Paused:     {Paused, Running, Stopping},
	NeedsHuman: {NeedsHuman, Running, Stopping, Failed},
	Stopping:   {Stopping, Stopped},
}

func ended(s State) bool   { return successors[s] == nil }
func waiting(s State) bool { return s == Paused || s == NeedsHuman }

// An outcome is what the model sees of a reply.
type outcome struct {
	code  int
	state State
	seq   int
	busy  bool
}

func outcomeOf(r reply) outcome {
	return outcome{r.code, r.State, r.Seq, r.Refusal != nil && r.Refusal.Reason == Busy}
}

// A run moves on by itself, so the model keeps only how far it must have got: to
// seq, in one of these states.
type run struct {
	seq    int
	states []State
	// over is set once another run has been accepted.
	over bool
}

// at returns the run at a seq, in those of the wanted states that it could reach
// by itself. It can do all that the table allows, but end a wait by going on.
func (r run) at(seq int, wanted func(State) bool) (_ run, possible bool) {
	for ; r.seq < seq; r.seq++ {
		var next []State
		for _, from := range r.states {
			for _, to := range successors[from] {
				if !waiting(from) || to != Running {
					next = append(next, to)
				}
			}
		}
		slices.Sort(next)
		r.states = slices.Compact(next)
	}
	r.states = slices.DeleteFunc(slices.Clone(r.states), func(s State) bool { return !wanted(s) })
	return r, r.seq == seq && len(r.states) > 0
}

// A kitchen is the state of the model: an executor that cooks one run at a time.
type kitchen struct {
	runs   map[string]run
	latest string
	keys   map[string]receipt
}

type receipt struct {
	request
	outcome
}

var model = porcupine.Model{
	Init: func() any { return kitchen{runs: map[string]run{}, keys: map[string]receipt{}} },
	Step: func(state, input, output any) (bool, any) {
		k := state.(kitchen)
		k.runs, k.keys = maps.Clone(k.runs), maps.Clone(k.keys)
		ok := k.step(input.(request), output.(outcome))
		return ok, k
	},
	Equal: func(x, y any) bool {
		a, b := x.(kitchen), y.(kitchen)
		return a.latest == b.latest && maps.Equal(a.keys, b.keys) && maps.EqualFunc(a.runs, b.runs, func(a, b run) bool {
			return a.seq == b.seq && a.over == b.over && slices.Equal(a.states, b.states)
		})
	},
}

func (k *kitchen) step(r request, o outcome) bool {
	switch _, exists := k.runs[r.id]; {
	case r.verb == start:
		return k.start(r, o, exists)
	case !exists:
		return o.code == http.StatusNotFound
	case r.verb == resume:
		return k.resume(r, o)
	case r.verb == stop:
		return o.code == http.StatusAccepted && (o.state == Stopping || ended(o.state)) && k.shows(r.id, o)
	default:
		return o.code == http.StatusOK && k.shows(r.id, o)
	}
}

// reach reports whether a run can now be at a seq in a wanted state, and puts it there.
func (k *kitchen) reach(id string, seq int, wanted func(State) bool) (possible bool) {
	r := k.runs[id]
	k.runs[id], possible = r.at(seq, func(s State) bool { return wanted(s) && (ended(s) || !r.over) })
	return possible
}

func (k *kitchen) shows(id string, o outcome) bool {
	return k.reach(id, o.seq, func(s State) bool { return s == o.state })
}

func (k *kitchen) start(r request, o outcome, exists bool) bool {
	switch first, used := k.keys[r.key]; {
	case used && first.request != r:
		return o.code == http.StatusUnprocessableEntity
	case used:
		return o.code == http.StatusAccepted && k.shows(r.id, o)
	case exists:
		return o.code == http.StatusConflict
	}
	k.keys[r.key], k.runs[r.id] = receipt{r, o}, run{states: []State{o.state}}
	before, cooked := k.runs[k.latest]
	switch o {
	case outcome{code: http.StatusAccepted, state: Refused, busy: true}:
		return cooked && k.reach(k.latest, before.seq, func(s State) bool { return !ended(s) })
	case outcome{code: http.StatusAccepted, state: Accepted}:
		if before.over = true; cooked {
			k.runs[k.latest] = before
		}
		k.latest = r.id
		return true
	}
	return false
}

func (k *kitchen) resume(r request, o outcome) bool {
	if first, used := k.keys[r.key]; used && (first.verb != resume || first.id != r.id) {
		return o.code == http.StatusUnprocessableEntity
	} else if used {
		return o == first.outcome
	}
	switch now := k.runs[r.id]; o {
	case outcome{code: http.StatusPreconditionFailed}:
		moved := true
		if now.seq == r.seq {
			k.runs[r.id], moved = now.at(r.seq+1, func(State) bool { return true })
		}
		return moved
	case outcome{code: http.StatusConflict}:
		return k.reach(r.id, r.seq, func(s State) bool { return !waiting(s) })
	case outcome{code: http.StatusAccepted, state: Running, seq: r.seq + 1}:
		waited := k.reach(r.id, r.seq, waiting)
		k.keys[r.key], k.runs[r.id] = receipt{r, o}, run{seq: o.seq, states: []State{Running}}
		return waited
	}
	return false
}

func TestModelRejectsDoctoredHistories(t *testing.T) {
	var (
		accepted = outcome{code: 202, state: Accepted}
		busy     = outcome{code: 202, state: Refused, busy: true}
		resumed  = outcome{code: 202, state: Running, seq: 5}
		readA    = request{verb: read, id: "a"}
		answer   = request{verb: resume, id: "a", key: "first", seq: 4}
		rival    = request{verb: resume, id: "a", key: "second", seq: 4}
	)
	// Calls at one moment are concurrent.
	sound := []struct {
		moment int64
		request
		outcome
	}{
		0:  {0, startOf("a", soup), accepted},
		1:  {1, startOf("b", soup), busy},
		2:  {1, startOf("a", soup), outcome{code: 202, state: Running, seq: 2}},
		3:  {1, request{verb: start, id: "a", key: "another"}, outcome{code: 409}},
		4:  {1, request{verb: start, id: "z", key: startOf("a", soup).key}, outcome{code: 422}},
		5:  {2, request{verb: resume, id: "a", key: "early", seq: 3}, outcome{code: 409}},
		6:  {3, readA, outcome{code: 200, state: NeedsHuman, seq: 4}},
		7:  {4, answer, resumed},
		8:  {4, rival, outcome{code: 412}},
		9:  {5, readA, outcome{code: 200, state: Running, seq: 6}},
		10: {6, answer, resumed},
		11: {7, request{verb: stop, id: "a"}, outcome{code: 202, state: Stopping, seq: 7}},
		12: {8, readA, outcome{code: 200, state: Stopped, seq: 8}},
		13: {9, startOf("c", soup), accepted},
	}
	linearizable := func(doctored int, o outcome) bool {
		var history []porcupine.Operation
		for i, call := range sound {
			if i == doctored {
				call.outcome = o
			}
			history = append(history, porcupine.Operation{Input: call.request, Output: call.outcome, Call: 2 * call.moment, Return: 2*call.moment + 1})
		}
		return porcupine.CheckOperations(model, history)
	}
	if !linearizable(-1, outcome{}) {
		t.Fatal("the sound history is rejected")
	}
	for _, c := range []struct {
		name string
		call int
		outcome
	}{
		{"two runs accepted at once", 1, accepted},
		{"one id started twice", 3, busy},
		{"one key starting two runs", 4, busy},
		{"a repeated start taken for a conflict", 2, outcome{code: 409}},
		{"an acknowledged run not found", 6, outcome{code: 404}},
		{"two resumes of one seq", 8, resumed},
		{"a resume of a run that is not waiting", 5, outcome{code: 202, state: Running, seq: 4}},
		{"a waiting run that takes no answer", 7, outcome{code: 409}},
		{"a repeated resume taken for a stale one", 10, outcome{code: 412}},
		{"a seq going backwards", 9, outcome{code: 200, state: NeedsHuman, seq: 4}},
		{"a state going backwards", 9, outcome{code: 200, state: Preparing, seq: 6}},
		{"two states at one seq", 9, outcome{code: 200, state: NeedsHuman, seq: 5}},
		{"a stop that stops nothing", 11, outcome{code: 202, state: Running, seq: 6}},
		{"cooking after a stop", 12, outcome{code: 200, state: Running, seq: 8}},
		{"busy with nothing cooking", 13, busy},
	} {
		if linearizable(c.call, c.outcome) {
			t.Errorf("the model allows %s", c.name)
		}
	}
}
