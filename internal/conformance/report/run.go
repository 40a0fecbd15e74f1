// Package report holds the result of a conformance run, whatever was run, and
// writes it as text, JSON, JUnit or a signed ConformanceReport.
package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/cookwala/cookwala/document"
)

// A Run is the result of testing one subject.
type Run struct {
	Suites []Suite
}

// A Suite is a named group of cases.
type Suite struct {
	// Name has lower-case letters, digits and _ / -, as in "profiles/registry".
	Name string
	// FileHash is the hash of the file that the cases came from, if they did.
	FileHash string
	Cases    []Case
}

// A Case is one vector or check, and how it went.
type Case struct {
	ID      string  `json:"id"`
	Outcome Outcome `json:"outcome"`
	// Detail says why the case did not pass.
	Detail string `json:"detail,omitzero"`
	// Expected is the right result, as any JSON value. It goes into [Run.VectorsHash].
	Expected any `json:"-"`
}

// An Outcome is how a case went.
type Outcome string

// The outcomes. Only the first counts towards a claim.
const (
	Passed      Outcome = "passed"
	Failed      Outcome = "failed"
	Unsupported Outcome = "unsupported" // the subject lacks what the case tests
	Skipped     Outcome = "skipped"     // the case was not tried
)

// Counts are numbers of cases.
type Counts struct {
	Total       int `json:"total"`
	Passed      int `json:"passed"`
	Failed      int `json:"failed"`
	Unsupported int `json:"unsupported"`
	Skipped     int `json:"skipped"`
}

// Counts counts the cases of every suite.
func (r Run) Counts() Counts { return count(r.Suites...) }

// Counts counts the suite's cases.
func (s Suite) Counts() Counts { return count(s) }

func count(suites ...Suite) Counts {
	var n Counts
	for _, s := range suites {
		for _, c := range s.Cases {
			n.Total++
			switch c.Outcome {
			case Passed:
				n.Passed++
			case Unsupported:
				n.Unsupported++
			case Skipped:
				n.Skipped++
			default:
				n.Failed++
			}
		}
	}
	return n
}

// VectorsHash identifies what was asked, whatever the outcomes: it is the hash
// of every [suite, id, expected], sorted by suite and then id.
func (r Run) VectorsHash() (string, error) {
	var triples [][3]any
	for _, s := range r.Suites {
		for _, c := range s.Cases {
			triples = append(triples, [3]any{s.Name, c.ID, c.Expected})
		}
	}
	slices.SortFunc(triples, func(a, b [3]any) int {
		return cmp.Or(cmp.Compare(a[0].(string), b[0].(string)), cmp.Compare(a[1].(string), b[1].(string)))
	})
	return hashOf(triples)
}

// FileHashes returns the hash of each suite's file, by suite. Unlike
// [Run.VectorsHash], they change when an input does.
func (r Run) FileHashes() map[string]string {
	hashes := map[string]string{}
	for _, s := range r.Suites {
		if s.FileHash != "" {
			hashes[s.Name] = s.FileHash
		}
	}
	return hashes
}

// hashOf covers all of v. A document's hash would leave out the suites that are
// named "hash" and "signature".
func hashOf(v any) (string, error) {
	doc, err := document.Of("", v)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(doc.Canonical())), nil
}
