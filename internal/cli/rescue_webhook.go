package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue/webhook"
)

func newRescueWebhookCommand(e *env) *cobra.Command {
	return group("webhook", "Tell other systems what happens to offers",
		newRescueWebhookAddCommand(e), newRescueWebhookListCommand(e), newRescueWebhookRemoveCommand(e))
}

func newRescueWebhookAddCommand(e *env) *cobra.Command {
	var (
		f rescueFlags
		h webhook.Hook
	)
	cmd := &cobra.Command{
		Use:   "add URL",
		Short: "Add a receiver and print its signing secret, once",
		Long: `Add a receiver and print its signing secret, once.

The server posts each later event to it, signed as Standard Webhooks, and tries
for three days. With --org, the receiver hears only what that member may know.`,
		Example: `  cookwala rescue webhook add https://stock.example/hook --org org:cairo.north-bank`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			h.URL = args[0]
			if err := f.open(cmd.Context(), func(r *app.Rescue) error { return r.Webhooks.Add(cmd.Context(), &h) }); err != nil {
				return err
			}
			if u, ok := webURL(h.URL); ok && u.Scheme == "http" && !access.IsLoopback(u.Host) {
				e.warnf("events cross the network unencrypted; an https address is safer")
			}
			fmt.Fprintf(e.stderr, "Added the webhook %s.\n", h.ID)
			return f.show(e, struct {
				webhook.Hook
				Key string `json:"secret"`
			}{h, h.Secret}, h.Secret+"\n")
		},
	}
	f.register(cmd, "the webhook, with its secret")
	cmd.Flags().StringVar(&h.Org, "org", "", "the `id` of the organization that it belongs to (default: the program itself)")
	cmd.Flags().StringSliceVar(&h.Events, "event", nil, "send only these `events`: "+strings.Join(webhook.Types, ", "))
	return cmd
}

func newRescueWebhookListCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the receivers, and how their deliveries stand",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.open(cmd.Context(), func(r *app.Rescue) error {
				hooks, err := r.Webhooks.List(cmd.Context())
				if err != nil {
					return err
				}
				t := table{"ID\tURL\tFOR\tDELIVERED\tWAITING\tDROPPED\tFAILURE"}
				for _, h := range hooks {
					t.printableRow(h.ID, h.URL, cmp.Or(h.Org, "the program"), strconv.Itoa(h.Delivered), strconv.Itoa(h.Waiting), strconv.Itoa(h.Dropped), h.Failure)
				}
				return f.show(e, hooks, t)
			})
		},
	}
	f.register(cmd, "an array of {id, url, org, events, delivered, waiting, dropped, failure}")
	return cmd
}

func newRescueWebhookRemoveCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "remove ID",
		Short: "Remove a receiver, and what it has not yet been sent",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.open(cmd.Context(), func(r *app.Rescue) error { return r.Webhooks.Remove(cmd.Context(), args[0]) }); err != nil {
				return err
			}
			return f.show(e, map[string]string{"removed": args[0]}, "Removed the webhook "+args[0]+".\n")
		},
	}
	f.register(cmd, "{removed}")
	return cmd
}
