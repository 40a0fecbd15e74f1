package guided

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cookwala/cookwala/device"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// An unverified point is one that nothing was measured for, or not in time.
type unverified struct {
	Node      string   `json:"node"`
	Points    []string `json:"points"`
	Why       Ground   `json:"why"`
	Suggested bool     `json:"suggested,omitzero"`
}

// unanswered stands for a ground where the cook was given up first.
const unanswered Ground = "unanswered"

// log leaves out the limits' figures, which would tell whether a diner is vulnerable.
func (c *Cook) log(recalls []execution.Recall) *execution.Log {
	log := *c.Draft
	log.ID, log.Outcome, log.Device.CapabilitiesHash = "log-guided-"+c.ID, c.Outcome, ""
	log.StartedAt, log.EndedAt = document.TimestampOf(c.StartedAt), document.TimestampOf(later(c.StartedAt, c.EndedAt))

	doubts := []unverified{}
	for _, check := range c.Checks {
		node := c.Node(check.Step).ID
		if check.Unverified() || !check.Met() && !check.Failed() {
			doubts = append(doubts, unverified{node, check.Points, cmp.Or(check.Ground, unanswered), check.Suggested})
		}
		for _, reading := range check.Readings {
			if !reading.Passed {
				// The last point is a pack's limit, if any is.
				log.SafetyEvents = append(log.SafetyEvents, execution.SafetyEvent{
					At: document.TimestampOf(reading.At), Limit: check.Points[len(check.Points)-1], Action: device.AskHuman, Node: node,
				})
			}
		}
	}
	slices.SortStableFunc(log.SafetyEvents, func(a, b execution.SafetyEvent) int {
		at, _ := a.At.Value() // both were written here
		bt, _ := b.At.Value()
		return at.Compare(bt)
	})
	for i, step := range c.Steps {
		if !step.StartedAt.IsZero() || c.summaries(i) != nil {
			log.Steps = append(log.Steps, c.logStep(i))
		}
	}

	cook.Annotate(&log, "x-autonomy", "CA0")
	cook.Annotate(&log, "x-envelopes", "not_measured")
	cook.Annotate(&log, "x-unverified", doubts)
	if c.Remedies != nil {
		cook.Annotate(&log, "x-remedies", c.Remedies)
	}
	if recalls != nil {
		var ids []string
		for _, r := range recalls {
			ids = append(ids, r.ID)
		}
		cook.Annotate(&log, "x-recalls", ids)
	}
	return &log
}

// logStep claims envelopeOk only where there is no band to keep.
func (c *Cook) logStep(i int) execution.LogStep {
	step, node := c.Steps[i], c.Node(i)
	entry := execution.LogStep{Node: node.ID, Op: node.Op, VerifiedBy: execution.ByHuman, EnvelopeOK: step.Band == nil, Summary: c.summaries(i)}
	if !step.StartedAt.IsZero() {
		entry.StartedAt = document.TimestampOf(step.StartedAt)
		entry.EndedAt = document.TimestampOf(later(step.StartedAt, cmp.Or(step.EndedAt, c.EndedAt)))
	}

	var notes []string
	if c.Outcome != execution.OutcomeServed && (i == c.At || step.EndedAt.IsZero()) {
		notes = append(notes, "not finished")
	}
	if step.Band != nil {
		notes = append(notes, "its band was not measured")
	}
	for _, check := range c.Checks {
		switch points := strings.Join(check.Points, ", "); {
		case check.Step != i:
		case check.Failed():
			notes = append(notes, "not met: "+points)
		case check.Unverified():
			notes = append(notes, "unverified: "+points)
		case check.Last() != nil && check.Unit == "": // a summary has to have a unit
			notes = append(notes, fmt.Sprintf("%s read %g", check.Sensor, check.Last().Value))
		}
	}
	if notes != nil {
		entry.Deviation = &execution.Deviation{Kind: execution.OtherDeviation, Detail: document.Clip(strings.Join(notes, "; "), 300)}
	}
	return entry
}

// summaries has one for each of a step's checks that was measured.
func (c *Cook) summaries(step int) (all []execution.SensorSummary) {
	for _, check := range c.Checks {
		if check.Step != step || check.Readings == nil || check.Unit == "" {
			continue
		}
		var values []float64
		for _, reading := range check.Readings {
			values = append(values, math.Round(100*reading.Value)/100)
		}
		all = append(all, execution.SensorSummary{
			Sensor: check.Sensor, Unit: check.Unit,
			Min: new(slices.Min(values)), Max: new(slices.Max(values)), End: &values[len(values)-1],
		})
	}
	return all
}
