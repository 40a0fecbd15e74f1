package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission/provider"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

func newProviderCommand(e *env) *cobra.Command {
	serve := group("serve", "Serve other people's Missions in one role",
		newPlannerCommand(e), newEstimatorCommand(e), newGrocerCommand(e), newCourierCommand(e), newOrchestratorCommand(e))
	return group("provider", "Run a planner, estimator, grocer, courier or orchestrator for Missions", serve, newDeliveriesCommand(e))
}

// partyFlags are those of every role.
type partyFlags struct {
	nodeFlags
	priceFlags
	fee, terms, clock              string
	asks, require, credentials, to []string
}

// A casting makes a party's role, once its node is open at an address.
type casting func(ctx context.Context, n *app.Node, address string) (provider.Role, error)

// serving completes a role's command. read checks the role's own flags before anything is opened.
func (f *partyFlags) serving(e *env, cmd *cobra.Command, port uint16, read func(context.Context) (casting, error)) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		c, err := f.config(e)
		if err != nil {
			return err
		}
		cast, err := read(ctx)
		if err != nil {
			return err
		}
		return e.serveNode(ctx, &f.nodeFlags, func(n *app.Node, config *api.Config) (err error) {
			address := strings.TrimRight(config.Address, "/")
			if c.Role, err = cast(ctx, n, address); err == nil {
				err = n.OpenParty(ctx, c)
			}
			if err == nil {
				n.Log.Info("give homes this address and this id, to add it as a provider of Missions", "url", address, "id", n.Party.ID())
			}
			return err
		})
	}
	f.nodeFlags.register(cmd, "provider", port)
	flags := cmd.Flags()
	if flags.Lookup("currency") == nil {
		flags.StringVar(&f.currency, "currency", "", "the `code` of the currency that it charges in, such as EGP")
	}
	flags.StringVar(&f.fee, "call-fee", "0", "the `amount` for each plan, estimate, quote or call carried")
	flags.StringVar(&f.terms, "terms", "", "a text `file` with the terms that a home accepts")
	flags.StringArrayVar(&f.asks, "ask", nil, "ask homes to show `TYPE:CLAIM,...` of a credential; may be repeated")
	flags.StringArrayVar(&f.require, "require", nil, "do no new work without a credential of this `type` from a trusted issuer; may be repeated")
	flags.StringArrayVar(&f.credentials, "credential", nil, "advertise the credential in this `file`, such as its insurance; may be repeated")
	flags.StringArrayVar(&f.to, "peer", nil, "carry letters to the provider at `URL=KEY`, a key file or a did:key; may be repeated")
	flags.StringVar(&f.clock, "clock", "", "read the present from this `file`, which holds one RFC 3339 time")
	flags.BoolVar(&f.announceJSON, "json", false, "print its url and id as one line of JSON, once it listens")
	cmd.MarkFlagsMutuallyExclusive("clock", "now")
	return cmd
}

func (f *partyFlags) config(e *env) (c provider.Config, err error) {
	if fee, err := f.amount("call-fee", f.fee); err != nil {
		return c, err
	} else if fee.IsPositive() {
		c.Terms.Fee = new(market.Money(fee, f.currency))
	}
	for _, ask := range f.asks {
		kind, claims, _ := strings.Cut(ask, ":")
		if kind == "" {
			return c, usageErrorf("--ask takes a type of credential and any claims, as tier:level")
		}
		c.Terms.Asks = append(c.Terms.Asks, wire.Ask{Type: kind, Claims: strings.FieldsFunc(claims, func(r rune) bool { return r == ',' || r == ' ' })})
	}
	for _, path := range f.credentials {
		sdjwt, err := e.openCredential(path)
		if err != nil {
			return c, err
		}
		c.Credentials = append(c.Credentials, sdjwt)
	}
	if c.Require = f.require; f.terms != "" {
		c.Terms.Text, err = e.openTerms(f.terms)
	}
	if err == nil && f.clock != "" {
		f.Now, err = app.FileClock(f.clock)
	}
	if err == nil {
		c.Peers, err = e.contactsNamed("peer", f.to)
	}
	return c, err
}

// amount reads a flag's, which needs a currency unless it is zero.
func (f *partyFlags) amount(flag, text string) (decimal.Decimal, error) {
	amount, err := plainAmount(text)
	if err != nil {
		return amount, usageErrorf("--%s takes an amount such as 2.50", flag)
	} else if amount.IsZero() {
		return amount, nil
	} else if _, err := f.options(); err != nil {
		return amount, err
	}
	if places := market.Decimals(f.currency); !amount.Equal(amount.Round(places)) {
		return amount, usageErrorf("--%s has to be payable in %s, whose smallest unit is %s", flag, f.currency, decimal.New(1, -places))
	}
	return amount, nil
}

// openTerms gives the same text however an editor has saved it, since its hash is what homes have accepted.
func (e *env) openTerms(path string) (string, error) {
	const most = 4000
	name, file, err := e.input(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 8*most))
	text := strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	if err != nil || text == "" || len(data) == 8*most || !utf8.ValidString(text) || strings.ContainsRune(text, 0) || utf8.RuneCountInString(text) > most {
		return "", cmp.Or(err, fmt.Errorf("%s: terms are plain text in UTF-8, of 1 to %d characters", name, most))
	}
	return text, nil
}
