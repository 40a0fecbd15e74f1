package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/upkeep"
)

func newBackupCommand(e *env) *cobra.Command {
	var (
		f      folderFlags
		output string
	)
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy a data folder into one new file, even while its hub is cooking",
		Long: `Copy a data folder into one new zip file, even while its hub is cooking.

It takes a food rescue program, a catalog, a registry, an exchange or a provider
too, with or without a hub. For data in PostgreSQL, use pg_dump. The file holds
private keys and is not encrypted. Only its owner can read it; keep it so. An
existing file is never overwritten.`,
		Example: "  cookwala backup /mnt/usb/kitchen-2026-10-04.zip",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output != "" {
				args = append(args, output)
			}
			if len(args) != 1 || args[0] == "" || args[0] == "-" {
				return usageErrorf("name one file to write, as FILE or with -o")
			}
			manifest, err := upkeep.Backup(cmd.Context(), f.dir, args[0], f.now.Time())
			if err != nil {
				return err
			}
			if manifest.Has(datadir.HubKey) {
				fmt.Fprintln(e.stderr, "The backup holds the hub's private key: keep it as safe as the hub.")
			} else if manifest.Has(datadir.Database) {
				e.warnf("the folder has no %s, so neither has the backup", datadir.HubKey)
			}
			if manifest.Has(datadir.Rescue) {
				fmt.Fprintln(e.stderr, "The backup holds the rescue program's private key and phone numbers, and retention does not reach it: keep it safe, and delete it in time.")
			}
			if manifest.Has(datadir.NodeKey) {
				fmt.Fprintln(e.stderr, "The backup holds the node's private key: keep it as safe as the node.")
			} else if manifest.Has(datadir.Node) {
				e.warnf("the folder has no %s, so neither has the backup; keep a copy of the node's key somewhere else", datadir.NodeKey)
			}
			if database := e.databaseSetting(); database != "" {
				e.warnf("the backup has the folder, and nothing of %s; use pg_dump for that", database)
			}
			if manifest.Has(datadir.HouseholdSlots) && manifest.Has(datadir.HouseholdKey) {
				fmt.Fprintln(e.stderr, "The backup holds the household's records and their master key, and a later erasure does not reach it: keep it safe, and delete it in time.")
			} else if manifest.Has(datadir.HouseholdSlots) {
				fmt.Fprintf(e.stderr, "The backup holds the household's records, and a later erasure does not reach it. It has no %s: keep a copy of the master key somewhere else.\n", datadir.HouseholdKey)
			}
			if f.asJSON {
				return e.printJSON(manifest)
			}
			_, err = fmt.Fprintf(e.stdout, "Backed up %s from %s to %s.\n", upkeep.Size(manifest.Size()), document.Printable(f.dir), document.Printable(args[0]))
			return err
		},
	}
	f.register(cmd, "the backup's manifest")
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write, in place of FILE")
	return cmd
}
