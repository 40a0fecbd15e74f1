package wash

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/recipe"
)

const (
	knife = "cw.eq.tool.knife"
	board = "cw.eq.tool.cutting_board"
	probe = "cw.eq.sensor.probe"
)

// needed are the tools that an operation takes, whether or not the step names them.
var needed = map[string][]string{
	"cw.op.cut": {knife, board}, "cw.op.trim": {knife, board}, "cw.op.peel": {knife},
	"cw.op.grate": {"cw.eq.tool.grater"}, "cw.op.blend": {"cw.eq.tool.blender"}, "cw.op.whisk": {"cw.eq.tool.whisk"},
	// Written steps do not say what they use.
	recipe.OpLegacyStep: {knife, board, "cw.eq.tool.bowl", "cw.eq.tool.spoon", "cw.eq.vessel.pot", "cw.eq.vessel.pan", "cw.eq.vessel.tray"},
}

// Tools lists what a step handles its food with, besides its cookware. For a
// recipe's own cleaning step it lists what that washes.
func Tools(r *recipe.Recipe, node *recipe.Node, m *execution.Method) (tools []device.Tool) {
	refs := slices.Concat(node.Equipment, node.Inputs, []string{node.Into})
	if node.Op == recipe.OpClean {
		var targets []string
		_ = json.Unmarshal(node.Params["target"], &targets) // what cannot be read is not washed
		refs = append(refs, targets...)
	}
	for _, e := range r.Equipment {
		named := slices.Contains(refs, e.Ref) || node.Op == recipe.OpLegacyStep
		if named && touchesFood(e.Class) && (e.Ref != m.Cookware.ID || node.Op == recipe.OpClean) {
			tools = append(tools, device.Tool{ID: e.Ref, Class: e.Class})
		}
	}
	kinds := needed[node.Op]
	if probesCore(m) {
		kinds = append(slices.Clip(kinds), probe)
	}
	for _, kind := range kinds {
		if slices.ContainsFunc(tools, func(t device.Tool) bool { return KindOf(t.Class) == kind }) {
			continue
		}
		tool := device.Tool{ID: "#" + kind[strings.LastIndexByte(kind, '.')+1:], Class: kind}
		if i := slices.IndexFunc(r.Equipment, func(e recipe.Equipment) bool { return KindOf(e.Class) == kind }); i >= 0 {
			tool = device.Tool{ID: r.Equipment[i].Ref, Class: r.Equipment[i].Class}
		}
		tools = append(tools, tool)
	}
	return tools
}

func touchesFood(class string) bool {
	apart := func(prefix string) bool { return strings.HasPrefix(class, prefix) }
	return KindOf(class) == probe || !slices.ContainsFunc([]string{"cw.eq.heat.", "cw.eq.cold.", "cw.eq.sensor."}, apart)
}

func probesCore(m *execution.Method) bool {
	if m.Until == nil {
		return false
	}
	for check := range m.Checks() {
		if check.Sensor == execution.SenseCore {
			return true
		}
	}
	return false
}

// A use is one step, as far as soil goes.
type use struct {
	recipe.Move
	id, op string
	// tools has the cookware too, if there is food in it.
	tools  []device.Tool
	vessel string
	heated bool
	// cooks says that the step kills what is on its food, and through what is in it.
	cooks, through bool
	// cookedLater says that this step or a later one cooks all of its food.
	cookedLater bool
}

// killsAtC is the least that a medium has to be held at to count as cooking.
const killsAtC = 70

func uses(r *recipe.Recipe, steps []execution.Step) []use {
	flow := r.Flow()
	all, cookedLater := make([]use, len(flow)), map[string]bool{}
	for i, move := range slices.Backward(flow) {
		node, m := &r.Process.Nodes[move.Node], &steps[move.Node].Method
		u := use{Move: move, id: node.ID, op: node.Op, tools: Tools(r, node, m), heated: m.Station.Place.Heated()}
		if move.Draws != nil && node.Op != recipe.OpClean && m.Cookware.ID != "" {
			u.vessel, u.tools = m.Cookware.ID, append(u.tools, device.Tool{ID: m.Cookware.ID, Class: m.Cookware.Class})
		}
		toLimit := slices.ContainsFunc(m.Points, func(p execution.ControlPoint) bool { return p.Limit != nil })
		u.cooks = u.heated && (toLimit || m.Band != nil && m.AimC >= killsAtC && node.Op != "cw.op.hold" && node.Op != "cw.op.melt")
		u.through, u.cookedLater = u.cooks && (toLimit || !cookedLater[move.Output]), u.cooks || cookedLater[move.Output]
		for _, draw := range move.Draws {
			sofar, used := cookedLater[draw.Lot]
			cookedLater[draw.Lot] = (sofar || !used) && u.cookedLater
		}
		all[i] = u
	}
	return all
}
