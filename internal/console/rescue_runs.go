package console

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/production"
	"github.com/cookwala/cookwala/recipe"
)

const productionPage = "/rescue/runs"

func productionPath(id, page string) string {
	return productionPage + "/" + url.PathEscape(id) + "/" + page
}

func rescueRunPages() []page {
	sheet := func(template, title string) func(*visit) error {
		return func(v *visit) error { return v.showRunSheet(template, title) }
	}
	return slices.Concat(
		[]page{
			{pattern: "GET /rescue/runs", orgs: members, serve: (*visit).showKitchens},
			{pattern: "GET /rescue/runs/{id}/sheet", orgs: members, serve: sheet("rescue-run-sheet", msg("Run sheet"))},
			{pattern: "GET /rescue/runs/{id}/checks", orgs: members, serve: sheet("rescue-run-checks", msg("Safety checks"))},
			{pattern: "POST /rescue/runs/{id}/start", orgs: members, serve: func(v *visit) error {
				return v.once(func(d *rescue.Desk) (string, error) {
					_, err := v.book().Start(d, v.PathValue("id"))
					return productionPath(v.PathValue("id"), "checks"), err
				})
			}},
			{pattern: "POST /rescue/runs/{id}/device", orgs: members, serve: (*visit).askDevice},
			{pattern: "GET /rescue/runs/{id}/abort", orgs: members, serve: (*visit).abortRun},
			{pattern: "POST /rescue/runs/{id}/abort", orgs: members, serve: (*visit).abortRun},
		},
		formPages("/rescue/runs/kitchen", members, kitchenForm),
		formPages("/rescue/runs/plan", members, planRunForm),
		formPages("/rescue/runs/{id}/record", members, recordCheckForm),
		formPages("/rescue/runs/{id}/finish", members, finishRunForm),
	)
}

func (v *visit) book() *production.Book { return v.console.Rescue.Production }

func (v *visit) runSheet(r *rescue.View) (*production.Sheet, error) {
	return v.book().Sheet(r, v.member.Actor(), v.PathValue("id"))
}

var (
	runStates    = map[string]string{"planned": msg("Planned"), "in_progress": msg("Being cooked"), "completed": msg("Served"), "aborted": msg("Called off")}
	kitchenRoles = map[string]string{"head_cook": msg("Head cook"), "cook": msg("A cook"), "assistant": msg("An assistant"), "volunteer": msg("A volunteer")}
	stationKinds = map[string]string{
		"prep": msg("Preparation benches"), "kettle": msg("Kettles or large pots"), "hob": msg("Hob rings"), "oven": msg("Ovens"), "fryer": msg("Fryers"),
		"grill": msg("Grills"), "steam": msg("Steamers"), "packing": msg("Packing tables"), "plating": msg("Plating tables"), "cooling": msg("Cooling stations"),
		"cold_store": msg("Cold rooms"),
	}
	pointNames = map[string]string{
		"cook_core_temp": msg("Cooked through"), "hot_hold_temp": msg("Kept hot"), "reheat_core_temp": msg("Reheated through"), "chilled_storage_temp": msg("Kept cold"),
		"cooling_stage_1": msg("First cooling"), "cooling_stage_2": msg("Second cooling"), "allergen_segregation": msg("Allergens kept apart"),
	}
	standingWords = map[string]string{
		"missing": msg("Not checked yet"), "passed": msg("Passed"), "corrected": msg("Failed, then put right"),
		"needs_action": msg("Failed. Do not serve. Say what you did about it."), "needs_recheck": msg("Failed. Do not serve until a new check passes."),
		"spoiled": msg("Cooled too slowly. Throw it away."),
	}
)

// runWords are those of every page on production runs.
type runWords struct{ visit *visit }

func (w runWords) State(s fleet.State) string { return w.visit.Named(runStates, string(s)) }

func (w runWords) Who(who string) string { return cmp.Or(w.visit.T(kitchenRoles[who]), who) }

func (w runWords) Point(p fleet.Point) string { return w.visit.Named(pointNames, string(p)) }

func (w runWords) Standing(c production.Check) string {
	if c.Standing == production.NeedsRecheck && c.Recheck() != c.Kind {
		return w.visit.T("Failed. Reheat it, and check it again.")
	}
	return w.visit.Named(standingWords, string(c.Standing))
}

// Clock keeps the kitchen's own offset.
func (runWords) Clock(t document.Timestamp) string {
	if t == "" {
		return ""
	}
	return timeOf(t).Format("15:04")
}

func (w runWords) Serving(run *fleet.ProductionRun) string {
	return w.visit.Isolate(timeOf(run.ServeWindow.From).Format("2006-01-02 15:04") + "–" + w.Clock(run.ServeWindow.To))
}

func (runWords) Meals(run *fleet.ProductionRun) int { return production.Meals(run) }

func (w runWords) Figure(p fleet.Point, value float64) string {
	if p.Timed() {
		return w.visit.T("%s minutes", w.visit.Number(value))
	}
	// A reading just short of its limit must not be rounded onto it.
	return w.visit.Isolate(fmt.Sprintf("%.5g %s", w.visit.Degrees(value), w.visit.Unit()))
}

func (w runWords) Limit(p fleet.Point, limit float64) string {
	switch v := w.visit; {
	case p == fleet.Segregation:
		return v.T("Nothing that holds a blocked allergen touched this food or its tools.")
	case p == fleet.CoolingOne:
		return v.T("From %s to %s within %s", v.Temp(60), v.Temp(21), w.Figure(p, limit))
	case p == fleet.CoolingTwo:
		return v.T("From %s to %s within %s", v.Temp(21), v.Temp(5), w.Figure(p, limit))
	case p.Ceiling():
		return v.T("%s or colder", w.Figure(p, limit))
	default:
		return v.T("%s or hotter", w.Figure(p, limit))
	}
}

type kitchenRuns struct {
	fleet.Kitchen
	Runs []*fleet.ProductionRun
}

func (v *visit) showKitchens() error {
	const latest = 20
	view := struct {
		runWords
		Done     string
		Kitchens []kitchenRuns
	}{runWords: runWords{v}, Done: v.done()}
	err := v.view(func(r *rescue.View) error {
		kitchens, err := v.book().Kitchens(r, v.member.Actor())
		for _, k := range kitchens {
			runs, err := v.book().Runs(r, &k, latest)
			if err != nil {
				return err
			}
			own := kitchenRuns{Kitchen: k}
			for i := range runs {
				own.Runs = append(own.Runs, &runs[i])
			}
			view.Kitchens = append(view.Kitchens, own)
		}
		return err
	})
	if err != nil {
		return err
	}
	return v.show("rescue-runs", v.T("Production runs"), view)
}

type runSheetView struct {
	runWords
	*production.Sheet
	Visits []production.Visit
	// HasHub says that a batch can be given to this server's own device.
	HasHub bool
}

func (v *visit) showRunSheet(template, title string) error {
	view := runSheetView{runWords: runWords{v}, HasHub: v.console.Executor != nil}
	err := v.view(func(r *rescue.View) (err error) {
		view.Sheet, err = v.runSheet(r)
		return err
	})
	if err != nil {
		return err
	}
	view.Visits = production.Visits(view.Run)
	return v.show(template, v.T(title), view)
}

func (s runSheetView) Path(page string) string { return productionPath(s.Run.ID, page) }

func (s runSheetView) Open() bool { return s.Run.State == fleet.InProgress }

// Servable reports whether a batch can be served now, or may yet be.
func (s runSheetView) Servable(line *production.Line) bool {
	return !s.Run.State.Final() && !slices.ContainsFunc(line.Checks, func(c production.Check) bool { return c.Standing == production.Spoiled })
}

// Dish is the one that a batch is of.
func (s runSheetView) Dish(ref string) *production.Dish {
	return s.Dishes[slices.IndexFunc(s.Run.Recipes, func(b fleet.Batches) bool { return b.Recipe == ref })]
}

// Work names the steps of a visit.
func (s runSheetView) Work(v production.Visit) string {
	var names []string
	for _, a := range v.Steps {
		names = append(names, s.visit.Operation(s.Dish(a.Recipe).Node(a.Node).Op))
	}
	return s.visit.List(slices.Compact(names))
}

// Steps are a dish's as the plan orders them.
func (s runSheetView) Steps(d *production.Dish) (steps []phrase) {
	for _, node := range d.Steps() {
		steps = append(steps, s.visit.StepText(d.Recipe, node))
	}
	return steps
}

func (s runSheetView) Blocks() (names []string) {
	var blocked recipe.AllergenSet
	for _, name := range s.Run.AllergenBlocks {
		set, _ := recipe.ParseAllergen(name)
		blocked |= set
	}
	for _, o := range s.visit.AllergenOptions(blocked) {
		if o.Chosen {
			names = append(names, o.Label)
		}
	}
	return names
}

// A checkRow is one check, for the template "run-check".
type checkRow struct {
	runWords
	production.Check
	// Path leads to the form for what the check needs next, if it can be recorded.
	Path, Label string
}

// Row takes nil for a check on the whole run.
func (s runSheetView) Row(line *production.Line, c production.Check) checkRow {
	row, query := checkRow{runWords: s.runWords, Check: c, Label: s.Point(c.Kind)}, url.Values{"kind": {string(c.Kind)}}
	if c.Standing == production.NeedsRecheck {
		query.Set("kind", string(c.Recheck()))
	}
	if line != nil {
		query.Set("recipe", line.Recipe)
		query.Set("batch", fmt.Sprint(line.Number))
		row.Label = s.visit.joined(s.batchName(line), row.Label)
	}
	if s.Open() && c.Standing != production.Spoiled {
		row.Path = s.Path("record") + "?" + query.Encode()
	}
	return row
}

func (w runWords) batchName(line *production.Line) string {
	return w.visit.T("%s, batch %d", w.visit.DishName(line.Dish.Recipe).Text, line.Number)
}

// Lines are the batches in the order in which they are ready.
func (s runSheetView) Lines() (lines []*production.Line) {
	for i := range s.Batches {
		lines = append(lines, &s.Batches[i])
	}
	slices.SortStableFunc(lines, func(a, b *production.Line) int { return a.Ready.Compare(b.Ready) })
	return lines
}

func batchAnchor(s *production.Sheet, line *production.Line) string {
	return fmt.Sprintf("batch-%d-%d", slices.Index(s.Dishes, line.Dish)+1, line.Number)
}

func (s runSheetView) Anchor(line *production.Line) string { return batchAnchor(s.Sheet, line) }

// Asks is the check's limit in words, and Stands its standing.
func (c checkRow) Asks() string   { return c.runWords.Limit(c.Kind, c.Check.Limit) }
func (c checkRow) Stands() string { return c.runWords.Standing(c.Check) }

func (s runSheetView) DistributionPath() string {
	return recordPath(humanitarian.KindDistribution, s.Run.Outcome.Distribution)
}

// Execution says how a device's batch stands.
func (s runSheetView) Execution(line *production.Line) string {
	switch {
	case line.Execution == nil:
		return s.visit.T("Not started")
	case line.Execution.Outcome == "":
		return s.visit.T("Being cooked")
	}
	return s.visit.Outcome(execution.Outcome(line.Execution.Outcome))
}

// CanSend reports whether a device's batch is still to be cooked.
func (runSheetView) CanSend(line *production.Line) bool {
	return line.Execution == nil || line.Execution.Outcome != "" && line.Execution.Outcome != string(execution.OutcomeServed)
}
