package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/rescue"
)

func suspectFlags(cmd *cobra.Command, s *rescue.Suspect) {
	cmd.Flags().StringVar(&s.Donor, "donor", "", "the donor's `id`")
	cmd.Flags().StringVar(&s.Product, "product", "", "a GTIN, an ingredient id or part of a `name`")
	cmd.Flags().StringVar(&s.Lot, "lot", "", "the `lot`; with a donor or a product, food with no recorded lot counts too")
	cmd.Flags().StringVar(&s.From, "from", "", "the first `date` of the offers")
	cmd.Flags().StringVar(&s.To, "to", "", "the last `date`")
	cmd.MarkFlagsOneRequired("donor", "product", "lot")
}

func newRescueTraceCommand(e *env) *cobra.Command {
	var (
		f       rescueFlags
		suspect rescue.Suspect
	)
	cmd := &cobra.Command{
		Use:     "trace",
		Short:   "List the offers of a donor, product or lot, and the sites that have had them",
		Long:    "List the offers of a donor, product or lot, and the sites that have had them.\n\nThis changes nothing. To block the food and alert the sites, see rescue recall.",
		Example: `  cookwala rescue trace --product yogurt --lot L2291`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.view(cmd.Context(), func(v *rescue.View) error {
				trace, err := v.Trace(suspect)
				if err != nil {
					return err
				}
				return f.show(e, trace, traceText(trace))
			})
		},
	}
	f.register(cmd, "{suspect, offers, sites}")
	suspectFlags(cmd, &suspect)
	return cmd
}

func newRescueRecallCommand(e *env) *cobra.Command {
	var (
		f       rescueFlags
		suspect rescue.Suspect
		reason  string
	)
	cmd := &cobra.Command{
		Use:   "recall --reason TEXT",
		Short: "Block the food of a donor, product or lot, and alert the sites that have had it",
		Long: `Block the food of a donor, product or lot, and alert the sites that have had it.

Its open offers are withdrawn, and new ones are refused until the recall is lifted
with rescue void. The server sends the alerts, by text message and webhook, and
shows them on each site's board. Try rescue trace first, with the same flags.`,
		Example: `  cookwala rescue recall --product yogurt --lot L2291 --reason "The maker found glass in it"`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var result struct {
				Recall *rescue.Recall `json:"recall"`
				*rescue.Trace
			}
			err := f.change(cmd.Context(), func(d *rescue.Desk) (err error) {
				result.Recall, result.Trace, err = d.Recall(suspect, reason)
				return err
			})
			if err != nil {
				return err
			}
			return f.show(e, result, traceText(result.Trace)+"\nNo such food is on offer now, and none can be. To lift the block: cookwala rescue void "+result.Recall.ID+"\n")
		},
	}
	f.register(cmd, "{recall, suspect, offers, sites}")
	suspectFlags(cmd, &suspect)
	cmd.Flags().StringVar(&reason, "reason", "", "`why`, for the sites")
	requireFlags(cmd, "reason")
	return cmd
}

func traceText(trace *rescue.Trace) string {
	if len(trace.Offers) == 0 {
		return "No offer matches.\n"
	}
	offers := table{"OFFER\tDONOR\tSTATE\tSUSPECT FOOD"}
	for _, o := range trace.Offers {
		offers.printableRow(o.ID, o.Donor, string(o.State), itemList(o.Items))
	}
	if len(trace.Sites) == 0 {
		return offers.String() + "\nNo site has received any of it.\n"
	}
	sites := table{"SITE\tNAME\tKG RECORDED\tSERVED IN"}
	for _, site := range trace.Sites {
		sites.printableRow(site.Org, site.Name, fmt.Sprint(site.Kg), joined(site.Distributions))
	}
	return offers.String() + "\n" + sites.String()
}
