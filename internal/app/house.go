package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/access"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cookbook/ingredient"
	"github.com/cookwala/cookwala/internal/guided"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/household/house"
	"github.com/cookwala/cookwala/internal/hub"
	"github.com/cookwala/cookwala/recipe"
)

// Rules returns the household's, as they are now.
func (h *Hub) Rules() *house.Rules {
	known := h.Home.Known()
	return house.New(known.Facts, h.Now(), known.Zone)
}

// Hear begins a hearing for someone with a role in the household, or none.
func (h *Hub) Hear(by access.Member) *house.Hearing {
	hearing := &house.Hearing{Rules: h.Rules(), Used: h.Meter.Used, Member: string(by)}
	if !h.Vault.Empty() {
		hearing.Stock = h.Pantry.Stock()
	}
	return hearing
}

// authority takes a token with no household role for an adult's.
func (h *Hub) authority(m access.Member) int {
	if rules := h.Rules(); rules.Ranks() {
		return rules.Rank(string(cmp.Or(m, access.Adult)))
	}
	return m.Authority()
}

// hubHouse is the household as the hub asks of it.
type hubHouse struct{ *Hub }

func (h hubHouse) Hear(by access.Member) hub.Hearing { return h.Hub.Hear(by) }

// Begun keeps no record in a hub that has no facts.
func (h hubHouse) Begun(run string, job *cook.Job, from time.Time) {
	if len(h.Home.Known().Facts) > 0 {
		rules := h.Rules()
		h.Meter.Book(run, rules.Day(from), rules.Estimate(job).Use)
	}
}

func (h hubHouse) Ended(ctx context.Context, run string, job *cook.Job, log []byte) {
	var did execution.Log
	if h.Vault.Empty() || json.Unmarshal(log, &did) != nil {
		// With no steps, this only lets go of any booking.
		h.report(h.Meter.Settle(ctx, run, false, nil, ""))
		return
	}
	began := did.Outcome == execution.OutcomeServed || len(did.Steps) > 0
	h.report(h.Meter.Settle(ctx, run, began, did.EnergyKwh, h.Rules().Day(h.Now())))
	h.useStock(ctx, run, job.Recipe, &did)
	h.remember(ctx, job, &did)
}

func (h hubHouse) guidedOver(ctx context.Context, c *guided.Cook) {
	var did execution.Log
	if !h.Vault.Empty() && c.Log.Decode(&did) == nil {
		h.useStock(ctx, "guided-"+c.ID, c.Scaled, &did)
	}
}

// report leaves out the cause of anything but a failure of the vault, whose words name no record.
func (h hubHouse) report(err error) {
	if _, flawed := errors.AsType[*facet.Flaw](err); flawed {
		h.Log.Warn("a run reported an incident that the household cannot remember")
	} else if err != nil {
		h.Log.Error("the household's records could not be brought up to date after a run", "error", err)
	}
}

func (h hubHouse) useStock(ctx context.Context, run string, scaled *recipe.Recipe, did *execution.Log) {
	if did.Outcome == execution.OutcomeServed || foodWentIn(scaled, did.Steps) {
		_, err := h.Pantry.Cooked(ctx, run, scaled)
		h.report(err)
	}
}

// foodWentIn reports whether more than water, salt or fat was heated or mixed.
// What was only washed or cut can go back. Written steps do not say, so one has
// to have been finished.
func foodWentIn(r *recipe.Recipe, steps []execution.LogStep) bool {
	isFood := map[string]bool{}
	for n := range r.Ingredients {
		i := &r.Ingredients[n]
		key := ingredient.StockOf(i).Key
		isFood[i.Ref] = key != "water" && key != "salt" && i.Food().Kind != recipe.KindFat
	}
	for _, move := range r.Flow() {
		node := &r.Process.Nodes[move.Node]
		takesFood := slices.ContainsFunc(node.Inputs, func(ref string) bool { return isFood[ref] })
		isFood[node.Output] = takesFood
		if !slices.ContainsFunc(steps, func(s execution.LogStep) bool { return s.Node == node.ID }) {
			continue
		}
		op, known := recipe.LookupOperation(node.Op)
		written := !known || node.Op == recipe.OpLegacyStep
		if written && len(steps) > 1 || !written && takesFood && (op.Family == recipe.FamilyHeat || op.Family == recipe.FamilyCombine) {
			return true
		}
	}
	return false
}

// mostRemembered keeps one run, or one device's log, from filling the memory.
const mostRemembered = 8

// remember keeps one mishap of each type.
func (h hubHouse) remember(ctx context.Context, job *cook.Job, did *execution.Log) {
	var incidents []cook.Incident
	if json.Unmarshal(did.Extensions["x-incidents"], &incidents) != nil {
		return
	}
	involved, where := "appliance", job.Recipe.ID
	if job.Device.Capabilities.Manipulation != nil {
		involved = "robot"
	}
	if did.Extensions["x-simulated"] != nil {
		where += ", simulated"
	}
	seen := map[string]bool{}
	for _, incident := range incidents {
		if !seen[incident.Type] && len(seen) < mostRemembered {
			seen[incident.Type] = true
			h.report(h.Home.Remember(ctx, facet.Incident{
				Category: incident.Type, Involved: []string{involved}, Note: document.Clip(where+": "+incident.Detail, 1000),
			}))
		}
	}
}
