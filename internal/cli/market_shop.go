package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/market/shop"
	sheettable "github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

// priceFlags say how to read a price sheet.
type priceFlags struct{ currency, mark, tab, zone string }

func (f *priceFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.currency, "currency", "", "the `code` of the prices' currency, such as EGP")
	cmd.Flags().StringVar(&f.mark, sheettable.MarkFlag, "", "what starts the decimals in 1,250: `point` or comma (default: as the other numbers show)")
	cmd.Flags().StringVar(&f.tab, shop.TabFlag, "", "the `name` of the workbook's sheet to read")
}

var capitals = regexp.MustCompile(`^[A-Z]*$`)

func (f *priceFlags) options() (sheettable.Options, error) {
	if f.currency = strings.ToUpper(f.currency); len(f.currency) != 3 || !capitals.MatchString(f.currency) {
		return sheettable.Options{}, usageErrorf("say which currency the prices are in, as with --currency EGP")
	}
	options, err := sheettable.ParseOptions("", f.zone, f.mark, f.tab)
	if err != nil {
		return options, usageError{err}
	}
	return options, nil
}

// areaFlags say where a provider delivers.
type areaFlags struct {
	country     string
	postalCodes []string
}

func (f *areaFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.country, "country", "", "deliver only in the country with this `code`, such as EG")
	cmd.Flags().StringSliceVar(&f.postalCodes, "postal-codes", nil, "deliver only to postal codes with these `beginnings`")
}

// read returns nil for anywhere.
func (f *areaFlags) read() (*market.Area, error) {
	switch f.country = strings.ToUpper(f.country); {
	case f.country != "" && (len(f.country) != 2 || !capitals.MatchString(f.country)):
		return nil, usageErrorf("--country takes a code of two letters, such as EG")
	case slices.Contains(f.postalCodes, ""):
		return nil, usageErrorf("--postal-codes has an empty code, which would match every other")
	case f.country == "" && f.postalCodes == nil:
		return nil, nil
	}
	area := market.AreaOf(f.country, "")
	area.PostalCodes = f.postalCodes
	return area, nil
}

// parsePeriod returns minutes after midnight, which are equal for no text.
func parsePeriod(flag, text string) (from, to int, _ error) {
	first, last, _ := strings.Cut(cmp.Or(text, "00:00-00:00"), "-")
	opens, errOpens := time.Parse("15:04", first)
	closes, errCloses := time.Parse("15:04", strings.Replace(last, "24:00", "00:00", 1))
	if errOpens != nil || errCloses != nil {
		return 0, 0, usageErrorf("--%s takes a period such as 09:00-21:00", flag)
	}
	return opens.Hour()*60 + opens.Minute(), closes.Hour()*60 + closes.Minute(), nil
}

// contactsNamed reads a flag's values, each of which is URL=KEY.
func (e *env) contactsNamed(flag string, values []string) (contacts []remote.Contact, _ error) {
	for _, value := range values {
		address, key, ok := strings.Cut(value, "=")
		if !ok {
			return nil, usageErrorf("--%s takes a provider's address and its key, as https://shop.example=shop.pub.json", flag)
		}
		keys, err := e.openKeyring([]string{key})
		if err != nil {
			return nil, err
		}
		contacts = append(contacts, remote.Contact{Name: address, URL: address, Keys: keys})
	}
	return contacts, nil
}

type shopFlags struct {
	*priceFlags
	area                   areaFlags
	config                 shop.Config
	fee, minimum, hours    string
	certifications, others []string
}

func newMarketServeCommand(e *env) *cobra.Command {
	f, node := &shopFlags{priceFlags: new(priceFlags)}, new(nodeFlags)
	cmd := &cobra.Command{
		Use: "serve --sheet FILE --currency CODE", Short: "Run a grocer's shop from a price sheet", Args: cobra.NoArgs,
		Long: `Serve a price sheet as a signed feed, answer kitchens with signed quotes, and take
their orders. No payment is taken. An edited sheet is picked up at the next request,
and one with a bad row leaves the last good one in force.`,
		Example: `  cookwala market serve --sheet prices.csv --currency EGP --name "Corner Grocer" \
      --country EG --postal-codes 115,116 --fee 15 --minimum 100 --hours 09:00-21:00`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.read(e); err != nil {
				return err
			}
			return e.serveNode(cmd.Context(), node, func(n *app.Node, config *api.Config) error {
				f.config.Address = strings.TrimRight(config.Address, "/")
				if err := n.OpenShop(cmd.Context(), f.config); err != nil {
					return err
				}
				n.Log.Info("give kitchens this address and this id, for cookwala market providers add", "url", f.config.Address, "id", n.Shop.Provider().ID)
				return nil
			})
		},
	}
	node.register(cmd, "provider", 7883)
	f.register(cmd)
	return cmd
}

func (f *shopFlags) register(cmd *cobra.Command) {
	f.priceFlags.register(cmd)
	f.area.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.config.Path, "sheet", "", "the price `file`, CSV or xlsx")
	flags.StringVar(&f.config.Provider.Name, "name", "Grocer", "the shop's `name`")
	flags.StringVar(&f.config.Provider.Contact, "contact", "", "a phone number or other `text` to reach it by")
	flags.StringVar(&f.fee, "fee", "0", "the `amount` for a delivery")
	flags.StringVar(&f.minimum, "minimum", "0", "the least `amount` of an order, before the fee")
	flags.StringVar(&f.hours, "hours", "", "deliver only in this `period` of each day, such as 09:00-21:00")
	flags.StringVar(&f.zone, sheettable.ZoneFlag, "", "the time `zone` of those hours, such as Africa/Cairo (default: this computer's)")
	flags.DurationVar(&f.config.Lead, "lead", time.Hour, "the least `time` from an order to its delivery")
	flags.DurationVar(&f.config.Hold, "hold", shop.UsualHold, "the `time` for which an order keeps its stock unless you confirm it")
	flags.IntVar(&f.config.HoldPercent, "hold-percent", shop.UsualHoldPercent, "the most `percent` of a product's stock that unconfirmed orders keep")
	flags.StringArrayVar(&f.certifications, "certification", nil, "a signed certification `file` of the shop or a product; may be repeated")
	flags.StringArrayVar(&f.others, "index", nil, "also index the provider at `URL=KEY`, a key file or a did:key; may be repeated")
	_ = cmd.MarkFlagRequired("sheet") // it exists
}

func (f *shopFlags) read(e *env) (err error) {
	c := &f.config
	if c.Options, err = f.options(); err != nil {
		return err
	}
	c.Currency, c.Zone = f.currency, cmp.Or(c.Options.Zone, time.Local)
	var errFee, errMinimum error
	c.Fee, errFee = plainAmount(f.fee)
	c.Minimum, errMinimum = plainAmount(f.minimum)
	places := market.Decimals(c.Currency)
	c.Opens, c.Closes, err = parsePeriod("hours", f.hours)
	switch {
	case errFee != nil || errMinimum != nil:
		return usageErrorf("--fee and --minimum take an amount such as 2.50")
	case !c.Fee.Equal(c.Fee.Round(places)) || !c.Minimum.Equal(c.Minimum.Round(places)):
		return usageErrorf("--fee and --minimum have to be payable in %s, whose smallest unit is %s", c.Currency, decimal.New(1, -places))
	case err != nil:
		return err
	case c.Lead < 0 || c.Lead > 14*24*time.Hour:
		return usageErrorf("--lead takes up to two weeks, such as 90m or 24h")
	case c.Hold < time.Minute || c.Hold > 14*24*time.Hour:
		return usageErrorf("--hold takes from a minute to two weeks, such as 4h")
	case c.HoldPercent < 1 || c.HoldPercent > 100:
		return usageErrorf("--hold-percent takes from 1 to 100")
	}
	if c.Provider.Area, err = f.area.read(); err != nil {
		return err
	}
	for _, path := range f.certifications {
		doc, err := e.open(path)
		if err != nil {
			return err
		}
		c.Certifications = append(c.Certifications, doc)
	}
	c.Others, err = e.contactsNamed("index", f.others)
	return err
}

func plainAmount(text string) (decimal.Decimal, error) {
	return market.Amount(&document.Money{Amount: text}, "")
}

// writeSheet writes xlsx if the path says so, and otherwise CSV.
func (e *env) writeSheet(path string, write func(io.Writer, sheettable.Format) error) error {
	if path == "" || path == "-" {
		return write(e.stdout, sheettable.CSV)
	}
	format := sheettable.CSV
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		format = sheettable.XLSX
	}
	var file bytes.Buffer
	if err := write(&file, format); err != nil {
		return err
	}
	return e.writeFile(path, file.Bytes())
}

func newMarketTemplateCommand(e *env) *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use: "template", Short: "Write a price sheet to start from", Args: cobra.NoArgs, Example: "  cookwala market template -o prices.xlsx",
		RunE: func(*cobra.Command, []string) error {
			if _, err := os.Stat(path); err == nil {
				return fmt.Errorf("%s exists, and may have your prices in it; give another name", path)
			}
			return e.writeSheet(path, shop.WriteTemplate)
		},
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "write this .csv or .xlsx `file` (default: CSV on standard output)")
	return cmd
}

func newMarketCheckCommand(e *env) *cobra.Command {
	var (
		f      priceFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use: "check FILE --currency CODE", Short: "Show how a price sheet is read, or name each bad row", Args: cobra.ExactArgs(1),
		Example: "  cookwala market check prices.xlsx --currency EGP",
		RunE: func(_ *cobra.Command, args []string) error {
			options, err := f.options()
			if err != nil {
				return err
			}
			name, file, err := e.input(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			sheet, err := shop.ReadSheet(name, file, options, f.currency)
			if problems, ok := errors.AsType[*sheettable.Problems](err); ok && asJSON {
				return cmp.Or(e.printJSON(problems), errors.New("the sheet cannot be used"))
			} else if err != nil {
				return err
			} else if asJSON {
				return e.printJSON(sheet)
			}
			for _, note := range sheet.Notes {
				e.warnf("%s", note)
			}
			_, err = io.WriteString(e.stdout, productsText(sheet.Products))
			return err
		},
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the products, or the problems, as JSON")
	return cmd
}

func productsText(products []shop.Product) string {
	var t table
	t.row("CODE\tNAME\tFOOD\tPACK\tPRICE\tSTOCK\tALLERGENS\tCLAIMS")
	for _, p := range products {
		o, stock := &p.Offer, "any"
		if p.Stock != nil {
			stock = strconv.Itoa(*p.Stock)
		}
		t.printableRow(o.ID, offerName(o), market.FoodWords(o.IngredientID), packText(o), moneyText(*o.Pricing.Price), stock, labelText(o), strings.Join(o.Dietary, ", "))
	}
	return t.String()
}

func offerName(o *market.Offer) string {
	name := document.Clip(ingredient.Pick(o.Title, "en").Text, 60)
	if o.Sponsored {
		return "[paid placement] " + name
	}
	return name
}

func packText(o *market.Offer) string {
	if o.Pack == nil {
		return "unknown"
	}
	return fmt.Sprint(o.Pack.Value, " ", o.Pack.Unit)
}

func moneyText(m document.Money) string { return m.Amount + " " + m.Currency }

func labelText(o *market.Offer) string {
	if o.Allergens == nil {
		return "unknown"
	}
	return cmp.Or(strings.Join(o.Allergens, ", "), "none")
}

func deliveryText(w market.Window) string {
	return w.From.Local().Format("Mon 2 Jan 15:04") + " to " + w.To.Local().Format("15:04")
}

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
