package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/pack"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

func newProductionCheckCommand(e *env) *cobra.Command {
	var (
		f     productionFlags
		packs []string
	)
	cmd := &cobra.Command{
		Use:   "check RUN KITCHEN RECIPE...",
		Short: "Check a run's file against its kitchen and its recipes",
		Long: `Check a run's file against its kitchen and its recipes: stations, steps, hashes,
scales, allergen blocks, diets, rule packs and the limits of its records.`,
		Args: cobra.MinimumNArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			doc, err := e.open(args[0])
			if err != nil {
				return err
			}
			run, errRun := production.Decode[fleet.ProductionRun](doc)
			k, errKitchen := openFleet[fleet.Kitchen](e, args[1])
			dishes, errDishes := e.openDishes(cmd.Context(), args[2:], nil, f.dir)
			own, errPacks := e.openKitchenPacks(packs)
			if err := errors.Join(errRun, errKitchen, errDishes, errPacks); err != nil {
				return err
			}
			rules, err := pack.Load(k.RulePacks, own...)
			if err != nil {
				return fmt.Errorf("%s: %w; give the file with --pack", args[1], err)
			}
			var text strings.Builder
			problems := []document.Problem{}
			for _, fault := range production.Faults(run, k, dishes, rules) {
				p := doc.Problem(fault.Pointer, fault.Detail)
				problems = append(problems, p)
				text.WriteString(document.Printable(p.Error()) + "\n")
			}
			if len(problems) == 0 {
				return f.show(e, problems, "The run fits its kitchen and its recipes.\n")
			}
			return errors.Join(f.show(e, problems, &text), errRefused)
		},
	}
	dataFlag(cmd, &f.dir)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print an array of problems")
	cmd.Flags().StringArrayVar(&packs, "pack", nil, "the `file` of a rule pack that the kitchen names; can be repeated")
	return cmd
}

// placedIn gives a refusal the place in doc that it is about.
func placedIn(doc *document.Document, err error) error {
	switch refusal, ok := errors.AsType[*rescue.Error](err); {
	case !ok:
		return err
	case len(refusal.Problems) > 0 && refusal.Problems[0].File != "":
		return &refusal.Problems[0]
	default:
		return new(doc.Problem(refusal.Pointer, refusal.Detail))
	}
}
