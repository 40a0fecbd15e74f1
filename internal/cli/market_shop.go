package cli

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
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
	cmd.Flags().StringVar(&f.tab, sheettable.SheetFlag, "", "the `name` of the workbook's sheet to read")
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
