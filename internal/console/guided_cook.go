package console

import (
	"slices"
	"strings"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/guided"
	"github.com/cookwala/cookwala/recipe"
	"github.com/cookwala/cookwala/trust"
)

// A guidedView is a cook at its present step.
type guidedView struct {
	*guided.Cook
	Name, Text phrase
	Op         string
	// Own are the step's ingredients, and Shared says that another step takes some of them.
	Own, All []ingredientLine
	Shared   bool
	// Heat is the temperature to keep, and Signs what done looks like.
	Heat    []string
	Signs   []phrase
	Hazards []string
	Outline []stepView

	// Due are the checks to be answered here, and Early those that may be already.
	Due, Early []checkView
	Offers     []timerOffer
	Running    []timerView

	Recalls               []execution.Recall
	Halted, Last, Blocked bool
	MayCook               bool
	Problem, Typed        string
}

// A checkView is a check with its form.
type checkView struct {
	checkWords
	Index          int
	Cook           *guided.Cook
	MayCook        bool
	Problem, Typed string
}

type timerOffer struct {
	Length  time.Duration
	Running bool
}

type timerView struct {
	guided.Timer
	Text phrase
	Left time.Duration
}

func (c *Console) guidedCook(v *visit) error {
	cook, err := c.findGuided(v)
	if err != nil {
		return err
	} else if cook.Ended() {
		return c.guidedEnd(v, cook)
	}
	node, owed := cook.Node(cook.At), cook.Owed(cook.At+1)
	view := &guidedView{
		Cook: cook, Name: v.DishName(cook.Recipe), Text: v.StepText(cook.Scaled, node),
		Heat: v.heatOf(node, cook.Steps[cook.At]), Hazards: v.hazardsOf(cook.Recipe, node),
		Recalls: c.Hub.Guided.Recalls(cook), Halted: c.Hub.Guided.Halted(cook), Last: cook.At == len(cook.Steps)-1, Blocked: owed != nil,
		MayCook: v.is(cooks), Problem: v.FormValue("problem"), Typed: v.FormValue("typed"),
	}
	view.Text.Text = strings.ReplaceAll(view.Text.Text, " °", "\u00a0°") // large type breaks lines often
	if node.Op != recipe.OpLegacyStep {
		view.Op = v.Operation(node.Op)
	}
	view.Signs = v.signsOf(cook.Recipe, node, view.Last)
	if view.All, err = v.Ingredients(cook.Recipe, cook.Servings); err != nil {
		return err
	}
	view.findOwn(node)
	answered, justNow := v.index("check") // its result is shown, whichever step it is of
	for i, check := range cook.Checks {
		if check.Step == cook.At || slices.Contains(owed, i) || check.Failed() || justNow && i == answered && cook.Open(i) {
			view.Due = append(view.Due, v.checkView(cook, i))
		} else if check.Suggested {
			view.Early = append(view.Early, v.checkView(cook, i))
		}
	}
	for i := range cook.Steps {
		line := stepView{Text: v.StepText(cook.Scaled, cook.Node(i))}
		if i == cook.At {
			line.Stage = "now"
		}
		view.Outline = append(view.Outline, line)
	}
	view.findTimers(c.Hub.Now())
	return v.show("guided-cook", v.T("Step %d of %d", cook.At+1, len(cook.Steps))+" · "+view.Name.Text, view)
}

func (v *visit) checkView(cook *guided.Cook, i int) checkView {
	view := checkView{checkWords: v.checkWords(cook.Recipe, &cook.Checks[i]), Index: i, Cook: cook, MayCook: v.is(cooks) && !cook.Ended()}
	if asked, ok := v.index("check"); ok && asked == i {
		view.Problem, view.Typed = v.FormValue("problem"), v.FormValue("typed")
	}
	return view
}

func (g *guidedView) findOwn(node *recipe.Node) {
	takes := func(n *recipe.Node, ref string) bool { return n.Into == ref || slices.Contains(n.Inputs, ref) }
	for _, line := range g.All {
		if !takes(node, line.Ref) {
			continue
		}
		g.Own = append(g.Own, line)
		for i := range g.Steps {
			g.Shared = g.Shared || i != g.At && takes(g.Node(i), line.Ref)
		}
	}
}

func (g *guidedView) findTimers(now time.Time) {
	for _, t := range g.Timers {
		g.Running = append(g.Running, timerView{t, g.Outline[t.Step].Text, max(t.Due.Sub(now), 0)})
	}
	for _, length := range g.Times(g.At, g.Text.Text) {
		g.Offers = append(g.Offers, timerOffer{length, slices.ContainsFunc(g.Running, func(t timerView) bool {
			return t.Step == g.At && t.Seconds == int(length.Seconds()) && t.Left > 0
		})})
	}
}

// Before is the step that Back leads to.
func (g *guidedView) Before() int { return g.At - 1 }

func (c *Console) guidedEnd(v *visit, cook *guided.Cook) error {
	view := struct {
		*guided.Cook
		Name    phrase
		Results []checkView
		Recalls []execution.Recall
		Signed  bool
	}{
		Cook: cook, Name: v.DishName(cook.Recipe), Recalls: c.Hub.Guided.Recalls(cook),
		Signed: trust.Keyring{c.Hub.Sequencer.Signer.Record()}.Verify(cook.Log, "") == trust.OK,
	}
	for i := range cook.Checks {
		view.Results = append(view.Results, v.checkView(cook, i))
	}
	return v.show("guided-end", view.Name.Text, view)
}
