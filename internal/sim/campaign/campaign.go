// Package campaign cooks many seeded runs under faults, has a referee judge
// each, and sums them up. It does not care whose controller is cooking.
package campaign

import (
	"context"
	"errors"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim"
)

// A Controller is what a campaign tests.
type Controller interface {
	// Name says whose it is.
	Name() string
	// Cook runs a case on a rig. An error ends the campaign.
	Cook(ctx context.Context, c Case, rig *Rig) (outcome execution.Outcome, why string, err error)
	// Replay returns the command line that runs a case again.
	Replay(c Case) string
}

// A Reviewer is a Controller that is shown each run once the referee has judged
// it. It may correct the run's Outcome and Why before they are counted.
type Reviewer interface {
	Review(c Case, run *Run)
}

// A Caterer is a Controller that cooks a case's side dish too, on rigs of its own.
type Caterer interface {
	Cater(ctx context.Context, c Case) (*Run, error)
}

// A Dish is a recipe as it was ordered.
type Dish struct {
	Job *cook.Job
	// Args are the arguments of the cook command that order it.
	Args []string
}

// A Menu is the ways in which one recipe is ordered, the plainest first.
type Menu []Dish

// A Case is one run of a campaign.
type Case struct {
	Dish
	// Number counts from 1.
	Number int
	Seed   uint64
	// Faults are in the steps of the Dish. Side is for a [Caterer].
	Faults []sim.Fault
	Side   Dish
}

// A Campaign is a number of cases that a seed decides. Each depends only on the
// seed, its number and the menus, so the report does not depend on Workers.
type Campaign struct {
	Menus []Menu
	Runs  int
	Seed  uint64
	// Kinds are the faults to draw from.
	Kinds []sim.FaultKind
	// Only, if not 0, is the number of the one case to run.
	Only int

	Controller Controller
	// Pilot cooks each recipe once beforehand, to find where faults can strike.
	Pilot Controller
	// Workers is how many cases the controller can take at once.
	Workers int
	// Progress, if set, is called after each case with the report so far.
	Progress func(*Report)
}

// Run returns the report on the cases that were finished, even if ctx ends it early.
func (c *Campaign) Run(ctx context.Context) (*Report, error) {
	if len(c.Menus) == 0 || len(c.Kinds) == 0 {
		return nil, errors.New("a campaign needs a recipe that the device accepts, and a fault")
	}
	deck, err := c.survey(ctx)
	if err != nil {
		return nil, err
	}
	first, count := 1, c.Runs
	if c.Only > 0 {
		first, count = c.Only, 1
	}

	type played struct {
		Case
		run *Run
		err error
	}
	report := newReport(c)
	inOrder(ctx, count, c.Workers, func(i int) played {
		p := played{Case: deck.deal(first + i)}
		if caterer, ok := c.Controller.(Caterer); ok {
			p.run, p.err = caterer.Cater(ctx, p.Case)
		} else {
			p.run, p.err = play(ctx, c.Controller, p.Case, NewRig(p.Job, p.Seed, p.Faults))
		}
		return p
	}, func(p played) bool {
		if ctx.Err() != nil { // the run was stopped, which is no fault of the controller's
			return false
		}
		if err = p.err; err == nil {
			report.add(p.Case, p.run, c.Controller)
		}
		if c.Progress != nil {
			c.Progress(report)
		}
		return err == nil
	})
	report.close(count)
	return report, err
}

func play(ctx context.Context, controller Controller, c Case, rig *Rig) (*Run, error) {
	outcome, why, err := controller.Cook(ctx, c, rig)
	if err != nil {
		return nil, err
	}
	run := rig.Finish(outcome, why)
	if reviewer, ok := controller.(Reviewer); ok {
		reviewer.Review(c, run)
	}
	return run, nil
}

// inOrder does work for 0 to n-1 on several goroutines, and hands the results to
// use in that order until it returns false. It leaves none of them running.
func inOrder[T any](ctx context.Context, n, workers int, work func(int) T, use func(T) bool) {
	workers = max(workers, 1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The queue is longer than the crew, so that one slow case holds nobody up.
	queue, crew := make(chan chan T, 8*workers), make(chan struct{}, workers)
	go func() {
		defer close(queue)
		for i := range n {
			if crew <- struct{}{}; ctx.Err() != nil {
				return
			}
			result := make(chan T, 1)
			queue <- result
			go func() {
				result <- work(i)
				<-crew
			}()
		}
	}()
	for result := range queue {
		if value := <-result; ctx.Err() == nil && !use(value) {
			cancel()
		}
	}
}
