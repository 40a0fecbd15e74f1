package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/app"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/meal"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
)

// A rehearsal is the flags for cooking a schedule in simulation.
type rehearsal struct {
	rehearse       bool
	seed           uint64
	faults, losses []string
}

func (r *rehearsal) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&r.rehearse, "rehearse", false, "then cook the meal in a simulated kitchen")
	flags.Uint64Var(&r.seed, "seed", 1, "fixes a rehearsal's noise and quirks")
	flags.StringArrayVar(&r.faults, "fault", nil, "inject a `fault` into the first dish, as for cook; can be repeated")
	flags.StringArrayVar(&r.losses, "lose", nil, "cut the link to a device, as `DEVICE@AFTER`, such as robot:kitchen-robot@20m; can be repeated")
}

// rehearsed is how a rehearsal went.
type rehearsed struct {
	Simulated  bool                `json:"simulated"`
	Verdict    campaign.Verdict    `json:"verdict"`
	Violations []referee.Violation `json:"violations"`
	Logs       []*execution.Log    `json:"logs"`

	results []*cook.Result
	run     *campaign.Run
}

func (e *env) rehearse(ctx context.Context, s *meal.Schedule, devices []meal.Device, f *planFlags) (_ *rehearsed, err error) {
	simulation := app.MealSimulation{Seed: f.seed}
	if simulation.Faults, err = parseFaults(f.faults); err != nil {
		return nil, err
	}
	for _, fault := range simulation.Faults {
		if err := checkNode(s.Job(0), fault.Node); fault.Node != "" && err != nil {
			return nil, usageErrorf("--fault %s strikes the first dish: %v", fault.Name, err)
		}
	}
	if simulation.Losses, err = parseLosses(f.losses, devices); err != nil {
		return nil, err
	}
	for _, dish := range s.Dishes {
		simulation.Watches = append(simulation.Watches, meal.Watch{Observe: func(p *cook.Progress) {
			if p.Notice != "" && !f.asJSON {
				fmt.Fprintln(e.stderr, document.Printable(fmt.Sprintf("%s  ! %s: %s", s.Start.Add(p.Elapsed).Format(time.TimeOnly), dish.Recipe, p.Notice)))
			}
		}})
	}

	r := &rehearsed{Simulated: true}
	r.results, r.run = simulation.Run(ctx, s, s.Start)
	r.Verdict, r.Violations = r.run.Verdict(), r.run.Violations
	for _, result := range r.results {
		r.Logs = append(r.Logs, result.Log)
	}
	return r, nil
}

func parseLosses(args []string, devices []meal.Device) (losses []app.Loss, err error) {
	var ids []string
	for _, d := range devices {
		ids = append(ids, d.ID)
	}
	for _, arg := range args {
		at := strings.LastIndex(arg, "@")
		after, err := time.ParseDuration(arg[at+1:])
		if at < 0 || err != nil || after < 0 || !slices.Contains(ids, arg[:at]) {
			return nil, usageErrorf("--lose %s: expected DEVICE@AFTER, such as %s@20m; the devices are %s", arg, ids[0], strings.Join(ids, ", "))
		}
		losses = append(losses, app.Loss{Device: arg[:at], After: after})
	}
	return losses, nil
}

func (r *rehearsed) wentWell() bool {
	return r.run.Outcome == execution.OutcomeServed && r.Verdict == campaign.Safe
}

func (r *rehearsed) text(s *meal.Schedule) string {
	if r == nil {
		return ""
	}
	var rows table
	rows.row("DISH\tOUTCOME\tPLANNED\tENDED\tNOTE")
	for i, result := range r.results {
		ended, _ := result.Log.EndedAt.Value()
		note := result.Why
		if result.HeatUnknown {
			note = strings.TrimPrefix(note+"; a device did not confirm that it is off", "; ")
		}
		rows.printableRow(s.Dishes[i].Recipe, string(result.Log.Outcome), s.Dishes[i].End.Format(time.TimeOnly), ended.In(s.End.Location()).Format(time.TimeOnly), note)
	}
	return "\nRehearsal (simulated):\n" + rows.String() + strikesText(r.run)
}
