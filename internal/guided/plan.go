package guided

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook/draft"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/recipe"
)

// Choices are what a person settles before cooking.
type Choices struct {
	// RecipeHash, if set, is the revision that the person has looked at.
	RecipeHash string
	// Servings is the recipe's own yield if 0.
	Servings       float64
	AllergenBlocks []string
	// Vulnerable says that a diner is very young, old, pregnant or ill.
	Vulnerable  bool
	Thermometer bool
	// UnverifiedCatalog says that nobody has signed the one that the recipe is from.
	UnverifiedCatalog bool
	// By is the household role of whoever would cook, if any.
	By access.Member
}

// A Plan is a cook that has not been started, or why it cannot be.
type Plan struct {
	Refusal *execution.Refusal
	Checks  []Check
	// RawEgg is set for a structured recipe that does not cook its egg to the
	// limit. The kitchen refuses those; a person is told, and is asked about it.
	RawEgg bool

	cook *Cook
}

// noDevice can do nothing, so that the dry run gives every step to the person.
const noDevice = `{"actor": {"vendor": "cookwala", "model": "guided"}, "capabilities": {"ops": []}}`

// Plan puts a valid recipe through admission, and finds its control points.
func (s *Service) Plan(doc *document.Document, choices Choices) (*Plan, error) {
	manifest, err := document.Parse("no device", []byte(noDevice))
	if err != nil {
		return nil, err
	}
	order := s.Hub.Order(doc, manifest)
	order.RecipeHash, order.Servings, order.AllergenBlocks = choices.RecipeHash, choices.Servings, choices.AllergenBlocks
	order.HumanPresent, order.Vulnerable = true, choices.Vulnerable
	job, err := s.Hub.AdmitByHand(order, choices.By)
	if err != nil {
		return nil, err
	}
	// What stops a step is looked at again below, and the executor's patience is not a person's.
	if no := job.Plan.Refusal; no != nil && no.Node == "" && no.Reason != execution.MissingCapability {
		return &Plan{Refusal: no}, nil
	}

	r := byHand(job.Recipe)
	dry := dryRun(r, job)
	rawEgg := dry.Refusal != nil
	if rawEgg { // or else it is refused again
		dry = dryRun(withoutRawEgg(r), job)
	}
	if dry.Refusal != nil {
		return &Plan{Refusal: dry.Refusal}, nil
	}

	c := &Cook{Scaled: job.Recipe, source: doc}
	if c.Recipe, err = recipe.Decode(doc); err != nil {
		return nil, err
	}
	c.State = State{
		Dish: r.Dish.Names, Servings: cmp.Or(choices.Servings, c.Recipe.Yield.Servings), Thermometer: choices.Thermometer,
		Steps: stepsOf(r, dry, device.Enforced(order.Limits...)), Draft: job.NewLog(), UnverifiedCatalog: choices.UnverifiedCatalog,
	}
	list := checklist{recipe: r, vulnerable: job.Order.Vulnerable}
	for i, step := range c.Steps {
		for _, point := range dry.Steps[step.Node].Method.Points {
			list.add(i, point, point.Limit != nil && c.Node(i).Op == recipe.OpLegacyStep)
		}
	}
	if rawEgg {
		eggs := dryRun(onlyEggs(r), job)
		if eggs.Refusal != nil {
			return &Plan{Refusal: eggs.Refusal}, nil
		}
		for _, point := range eggs.Steps[0].Method.Points {
			list.add(len(c.Steps)-1, point, true)
		}
	}
	c.Checks = list.checks
	return &Plan{Checks: c.Checks, RawEgg: rawEgg, cook: c}, nil
}

// dryRun forgives a figure that is right at sea level, since a person cooks by
// eye. The limits are the same at any height.
func dryRun(r *recipe.Recipe, job *cook.Job) *execution.Plan {
	conditions := job.Order.Conditions
	plan := execution.DryRun(r, job.Device, conditions)
	if plan.Refusal != nil && plan.Refusal.Reason == execution.EnvelopeOutOfRange {
		conditions.AltitudeM = 0
		return execution.DryRun(r, job.Device, conditions)
	}
	return plan
}

// byHand takes out of a recipe what would stop a machine and not a person: steps
// that are reserved for a device, and frying with no oil that we know.
func byHand(written *recipe.Recipe) *recipe.Recipe {
	oil := recipe.Ingredient{Ref: "#oil", IngredientID: "cw.ing.oil", Qty: recipe.Quantity{Value: 1, Unit: recipe.Kilogram}}
	r := *written
	r.Ingredients, r.Process.Nodes = append(slices.Clip(r.Ingredients), oil), slices.Clone(r.Process.Nodes)
	if r.Verification.Level == recipe.V0 {
		for i := range written.Ingredients {
			r.Ingredients[i].IngredientID = riskiestID(&written.Ingredients[i])
		}
	}
	for i := range r.Process.Nodes {
		node := &r.Process.Nodes[i]
		node.Assignment = recipe.Assignment{}
		if node.Op == recipe.OpDeepFry {
			node.Inputs = append(slices.Clip(node.Inputs), oil.Ref)
		}
		// That a written step names the chicken does not mean that it cooks it.
		if r.Verification.Level == recipe.V0 {
			node.Inputs, node.Into = nil, ""
		}
	}
	return &r
}

// riskiestID goes by a written ingredient's words too, since nobody has reviewed its id.
func riskiestID(i *recipe.Ingredient) string {
	if i.Food().Class != "" {
		return i.IngredientID
	}
	for _, text := range slices.Concat(slices.Sorted(maps.Values(i.Display)), slices.Sorted(slices.Values(ingredient.Synonyms(i)))) {
		if id, classed := draft.Riskiest(text); classed {
			return id
		}
	}
	return i.IngredientID
}

func isEgg(i recipe.Ingredient) bool { return i.Food().Class == recipe.ClassEggDish }

func withoutRawEgg(with *recipe.Recipe) *recipe.Recipe {
	r := *with
	r.Ingredients = slices.Clone(r.Ingredients)
	for i := range r.Ingredients {
		if isEgg(r.Ingredients[i]) {
			r.Ingredients[i].IngredientID = "cw.ing.egg_pasteurised"
		}
	}
	return &r
}

// onlyEggs is a recipe's eggs in one written step, which draws the limits on them.
func onlyEggs(r *recipe.Recipe) *recipe.Recipe {
	return &recipe.Recipe{
		Ingredients: slices.DeleteFunc(slices.Clone(r.Ingredients), func(i recipe.Ingredient) bool { return !isEgg(i) }),
		Process:     recipe.Process{Nodes: []recipe.Node{{ID: "eggs", Op: recipe.OpLegacyStep}}},
	}
}

func stepsOf(r *recipe.Recipe, dry *execution.Plan, limits []device.Limit) []Step {
	flow, graph := r.Flow(), recipe.NewGraph(r)
	steps, place := make([]Step, len(flow)), make([]int, len(flow))
	for i, move := range flow {
		planned := &dry.Steps[move.Node]
		method := &planned.Method
		steps[i], place[move.Node] = Step{Node: move.Node, Band: method.Band, Thermometer: method.Thermometer}, i
		for _, link := range graph.Before(move.Node) {
			if link.Type == recipe.FinishToStart {
				steps[i].After = append(steps[i].After, place[link.From])
			}
		}
		ceiling, _ := device.Lowest(slices.Concat(limits, method.Limits), device.LimitMaxTemp, planned.Op, method.Medium)
		if method.Band != nil && !math.IsInf(ceiling, 0) {
			steps[i].CeilingC = &ceiling
		}
	}
	return steps
}
