package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
)

func newRescuePackCommand(e *env) *cobra.Command {
	return group("pack", "Choose the rules on food safety and nutrition",
		newRescuePackListCommand(e), newRescuePackShowCommand(e), newRescuePackAddCommand(e), newRescuePackUseCommand(e))
}

// A packRow is one pack of a program.
type packRow struct {
	Ref     string `json:"ref"`
	Title   string `json:"title"`
	Status  string `json:"status"`
	Extends string `json:"extends,omitzero"`
	Rules   int    `json:"rules"`
	Bundled bool   `json:"bundled"`
	InForce bool   `json:"inForce"`
}

// ownPacks returns a program's packs and settings. The bundled packs can be read
// before there is a program, unless a folder has been named.
func ownPacks(cmd *cobra.Command, f *rescueFlags) (own []*humanitarian.RulePack, settings rescue.Settings, err error) {
	if !cmd.Flags().Changed("data") && !f.stored() {
		return nil, rescue.DefaultSettings(), nil
	}
	err = f.view(cmd.Context(), func(v *rescue.View) (err error) {
		own, err = v.OwnPacks()
		settings = v.Settings
		return err
	})
	return own, settings, err
}

func newRescuePackListCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the bundled packs and the program's own",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			own, settings, err := ownPacks(cmd, &f)
			if err != nil {
				return err
			}
			var rows []packRow
			t := table{"PACK\tIN FORCE\tSTATUS\tRULES\tTITLE"}
			for _, p := range slices.Concat(pack.Bundled(), own) {
				row := packRow{p.Ref(), p.Title, p.Status, p.Extends, len(p.Rules), !slices.Contains(own, p), slices.Contains(settings.Packs, p.Ref())}
				inForce := "no"
				if row.InForce {
					inForce = "yes"
				}
				rows = append(rows, row)
				t.printableRow(row.Ref, inForce, row.Status, strconv.Itoa(row.Rules), row.Title)
			}
			return f.show(e, rows, t)
		},
	}
	f.register(cmd, "print [{ref, title, status, extends, rules, bundled, inForce}]")
	return cmd
}

func newRescuePackShowCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:     "show PACK",
		Short:   "Print a pack, to read or to begin one of your own from",
		Example: `  cookwala rescue pack show sodium-reduction > ours.json`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			own, _, err := ownPacks(cmd, &f)
			if err != nil {
				return err
			}
			p, err := pack.Find(args[0], own...)
			if err != nil {
				return err
			}
			return e.printJSON(p)
		},
	}
	f.register(cmd, "print the RulePack, as without this flag")
	return cmd
}

func newRescuePackAddCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "add FILE",
		Short: "Store a pack of your own",
		Long: `Store a pack of your own. It has no effect until 'rescue pack use' names it.
Records cite a pack by id and version, so a change needs a new version.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, p, err := e.openPack(args[0])
			if err != nil {
				return err
			}
			err = f.begin(cmd.Context(), func(d *rescue.Desk) error { return d.AddPack(p) })
			if refusal, ok := errors.AsType[*rescue.Error](err); ok {
				return new(doc.Problem(refusal.Pointer, refusal.Detail))
			} else if err != nil {
				return err
			}
			return f.show(e, map[string]string{"ref": p.Ref()}, fmt.Sprintf("Stored %s. 'cookwala rescue pack use' puts it in force.\n", p.Ref()))
		},
	}
	f.register(cmd, "print {ref}")
	return cmd
}

func newRescuePackUseCommand(e *env) *cobra.Command {
	var f rescueFlags
	cmd := &cobra.Command{
		Use:   "use PACK...",
		Short: "Put these packs in force, and no others",
		Long: `Put these packs in force, with those that they extend, and no others. A PACK is
an id, id@version, or all for the bundled ones. Findings already recorded stay.`,
		Example: `  cookwala rescue pack use all our-rules`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var before, after []string
			err := f.change(cmd.Context(), func(d *rescue.Desk) error {
				s := d.Settings
				before, s.Packs = s.Packs, packRefs(strings.Join(args, ","))
				err := d.SetSettings(s)
				after = d.Settings.Packs
				return err
			})
			if err != nil {
				return err
			}
			if dropped := slices.DeleteFunc(before, func(ref string) bool { return slices.Contains(after, ref) }); len(dropped) > 0 {
				e.warnf("no longer in force: %s", strings.Join(dropped, ", "))
			}
			return f.show(e, map[string][]string{"packs": after}, "In force: "+strings.Join(after, ", ")+"\n")
		},
	}
	f.register(cmd, "print {packs}")
	return cmd
}
