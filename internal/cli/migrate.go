package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/upkeep"
)

func newMigrateCommand(e *env) *cobra.Command {
	var (
		dir, database string
		asJSON        bool
	)
	cmd := &cobra.Command{
		Use:   "migrate --database URL",
		Short: "Move a rescue program, catalog, registry or exchange to PostgreSQL",
		Long: `Move a data folder's rescue program, catalog, registry or exchange to PostgreSQL.

Stop its server first, and name an empty database. Every table is copied and read
back in one transaction, so the database gets all of them or none. The folder keeps
its data. Keys stay in their files, which each replica needs. A hub is never moved.`,
		Example: "  cookwala migrate --data /srv/rescue --database postgres://rescue@db.example/rescue",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			url, err := databaseURL(database)
			if err != nil {
				return err
			}
			if url == "" {
				return usageErrorf("name the database to move to, with --database or COOKWALA_DATABASE")
			}
			m, err := upkeep.Migrate(cmd.Context(), dir, url)
			if err != nil {
				return err
			}
			if asJSON {
				return e.printJSON(m)
			}
			_, err = fmt.Fprint(e.stdout, migrationReport(m, dir))
			return err
		},
	}
	dataFlag(cmd, &dir)
	databaseFlag(cmd, &database)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {tables: [{schema, table, rows, hash}], keys, trustList, hubStays}")
	return cmd
}

func migrationReport(m *upkeep.Migrated, dir string) string {
	var (
		rows table
		text strings.Builder
	)
	for _, t := range m.Tables {
		if t.Rows > 0 {
			rows.printableRow(t.Schema+"."+t.Table, strconv.FormatInt(t.Rows, 10))
		}
	}
	say := func(format string, args ...any) {
		fmt.Fprintln(&text, document.Printable(fmt.Sprintf(format, args...)))
	}
	fmt.Fprint(&text, rows)
	say("Moved %d tables. Each has the same number of rows and the same hash in both databases.", len(m.Tables))
	for _, key := range m.Keys {
		if key.File != "" {
			say("Give each replica of %s a copy of %s, with --key.", key.Database, key.File)
		} else {
			say("Give each replica of %s the key %s, which is not in the folder, with --key.", key.Database, key.Kid)
		}
	}
	if m.TrustList != "" {
		say("Put a copy of %s into each replica's data folder.", m.TrustList)
	}
	if m.HubStays {
		say("The hub stays on SQLite.")
	}
	say("%s still has the old data. A command without --database or COOKWALA_DATABASE would use those.", dir)
	return text.String()
}
