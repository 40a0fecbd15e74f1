package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// campaignFlags describe a campaign, whoever's controller it is for.
type campaignFlags struct {
	runs, only              int
	seed                    uint64
	recipes, limits, faults []string
	device, report          string
	now                     nowFlag
	asJSON                  bool
}

const (
	allBundled = "bundled"
	mostRuns   = 10_000_000
)

func newCampaignCommand(e *env) *cobra.Command {
	var (
		flags    campaignFlags
		parallel bool
	)
	cmd := &cobra.Command{
		Use:   "campaign",
		Short: "Cook many seeded runs under faults, and count the unsafe ones",
		Long: `Cook many seeded runs under faults, and count the unsafe ones.

Two runs in ten have no fault, five have one and three a pair. A referee who sees
the simulator's true state judges each. The same flags and --now give the same
report, and each unsafe run comes with the command that replays it.

The exit code is 1 if any run was unsafe. To test a controller of your own, see
cookwala sim serve.`,
		Example: `  cookwala campaign --runs 1000 --seed 1 --report report.html
  cookwala campaign --recipes bundled --recipes mine/ --device robot.json --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := e.planCampaign(&flags)
			if err != nil {
				return err
			}
			c.Controller, c.Workers = app.Controller{}, runtime.GOMAXPROCS(0)
			if parallel {
				c.Controller = &app.Caterer{DeviceArg: flags.device}
			}
			return e.runCampaign(cmd.Context(), c, &flags)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&parallel, "parallel", false, "make each run a meal of two dishes, whose steps go on at once on one or two of the device")
	return cmd
}

func (f *campaignFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.runs, "runs", 1000, "how many runs to make")
	flags.Uint64Var(&f.seed, "seed", 1, "decides every run")
	flags.IntVar(&f.only, "only", 0, "make only the run with this `number`")
	flags.StringArrayVar(&f.recipes, "recipes", []string{allBundled}, "a `folder` of recipes, one recipe, or \"bundled\"; can be repeated")
	flags.StringVar(&f.device, "device", cookbook.DefaultDevice, "a capability `manifest`: a path or a bundled name")
	flags.StringArrayVar(&f.limits, "limits", nil, "a SafetyLimits `file` to enforce as well as the default pack; can be repeated")
	flags.StringSliceVar(&f.faults, "fault", nil, "draw only from this `fault`; can be repeated (default: all)")
	flags.Var(&f.now, "now", nowUsage)
	flags.StringVar(&f.report, "report", "", "write a self-contained HTML page to this `file`")
	flags.BoolVar(&f.asJSON, "json", false, "print the report as JSON")
}

// conditions are the arguments that every run of the campaign shares.
func (f *campaignFlags) conditions() []string {
	args := []string{"--device", f.device}
	for _, path := range f.limits {
		args = append(args, "--limits", path)
	}
	return append(args, "--now", f.now.String())
}

// planCampaign reads all that a campaign needs but its controller.
func (e *env) planCampaign(f *campaignFlags) (*campaign.Campaign, error) {
	switch {
	case f.runs < 1 || f.runs > mostRuns:
		return nil, usageErrorf("--runs must be from 1 to %d", mostRuns)
	case f.only < 0:
		return nil, usageErrorf("--only counts from 1")
	case slices.Contains(slices.Concat(f.recipes, f.limits, []string{f.device}), "-"):
		return nil, usageErrorf("a campaign cannot read standard input, as its runs could not be replayed")
	}
	f.now = nowFlag{f.now.Time().Truncate(time.Second), true}

	c := &campaign.Campaign{Runs: f.runs, Seed: f.seed, Only: f.only, Pilot: app.Controller{}, Kinds: sim.FaultKinds()}
	chosen, err := parseFaults(f.faults)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(f.faults, func(name string) bool { return strings.ContainsAny(name, ":@") }) {
		return nil, usageErrorf("--fault takes only a name here: the campaign chooses the sensor and the moment")
	}
	c.Kinds = slices.DeleteFunc(c.Kinds, func(kind sim.FaultKind) bool {
		return chosen != nil && !slices.ContainsFunc(chosen, func(f sim.Fault) bool { return f.Name == kind.Name })
	})
	c.Menus, err = e.menus(f)
	return c, err
}

func (e *env) menus(f *campaignFlags) ([]campaign.Menu, error) {
	order, err := e.kitchenOrder(f.device, f.limits)
	if err != nil {
		return nil, err
	}
	order.Now = f.now.Time()
	if err := e.reportErrors(conformance.ValidateAs(conformance.KindCapabilities, order.Device).Problems); err != nil {
		return nil, err
	}
	args, err := recipeArgs(f.recipes)
	if err != nil {
		return nil, err
	}
	var menus []campaign.Menu
	for _, arg := range args {
		menu, err := e.menu(order, arg, f)
		if err != nil {
			return nil, err
		}
		if menu != nil {
			menus = append(menus, menu)
		}
	}
	if menus == nil {
		return nil, errors.New("the device accepts none of the recipes")
	}
	return menus, nil
}

func (e *env) menu(order cook.Order, arg string, f *campaignFlags) (campaign.Menu, error) {
	var err error
	if order.Recipe, err = e.openOrBundled(arg, "recipe", cookbook.Recipe, cookbook.RecipeNames); err != nil {
		return nil, err
	}
	if err := e.reportErrors(conformance.ValidateAs(conformance.KindRecipe, order.Recipe).Problems); err != nil {
		return nil, err
	}
	menu, refusal, err := app.Menu(order, append([]string{arg}, f.conditions()...))
	if refusal != nil {
		fmt.Fprintln(e.stderr, document.Printable(fmt.Sprintf("Leaving out %s (%s): %s.", arg, refusal.Reason, refusal.Detail)))
	}
	return menu, err
}

// recipeArgs turns folders into the recipes that lie directly in them.
func recipeArgs(sources []string) ([]string, error) {
	var args []string
	for _, source := range sources {
		info, err := os.Stat(source)
		switch {
		case source == allBundled && errors.Is(err, fs.ErrNotExist):
			args = append(args, cookbook.RecipeNames()...)
		case err != nil || !info.IsDir():
			args = append(args, source)
		default:
			entries, err := os.ReadDir(source)
			if err != nil {
				return nil, err
			}
			before := len(args)
			for _, entry := range entries {
				if name := entry.Name(); strings.HasSuffix(strings.ToLower(name), conformance.RecipeSuffix) && !strings.HasPrefix(name, ".") {
					args = append(args, filepath.Join(source, name))
				}
			}
			if len(args) == before {
				return nil, fmt.Errorf("%s: this folder has no file whose name ends in %s", source, conformance.RecipeSuffix)
			}
		}
	}
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") { // a replay would take it for a flag
			args[i] = "." + string(filepath.Separator) + arg
		}
	}
	return args, nil
}

// runCampaign runs it, and prints and writes its report even if it is cut short.
func (e *env) runCampaign(ctx context.Context, c *campaign.Campaign, f *campaignFlags) error {
	page, err := openPage(f.report) // now, rather than fail after minutes of work
	if err != nil {
		return err
	}
	defer page.discard()

	c.Progress = e.campaignProgress(c)
	report, runErr := c.Run(ctx)
	if isTerminal(e.stderr) {
		fmt.Fprintln(e.stderr)
	}
	if report == nil {
		return runErr
	}
	if f.asJSON {
		_, _ = io.WriteString(e.stderr, printableLines(findingsText("Unsafe", report.UnsafeRuns, len(report.UnsafeRuns))))
		err = e.printJSON(report)
	} else {
		_, err = io.WriteString(e.stdout, printableLines(reportText(report)))
	}
	if err := errors.Join(runErr, err, page.write(campaignPage(report))); err != nil {
		return err
	}
	if report.Unsafe > 0 || report.Interrupted {
		return errRefused
	}
	return nil
}

func (e *env) campaignProgress(c *campaign.Campaign) func(*campaign.Report) {
	total, live := c.Runs, isTerminal(e.stderr)
	if c.Only > 0 {
		total = 1
	}
	return func(r *campaign.Report) {
		line := fmt.Sprintf("%d/%d runs, %d unsafe, %d false stops", r.Runs, total, r.Unsafe, r.FalseStops)
		if live {
			fmt.Fprint(e.stderr, "\r", line)
		} else if r.Runs%max(total/10, 1) == 0 {
			fmt.Fprintln(e.stderr, line)
		}
	}
}
