package cli

import (
	"cmp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/rescue"
)

func newRescueSettingsCommand(e *env) *cobra.Command {
	var (
		f        rescueFlags
		given, s rescue.Settings
	)
	cmd := &cobra.Command{
		Use:     "settings",
		Short:   "Show the program's settings, or change those given",
		Example: `  cookwala rescue settings --org org:cairo.north-bank --contact rescue@bank.example --zone Africa/Cairo`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := f.begin(cmd.Context(), func(d *rescue.Desk) error {
				flags, next := cmd.Flags(), d.Settings
				override(flags, "org", &next.Org, given.Org)
				override(flags, "contact", &next.Contact, given.Contact)
				override(flags, "sms", &next.SMS, given.SMS)
				override(flags, "zone", &next.Zone, given.Zone)
				override(flags, "retention-days", &next.RetentionDays, given.RetentionDays)
				override(flags, "grace-minutes", &next.GraceMinutes, given.GraceMinutes)
				override(flags, "head-start-minutes", &next.HeadStartMinutes, given.HeadStartMinutes)
				err := d.SetSettings(next)
				s = d.Settings
				return err
			})
			if err != nil {
				return err
			}
			var t table
			t.printableRow("org", s.Org)
			t.printableRow("contact", s.Contact)
			t.printableRow("sms", cmp.Or(s.SMS, "none"))
			t.printableRow("zone", cmp.Or(s.Zone, "none: this computer's is used"))
			t.printableRow("retention-days", strconv.Itoa(s.RetentionDays))
			t.printableRow("grace-minutes", strconv.Itoa(s.GraceMinutes))
			t.printableRow("head-start-minutes", strconv.Itoa(s.HeadStartMinutes))
			t.printableRow("packs", joined(s.Packs))
			return f.show(e, s, t)
		},
	}
	f.register(cmd, "the settings")
	flags := cmd.Flags()
	flags.StringVar(&given.Org, "org", "", "the `id` of the organization that runs the program")
	flags.StringVar(&given.Contact, "contact", "", "its public `mailbox`, never a person's")
	flags.StringVar(&given.SMS, "sms", "", "the `number` that members send text messages to")
	flags.StringVar(&given.Zone, "zone", "", "the time `zone`, such as Africa/Cairo")
	flags.IntVar(&given.RetentionDays, "retention-days", 0, "delete a record this many `days` after its last change")
	flags.IntVar(&given.GraceMinutes, "grace-minutes", 0, "let a claim lapse this many `minutes` after its pickup time")
	flags.IntVar(&given.HeadStartMinutes, "head-start-minutes", 0, "give each tier an offer this many `minutes` before the next")
	return cmd
}
