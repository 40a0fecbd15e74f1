package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/market/exchange"
	"github.com/cookwala/cookwala/internal/market/signal"
)

// An exchangeDoor has the flags of the commands that call an exchange.
type exchangeDoor struct {
	*env
	address, token string
	asJSON         bool
}

func newExchangeCommand(e *env) *cobra.Command {
	d := &exchangeDoor{env: e}
	cmd := &cobra.Command{
		Use: "exchange COMMAND", Short: "Run or read an exchange of demand and supply signals", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageErrorf("expected one of serve, enrol, sources, revoke, supply, signals and reserve")
		},
	}
	enrol, sources, revoke, signals, reserve := d.enrolCommand(), d.sourcesCommand(), d.revokeCommand(), d.signalsCommand(), d.reserveCommand()
	for _, sub := range []*cobra.Command{enrol, sources, revoke, d.supplyCommand(), signals, reserve} {
		sub.Flags().StringVar(&d.address, "exchange", "http://127.0.0.1:7884", "the exchange's `URL`")
		if sub == enrol || sub == sources || sub == revoke {
			sub.Flags().StringVar(&d.token, "token", "", "the operator's `secret`; COOKWALA_NODE_TOKEN keeps it out of the process list")
		}
		if sub == enrol || sub == sources || sub == signals || sub == reserve {
			sub.Flags().BoolVar(&d.asJSON, "json", false, "print the answer as JSON")
		}
		cmd.AddCommand(sub)
	}
	cmd.AddCommand(newExchangeServeCommand(e))
	return cmd
}

func newExchangeServeCommand(e *env) *cobra.Command {
	var f nodeFlags
	s := exchange.Usual("")
	cmd := &cobra.Command{
		Use: "serve --publisher ORG", Short: "Take kitchens' contributions, and publish weekly demand", Args: cobra.NoArgs,
		Example: "  COOKWALA_NODE_TOKEN=... cookwala exchange serve --publisher did:web:exchange.example",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.Check(); err != nil {
				return usageErrorf("%v", err)
			}
			return e.serveNode(cmd.Context(), &f, func(n *app.Node, _ *api.Config) error {
				n.OpenExchange(s)
				return nil
			})
		},
	}
	f.register(cmd, "exchange", 7884)
	flags := cmd.Flags()
	flags.StringVar(&s.Publisher, "publisher", "", "publish in the name of this `organization`, such as did:web:exchange.example")
	flags.Float64Var(&s.Epsilon, "epsilon", s.Epsilon, "the privacy that one kitchen's week spends, over all classes; less is more private")
	flags.Int64Var(&s.BoundG, "bound", s.BoundG, "the most `grams` that one kitchen's week counts for")
	flags.IntVar(&s.Policy.LeastSources, "min-sources", s.Policy.LeastSources, "the fewest kitchens for a province's release")
	flags.IntVar(&s.Policy.LeastFineSources, "min-district-sources", s.Policy.LeastFineSources, "the fewest for a district's")
	flags.IntVar(&s.Policy.LeastDelayDays, "delay-days", s.Policy.LeastDelayDays, "the wait between a week's end and its release")
	return cmd
}

// call reads the reply into answer, unless that is nil.
func (d *exchangeDoor) call(ctx context.Context, r peer.Request, answer any) error {
	x, err := peer.New(d.address, nil)
	if err != nil {
		return usageErrorf("--exchange: %v", err)
	}
	reply, err := x.Do(ctx, r)
	if err != nil || answer == nil {
		return err
	}
	if err := json.Unmarshal(reply.Body, answer); err != nil {
		return fmt.Errorf("%s does not answer as an exchange does: %w", x, err)
	}
	return nil
}

func (d *exchangeDoor) asOperator(ctx context.Context, method, path string, body, answer any) (err error) {
	r := peer.Request{Method: method, Path: path, Token: cmp.Or(d.token, os.Getenv("COOKWALA_NODE_TOKEN"))}
	if body != nil {
		if r.Body, err = document.Marshal(body); err != nil {
			return err
		}
	}
	return d.call(ctx, r, answer)
}

func (d *exchangeDoor) say(answer any, format string, args ...any) error {
	if d.asJSON {
		return d.printJSON(answer)
	}
	_, err := fmt.Fprint(d.stdout, printableLines(fmt.Sprintf(format, args...)))
	return err
}

func (d *exchangeDoor) enrolCommand() *cobra.Command {
	var (
		region string
		keys   []string
	)
	cmd := &cobra.Command{
		Use: "enrol {KITCHEN --region REGION | ORG --keys FILE}", Short: "Enrol a kitchen as a source, or an organization as a supplier", Args: cobra.ExactArgs(1),
		Long: `Enrol a kitchen, which gets its one credential, or an organization whose signed
supply signals are then taken. Enrol each kitchen once: the count of sources is
only as true as this list.`,
		Example: "  cookwala exchange enrol kitchen-12 --region EG/Cairo\n  cookwala exchange enrol did:web:coop.example --keys coop.json",
		RunE: func(cmd *cobra.Command, args []string) error {
			if (region == "") == (keys == nil) {
				return usageErrorf("give --region for a kitchen, or --keys for a supplier")
			} else if keys != nil {
				return d.enrolSupplier(cmd.Context(), args[0], keys)
			}
			where, err := signal.ParseRegion(region)
			if err != nil {
				return usageErrorf("--region: %v", err)
			}
			var e exchange.Enrolment
			if err := d.asOperator(cmd.Context(), http.MethodPost, "/v1/sources", exchange.Source{Name: args[0], Region: where}, &e); err != nil {
				return err
			}
			return d.say(e, "Enrolled %s in %s. Its credential is not shown again:\n%s\n", e.Name, e.Region, e.Credential)
		},
	}
	cmd.Flags().StringVar(&region, "region", "", "the kitchen's `region`, such as EG/Cairo, or EG/Cairo/Maadi for a district")
	cmd.Flags().StringArrayVar(&keys, "keys", nil, "a `file` of the supplier's keys, or its DID; repeatable")
	return cmd
}

func (d *exchangeDoor) enrolSupplier(ctx context.Context, id string, files []string) error {
	keys, err := d.openKeys(ctx, files)
	if err != nil {
		return err
	}
	supplier := exchange.Supplier{ID: id, Keys: keys}
	if err := d.asOperator(ctx, http.MethodPut, "/v1/suppliers", supplier, nil); err != nil {
		return err
	}
	return d.say(supplier, "Enrolled %s as a supplier.\n", id)
}

func (d *exchangeDoor) sourcesCommand() *cobra.Command {
	var region, cursor string
	cmd := &cobra.Command{
		Use: "sources", Short: "List the enrolled kitchens, up to 500 at a time", Args: cobra.NoArgs,
		Example: "  cookwala exchange sources --region EG/Cairo",
		RunE: func(cmd *cobra.Command, _ []string) error {
			var page exchange.SourcePage
			query := url.Values{"region": {region}, "cursor": {cursor}, "limit": {"500"}}
			if err := d.asOperator(cmd.Context(), http.MethodGet, "/v1/sources?"+query.Encode(), nil, &page); err != nil {
				return err
			} else if len(page.Sources) == 0 {
				return d.say(page, "There are none.\n")
			} else if page.Next != "" {
				d.warnf("there are more; go on with --cursor %.20q", page.Next)
			}
			var rows table
			rows.row("SOURCE\tREGION")
			for _, s := range page.Sources {
				rows.printableRow(s.Name, s.Region.String())
			}
			return d.say(page, "%s", rows.String())
		},
	}
	cmd.Flags().StringVar(&region, "region", "", "only those that count in this `region`, such as EG/Cairo")
	cmd.Flags().StringVar(&cursor, "cursor", "", "go on from where an earlier list ended")
	return cmd
}

func (d *exchangeDoor) revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "revoke NAME", Short: "Revoke a kitchen with its unreleased contributions, or a supplier with its signals", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := d.asOperator(cmd.Context(), http.MethodDelete, "/v1/members/"+url.PathEscape(args[0]), nil, nil); err != nil {
				return err
			}
			return d.say(nil, "Revoked %s.\n", args[0])
		},
	}
}

func (d *exchangeDoor) supplyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "supply FILE", Short: "Hand in a signed SupplySignal", Args: cobra.ExactArgs(1),
		Example: "  cookwala sign glut.json --key coop.key | cookwala exchange supply -",
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, err := d.open(args[0])
			if err != nil {
				return err
			}
			if err := conformance.ValidateAs(conformance.KindSupply, doc).Err(); err != nil { // here, to give the place in the file
				return err
			}
			if err := d.call(cmd.Context(), peer.Request{Path: "/v1/signals/supply", Body: doc.Canonical()}, nil); err != nil {
				return err
			}
			return d.say(nil, "Published %s.\n", strings.Trim(string(doc.At("/id")), `"`))
		},
	}
}
