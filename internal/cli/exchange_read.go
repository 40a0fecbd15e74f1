package cli

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/catalog/peer"
	"github.com/cookwala/cookwala/internal/market/exchange"
	"github.com/cookwala/cookwala/internal/market/signal"
)

func (d *exchangeDoor) signalsCommand() *cobra.Command {
	var region, class, from, cursor string
	cmd := &cobra.Command{
		Use: "signals {demand|supply}", Short: "List an exchange's signals, latest week first", Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		Long:      "List up to 500 of an exchange's signals, latest week first. They are not verified:\n--json gives them as they were signed, for cookwala verify.",
		ValidArgs: []string{"demand", "supply"},
		RunE: func(cmd *cobra.Command, args []string) error {
			var page signal.Page
			query := url.Values{"region": {region}, "class": {class}, "from": {from}, "cursor": {cursor}, "limit": {"500"}}
			if err := d.call(cmd.Context(), peer.Request{Path: "/v1/signals/" + args[0] + "?" + query.Encode()}, &page); err != nil {
				return err
			}
			if page.Next != "" {
				d.warnf("there are more; go on with --cursor %.20q", page.Next)
			}
			text, err := signalsText(page)
			if err != nil {
				return err
			}
			return d.say(page, "%s", text)
		},
	}
	cmd.Flags().StringVar(&region, "region", "", "only those of this `region`, such as EG/Cairo")
	cmd.Flags().StringVar(&class, "class", "", "only those of this `class`, such as tomato")
	cmd.Flags().StringVar(&from, "from", "", "leave out what is over before this `day`")
	cmd.Flags().StringVar(&cursor, "cursor", "", "go on from where an earlier list ended")
	return cmd
}

func signalsText(page signal.Page) (string, error) {
	if len(page.Signals) == 0 {
		return "There are none.\n", nil
	}
	var rows table
	rows.row("WEEK\tREGION\tCLASS\tSAYS\tPUBLISHER")
	for _, raw := range page.Signals {
		var s signal.SupplySignal // which has every member of demand that is shown
		if err := json.Unmarshal(raw, &s); err != nil {
			return "", fmt.Errorf("the exchange lists something that is no signal: %w", err)
		}
		says := string(s.Availability)
		if kg := s.QuantityKg; kg != nil {
			says = strings.TrimSpace(fmt.Sprintf("%s %.1f to %.1f kg (%s)", says, kg.Low, kg.High, kg.Method))
		}
		rows.printableRow(string(s.Period.WeekStart), s.Region.String(), s.Class.Name(), says, s.Publisher)
	}
	return rows.String(), nil
}

func (d *exchangeDoor) reserveCommand() *cobra.Command {
	var (
		level float64
		days  int
	)
	cmd := &cobra.Command{
		Use: "reserve REGION CLASS", Short: "Suggest a safety stock from at least 8 weeks of published demand", Args: cobra.ExactArgs(2),
		Example: "  cookwala exchange reserve EG/Cairo rice --service-level 0.99 --lead-days 21",
		RunE: func(cmd *cobra.Command, args []string) error {
			var r exchange.Reserve
			query := url.Values{"region": {args[0]}, "class": {args[1]}, "serviceLevel": {fmt.Sprint(level)}, "leadDays": {fmt.Sprint(days)}}
			if err := d.call(cmd.Context(), peer.Request{Path: "/v1/reserve?" + query.Encode()}, &r); err != nil {
				return err
			}
			return d.say(r, `Reserve: %.1f kg (%s), on top of the %.1f kg needed in a lead time of %d days.
That is %s, at a service level of %g.
Over %d weeks to that of %s, a week's mean is %.1f kg and its deviation %.1f kg.
Privacy noise alone would give a deviation of %.1f kg. Only contributing kitchens count.
`, r.ReserveKg, r.Method, r.LeadDemandKg, r.LeadDays, r.Formula, r.ServiceLevel, r.Weeks, r.LastWeek, r.MeanKg, r.DeviationKg, r.NoiseKg)
		},
	}
	cmd.Flags().Float64Var(&level, "service-level", 0.95, "the `chance` of not running out while waiting for a delivery")
	cmd.Flags().IntVar(&days, "lead-days", 14, "the wait for a delivery")
	return cmd
}
