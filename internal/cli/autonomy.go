package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/autonomy"
)

func newAutonomyCommand(e *env) *cobra.Command {
	d := &missionDoor{weekDoor{env: e}}
	show := func(ctx context.Context, method, path string, body any) error {
		var levels app.Levels
		if reply, err := d.remote.atHome(ctx, method, "/autonomy"+path, body); err != nil || reply == nil {
			return cmp.Or(err, errEmptyReply)
		} else if err := reply.Decode(&levels); err != nil {
			return err
		}
		return d.print(levels, levelsText(levels))
	}
	cmd := d.calls(&cobra.Command{
		Use: "autonomy", Short: "Show how far each device may go alone for a Mission or an agent, and why", Args: cobra.NoArgs,
		Long: `Show how far each device may go alone for a Mission or an agent, and why.

CA0 cooks nothing. At CA1 a person confirms the start, heat and blades, and at CA2
what is critical to safety. CA3 needs someone at home. A person's own request has
no level. The commands call a hub, with an adult's token.`,
	}, func(ctx context.Context, _ []string) error { return show(ctx, http.MethodGet, "", nil) })

	cmd.AddCommand(d.calls(&cobra.Command{Use: "cap LEVEL", Short: "Set the household's cap, which only the owner raises", Args: cobra.ExactArgs(1)},
		func(ctx context.Context, args []string) error {
			level := autonomy.Level(strings.ToUpper(args[0]))
			if !level.Valid() {
				return usageErrorf("%.20q is not a level; give one of CA0 to CA5", args[0])
			}
			return show(ctx, http.MethodPut, "/cap", map[string]autonomy.Level{"level": level})
		}), d.calls(&cobra.Command{Use: "grant FILE", Short: "Keep a device's autonomy credential, from an issuer trusted for credentials", Args: cobra.ExactArgs(1)},
		func(ctx context.Context, args []string) error {
			text, err := d.openCredential(args[0])
			if err != nil {
				return err
			} else if text == "" {
				return fmt.Errorf("%s: the file is empty; give the credential that its issuer sent", args[0])
			}
			return show(ctx, http.MethodPost, "/credentials", map[string]string{"credential": validUTF8(text)})
		}), d.calls(&cobra.Command{Use: "restore DEVICE", Short: "Give a device back what incidents have cost it", Args: cobra.ExactArgs(1)},
		func(ctx context.Context, args []string) error {
			if args[0] == "" {
				return usageErrorf("the argument is empty; is a variable unset?")
			}
			return show(ctx, http.MethodDelete, "/lowerings/"+url.PathEscape(args[0]), nil)
		}))
	return cmd
}

var groundWords = map[autonomy.Ground]string{
	autonomy.ByLowering: "a safety incident", autonomy.ByCredential: "its credential", autonomy.ByDefault: "it has no credential",
	autonomy.ByCap: "the household's cap", autonomy.ByDegradation: "it reports a limitation",
}

func levelsText(levels app.Levels) string {
	rows, notes := table{"DEVICE\tLEVEL\tWHY"}, []string{""}
	for _, s := range levels.Devices {
		var why []string
		for _, ground := range s.DecidedBy {
			why = append(why, cmp.Or(groundWords[ground], string(ground)))
		}
		rows.printableRow(s.Device, string(s.Level), strings.Join(why, "; "))
		for _, l := range s.Lowerings {
			notes = append(notes, fmt.Sprintf("%s was lowered to %s at %s, for %s in the run %s.", s.Device, l.To, l.At.Format(time.RFC3339), l.Cause, l.Run))
		}
		if s.Lowerings != nil {
			notes = append(notes, "Once you have looked it over: cookwala autonomy restore "+s.Device)
		}
		if s.Doubt != "" {
			notes = append(notes, fmt.Sprintf("The credential of %s grants nothing: %s", s.Device, s.Doubt))
		}
	}
	text := rows.String()
	for _, note := range append(notes, fmt.Sprintf("The household's cap is %s. A V1 recipe runs at CA1 at most, and a V2 at CA2.", levels.Cap)) {
		text += document.Printable(note) + "\n"
	}
	return text
}
