package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/catalog/vocab"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

var searchRecipes = define("search_recipes", "Search recipes", reads,
	"Find recipes, the best first. Every word has to occur in a recipe's names, tags, cuisine or ingredients. A hub leaves out what its household may not eat.",
	(*session).searchRecipes)

type found struct {
	Recipes []cookbook.Summary `json:"recipes"`
	Quoted
}

func (f *found) bare() any { return f.Recipes }

func (s *session) searchRecipes(ctx context.Context, in *cookbook.Search) (_ *found, err error) {
	out := new(found)
	out.Recipes, err = s.recipes.search(ctx, *in)
	out.Quoted = quoting(out)
	return out, err
}

var getRecipe = define("get_recipe", "Read a recipe", reads,
	"Read a whole recipe, and the hash that identifies this revision.", (*session).getRecipe)

type (
	recipeCall struct {
		ID   string `json:"id" minLength:"1" maxLength:"512" doc:"An id from search_recipes."`
		Lang string `json:"lang,omitzero" maxLength:"35" doc:"Keep only the text in this language, such as en or ar, if the recipe has it."`
	}
	wholeRecipe struct {
		Hash   string       `json:"hash" doc:"Of the recipe with all its languages."`
		Recipe document.Raw `json:"recipe" type:"object"`
		Quoted
	}
)

func (s *session) getRecipe(ctx context.Context, in *recipeCall) (*wholeRecipe, error) {
	doc, err := s.find(ctx, in.ID, notFound)
	if err != nil {
		return nil, err
	}
	out := &wholeRecipe{Hash: doc.Hash()}
	if text := doc.At(document.Pointer("text", in.Lang)); text != nil {
		only, err := encode(map[string]document.Raw{in.Lang: text})
		if err == nil {
			doc, err = doc.Edit(map[string]document.Raw{"/text": only})
		}
		if err != nil {
			return nil, err
		}
	}
	out.Recipe = doc.Canonical()
	out.Quoted = quoting(out)
	return out, nil
}

// find misses with the code that the reference's tool has for it.
func (s *session) find(ctx context.Context, id, code string) (*document.Document, error) {
	doc, err := s.recipes.recipe(ctx, id)
	if doc == nil && err == nil {
		return nil, missf(code, "there is no recipe %.200q; search_recipes gives the ids", id)
	}
	return doc, err
}

var explainStep = define("explain_step", "Explain a step", reads,
	"Say what one step of a recipe does, when it is done, and what must never happen in it.", (*session).explainStep)

type (
	stepCall struct {
		RecipeID string `json:"recipe_id" minLength:"1" maxLength:"512"`
		Node     string `json:"node" minLength:"1" maxLength:"200" doc:"The id of one of the recipe's process.nodes."`
		Lang     string `json:"lang,omitzero" maxLength:"35" doc:"The language of the instruction; en unless given."`
	}
	step struct {
		Node       string          `json:"node"`
		Op         string          `json:"op"`
		Label      string          `json:"label"`
		Definition string          `json:"definition"`
		Envelope   *vocab.Envelope `json:"envelope,omitzero"`
		// These are as the recipe has them.
		Params    document.Raw   `json:"params,omitzero" type:"object"`
		Until     document.Raw   `json:"until,omitzero" type:"object"`
		OnTimeout string         `json:"onTimeout,omitzero"`
		Hazards   []document.Raw `json:"hazards" type:"object"`
		CCP       document.Raw   `json:"ccp,omitzero" type:"object" doc:"The critical control point that has to be met before the food is served."`

		UnattendedAllowed bool   `json:"unattendedAllowed" doc:"Whether the operation may ever run with nobody there. dry_run answers for a device."`
		Instruction       string `json:"instruction"`
		InstructionIsData bool   `json:"instructionIsData" const:"true"`
		Quoted
	}
)

func (s *session) explainStep(ctx context.Context, in *stepCall) (*step, error) {
	doc, err := s.find(ctx, in.RecipeID, recipeNotFound)
	if err != nil {
		return nil, err
	}
	r, err := recipe.Decode(doc)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, node := range r.Process.Nodes {
		ids = append(ids, node.ID)
	}
	i := slices.Index(ids, in.Node)
	if i < 0 {
		return nil, missf(nodeNotFound, "the recipe has no step %.80q; its steps are %s", in.Node, strings.Join(ids, ", "))
	}
	node := &r.Process.Nodes[i]
	out := &step{
		Node: node.ID, Op: node.Op, Definition: "This program does not know the operation.", OnTimeout: string(node.OnTimeout),
		Params: doc.At(document.Pointer("process", "nodes", i, "params")), Until: doc.At(document.Pointer("process", "nodes", i, "until")),
		Instruction: ingredient.Pick(draft.StepTexts(r, node), cmp.Or(in.Lang, "en")).Text, InstructionIsData: true,
	}
	if op, ok := recipe.LookupOperation(node.Op); ok {
		out.Label, out.Definition, out.Envelope = op.Label, definitionOf(op), (*vocab.Envelope)(op.Envelope)
		out.UnattendedAllowed = op.Envelope != nil && op.Envelope.Unattended
	}
	for j, hazard := range r.Safety.Hazards {
		if slices.Contains(node.Hazards, hazard.ID) {
			out.Hazards = append(out.Hazards, doc.At(document.Pointer("safety", "hazards", j)))
		}
	}
	if j := slices.IndexFunc(r.Safety.CCPs, func(p recipe.CCP) bool { return p.ID == node.CCP || p.Node == node.ID }); j >= 0 {
		out.CCP = doc.At(document.Pointer("safety", "ccps", j))
	}
	out.Quoted = quoting(out)
	return out, nil
}
