package recipe

import "slices"

// A Load is a rough account of some food, in grams.
type Load struct {
	LiquidG, FatG, SolidG float64
}

// Grams is the mass of the whole load.
func (l Load) Grams() float64 { return l.LiquidG + l.FatG + l.SolidG }

// Plus returns both loads together.
func (l Load) Plus(other Load) Load {
	return Load{l.LiquidG + other.LiquidG, l.FatG + other.FatG, l.SolidG + other.SolidG}
}

// Times returns a share of the load.
func (l Load) Times(share float64) Load {
	return Load{l.LiquidG * share, l.FatG * share, l.SolidG * share}
}

// A Move is the food that one step takes in and passes on. A lot is an
// ingredient or a step's output.
type Move struct {
	// Node is the step's index in Process.Nodes.
	Node int
	// Draws has the lot that the step works into first.
	Draws []Draw
	// Output names the lot made, even if the recipe does not.
	Output string
	// Load is what the step works on: all its draws.
	Load Load
}

// OilLot names the oil that a deep-frying step leaves in its pot.
func (m Move) OilLot() string { return m.Output + "#oil" }

// A Draw is a share of what is left of a lot.
type Draw struct {
	Lot   string
	Share float64
	Load  Load
}

// Flow follows the food through the process, one step at a time, in the order
// in which a single cook would work: as written, except that no step comes
// before one it waits for, and nothing is heated up until it is needed.
//
// A lot that several steps use is divided evenly. Draining passes on the
// solids or, with keepLiquid, passes on the liquid and leaves the solids for
// any other step. Deep-frying with no oil of its own uses that of the frying
// before. Evaporation is not counted.
func (r *Recipe) Flow() []Move {
	nodes := r.Process.Nodes
	left := make(map[string]Load, len(r.Ingredients)+len(nodes))
	for i := range r.Ingredients {
		left[r.Ingredients[i].Ref] = r.Ingredients[i].load()
	}
	users := make(map[string]int, len(left))
	for i := range nodes {
		for _, lot := range nodes[i].lots() {
			if !nodes[i].KeepsLiquid() {
				users[lot]++
			}
		}
	}

	moves := make([]Move, 0, len(nodes))
	var usedOil Draw
	for _, i := range workingOrder(r) {
		node := &nodes[i]
		move := Move{Node: i, Output: node.Output}
		if move.Output == "" {
			move.Output = "#" + node.ID
		}
		for _, lot := range node.lots() {
			load, isFood := left[lot]
			if !isFood {
				continue
			}
			draw := Draw{Lot: lot, Share: 1}
			if node.KeepsLiquid() {
				draw.Load, left[lot] = Load{LiquidG: load.LiquidG, FatG: load.FatG}, Load{SolidG: load.SolidG}
			} else {
				draw.Share /= float64(users[lot])
				draw.Load, left[lot] = load.Times(draw.Share), load.Times(1-draw.Share)
				users[lot]--
			}
			move.Draws, move.Load = append(move.Draws, draw), move.Load.Plus(draw.Load)
		}
		if node.Op == OpDeepFry {
			if move.Load.FatG < usedOil.Load.FatG/10 {
				move.Draws, move.Load = append(move.Draws, usedOil), move.Load.Plus(usedOil.Load)
			}
			usedOil = Draw{Lot: move.OilLot(), Share: 1, Load: Load{FatG: move.Load.FatG}}
		}
		left[move.Output] = move.Load
		if node.Op == OpDeepFry || node.Op == OpDrain && !node.KeepsLiquid() {
			left[move.Output] = Load{SolidG: move.Load.SolidG}
		}
		moves = append(moves, move)
	}
	return moves
}

// Operations that separate solids from liquid.
const (
	OpDrain   = "cw.op.drain"
	OpDeepFry = "cw.op.deep_fry"
)

// OpClean washes vessels and tools, where cw.op.wash rinses food.
const OpClean = "cw.op.clean"

// KeepsLiquid reports whether the step strains off a liquid as its output.
func (n *Node) KeepsLiquid() bool { return n.Op == OpDrain && n.Params.Bool("keepLiquid") }

// lots lists what the step takes, each once. Some may be equipment.
func (n *Node) lots() []string {
	seen := make(map[string]bool, len(n.Inputs)+1)
	return slices.DeleteFunc(append([]string{n.Into}, n.Inputs...), func(lot string) bool {
		repeat := lot == "" || seen[lot]
		seen[lot] = true
		return repeat
	})
}

func (i *Ingredient) load() Load {
	switch grams := i.EstimatedGrams(); i.Food().Kind {
	case KindLiquid:
		return Load{LiquidG: grams}
	case KindFat:
		return Load{FatG: grams}
	default:
		return Load{SolidG: grams}
	}
}

// workingOrder visits every step once, even in a process that has a cycle.
func workingOrder(r *Recipe) []int {
	nodes, graph := r.Process.Nodes, NewGraph(r)
	order := make([]int, 0, len(nodes))
	visited := make([]bool, len(nodes))
	warmsUp := func(i int) bool { return nodes[i].Op == OpHeat }

	var visit func(i int)
	visit = func(i int) {
		if visited[i] {
			return
		}
		visited[i] = true
		for _, last := range []bool{false, true} {
			for _, link := range graph.Before(i) {
				if warmsUp(link.From) == last {
					visit(link.From)
				}
			}
		}
		order = append(order, i)
	}

	awaited := make([]bool, len(nodes))
	for i := range nodes {
		for _, link := range graph.Before(i) {
			awaited[link.From] = true
		}
	}
	for i := range nodes {
		if !warmsUp(i) || !awaited[i] {
			visit(i)
		}
	}
	for i := range nodes {
		visit(i)
	}
	return order
}
