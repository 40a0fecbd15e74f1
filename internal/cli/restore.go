package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/datadir"
	"github.com/cookwala/cookwala/internal/upkeep"
)

func newRestoreCommand(e *env) *cobra.Command {
	var (
		f folderFlags
		o upkeep.RestoreOptions
	)
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup into a data folder",
		Long: `Put a backup into a data folder, whose server has to be stopped.

The whole backup is checked before anything changes. A folder that has data needs
--force, which moves that into a subfolder and carries over its revocations and
recalls. It keeps the household's records as they now are, so that nothing erased
or withdrawn comes back. All else that happened after the backup is forgotten.`,
		Example: `  cookwala restore kitchen.zip --data /tmp/trial
  cookwala restore kitchen.zip --force`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains([]upkeep.HouseholdSource{"", upkeep.FromFolder, upkeep.FromBackup, upkeep.FromUnchanged}, o.Household) {
				return usageErrorf("--household takes folder, backup or unchanged")
			}
			r, err := upkeep.Restore(cmd.Context(), args[0], f.dir, o, f.now.Time())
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
			if r.Backup.Has(datadir.Node) {
				e.warnOfPastNode(r)
			}
			e.warnOfPastHousehold(r)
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
			if c := r.Node; c != nil {
				text += fmt.Sprintf("For the node: recalls %d. A catalog goes on from its last version.\n", c.Recalls)
			}
			if h := r.Household; h != nil && h.From == upkeep.FromFolder {
				text += fmt.Sprintf("The household's records (%d) were kept as they now are; --household backup takes the backup's.\n", h.Records)
			} else if h != nil {
				text += fmt.Sprintf("The household's records (%d) are the backup's.\n", h.Records)
			}
			_, err = fmt.Fprint(e.stdout, text)
			return err
		},
	}
	f.register(cmd, "{backup, movedTo, carriedOver, household, tokenless, noLiveToken, ...}")
	cmd.Flags().BoolVar(&o.Force, "force", false, "move aside the data that the folder has")
	cmd.Flags().StringVar((*string)(&o.Household), "household", "",
		"`which` household records to have: folder (the present ones; the default, if there are any), backup, or unchanged (the backup's, less those erased or changed since)")
	householdKeyFlag(cmd, &o.HouseholdKey)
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

func (e *env) warnOfPastNode(r *upkeep.Restored) {
	if r.Node == nil || r.NotCarried != "" {
		e.warnf("recalls that the node published after the backup may be forgotten; publish them again")
		e.warnf("readers refuse a catalog that is older than one they have seen, until it next publishes")
	}
	e.warnf("recipes, certifications and entries that the node published, revoked or withdrew after the backup are as they were before; do that again")
	e.warnf("an exchange may release a period a second time, which doubles what that reveals")
}

func (e *env) warnOfPastHousehold(r *upkeep.Restored) {
	if r.HouseholdAside {
		e.warnf("the earlier household records are in %s until the household's next change destroys their keys; to keep them, move that folder elsewhere", document.Printable(r.Aside))
	}
	h := r.Household
	if r.HouseholdAside && h == nil || h != nil && h.From != upkeep.FromFolder {
		e.warnf("allergies and other household facts entered after the backup are missing; enter them again before cooking")
	}
	if h == nil {
		return
	}
	if h.MayRevive {
		e.warnf("household facts erased and consents withdrawn after the backup are back; erase and withdraw them again")
	}
	if h.LeftOut > 0 {
		e.warnf("household records left out, as they were erased or changed after the backup: %d; an allergy may be among them, so check each person's", h.LeftOut)
	}
	if h.KeyRestored && r.Aside != "" {
		e.warnf("the backup's %s is now in the folder; if you keep the master key elsewhere, move it out again", datadir.HouseholdKey)
	}
	if h.Locked {
		e.warnf("the household's master key was not found, so its records were not opened; a hub needs it, by --household-key or COOKWALA_HOUSEHOLD_KEY")
	}
}

func (e *env) warnOfPastRescue(r *upkeep.Restored) {
	if r.Rescue == nil || r.NotCarried != "" {
		e.warnf("organizations' secrets that were replaced after the backup may work again, and food recalled after it may be offered; see to both again")
	}
	e.warnf("offers that were claimed after the backup are open again, and phone numbers removed after it are back")
	e.warnf("a partner who has countersigned the audit log since will refuse its next checkpoint; to start a new ledger, move %s out of the folder", datadir.RescueKey)
}
