package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/recipe"
)

// A recipeView is one recipe, for the screen or for paper.
type recipeView struct {
	recipeCard
	Intro   phrase
	Recalls recallList
	// SourceLink is empty unless the source is on the web.
	SourceLink string

	// Servings is what Ingredients are for. Typed is what was asked for, and Error why it could not be.
	Servings     float64
	Typed, Error string
	Ingredients  []ingredientLine

	Steps  []recipeStep
	Points []recipePoint
	Graph  *processGraph
	// Plan is nil for a V0 recipe.
	Plan    *execution.Plan
	MayCook bool
	House   houseView
}

type recipeStep struct {
	Text phrase
	// Takes names its ingredients, and Done what it waits to see.
	Takes, Done []string
	IsPoint     bool
	// After has the numbers of the steps that it waits for.
	After []string

	node *recipe.Node
}

type recipePoint struct {
	Step              int
	Limits            []string
	Prose, Corrective phrase
}

func (c *Console) readRecipe(v *visit) (*recipeView, error) {
	entry, err := v.recipe(v.PathValue("recipe"))
	if err != nil {
		return nil, err
	}
	r, recalls := entry.Recipe(), c.recalls()
	view := &recipeView{recipeCard: v.cardOf(entry, recalls), Intro: v.Pick(cookbook.Intros(r)), Recalls: recalls.of(entry), MayCook: v.is(cooks)}
	if r.Source != nil {
		if u, err := url.Parse(r.Source.URL); err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" {
			view.SourceLink = u.String()
		}
	}
	view.describeSteps(v.locale)
	if view.Servings, view.Error = v.servingsFor(r); view.Error != "" {
		v.status = http.StatusBadRequest
	}
	view.Typed = cmp.Or(v.FormValue("servings"), strconv.FormatFloat(view.Servings, 'f', -1, 64))
	view.Ingredients, err = v.Ingredients(r, view.Servings)
	return view, err
}

// servingsFor falls back on the recipe's own servings, and then says why.
func (v *visit) servingsFor(r *recipe.Recipe) (servings float64, fault string) {
	own, bounds := r.Yield.Servings, r.Yield.Scaling
	if v.FormValue("servings") == "" {
		return own, ""
	}
	servings, ok := v.number("servings")
	if !ok || servings <= 0 {
		return own, v.T("Servings has to be a number above 0.")
	}
	switch _, err := r.Scaled(servings); {
	case err == nil:
		return servings, ""
	case bounds.MinScale > 0 && bounds.MaxScale > 0:
		return own, v.T("Choose from %s to %s servings for this recipe.", v.Number(own*bounds.MinScale), v.Number(own*bounds.MaxScale))
	}
	return own, v.T("This recipe does not scale that far. Choose a number nearer to %s.", v.Number(own))
}

// describeSteps numbers the steps in the order in which they are cooked.
func (view *recipeView) describeSteps(l *locale) {
	r := view.Recipe()
	takes, numbers := cookbook.Takes(r), map[string]int{}
	for _, move := range r.Flow() {
		node := &r.Process.Nodes[move.Node]
		step := recipeStep{Text: l.StepText(r, node), Done: l.Done(node.Until), node: node}
		for _, item := range takes[move.Node] {
			step.Takes = append(step.Takes, l.IngredientName(item).Text)
		}
		view.Steps = append(view.Steps, step)
		numbers[node.ID] = len(view.Steps)
	}
	for i := range r.Safety.CCPs {
		point := &r.Safety.CCPs[i]
		number := numbers[point.Node]
		if number > 0 {
			view.Steps[number-1].IsPoint = true
		}
		view.Points = append(view.Points, recipePoint{number, l.Done(point.Limit), phrase{Text: l.Prose(cookbook.LimitProse(point))}, phrase{Text: l.Prose(point.Corrective)}})
	}
}

func (c *Console) showRecipe(v *visit) error {
	view, err := c.readRecipe(v)
	if err != nil {
		return err
	}
	hearing := v.hear()
	if view.Plan, err = c.attendedPlan(hearing.Admit, view.Entry, view.Servings); err != nil {
		return err
	} else if view.Plan == nil || view.Plan.Refusal != nil {
		hearing.ByHand(view.Recipe(), view.Servings)
	}
	view.House = v.houseView(hearing)
	view.Graph = v.graphOf(view.Recipe(), view.Steps)
	return v.show("recipes-one", view.Title.Text, view)
}

func (c *Console) printRecipe(v *visit) error {
	view, err := c.readRecipe(v)
	if err != nil {
		return err
	}
	return v.show("recipes-print", view.Title.Text, view)
}

// attendedPlan is the dry run with someone in the kitchen. A V0 recipe has none,
// as it would only hand every step back to that person.
func (c *Console) attendedPlan(admit func(cook.Order) (*cook.Job, error), e *cookbook.Entry, servings float64) (plan *execution.Plan, err error) {
	if e.Recipe().Verification.Level == recipe.V0 {
		return plan, nil
	}
	order := c.Hub.Order(e.Doc, c.Hub.Default().Manifest)
	order.Servings, order.HumanPresent = servings, true
	job, err := c.Hub.AdmitBy(admit, order)
	if err != nil {
		return nil, err
	}
	return job.Plan, nil
}

type recallList []execution.Recall

func (c *Console) recalls() recallList {
	feed := c.Hub.Recalls(time.Time{})
	all := make(recallList, len(feed))
	for i, data := range feed {
		_ = json.Unmarshal(data, &all[i]) // the hub has read each one before
	}
	return all
}

func (all recallList) of(e *cookbook.Entry) recallList {
	return slices.DeleteFunc(slices.Clone(all), func(r execution.Recall) bool {
		return !r.Covers(e.Recipe().ID, e.Doc.Hash()) && (e.From == nil || !r.Covers(e.From.ID, e.Doc.Hash()))
	})
}

var recallReasons = map[string]string{
	"food_safety": msg("food safety"), "allergen": msg("an allergen"), "device_safety": msg("the safety of devices"),
	"security": msg("security"), "legal": msg("the law"), "quality": msg("quality"),
}

// RecallReason says what a recall is about.
func (l *locale) RecallReason(reason string) string { return l.Named(recallReasons, reason) }

func (v *visit) ownRecipe() (*cookbook.Entry, error) {
	entry, err := v.recipe(v.PathValue("recipe"))
	if err == nil && !entry.Own {
		return nil, &trouble{http.StatusConflict, msg("Only your own recipes can be deleted."), ""}
	}
	return entry, err
}

func (*Console) confirmDeletion(v *visit) error {
	entry, err := v.ownRecipe()
	if err != nil {
		return err
	}
	return v.show("recipes-delete", v.T("Delete this recipe?"), entry)
}

func (c *Console) deleteRecipe(v *visit) error {
	entry, err := v.ownRecipe()
	if err != nil {
		return err
	}
	// An old page must not delete a recipe that has since changed, or taken this name.
	if v.FormValue("hash") != entry.Doc.Hash() {
		return v.goTo("/recipes/" + url.PathEscape(entry.Name) + "/delete")
	}
	if err := c.Hub.Recipes.Delete(v.Context(), entry.Name); err != nil && !errors.Is(err, cookbook.ErrNotOwn) {
		return err
	}
	return v.goTo("/recipes")
}
