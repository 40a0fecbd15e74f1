package kitchen

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
	"github.com/cookwala/cookwala/internal/cook/kernel"
	"github.com/cookwala/cookwala/internal/mission/holder"
	"github.com/cookwala/cookwala/internal/mission/living"
)

var alarms = map[string]living.Kind{"smoke.fire": living.Fire, kernel.DetectorPowerLost: living.PowerCut, kernel.DetectorIntruder: living.ChildNear}

// Alarm returns the one that a limit or a detector stands for, if any.
func Alarm(when, limit string) []holder.Alarm {
	if kind, known := alarms[limit]; known {
		return []holder.Alarm{{ID: when + " " + limit, Kind: kind}}
	}
	return nil
}

// untrusted are the safety events after which a Mission does not heat again.
var untrusted = []string{"smoke.fire", kernel.DetectorDrawWhileOff, kernel.DetectorRiseWhileOff, kernel.DetectorRunaway, kernel.DetectorOverpressure}

// Ended fills in how a run has gone, from its log.
func Ended(run *holder.Run, log *execution.Log) {
	if minutes, known := MinutesBetween(log.StartedAt, log.EndedAt); known {
		run.Minutes = &minutes
	}
	if n := len(log.Steps); n > 0 && run.Node == "" {
		run.Node, run.Op = log.Steps[n-1].Node, log.Steps[n-1].Op
	}
	var incidents []cook.Incident
	if json.Unmarshal(log.Extensions["x-incidents"], &incidents) == nil && len(incidents) > 0 {
		run.Incident = incidents[len(incidents)-1].Type
	}
	run.KWh = log.EnergyKwh
	run.Unsafe = run.Unsafe || slices.ContainsFunc(log.SafetyEvents, func(e execution.SafetyEvent) bool { return slices.Contains(untrusted, e.Limit) })
	switch {
	case log.Outcome == execution.OutcomeServed:
		run.Result, run.Progress = "success", 1
	case slices.ContainsFunc(log.HumanInterventions, func(i execution.Intervention) bool { return i.Kind == execution.InterventionStop }):
		run.Result = "aborted_by_human"
	case log.Outcome == execution.OutcomeAbortedSafe:
		run.Result = "aborted_safety"
	default:
		run.Result = "failed"
	}
}

// MinutesBetween is to a tenth.
func MinutesBetween(from, to document.Timestamp) (_ float64, known bool) {
	began, errFrom := from.Value()
	ended, errTo := to.Value()
	return ended.Sub(began).Round(6 * time.Second).Minutes(), errFrom == nil && errTo == nil
}
