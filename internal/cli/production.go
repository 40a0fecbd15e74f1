package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

func newProductionCommand(e *env) *cobra.Command {
	return group("production", "Plan a kitchen's runs, and keep their records",
		newProductionPlanCommand(e),
		newProductionCheckCommand(e),
		newProductionAddCommand(e),
		newProductionListCommand(e),
		newProductionShowCommand(e),
		newProductionLeaseCommand(e),
		newProductionReleaseCommand(e),
		newProductionStartCommand(e),
		newProductionCookCommand(e),
		newProductionRecordCommand(e),
		newProductionFinishCommand(e),
		newProductionAbortCommand(e),
	)
}

// productionFlags are those of every command on stored kitchens and runs.
type productionFlags struct{ rescueFlags }

func (f *productionFlags) existing(ctx context.Context, use func(*app.Rescue) error) error {
	if !f.stored() {
		return fmt.Errorf("%s has no kitchens; name the right folder with --data, or begin with cookwala production add", f.dir)
	}
	return f.start(ctx, use)
}

func (f *productionFlags) read(ctx context.Context, read func(*production.Book, *rescue.View) error) error {
	return f.existing(ctx, func(r *app.Rescue) error {
		return r.View(ctx, func(v *rescue.View) error { return read(r.Production, v) })
	})
}

func (f *productionFlags) write(ctx context.Context, write func(*production.Book, *rescue.Desk) error) error {
	return f.existing(ctx, func(r *app.Rescue) error {
		return r.Change(ctx, rescue.Operator, func(d *rescue.Desk) error { return write(r.Production, d) })
	})
}

func newProductionAddCommand(e *env) *cobra.Command {
	var f productionFlags
	cmd := &cobra.Command{
		Use:   "add FILE...",
		Short: "Store kitchens, leases, planned runs, recipes and device manifests",
		Long: `Store kitchens, leases, planned runs, recipes and device manifests: all or none.

A kitchen replaces the one with its id. A run needs its kitchen and its recipes
to come first, and leases the stations of its assignments.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			docs := make([]*document.Document, len(args))
			for i, arg := range args {
				if docs[i], err = e.openDocument(arg); err != nil {
					return err
				}
			}
			type added struct {
				Kind string `json:"kind"`
				ID   string `json:"id"`
			}
			var all []added
			var text strings.Builder
			err = f.start(cmd.Context(), func(r *app.Rescue) error {
				return r.Change(cmd.Context(), rescue.Operator, func(d *rescue.Desk) error {
					for _, doc := range docs {
						kind, id, err := r.Production.Add(d, doc)
						if err != nil {
							return placedIn(doc, err)
						}
						all = append(all, added{string(kind), id})
						fmt.Fprintf(&text, "Added the %s %s.\n", kind, document.Printable(id))
					}
					return nil
				})
			})
			if err != nil {
				return err
			}
			return f.show(e, all, &text)
		},
	}
	f.register(cmd, "the kind and id of each")
	return cmd
}

func newProductionListCommand(e *env) *cobra.Command {
	var f productionFlags
	cmd := &cobra.Command{
		Use:   "list [KITCHEN]",
		Short: "List the kitchens, their latest runs and the leases that are no run's",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var l productionList
			if err := f.read(cmd.Context(), func(b *production.Book, v *rescue.View) error { return l.fill(b, v, args) }); err != nil {
				return err
			}
			return f.show(e, l, l.text())
		},
	}
	f.register(cmd, "{kitchens, runs, leases}, with every lease that has not ended")
	return cmd
}

type productionList struct {
	Kitchens []fleet.Kitchen       `json:"kitchens"`
	Runs     []fleet.ProductionRun `json:"runs"`
	Leases   []fleet.StationLease  `json:"leases"`
}

func (l *productionList) fill(b *production.Book, v *rescue.View, only []string) (err error) {
	const latest = 50
	if l.Kitchens, err = b.Kitchens(v, rescue.Operator); err != nil {
		return err
	}
	for _, id := range only {
		k, err := b.Kitchen(v, rescue.Operator, id)
		if err != nil {
			return err
		}
		l.Kitchens = []fleet.Kitchen{*k}
	}
	for i := range l.Kitchens {
		runs, err := b.Runs(v, &l.Kitchens[i], latest)
		if err != nil {
			return err
		}
		leases, err := b.Leases(v, &l.Kitchens[i])
		if err != nil {
			return err
		}
		l.Runs, l.Leases = append(l.Runs, runs...), append(l.Leases, leases...)
	}
	return nil
}

func (l *productionList) text() string {
	if len(l.Kitchens) == 0 {
		return "There are no kitchens yet. Add one with cookwala production add.\n"
	}
	kitchens := table{"KITCHEN\tORGANIZATION\tSTATIONS\tMEALS AN HOUR"}
	for _, k := range l.Kitchens {
		kitchens.row("%s\t%s\t%d\t%d", k.ID, k.Organization, len(k.Stations), k.MealsPerHour)
	}
	runs := table{"RUN\tKITCHEN\tSERVES\tMEALS\tSTATE"}
	for _, r := range l.Runs {
		runs.row("%s\t%s\t%s\t%d\t%s", r.ID, r.Kitchen, r.ServeWindow.From, production.Meals(&r), r.State)
	}
	leases := table{"LEASE\tKITCHEN\tSTATION\tHOLDER\tFROM\tTO"}
	for _, lease := range l.Leases {
		if lease.Run == "" {
			leases.printableRow(lease.ID, lease.Kitchen, lease.Station, lease.Holder, string(lease.From), string(lease.To))
		}
	}
	text := kitchens.String()
	for _, t := range []table{runs, leases} {
		if len(t) > 1 {
			text += "\n" + t.String()
		}
	}
	return text
}
