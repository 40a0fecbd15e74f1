package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/logexport"
)

const logExportHelp = `

RECIPE is a path or a name, and must have the log's recipeHash. LOG is what
cook --json or status --log --json printed. Either may be - for standard input.

A log is exported only with consent, which 'cookwala consent' gives, or with
--local. Open data has the day but not the time, an id of its own, and nothing
about the home.`

type logExportFlags struct {
	lang, dataDir string
	local         bool
	now           nowFlag
}

func (f *logExportFlags) register(cmd *cobra.Command, langUsage string) {
	cmd.Flags().StringVar(&f.lang, "lang", "en", langUsage)
	cmd.Flags().BoolVar(&f.local, "local", false, "the result stays at home, so export without consent")
	cmd.Flags().Var(&f.now, "now", nowUsage)
	dataFlag(cmd, &f.dataDir)
}

func newExportLeRobotCommand(e *env) *cobra.Command {
	var flags logExportFlags
	cmd := &cobra.Command{
		Use:   "lerobot RECIPE LOG OUT",
		Short: "Add a run's tasks and their times to a LeRobot data set",
		Long: `Add a run's tasks and their times to the LeRobot data set in the folder OUT.
What is there already is kept. Frames and motions are not in a log.` + logExportHelp,
		Example: `  cookwala export lerobot tomato-soup log.json dataset`,
		Args:    cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[2] == "-" {
				return usageErrorf("a data set is a folder, so OUT cannot be standard output")
			}
			run, err := e.prepareLogExport(cmd.Context(), args, &flags)
			if err != nil {
				return err
			}
			added, err := run.AddTo(cmd.Context(), args[2])
			if err != nil {
				return err
			}
			asked, _, _ := strings.Cut(flags.lang, "-")
			if got, _, _ := strings.Cut(run.Lang, "-"); !strings.EqualFold(got, asked) {
				e.warnf("the recipe has no text in %s, so the tasks are in %s", flags.lang, run.Lang)
			}
			if added.Mixed {
				e.warnf("the episodes in %s are not all under the same consent: share it only as the strictest allows", args[2])
			}
			told := fmt.Sprintf("segments %d, new tasks %d", added.Segments, added.NewTasks)
			if added.Already {
				told = "already there"
			}
			_, err = fmt.Fprintf(e.stdout, "%s: %s\n", document.Printable(added.Path), told)
			return err
		},
	}
	flags.register(cmd, "the `language` of the tasks, if the recipe has it")
	return cmd
}

func newExportOTelCommand(e *env) *cobra.Command {
	var flags logExportFlags
	cmd := &cobra.Command{
		Use:   "otel RECIPE LOG OUT",
		Short: "Write a run as an OpenTelemetry trace",
		Long: `Write a run as an OpenTelemetry trace in OTLP/JSON, with a span for each step.
OUT is a file, or - for standard output. Nothing is sent anywhere.` + logExportHelp,
		Example: `  cookwala export otel tomato-soup log.json trace.json --local`,
		Args:    cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			out := args[2]
			if sameFileAs(out, args[:2]) {
				return usageErrorf("the trace would overwrite %s: give another name for OUT", out)
			}
			run, err := e.prepareLogExport(cmd.Context(), args, &flags)
			if err != nil {
				return err
			}
			trace, err := run.Trace()
			switch {
			case err != nil:
				return err
			case out != "-":
				return e.writeFile(out, trace)
			}
			_, err = io.WriteString(e.stdout, printableLines(string(trace)))
			return err
		},
	}
	flags.register(cmd, "a `language`, as for lerobot; a trace is the same in all")
	return cmd
}

func sameFileAs(path string, others []string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	for _, other := range others {
		if otherInfo, err := os.Stat(other); err == nil && os.SameFile(info, otherInfo) {
			return true
		}
	}
	return false
}

func (e *env) prepareLogExport(ctx context.Context, args []string, flags *logExportFlags) (*logexport.Run, error) {
	switch {
	case args[0] == "-" && args[1] == "-":
		return nil, usageErrorf("only one of RECIPE and LOG can be standard input")
	case args[2] == "":
		return nil, usageErrorf("OUT is empty: say where to write")
	}
	if err := checkLang(flags.lang); err != nil {
		return nil, err
	}
	recipeDoc, err := e.openRecipe(ctx, args[0], flags.dataDir)
	if err != nil {
		return nil, err
	}
	logDoc, err := e.open(args[1])
	if err != nil {
		return nil, err
	}
	run, err := logexport.Prepare(recipeDoc, logDoc, logexport.Options{
		Lang: flags.lang, Local: flags.local, Now: flags.now.Time(),
		Secret: func() ([]byte, error) { return logexport.Secret(ctx, flags.dataDir) },
	})
	if err != nil {
		return nil, err
	}
	for _, warning := range run.Warnings {
		e.warnf("%s", warning)
	}
	return run, nil
}
