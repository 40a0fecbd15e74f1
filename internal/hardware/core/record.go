package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/conformance"
	"github.com/cookwala/cookwala/internal/cook"
)

var outcomes = map[execution.State]execution.Outcome{
	execution.Completed: execution.OutcomeServed, execution.Stopped: execution.OutcomeAbortedSafe, execution.Failed: execution.OutcomeFailed,
}

// result completes the hub's log from the device's, which it holds whole. Food is
// served only if the device's status and its log agree on that, and on the recipe.
func (h *handover) result(why string) *cook.Result {
	if h.last.State == execution.Refused {
		refusal := cmp.Or(h.last.Refusal, new(execution.Refusal))
		return h.without(execution.OutcomeRefused, fmt.Sprintf("%s refused: %s", h.ID(), cmp.Or(refusal.Detail, string(refusal.Reason))))
	}
	result := h.without(outcomes[h.last.State], why)
	log := result.Log
	doc, theirs, err := h.fetchLog()
	if err != nil {
		cook.Annotate(log, "x-hub-deviceLogMissing", document.Clip(err.Error(), 300))
		if log.Outcome == execution.OutcomeServed {
			log.Outcome, result.Why = execution.OutcomePartial, h.ID()+" says that it has finished, and gave no log that shows it; check the food"
		}
		return result
	}
	log.Steps, log.SafetyEvents, log.EnergyKwh = theirs.Steps, theirs.SafetyEvents, theirs.EnergyKwh
	log.HumanInterventions = append(log.HumanInterventions, theirs.HumanInterventions...) // after any confirmation of the handover
	log.StartedAt, log.EndedAt, log.Device.SafetyLimits = theirs.StartedAt, cmp.Or(theirs.EndedAt, log.EndedAt), theirs.Device.SafetyLimits
	if why != "" { // the device takes every stop for a person's
		log.HumanInterventions = slices.DeleteFunc(log.HumanInterventions, func(i execution.Intervention) bool { return i.Kind == execution.InterventionStop })
	}
	cook.Annotate(log, "x-hub-deviceLog", document.Raw(doc.Canonical()))
	if string(theirs.Extensions["x-simulated"]) == "true" {
		cook.Annotate(log, "x-simulated", true)
	}
	switch {
	case log.Outcome != execution.OutcomeServed:
	case theirs.RecipeHash != log.RecipeHash:
		log.Outcome, result.Why = execution.OutcomeFailed, h.ID()+" has cooked another revision of the recipe than the one that was admitted"
	case theirs.Outcome != execution.OutcomeServed:
		log.Outcome, result.Why = theirs.Outcome, fmt.Sprintf("the log of %s gives the outcome as %s", h.ID(), theirs.Outcome)
	}
	return result
}

// fetchLog gives a device a little time to write it.
func (h *handover) fetchLog() (doc *document.Document, log *execution.Log, err error) {
	ctx, cancel := context.WithTimeout(h.relay.Life, patience)
	defer cancel()
	for doc, err = h.client.LogDocument(ctx, h.id()); err != nil && pause(ctx, pollEvery); {
		doc, err = h.client.LogDocument(ctx, h.id())
	}
	if err != nil {
		return nil, nil, err
	}
	log = new(execution.Log)
	return doc, log, errors.Join(conformance.ValidateShape(conformance.KindLog, doc).Err(), doc.Decode(log))
}

// without is a result that owes nothing to a log of the device's.
func (h *handover) without(outcome execution.Outcome, why string) *cook.Result {
	log := h.relay.Log
	log.Outcome, log.EndedAt = outcome, document.TimestampOf(h.relay.Now())
	return &cook.Result{Log: log, Why: why}
}

// refuse is for a run that the device has no status of.
func (h *handover) refuse(reason execution.RefusalReason, why string) *cook.Result {
	h.relay.Heard(&execution.Status{State: execution.Refused, Refusal: &execution.Refusal{Reason: reason}})
	return h.without(execution.OutcomeRefused, why)
}
