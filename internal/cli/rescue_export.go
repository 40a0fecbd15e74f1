package cli

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sheet"
	sheettable "github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

// A sheetOutput is where a table goes, and as what.
type sheetOutput struct{ path, format string }

func (o *sheetOutput) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "-", "write to this `file`, or - for standard output")
	cmd.Flags().StringVar(&o.format, "format", "", "`csv` or xlsx (default: by the file's extension, or else csv)")
}

// write has fill write the table of a kind. Nothing is written if it fails.
func (o *sheetOutput) write(e *env, kind string, fill func(*sheet.Template, io.Writer, sheettable.Format) error) error {
	template, format := sheet.Named(kind), sheettable.Format(o.format)
	if format == "" {
		if format = sheettable.CSV; strings.EqualFold(filepath.Ext(o.path), ".xlsx") {
			format = sheettable.XLSX
		}
	}
	switch {
	case template == nil:
		return usageErrorf("%q is not a kind of sheet: give offers, handovers or distributions", kind)
	case format != sheettable.CSV && format != sheettable.XLSX:
		return usageErrorf("--format is csv or xlsx, not %q", format)
	case format == sheettable.XLSX && o.path == "-" && e.stdoutIsTerminal():
		return usageErrorf("a workbook cannot be shown here: name a file with -o")
	}
	var data bytes.Buffer
	switch err := fill(template, &data, format); {
	case err != nil:
		return err
	case o.path != "-":
		return e.writeFile(o.path, data.Bytes())
	case e.stdoutIsTerminal():
		data = *bytes.NewBufferString(printableLines(data.String()))
	}
	_, err := data.WriteTo(e.stdout)
	return err
}

func newRescueExportCommand(e *env) *cobra.Command {
	var (
		f      rescueFlags
		output sheetOutput
		q      rescue.Query
	)
	cmd := &cobra.Command{
		Use:   "export offers|handovers|distributions",
		Short: "Write the records as CSV with HXL tags, or as xlsx",
		Long: `Write the records as CSV with HXL tags, or as xlsx.

The columns are the template's, and then a few of our own that start with x_.
No cell becomes a formula, and cookwala rescue import reads the file back. Void
records are left out.`,
		Example: `  cookwala rescue export distributions --from 2026-11-01 --to 2026-11-30 -o november.xlsx`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, day := range []string{q.From, q.To} {
				if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
					return usageErrorf("%q is not a date such as 2026-11-30", day)
				}
			}
			if q.To != "" && q.To < q.From {
				return usageErrorf("--to is before --from")
			}
			var count int
			err := output.write(e, args[0], func(t *sheet.Template, w io.Writer, format sheettable.Format) error {
				return f.view(cmd.Context(), func(v *rescue.View) (err error) { count, err = t.Export(w, format, v, q); return err })
			})
			if err == nil {
				fmt.Fprintf(e.stderr, "Records exported: %d.\n", count)
			}
			return err
		},
	}
	output.register(cmd)
	dataFlag(cmd, &f.dir)
	databaseFlag(cmd, &f.database)
	cmd.Flags().Var(&f.now, "now", nowUsage)
	cmd.Flags().StringVar(&q.From, "from", "", "the first `day`")
	cmd.Flags().StringVar(&q.To, "to", "", "the last `day`")
	cmd.Flags().StringVar(&q.Org, "org", "", "only those that this `organization` offered, received or served")
	return cmd
}

func newRescueTemplateCommand(e *env) *cobra.Command {
	var output sheetOutput
	cmd := &cobra.Command{
		Use:     "template offers|handovers|distributions",
		Short:   "Write an empty spreadsheet to fill in and import",
		Example: `  cookwala rescue template offers -o offers.xlsx`,
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return output.write(e, args[0], (*sheet.Template).WriteBlank)
		},
	}
	output.register(cmd)
	return cmd
}
