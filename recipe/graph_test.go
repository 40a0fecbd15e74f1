package recipe

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestGraphJoinsInputsAndEdges(t *testing.T) {
	g := NewGraph(&Recipe{Process: Process{
		Nodes: []Node{
			{ID: "chop", Inputs: []string{"onion"}, Output: "dice"},
			{ID: "warm", Output: "pan"},
			{ID: "fry", Inputs: []string{"dice", "dice"}, Into: "pan"},
		},
		Edges: Edges{{From: "chop", To: "warm", Type: StartToStart, Lag: "PT1M"}, {From: "nowhere", To: "chop"}},
	}})
	for i, want := range [][]Link{
		nil,
		{{From: 0, Type: StartToStart, Lag: time.Minute}},
		{{From: 0, Type: FinishToStart}, {From: 1, Type: FinishToStart}},
	} {
		if got := g.Before(i); !reflect.DeepEqual(got, want) {
			t.Errorf("before step %d: got %v, want %v", i, got, want)
		}
	}
}

func TestGraphCycles(t *testing.T) {
	// In each pair of letters, the first step waits for the second.
	for waits, want := range map[string][][]int{
		"ab ac bd cd":    nil,
		"bb":             {{1}},
		"ab bc cd db":    {{1, 2, 3}},
		"ab ba bc cd dc": {{0, 1}, {2, 3}},
		"ab bc cd dc ba": {{2, 3}, {0, 1}},
		"ab ba ac ca":    {{0, 1}},
	} {
		r := Recipe{Process: Process{Nodes: []Node{{ID: "a"}, {ID: "b"}, {ID: "c"}, {ID: "d"}}}}
		for pair := range strings.FieldsSeq(waits) {
			r.Process.Edges = append(r.Process.Edges, Edge{To: pair[:1], From: pair[1:]})
		}
		g := NewGraph(&r)
		if got := g.Cycles(); !reflect.DeepEqual(got, want) || (g.Cycle() == nil) != (want == nil) {
			t.Errorf("%s: got %v and first %v, want %v", waits, got, g.Cycle(), want)
		}
	}
}
