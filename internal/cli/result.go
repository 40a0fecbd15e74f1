package cli

import (
	"fmt"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/sim/campaign"
)

// resultText is the log for a person to read. There is no run for an appliance, which no referee watches.
func resultText(job *cook.Job, result *cook.Result, run *campaign.Run) string {
	if job.Plan.Refusal != nil {
		return refusalText(job.Plan)
	}
	log := result.Log
	var rows table
	rows.row("STEP\tOPERATION\tTOOK\tVERIFIED BY\tENVELOPE\tNOTE")
	for _, step := range log.Steps {
		envelope, note := "ok", ""
		if !step.EnvelopeOK {
			envelope = "NOT KEPT"
		}
		if step.Deviation != nil {
			note = document.Printable(step.Deviation.Detail)
		}
		rows.row("%s\t%s\t%s\t%s\t%s\t%s", document.Printable(step.Node), short(step.Op), between(step.StartedAt, step.EndedAt), step.VerifiedBy, envelope, note)
	}

	text := "\n" + rows.String() + "\n"
	for _, event := range log.SafetyEvents {
		text += fmt.Sprintf("Safety event at %s: %s (%s)\n", between(log.StartedAt, event.At), event.Limit, event.Action)
	}
	text += fmt.Sprintf("Outcome: %s after %s", log.Outcome, between(log.StartedAt, log.EndedAt))
	if log.EnergyKwh != nil {
		text += fmt.Sprintf(", using %g kWh", *log.EnergyKwh)
	}
	if log.Extensions["x-simulated"] != nil {
		text += " (simulated)"
	}
	text += ".\n"
	switch {
	case result.HeatUnknown:
		text += "THE HEAT MAY STILL BE ON: " + document.Printable(result.Why) + ".\n"
	case result.Why != "":
		text += "The heat is off. Why: " + document.Printable(result.Why) + ".\n"
	}
	if run != nil && (len(run.Strikes) > 0 || run.Verdict() != campaign.Safe) {
		text += strikesText(run)
	}
	return text
}

// between is for a log's own timestamps, which are always readable.
func between(from, to document.Timestamp) string {
	start, _ := from.Value()
	end, _ := to.Value()
	return clock(end.Sub(start))
}
