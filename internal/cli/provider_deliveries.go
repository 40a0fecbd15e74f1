package cli

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/market/shop"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/provider/courier"
)

func newDeliveriesCommand(e *env) *cobra.Command {
	var (
		dir, database     string
		delivered, failed []string
		all, asJSON       bool
		now               nowFlag
	)
	cmd := &cobra.Command{
		Use: "deliveries", Short: "List a courier's bookings, and mark them delivered or failed", Args: cobra.NoArgs,
		Long:    "List the bookings that a courier has yet to deliver. It reads the courier's data, whether or\nnot that is running. A grocer's orders are under 'market orders'.",
		Example: "  cookwala provider deliveries\n  cookwala provider deliveries --delivered 3FA91C07",
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			db, err := openNodeData(ctx, dir, database, "courier", "provider serve courier")
			if err != nil {
				return err
			}
			defer db.Close()
			for i, reference := range slices.Concat(delivered, failed) {
				as := provider.Delivered
				if i >= len(delivered) {
					as = provider.Failed
				}
				if err := courier.Mark(ctx, db, reference, as, now.Time()); err != nil {
					return err
				}
			}
			bookings, err := courier.Bookings(ctx, db)
			if bookings = slices.DeleteFunc(bookings, func(b courier.Booking) bool { return !all && b.State != provider.Booked }); err != nil {
				return err
			} else if asJSON {
				return e.printJSON(bookings)
			}
			_, err = io.WriteString(e.stdout, bookingsText(bookings))
			return err
		},
	}
	dataFlag(cmd, &dir)
	databaseFlag(cmd, &database)
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "list those that have ended too")
	flags.BoolVar(&asJSON, "json", false, "print them as JSON")
	flags.StringSliceVar(&delivered, "delivered", nil, "mark the bookings with these `references` as delivered")
	flags.StringSliceVar(&failed, "failed", nil, "mark the bookings with these `references` as failed")
	flags.Var(&now, "now", nowUsage)
	return cmd
}

func bookingsText(bookings []courier.Booking) string {
	if len(bookings) == 0 {
		return "There is nothing to deliver.\n"
	}
	var t table
	t.row("BOOKING\tSTATE\tDUE\tPRICE\tPACKS\tDOOR CODE\tTO\tORDER\tGROCER")
	for _, b := range bookings {
		var to *shop.Details
		if b.DeliverTo != nil {
			to = &shop.Details{Address: *b.DeliverTo, Point: b.Point}
		}
		t.printableRow(b.Promise.Reference, string(b.State), b.Due.Local().Format("Mon 2 Jan 15:04"), moneyText(*b.Fee), strconv.Itoa(b.Packs),
			b.Promise.Code, cmp.Or(to.String(), "(no longer kept)"), b.Pickup, b.From)
	}
	return t.String()
}
