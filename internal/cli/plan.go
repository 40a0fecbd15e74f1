package cli

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/cookbook"
)

type planFlags struct {
	orderFlags
	devices  []string
	people   int
	powerCap floatFlag
	serveBy  string
	asJSON   bool
	rehearsal
}

func newPlanCommand(e *env) *cobra.Command {
	flags := planFlags{orderFlags: orderFlags{humanPresent: true}}
	cmd := &cobra.Command{
		Use:   "plan RECIPE...",
		Short: "Schedule several dishes so that they are ready together",
		Long: `Schedule several dishes so that they are ready together.

Each step goes to a device that can do it, or else to a person, and is put as late
as it can be. No heater, vessel, arm or person is wanted twice at once, and the
heaters in use stay within --power-cap. The times are estimates from the recipes.

With --rehearse the meal is then cooked in a simulated kitchen, where faults can
strike the first dish and a device can be lost. A hub cooks it for real.

The exit code is 1 if a dish is refused, if there is not time enough, or if a
rehearsal is not served safely.`,
		Example: `  cookwala plan roast-chicken tomato-soup flatbread --serve-by 19:30
  cookwala plan chana-masala flatbread --device multicooker --device probe-oven --power-cap 3000
  cookwala plan tomato-soup --device kitchen-robot --device multicooker --rehearse --lose robot:kitchen-robot@20m`,
		Args: cobra.RangeArgs(1, meal.MostDishes),
		RunE: func(cmd *cobra.Command, args []string) error { return e.plan(cmd, args, &flags) },
	}
	flags.registerConditions(cmd)
	flags.rehearsal.register(cmd)
	set := cmd.Flags()
	set.StringVar(&flags.serveBy, "serve-by", "", "a `time` such as 19:30 or 2026-10-04T19:30:00Z, or a wait such as 2h (default: as soon as may be)")
	set.StringArrayVar(&flags.devices, "device", []string{cookbook.DefaultDevice}, "a capability `manifest`: a path or a bundled name; can be repeated")
	set.IntVar(&flags.people, "people", 1, "how many are there to take steps")
	set.Var(&flags.powerCap, "power-cap", "the most watts of heaters to have in use at once (default: no cap)")
	set.BoolVar(&flags.asJSON, "json", false, "print the schedule as JSON, with any rehearsal's logs")
	return cmd
}

func (e *env) plan(cmd *cobra.Command, recipeArgs []string, f *planFlags) error {
	request, err := e.mealRequest(cmd, recipeArgs, f)
	if err != nil {
		return err
	}
	hearing, err := f.house.hear(cmd.Context(), f.now.Time())
	if err != nil {
		return err
	}
	recalled, err := app.ReadRecalls(cmd.Context(), f.house.data)
	if err != nil {
		return err
	}
	for i := range request.Dishes {
		request.Dishes[i].Rules = append(request.Dishes[i].Rules, recalled)
	}
	schedule, err := hearing.Plan(request)
	if err != nil {
		return err
	}
	e.explain(hearing)
	if f.people == 0 {
		schedule.Remedy = strings.ReplaceAll(schedule.Remedy, "(--human-present)", "(--people 1)")
	}
	var trial *rehearsed
	if f.rehearse && schedule.Refusal == nil {
		if trial, err = e.rehearse(cmd.Context(), schedule, request.Devices, f); err != nil {
			return err
		}
	}
	if f.asJSON {
		err = e.printJSON(struct {
			*meal.Schedule `json:",embed"`
			Rehearsal      *rehearsed `json:"rehearsal,omitzero"`
		}{schedule, trial})
	} else {
		_, err = io.WriteString(e.stdout, printableLines(mealText(schedule)+trial.text(schedule)))
	}
	if err == nil && (schedule.Refusal != nil || schedule.LateSeconds > 0 || trial != nil && !trial.wentWell()) {
		return errRefused
	}
	return err
}

func (f *planFlags) check(cmd *cobra.Command, recipeArgs []string) error {
	switch given := cmd.Flags().Changed; {
	case f.people < 0 || f.people > meal.MostPeople:
		return usageErrorf("--people must be from 0 to %d", meal.MostPeople)
	case given("people") && given("human-present") && f.humanPresent != (f.people > 0):
		return usageErrorf("--people and --human-present disagree")
	case given("power-cap") && f.powerCap <= 0:
		return usageErrorf("--power-cap must be a number of watts above 0")
	case len(f.devices) > meal.MostDevices:
		return usageErrorf("--device can be given at most %d times", meal.MostDevices)
	case !f.rehearse && (given("seed") || given("fault") || given("lose")):
		return usageErrorf("--seed, --fault and --lose are for --rehearse")
	case slices.Contains(slices.Concat(f.devices, f.limits), "-") || slices.Contains(recipeArgs[1:], "-"):
		return usageErrorf("only the first recipe can come from standard input")
	}
	return nil
}

func (e *env) mealRequest(cmd *cobra.Command, recipeArgs []string, f *planFlags) (r meal.Request, err error) {
	if err := f.check(cmd, recipeArgs); err != nil {
		return r, err
	}
	f.now, f.device = nowFlag{f.now.Time().Truncate(time.Second), true}, f.devices[0]
	if r.ServeBy, err = parseServeBy(f.serveBy, f.now.Time()); err != nil {
		return r, err
	}
	if r.PowerCapW = float64(f.powerCap); f.humanPresent {
		r.People = f.people
	}

	var (
		manifests []*document.Document
		problems  []document.Problem
	)
	for _, arg := range f.devices {
		manifest, err := e.openOrBundled(arg, "device", cookbook.Device, cookbook.DeviceNames)
		if err != nil {
			return r, err
		}
		manifests, problems = append(manifests, manifest), append(problems, conformance.ValidateAs(conformance.KindCapabilities, manifest).Problems...)
	}
	for i, arg := range recipeArgs {
		order, err := e.order(cmd, arg, &f.orderFlags)
		if err != nil {
			return r, err
		}
		order.ID = app.RunID(order, f.seed+uint64(i), nil)
		r.Dishes, problems = append(r.Dishes, order), append(problems, conformance.ValidateAs(conformance.KindRecipe, order.Recipe).Problems...)
	}
	if err := e.reportErrors(problems); err != nil {
		return r, err
	}
	r.Devices, err = meal.Devices(manifests...)
	return r, err
}

// parseServeBy takes a time of day to be the next such, in now's zone.
func parseServeBy(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if at, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil {
		return at, nil
	}
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04:05", "2006-01-02 15:04", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700"} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at, nil
		}
	}
	for _, layout := range []string{"15:04", "15:04:05", "3:04pm", "3pm"} {
		if clock, err := time.Parse(layout, strings.ToLower(strings.ReplaceAll(text, " ", ""))); err == nil {
			at := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
			if at.Before(now) {
				at = at.AddDate(0, 0, 1)
			}
			return at, nil
		}
	}
	plain, _ := time.ParseDuration(text)
	iso, _ := document.Duration(text).Value()
	if wait := cmp.Or(plain, iso); wait > 0 {
		return now.Add(wait), nil
	}
	return time.Time{}, usageErrorf("--serve-by %.40q: expected a time such as 19:30 or 2026-10-04T19:30:00Z, or a wait such as 2h", text)
}
