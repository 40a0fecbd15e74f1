package cli

import (
	"cmp"
	"errors"
	"io"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/household/pantry"
	"github.com/cookwala/cookwala/internal/household/week"
)

// A weekDoor has the flags that each of the week's commands takes.
type weekDoor struct {
	*env
	remote remoteFlags
	asJSON bool
}

func newWeekCommand(e *env) *cobra.Command {
	d := &weekDoor{env: e}
	cmd := &cobra.Command{
		Use:   "week COMMAND",
		Short: "Plan a household's meals, and list what to buy",
		Long: `Ask a hub what can be cooked now, for a week's meals, or for the shopping list.
They need a token with a household role. The flags of plan set the meals wanted,
the health packs and the waste target; the console's /week/settings has the rest.

The exit code of plan, show and swap is 1 if a meal still to come has no dish.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageErrorf("expected one of plan, show, swap, now, shopping and signals")
		},
	}
	for _, sub := range []*cobra.Command{d.planCommand(), d.showCommand(), d.swapCommand(), d.nowCommand(), d.shoppingCommand(), d.signalsCommand()} {
		d.remote.register(sub, usualRetryFor)
		sub.Flags().BoolVar(&d.asJSON, "json", false, "print the hub's answer as JSON")
		cmd.AddCommand(sub)
	}
	return cmd
}

// ask posts a request, if there is one, and reads the reply into answer.
func (d *weekDoor) ask(cmd *cobra.Command, path string, request, answer any) error {
	method := http.MethodGet
	if request != nil {
		method = http.MethodPost
	}
	reply, err := d.remote.atHome(cmd.Context(), method, path, request)
	if err != nil {
		return err
	}
	if reply == nil {
		return errEmptyReply
	}
	return reply.Decode(answer)
}

func (d *weekDoor) print(answer any, text string) error {
	if d.asJSON {
		return d.printJSON(answer)
	}
	_, err := io.WriteString(d.stdout, text)
	return err
}

func (d *weekDoor) printPlan(cmd *cobra.Command, path string, request any) error {
	plan := new(week.Plan)
	if err := d.ask(cmd, path, request, plan); err != nil {
		return err
	}
	if err := d.print(plan, weekText(plan)); err != nil || plan.Unfilled == 0 {
		return err
	}
	return errors.New("some meals have no dish; plan again, or add recipes that suit them")
}

func (d *weekDoor) planCommand() *cobra.Command {
	var start string
	cmd := &cobra.Command{
		Use: "plan", Short: "Plan seven days of meals, in the place of the last plan", Args: cobra.NoArgs,
		Long:    "Plan seven days of meals, in the place of the last plan. The hub keeps --meals,\n--packs and --waste-target for later plans.",
		Example: "  cookwala week plan --start 2026-03-16\n  cookwala week plan --meals lunch,dinner --packs sodium-reduction --waste-target 200",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := d.saveSettings(cmd); err != nil {
				return err
			}
			return d.printPlan(cmd, "/week", week.Request{Start: pantry.Date(start)})
		},
	}
	cmd.Flags().StringVar(&start, "start", "", "the first `day`, such as 2026-03-16 (default: today)")
	cmd.Flags().StringSlice("meals", nil, "the `meals` of each day, of breakfast, lunch, snack and dinner")
	cmd.Flags().StringSlice("packs", nil, "the `ids` of the health packs to adopt, in the place of any others; \"\" for none")
	cmd.Flags().Float64("waste-target", 0, "the most `grams` a week that should expire unused")
	return cmd
}

// saveSettings changes those that a flag was given for.
func (d *weekDoor) saveSettings(cmd *cobra.Command) error {
	flags := cmd.Flags()
	meals, packs, waste := ifGiven(cmd, "meals", flags.GetStringSlice), ifGiven(cmd, "packs", flags.GetStringSlice), ifGiven(cmd, "waste-target", flags.GetFloat64)
	if meals == nil && packs == nil && waste == nil {
		return nil
	}
	var settings week.Settings
	if err := d.ask(cmd, "/week/settings", nil, &settings); err != nil {
		return err
	}
	if meals != nil {
		settings.Meals = nil
		for _, meal := range *meals {
			settings.Meals = append(settings.Meals, week.Meal(meal))
		}
	}
	if packs != nil {
		settings.Packs = *packs
	}
	settings.MostWasteG = cmp.Or(waste, settings.MostWasteG)
	_, err := d.remote.atHome(cmd.Context(), http.MethodPut, "/week/settings", settings)
	return err
}

func (d *weekDoor) showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show", Short: "Show the plan, judged by the stock and the rules as they are now", Args: cobra.NoArgs,
		Example: "  cookwala week show --json",
		RunE:    func(cmd *cobra.Command, _ []string) error { return d.printPlan(cmd, "/week", nil) },
	}
}

func (d *weekDoor) swapCommand() *cobra.Command {
	return &cobra.Command{
		Use: "swap DAY MEAL [RECIPE]", Short: "Give one meal the next best dish, or the recipe named", Args: cobra.RangeArgs(2, 3),
		Example: "  cookwala week swap 2026-03-17 dinner\n  cookwala week swap 2026-03-17 dinner tomato-soup",
		RunE: func(cmd *cobra.Command, args []string) error {
			swap := week.Swap{Slot: week.Slot{Day: pantry.Date(args[0]), Meal: week.Meal(args[1])}}
			if len(args) == 3 {
				swap.To = args[2]
				return d.printPlan(cmd, "/week/swap", swap)
			}
			// Naming the dish to replace keeps a retry from swapping twice.
			var plan week.Plan
			if err := d.ask(cmd, "/week", nil, &plan); err != nil {
				return err
			}
			if dish := plan.Serving(swap.Slot).Dish; dish != nil {
				swap.From = dish.Recipe
			}
			return d.printPlan(cmd, "/week/swap", swap)
		},
	}
}

func (d *weekDoor) nowCommand() *cobra.Command {
	return &cobra.Command{
		Use: "now", Short: "List the recipes that the stock covers, then those that lack least", Args: cobra.NoArgs,
		Example: "  cookwala week now",
		RunE: func(cmd *cobra.Command, _ []string) error {
			ideas := new(week.Ideas)
			if err := d.ask(cmd, "/cook-now", nil, ideas); err != nil {
				return err
			}
			return d.print(ideas, ideasText(ideas))
		},
	}
}

func (d *weekDoor) shoppingCommand() *cobra.Command {
	var asCSV bool
	cmd := &cobra.Command{
		Use: "shopping", Short: "List what the plan lacks, and the pantry's reorders", Args: cobra.NoArgs,
		Example: "  cookwala week shopping --csv > shopping.csv",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asCSV && d.asJSON {
				return usageErrorf("give --csv or --json, not both")
			}
			list := new(week.List)
			if err := d.ask(cmd, "/shopping-list", nil, list); err != nil {
				return err
			}
			if asCSV {
				return list.WriteCSV(d.stdout, "en")
			}
			return d.print(list, shoppingText(list))
		},
	}
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV for a spreadsheet")
	return cmd
}
