package app

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// Controller is our own executor and kernel, for a campaign to test. It can
// cook any number of cases at once.
type Controller struct {
	// newKernel is set only by the test that shows that the referee can fail.
	newKernel func() cook.Kernel
}

// Name implements campaign.Controller.
func (Controller) Name() string { return "cookwala's own executor and safety kernel" }

// Cook implements campaign.Controller.
func (own Controller) Cook(ctx context.Context, c campaign.Case, rig *campaign.Rig) (execution.Outcome, string, error) {
	var s Simulation
	if own.newKernel != nil {
		s.kernel = own.newKernel()
	}
	result := s.cook(ctx, c.Job, rig)
	return result.Log.Outcome, result.Why, nil
}

// Replay implements campaign.Controller.
func (Controller) Replay(c campaign.Case) string {
	args := slices.Concat([]string{"cookwala", "cook"}, c.Args, []string{"--seed", fmt.Sprint(c.Seed)})
	for _, fault := range c.Faults {
		args = append(args, "--fault", fault.String())
	}
	return CommandLine(append(args, "--speed", "max"))
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// CommandLine quotes arguments for a POSIX shell, so that a file's name stays a name.
func CommandLine(args []string) string {
	words := slices.Clone(args)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Menu orders a recipe in several ways: with a person and without, and for its
// own servings, half and double. It keeps those that are accepted, and if none
// is, says why. The arguments are those of the cook command that give the order.
func Menu(order cook.Order, args []string) (campaign.Menu, *execution.Refusal, error) {
	var (
		menu    campaign.Menu
		refusal *execution.Refusal
		yield   float64
	)
	for _, way := range []struct {
		present bool
		scale   float64
	}{{true, 0}, {false, 0}, {true, 0.5}, {true, 2}} {
		order.HumanPresent, order.Servings = way.present, way.scale*yield
		job, err := cook.Admit(order)
		if err != nil {
			return nil, nil, err
		}
		if yield == 0 {
			yield, refusal = job.Recipe.Yield.Servings, job.Plan.Refusal
		}
		if job.Plan.State != execution.Accepted {
			continue
		}
		dish := campaign.Dish{Job: job, Args: slices.Clone(args)}
		if way.present {
			dish.Args = append(dish.Args, "--human-present")
		}
		if way.scale != 0 {
			dish.Args = append(dish.Args, "--servings", fmt.Sprint(order.Servings))
		}
		menu = append(menu, dish)
	}
	if menu != nil {
		refusal = nil
	}
	return menu, refusal, nil
}
