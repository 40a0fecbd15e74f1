package conformance

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/recipe"
)

// recipeNames are the things that one part of a recipe can name in another.
type recipeNames struct {
	nodes, food, equipment, hazards, ccps *scope
}

func (c *checker) declareNames(r *recipe.Recipe, steps []step) recipeNames {
	names := recipeNames{
		nodes:     c.newScope("node"),
		food:      c.newScope("ingredient or output"),
		equipment: c.newScope("equipment"),
		hazards:   c.newScope("hazard"),
		ccps:      c.newScope("critical control point"),
	}
	for i, ingredient := range r.Ingredients {
		names.food.declare(at().item("ingredients", i).to("ref"), ingredient.Ref)
	}
	for i, equipment := range r.Equipment {
		names.equipment.declare(at().item("equipment", i).to("ref"), equipment.Ref)
	}
	for i, hazard := range r.Safety.Hazards {
		names.hazards.declare(at("safety").item("hazards", i).to("id"), hazard.ID)
	}
	for i, ccp := range r.Safety.CCPs {
		names.ccps.declare(at("safety").item("ccps", i).to("id"), ccp.ID)
	}
	for _, s := range steps {
		names.nodes.declare(s.path.to("id"), s.ID)
		names.food.declare(s.path.to("output"), s.Output)
	}
	return names
}

// checkReferences checks that each name is given once and that each use of a
// name leads somewhere.
func (c *checker) checkReferences(r *recipe.Recipe, steps []step) {
	names := c.declareNames(r, steps)
	if len(r.Ingredients) == 0 || len(r.Process.Nodes) == 0 {
		return // the schema has said so, and most names would dangle for that one reason
	}
	for _, s := range steps {
		c.checkStepReferences(s, names)
	}

	process, safety := at("process"), at("safety")
	for i, edge := range r.Process.Edges {
		p := process.item("edges", i)
		names.nodes.require(p.to("from"), edge.From)
		names.nodes.require(p.to("to"), edge.To)
		c.duration(p, edge.Lag, "lag")
	}
	for i, group := range r.Process.ParallelGroups {
		names.nodes.requireAll(process.to("parallelGroups"), strconv.Itoa(i), group)
	}
	for i, ccp := range r.Safety.CCPs {
		names.nodes.require(safety.item("ccps", i).to("node"), ccp.Node)
	}
	names.nodes.requireAll(safety.to("abort"), "neverLeave", r.Safety.Abort.NeverLeave)
	for i, ratio := range r.Formula.Ratios {
		names.food.require(at("formula").item("ratios", i).to("ref"), ratio.Ref)
	}
	if r.Formula.Base != "" {
		names.food.require(at("formula", "base"), r.Formula.Base)
	}

	for i, tool := range r.Prep.Tools {
		if tool.Ref != "" {
			names.equipment.expect(at("prep").item("tools", i).to("ref"), tool.Ref)
		}
	}
	for i, image := range r.Dish.Images {
		if image.Node != "" {
			names.nodes.expect(at("dish").item("images", i).to("node"), image.Node)
		}
	}
	for _, language := range slices.Sorted(maps.Keys(r.Text)) {
		for _, id := range slices.Sorted(maps.Keys(r.Text[language].Steps)) {
			names.nodes.expect(at("text", language, "steps", id), id)
		}
	}
}

func (c *checker) checkStepReferences(s step, names recipeNames) {
	for p, name := range s.uses() {
		if !names.equipment.has(name) {
			names.food.require(p, name)
		}
	}
	names.equipment.requireAll(s.path, "equipment", s.Equipment)
	names.hazards.requireAll(s.path, "hazards", s.Hazards)
	if s.CCP != "" {
		names.ccps.require(s.path.to("ccp"), s.CCP)
	}

	variants, alternatives := c.newScope("variant"), c.newScope("alternative")
	for i, variant := range s.Variants {
		variants.declare(s.path.item("variants", i).to("id"), variant.ID)
	}
	for i, alternative := range s.Alternatives {
		alternatives.declare(s.path.item("alternatives", i).to("id"), alternative.ID)
	}
}

// uses yields the names of what a step works on, and where each stands.
func (s step) uses() iter.Seq2[path, string] {
	return func(yield func(path, string) bool) {
		for i, name := range s.Inputs {
			if !yield(s.path.item("inputs", i), name) {
				return
			}
		}
		if s.Into != "" {
			yield(s.path.to("into"), s.Into)
		}
	}
}

// checkOrder checks that the steps can be done one after another.
func (c *checker) checkOrder(r *recipe.Recipe, steps []step) {
	cycles := recipe.NewGraph(r).Cycles()
	for _, cycle := range cycles {
		var ids []string
		for _, i := range append(cycle, cycle[0]) {
			ids = append(ids, fmt.Sprintf("%.80s", r.Process.Nodes[i].ID))
		}
		c.errorf(at("process").item("nodes", cycle[0]), "a cycle in the process can never start: %s", strings.Join(ids, " waits for ")).
			advise("check these nodes' inputs and edges")
	}

	makers := map[string]int{}
	for i, s := range slices.Backward(steps) {
		makers[s.Output] = i
	}
	delete(makers, "")
	for i, s := range steps {
		for p, name := range s.uses() {
			switch maker, made := makers[name]; {
			case !made || maker < i:
			case s.advance:
				c.errorf(p, "%.80q is not made until after this advance task", name)
			case cycles == nil:
				c.warnf(p, "%.80q comes from a node further down, too late for an executor that follows the list", name).
					advise(fmt.Sprintf("move node %.80s above this one", steps[maker].ID))
			}
		}
	}
}
