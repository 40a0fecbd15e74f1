package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/upkeep"
)

func newRestoreCommand(e *env) *cobra.Command {
	var (
		f     folderFlags
		force bool
	)
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup into a data folder",
		Long: `Put a backup into a data folder, whose hub or rescue server has to be stopped.

The whole backup is checked before anything changes. A folder that has data needs
--force, which moves that into a subfolder and carries over its revocations and
recalls. All else that happened after the backup is forgotten.`,
		Example: `  cookwala restore kitchen.zip --data /tmp/trial
  cookwala restore kitchen.zip --force`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := upkeep.Restore(cmd.Context(), args[0], f.dir, force, f.now.Time())
			if err != nil {
				return err
			}
			if r.NotCarried != "" {
				e.warnf("not everything could be carried over: %s", strings.ReplaceAll(r.NotCarried, "\n", "; "))
			}
			if r.Backup.Has(datadir.Database) {
				e.warnOfThePast(r)
			}
			if r.Backup.Has(datadir.Rescue) {
				e.warnOfPastRescue(r)
			}
			if r.NoLiveToken {
				e.warnf("the folder has tokens but none is live, so a hub will not start on it without --token; make one with: %s", tokenCommand(f.dir))
			}
			if f.asJSON {
				return e.printJSON(r)
			}
			text := fmt.Sprintf("Restored %s to how it was at %s.\n", document.Printable(f.dir), r.Backup.CreatedAt.Format(time.RFC3339))
			if c := r.Carried; r.Aside != "" {
				text += fmt.Sprintf("Its earlier files are in %s.\nCarried over from them: revoked tokens %d, revoked mandates %d, revoked keys %d, recalls %d.\n",
					document.Printable(r.Aside), c.Tokens, c.Mandates, c.Keys, c.Recalls)
			}
			if c := r.Rescue; c != nil {
				text += fmt.Sprintf("For food rescue: changed credentials %d, recalls %d, removed webhooks %d.\n", c.Organizations, c.Recalls, c.Webhooks)
			}
			_, err = fmt.Fprint(e.stdout, text)
			return err
		},
	}
	f.register(cmd, "{backup, movedTo, carriedOver, tokenless, noLiveToken, ...}")
	cmd.Flags().BoolVar(&force, "force", false, "move aside the data that the folder has")
	return cmd
}

// warnOfThePast says what going back in time has undone.
func (e *env) warnOfThePast(r *upkeep.Restored) {
	if r.Aside == "" || r.NotCarried != "" {
		e.warnf("tokens, mandates and keys that were revoked after the backup may work again; revoke them again")
		e.warnf("recalls that came after the backup may be forgotten; send them again")
	}
	e.warnf("spending after the backup no longer counts against a mandate's caps, and a start that is repeated from then cooks again")
	e.warnf("tokens made after the backup are gone, and keys untrusted after it are trusted again; see 'cookwala token list' and 'cookwala key list'")
	if r.Tokenless {
		e.warnf("the folder has no token, so a hub on this machine's own address asks for none")
	}
}

func (e *env) warnOfPastRescue(r *upkeep.Restored) {
	if r.Rescue == nil || r.NotCarried != "" {
		e.warnf("organizations' secrets that were replaced after the backup may work again, and food recalled after it may be offered; see to both again")
	}
	e.warnf("offers that were claimed after the backup are open again, and phone numbers removed after it are back")
	e.warnf("a partner who has countersigned the audit log since will refuse its next checkpoint; to start a new ledger, move %s out of the folder", datadir.RescueKey)
}
