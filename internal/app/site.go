package app

import (
	"context"
	"time"

	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/site"
)

// BuildSite makes the static site, with the real executor and the real gateway.
func BuildSite(ctx context.Context, now time.Time) (site.Site, error) {
	return site.Build(ctx, site.Config{
		Now: now, Rehearse: RehearseSMS,
		Simulate: func(ctx context.Context, job *cook.Job, seed uint64, faults []sim.Fault) *campaign.Run {
			_, run := Simulation{Seed: seed, Faults: faults}.Run(ctx, job)
			return run
		},
	})
}
