package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

func newPauseCommand(e *env) *cobra.Command {
	var (
		remote remoteFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "pause ID",
		Short:   "Pause a run on a hub",
		Long:    "Ask a run to wait until it is resumed. In an emergency, use stop.",
		Example: "  cookwala pause ex-7kq2m4xw6bde",
		Args:    runID(false),
		RunE: func(cmd *cobra.Command, args []string) error {
			return remote.call(func(hub *client.Client) error {
				status, err := hub.Pause(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				return e.printStatus(status, asJSON)
			})
		},
	}
	remote.register(cmd, usualRetryFor)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the ExecutionStatus")
	return cmd
}

func newResumeCommand(e *env) *cobra.Command {
	var (
		remote     remoteFlags
		seq        int
		no, asJSON bool
		typed      []string
	)
	cmd := &cobra.Command{
		Use:   "resume ID",
		Short: "Continue a paused run, or answer what it asks of a person",
		Long: `Continue a paused run, or answer what it asks of a person.

The answer goes to the question that stands now, which is shown. To be sure that
it is the one you read, give the seq that status showed with it. A no to a step
that is yours to do ends the run safely. Where an appliance's question asks for
readings, give each with --reading, in the order that status lists them.`,
		Example: `  cookwala resume ex-7kq2m4xw6bde --seq 4
  cookwala resume ex-7kq2m4xw6bde --no
  cookwala resume ex-7kq2m4xw6bde --reading 76C --reading 169F`,
		Args: runID(false),
		RunE: func(cmd *cobra.Command, args []string) error {
			return remote.call(func(hub *client.Client) error {
				status, err := hub.Status(cmd.Context(), args[0])
				switch {
				case err != nil:
					return err
				case cmd.Flags().Changed("seq") && seq != status.Seq:
					return movedOn(status.ID, seq)
				case status.State != execution.Paused && status.State != execution.NeedsHuman:
					return fmt.Errorf("%s is not waiting: its state is %s", status.ID, status.State)
				}
				readings, err := parseReadings(typed, measuresOf(status), no)
				if err != nil {
					return err
				}
				fmt.Fprintln(e.stderr, answerText(status, no))
				resumed, err := hub.Resume(cmd.Context(), status.ID, status.Seq, client.Answer(!no), readings...)
				if problem, ok := errors.AsType[*client.Problem](err); ok && problem.Status == http.StatusPreconditionFailed {
					return movedOn(status.ID, status.Seq)
				} else if err != nil {
					return err
				}
				return e.printStatus(resumed, asJSON)
			})
		},
	}
	remote.register(cmd, usualRetryFor)
	cmd.Flags().BoolVar(&no, "no", false, `answer "no" or "not yet"`)
	cmd.Flags().StringArrayVar(&typed, "reading", nil, "what you measured, such as 76C or 169F; can be repeated")
	cmd.Flags().IntVar(&seq, "seq", 0, "answer only if the run is still at this seq")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the ExecutionStatus")
	return cmd
}

func parseReadings(typed []string, measures []cook.Measure, no bool) (readings []client.Reading, _ error) {
	if no {
		return nil, nil
	} else if len(typed) != len(measures) {
		return nil, usageErrorf("a yes needs one --reading for each measure that cookwala status lists: %d, not %d", len(measures), len(typed))
	}
	for i, m := range measures {
		sample, err := m.Parse(typed[i])
		if err != nil {
			return nil, usageError{err}
		}
		readings = append(readings, client.Reading{Value: sample.Value, Unit: string(m.Unit)})
	}
	return readings, nil
}

func movedOn(id string, seq int) error {
	return fmt.Errorf("%[1]s is not at seq %[2]d now, so nothing was confirmed; see what it wants with 'cookwala status %[1]s'", id, seq)
}

func answerText(status *execution.Status, no bool) string {
	about := document.Printable(cmp.Or(question(status), "the run may go on"))
	if no {
		return "Answering no to: " + about
	}
	return "Confirming: " + about
}
