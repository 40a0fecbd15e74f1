package app

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook"
	"github.com/cookwala/cookwala/internal/mission/estimate"
	"github.com/cookwala/cookwala/internal/mission/kitchen"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// SimulatedHistory cooks each bundled recipe in the simulator. That has no battery,
// so the charge used is worked out from the steps' measured lengths, for robots
// whose batteries have 75 to 90% of their health.
func SimulatedHistory(ctx context.Context, seed uint64) (past []estimate.Past, _ error) {
	robot, _ := cookbook.Device(cookbook.DefaultDevice)
	chance := rand.New(rand.NewPCG(seed, 0))
	for _, e := range cookbook.Recipes().Entries() {
		job, err := cook.Admit(cook.Order{ID: "log-" + e.Name, Recipe: e.Doc, Device: robot, Conditions: execution.Conditions{HumanPresent: true, Now: time.Unix(0, 0)}})
		if err != nil {
			return nil, err
		} else if job.Plan.Refusal != nil {
			continue
		}
		result, _ := Simulation{Seed: chance.Uint64()}.Run(ctx, job)
		minutes, known := kitchen.MinutesBetween(result.Log.StartedAt, result.Log.EndedAt)
		if err := ctx.Err(); err != nil {
			return nil, err
		} else if !known || result.Log.Outcome != execution.OutcomeServed {
			continue
		}
		steps, health := kitchen.Steps(job), 0.75+0.15*chance.Float64()
		past = append(past,
			estimate.Past{Topic: wire.Duration, Steps: steps, Actual: minutes, Simulated: true},
			estimate.Past{Topic: wire.RobotEnergy, Steps: steps, Actual: estimate.Drain(asMeasured(job, result.Log)) / health, Simulated: true})
	}
	return past, nil
}

// asMeasured is [stepsOf] with the minutes of a log.
func asMeasured(job *cook.Job, log *execution.Log) []wire.Step {
	steps := kitchen.Steps(job)
	for i, move := range job.Recipe.Flow() {
		var total float64
		for _, did := range log.Steps {
			if minutes, known := kitchen.MinutesBetween(did.StartedAt, did.EndedAt); known && did.Node == job.Plan.Steps[move.Node].Node {
				total += minutes
			}
		}
		steps[i].Minutes = max(total, 0.1) // 0 would say that it is unknown
	}
	return steps
}
