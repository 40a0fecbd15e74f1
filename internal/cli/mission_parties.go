package cli

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/api"
	"github.com/cookwala/cookwala/internal/market/remote"
	"github.com/cookwala/cookwala/internal/mission/credential"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

func (d *missionDoor) providersCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "providers", Short: "List, add or remove those that a Mission may ask", Args: cobra.NoArgs}
	cmd.AddCommand(d.addProviderCommand(), d.removing("remove NAME", "End all calls to a provider", "/providers/"))
	return d.calls(cmd, func(ctx context.Context, _ []string) error {
		var all []holder.Provider
		if _, err := d.call(ctx, http.MethodGet, "/providers", nil, &all); err != nil {
			return err
		} else if len(all) == 0 {
			return d.print(all, "There is no provider, so the hub plans by itself from the pantry.\n")
		}
		rows := table{"NAME\tROLE\tFEE\tREPUTATION\tURL"}
		for _, p := range all {
			rows.printableRow(p.Name, p.Role, feeText(p.Terms.Fee), fmt.Sprintf("%.2f", p.Reputation), p.URL)
		}
		return d.print(all, rows.String())
	})
}

func (d *missionDoor) removing(use, short, path string) *cobra.Command {
	return d.calls(&cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}, func(ctx context.Context, args []string) error {
		if _, err := d.call(ctx, http.MethodDelete, path+url.PathEscape(args[0]), nil, nil); err != nil {
			return err
		}
		return d.print(map[string]string{"removed": args[0]}, "Removed.\n")
	})
}

func (d *missionDoor) addProviderCommand() *cobra.Command {
	var accept bool
	cmd := d.calls(&cobra.Command{
		Use: "add NAME URL KEY", Short: "Read a provider's terms, and add it if you accept them", Args: cobra.ExactArgs(3),
		Long:    "Add a provider, with the key file or did:key that it has given you. Those of one role\nare tried in the order in which they were added.",
		Example: "  cookwala mission providers add corner https://corner.example corner.pub.json",
	}, func(ctx context.Context, args []string) error {
		keys, err := d.openKeyring(args[2:])
		if err != nil {
			return err
		}
		request, p := api.MissionProvider{Contact: remote.Contact{Name: args[0], URL: args[1], Keys: keys}}, new(holder.Provider)
		if _, err := d.call(ctx, http.MethodPost, "/providers", request, p); err != nil {
			return err
		}
		fmt.Fprint(d.stderr, termsText(p))
		if person := d.dialogue(); !accept && person == nil {
			return usageErrorf("nothing was added; give --accept to accept these terms")
		} else if !accept {
			if err := person.confirm(ctx, "Accept these terms?"); err != nil {
				return err
			}
		}
		request.Terms = p.TermsHash
		if _, err := d.call(ctx, http.MethodPost, "/providers", request, p); err != nil {
			return err
		}
		return d.print(p, document.Printable(fmt.Sprintf("Added %s as %s.", p.Name, p.Role))+"\n")
	})
	cmd.Flags().BoolVar(&accept, "accept", false, "accept the terms without being asked")
	return cmd
}

func feeText(fee *document.Money) string {
	if fee == nil {
		return "none"
	}
	return fee.Amount + " " + fee.Currency + " a call"
}

func termsText(p *holder.Provider) string {
	var rows table
	rows.printableRow("Provider:", p.Name)
	rows.printableRow("Role:", p.Role)
	rows.printableRow("Fee:", feeText(p.Terms.Fee))
	if p.Terms.RespondWithinS > 0 {
		rows.printableRow("Answers within:", fmt.Sprintf("%g s", p.Terms.RespondWithinS))
	}
	for _, ask := range p.Terms.Asks {
		rows.printableRow("Is shown:", fmt.Sprintf("the credential %s (%s)", ask.Type, strings.Join(ask.Claims, ", ")))
	}
	for line := range strings.Lines(p.Terms.Text) {
		rows.printableRow("It says:", strings.TrimSpace(line))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Terms.Extensions)) {
		rows.printableRow("It adds:", name+": "+string(p.Terms.Extensions[name]))
	}
	rows.printableRow("Terms:", p.TermsHash)
	return rows.String()
}

func (d *missionDoor) credentialsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "credentials", Short: "Show the hub's DID, and list, add or remove its credentials", Args: cobra.NoArgs}
	cmd.AddCommand(d.calls(&cobra.Command{Use: "add FILE", Short: "Keep a credential about the hub, to show where accepted terms ask for it", Args: cobra.ExactArgs(1)},
		func(ctx context.Context, args []string) error {
			text, err := d.openCredential(args[0])
			if err != nil {
				return err
			} else if text == "" {
				return fmt.Errorf("%s: the file is empty; give the credential that its issuer sent", args[0])
			}
			kept := new(credential.Credential)
			if _, err := d.call(ctx, http.MethodPost, "/credentials", map[string]string{"credential": validUTF8(text)}, kept); err != nil {
				return err
			}
			return d.printCredential("Added.", kept, d.asJSON)
		}), d.removing("remove TYPE", "Drop the credential of a type", "/credentials/"))
	return d.calls(cmd, func(ctx context.Context, _ []string) error {
		var own api.HubCredentials
		if _, err := d.call(ctx, http.MethodGet, "/credentials", nil, &own); err != nil {
			return err
		}
		rows := table{"TYPE\tEXPIRES\tISSUER"}
		for _, c := range own.Credentials {
			rows.printableRow(c.Type, c.Expires.Format(time.DateOnly), c.Issuer)
		}
		if len(own.Credentials) == 0 {
			rows = table{"It has no credential."}
		}
		return d.print(own, "The hub is "+document.Printable(own.Hub)+"\n"+rows.String())
	})
}
