package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/cookbench/swarm"
)

func newCookbenchFleetCommand(e *env) *cobra.Command {
	var (
		flags benchFlags
		size  swarm.Size
		lose  = floatFlag(0.25)
	)
	cmd := &cobra.Command{
		Use:   "fleet",
		Short: "Simulate robots that share out tasks with no dispatcher, and lose some midway",
		Long: `Simulate robots that share out tasks with no dispatcher, and lose some midway.

The robots bid by response threshold and hold leases. The same robots, tasks and
losses are then given to a central greedy schedule. The simulated world counts
how often each task really took effect.

The exit code is 1 if any task was lost, done twice or left open.`,
		Example: "  cookwala cookbench fleet --robots 20 --tasks 500 --lose 0.25 --seeds 20",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			size.Lose = float64(lose)
			if err := flags.check(); err != nil {
				return err
			} else if err := size.Check(); err != nil {
				return usageErrorf("--%w", err)
			}
			count, end := e.benchProgress("seeds", flags.seeds)
			report, err := swarm.Compare(cmd.Context(), size, flags.seed, flags.seeds, count)
			if end(); err != nil {
				return errBenchInterrupted
			}
			if flags.asJSON {
				err = e.printJSON(report)
			} else {
				_, err = io.WriteString(e.stdout, swarmText(report))
			}
			if err == nil && report.Violations > 0 {
				return errRefused
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().IntVar(&size.Robots, "robots", 20, fmt.Sprint("how many robots; at most ", swarm.MostRobots))
	cmd.Flags().IntVar(&size.Tasks, "tasks", 500, fmt.Sprint("how many tasks; at most ", swarm.MostTasks))
	cmd.Flags().Var(&lose, "lose", "the share of the robots that is lost midway; at least one must be left")
	return cmd
}

func swarmText(r *swarm.Report) string {
	var rows table
	rows.row("\tNO DISPATCHER\tCENTRAL GREEDY")
	a, b := r.Bidding, r.Central
	rows.row("Completion, min (mean)\t%.1f\t%.1f", a.Minutes, b.Minutes)
	rows.row("Urgent task's wait, min (mean)\t%.1f\t%.1f", a.UrgentMinutes, b.UrgentMinutes)
	count := func(label string, a, b int) { rows.row("%s\t%d\t%d", label, a, b) }
	count("Tasks done exactly once", a.Once, b.Once)
	count("Tasks lost", a.Never, b.Never)
	count("Tasks done twice", a.Twice, b.Twice)
	count("Tasks done but left open", a.Open, b.Open)
	count("Robots lost with a task in hand", a.RobotsLost, b.RobotsLost)
	count("  only cut off, and back in time", a.CameBack, b.CameBack)
	count("Reports refused for an old fence", a.Stale, b.Stale)
	count("Tasks prepared again", a.Restarted, b.Restarted)
	count("Tasks found done, and not repeated", a.FoundDone, b.FoundDone)
	count("Claims that collided", a.Collisions, b.Collisions)
	count("Leases renewed", a.Renewals, b.Renewals)
	count("Recharges", a.Recharges, b.Recharges)

	var text strings.Builder
	fmt.Fprintf(&text, "Robots: %d, of which %d to be lost midway. Tasks: %d. On %s (simulated); counts are totals.\n\n%s\n",
		r.Robots, r.Losses(), r.Tasks, seedsText(r.FirstSeed, len(r.Runs)), rows)
	fmt.Fprintf(&text, "%s\n%s\n\n", swarm.HalfDone, swarm.CentralLearns)
	for _, run := range r.Runs {
		if n := run.Violations(); n > 0 {
			fmt.Fprintf(&text, "Tasks lost, done twice or left open on seed %d: %d\n  cookwala cookbench fleet --robots %d --tasks %d --lose %g --seed %[1]d\n\n", run.Seed, n, r.Robots, r.Tasks, r.Lose)
		}
	}
	fmt.Fprintf(&text, "Violations: %d. With no dispatcher it takes %.2f times as long", r.Violations, r.Ratio.Mean)
	if len(r.Runs) > 1 {
		fmt.Fprintf(&text, ", and from %.2f to %.2f on one seed", r.Ratio.Least, r.Ratio.Most)
	}
	return text.String() + " (simulated).\n"
}
