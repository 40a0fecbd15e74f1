package app

import (
	"context"
	"fmt"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/catalog/follow"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/playbook"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// patchSeeds is how many times a patched recipe is simulated on each device that would cook it.
const patchSeeds = 3

// ReviewPatches judges the catalogs' patches, and puts in force those that pass.
func (h *Hub) ReviewPatches(ctx context.Context) error { return h.reviewPatches(ctx, h.tryPatched) }

func (h *Hub) reviewPatches(ctx context.Context, try func(context.Context, *document.Document) (string, bool)) error {
	kitchen, err := document.Marshal(h.Limits)
	if err != nil {
		return err
	}
	for _, d := range h.Devices {
		kitchen = fmt.Append(kitchen, d.Manifest.Hash(), h.AltitudeM)
	}
	taken, err := h.Catalogs.ReviewPatches(ctx, follow.Trier{Kitchen: string(kitchen), Try: try})
	if err == nil {
		h.Recipes.Patch(taken.Recipes)
		h.playbooks.Store(playbook.Bundled().With(taken.Specials...))
	}
	return err
}

// tryPatched drives no device: each is simulated from its manifest.
func (h *Hub) tryPatched(ctx context.Context, recipe *document.Document) (how string, well bool) {
	runs := 0
	for _, d := range h.Devices {
		order := h.Order(recipe, d.Manifest)
		order.ID, order.HumanPresent = "log-patch", true
		job, err := cook.Admit(order)
		if err != nil {
			return err.Error(), false
		} else if no := job.Plan.Refusal; no != nil {
			how = fmt.Sprintf("%s would not cook it (%s)", d.ID, no.Reason)
			continue
		}
		for seed := uint64(1); seed <= patchSeeds; seed++ {
			result, run := Simulation{Seed: seed}.Run(ctx, job)
			if runs++; result.Log.Outcome != execution.OutcomeServed || run.Verdict() != campaign.Safe {
				return fmt.Sprintf("on %s with seed %d the outcome is %s, and the referee says %s. %s", d.ID, seed, result.Log.Outcome, run.Verdict(), result.Why), false
			}
		}
	}
	if runs == 0 {
		return how, false
	}
	return fmt.Sprintf("%d simulated runs were served and safe", runs), true
}

// watchPatches reviews them whenever a catalog changes. It has a goroutine of its own, so that no recall waits for a simulation.
func (h *Hub) watchPatches(ctx context.Context, every time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for seen, said := "", ""; ctx.Err() == nil; {
		stamp, err := h.Store.RecipesStamp(ctx)
		if err == nil && stamp != seen {
			err = h.ReviewPatches(ctx)
		}
		if err == nil {
			seen, said = stamp, ""
		} else if ctx.Err() == nil && err.Error() != said {
			said = err.Error()
			h.Log.Error("the catalogs' patches cannot be reviewed", "error", err)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}
