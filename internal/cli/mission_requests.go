package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission/inbox"
	"github.com/cookwala/cookwala/trust"
)

func (d *missionDoor) requestsCommand() *cobra.Command {
	call := func(ctx context.Context, method, path string, answer any) error {
		reply, err := d.remote.atHome(ctx, method, "/mission-requests"+path, nil)
		if err != nil {
			return err
		} else if reply == nil {
			return errEmptyReply
		}
		return reply.Decode(answer)
	}
	cmd := d.calls(&cobra.Command{Use: "requests", Short: "List the Missions that agents have asked for, the latest first", Args: cobra.NoArgs},
		func(ctx context.Context, _ []string) error {
			var all []inbox.MissionRequest
			if err := call(ctx, http.MethodGet, "", &all); err != nil {
				return err
			}
			return d.print(all, requestsText(all...))
		})
	for verb, short := range map[string]string{
		"approve": "Charge a request's budget to the agent's mandate, and begin its Mission", "decline": "Turn a request down",
	} {
		cmd.AddCommand(d.calls(&cobra.Command{Use: verb + " ID", Short: short, Args: cobra.ExactArgs(1)}, func(ctx context.Context, args []string) error {
			var r inbox.MissionRequest
			if args[0] == "" {
				return usageErrorf("the id is empty; is a variable unset?")
			} else if err := call(ctx, http.MethodPost, "/"+url.PathEscape(args[0])+"/"+verb, &r); err != nil {
				return err
			}
			return d.print(r, requestsText(r))
		}))
	}
	return cmd
}

func requestsText(all ...inbox.MissionRequest) string {
	var b strings.Builder
	line := func(format string, args ...any) {
		b.WriteString(document.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	if len(all) == 0 {
		line("No agent has asked for a Mission.")
	}
	for _, r := range all {
		line("%s  %s", r.ID, r.State)
		d := r.Details
		if d == nil {
			continue
		}
		line("  %s", d.Summary["en"])
		line("  %s, for %s, wrote: %q", d.Agent, d.Principal, d.Text)
		switch {
		case r.State == inbox.AwaitingApproval:
			line("  Answer by %s with: cookwala mission requests approve|decline %s", d.Until.In(d.Wish.ServeAt.Location()).Format("2006-01-02 15:04"), r.ID)
		case r.State == inbox.Refused:
			line("  Because %s.", trust.Deny(r.Reasons...).Explain())
		case r.Mission != nil:
			line("  Its Mission is %s (%s).", d.MissionID, r.Mission.State)
		}
	}
	return b.String()
}
