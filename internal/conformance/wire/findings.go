package wire

import (
	"fmt"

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
	// Manifest is the target's capabilities, if it gave a JSON document.
	Manifest *document.Document
}

// Suite gives the findings in the form that reports are written from.
func (f *Findings) Suite() report.Suite {
	suite := report.Suite{Name: "wire"}
	for _, r := range f.Results {
		c := report.Case{ID: r.ID, Outcome: report.Passed, Expected: r.Rule}
		if r.Failure != nil {
			c.Outcome, c.Detail = report.Failed, fmt.Sprintf("%s (%s)\n%v", r.Rule, r.Source, r.Failure)
		} else if r.Skipped != "" {
			c.Outcome, c.Detail = report.Skipped, r.Skipped
		}
		suite.Cases = append(suite.Cases, c)
	}
	return suite
}
