package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/rescue"
	"github.com/cookwala/cookwala/internal/rescue/fleet"
	"github.com/cookwala/cookwala/internal/rescue/production"
)

func newProductionShowCommand(e *env) *cobra.Command {
	var f productionFlags
	cmd := &cobra.Command{
		Use:   "show RUN|KITCHEN",
		Short: "Print a run's sheet, or a kitchen's stations",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.read(cmd.Context(), func(b *production.Book, v *rescue.View) error {
				s, err := b.Sheet(v, rescue.Operator, args[0])
				if err == nil {
					return f.show(e, s.Run, runHeading(s.Run)+scheduleText(s.Run)+checksText(s))
				}
				k, errKitchen := b.Kitchen(v, rescue.Operator, args[0])
				if errKitchen != nil {
					return fmt.Errorf("%w; cookwala production list shows what there is", err)
				}
				rows := table{"STATION\tKIND\tPORTIONS AN HOUR\tDEVICES"}
				for _, s := range k.Stations {
					perHour := "not stated"
					if s.PerHour != nil {
						perHour = fmt.Sprint(*s.PerHour)
					}
					rows.printableRow(s.ID, string(s.Kind), perHour, strings.Join(s.Devices, ", "))
				}
				return f.show(e, k, rows)
			})
		},
	}
	f.register(cmd, "the ProductionRun or the Kitchen")
	return cmd
}

func timeOfDay(t document.Timestamp) string {
	if at, err := t.Value(); err == nil {
		return at.Format("15:04")
	}
	return "?"
}

func runHeading(run *fleet.ProductionRun) string {
	from, _ := run.ServeWindow.From.Value()
	text := fmt.Sprintf("%s at %s (%s): %d meals, served %s to %s\n", run.ID, run.Kitchen, run.State, production.Meals(run),
		from.Format("Mon 2 Jan 2006 15:04"), timeOfDay(run.ServeWindow.To))
	for _, r := range run.Recipes {
		text += fmt.Sprintf("  %s: %d × %g servings", document.Printable(r.Recipe), r.Count, r.Servings)
		if r.Scale > 0 {
			text += fmt.Sprintf(", each %.3g times the recipe", r.Scale)
		}
		text += "\n"
	}
	return text
}

// scheduleText has a row for each stay of a batch at a station.
func scheduleText(run *fleet.ProductionRun) string {
	rows := table{"FROM\tTO\tSTATION\tWHO\tBATCH\tSTEPS"}
	for _, v := range production.Visits(run) {
		var nodes []string
		for _, a := range v.Steps {
			nodes = append(nodes, a.Node)
		}
		rows.printableRow(timeOfDay(v.From), timeOfDay(v.To), v.Station, v.Who, v.Batch.Name(), strings.Join(nodes, " "))
	}
	return "\n" + rows.String()
}

func checksText(s *production.Sheet) string {
	rows := table{"BATCH\tCHECK\tLIMIT\tOBSERVED\tSTANDING"}
	row := func(batch string, c production.Check) {
		var observed []string
		for _, r := range c.Records {
			if r.Observed != nil {
				observed = append(observed, fmt.Sprint(*r.Observed))
			}
		}
		rows.printableRow(batch, string(c.Kind), limitText(c.Kind, c.Limit), strings.Join(observed, ", "), strings.TrimPrefix(c.Wants(), "is "))
	}
	if s.Segregation != nil {
		row("all", *s.Segregation)
	}
	for _, line := range s.Batches {
		if e := cmp.Or(line.Execution, &fleet.Execution{Outcome: "not started"}); line.Device != "" {
			rows.printableRow(line.Name(), "execution", "", e.ID, cmp.Or(e.Outcome, "started"))
		}
		for _, c := range line.Checks {
			row(line.Name(), c)
		}
	}
	return fmt.Sprintf("\n%s\n%s", rows, standingText(s))
}

func standingText(s *production.Sheet) string {
	switch o := s.Run.Outcome; s.Run.State {
	case fleet.Completed:
		return fmt.Sprintf("Served %d of %d meals produced, with %d failed checks. The Distribution is %s.\n", *o.MealsServed, *o.MealsProduced, *o.CCPFailures, o.Distribution)
	case fleet.Aborted:
		return "The run was aborted, and its stations are free.\n"
	}
	return fmt.Sprintf("%d of %d meals are cleared for serving.\n", s.Cleared, s.Planned)
}

func limitText(kind fleet.Point, limit float64) string {
	switch {
	case kind == fleet.Segregation:
		return "kept apart"
	case kind.Timed():
		return fmt.Sprintf("within %g min", limit)
	case kind.Ceiling():
		return fmt.Sprintf("%g °C or colder", limit)
	}
	return fmt.Sprintf("%g °C or hotter", limit)
}
