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
	if cycles := g.Cycles(); cycles != nil {
		return cycles[0]
	}
	return nil
}

// Cycles is like [Graph.Cycle], but goes on to look for rings that share no
// step with those already found.
func (g *Graph) Cycles() [][]int {
	const unseen, done = 0, -1
	depth := make([]int, len(g.before)) // counts from 1 while a step is on the path
	var (
		path   []int
		cycles [][]int
		taken  = []int{0} // the depths at which the path runs through a ring
	)
	var visit func(i int)
	visit = func(i int) {
		path = append(path, i)
		depth[i] = len(path)
		for _, link := range g.before[i] {
			switch start := depth[link.From]; {
			case start == unseen:
				visit(link.From)
			case start > taken[len(taken)-1]:
				cycles = append(cycles, slices.Clone(path[start-1:]))
				for d := start; d <= len(path); d++ {
					taken = append(taken, d)
				}
			}
		}
		if taken[len(taken)-1] == len(path) {
			taken = taken[:len(taken)-1]
		}
		depth[i], path = done, path[:len(path)-1]
	}
	for i := range g.before {
		if depth[i] == unseen {
			visit(i)
		}
	}
	return cycles
}
