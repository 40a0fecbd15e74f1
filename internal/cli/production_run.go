package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/humanitarian"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

// runFlags are those of a command that may have to reach a device's hub.
type runFlags struct {
	productionFlags
	remote remoteFlags
}

// devices runs use with the hub that the flags name. Making the client connects
// to nothing, so a run without devices needs no hub.
func (f *runFlags) devices(ctx context.Context, use func(production.Devices) error) error {
	return f.existing(ctx, func(r *app.Rescue) error {
		return f.remote.call(func(hub *client.Client) error {
			return use(production.Devices{Program: r.Program, Book: r.Production, Hub: hub, Actor: rescue.Operator})
		})
	})
}

// move changes a run, and prints where it then stands.
func (f *productionFlags) move(ctx context.Context, e *env, move func(*production.Book, *rescue.Desk) (*production.Sheet, error)) error {
	var s *production.Sheet
	err := f.write(ctx, func(b *production.Book, d *rescue.Desk) (err error) {
		s, err = move(b, d)
		return err
	})
	if err != nil {
		return err
	}
	return f.show(e, s.Run, runHeading(s.Run)+standingText(s))
}

func newProductionStartCommand(e *env) *cobra.Command {
	var f productionFlags
	cmd := &cobra.Command{
		Use:   "start RUN",
		Short: "Put a planned run in progress",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.move(cmd.Context(), e, func(b *production.Book, d *rescue.Desk) (*production.Sheet, error) { return b.Start(d, args[0]) })
		},
	}
	f.register(cmd, "the ProductionRun")
	return cmd
}

func newProductionCookCommand(e *env) *cobra.Command {
	var (
		f                    runFlags
		recipe               string
		batch                int
		humanPresent, follow bool
	)
	cmd := &cobra.Command{
		Use:   "cook RUN --batch N",
		Short: "Have a hub cook a batch that the plan gives to its device",
		Long: `Have a hub cook a batch that the plan gives to its device.

The hub must hold the recipe's very revision, and admits the batch like any other
request. Asking again shows the same execution and collects its log, unless it
ended badly: then the batch is tried anew. The exit code is 1 for a refusal and
for an execution that did not complete.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var options []client.StartOption
			if humanPresent {
				options = append(options, client.HumanPresent())
			}
			ctx := cmd.Context()
			return f.devices(ctx, func(x production.Devices) error {
				status, err := x.Cook(ctx, args[0], recipe, batch, options...)
				if err == nil && follow && !status.State.Final() {
					status, err = e.follow(ctx, x.Hub, status.ID)
				}
				if err == nil {
					_, err = x.Collect(ctx, args[0])
				}
				if err != nil {
					return err
				}
				return errors.Join(e.printStatus(status, f.asJSON), unlessCompleted(status))
			})
		},
	}
	f.register(cmd, "the ExecutionStatus")
	f.remote.register(cmd, usualRetryFor)
	batchFlags(cmd, &recipe, &batch)
	cmd.Flags().BoolVar(&humanPresent, "human-present", false, "a person is within reach throughout")
	cmd.Flags().BoolVar(&follow, "follow", false, "show the execution until it ends")
	return cmd
}

func batchFlags(cmd *cobra.Command, recipe *string, batch *int) {
	cmd.Flags().StringVar(recipe, "recipe", "", "the recipe's `id`, if the run has several")
	cmd.Flags().IntVar(batch, "batch", 0, "the batch's `number`, from 1")
}

func newProductionRecordCommand(e *env) *cobra.Command {
	var (
		f        productionFlags
		entry    production.Entry
		observed string
		method   string
	)
	cmd := &cobra.Command{
		Use:   "record RUN CHECK --batch N --observed FIGURE",
		Short: "Record a critical control point; pass or fail is worked out",
		Long: fmt.Sprintf(`Record a critical control point; pass or fail is worked out.

CHECK is one of %v.

A failure is recorded for good, and the exit code is 1. Its batch is cleared once
it has an --action, now or later, and a new check passes.`, fleet.CookCore.Values()),
		Example: `  cookwala production record lunch cook_core_temp --batch 1 --observed 82
  cookwala production record lunch hot_hold_temp --batch 2 --observed 56 --action "reheated"
  cookwala production record lunch allergen_segregation --observed yes`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			entry.Kind, entry.Method = fleet.Point(args[1]), fleet.Method(method)
			switch n, err := parseNumber(observed); {
			case observed == "yes" || observed == "no":
				entry.Apart = new(observed == "yes")
			case err == nil:
				entry.Observed = &n
			case observed != "":
				return usageErrorf("--observed: %w, or yes or no", err)
			}
			var (
				record fleet.CCP
				s      *production.Sheet
			)
			err := f.write(cmd.Context(), func(b *production.Book, d *rescue.Desk) (err error) {
				record, s, err = b.Record(d, args[0], entry)
				return err
			})
			if err == nil {
				err = f.show(e, record, recordText(&record, s))
			}
			if err == nil && observed != "" && !*record.Pass {
				return errRefused
			}
			return err
		},
	}
	f.register(cmd, "the record")
	batchFlags(cmd, &entry.Recipe, &entry.Batch)
	cmd.Flags().StringVar(&observed, "observed", "", "the `figure`: °C, minutes for cooling, or yes or no for allergens kept apart")
	cmd.Flags().StringVar(&entry.Action, "action", "", "what was done about a failure, in `words` that name nobody")
	cmd.Flags().StringVar(&method, "method", "", "`how` it was measured: probe (the default), logger or device_log")
	return cmd
}

func recordText(record *fleet.CCP, s *production.Sheet) string {
	text := fmt.Sprintf("%s: %s (limit: %s).\n", record.Kind, record.Verdict(), limitText(record.Kind, record.Limit))
	var checks []production.Check
	if line, err := s.Find(record.Recipe, record.Batch); err == nil {
		checks = line.Checks
	} else if s.Segregation != nil {
		checks = append(checks, *s.Segregation)
	}
	for _, c := range checks {
		if !c.Standing.OK() {
			text += fmt.Sprintf("  %s %s.\n", c.Kind, c.Wants())
		}
	}
	return text + standingText(s)
}

func newProductionFinishCommand(e *env) *cobra.Command {
	var (
		f                              runFlags
		t                              production.Tally
		people, incidents, volunteered int
		used, rescued, waste           floatFlag
		food, energy, staff            string
	)
	cmd := &cobra.Command{
		Use:   "finish RUN --served N",
		Short: "Complete a run, and record its Distribution",
		Long: `Complete a run, and record its Distribution.

No more meals can have been served than the checks have cleared. A figure that is
not given is left out, and never taken for 0.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			given := cmd.Flags().Changed
			if !given("served") || people < 0 {
				return usageErrorf("give --served, and no count below 0")
			}
			if given("people") {
				t.People = &humanitarian.People{Total: humanitarian.CountOf(people)}
			}
			t.SafetyIncidents, t.VolunteerMinutes = onlyIf(given("incidents"), incidents), onlyIf(given("volunteer-minutes"), volunteered)
			t.KgUsed, t.KgRescuedUsed, t.KgWaste = onlyIf(given("kg-used"), float64(used)), onlyIf(given("kg-rescued"), float64(rescued)), onlyIf(given("kg-waste"), float64(waste))
			if food+energy+staff != "" {
				t.Cost = &fleet.Cost{Food: costOf(food), Energy: costOf(energy), Staff: costOf(staff)}
			}
			ctx := cmd.Context()
			if err := f.devices(ctx, func(x production.Devices) error { _, err := x.Collect(ctx, args[0]); return err }); err != nil {
				return err
			}
			return f.move(ctx, e, func(b *production.Book, d *rescue.Desk) (*production.Sheet, error) { return b.Finish(d, args[0], t) })
		},
	}
	f.register(cmd, "the ProductionRun")
	f.remote.register(cmd, usualRetryFor)
	flags := cmd.Flags()
	flags.IntVar(&t.Served, "served", 0, "how many `meals` were served")
	flags.IntVar(&people, "people", 0, "how many people ate")
	flags.Var(&used, "kg-used", "the kilograms of food that went in")
	flags.Var(&rescued, "kg-rescued", "how many of those were rescued")
	flags.Var(&waste, "kg-waste", "the kilograms thrown away")
	flags.StringSliceVar(&t.Offers, "offer", nil, "the `id` of an offer whose food went in; can be repeated")
	flags.IntVar(&incidents, "incidents", 0, "how many safety incidents there were")
	flags.IntVar(&volunteered, "volunteer-minutes", 0, "the minutes that volunteers gave")
	flags.StringVar(&food, "cost-food", "", "an `amount` and its currency, such as 3120.00EGP")
	flags.StringVar(&energy, "cost-energy", "", "an `amount` and its currency")
	flags.StringVar(&staff, "cost-staff", "", "an `amount` and its currency")
	return cmd
}

func onlyIf[T any](given bool, v T) *T {
	if !given {
		return nil
	}
	return &v
}

// costOf splits "12.50 EUR", and leaves the judging of each part to the schema.
func costOf(text string) *document.Money {
	text = strings.ToUpper(text)
	amount := strings.TrimRight(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return onlyIf(text != "", document.Money{Amount: strings.TrimSpace(amount), Currency: text[len(amount):]})
}

func newProductionAbortCommand(e *env) *cobra.Command {
	var (
		f      runFlags
		reason string
	)
	cmd := &cobra.Command{
		Use:   "abort RUN",
		Short: "End a run that serves nothing, free its stations and stop its devices",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			// Each is tried whatever becomes of the other, and the heat comes first.
			return errors.Join(
				f.devices(ctx, func(x production.Devices) error {
					if err := x.Stop(ctx, args[0]); !rescue.Is(err, rescue.NotFound) {
						return err
					}
					return nil
				}),
				f.move(ctx, e, func(b *production.Book, d *rescue.Desk) (*production.Sheet, error) {
					return b.Abort(d, args[0], reason)
				}),
			)
		},
	}
	f.register(cmd, "the ProductionRun")
	f.remote.register(cmd, usualRetryFor)
	cmd.Flags().StringVar(&reason, "reason", "", "why, in `words` that name nobody")
	return cmd
}
