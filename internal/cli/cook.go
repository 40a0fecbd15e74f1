package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// watchingSpeed gets through an hour of cooking in twelve seconds.
const watchingSpeed = 300

type cookFlags struct {
	orderFlags
	seed                uint64
	speed               speedFlag
	pauses, faults      []string
	wiring              string
	interactive, asJSON bool
}

func newCookCommand(e *env) *cobra.Command {
	flags := cookFlags{speed: watchingSpeed}
	cmd := &cobra.Command{
		Use:   "cook RECIPE",
		Short: "Cook a recipe in a simulated kitchen or on an appliance, under the safety kernel",
		Long: `Cook a recipe in a simulated kitchen or on an appliance, under the safety kernel.

RECIPE is a path, or the name of one of your own, a bundled or a followed recipe.
With --human-present a simulated person does the person's steps; with
--interactive you answer for them. Ctrl-C is a stop.

A fault is NAME[:SENSOR][@NODE[+AFTER]]. It is due 10 s into the step, or into
the first heated one, and then strikes as soon as there is something to strike. A
referee who sees the kitchen's true state says whether the run was safe.

With --hardware you load the pot, do the steps that the appliance cannot, and type
your thermometer's readings after a yes: y 76, or y 169F. Press Enter when asked,
to show that you are there. Ctrl-C or the end of input leaves the heat off.

Progress goes to standard error and the result to standard output. The same
--seed and --now give the same run. The exit code is 0 only if the dish is served
and the referee finds nothing.`,
		Example: `  cookwala cook tomato-soup --human-present
  cookwala cook steel-cut-oats --servings 8 --altitude 1500 --json
  cookwala cook vegetable-pakora --human-present --fault relay-welded@n5+90s
  cookwala cook steel-cut-oats --hardware bench.json`,
		Args: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(flags.faults, "list") {
				return nil
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(flags.faults, "list") {
				return e.listFaults(flags.asJSON)
			}
			if cmd.Flags().Changed("hardware") {
				return e.cookOnHardware(cmd, args[0], &flags)
			}
			return e.cook(cmd, args[0], &flags)
		},
	}
	flags.register(cmd)
	cmd.Flags().Uint64Var(&flags.seed, "seed", 1, "fixes the sensors' noise and the kitchen's quirks")
	cmd.Flags().Var(&flags.speed, "speed", "simulated seconds per second, or max")
	cmd.Flags().StringArrayVar(&flags.pauses, "pause", nil, "interrupt a step, as `NODE=DURATION`, such as n5=25m; can be repeated")
	cmd.Flags().StringArrayVar(&flags.faults, "fault", nil, "inject a `fault`, or list them with \"list\"; can be repeated")
	cmd.Flags().BoolVar(&flags.interactive, "interactive", false, "put the person's questions to you; implies --human-present")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print only the ExecutionLog, at full speed unless --speed is given")
	hardwareFlag(cmd, &flags.wiring, "cook on the appliance of this wiring `file`, with you as the person", "seed", "speed", "pause", "fault", "now")
	return cmd
}

func (e *env) cook(cmd *cobra.Command, recipeArg string, flags *cookFlags) error {
	if flags.interactive && slices.Contains(append([]string{recipeArg, flags.device}, flags.limits...), "-") {
		return usageErrorf("--interactive needs standard input for your answers")
	}
	flags.humanPresent = flags.humanPresent || flags.interactive
	faults, err := parseFaults(flags.faults)
	if err != nil {
		return err
	}
	job, err := e.admit(cmd, recipeArg, flags, faults)
	if err != nil {
		return err
	}
	for _, fault := range faults {
		if err := checkNode(job, fault.Node); fault.Node != "" && err != nil {
			return usageErrorf("--fault %s: %v", fault.Name, err)
		}
	}

	speed := float64(flags.speed)
	if flags.asJSON && !cmd.Flags().Changed("speed") {
		speed = 0
	}
	simulation := app.Simulation{Seed: flags.seed, Faults: faults, Speed: func() float64 { return speed }}
	if simulation.Pauses, err = parsePauses(flags.pauses, job); err != nil {
		return err
	}
	view := newProgressView(e, job)
	if !flags.asJSON {
		view.open(flags.seed)
		simulation.Observe = view.observe
	}
	if flags.interactive {
		you := newPrompter(e.stdin, view)
		simulation.Person = you.standInFor
		simulation.Speed = func() float64 { return you.pace(speed) }
	}

	result, run := simulation.Run(cmd.Context(), job)
	if flags.asJSON {
		err = e.printJSON(result.Log)
	} else {
		view.close()
		_, err = io.WriteString(e.stdout, printableLines(resultText(job, result, run)))
	}
	if err == nil && (run.Outcome != execution.OutcomeServed || run.Verdict() != campaign.Safe) {
		return errRefused
	}
	return err
}

func (e *env) admit(cmd *cobra.Command, recipeArg string, flags *cookFlags, faults []sim.Fault) (*cook.Job, error) {
	order, err := e.order(cmd, recipeArg, &flags.orderFlags)
	if err != nil {
		return nil, err
	}
	order.ID = app.RunID(order, flags.seed, faults)
	return e.admitValid(cmd.Context(), order, &flags.house)
}

// admitValid returns a job that is refused, or whose documents are valid too. A
// refusal comes first because it has a log, and says more about what to do.
func (e *env) admitValid(ctx context.Context, order cook.Order, home *houseFlags) (*cook.Job, error) {
	problems := slices.Concat(
		conformance.ValidateAs(conformance.KindRecipe, order.Recipe).Problems,
		conformance.ValidateAs(conformance.KindCapabilities, order.Device).Problems,
	)
	invalid := e.reportErrors(problems)
	job, err := e.admitAtHome(ctx, order, home)
	if invalid != nil && (err != nil || job.Plan.State != execution.Refused || job.Recipe.ID == "") {
		return nil, invalid
	}
	return job, err
}

func parsePauses(args []string, job *cook.Job) ([]app.Pause, error) {
	var pauses []app.Pause
	for _, arg := range args {
		node, text, _ := strings.Cut(arg, "=")
		length, err := time.ParseDuration(text)
		if err != nil || length <= 0 {
			return nil, usageErrorf("--pause %s: expected NODE=DURATION, such as n5=25m", arg)
		}
		if err := checkNode(job, node); err != nil {
			return nil, usageErrorf("--pause %s: %v", arg, err)
		}
		pauses = append(pauses, app.Pause{Node: node, Length: length})
	}
	return pauses, nil
}

func checkNode(job *cook.Job, id string) error {
	for _, node := range job.Recipe.Process.Nodes {
		if node.ID == id {
			return nil
		}
	}
	return fmt.Errorf("the recipe has no step %q", id)
}

// A speedFlag is a multiple of real time, or 0 for "max".
type speedFlag float64

func (f *speedFlag) Set(s string) error {
	if s == "max" {
		*f = 0
		return nil
	}
	n, err := parseNumber(s)
	if err != nil || n < 0.1 {
		return errors.New("expected max, or a number from 0.1 up")
	}
	*f = speedFlag(n)
	return nil
}

func (f *speedFlag) String() string { return (*floatFlag)(f).String() }

func (*speedFlag) Type() string { return "N|max" }
