package cli

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/trust"
)

func newRecallCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recall",
		Short: "Withdraw a recipe from use",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRecallIssueCommand(e), newRecallSendCommand(e))
	return cmd
}

func newRecallIssueCommand(e *env) *cobra.Command {
	var (
		recall  = execution.Recall{Core: document.CoreVersion, Kind: execution.KindRecall}
		target  execution.RecallTarget
		sign    signFlags
		dataDir string
	)
	cmd := &cobra.Command{
		Use:   "issue RECIPE",
		Short: "Write a signed recall of a recipe",
		Long: `Write a signed recall of one revision of a recipe, or of all. RECIPE is a path, or
the name of one of your own, a bundled or a followed recipe. The issuer is the key's owner.`,
		Example: `  cookwala recall issue soup.cookwala.json --key catalog.key \
    --action block_and_stop_running --reason allergen -o recall.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, err := e.openRecipe(cmd.Context(), args[0], dataDir)
			if err != nil {
				return err
			}
			if target.Ref, target.Hash, err = revisionOf(doc); err != nil {
				return err
			}
			if target.AllRevisions {
				target.Hash = ""
			}
			signer, err := trust.ReadSigner(sign.key)
			if err != nil {
				return err
			}
			recall.ID, recall.Targets = "recall-"+strings.ToLower(rand.Text()[:12]), []execution.RecallTarget{target}
			recall.Issuer, recall.IssuedAt = signer.Record().Owner(), document.TimestampOf(sign.now.Time())
			return e.issue(conformance.KindRecall, recall, signer, &sign)
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&recall.Action), "action", "", "block, block_and_stop_running or warn")
	flags.StringVar(&recall.Reason, "reason", "", "food_safety, allergen, device_safety, security, legal or quality")
	flags.StringVar((*string)(&recall.Severity), "severity", string(document.HarmHigh), "info, low, medium, high or critical")
	flags.StringVar(&recall.Detail, "detail", "", "`text` on what is wrong, published with the recall")
	flags.BoolVar(&target.AllRevisions, "all-revisions", false, "recall every revision with this id")
	sign.register(cmd)
	dataFlag(cmd, &dataDir)
	requireFlags(cmd, "action", "reason")
	return cmd
}

func newRecallSendCommand(e *env) *cobra.Command {
	var (
		remote remoteFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "send FILE",
		Short:   "Give a signed recall to a hub or a catalog",
		Long:    "Give a signed recall to a hub or, with its address as --hub, to a catalog. It must trust the issuer's key for recalls.",
		Example: "  cookwala recall send recall.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var recall execution.Recall
			doc, err := e.openValid(args[0], conformance.KindRecall, &recall)
			if err != nil {
				return err
			}
			if err := remote.call(func(hub *client.Client) error { return hub.SendRecall(cmd.Context(), doc) }); err != nil {
				return err
			}
			if asJSON {
				return e.printJSON(map[string]string{"id": recall.ID, "hash": doc.Hash()})
			}
			_, err = fmt.Fprintf(e.stdout, "%s has taken %s (%s).\n", remote.address(), recall.ID, recall.Action)
			return err
		},
	}
	remote.register(cmd, usualRetryFor)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print {id, hash}")
	return cmd
}
