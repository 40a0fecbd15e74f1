package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sheet"
	sheettable "github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

type rescueImportFlags struct {
	rescueFlags
	order, zone, mark, sheet string
	dryRun                   bool
}

func newRescueImportCommand(e *env) *cobra.Command {
	var f rescueImportFlags
	cmd := &cobra.Command{
		Use:   "import FILE|-",
		Short: "Read offers, handovers or distributions from a spreadsheet",
		Long: `Read offers, handovers or distributions from a CSV or xlsx file. Its header
says which; cookwala rescue template writes one to start from.

Either every row is taken or none is, and each problem is listed with its row and
column. A record that is already there is skipped, so a growing sheet can be
imported again. Import offers before their handovers.

--dry-run stores nothing and needs no data folder. With --json it prints the
documents as an array.`,
		Example: `  cookwala rescue import offers.xlsx
  cookwala rescue import offers.csv --dry-run --json
  cookwala rescue import handovers.csv --date-order dmy --zone Africa/Cairo`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := f.run(cmd.Context(), e, args[0])
			problems, ok := errors.AsType[*sheettable.Problems](err)
			if !ok {
				return err
			}
			fmt.Fprintf(e.stderr, "%v\nNothing was imported.\n", problems)
			if f.asJSON {
				if err := e.printJSON(problems); err != nil {
					return err
				}
			}
			return errRefused
		},
	}
	f.register(cmd, "the counts as JSON, or with --dry-run the documents")
	flags := cmd.Flags()
	flags.BoolVar(&f.dryRun, "dry-run", false, "check the file, and store nothing")
	flags.StringVar(&f.order, sheettable.OrderFlag, "", "read 05/11/2026 day first (`dmy`) or month first (mdy) (default: as the column's other dates show)")
	flags.StringVar(&f.zone, sheettable.ZoneFlag, "", "the time `zone` of times without an offset, such as Africa/Cairo or +02:00 (default: the program's)")
	flags.StringVar(&f.mark, sheettable.MarkFlag, "", "what starts the decimals in 1,250: `point` or comma (default: as the other numbers show)")
	flags.StringVar(&f.sheet, sheettable.SheetFlag, "", "the `name` of the sheet, if a workbook has several tables")
	return cmd
}

func (f *rescueImportFlags) run(ctx context.Context, e *env, arg string) error {
	options, err := sheettable.ParseOptions(f.order, f.zone, f.mark, f.sheet)
	if err != nil {
		return usageError{err}
	}
	// The rows stay in memory throughout, and by default as much again would be garbage.
	defer debug.SetGCPercent(debug.SetGCPercent(50))
	exists := f.stored()
	if exists && options.Zone == nil {
		if err := f.open(ctx, func(r *app.Rescue) error {
			settings, err := r.Settings(ctx)
			if err == nil {
				options.Zone, err = settings.Location()
			}
			return err
		}); err != nil {
			return err
		}
	}
	name, input, err := e.input(arg)
	if err != nil {
		return err
	}
	defer input.Close()
	file, err := sheet.Read(name, input, options, importProgress(e))
	if err != nil {
		return err
	}
	defer file.Close()
	say := func(line string) { fmt.Fprintln(e.stderr, document.Printable(line)) }
	for _, note := range file.Notes() {
		say("note: " + name + ": " + note)
	}

	var result *sheet.Result
	switch {
	case !f.dryRun:
		err = f.begin(ctx, func(d *rescue.Desk) (err error) { result, err = file.Import(d); return err })
	case exists:
		err = f.open(ctx, func(r *app.Rescue) error {
			return r.Try(ctx, rescue.Operator, func(d *rescue.Desk) (err error) { result, err = file.Rehearse(d); return err })
		})
	default:
		result, err = file.Check(ctx)
	}
	if err != nil {
		return err
	}
	for _, note := range result.Notes[len(file.Notes()):] {
		say("note: " + note)
	}
	for _, warning := range result.Warnings {
		say("warning: " + warning.Error())
	}
	if result.MoreWarnings > 0 {
		say(fmt.Sprintf("and %d more warnings", result.MoreWarnings))
	}
	if f.dryRun && f.asJSON {
		return e.printDocuments(file)
	}
	return f.show(e, result, importText(result, f.dryRun))
}

// importProgress is silent about a small file, and shows ten steps of a large one.
func importProgress(e *env) sheet.Progress {
	const large = 5000
	var read, tenth int
	return func(done, total int) {
		switch {
		case total == 0 && done >= read+4*large:
			read = done
			fmt.Fprintf(e.stderr, "Read %d rows\n", done)
		case total >= large && done*10/total > tenth:
			tenth = done * 10 / total
			fmt.Fprintf(e.stderr, "%3d%%  %d of %d rows\n", tenth*10, done, total)
		}
	}
}

// printDocuments writes an array without holding it.
func (e *env) printDocuments(file *sheet.File) error {
	out := bufio.NewWriter(e.stdout)
	before, end := "[", "[]\n"
	for doc := range file.Documents() {
		data, err := document.Marshal(doc)
		if err != nil {
			return err
		}
		fmt.Fprint(out, before, strings.ReplaceAll("\n"+printableLines(strings.TrimSpace(string(data))), "\n", "\n  "))
		before, end = ",", "\n]\n"
	}
	fmt.Fprint(out, end)
	return out.Flush()
}

func importText(r *sheet.Result, dryRun bool) string {
	count := func(n int, plural string) string {
		if n == 1 {
			return "1 " + strings.TrimSuffix(plural, "s")
		}
		return fmt.Sprint(n, " ", plural)
	}
	verb, end := "Added", "\n"
	if dryRun {
		verb, end = "Would add", " Nothing was stored.\n"
	}
	text := fmt.Sprintf("%s %s from %s.", verb, count(r.Added, r.Kind), count(r.Rows, "rows"))
	if r.Repeated > 0 {
		text += fmt.Sprintf(" Already there: %d.", r.Repeated)
	}
	if r.Expired > 0 {
		text += fmt.Sprintf(" Past their pickup time, so not on the board: %d.", r.Expired)
	}
	return text + end
}
