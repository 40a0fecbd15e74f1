package recipe

import (
	"cmp"
	"slices"
	"time"
)

// A Graph holds the order between a recipe's steps, which it knows by their
// index in Process.Nodes.
type Graph struct {
	before [][]Link
}

// A Link makes a step wait for the step From, and for Lag after that.
type Link struct {
	From int
	Type EdgeType
	Lag  time.Duration
}

// NewGraph links each step to those whose outputs it uses, and adds the
// recipe's explicit edges. An edge never replaces a link: no step can start on
// food that is still being made. Names that lead nowhere, and lags that cannot
// be read, are left for validation to report.
func NewGraph(r *Recipe) *Graph {
	nodes := r.Process.Nodes
	byID := make(map[string]int, len(nodes))
	byOutput := make(map[string]int, len(nodes))
	for i := range slices.Backward(nodes) { // so that the first of two namesakes wins
		byID[nodes[i].ID], byOutput[nodes[i].Output] = i, i
	}
	delete(byID, "")
	delete(byOutput, "")

	g := &Graph{before: make([][]Link, len(nodes))}
	type arc struct {
		Link
		to int
	}
	seen := make(map[arc]bool, len(nodes))
	add := func(to int, link Link) {
		if a := (arc{link, to}); !seen[a] {
			seen[a] = true
			g.before[to] = append(g.before[to], link)
		}
	}
	for i := range nodes {
		for _, name := range append(slices.Clip(nodes[i].Inputs), nodes[i].Into) {
			if from, ok := byOutput[name]; ok {
				add(i, Link{From: from, Type: FinishToStart})
			}
		}
	}
	for _, edge := range r.Process.Edges {
		from, hasFrom := byID[edge.From]
		to, hasTo := byID[edge.To]
		if hasFrom && hasTo {
			lag, _ := edge.Lag.Value()
			add(to, Link{From: from, Type: cmp.Or(edge.Type, FinishToStart), Lag: lag})
		}
	}
	return g
}

// Before returns what step i waits for. The caller must not modify it.
func (g *Graph) Before(i int) []Link { return g.before[i] }

// Cycle returns steps that wait for each other in a ring, each for the next and
// the last for the first, or nil if there are none.
func (g *Graph) Cycle() []int {
	const onPath, done = 1, 2
	state := make([]uint8, len(g.before))
	var path []int

	var visit func(i int) []int
	visit = func(i int) []int {
		switch state[i] {
		case done:
			return nil
		case onPath:
			return path[slices.Index(path, i):]
		}
		state[i], path = onPath, append(path, i)
		for _, link := range g.before[i] {
			if cycle := visit(link.From); cycle != nil {
				return cycle
			}
		}
		state[i], path = done, path[:len(path)-1]
		return nil
	}
	for i := range g.before {
		if cycle := visit(i); cycle != nil {
			return cycle
		}
	}
	return nil
}
