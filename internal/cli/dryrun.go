package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
)

func newDryRunCommand(e *env) *cobra.Command {
	var (
		flags           orderFlags
		wiring          string
		asJSON, asTable bool
	)
	cmd := &cobra.Command{
		Use:   "dryrun RECIPE",
		Short: "Find out whether a device can cook a recipe, without heating anything",
		Long: `Find out whether a device can cook a recipe, without heating anything.

The answer says who does each step and how it is verified, or why the recipe is
refused and what would make it pass. It is a table on a terminal and JSON
elsewhere. The exit code is 1 for a refusal.

The recipe and the manifest may be fragments. Use validate to check them whole.
The rules of any household in the data folder apply.`,
		Example: `  cookwala dryrun roast-chicken --device probe-oven --human-present
  cookwala dryrun soup.cookwala.json --device robot.json --altitude 2400`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			order, err := e.order(cmd, args[0], &flags)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("hardware") {
				if err := e.planFor(cmd.Context(), wiring, &order); err != nil {
					return err
				}
			}
			job, err := e.admitAtHome(cmd.Context(), order, &flags.house)
			if err != nil {
				return err
			}
			if asTable || !asJSON && e.stdoutIsTerminal() {
				_, err = io.WriteString(e.stdout, printableLines(planTable(job.Plan)))
			} else {
				err = e.printJSON(job.Plan)
			}
			if err == nil && job.Plan.State == execution.Refused {
				return errRefused
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {state, refusal, remedy, plan, warnings, washes, noInput}")
	cmd.Flags().BoolVar(&asTable, "table", false, "print the table even if not on a terminal")
	hardwareFlag(cmd, &wiring, "ask about the appliance of this wiring `file`, which has to be online")
	cmd.MarkFlagsMutuallyExclusive("json", "table")
	return cmd
}

func planTable(plan *execution.Plan) string {
	var rows table
	if len(plan.Steps) > 0 {
		rows.row("STEP\tOPERATION\tDONE BY\tBAND\tVERIFIED BY\tCONTROL POINTS")
	}
	for _, step := range plan.Steps {
		by, verified := "device", short(cmp.Or(step.Rung, string(step.VerifiedBy)))
		if step.By == execution.Human {
			by = "person"
		}
		if step.VerifiedBy == execution.ByHuman {
			verified = "person"
		}
		rows.row("%s\t%s\t%s\t%s\t%s\t%s", document.Printable(step.Node), short(step.Op), by, bandText(&step.Method), verified, pointsText(&step.Method))
	}

	text := rows.String()
	if text != "" {
		text += "\n"
	}
	if text += warningsText(plan); plan.Refusal == nil {
		return text + "Accepted.\n"
	}
	return text + refusalText(plan)
}

// short drops the standard's own prefix from an id, for display.
func short(id string) string {
	return document.Printable(strings.TrimPrefix(strings.TrimPrefix(id, "cw.op."), "cw.sense."))
}

func bandText(m *execution.Method) string {
	if m.Band == nil {
		return "-"
	}
	return fmt.Sprintf("%.4g to %.4g °C", m.Band.Min, m.Band.Max)
}

func pointsText(m *execution.Method) string {
	var points []string
	for _, point := range m.Points {
		witnesses := map[string]bool{}
		for check := range point.Check.Checks() {
			witnesses[string(m.Readers[check.Reads()])] = true
		}
		by := strings.Join(slices.Sorted(maps.Keys(witnesses)), " and ")
		text := fmt.Sprintf("%s (%s)", document.Printable(point.ID), strings.ReplaceAll(cmp.Or(by, "human"), "human", "person"))
		if !slices.Contains(points, text) {
			points = append(points, text)
		}
	}
	return strings.Join(points, ", ")
}

func warningsText(plan *execution.Plan) string {
	var text strings.Builder
	for _, w := range plan.Washes {
		by := map[execution.Doer]string{execution.Device: "the device", execution.Human: "a person"}[w.By]
		fmt.Fprintln(&text, document.Printable(fmt.Sprintf("Before step %s, %s will %s.", w.Before, by, w)))
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintf(&text, "Warning: %s.\n", document.Printable(warning.Message))
	}
	return text.String() + gapsText(plan.NoInput)
}

func refusalText(plan *execution.Plan) string {
	where := ""
	if node := plan.Refusal.Node; node != "" {
		where = " at step " + node
	}
	return document.Printable(fmt.Sprintf("Refused%s (%s): %s.", where, plan.Refusal.Reason, plan.Refusal.Detail)) +
		"\nTo pass: " + document.Printable(plan.Remedy) + ".\n"
}
