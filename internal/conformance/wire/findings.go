package wire

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cookwala/cookwala/document"
	"github.com/cookwala/cookwala/internal/conformance/report"
)

// A Source is where a rule comes from.
type Source string

// The sources of rules.
const (
	CoreAPI  Source = "Core API"
	CoreRule Source = "Core rule"
	Habit    Source = "reference habit"
)

// A Result is the verdict on one check, which passed if it has neither a
// Failure nor a reason to be Skipped.
type Result struct {
	ID, Rule string
	Source   Source
	Failure  *Failure
	Skipped  string
}

// A Failure is an exchange that broke a rule. Its text is safe to print.
type Failure struct{ Sent, Expected, Received string }

func (f *Failure) Error() string {
	return fmt.Sprintf("sent:     %s\nexpected: %s\nreceived: %s", f.Sent, f.Expected, f.Received)
}

// Findings are what a run of the suite learnt.
type Findings struct {
	Results []Result
	// Subject is what the target says that it is, if its manifest can be read.
	Subject report.Subject
}

func (s *suite) subject() report.Subject {
	caps := s.capabilities()
	if caps == nil {
		return report.Subject{}
	}
	return report.Subject{
		Name:   document.Clip(cmp.Or(caps.Actor.Model, caps.Actor.Name), 120),
		Vendor: document.Clip(caps.Actor.Vendor, 120), Version: document.Clip(caps.Firmware, 60), CapabilitiesHash: s.manifest.Hash(),
	}
}

// Run gives the findings in the form that reports are written from. The claim to
// be an executor needs all of the first suite to pass; the second, on routes
// that an executor need not have, only must not fail.
func (f *Findings) Run() report.Run {
	required, optional := report.Suite{Name: report.Wire}, report.Suite{Name: report.Wire + "-optional"}
	for _, r := range f.Results {
		suite := &required
		if slices.ContainsFunc(optionalChecks, func(c check) bool { return c.id == r.ID }) {
			suite = &optional
		}
		suite.Cases = append(suite.Cases, r.asCase())
	}
	return report.Run{Suites: []report.Suite{required, optional}}
}

// Differences lists where a report of the wire suite is not of the checks that
// this version has, either with or without the one that [Config.Finish] adds.
func Differences(r *report.ConformanceReport) []report.Flaw {
	usual, finished := untried(Config{}), untried(Config{Finish: time.Minute})
	if r.Differences(usual) == nil || r.Differences(finished) == nil {
		return nil
	}
	return []report.Flaw{{Pointer: "/suites", Message: fmt.Sprintf(
		"the report is from another version of the wire suite, or was not made by it: its totals and vectorsHash are not those of this one's checks "+
			"(%d in %q, or %d with --finish); verify it with the tool that it names, %.150q, or test the executor again",
		len(usual.Suites[0].Cases), report.Wire, len(finished.Suites[0].Cases), r.Tool.Name+" "+r.Tool.Version)}}
}

// untried returns what a run would ask. Its outcomes mean nothing.
func untried(cfg Config) report.Run {
	var f Findings
	for _, c := range catalog(cfg) {
		f.Results = append(f.Results, Result{ID: c.id, Rule: c.rule, Skipped: "not tried"})
	}
	return f.Run()
}

func (r Result) asCase() report.Case {
	c := report.Case{ID: r.ID, Outcome: report.Passed, Expected: r.Rule}
	if r.Failure != nil {
		c.Outcome, c.Detail = report.Failed, fmt.Sprintf("%s (%s)\n%v", r.Rule, r.Source, r.Failure)
	} else if r.Skipped != "" {
		c.Outcome, c.Detail = report.Skipped, r.Skipped
	}
	return c
}
