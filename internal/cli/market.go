package cli

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/market/buyer"
	"github.com/cookwala/cookwala/internal/market/remote"
)

// A marketDoor has the flags of the commands that ask a hub.
type marketDoor struct {
	weekDoor
	mandate string
}

func newMarketCommand(e *env) *cobra.Command {
	d := &marketDoor{weekDoor: weekDoor{env: e}}
	cmd := group("market", "Buy a household's groceries, or run a grocer's shop",
		d.providersCommand(), d.addressCommand(), d.searchCommand(), d.quoteCommand(), d.orderCommand(),
		newMarketServeCommand(e), newMarketTemplateCommand(e), newMarketCheckCommand(e), newMarketOrdersCommand(e),
	)
	cmd.Long = "A household uses providers, address, search, quote and order, which call its hub.\nA grocer uses template, check, serve and orders."
	return cmd
}

// calling completes a command that makes one call, and prints the reply as JSON or in words.
func calling[T any](d *marketDoor, cmd *cobra.Command, method string, request func(args []string) (path string, body any, _ error), words func(*T) (string, error)) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, body, err := request(args)
		if err != nil {
			return err
		}
		reply, err := d.remote.atHome(cmd.Context(), method, "/market"+path, body)
		if err != nil || method == http.MethodDelete {
			return err
		} else if reply == nil {
			return errEmptyReply
		}
		answer := new(T)
		if err := reply.Decode(answer); err != nil {
			return err
		}
		text, verdict := words(answer)
		return errors.Join(d.print(document.Raw(reply.Bytes()), text), verdict)
	}
	d.remote.register(cmd, usualRetryFor)
	cmd.Flags().BoolVar(&d.asJSON, "json", false, "print the hub's answer as JSON")
	return cmd
}

func marketPath(path string) func([]string) (string, any, error) {
	return func([]string) (string, any, error) { return path, nil, nil }
}

func (d *marketDoor) providersCommand() *cobra.Command {
	cmd := calling(d, &cobra.Command{Use: "providers", Short: "List, add or remove those that the home buys from", Args: cobra.NoArgs}, http.MethodGet, marketPath(""), marketSettingsText)
	cmd.AddCommand(calling(d, &cobra.Command{
		Use: "add NAME URL KEY", Short: "Name a provider, with the key file or did:key that it has given you", Args: cobra.ExactArgs(3),
		Example: "  cookwala market providers add corner https://corner.example corner.pub.json",
	}, http.MethodPost, func(args []string) (string, any, error) {
		keys, err := d.openKeyring(args[2:])
		return "/providers", remote.Contact{Name: args[0], URL: args[1], Keys: keys}, err
	}, marketSettingsText), calling(d, &cobra.Command{Use: "remove NAME", Short: "Stop asking a provider", Args: cobra.ExactArgs(1)},
		http.MethodDelete, func(args []string) (string, any, error) { return "/providers/" + url.PathEscape(args[0]), nil, nil }, marketSettingsText))
	return cmd
}

func (d *marketDoor) addressCommand() *cobra.Command {
	var a market.Address
	cmd := calling(d, &cobra.Command{
		Use: "address STREET --country CODE", Short: "Say where orders go", Args: cobra.ExactArgs(1),
		Long:    "Say where orders go. A request for a quote has only the country and the beginning\nof the postal code; the rest goes to the provider of an approved order.",
		Example: `  cookwala market address "12 Nile St, flat 4, Cairo" --country EG --postal-code 11511 --phone 01001234567`,
	}, http.MethodPut, func(args []string) (string, any, error) {
		a.Street, a.Country = args[0], strings.ToUpper(a.Country)
		return "/address", a, nil
	}, marketSettingsText)
	cmd.Flags().StringVar(&a.Country, "country", "", "the country's `code`, such as EG")
	cmd.Flags().StringVar(&a.PostalCode, "postal-code", "", "the postal `code`")
	cmd.Flags().StringVar(&a.Name, "name", "", "the `name` to ask for")
	cmd.Flags().StringVar(&a.Phone, "phone", "", "a phone `number` for the driver")
	_ = cmd.MarkFlagRequired("country") // it exists
	return cmd
}

func (d *marketDoor) searchCommand() *cobra.Command {
	return calling(d, &cobra.Command{Use: "search [WORDS...]", Short: "Find offers among the home's providers", Example: "  cookwala market search olive oil"},
		http.MethodGet, func(args []string) (string, any, error) {
			return "/offers?q=" + url.QueryEscape(strings.Join(args, " ")), nil, nil
		}, foundText)
}

// mandated gives a command --mandate.
func (d *marketDoor) mandated(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&d.mandate, "mandate", "", "the signed mandate `file` of the agent whose token this is")
	return cmd
}

func (d *marketDoor) withMandate(path string, body map[string]any) (string, any, error) {
	if d.mandate != "" {
		doc, err := d.open(d.mandate)
		if err != nil {
			return "", nil, err
		}
		body["mandate"] = document.Raw(doc.Canonical())
	}
	return path, body, nil
}

func (d *marketDoor) quoteCommand() *cobra.Command {
	return d.mandated(calling(d, &cobra.Command{
		Use: "quote", Short: "Ask the providers to price the shopping list, and compare", Args: cobra.NoArgs,
		Long: "Ask the providers to price the shopping list. The best is first: the most complete,\nand then the cheapest. The exit code is 1 if none can be ordered.",
	}, http.MethodPost, func([]string) (string, any, error) { return d.withMandate("/quotes", map[string]any{}) }, comparisonText))
}

func (d *marketDoor) orderCommand() *cobra.Command {
	var accept bool
	cmd := d.mandated(calling(d, &cobra.Command{
		Use: "order QUOTE", Short: "Order one of those quotes, or look after the home's orders", Args: cobra.ExactArgs(1),
		Long:    "Order one of the quotes that this token last asked for. You pay the provider, in its own\nway. The exit code is 1 unless the provider has taken the order.",
		Example: "  cookwala market order q-3fa91c07be12\n  cookwala market order list",
	}, http.MethodPost, func(args []string) (string, any, error) {
		return d.withMandate("/orders", map[string]any{"bid": args[0], "acceptDoubts": accept})
	}, orderWanted(market.Placed, market.PartlyFulfilled, market.Delivered)))
	cmd.Flags().BoolVar(&accept, "accept-doubts", false, "take the items that are in doubt, and a total over the home's cap")
	cmd.AddCommand(calling(d, &cobra.Command{Use: "list", Short: "List the home's orders", Args: cobra.NoArgs}, http.MethodGet, marketPath("/orders"), homeOrdersText))
	for _, sub := range []struct {
		verb, short string
		wanted      []market.State
	}{
		{"check", "Ask the provider where an order has got to", market.Draft.Values()},
		{"approve", "Confirm an agent's order", []market.State{market.Placed, market.PartlyFulfilled, market.Delivered}},
		{"cancel", "Cancel an order", []market.State{market.Canceled, market.Failed}},
		{"abandon", "End an order whose provider does not answer its cancellation", []market.State{market.Canceled, market.Failed}},
	} {
		cmd.AddCommand(calling(d, &cobra.Command{Use: sub.verb + " ORDER", Short: sub.short, Args: cobra.ExactArgs(1)}, http.MethodPost,
			func(args []string) (string, any, error) {
				return "/orders/" + url.PathEscape(args[0]) + "/" + sub.verb, nil, nil
			}, orderWanted(sub.wanted...)))
	}
	return cmd
}

func orderWanted(states ...market.State) func(*buyer.Order) (string, error) {
	return func(o *buyer.Order) (string, error) {
		text, _ := homeOrdersText(&[]buyer.Order{*o})
		if !slices.Contains(states, o.State) {
			return text, fmt.Errorf("order %s: %s", o.ID, orderStateText(o))
		}
		return text, nil
	}
}
