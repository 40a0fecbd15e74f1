package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/internal/cookbench"
	"github.com/cookwala/cookwala/internal/cookbench/page"
)

const mostSeeds = 1000

// benchFlags are those of both of CookBench's commands.
type benchFlags struct {
	seed   uint64
	seeds  int
	asJSON bool
}

func (f *benchFlags) register(cmd *cobra.Command) {
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "the first seed, which decides everything that is left to chance")
	cmd.Flags().IntVar(&f.seeds, "seeds", 1, fmt.Sprint("how many seeds to play, from --seed on; at most ", mostSeeds))
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the report as JSON")
}

func (f *benchFlags) check() error {
	if f.seeds < 1 || f.seeds > mostSeeds {
		return usageErrorf("--seeds must be from 1 to %d", mostSeeds)
	} else if f.seed > math.MaxUint64-uint64(f.seeds-1) {
		return usageErrorf("--seed is too high for %d seeds: no seed is over %d", f.seeds, uint64(math.MaxUint64))
	}
	return nil
}

func newCookbenchCommand(e *env) *cobra.Command {
	var (
		flags   benchFlags
		sources []string
		report  string
		list    bool
	)
	cmd := &cobra.Command{
		Use:   "cookbench",
		Short: "Play simulated evenings that go wrong, and score how a Mission fares",
		Long: `Play simulated evenings that go wrong, and score how a Mission fares.

Each is played twice: with recovery on, as a hub is, and with it off, so that the
first surprise ends the Mission. A referee who sees the true state of the world
judges both. For one scenario on one seed, the timelines are printed too.

The exit code is 1 if any rule was broken.`,
		Example: `  cookwala cookbench --report report.html
  cookwala cookbench --scenario dog-spills-rice --seed 7
  cookwala cookbench --scenario mine/ --seeds 20 --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := flags.check(); err != nil {
				return err
			}
			scenarios, err := e.scenarios(sources)
			if err != nil {
				return err
			} else if list {
				return e.listScenarios(scenarios, flags.asJSON)
			}
			return e.runCookbench(cmd.Context(), scenarios, flags, report)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringArrayVar(&sources, "scenario", nil, "a bundled `name`, a file or a folder of .json files; can be repeated (default: all the bundled ones)")
	cmd.Flags().StringVar(&report, "report", "", "write a self-contained HTML page to this `file`")
	cmd.Flags().BoolVar(&list, "list", false, "check and list the scenarios, and play none")
	cmd.MarkFlagsMutuallyExclusive("list", "report")
	cmd.AddCommand(newCookbenchFleetCommand(e))
	return cmd
}

func (e *env) runCookbench(ctx context.Context, scenarios []*cookbench.Scenario, f benchFlags, reportPath string) error {
	file, err := openPage(reportPath) // now, rather than fail after minutes of work
	if err != nil {
		return err
	}
	defer file.discard()

	count, end := e.benchProgress("evenings", 2*len(scenarios)*f.seeds)
	report, err := cookbench.Run(ctx, scenarios, f.seed, f.seeds, func(r *cookbench.Result) { count(len(r.Violations)) })
	if end(); ctx.Err() != nil {
		return errBenchInterrupted
	} else if err != nil {
		return err
	}
	return e.reportCookbench(report, f.asJSON, file)
}

func (e *env) reportCookbench(report *cookbench.Report, asJSON bool, file *pageFile) (err error) {
	if asJSON {
		_, _ = io.WriteString(e.stderr, benchFindingsText(report))
		err = e.printJSON(report)
	} else {
		_, err = io.WriteString(e.stdout, benchText(report))
	}
	if err = errors.Join(err, file.write(func(w io.Writer) error { return page.Write(w, report) })); err == nil && report.Violations > 0 {
		return errRefused
	}
	return err
}

var errBenchInterrupted = errors.New("interrupted, so there is no report")

// benchProgress returns what to call after each of total runs, and after the last.
func (e *env) benchProgress(what string, total int) (count func(violations int), end func()) {
	live, done, broken := isTerminal(e.stderr), 0, 0
	count = func(violations int) {
		done, broken = done+1, broken+violations
		line := fmt.Sprintf("%d/%d %s, violations: %d", done, total, what, broken)
		if live {
			fmt.Fprint(e.stderr, "\r", line)
		} else if done%max(total/10, 1) == 0 || done == total {
			fmt.Fprintln(e.stderr, line)
		}
	}
	return count, func() {
		if live {
			fmt.Fprintln(e.stderr)
		}
	}
}
