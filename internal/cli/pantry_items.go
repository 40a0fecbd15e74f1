package cli

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/recipe"
)

// ifGiven returns a flag's value, or nil if it was left out.
func ifGiven[T any](cmd *cobra.Command, name string, get func(string) (T, error)) *T {
	value, err := get(name)
	if err != nil || !cmd.Flags().Changed(name) {
		return nil
	}
	return &value
}

// itemFlags registers the flags that describe an item, and returns what reads them.
func itemFlags(cmd *cobra.Command) func() (pantry.Change, error) {
	flags := cmd.Flags()
	flags.String("in", "", "the `storage`: fridge, freezer, pantry, counter or another (default for a new item: where its food is usually kept)")
	flags.String("expires", "", "its last `day`, as 2026-03-14")
	flags.Float64("use-within", 0, "how many `days` it keeps once opened")
	opened := flags.Bool("opened", false, "it was opened today")
	flags.String("brand", "", "the `name` of its brand or maker, for recalls")
	flags.String("gtin", "", "its barcode's `number`, for recalls")
	flags.String("lot", "", "its lot `code`, for recalls")
	flags.StringSlice("allergens", nil, "the `allergens` on its label")
	price := flags.String("price", "", "what was paid for all of it, as 2.40EUR")
	flags.Bool("reorder", false, "list it to be bought again when it runs out")
	flags.Bool("perishable", false, "whether it needs the cold (default: by its name)")
	outFor := flags.Duration("out-for", 0, "time that it has been out of the cold without the hub knowing")
	return func() (pantry.Change, error) {
		text := func(name string) *string { return ifGiven(cmd, name, flags.GetString) }
		c := pantry.Change{
			Storage: text("in"), Expires: (*pantry.Date)(text("expires")), Brand: text("brand"), GTIN: text("gtin"), Lot: text("lot"), Open: *opened,
			UseWithinDays: ifGiven(cmd, "use-within", flags.GetFloat64), Allergens: ifGiven(cmd, "allergens", flags.GetStringSlice),
			Reorder: ifGiven(cmd, "reorder", flags.GetBool), Perishable: ifGiven(cmd, "perishable", flags.GetBool),
		}
		if *outFor < 0 {
			return c, usageErrorf("--out-for: time out of the cold cannot be taken back; give one such as 90m")
		} else if *outFor > 0 {
			c.OutFor = document.DurationOf(*outFor)
		}
		if c.Expires != nil && *c.Expires != "" {
			if _, err := time.Parse(time.DateOnly, string(*c.Expires)); err != nil {
				return c, usageErrorf("--expires: %.40q is no date; write one as 2026-03-14", *c.Expires)
			}
		}
		if *price != "" {
			currency := strings.TrimLeft(*price, "0123456789. ")
			c.Paid = &document.Money{Amount: strings.TrimSpace(strings.TrimSuffix(*price, currency)), Currency: strings.ToUpper(currency)}
			if len(currency) != 3 || c.Paid.Amount == "" {
				return c, usageErrorf("--price: %.40q is no price; write an amount and a currency, as 2.40EUR", *price)
			}
		}
		return c, nil
	}
}

// amountIn reads words such as "500g" or "500", "g". It returns nil for none.
func amountIn(words ...string) (*recipe.Quantity, error) {
	if len(words) == 0 {
		return nil, nil
	}
	qty, err := pantry.ParseAmount(strings.Join(words, " "))
	if err != nil {
		return nil, usageErrorf("%w", err)
	}
	return &qty, nil
}

const printsEntry = "the item with its flags"

func (p *pantryCall) change(path string, c pantry.Change) error {
	var entry pantry.Entry
	if err := p.send(http.MethodPost, path, c, &entry); err != nil {
		return err
	}
	return p.print(entry, entriesText([]pantry.Entry{entry}))
}

func (p *pantryCall) changeNamed(item string, c pantry.Change) error {
	_, path, err := p.find(item)
	if err != nil {
		return err
	}
	return p.change(path, c)
}

func newPantryAddCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "add FOOD AMOUNT", Short: "Add an item", Args: cobra.RangeArgs(2, 3),
		Example: `  cookwala pantry add milk 1l --expires 2026-03-14 --use-within 3 --price 1.20EUR
  cookwala pantry add "peanut butter" 450g --gtin 012345678905 --lot 1234`,
	}
	described := itemFlags(cmd)
	return e.pantryCommand(cmd, printsEntry, func(p *pantryCall, args []string) error {
		c, err := described()
		if err != nil {
			return err
		}
		if c.Qty, err = amountIn(args[1:]...); err != nil {
			return err
		}
		c.Name = &args[0]
		return p.change("/items", c)
	})
}

func newPantryChangeCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "change ITEM [AMOUNT]", Short: "Correct an item, or say that it has been opened", Args: cobra.RangeArgs(1, 3),
		Example: "  cookwala pantry change milk --opened\n  cookwala pantry change rice 750g",
	}
	described := itemFlags(cmd)
	cleared := cmd.Flags().String("not-recalled", "", "the `id` of a recall whose codes you have checked the pack against")
	return e.pantryCommand(cmd, printsEntry, func(p *pantryCall, args []string) error {
		c, err := described()
		if err != nil {
			return err
		}
		if c.Qty, err = amountIn(args[1:]...); err != nil {
			return err
		}
		c.NotRecalled = *cleared
		return p.changeNamed(args[0], c)
	})
}

func newPantryMoveCommand(e *env) *cobra.Command {
	return e.pantryCommand(&cobra.Command{
		Use: "move ITEM STORAGE", Short: "Move an item, such as to the counter and back", Args: cobra.ExactArgs(2),
		Example: "  cookwala pantry move milk counter\n  cookwala pantry move milk fridge",
	}, printsEntry, func(p *pantryCall, args []string) error {
		return p.changeNamed(args[0], pantry.Change{Storage: &args[1]})
	})
}

func newPantryTakeCommand(e *env, verb, short, done string) *cobra.Command {
	return e.pantryCommand(&cobra.Command{
		Use: verb + " ITEM [AMOUNT]", Short: short, Args: cobra.RangeArgs(1, 3),
		Example: "  cookwala pantry " + verb + " milk 250ml",
	}, "", func(p *pantryCall, args []string) error {
		qty, err := amountIn(args[1:]...)
		if err != nil {
			return err
		}
		item, path, err := p.find(args[0])
		if err != nil {
			return err
		}
		body := struct {
			Qty *recipe.Quantity `json:"qty,omitzero"`
		}{qty}
		if err := p.send(http.MethodPost, path+"/"+verb, body, nil); err != nil {
			return err
		}
		if qty == nil {
			qty = &item.Qty
		}
		return p.print(nil, fmt.Sprintf("%s %s of %s.\n", done, amountText(qty), document.Printable(item.Name("en"))))
	})
}

func newPantryRemoveCommand(e *env) *cobra.Command {
	return e.pantryCommand(&cobra.Command{
		Use: "remove ITEM", Short: "Erase an item, as neither used nor wasted", Args: cobra.ExactArgs(1),
	}, "", func(p *pantryCall, args []string) error {
		_, path, err := p.find(args[0])
		if err != nil {
			return err
		}
		return p.send(http.MethodDelete, path, nil, nil)
	})
}

func newPantryUndoCommand(e *env) *cobra.Command {
	return e.pantryCommand(&cobra.Command{
		Use: "undo ID", Short: "Put back what a run or a use of the last 48 hours took", Args: cobra.ExactArgs(1),
	}, "", func(p *pantryCall, args []string) error {
		return p.send(http.MethodDelete, "/uses/"+url.PathEscape(args[0]), nil, nil)
	})
}

func newPantryStorageCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "storage ID", Short: "Describe a storage, or report its temperature", Args: cobra.ExactArgs(1),
		Long:    "Describe a storage, or report its temperature, which stands until the next report.\nWithout --temp it is taken to be as cold as its kind should be.",
		Example: "  cookwala pantry storage fridge --temp 14\n  cookwala pantry storage garage --kind freezer",
	}
	kind := cmd.Flags().String("kind", "", "fridge, freezer, pantry, spice_rack, dispenser, counter or cellar")
	cmd.Flags().Float64("temp", 0, "its temperature in `°C`")
	return e.pantryCommand(cmd, "", func(p *pantryCall, args []string) error {
		report := struct {
			ID    string   `json:"id"`
			Kind  string   `json:"kind,omitzero"`
			TempC *float64 `json:"tempC,omitzero"`
		}{args[0], *kind, ifGiven(cmd, "temp", cmd.Flags().GetFloat64)}
		return p.send(http.MethodPost, "/storages", report, nil)
	})
}
