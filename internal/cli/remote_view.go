package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/execution"
	"github.com/cookwala/cookwala/internal/cook"
)

// hubExtra returns what a hub adds to a status under a name. Another executor
// may leave it out or mean something else by it, which gives the zero value.
func hubExtra[T any](s *execution.Status, name string) T {
	var v, zero T
	if json.Unmarshal(s.Extensions["x-hub-"+name], &v) != nil {
		return zero
	}
	return v
}

func (e *env) printStatus(s *execution.Status, asJSON bool) error {
	if asJSON {
		return e.printJSON(s)
	}
	_, err := io.WriteString(e.stdout, statusText(s))
	return err
}

const unsavedNote = "the hub's disk has not taken this status"

func statusText(s *execution.Status) string {
	var rows table
	add := func(label, text string) {
		if text != "" {
			rows.row("%s:\t%s", label, document.Printable(text))
		}
	}
	add("Run", s.ID)
	add("Recipe", hubExtra[string](s, "recipe"))
	if hubExtra[bool](s, "unverifiedCatalog") {
		add("Unverified", "the recipe is from a catalog that nobody has signed")
	}
	add("Device", hubExtra[string](s, "device"))
	add("State", fmt.Sprintf("%s (seq %d)", s.State, s.Seq))
	if hubExtra[bool](s, "unsaved") {
		add("Not saved", unsavedNote+", so a crash would lose it")
	}
	if hubExtra[bool](s, "simulated") {
		add("Kitchen", "simulated")
	}
	add("Step", stepText(s))
	add("Ready at", string(s.ETA))
	add("Waiting for", question(s))
	for _, m := range measuresOf(s) {
		add("Measure", m.String())
	}
	if hubExtra[bool](s, "heatUnknown") {
		add("Heat unknown", "the device was not seen to switch off; go and look")
	}
	if r := s.Refusal; r != nil {
		add("Refused", strings.TrimSuffix(fmt.Sprintf("%s: %s", r.Reason, r.Detail), ": "))
		add("At step", r.Node)
	}
	add("Why", hubExtra[string](s, "reason"))
	add("To pass", hubExtra[string](s, "remedy"))
	for _, warning := range hubExtra[[]execution.Warning](s, "warnings") {
		add("Warning", warning.Message)
	}
	for _, gap := range hubExtra[[]execution.Gap](s, "noInput") {
		add("No input", gap.String())
	}
	for _, alert := range hubExtra[[]struct {
		Detail string `json:"detail"`
	}](s, "alerts") {
		add("Alert", alert.Detail)
	}
	add("To go on", resumeHint(s))
	return rows.String()
}

func stepText(s *execution.Status) string {
	if s.Step == nil {
		return ""
	}
	text := document.Printable(s.Step.Node) + " " + short(s.Step.Op)
	if tempC := hubExtra[*float64](s, "mediumTempC"); tempC != nil {
		text += fmt.Sprintf(", %.1f °C", *tempC)
	}
	return text
}

// question is what a run asks of a person, if anything.
func question(s *execution.Status) string {
	if s.State != execution.NeedsHuman || s.HumanNeeded == nil {
		return ""
	}
	return s.HumanNeeded.Why
}

func measuresOf(s *execution.Status) []cook.Measure {
	return hubExtra[struct {
		Measures []cook.Measure `json:"measures"`
	}](s, "question").Measures
}

func resumeHint(s *execution.Status) string {
	if s.State != execution.NeedsHuman && s.State != execution.Paused {
		return ""
	}
	return fmt.Sprintf("cookwala resume %s --seq %d", s.ID, s.Seq) + strings.Repeat(" --reading VALUE", len(measuresOf(s)))
}

// follow shows each change of a run on standard error, and returns the last.
func (e *env) follow(ctx context.Context, hub *client.Client, id string) (last *execution.Status, err error) {
	for s, err := range hub.Watch(ctx, id) {
		switch {
		case err != nil && ctx.Err() != nil:
			return nil, fmt.Errorf("no longer following, but the run has not been stopped; for that, use 'cookwala stop %s'", id)
		case err != nil && last != nil:
			return nil, fmt.Errorf("lost sight of %s, which may still be cooking: %w", id, err)
		case err != nil:
			return nil, err
		}
		last = s
		line := fmt.Sprintf("%3d  %-11s  %s", s.Seq, s.State, stepText(s))
		fmt.Fprintln(e.stderr, document.Printable(strings.TrimRight(line, " ")))
		for _, note := range []string{question(s), resumeHint(s)} {
			if note != "" {
				fmt.Fprintln(e.stderr, "    ", document.Printable(note))
			}
		}
	}
	return last, nil
}
