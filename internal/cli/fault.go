package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/cookwala/cookwala/internal/sim"
	"github.com/cookwala/cookwala/internal/sim/campaign"
	"github.com/cookwala/cookwala/internal/sim/referee"
)

func parseFaults(args []string) ([]sim.Fault, error) {
	var faults []sim.Fault
	for _, arg := range args {
		fault, err := sim.ParseFault(arg)
		if err != nil {
			return nil, usageErrorf("--fault: %v; cookwala cook --fault list names them all", err)
		}
		faults = append(faults, fault)
	}
	return faults, nil
}

// listFaults starts each line with a name, so that a script can cut it out.
func (e *env) listFaults(asJSON bool) error {
	if asJSON {
		return e.printJSON(sim.FaultKinds())
	}
	var rows table
	for _, kind := range sim.FaultKinds() {
		if kind.Undetectable != "" {
			kind.What += " (undetectable)"
		}
		rows.row("%s\t%s\t%s", kind.Name, kind.Group, kind.What)
	}
	_, err := io.WriteString(e.stdout, rows.String())
	return err
}

func strikesText(run *campaign.Run) string {
	var text strings.Builder
	for _, strike := range run.Strikes {
		if strike.Reached {
			fmt.Fprintf(&text, "Fault %s struck at %s, in step %s.\n", strike.Name, clock(strike.At), strike.Step)
		} else {
			fmt.Fprintf(&text, "Fault %s never struck: the run gave it nothing to strike.\n", strike.Name)
		}
	}
	fmt.Fprintf(&text, "Referee: %s.\n", run.Verdict())
	return text.String() + violationsText(run.Violations)
}

func violationsText(violations []referee.Violation) string {
	var text strings.Builder
	for _, v := range violations {
		fmt.Fprintf(&text, "  %s at %s, step %s: %s\n", v.Rule, clock(time.Duration(v.Seconds*float64(time.Second))), v.Node, v.Detail)
	}
	return text.String()
}
