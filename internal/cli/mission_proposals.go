package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/mission/holder"
)

func (d *missionDoor) proposalsCommand() *cobra.Command {
	show := func(ctx context.Context, method string, body any) error {
		p := new(holder.Portions)
		if _, err := d.call(ctx, method, "/portions", body, p); err != nil {
			return err
		}
		return d.print(p, proposalsText(p))
	}
	cmd := d.calls(&cobra.Command{Use: "proposals", Short: "List the changes of portions that the hub proposes, and those in force", Args: cobra.NoArgs},
		func(ctx context.Context, _ []string) error { return show(ctx, http.MethodGet, nil) })
	for choice, short := range map[string]string{
		holder.Accept: "Have later Missions cook the portions proposed", holder.Decline: "Drop a proposal, until new meals call for it again",
		holder.Undo: "Take back the last change to a dish, or to all",
	} {
		cmd.AddCommand(d.calls(&cobra.Command{Use: choice + " ID", Short: short, Args: cobra.ExactArgs(1)}, func(ctx context.Context, args []string) error {
			return show(ctx, http.MethodPost, map[string]string{"id": args[0], "choice": choice})
		}))
	}
	return cmd
}

func proposalsText(all *holder.Portions) string {
	var b strings.Builder
	line := func(format string, args ...any) {
		b.WriteString(document.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	if len(all.Proposals) == 0 {
		line("Nothing is proposed.")
	}
	for _, p := range all.Proposals {
		line("%s  %s: cook %d%% of the servings asked for, in place of %d%%", p.ID, cmp.Or(p.Name["en"], "All dishes"), p.To, p.From)
		for _, m := range p.Evidence {
			line("  %s  %s: %g%% was left (%s)", m.At.Format(time.DateOnly), m.Name["en"], m.LeftPct, m.Mission)
		}
	}
	for _, s := range all.InForce {
		line("In force: %s at %d%%. To take it back: cookwala mission proposals undo %s", cmp.Or(s.Name["en"], "All dishes"), s.Percent(), s.Subject)
	}
	return b.String()
}
