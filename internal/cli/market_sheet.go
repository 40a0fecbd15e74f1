package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/shop"
	sheettable "github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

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
