package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/shop"
	sheettable "github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

func newMarketOrdersCommand(e *env) *cobra.Command {
	var (
		dir, database, path             string
		confirmed, delivered, cancelled []string
		all, asJSON                     bool
	)
	cmd := &cobra.Command{
		Use: "orders", Short: "List a shop's orders, and mark them confirmed, delivered or cancelled", Args: cobra.NoArgs,
		Long:    "List the orders that a shop has yet to deliver. It reads the shop's data, whether or not\nthe shop is running. A household's own orders are under 'market order list'.",
		Example: "  cookwala market orders -o today.xlsx\n  cookwala market orders --confirm 3FA91C07\n  cookwala market orders --delivered 3FA91C07",
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := openNodeData(cmd.Context(), dir, database, "shop", "market serve")
			if err != nil {
				return err
			}
			defer db.Close()
			for _, reference := range confirmed {
				if err := shop.Confirm(cmd.Context(), db, reference); err != nil {
					return err
				}
			}
			for i, reference := range slices.Concat(delivered, cancelled) {
				as := market.Delivered
				if i >= len(delivered) {
					as = market.Canceled
				}
				if err := shop.Close(cmd.Context(), db, reference, as); err != nil {
					return err
				}
			}
			orders, err := db.ShopOrders(cmd.Context(), time.Time{})
			orders = slices.DeleteFunc(orders, func(o shop.Order) bool { return !all && o.State != market.Placed })
			switch {
			case err != nil:
				return err
			case asJSON:
				return e.printJSON(orders)
			case path != "":
				return e.writeSheet(path, func(w io.Writer, f sheettable.Format) error { return shop.WriteOrders(w, f, orders, time.Local) })
			}
			_, err = io.WriteString(e.stdout, shopOrdersText(orders))
			return err
		},
	}
	dataFlag(cmd, &dir)
	databaseFlag(cmd, &database)
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "list the delivered and the cancelled too")
	flags.BoolVar(&asJSON, "json", false, "print them as JSON")
	flags.StringVarP(&path, "output", "o", "", "write this .csv or .xlsx `file`; - is CSV on standard output")
	flags.StringSliceVar(&confirmed, "confirm", nil, "take the orders with these `references` as paid or trusted, so that they keep their stock")
	flags.StringSliceVar(&delivered, "delivered", nil, "mark the orders with these `references` as delivered")
	flags.StringSliceVar(&cancelled, "cancel", nil, "cancel the orders with these `references`, and put their stock back")
	cmd.MarkFlagsMutuallyExclusive("json", "output")
	return cmd
}

func shopOrdersText(orders []shop.Order) string {
	var texts []string
	for _, o := range orders {
		var lines table
		for _, l := range o.Lines {
			lines.printableRow("", fmt.Sprintf("%d × %s", l.Packs, l.Size), l.Name, l.Code, moneyText(l.Price))
		}
		texts = append(texts, fmt.Sprintf("%s, %s: %s with delivery, %s\n  %s\n%s",
			o.Reference, string(o.State)+holdText(&o), moneyText(*o.Total), deliveryText(*o.Delivery), cmp.Or(document.Printable(o.Destination()), "(the address is no longer kept)"), lines))
	}
	return cmp.Or(strings.Join(texts, "\n"), "There are no orders to deliver.\n")
}

func holdText(o *shop.Order) string {
	switch {
	case o.Lapsed:
		return " (not confirmed in time, so its stock has gone back)"
	case !o.HeldUntil.IsZero():
		return " (to be confirmed by " + o.HeldUntil.Local().Format("Mon 2 Jan 15:04") + ")"
	}
	return ""
}
