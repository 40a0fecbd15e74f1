package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
)

func newRescueAllocateCommand(e *env) *cobra.Command {
	var (
		f      rescueFlags
		terms  = allocation.DefaultTerms()
		apply  bool
		digest string
	)
	cmd := &cobra.Command{
		Use:   "allocate",
		Short: "Propose shares of the open offers, and pickup sheets for drivers",
		Long: `Propose shares of the open offers, and pickup sheets for drivers.

Sites are served by tier, and within a tier in proportion to their needs, counting
what each has claimed or received. Food that closes soonest goes first, to the
nearest site. Nothing changes until --apply turns the shares into claims.`,
		Example: `  cookwala rescue allocate
  cookwala rescue allocate --apply`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := terms.Check(); err != nil {
				return usageError{err}
			}
			if digest != "" && !apply {
				return usageErrorf("--digest goes with --apply")
			}
			var p *allocation.Proposal
			var zone *time.Location
			if apply {
				err = f.change(cmd.Context(), func(d *rescue.Desk) (err error) {
					zone = d.Now.Location()
					p, err = d.Allocate(terms, digest)
					return err
				})
			} else {
				err = f.view(cmd.Context(), func(v *rescue.View) (err error) {
					zone = v.Now.Location()
					p, err = v.Propose(terms)
					return err
				})
			}
			if err != nil {
				return err
			}
			return f.show(e, p, allocationText(p, zone))
		},
	}
	f.register(cmd, "{digest, shares, unplaced, coverage, expected, outlook, sheets, unfitted, ...}")
	flags := cmd.Flags()
	flags.BoolVar(&apply, "apply", false, "claim every share for its site, and keep the pickup sheets")
	flags.StringVar(&digest, "digest", "", "apply only if the proposal is still the one with this `digest`")
	flags.Var((*floatFlag)(&terms.MinShareKg), "min-share", "the fewest kilograms that are worth cutting from a line")
	flags.Var((*floatFlag)(&terms.MaxKm), "max-km", "the farthest that food is sent, in a straight line")
	flags.Var((*floatFlag)(&terms.SpeedKmh), "speed-kmh", "kilometres an hour, in a straight line")
	flags.IntVar(&terms.StopMinutes, "stop-minutes", terms.StopMinutes, "the `minutes` that a stop takes")
	flags.IntVar(&terms.UnknownMinutes, "unknown-minutes", terms.UnknownMinutes, "the `minutes` to allow for a drive of unknown length")
	return cmd
}

func newRescuePickupsCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "pickups",
		Short: "Print the drivers' sheets that have been applied, from today on",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.view(cmd.Context(), func(v *rescue.View) error {
				sheets, err := v.Sheets()
				if err != nil {
					return err
				}
				text := cmp.Or(pickupsText(sheets, v.Now.Location()), "There are no pickup sheets. cookwala rescue allocate --apply makes them.\n")
				return f.show(e, sheets, strings.TrimPrefix(text, "\n"))
			})
		},
	}
	f.register(cmd, "an array of sheets")
	return cmd
}

func allocationText(p *allocation.Proposal, zone *time.Location) string {
	var text strings.Builder
	section := func(title string, t table) {
		if len(t) > 1 {
			fmt.Fprintf(&text, "\n%s\n%s", title, t)
		}
	}
	shares := table{"OFFER\tTO\tFOOD\tFETCH BY\tWHY"}
	for _, s := range p.Shares {
		var lines []allocation.Portion
		for _, l := range s.Lines {
			lines = append(lines, l.Portion)
		}
		shares.printableRow(cmp.Or(s.Code, s.Offer), s.To, portionsText(lines...), momentText(s.PickupBy, zone), s.Reason)
	}
	section("Shares", shares)
	unplaced := table{"OFFER\tFOOD\tWHY"}
	for _, u := range p.Unplaced {
		unplaced.printableRow(cmp.Or(u.Code, u.Offer), portionsText(u.Portion), u.Reason)
	}
	section("Not placed", unplaced)
	outlook := table{"STORAGE\tNEEDED\tHAD\tSHARED\tSHORT\tPLEDGED\tNOT PLACED"}
	for _, o := range p.Outlook {
		outlook.printableRow(string(o.Storage), kgText(o.NeedKg), kgText(o.HadKg), kgText(o.ProposedKg), kgText(o.ShortKg), kgText(o.PledgedKg), kgText(o.UnplacedKg))
	}
	section("Kilograms in all", outlook)
	text.WriteString(pickupsText(p.Sheets, zone))
	unfitted := table{"OFFER\tTO\tFOOD\tWHY"}
	for _, u := range p.Unfitted {
		unfitted.printableRow(cmp.Or(u.Code, u.Offer), u.To, portionsText(u.Lines...), u.Reason)
	}
	section("On no sheet, for the site to fetch", unfitted)
	switch {
	case len(p.Coverage) == 0:
		text.WriteString("\nNo site has posted a need. Post one with cookwala rescue need add.\n")
	case len(p.Shares) == 0:
		text.WriteString("\nThere is nothing to share out.\n")
	case p.Applied:
		text.WriteString("\nEvery share is now claimed.\n")
	default:
		fmt.Fprintf(&text, "\nNothing is claimed yet. To claim just these shares, add --apply --digest %s\n", p.Digest)
	}
	return text.String()[1:]
}

func portionsText(portions ...allocation.Portion) string {
	var words []string
	for _, p := range portions {
		words = append(words, fmt.Sprintf("%s kg %s (%s)", kgText(p.Kg), p.Name, p.Storage))
	}
	return joined(words)
}

func pickupsText(sheets []allocation.Sheet, zone *time.Location) string {
	var text strings.Builder
	for _, s := range sheets {
		t, guessed := table{"TIME\tPLACE\tDO\tOFFER\tFOOD"}, ""
		for _, stop := range s.Stops {
			at, place := momentText(stop.At, zone), stop.Org
			if stop.Site != nil && stop.Site.Name != "" {
				place += " (" + stop.Site.Name + ")"
			}
			if stop.Km == nil {
				at, guessed = at+"*", "* The distance to this stop is unknown.\n"
			}
			row := func(do string, l allocation.Load) {
				if l.Off {
					do = "CALLED OFF"
				}
				t.printableRow(at, place, do, cmp.Or(l.Code, l.Offer), portionsText(l.Lines...))
				at, place = "", ""
			}
			for _, l := range stop.Drop {
				row("drop", l)
			}
			for _, l := range stop.Collect {
				row("collect for "+l.To, l)
			}
		}
		fmt.Fprintf(&text, "\nPickup sheet for %s (%s, %s), %s; times are estimates\n%s%s",
			document.Printable(s.Label), s.Org, s.Body, windowText(humanitarian.Window{From: s.Leave, To: s.Back}, zone), t, guessed)
	}
	return text.String()
}
