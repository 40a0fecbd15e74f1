package cookbench

import (
	"cmp"
	"fmt"
	"strings"
)

// A Finding is a violation, and the evening that it is from.
type Finding struct {
	Violation
	Scenario   string
	Seed       uint64
	Recovering bool
	// Replay is the command that plays the evening again.
	Replay string
}

// Findings lists every violation.
func (r *Report) Findings() (all []Finding) {
	for _, row := range r.Scenarios {
		for i, t := range []Tally{row.Recovering, row.Stopping} {
			for _, result := range t.Results {
				for _, v := range result.Violations {
					all = append(all, Finding{v, row.Name, result.Seed, i == 0, Replay(cmp.Or(row.Source, row.Name), result.Seed)})
				}
			}
		}
	}
	return all
}

// Replay is the command that plays a scenario, given by its name or its file, on one seed.
func Replay(scenario string, seed uint64) string {
	if strings.Trim(strings.ToLower(scenario), "abcdefghijklmnopqrstuvwxyz0123456789-_./") != "" {
		scenario = "'" + strings.ReplaceAll(scenario, "'", `'\''`) + "'"
	}
	return fmt.Sprintf("cookwala cookbench --scenario %s --seed %d", scenario, seed)
}
