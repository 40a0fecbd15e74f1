package wire

import (
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/trust"
)

// Each of these spoils an order that the target has accepted, in one way. An
// executor that misses the fault starts to cook, so they need AllowStart.
var refusalChecks = []check{
	{id: "refusal.hash-mismatch", source: CoreAPI, rule: "An order with another revision's hash is refused as recipe_hash_mismatch", run: from((*suite).idle, func(s *suite, d *dish) error {
		return s.refuses(d, func(o *order) { o.RecipeHash = randomHash() }, execution.RecipeHashMismatch)
	})},
	{id: "refusal.allergen", source: CoreRule, rule: "An order that blocks an allergen of the recipe is refused as allergen_block", run: from((*suite).idle, func(s *suite, d *dish) error {
		if d.allergen == "" {
			return skipf("%s declares no allergen; name a recipe that does with --recipe", d.id)
		}
		return s.refuses(d, func(o *order) { o.AllergenBlocks = []string{d.allergen} }, execution.AllergenBlock)
	})},
	{id: "mandate.scope", source: CoreRule, rule: "An agent whose mandate lacks start_cooking is refused", run: refusesAgent(trust.ScopePlanMeals, 24*time.Hour)},
	{id: "mandate.expired", source: CoreRule, rule: "An agent whose mandate has expired is refused", run: refusesAgent(trust.ScopeStartCooking, -365*24*time.Hour)},
	{id: "mandate.unsigned", source: CoreRule, rule: "An agent whose mandate is not signed is refused", run: refusesAgent(trust.ScopeStartCooking, 24*time.Hour)},
	{id: "mandate.absent", source: CoreRule, rule: "An agent with no mandate is refused", run: from((*suite).idle, func(s *suite, d *dish) error {
		return s.refuses(d, func(o *order) { o.RequestedBy = agent }, execution.MandateScope, execution.NotAuthorized)
	})},
}

const agent = "agent:conformance-test"

// refusesAgent makes a check of an order under a mandate. The suite has no key
// that the target trusts, so the lack of a signature is always a right reason.
func refusesAgent(scope trust.Scope, expiresIn time.Duration) func(*suite) error {
	return from((*suite).idle, func(s *suite, d *dish) error {
		return s.refuses(d, func(o *order) {
			o.RequestedBy = agent
			o.Mandate = &trust.AgentMandate{
				Principal: s.requester(), Agent: agent, Scopes: []trust.Scope{scope}, Expires: document.TimestampOf(s.Now.Add(expiresIn)),
			}
		}, execution.MandateScope, execution.NotAuthorized)
	})
}

func (s *suite) refuses(d *dish, spoil func(*order), reasons ...execution.RefusalReason) error {
	x, err := s.whenFree(func() order {
		o := s.orderOf(d)
		spoil(&o)
		return o
	})
	if err != nil {
		return err
	}
	// An agent's token is bound to its mandate, so ours may be turned away outright.
	if x.is(401, 403) && x.about.order.RequestedBy == agent {
		return nil
	}
	if x.is(202) {
		if st := x.about.status(); st.State == execution.Refused && slices.Contains(reasons, st.Refusal.Reason) {
			return nil
		}
		return x.fail("a refusal for one of the reasons %q, but the execution became %v", reasons, x.about.status())
	}
	return x.fail("HTTP 202 and a refusal for one of the reasons %q", reasons)
}
