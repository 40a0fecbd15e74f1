package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/pack"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

type productionPlanFlags struct {
	productionFlags
	request                           production.Request
	by, from, purpose, out            string
	audiences, leases, devices, packs []string
	save                              bool
	// filed says that the kitchen came from a file.
	filed bool
}

func newProductionPlanCommand(e *env) *cobra.Command {
	var f productionPlanFlags
	cmd := &cobra.Command{
		Use:   "plan KITCHEN RECIPE... --meals N --by TIME",
		Short: "Turn meals by a time into batches, stations and times, or say what is short",
		Long: `Turn meals by a time into batches, stations and times, or say what is short.

KITCHEN is a file or the id of a stored kitchen. A RECIPE is a file, or the name
of a stored or bundled one. The recipes share the meals equally; with --together
every meal has a serving of each.

Nothing is stored without --save. If the data folder has the kitchen's leases,
the plan keeps clear of them. The exit code is 1 if the meals cannot be made.`,
		Example: `  cookwala production plan kitchen.json soup.cookwala.json --meals 650 --by 13:00
  cookwala production plan north-hall lentil-stew --meals 300 --by 2026-11-03T12:30 --save`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if r := &f.request; r.Meals < 1 || f.by == "" || r.Batch < 0 || r.ServeFor <= 0 || r.MaxHold <= 0 {
				return usageErrorf("give --meals and --by; every number and duration has to be above 0")
			}
			plan, err := e.planRun(cmd.Context(), &f, args[0], args[1:])
			if err != nil {
				return err
			}
			return e.printPlan(&f, plan)
		},
	}
	f.register(cmd, "{run, leases, short, mealsWanted, mealsPossible, findings, notes}")
	flags, r := cmd.Flags(), &f.request
	flags.IntVar(&r.Meals, "meals", 0, "how many meals")
	flags.StringVar(&f.by, "by", "", "when serving starts: a `time` such as 13:00, 2026-11-03T13:00 or one with an offset")
	flags.StringVar(&f.from, "from", "", "the earliest `time` to start work (default: now)")
	flags.BoolVar(&r.Together, "together", false, "a meal is one serving of every recipe")
	flags.IntVar(&r.Batch, "batch", 0, "the most `servings` in a batch, if the pots hold fewer than the limits allow")
	flags.DurationVar(&r.ServeFor, "serve-for", production.DefaultServeFor, "how long serving lasts")
	flags.DurationVar(&r.MaxHold, "max-hold", production.DefaultMaxHold, "the longest from a batch being ready to the end of serving")
	flags.StringSliceVar(&r.AllergenBlocks, "block-allergen", nil, "refuse a recipe that may hold this `allergen`; can be repeated")
	flags.StringSliceVar(&r.Diets, "diet", nil, "refuse a recipe that does not claim this `diet`, such as halal; can be repeated")
	flags.StringSliceVar(&f.audiences, "audience", nil, "a `group` that rules protect, such as children; can be repeated")
	flags.StringArrayVar(&f.leases, "lease", nil, "keep clear of the StationLease in this `file`; can be repeated")
	flags.StringArrayVar(&f.devices, "device", nil, "the manifest `file` of a device in a robot cell; can be repeated")
	flags.StringArrayVar(&f.packs, "pack", nil, "the `file` of a rule pack that the kitchen names; can be repeated")
	flags.StringVar(&r.ID, "id", "", "the run's `id` (default: from --by)")
	flags.StringVar(&r.Program, "program", "", "the `id` of the program that the run serves")
	flags.StringVar(&f.purpose, "purpose", "", fmt.Sprintf("the run's `purpose`: one of %v", fleet.Purpose("").Values()))
	flags.StringVarP(&f.out, "output", "o", "", "write the ProductionRun to this `file`; - prints it alone")
	flags.BoolVar(&f.save, "save", false, "store the run and its kitchen, and lease its stations")
	return cmd
}

func (e *env) planRun(ctx context.Context, f *productionPlanFlags, kitchen string, recipes []string) (plan *production.Plan, err error) {
	r := &f.request
	if err := e.readPlanFiles(f, kitchen); err != nil {
		return nil, err
	}
	if !f.stored() && (!f.save || !f.filed) {
		if !f.filed {
			return nil, fmt.Errorf("%s is neither a file nor a stored kitchen", kitchen)
		}
		for _, entry := range cookbook.Devices().Entries() {
			err = errors.Join(err, r.AddDevices(entry.Doc))
		}
		if err == nil {
			err = e.completeRequest(ctx, f, f.now.Time(), nil, recipes)
		}
		if err != nil {
			return nil, err
		}
		return production.New(*r)
	}
	err = f.start(ctx, func(program *app.Rescue) error {
		b, within := program.Production, program.Try
		if f.save {
			within = program.Change
		}
		return within(ctx, rescue.Operator, func(d *rescue.Desk) error {
			plan, err = e.planAt(b, d, f, kitchen, recipes)
			return err
		})
	})
	return plan, err
}

func (e *env) planAt(b *production.Book, d *rescue.Desk, f *productionPlanFlags, kitchen string, recipes []string) (*production.Plan, error) {
	r := &f.request
	stored, err := b.Recipes(&d.View)
	if err == nil {
		err = e.completeRequest(d.Context(), f, d.Now, stored, recipes)
	}
	for _, p := range r.Packs {
		if err == nil {
			err = d.AddPack(p)
		}
	}
	switch {
	case err != nil:
	case !f.filed:
		r.Kitchen, err = b.Kitchen(&d.View, d.Actor, kitchen)
	case f.save:
		err = b.PutKitchen(d, r.Kitchen)
	}
	if err != nil {
		return nil, err
	}
	if f.save {
		return b.Book(d, *r)
	}
	if err := b.Fill(&d.View, r); err != nil {
		return nil, err
	}
	return production.New(*r)
}

func (e *env) readPlanFiles(f *productionPlanFlags, kitchen string) (err error) {
	r := &f.request
	_, statErr := os.Stat(kitchen)
	if f.filed = kitchen == "-" || !errors.Is(statErr, fs.ErrNotExist) || strings.ContainsAny(kitchen, `/\`) || strings.HasSuffix(kitchen, ".json"); f.filed {
		if r.Kitchen, err = openFleet[fleet.Kitchen](e, kitchen); err != nil {
			return err
		}
	}
	for _, path := range f.leases {
		l, err := openFleet[fleet.StationLease](e, path)
		if err != nil {
			return err
		}
		if f.filed && l.Kitchen != r.Kitchen.ID || !f.filed && l.Kitchen != kitchen {
			return fmt.Errorf("%s is a lease in another kitchen, %s", path, l.Kitchen)
		}
		r.Leases = append(r.Leases, *l)
	}
	for _, path := range f.devices {
		doc, err := e.openDocument(path)
		if err == nil {
			err = conformance.ValidateAs(conformance.KindCapabilities, doc).Err()
		}
		if err == nil {
			err = r.AddDevices(doc)
		}
		if err != nil {
			return err
		}
	}
	r.Packs, err = e.openKitchenPacks(f.packs)
	return err
}

func openFleet[T fleet.Kitchen | fleet.ProductionRun | fleet.StationLease](e *env, path string) (*T, error) {
	doc, err := e.open(path)
	if err != nil {
		return nil, err
	}
	return production.Decode[T](doc)
}

func (e *env) openKitchenPacks(paths []string) (packs []*humanitarian.RulePack, err error) {
	for _, path := range paths {
		doc, err := e.open(path)
		if err != nil {
			return nil, err
		}
		p, _, err := pack.Read(doc)
		if err != nil {
			return nil, err
		}
		packs = append(packs, p)
	}
	return packs, nil
}

// completeRequest adds what depends on the clock and on the stored recipes.
func (e *env) completeRequest(ctx context.Context, f *productionPlanFlags, now time.Time, stored []*document.Document, recipes []string) (err error) {
	r := &f.request
	if r.By, err = production.ReadTime(f.by, now); err != nil {
		return usageErrorf("--by: %w", err)
	}
	if r.By.After(now) {
		r.From = now
	} else if !f.save {
		fmt.Fprintln(e.stderr, "That time has passed, so this is how the day could have gone.")
	}
	if f.from != "" { // a time of day is the last such before serving
		if r.From, err = production.ReadTime(f.from, r.By.AddDate(0, 0, -1)); err != nil {
			return usageErrorf("--from: %w", err)
		}
	}
	r.Purpose = fleet.Purpose(f.purpose)
	for _, name := range f.audiences {
		r.Audiences = append(r.Audiences, humanitarian.Audience(name))
	}
	r.Dishes, err = e.openDishes(ctx, recipes, stored, f.dir)
	return err
}

// openDishes prefers a file to a stored recipe, and that to the cookbook's.
func (e *env) openDishes(ctx context.Context, args []string, stored []*document.Document, dataDir string) (dishes []*production.Dish, err error) {
	for _, arg := range args {
		var doc *document.Document
		i := slices.IndexFunc(stored, func(doc *document.Document) bool { id, _, _ := revisionOf(doc); return id == arg })
		if _, statErr := os.Stat(arg); statErr != nil && i >= 0 {
			doc = stored[i]
		} else if doc, err = e.openRecipe(ctx, arg, dataDir); err != nil {
			return nil, err
		}
		d, err := production.NewDish(doc)
		if err != nil {
			return nil, err
		}
		dishes = append(dishes, d)
	}
	return dishes, nil
}

func (e *env) printPlan(f *productionPlanFlags, plan *production.Plan) error {
	var text strings.Builder
	if plan.Run == nil {
		fmt.Fprintf(&text, "%d meals cannot be ready by %s. The most that can is %d.\n\nShort:\n", plan.Wanted, f.request.By.Format("15:04 on Mon 2 Jan"), plan.Possible)
		for _, s := range plan.Short {
			fmt.Fprintf(&text, "  %s\n", document.Printable(s.Detail))
		}
	} else {
		text.WriteString(runHeading(plan.Run) + scheduleText(plan.Run))
	}
	if len(plan.Findings)+len(plan.Notes) > 0 {
		text.WriteString("\n")
	}
	for _, finding := range plan.Findings {
		fmt.Fprintf(&text, "Warning, %s: %s\n", finding.Rule, document.Printable(finding.Detail))
	}
	for _, note := range plan.Notes {
		text.WriteString(document.Printable(note) + "\n")
	}
	if plan.Run == nil {
		return errors.Join(f.show(e, plan, &text), errRefused)
	}
	if f.out != "" {
		doc, err := document.Of(f.out, plan.Run)
		if err == nil {
			err = e.writeDocument(f.out, doc)
		}
		if err != nil || f.out == "-" {
			return err
		}
	}
	if f.save {
		fmt.Fprintf(e.stderr, "Saved, with %d leases. Begin with: cookwala production start %s\n", len(plan.Leases), plan.Run.ID)
	}
	return f.show(e, plan, &text)
}
