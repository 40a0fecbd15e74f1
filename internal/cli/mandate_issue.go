package cli

import (
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/trust"
)

type mandateFlags struct {
	agent, expires                   string
	perOrderCap, spendCap, currency  string
	scopes, providers, confirmBefore []string
}

func newMandateIssueCommand(e *env) *cobra.Command {
	var (
		f    mandateFlags
		sign signFlags
	)
	cmd := &cobra.Command{
		Use:   "issue",
		Short: "Write a signed mandate for an agent",
		Long: `Write a signed mandate for an agent. The principal is the key's owner.

Each mandate gets a random id, so one issued again on the same terms has its own
spending and its own revocation. Keep a copy: it is what you revoke.

The scopes are plan_meals, search_recipes, start_cooking, stop_cooking,
order_groceries, accept_deliveries, offer_surplus, claim_surplus, share_data and
change_settings. The hub has to trust the key: see cookwala key trust.`,
		Example: `  cookwala mandate issue --key me.key --agent agent:planner --expires 7d \
    --scope start_cooking,order_groceries --provider grocer-a \
    --per-order-cap 15.00 --spend-cap 40.00 --currency USD -o planner.mandate.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			terms, err := f.terms(cmd, sign.now.Time())
			if err != nil {
				return err
			}
			signer, err := trust.ReadSigner(sign.key)
			if err != nil {
				return err
			}
			terms.Principal = signer.Record().Owner()
			return e.issue(conformance.KindMandate, terms, signer, &sign)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.agent, "agent", "", "the agent's `id`")
	flags.StringSliceVar(&f.scopes, "scope", nil, "an `action` to allow, such as start_cooking; can be repeated")
	flags.StringVar(&f.expires, "expires", "", "a `time` such as 2026-10-04T22:00:00Z, or a duration such as 12h, 7d or P7D")
	flags.StringVar(&f.perOrderCap, "per-order-cap", "", "the largest `amount` for one order")
	flags.StringVar(&f.spendCap, "spend-cap", "", "the largest `amount` for all orders together")
	flags.StringVar(&f.currency, "currency", "", "the caps' currency `code`, such as EUR")
	flags.StringSliceVar(&f.providers, "provider", nil, "allow only the providers named by this `id`; can be repeated")
	flags.StringSliceVar(&f.confirmBefore, "confirm-before", nil, "ask first on this `occasion`: any_payment, new_provider, sharing_data or diet_or_allergen_change")
	sign.register(cmd)
	requireFlags(cmd, "agent", "scope", "expires")
	return cmd
}

// terms returns the mandate less its principal and signature.
func (f *mandateFlags) terms(cmd *cobra.Command, now time.Time) (*trust.AgentMandate, error) {
	// An unset shell variable must not turn a limit into no limit.
	for name, values := range map[string][]string{
		"agent": {f.agent}, "per-order-cap": {f.perOrderCap}, "spend-cap": {f.spendCap}, "provider": f.providers, "confirm-before": f.confirmBefore,
	} {
		if cmd.Flags().Changed(name) && (len(values) == 0 || slices.Contains(values, "")) {
			return nil, usageErrorf("--%s is empty", name)
		}
	}
	expires, ok := expiry(f.expires, now)
	switch capped := f.perOrderCap != "" || f.spendCap != ""; {
	case !ok:
		return nil, usageErrorf("--expires takes a time such as 2026-10-04T22:00:00Z, or a duration such as 12h, 7d or P7D")
	case !expires.After(now):
		return nil, usageErrorf("--expires must be in the future")
	case capped != (f.currency != ""):
		return nil, usageErrorf("--currency goes with --per-order-cap or --spend-cap, and a cap needs it")
	case strings.HasPrefix(f.perOrderCap, "-") || strings.HasPrefix(f.spendCap, "-"):
		return nil, usageErrorf("a cap cannot be negative")
	}
	terms := &trust.AgentMandate{
		Agent: f.agent, Expires: document.TimestampOf(expires),
		PerOrderCap: f.cap(f.perOrderCap), SpendCap: f.cap(f.spendCap),
		AllowedProviders: f.providers, ConfirmBefore: f.confirmBefore,
		Extensions: document.Extensions{"x-id": document.Raw(strconv.Quote(strings.ToLower(rand.Text())))},
	}
	for _, scope := range f.scopes {
		terms.Scopes = append(terms.Scopes, trust.Scope(scope))
	}
	return terms, nil
}

func (f *mandateFlags) cap(amount string) *document.Money {
	if amount == "" {
		return nil
	}
	return &document.Money{Amount: amount, Currency: f.currency}
}

// expiry reads an instant, or a duration from now: Go's, the standard's or whole days.
func expiry(text string, now time.Time) (time.Time, bool) {
	if instant, err := document.Timestamp(text).Value(); err == nil {
		return instant, true
	}
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text = "P" + days + "D"
	}
	d, err := document.Duration(text).Value()
	if err != nil {
		d, err = time.ParseDuration(text)
	}
	return now.Add(d), err == nil
}

// issue signs v, which was made from flags, and writes it. It replaces no file,
// since without its file a mandate could not be revoked.
func (e *env) issue(kind conformance.Kind, v any, signer *trust.Signer, f *signFlags) error {
	doc, err := document.Of(string(kind), v)
	if err != nil {
		return err
	}
	if doc, err = e.signChecked(signer, doc, f); err != nil {
		return err
	}
	for _, p := range conformance.ValidateAs(kind, doc).Problems {
		if p.Severity == document.SeverityError {
			p.Line = 0 // nobody has seen the text
			return usageError{p}
		}
	}
	if f.output == "-" {
		return e.writeDocument(f.output, doc)
	}
	return createDocument(f.output, document.Raw(doc.Bytes()))
}

func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		if err := cmd.MarkFlagRequired(name); err != nil {
			panic(err) // the name is misspelt
		}
	}
}
