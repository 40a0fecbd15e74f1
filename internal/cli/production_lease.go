package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

func newProductionLeaseCommand(e *env) *cobra.Command {
	var (
		f                productionFlags
		holder, from, to string
	)
	cmd := &cobra.Command{
		Use:     "lease KITCHEN STATION --holder WHO --to TIME",
		Short:   "Give a station to one role or device for a time",
		Example: "  cookwala production lease north-hall kettle-1 --holder cook --from 08:00 --to 10:00",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if holder == "" || to == "" {
				return usageErrorf("give --holder and --to")
			}
			l := &fleet.StationLease{Kind: fleet.KindLease, Kitchen: args[0], Station: args[1], Holder: holder}
			err := f.write(cmd.Context(), func(b *production.Book, d *rescue.Desk) (err error) {
				start, end := d.Now, time.Time{}
				if from != "" {
					start, err = production.ReadTime(from, d.Now.Add(-time.Minute))
				}
				if err == nil {
					end, err = production.ReadTime(to, start)
				}
				if err != nil {
					return usageError{err}
				}
				l.ID, l.From, l.To = d.NewID("lease"), d.Stamp(start), d.Stamp(end)
				return b.AddLease(d, l)
			})
			if err != nil {
				return err
			}
			return f.show(e, l, fmt.Sprintf("%s has %s from %s to %s (%s).\n", document.Printable(l.Holder), l.Station, l.From, l.To, l.ID))
		},
	}
	f.register(cmd, "the StationLease")
	cmd.Flags().StringVar(&holder, "holder", "", "a `role` such as cook, or a device's id")
	cmd.Flags().StringVar(&from, "from", "", "when it begins: a `time` such as 08:00 or 2026-11-03T08:00 (default: now)")
	cmd.Flags().StringVar(&to, "to", "", "the `time` when it ends")
	return cmd
}

func newProductionReleaseCommand(e *env) *cobra.Command {
	var f productionFlags
	cmd := &cobra.Command{
		Use:   "release LEASE",
		Short: "End a lease now",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var l *fleet.StationLease
			err := f.write(cmd.Context(), func(b *production.Book, d *rescue.Desk) (err error) {
				l, err = b.Release(d, args[0])
				return err
			})
			if err != nil {
				return err
			}
			return f.show(e, l, fmt.Sprintf("Lease %s no longer holds %s.\n", l.ID, l.Station))
		},
	}
	f.register(cmd, "the StationLease")
	return cmd
}
