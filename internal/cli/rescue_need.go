package cli

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/allocation"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/needtable"
	sheettable "github.com/cookwala/cookwala/internal/rescue/sheet/table"
)

func newRescueNeedCommand(e *env) *cobra.Command {
	c := postingCommands[allocation.Need]{e, "need", needTable, map[string]string{
		"/window/from": "--from", "/window/to": "--to", "/hours": "--hours", "/days": "--days", "/note": "--note",
		"/kg/ambient": "--ambient", "/kg/chilled": "--chilled", "/kg/frozen": "--frozen", "/kg/hot_held": "--hot",
		"/coldCapacityKg/chilled": "--chilled-room", "/coldCapacityKg/frozen": "--frozen-room",
	}}
	var (
		need            = allocation.Need{Kind: allocation.KindNeed}
		period          periodFlags
		hours           string
		days            []string
		chilled, frozen floatFlag
		add             *cobra.Command
	)
	add = c.add(&cobra.Command{
		Use:   "add ORG --hours HOURS",
		Short: "Post what a site needs in a period",
		Long: `Post what a site needs in a period, in kilograms of each kind of storage.

Cold food takes the room that is free for it now. A need replaces any of the
same site whose period it overlaps.`,
		Example: `  cookwala rescue need add org:cairo.school-12 --from 2026-11-22 --to 2026-11-26 \
    --ambient 200 --chilled 80 --chilled-room 40 --hours 08:00-14:00`,
	}, func(v *rescue.View, org string) (_ allocation.Need, err error) {
		need.Org, need.Hours, need.Days = org, allocation.SplitHours(hours), typed[allocation.Day](days)
		override(add.Flags(), "chilled-room", &need.ColdCapacity.Chilled, (*float64)(&chilled))
		override(add.Flags(), "frozen-room", &need.ColdCapacity.Frozen, (*float64)(&frozen))
		need.Window, err = v.Period(period.from, period.to)
		return need, err
	})
	period.register(add)
	flags := add.Flags()
	flags.Var((*floatFlag)(&need.Kg.Ambient), "ambient", "kilograms of food that keeps at room temperature")
	flags.Var((*floatFlag)(&need.Kg.Chilled), "chilled", "kilograms of chilled food")
	flags.Var((*floatFlag)(&need.Kg.Frozen), "frozen", "kilograms of frozen food")
	flags.Var((*floatFlag)(&need.Kg.HotHeld), "hot", "kilograms of hot food")
	flags.Var(&chilled, "chilled-room", "kilograms that its fridges have room for now")
	flags.Var(&frozen, "frozen-room", "kilograms that its freezers have room for now")
	flags.StringVar(&hours, "hours", "", "the `hours` in which it takes food in, such as 09:00-12:00,14:00-17:00")
	flags.StringSliceVar(&days, "days", nil, "the `days` on which it is open: "+joined(allocation.Day("").Values())+" (default: all)")
	flags.StringVar(&need.Note, "note", "", "a `note`, with no personal data")
	requireFlags(add, "hours")
	return group("need", "Record what sites need, and their cold room", add, newRescueNeedImportCommand(e), c.list(), c.withdraw())
}

func needTable(zone *time.Location, needs ...allocation.Need) table {
	t := table{"ID\tORG\tPERIOD\tNEEDS\tOPEN"}
	for _, n := range needs {
		var kinds []string
		for _, s := range humanitarian.Ambient.Values() {
			text := kgText(n.Kg.Of(s)) + " kg " + string(s)
			if room, _ := n.ColdCapacity.Of(s); room != nil {
				text += " (room for " + kgText(*room) + ")"
			}
			if n.Kg.Of(s) > 0 {
				kinds = append(kinds, text)
			}
		}
		t.printableRow(n.ID, n.Org, windowText(n.Window, zone), joined(kinds), strings.TrimSpace(joined(n.Hours)+" "+joined(n.Days)))
	}
	return t
}

func newRescueNeedImportCommand(e *env) *cobra.Command {
	var (
		f                  rescueFlags
		order, mark, sheet string
	)
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Post the needs in a spreadsheet: all rows, or none",
		Long: `Post the needs in a CSV or xlsx file: all rows, or none.

Its columns are org, from and hours, and any of to, ambient_kg, chilled_kg,
frozen_kg, hot_held_kg, chilled_room_kg, frozen_room_kg, days and note.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := sheettable.ParseOptions(order, "", mark, sheet)
			if err != nil {
				return usageError{err}
			}
			name, file, err := e.input(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			// Read first, so that a slow pipe does not keep others from writing.
			data, err := io.ReadAll(io.LimitReader(file, sheettable.MaxSize+1))
			if err != nil {
				return err
			}
			var result needtable.Result
			err = f.change(cmd.Context(), func(d *rescue.Desk) (err error) {
				options.Zone = d.Now.Location()
				result, err = needtable.Import(d, name, bytes.NewReader(data), options)
				return err
			})
			if err != nil {
				return err
			}
			var needs []allocation.Need
			for _, p := range result.Posted {
				needs = append(needs, *p.Doc)
				for _, id := range p.Replaced {
					fmt.Fprintf(e.stderr, "%s replaces %s, whose time it overlaps.\n", p.Doc.ID, id)
				}
			}
			for _, note := range result.Notes {
				fmt.Fprintln(e.stderr, document.Printable(note))
			}
			return f.show(e, result, needTable(options.Zone, needs...))
		},
	}
	f.register(cmd, "{needs: [{posted, replaced}], notes}")
	cmd.Flags().StringVar(&order, sheettable.OrderFlag, "", "read 05/11/2026 day first (`dmy`) or month first (mdy)")
	cmd.Flags().StringVar(&mark, sheettable.MarkFlag, "", "the `mark` before decimals: point or comma")
	cmd.Flags().StringVar(&sheet, sheettable.SheetFlag, "", "the `name` of the workbook's sheet to read")
	return cmd
}
