package house

import (
	"slices"

	"github.com/cookwala/cookwala/internal/household/facet"
	"github.com/cookwala/cookwala/recipe"
)

const (
	owner = "owner"
	child = "child"
)

// usualRanking is for a household that has given none, and for the roles that its own leaves out.
var usualRanking = []string{"adult_member", "guardian", "worker", "guest"}

// Rank is higher for the role whose word counts for more. The owner is always
// first and a child always last, at 1. It is 0 for what is no role.
func (r *Rules) Rank(member string) int {
	order := []string{owner}
	for _, role := range slices.Concat(r.ranking(), usualRanking) {
		if role != child && !slices.Contains(order, role) {
			order = append(order, role)
		}
	}
	order = append(order, child)
	if at := slices.Index(order, member); at >= 0 {
		return len(order) - at
	}
	return 0
}

// Ranks reports whether the household has put its roles in an order of its own.
func (r *Rules) Ranks() bool { return r.ranking() != nil }

// ranking is the latest that was given.
func (r *Rules) ranking() (roles []string) {
	var latest *facet.Fact
	for f, v := range facet.Saying[facet.Authority](r.facts) {
		if len(v.Ranking) > 0 && (latest == nil || !f.Observed.Before(latest.Observed)) {
			latest, roles = f, v.Ranking
		}
	}
	return roles
}

// keptFromHeat has nothing against a caller who is no member.
func (r *Rules) keptFromHeat(member string) *Objection {
	if member == child {
		return &Objection{Kind: Authority, What: member}
	}
	for f, v := range facet.Saying[facet.Authority](r.facts) {
		if slices.Contains(v.NoHeat, member) {
			return &Objection{Kind: Authority, What: member, Fact: f}
		}
	}
	return nil
}

// ToCook returns why a role may not start a recipe, by hand or on a machine, or nil.
func (r *Rules) ToCook(member string, dish *recipe.Recipe, byMachine bool) *Objection {
	if member == child && byMachine || slices.ContainsFunc(dish.Process.Nodes, mayHeat) {
		return r.keptFromHeat(member)
	}
	return nil
}

// mayHeat takes a step that is only prose, or that we do not know, for one that does.
func mayHeat(n recipe.Node) bool {
	op, known := recipe.LookupOperation(n.Op)
	return !known || op.Family == recipe.FamilyHeat || n.Op == recipe.OpLegacyStep
}
