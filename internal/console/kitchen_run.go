package console

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/internal/views"
	"github.com/cookwala/cookwala/internal/views/chart"
	"github.com/cookwala/cookwala/recipe"
)

// A runSummary is a run in one line.
type runSummary struct {
	ID        string
	Name      phrase
	State     execution.State
	Simulated bool
	// Unverified is as it was at the start, whatever has become of the catalog.
	Unverified bool
	// Device is named only if the hub has several. Meal is the id of any that the run is part of.
	Device, Meal string
	// InDoubt says that it has not ended, and that its device is out of touch.
	InDoubt bool
	// Entry is nil unless the very revision that was cooked is still here.
	Entry *cookbook.Entry
}

func (c *Console) summarise(v *visit, s *hub.Status) *runSummary {
	id := execution.ReferredID(s.Recipe)
	summary := &runSummary{ID: s.ID, Name: phrase{Text: id}, State: s.State, Simulated: s.Simulated, Unverified: s.Unverified, Meal: s.Meal, InDoubt: s.HeatUnknown && !s.State.Final()}
	if len(c.Hub.Devices) > 1 && s.Device != "" && s.Meal == "" {
		summary.Device = c.deviceName(s.Device)
	}
	if shelf, err := c.Hub.Recipes.Shelf(v.Context()); err == nil {
		if entry, ok := shelf.Lookup(id, s.RecipeHash); ok {
			if summary.Name = v.DishName(entry.Recipe()); entry.Doc.Hash() == s.RecipeHash {
				summary.Entry = entry
			}
		}
	}
	return summary
}

// Tone is the colour of the run's badge.
func (r *runSummary) Tone() string {
	switch r.State {
	case execution.Completed:
		return "good"
	case execution.NeedsHuman, execution.Paused:
		return "warn"
	case execution.Failed, execution.Refused:
		return "bad"
	case execution.Stopped:
		return ""
	}
	return "live"
}

// A stepView is one line of a timeline.
type stepView struct {
	execution.Step
	Text phrase
	// Stage is "done", "now", "cut" for one that was cut short, or "" for one to come.
	Stage string
	Took  time.Duration
	// Logged is set once the run has ended.
	Logged *execution.LogStep
	node   *recipe.Node
}

// stepsOf puts a plan in the order of cooking, and in the recipe's words if r is not nil.
func (v *visit) stepsOf(r *recipe.Recipe, plan []execution.Step) (steps []stepView) {
	if r == nil || len(plan) != len(r.Process.Nodes) {
		for _, step := range plan {
			steps = append(steps, stepView{Step: step, Text: phrase{Text: v.Operation(step.Op)}})
		}
		return steps
	}
	for _, move := range r.Flow() {
		node := &r.Process.Nodes[move.Node]
		steps = append(steps, stepView{Step: plan[move.Node], Text: v.StepText(r, node), node: node})
	}
	return steps
}

type runView struct {
	*runSummary
	Status hub.Status
	Steps  []stepView
	// Step is the one under way, which is the Number'th, and Trace its temperatures.
	Step   *stepView
	Number int
	Trace  *hub.TraceStep
	// Wanted is what done looks like in that step.
	Wanted  []string
	Chart   *views.Chart
	Alerts  []hub.Alert
	Log     *execution.Log
	Signed  bool
	Faults  []hub.Fault
	MayCook bool
	// MayPause is true of a child too.
	MayPause bool

	// These are for a real device.
	Real       *realDevice
	Pot        []potLine
	Fields     []readingField
	BadReading bool
	// MayAskWhy is set for an adult, if a rule of the house refused the run.
	MayAskWhy bool
}

func (c *Console) run(v *visit) error {
	snapshot, err := c.Hub.Execution(v.Context(), v.PathValue("id"))
	if err != nil {
		return err
	}
	view := runView{MayCook: v.is(cooks), MayPause: slices.Contains(cooks, v.Role)}
	if view.Status, err = snapshot.Decode(); err != nil {
		return err
	}
	view.MayAskWhy = house.Refused(view.Status.Refusal) && v.isAtHome(adults)
	trace, err := c.Hub.Trace(v.Context(), snapshot.ID)
	if err != nil {
		return err
	}
	view.runSummary, view.Chart = c.summarise(v, &view.Status), v.chartOf(trace)
	view.Alerts = slices.DeleteFunc(view.Status.Alerts, func(a hub.Alert) bool { return a.Asked })
	// Two probes that fail together are one piece of news.
	view.Alerts = slices.CompactFunc(view.Alerts, func(a, b hub.Alert) bool { return a.Limit == b.Limit && a.Action == b.Action && a.Node == b.Node })
	slices.Reverse(view.Alerts)
	if snapshot.State.Final() && snapshot.Log != nil {
		if err := json.Unmarshal(snapshot.Log, &view.Log); err != nil {
			return err
		}
		view.Signed = c.verifies(v, snapshot.ID)
	}
	if d, err := c.Hub.Device(view.Status.Device); err == nil {
		view.Faults = d.Kitchen.Faults()
	}
	view.Real = c.realDevice(view.Status.Device)
	view.follow(v, trace)
	if view.Meal != "" || view.Status.HandedOverAs != "" {
		view.followLog(snapshot.Log)
	}
	return v.show("kitchen-run", view.Name.Text, &view)
}

// follow marks how far along its plan the run has come.
func (r *runView) follow(v *visit, trace *hub.Trace) {
	var cooked *recipe.Recipe
	if r.Entry != nil {
		cooked = r.Entry.Recipe()
	}
	r.spellOut(v, cooked)
	r.Steps = v.withWashes(v.stepsOf(cooked, r.Status.Plan), r.Status.Washes)
	byNode := map[string]int{}
	for i, step := range r.Steps {
		byNode[step.Node] = i
	}
	for i := range trace.Steps {
		begun := &trace.Steps[i]
		if _, planned := byNode[begun.Node]; !planned { // a meal that runs out of order may need a wash of its own
			byNode[begun.Node] = len(r.Steps)
			r.Steps = append(r.Steps, stepView{Step: execution.Step{Node: begun.Node, Op: recipe.OpClean}, Text: phrase{Text: v.Operation(recipe.OpClean)}})
		}
		step := &r.Steps[byNode[begun.Node]]
		step.Stage, step.Took = "done", time.Duration(begun.To-begun.From)*time.Second
		// The trace may be a step ahead of the status, which waits for the disk.
		if at := r.Status.Step; at != nil && at.Node == begun.Node || i == len(trace.Steps)-1 && !r.State.Final() {
			step.Stage, r.Step, r.Number, r.Trace = "now", step, byNode[begun.Node]+1, begun
			break
		} else if i == len(trace.Steps)-1 && r.State != execution.Completed {
			step.Stage = "cut"
		}
	}
	if r.Step != nil && r.Step.node != nil {
		r.Wanted = v.Done(r.Step.node.Until)
	}
	for i := range cmp.Or(r.Log, new(execution.Log)).Steps {
		if at, planned := byNode[r.Log.Steps[i].Node]; planned {
			r.Steps[at].Logged = &r.Log.Steps[i]
		}
	}
}

// followLog puts right a trace that shows only one of several steps at a time, or
// only those that were seen from afar.
func (r *runView) followLog(draft []byte) {
	var log execution.Log
	if json.Unmarshal(draft, &log) != nil || len(log.Steps) == 0 {
		return
	}
	for i := range r.Steps {
		step := &r.Steps[i]
		at := slices.IndexFunc(log.Steps, func(logged execution.LogStep) bool { return logged.Node == step.Node })
		if at < 0 {
			if step.Stage == "done" && !r.State.Final() {
				step.Stage, step.Took = "now", 0
			}
			continue
		}
		began, _ := log.Steps[at].StartedAt.Value()
		ended, _ := log.Steps[at].EndedAt.Value()
		step.Took = ended.Sub(began)
		// Steps that were cut short end with the run, and that is all that marks them.
		if last := log.Steps[len(log.Steps)-1]; r.State.Final() && r.State != execution.Completed && log.Steps[at].EndedAt >= last.EndedAt {
			step.Stage = "cut"
		} else {
			step.Stage = "done"
		}
	}
}

// Temperature says whether the step's medium is "below", "in" or "above" its band.
func (r *runView) Temperature() string {
	switch tempC := r.Status.MediumTempC; {
	case tempC == nil || r.Trace == nil || r.Trace.Band == nil:
		return ""
	case *tempC < r.Trace.Band.Min:
		return "below"
	case *tempC > r.Trace.Band.Max:
		return "above"
	}
	return "in"
}

func (l *locale) chartOf(trace *hub.Trace) *views.Chart {
	var (
		view      views.Chart
		stretches []chart.Stretch
		hottest   []float64
	)
	for _, step := range trace.Steps {
		s := chart.Stretch{From: step.From, To: step.To, Estimated: step.Estimated}
		if band := step.Band; band != nil {
			s.Band = &[2]float64{l.Degrees(band.Min), l.Degrees(band.Max)}
		}
		if step.LimitC != nil {
			s.Limit, s.Label = new(l.Degrees(*step.LimitC)), l.Temp(*step.LimitC)
		}
		for _, p := range step.Points {
			s.Points, hottest = append(s.Points, chart.Point{Seconds: p.T, Degrees: l.Degrees(p.TempC)}), append(hottest, p.TempC)
		}
		stretches, view.Estimated = append(stretches, s), view.Estimated || step.Estimated
	}
	if view.Chart = chart.New(stretches); view.Chart == nil {
		return nil
	}
	view.Summary = l.T("Temperature over time, from %s to %s.", l.Temp(slices.Min(hottest)), l.Temp(slices.Max(hottest)))
	return &view
}
