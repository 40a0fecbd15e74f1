package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/internal/console/lanes"
	"github.com/cookwala/cookwala/recipe"
)

// A processGraph is a drawing, with a label for each of its stops.
type processGraph struct {
	*lanes.Drawing
	Labels []graphLabel
}

type graphLabel struct {
	Title, Detail string
	IsPoint       bool
}

// graphOf also fills in what each step waits for, which is the graph in words.
// It returns nil if the graph is too large to draw.
func (l *locale) graphOf(r *recipe.Recipe, steps []recipeStep) *processGraph {
	before := orderOf(r, steps)
	for row, earlier := range before {
		for _, other := range earlier {
			steps[row].After = append(steps[row].After, strconv.Itoa(other+1))
		}
	}
	g := &processGraph{Drawing: lanes.Draw(before, l.IsArabic())}
	if g.Drawing == nil {
		return nil
	}
	for row, step := range steps {
		title, detail := l.Operation(step.node.Op), l.List(step.Takes)
		if r.Verification.Level == recipe.V0 {
			title = step.Text.Text
		}
		// SVG text does not wrap. These are generous widths of a letter in each size.
		room := g.Stops[row].Room
		g.Labels = append(g.Labels, graphLabel{shorten(title, room/8), shorten(detail, room*2/13), step.IsPoint})
	}
	return g
}

// orderOf gives the rows that each row cannot start before. Written steps have
// no links, and simply follow one another.
func orderOf(r *recipe.Recipe, steps []recipeStep) [][]int {
	rows, indexes := map[*recipe.Node]int{}, map[*recipe.Node]int{}
	for i := range steps {
		rows[steps[i].node], indexes[&r.Process.Nodes[i]] = i, i
	}
	graph, before := recipe.NewGraph(r), make([][]int, len(steps))
	for row, step := range steps {
		if r.Verification.Level == recipe.V0 && row > 0 {
			before[row] = []int{row - 1}
		}
		for _, link := range graph.Before(indexes[step.node]) {
			if from := rows[&r.Process.Nodes[link.From]]; from < row && link.Type != recipe.FinishToFinish {
				before[row] = append(before[row], from)
			}
		}
		slices.Sort(before[row])
		before[row] = slices.Compact(before[row])
	}
	return before
}

// shorten also lets the text keep its own direction, as SVG has no bdi.
func shorten(text string, most int) string {
	if text == "" {
		return ""
	}
	if letters := []rune(text); len(letters) > most {
		text = strings.TrimRight(string(letters[:most-1]), " ,،") + "…"
	}
	return "\u2068" + text + "\u2069"
}
