package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/execution"
)

// latestRuns is how many runs fit a terminal.
const latestRuns = 20

func newStatusCommand(e *env) *cobra.Command {
	var (
		remote                  remoteFlags
		follow, showLog, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "status [ID]",
		Short: "Show a run on a hub, or the latest runs",
		Long: `Show where a run stands or, with no ID, list the hub's latest 20.

With --follow the exit code is 1 if the run ends without completing.`,
		Example: `  cookwala status
  cookwala status ex-7kq2m4xw6bde --follow --log`,
		Args: runID(true),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && (follow || showLog) {
				return usageErrorf("--follow and --log need the id of a run; 'cookwala status' lists them")
			}
			return remote.call(func(hub *client.Client) (err error) {
				ctx := cmd.Context()
				var status *execution.Status
				switch {
				case len(args) == 0:
					return e.printLatestRuns(ctx, hub, asJSON)
				case follow:
					status, err = e.follow(ctx, hub, args[0])
				default:
					status, err = hub.Status(ctx, args[0])
				}
				switch {
				case err != nil:
				case showLog:
					err = e.printRunLog(ctx, hub, status, asJSON)
				default:
					err = e.printStatus(status, asJSON)
				}
				if err != nil || !follow {
					return err
				}
				return unlessCompleted(status)
			})
		},
	}
	remote.register(cmd, usualRetryFor)
	cmd.Flags().BoolVar(&follow, "follow", false, "show the run until it ends")
	cmd.Flags().BoolVar(&showLog, "log", false, "print the log of a run that has ended")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the ExecutionStatus, the ExecutionLog or an array of statuses")
	return cmd
}

func (e *env) printLatestRuns(ctx context.Context, hub *client.Client, asJSON bool) error {
	var runs []*execution.Status
	for status, err := range hub.List(ctx, "") {
		if err != nil {
			return err
		}
		if runs = append(runs, status); len(runs) == latestRuns {
			break
		}
	}
	if asJSON {
		return e.printJSON(runs)
	}
	if len(runs) == 0 {
		_, err := fmt.Fprintln(e.stdout, "No runs yet.")
		return err
	}
	var rows table
	rows.row("RUN\tRECIPE\tSTATE\tUPDATED\tNOTE")
	for _, s := range runs {
		note := stepText(s)
		if s.Refusal != nil {
			note = string(s.Refusal.Reason)
		}
		if hubExtra[bool](s, "unsaved") {
			note = strings.TrimPrefix(note+"; "+unsavedNote, "; ")
		}
		rows.printableRow(s.ID, hubExtra[string](s, "recipe"), string(s.State), string(s.UpdatedAt), note)
	}
	_, err := io.WriteString(e.stdout, rows.String())
	return err
}

func (e *env) printRunLog(ctx context.Context, hub *client.Client, status *execution.Status, asJSON bool) error {
	switch {
	case status.State == execution.Refused:
		return fmt.Errorf("%s was refused, so it has no log", status.ID)
	case !status.State.Final():
		return fmt.Errorf("%s has no log until it ends; add --follow to wait for that", status.ID)
	}
	log, err := hub.Log(ctx, status.ID)
	if err != nil {
		return err
	}
	if asJSON {
		return e.printJSON(log)
	}
	_, err = io.WriteString(e.stdout, remoteLogText(log))
	return err
}

// remoteLogText trusts no member of the log to be present or printable.
func remoteLogText(log *execution.Log) string {
	var steps, rest table
	steps.row("STEP\tOPERATION\tTOOK\tVERIFIED BY\tENVELOPE\tNOTE")
	for _, s := range log.Steps {
		var note string
		if s.Deviation != nil {
			note = s.Deviation.Detail
		}
		envelope := map[bool]string{true: "ok", false: "NOT KEPT"}[s.EnvelopeOK]
		steps.printableRow(s.Node, short(s.Op), between(s.StartedAt, s.EndedAt), string(s.VerifiedBy), envelope, note)
	}
	for _, event := range log.SafetyEvents {
		rest.printableRow("Safety event:", fmt.Sprintf("%s (%s) at %s", event.Limit, event.Action, between(log.StartedAt, event.At)))
	}
	rest.printableRow("Outcome:", fmt.Sprintf("%s after %s", log.Outcome, between(log.StartedAt, log.EndedAt)))
	return steps.String() + "\n" + rest.String()
}
