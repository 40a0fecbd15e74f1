package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/upkeep"
)

func newDoctorCommand(e *env) *cobra.Command {
	var (
		f            folderFlags
		householdKey string
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check a data folder and every record in it, changing nothing",
		Long: `Check a data folder and every record in it, changing nothing. Its hub may be running.

It looks at permissions, free space, the hub's key, the trust list, the database,
the tokens, the household's records, and each execution against its signed ledger.
It holds a food rescue program's records against their audit log, and checks a
node's database and key. It does not look into PostgreSQL. The exit code is 1 if it
finds a failure, and 0 if it has only warnings.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := upkeep.Examine(cmd.Context(), f.dir, householdKey, f.now.Time())
			if err != nil {
				return err
			}
			if f.asJSON {
				err = e.printJSON(report)
			} else {
				_, err = fmt.Fprint(e.stdout, findingsTable(report.Findings))
			}
			if err == nil && !report.OK {
				return errRefused
			}
			return err
		},
	}
	f.register(cmd, "{ok, hubRunning, findings: [{check, level, message, remedy}]}")
	householdKeyFlag(cmd, &householdKey)
	return cmd
}

func findingsTable(findings []upkeep.Finding) (rows table) {
	for _, f := range findings {
		rows.printableRow(string(f.Level), f.Check, f.Message)
		if f.Remedy != "" {
			rows.printableRow("", "", "remedy: "+f.Remedy)
		}
	}
	return rows
}
