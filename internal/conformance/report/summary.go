package report

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/cookwala/cookwala/document"
)

// A Summary is a run as it is printed, in JSON or as text.
type Summary struct {
	Counts
	VectorsHash string `json:"vectorsHash"`
	// FilesHash is the hash of [Run.FileHashes], if there are any.
	FilesHash string         `json:"filesHash,omitzero"`
	Suites    []SuiteSummary `json:"suites"`
}

// A SuiteSummary is one suite of a [Summary].
type SuiteSummary struct {
	Suite string `json:"suite"`
	Counts
	FileHash string `json:"fileHash,omitzero"`
	Cases    []Case `json:"cases"`
}

// Summary counts and hashes the run.
func (r Run) Summary() (s Summary, err error) {
	s.Counts = r.Counts()
	for _, suite := range r.Suites {
		s.Suites = append(s.Suites, SuiteSummary{suite.Name, suite.Counts(), suite.FileHash, suite.Cases})
	}
	if s.VectorsHash, err = r.VectorsHash(); err != nil {
		return s, err
	}
	if files := r.FileHashes(); len(files) > 0 {
		s.FilesHash, err = hashOf(files)
	}
	return s, err
}

// String gives a line to each suite and to each failure, fit for a terminal.
func (s Summary) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, suite := range s.Suites {
		fmt.Fprintf(table, "%s\t%d of %d passed%s\n", document.Printable(suite.Suite), suite.Passed, suite.Total, suite.untried())
	}
	table.Flush()

	for _, suite := range s.Suites {
		for _, c := range suite.Cases {
			if c.Outcome == Failed {
				fmt.Fprintf(&text, "\nFAILED %s\n", document.Printable(suite.Suite+" "+c.ID))
				for line := range strings.SplitSeq(c.Detail, "\n") {
					fmt.Fprintf(&text, "  %s\n", document.Printable(line))
				}
			}
		}
	}
	fmt.Fprintf(&text, "\ntotal %d, passed %d, failed %d, unsupported %d", s.Total, s.Passed, s.Failed, s.Unsupported)
	if s.Skipped > 0 {
		fmt.Fprintf(&text, ", skipped %d", s.Skipped)
	}
	fmt.Fprintf(&text, "\nvectorsHash %s\n", s.VectorsHash)
	if s.FilesHash != "" {
		fmt.Fprintf(&text, "filesHash   %s\n", s.FilesHash)
	}
	return text.String()
}

// untried says why cases neither passed nor failed, each reason once.
func (s SuiteSummary) untried() string {
	var reasons []string
	cases := map[string]int{}
	for _, c := range s.Cases {
		if c.Outcome != Unsupported && c.Outcome != Skipped {
			continue
		}
		reason := fmt.Sprintf("%s (%s)", c.Outcome, document.Printable(c.Detail))
		if cases[reason]++; cases[reason] == 1 {
			reasons = append(reasons, reason)
		}
	}
	var text strings.Builder
	for _, reason := range reasons {
		fmt.Fprintf(&text, ", %d %s", cases[reason], reason)
	}
	return text.String()
}
