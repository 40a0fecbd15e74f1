package holder

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/household"
	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/internal/market"
	"github.com/cookwala/cookwala/internal/mission"
	"github.com/cookwala/cookwala/internal/mission/wire"
)

// The refs of notes that later turns ask about. Each is followed by what it is about.
const (
	ruledOut  = "ruled-out:"
	stockOnly = "stock-only:"
	barred    = "barred:"
)

// A course is the dish that a plan is for.
type course struct {
	Dish
	// Key is what estimates and orders are about. Those about any other are stale.
	Key string `json:"key"`
	// Second says that it takes the place of an earlier dish.
	Second bool `json:"second,omitzero"`
}

// course returns the plan's, which is empty if there is none.
func (t *turn) course() (c course) {
	if t.Plan != nil {
		t.must(json.Unmarshal(t.Plan.Detail, &c))
	}
	return c
}

// revision changes with each amendment, after which those who failed are asked afresh.
func (t *turn) revision() string { return fmt.Sprintf("revision-%d", len(t.Amendments)) }

// choose gives the Mission a plan: a planner's if any has one that passes the kernel, or else the hub's own.
func (t *turn) choose() {
	if t.Plan != nil {
		return
	}
	e := errand{role: wire.Planner, task: wire.Plan, about: t.revision(), view: t.planView}
	picks := map[string]*pick{}
	e.take = func(from *Provider) (failure *mission.Failure) {
		picks[from.ID()], failure = t.judgeAdvice(t.offerOf(from.ID(), e.about))
		return failure
	}
	if fit, _ := t.candidates(e); fit == nil || t.Noted(stockOnly+e.about) || t.hasPlanned(e.about) {
		t.planAlone()
	} else if served := t.recruit(e, fit); served != nil {
		t.adopt(t.elect(served, picks))
	}
}

func (t *turn) hasPlanned(about string) bool {
	return slices.ContainsFunc(t.Contributions, func(c mission.Contribution) bool { return c.About == about && c.Reached(mission.Accepted) != nil })
}

// offerOf returns a provider's last offer about something that is still open, or nil.
func (t *turn) offerOf(provider, about string) *mission.Contribution {
	for i, c := range slices.Backward(t.Contributions) {
		if c.By == provider && c.About == about && c.Status == mission.Offered {
			return &t.Contributions[i]
		}
	}
	return nil
}

var errNoOffer = mission.Failuref("invalid_input", "its answer has no offer")

func (t *turn) planView(to *Provider) (any, error) {
	v := wire.PlanView{
		Meal: t.brief.Meal, Dish: t.brief.Dish, Servings: t.brief.Servings, Budget: *cmp.Or(t.brief.Aim, t.brief.Budget),
		Minutes: max(0, int(t.brief.ServeAt.Sub(t.now()).Minutes())), Stock: t.s.Home.Stock(),
	}
	v.Stock = v.Stock[:min(500, len(v.Stock))]
	errand := household.Errand{Meal: true, Dish: v.Dish != ""}
	for _, food := range v.Stock {
		errand.Foods = append(errand.Foods, market.FoodWords(food.IngredientID))
	}
	var err error
	v.Constraints, err = t.tell(to, facet.Planner, "a plan", errand,
		facet.AllergenBlock, facet.DietRule, facet.AvoidIngredient, facet.SpiceLevel, facet.CuisinePreference)
	return v, err
}

func (t *turn) tell(to *Provider, role facet.Role, purpose string, e household.Errand, types ...facet.ConstraintType) ([]wire.Constraint, error) {
	return t.s.Home.Tell(t.ctx, t.brief.Wish, household.Outsider{Role: role, Recipient: to.Name, Purpose: purpose + " for a Mission"}, e, types...)
}

// A pick is the option of some advice that the kernel has passed.
type pick struct {
	advice string
	option wire.Option
	dish   *Dish
}

// judgeAdvice prefers the first option that is what was asked for.
func (t *turn) judgeAdvice(c *mission.Contribution) (best *pick, _ *mission.Failure) {
	var advice wire.Advice
	if c == nil {
		return nil, errNoOffer
	} else if err := wire.Unmarshal("the advice", c.Body, &advice); err != nil || c.Binding != mission.Advisory {
		return nil, t.reject(c, mission.Failuref("invalid_input", "it is not advice: %v", cmp.Or[any](err, "it binds")))
	}
	for _, o := range advice.Options {
		dish, err := t.s.Kitchen.Judge(t.ctx, t.brief, o.Recipe, o.Hash)
		if t.must(err) && t.fits(dish) && (best == nil || dish.Matches && !best.dish.Matches) {
			best = &pick{c.ID, o, dish}
		}
		if best != nil && best.dish.Matches {
			break
		}
	}
	if best == nil {
		return nil, t.reject(c, mission.Failuref("safety_denied", "the kitchen would cook none of its dishes"))
	}
	return best, nil
}

func (t *turn) reject(c *mission.Contribution, why *mission.Failure) *mission.Failure {
	t.step(mission.Step{Ref: c.ID, Status: mission.Rejected, Failure: why}, mission.Payload{})
	return why
}

// fits reports whether a dish that the kernel has passed is one that can be had.
func (t *turn) fits(d *Dish) bool {
	if _, energy := t.Budget(energyBudget); d == nil || t.Noted(ruledOut+d.Hash) || d.KWh > energy.Limit.InexactFloat64() {
		return false
	}
	mayShop := t.Slot(wire.Grocer).Candidates != nil && !t.Noted(stockOnly+t.revision())
	return !slices.ContainsFunc(d.Missing, func(w Want) bool { return !w.Optional && (!mayShop || w.IngredientID == "") })
}

// elect takes the dish that a quorum has picked, or else the best-reputed planner's.
func (t *turn) elect(served []*Provider, picks map[string]*pick) *pick {
	right := t.RightFor(mission.AcceptOffer)
	if right.Quorum == nil {
		return picks[served[0].ID()]
	}
	var votes []mission.Vote
	tally := map[string]int{}
	for _, p := range served {
		votes = append(votes, mission.Vote{By: p.ID(), Choice: picks[p.ID()].dish.Recipe})
		tally[picks[p.ID()].dish.Recipe]++
	}
	for _, p := range served {
		if won := picks[p.ID()]; tally[won.dish.Recipe] >= right.Quorum.Need {
			t.record(mission.Decision{Class: mission.AcceptOffer, Basis: mission.QuorumMet, About: []string{won.advice}, Choice: won.dish.Recipe, Votes: votes},
				say("%d of %d planners chose %s, each by itself.", "اختار %d من %d مخططين %s، كل منهم على حدة.", tally[won.dish.Recipe], len(served), won.dish.Name), mission.Payload{})
			return won
		}
	}
	t.record(mission.Decision{Class: mission.ChangeProvider, Basis: mission.FallbackRule, About: []string{t.revision(), wire.Planner}, Choice: served[0].ID(), Votes: votes},
		say("No dish had a quorum, and %s has the best record.", "لم يبلغ أي طبق النصاب، و%s صاحب أفضل سجل.", served[0].Name), mission.Payload{})
	return picks[served[0].ID()]
}

// dishes are those that can be had: the rest of any advice that was taken, and then the hub's own.
func (t *turn) dishes() (all []*Dish) {
	for _, c := range t.Contributions {
		var advice wire.Advice
		if c.About != t.revision() || c.Status != mission.Accepted || wire.Unmarshal("", c.Body, &advice) != nil {
			continue
		}
		for _, o := range advice.Options {
			dish, err := t.s.Kitchen.Judge(t.ctx, t.brief, o.Recipe, o.Hash)
			t.must(err)
			all = append(all, dish)
		}
	}
	own, err := t.s.Kitchen.Suggest(t.ctx, t.brief)
	t.must(err)
	return slices.DeleteFunc(append(all, own...), func(d *Dish) bool { return !t.fits(d) })
}

// ownDish is the best of them. Of dishes that are equally what was asked for, it takes one that needs no shopping.
func (t *turn) ownDish(fromStock bool) *Dish {
	dishes := slices.DeleteFunc(t.dishes(), func(d *Dish) bool { return fromStock && d.needsShopping() })
	if len(dishes) == 0 {
		return nil
	}
	demerit := func(d *Dish) (n int) {
		if !d.Matches {
			n += 2
		}
		if d.needsShopping() {
			n++
		}
		return n
	}
	return slices.MinFunc(dishes, func(a, b *Dish) int { return demerit(a) - demerit(b) })
}

func (d *Dish) needsShopping() bool {
	return slices.ContainsFunc(d.Missing, func(w Want) bool { return !w.Optional })
}

func (t *turn) planAlone() {
	dish := t.ownDish(false)
	if dish == nil {
		t.log(mission.EventCustom, mission.Payload{Verdicts: []mission.Verdict{{ID: needDish, Status: mission.Blocked}}})
		t.fail("failed", say("No recipe here keeps to the restrictions, suits the kitchen, and can be made of what is in the pantry or can be bought.",
			"لا توجد وصفة تلتزم بالقيود وتناسب المطبخ ويمكن صنعها مما في المخزن أو مما يمكن شراؤه."))
		return
	}
	if about := t.revision(); t.Slot(wire.Planner).Candidates != nil && !t.hasPlanned(about) {
		t.record(mission.Decision{Class: mission.ChangeProvider, Basis: mission.FallbackRule, About: []string{about, wire.Planner}, Choice: t.Header.Holder},
			say("No planner served, so the hub plans by itself.", "لم يلبِّ أي مخطط الطلب، فيخطط المركز بنفسه."), mission.Payload{})
	}
	own := &pick{freeID("c", len(t.Contributions), func(id string) bool { return t.Contribution(id) != nil }), wire.Option{Recipe: dish.Recipe, Hash: dish.Hash}, dish}
	t.log(mission.EventOffered, mission.Payload{Contribution: &mission.Contribution{
		ID: own.advice, By: t.Header.Holder, Role: wire.Planner, Kind: "advice", Binding: mission.Advisory, Status: mission.Offered, About: t.revision(),
		Satisfies: []string{needDish}, Body: mission.RawOf(wire.Advice{Options: []wire.Option{own.option}}), CreatedAt: document.TimestampOf(t.now()),
	}})
	t.adopt(own)
}

// adopt makes a pick the plan. Nothing that a planner has written is acted on:
// only the recipe's hash, and the names of garnishes and chores that pass.
func (t *turn) adopt(p *pick) {
	c := course{Dish: *p.dish, Key: "dish-" + t.secret("dish", len(t.History))[:12], Second: t.hasPlanned(t.revision())}
	plan := &mission.Plan{
		Recipes: []mission.PlannedRecipe{{Recipe: c.Recipe, Hash: c.Hash, Servings: c.ServingsFor(t.brief), Name: c.Name}},
		From:    p.advice, VerifiedBy: t.Header.Holder, Detail: mission.RawOf(c),
		Invariants: []string{
			"Heat goes only through admission and the safety kernel.", "No more is committed than the cost budget allows.",
			"While a person or an animal is in danger, no robot works at anything less.", "Heat comes back to a lost dish only on a person's word.",
		},
	}
	var vetoed []string
	for _, chore := range p.option.Chores {
		if !slices.Contains(t.Mandate.Tasks, chore) {
			vetoed = append(vetoed, "chore:"+chore)
		} else if !slices.Contains(plan.Chores, chore) {
			plan.Chores = append(plan.Chores, chore)
		}
	}
	with := mission.Payload{Plan: plan, Verdicts: t.restrictions(mission.Satisfied), Meters: []mission.Meter{t.reading(energyBudget, mission.Forecast, c.KWh, c.Key)}}
	with.Note, with.Autonomy = t.lesson(p.dish), string(c.Oversight.Level)
	for i, food := range p.option.Garnishes {
		r := mission.Requirement{ID: fmt.Sprintf("r-%s-garnish-%d", c.Key, i), What: "garnish:" + food, Criticality: mission.Optional, Source: p.advice, Status: mission.Dropped}
		if safe, inStock := t.s.Kitchen.Garnish(t.brief, food); !safe {
			vetoed = append(vetoed, r.What)
		} else if inStock {
			r.Status = mission.Satisfied
		}
		with.Requirements = append(with.Requirements, r)
	}
	t.step(mission.Step{Ref: p.advice, Status: mission.Accepted}, with)
	if vetoed == nil || t.err != nil {
		return
	}
	t.record(mission.Decision{Class: mission.DropOptional, Basis: mission.KernelVeto, About: []string{p.advice}, Options: vetoed, Choice: "drop", VerifiedBy: t.Header.Holder},
		say("The planner added %d things that the home's rules or the mandate forbid. They are dropped, and its dish is kept.",
			"أضاف المخطط أشياء عددها %d تمنعها قواعد البيت أو التفويض. حُذفت وبقي الطبق.", len(vetoed)), mission.Payload{})
	planner := t.Contribution(p.advice).By
	if fee := t.Charged(planner, t.secret("call", planner, wire.Plan, t.revision(), "")); fee != nil {
		t.dispute("", mission.Dispute{Provider: planner, About: fee.Key, Reason: "unsafe", Claim: fee.Amount})
	}
}

func (t *turn) restrictions(status mission.Standing) (verdicts []mission.Verdict) {
	for _, r := range t.Requirements {
		if r.Criticality == mission.Critical {
			verdicts = append(verdicts, mission.Verdict{ID: r.ID, Status: status})
		}
	}
	return verdicts
}

// confirmDish gets leave for a dish that is not the one asked for, or not the first.
func (t *turn) confirmDish() {
	c, verdict := t.course(), mission.Verdict{ID: needDish, Status: mission.Satisfied, By: t.Plan.From}
	if t.Requirement(needDish).IsMet() {
		return
	}
	if c.Second || !c.Matches {
		first := say("The first choice", "الخيار الأول")
		if t.brief.Dish != "" {
			first = say("%q", "«%s»", t.brief.Dish)
		}
		d := t.decide(mission.Question{
			Class: mission.ChangeDish, About: []string{c.Key, needDish},
			Text:    say("%s cannot be had. Instead there is %s.", "%s غير متاح. والبديل هو %s.", first, c.Name),
			Options: []mission.Option{{ID: optionYes, Text: say("Cook %s", "طهي %s", c.Name)}, giveUp},
		}, optionAbort)
		if d == nil {
			return
		}
		verdict.Status, verdict.By = mission.ByFallback, d.ID
	}
	t.log(mission.EventCustom, mission.Payload{Verdicts: []mission.Verdict{verdict}})
}

// dropPlan starts again. What was ordered for the plan is then stale, and is compensated.
func (t *turn) dropPlan(why *mission.Note) {
	if t.State == mission.Ready {
		t.move(mission.Enriching, mission.Payload{})
	}
	t.log(mission.EventCustom, mission.Payload{Unplan: true, Note: why, Verdicts: append(t.restrictions(mission.Unmet),
		mission.Verdict{ID: needDish, Status: mission.Unmet}, mission.Verdict{ID: needGroceries, Status: mission.Unmet}, mission.Verdict{ID: needTime, Status: mission.Unmet})})
}
