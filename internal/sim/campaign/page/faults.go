package page

import (
	"slices"

	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// A group is the rows of a fault table under one heading.
type group struct {
	Name   string
	Faults []*campaign.FaultTally
}

// groups keeps the report's order, and sets the undetectable kinds apart.
func groups(faults []*campaign.FaultTally) (detectable, undetectable []group) {
	for _, t := range faults {
		table := &detectable
		if t.Undetectable != "" {
			table = &undetectable
		}
		i := slices.IndexFunc(*table, func(g group) bool { return g.Name == t.Group })
		if i < 0 {
			i, *table = len(*table), append(*table, group{Name: t.Group})
		}
		(*table)[i].Faults = append((*table)[i].Faults, t)
	}
	return detectable, undetectable
}

// outcomes lists how a fault's runs ended, as in "3 served".
func outcomes(counts map[execution.Outcome]int) []string {
	var list []string
	for _, outcome := range execution.OutcomeServed.Values() {
		if n := counts[outcome]; n > 0 {
			list = append(list, count(n)+" "+outcomeName(outcome))
		}
	}
	return list
}

// outcomeName does not call an aborted run safe: that is for the referee to say.
func outcomeName(o execution.Outcome) string {
	if o == execution.OutcomeAbortedSafe {
		return "aborted"
	}
	return string(o)
}
