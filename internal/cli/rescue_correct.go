package cli

import (
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/rescue"
)

const reasonUsage = "`why`, for those who read the records later"

func newRescueVoidCommand(e *env) *cobra.Command {
	var (
		f            rescueFlags
		kind, reason string
	)
	cmd := &cobra.Command{
		Use:   "void ID --reason TEXT",
		Short: "Strike out a record, or lift a recall",
		Long: `Strike out a record, or lift a recall.

No figure counts a void record, and importing it again does not bring it back.
The trail is in cookwala rescue list corrections.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var c *rescue.Correction
			err := f.change(cmd.Context(), func(d *rescue.Desk) error {
				r, err := findRecord(&d.View, kind, args[0])
				if err == nil {
					c, err = d.Void(r.Kind, r.ID, reason)
				}
				return err
			})
			if err != nil {
				return err
			}
			return f.show(e, c, c.Record+" is void; the trail has it as "+c.ID+"\n")
		},
	}
	f.register(cmd, "the entry in the trail")
	cmd.Flags().StringVar(&kind, "kind", "", kindUsage)
	cmd.Flags().StringVar(&reason, "reason", "", reasonUsage)
	requireFlags(cmd, "reason")
	return cmd
}

func newRescueCorrectCommand(e *env) *cobra.Command {
	var (
		f      rescueFlags
		reason string
	)
	cmd := &cobra.Command{
		Use:   "correct FILE --reason TEXT",
		Short: "Replace an offer, a handover or a distribution by a corrected one",
		Example: `  cookwala rescue show ho-2026-11-02-031 > handover.json   # then edit it
  cookwala rescue correct handover.json --reason "18 kg, not 81"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := rescue.VetReason(reason); err != nil {
				return usageErrorf("--reason: %v", err)
			}
			doc, err := e.open(args[0])
			if err != nil {
				return err
			}
			var c *rescue.Correction
			err = f.change(cmd.Context(), func(d *rescue.Desk) (err error) {
				c, err = d.Correct(doc, reason)
				return err
			})
			if err != nil {
				return located(doc, err)
			}
			return f.show(e, c, c.Record+" is corrected; the trail has it as "+c.ID+"\n")
		},
	}
	f.register(cmd, "the entry in the trail")
	cmd.Flags().StringVar(&reason, "reason", "", reasonUsage)
	requireFlags(cmd, "reason")
	return cmd
}
