package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/sms/gateway"
)

func newRescueNumberCommand(e *env) *cobra.Command {
	return group("number", "Add, list and remove the phones that text for organizations",
		newRescueNumberAddCommand(e), newRescueNumberListCommand(e), newRescueNumberRemoveCommand(e))
}

func newRescueNumberAddCommand(e *env) *cobra.Command {
	var (
		f rescueFlags
		n gateway.Number
	)
	cmd := &cobra.Command{
		Use:   "add ORG NUMBER",
		Short: "Let a phone text for an organization",
		Long: `Let a phone text for an organization, and have it told of offers and recalls.

NUMBER begins with + and its country code. Adding it again changes its options.
It is kept in the gateway's own table, and enters no document, log or export.`,
		Example: `  cookwala rescue number add org:cairo.north-bank +12025550143 --lang ar`,
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			n.Org, n.Phone = args[0], args[1]
			return f.open(cmd.Context(), func(r *app.Rescue) error {
				added, err := r.SMS.Register(cmd.Context(), rescue.Operator, n)
				if err != nil {
					return err
				}
				if err := r.View(cmd.Context(), func(v *rescue.View) error {
					o, err := v.Organization(added.Org)
					if err == nil && o.Site == nil {
						e.warnf("%s has no site, so it cannot text OFFER or DIST; add one with cookwala rescue org set --country and --admin1", o.ID)
					}
					return err
				}); err != nil {
					return err
				}
				return f.show(e, added, fmt.Sprintf("The number texts for %s. Its id is %s.\n", added.Org, added.ID))
			})
		},
	}
	f.register(cmd, "{id, phone, org, language, quiet, usedAt, waiting, failed}")
	cmd.Flags().StringVar(&n.Language, "lang", "", "`en` or ar, if not the organization's")
	cmd.Flags().BoolVar(&n.Quiet, "quiet", false, "do not tell it of new offers; it still gets recalls")
	return cmd
}

func newRescueNumberListCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the numbers, and how many notices have not reached each",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.open(cmd.Context(), func(r *app.Rescue) error {
				numbers, err := r.SMS.Numbers(cmd.Context(), rescue.Operator)
				if err != nil {
					return err
				}
				var members []rescue.Organization
				if err := r.View(cmd.Context(), func(v *rescue.View) (err error) { members, err = v.Organizations(); return err }); err != nil {
					return err
				}
				var rows table
				rows.row("ID\tNUMBER\tORGANIZATION\tLANGUAGE\tNEW OFFERS\tWAITING\tFAILED")
				for _, n := range numbers {
					offers := "told"
					if n.Quiet {
						offers = "quiet"
					} else if !slices.ContainsFunc(members, func(o rescue.Organization) bool { return o.ID == n.Org && o.Receives() }) {
						offers = "cannot claim"
					}
					rows.row("%s\t%s\t%s\t%s\t%s\t%d\t%d", n.ID, n.Phone, n.Org, cmp.Or(n.Language, "-"), offers, n.Waiting, n.Failed)
				}
				return f.show(e, numbers, rows.String())
			})
		},
	}
	f.register(cmd, "an array of numbers")
	return cmd
}

func newRescueNumberRemoveCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "remove NUMBER",
		Short: "Erase a number, given as itself or by its id, and the notices to it",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.open(cmd.Context(), func(r *app.Rescue) error {
				if err := r.SMS.Remove(cmd.Context(), rescue.Operator, args[0]); err != nil {
					return err
				}
				return f.show(e, struct {
					Removed bool `json:"removed"`
				}{true}, "The number has been erased.\n")
			})
		},
	}
	f.register(cmd, "{removed}")
	return cmd
}
