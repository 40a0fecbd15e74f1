package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/market/signal"
	"github.com/cookwala/cookwala/internal/market/signal/optin"
)

func (d *weekDoor) signalsCommand() *cobra.Command {
	var choice optin.Choice
	cmd := &cobra.Command{
		Use: "signals [on|off|sync]", Short: "Show what an exchange would be sent, or opt in or out",
		Long: `With no word, show exactly what an exchange is sent or would be, and the region's
supply. "on" reads supply, and with --contribute sends planned grams by class.
"off" withdraws what is not yet released. "sync" does now what the hub does hourly.

The exit code of on, off and sync is 1 if the exchange did not answer or refused.
The choice stands, and the hub tries again.`,
		Example: "  cookwala week signals\n  cookwala week signals on --exchange https://exchange.example --region EG/Cairo --contribute --credential cws_...",
		Args:    cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs), ValidArgs: []string{"on", "off", "sync"},
		RunE: func(cmd *cobra.Command, args []string) error {
			word, method, path, body := strings.Join(args, ""), http.MethodGet, "/signals", any(nil)
			switch {
			case word != "on" && choice != (optin.Choice{}):
				return usageErrorf("these flags are for cookwala week signals on")
			case word == "on" && (choice.Exchange == "" || choice.Region == ""):
				return usageErrorf("give --exchange and --region")
			case word == "on" && !choice.Contribute && (choice.Telling || choice.Credential != ""):
				return usageErrorf("--credential and --telling go with --contribute")
			case word == "on":
				choice.Credential = cmp.Or(choice.Credential, os.Getenv("COOKWALA_EXCHANGE_CREDENTIAL"))
				method, body = http.MethodPut, choice
			case word == "off":
				method = http.MethodDelete
			case word == "sync":
				method, path = http.MethodPost, "/signals/sync"
			}
			var status optin.Status
			if reply, err := d.remote.atHome(cmd.Context(), method, path, body); err != nil || reply == nil {
				return cmp.Or(err, errEmptyReply)
			} else if err := reply.Decode(&status); err != nil {
				return err
			}
			if err := d.print(status, printableLines(optinText(&status))); err != nil || word == "" || status.Trouble == "" && status.Withdrawing == 0 {
				return err
			}
			return errors.New("the exchange did not answer, or refused; the hub tries again each hour")
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&choice.Exchange, "exchange", "", "the exchange's `URL`")
	flags.StringVar(&choice.Region, "region", "", "the home's `province`, such as EG/Cairo")
	flags.BoolVar(&choice.Contribute, "contribute", false, "send planned grams of vegetables, fruit and rice")
	flags.BoolVar(&choice.Telling, "telling", false, "send the other classes too, from which the operator could guess an allergy or a diet")
	flags.StringVar(&choice.Credential, "credential", "", "this kitchen's `secret` at the exchange; COOKWALA_EXCHANGE_CREDENTIAL keeps it out of the process list")
	return cmd
}

func optinText(s *optin.Status) string {
	var b strings.Builder
	say := func(holds bool, format string, args ...any) {
		if holds {
			fmt.Fprintf(&b, format+"\n", args...)
		}
	}
	weeks := func(heading string, all []signal.Contribution) {
		say(len(all) > 0, "%s:", heading)
		for _, one := range all {
			var amounts []string
			for _, class := range slices.Sorted(maps.Keys(one.Grams)) {
				amounts = append(amounts, fmt.Sprintf("%s %d g", class.Name(), one.Grams[class]))
			}
			say(true, "  week of %s: %s", one.Period.WeekStart, strings.Join(amounts, ", "))
		}
	}
	c, heading := cmp.Or(s.Choice, &optin.Choice{}), "With --contribute, this would be sent"
	say(s.Choice == nil, "Signals are off.")
	say(s.Choice != nil, "Signals are on, with %s for %s.", c.Exchange, c.Region)
	if s.Sent {
		heading = "Sent"
	} else if c.Contribute {
		heading = "Still to be sent"
	}
	say(len(s.Contributions) == 0, "The plan has nothing to contribute.")
	weeks(heading, s.Contributions)
	weeks("With --telling, it would be", s.WithTelling)
	say(!s.ReadAt.IsZero(), "Verified supply signals, as read at %s: %d", s.ReadAt.Format(time.RFC3339), len(s.Supply))
	for _, o := range s.Supply {
		say(true, "  %s: %s, from %s to %s, says %s", o.Class.Name(), o.Availability, o.From, o.To, o.Publisher)
	}
	say(s.Unverified > 0, "Ignored as unverified: %d. To believe a publisher: cookwala key trust KEYS --for signals", s.Unverified)
	say(s.Withdrawing > 0, "A withdrawal has yet to reach its exchange.")
	say(s.Trouble != "", "The last sync failed: %s", s.Trouble)
	return b.String()
}
