package structure

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/recipe"
)

// An Assessment is how a review stands.
type Assessment struct {
	// Open is in the order of the steps, after the points about the whole recipe.
	Open     []Point
	Controls []Control
}

// Blocked reports whether a point of a step stands in the way.
func (a Assessment) Blocked(step int) bool {
	return slices.ContainsFunc(a.Open, func(p Point) bool { return p.Blocks && p.Step == step })
}

// ControlsOf lists the control points at the end of an action.
func (a Assessment) ControlsOf(action string) (own []Control) {
	for _, c := range a.Controls {
		if c.Action == action {
			own = append(own, c)
		}
	}
	return own
}

// Assess lists what is open, as things stand.
func (r *Review) Assess() (Assessment, error) {
	r = r.asCooked()
	controls, open := r.controls()
	open = slices.Concat(open, r.leftOut(controls), r.wholePoints())
	taken, uses, last := r.taken(), map[string]int{}, ""
	for _, a := range r.Actions() {
		last = a.ID
	}
	for i, step := range r.Steps {
		points := slices.Clone(step.Doubts)
		if len(step.Actions) == 0 && len(points) == 0 {
			points = []Point{{Kind: NoOperation, Words: step.Text}}
		}
		for _, a := range step.Actions {
			own := a.points(slices.ContainsFunc(controls, func(c Control) bool { return c.Action == a.ID }))
			if !taken[a.ID] && a.ID != last && !a.is("serve") {
				own = append(own, Point{Kind: UnusedResult})
			}
			for _, ref := range a.Ingredients {
				if uses[ref]++; uses[ref] > 1 {
					own = append(own, Point{Kind: Divided, Ingredient: ref})
				}
			}
			for _, p := range own {
				p.Action = a.ID
				points = append(points, p)
			}
		}
		for _, p := range points {
			p.Step = i + 1
			open = append(open, p)
		}
	}
	if last == "" {
		open = append(open, Point{Kind: Empty, Blocks: true})
	}
	for _, f := range r.larder {
		if uses[f.ref] == 0 {
			open = append(open, Point{Kind: Unused, Ingredient: f.ref})
		}
	}
	var err error
	if last != "" {
		open, err = r.tryOut(controls, open)
	}
	slices.SortStableFunc(open, func(a, b Point) int { return cmp.Compare(a.Step, b.Step) })
	return Assessment{open, controls}, err
}

func (r *Review) wholePoints() (open []Point) {
	for i := range r.base.Ingredients {
		ingredient := &r.base.Ingredients[i]
		if _, known := recipe.LookupFood(ingredient.IngredientID); !known {
			open = append(open, Point{Kind: UnknownFood, Ingredient: ingredient.Ref})
		}
		if r.Basics == nil && Unread(ingredient) {
			open = append(open, Point{Kind: UnreadAmount, Ingredient: ingredient.Ref})
		}
	}
	if r.Basics == nil && r.YieldUnread() {
		open = append(open, Point{Kind: UnreadYield})
	}
	if r.Basics == nil {
		open = append(open, Point{Kind: UnreviewedAllergens})
	}
	for _, a := range r.Actions() {
		if a.Timeout == "" && a.RuleTimeout() > 0 {
			return append(open, Point{Kind: TimeoutsAssumed})
		}
	}
	return open
}

// points are those that an action has by itself.
func (a *Action) points(controlled bool) (open []Point) {
	if len(a.Ingredients)+len(a.From) == 0 && !a.is("heat", "wait", "vent", "clean") {
		open = append(open, Point{Kind: NoInput, Blocks: a.Heats()})
	}
	if e := a.Envelope(); e != nil {
		inOven := e.Medium == recipe.MediumAir || a.preheats() && a.Where == Oven
		dry := e.Medium == recipe.MediumPanSurface || e.Medium == recipe.MediumOil || e.Medium == recipe.MediumRadiant
		switch {
		case a.TempC != nil && !e.TempC.Contains(*a.TempC):
			open = append(open, Point{Kind: OutsideBand, TempC: *a.TempC, Band: e.TempC, Blocks: true})
		case a.TempC != nil:
		case inOven:
			open = append(open, Point{Kind: NoTemperature, Blocks: true})
		case dry && a.Heat == "":
			open = append(open, Point{Kind: BandUsed, Band: e.TempC})
		case dry && !a.usesHeatLevel():
			open = append(open, Point{Kind: HeatIgnored, Band: e.TempC})
		}
	}
	switch {
	case !a.needsEnd() || a.Time != "" || a.Cue == cueBoiling:
	case a.Cue == "" && !controlled:
		open = append(open, Point{Kind: NoEnd, Blocks: true})
	default:
		open = append(open, Point{Kind: NoTime})
	}
	return open
}

// tryOut adds what the validator and the kitchen say of the recipe as it would be.
func (r *Review) tryOut(controls []Control, open []Point) ([]Point, error) {
	built := r.build(controls)
	doc, err := document.Of("the reviewed recipe", built)
	if err != nil {
		return nil, err
	}
	add := func(p Point, node string) {
		for n, a := range r.Actions() {
			if a.ID == node {
				p.Step, p.Action = n, node
			}
		}
		// A point of ours says the same in plainer words.
		if node == "" || !slices.ContainsFunc(open, func(other Point) bool { return other.Blocks && other.Action == node }) {
			open = append(open, p)
		}
	}
	for _, problem := range conformance.ValidateAs(conformance.KindRecipe, doc).Problems {
		if problem.Severity != document.SeverityError {
			continue
		}
		node := ""
		if rest, ok := strings.CutPrefix(problem.Pointer, "/process/nodes/"); ok {
			index, _, _ := strings.Cut(rest, "/")
			i, _ := strconv.Atoi(index)
			node = built.Process.Nodes[i].ID
		}
		add(Point{Kind: Invalid, Words: problem.Message, Blocks: true}, node)
	}
	if r.dryRun == nil {
		return open, nil
	}
	_, refusals, err := everyRefusal(func(skip []string) (*execution.Plan, error) { return r.dryRun(doc, skip) })
	for _, no := range refusals {
		// Another kitchen may have what this one lacks, so this does not block.
		add(Point{Kind: Refused, Reason: no.Reason, Words: no.Detail}, no.Node)
	}
	return open, err
}
